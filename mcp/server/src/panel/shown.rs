//! What each panel shows. Only patches are kept, and are rendered when the page asks.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use moondust_actions::{Comparison, SoundEdit, SoundTarget};
use moondust_instance::threads::lock;
use moondust_instance::{Candidate, Candidates};
use moondust_listen::{Audio, Audition, Heard, Listener, listen};

/// Older panels of a chat say that they have expired.
const MOST_PANELS: usize = 32;

pub struct Panel {
    pub(super) comparison: Comparison,
    pub(super) audition: Audition,
    /// The sounds are before and after, and not numbered candidates.
    pub(super) is_one_edit: bool,
    /// What a match aimed at. It comes after the sounds that can be kept.
    recording: Option<Audio>,
}

impl Panel {
    pub fn of_candidates(comparison: Comparison, audition: Audition) -> Self {
        Self { comparison, audition, is_one_edit: false, recording: None }
    }

    /// Before and after an edit, whether or not it has been made.
    pub fn of_edit(title: impl Into<String>, target: SoundTarget, edit: SoundEdit, audition: Audition) -> Self {
        let after = edit.values.iter().fold(target.patch.clone(), |patch, &(param, value)| patch.with(param, value));
        let candidates = Candidates::new(title, target.patch.clone(), vec![Candidate::new(after, "", "")]);
        Self { is_one_edit: true, ..Self::of_candidates(Comparison::new(target, candidates, edit), audition) }
    }

    pub fn with_recording(self, recording: Audio) -> Self {
        Self { recording: Some(recording), ..self }
    }

    pub(super) fn sound_count(&self) -> usize {
        1 + self.comparison.candidates.list.len() + usize::from(self.recording.is_some())
    }

    pub(super) fn recording_at(&self, number: usize) -> Option<&Audio> {
        self.recording.as_ref().filter(|_| number + 1 == self.sound_count())
    }

    pub(super) fn hear(&self, number: usize) -> Result<(Heard, Audio)> {
        let Some(recording) = self.recording_at(number) else {
            return Ok(listen(self.comparison.candidates.patch(number)?, &self.audition)?);
        };
        let mut listener = Listener::new(recording.rate_hz)?;
        listener.push(&recording.left, &recording.right);
        Ok((listener.finish()?, recording.clone()))
    }
}

/// The latest panels, by id.
#[derive(Default)]
pub struct Panels(Mutex<VecDeque<(String, Arc<Panel>)>>);

impl Panels {
    /// The id is random, as a chat outlives the server, and an old panel must not act on a new one's sounds.
    pub fn add(&self, panel: Panel) -> String {
        let id = format!("{:016x}", RandomState::new().hash_one(std::process::id()));
        let mut panels = lock(&self.0);
        panels.push_front((id.clone(), Arc::new(panel)));
        panels.truncate(MOST_PANELS);
        id
    }

    pub(super) fn find(&self, id: &str) -> Result<Arc<Panel>> {
        let found = lock(&self.0).iter().find(|(known, _)| known == id).map(|(_, panel)| Arc::clone(panel));
        found.context("These sounds are no longer at hand, as Moondust has restarted or made many others since.")
    }
}
