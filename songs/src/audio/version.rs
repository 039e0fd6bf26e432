//! One version of a song as the audio thread plays it, with a synth for each track.

use std::ops::Range;
use std::sync::Arc;

use moondust_engine::{Param, Transport};
use moondust_instance::AudioSide;
use moondust_listen::song::Fader;
use moondust_score::{Song, TrackAutomation, TrackCursor};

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
    pub automation: TrackAutomation,
    pub is_fading_out: bool,
}

pub struct TrackSynth {
    side: AudioSide,
    cursor: TrackCursor,
    /// Made at the first block, so that it starts where the song has it.
    fader: Option<Fader>,
}

impl TrackSynth {
    pub fn new(side: AudioSide) -> Self {
        Self { cursor: TrackCursor::new(side.rate_hz().into()), side, fader: None }
    }
}

impl TrackSlot {
    /// Plays as far as no automation moves, and gives how far that is.
    fn play_steady(
        &mut self,
        song: &Song,
        track: usize,
        frame: u64,
        is_playing: bool,
        [left, right]: [&mut [f32]; 2],
    ) -> usize {
        let Some(synth) = &mut self.synth else { return left.len() };
        let rate_hz = f64::from(synth.side.rate_hz());
        let moment = synth.side.override_values(|set| match is_playing {
            true => self.automation.at(song, rate_hz, (frame, u64::MAX), set),
            false => self.automation.stopped_at(song, rate_hz, frame, set),
        });
        let length = left.len().min(moment.steady_frames);
        let (left, right) = (&mut left[..length], &mut right[..length]);
        synth.cursor.set_controllers(moment.controllers);
        synth.side.process(left, right, std::iter::from_fn(|| synth.cursor.next_event(song, track, length)));
        synth.cursor.advance(length);
        let gains = if self.is_fading_out { [0.0; 2] } else { moment.gains };
        synth.fader.get_or_insert_with(|| Fader::new(rate_hz, gains)).apply(gains, [left, right]);
        length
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
        self.slots.iter_mut().for_each(|slot| slot.is_fading_out = true);
    }

    pub fn has_faded_out(&self) -> bool {
        self.synths().all(|synth| synth.fader.is_none_or(|fader| fader.is_closed()))
    }

    pub fn has_rung_out(&self) -> bool {
        self.synths().all(|synth| synth.side.is_idle())
    }

    /// Adds every track to the mix, from the playhead's `frame`. `scratch` is at least as long.
    pub fn add_to(&mut self, mut mix: [&mut [f32]; 2], frame: u64, transport: Transport, scratch: &mut [Vec<f32>; 2]) {
        let length = mix[0].len();
        for (track, slot) in self.slots.iter_mut().enumerate() {
            let Some(synth) = &mut slot.synth else { continue };
            synth.side.set_transport(transport);
            let mut done = 0;
            while done < length {
                let now = if transport.playing { frame + done as u64 } else { frame };
                done += slot.play_steady(
                    &self.song,
                    track,
                    now,
                    transport.playing,
                    scratch.each_mut().map(|side| &mut side[done..length]),
                );
            }
            for (mix, own) in mix.iter_mut().zip(&*scratch) {
                mix.iter_mut().zip(own).for_each(|(mix, own)| *mix += own);
            }
        }
    }

    fn synths(&self) -> impl Iterator<Item = &TrackSynth> {
        self.slots.iter().filter_map(|slot| slot.synth.as_deref())
    }
}
