//! One version of a song as the audio thread plays it, with a synth for each track.

use std::ops::Range;
use std::sync::Arc;

use moondust_engine::{Param, Transport};
use moondust_instance::AudioSide;
use moondust_score::{Song, TrackCursor};

/// The time constant with which a track's gain moves. It hides the click, and is too short to blunt a drum.
const GAIN_GLIDE_S: f32 = 0.001;
const SETTLED: f32 = 1e-5;

/// Made and dropped off the audio thread.
pub struct SongVersion {
    /// Grows with each version.
    pub serial: u64,
    pub song: Arc<Song>,
    pub looped: Option<LoopedBars>,
    /// One for each track.
    pub slots: Vec<TrackSlot>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LoopedBars {
    /// As it was asked for, such as "verse".
    pub name: String,
    pub bars: Range<usize>,
}

pub struct TrackSlot {
    /// Stays the same from version to version for as long as the track keeps its name.
    pub id: u64,
    /// Only a new track brings one. The others take theirs over from the version before.
    pub synth: Option<Box<TrackSynth>>,
    /// Parameters to set at the moment that this version is first heard.
    pub values: Vec<(Param, f32)>,
    pub gains: [f32; 2],
}

pub struct TrackSynth {
    side: AudioSide,
    cursor: TrackCursor,
    gains: [f32; 2],
    glide: f32,
}

impl TrackSynth {
    pub fn new(side: AudioSide, gains: [f32; 2]) -> Self {
        let rate_hz = side.rate_hz();
        Self { side, cursor: TrackCursor::new(rate_hz.into()), gains, glide: (GAIN_GLIDE_S * rate_hz).recip() }
    }

    fn add(&mut self, own: [&[f32]; 2], mix: [&mut [f32]; 2], targets: [f32; 2]) {
        for (((own, mix), gain), target) in own.into_iter().zip(mix).zip(&mut self.gains).zip(targets) {
            for (own, mix) in own.iter().zip(mix) {
                *gain = if (target - *gain).abs() < SETTLED { target } else { *gain + (target - *gain) * self.glide };
                *mix += own * *gain;
            }
        }
    }
}

impl SongVersion {
    /// Takes over the synths of the tracks that both versions have.
    pub fn take_synths_from(&mut self, earlier: &mut SongVersion) {
        for slot in self.slots.iter_mut().filter(|slot| slot.synth.is_none()) {
            slot.synth = earlier.slots.iter_mut().find(|old| old.id == slot.id).and_then(|old| old.synth.take());
        }
    }

    pub fn set_values(&mut self) {
        for TrackSlot { synth, values, .. } in &mut self.slots {
            if let Some(synth) = synth {
                values.iter().for_each(|&(param, value)| synth.side.automate(param, value));
            }
        }
    }

    pub fn each_cursor(&mut self, mut act: impl FnMut(&mut TrackCursor, &Song, usize)) {
        for (track, slot) in self.slots.iter_mut().enumerate() {
            slot.synth.iter_mut().for_each(|synth| act(&mut synth.cursor, &self.song, track));
        }
    }

    /// Starts no more notes, and glides to silence.
    pub fn fade_out(&mut self) {
        self.each_cursor(|cursor, _, _| cursor.finish());
        self.slots.iter_mut().for_each(|slot| slot.gains = [0.0; 2]);
    }

    pub fn has_faded_out(&self) -> bool {
        self.synths().all(|synth| synth.gains == [0.0; 2])
    }

    pub fn has_rung_out(&self) -> bool {
        self.synths().all(|synth| synth.side.is_idle())
    }

    /// Adds every track to the mix. `scratch` is at least as long.
    pub fn add_to(&mut self, left: &mut [f32], right: &mut [f32], transport: Transport, scratch: &mut [Vec<f32>; 2]) {
        let frames = left.len();
        let [own_left, own_right] = scratch.each_mut().map(|channel| &mut channel[..frames]);
        for (track, TrackSlot { synth, gains, .. }) in self.slots.iter_mut().enumerate() {
            let Some(synth) = synth else { continue };
            synth.side.set_transport(transport);
            let events = std::iter::from_fn(|| synth.cursor.next_event(&self.song, track, frames));
            synth.side.process(own_left, own_right, events);
            synth.cursor.advance(frames);
            synth.add([own_left, own_right], [left, right], *gains);
        }
    }

    fn synths(&self) -> impl Iterator<Item = &TrackSynth> {
        self.slots.iter().filter_map(|slot| slot.synth.as_deref())
    }
}
