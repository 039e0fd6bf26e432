//! Four times the rate and back, through an eighth-order elliptic low-pass each way.
//!
//! It is flat to 0.375 of the base rate and 66 dB down from 0.47. A band-limited wave still has some aliases just under
//! half the rate, which saturation would bring down into hearing, so the way up removes those too.

use crate::dsp::prelude::*;
use crate::voices::lanes::{Columns, Lanes};

pub(super) const STEPS: usize = 4;

/// b₁, a₁ and a₂ of each section, whose b₀ and b₂ are 1.
const SECTIONS: [[f32; 3]; 4] = [
    [0.859_219_7, -1.489_436_8, 0.572_371_1],
    [-0.955_254_1, -1.521_592_2, 0.705_024_4],
    [-1.367_285_5, -1.562_516_5, 0.850_741_9],
    [-1.474_309_5, -1.608_084_3, 0.956_157_1],
];

/// Brings the sections' gain at 0 Hz to 1.
const GAIN: f32 = {
    let (mut gain, mut section) = (1.0, 0);
    while section < SECTIONS.len() {
        let [b1, a1, a2] = SECTIONS[section];
        gain *= (1.0 + a1 + a2) / (2.0 + b1);
        section += 1;
    }
    gain
};

type Kept = [[Lanes; 2]; SECTIONS.len()];

#[derive(Default)]
pub(super) struct Oversampler {
    up: Kept,
    down: Kept,
}

/// The low-pass in registers, in transposed direct form II.
struct LowPass<V>([[V; 2]; SECTIONS.len()]);

impl<V: Copy> LowPass<V> {
    #[inline(always)]
    fn load<S: Simd>(simd: S, kept: &Kept, lane: usize) -> Self
    where
        V: Float<S>,
    {
        let mut filter = LowPass([[V::splat(simd, 0.0); 2]; SECTIONS.len()]);
        for (vector, row) in filter.0.as_flattened_mut().iter_mut().zip(kept.as_flattened()) {
            *vector = row.load(simd, lane);
        }
        filter
    }

    #[inline(always)]
    fn keep<S: Simd>(self, simd: S, kept: &mut Kept, lane: usize)
    where
        V: Float<S>,
    {
        for (&vector, row) in self.0.as_flattened().iter().zip(kept.as_flattened_mut()) {
            row.store(simd, lane, vector);
        }
    }

    #[inline(always)]
    fn step<S: Simd>(&mut self, mut value: V) -> V
    where
        V: Float<S>,
    {
        for (memory, [b1, a1, a2]) in self.0.iter_mut().zip(SECTIONS) {
            let output = value + memory[0];
            *memory = [output.mul_add(-a1, value.mul_add(b1, memory[1])), output.mul_add(-a2, value)];
            value = output;
        }
        value
    }
}

impl Oversampler {
    pub fn memory(&mut self) -> impl Iterator<Item = &mut Lanes> {
        self.up.as_flattened_mut().iter_mut().chain(self.down.as_flattened_mut())
    }

    #[inline(always)]
    pub fn up<S: Simd, V: Float<S>>(
        &mut self,
        simd: S,
        span: Span,
        lane: usize,
        input: &Columns<V>,
        output: &mut Columns<[V; STEPS]>,
    ) {
        let mut filter = LowPass::<V>::load(simd, &self.up, lane);
        for frame in span.frames() {
            let mut value = input[frame] * (GAIN * STEPS as f32);
            for output in &mut output[frame] {
                *output = filter.step(std::mem::replace(&mut value, V::splat(simd, 0.0)));
            }
        }
        filter.keep(simd, &mut self.up, lane);
    }

    #[inline(always)]
    pub fn down<S: Simd, V: Float<S>>(
        &mut self,
        simd: S,
        span: Span,
        lane: usize,
        input: &Columns<[V; STEPS]>,
        output: &mut Columns<V>,
    ) {
        let mut filter = LowPass::<V>::load(simd, &self.down, lane);
        for frame in span.frames() {
            for &value in &input[frame] {
                output[frame] = filter.step(value) * GAIN;
            }
        }
        filter.keep(simd, &mut self.down, lane);
    }
}
