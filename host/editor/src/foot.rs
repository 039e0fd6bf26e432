//! The line at the foot of the window, where problems and confirmations appear.

use egui::{Align2, Color32, Rect, Ui, vec2};

use crate::layout::Cut;
use crate::notices::{FootMessage, Notices, sentence};
use crate::theme;
use crate::widgets::{Button, Icon, text};

const NEWS_S: f64 = 7.0;

/// Shows the latest notice, else what is still wrong, else the `ambient` state.
pub fn show(ui: &Ui, notices: &mut Notices, mut rect: Rect, standing: &[String], ambient: &str) {
    let now_s = ui.input(|input| input.time);
    if let Some(FootMessage::News(_, until_s)) = &mut notices.0 {
        match *until_s.get_or_insert(now_s + NEWS_S) - now_s {
            left_s if left_s > 0.0 => ui.request_repaint_after_secs(left_s as f32),
            _ => notices.clear(),
        }
    }
    match &notices.0 {
        Some(FootMessage::Problem(cause)) => {
            ui.painter().rect_filled(rect, theme::CONTROL_RADIUS, theme::ALARM.gamma_multiply(0.24));
            let dismiss = Button::icon(Icon::Close, "Dismiss").flat().show(ui, rect.cut_right(26.0, 0.0));
            line(ui, rect, cause, theme::ALARM, theme::INK);
            if dismiss.clicked() {
                notices.clear();
            }
        }
        Some(FootMessage::News(news, _)) => line(ui, rect, news, theme::SILVER, theme::INK),
        None if standing.is_empty() => line(ui, rect, ambient, theme::HOVERED, theme::FAINT_INK),
        None => {
            let all: Vec<String> = standing.iter().map(sentence).collect();
            line(ui, rect, &all.join("  "), theme::SOURCES, theme::SOURCES);
        }
    }
}

fn line(ui: &Ui, mut rect: Rect, words: &str, lamp: Color32, ink: Color32) {
    ui.painter().circle_filled(rect.cut_left(18.0, 0.0).center() + vec2(1.0, 0.0), 3.0, lamp);
    text::label(ui, rect, Align2::LEFT_CENTER, words, theme::small(), ink);
}
