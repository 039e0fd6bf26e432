//! What the server keeps for as long as it runs.

use std::path::PathBuf;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex};

use moondust_actions::{MatchSearch, Workspace};
use moondust_instance::AudioOutput;
use moondust_listen::matching::Matched;
use moondust_presets::Folders;
use moondust_songs::SongPlayer;

use crate::panel::Panels;

pub struct ServerState {
    pub workspace: Workspace,
    pub output: Arc<dyn AudioOutput>,
    /// The last match, so that applying it after a preview needs no second search.
    pub last_match: Arc<Mutex<Option<(MatchSearch, Matched)>>>,
    pub player: Arc<Mutex<Option<SongPlayer>>>,
    /// Held from choosing a render's files until they are there, so that renders sent side by side see each other's.
    pub rendering: Arc<Mutex<()>>,
    pub panels: Arc<Panels>,
    /// The seed of the next variations, so that asking again gives others.
    pub variations_made: Arc<AtomicU64>,
    /// Callers may name only files in Moondust's folders.
    pub is_confined: bool,
}

impl ServerState {
    pub fn new(folders: Folders, output: Arc<dyn AudioOutput>) -> Self {
        Self {
            workspace: Workspace::new(folders, Arc::clone(&output)),
            output,
            last_match: Arc::default(),
            player: Arc::default(),
            rendering: Arc::default(),
            panels: Arc::default(),
            variations_made: Arc::default(),
            is_confined: false,
        }
    }

    /// Shares everything but the client's choice of instance.
    pub fn for_new_client(&self) -> Self {
        Self {
            workspace: self.workspace.for_new_conversation(),
            output: Arc::clone(&self.output),
            last_match: Arc::clone(&self.last_match),
            player: Arc::clone(&self.player),
            rendering: Arc::clone(&self.rendering),
            panels: Arc::clone(&self.panels),
            variations_made: Arc::clone(&self.variations_made),
            is_confined: self.is_confined,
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
