//! The song player's control half: it turns each good version of the file into a [`SongVersion`] for the audio
//! thread.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed};

use anyhow::{Context, Result, anyhow};
use moondust_engine::{Param, Patch};
use moondust_instance::{Instance, InstanceThreads, Setup, Tap};
use moondust_score::Song;
use ringbuf::traits::{Consumer, Observer, Producer};

use crate::audio::{AudioCommand, LoopedBars, SongAudio, SongAudioHandle, SongVersion, TrackSlot, TrackSynth};
use crate::overrides::OverrideWriter;
use crate::{LoadedSong, PlayState, SongFile};

/// A track of the latest version.
pub struct LiveTrack {
    id: u64,
    pub name: String,
    pub instance: Instance,
    /// Its sound as the file has it.
    written: Patch,
    /// What the file has changed, and the instance may not have heard yet.
    pending_params: BTreeSet<Param>,
    has_synth: bool,
    _running: InstanceThreads,
}

pub struct SongControl {
    pub file: SongFile,
    pub loaded: LoadedSong,
    pub tracks: Vec<LiveTrack>,
    /// Why the file as it stands is not the version that is playing.
    pub problem: Option<String>,
    /// In place of the file's own loop, until the file changes that.
    chosen_loop: Option<Option<String>>,
    pub metronome: bool,
    /// Until it is played or moved, the playhead stays at the start of whichever loop is chosen.
    pub has_left_start: bool,
    /// The version that is heard, then those that are on their way.
    sent: Vec<(u64, Arc<Song>)>,
    last_number: u64,
    commands_sent: u64,
    /// The audio thread's queue was full when the latest version was to go.
    is_unsent: bool,
    rate_hz: f32,
    handle: Option<SongAudioHandle>,
}

impl SongControl {
    pub fn new(file: SongFile) -> Result<Self> {
        let mut control = Self {
            loaded: file.load()?,
            file,
            tracks: Vec::new(),
            problem: None,
            chosen_loop: None,
            metronome: false,
            has_left_start: false,
            sent: Vec::new(),
            last_number: 0,
            commands_sent: 0,
            is_unsent: false,
            rate_hz: 0.0,
            handle: None,
        };
        control.assign_instances();
        Ok(control)
    }

    /// The audio side for a device's rate. It goes on from the bar that the one before it had reached.
    pub fn new_audio(&mut self, rate_hz: f32) -> SongAudio {
        let (song, seconds) = self.playhead();
        let (bar, state) = (song.same_bar_in(&self.loaded.song, song.place_at(seconds).bar - 1), self.state());
        let bar = if self.handle.is_some() { bar } else { self.first_bar() };
        self.rate_hz = rate_hz;
        self.tracks.iter_mut().for_each(|track| track.has_synth = false);
        let version = self.version();
        self.note_as_sent(version.serial, version.song.clone());
        let (audio, handle) = SongAudio::new(rate_hz, version);
        (self.handle, self.commands_sent) = (Some(handle), 0);
        let resume = (state == PlayState::Playing).then_some(AudioCommand::Play);
        for command in [AudioCommand::Metronome(self.metronome), AudioCommand::Seek(bar)].into_iter().chain(resume) {
            self.send(command).ok();
        }
        audio
    }

    /// Reads the file and its presets again. A version with errors is not played.
    pub fn reload(&mut self) {
        match self.file.load() {
            Err(error) => self.problem = Some(format!("{error:#}")),
            Ok(loaded) => {
                self.problem = None;
                if loaded == self.loaded {
                    return;
                }
                if loaded.song.looped() != self.loaded.song.looped() {
                    self.chosen_loop = None;
                }
                self.loaded = loaded;
                self.assign_instances();
                self.send_version();
            }
        }
    }

    pub fn set_loop(&mut self, bars: &str) -> Result<()> {
        self.chosen_loop = Some(self.loaded.song.loop_of(bars).map_err(|problem| anyhow!(problem))?);
        self.send_version();
        if self.has_left_start { Ok(()) } else { self.send(AudioCommand::Seek(self.first_bar())) }
    }

    pub fn bars_of(&self, text: &str) -> Result<std::ops::Range<usize>> {
        self.loaded.song.bars_of(text).map_err(|problem| anyhow!(problem))
    }

    /// A loop whose section has gone is no loop.
    pub fn looped(&self) -> Option<LoopedBars> {
        let name = self.chosen_loop.as_ref().map_or(self.loaded.song.looped(), Option::as_deref)?;
        Some(LoopedBars { name: name.into(), bars: self.bars_of(name).ok()? })
    }

    /// Where playing starts from.
    fn first_bar(&self) -> usize {
        self.looped().map_or(0, |looped| looped.bars.start)
    }

    pub fn send(&mut self, command: AudioCommand) -> Result<()> {
        let handle = self.handle.as_mut().context("no audio output is open")?;
        handle.retired.clear();
        handle
            .commands
            .try_push(command)
            .ok()
            .context("the audio output has stalled; stop the song and play it again")?;
        self.commands_sent += 1;
        Ok(())
    }

    /// Drops what the audio thread is done with, and sends what could not be sent.
    pub fn tidy(&mut self) {
        let Some(handle) = &mut self.handle else { return };
        handle.retired.clear();
        let heard = handle.readings.serial.load(Acquire);
        self.sent.retain(|&(serial, _)| serial >= heard);
        if self.is_unsent {
            self.send_version();
        } else if !self.has_version_waiting() {
            self.tracks.iter_mut().for_each(|track| track.pending_params.clear());
        }
    }

    pub fn has_version_waiting(&self) -> bool {
        self.is_unsent || self.sent.last().is_some_and(|&(serial, _)| serial > self.heard_serial())
    }

    pub fn has_handled_commands(&self) -> bool {
        self.handle.as_ref().is_none_or(|handle| handle.readings.commands_handled.load(Acquire) >= self.commands_sent)
    }

    pub fn is_quiet(&self) -> bool {
        self.handle.as_ref().is_none_or(|handle| handle.readings.is_quiet.load(Relaxed))
    }

    pub fn state(&self) -> PlayState {
        self.handle.as_ref().map_or(PlayState::Paused, |handle| handle.readings.state())
    }

    pub fn tap(&self) -> Option<Tap> {
        self.handle.as_ref().map(|handle| handle.tap.clone())
    }

    /// The version that is being heard, and the seconds into it.
    pub fn playhead(&self) -> (&Song, f64) {
        let heard = self.sent.iter().find(|&&(serial, _)| serial == self.heard_serial());
        let song = heard.map_or(&self.loaded.song, |(_, song)| song);
        let frame = self.handle.as_ref().map(|handle| handle.readings.frame.load(Relaxed));
        (song, frame.map_or(0.0, |frame| frame as f64 / f64::from(self.rate_hz)))
    }

    pub fn heard_serial(&self) -> u64 {
        self.handle.as_ref().map_or(0, |handle| handle.readings.serial.load(Acquire))
    }

    /// Gives each track of the loaded version an instance: the one that it had, if its name is the same.
    fn assign_instances(&mut self) {
        let mut earlier = std::mem::take(&mut self.tracks);
        for (track, patch) in self.loaded.song.tracks().iter().zip(&self.loaded.patches) {
            let Some(index) = earlier.iter().position(|live| live.name == track.name) else {
                self.last_number += 1;
                self.tracks.push(LiveTrack::start(self.last_number, &self.file, track, patch));
                continue;
            };
            let mut live = earlier.swap_remove(index);
            // Only values that changed in the file move, so unsaved ones survive. The instance's own saves are skipped.
            let is_outside_edit = |&param: &Param| live.instance.value(param) != patch[param];
            let edited: Vec<_> = live.written.differences(patch).filter(is_outside_edit).collect();
            // During its own save the instance still needs the old stored values, to record that save for undo.
            if !edited.is_empty() || live.instance.status().preset.name != track.preset {
                live.instance.set_song_sound(&track.preset, patch.clone());
            }
            live.pending_params.extend(edited);
            live.written = patch.clone();
            self.tracks.push(live);
        }
    }

    fn version(&mut self) -> Box<SongVersion> {
        let song = &self.loaded.song;
        let slot = |(index, track): (usize, &LiveTrack)| {
            let synth = (!track.has_synth).then(|| {
                let mut side = track.instance.audio_side(self.rate_hz);
                side.set_seed(song.seed(index, &self.loaded.patches));
                Box::new(TrackSynth::new(side))
            });
            let values = track.pending_params.iter().map(|&param| (param, track.written[param])).collect();
            let automation = song.automation(index, &track.written).expect("loading a song checks its automation");
            TrackSlot { id: track.id, synth, values, automation, is_fading_out: false }
        };
        let slots = self.tracks.iter().enumerate().map(slot).collect();
        self.last_number += 1;
        Box::new(SongVersion { serial: self.last_number, song: Arc::new(song.clone()), looped: self.looped(), slots })
    }

    fn send_version(&mut self) {
        self.is_unsent = true;
        if self.handle.as_ref().is_some_and(|handle| !handle.commands.is_full()) {
            let version = self.version();
            self.note_as_sent(version.serial, version.song.clone());
            self.is_unsent = self.send(AudioCommand::Load(version)).is_err();
        }
    }

    fn note_as_sent(&mut self, serial: u64, song: Arc<Song>) {
        self.sent.push((serial, song));
        self.tracks.iter_mut().for_each(|track| track.has_synth = true);
        self.is_unsent = false;
    }
}

impl LiveTrack {
    fn start(id: u64, file: &SongFile, track: &moondust_score::Track, patch: &Patch) -> Self {
        let writer = Arc::new(OverrideWriter { file: file.clone(), track: track.name.clone() });
        let instance = Instance::new(Setup::track(file.folders().clone(), &track.preset, patch.clone(), writer));
        instance.set_host(file.name());
        instance.set_track(Some(&track.name));
        Self {
            id,
            name: track.name.clone(),
            written: patch.clone(),
            pending_params: BTreeSet::new(),
            has_synth: false,
            _running: instance.start(),
            instance,
        }
    }
}
