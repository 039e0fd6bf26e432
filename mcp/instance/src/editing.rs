//! Edits, undo and redo. The live sound moves first and the file second, so a slow disk never delays what is heard.

use moondust_engine::{Param, Patch};

use crate::control_state::ControlState;
use crate::error::{Result, refused};
use crate::instance::Instance;
use crate::journal::{Journal, JournalEntry};
use crate::side_effects::SideEffects;
use crate::step::{Action, Applied, Author, Change, Changes, Edit, Step};
use crate::stored_change::StoredChange;

/// Notes are kept by the hundred inside a host, so longer ones are cut.
const NOTE_CHARS: usize = 1_000;
const COMPARE_NOTE: &str = "A/B comparison";

type Undoable = JournalEntry<SideEffects>;

impl Instance {
    /// Sets all the values or none, as one undo step.
    pub fn apply(&self, edit: Edit) -> Result<Applied> {
        if let Some((param, value)) = edit.values.iter().find(|(_, value)| !value.is_finite()) {
            return Err(refused(format!("{} cannot be {value}", param.id())));
        }
        let note: String = edit.note.chars().take(NOTE_CHARS).collect();
        let _disk = edit.save.then(|| self.lock_disk());
        let mut applied = self.change(|control| {
            control.admit(&edit.author)?;
            let before = control.patch.clone();
            let changes = control.set(edit.values.iter().copied());
            let step = control.record_edit(edit.author.clone(), &note, changes);
            Ok(control.applied(before, step))
        })?;
        if edit.save {
            let named = edit.values.iter().map(|&(param, _)| param).collect();
            self.store_edit(&mut applied, named, &edit.author, &note);
        }
        Ok(applied)
    }

    /// Plays the other side of an A/B comparison, as one undo step, which is `None` if the sides are alike.
    pub fn compare_with(&self, other: &Patch, author: Author) -> Result<Applied> {
        self.change(|control| {
            control.admit(&author)?;
            let (before, changes) = (control.patch.clone(), control.set_all(other));
            let step = (!changes.is_empty()).then(|| {
                control.journal.record(author, Action::Compare, COMPARE_NOTE, changes, SideEffects::default())
            });
            Ok(control.applied(before, step))
        })
    }

    /// Takes back the last step, in the live sound and in whatever it was saved to.
    pub fn undo(&self, author: Author) -> Result<Applied> {
        self.undo_or_redo(author, Action::Undo, Journal::undo, "there is nothing to undo")
    }

    pub fn redo(&self, author: Author) -> Result<Applied> {
        self.undo_or_redo(author, Action::Redo, Journal::redo, "there is nothing to redo")
    }

    /// Takes back any one step of the feed. Values that have moved again since stay where they are.
    pub fn revert(&self, step_id: u64, author: Author) -> Result<Applied> {
        if self.next_undo().is_some_and(|step| step.id == step_id) {
            return self.undo(author);
        }
        let _disk = self.lock_disk();
        let (applied, record) = self.change(|control| {
            control.admit(&author)?;
            let record = control.journal.undoable(step_id).ok_or_else(|| refused("that step can no longer be undone"));
            let mut record = reversed(record?);
            record.step.changes.retain(|change| control.patch[change.param] == change.before);
            if record.step.changes.is_empty() {
                return Err(refused("everything that step moved has been moved again since"));
            }
            record.extra.presets.take_if(|(loaded, _)| *loaded != control.preset);
            let before = control.patch.clone();
            record.step = carry_out(control, &record, &author, Action::Undo);
            let step = control.journal.remember(record.step.clone(), record.extra.clone(), Some(step_id));
            Ok((control.applied(before, Some(step)), record))
        })?;
        Ok(self.finish_on_disk(applied, &record, &author, "Undo"))
    }

    /// The step that [`undo`](Self::undo) would take back.
    pub fn next_undo(&self) -> Option<Step> {
        self.control().journal.next_undo().map(|record| record.step.clone())
    }

    pub fn next_redo(&self) -> Option<Step> {
        self.control().journal.next_redo().map(|record| record.step.clone())
    }

    /// The last `count` entries of the feed, oldest first.
    pub fn steps(&self, count: usize) -> Vec<Step> {
        self.caught_up(|control| control.journal.latest(count))
    }

    /// What changed after `point` and by whom, the host's automation included. Point 0 is the start.
    pub fn changes_since(&self, point: u64) -> Changes {
        self.caught_up(|control| control.journal.since(point))
    }

    fn undo_or_redo(
        &self,
        author: Author,
        action: Action,
        next: fn(&mut Journal<SideEffects>) -> Option<Undoable>,
        if_none: &str,
    ) -> Result<Applied> {
        let _disk = self.lock_disk();
        let (applied, record) = self.change(|control| {
            control.admit(&author)?;
            let original = next(&mut control.journal).ok_or_else(|| refused(if_none))?;
            let record = if action == Action::Undo { reversed(&original) } else { original.clone() };
            let before = control.patch.clone();
            carry_out(control, &record, &author, action);
            Ok((control.applied(before, Some(original.step)), record))
        })?;
        Ok(self.finish_on_disk(applied, &record, &author, if action == Action::Undo { "Undo" } else { "Redo" }))
    }

    /// The part of an undo or redo that needs the disk.
    fn finish_on_disk(&self, mut applied: Applied, record: &Undoable, author: &Author, verb: &str) -> Applied {
        if record.extra.presets.is_some() {
            self.adopt_preset();
        }
        if let Some(stored) = &record.extra.stored {
            let note = if record.step.note.is_empty() { verb.into() } else { format!("{verb}: {}", record.step.note) };
            applied.saving = self.store(stored, author, &note).0;
        }
        applied
    }

    /// Stores the values that an edit named, even those that the live sound had already: that is how a value tried
    /// without saving gets kept.
    fn store_edit(&self, applied: &mut Applied, named: Vec<Param>, author: &Author, note: &str) {
        let (saving, stored) = self.store(&StoredChange::wanted(&applied.preset, &applied.after, named), author, note);
        applied.saving = saving;
        let Some(stored) = stored else { return };
        self.change(|control| {
            let step = applied.step.get_or_insert_with(|| {
                control.journal.record(author.clone(), Action::Edit, note, Vec::new(), SideEffects::default())
            });
            if let Some(effects) = control.journal.extra_mut(step.id) {
                effects.stored = Some(stored);
            }
        });
    }
}

fn reversed(record: &Undoable) -> Undoable {
    let mut reversed = record.clone();
    reversed.step.changes = record.step.changes.iter().map(Change::reversed).collect();
    reversed.extra = record.extra.reversed();
    reversed
}

/// Carries out a record in the live sound, and lists that in the feed.
fn carry_out(control: &mut ControlState, record: &Undoable, author: &Author, action: Action) -> Step {
    let changes = control.set(record.step.changes.iter().map(Change::target));
    if let Some((_, preset)) = &record.extra.presets {
        control.preset = preset.clone();
    }
    let action = if record.step.action == Action::Compare { Action::Compare } else { action };
    control.journal.list(author.clone(), action, &record.step.note, changes)
}
