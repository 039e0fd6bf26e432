//! A value that moves in a straight line across each cell, kept as its two ends.

use super::prelude::*;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Follower {
    pub from: f32,
    pub to: f32,
}

impl Follower {
    pub const fn at(level: f32) -> Follower {
        Follower { from: level, to: level }
    }

    /// Heads for `target` by the end of this cell, or jumps there. Call it once more to come to rest.
    #[inline(always)]
    pub fn set(&mut self, target: f32, jump: bool) {
        *self = Follower { from: if jump { target } else { self.to }, to: target };
    }

    /// Covers a share of the way to `target`.
    #[inline(always)]
    pub fn follow(&mut self, target: f32, share: f32) {
        self.set(approach(self.to, target, share), false);
    }

    #[inline(always)]
    pub fn step(self) -> f32 {
        (self.to - self.from) / CELL as f32
    }

    #[inline(always)]
    pub fn is_always(self, value: f32) -> bool {
        self == Follower::at(value)
    }

    #[inline(always)]
    pub fn times(self, other: Follower) -> Follower {
        Follower { from: self.from * other.from, to: self.to * other.to }
    }

    /// At these positions in the cell.
    #[inline(always)]
    pub fn along<S: Simd>(self, positions: Wide<S>) -> Wide<S> {
        positions.mul_add(self.step(), self.from)
    }
}

/// Covers a share of the way, and arrives once the rest is too small to hear.
#[inline(always)]
pub fn approach(now: f32, target: f32, share: f32) -> f32 {
    let distance = now - target;
    if distance.abs() < 1e-5 { target } else { now - distance * share }
}

/// The share of a step that a lag with this time constant covers in one cell.
pub fn share_per_cell(time_constant_s: f32, rate_hz: f32) -> f32 {
    1.0 - decay_per_frame(time_constant_s, rate_hz / CELL as f32)
}
