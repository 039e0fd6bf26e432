//! A clean 24 dB an octave: two state-variable filters in series, of which the second has the resonance. It is a
//! Butterworth filter at a resonance of 0.19, and never oscillates.

use super::{Knobs, Model, POLES};
use crate::dsp::prelude::*;
use crate::dsp::svf::{self, Coeffs, Svf};
use crate::menus::FilterMode;

const FIRST_DAMPING: f32 = 1.848;
const DAMPING_SPAN: f32 = 1.33;
const LEAST_DAMPING: f32 = 0.06;

pub(super) struct Steep<V> {
    stages: [(Coeffs<V>, [V; 3]); 2],
}

impl<S: Simd, V: Float<S>> Model<S, V> for Steep<V> {
    #[inline(always)]
    fn tuned(Knobs { warped_cutoff, resonance, modes, .. }: Knobs<V>) -> Self {
        let (one, rest) = (V::splat(resonance.token(), 1.0), -resonance + 1.0);
        let damping = (rest * rest * rest).mul_add(DAMPING_SPAN, LEAST_DAMPING);
        let [low, band, high] = [one * modes[0], one * modes[1], one * modes[2]];
        let first =
            (Coeffs::from_fraction((warped_cutoff, one), one * FIRST_DAMPING), [low, band * FIRST_DAMPING, high]);
        let second = (Coeffs::from_fraction((warped_cutoff, one), damping), [low, band * damping.sqrt(), high]);
        Steep { stages: [first, second] }
    }

    #[inline(always)]
    fn step(&self, memory: &mut [V; POLES], mut value: V) -> V {
        for ([band, low], (coeffs, modes)) in memory.as_chunks_mut().0.iter_mut().zip(&self.stages) {
            let mut filter = Svf { band: *band, low: *low };
            value = filter.mix(coeffs, value, *modes);
            (*band, *low) = (filter.band, filter.low);
        }
        value
    }
}

pub(super) fn response(mode: FilterMode, resonance: f32, ratio: f32) -> f32 {
    let damping = (1.0 - resonance).powi(3) * DAMPING_SPAN + LEAST_DAMPING;
    let gain = if mode == FilterMode::BandPass { FIRST_DAMPING * damping.sqrt() } else { 1.0 };
    gain * svf::gain_at(mode, FIRST_DAMPING.recip(), ratio) * svf::gain_at(mode, damping.recip(), ratio)
}
