//! What an instance is made from.

use std::sync::Arc;

use moondust_engine::{Param, Patch};
use moondust_presets::Folders;

use crate::status::Role;
use crate::step::Author;

/// Stores a song track's edits in the song, in place of a preset file.
pub trait SongWriter: Send + Sync {
    /// Stores these values, all or none, and says where (`track "bass" of song "Demo"`) or why not.
    /// An undo arrives as the earlier values. It must not edit the instance, which is waiting for it.
    fn keep(&self, values: &[(Param, f32)], author: &Author, note: &str) -> Result<String, String>;

    /// The track's sound as the song's file has it now, if that can be read. An undo leaves alone any value that has
    /// been changed there since its step.
    fn stored(&self) -> Option<Patch> {
        None
    }
}

/// The arguments of [`Instance::new`](crate::Instance::new).
pub struct Setup {
    pub(crate) folders: Folders,
    pub(crate) role: Role,
    pub(crate) patch: Patch,
    pub(crate) song: Option<(String, Arc<dyn SongWriter>)>,
}

impl Setup {
    /// An instance that starts on Init.
    pub fn new(folders: Folders, role: Role) -> Self {
        Self { folders, role, patch: Patch::default(), song: None }
    }

    /// A song's track. `patch` is the preset with the track's overrides; the preset's file is never touched.
    pub fn track(folders: Folders, preset_name: &str, patch: Patch, song_writer: Arc<dyn SongWriter>) -> Self {
        Self { folders, role: Role::Track, patch, song: Some((preset_name.into(), song_writer)) }
    }
}
