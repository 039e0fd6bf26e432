//! A change to a preset's file or to a song's track, which can be taken back.

use moondust_engine::{Param, Patch};
use moondust_presets::Preset;

use crate::status::LoadedPreset;

/// A change to a stored sound: one that is wanted, or one that was made.
///
/// The values are held in presets and not patches so that an undo brings back a choice that we cannot play.
#[derive(Clone)]
pub(crate) struct StoredChange {
    pub preset: LoadedPreset,
    pub params: Vec<Param>,
    /// If given, only values that are still like this are written: one that has been changed since is someone else's.
    pub before: Option<Preset>,
    pub after: Preset,
}

impl StoredChange {
    pub fn wanted(preset: &LoadedPreset, patch: &Patch, params: Vec<Param>) -> Self {
        Self { preset: preset.clone(), params, before: None, after: Preset::new(patch.clone()) }
    }

    pub fn reversed(&self) -> Self {
        let after = self.before.clone().unwrap_or_default();
        Self { before: Some(self.after.clone()), after, ..self.clone() }
    }

    /// Makes the change, and gives what it really changed, if anything.
    pub fn write_to(&self, target: &mut Preset) -> Option<Self> {
        let is_ours =
            |param: &Param| self.before.as_ref().is_none_or(|before| before.patch[*param] == target.patch[*param]);
        let params: Vec<_> = self.params.iter().copied().filter(is_ours).collect();
        let excerpt = |whole: &Preset| {
            let mut excerpt = Preset::default();
            excerpt.copy_values(whole, params.iter().copied());
            excerpt
        };
        let (before, after) = (excerpt(target), excerpt(&self.after));
        target.copy_values(&after, params.iter().copied());
        (before != after).then(|| Self { preset: self.preset.clone(), params, before: Some(before), after })
    }
}
