//! One function for each thing that a user can ask for. The command, the tools and the editor parse, call these and
//! present the result, so the rules are the same for all three.
//!
//! - What can change a sound that is playing is a method of [`Workspace`], and passes the ear guard in `guard`.
//! - What writes a file takes a [`ClaimedFile`], which only an [`OutputPlan`] gives out.
//! - `live` finds the synths that are running, the original Space Dust included.

mod choosing;
mod comparison;
/// Shared with Moondust's other crates, and no part of the public interface.
#[doc(hidden)]
pub mod describe;
mod find;
mod guard;
mod live;
mod matching;
mod measure;
mod morph;
mod output;
mod presets;
mod render;
mod requester;
mod scale;
mod shape;
mod songs;
mod sound;
mod target;
/// Shared with Moondust's other crates, and no part of the public interface.
#[doc(hidden)]
pub mod text;
mod vary;
mod workspace;

pub use choosing::{as_candidates, morph_audition, morph_path, vary_live_sound};
pub use comparison::{Comparison, ComparisonState};
pub use find::{Likeness, PresetQuery, find_presets};
pub use live::{Snapshot, SoundChange, Survey, Synth, Synths};
pub use matching::MatchSearch;
pub use measure::{Measured, measure_change};
pub use morph::{Morphed, morph_presets};
pub use output::{ClaimedFile, OutputKind, OutputPlan};
pub use presets::{PresetChange, PresetEdit};
pub use render::{RenderedWav, render_song_files, render_wav};
pub use requester::{Permission, Requester};
pub use scale::read_scale;
pub use shape::{shape_live_sound, wish_on_live_sound};
pub use songs::{SongTrack, TextEdit, TrackChange, export_song};
pub use sound::{Direction, SoundEdit};
pub use target::{SoundPlace, SoundTarget, TargetChange};
pub use workspace::Workspace;
