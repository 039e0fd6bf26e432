//! Regular swings in the harmonics' levels. Under an LFO they all swing at one rate. Two detuned oscillators make each
//! beat at a rate in proportion to its number.

use std::f32::consts::TAU;

use realfft::num_complex::Complex32;

use crate::measure::stats::{dot, max, mean};

const HARMONICS: usize = 10;
const STEP_HZ: f32 = 0.02;
/// The frames blur anything faster.
const FASTEST_HZ: f32 = 18.0;
const LEAST_FRAMES: usize = 16;
/// So many frames hear the note's start or its end, which would pass for a swing.
const EDGE_FRAMES: usize = 4;
/// A swing is a harmonic's amplitude over its mean, less its trend. Its mean square counts in full from this.
const PLAIN_SWING: f32 = 0.01;
/// The share of the harmonics' swings that a rate must explain.
const LEAST_EXPLAINED: f32 = 0.08;
const MOST_RATES: usize = 3;

pub(super) struct Swings {
    /// For each harmonic and each step of rate, the share of all the harmonics' swings that a sine explains.
    shares: Vec<Vec<f32>>,
    /// From 0 for steady harmonics to 1 for plainly swinging ones.
    restlessness: f32,
    /// The rate of one cycle in the whole note.
    slowest_hz: f32,
}

impl Swings {
    pub fn of(harmonic_powers: &[Vec<f32>], step_s: f32) -> Swings {
        let tracks =
            harmonic_powers.iter().take(HARMONICS).filter(|track| track.len() >= LEAST_FRAMES + 2 * EDGE_FRAMES);
        let tracks = tracks.map(|track| &track[EDGE_FRAMES..track.len() - EDGE_FRAMES]);
        let strongest = max(tracks.clone().map(mean));
        let (mut shares, mut total_weight, mut restlessness) = (Vec::new(), 1e-9, 0.0);
        for track in tracks {
            let swing = swing(track);
            let size = dot(&swing, &swing) / swing.len() as f32 + 1e-9;
            let weight = (mean(track) / strongest).powf(0.15);
            let plainness = weight * (size / PLAIN_SWING).min(1.0);
            (total_weight, restlessness) = (total_weight + weight, restlessness + plainness);
            let share = |step: usize| {
                let turn = Complex32::cis(-TAU * step as f32 * STEP_HZ * step_s);
                let sum = swing.iter().fold(Complex32::default(), |sum, value| sum * turn + value);
                plainness * 2.0 * (sum / swing.len() as f32).norm_sqr() / size
            };
            shares.push((0..(FASTEST_HZ / STEP_HZ) as usize).map(share).collect::<Vec<f32>>());
        }
        shares.iter_mut().flatten().for_each(|share| *share /= total_weight);
        let seconds = harmonic_powers.first().map_or(0, Vec::len) as f32 * step_s;
        Swings { shares, restlessness: restlessness / total_weight, slowest_hz: seconds.recip() }
    }

    pub fn is_restless(&self) -> bool {
        self.restlessness > 0.3
    }

    pub fn common_rates_hz(&self) -> Vec<f32> {
        best_rates_hz(STEP_HZ, FASTEST_HZ, |hz| (0..self.shares.len()).map(|index| self.share(index, hz)).sum())
    }

    pub fn beats_cents(&self, pitch_hz: f32) -> Vec<f32> {
        let explained = |hz: f32| (0..self.shares.len()).map(|index| self.share(index, (index + 1) as f32 * hz)).sum();
        let cents = |hz: f32| 1200.0 * (1.0 + hz / pitch_hz).log2();
        best_rates_hz(STEP_HZ / 4.0, FASTEST_HZ.min(0.04 * pitch_hz), explained).into_iter().map(cents).collect()
    }

    fn share(&self, harmonic_index: usize, hz: f32) -> f32 {
        let share = self.shares[harmonic_index].get((hz / STEP_HZ).round() as usize);
        share.copied().filter(|_| hz > self.slowest_hz).unwrap_or(0.0)
    }
}

/// The highest peaks of `explained` that are apart from each other.
fn best_rates_hz(step_hz: f32, fastest_hz: f32, explained: impl Fn(f32) -> f32) -> Vec<f32> {
    let rates = (1..(fastest_hz / step_hz) as usize).map(|step| step as f32 * step_hz).map(|hz| (hz, explained(hz)));
    let rates: Vec<(f32, f32)> = rates.collect();
    let is_peak = |three: &&[(f32, f32)]| three[1].1 >= LEAST_EXPLAINED.max(three[0].1).max(three[2].1);
    let mut peaks: Vec<(f32, f32)> = rates.windows(3).filter(is_peak).map(|three| three[1]).collect();
    peaks.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut best: Vec<f32> = Vec::new();
    for &(hz, share) in &peaks {
        if best.len() < MOST_RATES
            && share > 0.4 * peaks[0].1
            && best.iter().all(|other| (other / hz).ln().abs() > 0.08)
        {
            best.push(hz);
        }
    }
    best
}

/// A track's amplitude about its trend, which stands for the envelopes.
fn swing(powers: &[f32]) -> Vec<f32> {
    let amplitudes: Vec<f32> = powers.iter().map(|power| power.sqrt()).collect();
    let places: Vec<f32> = (0..powers.len()).map(|frame| frame as f32 / powers.len() as f32).collect();
    let scale = mean(&amplitudes) + 1e-12;
    let rest = super::waves::Trend::new(&places, &vec![1.0; places.len()]).residual(amplitudes);
    rest.into_iter().map(|amplitude| amplitude / scale).collect()
}
