//! The names that earlier releases gave to items that have since been renamed.

pub use crate::audio::LiveAudition as Audition;
pub use crate::output::AudioSource as Source;
pub use crate::setup::SongWriter as Keeper;
pub use crate::status::LiveSound as Sound;
pub use crate::worker::InstanceThreads as Running;
