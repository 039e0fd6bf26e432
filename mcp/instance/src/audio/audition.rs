//! Short phrases played on the live sound.
//!
//! A phrase reaches the audio thread whole, each note with its end, so no lost connection can leave one hanging.

use std::sync::Arc;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::{AcqRel, Acquire};

use moondust_engine::{Engine, Event};
use moondust_score::{Note, Phrase};
use rmcp::schemars::{self, JsonSchema};
use serde::{Deserialize, Serialize};

use crate::error::{Result, refused};

/// Out of the way of the musician's own notes and pedal, which are nearly always on the first channel.
const CHANNEL: u8 = 14;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct AuditionNote {
    /// The MIDI note; C4 is 60.
    pub key: u8,
    /// From 0 to 1.
    pub velocity: f32,
    pub start_s: f64,
    pub length_s: f64,
}

/// Notes to try a sound with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LiveAudition {
    pub notes: Vec<AuditionNote>,
    /// For synced LFOs and effects, where no host sets the tempo.
    pub tempo_bpm: f64,
}

impl LiveAudition {
    pub const MAX_NOTES: usize = 1_000;
    pub const MAX_LENGTH_S: f64 = 60.0;

    /// The phrase's notes, at its first tempo. Its controllers are left out, as they would outlast it.
    pub fn of(phrase: &Phrase) -> Self {
        let note = |Note { key, velocity, start_s, length_s }| AuditionNote { key, velocity, start_s, length_s };
        Self {
            notes: phrase.notes().into_iter().map(note).collect(),
            tempo_bpm: phrase.tempo().transport_at(0.0).tempo_bpm,
        }
    }

    /// When the last note is released.
    pub fn length_s(&self) -> f64 {
        self.notes.iter().map(|note| note.start_s + note.length_s).fold(0.0, f64::max)
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.notes.len() > Self::MAX_NOTES {
            let count = self.notes.len();
            return Err(refused(format!("an audition can have {} notes, and this has {count}", Self::MAX_NOTES)));
        }
        let playable = |note: &AuditionNote| {
            note.key < 128 && (0.0..=1.0).contains(&note.velocity) && note.start_s >= 0.0 && note.length_s >= 0.0
        };
        if let Some(index) = self.notes.iter().position(|note| !playable(note)) {
            let needs = "a key from 0 to 127, a velocity from 0 to 1, and a start and length of 0 s or more";
            return Err(refused(format!("note {} needs {needs}", index + 1)));
        }
        if self.length_s() > Self::MAX_LENGTH_S {
            let length_s = self.length_s();
            return Err(refused(format!(
                "an audition can last {} s, and this lasts {length_s:.0} s",
                Self::MAX_LENGTH_S
            )));
        }
        if !(1.0..=1_000.0).contains(&self.tempo_bpm) {
            return Err(refused(format!("the tempo must be from 1 to 1000 bpm, not {}", self.tempo_bpm)));
        }
        Ok(())
    }
}

const WAITING: u8 = 0;
const BEGUN: u8 = 1;
const WITHDRAWN: u8 = 2;

/// An audition as the audio thread takes it.
pub(crate) struct Cues {
    /// Frame, key, and a velocity to start the note or none to end it. In order.
    cues: Vec<(u64, u8, Option<f32>)>,
    pub tempo_bpm: f64,
    progress: AtomicU8,
}

impl Cues {
    pub fn new(audition: &LiveAudition, rate_hz: f32) -> Self {
        let frame = |seconds: f64| (seconds * f64::from(rate_hz)).round() as u64;
        let ends = |note: &AuditionNote| {
            let start = frame(note.start_s);
            let end = frame(note.start_s + note.length_s).max(start + 1);
            [(start, note.key, Some(note.velocity)), (end, note.key, None)]
        };
        let mut cues: Vec<_> = audition.notes.iter().flat_map(ends).collect();
        // Ends come first, or a repeated note would be cut by the end of the one before.
        cues.sort_by_key(|&(frame, _, velocity)| (frame, velocity.is_some()));
        Self { cues, tempo_bpm: audition.tempo_bpm, progress: AtomicU8::new(WAITING) }
    }

    pub fn has_begun(&self) -> bool {
        self.progress.load(Acquire) == BEGUN
    }

    /// Exactly one of this and [`withdraw`](Self::withdraw) succeeds, so a phrase reported as not played never is.
    pub fn begin(&self) -> bool {
        self.progress.compare_exchange(WAITING, BEGUN, AcqRel, Acquire).is_ok()
    }

    pub fn withdraw(&self) -> bool {
        self.progress.compare_exchange(WAITING, WITHDRAWN, AcqRel, Acquire).is_ok()
    }
}

/// Plays cues on the audio thread. The sender keeps a reference to them, so letting go here frees nothing.
#[derive(Default)]
pub(super) struct AuditionPlayer {
    playing: Option<Arc<Cues>>,
    next: usize,
    frame: u64,
    held_keys: u128,
}

impl AuditionPlayer {
    pub fn start(&mut self, cues: Arc<Cues>, engine: &mut Engine) {
        self.stop(engine);
        self.playing = Some(cues);
    }

    pub fn stop(&mut self, engine: &mut Engine) {
        for key in (0..128).filter(|key| self.held_keys >> key & 1 == 1) {
            engine.handle(Event::NoteOff { channel: CHANNEL, key });
        }
        *self = Self::default();
    }

    pub fn is_playing(&self) -> bool {
        self.playing.is_some()
    }

    pub fn held_keys(&self) -> u128 {
        self.held_keys
    }

    /// Plays what is due, then moves on by up to `frames`, stopping at the next cue. Gives how far it went.
    pub fn advance(&mut self, frames: usize, engine: &mut Engine) -> usize {
        let Some(playing) = &self.playing else { return frames };
        while let Some(&(frame, key, velocity)) = playing.cues.get(self.next) {
            if frame > self.frame {
                let frames = (frame - self.frame).min(frames as u64);
                self.frame += frames;
                return frames as usize;
            }
            self.next += 1;
            self.held_keys = self.held_keys & !(1 << key) | u128::from(velocity.is_some()) << key;
            engine.handle(match velocity {
                Some(velocity) => Event::NoteOn { channel: CHANNEL, key, velocity },
                None => Event::NoteOff { channel: CHANNEL, key },
            });
        }
        self.stop(engine);
        frames
    }
}
