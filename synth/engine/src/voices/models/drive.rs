//! Saturation before a model, turned down again so that an ordinary level keeps its loudness.

use crate::dsp::prelude::*;

/// Without drive, a signal reaches the bend of a tanh at 1 over this.
pub(super) const SENSITIVITY: f32 = 0.5;
/// The RMS level whose loudness is kept: about that of one oscillator.
const ORDINARY_LEVEL: f32 = 0.35;

pub(super) struct Drive<V> {
    into: V,
    out_of: V,
    /// It comes in over the first 6 dB, so that no drive is no saturation.
    share: V,
    pub sensitivity: V,
}

impl<V: Copy> Drive<V> {
    /// `gain` is an amplitude ratio, from 1 up.
    #[inline(always)]
    pub fn of<S: Simd>(gain: V) -> Self
    where
        V: Float<S>,
    {
        let gain = gain.max(1.0);
        // How much louder tanh makes that level: the gain at first, and no more once it is a square.
        let louder = gain / (gain * gain - 1.0).mul_add((SENSITIVITY * ORDINARY_LEVEL).powi(2), 1.0).sqrt();
        Drive {
            into: gain * SENSITIVITY,
            out_of: (louder * SENSITIVITY).recip(),
            share: (gain - 1.0).min(1.0),
            sensitivity: (louder - 1.0).mul_add(0.1 * SENSITIVITY, SENSITIVITY),
        }
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, input: V) -> V
    where
        V: Float<S>,
    {
        input.toward(math::tanh(input * self.into) * self.out_of, self.share)
    }
}
