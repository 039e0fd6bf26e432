//! What the arpeggiator makes of a held triad, as a piano roll.

use egui::{Align2, Rect, vec2};
use moondust_engine::{Param::*, menus};

use super::waves::scatter;
use crate::canvas::Canvas;
use crate::widgets::Panel;

const STEPS: usize = 16;
/// The triad's notes from the lowest, in the order that they were pressed.
const AS_PLAYED: [usize; 3] = [1, 0, 2];

pub fn show(panel: &Panel) {
    let patch = &panel.controls.patch;
    let canvas = Canvas::in_panel(panel, vec2(10.0, 20.0), patch.is_on(ArpEnabled));
    let notes = AS_PLAYED.len() * patch[ArpOctaves] as usize;
    let lateness = ArpSwing.to_knob(patch[ArpSwing]) / 2.0;
    let start_of = |step: usize| (step as f32 + (step % 2) as f32 * lateness) / STEPS as f32;
    (0..=STEPS).step_by(4).for_each(|step| canvas.time_line(start_of(step)));
    for step in 0..STEPS {
        let one = |note: usize| note..note + 1;
        let played = match patch.menu(ArpMode) {
            menus::ArpMode::Up => one(step % notes),
            menus::ArpMode::Down => one(notes - 1 - step % notes),
            menus::ArpMode::UpDown => one(notes - 1 - (step % (2 * notes - 2)).abs_diff(notes - 1)),
            menus::ArpMode::AsPlayed => one(step % notes / 3 * 3 + AS_PLAYED[step % 3]),
            menus::ArpMode::Random => one((scatter(step as u32).abs() * notes as f32) as usize % notes),
            menus::ArpMode::Chord => 3 * step % notes..3 * step % notes + 3,
        };
        let start = start_of(step);
        let end = start + (start_of(step + 1) - start) * (patch[ArpGate] / ArpGate.range().1);
        for note in played {
            let [from, to] = [start, end].map(|x| canvas.at(x, (note as f32 + 0.5) / notes as f32));
            let thickness = (0.7 * canvas.plot.height() / notes as f32).min(14.0);
            let bar = Rect::from_x_y_ranges(from.x..=(to.x - 1.0).max(from.x + 2.0), from.y..=from.y)
                .expand2(vec2(0.0, thickness / 2.0));
            canvas.painter.rect_filled(bar, 3.0, canvas.tint.gamma_multiply(0.85));
        }
    }
    canvas.caption(Align2::LEFT_TOP, "Sixteen steps of a held triad");
}
