//! What every parameter's control has: a tooltip, a menu with MIDI learn, and lights.

use egui::{Event, MouseWheelUnit, Rect, Response, RichText, Stroke, StrokeKind, Ui};
use moondust_engine::Param;
use moondust_engine::menus::{Menu, RouteSource};

use super::{icons, rings};
use crate::controls::{SoundControls, speed};
use crate::{modulation, theme};

/// Of a knob's travel, for one notch of the wheel or one arrow key.
const NOTCH_TURN: f32 = 0.02;
const TRACKPAD_NOTCH_POINTS: f32 = 16.0;

pub fn notch_turn(ui: &Ui, notches: f32) -> f32 {
    notches * NOTCH_TURN * speed(ui)
}

/// Whole notches of the wheel over a control. A trackpad's small moves add up to them.
pub fn wheel_notches(ui: &Ui, response: &Response) -> f32 {
    if !response.hovered() {
        return 0.0;
    }
    // With Shift held, some systems report the wheel as horizontal.
    let notches = |event: &Event| match event {
        Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => (delta.x + delta.y) / TRACKPAD_NOTCH_POINTS,
        Event::MouseWheel { delta, .. } => delta.x + delta.y,
        _ => 0.0,
    };
    let turned: f32 = ui.input(|input| input.events.iter().map(notches).sum());
    ui.ctx().data_mut(|data| {
        let pending = data.get_temp_mut_or_default::<f32>(response.id.with("wheel"));
        let total = *pending + turned;
        *pending = total.fract();
        total.trunc()
    })
}

/// Lights a control that the assistant moved, or that waits for a MIDI controller.
pub fn light(ui: &Ui, controls: &SoundControls, params: &[Param], rect: Rect, radius: f32) {
    let glow = params.iter().map(|&param| controls.glow(param)).fold(0.0, f32::max);
    let colour = if controls.learning.is_some_and(|param| params.contains(&param)) {
        theme::SOURCES
    } else if glow > 0.0 {
        theme::ASSISTANT.gamma_multiply(glow)
    } else {
        return;
    };
    icons::halo(ui.painter(), rect.expand(3.0), radius + 3.0, colour.gamma_multiply(0.7));
    ui.painter().rect_stroke(rect, radius, Stroke::new(1.2, colour), StrokeKind::Outside);
}

/// Adds the tooltip and the right-click menu.
pub fn explain(controls: &mut SoundControls, param: Param, response: &Response) {
    response.clone().on_hover_ui(|ui| {
        ui.set_max_width(ui.spacing().tooltip_width);
        let title = format!("{}: {}", param.name(), controls.patch.show_brief(param, controls.patch[param]));
        ui.label(RichText::new(title).font(theme::strong(13.0)));
        ui.label(RichText::new(param.meaning()).color(theme::SOFT_INK));
        if let Some(inert) = controls.patch.inert(param) {
            let reason = inert.to_string();
            let reason = inert.enabler().map_or(reason.clone(), |enabler| reason.replace(enabler.id(), enabler.name()));
            ui.label(RichText::new(format!("Dimmed: {reason}.")).color(theme::SOURCES));
        }
        for (_, route) in modulation::routes_to(&controls.patch, param) {
            ui.label(RichText::new(rings::describe(controls, route)).color(theme::ROUTES));
        }
        if let Some(number) = controls.instance.controller_of(param) {
            ui.label(RichText::new(format!("Follows MIDI CC {number}.")).color(theme::SOFT_INK));
        }
    });
    response.context_menu(|ui| {
        ui.label(RichText::new(param.name()).font(theme::strong(13.0)));
        if ui.button(format!("Reset to {}", controls.patch.show_brief(param, param.default_value()))).clicked() {
            controls.reset(&[param]);
        }
        learn_menu(ui, controls, param);
        route_menu(ui, controls, param);
    });
}

fn route_menu(ui: &mut Ui, controls: &mut SoundControls, param: Param) {
    let Some(target) = param.route_target() else { return };
    ui.menu_button("Modulate with", |ui| {
        for source in RouteSource::ALL.iter().copied().filter(|&source| source != RouteSource::Off) {
            if ui.button(controls.source_name(source)).clicked() {
                controls.connect(source, target);
            }
        }
    });
    for (slot, route) in modulation::routes_to(&controls.patch, param).collect::<Vec<_>>() {
        if ui.button(format!("Remove {}", rings::describe(controls, route))).clicked() {
            controls.remove_route(slot);
        }
    }
}

fn learn_menu(ui: &mut Ui, controls: &SoundControls, param: Param) {
    if controls.learning == Some(param) {
        if ui.button("Stop MIDI learn").clicked() {
            controls.instance.learn(None);
        }
    } else if ui.button("MIDI learn").clicked() {
        controls.instance.learn(Some(param));
    }
    if let Some(number) = controls.instance.controller_of(param)
        && ui.button(format!("Forget CC {number}")).clicked()
    {
        controls.instance.forget_controller(param);
    }
}
