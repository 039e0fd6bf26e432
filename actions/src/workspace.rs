//! What actions work on.

use std::sync::{Arc, Mutex};

use moondust_instance::AudioOutput;
use moondust_listen::LevelGuard;
use moondust_presets::{Folders, Library};

use crate::Synths;
use crate::vary::OutsideOffer;

/// One user's folders and the synths that are running for them. Making one touches nothing on disk.
pub struct Workspace {
    pub folders: Folders,
    pub synths: Synths,
    pub(crate) level_guard: Arc<Mutex<LevelGuard>>,
    pub(crate) outside_offer: Arc<Mutex<Option<OutsideOffer>>>,
}

impl Workspace {
    /// `output` is opened only when something is to be played.
    pub fn new(folders: Folders, output: Arc<dyn AudioOutput>) -> Self {
        Self {
            synths: Synths::new(&folders, output),
            folders,
            level_guard: Arc::default(),
            outside_offer: Arc::default(),
        }
    }

    /// The same folders and synths, with no instance chosen, and none remembered as the last to be changed.
    pub fn for_new_conversation(&self) -> Self {
        let (folders, level_guard) = (self.folders.clone(), Arc::clone(&self.level_guard));
        Self {
            synths: self.synths.for_new_conversation(),
            folders,
            level_guard,
            outside_offer: Arc::clone(&self.outside_offer),
        }
    }

    /// Opened afresh, as the musician may choose another folder at any time.
    pub fn library(&self) -> Library {
        Library::open(&self.folders)
    }
}
