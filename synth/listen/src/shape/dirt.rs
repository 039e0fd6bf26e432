//! Distortion and noise.
//!
//! A saw is all harmonics already, so audio alone cannot tell what was added to it. A patch can: it is rendered again
//! with nothing driven, and whatever that does not explain, frame by frame and at the best gain, is dirt.

use moondust_engine::{Param::*, Patch};

use crate::decibels::balance_db;
use crate::measure::stats::dot;
use crate::measure::stft::Stft;
use crate::{Audio, Audition, Error};

const LIMIT_DB: f32 = 36.0;
/// Sources adding up to this leave the filters' clippers and the effects' saturators as good as linear.
const CLEAN_TOTAL_LEVEL: f32 = 0.45;

pub(super) struct UndrivenRender {
    patch: Patch,
    frames: Vec<Vec<f32>>,
}

impl UndrivenRender {
    pub fn of(patch: &Patch, audition: &Audition) -> Result<Self, Error> {
        let patch = undriven(patch);
        let mut frames = Vec::new();
        weighted_magnitudes(&audition.render_with_tail(&patch, 0.0)?, |frame| frames.push(frame.to_vec()));
        Ok(Self { patch, frames })
    }

    pub fn is_of(&self, patch: &Patch) -> bool {
        self.patch == undriven(patch)
    }

    pub fn distortion_db(&self, audio: &Audio) -> f32 {
        let (mut explained, mut total) = (0.0, 0.0);
        let mut clean_frames = self.frames.iter();
        weighted_magnitudes(audio, |frame| {
            if let Some(clean) = clean_frames.next() {
                explained += dot(frame, clean) / dot(clean, clean).max(1e-20) * dot(frame, clean);
                total += dot(frame, frame);
            }
        });
        balance_db((total - explained).max(0.0), explained, LIMIT_DB)
    }
}

fn undriven(patch: &Patch) -> Patch {
    let mut clean = patch.clone();
    let stages = [
        WarmSaturationMaster,
        WarmSaturationMod1,
        WarmSaturationMod2,
        BitCrusherEnabled,
        CompressorEnabled,
        SoftClipperEnabled,
        LofiAmount,
        NoiseLevel,
        FilterDrive,
        LimiterEnabled,
    ];
    stages.into_iter().for_each(|stage| clean.set(stage, 0.0));
    // Drift detunes a note, which is not dirt, so it stays.
    clean.set(LofiEnabled, f32::from(patch.is_on(LofiEnabled) && patch[AnalogDrift] > 0.0));
    clean.set(MasterVolume, 1.0);
    let total = patch[Osc1Level] + patch[Osc2Level] + patch[SubOscOn] * patch[SubOscLevel];
    for level in [Osc1Level, Osc2Level, SubOscLevel, TransientMix] {
        clean.set(level, patch[level] * (CLEAN_TOTAL_LEVEL / total).min(1.0));
    }
    // What is switched off is reset, so that patches which differ only there share one render.
    let idle: Vec<_> = clean.differences(&Patch::default()).filter(|&param| clean.inert(param).is_some()).collect();
    idle.into_iter().fold(clean, |clean, param| clean.with(param, param.default_value()))
}

fn weighted_magnitudes(audio: &Audio, mut each: impl FnMut(&[f32])) {
    let mut stft = Stft::overlapping(audio.rate_hz, 2);
    let weights: Vec<f32> = (0..stft.bin_count()).map(|bin| a_weight(bin as f32 * stft.bin_hz())).collect();
    let mut frame = vec![0.0; weights.len()];
    stft.push(&audio.left, &audio.right, |power| {
        for ((magnitude, power), weight) in frame.iter_mut().zip(power).zip(&weights) {
            *magnitude = power.sqrt() * weight;
        }
        each(&frame);
    });
}

/// The A curve of IEC 61672 as a gain, but for a constant.
fn a_weight(hz: f32) -> f32 {
    let high_pass = |corner_hz: f32| hz / hz.hypot(corner_hz);
    high_pass(20.6).powi(2) * high_pass(107.7) * high_pass(737.9) * (1.0 - high_pass(12_194.0).powi(2))
}
