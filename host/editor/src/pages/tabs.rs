//! The row of tabs. A moon waxes along the signal's pages.

use egui::accesskit::Role;
use egui::{Align2, Rect, Response, Sense, Ui, WidgetInfo, pos2};
use moondust_engine::Param;

use super::Page;
use crate::controls::SoundControls;
use crate::layout::Cut;
use crate::theme;
use crate::widgets::{button, icons, text};

/// Before the title, for the moon.
const MOON_WIDTH: f32 = 33.0;
const PLAIN_TAB_WIDTH: f32 = 78.0;

pub fn show(ui: &Ui, controls: &SoundControls, mut row: Rect, open: &mut Page) {
    for (index, page) in Page::SIGNAL.into_iter().enumerate() {
        let rect = row.cut_left(MOON_WIDTH + text::width(ui.painter(), page.title(), theme::strong(13.0)) + 17.0, 2.0);
        // A source that is dragged over a tab opens its page.
        if tab(ui, rect, page, open, MOON_WIDTH).contains_pointer() && controls.modulation.dragged.is_some() {
            *open = page;
        }
        let lit = page.tint().lerp_to_gamma(theme::SKY, if *open == page { 0.0 } else { 0.2 });
        icons::moon(
            ui.painter(),
            pos2(rect.left() + 19.0, rect.center().y),
            6.5,
            (index + 1) as f32 / Page::SIGNAL.len() as f32,
            lit,
            theme::HOVERED,
        );
        let on_page = Param::ALL.into_iter().filter(|&param| Page::of(param) == Some(page));
        let glow = on_page.map(|param| controls.glow(param)).fold(0.0, f32::max);
        ui.painter().circle_filled(
            pos2(rect.right() - 9.0, rect.center().y),
            3.0,
            theme::ASSISTANT.gamma_multiply(glow),
        );
    }
    row.min.x = row.right() - 2.0 * PLAIN_TAB_WIDTH - 4.0;
    for page in [Page::Presets, Page::Settings] {
        tab(ui, row.cut_left(PLAIN_TAB_WIDTH, 4.0), page, open, 0.0);
    }
}

fn tab(ui: &Ui, rect: Rect, page: Page, open: &mut Page, indent: f32) -> Response {
    let response = ui.interact(rect, ui.make_persistent_id(("tab", page.title())), Sense::click());
    if response.clicked() {
        *open = page;
    }
    let chosen = *open == page;
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, chosen, format!("{} page", page.title())));
    if chosen || response.hovered() {
        ui.painter().rect_filled(rect, 7.0, if chosen { theme::RAISED } else { theme::PANEL });
    }
    let ink = if chosen { theme::INK } else { theme::SOFT_INK };
    let room = rect.with_min_x(rect.left() + indent);
    let align = if indent > 0.0 { Align2::LEFT_CENTER } else { Align2::CENTER_CENTER };
    text::line(ui.painter(), room, align, page.title(), theme::strong(13.0), ink);
    button::mark_focus(ui, &response);
    response
}
