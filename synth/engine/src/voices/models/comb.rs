//! A comb with peaks at every multiple of the cutoff. Resonance feeds it back, which makes it ring like a string.

use std::f32::consts::TAU;
use std::slice::SliceIndex;

use crate::dsp::prelude::*;
use crate::dsp::transpose::WIDEST;
use crate::voices::lanes::{Columns, LANES, LaneRamp, Lanes, double};
use crate::voices::settings::LOWEST_HZ;

const MOST_FEEDBACK: f32 = 0.98;
/// The interpolation reads a frame either side of its two, and cannot read the present.
const SHORTEST_FRAMES: f32 = 2.0;

#[derive(Default)]
pub struct Comb {
    /// A ring with a value for each lane on each frame.
    pub ring: Box<[f32]>,
    /// Where the present cell starts, in frames.
    head: usize,
    /// How many frames each lane has written. Anything older is another note's, and reads as silence.
    ages: Lanes,
    rate_hz: f32,
}

impl Comb {
    pub fn ring(rate_hz: f32) -> Box<[f32]> {
        vec![0.0; ((rate_hz / LOWEST_HZ) as usize + 4).next_multiple_of(CELL) * LANES].into()
    }

    pub fn new(ring: Box<[f32]>, rate_hz: f32) -> Comb {
        Comb { ring, rate_hz, ..Comb::default() }
    }

    pub(super) fn forget(&mut self, lanes: impl SliceIndex<[f32], Output = [f32]>) {
        self.ages.0[lanes].fill(0.0);
    }

    pub(super) fn widen(&mut self) {
        if self.ages.0.iter().any(|&age| age > 0.0) {
            self.ring.as_chunks_mut().0.iter_mut().for_each(double);
            self.ages.double();
        }
    }

    pub fn end_cell(&mut self) {
        self.head = if (self.head + CELL) * LANES < self.ring.len() { self.head + CELL } else { 0 };
    }

    #[inline(always)]
    pub(super) fn process<S: Simd, V: Float<S>>(
        &mut self,
        simd: S,
        (span, lane): (Span, usize),
        (cutoff_hz, resonance): (&Columns<V>, &LaneRamp),
        weight: &Ramp,
        signal: &mut Columns<V>,
    ) {
        let length = self.ring.len() / LANES;
        let mut age: V = self.ages.load(simd, lane);
        for frame in span.frames() {
            let delay = (cutoff_hz[frame].recip() * self.rate_hz).limit(SHORTEST_FRAMES, (length - 3) as f32);
            let (whole, now) = (delay.floor(), self.head + frame);
            let mut read = [[0.0; WIDEST]; 4];
            for (offset, &whole) in whole.as_slice().iter().enumerate() {
                for (tap, read) in read.iter_mut().enumerate() {
                    let row = now + length + 1 - whole as i32 as usize - tap;
                    read[offset] = self.ring[if row < length { row } else { row - length } * LANES + lane + offset];
                }
            }
            let mut taps = [age; 4];
            for (tap, vector) in taps.iter_mut().enumerate() {
                let is_written = (whole + (tap as f32 - 1.0)).simd_le(age);
                *vector = is_written.select(V::read(simd, &read[tap], 0), V::splat(simd, 0.0));
            }
            let echo = math::cubic(taps, delay - whole);
            let rest = -resonance.at::<S, V>(simd, lane, frame) + 1.0;
            let feedback = (rest * rest).mul_add(-MOST_FEEDBACK, MOST_FEEDBACK);
            let looped = echo.mul_add(feedback, signal[frame]).clip(1e3);
            // The input is faded in with the comb, or its first echo would start with a step.
            signal[frame].mul_add(weight[frame] - 1.0, looped).write(&mut self.ring, now * LANES + lane);
            age = (age + 1.0).min(length as f32);
            // Between the loudness of noise and that of a note on the peaks, neither of which can be kept alone.
            let gain = (-feedback + 1.0).sqrt();
            signal[frame] = signal[frame].toward((looped + echo) * gain * gain.sqrt() * 0.6, weight[frame]);
        }
        self.ages.store(simd, lane, age);
    }
}

pub(super) fn response(resonance: f32, ratio: f32) -> f32 {
    let (feedback, (sin, cos)) = (MOST_FEEDBACK * (1.0 - (1.0 - resonance).powi(2)), (TAU * ratio).sin_cos());
    0.6 * (1.0 - feedback).powf(0.75) * (1.0 + cos).hypot(sin) / (1.0 - feedback * cos).hypot(feedback * sin)
}
