//! Knobs, buttons and the panels that hold them.

pub mod button;
mod choice;
pub mod control;
pub mod depth;
pub mod icons;
pub mod knob;
mod panel;
pub mod rings;
pub mod rows;
pub mod text;
pub mod typed;

pub use button::Button;
pub use choice::Choice;
pub use icons::Icon;
pub use panel::{Panel, paint_panel, titled_frame};
