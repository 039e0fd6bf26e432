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
    let plain = [Page::Settings, Page::Presets].map(|page| (page, row.cut_right(PLAIN_TAB_WIDTH, 4.0)));
    let width = |page: Page| MOON_WIDTH + text::width(ui.painter(), page.title(), theme::strong(13.0)) + 17.0;
    let signal = Page::SIGNAL.map(|page| (page, row.cut_left(width(page), 2.0)));
    let sense = |(page, rect): (Page, Rect)| {
        (page, ui.interact(rect, ui.make_persistent_id(("tab", page.title())), Sense::click()))
    };
    let tabs: Vec<_> = signal.into_iter().chain(plain.into_iter().rev()).map(sense).collect();
    // A source that is dragged over a tab opens its page.
    let is_dragged_over = |page: &Page, tab: &Response| {
        controls.modulation.dragged.is_some() && tab.contains_pointer() && Page::SIGNAL.contains(page)
    };
    if let Some((page, _)) = tabs.iter().find(|(page, tab)| tab.clicked() || is_dragged_over(page, tab)) {
        *open = *page;
    }
    tabs.iter().for_each(|(page, tab)| paint(ui, controls, tab, *page, *open == *page));
}

fn paint(ui: &Ui, controls: &SoundControls, tab: &Response, page: Page, is_open: bool) {
    let (painter, rect) = (ui.painter(), tab.rect);
    tab.widget_info(|| WidgetInfo::selected(Role::Tab, true, is_open, format!("{} page", page.title())));
    if is_open || tab.hovered() {
        painter.rect_filled(rect, 7.0, if is_open { theme::RAISED } else { theme::PANEL });
    }
    button::mark_focus(ui, tab);
    let (font, ink) = (theme::strong(13.0), if is_open { theme::INK } else { theme::SOFT_INK });
    let Some(index) = Page::SIGNAL.iter().position(|&other| other == page) else {
        text::line(painter, rect, Align2::CENTER_CENTER, page.title(), font, ink);
        return;
    };
    text::line(painter, rect.with_min_x(rect.left() + MOON_WIDTH), Align2::LEFT_CENTER, page.title(), font, ink);
    let lit = page.tint().lerp_to_gamma(theme::SKY, if is_open { 0.0 } else { 0.2 });
    let fullness = (index + 1) as f32 / Page::SIGNAL.len() as f32;
    icons::moon(painter, pos2(rect.left() + 19.0, rect.center().y), 6.5, fullness, lit, theme::HOVERED);
    let on_page = Param::ALL.into_iter().filter(|&param| Page::of(param) == Some(page));
    let glow = on_page.map(|param| controls.glow(param)).fold(0.0, f32::max);
    painter.circle_filled(pos2(rect.right() - 9.0, rect.center().y), 3.0, theme::ASSISTANT.gamma_multiply(glow));
}
