//! Modulation on a knob: how far it reaches, where it is now, and a small ring for each route's depth.

use std::f32::consts::PI;

use egui::accesskit::Role;
use egui::{CursorIcon, PointerButton, Pos2, Rect, Response, Sense, Stroke, Ui, Vec2, WidgetInfo, vec2};
use moondust_engine::groups::ROUTES;
use moondust_engine::menus::RouteSource;
use moondust_engine::{Param, Route, RouteTarget};

use super::icons::{self, knob_angle};
use crate::controls::SoundControls;
use crate::{modulation, theme};

const DEPTH_RADIUS: f32 = 5.0;
/// How far the pointer travels from a route's least depth to its greatest.
const TRAVEL_POINTS: f32 = 400.0;

/// Lights a control that the dragged source could move, and routes the source when it is dropped there.
pub fn accept_source(ui: &Ui, controls: &mut SoundControls, target: RouteTarget, response: &Response, light: Rect) {
    let Some(source) = controls.modulation.dragged else { return };
    let strength = if response.contains_pointer() { 1.0 } else { 0.45 };
    let stroke = Stroke::new(1.2, theme::ROUTES.gamma_multiply(strength));
    let (radius, fill) = (light.height() / 2.0, theme::ROUTES.gamma_multiply(0.22 * strength));
    ui.painter().rect(light, radius, fill, stroke, egui::StrokeKind::Outside);
    if response.contains_pointer() && ui.input(|input| input.pointer.primary_released()) {
        controls.connect(source, target);
    }
}

/// The arc that the parameter moves over, and a dot where it is now.
pub fn paint_reach(ui: &Ui, controls: &SoundControls, param: Param, centre: Pos2, radius: f32) {
    let Some(reach) = modulation::reach(&controls.patch, param) else { return };
    let arc = |from: f32, to: f32, colour| {
        let [from, to] = [from, to].map(|position| knob_angle(position.clamp(0.0, 1.0)));
        ui.painter().line(icons::arc(centre, radius, from, to), Stroke::new(2.2, colour));
    };
    let selected = controls.modulation.selected;
    arc(reach.min, reach.max, theme::ROUTES.gamma_multiply(if selected.is_some() { 0.45 } else { 0.9 }));
    let position = param.to_knob(controls.patch[param]);
    for (_, route) in modulation::routes_to(&controls.patch, param).filter(|(_, route)| Some(route.source) == selected)
    {
        let [down, up] = modulation::turns_of(route);
        arc(position + down, position + up, theme::ROUTES);
    }
    if let Some(value) = controls.modulation.live_value(&controls.patch, param) {
        let dot = icons::on_circle(centre, radius, knob_angle(param.to_knob(value)));
        ui.painter().circle(dot, 2.4, theme::INK, Stroke::new(1.0, theme::ROUTES));
    }
}

/// There is room beside a knob for two routes, so the selected source's come first.
pub fn show_depths(ui: &Ui, controls: &mut SoundControls, param: Param, centre: Pos2, radius: f32) {
    let mut routes: Vec<_> = modulation::routes_to(&controls.patch, param).collect();
    if routes.len() > 2 {
        routes.sort_by_key(|(_, route)| Some(route.source) != controls.modulation.selected);
    }
    for ((slot, route), side) in routes.into_iter().zip([-1.0, 1.0]) {
        let at = centre + (radius + DEPTH_RADIUS + 4.0) * Vec2::angled(side * 0.55);
        depth(ui, controls, slot, route, at);
    }
}

fn depth(ui: &Ui, controls: &mut SoundControls, slot: usize, route: Route, at: Pos2) {
    let amount = ROUTES[slot].amount;
    let rect = Rect::from_center_size(at, Vec2::splat(2.0 * DEPTH_RADIUS + 3.0));
    // The Routes page serves the keyboard, so a ring takes no focus.
    let response = ui.interact(rect, ui.make_persistent_id(("depth", slot)), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::GraphicsObject, true, format!("{} ring", amount.name())));
    if response.dragged_by(PointerButton::Primary) {
        let start = vec2(amount.to_knob(route.amount_percent), 0.0);
        let position =
            controls.dragged_to(ui, &response, start, |moved| vec2((moved.x - moved.y) / TRAVEL_POINTS, 0.0));
        // At no depth the route would vanish from under the pointer.
        if let Some(percent) = Some(amount.snap(amount.from_knob(position.x))).filter(|percent| *percent != 0.0) {
            controls.drag(response.id, &[(amount, percent)]);
        }
    }
    if response.double_clicked() {
        controls.remove_route(slot);
    }

    let is_touched = response.hovered() || response.dragged();
    let is_faint = !is_touched && controls.modulation.selected.is_some_and(|selected| selected != route.source);
    let tint = theme::ROUTES.gamma_multiply(if is_faint { 0.5 } else { 1.0 });
    // By the square root, so that a slight vibrato still shows.
    let sweep = (route.amount_percent.abs() / 100.0).sqrt().copysign(route.amount_percent) * 2.0 * PI;
    ui.painter().circle(at, DEPTH_RADIUS - 1.0, theme::WELL, Stroke::new(2.0, tint.gamma_multiply(0.3)));
    ui.painter().line(icons::arc(at, DEPTH_RADIUS - 1.0, 0.0, sweep), Stroke::new(2.0, tint));
    if response.dragged() {
        response.show_tooltip_text(describe(controls, route));
    }
    let hint = format!("{}\nDrag for the depth, or double-click to remove it.", describe(controls, route));
    response.on_hover_text(hint).on_hover_and_drag_cursor(CursorIcon::ResizeVertical);
}

/// A route as its target sees it: "Wheel: 2 oct via Pressure".
pub fn describe(controls: &SoundControls, route: Route) -> String {
    let amount = controls.patch.show_route_amount(route.target, route.amount_percent);
    let via = (route.via != RouteSource::Off).then(|| format!(" via {}", controls.source_name(route.via)));
    format!("{}: {amount}{}", controls.source_name(route.source), via.unwrap_or_default())
}
