//! Oscillator 2's band-limited wave, as it moves oscillator 1's phase.

use super::{ChunkSamples, SAMPLES, across, sample_numbers, vectors};
use crate::dsp::follower::Follower;
use crate::dsp::prelude::*;

/// The samples before a chunk that the modulator keeps. It reads three; the rest keep the chunk aligned.
const KEPT: usize = 16;

#[derive(Clone, Default)]
pub(super) struct Modulator {
    wave: ChunkSamples<{ KEPT + SAMPLES }>,
    depth_turns: Follower,
}

impl Modulator {
    pub fn set_depth(&mut self, turns: f32, jump: bool) {
        self.depth_turns.set(turns, jump);
    }

    pub fn is_heard(&self) -> bool {
        !self.depth_turns.is_always(0.0)
    }

    #[inline(always)]
    pub fn take<S: Simd>(&mut self, simd: S, left: &ChunkSamples, right: &ChunkSamples) {
        self.wave.0.copy_within(SAMPLES.., 0);
        for at in vectors::<S>() {
            self.wave.store(simd, KEPT + at, (left.load(simd, at) + right.load(simd, at)) * 0.5);
        }
    }

    /// How far it moves the phase `back` samples before the sample after each of these.
    #[inline(always)]
    pub fn turns<S: Simd>(&self, simd: S, at: usize, back: usize) -> Wide<S> {
        self.wave.load(simd, KEPT + at - back) * across::<S>(self.depth_turns, sample_numbers(simd, at))
    }
}
