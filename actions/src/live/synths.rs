//! All the synths within reach, and which of them is the current sound.

use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::{Context, Result, bail};
use moondust_instance::threads::lock;
use moondust_instance::{AudioOutput, Directory, Role, Status};
use moondust_presets::Folders;

use super::built_in::BuiltInSynth;
use super::choice;
use super::space_dust::SpaceDust;
use super::synth::{BUILT_IN, SPACE_DUST, Snapshot, SoundChange, Synth};
use crate::text::paragraphs;

/// What `instance` takes to drop the conversation's choice.
const AUTOMATIC: &str = "auto";

pub struct Synths {
    pub(crate) built_in: Arc<BuiltInSynth>,
    directory: Arc<Directory>,
    original: Arc<SpaceDust>,
    conversation: Mutex<Conversation>,
    turn: Arc<Mutex<()>>,
}

#[derive(Default)]
struct Conversation {
    chosen: Option<String>,
    last_changed: Option<String>,
}

/// The plugins, apps and song tracks that are running.
#[derive(Clone)]
#[non_exhaustive]
pub struct Survey {
    pub running: Vec<Snapshot>,
    /// The id of each that did not answer, and why.
    pub silent: Vec<(String, String)>,
}

impl Synths {
    pub(crate) fn new(folders: &Folders, output: Arc<dyn AudioOutput>) -> Self {
        Synths {
            built_in: Arc::new(BuiltInSynth::new(folders, output)),
            directory: Arc::new(Directory::new(folders)),
            original: Arc::new(SpaceDust::new(folders)),
            conversation: Mutex::default(),
            turn: Arc::default(),
        }
    }

    pub(crate) fn for_new_conversation(&self) -> Self {
        Synths {
            built_in: Arc::clone(&self.built_in),
            directory: Arc::clone(&self.directory),
            original: Arc::clone(&self.original),
            conversation: Mutex::default(),
            turn: Arc::clone(&self.turn),
        }
    }

    /// Held from reading a sound to changing it, so that calls sent side by side each build on the other's result.
    pub fn take_turn(&self) -> MutexGuard<'_, ()> {
        lock(&self.turn)
    }

    /// The current sound. Naming an instance also chooses it for the rest of the conversation.
    pub fn current(&self, instance: Option<String>) -> Result<Snapshot> {
        self.current_among(instance, &|| self.survey())
    }

    /// The same, for a caller that has a survey already.
    pub fn current_among(&self, instance: Option<String>, survey: &dyn Fn() -> Survey) -> Result<Snapshot> {
        match instance.as_deref().map(str::trim) {
            Some(wanted) if wanted.eq_ignore_ascii_case(AUTOMATIC) => {
                *lock(&self.conversation) = Conversation::default()
            }
            Some(wanted) => {
                let snapshot = self.with_id(wanted).map_or_else(|| self.named(wanted, survey()), Synth::snapshot)?;
                *lock(&self.conversation) =
                    Conversation { chosen: Some(snapshot.synth.id().into()), last_changed: None };
                return Ok(snapshot);
            }
            None => {}
        }
        let Some(chosen) = self.chosen() else { return self.by_default(survey()) };
        // The call was meant for that one, so it must not land on another unannounced.
        let synth = self.with_id(&chosen).with_context(|| {
            lock(&self.conversation).chosen = None;
            format!("Instance {chosen}, which was chosen, has closed. Nothing changed. {}", self.menu(&survey()))
        })?;
        synth.snapshot()
    }

    /// "Undo that" means our last change, even if the musician has played another track since.
    pub fn to_undo_on(&self, instance: Option<String>) -> Result<Snapshot> {
        let last_changed = lock(&self.conversation).last_changed.clone().filter(|_| instance.is_none());
        let Some(id) = last_changed else { return self.current(instance) };
        let synth = self.with_id(&id).with_context(|| {
            lock(&self.conversation).last_changed = None;
            format!("Instance {id}, which was changed last, has closed. Nothing changed.")
        })?;
        synth.snapshot()
    }

    pub(crate) fn note_change_on(&self, change: &SoundChange, snapshot: &Snapshot) {
        if change.applied.step.is_some() {
            lock(&self.conversation).last_changed = Some(snapshot.synth.id().into());
        }
    }

    /// The id that the conversation has chosen, if any.
    pub fn chosen(&self) -> Option<String> {
        lock(&self.conversation).chosen.clone()
    }

    pub fn survey(&self) -> Survey {
        let mut survey = Survey { running: Vec::new(), silent: Vec::new() };
        for found in self.directory.list() {
            match found.sound {
                Ok(sound) => survey.running.push(Snapshot { synth: Synth::Running(found.connection), sound }),
                Err(error) => survey.silent.push((found.connection.id().into(), error.to_string())),
            }
        }
        survey
    }

    /// Those that are not running instances: the original, if it has ever run, and the built-in synth.
    pub fn others(&self) -> Vec<Synth> {
        let original = self.original.has_published().then(|| Synth::SpaceDust(Arc::clone(&self.original)));
        original.into_iter().chain([Synth::BuiltIn(self.built_in.connection())]).collect()
    }

    /// Every synth, without asking any how it is.
    pub(crate) fn all(&self) -> Vec<Synth> {
        self.directory.connections().into_iter().map(Synth::Running).chain(self.others()).collect()
    }

    /// Every synth that answers, as it is now.
    pub fn snapshots(&self) -> Vec<Snapshot> {
        let others = self.others().into_iter().filter_map(|synth| synth.snapshot().ok());
        self.survey().running.into_iter().chain(others).collect()
    }

    fn with_id(&self, id: &str) -> Option<Synth> {
        let id = id.to_lowercase().replace(' ', "-");
        match id.as_str() {
            BUILT_IN | "embedded" => Some(Synth::BuiltIn(self.built_in.started())),
            SPACE_DUST | "original" => Some(Synth::SpaceDust(Arc::clone(&self.original))),
            _ => self.directory.connections().into_iter().find(|each| each.id() == id).map(Synth::Running),
        }
    }

    fn named(&self, wanted: &str, mut survey: Survey) -> Result<Snapshot> {
        match choice::named(wanted, &statuses(&survey.running))[..] {
            [only] => Ok(survey.running.swap_remove(only)),
            [] => bail!("There is no instance {wanted:?}. Nothing changed. {}", self.menu(&survey)),
            _ => bail!("Several instances go by {wanted:?}. Nothing changed. {}", self.menu(&survey)),
        }
    }

    fn by_default(&self, survey: Survey) -> Result<Snapshot> {
        if survey.running.is_empty() && survey.silent.is_empty() {
            let original = self.original.may_be_running().then(|| Synth::SpaceDust(Arc::clone(&self.original)));
            return original.unwrap_or_else(|| Synth::BuiltIn(self.built_in.started())).snapshot();
        }
        if let ([], [(id, cause)]) = (&survey.running[..], &survey.silent[..]) {
            bail!("Instance {id} is running but does not answer ({cause}). Nothing changed. {}", self.menu(&survey));
        }
        // A song's tracks all play at once, and must not count as more recently played than the musician's own instrument.
        let (tracks, instruments): (Vec<_>, Vec<_>) =
            survey.running.iter().cloned().partition(|snapshot| snapshot.status().role == Role::Track);
        let mut candidates = if instruments.is_empty() { tracks } else { instruments };
        match choice::most_recent(&statuses(&candidates)).filter(|_| survey.silent.is_empty()) {
            Some(index) => Ok(candidates.swap_remove(index)),
            None => bail!(
                "Several instances are running, and none was clearly played or touched last. Nothing changed. Ask the \
                 musician which they mean, or to play a note on it. {}",
                self.menu(&survey)
            ),
        }
    }

    fn menu(&self, survey: &Survey) -> String {
        let running = survey.running.iter().map(|snapshot| format!("  {}, {}", snapshot.label(), snapshot.last_use()));
        let silent = survey.silent.iter().map(|(id, _)| format!("  instance {id}, which does not answer"));
        let others = self.others().into_iter().map(|synth| format!("  {}", synth.id()));
        paragraphs(["`instance` takes one of:".to_owned()].into_iter().chain(running).chain(silent).chain(others))
    }
}

fn statuses(snapshot: &[Snapshot]) -> Vec<&Status> {
    snapshot.iter().map(Snapshot::status).collect()
}
