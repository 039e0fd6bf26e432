//! A filter stage for a lone voice, which would leave all but one lane idle.
//!
//! The filter is linear in its two integrators, so a frame's steps add up to one matrix and one offset. Those are
//! worked out along time, in full vectors. Only applying them goes frame by frame, and the outputs follow from the
//! results, again in full vectors. It shares the stage's memory, so a second voice can join at any moment.

use super::filter::FilterStage;
use super::resampler::DEPTH;
use crate::dsp::prelude::*;
use crate::dsp::svf::{Coeffs, Svf};
use crate::menus::FilterMode;

/// A value for each of the two integrators, on each frame.
type Pair = Svf<Frames>;

#[inline(always)]
fn load<S: Simd>(simd: S, at: usize, pair: &Pair) -> Svf<Wide<S>> {
    Svf { band: pair.band.load(simd, at), low: pair.low.load(simd, at) }
}

#[inline(always)]
fn store<S: Simd>(simd: S, at: usize, pair: &mut Pair, values: Svf<Wide<S>>) {
    pair.band.store(simd, at, values.band);
    pair.low.store(simd, at, values.low);
}

/// `columns` says what a unit in the band and in the low integrator each become.
#[inline(always)]
fn transform<S: Simd, V: Float<S>>(columns: [Svf<V>; 2], state: Svf<V>, offset: Svf<V>) -> Svf<V> {
    Svf {
        band: columns[0].band.mul_add(state.band, columns[1].band.mul_add(state.low, offset.band)),
        low: columns[0].low.mul_add(state.band, columns[1].low.mul_add(state.low, offset.low)),
    }
}

impl FilterStage {
    /// It cannot oscillate, which is not linear, nor crossfade between rates.
    #[inline(always)]
    pub fn suits_solo(&self) -> bool {
        !self.rings() && !self.own.is_used && (self.oversampling.is_zero() || self.oversampling.is_always(1.0))
    }

    /// `sides` are the first voice's one or two lanes.
    #[inline(always)]
    pub fn process_solo<S: Simd>(&mut self, simd: S, span: Span, target_hz: &Frames, pace: f32, sides: &mut [Frames]) {
        if self.oversampling.is_zero() {
            self.run_solo::<S, 1>(simd, span, target_hz, pace, sides);
        } else {
            self.run_solo::<S, 4>(simd, span, target_hz, pace, sides);
        }
    }

    #[inline(always)]
    fn run_solo<S: Simd, const STEPS: usize>(
        &mut self,
        simd: S,
        span: Span,
        target_hz: &Frames,
        pace: f32,
        sides: &mut [Frames],
    ) {
        let (path, zero) = (usize::from(STEPS > 1), Wide::<S>::splat(simd, 0.0));
        let at_rest = Svf { band: zero, low: zero };
        let cutoff_hz = self.lag_cutoff(simd, span, path, target_hz, pace);
        let mut coeffs = [Coeffs::splat(zero); CELL / 4];
        let mut columns = [Pair::default(); 2];
        for (chunk, at) in Span::WHOLE.chunks::<S>().enumerate() {
            let cutoff = self.warp::<S, _, STEPS>(cutoff_hz.load(simd, at));
            coeffs[chunk] = Coeffs::from_fraction(cutoff, self.damping.load(simd, at));
            let mut matrix = coeffs[chunk].columns();
            for _ in 0..STEPS.ilog2() {
                matrix = [transform(matrix, matrix[0], at_rest), transform(matrix, matrix[1], at_rest)];
            }
            store(simd, at, &mut columns[0], matrix[0]);
            store(simd, at, &mut columns[1], matrix[1]);
        }

        for (lane, signal) in sides.iter_mut().enumerate() {
            let inputs = if STEPS > 1 { self.interpolate(simd, span, lane, signal) } else { [*signal; 4] };
            let mut states = Pair::default();
            for (chunk, at) in Span::WHOLE.chunks::<S>().enumerate() {
                let mut offset = at_rest;
                for input in &inputs[..STEPS] {
                    offset.step(&coeffs[chunk], input.load(simd, at));
                }
                store(simd, at, &mut states, offset);
            }

            // Each frame's offset gives way to the state that the frame starts from.
            let [band, low, ..] = &mut self.filters[path];
            let mut state = Svf { band: f32x4::splat(simd, band.0[lane]), low: f32x4::splat(simd, low.0[lane]) };
            for frame in span.frames() {
                let next = transform(
                    [pick(simd, &columns[0], frame), pick(simd, &columns[1], frame)],
                    state,
                    pick(simd, &states, frame),
                );
                (states.band[frame], states.low[frame]) = (state.band[0], state.low[0]);
                state = next;
            }
            (band.0[lane], low.0[lane]) = (state.band[0], state.low[0]);

            let mut outputs = inputs;
            for (chunk, at) in Span::WHOLE.chunks::<S>().enumerate() {
                let mut filter = load(simd, at, &states);
                let modes = [
                    self.modes[FilterMode::LowPass].load(simd, at),
                    self.modes[FilterMode::BandPass].load(simd, at),
                    self.modes[FilterMode::HighPass].load(simd, at),
                ];
                for step in &mut outputs[..STEPS] {
                    let filtered = filter.mix(&coeffs[chunk], step.load(simd, at), modes);
                    step.store(simd, at, self.limit(filtered, self.drive.load(simd, at), self.warmth.load(simd, at)));
                }
            }
            *signal = if STEPS > 1 { self.decimate(simd, span, lane, &outputs) } else { outputs[0] };
        }
    }

    #[inline(always)]
    fn lag_cutoff<S: Simd>(&mut self, simd: S, span: Span, path: usize, target_hz: &Frames, pace: f32) -> Frames {
        let memory = &mut self.filters[path][3].0;
        let start_hz = if memory[0] == 0.0 { target_hz[span.start] } else { memory[0] };
        let mut is_moving = S::mask32s::splat(simd, false);
        for at in Span::WHOLE.chunks::<S>() {
            is_moving |= Wide::<S>::splat(simd, start_hz).toward(target_hz.load(simd, at), pace).simd_ne(start_hz);
        }
        let mut cutoff_hz = Frames([start_hz; CELL]);
        if is_moving.any_true() {
            let mut lagged = f32x4::splat(simd, start_hz);
            for frame in span.frames() {
                lagged = lagged.toward(f32x4::splat(simd, target_hz[frame]), pace);
                cutoff_hz[frame] = lagged[0];
            }
        }
        memory[..2].fill(cutoff_hz[span.end - 1]);
        cutoff_hz
    }

    #[inline(always)]
    fn interpolate<S: Simd>(&mut self, simd: S, span: Span, lane: usize, signal: &Frames) -> [Frames; 4] {
        let mut recent = [*signal; DEPTH];
        for delay in 1..DEPTH {
            recent[delay] = recent[delay - 1].delayed(simd, span, &mut self.recent[delay - 1].0[lane]);
        }
        let mut steps = [Frames::ZEROS; 4];
        for at in Span::WHOLE.chunks::<S>() {
            let mut vectors = [signal.load(simd, at); DEPTH];
            for delay in 1..DEPTH {
                vectors[delay] = recent[delay].load(simd, at);
            }
            for (step, vector) in steps.iter_mut().zip(self.taps.interpolate(&vectors)) {
                step.store(simd, at, vector);
            }
        }
        steps
    }

    #[inline(always)]
    fn decimate<S: Simd>(&mut self, simd: S, span: Span, lane: usize, steps: &[Frames; 4]) -> Frames {
        let mut shares = [Frames::ZEROS; DEPTH];
        for at in Span::WHOLE.chunks::<S>() {
            let steps =
                [steps[0].load(simd, at), steps[1].load(simd, at), steps[2].load(simd, at), steps[3].load(simd, at)];
            for (share, vector) in shares.iter_mut().zip(self.taps.spread(steps)) {
                share.store(simd, at, vector);
            }
        }
        let mut sum = shares[DEPTH - 1];
        for delay in (0..DEPTH - 1).rev() {
            sum = sum.delayed(simd, span, &mut self.coming[delay].0[lane]);
            for at in Span::WHOLE.chunks::<S>() {
                sum.store(simd, at, sum.load(simd, at) + shares[delay].load(simd, at));
            }
        }
        sum
    }
}

#[inline(always)]
fn pick<S: Simd>(simd: S, pair: &Pair, frame: usize) -> Svf<f32x4<S>> {
    Svf { band: f32x4::splat(simd, pair.band[frame]), low: f32x4::splat(simd, pair.low[frame]) }
}
