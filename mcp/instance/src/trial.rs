//! What an instance remembers while candidates are on offer.

use std::collections::BTreeSet;
use std::sync::Arc;

use moondust_engine::Param;

use crate::candidates::Candidates;
use crate::status::LoadedPreset;

pub(crate) struct Trial {
    pub candidates: Arc<Candidates>,
    /// The preset that they were made for.
    pub preset: LoadedPreset,
    /// The undo step of the last try, which the next one replaces. Keeping makes it final.
    pub open_step: Option<u64>,
    /// What tries have moved since the last keep, those of earlier offers included.
    pub unkept: BTreeSet<Param>,
}

impl Trial {
    pub fn is_for(&self, loaded: &LoadedPreset) -> bool {
        (&self.preset.name, &self.preset.source) == (&loaded.name, &loaded.source)
    }
}
