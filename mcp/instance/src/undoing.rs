//! Undo and redo, in the live sound and in whatever a step was saved to.
//!
//! Neither ever writes over a value that someone has changed in the file since.

use moondust_engine::{Param, Patch};

use crate::control_state::ControlState;
use crate::error::{Result, refused};
use crate::instance::Instance;
use crate::journal::JournalEntry;
use crate::side_effects::SideEffects;
use crate::status::indexed;
use crate::step::{Action, Applied, Author, Change, Step};
use crate::stored_change::changed_since;

type Undoable = JournalEntry<SideEffects>;

impl Instance {
    /// Takes back the last step. An assistant's undo passes over edits of the preset's file, which may have been typed
    /// by hand, and leaves the values that those set.
    pub fn undo(&self, author: Author) -> Result<Applied> {
        self.undo_or_redo(author, Action::Undo)
    }

    pub fn redo(&self, author: Author) -> Result<Applied> {
        self.undo_or_redo(author, Action::Redo)
    }

    /// Takes back any one step of the feed. Values that have moved again since stay where they are.
    pub fn revert(&self, step_id: u64, author: Author) -> Result<Applied> {
        if self.next_undo().is_some_and(|step| step.id == step_id) {
            return self.undo(author);
        }
        let _disk = self.lock_disk();
        let (applied, entry) = self.change(|control| {
            control.admit(&author)?;
            let entry = control.journal.undoable(step_id).ok_or_else(|| refused("that step can no longer be undone"));
            let mut entry = reversed(entry?);
            entry.step.changes.retain(|change| control.patch[change.param] == change.before);
            if entry.step.changes.is_empty() && entry.extra.macro_names.is_none() && entry.extra.scales.is_none() {
                return Err(refused("everything that step moved has been moved again since"));
            }
            entry.extra.presets.take_if(|(loaded, _)| *loaded != control.preset);
            let before = control.patch.clone();
            entry.step = carry_out(control, &entry, &author, Action::Undo);
            let step = control.journal.remember(entry.step.clone(), entry.extra.clone(), Some(step_id));
            Ok((control.applied(before, Some(step)), entry))
        })?;
        Ok(self.finish_on_disk(applied, &entry, &author, "Undo"))
    }

    /// The step that the musician's [`undo`](Self::undo) would take back.
    pub fn next_undo(&self) -> Option<Step> {
        self.control().journal.next_undo().map(|entry| entry.step.clone())
    }

    pub(crate) fn assistants_next_undo(&self) -> Option<Step> {
        self.control().journal.done().map(|entry| &entry.step).find(|step| !is_file_edit(step)).cloned()
    }

    pub fn next_redo(&self) -> Option<Step> {
        self.control().journal.next_redo().map(|entry| entry.step.clone())
    }

    fn undo_or_redo(&self, author: Author, action: Action) -> Result<Applied> {
        let _disk = self.lock_disk();
        let song = self.0.song_writer.as_ref().and_then(|writer| writer.stored());
        let is_undo = action == Action::Undo;
        let oriented = |entry: &Undoable| if is_undo { reversed(entry) } else { entry.clone() };
        let (applied, entry) = self.change(|control| {
            control.admit(&author)?;
            let (mut original, mut typed) =
                if is_undo { take_last_step(control, &author)? } else { (take_undone_step(control)?, Vec::new()) };
            typed.extend(changed_in_song(&oriented(&original), song.as_ref()));
            leave_out(&mut original, &typed)?;
            let (entry, before) = (oriented(&original), control.patch.clone());
            let step = control.journal.put(original, is_undo).step;
            carry_out(control, &entry, &author, action);
            Ok((control.applied(before, Some(step)), entry))
        })?;
        Ok(self.finish_on_disk(applied, &entry, &author, if is_undo { "Undo" } else { "Redo" }))
    }

    fn finish_on_disk(&self, mut applied: Applied, entry: &Undoable, author: &Author, verb: &str) -> Applied {
        if entry.extra.presets.is_some() {
            self.adopt_preset();
        }
        if let Some(stored) = &entry.extra.stored {
            let note = if entry.step.note.is_empty() { verb.into() } else { format!("{verb}: {}", entry.step.note) };
            applied.saving = self.store(stored, author, &note).0;
        }
        applied
    }
}

fn is_file_edit(step: &Step) -> bool {
    step.author == Author::File && step.action == Action::Edit
}

/// The step to undo, and the values that edits of the file have set since.
fn take_last_step(control: &mut ControlState, author: &Author) -> Result<(Undoable, Vec<Param>)> {
    let is_passed_over = |step: &Step| matches!(author, Author::Assistant(_)) && is_file_edit(step);
    let steps = || control.journal.done().map(|entry| &entry.step);
    let file_edits: Vec<Step> = steps().take_while(|step| is_passed_over(step)).cloned().collect();
    let id = steps().nth(file_edits.len()).map(|step| step.id);
    let mut entry = id.and_then(|id| control.journal.take(id)).ok_or_else(|| match file_edits.is_empty() {
        true => refused("there is nothing to undo"),
        false => refused("there is nothing to undo but edits of the preset's file, which its history takes back"),
    })?;
    if entry.extra.presets.is_none() {
        // Undoing an edit of the file later must not bring back a value that this step had set.
        for change in &entry.step.changes {
            if let Some(typed) = control.journal.next_change_mut(entry.step.id, change.param) {
                typed.before = change.before;
            }
        }
        return Ok((entry, file_edits.iter().flat_map(|step| &step.changes).map(|change| change.param).collect()));
    }
    // The preset that was edited is about to be unloaded. Its edits leave with it, and stay in its file.
    let names_before = entry.extra.macro_names.take().or_else(|| {
        file_edits.iter().rev().find_map(|step| control.journal.undoable(step.id)?.extra.macro_names.clone())
    });
    entry.extra.macro_names = names_before.map(|(before, _)| (before, control.macro_names.clone()));
    for step in file_edits.into_iter().rev() {
        control.journal.take(step.id);
        step.changes.into_iter().for_each(|change| change.merge_into(&mut entry.step.changes));
    }
    Ok((entry, Vec::new()))
}

fn take_undone_step(control: &mut ControlState) -> Result<Undoable> {
    let id = control.journal.next_redo().map(|entry| entry.step.id);
    id.and_then(|id| control.journal.take(id)).ok_or_else(|| refused("there is nothing to redo"))
}

/// The values that `entry` would write to a song, but which are no longer there as it expects them.
fn changed_in_song(entry: &Undoable, song: Option<&Patch>) -> Vec<Param> {
    let (Some(stored), Some(song)) = (&entry.extra.stored, song) else { return Vec::new() };
    let is_changed = |param: &Param| stored.before.as_ref().is_some_and(|known| known.patch[*param] != song[*param]);
    stored.params.iter().copied().filter(is_changed).collect()
}

/// Takes these values out of a step, and refuses if that leaves it nothing to do.
fn leave_out(entry: &mut Undoable, typed: &[Param]) -> Result<()> {
    let mut left_out: Vec<Param> =
        entry.step.changes.extract_if(.., |change| typed.contains(&change.param)).map(|change| change.param).collect();
    if let Some(stored) = &mut entry.extra.stored {
        left_out.extend(stored.params.extract_if(.., |param| typed.contains(param)));
    }
    entry.extra.stored.take_if(|stored| stored.params.is_empty() && stored.macros.is_empty());
    if left_out.is_empty()
        || !entry.step.changes.is_empty()
        || entry.extra.stored.is_some()
        || entry.extra.reach_the_sound()
    {
        return Ok(());
    }
    left_out.sort();
    left_out.dedup();
    Err(refused(format!("{}; that step is now passed over", changed_since(&left_out))))
}

fn reversed(entry: &Undoable) -> Undoable {
    let mut reversed = entry.clone();
    reversed.step.changes = entry.step.changes.iter().map(Change::reversed).collect();
    reversed.extra = entry.extra.reversed();
    reversed
}

/// Carries out a step in the live sound, and lists that in the feed.
fn carry_out(control: &mut ControlState, entry: &Undoable, author: &Author, action: Action) -> Step {
    let changes = control.set(entry.step.changes.iter().map(Change::target));
    if let Some((_, preset)) = &entry.extra.presets {
        control.preset = preset.clone();
    }
    if let Some((from, to)) = &entry.extra.macro_names {
        // A name that has been changed again since stays, unless its whole preset goes.
        let is_ours =
            |&(index, _): &(usize, &str)| entry.extra.presets.is_some() || control.macro_names[index] == from[index];
        let names: Vec<_> = indexed(to).filter(is_ours).collect();
        control.name_macros(names);
    }
    if let Some((_, scale)) = &entry.extra.scales {
        control.set_scale(scale.clone());
    }
    let action = if entry.step.action == Action::Compare { Action::Compare } else { action };
    control.journal.list(author.clone(), action, &entry.step.note, changes)
}
