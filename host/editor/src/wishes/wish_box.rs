//! The field that a wish is typed in, and below it the completions and what could not be done.

use std::fmt::Display;

use egui::{Color32, Key, Modifiers, Rect, Ui, vec2};
use moondust_listen::wish_completions;

use crate::layout::Cut;
use crate::notices::sentence;
use crate::theme;
use crate::widgets::rows::{ROW_HEIGHT, row};
use crate::widgets::{Button, Icon, text};

const NAME: &str = "Wish";

#[derive(Default)]
pub struct WishBox {
    text: String,
    completions: Vec<String>,
    /// The completion that the arrows have reached.
    highlighted: Option<usize>,
    /// What became of the last wish, unless it was simply granted.
    answer: Option<(String, Color32)>,
}

impl WishBox {
    pub fn text(&self) -> &str {
        self.text.trim()
    }

    pub fn has_something_below(&self) -> bool {
        !self.text().is_empty() || self.answer.is_some()
    }

    /// Says something below the field, in place of the completions.
    pub fn answer(&mut self, words: String, tint: Color32) {
        (self.answer, self.completions, self.highlighted) = (Some((words, tint)), Vec::new(), None);
    }

    /// Says why, and gives the field the keyboard again so that the wish can be mended.
    pub fn refuse(&mut self, ui: &Ui, reason: impl Display) {
        self.answer(sentence(reason), theme::ALARM);
        if !self.text().is_empty() && ui.memory(|memory| memory.focused().is_none()) {
            let field = ui.make_persistent_id(NAME);
            ui.memory_mut(|memory| memory.request_focus(field));
        }
    }

    /// Returns whether the wish was entered.
    pub fn show_field(&mut self, ui: &mut Ui, rect: Rect) -> bool {
        let id = ui.make_persistent_id(NAME);
        if ui.memory(|memory| memory.has_focus(id)) {
            let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
            if pressed(Key::ArrowDown) && !self.completions.is_empty() {
                self.highlighted =
                    Some(self.highlighted.map_or(0, |index| (index + 1).min(self.completions.len() - 1)));
            } else if pressed(Key::ArrowUp) {
                self.highlighted = self.highlighted.and_then(|index| index.checked_sub(1));
            }
        }
        let field = text::field(ui, rect, NAME, "warmer, with a shorter reverb", &mut self.text);
        if field.changed() {
            let completions = if self.text().is_empty() { Vec::new() } else { wish_completions(&self.text) };
            (self.completions, self.highlighted, self.answer) = (completions, None, None);
        }
        let left_by = |key| field.lost_focus() && ui.input(|input| input.key_pressed(key));
        if left_by(Key::Escape) {
            *self = Self::default();
        }
        if let Some(index) = self.highlighted.filter(|_| left_by(Key::Enter)) {
            self.complete(index);
        }
        left_by(Key::Enter) && !self.text().is_empty()
    }

    /// Returns whether a completion was clicked, which is then the wish.
    pub fn show_below(&mut self, ui: &Ui, mut rect: Rect) -> bool {
        if let Some((words, tint)) = &self.answer {
            let close = rect.cut_bottom(22.0, 6.0);
            let room = rect.shrink(8.0);
            let height = text::fit(ui.painter(), words, theme::small(), theme::INK, room.width(), usize::MAX).size().y;
            let card = rect.with_max_y((room.top() + height + 9.0).min(rect.bottom()));
            ui.painter().rect_filled(card, theme::CONTROL_RADIUS, tint.gamma_multiply(0.16));
            text::paragraph(ui, room, words, theme::small(), theme::INK.lerp_to_gamma(*tint, 0.3));
            let close = close.translate(vec2(0.0, card.bottom() - rect.bottom()));
            if Button::new("Back to the words").show(ui, close).clicked() {
                *self = Self::default();
            }
            return false;
        }
        let mut foot = rect.cut_bottom(22.0, 4.0);
        let is_cleared =
            Button::icon(Icon::Close, "Clear the wish").flat().show(ui, foot.cut_right(24.0, 0.0)).clicked();
        let hint = "Enter makes the wish. Esc drops it.";
        text::label(ui, foot.shrink2(vec2(3.0, 0.0)), egui::Align2::LEFT_CENTER, hint, theme::tiny(), theme::FAINT_INK);
        let mut clicked = None;
        for (index, completion) in self.completions.iter().enumerate().take((rect.height() / ROW_HEIGHT) as usize) {
            let (name, is_chosen) = (format!("Wish for {completion}"), self.highlighted == Some(index));
            let line = rect.cut_top(ROW_HEIGHT, 0.0);
            if row(ui, line, &name, &ending(ui, completion, line.width() - 26.0), is_chosen, "", theme::INK).clicked() {
                clicked = Some(index);
            }
        }
        if is_cleared {
            *self = Self::default();
        }
        clicked.map(|index| self.complete(index)).is_some()
    }

    fn complete(&mut self, index: usize) {
        *self = Self { text: self.completions.swap_remove(index), ..Self::default() };
    }
}

/// As many of the last words as fit, since completions differ at their end.
fn ending(ui: &Ui, wish: &str, width: f32) -> String {
    let shortened = wish.match_indices(' ').map(|(at, _)| format!("…{}", &wish[at..]));
    let mut endings = std::iter::once(wish.to_owned()).chain(shortened);
    endings.find(|ending| text::width(ui.painter(), ending, theme::body()) <= width).unwrap_or_else(|| wish.into())
}
