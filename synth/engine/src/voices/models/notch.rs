//! A notch at the cutoff, which resonance makes narrower.

use super::{Knobs, Model, POLES};
use crate::dsp::prelude::*;
use crate::dsp::svf::{Coeffs, Svf};

const DAMPING_SPAN: f32 = 2.4;
const LEAST_DAMPING: f32 = 0.1;

pub(super) struct Notch<V> {
    coeffs: Coeffs<V>,
    damping: V,
}

impl<S: Simd, V: Float<S>> Model<S, V> for Notch<V> {
    #[inline(always)]
    fn tuned(Knobs { warped_cutoff, resonance, .. }: Knobs<V>) -> Self {
        let (one, rest) = (V::splat(resonance.token(), 1.0), -resonance + 1.0);
        let damping = (rest * rest).mul_add(DAMPING_SPAN, LEAST_DAMPING);
        Notch { coeffs: Coeffs::from_fraction((warped_cutoff, one), damping), damping }
    }

    #[inline(always)]
    fn step(&self, memory: &mut [V; POLES], input: V) -> V {
        let mut filter = Svf { band: memory[0], low: memory[1] };
        let doubled_band = filter.step(&self.coeffs, input).band;
        (memory[0], memory[1]) = (filter.band, filter.low);
        doubled_band.mul_add(self.damping * -0.5, input)
    }
}

pub(super) fn response(resonance: f32, ratio: f32) -> f32 {
    let (damping, passed) = ((1.0 - resonance).powi(2) * DAMPING_SPAN + LEAST_DAMPING, 1.0 - ratio * ratio);
    passed.abs() / passed.hypot(damping * ratio)
}
