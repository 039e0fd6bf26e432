//! The live spectrum, on the same logarithmic axis as the filters.

use std::f32::consts::TAU;

use egui::{Pos2, lerp, remap_clamp};
use moondust_listen::forward_fft;

use crate::canvas::{Canvas, hz_at};

const POINTS: usize = 240;
const FLOOR_DB: f32 = -78.0;
const CEILING_DB: f32 = -3.0;
/// Around 1 kHz, so that a sound which is even to the ear looks level.
const TILT_DB_PER_OCTAVE: f32 = 3.0;
const FALL_PER_S: f32 = 1.2;

pub struct LiveSpectrum {
    /// From 0 at the floor to 1.
    heights: [f32; POINTS],
}

impl Default for LiveSpectrum {
    fn default() -> Self {
        Self { heights: [0.0; POINTS] }
    }
}

impl LiveSpectrum {
    pub fn update(&mut self, samples: &[f32], rate_hz: f32, elapsed_s: f32) {
        self.heights = self.heights.map(|height| (height - FALL_PER_S * elapsed_s).max(0.0));
        let Some(amplitudes) = amplitudes(samples) else { return };
        let bin_at = |point: f32| hz_at(point / (POINTS - 1) as f32) / rate_hz * samples.len() as f32;
        let amplitude_of = |bin: usize| amplitudes.get(bin).copied().unwrap_or(0.0);
        for (point, height) in self.heights.iter_mut().enumerate() {
            let [low, middle, high] = [-0.5, 0.0, 0.5].map(|offset| bin_at(point as f32 + offset));
            // Low points lie between two bins, and high ones cover many.
            let between = lerp(amplitude_of(middle as usize)..=amplitude_of(middle as usize + 1), middle.fract());
            let amplitude = (low.ceil() as usize..=high as usize).map(amplitude_of).fold(between, f32::max);
            let octaves = (middle * rate_hz / samples.len() as f32 / 1000.0).log2();
            let level_db = 20.0 * amplitude.max(1e-9).log10() + TILT_DB_PER_OCTAVE * octaves;
            *height = height.max(remap_clamp(level_db, FLOOR_DB..=CEILING_DB, 0.0..=1.0));
        }
    }

    pub fn is_moving(&self) -> bool {
        self.heights.iter().any(|&height| height > 0.0)
    }

    pub fn outline(&self, canvas: &Canvas) -> Vec<Pos2> {
        self.heights
            .iter()
            .enumerate()
            .map(|(point, &height)| canvas.at(point as f32 / (POINTS - 1) as f32, height))
            .collect()
    }
}

/// Scaled so that a full-scale sine reads 1.
fn amplitudes(samples: &[f32]) -> Option<Vec<f32>> {
    if samples.is_empty() {
        return None;
    }
    let length = samples.len() as f32;
    let hann = |(index, sample): (usize, &f32)| sample * (1.0 - (TAU * index as f32 / length).cos());
    let mut windowed: Vec<f32> = samples.iter().enumerate().map(hann).collect();
    let transform = forward_fft(samples.len());
    let mut bins = transform.make_output_vec();
    transform.process(&mut windowed, &mut bins).ok()?;
    Some(bins.iter().map(|bin| bin.norm() * 2.0 / length).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sine_peaks_at_its_frequency_and_level_and_then_falls_away() {
        let sine: Vec<f32> = (0..4096).map(|n| 0.1 * (TAU * 1000.0 * n as f32 / 48_000.0).sin()).collect();
        let mut spectrum = LiveSpectrum::default();
        spectrum.update(&sine, 48_000.0, 0.0);
        let (point, height) = spectrum.heights.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1)).unwrap();
        assert!((hz_at(point as f32 / (POINTS - 1) as f32) - 1000.0).abs() < 30.0);
        assert!((lerp(FLOOR_DB..=CEILING_DB, *height) + 20.0).abs() < 1.5);
        spectrum.update(&[], 48_000.0, 1.0);
        assert!(!spectrum.is_moving());
    }
}
