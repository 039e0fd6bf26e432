//! The synths that are running: finding them, choosing one, and calling it.

mod built_in;
mod choice;
mod space_dust;
mod synth;
mod synths;

pub(crate) use synth::explained;
pub use synth::{Snapshot, SoundChange, Synth};
pub use synths::{Survey, Synths};
