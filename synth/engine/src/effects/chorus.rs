//! Copies of the sound at slowly moving delays, dulled as a bucket-brigade line dulls them.
//!
//! Vintage has one copy a side, on a triangle in opposite phase. Ensemble has three, a third of a turn apart, each
//! moved by a slow and a fast sine, as in a string machine.

use std::f32::consts::FRAC_1_SQRT_2;

use super::slot::Effect;
use crate::dsp::phasor::Phasor;
use crate::dsp::prelude::*;
use crate::dsp::ring::Ring;
use crate::dsp::svf::{Quad, both_sides};
use crate::menus::ChorusMode;

const VINTAGE_DELAY_S: f32 = 0.0045;
const ENSEMBLE_DELAY_S: f32 = 0.007;
/// Either way, at full depth.
const SWEEP_S: f32 = 0.003;
const LONGEST_S: f32 = ENSEMBLE_DELAY_S + SWEEP_S;
/// The ensemble's fast sine, against its slow one.
const SHIMMER_SPEED: f64 = 10.7;
const SHIMMER_SHARE: f32 = 0.075;
const LOW_PASS_HZ: f32 = 9_000.0;
/// Left and right of the ensemble's three copies. Their powers add up to 1.
const ENSEMBLE_GAINS: [[f32; 2]; 3] = [[0.866, 0.0], [0.5, 0.5], [0.0, 0.866]];

#[derive(Default)]
pub struct Chorus {
    pub lines: [Ring; 2],
    is_ensemble: bool,
    slow: Phasor,
    fast: Phasor,
    centre_frames: f32,
    sweep_frames: Ramp,
    low_pass: Quad,
    memory_frames: usize,
}

impl Chorus {
    pub fn lines(rate_hz: f32) -> [Ring; 2] {
        [(); 2].map(|()| Ring::new((LONGEST_S * rate_hz) as usize + CELL))
    }

    pub fn new(lines: [Ring; 2]) -> Chorus {
        Chorus { lines, ..Chorus::default() }
    }
}

impl Effect for Chorus {
    const SECTION: Section = Section::Chorus;
    const HAS_ECHOES: bool = true;
    const WAITS_FOR_MIX: bool = true;
    const KEEPS_POWER: bool = true;

    fn layout(patch: &Patch) -> Option<usize> {
        patch.is_on(Param::ChorusEnabled).then(|| patch.choice(Param::ChorusMode))
    }

    fn mix(controls: &Controls) -> f32 {
        controls[Param::ChorusMix]
    }

    fn configure(&mut self, controls: &Controls, layout: usize, jump: bool) {
        let (rate_hz, speed_hz) = (controls.rate_hz, controls.patch[Param::ChorusRate]);
        self.is_ensemble = ChorusMode::ALL[layout] == ChorusMode::Ensemble;
        self.slow.set_speed(f64::from(speed_hz / rate_hz));
        // The shimmer would be a buzz if it kept pace all the way.
        self.fast.set_speed(SHIMMER_SPEED * f64::from((0.55 * speed_hz).sqrt() / rate_hz));
        self.centre_frames = rate_hz * if self.is_ensemble { ENSEMBLE_DELAY_S } else { VINTAGE_DELAY_S };
        // A faster sweep is narrowed, so that the depth stays a detuning and never becomes a siren.
        let narrowing = controls[Param::ChorusRate].max(1.0).powf(-0.7);
        self.sweep_frames.set(SWEEP_S * rate_hz * controls[Param::ChorusDepth] * narrowing, jump);
        self.low_pass.tune(LOW_PASS_HZ, [FRAC_1_SQRT_2; 4], rate_hz, jump);
        self.memory_frames = (LONGEST_S * rate_hz) as usize + 8 * CELL;
    }

    fn clear(&mut self) {
        self.lines.iter_mut().for_each(Ring::clear);
        self.low_pass.clear();
    }

    fn keep_time(&mut self, _: bool) {
        self.slow.end_cell();
        self.fast.end_cell();
    }

    fn end_cell(&mut self) {
        self.lines.iter_mut().for_each(Ring::end_cell);
    }

    fn memory_frames(&self) -> usize {
        self.memory_frames
    }

    #[inline(always)]
    fn process<S: Simd>(&mut self, simd: S, span: Span, signal: &mut StereoFrames) {
        let mut filter = self.low_pass.load(simd);
        for frame in span.frames() {
            [signal[0][frame], signal[1][frame], _, _] = *filter.low_pass(frame, both_sides(simd, signal, frame));
        }
        self.low_pass.keep(filter);
        self.lines[0].write(span, &signal[0]);
        self.lines[1].write(span, &signal[1]);
        *signal = [Frames::ZEROS; 2];
        for (side, output) in signal.iter_mut().enumerate() {
            let gains = if self.is_ensemble {
                ENSEMBLE_GAINS.map(|gains| gains[side])
            } else {
                [0, 1, 2].map(|copy| f32::from(copy == side))
            };
            for (copy, gain) in gains.into_iter().enumerate().filter(|it| it.1 > 0.0) {
                let mut delays = Frames::ZEROS;
                for at in span.chunks::<S>() {
                    let sweep = self.sweep(simd, at, copy);
                    delays.store(simd, at, sweep.mul_add(self.sweep_frames.load(simd, at), self.centre_frames));
                }
                let echo = self.lines[side].read_moving(simd, span, &delays);
                for at in span.chunks::<S>() {
                    output.store(simd, at, echo.load(simd, at).mul_add(gain, output.load(simd, at)));
                }
            }
        }
    }
}

impl Chorus {
    /// Between -1 and 1.
    #[inline(always)]
    fn sweep<S: Simd>(&self, simd: S, at: usize, copy: usize) -> Wide<S> {
        if !self.is_ensemble {
            return math::wrap(self.slow.turns(simd, at) + (0.25 + 0.5 * copy as f32)).abs().mul_sub(4.0, 1.0);
        }
        let offset_turns = copy as f32 / 3.0;
        let slow = math::sine(math::wrap(self.slow.turns(simd, at) + offset_turns));
        slow.toward(math::sine(math::wrap(self.fast.turns(simd, at) + offset_turns)), SHIMMER_SHARE)
    }
}
