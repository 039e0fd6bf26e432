//! One track of a song as a sound to measure and change, whether or not the song is playing.

use anyhow::{Result, anyhow, ensure};
use moondust_engine::{Param, Patch};
use moondust_instance::Role;
use moondust_listen::{Audition, LastStep};
use moondust_score::Song;
use moondust_songs::{LoadedSong, SongFile};

use crate::{Requester, Snapshot, SoundEdit, SoundPlace, SoundTarget, Workspace};

pub struct SongTrack {
    pub(crate) file: SongFile,
    pub(crate) name: String,
    pub(crate) preset: String,
    /// Some of its own, unless it never plays.
    pub(crate) notes: Option<Audition>,
    automated: Vec<Param>,
}

/// What [`Workspace::change_target`] did to a track.
#[non_exhaustive]
pub struct TrackChange {
    pub before: Patch,
    pub after: Patch,
    /// A song has no place for one.
    pub has_dropped_macro_name: bool,
}

impl Workspace {
    pub fn track_target(&self, song: &str, track: &str) -> Result<SoundTarget> {
        let file = SongFile::find(&self.folders, song)?;
        let LoadedSong { song, mut patches, warnings, .. } = file.load()?;
        let track = song.find_track(track).map_err(|problem| anyhow!(problem))?;
        let (own, excerpt) = (&song.tracks()[track], song.excerpt(track));
        let tempo_bpm = excerpt.as_ref().map_or(song.tempo(), |phrase| phrase.tempo()).changes()[0].bpm;
        let label = format!("the track {:?} of the song {:?}", own.name, file.name());
        let (notes, automated) = (excerpt.map(Audition::of).transpose()?, song.automated_params(track));
        let place = SongTrack { file, name: own.name.clone(), preset: own.preset.clone(), notes, automated };
        Ok(SoundTarget {
            patch: patches.swap_remove(track),
            label,
            tempo_bpm,
            warnings,
            place: SoundPlace::Track(place.into()),
        })
    }

    /// The parameters that a song's automation moves on this sound, so that setting them would not be heard.
    pub fn automated_params(&self, place: &SoundPlace) -> Vec<Param> {
        match place {
            SoundPlace::Track(track) => track.automated.clone(),
            SoundPlace::Live(synth) => self.automated_params_on(synth),
            SoundPlace::Preset(_) => Vec::new(),
        }
    }

    pub fn automated_params_on(&self, synth: &Snapshot) -> Vec<Param> {
        self.song_track_of(synth).map(|(song, track)| song.automated_params(track)).unwrap_or_default()
    }

    /// Only for a synth that plays a track of a song in the library.
    pub(crate) fn song_track_of(&self, synth: &Snapshot) -> Option<(Song, usize)> {
        let name = synth.status().track.as_deref().filter(|_| synth.status().role == Role::Track)?;
        let song = SongFile::find(&self.folders, &synth.status().host).ok()?.notes().ok()?;
        song.find_track(name).ok().map(|track| (song, track))
    }

    pub(crate) fn change_track(
        &self,
        requester: &Requester,
        track: &SongTrack,
        edit: &SoundEdit,
    ) -> Result<TrackChange> {
        ensure!(
            edit.save,
            "A track that is named by its song is always written to that song. Use preview to try a change."
        );
        let mut before = Patch::default();
        let loaded = self.change_song(requester, &track.file, &format!("{}: {}", track.name, edit.note), |text| {
            before = track.patch_in(&LoadedSong::from_text(&self.folders, text)?)?;
            track.file.with_track_values(text, &track.name, &edit.values)
        })?;
        Ok(TrackChange {
            before,
            after: track.patch_in(&loaded)?,
            has_dropped_macro_name: !edit.macro_names.is_empty(),
        })
    }

    /// The song's last step, if that is what gave the track its sound.
    pub(crate) fn last_step_of_track(&self, track: &SongTrack, now: &Patch) -> Result<Option<LastStep>> {
        let Some((note, texts)) = track.file.last_step()? else { return Ok(None) };
        let [before, after] = texts.map(|text| track.patch_in(&LoadedSong::from_text(&self.folders, &text).ok()?).ok());
        let note = note.strip_prefix(&format!("{}: ", track.name)).unwrap_or(&note).to_owned();
        Ok(before.filter(|before| before != now && after.as_ref() == Some(now)).map(|before| LastStep { before, note }))
    }
}

impl SongTrack {
    fn patch_in(&self, loaded: &LoadedSong) -> Result<Patch> {
        Ok(loaded.patches[loaded.song.find_track(&self.name).map_err(|problem| anyhow!(problem))?].clone())
    }
}
