//! What a step did besides moving live values.

use crate::status::LoadedPreset;
use crate::stored_change::StoredChange;

#[derive(Clone, Default)]
pub(crate) struct SideEffects {
    /// What it changed in a preset's file or a song, which need not be what it changed in the live sound.
    pub stored: Option<StoredChange>,
    /// The presets loaded before and after it, if it loaded one.
    pub presets: Option<(LoadedPreset, LoadedPreset)>,
}

impl SideEffects {
    pub fn reversed(&self) -> Self {
        Self {
            stored: self.stored.as_ref().map(StoredChange::reversed),
            presets: self.presets.clone().map(|(before, after)| (after, before)),
        }
    }

    pub fn presets_mut(&mut self) -> impl Iterator<Item = &mut LoadedPreset> {
        let loaded = self.presets.iter_mut().flat_map(|(before, after)| [before, after]);
        loaded.chain(self.stored.iter_mut().map(|stored| &mut stored.preset))
    }
}
