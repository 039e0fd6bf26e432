//! The ear guard: works out what a change would do to each sound that is playing, and holds back a jump in level.

use anyhow::{Result, bail};
use moondust_engine::{Param, Patch, Tuning};
use moondust_instance::Role;
use moondust_instance::threads::lock;
use moondust_listen::Amplified;
use moondust_score::{Scale, Song};
use moondust_songs::{LoadedSong, SongFile};

use crate::{Permission, Requester, Snapshot, Workspace};

/// What a muted track's fader counts as, so that differences stay numbers.
const MUTED_DB: f32 = -200.0;

impl Workspace {
    /// For setting values on one synth.
    pub(crate) fn guard_values(
        &self,
        requester: &Requester,
        synth: &Snapshot,
        values: impl IntoIterator<Item = (Param, f32)>,
    ) -> Result<()> {
        let (patch, tuning) = (&synth.sound.patch, tuning_of(synth));
        let edited = values.into_iter().fold(patch.clone(), |patch, (param, value)| patch.with(param, value));
        let gain_db = self.fader_db(synth);
        let [before, after] =
            [patch, &edited].map(|it| Amplified::new(it).with_gain(gain_db).with_tuning(tuning.as_ref()));
        self.guard(requester, &[before], after, synth.status().tempo_bpm)
    }

    /// For another scale, which can move a key onto a resonance.
    pub(crate) fn guard_scale(&self, requester: &Requester, synth: &Snapshot, scale: Option<&Scale>) -> Result<()> {
        let sound = Amplified::new(&synth.sound.patch).with_gain(self.fader_db(synth));
        let (old, new) = (tuning_of(synth), scale.map(Scale::tuning));
        self.guard(
            requester,
            &[sound.with_tuning(old.as_ref())],
            sound.with_tuning(new.as_ref()),
            synth.status().tempo_bpm,
        )
    }

    /// For a change of a preset's file, on each synth that follows it.
    pub(crate) fn guard_followers(
        &self,
        requester: &Requester,
        followers: &[Snapshot],
        old: &Patch,
        new: &Patch,
    ) -> Result<()> {
        for synth in followers {
            self.guard_values(requester, synth, moved(old, new))?;
            // Where a track differs from its preset, the song may have an override, which stays as it is.
            if synth.status().role == Role::Track {
                let follows = |&(param, _): &(Param, f32)| synth.sound.patch[param] == old[param];
                self.guard_values(requester, synth, moved(old, new).filter(follows))?;
            }
        }
        Ok(())
    }

    /// For giving a song new text, if any program is playing it. Text with errors is never played, so it passes.
    pub(crate) fn guard_song_text(&self, requester: &Requester, file: &SongFile, text: &str) -> Result<()> {
        let mut playing = self.synths.survey().running;
        playing.retain(|synth| synth.status().role == Role::Track && synth.status().host == file.name());
        if playing.is_empty() {
            return Ok(());
        }
        let Ok(new) = LoadedSong::from_text(&self.folders, text) else { return Ok(()) };
        let old = file.load().ok();
        // While the file has errors, only the instances know what is being played.
        let earlier: Vec<(&str, Amplified)> = match &old {
            Some(old) => heard_tracks(old).collect(),
            None => playing.iter().map(|synth| (track_name(synth), Amplified::new(&synth.sound.patch))).collect(),
        };
        let tempo_bpm = playing[0].status().tempo_bpm;
        for (name, after) in heard_tracks(&new) {
            let Some(&(_, before)) = earlier.iter().find(|(known, _)| *known == name) else {
                // A track that joins is judged against those that were heard already.
                let others: Vec<_> = earlier.iter().map(|&(_, sound)| sound).collect();
                self.guard(requester, &others, after, tempo_bpm)?;
                continue;
            };
            self.guard(requester, &[before], after, tempo_bpm)?;
            // Values that were tried without saving stay under the edit.
            for live in playing.iter().filter(|synth| track_name(synth) == name).map(|synth| &synth.sound.patch) {
                let edited =
                    moved(before.patch, after.patch).fold(live.clone(), |patch, (p, value)| patch.with(p, value));
                let (before, after) =
                    (Amplified::new(live).with_gain(before.gain_db), Amplified::new(&edited).with_gain(after.gain_db));
                self.guard(requester, &[before], after, tempo_bpm)?;
            }
        }
        Ok(())
    }

    /// For starting to play a song. There is no level before it, so only the ceiling applies.
    pub fn guard_song_start(&self, requester: &Requester, loaded: &LoadedSong) -> Result<()> {
        let tempo_bpm = loaded.song.tempo().changes()[0].bpm;
        heard_tracks(loaded).try_for_each(|(_, track)| self.guard(requester, &[], track, tempo_bpm))
    }

    /// The same for a sound that is not loaded anywhere.
    pub(crate) fn guard_preview(&self, requester: &Requester, patch: &Patch, tempo_bpm: f64) -> Result<()> {
        self.guard(requester, &[], Amplified::new(patch), tempo_bpm)
    }

    /// Does now, once a change has been heard, the measuring that the next one would have to wait for.
    pub(crate) fn prepare_guard(&self, requester: &Requester, synth: &Snapshot, patch: &Patch) {
        if matches!(requester.level_jumps, Permission::Withheld(_)) {
            let tuning = tuning_of(synth);
            let sound = Amplified::new(patch).with_gain(self.fader_db(synth)).with_tuning(tuning.as_ref());
            lock(&self.level_guard).prepare(sound, synth.status().tempo_bpm);
        }
    }

    fn guard(&self, requester: &Requester, before: &[Amplified], after: Amplified, tempo_bpm: f64) -> Result<()> {
        if let Permission::Withheld(how_to_confirm) = requester.level_jumps
            && let Some(jump) = lock(&self.level_guard).jump(before, after, tempo_bpm)
        {
            bail!("Held back to protect the musician's ears: this {jump}. Nothing changed. {how_to_confirm}");
        }
        Ok(())
    }

    /// The gain after a synth, as far as it is known: that of a track in a song of the library.
    fn fader_db(&self, synth: &Snapshot) -> f32 {
        let in_song = || {
            let song = SongFile::find(&self.folders, &synth.status().host).ok()?.notes().ok()?;
            Some(track_gain_db(&song, song.find_track(track_name(synth)).ok()?))
        };
        (synth.status().role == Role::Track).then(in_song).flatten().unwrap_or(0.0)
    }
}

/// The values in which `new` differs.
pub(crate) fn moved<'a>(old: &'a Patch, new: &'a Patch) -> impl Iterator<Item = (Param, f32)> + 'a {
    old.differences(new).map(|param| (param, new[param]))
}

fn tuning_of(synth: &Snapshot) -> Option<Tuning> {
    synth.scale().as_ref().map(Scale::tuning)
}

fn track_name(synth: &Snapshot) -> &str {
    synth.status().track.as_deref().unwrap_or_default()
}

fn heard_tracks(loaded: &LoadedSong) -> impl Iterator<Item = (&str, Amplified<'_>)> {
    let song = &loaded.song;
    (0..song.tracks().len()).filter(|&track| song.is_heard(track)).map(|track| {
        let sound = Amplified::new(&loaded.patches[track]).with_gain(track_gain_db(song, track));
        (song.tracks()[track].name.as_str(), sound)
    })
}

fn track_gain_db(song: &Song, track: usize) -> f32 {
    let [left, right] = song.gains(track);
    (20.0 * left.max(right).log10()).max(MUTED_DB)
}
