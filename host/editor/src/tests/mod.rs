//! The editor on a real instance, driven through egui_kittest as a user would drive it.

mod assistant;
mod browser;
mod choosing;
mod controls;
mod modulation;
mod playing;
mod tuning;
mod window;
mod wishes;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Shape, Vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use moondust_engine::Param;
use moondust_instance::{Instance, InstanceThreads, Role, Setup};
use moondust_presets::Folders;
use moondust_test_rig::{Home, wait_until};

use crate::pages::Page;
use crate::scaling::BASE_SIZE;
use crate::{Devices, Editor};

struct EditorRig {
    harness: Harness<'static, Editor>,
    instance: Instance,
    _running: InstanceThreads,
    home: Home,
}

impl EditorRig {
    fn new() -> Self {
        Self::with(None)
    }

    fn with(devices: Option<Box<dyn Devices>>) -> Self {
        let home = Home::new();
        let instance = Instance::new(Setup::new(Folders::under(home.path()), Role::Embedded));
        Self { harness: Self::open(&instance, devices), _running: instance.start(), instance, home }
    }

    fn open(instance: &Instance, devices: Option<Box<dyn Devices>>) -> Harness<'static, Editor> {
        let editor = match devices {
            Some(devices) => Editor::with_devices(instance.clone(), devices),
            None => Editor::new(instance.clone()),
        };
        let builder = Harness::builder().with_size(BASE_SIZE).with_step_dt(0.05).with_max_steps(20);
        let mut harness = builder.build_ui_state(
            |ui, editor: &mut Editor| {
                ui.set_clip_rect(ui.content_rect());
                editor.ui(ui);
            },
            editor,
        );
        harness.run_steps(2);
        harness
    }

    fn reopen(&mut self) {
        self.harness = Self::open(&self.instance, None);
    }

    fn settle(&mut self) {
        self.harness.run_steps(2);
        // The clock stands still for as long as a time is given.
        self.harness.input_mut().time = None;
    }

    /// Lets this much time pass in one frame.
    fn pass(&mut self, seconds: f64) {
        self.harness.input_mut().time = Some(self.harness.ctx.input(|input| input.time) + seconds);
        self.settle();
    }

    fn wait_until(&mut self, what: &str, is_so: impl Fn(&Self) -> bool) {
        wait_until(what, || {
            self.harness.step();
            is_so(self)
        });
    }

    fn wait_for(&mut self, label: &str) {
        self.wait_until(label, |rig| rig.shows(label));
    }

    fn shows(&self, label: &str) -> bool {
        self.harness.query_all_by_label_contains(label).next().is_some()
    }

    #[track_caller]
    fn rect(&self, label: &str) -> Rect {
        self.harness.get_by_label(label).rect()
    }

    fn value(&self, param: Param) -> f32 {
        self.instance.value(param)
    }

    fn go_to(&mut self, page: Page) {
        self.click(&format!("{} page", page.title()));
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.click_at(self.rect(label).center(), PointerButton::Primary);
    }

    /// Clicks an option of the open menu.
    #[track_caller]
    fn choose(&mut self, label: &str) {
        let label = crate::notices::capitalised(label);
        let option = self
            .harness
            .query_all_by(|node| node.label().is_some_and(|its| its.trim_end_matches([' ', '⏵']) == label))
            .last();
        self.click_at(option.unwrap_or_else(|| panic!("no option {label:?}")).rect().center(), PointerButton::Primary);
    }

    fn click_at(&mut self, pos: Pos2, button: PointerButton) {
        // Long enough after the last click not to be a double one.
        self.harness.input_mut().time = Some(self.harness.ctx.input(|input| input.time) + 1.0);
        self.harness.hover_at(pos);
        self.press(pos, button, true);
        self.press(pos, button, false);
        self.settle();
    }

    fn press(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.harness.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
    }

    /// Presses on a control and moves in four steps, without letting go.
    #[track_caller]
    fn grab(&mut self, label: &str, by: Vec2) -> Pos2 {
        let from = self.rect(label).center();
        self.harness.hover_at(from);
        self.press(from, PointerButton::Primary, true);
        for step in 1..=4 {
            self.harness.hover_at(from + by * step as f32 / 4.0);
        }
        self.harness.step();
        from + by
    }

    #[track_caller]
    fn drag(&mut self, label: &str, by: Vec2) {
        let end = self.grab(label, by);
        self.press(end, PointerButton::Primary, false);
        self.settle();
    }

    fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Types into the field that has the keyboard.
    fn write(&mut self, text: &str) {
        self.harness.event(Event::Text(text.into()));
        self.settle();
    }

    fn enter(&mut self, text: &str) {
        self.write(text);
        self.key(Modifiers::NONE, Key::Enter);
    }

    fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.harness.output().shapes.iter().map(|clipped| &clipped.shape)
    }
}
