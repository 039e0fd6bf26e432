//! Changing stored presets. Each change keeps the version before it, and is guarded on the synths that follow the file.

use anyhow::{Context, Result, ensure};
use moondust_engine::groups::MACROS;
use moondust_engine::{Edited, Param};
use moondust_instance::Role;
use moondust_presets::{Entry, Preset, Saved, Version, VersionId};

use crate::{ClaimedFile, Requester, Snapshot, Workspace};

const MACRO_NAME_CHARS: usize = 40;

/// What to change in a preset.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PresetEdit {
    /// Parameter ids with their new values, as typed.
    pub values: Vec<(String, String)>,
    /// Lines such as `Wheel -> filterCutoff 2 oct`, which count from the new values.
    pub routes: Vec<String>,
    /// Macros, as `macro1` or `1`, with their new names. An empty name takes one away.
    pub macro_names: Vec<(String, String)>,
    /// Separated by commas. They replace the old ones.
    pub tags: Option<String>,
    pub description: Option<String>,
}

impl PresetEdit {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The macros count from 0.
    pub fn numbered_macro_names(&self) -> Result<Vec<(usize, String)>> {
        let numbered = |(id, name): &(String, String)| {
            let param = Param::find(id).or_else(|_| Param::find(&format!("macro{id}"))).ok();
            let number = MACROS.iter().position(|&(known, _)| Some(known) == param);
            let number =
                number.with_context(|| format!("{id:?} is no macro. They are macro1 to macro{}.", MACROS.len()))?;
            let is_short_line = name.chars().count() <= MACRO_NAME_CHARS && !name.contains(char::is_control);
            ensure!(is_short_line, "A macro's name is one line of at most {MACRO_NAME_CHARS} characters.");
            Ok((number, name.trim().to_owned()))
        };
        self.macro_names.iter().map(numbered).collect()
    }

    /// All of it or none.
    pub fn apply_to(&self, preset: &mut Preset) -> Result<Edited> {
        let edited =
            preset.patch.edited(self.values.iter().map(|(id, value)| (id, value)))?.with_routes(&self.routes)?;
        self.numbered_macro_names()?.into_iter().for_each(|(number, name)| preset.macro_names[number] = name);
        edited.named.iter().for_each(|&param| preset.set(param, edited.patch[param]));
        if let Some(tags) = &self.tags {
            preset.tags = Preset::split_tags(tags);
        }
        if let Some(description) = &self.description {
            preset.description = description.trim().to_owned();
        }
        Ok(edited)
    }
}

/// A change to a preset's file, and the synths that move with it.
#[non_exhaustive]
pub struct PresetChange<T> {
    pub saved: Saved<T>,
    pub followers: Vec<Snapshot>,
}

impl Workspace {
    /// `change` sees the file as it is under the lock.
    pub fn change_preset<T>(
        &self,
        requester: &Requester,
        entry: &Entry,
        note: &str,
        change: impl FnOnce(&mut Preset) -> Result<T>,
    ) -> Result<PresetChange<T>> {
        let followers = self.followers(entry);
        let saved = self.library().edit_entry(entry, &requester.note(note), |preset| {
            let before = preset.clone();
            let outcome = change(preset)?;
            self.allow_change(requester, &followers, &before, preset).map(|()| outcome)
        })?;
        Ok(PresetChange { saved, followers })
    }

    /// Goes back one version. The outcome is the version that is now current.
    pub fn undo_preset(&self, requester: &Requester, entry: &Entry) -> Result<PresetChange<Version>> {
        let followers = self.followers(entry);
        let allow = |now: &Preset, then: &Preset| self.allow_change(requester, &followers, now, then);
        Ok(PresetChange { saved: self.library().undo_if(&entry.name, &requester.name, allow)?, followers })
    }

    pub fn restore_preset(&self, requester: &Requester, entry: &Entry, version: VersionId) -> Result<PresetChange<()>> {
        let followers = self.followers(entry);
        let allow = |now: &Preset, then: &Preset| self.allow_change(requester, &followers, now, then);
        Ok(PresetChange { saved: self.library().restore_if(&entry.name, version, &requester.name, allow)?, followers })
    }

    /// Writes a preset to any path. One that is there goes into its history.
    pub fn write_preset(&self, requester: &Requester, file: &ClaimedFile, preset: &Preset, note: &str) -> Result<()> {
        if !file.has_content() {
            return Ok(preset.write(file.path())?);
        }
        let change = self.change_preset(requester, &self.library().entry_at(file.path())?, note, |stored| {
            stored.take_sound_of(preset);
            (stored.tags, stored.description) = (preset.tags.clone(), preset.description.clone());
            Ok(())
        });
        change.map(drop)
    }

    /// Gives the old entry, the new one, and a sentence for each instance that could not be told.
    pub fn rename_preset(&self, name: &str, new_name: &str) -> Result<(Entry, Entry, Vec<String>)> {
        let (old, new) = self.library().rename(name, new_name)?;
        // Even a synth that has another preset loaded now may be undone back to this one.
        let tell = |synth: crate::Synth| {
            let error = synth.connection()?.preset_renamed(&old.name, &new.name).err()?;
            Some(format!("Instance {} was not told, and may still look for the old name: {error}.", synth.id()))
        };
        let untold = self.synths.all().into_iter().filter_map(tell).collect();
        Ok((old, new, untold))
    }

    /// The synths that move when a preset's file does: those that have it loaded, and the song tracks that name it.
    pub(crate) fn followers(&self, entry: &Entry) -> Vec<Snapshot> {
        let Some(path) = entry.path() else { return Vec::new() };
        let is_this_file = |other: &std::path::Path| same_file::is_same_file(other, path).unwrap_or(false);
        let mut synths = self.synths.snapshots();
        synths.retain(|synth| match synth.status().role {
            Role::Track => {
                let named = self.library().find(&synth.status().preset.name);
                named.is_ok_and(|named| named.path().is_some_and(is_this_file))
            }
            _ => synth.follows_its_file() && synth.status().preset.path().is_some_and(is_this_file),
        });
        synths
    }

    fn allow_change(&self, requester: &Requester, followers: &[Snapshot], old: &Preset, new: &Preset) -> Result<()> {
        self.guard_followers(requester, followers, &old.patch, &new.patch)?;
        requester.stop_if_cancelled()
    }
}
