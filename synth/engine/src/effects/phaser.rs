//! Four or six first-order all-passes swept linearly in hertz, with feedback through a tanh that is always there.

use std::f32::consts::PI;

use super::slot::Effect;
use crate::dsp::phasor::Phasor;
use crate::dsp::prelude::*;
use crate::dsp::svf::{HIGHEST_CUTOFF_SHARE, both_sides};
use crate::menus::PhaserStages;

const TANH_OF_1_5: f32 = 0.905_148_3;
const OUTPUT_LIMIT: f32 = 4.0;

#[derive(Default)]
pub struct Phaser {
    lfo: Phasor,
    right_offset_turns: Ramp,
    vintage: Ramp,
    lowest_angle: Ramp,
    angle_range: Ramp,
    feedback: Ramp,
    has_six_stages: bool,
    /// The last input and each stage's last output.
    past: [[f32; 4]; 7],
}

impl Effect for Phaser {
    const SECTION: Section = Section::Phaser;
    const IS_LIFTED: bool = true;

    fn layout(patch: &Patch) -> Option<usize> {
        patch.is_on(Param::PhaserEnabled).then(|| patch.choice(Param::PhaserStages))
    }

    fn mix(controls: &Controls) -> f32 {
        controls[Param::PhaserMix]
    }

    fn configure(&mut self, controls: &Controls, layout: usize, jump: bool) {
        let (centre_hz, reach) = (controls[Param::PhaserCentre], 1.0 + 2.0 * controls[Param::PhaserDepth]);
        let angle = |hz: f32| PI * (hz.max(20.0) / controls.rate_hz).min(HIGHEST_CUTOFF_SHARE);
        self.lfo.set_speed(f64::from(controls.patch[Param::PhaserRate]) / f64::from(controls.rate_hz));
        self.right_offset_turns.set(controls[Param::PhaserStereoOffset] / 2.0, jump);
        self.vintage.set(controls[Param::PhaserVintageMode], jump);
        self.lowest_angle.set(angle(centre_hz / reach), jump);
        self.angle_range.set(angle(centre_hz * reach) - angle(centre_hz / reach), jump);
        self.feedback.set(controls[Param::PhaserFeedback], jump);
        self.has_six_stages = PhaserStages::ALL[layout] == PhaserStages::Six;
    }

    fn clear(&mut self) {
        self.past = Default::default();
    }

    fn keep_time(&mut self, _: bool) {
        self.lfo.end_cell();
    }

    fn memory_frames(&self) -> usize {
        64 * CELL
    }

    #[inline(always)]
    fn process<S: Simd>(&mut self, simd: S, span: Span, signal: &mut StereoFrames) {
        let mut coeffs = [Frames::ZEROS; 2];
        for at in span.chunks::<S>() {
            let turns = self.lfo.turns(simd, at);
            coeffs[0].store(simd, at, self.coeff(simd, at, turns));
            coeffs[1].store(simd, at, self.coeff(simd, at, math::wrap(turns + self.right_offset_turns.load(simd, at))));
        }
        if self.has_six_stages {
            self.cascade::<S, 6>(simd, span, &coeffs, signal);
        } else {
            self.cascade::<S, 4>(simd, span, &coeffs, signal);
        }
        for side in signal {
            for at in span.chunks::<S>() {
                side.store(simd, at, math::tanh_within(side.load(simd, at), OUTPUT_LIMIT));
            }
        }
    }
}

impl Phaser {
    #[inline(always)]
    fn coeff<S: Simd>(&self, simd: S, at: usize, turns: Wide<S>) -> Wide<S> {
        let mut sweep = math::sine(turns).mul_add(0.5, 0.5);
        if !self.vintage.is_zero() {
            sweep = sweep.toward(math::tanh(turns.abs() * 3.0) * TANH_OF_1_5.recip(), self.vintage.load(simd, at));
        }
        let (top, bottom) =
            math::tan_fraction(sweep.mul_add(self.angle_range.load(simd, at), self.lowest_angle.load(simd, at)));
        (top - bottom) / (top + bottom)
    }

    #[inline(always)]
    fn cascade<S: Simd, const STAGES: usize>(
        &mut self,
        simd: S,
        span: Span,
        coeffs: &StereoFrames,
        signal: &mut StereoFrames,
    ) {
        let mut past = [f32x4::splat(simd, 0.0); 7];
        for (vector, kept) in past.iter_mut().zip(self.past) {
            *vector = kept.simd_into(simd);
        }
        let has_feedback = !self.feedback.is_zero();
        for frame in span.frames() {
            let (coeff, mut input) = (both_sides(simd, coeffs, frame), both_sides(simd, signal, frame));
            // The output is coeff^stages × the input, plus what the stages remember. Taking it that way leaves only
            // one multiplication between the feedback's tanh and the next.
            let mut remembered = [input; STAGES];
            let (mut from_memory, mut direct) = (f32x4::splat(simd, 0.0), f32x4::splat(simd, 1.0));
            for stage in 0..STAGES {
                remembered[stage] = past[stage + 1].mul_add(-coeff, past[stage]);
                from_memory = if stage == 0 { remembered[0] } else { from_memory.mul_add(coeff, remembered[stage]) };
                direct *= coeff;
            }
            let mut output = input.mul_add(direct, from_memory);
            if has_feedback {
                let wet = math::tanh_within(past[STAGES], OUTPUT_LIMIT);
                output = wet.mul_add(direct * self.feedback[frame], output);
                input = wet.mul_add(self.feedback[frame], input);
            }
            past[0] = input;
            for stage in 1..STAGES {
                past[stage] = past[stage - 1].mul_add(coeff, remembered[stage - 1]);
            }
            past[STAGES] = output;
            (signal[0][frame], signal[1][frame]) = (output[0], output[1]);
        }
        for (vector, kept) in past.into_iter().zip(&mut self.past) {
            *kept = *vector;
        }
    }
}
