//! A peak limiter with no latency: the gain drops at once, holds, and recovers slowly.

use crate::dsp::decay_per_frame;

/// Half a cycle of 20 Hz, so that the gain does not move within a low note's wave.
const HOLD_S: f32 = 0.025;
const RECOVERY_S: f32 = 0.2;

/// What stays under the ceiling passes untouched.
#[derive(Clone, Copy)]
pub struct Limiter {
    /// The recent peak, falling away.
    level: f32,
    fall: f32,
    hold_frames: u32,
    frames_held: u32,
}

impl Limiter {
    pub fn new(rate_hz: f32) -> Limiter {
        let (fall, hold_frames) = (decay_per_frame(RECOVERY_S, rate_hz), (HOLD_S * rate_hz) as u32);
        Limiter { level: 0.0, fall, hold_frames, frames_held: 0 }
    }

    /// `ceiling` is an amplitude above 0. Both sides get the same gain, so the image does not shift. A sample that is
    /// not finite is silenced.
    #[inline(always)]
    pub fn limit(&mut self, frame: [f32; 2], ceiling: f32) -> [f32; 2] {
        let [left, right] = frame.map(|sample| if sample.is_finite() { sample } else { 0.0 });
        let gain = ceiling / self.follow(left.abs().max(right.abs())).max(ceiling);
        [left, right].map(|sample| (sample * gain).min(ceiling).max(-ceiling))
    }

    /// The level that the gain must bring down to the ceiling.
    #[inline(always)]
    pub(crate) fn follow(&mut self, peak: f32) -> f32 {
        // A peak that only nears the last one also renews the hold, as a steady wave is never sampled at its very top.
        self.frames_held = if peak >= 0.98 * self.level { 0 } else { self.frames_held.saturating_add(1) };
        self.level = peak.max(if self.frames_held > self.hold_frames { self.level * self.fall } else { self.level });
        self.level
    }

    pub(crate) fn clear(&mut self) {
        (self.level, self.frames_held) = (0.0, 0);
    }
}
