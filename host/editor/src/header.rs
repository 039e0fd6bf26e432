//! The top row: the name, the preset, undo, and the volume with its meter.

use egui::{Align2, Rect, Ui, vec2};
use moondust_engine::Param;
use moondust_instance::{Action, Step};

use crate::browser::Browser;
use crate::controls::SoundControls;
use crate::favourites::StarChange;
use crate::layout::Cut;
use crate::monitor::Monitor;
use crate::pages::Page;
use crate::widgets::{Button, Icon, icons, knob, text, typed};
use crate::{shortcuts, theme};

const ROW_HEIGHT: f32 = 30.0;
const UNSAVED_WIDTH: f32 = 56.0;

/// Returns the place that it leaves for the A/B comparison.
pub fn show(
    ui: &mut Ui,
    controls: &mut SoundControls,
    browser: &mut Browser,
    page: &mut Page,
    monitor: &mut Monitor,
    mut rect: Rect,
) -> Rect {
    let output = rect.cut_right(236.0, theme::GAP);
    let mut row = rect.band(ROW_HEIGHT);
    logo(ui, row.cut_left(172.0, 0.0));
    let compare = row.cut_right(204.0, 12.0);
    let history = row.cut_right(64.0, 12.0);
    let saving = row.cut_right(126.0, theme::GAP);

    preset(ui, controls, browser, page, row);
    let [save, save_as] = saving.columns([50.0, 68.0]);
    if Button::new("Save").dimmed(!controls.status.unsaved).show(ui, save.with_max_x(save.right() + 4.0)).clicked() {
        browser.save(controls);
    }
    if Button::new("Save as").show(ui, save_as).clicked() {
        browser.save_as(controls);
    }
    let next = describe(controls.stars.next_undo(&controls.instance), controls.instance.next_undo());
    if history_button(ui, history.cell(0, 2, 4.0), Icon::Undo, "Undo", next) {
        shortcuts::undo(controls);
    }
    let next = describe(controls.stars.next_redo(&controls.instance), controls.instance.next_redo());
    if history_button(ui, history.cell(1, 2, 4.0), Icon::Redo, "Redo", next) {
        shortcuts::redo(controls);
    }
    volume(ui, controls, monitor, output);
    compare
}

fn logo(ui: &Ui, mut rect: Rect) {
    let centre = rect.cut_left(38.0, 8.0).center() + vec2(-1.0, 0.0);
    icons::moon(ui.painter(), centre, 12.0, 0.36, theme::SOURCES, theme::PANEL);
    for (x, y, radius) in
        [(-3.0, -4.0, 1.3), (-8.0, 2.0, 0.9), (-11.0, -8.0, 1.1), (-15.0, -2.0, 0.7), (-4.0, -13.0, 0.7)]
    {
        ui.painter().circle_filled(centre + vec2(x, y), radius, theme::SOURCES);
    }
    text::heading(ui.painter(), rect, "Moondust", 16.0, theme::INK);
}

fn preset(ui: &Ui, controls: &mut SoundControls, browser: &mut Browser, page: &mut Page, mut rect: Rect) {
    ui.painter().rect_filled(rect, theme::CONTROL_RADIUS, theme::PANEL);
    if Button::icon(Icon::Previous, "Previous preset").flat().show(ui, rect.cut_left(ROW_HEIGHT, 0.0)).clicked() {
        browser.step(controls, -1);
    }
    let next = rect.cut_right(ROW_HEIGHT, 0.0);
    let (name, unsaved) = (&controls.status.preset.name, controls.status.unsaved);
    let spoken = format!("Preset: {name}{}", if unsaved { ", unsaved" } else { "" });
    if Button::new("").named(&spoken).flat().show_as(ui, rect, "preset").clicked() {
        *page = if *page == Page::Presets { Page::Voice } else { Page::Presets };
    }
    // A long name moves left to make room for the mark.
    let room = rect.with_max_x(rect.right() - if unsaved { UNSAVED_WIDTH } else { 0.0 });
    let is_long = text::width(ui.painter(), name, theme::strong(14.0)) > rect.width() - 2.0 * UNSAVED_WIDTH;
    let room = if is_long { room } else { rect };
    text::line(ui.painter(), room, Align2::CENTER_CENTER, name, theme::strong(14.0), theme::INK);
    if unsaved {
        text::line(ui.painter(), rect.shrink(5.0), Align2::RIGHT_CENTER, "unsaved", theme::small(), theme::SOURCES);
    }
    if Button::icon(Icon::Next, "Next preset").flat().show(ui, next).clicked() {
        browser.step(controls, 1);
    }
}

/// What an undo or a redo would act on.
fn describe(star: Option<&StarChange>, step: Option<Step>) -> Option<String> {
    if let Some(star) = star {
        return Some(format!("the star of {}", star.preset));
    }
    let step = step?;
    Some(match (step.action, &step.changes[..]) {
        (Action::Load, _) => format!("loading {}", step.note),
        _ if !step.note.is_empty() => step.note,
        (_, []) => "a macro's name".into(),
        (_, [only]) => only.param.name().into(),
        (_, changes) => format!("{} changes", changes.len()),
    })
}

fn history_button(ui: &Ui, rect: Rect, icon: Icon, verb: &str, next: Option<String>) -> bool {
    // It stays clickable with nothing to do, as a turn of the wheel becomes a step only when it ends.
    let response = Button::icon(icon, verb).dimmed(next.is_none()).show(ui, rect);
    let Some(what) = next else { return response.clicked() };
    response.on_hover_text(format!("{verb}: {what}")).clicked()
}

fn volume(ui: &mut Ui, controls: &mut SoundControls, monitor: &mut Monitor, mut rect: Rect) {
    let dial = rect.cut_left(44.0, 0.0).band(38.0);
    let response = knob::bare(ui, controls, dial, dial, Param::MasterVolume, theme::SILVER);
    let mut words = rect.cut_left(56.0, 4.0).band(28.0);
    text::line(
        ui.painter(),
        words.cut_top(14.0, 0.0),
        Align2::CENTER_CENTER,
        "Volume",
        theme::small(),
        theme::SOFT_INK,
    );
    typed::show(ui, controls, words, Param::MasterVolume, &response);
    monitor.show_meter(ui, rect.band(ROW_HEIGHT));
}
