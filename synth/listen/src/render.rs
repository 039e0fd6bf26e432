//! Plays a phrase on a fresh engine, as fast as it goes. The same input always gives the same samples.

use moondust_engine::{Engine, Patch, RATE_RANGE_HZ, Tuning};
use moondust_score::{MAX_LENGTH_S, Phrase, Playhead};

use crate::{Audio, Error};

/// The rate at which sounds are auditioned, and rendered unless another is asked for.
pub const DEFAULT_RATE_HZ: u32 = 48_000;
pub(crate) const MAX_BLOCK_FRAMES: usize = 65_536;
pub(crate) const MAX_RENDER_S: f64 = MAX_LENGTH_S + 600.0;

/// Silence is looked for on this grid, so that where a render ends does not depend on its block size.
const SILENCE_GRID_FRAMES: u64 = 1024;

/// Where a render ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    /// After this many seconds, whatever is sounding.
    Exactly(f64),
    /// When the phrase is over and the sound has died away, or this long after the phrase if that is sooner.
    RingOut { max_tail_s: f64 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RenderOptions {
    pub rate_hz: u32,
    /// The most frames asked of the engine at once, as a host's buffer size. It does not change the sound.
    pub block_frames: usize,
    pub length: Length,
}

impl Default for RenderOptions {
    fn default() -> Self {
        Self { rate_hz: DEFAULT_RATE_HZ, block_frames: 1024, length: Length::RingOut { max_tail_s: 30.0 } }
    }
}

/// A render in progress, in constant memory.
pub struct Renderer<'a> {
    engine: Engine,
    phrase: &'a Phrase,
    playhead: Playhead,
    block_frames: usize,
    frames_done: u64,
    max_frames: u64,
    ends_at_silence: bool,
}

impl<'a> Renderer<'a> {
    pub fn new(patch: &Patch, phrase: &'a Phrase, options: RenderOptions) -> Result<Self, Error> {
        let RenderOptions { rate_hz, block_frames, length } = options;
        if !RATE_RANGE_HZ.contains(&(rate_hz as f32)) {
            return Err(Error::Rate(rate_hz));
        }
        if !(1..=MAX_BLOCK_FRAMES).contains(&block_frames) {
            return Err(Error::Block(block_frames));
        }
        let (max_s, ends_at_silence) = match length {
            Length::Exactly(seconds) => (seconds, false),
            Length::RingOut { max_tail_s } => (phrase.length_s() + max_tail_s, true),
        };
        if !(max_s > 0.0 && max_s <= MAX_RENDER_S) {
            return Err(Error::Length(max_s));
        }
        Ok(Self {
            engine: Engine::offline(rate_hz as f32, patch),
            phrase,
            playhead: Playhead::new(rate_hz.into()),
            block_frames,
            frames_done: 0,
            max_frames: (max_s * f64::from(rate_hz)).round() as u64,
            ends_at_silence,
        })
    }

    /// Plays the keys at other pitches than equal temperament's.
    #[must_use]
    pub fn with_tuning(mut self, tuning: &Tuning) -> Self {
        self.engine.set_tuning(tuning);
        self
    }

    /// The most frames that the whole render can have.
    pub fn max_frames(&self) -> u64 {
        self.max_frames
    }

    /// Whether the last note and all its echoes are over.
    pub fn has_rung_out(&self) -> bool {
        self.playhead.is_finished(self.phrase) && self.engine.is_silent()
    }

    /// Writes the next frames to the start of both buffers and gives their number, which is 0 at the end.
    pub fn fill(&mut self, left: &mut [f32], right: &mut [f32]) -> usize {
        let mut filled = 0;
        loop {
            let mut allowed = self.max_frames - self.frames_done;
            if self.ends_at_silence {
                let past_grid = self.frames_done % SILENCE_GRID_FRAMES;
                let is_over = past_grid == 0 && self.has_rung_out();
                allowed = if is_over { 0 } else { allowed.min(SILENCE_GRID_FRAMES - past_grid) };
            }
            let frames = allowed.min(self.block_frames.min(left.len() - filled) as u64) as usize;
            if frames == 0 {
                return filled;
            }
            let block = filled..filled + frames;
            self.playhead.render(self.phrase, &mut self.engine, &mut left[block.clone()], &mut right[block]);
            filled += frames;
            self.frames_done += frames as u64;
        }
    }
}

/// The whole render in memory. For long ones use a [`Renderer`].
pub fn render(patch: &Patch, phrase: &Phrase, options: RenderOptions) -> Result<Audio, Error> {
    let mut renderer = Renderer::new(patch, phrase, options)?;
    let most = renderer.max_frames() as usize;
    let (mut left, mut right) = (vec![0.0; most], vec![0.0; most]);
    let frames = renderer.fill(&mut left, &mut right);
    left.truncate(frames);
    right.truncate(frames);
    Ok(Audio { rate_hz: options.rate_hz, left, right })
}
