//! A/B comparison. One side is the live sound, and the other waits here.

use std::collections::BTreeMap;

use egui::{Rect, Ui};
use moondust_engine::{Param, Patch};
use moondust_instance::{Action, Step};
use serde::{Deserialize, Serialize};

use crate::controls::SoundControls;
use crate::layout::Cut;
use crate::widgets::{Button, button};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Compare {
    on_b: bool,
    /// The waiting side's values that are off their default, by id. It starts as a copy of the live sound.
    other: Option<BTreeMap<String, f32>>,
}

impl Compare {
    pub fn show(&mut self, ui: &Ui, controls: &mut SoundControls, mut rect: Rect) {
        let side = usize::from(self.on_b);
        let clicked = button::options(ui, rect.cut_left(56.0, 4.0), "Compare", &["A", "B"], Some(side));
        if clicked.is_some_and(|clicked| clicked != side) {
            let live = controls.patch.clone();
            let other = self.other_patch().unwrap_or_else(|| live.clone());
            // A switch that makes a step is taken up by `follow`.
            if controls
                .ask(|instance, author| instance.compare_with(&other, author))
                .is_some_and(|done| done.step.is_none())
            {
                self.switch_from(&live);
            }
        }
        let label = if self.on_b { "Copy to A" } else { "Copy to B" };
        let differs = self.other_patch().is_some_and(|other| other != controls.patch);
        if Button::new(label).flat().dimmed(!differs).show_as(ui, rect, "copy").clicked() {
            self.keep(&controls.patch);
        }
    }

    /// Keeps the side that a switch has left, whoever made, undid or redid it.
    pub fn follow(&mut self, step: &Step, live: &Patch) {
        if step.action == Action::Compare {
            self.switch_from(
                &step.changes.iter().fold(live.clone(), |patch, change| patch.with(change.param, change.before)),
            );
        }
    }

    fn switch_from(&mut self, left: &Patch) {
        self.on_b = !self.on_b;
        self.keep(left);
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
