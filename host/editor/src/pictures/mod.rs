//! Pictures of what a stage does. Most can be dragged.

pub mod arpeggio;
pub mod envelope;
pub mod gate;
mod handle;
pub mod oscillators;
pub mod preview;
pub mod response;
pub mod scale;
pub mod waves;
