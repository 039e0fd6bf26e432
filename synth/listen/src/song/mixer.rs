//! Plays a song's tracks side by side, a block at a time, and sums them.

use std::ops::Range;

use moondust_engine::{Engine, Patch};
use moondust_score::{Song, TrackCursor};

use crate::Error;

/// Long enough that handing blocks to threads costs nothing.
const BLOCK_FRAMES: usize = 32_768;
/// After the last bar, the end is looked for this often.
const TAIL_BLOCK_FRAMES: usize = 4_096;
const MAX_TAIL_S: f64 = 30.0;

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

    /// Plays the tracks to their end, or until `go_on`, which gets the share that is done, says no.
    /// The sum is the same on any number of threads, as it is always taken in the tracks' order.
    pub fn play<S: BlockSink>(
        &self,
        renders: &mut [TrackRender<S>],
        mix: &mut impl BlockSink,
        mut go_on: impl FnMut(f64) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        let Range { start, end } = self.frames;
        let (mut frame, mut sum) = (start, StereoBlock::default());
        while go_on(((frame - start) as f64 / (end - start) as f64).min(1.0))? {
            let frames = match end.saturating_sub(frame) {
                0 if renders.iter().all(TrackRender::has_rung_out) => break,
                0 => TAIL_BLOCK_FRAMES.min((start + self.most_frames() - frame) as usize),
                left => left.min(BLOCK_FRAMES as u64) as usize,
            };
            if frames == 0 {
                break;
            }
            // The last block's sum is dealt with while the next is being made.
            rayon::in_place_scope(|scope| {
                for render in renders.iter_mut() {
                    scope.spawn(move |_| render.play(self, frame, frames));
                }
                mix.take(&sum)
            })?;
            for channel in &mut sum {
                channel.clear();
                channel.resize(frames, 0.0);
            }
            for render in renders.iter_mut() {
                std::mem::replace(&mut render.outcome, Ok(()))?;
                for (sum, own) in sum.iter_mut().zip(&render.block) {
                    sum.iter_mut().zip(own).for_each(|(sum, own)| *sum += own);
                }
            }
            frame += frames as u64;
        }
        mix.take(&sum)
    }
}

/// One track being played.
pub struct TrackRender<S> {
    pub track: usize,
    pub sink: S,
    engine: Engine,
    cursor: TrackCursor,
    gains: [f32; 2],
    block: StereoBlock,
    outcome: Result<(), Error>,
}

impl<S: BlockSink> TrackRender<S> {
    pub fn new(span: &BarSpan, track: usize, patch: &Patch, gain: f32, sink: S) -> Self {
        let mut cursor = TrackCursor::new(span.rate_hz.into());
        cursor.catch_up(span.song, track, span.frames.start);
        let engine = Engine::offline(span.rate_hz as f32, patch);
        let gains = span.song.gains(track).map(|own| own * gain);
        Self { track, sink, engine, cursor, gains, block: StereoBlock::default(), outcome: Ok(()) }
    }

    pub fn has_rung_out(&self) -> bool {
        !self.cursor.holds_keys() && self.engine.is_silent()
    }

    fn play(&mut self, span: &BarSpan, first_frame: u64, frames: usize) {
        if first_frame >= span.frames.end {
            self.cursor.finish();
        }
        self.block.iter_mut().for_each(|channel| channel.resize(frames, 0.0));
        let [left, right] = &mut self.block;
        let mut done = 0;
        while done < frames {
            let (transport, steady) = span.song.transport_at(first_frame + done as u64, span.rate_hz.into());
            self.engine.set_transport(transport);
            let (start, length) = (done, steady.min(frames - done));
            while let Some((offset, event)) = self.cursor.next_event(span.song, self.track, length) {
                self.engine.render(&mut left[done..start + offset], &mut right[done..start + offset]);
                self.engine.handle(event);
                done = start + offset;
            }
            self.engine.render(&mut left[done..start + length], &mut right[done..start + length]);
            self.cursor.advance(length);
            done = start + length;
        }
        for (channel, gain) in self.block.iter_mut().zip(self.gains) {
            channel.iter_mut().for_each(|sample| *sample *= gain);
        }
        self.outcome = self.sink.take(&self.block);
    }
}
