//! The audio thread's half of the song player. It never allocates, frees, locks or waits: versions of the song come in
//! through one queue, and go back through another to be dropped.

mod master;
mod metronome;
mod version;

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64};

use moondust_engine::Transport;
use moondust_instance::{AudioSource, Tap, TapWriter};
use ringbuf::traits::{Consumer, Observer, Producer, Split};
use ringbuf::{HeapCons, HeapProd, HeapRb};

use crate::PlayState;
use master::MasterBus;
use metronome::Metronome;
pub use version::{LoopedBars, SongVersion, TrackSlot, TrackSynth};

const QUEUE_LENGTH: usize = 64;
const SCRATCH_FRAMES: usize = 1_024;

pub enum AudioCommand {
    /// Heard from the next bar line, or at once if nothing is playing.
    Load(Box<SongVersion>),
    Play,
    Pause,
    /// To a bar of the version loaded last.
    Seek(usize),
    Metronome(bool),
    /// The device is about to be closed.
    FadeOut,
}

/// What the audio thread reports.
#[derive(Default)]
pub struct AudioReadings {
    state: AtomicU8,
    pub frame: AtomicU64,
    /// Of the version that is being heard.
    pub serial: AtomicU64,
    pub commands_handled: AtomicU64,
    pub is_quiet: AtomicBool,
}

impl AudioReadings {
    pub fn state(&self) -> PlayState {
        let state = self.state.load(Acquire);
        [PlayState::Playing, PlayState::Ended]
            .into_iter()
            .find(|&each| each as u8 == state)
            .unwrap_or(PlayState::Paused)
    }
}

/// The other threads' end of a [`SongAudio`].
pub struct SongAudioHandle {
    pub commands: HeapProd<AudioCommand>,
    pub retired: HeapCons<Box<SongVersion>>,
    pub readings: Arc<AudioReadings>,
    /// The mix, without the metronome.
    pub tap: Tap,
}

pub struct SongAudio {
    rate_hz: f64,
    version: Box<SongVersion>,
    /// Waits for the bar line.
    next_version: Option<Box<SongVersion>>,
    /// Holds the tracks that the last edit removed, until they have faded.
    last_version: Option<Box<SongVersion>>,
    state: PlayState,
    bar: usize,
    frame: u64,
    /// The metronome's next click in this bar. One past the last is the bar line.
    pulse: usize,
    master: MasterBus,
    metronome: Metronome,
    scratch: [Vec<f32>; 2],
    commands: HeapCons<AudioCommand>,
    retired: HeapProd<Box<SongVersion>>,
    readings: Arc<AudioReadings>,
    tap: TapWriter,
}

impl SongAudio {
    /// Paused at the start.
    pub fn new(rate_hz: f32, mut version: Box<SongVersion>) -> (Self, SongAudioHandle) {
        let (commands_in, commands) = HeapRb::new(QUEUE_LENGTH).split();
        // It is emptied before each command is sent, so it has room for every version that the audio thread can hold.
        let (retired, retired_out) = HeapRb::new(QUEUE_LENGTH + 3).split();
        let (tap, tap_reader) = Tap::new(rate_hz);
        let readings = Arc::new(AudioReadings { serial: version.serial.into(), ..AudioReadings::default() });
        version.set_values();
        let audio = Self {
            rate_hz: rate_hz.into(),
            master: MasterBus::new(rate_hz, version.song.has_limiter()),
            version,
            next_version: None,
            last_version: None,
            state: PlayState::Paused,
            bar: 0,
            frame: 0,
            pulse: 0,
            metronome: Metronome::new(rate_hz),
            scratch: [vec![0.0; SCRATCH_FRAMES], vec![0.0; SCRATCH_FRAMES]],
            commands,
            retired,
            readings: readings.clone(),
            tap,
        };
        (audio, SongAudioHandle { commands: commands_in, retired: retired_out, readings, tap: tap_reader })
    }

    fn handle(&mut self, command: AudioCommand) {
        match command {
            AudioCommand::Load(mut version) => {
                if let Some(mut never_heard) = self.next_version.take() {
                    version.take_synths_from(&mut never_heard);
                    self.retire(Some(never_heard));
                }
                self.next_version = Some(version);
            }
            AudioCommand::Play if self.state == PlayState::Playing => {}
            AudioCommand::Play => {
                self.switch_in_place();
                if self.state == PlayState::Ended {
                    self.go_to(self.version.looped.as_ref().map_or(0, |looped| looped.bars.start));
                }
                self.state = PlayState::Playing;
                self.catch_up();
            }
            AudioCommand::Pause | AudioCommand::FadeOut => {
                self.state = if self.state == PlayState::Ended { PlayState::Ended } else { PlayState::Paused };
                if matches!(command, AudioCommand::FadeOut) {
                    self.switch_in_place();
                    self.version.fade_out();
                }
                self.version.each_cursor(|cursor, _, _| cursor.stop());
            }
            AudioCommand::Seek(bar) => {
                self.switch_version();
                self.go_to(bar);
                self.state = if self.state == PlayState::Ended { PlayState::Paused } else { self.state };
                self.catch_up();
            }
            AudioCommand::Metronome(is_on) => self.metronome.is_on = is_on,
        }
    }

    /// Makes the waiting version, if any, the one that is heard.
    fn switch_version(&mut self) -> bool {
        let Some(mut version) = self.next_version.take() else { return false };
        self.bar = self.version.song.same_bar_in(&version.song, self.bar);
        version.take_synths_from(&mut self.version);
        version.set_values();
        let mut old = std::mem::replace(&mut self.version, version);
        old.fade_out();
        let older = self.last_version.replace(old);
        self.retire(older);
        true
    }

    /// For when nothing is playing: the playhead keeps its place within the bar.
    fn switch_in_place(&mut self) {
        let into_bar = self.frame.saturating_sub(self.frame_of(self.bar, 0));
        let bar_length = self.frame_of(self.bar + 1, 0) - self.frame_of(self.bar, 0);
        let share = (into_bar as f64 / bar_length as f64).min(1.0);
        if let Some(entered) = self.switch_and_find_loop() {
            self.go_to(entered.unwrap_or(self.bar));
            if entered.is_none() {
                self.frame = self.frame_at(self.version.song.seconds_at(self.bar, share));
            }
            while self.frame_of(self.bar, self.pulse) < self.frame {
                self.pulse += 1;
            }
        }
    }

    /// `None` if no version was waiting. Else the bar to go to, if the playhead now belongs in a loop that it is not in.
    fn switch_and_find_loop(&mut self) -> Option<Option<usize>> {
        let (old, new) = (&self.version.looped, &self.next_version.as_ref()?.looped);
        let stays_out = old
            .as_ref()
            .zip(new.as_ref())
            .is_some_and(|(old, new)| old.name == new.name && !old.bars.contains(&self.bar));
        self.switch_version();
        let looped = self.version.looped.as_ref().filter(|looped| !stays_out && !looped.bars.contains(&self.bar));
        Some(looped.map(|looped| looped.bars.start))
    }

    fn cross_bar_line(&mut self) {
        let switched = self.switch_and_find_loop();
        let looped = self.version.looped.as_ref().filter(|looped| looped.bars.end == self.bar + 1);
        let jump = switched.flatten().or(looped.map(|looped| looped.bars.start));
        if jump.is_none() && self.bar + 1 >= self.version.song.bar_count() {
            self.state = PlayState::Ended;
            self.frame = self.frame_of(self.bar + 1, 0);
            return self.version.each_cursor(|cursor, _, _| cursor.finish());
        }
        self.go_to(jump.unwrap_or(self.bar + 1));
        let frame = self.frame;
        if switched.is_some() {
            self.catch_up();
        } else if jump.is_some() {
            self.version.each_cursor(|cursor, song, track| cursor.jump(song, track, frame));
        }
    }

    fn go_to(&mut self, bar: usize) {
        self.bar = bar.min(self.version.song.bar_count() - 1);
        (self.frame, self.pulse) = (self.frame_of(self.bar, 0), 0);
    }

    fn catch_up(&mut self) {
        let frame = self.frame;
        if self.state == PlayState::Playing {
            self.version.each_cursor(|cursor, song, track| cursor.catch_up(song, track, frame));
        }
    }

    /// Deals with the clicks and bar lines that are due, and gives the frames until the next.
    fn keep_time(&mut self) -> usize {
        while self.state == PlayState::Playing {
            let is_bar_line = self.pulse >= self.version.song.pulses_in(self.bar);
            let due = if is_bar_line { self.frame_of(self.bar + 1, 0) } else { self.frame_of(self.bar, self.pulse) };
            if due > self.frame {
                return (due - self.frame) as usize;
            } else if is_bar_line {
                self.cross_bar_line();
            } else {
                self.metronome.click(self.pulse == 0);
                self.pulse += 1;
            }
        }
        usize::MAX
    }

    fn frame_of(&self, bar: usize, pulse: usize) -> u64 {
        let song = &self.version.song;
        self.frame_at(song.seconds_at(bar, pulse as f64 / song.pulses_in(bar) as f64))
    }

    fn frame_at(&self, seconds: f64) -> u64 {
        (seconds * self.rate_hz).round() as u64
    }

    fn retire(&mut self, version: Option<Box<SongVersion>>) {
        // The queue is made never to be full; if it were, a leak would be better than freeing here.
        if let Some(Err(version)) = version.map(|version| self.retired.try_push(version)) {
            std::mem::forget(version);
        }
    }

    /// Renders as far as nothing changes, and gives how far that is.
    fn render_some(&mut self, left: &mut [f32], right: &mut [f32]) -> usize {
        let until_pulse = self.keep_time();
        let is_playing = self.state == PlayState::Playing;
        let (transport, steady) = self.version.song.transport_at(self.frame, self.rate_hz);
        let transport = Transport { playing: is_playing, ..transport };
        let frames = left.len().min(SCRATCH_FRAMES).min(until_pulse).min(if is_playing { steady } else { usize::MAX });
        let (left, right) = (&mut left[..frames], &mut right[..frames]);
        left.fill(0.0);
        right.fill(0.0);
        for version in [Some(&mut self.version), self.last_version.as_mut()].into_iter().flatten() {
            version.add_to([left, right], self.frame, transport, &mut self.scratch);
        }
        self.master.process(self.version.song.has_limiter(), [left, right], &mut self.scratch);
        self.tap.write(left, right);
        self.metronome.add_to(left, right);
        self.frame += if is_playing { frames as u64 } else { 0 };
        frames
    }
}

impl AudioSource for SongAudio {
    fn render(&mut self, left: &mut [f32], right: &mut [f32]) {
        let command_count = self.commands.occupied_len();
        for _ in 0..command_count {
            self.commands.try_pop().into_iter().for_each(|command| self.handle(command));
        }
        if self.state != PlayState::Playing {
            self.switch_in_place();
        }
        let mut done = 0;
        while done < left.len() {
            done += self.render_some(&mut left[done..], &mut right[done..]);
        }
        let faded = self.last_version.take_if(|version| version.has_faded_out());
        self.retire(faded);

        let readings = &self.readings;
        readings.is_quiet.store(self.version.has_rung_out() || self.version.has_faded_out(), Relaxed);
        readings.frame.store(self.frame, Relaxed);
        readings.serial.store(self.version.serial, Release);
        readings.state.store(self.state as u8, Release);
        readings.commands_handled.fetch_add(command_count as u64, Release);
    }
}
