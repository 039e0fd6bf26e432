//! The octave above middle C: a mark for each key that lies in it, against the lines of equal temperament.

use egui::{Align2, Stroke, vec2};
use moondust_score::Scale;

use crate::canvas::Canvas;
use crate::theme;
use crate::widgets::Panel;

const MIDDLE_C: u8 = 60;
const NAMES: [&str; 13] = ["C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B", "C"];
/// With more marks than this, their figures would run together.
const MOST_LABELLED: usize = 14;

pub fn show(panel: &Panel, scale: Option<&Scale>) {
    let canvas = Canvas::in_panel(panel, vec2(24.0, 24.0), true);
    for (semitone, name) in NAMES.into_iter().enumerate() {
        let x = semitone as f32 / 12.0;
        canvas.time_line(x);
        canvas.painter.text(
            canvas.at(x, 0.0) + vec2(0.0, 6.0),
            Align2::CENTER_TOP,
            name,
            theme::tiny(),
            theme::FAINT_INK,
        );
    }
    let marks_cents: Vec<f32> = match scale.map(Scale::tuning) {
        None => (0..=12_u8).map(|semitone| 100.0 * f32::from(semitone)).collect(),
        Some(tuning) => {
            let pitches_hz: Vec<_> = (MIDDLE_C..128).filter_map(|key| tuning.hz(key)).collect();
            let cents = pitches_hz.iter().map(|hz| 1200.0 * (hz / pitches_hz[0]).log2() as f32);
            cents.filter(|cents| (0.0..1200.5).contains(cents)).collect()
        }
    };
    for &cents in &marks_cents {
        let [foot, top] = [0.0, 0.85].map(|y| canvas.at(cents / 1200.0, y));
        canvas.painter.line_segment([foot, top], Stroke::new(1.6, theme::SOURCES.gamma_multiply(0.6)));
        canvas.painter.circle_filled(top, 3.2, theme::SOURCES);
        if marks_cents.len() <= MOST_LABELLED {
            canvas.painter.text(
                top - vec2(0.0, 7.0),
                Align2::CENTER_BOTTOM,
                format!("{cents:.0}"),
                theme::tiny(),
                theme::SOFT_INK,
            );
        }
    }
    canvas.caption(Align2::LEFT_TOP, "Cents above the key of middle C");
}
