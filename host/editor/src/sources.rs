//! The strip of modulation sources, which are dragged from here onto knobs.

use egui::accesskit::Role;
use egui::{Align2, CursorIcon, LayerId, Order, Rect, Response, Sense, Stroke, Ui, WidgetInfo, lerp, vec2};
use moondust_engine::RouteTarget;
use moondust_engine::groups::MACROS;
use moondust_engine::menus::{Menu, RouteSource};

use crate::controls::SoundControls;
use crate::layout::Cut;
use crate::theme;
use crate::widgets::{button, rings, text};

const CHIP_GAP: f32 = 3.0;
/// The targets that have no knob.
const VOICE_TARGETS: [(&str, RouteTarget); 3] =
    [("Pitch", RouteTarget::Pitch), ("Amp", RouteTarget::Amp), ("Pan", RouteTarget::Pan)];

pub fn show(ui: &Ui, controls: &mut SoundControls, mut rect: Rect) {
    voice_targets(ui, controls, rect.cut_left(124.0, 6.0));
    let is_listed = |source: &RouteSource| *source != RouteSource::Off && !is_macro(*source);
    let sources: Vec<_> = RouteSource::ALL.iter().copied().filter(is_listed).collect();
    let width = |source: RouteSource| text::width(ui.painter(), source.label(), theme::small());
    let spare = rect.width() + CHIP_GAP - sources.iter().map(|&source| width(source) + CHIP_GAP).sum::<f32>();
    for &source in &sources {
        chip(ui, controls, rect.cut_left(width(source) + spare / sources.len() as f32, CHIP_GAP), source);
    }
}

/// A source to drag. A click picks out its routes, and a bar shows its value while a note plays.
pub fn chip(ui: &Ui, controls: &mut SoundControls, rect: Rect, source: RouteSource) -> Response {
    let response = ui.interact(rect, ui.make_persistent_id(("source", source.label())), Sense::click_and_drag());
    let is_selected = controls.modulation.selected == Some(source);
    response
        .widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, format!("Source: {}", source.label())));
    if response.clicked() {
        controls.modulation.selected = (!is_selected).then_some(source);
    }
    let name = controls.source_name(source);
    if response.dragged_by(egui::PointerButton::Primary) {
        controls.modulation.dragged = Some(source);
        follow_pointer(ui, &response, &name);
    }

    let is_routed = controls.patch.routes().any(|(_, route)| route.source == source || route.via == source);
    let fill = match (is_selected, response.hovered()) {
        (true, _) => theme::ROUTES.gamma_multiply(0.26),
        (_, true) => theme::HOVERED,
        _ => theme::RAISED.gamma_multiply(0.75),
    };
    ui.painter().rect_filled(rect, theme::CONTROL_RADIUS, fill);
    let font = text::font_within(ui.painter(), &name, rect.width() - 4.0);
    let ink = if is_routed || is_selected { theme::ROUTES } else { theme::SOFT_INK };
    text::line(ui.painter(), rect.shrink2(vec2(2.0, 0.0)), Align2::CENTER_CENTER, &name, font, ink);
    // A macro's own knob shows its value.
    let is_shown = |value: &f32| is_routed && !is_macro(source) && *value != 0.0;
    if let Some(value) = controls.modulation.value_of(source).filter(is_shown) {
        let rest = if source.is_bipolar() { 0.5 } else { 0.0 };
        let [from, to] =
            [rest, (rest + value * (1.0 - rest)).clamp(0.0, 1.0)].map(|share| lerp(rect.x_range().shrink(4.0), share));
        ui.painter().hline(from.min(to)..=from.max(to), rect.bottom() - 1.5, Stroke::new(1.5, theme::ROUTES));
    }
    button::mark_focus(ui, &response);
    response.on_hover_cursor(CursorIcon::Grab)
}

fn is_macro(source: RouteSource) -> bool {
    MACROS.iter().any(|(_, of_macro)| *of_macro == source)
}

fn follow_pointer(ui: &Ui, response: &Response, name: &str) {
    let Some(pointer) = response.interact_pointer_pos() else { return };
    let painter = ui.ctx().layer_painter(LayerId::new(Order::Tooltip, response.id));
    let tag =
        Rect::from_min_size(pointer + vec2(12.0, 12.0), vec2(text::width(&painter, name, theme::small()) + 16.0, 20.0));
    painter.rect_filled(tag, theme::CONTROL_RADIUS, theme::ROUTES);
    text::line(&painter, tag, Align2::CENTER_CENTER, name, theme::small(), theme::SKY);
    ui.set_cursor_icon(CursorIcon::Grabbing);
}

fn voice_targets(ui: &Ui, controls: &mut SoundControls, rect: Rect) {
    if controls.modulation.dragged.is_none() {
        text::label(ui, rect, Align2::CENTER_CENTER, "Drag onto a knob:", theme::small(), theme::FAINT_INK);
        return;
    }
    for (index, (name, target)) in VOICE_TARGETS.into_iter().enumerate() {
        let cell = rect.cell(index, VOICE_TARGETS.len(), 4.0);
        let response = ui.interact(cell, ui.make_persistent_id(("target", name)), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::GraphicsObject, true, format!("Target: {name}")));
        rings::accept_source(ui, controls, target, &response, cell.shrink(1.0));
        text::line(ui.painter(), cell, Align2::CENTER_CENTER, name, theme::small(), theme::INK);
    }
}
