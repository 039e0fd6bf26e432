//! A point of a picture that drags one or two parameters.

use egui::accesskit::Role;
use egui::{Align2, CursorIcon, PointerButton, Pos2, Rect, Sense, Stroke, Vec2, WidgetInfo, vec2};
use moondust_engine::{Param, Unit};

use crate::canvas::{Canvas, hz_at, x_of_hz};
use crate::theme;
use crate::values;
use crate::widgets::{Panel, control};

/// A parameter, and the share of the picture that its whole range covers.
pub type HandleAxis = Option<(Param, f32)>;

#[derive(Default)]
pub struct DragHandle<'a> {
    pub name: &'a str,
    pub at: Pos2,
    pub across: HandleAxis,
    pub up: HandleAxis,
    pub wheel: Option<Param>,
    /// Written inside it, where several must be told apart.
    pub mark: &'a str,
}

impl DragHandle<'_> {
    pub fn show(self, panel: &mut Panel, canvas: &Canvas) {
        let Panel { ui, controls, .. } = panel;
        let params: Vec<Param> = [self.across, self.up].into_iter().flatten().map(|(param, _)| param).collect();
        let radius = if self.mark.is_empty() { 4.5 } else { 8.0 };
        let at = canvas.well.shrink(radius).clamp(self.at);
        // The knobs serve the keyboard, so a handle takes no focus.
        let rect = Rect::from_center_size(at, Vec2::splat(18.0));
        let response = ui.interact(rect, ui.make_persistent_id(("handle", params[0])), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::GraphicsObject, true, format!("{} handle", self.name)));

        if response.dragged_by(PointerButton::Primary) {
            let position = |axis: HandleAxis| axis.map_or(0.0, |(param, _)| position_of(param, controls.patch[param]));
            let start = vec2(position(self.across), position(self.up));
            let [width, height] = [self.across, self.up].map(|axis| axis.map_or(1.0, |(_, share)| share));
            let moved =
                controls.dragged_to(ui, &response, start, |moved| moved / (canvas.plot.size() * vec2(width, -height)));
            let value = |(axis, position): (HandleAxis, f32)| axis.map(|(param, _)| (param, value_at(param, position)));
            let values: Vec<_> = [(self.across, moved.x), (self.up, moved.y)].into_iter().filter_map(value).collect();
            controls.drag(response.id, &values);
        }
        if let Some(param) = self.wheel {
            let notches = control::wheel_notches(ui, &response);
            controls.nudge(response.id, param, notches, control::notch_turn(ui, notches.signum()));
        }
        if response.double_clicked() {
            controls.reset(&params);
        }

        let touched = response.hovered() || response.dragged();
        control::light(
            ui,
            controls,
            &params,
            Rect::from_center_size(at, Vec2::splat(2.0 * radius + 4.0)),
            radius + 2.0,
        );
        let (fill, ink) = if touched { (theme::INK, theme::WELL) } else { (theme::WELL, theme::INK) };
        ui.painter().circle(at, radius - 1.0, fill, Stroke::new(1.6, canvas.tint.lerp_to_gamma(theme::INK, 0.35)));
        ui.painter().text(at, Align2::CENTER_CENTER, self.mark, theme::strong(10.0), ink);
        if touched {
            let reading = |&param: &Param| values::short(&controls.patch, param, controls.patch[param]);
            let corner = if at.x > canvas.plot.center().x { Align2::LEFT_TOP } else { Align2::RIGHT_TOP };
            canvas.caption(corner, &params.iter().map(reading).collect::<Vec<_>>().join("  "));
        }
        response.on_hover_and_drag_cursor(CursorIcon::Move);
    }
}

/// Frequencies lie on the picture's logarithmic axis, and everything else moves as its knob does.
fn position_of(param: Param, value: f32) -> f32 {
    if param.unit() == Unit::Hertz { x_of_hz(value) } else { param.to_knob(value) }
}

fn value_at(param: Param, position: f32) -> f32 {
    if param.unit() == Unit::Hertz { hz_at(position) } else { param.from_knob(position) }
}
