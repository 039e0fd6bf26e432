//! The end of the chain: a DC blocker, the master volume and the limiter.

use std::f32::consts::TAU;

use super::slot::Effect;
use crate::Limiter;
use crate::dsp::prelude::*;
use crate::dsp::svf::both_sides;

/// Low enough to leave the lowest note's shape and level alone.
const CORNER_HZ: f32 = 2.0;

/// Offsets from the saturators bias those after them, which presets rely on, so they are removed only here.
#[derive(Default)]
pub struct DcBlocker {
    pole: f32,
    offset: [f32; 4],
}

impl Effect for DcBlocker {
    const SECTION: Section = Section::Master;

    fn layout(_: &Patch) -> Option<usize> {
        Some(0)
    }

    fn configure(&mut self, controls: &Controls, _: usize, _: bool) {
        self.pole = decay_per_frame(1.0 / (TAU * CORNER_HZ), controls.rate_hz);
    }

    fn clear(&mut self) {
        self.offset = [0.0; 4];
    }

    #[inline(always)]
    fn process<S: Simd>(&mut self, simd: S, span: Span, signal: &mut StereoFrames) {
        let mut offset: f32x4<S> = self.offset.simd_into(simd);
        for frame in span.frames() {
            let input = both_sides(simd, signal, frame);
            [signal[0][frame], signal[1][frame], _, _] = *(input - offset);
            offset = offset.mul_add(self.pole, input * (1.0 - self.pole));
        }
        self.offset = *offset;
    }
}

/// The master volume times what the channels' volume and expression controllers have in common.
pub struct Volume {
    pub wanted_controller_gain: f32,
    controller_gain: f32,
    gain: Ramp,
}

impl Default for Volume {
    fn default() -> Self {
        Volume { wanted_controller_gain: 1.0, controller_gain: 1.0, gain: Ramp::default() }
    }
}

impl Volume {
    #[inline(always)]
    pub fn configure(&mut self, controls: &Controls, jump: bool) {
        let wanted = self.wanted_controller_gain;
        if jump || wanted != self.controller_gain {
            let reach = if jump { 1.0 } else { controls.fade_per_cell() };
            self.controller_gain = wanted.clamp(self.controller_gain - reach, self.controller_gain + reach);
        }
        let gain = controls[Param::MasterVolume] * self.controller_gain;
        if !self.gain.is_always(gain) {
            self.gain.set(gain, jump);
        }
    }

    /// Returns whether every frame of the span is finite.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, span: Span, tremolo: &Frames, signal: &mut StereoFrames) -> bool {
        let mut is_broken = S::mask32s::splat(simd, false);
        for at in span.chunks::<S>() {
            let gain = self.gain.load(simd, at) * tremolo.load(simd, at);
            for side in signal.iter_mut() {
                let output = side.load(simd, at) * gain;
                is_broken |= span.covers(simd, at) & !output.is_finite();
                side.store(simd, at, output);
            }
        }
        !is_broken.any_true()
    }
}

/// The limiter as a patch sets it.
pub struct OutputLimiter {
    limiter: Limiter,
    ceiling: Ramp,
    presence: Ramp,
}

impl OutputLimiter {
    pub fn new(rate_hz: f32) -> OutputLimiter {
        OutputLimiter { limiter: Limiter::new(rate_hz), ceiling: Ramp::default(), presence: Ramp::default() }
    }

    #[inline(always)]
    pub fn configure(&mut self, controls: &Controls, jump: bool) {
        if jump || controls.changed(&[Section::Limiter]) {
            if self.presence.is_zero() {
                self.clear();
            }
            self.ceiling.set(gain_from_db(controls[Param::LimiterCeiling]), jump);
            self.presence.set(controls[Param::LimiterEnabled], jump);
        }
    }

    pub fn clear(&mut self) {
        self.limiter.clear();
    }

    #[inline(always)]
    pub fn is_on(&self) -> bool {
        !self.presence.is_zero()
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&mut self, simd: S, span: Span, signal: &mut StereoFrames) {
        let mut levels = Frames::ZEROS;
        for frame in span.frames() {
            levels[frame] = self.limiter.follow(signal[0][frame].abs().max(signal[1][frame].abs()));
        }
        for at in span.chunks::<S>() {
            let (ceiling, presence) = (self.ceiling.load(simd, at), self.presence.load(simd, at));
            let gain = ceiling / levels.load(simd, at).max(ceiling);
            for side in signal.iter_mut() {
                let input = side.load(simd, at);
                let limited = (input * gain).min(ceiling).max(-ceiling);
                side.store(simd, at, limited.toward(input, -presence + 1.0));
            }
        }
    }
}
