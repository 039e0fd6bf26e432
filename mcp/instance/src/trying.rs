//! Trying candidates on the live sound. Each try replaces the undo step of the one before, and only keeping writes.

use std::sync::Arc;

use crate::candidates::Candidates;
use crate::control_state::ControlState;
use crate::error::{Result, refused};
use crate::instance::Instance;
use crate::side_effects::SideEffects;
use crate::step::{Action, Applied, Author, Change};
use crate::stored_change::StoredChange;
use crate::trial::Trial;

const MOST_CANDIDATES: usize = 8;
const MOST_TEXT_CHARS: usize = 1_000;

impl Instance {
    /// What is on offer for the loaded preset. The offer outlasts a keep, so that another can still be chosen.
    pub fn candidates(&self) -> Option<Arc<Candidates>> {
        current_trial(&mut self.control()).map(|trial| trial.candidates.clone())
    }

    /// Whether the last step is a try that has not been kept.
    pub fn is_trying(&self) -> bool {
        has_open_step(&mut self.control())
    }

    /// Replaces what is on offer, or with `None` withdraws it. The sound stays as it is.
    pub fn offer_candidates(&self, candidates: Option<Candidates>, author: Author) -> Result<()> {
        candidates.iter().try_for_each(check)?;
        self.change(|control| {
            control.admit(&author)?;
            // Candidates that go on from a tried one share its step.
            let earlier = control.trial.take().filter(|trial| trial.is_for(&control.preset));
            let (open_step, unkept) = earlier.map(|trial| (trial.open_step, trial.unkept)).unwrap_or_default();
            let preset = control.preset.clone();
            control.trial = candidates.map(|it| Trial { candidates: Arc::new(it), preset, open_step, unkept });
            Ok(())
        })
    }

    /// Plays a candidate, or with 0 the original, and writes nothing.
    pub fn try_candidate(&self, number: usize, author: Author) -> Result<Applied> {
        self.change(|control| play(control, number, &author))
    }

    /// Plays it and makes its step final. With `save` it is also written to the loaded preset or the song.
    pub fn keep_candidate(&self, number: usize, save: bool, author: Author) -> Result<Applied> {
        let _disk = save.then(|| self.lock_disk());
        let (mut applied, unkept, note) = self.change(|control| {
            let applied = play(control, number, &author)?;
            let trial = needed_trial(control)?;
            trial.open_step = None;
            Ok((applied, std::mem::take(&mut trial.unkept), trial.candidates.note(number)))
        })?;
        if save && !unkept.is_empty() {
            let wanted = StoredChange::wanted(&applied.preset, &applied.after, unkept.into_iter().collect());
            self.store_edit(&mut applied, &wanted, &author, &note);
        }
        Ok(applied)
    }
}

fn check(candidates: &Candidates) -> Result<()> {
    let texts = candidates.list.iter().flat_map(|it| [&it.label, &it.account]).chain([&candidates.title]);
    if !(1..=MOST_CANDIDATES).contains(&candidates.list.len()) {
        return Err(refused(format!("an offer has from 1 to {MOST_CANDIDATES} candidates")));
    }
    if texts.into_iter().any(|text| text.chars().count() > MOST_TEXT_CHARS) {
        return Err(refused(format!("each text of an offer has at most {MOST_TEXT_CHARS} characters")));
    }
    Ok(())
}

fn current_trial(control: &mut ControlState) -> Option<&mut Trial> {
    control.trial.as_mut().filter(|trial| trial.is_for(&control.preset))
}

fn needed_trial(control: &mut ControlState) -> Result<&mut Trial> {
    current_trial(control).ok_or_else(|| refused("there are no candidates for the sound that is loaded"))
}

fn has_open_step(control: &mut ControlState) -> bool {
    let last = control.journal.next_undo().map(|entry| entry.step.id);
    last.is_some() && current_trial(control).is_some_and(|trial| trial.open_step == last)
}

fn play(control: &mut ControlState, number: usize, author: &Author) -> Result<Applied> {
    control.admit(author)?;
    let candidates = needed_trial(control)?.candidates.clone();
    let before = control.patch.clone();
    let moved = control.set(candidates.values(number)?);

    // A try that other steps have followed stays, as those were made on top of it.
    let replaced = has_open_step(control).then(|| control.journal.undo()).flatten().map(|entry| entry.step);
    if let Some(step) = &replaced {
        let taken_back = step.changes.iter().map(Change::reversed).collect();
        control.journal.list(author.clone(), Action::Undo, &step.note, taken_back);
    }
    let mut changes = replaced.map(|step| step.changes).unwrap_or_default();
    moved.iter().for_each(|change| change.merge_into(&mut changes));
    let step = control.record_edit(author.clone(), &candidates.note(number), changes, SideEffects::default());

    let trial = needed_trial(control)?;
    trial.open_step = step.as_ref().map(|step| step.id).or(trial.open_step);
    trial.unkept.extend(moved.iter().map(|change| change.param));
    Ok(control.applied(before, step))
}
