//! Band-limits the steps and corners of all an oscillator's copies at once.
//!
//! What a break adds to each nearby sample is a polynomial in its moment. So the copies only sum up the powers of
//! their moments, and one short filter for each power turns the sums into samples (a Farrow structure).

use std::sync::LazyLock;

use super::{ChunkSamples, SAMPLES, vectors};
use crate::dsp::kernel::{Kernel, fit};
use crate::dsp::prelude::*;

/// In samples.
pub(super) const DELAY: usize = 5;
const TAPS: usize = 2 * DELAY;
const POWERS: usize = 5;
/// Flat to 0.21 of the doubled rate, and 90 dB down from 0.79, where aliases would start to reach that band.
const KERNEL: Kernel = Kernel { reach: DELAY as f64, cutoff: 0.5, kaiser_beta: 9.0 };
/// Breaks are tracked in groups of this many samples. A buffer has one spare group at either end.
const GROUP: usize = 16;

type Padded = ChunkSamples<{ SAMPLES + 2 * GROUP }>;
/// What a chunk leaves for the start of the next.
pub(super) type Tail = ChunkSamples<GROUP>;

/// For steps and then corners, by tap and power.
#[derive(Clone, Copy)]
pub(super) struct Residuals([[[f32; POWERS]; TAPS]; 2]);

impl Residuals {
    pub fn get() -> Residuals {
        static RESIDUALS: LazyLock<Residuals> = LazyLock::new(|| {
            let area = KERNEL.area();
            // The break lies (x + 1) / 2 of the way from the sample before to the one that tap `DELAY` stands for.
            let distance = |tap: usize, x: f64| (tap as f64 - DELAY as f64 + 0.5 - 0.5 * x).abs();
            let sign = |tap: usize| if tap < DELAY { 1.0 } else { -1.0 };
            Residuals([
                std::array::from_fn(|tap| fit(|x| sign(tap) * KERNEL.step_left(distance(tap, x)) / area)),
                std::array::from_fn(|tap| fit(|x| KERNEL.rounding(distance(tap, x)) / area)),
            ])
        });
        *RESIDUALS
    }
}

/// Breaks between each of a vector's samples and the one before: the sums of their sizes times the powers of their
/// moments. A step's size is its height, and a corner's is its change of slope for each sample.
#[derive(Clone, Copy)]
pub(super) struct Moments<S: Simd>([Wide<S>; POWERS]);

impl<S: Simd> Moments<S> {
    #[inline(always)]
    pub fn none(simd: S) -> Self {
        Moments([Wide::<S>::splat(simd, 0.0); POWERS])
    }

    /// `share` is of the way from the sample before. A size of 0 adds nothing.
    #[inline(always)]
    pub fn add(&mut self, share: Wide<S>, mut size: Wide<S>) {
        let x = share.mul_sub(2.0, 1.0);
        for sum in &mut self.0 {
            *sum += size;
            size *= x;
        }
    }
}

/// The left side's, and the right's if that differs.
type Gains<S> = (Wide<S>, Option<Wide<S>>);

#[inline(always)]
fn add_scaled<S: Simd>(simd: S, sums: &mut Padded, at: usize, value: Wide<S>, gain: Wide<S>) {
    sums.store(simd, GROUP + at, value.mul_add(gain, sums.load(simd, GROUP + at)));
}

#[derive(Default)]
struct Sums {
    /// By side and power.
    powers: [[Padded; POWERS]; 2],
    /// A bit for each group that holds any.
    groups: u32,
}

/// It is all zeros between uses.
#[derive(Default)]
pub(super) struct Accumulator {
    waves: [Padded; 2],
    /// Of steps and of corners.
    sums: [Sums; 2],
}

impl Accumulator {
    #[inline(always)]
    pub fn add_wave<S: Simd>(&mut self, simd: S, at: usize, value: Wide<S>, (left, right): Gains<S>) {
        add_scaled(simd, &mut self.waves[0], at, value, left);
        if let Some(right) = right {
            add_scaled(simd, &mut self.waves[1], at, value, right);
        }
    }

    #[inline(always)]
    pub fn add_steps<S: Simd>(&mut self, simd: S, at: usize, steps: &Moments<S>, gains: Gains<S>) {
        self.sums[0].add(simd, at, steps, gains);
    }

    #[inline(always)]
    pub fn add_corners<S: Simd>(&mut self, simd: S, at: usize, corners: &Moments<S>, gains: Gains<S>) {
        self.sums[1].add(simd, at, corners, gains);
    }

    /// Writes the band-limited wave of each side that has a tail, `DELAY` samples late.
    #[inline(always)]
    pub fn finish<S: Simd>(
        &mut self,
        simd: S,
        residuals: &Residuals,
        tails: &mut [Tail],
        output: &mut [ChunkSamples; 2],
    ) {
        let zero = Wide::<S>::splat(simd, 0.0);
        for (side, (tail, output)) in tails.iter_mut().zip(output).enumerate() {
            for at in (0..SAMPLES + GROUP).step_by(Wide::<S>::LEN) {
                let mut value = self.waves[side].load(simd, GROUP + at - DELAY);
                for (sums, residual) in self.sums.iter().zip(&residuals.0) {
                    // A break reaches into the next group.
                    if (sums.groups | sums.groups << 1) >> (at / GROUP) & 1 == 1 {
                        value += sums.samples(simd, side, at, residual);
                    }
                }
                match at {
                    ..GROUP => output.store(simd, at, value + tail.load(simd, at)),
                    GROUP..SAMPLES => output.store(simd, at, value),
                    _ => tail.store(simd, at - SAMPLES, value),
                }
            }
            for at in vectors::<S>() {
                self.waves[side].store(simd, GROUP + at, zero);
                for sums in self.sums.iter_mut().filter(|sums| sums.groups >> (at / GROUP) & 1 == 1) {
                    for power in &mut sums.powers[side] {
                        power.store(simd, GROUP + at, zero);
                    }
                }
            }
        }
        self.sums.iter_mut().for_each(|sums| sums.groups = 0);
    }
}

impl Sums {
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, at: usize, moments: &Moments<S>, (left, right): Gains<S>) {
        self.groups |= 1 << (at / GROUP);
        for (power, &moment) in moments.0.iter().enumerate() {
            add_scaled(simd, &mut self.powers[0][power], at, moment, left);
            if let Some(right) = right {
                add_scaled(simd, &mut self.powers[1][power], at, moment, right);
            }
        }
    }

    #[inline(always)]
    fn samples<S: Simd>(&self, simd: S, side: usize, at: usize, residual: &[[f32; POWERS]; TAPS]) -> Wide<S> {
        let mut totals = [Wide::<S>::splat(simd, 0.0); POWERS];
        for (power, total) in totals.iter_mut().enumerate() {
            let window = &self.powers[side][power].0[at..at + GROUP + Wide::<S>::LEN];
            for (tap, terms) in residual.iter().enumerate() {
                *total = Wide::<S>::read(simd, window, GROUP - tap).mul_add(terms[power], *total);
            }
        }
        (totals[0] + totals[1]) + (totals[2] + totals[3]) + totals[4]
    }
}
