//! Each voice's own white or pink noise, with its two shelves.

use std::f32::consts::FRAC_1_SQRT_2;
use std::ops::Range;

use super::lanes::{Columns, Lanes};
use crate::dsp::biquad::{Biquad, Shape};
use crate::dsp::prelude::*;
use crate::dsp::random::Random;
use crate::dsp::white_noise_gain;
use crate::menus::NoiseColour;

/// At full level, on each side.
pub const LEVEL: f32 = 0.75 * FRAC_1_SQRT_2;
/// Pink noise is a sum of rows that are redrawn half as often each (Voss and McCartney).
const PINK_ROWS: usize = 16;
const PINK_GAIN: f32 = 3.8 / PINK_ROWS as f32;

#[derive(Default)]
pub struct Noise {
    pub level: Ramp,
    white: Ramp,
    pink: Ramp,
    shelves: [Biquad; 2],
    /// The bits of a xorshift generator.
    seeds: Lanes,
    rows: [Lanes; PINK_ROWS],
    /// The last two inputs, outputs of the low shelf, and outputs of the high shelf.
    history: [Lanes; 6],
    cell_count: u32,
}

/// A positive amount is a shelf whose gain is the ratio 24 × amount. Any negative amount is the same resonant cut.
fn shelf(amount: f32, hz: f32, boost: fn(f32) -> Shape, cut: Shape, rate_hz: f32) -> Biquad {
    match amount {
        0.0 => Biquad::default(),
        ..0.0 => Biquad::design(cut, hz, 2.0, rate_hz),
        _ => Biquad::design(boost(24.0 * amount.max(0.01)), hz, 0.707, rate_hz),
    }
}

impl Noise {
    pub fn configure(&mut self, controls: &Controls, jump: bool) {
        let rate_hz = controls.rate_hz;
        self.level.set(LEVEL * controls[Param::NoiseLevel], jump);
        self.white.set(controls.weight(Param::NoiseType, NoiseColour::White) * white_noise_gain(rate_hz), jump);
        self.pink.set(controls.weight(Param::NoiseType, NoiseColour::Pink) * PINK_GAIN, jump);
        self.shelves = [
            shelf(controls[Param::LowShelfAmount], 200.0, Shape::LowShelf, Shape::HighPass, rate_hz),
            shelf(controls[Param::HighShelfAmount], 1500.0, Shape::HighShelf, Shape::LowPass, rate_hz),
        ];
    }

    pub fn is_heard(&self) -> bool {
        !self.level.is_zero()
    }

    pub fn memory(&mut self) -> impl Iterator<Item = &mut Lanes> {
        self.rows.iter_mut().chain(&mut self.history).chain([&mut self.seeds])
    }

    pub fn start(&mut self, lanes: Range<usize>, random: &mut Random) {
        self.seeds.0[lanes.clone()].fill(f32::from_bits(random.bits() | 1));
        self.rows.iter_mut().for_each(|row| row.0[lanes.clone()].fill(random.bipolar()));
        self.history.iter_mut().for_each(|row| row.0[lanes.clone()].fill(0.0));
    }

    pub fn end_cell(&mut self) {
        self.cell_count = self.cell_count.wrapping_add(1);
    }

    /// Without a shared level, each lane's own is part of its gain.
    #[inline(always)]
    pub fn add_to<S: Simd, V: Float<S>>(
        &mut self,
        simd: S,
        span: Span,
        lane: usize,
        (tremolo, shared_level): (&Frames, Option<&Frames>),
        gains: &Columns<V>,
        mix: &mut Columns<V>,
    ) {
        let level = shared_level.unwrap_or(&Frames::ONES);
        let (has_pink, has_shelves) = (!self.pink.is_zero(), self.shelves != [Biquad::default(); 2]);
        let shelves = self.shelves.map(|shelf| (shelf.b.map(|term| term as f32), shelf.a.map(|term| -term as f32)));
        let mut seeds = self.seeds.load::<S, V>(simd, lane).to_bits();
        let mut history = [V::splat(simd, 0.0); 6];
        for (vector, row) in history.iter_mut().zip(&self.history) {
            *vector = row.load(simd, lane);
        }
        for frame in span.frames() {
            seeds ^= seeds << 13;
            seeds ^= seeds >> 17;
            seeds ^= seeds << 5;
            // The top 23 bits as the mantissa of a float between 2 and 4.
            let white = V::from_bits(seeds >> 9 | 2f32.to_bits()) - 3.0;
            let mut noise = white * self.white[frame];
            if has_pink {
                let count = self.cell_count << CELL.ilog2() | frame as u32;
                self.rows[(count as u16).trailing_zeros() as usize % PINK_ROWS].store(simd, lane, white);
                let mut sum = V::splat(simd, 0.0);
                for row in self.rows.iter().rev() {
                    sum += row.load::<S, V>(simd, lane);
                }
                noise = sum.mul_add(self.pink[frame], noise);
            }
            if has_shelves {
                let past = history;
                for (stage, (b, a)) in shelves.into_iter().enumerate() {
                    let (inputs, outputs) = (2 * stage, 2 * stage + 2);
                    (history[inputs], history[inputs + 1]) = (noise, past[inputs]);
                    let fed = past[inputs].mul_add(b[1], past[inputs + 1].mul_add(b[2], past[outputs + 1] * a[1]));
                    noise = past[outputs].mul_add(a[0], noise.mul_add(b[0], fed));
                }
                (history[4], history[5]) = (noise, past[4]);
            }
            mix[frame] = noise.mul_add(gains[frame] * (level[frame] * tremolo[frame]), mix[frame]);
        }
        self.seeds.store(simd, lane, V::from_bits(seeds));
        for (vector, row) in history.into_iter().zip(&mut self.history) {
            row.store(simd, lane, vector);
        }
    }
}
