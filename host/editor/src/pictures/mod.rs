//! Pictures of what a stage does. Most can be dragged.

pub mod envelope;
pub mod gate;
mod handle;
pub mod preview;
pub mod response;
pub mod waves;
