//! The two oscillators with unison, pulse width, hard sync, FM and ring modulation, in any combination.
//!
//! They run at twice the rate, where FM's sidebands and the ring's sum tones have room, and every step and corner is
//! band-limited at the moment when it really falls. A voice renders them 32 frames at a time on a clock of its own,
//! which starts with its note, so the output does not depend on how the engine's time is split. The filters' delay is
//! skipped at the start of a note; later changes of pitch are heard 21 frames late.

mod breaks;
mod copies;
mod half_band;
mod modulator;
mod settings;
mod waves;

use self::breaks::{Accumulator, Residuals, Tail};
use self::copies::Copies;
use self::half_band::{Decimator, DecimatorLine};
use self::modulator::Modulator;
pub use self::settings::StackSettings;
use self::waves::Drawing;
use crate::InstructionSet;
use crate::dsp::follower::Follower;
use crate::dsp::instruction_set::vectorized;
use crate::dsp::prelude::*;
use crate::dsp::random::Random;

/// A chunk at twice the rate.
const SAMPLES: usize = 2 * CELL;
/// How late each oscillator's band-limited samples are. Oscillator 2 is drawn early, so that it is there in time to
/// move oscillator 1.
const LEADS: [usize; 2] = [0, breaks::DELAY + 1];
/// How late the ring's factors are, and all outputs, in samples.
const RING_DELAY: usize = breaks::DELAY + half_band::LEAST_DELAY + 1;
const DELAY: usize = RING_DELAY + half_band::LEAST_DELAY;
/// In turns for each sample. The half-band filter has removed a wave long before it is this fast.
const FASTEST: f32 = 0.4;

/// Aligned samples at twice the rate.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct ChunkSamples<const N: usize = SAMPLES>([f32; N]);

impl<const N: usize> Default for ChunkSamples<N> {
    fn default() -> Self {
        ChunkSamples([0.0; N])
    }
}

impl<const N: usize> ChunkSamples<N> {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, at: usize) -> Wide<S> {
        Wide::<S>::read(simd, &self.0, at)
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, _: S, at: usize, vector: Wide<S>) {
        vector.write(&mut self.0, at);
    }
}

/// The positions of the vectors that cover a chunk.
#[inline(always)]
fn vectors<S: Simd>() -> impl Iterator<Item = usize> {
    (0..SAMPLES / Wide::<S>::LEN).map(|vector| vector * Wide::<S>::LEN)
}

/// `at`, `at + 1` and so on.
#[inline(always)]
fn sample_numbers<S: Simd>(simd: S, at: usize) -> Wide<S> {
    positions(simd, 0) + at as i32 as f32
}

/// A value that moves across a chunk, at these samples.
#[inline(always)]
fn across<S: Simd>(value: Follower, samples: Wide<S>) -> Wide<S> {
    samples.mul_add((value.to - value.from) / SAMPLES as f32, value.from)
}

/// What all voices' stacks use in turn.
pub struct StackScratch {
    residuals: Residuals,
    half_band: Decimator,
    accumulator: Accumulator,
}

impl StackScratch {
    pub fn new() -> StackScratch {
        StackScratch { residuals: Residuals::get(), half_band: Decimator::get(), accumulator: Accumulator::default() }
    }
}

/// Oscillator 1, oscillator 2 and their product, each before its level.
pub type Outputs = [StereoFrames; 3];

/// One voice's stack.
#[derive(Clone, Default)]
pub struct OscillatorStack {
    copies: [Copies; 2],
    /// By output and side.
    lines: [[DecimatorLine; 2]; 3],
    tails: [[Tail; 2]; 2],
    modulator: Modulator,
    /// Left and right are the same until a copy is panned.
    is_wide: bool,
    has_started: bool,
    chunk: Outputs,
    frames_left: usize,
}

impl OscillatorStack {
    /// `phases` are in turns.
    pub fn start(&mut self, phases: [f64; 2], settings: &StackSettings, random: &mut Random) {
        *self = OscillatorStack::default();
        for ((copies, phase), shape) in self.copies.iter_mut().zip(phases).zip(&settings.shapes) {
            copies.scatter(phase, shape.phase_spread, random);
        }
    }

    /// `speeds` are each oscillator's turns per frame for each hertz of pitch.
    #[inline(never)]
    pub fn render(
        &mut self,
        set: InstructionSet,
        span: Span,
        (pitch_hz, speeds): (&Frames, [f32; 2]),
        (settings, workspace): (&StackSettings, &mut StackScratch),
        outputs: &mut Outputs,
    ) {
        let mut frame = span.start;
        while frame < span.end {
            if self.frames_left == 0 {
                let steps = speeds.map(|speed| 0.5 * speed * pitch_hz[frame]);
                vectorized!(set, simd => self.render_chunk(simd, steps, settings, workspace));
                self.frames_left = if std::mem::replace(&mut self.has_started, true) { CELL } else { CELL - DELAY / 2 };
            }
            let frames = self.frames_left.min(span.end - frame);
            for (output, chunk) in outputs.iter_mut().zip(&self.chunk).take(2 + usize::from(settings.has_ring)) {
                for (side, output) in output.iter_mut().enumerate() {
                    let chunk = &chunk[if self.is_wide { side } else { 0 }];
                    output[frame..frame + frames].copy_from_slice(&chunk[CELL - self.frames_left..][..frames]);
                }
            }
            self.frames_left -= frames;
            frame += frames;
        }
    }

    #[inline(always)]
    fn render_chunk<S: Simd>(
        &mut self,
        simd: S,
        steps: [f32; 2],
        settings: &StackSettings,
        workspace: &mut StackScratch,
    ) {
        if !self.is_wide && settings.is_wide() {
            self.is_wide = true;
            self.lines.iter_mut().for_each(|sides| sides[1] = sides[0]);
            self.tails.iter_mut().for_each(|sides| sides[1] = sides[0]);
        }
        let (sides, jump) = (1 + usize::from(self.is_wide), !self.has_started);
        let StackScratch { residuals, half_band, accumulator } = workspace;
        self.modulator.set_depth(settings.fm_turns, jump);
        for index in [1, 0] {
            let (copies, shape) = (&mut self.copies[index], &settings.shapes[index]);
            copies.begin_chunk(simd, steps[index], shape, settings.fade_per_chunk, jump);
            if shape.is_heard {
                let modulator = (index == 0 && self.modulator.is_heard()).then_some(&self.modulator);
                copies.draw(simd, &Drawing { lead: LEADS[index], is_wide: self.is_wide, modulator }, accumulator);
                let mut wave = [ChunkSamples::default(); 2];
                accumulator.finish(simd, residuals, &mut self.tails[index][..sides], &mut wave);
                if index == 1 {
                    self.modulator.take(simd, &wave[0], &wave[sides - 1]);
                }
                for (side, wave) in wave[..sides].iter().enumerate() {
                    self.lines[index][side].push(simd, wave);
                    let delay = DELAY + LEADS[index] - breaks::DELAY;
                    self.chunk[index][side] = half_band.filter(simd, &self.lines[index][side], delay);
                }
            }
            copies.end_chunk();
        }
        if settings.has_ring {
            for side in 0..sides {
                self.multiply(simd, half_band, side);
            }
        }
    }

    /// Both factors first lose what lies above the base rate's range, so that their sum tones cannot fold back.
    #[inline(always)]
    fn multiply<S: Simd>(&mut self, simd: S, half_band: &Decimator, side: usize) {
        let mut product = [Frames::ONES; 2];
        for (parity, product) in product.iter_mut().enumerate() {
            for (line, lead) in self.lines.iter().zip(LEADS) {
                let factor = half_band.filter(simd, &line[side], RING_DELAY + lead - breaks::DELAY - parity);
                for at in Span::WHOLE.chunks::<S>() {
                    product.store(simd, at, product.load(simd, at) * factor.load(simd, at));
                }
            }
        }
        self.lines[2][side].push_parted(&product);
        self.chunk[2][side] = half_band.filter(simd, &self.lines[2][side], DELAY - RING_DELAY);
    }
}
