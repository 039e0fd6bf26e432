//! The soft clipper: five curves, at 2 to 16 times the rate. It has no make-up gain.

use std::f32::consts::{FRAC_1_SQRT_2, LOG2_E};

use super::half_band::{DOWN_1, DOWN_2, DOWN_LATER, HalfBand, UP_1, UP_2, UP_LATER};
use super::slot::Effect;
use crate::dsp::prelude::*;
use crate::dsp::svf::{Quad, both_sides};
use crate::menus::{ClipperCurve, Oversampling};

const CURVES: usize = ClipperCurve::ALL.len();
const TAPE_CUTOFF_HZ: f32 = 8_000.0;
/// Each choice of oversampling doubles the rate once more.
const MOST_STAGES: usize = Oversampling::ALL.len();

/// A cell of interleaved stereo at the highest rate.
#[repr(align(64))]
struct Scratch([f32; (2 * CELL) << MOST_STAGES]);

impl Default for Scratch {
    fn default() -> Self {
        Scratch([0.0; (2 * CELL) << MOST_STAGES])
    }
}

#[derive(Default)]
pub struct Clipper {
    curve: ClipperCurve,
    stages: usize,
    knee: f32,
    /// The knee's attenuation and the drive are applied at the base rate, where ramping them is cheap.
    gain: Ramp,
    limit: f32,
    up: [HalfBand; MOST_STAGES],
    down: [HalfBand; MOST_STAGES],
    tape: Quad,
    scratch: [Scratch; 2],
}

impl Effect for Clipper {
    const SECTION: Section = Section::SoftClipper;
    const WAITS_FOR_MIX: bool = true;

    fn layout(patch: &Patch) -> Option<usize> {
        let layout = patch.choice(Param::SoftClipperOversample) * CURVES + patch.choice(Param::SoftClipperMode);
        patch.is_on(Param::SoftClipperEnabled).then_some(layout)
    }

    fn mix(controls: &Controls) -> f32 {
        controls[Param::SoftClipperMix]
    }

    fn configure(&mut self, controls: &Controls, layout: usize, jump: bool) {
        (self.curve, self.stages) = (ClipperCurve::ALL[layout % CURVES], layout / CURVES + 1);
        self.knee = controls[Param::SoftClipperKnee];
        let drive = 0.5 + 4.5 * controls[Param::SoftClipperDrive];
        self.gain.set(drive * (1.28 - 0.66 * self.knee), jump);
        self.limit = 2.0 * drive;
        self.tape.tune(TAPE_CUTOFF_HZ, [FRAC_1_SQRT_2; 4], controls.rate_hz, jump);
    }

    fn clear(&mut self) {
        (self.up, self.down) = Default::default();
        self.tape.clear();
    }

    #[inline(always)]
    fn process<S: Simd>(&mut self, simd: S, span: Span, signal: &mut StereoFrames) {
        let lanes = Wide::<S>::LEN;
        let range = |stage: usize| (2 * span.start) << stage..(2 * span.end) << stage;
        let [from, to] = &mut self.scratch;
        let (mut from, mut to) = (&mut from.0, &mut to.0);
        for at in span.chunks::<S>() {
            let gain = self.gain.load(simd, at);
            let (first, second) = (signal[0].load(simd, at) * gain).interleave(signal[1].load(simd, at) * gain);
            first.store_slice(&mut from[2 * at..][..lanes]);
            second.store_slice(&mut from[2 * at + lanes..][..lanes]);
        }
        for (stage, filter) in self.up[..self.stages].iter_mut().enumerate() {
            let (input, output) = (&from[range(stage)], &mut to[range(stage + 1)]);
            match stage {
                0 => filter.up(simd, UP_1, input, output),
                1 => filter.up_in_twos(simd, &UP_2, input, output),
                _ => filter.up_in_twos(simd, &UP_LATER, input, output),
            }
            std::mem::swap(&mut from, &mut to);
        }
        let fast = range(self.stages);
        let values = &mut from[fast.start / lanes * lanes..fast.end.next_multiple_of(lanes)];
        // Each curve gets a loop of its own, with no choice left inside.
        match self.curve {
            ClipperCurve::Smooth => shape(simd, ClipperCurve::Smooth, self.knee, self.limit, values),
            ClipperCurve::Crisp => shape(simd, ClipperCurve::Crisp, self.knee, self.limit, values),
            ClipperCurve::Tube => shape(simd, ClipperCurve::Tube, self.knee, self.limit, values),
            ClipperCurve::Tape => shape(simd, ClipperCurve::Tape, self.knee, self.limit, values),
            ClipperCurve::Guitar => shape(simd, ClipperCurve::Guitar, self.knee, self.limit, values),
        }
        for (stage, filter) in self.down[..self.stages].iter_mut().enumerate().rev() {
            let (input, output) = (&from[range(stage + 1)], &mut to[range(stage)]);
            match stage {
                0 => filter.down(simd, DOWN_1, input, output),
                1 => filter.down_in_twos(simd, &DOWN_2, input, output),
                _ => filter.down_in_twos(simd, &DOWN_LATER, input, output),
            }
            std::mem::swap(&mut from, &mut to);
        }
        // Each halving added its two branches.
        let gain = 1.0 / (1 << self.stages) as f32;
        for at in span.chunks::<S>() {
            let first = Wide::<S>::from_slice(simd, &from[2 * at..][..lanes]);
            let (left, right) = first.deinterleave(Wide::<S>::from_slice(simd, &from[2 * at + lanes..][..lanes]));
            signal[0].store(simd, at, left * gain);
            signal[1].store(simd, at, right * gain);
        }
        if self.curve == ClipperCurve::Tape {
            let mut filter = self.tape.load(simd);
            for frame in span.frames() {
                [signal[0][frame], signal[1][frame], _, _] = *filter.low_pass(frame, both_sides(simd, signal, frame));
            }
            self.tape.keep(filter);
        }
    }
}

#[inline(always)]
fn shape<S: Simd>(simd: S, curve: ClipperCurve, knee: f32, limit: f32, values: &mut [f32]) {
    let crisp_corner = 0.96 - 0.24 * knee;
    let crisp_slope = (1.0 - crisp_corner * (1.5 - 0.5 * crisp_corner * crisp_corner)) / (1.0 - crisp_corner);
    for chunk in values.chunks_exact_mut(Wide::<S>::LEN) {
        let x = Wide::<S>::from_slice(simd, chunk).clip(limit);
        let (size, is_negative) = (x.abs(), x.simd_lt(0.0));
        let shaped = match curve {
            ClipperCurve::Smooth => math::saturate(x),
            ClipperCurve::Crisp => {
                let straight = (size.min(1.0) - 1.0).mul_add(crisp_slope, 1.0).copysign(x);
                size.simd_lt(crisp_corner).select(x * (x * x).mul_add(-0.5, 1.5), straight)
            }
            ClipperCurve::Tube => math::saturate(is_negative.select(x * (0.88 - 0.06 * knee), x)),
            // Tape peaks near an input of 1 and folds back beyond it.
            ClipperCurve::Tape => x / (math::exp2::<S>(math::log2::<S>(size.max(1e-10)) * (2.15 - 0.5 * knee)) + 1.0),
            ClipperCurve::Guitar => {
                // The exponential is too coarse near zero to be subtracted from 1, so faint signals take its series.
                let bent = size * (1.08 - 0.26 * knee);
                let rise =
                    bent.simd_lt(0.003).select(bent * bent.mul_add(-0.5, 1.0), -math::exp2::<S>(bent * -LOG2_E) + 1.0);
                is_negative.select(rise * -0.92, rise)
            }
        };
        shaped.store_slice(chunk);
    }
}
