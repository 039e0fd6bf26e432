//! The whole window: its parts, and where each goes.

use std::sync::{Arc, Mutex};

use egui::{Key, Rect, Ui, vec2};
use moondust_instance::threads::lock;
use moondust_instance::{Instance, Subscription};

use crate::browser::Browser;
use crate::controls::SoundControls;
use crate::devices::{DeviceStatus, Devices, SharedDevices};
use crate::feed::Feed;
use crate::keyboard::Keyboard;
use crate::layout::Cut;
use crate::macros::MacroPanel;
use crate::memory::{self, EditorMemory};
use crate::monitor::Monitor;
use crate::morph_slider::MorphSlider;
use crate::pages::keys::KeysPage;
use crate::pages::settings::SettingsPage;
use crate::pages::{self, Page};
use crate::scaling::{self, Scaling};
use crate::theme::{self, GAP};
use crate::wishes::Wishes;
use crate::worker::Worker;
use crate::{foot, header, shortcuts, sources};

const SIDE_WIDTH: f32 = 236.0;

/// One open window on an instance. Make one when the window opens, and drop it when it closes: that ends any gesture,
/// lifts its keys and stops its thread.
pub struct Editor {
    controls: SoundControls,
    devices: Option<SharedDevices>,
    memory: EditorMemory,
    /// The memory as the instance last had it.
    stored: String,
    opened_size: Option<[f32; 2]>,
    scaling: Scaling,
    monitor: Monitor,
    keyboard: Keyboard,
    macros: MacroPanel,
    morph_slider: MorphSlider,
    feed: Feed,
    wishes: Wishes,
    browser: Browser,
    keys: KeysPage,
    settings: SettingsPage,
    wanted_keys: Option<Vec<Key>>,
    subscription: Option<Subscription>,
    /// Last, so that every job is cancelled before the worker is waited for.
    worker: Worker,
}

impl Editor {
    /// The editor of a plugin.
    pub fn new(instance: Instance) -> Self {
        Self::build(instance, None)
    }

    /// The editor of the app, which adds the device settings and plays notes from the computer's keyboard.
    pub fn with_devices(instance: Instance, devices: Box<dyn Devices>) -> Self {
        Self::build(instance, Some(Arc::new(Mutex::new(devices))))
    }

    /// Draws one frame into the whole window. It asks the context for more only while something moves.
    pub fn ui(&mut self, ui: &mut Ui) {
        let window = scaling::layout_rect(ui);
        ui.painter().rect_filled(window, 0.0, theme::SKY);
        if !theme::install(ui.ctx()) {
            return;
        }
        if self.subscription.is_none() {
            self.start_listening(ui);
        }
        self.catch_up(ui);
        shortcuts::handle(ui, &mut self.controls, &mut self.browser, self.devices.is_some());
        self.lay_out(ui, window);
        self.browser.show_dialog(ui, &mut self.controls);
        self.controls.end_frame(ui);
        self.wanted_keys = shortcuts::wanted_keys(ui, &self.controls, &self.browser);
        self.store_memory();
    }

    /// The keys that the editor uses just now. The rest belong to the host. `None` means all, while text is typed.
    pub fn wanted_keys(&self) -> Option<Vec<Key>> {
        self.wanted_keys.clone()
    }

    fn build(instance: Instance, devices: Option<SharedDevices>) -> Self {
        let stored = instance.editor_settings();
        Self {
            scaling: Scaling::new(devices.is_none()),
            keyboard: Keyboard::new(instance.clone(), devices.is_some()),
            feed: Feed::new(&instance),
            controls: SoundControls::new(instance),
            devices,
            memory: EditorMemory::parse(&stored),
            stored,
            opened_size: None,
            monitor: Monitor::default(),
            macros: MacroPanel::default(),
            morph_slider: MorphSlider::default(),
            keys: KeysPage::default(),
            wishes: Wishes::default(),
            browser: Browser::default(),
            settings: SettingsPage::default(),
            wanted_keys: Some(Vec::new()),
            subscription: None,
            worker: Worker::default(),
        }
    }

    fn start_listening(&mut self, ui: &Ui) {
        let (ctx, instance) = (ui.ctx().clone(), &self.controls.instance);
        let (watched, folder, devices) = (instance.clone(), self.browser.folder_watch(), self.devices.clone());
        let look = move || {
            watched.check_settings();
            (folder.look(watched.folders()), devices.as_ref().map(|devices| lock(devices).status()))
        };
        self.subscription = Some(instance.subscribe(move |_| ctx.request_repaint()));
        self.worker = Worker::start(ui.ctx(), look);
    }

    fn catch_up(&mut self, ui: &Ui) {
        let stored = self.controls.instance.editor_settings();
        if stored != self.stored {
            // The host has restored a state.
            (self.memory, self.stored) = (EditorMemory::parse(&stored), stored);
        }
        let size = self.scaling.fit(ui);
        if *self.opened_size.get_or_insert(size) != size || self.memory.size.is_some() {
            self.memory.size = Some(size);
        }
        self.controls.begin_frame(ui);
        for step in self.feed.catch_up(&mut self.controls) {
            self.memory.compare.follow(&step, &self.controls.patch, &self.morph_slider);
            if step.can_undo {
                self.controls.stars.forget_undone();
            }
        }
        self.monitor.update(ui, &self.controls.instance);
        self.browser.catch_up(&mut self.controls, &self.worker, self.memory.page == Page::Presets);
    }

    fn lay_out(&mut self, ui: &mut Ui, window: Rect) {
        let Self { controls, monitor, browser, memory, worker, .. } = self;
        let mut rest = window.shrink2(vec2(GAP, 0.0));
        let top = rest.cut_top(52.0, 0.0);
        let mut side = rest.cut_right(SIDE_WIDTH, GAP);
        let foot = rest.cut_bottom(26.0, 0.0).band(20.0);
        let keys = rest.cut_bottom(42.0, 6.0);
        let source_strip = rest.cut_bottom(20.0, GAP);
        side.max.y -= GAP;
        let macros = side.cut_bottom(side.bottom() - source_strip.top(), GAP);

        let compare = header::show(ui, controls, browser, &mut memory.page, monitor, top);
        memory.compare.show(ui, controls, &mut self.morph_slider, worker, compare);
        pages::tabs::show(ui, controls, rest.cut_top(28.0, 6.0), &mut memory.page);
        match memory.page {
            Page::Keys => self.keys.show(ui, controls, rest),
            Page::Routes => pages::routes::show(ui, controls, rest),
            Page::Swirl => pages::swirl::show(ui, controls, rest),
            Page::Voice => pages::voice::show(ui, controls, monitor, rest),
            Page::Motion => pages::motion::show(ui, controls, rest),
            Page::Space => pages::space::show(ui, controls, rest),
            Page::Colour => pages::colour::show(ui, controls, rest),
            Page::Output => pages::output::show(ui, controls, monitor, rest),
            Page::Presets => browser.show(ui, controls, worker, rest),
            Page::Settings => self.settings.show(ui, controls, self.devices.as_ref(), rest),
        }
        if memory.page != Page::Settings {
            self.settings = SettingsPage::default();
        }
        self.wishes.show(ui, controls, worker, side.cut_top(Wishes::HEIGHT, GAP));
        self.feed.show(ui, controls, side);
        self.macros.show(ui, controls, macros);
        sources::show(ui, controls, source_strip);
        self.keyboard.show(ui, keys);
        self.show_foot(ui, foot);
        scaling::grip(ui, Rect::from_min_max(window.max - vec2(14.0, 14.0), window.max));
    }

    fn show_foot(&mut self, ui: &Ui, rect: Rect) {
        let SoundControls { status, learning, notices, .. } = &mut self.controls;
        let waiting = learning.map(|param| format!("Move a MIDI controller for {}, or press Esc", param.name()));
        let mut standing: Vec<String> = waiting.into_iter().collect();
        let ambient = match self.devices.as_ref().map(|devices| lock(devices).status()) {
            Some(DeviceStatus { audio: Ok(playing), .. }) => playing,
            Some(DeviceStatus { audio: Err(cause), .. }) => {
                standing.push(format!("There is no sound: {cause}"));
                String::new()
            }
            None => [Some(status.host.clone()), status.track.clone(), Some(format!("{:.0} BPM", status.tempo_bpm))]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(", "),
        };
        standing.extend(status.problems.iter().chain(&status.preset.warnings).cloned());
        foot::show(ui, notices, rect, &standing, &ambient);
    }

    fn store_memory(&mut self) {
        let json = self.memory.to_json();
        if json != self.stored {
            self.controls.instance.set_editor_settings(json.clone());
            self.stored = json;
        }
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.controls.instance.learn(None);
        if let Some(size) = self.memory.size.filter(|&size| self.opened_size.is_some_and(|opened| opened != size)) {
            // The window is going, so there is nowhere to say that this failed. The instance still has the size.
            _ = memory::share_size(&self.controls.instance, size);
        }
    }
}
