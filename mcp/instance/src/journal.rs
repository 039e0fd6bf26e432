//! The feed of steps, and the undo and redo stacks.

use std::collections::VecDeque;
use std::time::{Duration, SystemTime};

use moondust_engine::Param;

use crate::step::{Action, Author, Change, Changes, Step};

const FEED_LENGTH: usize = 500;
const UNDO_DEPTH: usize = 200;
/// Host or controller moves closer together than this read as one.
const RUN_GAP: Duration = Duration::from_secs(2);

/// A step that can be undone.
#[derive(Clone, Debug)]
pub struct JournalEntry<T> {
    pub step: Step,
    /// Whatever the journal's owner needs, besides the step's values, to take it back.
    pub extra: T,
    /// The earlier step that this one took back out of turn.
    reverts: Option<u64>,
}

/// The latest steps made to a sound, and which of them are next to be undone and redone. It only keeps the record:
/// its owner moves the values.
pub struct Journal<T> {
    feed: VecDeque<Step>,
    done: VecDeque<JournalEntry<T>>,
    undone: Vec<JournalEntry<T>>,
    last_id: u64,
    /// Steps up to this one have been reported, or are followed by an edit, so later moves are not merged into them.
    sealed_id: u64,
}

impl<T> Default for Journal<T> {
    fn default() -> Self {
        Self { feed: VecDeque::new(), done: VecDeque::new(), undone: Vec::new(), last_id: 0, sealed_id: 0 }
    }
}

impl<T: Clone> Journal<T> {
    /// Adds a step, which is then the next to be undone. Nothing is left to redo.
    pub fn record(&mut self, author: Author, action: Action, note: &str, changes: Vec<Change>, extra: T) -> Step {
        let step = self.list(author, action, note, changes);
        self.remember(step, extra, None)
    }

    /// Adds a step to the feed only.
    pub(crate) fn list(&mut self, author: Author, action: Action, note: &str, changes: Vec<Change>) -> Step {
        let step = self.append(author, action, note, changes);
        self.seal();
        step
    }

    fn append(&mut self, author: Author, action: Action, note: &str, changes: Vec<Change>) -> Step {
        self.last_id += 1;
        let (id, time, note) = (self.last_id, SystemTime::now(), note.to_owned());
        let step = Step { id, time, author, action, note, changes, undone: false, can_undo: false };
        if self.feed.len() == FEED_LENGTH {
            self.feed.pop_front();
        }
        self.feed.push_back(step.clone());
        step
    }

    /// Lists moves that came through the audio thread. Automation would otherwise flood the feed.
    pub(crate) fn list_moves(&mut self, author: Author, changes: Vec<Change>) {
        let now = SystemTime::now();
        let unsealed_runs = self.feed.iter_mut().rev().take_while(|step| step.id > self.sealed_id);
        let mut recent = unsealed_runs.filter(|step| now.duration_since(step.time).is_ok_and(|gap| gap < RUN_GAP));
        match recent.find(|step| step.author == author) {
            Some(run) => {
                run.time = now;
                changes.into_iter().for_each(|change| change.merge_into(&mut run.changes));
            }
            None => drop(self.append(author, Action::Edit, "", changes)),
        }
    }

    /// Makes a listed step the next to be undone. `reverts` is the earlier step that it took back out of turn.
    pub(crate) fn remember(&mut self, step: Step, extra: T, reverts: Option<u64>) -> Step {
        let mut entry = JournalEntry { step, extra, reverts };
        for abandoned in std::mem::take(&mut self.undone) {
            self.flag(abandoned.step.id, true, false);
        }
        if self.done.len() == UNDO_DEPTH
            && let Some(oldest) = self.done.pop_front()
        {
            self.amend(oldest.step.id, |step| step.can_undo = false);
        }
        self.flag_entry(&mut entry, false);
        self.done.push_back(entry.clone());
        entry.step
    }

    pub(crate) fn extra_mut(&mut self, id: u64) -> Option<&mut T> {
        self.done.iter_mut().rev().find(|entry| entry.step.id == id).map(|entry| &mut entry.extra)
    }

    /// Marks the last step as undone, and gives it.
    pub fn undo(&mut self) -> Option<JournalEntry<T>> {
        self.done.pop_back().map(|entry| self.put(entry, true))
    }

    /// Marks the last undone step as done again, and gives it.
    pub fn redo(&mut self) -> Option<JournalEntry<T>> {
        self.undone.pop().map(|entry| self.put(entry, false))
    }

    /// The steps that can be undone, newest first.
    pub(crate) fn done(&self) -> impl Iterator<Item = &JournalEntry<T>> {
        self.done.iter().rev()
    }

    /// The first change of a parameter among the steps after `id` that can be undone.
    pub(crate) fn next_change_mut(&mut self, id: u64, param: Param) -> Option<&mut Change> {
        let later = self.done.iter_mut().filter(|entry| entry.step.id > id);
        later.flat_map(|entry| &mut entry.step.changes).find(|change| change.param == param)
    }

    /// Takes a step off the undo or the redo stack, wherever it lies.
    pub(crate) fn take(&mut self, id: u64) -> Option<JournalEntry<T>> {
        self.amend(id, |step| step.can_undo = false);
        let is_wanted = |entry: &JournalEntry<T>| entry.step.id == id;
        match self.done.iter().position(is_wanted) {
            Some(index) => self.done.remove(index),
            None => Some(self.undone.remove(self.undone.iter().position(is_wanted)?)),
        }
    }

    /// Puts a taken step on the redo stack if it has been undone, and else on the undo stack. Gives it as it now is.
    pub(crate) fn put(&mut self, mut entry: JournalEntry<T>, is_undone: bool) -> JournalEntry<T> {
        self.flag_entry(&mut entry, is_undone);
        if is_undone {
            self.undone.push(entry.clone())
        } else {
            self.done.push_back(entry.clone())
        }
        entry
    }

    pub fn next_undo(&self) -> Option<&JournalEntry<T>> {
        self.done.back()
    }

    pub fn next_redo(&self) -> Option<&JournalEntry<T>> {
        self.undone.last()
    }

    pub(crate) fn undoable(&self, id: u64) -> Option<&JournalEntry<T>> {
        self.done.iter().find(|entry| entry.step.id == id && entry.step.can_undo)
    }

    pub(crate) fn extras_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.done.iter_mut().chain(&mut self.undone).map(|entry| &mut entry.extra)
    }

    /// The steps no longer describe the sound, as when the host restores its state.
    pub(crate) fn forget_undo(&mut self) {
        self.done.clear();
        self.undone.clear();
        self.feed.iter_mut().for_each(|step| step.can_undo = false);
    }

    pub(crate) fn latest(&self, count: usize) -> Vec<Step> {
        self.feed.iter().skip(self.feed.len().saturating_sub(count)).cloned().collect()
    }

    pub(crate) fn point(&self) -> u64 {
        self.last_id
    }

    pub(crate) fn seal(&mut self) {
        self.sealed_id = self.last_id;
    }

    pub(crate) fn since(&mut self, point: u64) -> Changes {
        self.seal();
        Changes {
            steps: self.feed.iter().filter(|step| step.id > point && !step.changes.is_empty()).cloned().collect(),
            point: self.last_id,
            complete: self.feed.front().is_none_or(|oldest| oldest.id - 1 <= point),
        }
    }

    fn flag_entry(&mut self, entry: &mut JournalEntry<T>, undone: bool) {
        (entry.step.undone, entry.step.can_undo) = (undone, !undone);
        self.flag(entry.step.id, undone, !undone);
        if let Some(reverted) = entry.reverts {
            self.flag(reverted, !undone, undone);
        }
    }

    fn flag(&mut self, id: u64, undone: bool, can_undo: bool) {
        self.amend(id, |step| (step.undone, step.can_undo) = (undone, can_undo));
    }

    fn amend(&mut self, id: u64, change: impl FnMut(&mut Step)) {
        let recorded = self.done.iter_mut().map(|entry| &mut entry.step);
        self.feed.iter_mut().chain(recorded).filter(|step| step.id == id).for_each(change);
    }
}
