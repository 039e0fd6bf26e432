//! The gate's steps. A click flips one, and a drag paints the same over its neighbours.

use egui::accesskit::Role;
use egui::{Align2, PointerButton, Sense, WidgetInfo, vec2};
use moondust_engine::Param::TranceGateMix;
use moondust_engine::groups::GATE_STEPS;

use crate::canvas::Canvas;
use crate::layout::Cut;
use crate::theme;
use crate::widgets::{Panel, button, control};

pub fn steps(panel: &mut Panel) {
    let canvas = Canvas::in_panel(panel, vec2(6.0, 6.0), true);
    let Panel { ui, controls, .. } = panel;
    let cell = |index: usize| canvas.plot.cell(index / 4, 4, 9.0).cell(index % 4, 4, 3.0);
    for (index, &param) in GATE_STEPS.iter().enumerate() {
        let response = ui.interact(cell(index), ui.make_persistent_id(param), Sense::click_and_drag());
        let open = controls.patch.is_on(param);
        response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, open, param.name()));
        if response.clicked() {
            controls.set(&[(param, f32::from(!open))]);
        } else if let Some(pointer) = response.interact_pointer_pos()
            && response.dragged_by(PointerButton::Primary)
        {
            let paint = f32::from(open != response.drag_started());
            let reached = (0..GATE_STEPS.len()).rfind(|&other| cell(other).left() <= pointer.x).unwrap_or(0);
            let values: Vec<_> =
                GATE_STEPS[index.min(reached)..=index.max(reached)].iter().map(|&p| (p, paint)).collect();
            controls.drag(response.id, &values);
        }

        let active = controls.is_active(param);
        let mut bar = response.rect;
        let label = bar.cut_bottom(13.0, 3.0);
        let painter = ui.painter();
        painter.rect_filled(bar, 4.0, if response.hovered() { theme::RAISED } else { theme::PANEL });
        // A closed step still lets through what the mix leaves.
        let level = if open { 1.0 } else { 1.0 - controls.patch[TranceGateMix] };
        let lit = bar.with_min_y(bar.bottom() - (bar.height() * level).max(3.0));
        let tint = theme::tint_if(active, canvas.tint);
        painter.rect_filled(lit, 4.0, tint.gamma_multiply(if open { 0.42 } else { 0.2 }));
        painter.rect_filled(lit.with_max_y(lit.top() + 3.0), 2.0, tint.gamma_multiply(if open { 1.0 } else { 0.4 }));
        painter.text(
            label.center(),
            Align2::CENTER_CENTER,
            index + 1,
            theme::tiny(),
            theme::ink_if(active, theme::SOFT_INK),
        );
        control::light(ui, controls, &[param], bar, 4.0);
        button::mark_focus(ui, &response);
        control::explain(controls, param, &response);
    }
}
