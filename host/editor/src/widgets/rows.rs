//! Scrolling lists.

use egui::{Align2, Rect, Response, ScrollArea, Ui, vec2};

use super::{Button, text};
use crate::theme;

pub const ROW_HEIGHT: f32 = 24.0;

/// A scrolling list that draws only the rows on show, and brings the `wanted` one into view.
pub fn rows(
    ui: &mut Ui,
    rect: Rect,
    name: &str,
    count: usize,
    wanted: Option<usize>,
    mut row: impl FnMut(&Ui, Rect, usize),
) {
    let mut ui = text::within(ui, rect, name);
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).animated(false).show_rows(&mut ui, ROW_HEIGHT, count, |ui, shown| {
        if let Some(index) = wanted {
            let offset = vec2(0.0, (index as f32 - shown.start as f32) * ROW_HEIGHT);
            ui.scroll_to_rect(Rect::from_min_size(ui.cursor().min + offset, vec2(1.0, ROW_HEIGHT)), None);
        }
        for index in shown {
            let rect = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT)).1;
            row(ui, rect, index);
        }
    });
}

/// A label at the left and an aside at the right, all one button.
pub fn row(
    ui: &Ui,
    rect: Rect,
    name: &str,
    label: &str,
    chosen: bool,
    aside: &str,
    aside_ink: egui::Color32,
) -> Response {
    let response = Button::new("").named(name).option(chosen).tint(theme::SOURCES).show(ui, rect);
    let mut room = rect.shrink2(vec2(8.0, 0.0));
    let aside_room = room.with_min_x(room.center().x);
    let aside_ink = if chosen { theme::SOFT_INK } else { aside_ink };
    room.max.x =
        text::line(ui.painter(), aside_room, Align2::RIGHT_CENTER, aside, theme::small(), aside_ink).left() - 8.0;
    text::line(
        ui.painter(),
        room,
        Align2::LEFT_CENTER,
        label,
        theme::body(),
        if chosen { theme::SOURCES } else { theme::INK },
    );
    response
}
