//! Changing a sound by words and goals.

use anyhow::Result;
use moondust_engine::Patch;
use moondust_instance::{Action, Author, Edit, LiveSound, Step};
use moondust_listen::{Audition, Budget, Error, LastStep, ShapeRequest, Shaped, Wish, shape, shape_by_request};

use crate::{Direction, SoundPlace, SoundTarget, Synth, Workspace};

/// The edit that meets the wishes, with what was measured as its note. It holds only the values that the words move,
/// so a knob that is turned meanwhile stays turned.
pub fn shape_live_sound(sound: &LiveSound, wishes: &[Wish], author: Author, budget: &Budget) -> Result<Edit, Error> {
    let LiveSound { patch, status } = sound;
    let shaped = shape(patch, wishes, &Audition::suiting(patch, &status.preset.name, status.tempo_bpm), budget)?;
    let sentences: Vec<&str> = shaped.outcomes.iter().map(|outcome| outcome.text.as_str()).collect();
    Ok(Edit::between(author, patch, &shaped.patch).with_note(sentences.join(" ")))
}

/// The edit that meets a typed wish, and what was measured, on the calling thread alone. `next_undo` is what "a bit
/// more" and "halfway back" refer to. The edit holds only the values that the wish moves.
pub fn wish_on_live_sound(
    sound: &LiveSound,
    next_undo: Option<&Step>,
    mut request: ShapeRequest,
    author: Author,
    budget: &Budget,
) -> Result<(Edit, Shaped), Error> {
    let LiveSound { patch, status } = sound;
    request.last_step = next_undo.and_then(|step| as_last_step(step, patch));
    let audition = Audition::suiting(patch, &status.preset.name, status.tempo_bpm);
    let shaped = shape_by_request(patch, &request, &audition, budget)?;
    Ok((Edit::between(author, patch, &shaped.patch).with_note(&shaped.note), shaped))
}

/// Loading a preset is no step to go on from.
fn as_last_step(step: &Step, now: &Patch) -> Option<LastStep> {
    let before = step.changes.iter().fold(now.clone(), |patch, change| patch.with(change.param, change.before));
    (step.action == Action::Edit && before != *now).then(|| LastStep { before, note: step.note.clone() })
}

impl Workspace {
    /// The request with what only the target knows: its last step, what is automated, and whether the original
    /// Space Dust plays it.
    pub fn request_on(&self, target: &SoundTarget, mut request: ShapeRequest) -> Result<ShapeRequest> {
        request.space_dust_only |= match &target.place {
            SoundPlace::Live(_) => target.is_space_dust(),
            SoundPlace::Preset(entry) => self.followers(entry).iter().any(|it| matches!(it.synth, Synth::SpaceDust(_))),
            SoundPlace::Track(_) => false,
        };
        request.lock.extend(self.automated_params(&target.place).iter().map(|param| param.id().to_owned()));
        request.last_step = match self.last_step(target) {
            Err(why) if request.refers_to_last_step() => return Err(why),
            found => found.unwrap_or_default(),
        };
        Ok(request)
    }

    fn last_step(&self, target: &SoundTarget) -> Result<Option<LastStep>> {
        Ok(match &target.place {
            SoundPlace::Live(synth) => {
                synth.next_step(Direction::Undo)?.and_then(|step| as_last_step(&step, &target.patch))
            }
            SoundPlace::Track(track) => self.last_step_of_track(track, &target.patch)?,
            SoundPlace::Preset(entry) => {
                let stored = self.library().last_step(entry)?;
                stored.map(|(before, note)| LastStep { before: before.patch, note: note.text })
            }
        })
    }

    /// Solves a request on a sound, and changes nothing.
    pub fn shape_target(
        &self,
        target: &SoundTarget,
        request: ShapeRequest,
        audition: &Audition,
        budget: &Budget,
    ) -> Result<Shaped> {
        let mut request = self.request_on(target, request)?;
        request.uses_spare_cores = true;
        Ok(shape_by_request(&target.patch, &request, audition, budget)?)
    }
}
