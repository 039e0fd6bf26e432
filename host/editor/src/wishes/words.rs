//! The words as buttons, each beside its opposite.

use egui::{Rect, Stroke, Ui};
use moondust_listen::Word;

use crate::layout::Cut;
use crate::notices::capitalised;
use crate::theme;
use crate::widgets::Button;

const ROW_HEIGHT: f32 = 20.0;
const ROW_GAP: f32 = 2.0;
pub const HEIGHT: f32 = (Word::ALL.len() / 2) as f32 * (ROW_HEIGHT + ROW_GAP) - ROW_GAP;

/// Returns the one that was clicked.
pub fn show(ui: &Ui, mut rect: Rect, is_waiting: impl Fn(Word) -> bool) -> Option<Word> {
    let mut clicked = None;
    for opposites in Word::ALL.chunks(2) {
        let row = rect.cut_top(ROW_HEIGHT, ROW_GAP);
        ui.painter().rect_filled(row, theme::CONTROL_RADIUS, theme::PANEL.lerp_to_gamma(theme::RAISED, 0.7));
        ui.painter().vline(row.center().x, row.y_range().shrink(5.0), Stroke::new(1.0, theme::CHOSEN));
        for (side, &word) in opposites.iter().enumerate() {
            let (name, cell) = (capitalised(word.name()), row.cell(side, 2, 2.0));
            let response = match is_waiting(word) {
                true => Button::new(&format!("{name}…")).named(&name).primary().show(ui, cell),
                false => Button::new(&name).flat().show(ui, cell),
            };
            if response.on_hover_ui(|ui| _ = ui.label(word.meaning())).clicked() {
                clicked = Some(word);
            }
        }
    }
    clicked
}
