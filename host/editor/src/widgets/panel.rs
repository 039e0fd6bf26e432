//! A titled panel: one stage of the signal.

use egui::{Color32, Rect, Stroke, StrokeKind, Ui, vec2};
use moondust_engine::Param;

use super::{Choice, knob, text};
use crate::controls::SoundControls;
use crate::layout::Cut;
use crate::theme::{self, GAP};

const BAR_HEIGHT: f32 = 20.0;

pub struct Panel<'a> {
    pub ui: &'a mut Ui,
    pub controls: &'a mut SoundControls,
    pub tint: Color32,
    /// What is still free below the title.
    pub body: Rect,
    bar: Rect,
}

pub fn paint_panel(ui: &Ui, rect: Rect) {
    ui.painter().rect(rect, theme::PANEL_RADIUS, theme::PANEL, Stroke::new(1.0, theme::EDGE), StrokeKind::Inside);
}

/// Paints a panel's background, and returns its title bar and its body.
fn frame(ui: &Ui, rect: Rect) -> (Rect, Rect) {
    paint_panel(ui, rect);
    let mut body = rect.shrink2(vec2(GAP, 7.0));
    (body.cut_top(BAR_HEIGHT, 6.0), body)
}

/// The same with a title, for a panel that holds no parameters.
pub fn titled_frame(ui: &Ui, rect: Rect, title: &str, tint: Color32) -> (Rect, Rect) {
    let (bar, body) = frame(ui, rect);
    text::heading(ui.painter(), bar.with_min_x(bar.left() + 3.0), title, 11.0, tint);
    (bar, body)
}

impl<'a> Panel<'a> {
    pub fn new(ui: &'a mut Ui, controls: &'a mut SoundControls, rect: Rect, tint: Color32) -> Self {
        let (bar, body) = frame(ui, rect);
        Self { ui, controls, tint, body, bar }
    }

    /// Fills the title bar: the stage's switch if it has one, its title, and further choices at the right.
    pub fn titled(mut self, title: &str, power: Option<Param>, choices: &[Choice]) -> Self {
        match power.map(Choice::Power) {
            Some(power) => power.show(self.ui, self.controls, self.bar.cut_left(power.width(self.ui), 7.0), self.tint),
            None => self.bar.min.x += 3.0,
        }
        let on = power.is_none_or(|power| self.controls.patch.is_on(power));
        text::heading(self.ui.painter(), self.bar, title, 11.0, theme::ink_if(on, self.tint));
        let width: f32 = choices.iter().map(|choice| choice.width(self.ui) + 4.0).sum();
        self.bar.min.x = self.bar.right() - width + 4.0;
        for choice in choices {
            choice.show(self.ui, self.controls, self.bar.cut_left(choice.width(self.ui), 4.0), self.tint);
        }
        self
    }

    /// Spreads knobs evenly over a rectangle.
    pub fn knobs(&mut self, rect: Rect, knobs: &[(Param, &str)]) {
        let height = knob::size_for(rect.height()).y;
        for (index, &(param, label)) in knobs.iter().enumerate() {
            let cell = rect.cell(index, knobs.len(), 0.0).band(height);
            let cell = cell.shrink2(vec2((cell.width() - height).max(0.0) / 2.0, 0.0));
            knob::show(self.ui, self.controls, cell, param, label, self.tint);
        }
    }

    pub fn knobs_below(&mut self, knobs: &[(Param, &str)]) {
        let row = self.body.cut_bottom(knob::HEIGHT, 5.0);
        self.knobs(row, knobs);
    }

    pub fn knobs_beside(&mut self, knobs: &[(Param, &str)]) {
        let row = self.body.cut_right(knob::size_for(self.body.height()).x * knobs.len() as f32, GAP);
        self.knobs(row, knobs);
    }

    /// Spreads choices over a row, each in proportion to the width it needs.
    pub fn choices(&mut self, mut row: Rect, choices: &[Choice]) {
        let needed: f32 = choices.iter().map(|choice| choice.width(self.ui)).sum();
        let stretch = (row.width() - 4.0 * (choices.len() - 1) as f32) / needed;
        for choice in choices {
            choice.show(self.ui, self.controls, row.cut_left(choice.width(self.ui) * stretch, 4.0), self.tint);
        }
    }

    pub fn choices_above(&mut self, choices: &[Choice]) {
        let row = self.body.cut_top(BAR_HEIGHT + 2.0, 6.0);
        self.choices(row, choices);
    }

    pub fn choices_below(&mut self, choices: &[Choice]) {
        let row = self.body.cut_bottom(BAR_HEIGHT + 2.0, 6.0);
        self.choices(row, choices);
    }
}
