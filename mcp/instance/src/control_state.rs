//! Everything about an instance that the audio thread does not see. It lives under one lock, held only briefly.

use std::collections::BTreeMap;
use std::time::SystemTime;

use moondust_engine::{Param, Patch, Tuning};
use moondust_score::Scale;

use crate::audio::AudioLink;
use crate::error::{Result, refused};
use crate::journal::Journal;
use crate::newer_state::NewerState;
use crate::side_effects::SideEffects;
use crate::status::{LoadedPreset, MacroNames, Options, PresetSource};
use crate::step::{Action, Applied, Author, Change, Saving, Step};
use crate::trial::Trial;

/// The parts of an instance that can fail while the rest carries on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Subsystem {
    Socket,
    Worker,
    PresetFile,
    Publishing,
    Settings,
    Controllers,
    State,
}

#[derive(Default)]
pub(crate) struct ControlState {
    /// The store's values as the journal last saw them.
    pub patch: Patch,
    pub journal: Journal<SideEffects>,
    pub preset: LoadedPreset,
    /// The loaded preset as last read or written, to tell whether there are unsaved changes.
    pub stored_patch: Patch,
    pub macro_names: MacroNames,
    pub stored_macro_names: MacroNames,
    /// Changed only by [`set_scale`](Self::set_scale).
    pub scale: Option<Scale>,
    pub options: Options,
    pub editor_settings: String,
    /// A restored state brought its own MIDI controllers, which the remembered ones must not replace.
    pub has_own_bindings: bool,
    pub host: String,
    pub track: Option<String>,
    pub last_touched: Option<SystemTime>,
    pub problems: BTreeMap<Subsystem, String>,
    pub newer_state: NewerState,
    pub trial: Option<Trial>,
    /// Values still to be written to the store, as one batch.
    pub unwritten: Vec<(Param, f32)>,
    /// A tuning still to be sent to the audio thread.
    pub unsent_tuning: Option<Tuning>,
    /// The host has yet to hear that the macros' names or the scale have changed.
    pub has_unreported_state: bool,
    /// Values that the host has yet to hear of: those that were edited, and those that a controller moved.
    pub unreported: Vec<Param>,
    pub unreported_by_controller: Vec<Param>,
}

impl ControlState {
    /// Lists what the host and learned controllers have moved since the last look. Says whether anything had.
    pub fn catch_up(&mut self, link: &AudioLink) -> bool {
        let now = link.store.snapshot();
        let moves = Change::between(&self.patch, &now);
        if moves.is_empty() {
            return false;
        }
        let (learned, automated): (Vec<_>, Vec<_>) =
            moves.into_iter().partition(|change| link.controllers.take_move(change.param));
        let host = if self.preset.source == PresetSource::Song {
            // A track's host is its song's file, so these are stored already.
            automated.iter().for_each(|change| self.stored_patch.set(change.param, change.after));
            Author::File
        } else {
            self.last_touched = Some(SystemTime::now());
            Author::Host
        };
        self.unreported_by_controller.extend(learned.iter().map(|change| change.param));
        for (author, changes) in [(host, automated), (Author::Controller, learned)] {
            if !changes.is_empty() {
                self.journal.list_moves(author, changes);
            }
        }
        self.patch = now;
        true
    }

    /// Lets an author in, or not.
    pub fn admit(&mut self, author: &Author) -> Result<()> {
        match author {
            Author::Assistant(_) if self.options.refuse_outside_edits => {
                return Err(refused(
                    "the musician has set this instance to refuse outside edits; the switch is in its window",
                ));
            }
            Author::Editor => self.last_touched = Some(SystemTime::now()),
            _ => {}
        }
        Ok(())
    }

    /// Moves values in the live sound, and gives those that were not there already.
    pub fn set(&mut self, values: impl IntoIterator<Item = (Param, f32)>) -> Vec<Change> {
        let before = self.patch.clone();
        values.into_iter().for_each(|(param, value)| self.patch.set(param, value));
        let changes = Change::between(&before, &self.patch);
        self.unwritten.extend(changes.iter().map(Change::target));
        self.unreported.extend(changes.iter().map(|change| change.param));
        changes
    }

    pub fn set_all(&mut self, patch: &Patch) -> Vec<Change> {
        self.set(Param::ALL.map(|param| (param, patch[param])))
    }

    /// Gives the names before and after, if any changed.
    pub fn name_macros<'a>(
        &mut self,
        names: impl IntoIterator<Item = (usize, &'a str)>,
    ) -> Option<(MacroNames, MacroNames)> {
        let before = self.macro_names.clone();
        names.into_iter().for_each(|(index, name)| self.macro_names[index] = name.into());
        self.has_unreported_state |= before != self.macro_names;
        (before != self.macro_names).then(|| (before, self.macro_names.clone()))
    }

    /// Gives the scales before and after, if they differ.
    pub fn set_scale(&mut self, scale: Option<Scale>) -> Option<(Option<Scale>, Option<Scale>)> {
        (scale != self.scale).then(|| {
            self.unsent_tuning = Some(scale.as_ref().map(Scale::tuning).unwrap_or_default());
            self.has_unreported_state = true;
            (std::mem::replace(&mut self.scale, scale.clone()), scale)
        })
    }

    /// A song has no place for the macros' names, so on a track they are never unsaved.
    pub fn is_unsaved(&self) -> bool {
        self.patch != self.stored_patch
            || self.macro_names != self.stored_macro_names && self.preset.source != PresetSource::Song
    }

    /// Makes an undo step of changes that have been set, if there are any.
    pub fn record_edit(
        &mut self,
        author: Author,
        note: &str,
        changes: Vec<Change>,
        effects: SideEffects,
    ) -> Option<Step> {
        (!changes.is_empty() || effects.reach_the_sound())
            .then(|| self.journal.record(author, Action::Edit, note, changes, effects))
    }

    /// The outcome of a call that has stored nothing so far.
    pub fn applied(&self, before: Patch, step: Option<Step>) -> Applied {
        Applied { before, after: self.patch.clone(), step, saving: Saving::NotAsked, preset: self.preset.clone() }
    }
}
