//! Edits. The live sound moves first and the file second, so a slow disk never delays what is heard.

use moondust_engine::Patch;
use moondust_engine::groups::MACROS;

use crate::error::{Result, refused};
use crate::instance::Instance;
use crate::side_effects::SideEffects;
use crate::step::{Action, Applied, Author, Changes, Edit, Step};
use crate::stored_change::StoredChange;

/// Notes are kept by the hundred inside a host, so longer ones are cut.
const NOTE_CHARS: usize = 1_000;
const MACRO_NAME_CHARS: usize = 40;
const COMPARE_NOTE: &str = "A/B comparison";

impl Instance {
    /// Sets all the values or none, as one undo step.
    pub fn apply(&self, edit: Edit) -> Result<Applied> {
        self.apply_with_macro_names(edit, &[])
    }

    /// The same, and in the same step gives names to macros, which count from 0. An empty name takes one away.
    pub fn apply_with_macro_names(&self, edit: Edit, names: &[(usize, String)]) -> Result<Applied> {
        let names: Vec<_> = names.iter().map(|(index, name)| checked_name(*index, name)).collect::<Result<_>>()?;
        if let Some((param, value)) = edit.values.iter().find(|(_, value)| !value.is_finite()) {
            return Err(refused(format!("{} cannot be {value}", param.id())));
        }
        let note: String = edit.note.chars().take(NOTE_CHARS).collect();
        let _disk = edit.save.then(|| self.lock_disk());
        let mut applied = self.change(|control| {
            control.admit(&edit.author)?;
            let before = control.patch.clone();
            let changes = control.set(edit.values.iter().copied());
            let effects =
                SideEffects { macro_names: control.name_macros(names.iter().copied()), ..SideEffects::default() };
            let step = control.record_edit(edit.author.clone(), &note, changes, effects);
            Ok(control.applied(before, step))
        })?;
        if edit.save {
            let named = edit.values.iter().map(|&(param, _)| param).collect();
            let wanted = StoredChange::wanted(&applied.preset, &applied.after, named).with_macro_names(names);
            self.store_edit(&mut applied, &wanted, &edit.author, &note);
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

    /// The last `count` entries of the feed, oldest first.
    pub fn steps(&self, count: usize) -> Vec<Step> {
        self.caught_up(|control| control.journal.latest(count))
    }

    /// What changed after `point` and by whom, the host's automation included. Point 0 is the start.
    pub fn changes_since(&self, point: u64) -> Changes {
        self.caught_up(|control| control.journal.since(point))
    }

    /// Stores the values that an edit named, even those that the live sound had already: that is how a value tried
    /// without saving gets kept.
    pub(crate) fn store_edit(&self, applied: &mut Applied, wanted: &StoredChange, author: &Author, note: &str) {
        let (saving, stored) = self.store(wanted, author, note);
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

fn checked_name(index: usize, name: &str) -> Result<(usize, &str)> {
    let name = name.trim();
    if index >= MACROS.len() {
        return Err(refused(format!("there are {} macros, counted from 0, so none is number {index}", MACROS.len())));
    }
    if name.chars().count() > MACRO_NAME_CHARS || name.contains(char::is_control) {
        return Err(refused(format!("a macro's name is one line of at most {MACRO_NAME_CHARS} characters")));
    }
    Ok((index, name))
}
