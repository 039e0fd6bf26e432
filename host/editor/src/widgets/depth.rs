//! A route's depth as a bar that grows both ways from its middle.

use egui::{CursorIcon, Rangef, Rect, Response, Stroke, Ui, lerp, pos2};
use moondust_engine::groups::ROUTES;

use super::{button, control, knob};
use crate::controls::SoundControls;
use crate::layout::Cut;
use crate::theme;

/// While a note plays, a brighter part shows how much of the depth is being used.
pub fn show(ui: &Ui, controls: &mut SoundControls, rect: Rect, slot: usize) -> Response {
    let (param, track) = (ROUTES[slot].amount, rect.shrink2([5.0, 0.0].into()).band(5.0));
    let response = knob::answer(ui, controls, rect, param, track.width().max(knob::TRAVEL_POINTS));
    let x_of = |percent: f32| lerp(track.x_range(), param.to_knob(percent));
    let bar = |percent: f32, colour| {
        let span = Rangef::new(x_of(0.0), x_of(percent)).as_positive();
        ui.painter().rect_filled(Rect::from_x_y_ranges(span, track.y_range()), 1.0, colour);
    };
    let (percent, is_active) = (controls.patch[param], controls.is_active(param));
    let route = controls.patch.routes().find(|(its, _)| *its == slot);
    let used = route.and_then(|(_, route)| controls.modulation.share_in_use(route));
    let tint = theme::tint_if(is_active, theme::ROUTES);

    control::light(ui, controls, &[param], track, 2.5);
    let is_touched = response.hovered() || response.dragged();
    ui.painter().rect_filled(track, 2.5, if is_touched { theme::HOVERED } else { theme::WELL });
    ui.painter().vline(x_of(0.0), track.y_range().expand(2.0), Stroke::new(1.0, theme::HOVERED));
    bar(percent, tint.gamma_multiply(if used.is_some() { 0.4 } else { 1.0 }));
    if let Some(share) = used {
        bar(percent * share.clamp(-1.0, 1.0), tint);
    }
    let handle = pos2(x_of(percent), track.center().y);
    ui.painter().circle_filled(handle, 3.6, theme::ink_if(is_active, theme::INK));
    button::mark_focus(ui, &response);
    control::explain(controls, param, &response);
    response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal)
}
