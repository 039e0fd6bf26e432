//! The slider between A and B. It moves the live side towards the other, as an edit like any other.

use std::collections::BTreeMap;

use egui::accesskit::Action;
use egui::{CursorIcon, EventFilter, Key, Modifiers, Rangef, Rect, Response, Sense, Stroke, Ui, WidgetInfo};
use egui::{lerp, pos2, remap_clamp};
use moondust_actions::morph_path;
use moondust_engine::Patch;
use moondust_listen::{Error, MorphPath};

use crate::controls::SoundControls;
use crate::theme;
use crate::widgets::button;
use crate::worker::{Job, Worker};

const NAME: &str = "Morph from A to B";
/// Positions are whole percents of the way to B.
const AT_B: u8 = 100;
const KEY_STEP: i8 = 10;

#[derive(Default)]
pub struct MorphSlider {
    /// Kept for as long as the live sound is one that it made, so that Undo and Redo move the slider too.
    morph: Option<OpenMorph>,
}

struct OpenMorph {
    /// The sounds that have been played, by position. A and B are always among them.
    stops: BTreeMap<u8, Patch>,
    position: u8,
    /// Where the slider has been put while its path is still being measured.
    wanted: Option<u8>,
    job: Option<Job<Result<MorphPath, Error>>>,
    path: Option<MorphPath>,
}

impl MorphSlider {
    /// What a side was before the slider moved it, if `sound` is one that the slider made.
    pub fn unmorphed(&self, sound: &Patch, is_b: bool) -> Option<&Patch> {
        let morph = self.morph.as_ref().filter(|morph| morph.stops.values().any(|stop| stop == sound))?;
        Some(&morph.stops[&end(is_b)])
    }

    /// `other` is the side that is not live.
    pub fn show(
        &mut self,
        ui: &Ui,
        controls: &mut SoundControls,
        worker: &Worker,
        rect: Rect,
        on_b: bool,
        other: &Patch,
    ) {
        let (home, away) = (end(on_b), end(!on_b));
        self.morph.take_if(|morph| morph.stops[&away] != *other || !morph.follow(&controls.patch));
        let is_usable = self.morph.is_some() || *other != controls.patch;
        let sense = if is_usable { Sense::click_and_drag() } else { Sense::hover() };
        let response = ui.interact(rect, ui.make_persistent_id(NAME), sense);
        let travel = rect.x_range().shrink(7.0);
        let asked = asked_position(ui, &response, travel, self.shown_position().unwrap_or(home));

        // As soon as the pointer arrives, as measuring takes a moment.
        if is_usable && self.morph.is_none() && (response.hovered() || response.has_focus() || asked.is_some()) {
            let stops = BTreeMap::from([(home, controls.patch.clone()), (away, other.clone())]);
            let (sound, a, b) = (controls.instance.sound(), stops[&0].clone(), stops[&AT_B].clone());
            let job = Some(worker.run(move |budget| morph_path(&sound, &a, &b, budget)));
            self.morph = Some(OpenMorph { stops, position: home, wanted: None, job, path: None });
        }
        if let Some(morph) = &mut self.morph {
            morph.wanted = asked.or(morph.wanted);
            morph.play_wanted(controls, &response);
        }

        let share = f32::from(self.shown_position().unwrap_or(home)) / f32::from(AT_B);
        let is_waiting = self.morph.as_ref().is_some_and(|morph| morph.wanted.is_some());
        response.widget_info(|| WidgetInfo::slider(is_usable, share.into(), NAME));
        let (x, y) = (lerp(travel, share), rect.center().y);
        ui.painter().hline(
            travel,
            y,
            Stroke::new(3.0, if response.hovered() { theme::HOVERED } else { theme::RAISED }),
        );
        let from_x = if on_b { travel.max } else { travel.min };
        ui.painter().hline(Rangef::new(from_x, x).as_positive(), y, Stroke::new(3.0, theme::SPACE));
        let ink = if is_usable { theme::INK } else { theme::HOVERED };
        ui.painter().circle(pos2(x, y), 4.0, if is_waiting { theme::WELL } else { ink }, Stroke::new(1.2, ink));
        button::mark_focus(ui, &response);
        match is_usable {
            true => response.on_hover_cursor(CursorIcon::ResizeHorizontal).on_hover_text("Morphs between A and B."),
            false => response.on_hover_text("Once A and B differ, this morphs between them."),
        };
    }

    fn shown_position(&self) -> Option<u8> {
        self.morph.as_ref().map(|morph| morph.wanted.unwrap_or(morph.position))
    }
}

impl OpenMorph {
    /// Finds the live sound among the stops. False if it is none of them.
    fn follow(&mut self, live: &Patch) -> bool {
        let mut positions = [self.position, 0, AT_B].into_iter().chain(self.stops.keys().copied());
        let found = positions.find(|position| self.stops[position] == *live);
        found.map(|position| self.position = position).is_some()
    }

    fn play_wanted(&mut self, controls: &mut SoundControls, slider: &Response) {
        if let Some(outcome) = Job::finished(&mut self.job).and_then(|outcome| controls.notices.check(outcome)) {
            self.path = controls.notices.check(outcome);
        }
        let wanted = self.wanted.take_if(|_| self.job.is_none());
        let (Some(position), Some(path)) = (wanted, &self.path) else { return };
        let sound =
            self.stops.get(&position).cloned().unwrap_or_else(|| path.at(f32::from(position) / f32::from(AT_B)));
        let values: Vec<_> = controls.patch.differences(&sound).map(|param| (param, sound[param])).collect();
        if !values.is_empty() {
            controls.drag(slider.id, &values);
        }
        self.position = position;
        self.stops.entry(position).or_insert_with(|| controls.patch.clone());
    }
}

fn end(is_b: bool) -> u8 {
    if is_b { AT_B } else { 0 }
}

/// Where the pointer, the arrows or a screen reader put the slider in this frame.
fn asked_position(ui: &Ui, slider: &Response, travel: Rangef, now: u8) -> Option<u8> {
    if let Some(pointer) = slider.interact_pointer_pos().filter(|_| slider.sense.senses_drag()) {
        return Some(remap_clamp(pointer.x, travel, 0.0..=f32::from(AT_B)).round() as u8);
    }
    let filter = EventFilter { horizontal_arrows: true, ..Default::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(slider.id, filter));
    let is_asked = |key, action| {
        slider.has_focus() && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key))
            || ui.input(|input| input.has_accesskit_action_request(slider.id, action))
    };
    let steps =
        i8::from(is_asked(Key::ArrowRight, Action::Increment)) - i8::from(is_asked(Key::ArrowLeft, Action::Decrement));
    (steps != 0).then(|| now.saturating_add_signed(steps * KEY_STEP).min(AT_B))
}
