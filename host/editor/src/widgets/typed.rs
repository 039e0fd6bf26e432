//! A knob's reading, which turns into a field for typing a value.

use egui::{Align2, CursorIcon, Key, Margin, Rect, Response, Sense, TextEdit, Ui, WidgetInfo, vec2};
use moondust_engine::Param;

use super::text;
use crate::controls::SoundControls;
use crate::theme;
use crate::typed_value::TypedValue;
use crate::values;

pub fn show(ui: &mut Ui, controls: &mut SoundControls, rect: Rect, param: Param, knob: &Response) {
    let id = knob.id.with("typed");
    let name = format!("Type {}", param.name());
    if let Some(mut draft) = controls.typing.take_if(|draft| draft.param == param) {
        let edit = TextEdit::singleline(&mut draft.text)
            .id(id)
            .font(theme::small())
            .align(Align2::CENTER_CENTER)
            .char_limit(40)
            .margin(Margin::symmetric(1, 1));
        let rect = rect.expand2(vec2(0.0, 2.0));
        let response = text::within(ui, rect, &name).put(rect, edit).accessible_name(name);
        let pressed = |key| ui.input(|input| input.key_pressed(key));
        if response.has_focus() {
            controls.typing = Some(TypedValue { field: response.rect, ..draft });
        } else if !pressed(Key::Escape) {
            if pressed(Key::Enter) {
                knob.request_focus();
            }
            controls.take_typed(draft);
        }
        return;
    }

    let reading = values::short(&controls.patch, param, controls.patch[param]);
    let response = ui.interact(rect, knob.id.with("reading"), Sense::CLICK).on_hover_cursor(CursorIcon::Text);
    response.widget_info(|| WidgetInfo::labeled(egui::accesskit::Role::Button, true, &name));
    if response.hovered() {
        ui.painter().rect_filled(rect, 3.0, theme::RAISED);
    }
    let ink = theme::ink_if(controls.is_active(param), theme::INK);
    text::line(
        ui.painter(),
        rect,
        Align2::CENTER_CENTER,
        &reading,
        text::font_within(ui.painter(), &reading, rect.width()),
        ink,
    );

    if response.clicked() || knob.has_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
        text::select_all(ui, id, &reading);
        controls.typing = Some(TypedValue { param, text: reading.clone(), reading, field: rect });
    }
}
