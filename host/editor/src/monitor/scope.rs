//! The waveform and the stereo image. Both are scaled to fill their picture, as the meter shows the level.

use egui::{Align2, Pos2, Stroke, vec2};
use moondust_listen::peak;

use crate::canvas::Canvas;
use crate::theme;

/// Below this a sound is drawn smaller, so that a tail is seen to die.
const QUIET: f32 = 0.08;
const MOST_POINTS: usize = 600;

pub fn waveform(canvas: &Canvas, samples: &[f32]) {
    canvas.level_line(0.5);
    if samples.is_empty() {
        return canvas.trace(&[canvas.at(0.0, 0.5), canvas.at(1.0, 0.5)], Stroke::new(1.6, canvas.tint));
    }
    // Starting at the rise to the highest point makes a steady tone stand still.
    let length = samples.len() / 5;
    let highest = (2 * length..4 * length).max_by(|&a, &b| samples[a].total_cmp(&samples[b])).unwrap_or(0);
    let start = (length..highest).rfind(|&index| samples[index] <= 0.0).unwrap_or(highest);
    let shown = &samples[start..start + length];
    let scale = 0.5 / peak(samples).max(QUIET);
    canvas.curve(canvas.sample(|x| 0.5 + scale * shown[(x * (length - 1) as f32) as usize]), 0.5);
}

/// Mono is an upright line, and the wider the sound the rounder the cloud.
pub fn stereo(canvas: &Canvas, [left, right]: &[Vec<f32>; 2]) {
    let (centre, radius) = (canvas.plot.center(), canvas.plot.size().min_elem() / 2.0);
    let grid = Stroke::new(1.0, theme::EDGE);
    canvas.painter.circle_stroke(centre, radius, grid);
    for reach in [vec2(1.0, 1.0), vec2(1.0, -1.0)].map(|direction| direction.normalized() * radius) {
        canvas.painter.line_segment([centre - reach, centre + reach], grid);
    }
    canvas.caption(Align2::LEFT_TOP, "L");
    canvas.caption(Align2::RIGHT_TOP, "R");
    let scale = 0.5 * radius / peak(left).max(peak(right)).max(QUIET);
    let point = |(left, right): (&f32, &f32)| -> Pos2 { centre + scale * vec2(right - left, -(left + right)) };
    for point in left.iter().zip(right).rev().step_by(3).take(MOST_POINTS).map(point) {
        canvas.painter.circle_filled(point, 1.0, canvas.tint.gamma_multiply(0.55));
    }
}
