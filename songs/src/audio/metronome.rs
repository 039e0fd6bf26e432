//! The click: a short sine, higher on the first beat of a bar.

use std::f32::consts::TAU;

const DOWNBEAT_HZ: f32 = 1_760.0;
const BEAT_HZ: f32 = 1_320.0;
const LEVEL: f32 = 0.3;
const DECAY_S: f32 = 0.008;
const LENGTH_S: f32 = 0.06;

pub struct Metronome {
    pub is_on: bool,
    frame_s: f32,
    pitch_hz: f32,
    age_s: f32,
}

impl Metronome {
    pub fn new(rate_hz: f32) -> Self {
        Self { is_on: false, frame_s: rate_hz.recip(), pitch_hz: BEAT_HZ, age_s: LENGTH_S }
    }

    pub fn click(&mut self, is_downbeat: bool) {
        if self.is_on {
            (self.pitch_hz, self.age_s) = (if is_downbeat { DOWNBEAT_HZ } else { BEAT_HZ }, 0.0);
        }
    }

    pub fn add_to(&mut self, left: &mut [f32], right: &mut [f32]) {
        for (left, right) in left.iter_mut().zip(right) {
            if self.age_s >= LENGTH_S {
                return;
            }
            let sample = LEVEL * (-self.age_s / DECAY_S).exp() * (TAU * self.pitch_hz * self.age_s).sin();
            (*left, *right) = (*left + sample, *right + sample);
            self.age_s += self.frame_s;
        }
    }
}
