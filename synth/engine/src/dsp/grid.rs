//! The engine's own clock: time is cut into cells of 32 frames, wherever the host's blocks fall.
//!
//! Controls move and decisions are taken only between cells or at events. Inside a cell, a frame's value is either a
//! formula of its position or a frame-by-frame recurrence, so splitting a cell cannot change a bit of the output.
//! Buffers are indexed by position in the cell. Outside the span being rendered they hold stale, finite values.

use std::ops::{Deref, DerefMut, Range};

use fearless_simd::prelude::*;

use super::math::Float;

pub const CELL: usize = 32;

/// The widest float vector of an instruction set.
pub type Wide<S> = <S as Simd>::f32s;

/// The part of a cell that is being rendered.
#[derive(Clone, Copy)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub const WHOLE: Span = Span { start: 0, end: CELL };

    #[inline(always)]
    pub fn is_whole(self) -> bool {
        self.end - self.start == CELL
    }

    #[inline(always)]
    pub fn frames(self) -> Range<usize> {
        self.start..self.end.min(CELL)
    }

    /// The positions of the vectors that cover the span.
    #[inline(always)]
    pub fn chunks<S: Simd>(self) -> impl Iterator<Item = usize> {
        self.chunks_of(Wide::<S>::LEN)
    }

    #[inline(always)]
    pub fn chunks_of(self, lanes: usize) -> impl Iterator<Item = usize> {
        (self.start / lanes..self.end.min(CELL).div_ceil(lanes)).map(move |chunk| chunk * lanes)
    }

    /// Copies the span's frames to the same places in `cell`.
    #[inline(always)]
    pub fn copy(self, frames: &Frames, cell: &mut [f32]) {
        if self.is_whole() {
            cell[..CELL].copy_from_slice(&frames.0);
        } else {
            cell[self.frames()].copy_from_slice(&frames[self.frames()]);
        }
    }

    /// Which lanes of the vector at `at` lie in the span.
    #[inline(always)]
    pub fn covers<S: Simd>(self, simd: S, at: usize) -> S::mask32s {
        if self.is_whole() {
            return S::mask32s::splat(simd, true);
        }
        let positions = positions(simd, at);
        positions.simd_ge(self.start as i32 as f32) & positions.simd_lt(self.end as i32 as f32)
    }
}

static POSITIONS: Frames = {
    let mut positions = [0.0; CELL];
    let mut position = 0;
    while position < CELL {
        positions[position] = position as f32;
        position += 1;
    }
    Frames(positions)
};

/// `at`, `at + 1` and so on.
#[inline(always)]
pub fn positions<S: Simd>(simd: S, at: usize) -> Wide<S> {
    POSITIONS.load(simd, at)
}

/// One cell of one signal.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Frames(pub [f32; CELL]);

pub type StereoFrames = [Frames; 2];

impl Frames {
    pub const ZEROS: Frames = Frames([0.0; CELL]);
    pub const ONES: Frames = Frames([1.0; CELL]);

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, at: usize) -> Wide<S> {
        load(simd, &self.0, at)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, _: S, at: usize, vector: Wide<S>) {
        vector.write(&mut self.0, at);
    }

    /// The signal a frame later. `memory` carries the last frame from one span to the next.
    #[inline(always)]
    pub fn delayed<S: Simd>(&self, simd: S, span: Span, memory: &mut f32) -> Frames {
        let carried = Wide::<S>::splat(simd, std::mem::replace(memory, self[(span.end - 1) % CELL]));
        let (mut delayed, mut before) = (Frames::ZEROS, carried);
        for at in Span::WHOLE.chunks::<S>() {
            let now = self.load(simd, at);
            let shifted = shifted_in::<S>(before, now);
            delayed.store(simd, at, positions(simd, at).simd_eq(span.start as i32 as f32).select(carried, shifted));
            before = now;
        }
        delayed
    }

    #[inline(always)]
    pub fn peak<S: Simd>(&self, simd: S, span: Span) -> f32 {
        let mut peak = Wide::<S>::splat(simd, 0.0);
        for at in span.chunks::<S>() {
            peak = span.covers(simd, at).select(peak.max(self.load(simd, at).abs()), peak);
        }
        peak.reduce_max()
    }
}

/// The vector that starts a frame before `now`.
#[inline(always)]
pub fn shifted_in<S: Simd>(before: Wide<S>, now: Wide<S>) -> Wide<S> {
    match Wide::<S>::LEN {
        4 => before.slide::<3>(now),
        8 => before.slide::<7>(now),
        _ => before.slide::<15>(now),
    }
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, values: &[f32], at: usize) -> Wide<S> {
    Wide::<S>::read(simd, values, at)
}

impl Deref for Frames {
    type Target = [f32; CELL];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Frames {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// A gain that moves in a straight line across the cell. It is written out, so that a still one costs only a load.
#[derive(Clone, Copy, Default)]
pub struct Ramp(Frames);

impl Ramp {
    /// Heads for `target` by the end of this cell, or jumps there. Call it once more to come to rest.
    pub fn set(&mut self, target: f32, jump: bool) {
        let distance = if jump { 0.0 } else { self.0[CELL - 1] - target };
        for (value, position) in self.0.iter_mut().zip(POSITIONS.iter()) {
            *value = target + distance * ((CELL - 1) as f32 - position) / CELL as f32;
        }
    }

    #[inline(always)]
    pub fn is_always(&self, value: f32) -> bool {
        self.0[0] == value && self.0[CELL - 1] == value
    }

    #[inline(always)]
    pub fn is_zero(&self) -> bool {
        self.is_always(0.0)
    }
}

impl Deref for Ramp {
    type Target = Frames;

    #[inline(always)]
    fn deref(&self) -> &Frames {
        &self.0
    }
}
