//! The "Schroeder" reverb, with the topology and tuning of Jezar's Freeverb: on each side, eight damped combs in
//! parallel and then four diffusers.

use super::reverb::Line;
use crate::dsp::grid::load;
use crate::dsp::pole_at_rate;
use crate::dsp::prelude::*;
use crate::dsp::ring::Ring;

const TUNING_RATE_HZ: f64 = 44_100.0;
const COMB_FRAMES: [u32; 8] = [1116, 1188, 1277, 1356, 1422, 1491, 1557, 1617];
const DIFFUSER_FRAMES: [u32; 4] = [556, 441, 341, 225];
const RIGHT_EXTRA_FRAMES: u32 = 23;
const INPUT_GAIN: f32 = 0.015;
const DAMPING_POLE: f32 = 0.2;

#[derive(Default)]
pub struct Room {
    combs: [[Line; 8]; 2],
    diffusers: [[Line; 4]; 2],
    /// The damping one-pole's impulse response, oldest first. It dies within a few frames, so it is read straight off
    /// the comb's line, which leaves no recurrence inside a cell.
    damping: [f32; CELL],
    damping_taps: usize,
}

impl Room {
    pub fn new(rate_hz: f32) -> Room {
        let line = |frames: u32, side: u32| {
            let frames = f64::from(frames + side * RIGHT_EXTRA_FRAMES) * f64::from(rate_hz) / TUNING_RATE_HZ;
            Line::new(frames.floor() as f32, CELL)
        };
        let pole = pole_at_rate(DAMPING_POLE, rate_hz);
        let taps = ((0.002f32.ln() / pole.ln()).ceil() as usize).clamp(2, CELL);
        // The oldest tap takes the rest of the response, so that the lows decay exactly as they should.
        let tap = |place: usize| pole.powi(taps as i32 - 1 - place as i32) * if place == 0 { 1.0 } else { 1.0 - pole };
        Room {
            combs: [0, 1].map(|side| COMB_FRAMES.map(|frames| line(frames, side))),
            diffusers: [0, 1].map(|side| DIFFUSER_FRAMES.map(|frames| line(frames, side))),
            damping: std::array::from_fn(|place| if place < taps { tap(place) } else { 0.0 }),
            damping_taps: taps,
        }
    }

    #[inline(always)]
    pub fn rings(&mut self) -> impl Iterator<Item = &mut Ring> {
        self.combs.as_flattened_mut().iter_mut().chain(self.diffusers.as_flattened_mut()).map(|line| &mut line.ring)
    }

    pub fn clear(&mut self) {
        self.rings().for_each(Ring::clear);
    }

    #[inline(always)]
    pub fn process<S: Simd>(
        &mut self,
        simd: S,
        span: Span,
        feedback: &Ramp,
        input: &Frames,
        output: &mut StereoFrames,
    ) {
        // With the usual rates' count known, the compiler unrolls the loop over the taps.
        match self.damping_taps {
            4 => self.process_with_taps(simd, span, 4, feedback, input, output),
            taps => self.process_with_taps(simd, span, taps, feedback, input, output),
        }
    }

    #[inline(always)]
    fn process_with_taps<S: Simd>(
        &mut self,
        simd: S,
        span: Span,
        damping_taps: usize,
        feedback: &Ramp,
        input: &Frames,
        output: &mut StereoFrames,
    ) {
        let newest = (damping_taps - 1) % CELL;
        let mut written = Frames::ZEROS;
        for (side, output) in output.iter_mut().enumerate() {
            let mut sum = Frames::ZEROS;
            for comb in &mut self.combs[side] {
                let past = comb.ring.read(comb.frames + newest);
                let mut damped = Frames::ZEROS;
                for (place, &weight) in self.damping[..=newest].iter().enumerate() {
                    for at in Span::WHOLE.chunks::<S>() {
                        damped.store(simd, at, load(simd, past, at + place).mul_add(weight, damped.load(simd, at)));
                    }
                }
                for at in Span::WHOLE.chunks::<S>() {
                    let fresh = input.load(simd, at) * INPUT_GAIN;
                    written.store(simd, at, damped.load(simd, at).mul_add(feedback.load(simd, at), fresh));
                    sum.store(simd, at, sum.load(simd, at) + load(simd, past, at + newest));
                }
                comb.ring.write(span, &written);
            }
            for diffuser in &mut self.diffusers[side] {
                let past = diffuser.output();
                for at in Span::WHOLE.chunks::<S>() {
                    let (past, now) = (load(simd, past, at), sum.load(simd, at));
                    written.store(simd, at, past.mul_add(0.5, now));
                    sum.store(simd, at, past - now);
                }
                diffuser.ring.write(span, &written);
            }
            *output = sum;
        }
        for at in span.chunks::<S>() {
            let (left, right) = (output[0].load(simd, at), output[1].load(simd, at));
            output[0].store(simd, at, left.mul_add(1.425, right * 0.075));
            output[1].store(simd, at, right.mul_add(1.425, left * 0.075));
        }
    }
}
