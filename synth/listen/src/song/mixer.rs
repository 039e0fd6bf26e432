//! Plays a song's tracks side by side, a block at a time, and sums them.

use std::ops::Range;

use moondust_engine::{Engine, Patch};
use moondust_score::{Song, TrackAutomation, TrackCursor};

use super::fader::Fader;
use crate::{Error, peak};

/// Long enough that handing blocks to threads costs nothing.
const BLOCK_FRAMES: usize = 32_768;
/// After the last bar, the end is looked for this often.
const TAIL_BLOCK_FRAMES: usize = 4_096;
const MAX_TAIL_S: f64 = 30.0;
/// -90 dBFS, the last bit of a 16-bit file.
const INAUDIBLE: f32 = 3.2e-5;
/// An echo can come back after a pause, but not after one this long.
const LONGEST_PAUSE_S: u64 = 8;
/// Of all tracks together. A longer pause than fits is kept in the render, which loses nothing.
const MOST_FRAMES_HELD: usize = 8 << 20;

pub type StereoBlock = [Vec<f32>; 2];

/// Takes one track's or the mix's audio as it is made.
pub trait BlockSink: Send {
    fn take(&mut self, block: &StereoBlock) -> Result<(), Error>;
}

impl BlockSink for () {
    fn take(&mut self, _: &StereoBlock) -> Result<(), Error> {
        Ok(())
    }
}

/// The bars to play, as frames of the song.
pub struct BarSpan<'a> {
    pub song: &'a Song,
    pub rate_hz: u32,
    frames: Range<u64>,
}

impl<'a> BarSpan<'a> {
    pub fn new(song: &'a Song, bars: Range<usize>, rate_hz: u32) -> Self {
        let frame_of = |bar| (song.seconds_at(bar, 0.0) * f64::from(rate_hz)).round() as u64;
        Self { song, rate_hz, frames: frame_of(bars.start)..frame_of(bars.end) }
    }

    /// With the longest tail that is kept.
    pub fn most_frames(&self) -> u64 {
        self.frames.end - self.frames.start + (MAX_TAIL_S * f64::from(self.rate_hz)) as u64
    }

    pub fn heard_tracks(&self) -> impl Iterator<Item = usize> {
        (0..self.song.tracks().len()).filter(|&track| self.song.is_heard(track))
    }

    /// Plays the tracks until they are inaudible, or until `go_on`, which gets the share that is done, says no.
    /// The sum is the same on any number of threads, as it is always taken in the tracks' order.
    pub fn play<S: BlockSink>(
        &self,
        renders: &mut [TrackRender<S>],
        mix: &mut impl BlockSink,
        mut go_on: impl FnMut(f64, &mut [TrackRender<S>]) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        let Range { start, end } = self.frames;
        let (mut frame, mut sum, mut pause_frames) = (start, StereoBlock::default(), 0);
        while go_on(((frame - start) as f64 / (end - start) as f64).min(1.0), renders)? {
            let frames = match end.saturating_sub(frame) {
                0 if renders.iter().all(TrackRender::is_silent) => break,
                0 if pause_frames > LONGEST_PAUSE_S * u64::from(self.rate_hz) => break,
                0 => TAIL_BLOCK_FRAMES.min((start + self.most_frames() - frame) as usize),
                left => left.min(BLOCK_FRAMES as u64) as usize,
            };
            if frames == 0 {
                break;
            }
            // A pause in the tail is held back, and dropped if nothing comes after it.
            let is_due = pause_frames == 0 || sum[0].len() * renders.len() > MOST_FRAMES_HELD;
            // The last block's sum is dealt with while the next is being made.
            rayon::in_place_scope(|scope| {
                for render in renders.iter_mut() {
                    scope.spawn(move |_| {
                        render.outcome = if is_due { hand_over(&mut render.block, &mut render.sink) } else { Ok(()) };
                        render.play(self, frame, frames);
                    });
                }
                if is_due { hand_over(&mut sum, mix) } else { Ok(()) }
            })?;
            let held = sum[0].len();
            sum.iter_mut().for_each(|channel| channel.resize(held + frames, 0.0));
            for render in renders.iter_mut() {
                std::mem::replace(&mut render.outcome, Ok(()))?;
                for (sum, own) in sum.iter_mut().zip(&render.block) {
                    sum[held..].iter_mut().zip(&own[held..]).for_each(|(sum, own)| *sum += own);
                }
            }
            let is_pause = frame >= end && !renders.iter().any(TrackRender::is_ringing);
            pause_frames = if is_pause { pause_frames + frames as u64 } else { 0 };
            frame += frames as u64;
        }
        if pause_frames == 0 {
            renders.iter_mut().try_for_each(|render| hand_over(&mut render.block, &mut render.sink))?;
            hand_over(&mut sum, mix)?;
        }
        Ok(())
    }
}

fn hand_over(block: &mut StereoBlock, sink: &mut impl BlockSink) -> Result<(), Error> {
    sink.take(block)?;
    block.iter_mut().for_each(Vec::clear);
    Ok(())
}

/// One track being played.
pub struct TrackRender<S> {
    pub track: usize,
    pub sink: S,
    engine: Engine,
    /// As automation has it.
    patch: Patch,
    automation: TrackAutomation,
    cursor: TrackCursor,
    gain: f32,
    fader: Fader,
    /// What the sink has yet to get.
    block: StereoBlock,
    was_audible: bool,
    outcome: Result<(), Error>,
}

impl<S: BlockSink> TrackRender<S> {
    /// `patches` are those of all tracks.
    pub fn new(span: &BarSpan, track: usize, patches: &[Patch], gain: f32, sink: S) -> Result<Self, Error> {
        let (song, rate_hz, mut patch) = (span.song, f64::from(span.rate_hz), patches[track].clone());
        let automation = song.automation(track, &patch).map_err(|error| Error::Request(error.to_string()))?;
        let moment =
            automation.at(song, rate_hz, (span.frames.start, span.frames.end), |param, value| patch.set(param, value));
        let (mut cursor, mut engine) = (TrackCursor::new(rate_hz), Engine::offline(rate_hz as f32, &patch));
        cursor.catch_up(song, track, span.frames.start);
        engine.set_seed(song.seed(track, patches));
        let (fader, block) = (Fader::new(rate_hz, moment.gains.map(|own| own * gain)), StereoBlock::default());
        Ok(Self {
            track,
            sink,
            engine,
            patch,
            automation,
            cursor,
            gain,
            fader,
            block,
            was_audible: false,
            outcome: Ok(()),
        })
    }

    pub fn is_silent(&self) -> bool {
        !self.cursor.holds_keys() && self.engine.is_silent()
    }

    /// Whether its last block could be heard, or a key is still down.
    pub fn is_ringing(&self) -> bool {
        self.was_audible || self.cursor.holds_keys()
    }

    fn play(&mut self, span: &BarSpan, first_frame: u64, frames: usize) {
        if first_frame >= span.frames.end {
            self.cursor.finish();
        }
        let (mut block, mut done) = (std::mem::take(&mut self.block), 0);
        let held = block[0].len();
        block.iter_mut().for_each(|channel| channel.resize(held + frames, 0.0));
        while done < frames {
            done += self.play_steady(
                span,
                first_frame + done as u64,
                block.each_mut().map(|side| &mut side[held + done..]),
            );
        }
        self.was_audible = block.iter().any(|side| peak(&side[held..]) > INAUDIBLE);
        self.block = block;
    }

    /// Plays as far as neither the tempo nor any automation moves, and gives how far that is.
    fn play_steady(&mut self, span: &BarSpan, frame: u64, [left, right]: [&mut [f32]; 2]) -> usize {
        let (song, rate_hz, mut has_moved) = (span.song, f64::from(span.rate_hz), false);
        let (transport, steady_frames) = song.transport_at(frame, rate_hz);
        let moment = self.automation.at(song, rate_hz, (frame, span.frames.end), |param, value| {
            has_moved |= self.patch[param] != param.snap(value);
            self.patch.set(param, value);
        });
        self.engine.set_transport(transport);
        if has_moved {
            self.engine.set_patch(&self.patch);
        }
        self.cursor.set_controllers(moment.controllers);
        let (length, mut done) = (left.len().min(steady_frames).min(moment.steady_frames), 0);
        while let Some((offset, event)) = self.cursor.next_event(song, self.track, length) {
            self.engine.render(&mut left[done..offset], &mut right[done..offset]);
            self.engine.handle(event);
            done = offset;
        }
        self.engine.render(&mut left[done..length], &mut right[done..length]);
        self.cursor.advance(length);
        self.fader.apply(moment.gains.map(|own| own * self.gain), [&mut left[..length], &mut right[..length]]);
        length
    }
}
