//! A/B comparison. One side is the live sound, and the other waits here.

use std::collections::BTreeMap;

use egui::{Rect, Ui};
use moondust_engine::{Param, Patch};
use moondust_instance::{Action, Step};
use serde::{Deserialize, Serialize};

use crate::controls::SoundControls;
use crate::layout::Cut;
use crate::morph_slider::MorphSlider;
use crate::theme;
use crate::widgets::Button;
use crate::worker::Worker;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Compare {
    on_b: bool,
    /// The waiting side's values that are off their default, by id. It starts as a copy of the live sound.
    other: Option<BTreeMap<String, f32>>,
}

impl Compare {
    pub fn show(
        &mut self,
        ui: &Ui,
        controls: &mut SoundControls,
        slider: &mut MorphSlider,
        worker: &Worker,
        mut rect: Rect,
    ) {
        let copy = rect.cut_right(66.0, 4.0);
        ui.painter().rect_filled(rect, theme::CONTROL_RADIUS, theme::PANEL);
        let sides = [("A", false, rect.cut_left(28.0, 0.0)), ("B", true, rect.cut_right(28.0, 0.0))];
        let other = self.other_patch().unwrap_or_else(|| controls.patch.clone());
        slider.show(ui, controls, worker, rect, self.on_b, &other);
        for (label, is_b, cell) in sides {
            if Button::new(label).named(&format!("Compare: {label}")).option(is_b == self.on_b).show(ui, cell).clicked()
            {
                self.go_to(is_b, controls, slider, &other);
            }
        }
        let label = if self.on_b { "Copy to A" } else { "Copy to B" };
        if Button::new(label).flat().dimmed(other == controls.patch).show_as(ui, copy, "copy").clicked() {
            self.keep(&controls.patch);
        }
    }

    /// Keeps the side that a switch has left, whoever made, undid or redid it.
    pub fn follow(&mut self, step: &Step, live: &Patch, slider: &MorphSlider) {
        if step.action == Action::Compare {
            let left = step.changes.iter().fold(live.clone(), |patch, change| patch.with(change.param, change.before));
            self.switch_from(&left, slider);
        }
    }

    fn go_to(&mut self, is_b: bool, controls: &mut SoundControls, slider: &MorphSlider, other: &Patch) {
        let live = controls.patch.clone();
        if is_b != self.on_b {
            // A switch that makes a step is taken up by `follow`.
            if controls.ask(|instance, author| instance.compare_with(other, author)).is_some_and(|it| it.step.is_none())
            {
                self.switch_from(&live, slider);
            }
        } else if let Some(side) = slider.unmorphed(&live, is_b) {
            controls.set(&live.differences(side).map(|param| (param, side[param])).collect::<Vec<_>>());
        }
    }

    fn switch_from(&mut self, left: &Patch, slider: &MorphSlider) {
        self.keep(slider.unmorphed(left, self.on_b).unwrap_or(left));
        self.on_b = !self.on_b;
    }

    fn keep(&mut self, patch: &Patch) {
        self.other =
            Some(patch.differences(&Patch::default()).map(|param| (param.id().into(), patch[param])).collect());
    }

    fn other_patch(&self) -> Option<Patch> {
        let known = self.other.as_ref()?.iter().filter_map(|(id, &value)| Some((Param::from_id(id)?, value)));
        Some(known.fold(Patch::default(), |patch, (param, value)| patch.with(param, value)))
    }
}
