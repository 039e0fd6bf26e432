//! What a step did besides moving live values.

use moondust_score::Scale;

use crate::status::{LoadedPreset, MacroNames};
use crate::stored_change::StoredChange;

#[derive(Clone, Default)]
pub(crate) struct SideEffects {
    /// What it changed in a preset's file or a song, which need not be what it changed in the live sound.
    pub stored: Option<StoredChange>,
    /// The presets loaded before and after it, if it loaded one.
    pub presets: Option<(LoadedPreset, LoadedPreset)>,
    /// The macros' names before and after it, if it changed any.
    pub macro_names: Option<(MacroNames, MacroNames)>,
    /// The scales before and after it, if it changed the tuning.
    pub scales: Option<(Option<Scale>, Option<Scale>)>,
}

impl SideEffects {
    pub fn reversed(&self) -> Self {
        Self {
            stored: self.stored.as_ref().map(StoredChange::reversed),
            presets: swapped(&self.presets),
            macro_names: swapped(&self.macro_names),
            scales: swapped(&self.scales),
        }
    }

    /// Whether undoing it changes something live that is not a value.
    pub fn reach_the_sound(&self) -> bool {
        self.presets.is_some() || self.macro_names.is_some() || self.scales.is_some()
    }

    pub fn presets_mut(&mut self) -> impl Iterator<Item = &mut LoadedPreset> {
        let loaded = self.presets.iter_mut().flat_map(|(before, after)| [before, after]);
        loaded.chain(self.stored.iter_mut().map(|stored| &mut stored.preset))
    }
}

fn swapped<T: Clone>(pair: &Option<(T, T)>) -> Option<(T, T)> {
    pair.clone().map(|(before, after)| (after, before))
}
