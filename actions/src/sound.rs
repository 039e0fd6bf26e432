//! Changing, loading, saving and playing the sound of a running synth.

use anyhow::Result;
use moondust_engine::Param;
use moondust_instance::{Edit, LiveAudition};
use moondust_score::Scale;

use crate::guard::moved;
use crate::live::explained;
use crate::{Requester, Snapshot, SoundChange, SoundPlace, SoundTarget, Synth, Workspace};

/// Which way to go through a history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Undo,
    Redo,
}

/// Changes to a live sound that are one undo step.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SoundEdit {
    pub values: Vec<(Param, f32)>,
    /// The macros count from 0.
    pub macro_names: Vec<(usize, String)>,
    pub note: String,
    /// Also write them to the loaded preset or the song.
    pub save: bool,
}

impl SoundEdit {
    pub fn new(values: impl IntoIterator<Item = (Param, f32)>, note: impl Into<String>, save: bool) -> Self {
        Self { values: values.into_iter().collect(), macro_names: Vec::new(), note: note.into(), save }
    }
}

/// Hold [`Synths::take_turn`](crate::Synths::take_turn) from taking the snapshot until these return.
impl Workspace {
    pub fn edit_sound(&self, requester: &Requester, synth: &Snapshot, edit: SoundEdit) -> Result<SoundChange> {
        self.guard_values(requester, synth, edit.values.iter().copied())?;
        requester.stop_if_cancelled()?;
        let values = Edit::new(requester.author(), edit.values).with_note(edit.note).with_save(edit.save);
        let change = synth.apply(values, &edit.macro_names)?;
        self.synths.note_change_on(&change, synth);
        self.prepare_guard(requester, synth, &change.applied.after);
        Ok(change)
    }

    /// Gives a synth a scale, or with `None` equal temperament, as one undo step. No preset holds it.
    pub fn set_scale(&self, requester: &Requester, synth: &Snapshot, scale: Option<Scale>) -> Result<SoundChange> {
        self.guard_scale(requester, synth, scale.as_ref())?;
        requester.stop_if_cancelled()?;
        let change = synth.set_scale(scale, requester.author())?;
        self.synths.note_change_on(&change, synth);
        Ok(change)
    }

    pub fn load_preset(&self, requester: &Requester, synth: &Snapshot, preset: &SoundTarget) -> Result<SoundChange> {
        // Space Dust refuses every load, and its reason is the one to give.
        if synth.synth.connection().is_some() {
            self.guard_values(requester, synth, moved(&synth.sound.patch, &preset.patch))?;
        }
        requester.stop_if_cancelled()?;
        let change = synth.load(preset.name(), requester.author())?;
        self.synths.note_change_on(&change, synth);
        Ok(change)
    }

    /// Saves the whole sound to the loaded preset, or under a name.
    pub fn save_sound(
        &self,
        requester: &Requester,
        synth: &Snapshot,
        name: Option<&str>,
        overwrite: bool,
        note: &str,
    ) -> Result<SoundChange> {
        // Our instances ignore one another's saves, but Space Dust reloads its file, and a song its presets.
        let replaced = if overwrite { name } else { None }.unwrap_or(&synth.status().preset.name);
        if let Ok((entry, old)) = self.library().load(replaced)
            && (overwrite || name.is_none_or(|name| self.library().find(name).is_ok_and(|found| found == entry)))
        {
            let mut followers = self.followers(&entry);
            followers.retain(|other| other.synth.id() != synth.synth.id() && other.follows_every_save());
            self.guard_followers(requester, &followers, &old.patch, &synth.sound.patch)?;
        }
        requester.stop_if_cancelled()?;
        synth.save(name, overwrite, requester.author(), note)
    }

    /// Undoes or redoes one step, in the live sound and in whatever it was saved to.
    pub fn step_sound(&self, requester: &Requester, synth: &Snapshot, direction: Direction) -> Result<SoundChange> {
        let changes = synth.next_step(direction)?.map(|step| step.changes).unwrap_or_default();
        let values = changes.iter().map(|change| match direction {
            Direction::Undo => (change.param, change.before),
            Direction::Redo => (change.param, change.after),
        });
        self.guard_values(requester, synth, values)?;
        requester.stop_if_cancelled()?;
        synth.step(direction, requester.author())
    }

    /// Starts notes on a sound. The result names the device, unless a plugin or the app plays them.
    pub fn play_notes(
        &self,
        requester: &Requester,
        target: &SoundTarget,
        notes: &LiveAudition,
    ) -> Result<Option<String>> {
        let synth = match &target.place {
            SoundPlace::Live(synth) => Some(synth),
            SoundPlace::Preset(_) | SoundPlace::Track(_) => {
                self.guard_preview(requester, &target.patch, target.tempo_bpm)?;
                None
            }
        };
        requester.stop_if_cancelled()?;
        match synth.map(|snapshot| (snapshot, &snapshot.synth)) {
            Some((snapshot, Synth::Running(connection))) => {
                connection.play(notes).map(|()| None).map_err(|error| explained(&snapshot.name(), error))
            }
            Some((_, Synth::BuiltIn(_))) => self.synths.built_in.play(notes).map(Some),
            // Space Dust cannot be sent notes, so its values are played here.
            _ => self.synths.built_in.preview(&target.patch, notes).map(Some),
        }
    }
}
