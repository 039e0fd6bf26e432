//! Sounds that were laid side by side for the musician, who may keep one or undo it long afterwards.

use anyhow::{Result, bail, ensure};
use moondust_instance::Candidates;

use crate::{Direction, Requester, SoundEdit, SoundPlace, SoundTarget, TargetChange, Workspace};

/// A sound and what could take its place: a set of variations, or the one result of shaping, matching or morphing.
pub struct Comparison {
    target: SoundTarget,
    pub candidates: Candidates,
    /// How a candidate is kept. Its values are the candidate's own.
    keeping: SoundEdit,
}

/// How the sound stands to a comparison now.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ComparisonState {
    /// The number of the one that it is set to, where 0 is the original. `None` if it has moved on from them all.
    pub current: Option<usize>,
    /// The last step was the one that chose it.
    pub can_undo: bool,
}

impl Comparison {
    /// An empty note in `keeping` stands for each candidate's own.
    pub fn new(target: SoundTarget, candidates: Candidates, keeping: SoundEdit) -> Self {
        Self { target, candidates, keeping }
    }

    pub fn label(&self) -> &str {
        &self.target.label
    }
}

impl Workspace {
    pub fn comparison_state(&self, comparison: &Comparison) -> Result<ComparisonState> {
        state_on(&self.read_again(&comparison.target)?, &comparison.candidates)
    }

    /// Makes one of them the sound, as one undo step.
    pub fn keep_compared(&self, requester: &Requester, comparison: &Comparison, number: usize) -> Result<TargetChange> {
        let Comparison { target, candidates, keeping } = comparison;
        if let SoundPlace::Live(earlier) = &target.place {
            let _turn = self.synths.take_turn();
            let synth = earlier.still_on_its_preset()?;
            // Those that are still on offer may have been tried, and share that step.
            if self.candidates(&synth).is_ok_and(|offered| offered == *candidates) {
                return Ok(TargetChange::Live(self.keep_candidate(requester, &synth, number, keeping.save)?.into()));
            }
        }
        let mut edit = SoundEdit { values: candidates.values(number)?, ..keeping.clone() };
        if number == 0 {
            edit.macro_names.clear();
        }
        if number == 0 || edit.note.is_empty() {
            edit.note = candidates.note(number);
        }
        self.change_target(requester, target, edit)
    }

    /// Takes back the step that chose one of them, and never another.
    pub fn undo_compared(&self, requester: &Requester, comparison: &Comparison) -> Result<TargetChange> {
        let turn = self.synths.take_turn();
        let now = self.read_again(&comparison.target)?;
        let state = state_on(&now, &comparison.candidates)?;
        ensure!(state.current != Some(0), "The sound is as it was, so there is nothing to undo.");
        if !state.can_undo {
            bail!("The sound has been changed again since, so this is no longer its last step. Nothing changed.");
        }
        if let SoundPlace::Live(synth) = &now.place {
            return Ok(TargetChange::Live(self.step_sound(requester, synth, Direction::Undo)?.into()));
        }
        drop(turn);
        self.keep_compared(requester, comparison, 0)
    }
}

fn state_on(now: &SoundTarget, candidates: &Candidates) -> Result<ComparisonState> {
    let current = candidates.playing(&now.patch);
    let mut can_undo = current.is_some_and(|number| number > 0);
    if let SoundPlace::Live(synth) = &now.place {
        let changes = synth.next_step(Direction::Undo)?.map(|step| step.changes).unwrap_or_default();
        can_undo &= changes.iter().any(|change| candidates.params().any(|param| param == change.param));
    }
    Ok(ComparisonState { current, can_undo })
}
