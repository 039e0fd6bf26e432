//! The one button behind every chip, segment, tab and icon.

use std::fmt::Debug;
use std::hash::Hash;

use egui::accesskit::Role;
use egui::{Align2, Color32, FontId, Rect, Response, Sense, Stroke, StrokeKind, Ui, WidgetInfo, pos2, vec2};

use super::icons::Icon;
use super::text;
use crate::layout::Cut;
use crate::theme;

/// What the lamp of a switch adds to its label.
pub const LAMP_WIDTH: f32 = 11.0;

pub struct Button<'a> {
    label: &'a str,
    name: &'a str,
    icon: Option<Icon>,
    role: Role,
    lit: Option<bool>,
    tint: Color32,
    fill: Color32,
    font: FontId,
    enabled: bool,
    dimmed: bool,
}

impl<'a> Button<'a> {
    pub fn new(label: &'a str) -> Self {
        Self {
            label,
            name: label,
            icon: None,
            role: Role::Button,
            lit: None,
            tint: theme::SILVER,
            fill: theme::RAISED,
            font: theme::small(),
            enabled: true,
            dimmed: false,
        }
    }

    pub fn icon(icon: Icon, name: &'a str) -> Self {
        Self { icon: Some(icon), name, ..Self::new("") }
    }

    /// A label with an arrow after it, which opens a menu.
    pub fn menu(label: &'a str) -> Self {
        Self { icon: Some(Icon::Down), role: Role::ComboBox, ..Self::new(label) }
    }

    /// What a screen reader says, where the label alone would not tell it from others.
    pub fn named(self, name: &'a str) -> Self {
        Self { name, ..self }
    }

    pub fn switch(self, on: bool) -> Self {
        Self { role: Role::CheckBox, lit: Some(on), ..self }
    }

    pub fn option(self, chosen: bool) -> Self {
        Self { role: Role::RadioButton, lit: Some(chosen), ..self }.flat()
    }

    /// Shows in its tint while `is_lit`, without being a switch.
    pub fn lit(self, is_lit: bool) -> Self {
        Self { lit: is_lit.then_some(true), ..self }
    }

    /// The one that Enter would press.
    pub fn primary(self) -> Self {
        Self { fill: theme::CHOSEN, ..self }
    }

    /// No background until it is hovered or lit.
    pub fn flat(self) -> Self {
        Self { fill: Color32::TRANSPARENT, ..self }
    }

    pub fn tint(self, tint: Color32) -> Self {
        Self { tint, ..self }
    }

    pub fn font(self, font: FontId) -> Self {
        Self { font, ..self }
    }

    pub fn enabled(self, enabled: bool) -> Self {
        Self { enabled, ..self }
    }

    /// Looks inactive, but still answers.
    pub fn dimmed(self, dimmed: bool) -> Self {
        Self { dimmed, ..self }
    }

    pub fn show(self, ui: &Ui, rect: Rect) -> Response {
        let name = self.name;
        self.show_as(ui, rect, name)
    }

    /// For buttons whose name changes or repeats.
    pub fn show_as(self, ui: &Ui, rect: Rect, id: impl Hash + Debug) -> Response {
        let sense = if self.enabled { Sense::click() } else { Sense::hover() };
        let response = ui.interact(rect, ui.make_persistent_id(id), sense);
        response.widget_info(|| WidgetInfo {
            selected: self.lit,
            current_text_value: (self.role == Role::ComboBox).then(|| self.label.to_owned()),
            ..WidgetInfo::labeled(self.role, self.enabled, self.name)
        });
        self.paint(ui, &response);
        response
    }

    fn paint(self, ui: &Ui, response: &Response) {
        let (painter, rect) = (ui.painter(), response.rect);
        let (active, hovered) = (self.enabled && !self.dimmed, self.enabled && response.hovered());
        let (fill, ink) = match self.lit {
            Some(true) if active && self.tint == theme::SILVER => (theme::CHOSEN, theme::INK),
            Some(true) if active => (self.tint.gamma_multiply(if hovered { 0.32 } else { 0.22 }), self.tint),
            Some(true) => (theme::RAISED, theme::SOFT_INK),
            _ if hovered => (theme::HOVERED, theme::INK),
            Some(false) => (self.fill, theme::ink_if(active, theme::SOFT_INK)),
            None => (self.fill, theme::ink_if(active, theme::INK)),
        };
        painter.rect_filled(rect, theme::CONTROL_RADIUS, fill);
        match self.icon {
            Some(icon) if self.label.is_empty() => icon.paint(painter, rect.center(), ink),
            Some(icon) => {
                icon.paint(painter, pos2(rect.right() - 12.0, rect.center().y), theme::SOFT_INK);
                let room = rect.shrink2(vec2(8.0, 0.0)).with_max_x(rect.right() - 20.0);
                text::line(painter, room, Align2::LEFT_CENTER, self.label, self.font, ink);
            }
            None if self.role == Role::CheckBox => {
                let room = rect.with_min_x(rect.left() + LAMP_WIDTH);
                let label = text::line(painter, room, Align2::CENTER_CENTER, self.label, self.font, ink);
                let lamp = label.left_center() - vec2(LAMP_WIDTH - 3.0, 0.0);
                let glow = if self.lit == Some(true) { ink } else { Color32::TRANSPARENT };
                painter.circle(
                    lamp,
                    2.2,
                    glow,
                    Stroke::new(1.0, if self.lit == Some(true) { ink } else { theme::FAINT_INK }),
                );
            }
            None => {
                text::line(painter, rect.shrink2(vec2(2.0, 0.0)), Align2::CENTER_CENTER, self.label, self.font, ink);
            }
        }
        mark_focus(ui, response);
    }
}

/// Outlines the control that has the keyboard.
pub fn mark_focus(ui: &Ui, response: &Response) {
    if response.has_focus() {
        let stroke = Stroke::new(1.0, theme::INK);
        ui.painter().rect_stroke(response.rect, theme::CONTROL_RADIUS, stroke, StrokeKind::Inside);
    }
}

/// A row of options in a groove. Returns the index of the one clicked.
pub fn options(ui: &Ui, rect: Rect, name: &str, labels: &[&str], chosen: Option<usize>) -> Option<usize> {
    ui.painter().rect_filled(rect, theme::CONTROL_RADIUS, theme::WELL);
    let mut clicked = None;
    for (index, label) in labels.iter().enumerate() {
        let name = format!("{name}: {label}");
        let button = Button::new(label).named(&name).option(chosen == Some(index));
        if button.show(ui, rect.cell(index, labels.len(), 0.0)).clicked() {
            clicked = Some(index);
        }
    }
    clicked
}
