//! A knob is a moon that waxes with its value, and a satellite whose orbit marks the position.

use egui::accesskit::{Action, ActionData};
use egui::{Align2, Color32, CursorIcon, EventFilter, Key, Modifiers, PointerButton, Pos2, Rect, Response, Sense};
use egui::{Stroke, Ui, Vec2, WidgetInfo, pos2, vec2};
use moondust_engine::Param;

use super::icons::{self, knob_angle};
use super::{button, control, rings, text, typed};
use crate::controls::SoundControls;
use crate::layout::Cut;
use crate::{modulation, theme};

pub const HEIGHT: f32 = 72.0;
const LINE_HEIGHT: f32 = 14.0;
/// How far the pointer travels for a knob's whole range.
pub(super) const TRAVEL_POINTS: f32 = 200.0;

/// Knobs are larger where there is height for it.
pub fn size_for(room_height: f32) -> Vec2 {
    match room_height {
        ..104.0 => vec2(62.0, HEIGHT),
        _ => vec2(76.0, 88.0),
    }
}

/// The label above, the moon, and the reading below, which can be clicked to type a value.
pub fn show(ui: &mut Ui, controls: &mut SoundControls, rect: Rect, param: Param, label: &str, tint: Color32) {
    let mut dial = rect;
    let reading = dial.cut_bottom(LINE_HEIGHT, 0.0);
    let whole = dial;
    let caption = dial.cut_top(LINE_HEIGHT, 2.0);
    let active = controls.is_active(param);
    let label_ink = theme::ink_if(active, theme::SOFT_INK).lerp_to_gamma(theme::ASSISTANT, controls.glow(param));
    text::line(ui.painter(), caption, Align2::CENTER_CENTER, label, theme::small(), label_ink);
    let response = bare(ui, controls, whole, dial, param, tint);
    typed::show(ui, controls, reading, param, &response);
}

/// The moon alone, drawn in `dial` and answering anywhere in `rect`.
pub fn bare(ui: &Ui, controls: &mut SoundControls, rect: Rect, dial: Rect, param: Param, tint: Color32) -> Response {
    let response = answer(ui, controls, rect, param, TRAVEL_POINTS);
    let (centre, radius) = (pos2(dial.center().x, dial.center().y + 1.0), dial.height() / 2.0 - 2.0);
    paint(ui, controls, param, centre, radius, tint, response.hovered() || response.dragged());
    if let Some(target) = param.route_target() {
        rings::accept_source(
            ui,
            controls,
            target,
            &response,
            Rect::from_center_size(centre, Vec2::splat(2.0 * radius + 4.0)),
        );
        rings::show_depths(ui, controls, param, centre, radius);
    }
    button::mark_focus(ui, &response);
    // The tooltip goes below the reading, not over it.
    control::explain(controls, param, &response.clone().with_new_rect(rect.with_max_y(rect.bottom() + LINE_HEIGHT)));
    response.on_hover_and_drag_cursor(CursorIcon::ResizeVertical)
}

/// Makes `rect` answer to the pointer, the keys and screen readers. A drag of `travel_points` covers the whole range.
pub(super) fn answer(ui: &Ui, controls: &mut SoundControls, rect: Rect, param: Param, travel_points: f32) -> Response {
    let response = ui.interact(rect, ui.make_persistent_id(param), Sense::click_and_drag());
    drag(ui, controls, param, &response, travel_points);
    step(ui, controls, param, &response);
    if response.double_clicked() {
        controls.reset(&[param]);
    }
    describe(ui, controls, param, &response);
    response
}

fn drag(ui: &Ui, controls: &mut SoundControls, param: Param, response: &Response, travel_points: f32) {
    if !response.dragged_by(PointerButton::Primary) {
        return;
    }
    let start = vec2(param.to_knob(controls.patch[param]), 0.0);
    let position = controls.dragged_to(ui, response, start, |moved| vec2((moved.x - moved.y) / travel_points, 0.0));
    controls.drag(response.id, &[(param, param.from_knob(position.x))]);
}

/// The wheel, the keys and a screen reader's requests.
fn step(ui: &Ui, controls: &mut SoundControls, param: Param, response: &Response) {
    let mut notches = control::wheel_notches(ui, response);
    if response.has_focus() {
        let filter = EventFilter { vertical_arrows: true, horizontal_arrows: true, ..Default::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
        let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as f32;
        notches += presses(Key::ArrowUp) + presses(Key::ArrowRight) - presses(Key::ArrowDown) - presses(Key::ArrowLeft);
        notches += 10.0 * (presses(Key::PageUp) - presses(Key::PageDown));
        if presses(Key::Delete) + presses(Key::Backspace) > 0.0 {
            controls.reset(&[param]);
        }
    }
    let requests =
        |action| ui.input(|input| input.accesskit_action_requests(response.id, action).cloned().collect::<Vec<_>>());
    notches += requests(Action::Increment).len() as f32 - requests(Action::Decrement).len() as f32;
    controls.nudge(response.id, param, notches, control::notch_turn(ui, notches.signum()));
    for request in requests(Action::SetValue) {
        if let Some(ActionData::NumericValue(value)) = request.data {
            controls.set(&[(param, value as f32)]);
        }
    }
}

fn describe(ui: &Ui, controls: &SoundControls, param: Param, response: &Response) {
    response.widget_info(|| WidgetInfo {
        current_text_value: Some(controls.patch.show_brief(param, controls.patch[param])),
        ..WidgetInfo::slider(true, controls.patch[param].into(), param.name())
    });
    ui.ctx().accesskit_node_builder(response.id, |node| {
        let (min, max) = param.range();
        node.set_min_numeric_value(min.into());
        node.set_max_numeric_value(max.into());
        node.set_description(param.meaning());
        for action in [Action::Increment, Action::Decrement, Action::SetValue] {
            node.add_action(action);
        }
    });
}

fn paint(ui: &Ui, controls: &SoundControls, param: Param, centre: Pos2, radius: f32, tint: Color32, touched: bool) {
    let painter = ui.painter();
    let active = controls.is_active(param);
    let tint = theme::tint_if(active, tint);
    let position = param.to_knob(controls.patch[param]);
    // A knob that goes both ways is a new moon in the middle.
    let (min, max) = param.range();
    let rest = if min == -max { 0.5 } else { 0.0 };

    let dark = if touched { theme::HOVERED } else { theme::RAISED };
    let lit = dark.lerp_to_gamma(theme::tint_if(active, theme::SILVER.lerp_to_gamma(tint, 0.45)), 0.62);
    let inset = if modulation::reach(&controls.patch, param).is_some() { 8.5 } else { 6.0 };
    let light_radius = radius - inset + 1.0;
    control::light(
        ui,
        controls,
        &[param],
        Rect::from_center_size(centre, Vec2::splat(2.0 * light_radius)),
        light_radius,
    );
    icons::moon(painter, centre, radius - inset, (position - rest).abs() / (1.0 - rest), lit, dark);

    painter.line(icons::arc(centre, radius, knob_angle(0.0), knob_angle(1.0)), Stroke::new(1.5, theme::HOVERED));
    if (position - rest).abs() > 1e-3 {
        painter.line(icons::arc(centre, radius, knob_angle(rest), knob_angle(position)), Stroke::new(2.5, tint));
    }
    let satellite = icons::on_circle(centre, radius, knob_angle(position));
    painter.circle_filled(satellite, 4.6, theme::PANEL);
    rings::paint_reach(ui, controls, param, centre, radius - 4.5);
    painter.circle_filled(satellite, 3.2, if active { theme::INK } else { theme::FAINT_INK });
    if controls.instance.controller_of(param).is_some() {
        painter.circle_filled(centre + vec2(0.0, radius - 2.0), 1.8, theme::SOURCES);
    }
}
