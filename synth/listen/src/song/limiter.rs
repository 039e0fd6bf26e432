//! The master limiter: true-peak, with look-ahead, and one gain for both sides.
//!
//! Each peak, found at eight times the rate, asks for a gain. The lowest within the look-ahead and the hold is taken,
//! let go slowly, and averaged twice over the look-ahead. Every value in that average is at most the gain that the peak
//! asked for, so the gain is down in time and has no corners.

use std::collections::VecDeque;
use std::f32::consts::PI;

use serde::Serialize;

use crate::decibels::{db_gain, gain_db};

const LOOK_AHEAD_S: f32 = 0.005;
/// With the look-ahead it spans half a cycle of 30 Hz, so that the gain does not move within a bass note's wave.
const HOLD_S: f32 = 0.012;
const RELEASE_S: f32 = 0.08;
/// True-peak meters differ in their filters. On white noise, one with a short filter reads up to 0.5 dB higher.
const MARGIN_DB: f32 = 0.6;
const PHASES: usize = 8;
const TAPS: usize = 48;

/// How far a limiter turned the mix down.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GainReduction {
    pub most_db: f32,
    /// Over the whole time.
    pub mean_db: f32,
}

/// Only making one allocates. What stays under the ceiling is delayed, and otherwise untouched.
pub struct MasterLimiter {
    ceiling: f32,
    peaks: PeakFinder,
    /// Frames with the reductions that they ask for, as shares of the signal. Each asks for less than the one before.
    demands: VecDeque<(u64, f32)>,
    demand_frames: u64,
    reduction: f32,
    release_pole: f32,
    averages: [MovingAverage; 2],
    delayed: VecDeque<[f32; 2]>,
    frame: u64,
    most_reduction: f32,
    summed_reduction: f64,
}

impl MasterLimiter {
    pub fn new(rate_hz: f32, ceiling_dbtp: f32) -> Self {
        let half_frames = (LOOK_AHEAD_S * rate_hz / 2.0).round() as usize;
        let demand_frames = 2 * half_frames + (HOLD_S * rate_hz) as usize;
        Self {
            ceiling: Self::highest_untouched(ceiling_dbtp),
            peaks: PeakFinder::new(),
            demands: VecDeque::with_capacity(demand_frames + 1),
            demand_frames: demand_frames as u64,
            reduction: 0.0,
            release_pole: (-1.0 / (RELEASE_S * rate_hz)).exp(),
            averages: [(); 2].map(|()| MovingAverage { values: vec![0.0; half_frames].into(), sum: 0.0 }),
            delayed: vec![[0.0; 2]; 2 * half_frames + TAPS / 2].into(),
            frame: 0,
            most_reduction: 0.0,
            summed_reduction: 0.0,
        }
    }

    /// As an amplitude.
    pub(super) fn highest_untouched(ceiling_dbtp: f32) -> f32 {
        db_gain(ceiling_dbtp - MARGIN_DB)
    }

    pub fn latency_frames(&self) -> usize {
        self.delayed.len()
    }

    pub fn process(&mut self, left: &mut [f32], right: &mut [f32]) {
        for (left, right) in left.iter_mut().zip(right) {
            let peak = self.peaks.next([*left, *right]);
            let gain = 1.0 - self.next_reduction(1.0 - self.ceiling / peak.max(self.ceiling));
            let oldest = self.delayed.pop_front().unwrap_or_default();
            self.delayed.push_back([*left, *right]);
            [*left, *right] = oldest.map(|sample| sample * gain);
        }
    }

    fn next_reduction(&mut self, demand: f32) -> f32 {
        while self.demands.pop_back_if(|&mut (_, earlier)| earlier <= demand).is_some() {}
        self.demands.push_back((self.frame, demand));
        self.frame += 1;
        self.demands.pop_front_if(|&mut (frame, _)| frame + self.demand_frames < self.frame);
        let released = if self.reduction > f32::EPSILON { self.reduction * self.release_pole } else { 0.0 };
        self.reduction = released.max(self.demands[0].1);
        let smooth = self.averages.iter_mut().fold(self.reduction, |value, average| average.next(value));
        self.most_reduction = self.most_reduction.max(smooth);
        self.summed_reduction += f64::from(smooth);
        smooth
    }

    pub fn gain_reduction(&self) -> GainReduction {
        let mean = (self.summed_reduction / self.frame.max(1) as f64) as f32;
        let [most_db, mean_db] = [self.most_reduction, mean].map(|share| gain_db(1.0 - share).abs());
        GainReduction { most_db, mean_db }
    }
}

struct MovingAverage {
    values: VecDeque<f32>,
    sum: f64,
}

impl MovingAverage {
    fn next(&mut self, value: f32) -> f32 {
        self.sum += f64::from(value) - f64::from(self.values.pop_front().unwrap_or(0.0));
        self.values.push_back(value);
        self.sum as f32 / self.values.len() as f32
    }
}

/// Windowed-sinc interpolation between the two samples in the middle of its taps.
struct PeakFinder {
    weights: [[f32; PHASES]; TAPS],
    /// Written twice, so that the last frames always lie in a row.
    history: [[f32; 2]; 2 * TAPS],
    next: usize,
}

impl PeakFinder {
    fn new() -> Self {
        let weight = |tap: usize, phase: usize| {
            let angle = PI * (tap as f32 + 1.0 - (TAPS / 2) as f32 - phase as f32 / PHASES as f32);
            let window = 0.5 + 0.5 * (2.0 * angle / TAPS as f32).cos();
            if angle == 0.0 { 1.0 } else { window * angle.sin() / angle }
        };
        let weights = std::array::from_fn(|tap| std::array::from_fn(|phase| weight(tap, phase)));
        Self { weights, history: [[0.0; 2]; 2 * TAPS], next: 0 }
    }

    fn next(&mut self, frame: [f32; 2]) -> f32 {
        (self.history[self.next], self.history[self.next + TAPS]) = (frame, frame);
        self.next = (self.next + 1) % TAPS;
        let mut sums = [[0.0; PHASES]; 2];
        for (frame, weights) in self.history[self.next..][..TAPS].iter().zip(&self.weights) {
            for (sums, sample) in sums.iter_mut().zip(frame) {
                sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += sample * weight);
            }
        }
        sums.as_flattened().iter().fold(0.0, |peak, sum: &f32| if sum.abs() > peak { sum.abs() } else { peak })
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    use super::*;
    use crate::measure::level::LevelMeter;

    fn limited(rate_hz: u32, signal: &[f32]) -> (Vec<f32>, usize) {
        let (mut limiter, mut left) = (MasterLimiter::new(rate_hz as f32, -1.0), signal.to_vec());
        limiter.process(&mut left, &mut vec![0.0; signal.len()]);
        (left, limiter.latency_frames())
    }

    #[test]
    fn no_true_peak_passes_the_ceiling() {
        let mut random = fastrand::Rng::with_seed(1);
        let noise: Vec<f32> =
            (0..40_000).map(|at| (random.f32() - 0.5) * if at % 9_000 < 2_000 { 20.0 } else { 0.5 }).collect();
        // Every sample of this one lies 3 dB under its peaks.
        let between_samples = (0..20_000).map(|at| 1.2 * (TAU * ((at % 4) as f32 + 0.5) / 4.0).sin()).collect();
        let clicks = (0..20_000).map(|at| if at % 5_000 == 0 { 30.0 } else { 0.0 }).collect();
        for signal in [noise, between_samples, clicks] {
            for rate_hz in [8_000, 44_100, 96_000] {
                let (output, mut meter) = (limited(rate_hz, &signal).0, LevelMeter::new(rate_hz, 2, true).unwrap());
                meter.push(&output, &output);
                let peak_dbtp = meter.finish().0.true_peak_dbtp;
                assert!((-2.0..=-1.0).contains(&peak_dbtp), "{peak_dbtp} dBTP at {rate_hz} Hz");
            }
        }
    }

    #[test]
    fn a_quiet_signal_is_only_delayed_and_a_loud_bass_is_not_distorted() {
        let bass = |level: f32| (0..48_000).map(|at| level * (TAU * at as f32 / 1_200.0).sin()).collect::<Vec<_>>();
        let (quiet, latency) = limited(48_000, &bass(0.8));
        assert!(quiet[latency..] == bass(0.8)[..48_000 - latency]);
        let (loud, clean) = (limited(48_000, &bass(4.0)).0, bass(MasterLimiter::highest_untouched(-1.0)));
        let errors: Vec<f32> =
            loud[latency..].iter().zip(clean).skip(4_800).map(|(got, wanted)| got - wanted).collect();
        assert!(gain_db(crate::peak(&errors)) < -70.0, "{} dB", gain_db(crate::peak(&errors)));
    }
}
