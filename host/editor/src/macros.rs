//! The four macros, which are on every page under the names that the preset gives them.

use egui::{Key, Rect, Ui, vec2};
use moondust_engine::groups::MACROS;
use moondust_instance::Edit;

use crate::controls::SoundControls;
use crate::layout::Cut;
use crate::widgets::{knob, paint_panel, text, typed};
use crate::{sources, theme};

#[derive(Default)]
pub struct MacroPanel {
    /// The macro whose name is being typed, and the text so far.
    renaming: Option<(usize, String)>,
}

impl MacroPanel {
    pub fn show(&mut self, ui: &mut Ui, controls: &mut SoundControls, rect: Rect) {
        paint_panel(ui, rect);
        let mut body = rect.shrink2(vec2(6.0, 5.0));
        let rows = [body.cut_top(body.height() / 2.0, 0.0), body];
        for (index, (param, _)) in MACROS.into_iter().enumerate() {
            let mut cell = rows[index / 2].cell(index % 2, 2, 6.0);
            let dial = cell.cut_left(36.0, 3.0).band(33.0);
            let response = knob::bare(ui, controls, dial, dial, param, theme::ROUTES);
            let mut words = cell.band(33.0);
            self.name(ui, controls, words.cut_top(18.0, 1.0), index);
            typed::show(ui, controls, words.shrink2(vec2(8.0, 0.0)), param, &response);
        }
    }

    fn name(&mut self, ui: &mut Ui, controls: &mut SoundControls, rect: Rect, index: usize) {
        let field_name = format!("Name of macro {}", index + 1);
        let Some((_, mut name)) = self.renaming.take_if(|(which, _)| *which == index) else {
            let hint = "Drag this onto a knob. Double-click to rename it.";
            if sources::chip(ui, controls, rect, MACROS[index].1).on_hover_text(hint).double_clicked() {
                text::select_all(ui, ui.make_persistent_id(&field_name), &controls.macro_names[index]);
                self.renaming = Some((index, controls.macro_names[index].clone()));
            }
            return;
        };
        if text::field(ui, rect, &field_name, "Name", &mut name).has_focus() {
            self.renaming = Some((index, name));
        } else if !ui.input(|input| input.key_pressed(Key::Escape)) {
            controls.ask(|instance, author| instance.apply_with_macro_names(Edit::new(author, []), &[(index, name)]));
        }
    }
}
