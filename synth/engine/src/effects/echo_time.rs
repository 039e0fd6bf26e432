//! The delay's time, as it follows its knob and the tempo.
//!
//! A change is a crossfade, but a run of small crossfades is a glide, and would detune the echoes all through a tempo
//! ramp. So while the tempo keeps moving, the time waits until it is some milliseconds out, and then jumps by a
//! distance at which the echo's wave repeats. It takes the exact time once the tempo has settled.

use crate::dsp::crossfade::Crossfaded;
use crate::dsp::prelude::*;
use crate::dsp::ring::Ring;

/// Changes of tempo closer together than this are a ramp.
const SETTLED_AFTER_S: f32 = 0.25;
const MOST_ERROR_S: f32 = 0.012;
/// How far from the exact time a jump may land: half a cycle of 80 Hz.
const SEARCH_S: f32 = 0.0063;
/// The stretches of the echo that are compared, and the time between them.
const STRETCHES: usize = 6;
const STRETCH_SPACING_S: f32 = 0.0025;
/// What the search reads beyond the longest delay.
pub const EXTRA_S: f32 = MOST_ERROR_S + SEARCH_S + STRETCHES as f32 * STRETCH_SPACING_S;

#[derive(Default)]
pub struct EchoTime {
    pub frames: Crossfaded,
    exact_frames: f32,
    /// The knob and its sync, to tell their moves from the tempo's.
    setting: [f32; 2],
    /// Counts down from the tempo's last move.
    unsettled_frames: f32,
    rate_hz: f32,
}

impl EchoTime {
    pub fn configure(&mut self, controls: &Controls, jump: bool) {
        let frames = (controls.patch.delay_time_s(controls.tempo_bpm) * controls.rate_hz).max(CELL as f32);
        let setting = [Param::DelayRate, Param::DelaySync].map(|param| controls.patch[param]);
        let is_turned = std::mem::replace(&mut self.setting, setting) != setting;
        let has_moved = std::mem::replace(&mut self.exact_frames, frames) != frames;
        if jump || is_turned || self.unsettled_frames <= 0.0 {
            self.frames.aim(frames, controls, jump);
        }
        if has_moved && !jump && !is_turned {
            self.unsettled_frames = SETTLED_AFTER_S * controls.rate_hz;
        }
        self.rate_hz = controls.rate_hz;
    }

    #[inline(always)]
    pub fn end_cell(&mut self, line: &Ring, is_awake: bool) {
        if self.unsettled_frames > 0.0 {
            self.unsettled_frames -= CELL as f32;
            let is_far_out = (self.exact_frames - self.frames.wanted).abs() > MOST_ERROR_S * self.rate_hz;
            if self.unsettled_frames <= 0.0 || !is_awake {
                self.frames.wanted = self.exact_frames;
            } else if is_far_out && self.frames.fading().is_none() {
                self.frames.wanted = self.in_phase_frames(line);
            }
        }
        self.frames.end_cell();
    }

    /// The delay near the exact one at which the line holds most nearly what is being read now.
    #[cold]
    fn in_phase_frames(&self, line: &Ring) -> f32 {
        let (now, spacing) = (self.frames.value as usize, (STRETCH_SPACING_S * self.rate_hz) as usize);
        let mismatch = |delay: &usize| {
            let mut sums = [0.0f32; 2 * CELL];
            for back in (0..STRETCHES).map(|stretch| stretch * spacing + 2 * CELL) {
                for ((sum, here), there) in sums.iter_mut().zip(line.read(now + back)).zip(line.read(delay + back)) {
                    *sum += (here - there) * (here - there);
                }
            }
            // Floats that are not negative order as their bits do.
            sums.iter().sum::<f32>().to_bits()
        };
        let (exact, reach) = (self.exact_frames as usize, (SEARCH_S * self.rate_hz) as usize);
        let stride = (self.rate_hz / REFERENCE_RATE_HZ).max(1.0) as usize;
        let best = (exact.saturating_sub(reach).max(CELL)..=exact + reach).step_by(stride).min_by_key(mismatch);
        best.unwrap_or(exact) as f32 + self.frames.value.fract()
    }
}
