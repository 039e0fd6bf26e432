//! Plays a phrase on a fresh engine, as fast as it goes. The same input always gives the same samples.

use std::cell::RefCell;

use moondust_engine::{Engine, Patch, RATE_RANGE_HZ, Tuning};
use moondust_score::{MAX_LENGTH_S, Phrase, Playhead};

use crate::{Audio, Error};

/// The rate at which sounds are auditioned, and rendered unless another is asked for.
pub const DEFAULT_RATE_HZ: u32 = 48_000;
pub(crate) const MAX_BLOCK_FRAMES: usize = 65_536;
pub(crate) const MAX_RENDER_S: f64 = MAX_LENGTH_S + 600.0;

/// Silence is looked for on this grid, so that where a render ends does not depend on its block size.
const SILENCE_GRID_FRAMES: u64 = 1024;
/// A search goes to and fro between the full rate and a lower one.
const MOST_IDLE_ENGINES: usize = 2;

thread_local! {
    /// Searches render thousands of patches, and resetting an engine is much quicker than making one. The newest is last.
    static IDLE_ENGINES: RefCell<Vec<Engine>> = const { RefCell::new(Vec::new()) };
}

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
        Self::on_engine(|rate_hz| Engine::offline(rate_hz, patch), phrase, options)
    }

    fn on_engine(
        engine: impl FnOnce(f32) -> Engine,
        phrase: &'a Phrase,
        options: RenderOptions,
    ) -> Result<Self, Error> {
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
            engine: engine(rate_hz as f32),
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
    render_after(Engine::reset, patch, phrase, options)
}

/// The same for a search's rough trials: the filter models run without oversampling.
pub(crate) fn render_draft(patch: &Patch, phrase: &Phrase, options: RenderOptions) -> Result<Audio, Error> {
    render_after(Engine::reset_for_draft, patch, phrase, options)
}

fn render_after(
    reset: fn(&mut Engine, &Patch),
    patch: &Patch,
    phrase: &Phrase,
    options: RenderOptions,
) -> Result<Audio, Error> {
    let engine = |rate_hz: f32| {
        let idle = IDLE_ENGINES.with_borrow_mut(|idle| idle.extract_if(.., |it| it.rate_hz() == rate_hz).next());
        let mut engine = idle.unwrap_or_else(|| Engine::offline(rate_hz, patch));
        reset(&mut engine, patch);
        engine
    };
    let mut renderer = Renderer::on_engine(engine, phrase, options)?;
    let most = renderer.max_frames() as usize;
    let (mut left, mut right) = (vec![0.0; most], vec![0.0; most]);
    let frames = renderer.fill(&mut left, &mut right);
    IDLE_ENGINES.with_borrow_mut(|idle| {
        idle.push(renderer.engine);
        idle.drain(..idle.len().saturating_sub(MOST_IDLE_ENGINES));
    });
    left.truncate(frames);
    right.truncate(frames);
    Ok(Audio { rate_hz: options.rate_hz, left, right })
}

#[test]
fn a_render_owes_nothing_to_the_one_before() {
    use moondust_engine::{Param, Search};

    let effects = Param::ALL.into_iter().filter(|param| param.search() == Search::Block);
    let busy = effects.fold(Patch::default(), |patch, switch| patch.with(switch, 1.0));
    let busy = busy.with(Param::NoiseLevel, 0.2).with(Param::FilterModel, 2.0);
    let note = moondust_score::Note { start_s: 0.0, length_s: 0.4, key: 57, velocity: 1.0 };
    let phrase = Phrase::from_notes([note], 120.0);
    let options = RenderOptions { length: Length::Exactly(0.6), ..RenderOptions::default() };
    let (mut left, mut right) = (vec![0.0; 28_800], vec![0.0; 28_800]);
    Renderer::new(&busy, &phrase, options).unwrap().fill(&mut left, &mut right);

    render_draft(&busy.clone().with(Param::FilterCutoff, 900.0), &phrase, options).unwrap();
    let again = render(&busy, &phrase, options).unwrap();
    assert!(crate::peak(&left) > 0.01 && again.left == left && again.right == right);
}
