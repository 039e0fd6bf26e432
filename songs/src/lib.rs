//! Songs on disk, rendered and in the speakers.
//!
//! - [`SongFile`] is a song of the library or at a path, with its history.
//! - [`LoadedSong`] joins its notes with the presets that it names, and renders them.
//! - [`SongPlayer`] plays it live: `control` follows the file, and `audio` is the audio thread's half.

mod audio;
mod control;
mod exchange;
mod file;
mod loaded;
mod overrides;
mod play_state;
mod player;
mod status;
/// Shared with Moondust's other crates, and no part of the public interface.
#[doc(hidden)]
pub mod text;

pub use exchange::{ExportFormat, RenderFiles, import_file};
pub use file::SongFile;
pub use loaded::LoadedSong;
pub use moondust_listen::song::{
    Figures, GainReduction, LoudnessTarget, Masking, SongOptions, SongReport, TrackReport,
};
pub use play_state::PlayState;
pub use player::SongPlayer;
pub use status::{PlayStatus, TrackStatus};
