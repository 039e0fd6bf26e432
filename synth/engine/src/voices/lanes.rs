//! Voices side by side in vector lanes, for the parts that feed back on themselves frame by frame.

use crate::dsp::follower::Follower;
use crate::dsp::prelude::*;
pub use crate::dsp::transpose::Columns;

pub const MOST_VOICES: usize = match Param::Polyphony.kind() {
    crate::Kind::Number { max, .. } => max as usize,
    _ => unreachable!(),
};
const _: () = assert!(MOST_VOICES <= u32::BITS as usize, "the masks of voices need more bits");
pub const LANES: usize = 2 * MOST_VOICES;

/// One value for every lane.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Lanes(pub [f32; LANES]);

impl Default for Lanes {
    fn default() -> Self {
        Lanes([0.0; LANES])
    }
}

impl Lanes {
    #[inline(always)]
    pub fn load<S: Simd, V: Float<S>>(&self, simd: S, first_lane: usize) -> V {
        V::read(simd, &self.0, first_lane)
    }

    #[inline(always)]
    pub fn store<S: Simd, V: Float<S>>(&mut self, _: S, first_lane: usize, vector: V) {
        vector.write(&mut self.0, first_lane);
    }

    /// Goes from a lane for each voice to two.
    pub fn double(&mut self) {
        double(&mut self.0);
    }
}

pub fn double(values: &mut [f32; LANES]) {
    (0..LANES).rev().for_each(|lane| values[lane] = values[lane / 2]);
}

/// A value for every lane that moves in a straight line across the cell.
#[derive(Default)]
pub struct LaneRamp {
    pub from: Lanes,
    pub step: Lanes,
}

impl LaneRamp {
    #[inline(always)]
    pub fn set(&mut self, lane: usize, value: Follower) {
        (self.from.0[lane], self.step.0[lane]) = (value.from, value.step());
    }

    #[inline(always)]
    pub fn at<S: Simd, V: Float<S>>(&self, simd: S, first_lane: usize, frame: usize) -> V {
        self.step.load::<S, V>(simd, first_lane).mul_add(frame as i32 as f32, self.from.load::<S, V>(simd, first_lane))
    }

    #[inline(always)]
    pub fn columns<S: Simd, V: Float<S>>(&self, simd: S, span: Span, first_lane: usize) -> Columns<V> {
        let mut columns = [V::splat(simd, 0.0); CELL];
        for frame in span.frames() {
            columns[frame] = self.at(simd, first_lane, frame);
        }
        columns
    }
}
