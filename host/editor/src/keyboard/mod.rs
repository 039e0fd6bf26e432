//! The strip at the bottom: two wheels, the keys and the panic button.

mod notes;
mod piano;
mod typing;
mod wheels;

use egui::{Align2, Rect, Ui};
use moondust_instance::Instance;

use crate::layout::Cut;
use crate::theme;
use crate::widgets::{Button, text};
use piano::Piano;
use typing::Typing;
use wheels::Wheels;

pub struct Keyboard {
    instance: Instance,
    piano: Piano,
    wheels: Wheels,
    /// Only the app has it, as hosts have their own.
    typing: Option<Typing>,
}

impl Keyboard {
    pub fn new(instance: Instance, plays_typed_keys: bool) -> Self {
        Self {
            instance,
            piano: Piano::default(),
            wheels: Wheels::default(),
            typing: plays_typed_keys.then(Typing::default),
        }
    }

    pub fn show(&mut self, ui: &Ui, mut rect: Rect) {
        let instance = &self.instance;
        let mut corner = rect.cut_right(72.0, theme::GAP);
        self.wheels.show(ui, instance, rect.cut_left(48.0, theme::GAP));
        if let Some(typing) = &mut self.typing {
            typing.play(ui, instance);
        }
        self.piano.show(ui, instance, rect, self.typing.as_ref().map(Typing::range));

        let voices = match instance.sounding_voices() {
            1 => "1 voice".into(),
            count => format!("{count} voices"),
        };
        text::label(ui, corner.cut_bottom(15.0, 2.0), Align2::CENTER_CENTER, &voices, theme::small(), theme::FAINT_INK);
        if Button::new("Panic").show(ui, corner).on_hover_text("Silences every note and echo at once.").clicked() {
            instance.panic();
        }
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        self.piano.lift(&self.instance);
        self.wheels.let_go(&self.instance);
        if let Some(typing) = &mut self.typing {
            typing.lift_all(&self.instance);
        }
    }
}
