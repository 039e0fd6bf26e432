//! The final EQ: a low shelf, three bells and a high shelf.
//!
//! It runs in double precision, which low bands need at high rates, and in direct form I, which takes new coefficients
//! without a thump.

use fearless_simd::f64x2;

use super::slot::Effect;
use crate::dsp::biquad::{Biquad, Shape};
use crate::dsp::prelude::*;
use crate::groups::EQ_BANDS;

pub const BANDS: usize = EQ_BANDS.len();

/// Band `band + 1`, from any source of its three values.
pub fn design(band: usize, value: impl Fn(Param) -> f32, rate_hz: f32) -> Biquad {
    let [hz, gain_db, q] = [EQ_BANDS[band].frequency, EQ_BANDS[band].gain, EQ_BANDS[band].q].map(value);
    let shape = [Shape::LowShelf, Shape::Bell, Shape::Bell, Shape::Bell, Shape::HighShelf][band];
    Biquad::design(shape(gain_from_db(gain_db)), hz, q, rate_hz)
}

#[derive(Default)]
pub struct Equalizer {
    /// The bands that are not at 0 dB, each with its number. The others are wires.
    bands: [(usize, Biquad); BANDS],
    count: usize,
    /// The last two frames before the first band and after each.
    past: [[[f64; 2]; 2]; BANDS + 1],
    memory_frames: usize,
}

impl Effect for Equalizer {
    const SECTION: Section = Section::Equalizer;

    fn layout(patch: &Patch) -> Option<usize> {
        patch.is_on(Param::FinalEqEnabled).then_some(0)
    }

    fn configure(&mut self, controls: &Controls, _: usize, _: bool) {
        self.count = 0;
        for band in (0..BANDS).filter(|&band| controls[EQ_BANDS[band].gain] != 0.0) {
            self.bands[self.count] = (band, design(band, |param| controls[param], controls.rate_hz));
            self.count += 1;
        }
        // One cycle of the lowest band.
        self.memory_frames = (controls.rate_hz / 20.0) as usize;
    }

    fn clear(&mut self) {
        self.past = Default::default();
    }

    fn memory_frames(&self) -> usize {
        self.memory_frames
    }

    #[inline(always)]
    fn process<S: Simd>(&mut self, simd: S, span: Span, signal: &mut Stereo) {
        match self.count {
            0 => self.run::<S, 0>(simd, span, signal),
            1 => self.run::<S, 1>(simd, span, signal),
            2 => self.run::<S, 2>(simd, span, signal),
            3 => self.run::<S, 3>(simd, span, signal),
            4 => self.run::<S, 4>(simd, span, signal),
            _ => self.run::<S, BANDS>(simd, span, signal),
        }
    }
}

impl Equalizer {
    #[inline(always)]
    fn run<S: Simd, const COUNT: usize>(&mut self, simd: S, span: Span, signal: &mut Stereo) {
        let mut past = [[f64x2::splat(simd, 0.0); 2]; BANDS + 1];
        for (place, vectors) in past[..=COUNT].iter_mut().enumerate() {
            let kept = self.past[if place == 0 { 0 } else { self.bands[place - 1].0 + 1 }];
            *vectors = [kept[0].simd_into(simd), kept[1].simd_into(simd)];
        }
        for frame in span.frames() {
            let mut value: f64x2<S> = [f64::from(signal[0][frame]), f64::from(signal[1][frame])].simd_into(simd);
            for (place, (_, Biquad { b, a })) in self.bands[..COUNT].iter().enumerate() {
                let (inputs, outputs) = (past[place], past[place + 1]);
                past[place] = [value, inputs[0]];
                let remembered = inputs[0].mul_add(b[1], inputs[1].mul_add(b[2], outputs[1] * -a[1]));
                value = value.mul_add(b[0], outputs[0].mul_add(-a[0], remembered));
            }
            past[COUNT] = [value, past[COUNT][0]];
            (signal[0][frame], signal[1][frame]) = (value[0] as f32, value[1] as f32);
        }
        // A flat band remembers its input as its output, so that it can come in without a jolt.
        for (place, vectors) in past[..=COUNT].iter().enumerate() {
            self.past[if place == 0 { 0 } else { self.bands[place - 1].0 + 1 }..].fill([*vectors[0], *vectors[1]]);
        }
    }
}
