//! The unison copies of one oscillator: the pitch, place, gain and phase of each.

use std::f32::consts::SQRT_2;

use super::breaks::Accumulator;
use super::settings::WaveShape;
use super::waves::{CopyMotion, Drawing, WaveEnds, WaveMotion};
use super::{ChunkSamples, FASTEST, SAMPLES};
use crate::dsp::follower::Follower;
use crate::dsp::prelude::*;
use crate::dsp::random::Random;

const MOST_COPIES: usize = match Param::Osc1UnisonVoices.kind() {
    crate::Kind::Number { max, .. } => max as usize,
    _ => unreachable!(),
};

type EachCopy = ChunkSamples<MOST_COPIES>;

#[derive(Clone, Default)]
pub(super) struct Copies {
    /// In turns, at the start of the chunk.
    phases: [f64; MOST_COPIES],
    ends: [WaveEnds; MOST_COPIES],
    /// From -1, flat and left, to 1.
    places: EachCopy,
    /// A copy fades in and out when their number changes.
    presences: EachCopy,
    /// At the start and at the end of the chunk: turns for each sample, and the gains by side.
    steps: [EachCopy; 2],
    gains: [[EachCopy; 2]; 2],
    /// How many are heard in this chunk.
    count: usize,
    /// The number of copies, once their places and presences have come to rest.
    settled_at: usize,
    motion: WaveMotion,
}

impl Copies {
    pub fn scatter(&mut self, phase: f64, spread: f32, random: &mut Random) {
        self.phases = std::array::from_fn(|_| phase + f64::from(spread * 0.5 * (random.bipolar() + 1.0)));
    }

    /// `step` is the middle copy's, in turns for each sample.
    #[inline(always)]
    pub fn begin_chunk<S: Simd>(&mut self, simd: S, step: f32, shape: &WaveShape, fade: f32, jump: bool) {
        if self.settled_at != shape.copies {
            self.spread_out(shape.copies, if jump { 1.0 } else { fade });
        }
        (self.steps[0], self.gains[0]) = (self.steps[1], self.gains[1]);
        for at in (0..self.count.min(MOST_COPIES)).step_by(Wide::<S>::LEN) {
            let place = self.places.load(simd, at);
            self.steps[1].store(simd, at, (math::exp2::<S>(place * shape.outer_octaves) * step).min(FASTEST));
            let gain = self.presences.load(simd, at) * (shape.gain * SQRT_2);
            for (gains, side) in self.gains[1].iter_mut().zip([-0.125, 0.125]) {
                gains.store(simd, at, math::sine(place.mul_add(side * shape.width, 0.125)) * gain);
            }
        }
        if jump {
            (self.steps[0], self.gains[0]) = (self.steps[1], self.gains[1]);
        }
        self.motion.set(shape, shape.sync_ratio.min(FASTEST / step).max(1.0), fade, jump);
    }

    fn spread_out(&mut self, wanted: usize, reach: f32) {
        let (looked_at, spacing) = (self.count.max(wanted), 2.0 / (wanted.max(2) - 1) as f32);
        let before = (self.places.0, self.presences.0);
        self.count = wanted;
        for copy in 0..looked_at {
            let (place, presence) = (&mut self.places.0[copy], &mut self.presences.0[copy]);
            if copy < wanted {
                let goal = (copy as f32 - 0.5 * (wanted - 1) as f32) * spacing;
                *place = if *presence == 0.0 { goal } else { goal.clamp(*place - reach, *place + reach) };
            } else if *presence > 0.0 {
                self.count = copy + 1;
            }
            *presence = (*presence + if copy < wanted { reach } else { -reach }).clamp(0.0, 1.0);
        }
        self.settled_at = if before == (self.places.0, self.presences.0) { wanted } else { 0 };
    }

    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, simd: S, drawing: &Drawing, accumulator: &mut Accumulator) {
        for copy in 0..self.count {
            let moving = |values: [&EachCopy; 2]| Follower { from: values[0].0[copy], to: values[1].0[copy] };
            let step = moving([&self.steps[0], &self.steps[1]]);
            let gains = [0, 1].map(|side| moving([&self.gains[0][side], &self.gains[1][side]]));
            let wave = CopyMotion { start_turns: self.phases[copy] as f32, step, gains, motion: &self.motion, drawing };
            wave.draw(simd, &mut self.ends[copy], accumulator);
        }
    }

    #[inline(always)]
    pub fn end_chunk(&mut self) {
        for (copy, phase) in self.phases[..self.count].iter_mut().enumerate() {
            *phase += (f64::from(self.steps[0].0[copy]) + f64::from(self.steps[1].0[copy])) * (SAMPLES / 2) as f64;
            *phase -= f64::from(*phase as i32);
        }
    }
}
