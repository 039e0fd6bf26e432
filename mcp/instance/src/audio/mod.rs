//! The audio thread's side of an instance, and the wait-free paths to and from it.

mod audition;
mod controllers;
mod link;
mod meters;
mod queues;
mod side;
mod tap;

pub use audition::{AuditionNote, LiveAudition};
pub(crate) use link::AudioLink;
pub use meters::Meters;
pub(crate) use queues::AudioQueues;
pub use side::AudioSide;
pub use tap::{Tap, TapWriter};
