//! Each voice's own LFOs and third envelope, and the list of all routes.

use egui::{Align2, Rect, Ui, vec2};
use moondust_engine::Param::*;
use moondust_engine::groups::{ROUTES, VOICE_LFOS, VoiceLfoParams};
use moondust_engine::menus::Menu as _;

use crate::controls::SoundControls;
use crate::layout::Cut;
use crate::pictures::{envelope, waves};
use crate::theme::{self, MOTION};
use crate::widgets::{Button, Choice::*, Icon, Panel, depth, knob, text, titled_frame, typed};

/// With more rows than this, the list takes two columns.
const MOST_ROWS: usize = 11;
const ROW_HEIGHT: f32 = 32.0;
const HEADINGS: [&str; 4] = ["Source", "Target", "Depth", "Via"];

pub fn show(ui: &mut Ui, controls: &mut SoundControls, page: Rect) {
    let [top, routes] = page.rows([204.0, 340.0]);
    let [first, second, third] = top.columns([282.0, 282.0, 360.0]);
    for (rect, lfo) in [first, second].into_iter().zip(VOICE_LFOS) {
        voice_lfo(Panel::new(ui, controls, rect, MOTION), lfo);
    }

    let mut panel = Panel::new(ui, controls, third, MOTION).titled("Mod envelope", None, &[]);
    panel.knobs_below(&[
        (ModEnvDelay, "Delay"),
        (ModEnvAttack, "Attack"),
        (ModEnvDecay, "Decay"),
        (ModEnvSustain, "Sustain"),
        (ModEnvRelease, "Release"),
        (ModEnvCurve, "Curve"),
    ]);
    envelope::modulation(&mut panel);
    list(ui, controls, routes);
}

fn voice_lfo(panel: Panel, lfo: VoiceLfoParams) {
    let VoiceLfoParams { waveform, rate, sync, phase, fade_in, retrigger, source } = lfo;
    let mut panel = panel.titled(source.label(), None, &[Menu(waveform, "")]);
    let mut row = panel.body.cut_bottom(knob::HEIGHT, 5.0);
    let mut switches = row.cut_right(100.0, 2.0).band(48.0);
    panel.knobs(row, &[(rate, "Rate"), (phase, "Phase"), (fade_in, "Fade in")]);
    panel.choices(switches.cut_top(22.0, 4.0), &[Menu(sync, "Sync: ")]);
    panel.choices(switches, &[Chip(retrigger, "Retrigger")]);
    waves::voice_lfo(&panel, [waveform, phase]);
}

/// The slots that are in use, and the first that is free.
fn list(ui: &mut Ui, controls: &mut SoundControls, rect: Rect) {
    let is_used = |slot: &usize| {
        let params = ROUTES[*slot];
        [params.source, params.target, params.amount, params.via]
            .iter()
            .any(|&param| controls.patch[param] != param.default_value())
    };
    let (used, free): (Vec<usize>, Vec<usize>) = (0..ROUTES.len()).partition(is_used);
    let (bar, body) = titled_frame(ui, rect, "Routes", theme::ROUTES);
    let count = format!("{} of {}", used.len(), ROUTES.len());
    text::label(ui, bar.shrink2(vec2(3.0, 0.0)), Align2::RIGHT_CENTER, &count, theme::small(), theme::FAINT_INK);
    if used.is_empty() {
        let invitation = "Drag a source from the strip below, or a macro's name, onto any knob. \
                          Or choose a source, a target and a depth here.";
        text::label(ui, body, Align2::CENTER_CENTER, invitation, theme::body(), theme::FAINT_INK);
    }
    let mut shown = [&used[..], &free[..free.len().min(1)]].concat();
    shown.sort_unstable();
    let columns = shown.len().div_ceil(MOST_ROWS);
    let rows = shown.len().div_ceil(columns);
    for (index, slots) in shown.chunks(rows).enumerate() {
        let mut column = body.cell(index, columns, 14.0);
        for (cell, heading) in cells(column.cut_top(14.0, 2.0)).0.into_iter().zip(HEADINGS) {
            let cell = cell.with_min_x(cell.left() + 8.0);
            text::line(ui.painter(), cell, Align2::LEFT_CENTER, heading, theme::tiny(), theme::FAINT_INK);
        }
        let height = (column.height() / rows as f32).floor().min(ROW_HEIGHT);
        for &slot in slots {
            row(ui, controls, column.cut_top(height, 0.0), slot, used.contains(&slot));
        }
    }
}

/// A cell under each heading, and the place of the button that removes the route. Most spare room goes to the depth.
fn cells(mut row: Rect) -> ([Rect; 4], Rect) {
    let spare = ((row.width() - 450.0).max(0.0) / 10.0).floor();
    let (remove, via) = (row.cut_right(18.0, 1.0), row.cut_right(94.0 + spare, 2.0));
    let (source, target) = (row.cut_left(94.0 + spare, 3.0), row.cut_left(146.0 + spare, 2.0));
    ([source, target, row, via], remove)
}

fn row(ui: &mut Ui, controls: &mut SoundControls, rect: Rect, slot: usize, is_used: bool) {
    let ([source, target, mut amount, via], remove) = cells(rect);
    let params = ROUTES[slot];
    Menu(params.source, "").show(ui, controls, source.band(22.0), theme::ROUTES);
    Menu(params.target, "").show(ui, controls, target.band(22.0), theme::ROUTES);
    let reading = amount.cut_right((amount.width() / 5.0).max(48.0), 0.0).band(16.0);
    let response = depth::show(ui, controls, amount.band(22.0), slot);
    typed::show(ui, controls, reading, params.amount, &response);
    Menu(params.via, "").show(ui, controls, via.band(22.0), theme::ROUTES);
    let name = format!("Remove route {}", slot + 1);
    if is_used && Button::icon(Icon::Close, &name).flat().show(ui, remove.band(22.0)).on_hover_text("Remove").clicked()
    {
        controls.remove_route(slot);
    }
}
