//! The presets that the musician has starred. Their names are kept in the settings, as factory sounds have no file.

use std::collections::BTreeSet;

use moondust_instance::Instance;
use moondust_presets::{Error, Folders, Settings};

const KEY: &str = "favourites";

/// None while the settings are damaged, which the foot of the window says.
pub fn read(folders: &Folders) -> BTreeSet<String> {
    Settings::new(folders).get(KEY).ok().flatten().unwrap_or_default()
}

/// The stars that were set or taken off in this window. They are no part of the sound, so the instance does not know
/// of them, but Undo and Redo take them in turn with its steps.
#[derive(Default)]
pub struct StarHistory {
    done: Vec<StarChange>,
    undone: Vec<StarChange>,
    /// Grows with every change of the favourites.
    pub revision: u64,
}

pub struct StarChange {
    pub preset: String,
    is_starred: bool,
    /// The instance's step that it came after.
    after_step: Option<u64>,
}

impl StarHistory {
    pub fn toggle(&mut self, instance: &Instance, preset: &str) -> Result<(), Error> {
        let is_starred = !read(instance.folders()).contains(preset);
        self.mark(instance.folders(), preset, is_starred)?;
        self.done.push(StarChange { preset: preset.into(), is_starred, after_step: last_step(instance) });
        self.forget_undone();
        Ok(())
    }

    pub fn next_undo(&self, instance: &Instance) -> Option<&StarChange> {
        self.done.last().filter(|change| change.after_step == last_step(instance))
    }

    pub fn next_redo(&self, instance: &Instance) -> Option<&StarChange> {
        self.undone.last().filter(|change| change.after_step == last_step(instance))
    }

    /// What happened, or `None` if it is the instance's turn.
    pub fn undo(&mut self, instance: &Instance) -> Option<Result<String, Error>> {
        self.next_undo(instance)?;
        let change = self.done.pop()?;
        let outcome = self.mark(instance.folders(), &change.preset, !change.is_starred);
        self.undone.push(change);
        Some(outcome)
    }

    pub fn redo(&mut self, instance: &Instance) -> Option<Result<String, Error>> {
        self.next_redo(instance)?;
        let change = self.undone.pop()?;
        let outcome = self.mark(instance.folders(), &change.preset, change.is_starred);
        self.done.push(change);
        Some(outcome)
    }

    pub fn forget_undone(&mut self) {
        self.undone.clear();
    }

    pub fn rename(&mut self, folders: &Folders, from: &str, to: &str) -> Result<(), Error> {
        let changes = self.done.iter_mut().chain(&mut self.undone);
        changes.filter(|change| change.preset == from).for_each(|change| change.preset = to.into());
        let mut names = read(folders);
        if !names.remove(from) {
            return Ok(());
        }
        names.insert(to.into());
        Settings::new(folders).set(KEY, &names)
    }

    fn mark(&mut self, folders: &Folders, preset: &str, is_starred: bool) -> Result<String, Error> {
        let mut names = read(folders);
        _ = if is_starred { names.insert(preset.into()) } else { names.remove(preset) };
        Settings::new(folders).set(KEY, &names)?;
        self.revision += 1;
        Ok(format!("{preset} is {} a favourite", if is_starred { "now" } else { "no longer" }))
    }
}

fn last_step(instance: &Instance) -> Option<u64> {
    instance.next_undo().map(|step| step.id)
}
