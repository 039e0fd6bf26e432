//! Finds an editable patch that sounds like a recording of one note.

mod evaluator;
mod extras;
mod knobs;
mod levels;
mod loss;
mod moves;
mod partials;
mod recording;
mod report;
mod search;
mod signs;
mod slopes;
mod starts;
#[cfg(test)]
mod tests;

use moondust_engine::{Param, Patch, Section};
use moondust_score::DEFAULT_TEMPO_BPM;

use crate::{Audio, Audition};
use evaluator::Evaluator;
use moves::Mutator;
pub use recording::Recording;

/// Past this distance a match is at best a likeness. With an obstacle that explains it, less is enough.
const BEYOND_DB: f32 = 6.0;
const BEYOND_WITH_OBSTACLE_DB: f32 = 3.5;
/// A poor match from a shorter search than this says nothing about the synth.
const FAIR_RENDERS: usize = 1_000;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// Named patches to start from, likeliest first. If there are none, the search starts from `base` alone.
    pub starts: Vec<(String, Patch)>,
    /// Gives the locked sections, and the settings for how keys are played.
    pub base: Patch,
    pub locked: Vec<Section>,
    /// Locks every parameter that the original Space Dust lacks.
    pub space_dust_only: bool,
    /// The key that should play the recording's pitch. Found from the recording if absent.
    pub key: Option<u8>,
    /// For synced LFOs and delays.
    pub tempo_bpm: f64,
}

impl Default for Request {
    fn default() -> Self {
        Request {
            starts: Vec::new(),
            base: Patch::default(),
            locked: Vec::new(),
            space_dust_only: false,
            key: None,
            tempo_bpm: DEFAULT_TEMPO_BPM,
        }
    }
}

impl Request {
    fn locks(&self, param: Param) -> bool {
        self.locked.contains(&param.section()) || (self.space_dust_only && param.is_added())
    }
}

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    pub renders: usize,
    /// The least so far; infinite before the first render.
    pub distance_db: f32,
}

/// A patch, and how it has to be played to sound like the recording.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Candidate {
    pub patch: Patch,
    pub key: u8,
    pub hold_s: f32,
    /// The mean difference in level from the recording, over time and frequency.
    pub distance_db: f32,
}

impl Candidate {
    /// The note that it was matched on.
    pub fn audition(&self, tempo_bpm: f64) -> Audition {
        Audition::note(self.key, self.hold_s, tempo_bpm)
    }
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Matched {
    pub best: Candidate,
    /// `best`, played as long as the recording.
    pub audio: Audio,
    /// The nearest starting point, tuned and levelled to the recording. Its name is empty if it is the base patch.
    pub start: Candidate,
    pub start_name: String,
    pub renders: usize,
    /// Why the sound is beyond this synth, if it is.
    pub beyond: Option<String>,
}

/// Searches on all cores, at a low priority, and returns the best patch found.
///
/// `pace` is called often, from any thread. It answers with the share of the budget that is spent, in whatever the
/// caller counts; 1 or more stops the search at once.
pub fn match_recording(recording: &Recording, request: &Request, pace: &(dyn Fn(Progress) -> f32 + Sync)) -> Matched {
    let key = request.key.unwrap_or(recording.key()).min(127);
    let mut evaluator = Evaluator::new(recording, key, request, pace);
    let donors = request.starts.iter().map(|(_, patch)| patch).collect();
    let outcome = search::search(
        &mut evaluator,
        &mut Mutator { recording, signs: &signs::Signs::of(recording), key, donors, rng: fastrand::Rng::with_seed(1) },
    );
    let candidate = |trial: &evaluator::Evaluation| Candidate {
        patch: trial.sound.patch.clone(),
        key,
        hold_s: trial.sound.hold_s.min(recording.seconds()),
        distance_db: trial.distance_db,
    };
    let beyond = match (recording.obstacle(), outcome.best.distance_db) {
        (Some(obstacle), BEYOND_WITH_OBSTACLE_DB..) => Some(format!("{obstacle}; only a single note can be matched")),
        (None, BEYOND_DB..) if evaluator.renders() >= FAIR_RENDERS => {
            Some("no patch that was found comes close".to_owned())
        }
        _ => None,
    };
    Matched {
        best: candidate(&outcome.best),
        audio: evaluator.render(&outcome.best.sound),
        start: candidate(&outcome.start),
        start_name: outcome.start_name.to_owned(),
        renders: evaluator.renders(),
        beyond,
    }
}
