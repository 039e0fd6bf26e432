//! What the server keeps for as long as it runs.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use moondust_actions::{MatchSearch, Workspace};
use moondust_instance::AudioOutput;
use moondust_listen::matching::Matched;
use moondust_presets::Folders;
use moondust_songs::SongPlayer;

pub struct ServerState {
    pub workspace: Workspace,
    pub output: Arc<dyn AudioOutput>,
    /// The last match, so that applying it after a preview needs no second search.
    pub last_match: Mutex<Option<(MatchSearch, Matched)>>,
    pub player: Mutex<Option<SongPlayer>>,
    /// Held from choosing a render's files until they are there, so that renders sent side by side see each other's.
    pub rendering: Mutex<()>,
    /// Callers may name only files in Moondust's folders.
    pub is_confined: bool,
}

impl ServerState {
    pub fn new(folders: Folders, output: Arc<dyn AudioOutput>) -> Self {
        Self {
            workspace: Workspace::new(folders, Arc::clone(&output)),
            output,
            last_match: Mutex::default(),
            player: Mutex::default(),
            rendering: Mutex::default(),
            is_confined: false,
        }
    }

    /// An error if the settings that name it are damaged.
    pub fn preset_folder(&self) -> anyhow::Result<PathBuf> {
        let library = self.workspace.library();
        library.check()?;
        Ok(library.folder().to_owned())
    }

    pub fn confined(self) -> Self {
        Self { is_confined: true, ..self }
    }
}
