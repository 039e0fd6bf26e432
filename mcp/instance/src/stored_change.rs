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
    /// The macros whose names it writes.
    pub macros: Vec<usize>,
    /// If given, only values that are still like this are written: one that has been changed since is someone else's.
    pub before: Option<Preset>,
    pub after: Preset,
}

impl StoredChange {
    pub fn wanted(preset: &LoadedPreset, patch: &Patch, params: Vec<Param>) -> Self {
        Self { preset: preset.clone(), params, macros: Vec::new(), before: None, after: Preset::new(patch.clone()) }
    }

    pub fn with_macro_names<'a>(mut self, names: impl IntoIterator<Item = (usize, &'a str)>) -> Self {
        for (index, name) in names {
            self.macros.push(index);
            self.after.macro_names[index] = name.into();
        }
        self
    }

    pub fn reversed(&self) -> Self {
        let after = self.before.clone().unwrap_or_default();
        Self { before: Some(self.after.clone()), after, ..self.clone() }
    }

    /// The values that someone else has changed in `target` since. Two choices that we cannot play may sound alike,
    /// so more than the patch is compared.
    pub fn changed_in(&self, target: &Preset) -> Vec<Param> {
        let differs = |&param: &Param| {
            self.before.as_ref().is_some_and(|before| excerpt(before, &[param]) != excerpt(target, &[param]))
        };
        self.params.iter().copied().filter(differs).collect()
    }

    /// Makes the change, and gives what it really changed, if anything.
    pub fn write_to(&self, target: &mut Preset) -> Option<Self> {
        let not_ours = self.changed_in(target);
        let params: Vec<_> = self.params.iter().copied().filter(|param| !not_ours.contains(param)).collect();
        let (mut before, mut after) = (excerpt(target, &params), excerpt(&self.after, &params));
        let is_ours = |&index: &usize| {
            self.before.as_ref().is_none_or(|known| known.macro_names[index] == target.macro_names[index])
        };
        let macros: Vec<_> = self.macros.iter().copied().filter(is_ours).collect();
        for &index in &macros {
            after.macro_names[index] = self.after.macro_names[index].clone();
            before.macro_names[index] =
                std::mem::replace(&mut target.macro_names[index], after.macro_names[index].clone());
        }
        target.copy_values(&after, params.iter().copied());
        (before != after).then(|| Self { preset: self.preset.clone(), params, macros, before: Some(before), after })
    }
}

/// Why an undo did not write these values.
pub(crate) fn changed_since(params: &[Param]) -> String {
    let ids: Vec<_> = params.iter().map(|param| param.id()).collect();
    format!("someone has since changed {} in the file, and that was left as it is", ids.join(", "))
}

fn excerpt(whole: &Preset, params: &[Param]) -> Preset {
    let mut excerpt = Preset::default();
    excerpt.copy_values(whole, params.iter().copied());
    excerpt
}
