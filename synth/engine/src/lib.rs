//! Parameters, the lock-free store, voices and effects. It knows nothing of files, threads or hosts.

mod arpeggiator;
mod controls;
pub mod curves;
mod dsp;
mod effects;
mod engine;
mod event;
mod lfo;
mod limiter;
mod params;
mod restrikes;
mod routing;
mod shared_lfos;
mod song_clock;
mod store;
mod text;
mod tuning;
mod voices;

pub use dsp::instruction_set::InstructionSet;
pub use engine::{Engine, RATE_RANGE_HZ};
pub use event::{Event, Transport};
pub use limiter::Limiter;
/// Shared with Moondust's other crates, and no part of the public interface.
#[doc(hidden)]
pub use params::groups;
pub use params::{
    Inert, Kind, LevelEffect, Param, Part, Patch, Route, RouteTarget, Search, SearchScale, SearchStage, Section, Unit,
    menus,
};
pub use store::{Store, StoreReader};
pub use text::{Edited, Parsed, ValueError, near_matches};
pub use tuning::Tuning;
