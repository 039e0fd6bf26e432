//! The high-pass, low-pass and warm saturation that the delay, the reverb and the grain delay each have.

use std::f32::consts::FRAC_1_SQRT_2;

use crate::dsp::prelude::*;
use crate::dsp::svf::{Quad, both_sides};
use crate::groups::ToneParams;

pub fn q_of(resonance: f32) -> f32 {
    0.1 + 4.9 * resonance
}

/// The saturation's gain is `base + per_q × (the two Qs)`, with the filters on or off and no make-up.
pub struct Warmth {
    pub base: f32,
    pub per_q: f32,
    pub input_limit: f32,
}

pub const ECHO_WARMTH: Warmth = Warmth { base: 1.0, per_q: 0.15, input_limit: 1.5 };

/// It filters the signal twice over: with the resonances for what is heard, and without for what is fed back.
#[derive(Default)]
pub struct ToneFilters {
    filtering: Ramp,
    high_pass: Quad,
    low_pass: Quad,
    pub warmth: Ramp,
    drive: Ramp,
    input_limit: f32,
}

impl ToneFilters {
    pub fn configure(&mut self, controls: &Controls, params: ToneParams, warmth: &Warmth, jump: bool) {
        let [filtering, high_pass_hz, high_pass_resonance, low_pass_hz, low_pass_resonance, warm] = [
            params.filtering,
            params.high_pass,
            params.high_pass_resonance,
            params.low_pass,
            params.low_pass_resonance,
            params.warm,
        ]
        .map(|param| controls[param]);
        let (high_pass_q, low_pass_q) = (q_of(high_pass_resonance), q_of(low_pass_resonance));
        if self.filtering.is_zero() {
            self.clear();
        }
        self.filtering.set(filtering, jump);
        self.high_pass.tune(
            high_pass_hz,
            [high_pass_q, high_pass_q, FRAC_1_SQRT_2, FRAC_1_SQRT_2],
            controls.rate_hz,
            jump,
        );
        self.low_pass.tune(low_pass_hz, [low_pass_q, low_pass_q, FRAC_1_SQRT_2, FRAC_1_SQRT_2], controls.rate_hz, jump);
        self.warmth.set(warm, jump);
        self.drive.set(warmth.base + warmth.per_q * (high_pass_q + low_pass_q), jump);
        self.input_limit = warmth.input_limit;
    }

    pub fn clear(&mut self) {
        self.high_pass.clear();
        self.low_pass.clear();
    }

    /// Leaves what is heard in `signal`, and returns what is fed back.
    #[inline(always)]
    pub fn filter<S: Simd>(&mut self, simd: S, span: Span, signal: &mut StereoFrames) -> StereoFrames {
        let mut fed_back = *signal;
        if !self.filtering.is_zero() {
            let mut high_pass = self.high_pass.load(simd);
            let mut low_pass = self.low_pass.load(simd);
            for frame in span.frames() {
                let input = both_sides(simd, signal, frame);
                let filtered = low_pass.low_pass(frame, high_pass.high_pass(frame, input));
                [signal[0][frame], signal[1][frame], fed_back[0][frame], fed_back[1][frame]] =
                    *input.toward(filtered, self.filtering[frame]);
            }
            self.high_pass.keep(high_pass);
            self.low_pass.keep(low_pass);
        }
        fed_back
    }

    #[inline(always)]
    pub fn warm<S: Simd>(&self, simd: S, span: Span, signal: &mut StereoFrames) {
        if self.warmth.is_zero() {
            return;
        }
        for side in signal {
            for at in span.chunks::<S>() {
                let input = side.load(simd, at);
                let warmed = math::tanh(input.clip(self.input_limit) * self.drive.load(simd, at));
                side.store(simd, at, input.toward(warmed, self.warmth.load(simd, at)));
            }
        }
    }
}
