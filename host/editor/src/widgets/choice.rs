//! The controls of switches and menus.

use egui::{Color32, Popup, Rect, ScrollArea, Ui};
use moondust_engine::{Kind, Param, Section};

use super::{Button, Icon, button, control, text};
use crate::controls::SoundControls;
use crate::layout::Cut;
use crate::theme;

const LABEL_PADDING: f32 = 16.0;
const MENU_HEIGHT: f32 = 480.0;
const WAVE_WIDTH: f32 = 27.0;

#[derive(Clone, Copy)]
pub enum Choice {
    /// A switch, with its label.
    Chip(Param, &'static str),
    /// A panel's own switch.
    Power(Param),
    /// All options side by side, with these labels.
    Segments(Param, &'static [&'static str]),
    /// All options in this many rows.
    Pads(Param, usize),
    Waves(Param),
    /// The chosen option after this prefix, and the others in a menu.
    Menu(Param, &'static str),
}

impl Choice {
    pub fn width(self, ui: &Ui) -> f32 {
        let widest = |labels: &[&str], prefix: &str| {
            let width = |label| text::width(ui.painter(), &format!("{prefix}{label}"), theme::small());
            labels.iter().map(width).fold(0.0, f32::max) + LABEL_PADDING
        };
        match self {
            Self::Chip(_, label) => widest(&[label], "") + button::LAMP_WIDTH,
            Self::Power(_) => 20.0,
            Self::Segments(_, labels) => widest(labels, "") * labels.len() as f32,
            Self::Pads(param, rows) => widest(options(param), "") * options(param).len().div_ceil(rows) as f32,
            Self::Waves(param) => WAVE_WIDTH * options(param).len() as f32,
            Self::Menu(param, prefix) => widest(options(param), prefix) + 14.0,
        }
    }

    pub fn show(self, ui: &Ui, controls: &mut SoundControls, rect: Rect, tint: Color32) {
        let (Self::Chip(param, _)
        | Self::Power(param)
        | Self::Segments(param, _)
        | Self::Pads(param, _)
        | Self::Waves(param)
        | Self::Menu(param, _)) = self;
        control::light(ui, controls, &[param], rect, theme::CONTROL_RADIUS);
        match self {
            Self::Chip(_, label) => switch(ui, controls, rect, param, Button::new(label).tint(tint)),
            Self::Power(_) => switch(ui, controls, rect, param, Button::icon(Icon::Power, "").tint(tint)),
            Self::Segments(_, labels) => grid(ui, controls, rect, param, 1, |i| Button::new(labels[i]).tint(tint)),
            Self::Pads(_, rows) => grid(ui, controls, rect, param, rows, |i| Button::new(options(param)[i]).tint(tint)),
            Self::Waves(_) => {
                grid(ui, controls, rect, param, 1, |i| {
                    Button::icon(Icon::of_waveform(options(param)[i]), "").tint(tint)
                });
            }
            Self::Menu(_, prefix) => menu(ui, controls, rect, param, prefix),
        }
    }
}

fn options(param: Param) -> &'static [&'static str] {
    match param.kind() {
        Kind::Choice(labels) => labels,
        _ => &["off", "on"],
    }
}

fn switch(ui: &Ui, controls: &mut SoundControls, rect: Rect, param: Param, button: Button) {
    let on = controls.patch.is_on(param);
    let response = button.named(param.name()).switch(on).dimmed(!controls.is_active(param)).show(ui, rect);
    if response.clicked() {
        controls.set(&[(param, f32::from(!on))]);
    }
    control::explain(controls, param, &response);
}

fn grid(
    ui: &Ui,
    controls: &mut SoundControls,
    rect: Rect,
    param: Param,
    rows: usize,
    button: impl Fn(usize) -> Button<'static>,
) {
    ui.painter().rect_filled(rect, theme::CONTROL_RADIUS, theme::WELL);
    let columns = options(param).len().div_ceil(rows);
    let row_height = rect.height() / rows as f32;
    for (index, label) in options(param).iter().enumerate() {
        let top = rect.top() + (index / columns) as f32 * row_height;
        let cell = rect.with_min_y(top).with_max_y(top + row_height).cell(index % columns, columns, 0.0);
        let name = format!("{}: {label}", param.name());
        let chosen = controls.patch.choice(param) == index;
        let response = button(index).named(&name).option(chosen).dimmed(!controls.is_active(param)).show(ui, cell);
        if response.clicked() {
            controls.set(&[(param, index as f32)]);
        }
        control::explain(controls, param, &response);
    }
}

fn menu(ui: &Ui, controls: &mut SoundControls, rect: Rect, param: Param, prefix: &str) {
    let chosen = controls.patch.choice(param);
    let label = format!("{prefix}{}", controls.option_name(options(param)[chosen]));
    let response = Button::menu(&label).named(param.name()).dimmed(!controls.is_active(param)).show(ui, rect);
    Popup::menu(&response).id(response.id.with("options")).accessible_name(param.name()).show(|ui| {
        // A route's targets are many, so those that are parameters lie under their sections.
        let section_of = |label: &str| Param::from_id(label).map(Param::section);
        let mut list = |ui: &mut Ui, section: Option<Section>| {
            for (index, label) in options(param).iter().enumerate().filter(|(_, label)| section_of(label) == section) {
                if ui.selectable_label(index == chosen, controls.option_name(label)).clicked() {
                    controls.set(&[(param, index as f32)]);
                }
            }
        };
        ScrollArea::vertical().max_height(MENU_HEIGHT).min_scrolled_height(MENU_HEIGHT).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            list(ui, None);
            let has_options =
                |section: &Section| options(param).iter().any(|label| section_of(label) == Some(*section));
            for section in Section::ALL.into_iter().filter(has_options) {
                ui.menu_button(section.name(), |ui| list(ui, Some(section)));
            }
        });
    });
    let notches = -control::wheel_notches(ui, &response);
    controls.nudge(response.id, param, notches, notches.signum());
    control::explain(controls, param, &response);
}
