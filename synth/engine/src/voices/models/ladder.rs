//! A transistor ladder: four equal poles, with feedback into a saturating input stage and no delay in the loop
//! (Zavalishin, "The Art of VA Filter Design"). The poles stay linear, so it oscillates exactly at its cutoff.

use super::{Knobs, Model, POLES};
use crate::dsp::prelude::*;
use crate::menus::FilterMode;

/// The loop oscillates from a feedback of 4, which is a resonance of 0.8, as in the Classic filter.
const MOST_FEEDBACK: f32 = 5.0;
/// The share of the feedback's loss of bass that is made up.
const BASS_MAKE_UP: f32 = 0.6;

/// An offset that starts the oscillation when no signal does. It is zero until the loop is about to oscillate.
#[inline(always)]
pub(super) fn starting_offset<S: Simd, V: Float<S>>(resonance: V) -> V {
    (resonance - 0.78).max(0.0) * 0.05
}

pub(super) struct Ladder<V> {
    /// G = g / (1 + g): how much of its input a pole passes at once.
    direct: V,
    /// What the feedback takes from each pole's memory.
    fed_back: [V; POLES],
    input_gain: V,
    offset: V,
    /// For the input stage and each pole.
    outputs: [V; POLES + 1],
}

impl<S: Simd, V: Float<S>> Model<S, V> for Ladder<V> {
    #[inline(always)]
    fn tuned(Knobs { warped_cutoff, resonance, sensitivity, modes: [low, band, high] }: Knobs<V>) -> Self {
        let (direct, feedback) = (warped_cutoff / (warped_cutoff + 1.0), resonance * MOST_FEEDBACK);
        let square = direct * direct;
        let solved = (square * square).mul_add(feedback, 1.0).recip();
        let last = (-direct + 1.0) * feedback * solved;
        let output_gain = sensitivity.recip();
        let bass_gain = feedback.mul_add(BASS_MAKE_UP, 1.0).sqrt();
        // A high-pass is (1 - L)⁴ and a band-pass 2·L²·(1 - L)², where L is one pole.
        let band = 2.0 * band;
        let resonant_gain = output_gain / feedback.mul_add(0.1, 1.0);
        Ladder {
            direct,
            fed_back: [last * square * direct, last * square, last * direct, last],
            input_gain: sensitivity * solved * bass_gain.mul_add(low, 1.0 - low),
            offset: starting_offset(resonance),
            outputs: [
                resonant_gain * high,
                resonant_gain * (-4.0 * high),
                resonant_gain * (6.0 * high + band),
                resonant_gain * (-4.0 * high - 2.0 * band),
                (output_gain * bass_gain).mul_add(low, resonant_gain * (high + band)),
            ],
        }
    }

    #[inline(always)]
    fn step(&self, memory: &mut [V; POLES], input: V) -> V {
        let mut sum = input.mul_add(self.input_gain, self.offset);
        for (&memory, &share) in memory.iter().zip(&self.fed_back) {
            sum = memory.mul_add(-share, sum);
        }
        let mut value = math::tanh(sum);
        let mut output = value * self.outputs[0];
        for (memory, &weight) in memory.iter_mut().zip(&self.outputs[1..]) {
            // Only one operation waits for the pole before, as the feedback waits for them all.
            value = value.mul_add(self.direct, memory.mul_add(-self.direct, *memory));
            *memory = value.mul_sub(2.0, *memory);
            output = value.mul_add(weight, output);
        }
        output
    }
}

pub(super) fn response(mode: FilterMode, resonance: f32, ratio: f32) -> f32 {
    let (feedback, square) = (resonance * MOST_FEEDBACK, ratio * ratio);
    let numerator = match mode {
        FilterMode::LowPass => 1.0 + BASS_MAKE_UP * feedback,
        FilterMode::BandPass => 2.0 * square / (1.0 + 0.1 * feedback),
        FilterMode::HighPass => square * square / (1.0 + 0.1 * feedback),
    };
    // |(1 + j·ratio)⁴ + feedback|. Saturation holds an oscillating loop at the brink.
    numerator / (1.0 - 6.0 * square + square * square + feedback.min(3.95)).hypot(4.0 * ratio * (1.0 - square))
}
