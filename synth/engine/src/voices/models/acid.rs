//! A diode ladder: four poles that load one another, with feedback into a saturating input stage and no delay in the
//! loop (Zavalishin, "The Art of VA Filter Design"). It rolls off gently and early, under a narrow, squelchy peak.

use std::f32::consts::SQRT_2;

use super::ladder::starting_offset;
use super::{Knobs, Model, POLES};
use crate::dsp::prelude::*;

/// The loop oscillates from a feedback of 17, which is a resonance of 0.8.
const OSCILLATING_FEEDBACK: f32 = 17.0;
const MOST_FEEDBACK: f32 = OSCILLATING_FEEDBACK / 0.8;
/// For each unit of feedback. Most of it comes after the saturation, which would otherwise choke the resonance.
const BASS_MAKE_UP: f32 = 0.55;

/// Pole i gives y[i] = direct[i] · y[i - 1] + solved[i] · (its memory + its coupling × what the next pole holds).
pub(super) struct Acid<V> {
    direct: [V; POLES],
    solved: [V; POLES],
    couplings: [V; POLES],
    feedback: V,
    input_gain: V,
    offset: V,
    output_gain: V,
}

impl<S: Simd, V: Float<S>> Model<S, V> for Acid<V> {
    #[inline(always)]
    fn tuned(Knobs { warped_cutoff, resonance, sensitivity, .. }: Knobs<V>) -> Self {
        // The peak lies at 1/√2 of the poles' own frequency.
        let (gain, feedback) = (warped_cutoff * SQRT_2, resonance * MOST_FEEDBACK);
        let couplings = [gain, gain * 0.5, gain * 0.5, gain * 0.5];
        let (mut direct, mut solved) = (couplings, couplings);
        for pole in (0..POLES).rev() {
            let load = if pole + 1 < POLES { couplings[pole].mul_add(-direct[pole + 1], gain) } else { gain };
            solved[pole] = (load + 1.0).recip();
            direct[pole] = couplings[pole] * solved[pole];
        }
        let loop_gain = (direct[0] * direct[1] * direct[2] * direct[3]).mul_add(feedback, 1.0).recip();
        let bass_gain = feedback.mul_add(BASS_MAKE_UP, 1.0);
        let before = bass_gain.sqrt().sqrt();
        Acid {
            direct,
            solved,
            couplings,
            feedback: feedback * loop_gain,
            input_gain: sensitivity * before * loop_gain,
            offset: starting_offset(resonance),
            output_gain: bass_gain / (sensitivity * before),
        }
    }

    #[inline(always)]
    fn step(&self, memory: &mut [V; POLES], input: V) -> V {
        let mut held = *memory;
        held[POLES - 1] *= self.solved[POLES - 1];
        for pole in (0..POLES - 1).rev() {
            held[pole] = held[pole + 1].mul_add(self.couplings[pole], memory[pole]) * self.solved[pole];
        }
        let mut at_rest = held[0];
        for (&direct, &held) in self.direct.iter().zip(&held).skip(1) {
            at_rest = at_rest.mul_add(direct, held);
        }
        let mut value = math::tanh(at_rest.mul_add(-self.feedback, input.mul_add(self.input_gain, self.offset)));
        for pole in 0..POLES {
            value = value.mul_add(self.direct[pole], held[pole]);
            memory[pole] = value + value - memory[pole];
        }
        value * self.output_gain
    }
}

pub(super) fn response(resonance: f32, ratio: f32) -> f32 {
    let (feedback, ratio) = (resonance * MOST_FEEDBACK, ratio / SQRT_2);
    let square = ratio * ratio;
    // |8·p⁴ - 8·p² + 1 + feedback| with p = 1 + j·ratio. Saturation holds an oscillating loop at the brink.
    let real = 8.0 * square * square - 40.0 * square + 1.0 + feedback.min(0.99 * OSCILLATING_FEEDBACK);
    (1.0 + BASS_MAKE_UP * feedback) / real.hypot(16.0 * ratio * (1.0 - 2.0 * square))
}
