//! Text placed in a rectangle.

use std::sync::Arc;

use egui::accesskit::Role;
use egui::text::{CCursor, CCursorRange, LayoutJob, TextFormat, TextWrapping};
use egui::{
    Align2, Color32, FontId, Galley, Margin, Painter, Rect, Response, Sense, TextEdit, Ui, UiBuilder, WidgetInfo,
};

use crate::theme;

/// Lays out at most `max_rows` rows, and ends with an ellipsis if there was more.
pub fn fit(painter: &Painter, text: &str, font: FontId, ink: Color32, width: f32, max_rows: usize) -> Arc<Galley> {
    let mut job = LayoutJob::single_section(text.into(), TextFormat::simple(font, ink));
    job.wrap = TextWrapping { max_width: width, max_rows, break_anywhere: max_rows == 1, ..Default::default() };
    painter.layout_job(job)
}

/// Paints one line, and returns the room that it took.
pub fn line(painter: &Painter, rect: Rect, align: Align2, text: &str, font: FontId, ink: Color32) -> Rect {
    place(painter, rect, align, fit(painter, text, font, ink, rect.width(), 1))
}

/// Paints widely spaced capitals.
pub fn heading(painter: &Painter, rect: Rect, text: &str, size: f32, ink: Color32) -> Rect {
    let format = TextFormat { extra_letter_spacing: size * 0.1, ..TextFormat::simple(theme::strong(size), ink) };
    place(
        painter,
        rect,
        Align2::LEFT_CENTER,
        painter.layout_job(LayoutJob::single_section(text.to_uppercase(), format)),
    )
}

/// Wrapped text from the top left corner, which screen readers can find too.
pub fn paragraph(ui: &Ui, rect: Rect, text: &str, font: FontId, ink: Color32) -> Rect {
    let rows = (rect.height() / ui.fonts_mut(|fonts| fonts.row_height(&font))).max(1.0) as usize;
    announce(ui, rect, Align2::LEFT_TOP, fit(ui.painter(), text, font, ink, rect.width(), rows))
}

/// One line, which screen readers can find too.
pub fn label(ui: &Ui, rect: Rect, align: Align2, text: &str, font: FontId, ink: Color32) -> Rect {
    announce(ui, rect, align, fit(ui.painter(), text, font, ink, rect.width(), 1))
}

pub fn width(painter: &Painter, text: &str, font: FontId) -> f32 {
    painter.layout_no_wrap(text.into(), font, theme::INK).size().x.ceil()
}

/// The small font, or the tiny one if the text needs that to fit.
pub fn font_within(painter: &Painter, text: &str, room: f32) -> FontId {
    if width(painter, text, theme::small()) > room { theme::tiny() } else { theme::small() }
}

/// A one-line text field, with `name` for screen readers.
pub fn field(ui: &mut Ui, rect: Rect, name: &str, hint: &str, text: &mut String) -> Response {
    let edit = TextEdit::singleline(text)
        .id(ui.make_persistent_id(name))
        .hint_text(hint.to_owned())
        .margin(Margin::symmetric(8, 2))
        .align(Align2::LEFT_CENTER)
        .char_limit(1000)
        .desired_width(rect.width())
        .min_size(rect.size());
    within(ui, rect, name).put(rect, edit).accessible_name(name)
}

/// Gives a field the keyboard, so that typing replaces its text.
pub fn select_all(ui: &Ui, field: egui::Id, text: &str) {
    let mut state = TextEdit::load_state(ui.ctx(), field).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    TextEdit::store_state(ui.ctx(), field, state);
    ui.memory_mut(|memory| memory.request_focus(field));
    ui.request_repaint();
}

/// A region for egui's own flowing layout.
pub fn within(ui: &mut Ui, rect: Rect, name: &str) -> Ui {
    ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect))
}

/// Text that was cut short shows whole under the pointer.
fn announce(ui: &Ui, rect: Rect, align: Align2, galley: Arc<Galley>) -> Rect {
    let taken = place(ui.painter(), rect, align, galley.clone());
    let response = ui.interact(taken, ui.make_persistent_id((rect.left() as i32, rect.top() as i32)), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, galley.text()));
    if galley.elided {
        response.on_hover_text(galley.text());
    }
    taken
}

fn place(painter: &Painter, rect: Rect, align: Align2, galley: Arc<Galley>) -> Rect {
    let taken = align.align_size_within_rect(galley.size(), rect);
    painter.galley(taken.min, galley, theme::INK);
    taken
}
