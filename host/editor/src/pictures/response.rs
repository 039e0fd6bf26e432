//! Frequency responses: the voice's filters, the effects' tone filters and the EQ.

use std::ops::RangeInclusive;

use egui::{Align2, Stroke, remap, vec2};
use moondust_engine::groups::{EQ_BANDS, EqBandParams};
use moondust_engine::{Param, Param::*, Patch, curves};

use super::handle::DragHandle;
use crate::canvas::{Canvas, hz_at, x_of_hz};
use crate::monitor::Monitor;
use crate::theme;
use crate::widgets::Panel;

const FILTER_RANGE_DB: RangeInclusive<f32> = -36.0..=30.0;
const TONE_RANGE_DB: RangeInclusive<f32> = -30.0..=20.0;
const EQ_REACH_DB: f32 = 18.0;

/// Any of the voice's three filters. While a note plays, a second curve shows where modulation has taken it.
pub fn filter(panel: &mut Panel, [mode, cutoff, resonance]: [Param; 3], monitor: Option<&Monitor>) {
    let patch = &panel.controls.patch;
    // Only the main filter has models.
    let model = if cutoff == FilterCutoff { patch[FilterModel] } else { FilterModel.default_value() };
    let with = |cutoff_hz: f32, resonance: f32| {
        let alone = Patch::default().with(FilterModel, model).with(FilterMode, patch[mode]);
        let alone = alone.with(FilterCutoff, cutoff_hz).with(FilterResonance, resonance);
        move |hz| remap(curves::filter_gain_db(&alone, hz), FILTER_RANGE_DB, 0.0..=1.0)
    };
    let (stored, played) =
        ([patch[cutoff], patch[resonance]], [cutoff, resonance].map(|param| panel.controls.played(param)));
    let height = with(stored[0], stored[1]);
    let canvas = begin(panel, cutoff, remap(0.0, FILTER_RANGE_DB, 0.0..=1.0), monitor);
    canvas.curve(canvas.sample(|x| height(hz_at(x))), 0.0);
    if played != stored {
        let height = with(played[0], played[1]);
        canvas.trace(&canvas.sample(|x| height(hz_at(x))), Stroke::new(1.4, theme::ROUTES));
    }
    let at = canvas.at(x_of_hz(patch[cutoff]), height(patch[cutoff]));
    // With this share the handle stays under the pointer as the peak rises.
    let (across, up) = (Some((cutoff, 1.0)), Some((resonance, 0.72)));
    DragHandle { name: cutoff.name(), at, across, up, wheel: Some(resonance), mark: "" }.show(panel, &canvas);
}

/// A high-pass and a low-pass, each a cutoff and a resonance.
pub fn tone(panel: &mut Panel, filters: [[Param; 2]; 2]) {
    let [[high_hz, high_resonance], [low_hz, low_resonance]] =
        filters.map(|pair| pair.map(|p| panel.controls.patch[p]));
    let gain_db = |hz| curves::tone_gain_db(high_hz, high_resonance, low_hz, low_resonance, hz);
    let height = |hz| remap(gain_db(hz), TONE_RANGE_DB, 0.0..=1.0);
    let canvas = begin(panel, filters[0][0], remap(0.0, TONE_RANGE_DB, 0.0..=1.0), None);
    canvas.curve(canvas.sample(|x| height(hz_at(x))), 0.0);
    for ([cutoff, resonance], hz) in filters.into_iter().zip([high_hz, low_hz]) {
        let (at, across, up) = (canvas.at(x_of_hz(hz), height(hz)), Some((cutoff, 1.0)), Some((resonance, 0.7)));
        DragHandle { name: cutoff.name(), at, across, up, wheel: Some(resonance), mark: "" }.show(panel, &canvas);
    }
}

pub fn equaliser(panel: &mut Panel, monitor: &Monitor) {
    let height = |db: f32| 0.5 + db / (2.0 * EQ_REACH_DB);
    let canvas = begin(panel, FinalEqB1Gain, 0.5, Some(monitor));
    for db in [-12.0, -6.0, 6.0, 12.0] {
        canvas.level_line(height(db));
        let left = canvas.at(0.0, height(db)) + vec2(6.0, -1.0);
        canvas.painter.text(left, Align2::LEFT_BOTTOM, format!("{db:+}"), theme::tiny(), theme::FAINT_INK);
    }
    let patch = panel.controls.patch.clone();
    canvas.curve(canvas.sample(|x| height(curves::eq_gain_db(&patch, hz_at(x)))), 0.5);
    for (number, EqBandParams { frequency, gain, q }) in (1..).zip(EQ_BANDS) {
        DragHandle {
            name: &format!("EQ band {number}"),
            at: canvas.at(x_of_hz(patch[frequency]), height(patch[gain])),
            across: Some((frequency, 1.0)),
            up: Some((gain, gain.range().1 / EQ_REACH_DB)),
            wheel: Some(q),
            mark: &number.to_string(),
        }
        .show(panel, &canvas);
    }
}

/// The grid, with the live spectrum behind the curve if there is a monitor.
fn begin(panel: &Panel, active_with: Param, unity: f32, monitor: Option<&Monitor>) -> Canvas {
    let canvas = Canvas::in_panel(panel, vec2(0.0, 0.0), panel.controls.is_active(active_with));
    canvas.level_line(unity);
    canvas.frequency_grid();
    if let Some(monitor) = monitor {
        monitor.paint_spectrum(&canvas);
    }
    canvas
}
