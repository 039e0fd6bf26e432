//! The shapes of the noise and the LFOs.

use egui::{Stroke, vec2};
use moondust_engine::menus::{LfoShape, NoiseColour};
use moondust_engine::{Param, Param::*, curves};

use super::handle::DragHandle;
use crate::canvas::Canvas;
use crate::widgets::Panel;

pub fn noise(panel: &Panel) {
    let patch = &panel.controls.patch;
    // Pink noise is rows of white noise, each half as fast as the last.
    let rows = if patch.menu::<NoiseColour>(NoiseType) == NoiseColour::White { 1 } else { 6 };
    let value = |x: f32| (0..rows).map(|row| scatter(((x * 90.0) as u32 >> row) + 100 * row)).sum::<f32>();
    let height = 0.5 * patch[NoiseLevel].sqrt().max(0.3) / (rows as f32).powf(0.6);
    let canvas = centred(panel, NoiseType);
    let points: Vec<_> = (0..=90).map(|i| i as f32 / 90.0).map(|x| canvas.at(x, 0.5 + height * value(x))).collect();
    canvas.trace(&points, Stroke::new(1.1, canvas.tint));
}

/// Two cycles, over the same shape at full depth. The handle drags phase and depth.
pub fn lfo(panel: &mut Panel, [waveform, depth, phase]: [Param; 3]) {
    let patch = &panel.controls.patch;
    let (kind, amount, offset) = (patch.choice(waveform), depth.to_knob(patch[depth]), phase.to_knob(patch[phase]));
    let is_stepped = patch.menu::<LfoShape>(waveform) == LfoShape::SampleAndHold;
    let shape = |x: f32| match is_stepped {
        true => scatter((x * 11.999) as u32),
        false => curves::lfo_shape(kind, (x * 1.9999 + offset).fract()),
    };
    let canvas = centred(panel, waveform);
    canvas.time_line(0.5);
    canvas.trace(&canvas.sample(|x| 0.5 + 0.5 * shape(x)), Stroke::new(1.0, canvas.tint.gamma_multiply(0.25)));
    canvas.curve(canvas.sample(|x| 0.5 + 0.5 * amount * shape(x)), 0.5);
    // On the highest point of the second cycle, which moves left as the phase grows.
    let shift = if is_stepped { 0.0 } else { offset / 2.0 };
    let second_cycle = (1..100).map(|step| 0.5 + step as f32 / 200.0 - shift);
    let top = second_cycle.max_by(|&a, &b| shape(a).total_cmp(&shape(b))).unwrap_or(0.5);
    let at = canvas.at(top, 0.5 + 0.5 * amount * shape(top));
    let across = (!is_stepped).then_some((phase, -0.5));
    DragHandle { name: depth.name(), at, across, up: Some((depth, 0.5)), ..Default::default() }.show(panel, &canvas);
}

/// Four cycles, from the phase at which a note starts.
pub fn voice_lfo(panel: &Panel, [waveform, phase]: [Param; 2]) {
    let patch = &panel.controls.patch;
    let (shape, start) = (patch.menu(waveform), phase.to_knob(patch[phase]));
    let canvas = centred(panel, waveform);
    canvas.curve(canvas.sample(|x| 0.5 + 0.5 * curves::voice_lfo_shape(shape, start + x * 3.9999)), 0.5);
}

pub(super) fn centred(panel: &Panel, active_with: Param) -> Canvas {
    let canvas = Canvas::in_panel(panel, vec2(8.0, 7.0), panel.controls.is_active(active_with));
    canvas.level_line(0.5);
    canvas
}

/// A fixed, random-looking value from -1 to 1 for each index.
pub(super) fn scatter(index: u32) -> f32 {
    let mixed = (index + 3).wrapping_mul(0x9E37_79B9);
    let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0x85EB_CA6B);
    (mixed >> 16) as f32 / 32767.5 - 1.0
}
