//! A voice's frequency on its way to the key's. It closes in exponentially in hertz, as Space Dust's presets expect.

use crate::dsp::prelude::*;

/// A sounding Mono or Legato voice that does not glide still takes this long to reach a new key.
const LEAP_S: f64 = 0.003;
/// Space Dust aims again on every block, so its curve depends on the block's length. This is the length that we match.
const REFERENCE_BLOCK_S: f64 = 64.0 / REFERENCE_RATE_HZ as f64;

#[derive(Clone, Copy, Default)]
pub struct Pace {
    /// The share of the distance left that is covered in a frame. Zero if the glide is too short to curve.
    share_per_frame: f64,
    straight_frames: f64,
    leap_frames: f64,
    glides: bool,
}

impl Pace {
    pub fn new(glide_s: f32, rate_hz: f32) -> Pace {
        let (glide_s, rate_hz) = (f64::from(glide_s), f64::from(rate_hz));
        let blocks_per_cell = CELL as f64 / (REFERENCE_BLOCK_S * rate_hz);
        let share_per_cell = 1.0 - (1.0 - REFERENCE_BLOCK_S / glide_s).powf(blocks_per_cell);
        Pace {
            share_per_frame: if glide_s > REFERENCE_BLOCK_S { share_per_cell / CELL as f64 } else { 0.0 },
            straight_frames: (glide_s * rate_hz).max(1.0),
            leap_frames: LEAP_S * rate_hz,
            glides: glide_s > 0.0,
        }
    }

    pub fn glides(&self) -> bool {
        self.glides
    }
}

/// As it stands at the frame at `anchor`.
#[derive(Clone, Copy, Default)]
pub struct Glide {
    hz: f64,
    key_hz: f64,
    hz_per_frame: f64,
    is_straight: bool,
    anchor: usize,
}

impl Glide {
    pub fn jump(key_hz: f64) -> Glide {
        Glide { hz: key_hz, key_hz, ..Glide::default() }
    }

    pub fn leap(from_hz: f64, key_hz: f64, position: usize, pace: &Pace) -> Glide {
        let hz_per_frame = (key_hz - from_hz) / pace.leap_frames;
        Glide { hz: from_hz, key_hz, hz_per_frame, is_straight: true, anchor: position }
    }

    pub fn slide(from_hz: f64, key_hz: f64, position: usize, pace: &Pace) -> Glide {
        let mut glide = Glide { hz: from_hz, anchor: position, ..Glide::jump(key_hz) };
        glide.aim(pace);
        glide
    }

    fn aim(&mut self, pace: &Pace) {
        self.is_straight = pace.share_per_frame == 0.0;
        let share = if self.is_straight { pace.straight_frames.recip() } else { pace.share_per_frame };
        self.hz_per_frame = (self.key_hz - self.hz) * share;
    }

    pub fn hz_at(&self, position: usize) -> f64 {
        let hz = self.hz + self.hz_per_frame * (position as f64 - self.anchor as f64);
        hz.clamp(self.hz.min(self.key_hz), self.hz.max(self.key_hz))
    }

    #[inline(always)]
    pub fn key_hz(&self) -> f32 {
        self.key_hz as f32
    }

    #[inline(always)]
    pub fn has_arrived(&self) -> bool {
        self.hz == self.key_hz
    }

    #[inline(always)]
    pub fn end_cell(&mut self, pace: &Pace) {
        if self.has_arrived() {
            return;
        }
        (self.hz, self.anchor) = (self.hz_at(CELL), 0);
        if (self.hz - self.key_hz).abs() < 1e-6 * self.key_hz {
            *self = Glide::jump(self.key_hz);
        } else if !self.is_straight {
            self.aim(pace);
        }
    }

    #[inline(always)]
    pub fn render<S: Simd>(&self, simd: S, at: usize) -> Wide<S> {
        let (hz, key_hz) = (self.hz as f32, self.key_hz());
        let elapsed = positions(simd, at) - self.anchor as i32 as f32;
        elapsed.mul_add(self.hz_per_frame as f32, hz).limit(hz.min(key_hz), hz.max(key_hz))
    }
}
