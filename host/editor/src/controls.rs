//! The instance as one frame sees it, and the one way by which controls edit it.

use std::time::Duration;

use egui::{Id, Response, Ui, Vec2};
use moondust_engine::groups::{MACROS, ROUTES};
use moondust_engine::menus::{Menu, RouteSource};
use moondust_engine::{Param, Patch, RouteTarget};
use moondust_instance::{Applied, Author, Error, Gesture, Instance, LiveSound, MacroNames, Options, Saving, Status};

use crate::favourites::StarHistory;
use crate::modulation::{self, ModulationView};
use crate::notices::{Notices, capitalised};
use crate::typed_value::TypedValue;
use crate::values;

/// Notches of the wheel, or key presses, that are closer together than this make one undo step.
const NUDGE_RUN_S: f64 = 0.6;
const GLOW_S: f64 = 6.0;
const FADE_S: f64 = 1.0;

/// A gesture in progress, and the control that owns it.
struct OpenGesture {
    owner: Id,
    gesture: Gesture,
    /// `None` for a drag, which lasts as long as the button is down.
    until_s: Option<f64>,
}

pub struct SoundControls {
    pub instance: Instance,
    pub patch: Patch,
    pub status: Status,
    pub learning: Option<Param>,
    pub typing: Option<TypedValue>,
    pub notices: Notices,
    pub modulation: ModulationView,
    pub macro_names: MacroNames,
    pub stars: StarHistory,
    hold: Option<OpenGesture>,
    /// Where a drag has got to before snapping, so that slow moves add up.
    drag_position: Vec2,
    lit_until_s: [f64; Param::COUNT],
    now_s: f64,
}

impl SoundControls {
    pub fn new(instance: Instance) -> Self {
        let LiveSound { patch, status } = instance.sound();
        Self {
            instance,
            patch,
            status,
            learning: None,
            typing: None,
            notices: Notices::default(),
            modulation: ModulationView::default(),
            macro_names: MacroNames::default(),
            stars: StarHistory::default(),
            hold: None,
            drag_position: Vec2::ZERO,
            lit_until_s: [0.0; Param::COUNT],
            now_s: 0.0,
        }
    }

    pub fn begin_frame(&mut self, ui: &Ui) {
        self.now_s = ui.input(|input| input.time);
        LiveSound { patch: self.patch, status: self.status } = self.instance.sound();
        self.learning = self.instance.learning();
        self.macro_names = self.instance.macro_names();
        self.modulation.source_values = self.instance.source_values();
        // Before anything is drawn, as what was pressed may save the sound, or take the field off the screen.
        let pressed_at = ui.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.any_pressed()));
        if let Some(draft) = self.typing.take_if(|draft| pressed_at.is_some_and(|at| !draft.field.contains(at))) {
            self.take_typed(draft);
        }
    }

    pub fn take_typed(&mut self, TypedValue { param, text, reading, .. }: TypedValue) {
        // The reading is rounded and may be out of date, so taking it unchanged would move the value.
        if text == reading {
            return;
        }
        match values::typed(&self.patch, param, &text) {
            Ok(parsed) => self.set(&[&parsed.implied[..], &[(param, parsed.value)]].concat()),
            Err(error) => self.notices.problem(error.to_string().replace(param.id(), param.name())),
        }
    }

    /// Ends a gesture that is over, and asks for the frames that gestures and lights still need.
    pub fn end_frame(&mut self, ui: &Ui) {
        match self.hold.as_ref().map(|hold| hold.until_s) {
            Some(Some(until_s)) if until_s > self.now_s => ui.request_repaint_after_secs((until_s - self.now_s) as f32),
            Some(None) if ui.input(|input| input.pointer.primary_down()) => {}
            _ => self.let_go(),
        }
        let remaining = self.lit_until_s.iter().map(|until_s| until_s - self.now_s).filter(|left_s| *left_s > 0.0);
        if let Some(left_s) = remaining.reduce(f64::min) {
            ui.request_repaint_after(Duration::from_secs_f64((left_s - FADE_S).max(0.04)));
        }
        self.modulation.dragged.take_if(|_| !ui.input(|input| input.pointer.primary_down()));
        // A field that has left the screen cannot finish.
        self.typing.take_if(|_| ui.memory(|memory| memory.focused().is_none()));
    }

    pub fn is_active(&self, param: Param) -> bool {
        self.patch.inert(param).is_none() || param == Param::MpePitchBendRange && self.status.options.always_mpe
    }

    /// The value with its modulation while a note sounds, and else as it is stored.
    pub fn played(&self, param: Param) -> f32 {
        self.modulation.live_value(&self.patch, param).unwrap_or(self.patch[param])
    }

    /// One edit, and one undo step.
    pub fn set(&mut self, values: &[(Param, f32)]) {
        self.let_go();
        self.instance.begin_gesture(&[]).set(values);
        self.patch = self.instance.patch();
    }

    pub fn reset(&mut self, params: &[Param]) {
        self.set(&params.iter().map(|&param| (param, param.default_value())).collect::<Vec<_>>());
    }

    /// Routes a source to a target, unless it is already, and picks out its routes.
    pub fn connect(&mut self, source: RouteSource, target: RouteTarget) {
        self.modulation.selected = Some(source);
        if self.patch.routes().any(|(_, route)| (route.source, route.target) == (source, target)) {
            return;
        }
        let mut routed = self.patch.clone();
        if self.notices.check(routed.set_route(modulation::first_route(&self.patch, source, target))).is_some() {
            self.set(&self.patch.differences(&routed).map(|param| (param, routed[param])).collect::<Vec<_>>());
        }
    }

    pub fn remove_route(&mut self, slot: usize) {
        let params = ROUTES[slot];
        self.reset(&[params.source, params.target, params.amount, params.via]);
    }

    /// A macro goes by the name that the preset gives it.
    pub fn source_name(&self, source: RouteSource) -> String {
        let given = MACROS.iter().zip(&self.macro_names).find(|((_, each), name)| *each == source && !name.is_empty());
        given.map_or(source.label(), |(_, name)| name).to_owned()
    }

    /// An option as the musician knows it: a parameter by its name and not its id, and a macro by the name it was given.
    pub fn option_name(&self, label: &str) -> String {
        match (Param::from_id(label), RouteSource::ALL.iter().copied().find(|source| source.label() == label)) {
            (Some(param), _) => param.name().into(),
            (_, Some(source)) => self.source_name(source),
            _ => capitalised(label),
        }
    }

    /// Part of a drag, which becomes one undo step when the button is released.
    pub fn drag(&mut self, owner: Id, values: &[(Param, f32)]) {
        self.move_held(owner, None, values);
    }

    /// Moves by `turn` of the knob's travel for each notch.
    pub fn nudge(&mut self, owner: Id, param: Param, notches: f32, turn: f32) {
        for _ in 0..(notches.abs() as usize).min(100) {
            let value = values::nudged(&self.patch, param, turn);
            self.move_held(owner, Some(self.now_s + NUDGE_RUN_S), &[(param, value)]);
        }
    }

    /// Where a drag that began at `start` is now, from 0 to 1. `scale` turns the pointer's move into that range.
    pub fn dragged_to(&mut self, ui: &Ui, response: &Response, start: Vec2, scale: impl Fn(Vec2) -> Vec2) -> Vec2 {
        let mut moved = response.drag_delta();
        if response.drag_started() {
            // The pointer has already travelled a little by the time that a press counts as a drag.
            (self.drag_position, moved) = (start, response.total_drag_delta().unwrap_or(moved));
        }
        self.drag_position = (self.drag_position + scale(moved * speed(ui))).clamp(Vec2::ZERO, Vec2::splat(1.0));
        self.drag_position
    }

    /// Ends any gesture, so that what follows is an undo step of its own.
    pub fn let_go(&mut self) {
        self.hold = None;
    }

    /// Asks something of the instance as the musician, and shows the cause if it is refused.
    pub fn ask<T>(&mut self, request: impl FnOnce(&Instance, Author) -> Result<T, Error>) -> Option<T> {
        self.let_go();
        let outcome = request(&self.instance, Author::Editor);
        self.notices.check(outcome)
    }

    /// An undo or a redo. The sound moves even if its preset cannot be written, so that is said too.
    pub fn undo_or_redo(&mut self, request: impl FnOnce(&Instance, Author) -> Result<Applied, Error>) {
        if let Some(Applied { saving: Saving::Failed(cause), .. }) = self.ask(request) {
            self.notices.problem(format!("The sound changed, but its preset did not: {cause}"));
        }
    }

    pub fn change_options(&mut self, change: impl FnOnce(&mut Options)) {
        change(&mut self.status.options);
        self.instance.set_options(self.status.options.clone());
    }

    /// Lights a control for a few seconds.
    pub fn light(&mut self, param: Param) {
        self.lit_until_s[param.index()] = self.now_s + GLOW_S;
    }

    /// From 0, unlit, to 1.
    pub fn glow(&self, param: Param) -> f32 {
        ((self.lit_until_s[param.index()] - self.now_s) / FADE_S).clamp(0.0, 1.0) as f32
    }

    fn move_held(&mut self, owner: Id, until_s: Option<f64>, values: &[(Param, f32)]) {
        self.hold.take_if(|hold| hold.owner != owner || hold.until_s.is_some() != until_s.is_some());
        let is_new = self.hold.is_none();
        let hold =
            self.hold.get_or_insert_with(|| OpenGesture { owner, gesture: self.instance.begin_gesture(&[]), until_s });
        hold.until_s = until_s;
        // A pointer that rests must not write, or each frame would cause the next.
        if is_new || values.iter().any(|&(param, value)| param.snap(value) != self.patch[param]) {
            hold.gesture.set(values);
            self.patch = self.instance.patch();
        }
    }
}

/// Holding Shift slows every drag, notch and key.
pub fn speed(ui: &Ui) -> f32 {
    if ui.input(|input| input.modifiers.shift) { 0.1 } else { 1.0 }
}
