//! The ear guard: works out what a change would do to each sound that is playing, and holds back a jump in level.

use anyhow::{Result, bail};
use moondust_engine::{Param, Patch, Tuning};
use moondust_instance::Role;
use moondust_instance::threads::lock;
use moondust_listen::Amplified;
use moondust_score::{Scale, Song, TrackAutomation};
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
        let earlier = match &old {
            Some(old) => heard_tracks(old)?,
            None => playing
                .iter()
                .map(|it| HeardTrack { name: track_name(it), patches: vec![it.sound.patch.clone()], gain_db: 0.0 })
                .collect(),
        };
        let tempo_bpm = playing[0].status().tempo_bpm;
        // Faders that were driving the limiter would be heard in full.
        if old.as_ref().is_some_and(|old| old.song.has_limiter()) {
            self.guard_song_start(requester, &new)?;
        }
        for after in heard_tracks(&new)? {
            let own = earlier.iter().find(|known| known.name == after.name);
            // A track that joins is judged against those that were heard already.
            let before: Vec<_> =
                own.map_or(&earlier[..], std::slice::from_ref).iter().flat_map(HeardTrack::sounds).collect();
            let is_known =
                |sound: &Amplified| before.iter().any(|it| it.patch == sound.patch && it.gain_db >= sound.gain_db);
            after
                .sounds()
                .filter(|it| !is_known(it))
                .try_for_each(|it| self.guard(requester, &before, it, tempo_bpm))?;
            // Values that were tried without saving stay under the edit.
            let Some(own) = own else { continue };
            for live in playing.iter().filter(|synth| track_name(synth) == after.name).map(|synth| &synth.sound.patch) {
                let edited = moved(&own.patches[0], &after.patches[0])
                    .fold(live.clone(), |patch, (p, value)| patch.with(p, value));
                let (before, after) =
                    (Amplified::new(live).with_gain(own.gain_db), Amplified::new(&edited).with_gain(after.gain_db));
                self.guard(requester, &[before], after, tempo_bpm)?;
            }
        }
        Ok(())
    }

    /// For starting to play a song. There is no level before it, so only the ceiling applies, which a limited
    /// mix cannot reach.
    pub fn guard_song_start(&self, requester: &Requester, loaded: &LoadedSong) -> Result<()> {
        let tempo_bpm = loaded.song.tempo().changes()[0].bpm;
        let tracks = if loaded.song.has_limiter() { Vec::new() } else { heard_tracks(loaded)? };
        tracks.iter().flat_map(HeardTrack::sounds).try_for_each(|sound| self.guard(requester, &[], sound, tempo_bpm))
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
        let gain_db = |(song, track): (Song, usize)| {
            Some(highest_gain_db(&song, &song.automation(track, &synth.sound.patch).ok()?))
        };
        self.song_track_of(synth).and_then(gain_db).unwrap_or(0.0)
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

struct HeardTrack<'a> {
    name: &'a str,
    /// Its own sound, and then the extremes of its automation.
    patches: Vec<Patch>,
    gain_db: f32,
}

impl HeardTrack<'_> {
    fn sounds(&self) -> impl Iterator<Item = Amplified<'_>> {
        self.patches.iter().map(|patch| Amplified::new(patch).with_gain(self.gain_db))
    }
}

fn heard_tracks(LoadedSong { song, patches, .. }: &LoadedSong) -> Result<Vec<HeardTrack<'_>>> {
    let heard = |track: usize| {
        let automation = song.automation(track, &patches[track])?;
        let (patches, gain_db) = (automation.extreme_patches(&patches[track]), highest_gain_db(song, &automation));
        Ok(HeardTrack { name: &song.tracks()[track].name, patches, gain_db })
    };
    (0..patches.len()).filter(|&track| song.is_heard(track)).map(heard).collect()
}

fn highest_gain_db(song: &Song, automation: &TrackAutomation) -> f32 {
    (20.0 * automation.highest_gain(song).log10()).max(MUTED_DB)
}
