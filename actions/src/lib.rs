//! One function for each thing that a user can ask for. The command, the tools and the editor parse, call these and
//! present the result, so the rules are the same for all three.

mod find;
mod shape;
/// Shared with Moondust's other crates, and no part of the public interface.
#[doc(hidden)]
pub mod text;

pub use find::{Likeness, PresetQuery, find_presets};
pub use shape::shape_live_sound;
