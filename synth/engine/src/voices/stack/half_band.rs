//! Takes a signal at twice the rate down to the base rate, with a linear-phase half-band filter.

use std::sync::LazyLock;

use super::ChunkSamples;
use crate::dsp::kernel::Kernel;
use crate::dsp::prelude::*;

/// Of taps, at odd distances either side of the centre. Those at even distances are zero.
const PAIRS: usize = 10;
/// In samples, behind the first of a frame's two.
pub(super) const LEAST_DELAY: usize = 2 * PAIRS - 2;
/// Flat to 0.37 of the base rate, and 80 dB down from 0.64.
const KERNEL: Kernel = Kernel { reach: 2.0 * PAIRS as f64, cutoff: 0.25, kaiser_beta: 8.0 };

/// The last chunk and this one: the first sample of each frame, and the second.
#[derive(Clone, Copy, Default)]
pub(super) struct DecimatorLine([ChunkSamples<{ 2 * CELL }>; 2]);

impl DecimatorLine {
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, samples: &ChunkSamples) {
        let mut parted = [Frames::ZEROS; 2];
        for at in Span::WHOLE.chunks::<S>() {
            let (first, second) = samples.load(simd, 2 * at).deinterleave(samples.load(simd, 2 * at + Wide::<S>::LEN));
            parted[0].store(simd, at, first);
            parted[1].store(simd, at, second);
        }
        self.push_parted(&parted);
    }

    #[inline(always)]
    pub fn push_parted(&mut self, parted: &[Frames; 2]) {
        for (kept, new) in self.0.iter_mut().zip(parted) {
            kept.0.copy_within(CELL.., 0);
            kept.0[CELL..].copy_from_slice(&new.0);
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Decimator([f32; PAIRS]);

impl Decimator {
    pub fn get() -> Decimator {
        static TAPS: LazyLock<Decimator> = LazyLock::new(|| {
            let taps: [f64; PAIRS] = std::array::from_fn(|pair| KERNEL.at(2.0 * pair as f64 + 1.0));
            Decimator(taps.map(|tap| (0.25 * tap / taps.iter().sum::<f64>()) as f32))
        });
        *TAPS
    }

    /// The filtered signal `delay` samples before the first of each frame.
    #[inline(always)]
    pub fn filter<S: Simd>(&self, simd: S, line: &DecimatorLine, delay: usize) -> Frames {
        let (centres, sides) = (&line.0[delay % 2], &line.0[1 - delay % 2]);
        let (centre, next) = (CELL - delay.div_ceil(2), CELL - delay / 2);
        let mut output = Frames::ZEROS;
        for at in Span::WHOLE.chunks::<S>() {
            let window = &sides.0[next + at - PAIRS..][..2 * PAIRS - 1 + Wide::<S>::LEN];
            let mut sum = centres.load(simd, centre + at) * 0.5;
            for (pair, &tap) in self.0.iter().enumerate() {
                let both =
                    Wide::<S>::read(simd, window, PAIRS + pair) + Wide::<S>::read(simd, window, PAIRS - 1 - pair);
                sum = both.mul_add(tap, sum);
            }
            output.store(simd, at, sum);
        }
        output
    }
}
