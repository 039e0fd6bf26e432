//! The sound that a request is about, live or stored, and writing the result of a search back to it.

use anyhow::{Result, ensure};
use moondust_engine::Patch;
use moondust_listen::Audition;
use moondust_presets::{Entry, Preset};
use moondust_score::DEFAULT_TEMPO_BPM;

use crate::guard::moved;
use crate::{PresetChange, Requester, Snapshot, SongTrack, SoundChange, SoundEdit, Synth, TrackChange, Workspace};

/// A live sound, a preset or a song's track, as it was when it was read.
#[non_exhaustive]
pub struct SoundTarget {
    pub patch: Patch,
    /// `"Halo Pad" on the built-in synth`, or `the preset "Halo Pad"`.
    pub label: String,
    pub tempo_bpm: f64,
    /// What its file holds that cannot be played.
    pub warnings: Vec<String>,
    pub place: SoundPlace,
}

pub enum SoundPlace {
    Live(Box<Snapshot>),
    Preset(Entry),
    Track(Box<SongTrack>),
}

/// What [`Workspace::change_target`] did.
pub enum TargetChange {
    Live(Box<SoundChange>),
    Preset(Box<PresetChange<()>>),
    Track(Box<TrackChange>),
}

impl Snapshot {
    /// The synth as it is now. A search takes a while, and its result must not be written into another preset.
    pub(crate) fn still_on_its_preset(&self) -> Result<Snapshot> {
        let synth = self.synth.clone().snapshot()?;
        let (earlier, loaded) = (&self.status().preset, &synth.status().preset);
        ensure!(
            loaded.name == earlier.name && loaded.source == earlier.source,
            "{:?} was loaded on {} in the meantime. Nothing changed.",
            loaded.name,
            synth.name()
        );
        Ok(synth)
    }
}

impl SoundTarget {
    pub fn of_synth(synth: Snapshot) -> Self {
        Self {
            patch: synth.sound.patch.clone(),
            label: synth.label(),
            tempo_bpm: synth.status().tempo_bpm,
            warnings: synth.status().preset.warnings.clone(),
            place: SoundPlace::Live(Box::new(synth)),
        }
    }

    pub fn of_preset(entry: Entry, preset: &Preset) -> Self {
        Self {
            warnings: preset.warnings(),
            patch: preset.patch.clone(),
            label: format!("the preset {:?}", entry.name),
            tempo_bpm: DEFAULT_TEMPO_BPM,
            place: SoundPlace::Preset(entry),
        }
    }

    /// The preset's name.
    pub fn name(&self) -> &str {
        match &self.place {
            SoundPlace::Live(synth) => &synth.status().preset.name,
            SoundPlace::Preset(entry) => &entry.name,
            SoundPlace::Track(track) => &track.preset,
        }
    }

    /// A track's own notes, or else a phrase that suits it.
    pub fn audition(&self) -> Audition {
        let own = if let SoundPlace::Track(track) = &self.place { track.notes.clone() } else { None };
        own.unwrap_or_else(|| Audition::suiting(&self.patch, self.name(), self.tempo_bpm))
    }

    /// The edit that sets the values in which `wanted` differs. `save` matters only for a live sound.
    pub fn edit_towards(&self, wanted: &Patch, note: &str, save: bool) -> SoundEdit {
        SoundEdit::new(moved(&self.patch, wanted), note, save)
    }

    pub fn is_space_dust(&self) -> bool {
        matches!(&self.place, SoundPlace::Live(snapshot) if matches!(snapshot.synth, Synth::SpaceDust(_)))
    }
}

impl Workspace {
    /// Naming an instance also chooses it for later requests.
    pub fn current_target(&self, instance: Option<String>) -> Result<SoundTarget> {
        Ok(SoundTarget::of_synth(self.synths.current(instance)?))
    }

    pub fn preset_target(&self, name: &str) -> Result<SoundTarget> {
        let (entry, preset) = self.library().load(name)?;
        Ok(SoundTarget::of_preset(entry, &preset))
    }

    /// The same sound as it is now.
    pub(crate) fn read_again(&self, target: &SoundTarget) -> Result<SoundTarget> {
        Ok(match &target.place {
            SoundPlace::Live(earlier) => SoundTarget::of_synth(earlier.still_on_its_preset()?),
            SoundPlace::Preset(entry) => SoundTarget::of_preset(entry.clone(), &entry.read_without_samples()?),
            SoundPlace::Track(track) => self.track_target(track.file.name(), &track.name)?,
        })
    }

    /// Makes an edit that was worked out for a target. Whatever else has moved since it was read stays where it is.
    pub fn change_target(&self, requester: &Requester, target: &SoundTarget, edit: SoundEdit) -> Result<TargetChange> {
        let _turn = self.synths.take_turn();
        match &target.place {
            SoundPlace::Live(earlier) => {
                let synth = earlier.still_on_its_preset()?;
                Ok(TargetChange::Live(self.edit_sound(requester, &synth, edit)?.into()))
            }
            SoundPlace::Preset(entry) => {
                let change = self.change_preset(requester, entry, &edit.note, |preset| {
                    edit.values.iter().for_each(|&(param, value)| preset.set(param, value));
                    edit.macro_names.iter().for_each(|(number, name)| preset.macro_names[*number] = name.clone());
                    Ok(())
                });
                Ok(TargetChange::Preset(change?.into()))
            }
            SoundPlace::Track(track) => Ok(TargetChange::Track(self.change_track(requester, track, &edit)?.into())),
        }
    }
}
