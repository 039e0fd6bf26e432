//! The bit crusher. Its step count is fractional and it rounds downwards, so zero is not an output level and a faint
//! signal becomes a pulse wave. Presets rely on that, and on a rate knob that runs backwards.

use super::place;
use super::slot::Effect;
use crate::dsp::crossfade::Crossfaded;
use crate::dsp::phasor::Phasor;
use crate::dsp::prelude::*;
use crate::dsp::random::Random;

/// Anything fainter is silence.
const FLOOR: f32 = 1e-5;
const JITTER_ABOVE: f32 = 0.3;
const JITTER_TURNS: f32 = 0.015;

pub struct Crusher {
    /// Sweeping it would drag every threshold through the signal.
    steps: Crossfaded,
    holding: Ramp,
    clock: Phasor,
    /// In 32-bit phase units: the reach of one frame's jitter, and its sum so far.
    jitter: i64,
    wander: u32,
    random: Random,
    held: [f32; 2],
}

impl Default for Crusher {
    fn default() -> Self {
        Crusher {
            steps: Crossfaded::default(),
            holding: Ramp::default(),
            clock: Phasor::default(),
            jitter: 0,
            wander: 0,
            random: Random::new(3),
            held: [0.0; 2],
        }
    }
}

#[inline(always)]
fn quantise<S: Simd>(simd: S, input: Wide<S>, steps: f32) -> Wide<S> {
    let crushed = if steps <= 2.5 {
        Wide::<S>::splat(simd, 1.0).copysign(input)
    } else {
        let level = ((input + 1.0) * (0.5 * steps) + 0.03).limit(0.0, steps + 1.0);
        level.to_int::<S::i32s>().to_float::<Wide<S>>().min(steps).mul_sub(2.0 / steps, 1.0)
    };
    input.abs().simd_lt(FLOOR).select(Wide::<S>::splat(simd, 0.0), crushed)
}

impl Effect for Crusher {
    const SECTION: Section = Section::BitCrusher;

    fn layout(patch: &Patch) -> Option<usize> {
        patch.is_on(Param::BitCrusherEnabled).then(|| place(patch, Param::BitCrusherPostEffect))
    }

    fn mix(controls: &Controls) -> f32 {
        controls[Param::BitCrusherMix]
    }

    fn configure(&mut self, controls: &Controls, _: usize, jump: bool) {
        self.steps.aim((12.0 - 11.0 * controls.patch[Param::BitCrusherAmount]).exp2(), controls, jump);
        let (rate, scale) = (controls.patch[Param::BitCrusherRate], REFERENCE_RATE_HZ / controls.rate_hz);
        self.holding
            .set(controls.ease(Param::BitCrusherRate, self.holding[CELL - 1], f32::from(rate > 0.0), jump), jump);
        self.clock.set_speed(f64::from(((0.023 + 0.157 * rate * rate) * scale).min(0.9)));
        let jitter_turns = if rate > JITTER_ABOVE { JITTER_TURNS * scale.sqrt() } else { 0.0 };
        self.jitter = ((f64::from(jitter_turns) * 2f64.powi(32)) as i64).min((self.clock.step() >> 32) as i64);
    }

    fn clear(&mut self) {
        self.held = [0.0; 2];
    }

    fn keep_time(&mut self, _: bool) {
        self.clock.end_cell();
        self.steps.end_cell();
    }

    fn memory_frames(&self) -> usize {
        16 * CELL
    }

    #[inline(always)]
    fn process<S: Simd>(&mut self, simd: S, span: Span, signal: &mut StereoFrames) {
        for side in signal.iter_mut() {
            for at in span.chunks::<S>() {
                let input = side.load(simd, at);
                let mut crushed = quantise(simd, input, self.steps.value);
                if let Some((previous, share)) = self.steps.fading() {
                    crushed = crushed.toward(quantise(simd, input, previous), share.load(simd, at));
                }
                side.store(simd, at, crushed);
            }
        }
        if self.holding.is_zero() {
            return;
        }
        let (mut held, mut latest) = ([Frames::ZEROS; 2], self.held);
        let mut phase = self.clock.phase_before(span.start).wrapping_add(u64::from(self.wander) << 32);
        for frame in span.frames() {
            let jitter = (i64::from(self.random.bits().cast_signed()) * self.jitter) >> 31;
            self.wander = self.wander.wrapping_add(jitter as u32);
            let is_due;
            (phase, is_due) = phase.overflowing_add(self.clock.step().wrapping_add_signed(jitter << 32));
            latest = if is_due { [signal[0][frame], signal[1][frame]] } else { latest };
            [held[0][frame], held[1][frame]] = latest;
        }
        self.held = latest;
        for (side, held) in signal.iter_mut().zip(&held) {
            for at in span.chunks::<S>() {
                side.store(simd, at, side.load(simd, at).toward(held.load(simd, at), self.holding.load(simd, at)));
            }
        }
    }
}
