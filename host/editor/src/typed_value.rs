//! A value that is being typed under a knob.

use egui::Rect;
use moondust_engine::Param;

pub struct TypedValue {
    pub param: Param,
    pub text: String,
    /// The text as the field opened.
    pub reading: String,
    pub field: Rect,
}
