//! The window's size sets the zoom, and the layout stretches over what is left in the longer direction.

use egui::accesskit::Role;
use egui::{CursorIcon, Rect, Sense, Stroke, Ui, Vec2, ViewportCommand, WidgetInfo, vec2};

use crate::theme;

/// The window at 100 %.
pub const BASE_SIZE: Vec2 = vec2(1200.0, 740.0);
/// The smallest window, in logical pixels: 80 %, so that it fits a small laptop.
pub const MIN_SIZE: [f32; 2] = [960.0, 592.0];
pub const MAX_SCALE: f32 = 3.0;

pub struct Scaling {
    /// The plugin's window library resizes the window whenever the zoom changes, which has to be cancelled.
    pins_size: bool,
    last_zoom: f32,
}

impl Scaling {
    pub fn new(pins_size: bool) -> Self {
        Self { pins_size, last_zoom: 1.0 }
    }

    /// Zooms to fit, and returns the window's size in logical pixels.
    pub fn fit(&mut self, ui: &Ui) -> [f32; 2] {
        let (zoom, points) = (ui.zoom_factor(), ui.content_rect().size());
        let size = (points * zoom).round();
        if std::mem::replace(&mut self.last_zoom, zoom) != zoom && self.pins_size {
            ui.send_viewport_cmd(ViewportCommand::InnerSize(points));
        }
        // Whole percents, with a pixel or two of slack for rounding.
        let fitting = (((size / BASE_SIZE).min_elem() * 100.0 + 0.25).floor() / 100.0).clamp(0.4, MAX_SCALE);
        if fitting != zoom {
            ui.set_zoom_factor(fitting);
        }
        size.into()
    }
}

/// The window, but never less than the layout needs: until the zoom has caught up with a resize, the edges are cut off.
pub fn layout_rect(ui: &Ui) -> Rect {
    let window = ui.content_rect();
    Rect::from_min_size(window.min, window.size().max(BASE_SIZE))
}

pub fn request_scale(ui: &Ui, scale: f32) {
    ui.send_viewport_cmd(ViewportCommand::InnerSize(BASE_SIZE * scale / ui.zoom_factor()));
}

/// The corner that resizes the window, as many hosts give theirs no border.
pub fn grip(ui: &Ui, rect: Rect) {
    let response = ui.interact(rect, ui.make_persistent_id("grip"), Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Splitter, true, "Resize the window"));
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.drag_delta() != Vec2::ZERO) {
        let corner = (pointer.to_vec2() + rect.size() / 2.0) * ui.zoom_factor() / BASE_SIZE;
        request_scale(ui, ((corner.x + corner.y) / 2.0).clamp(MIN_SIZE[0] / BASE_SIZE.x, 2.0));
    }
    let stroke = Stroke::new(1.0, if response.hovered() { theme::INK } else { theme::FAINT_INK });
    let corner = rect.max - Vec2::splat(2.0);
    for reach in [4.0, 8.0] {
        ui.painter().line_segment([corner - vec2(reach, 0.0), corner - vec2(0.0, reach)], stroke);
    }
    response.on_hover_and_drag_cursor(CursorIcon::ResizeNwSe);
}
