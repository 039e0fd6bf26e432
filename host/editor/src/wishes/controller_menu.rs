//! The menu that puts the next wish on a controller.

use egui::{Popup, Rect, Ui};
use moondust_listen::Controller;

use crate::controls::SoundControls;
use crate::theme;
use crate::widgets::Button;

const NAME: &str = "Put it on";
const PLAYED: [(Controller, &str); 3] =
    [(Controller::Wheel, "On the wheel"), (Controller::Pressure, "On pressure"), (Controller::Velocity, "On velocity")];
const MACROS: [Controller; 4] = [Controller::Macro1, Controller::Macro2, Controller::Macro3, Controller::Macro4];

pub fn show(ui: &Ui, controls: &SoundControls, rect: Rect, chosen: &mut Option<Controller>) {
    let played = PLAYED.map(|(controller, label)| (Some(controller), label.to_owned(), ""));
    let macros = (1..).zip(MACROS).zip(&controls.macro_names);
    let macros =
        macros.map(|((number, controller), name)| (Some(controller), format!("On macro {number}"), name.as_str()));
    let options: Vec<_> = [(None, "Right away".to_owned(), "")].into_iter().chain(played).chain(macros).collect();

    let label = options.iter().find(|(controller, ..)| controller == chosen).map_or("", |(_, label, _)| label);
    let response = Button::menu(label).named(NAME).lit(chosen.is_some()).tint(theme::ROUTES).show(ui, rect);
    Popup::menu(&response).accessible_name(NAME).show(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (controller, label, name) in &options {
            let label = if name.is_empty() { label.clone() } else { format!("{label}, now {name}") };
            if ui.selectable_label(controller == chosen, label).clicked() {
                *chosen = *controller;
            }
        }
    });
    response.on_hover_text(
        "On a controller, the next wish leaves the sound as it is and comes in as the controller rises.",
    );
}
