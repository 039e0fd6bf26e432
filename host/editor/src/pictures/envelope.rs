//! The three envelopes. Time is squeezed as on the knobs, so that 10 ms and 10 s can both be seen and dragged.

use egui::vec2;
use moondust_engine::{Param, Param::*, curves};

use super::handle::DragHandle;
use crate::canvas::Canvas;
use crate::widgets::Panel;

/// Of the picture's width: a stage at its shortest, and what its knob adds.
const SHORTEST: f32 = 0.015;
const STRETCH: f32 = 0.3;
const KEY_LIFTS: f32 = 1.0 - SHORTEST - STRETCH;

pub fn amp(panel: &mut Panel) {
    let level = panel.controls.patch[EnvSustain];
    adsr(panel, "Amp", [EnvAttack, EnvDecay, EnvRelease], level, Some(EnvSustain), false);
}

/// It sustains at a level that the cutoff sets, and is upside down when its amount is negative.
pub fn filter(panel: &mut Panel) {
    let patch = &panel.controls.patch;
    let (level, inverted) = (curves::filter_envelope_sustain(patch), patch[FilterEnvAmount] < 0.0);
    adsr(panel, "Filter", [FilterEnvAttack, FilterEnvDecay, FilterEnvRelease], level, None, inverted);
}

fn adsr(panel: &mut Panel, name: &str, times: [Param; 3], level: f32, sustain: Option<Param>, inverted: bool) {
    let canvas = Canvas::in_panel(panel, vec2(9.0, 9.0), panel.controls.is_active(times[0]));
    let [attack, decay, release] = times.map(|time| SHORTEST + STRETCH * time.to_knob(panel.controls.patch[time]));
    let corners = [(0.0, 0.0), (attack, 1.0), (attack + decay, level), (KEY_LIFTS, level), (KEY_LIFTS + release, 0.0)];
    let corners = corners.map(|(x, y)| canvas.at(x, if inverted { 1.0 - y } else { y }));
    canvas.level_line(0.0);
    canvas.time_line(KEY_LIFTS);
    canvas.curve(corners.to_vec(), 0.0);
    let stages = [("attack", 1, None), ("decay", 2, sustain), ("release", 4, None)];
    for ((stage, corner, up), time) in stages.into_iter().zip(times) {
        let (name, up) = (&format!("{name} {stage}"), up.map(|param| (param, 1.0)));
        DragHandle { name, at: corners[corner], across: Some((time, STRETCH)), up, ..Default::default() }
            .show(panel, &canvas);
    }
}

pub fn pitch(panel: &mut Panel) {
    let patch = &panel.controls.patch;
    let canvas =
        Canvas::in_panel(panel, vec2(9.0, 9.0), panel.controls.is_active(PitchEnvTime) && patch[PitchEnvTime] > 0.0);
    let (start, lead_in) = (PitchEnvAmount.to_knob(patch[PitchEnvAmount]), 0.08);
    let end = lead_in + (1.0 - lead_in) * PitchEnvTime.to_knob(patch[PitchEnvTime]);
    canvas.level_line(0.5);
    canvas.curve(canvas.sample(|x| 0.5 + (start - 0.5) * (1.0 - x / end).max(0.0).powi(2)), 0.5);
    let up = Some((PitchEnvAmount, 1.0));
    DragHandle { name: "Pitch start", at: canvas.at(0.0, start), up, ..Default::default() }.show(panel, &canvas);
    let across = Some((PitchEnvTime, 1.0 - lead_in));
    DragHandle { name: "Pitch time", at: canvas.at(end, 0.5), across, ..Default::default() }.show(panel, &canvas);
}
