//! What all voices share, worked out from the controls whenever those move.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_4};

use super::edges::Edges;
use super::envelope::{Adsr, Lag};
use super::glide::Pace;
use crate::dsp::prelude::*;
use crate::dsp::set_bits;
use crate::dsp::svf::HIGHEST_CUTOFF_SHARE;
use crate::menus::{self, Waveform};
use crate::modulation::{SharedLfos, Swept};

pub const LOWEST_HZ: f32 = 20.0;
pub const HIGHEST_HZ: f32 = 20_000.0;
/// log2 of `HIGHEST_HZ / LOWEST_HZ`.
pub const AUDIBLE_OCTAVES: f32 = 9.965_784;

pub const SECTIONS: &[Section] = &[
    Section::Oscillators,
    Section::Sub,
    Section::Filter,
    Section::FilterEnvelope,
    Section::AmpEnvelope,
    Section::PitchEnvelope,
    Section::Voice,
    Section::Mpe,
    Section::LoFi,
];

/// The filter envelope settles where the cutoff lies in its sweep. The stored sustain level is not used.
pub fn filter_sustain(cutoff_hz: f32) -> f32 {
    ((cutoff_hz / LOWEST_HZ).log2() / AUDIBLE_OCTAVES).clamp(0.0, 1.0)
}

#[derive(Default)]
pub struct Source {
    pub ratio: f32,
    /// By waveform.
    pub weights: [Ramp; 4],
    /// A bit for each waveform that is heard.
    pub heard: u32,
    /// Left and right.
    pub gains: [Ramp; 2],
    /// By waveform and side: its weight, gain and tremolo together, for this span.
    pub levels: [Stereo; 4],
}

impl Source {
    fn configure(&mut self, controls: &Controls, waveform: Param, semitones: f32, level: f32, pan: f32, jump: bool) {
        self.ratio = (semitones / 12.0).exp2();
        let (sin, cos) = if pan == 0.0 { (FRAC_1_SQRT_2, FRAC_1_SQRT_2) } else { ((pan + 1.0) * FRAC_PI_4).sin_cos() };
        self.gains[0].set(level * cos, jump);
        self.gains[1].set(level * sin, jump);
        let is_audible = !self.gains.iter().all(Ramp::is_zero);
        self.heard = 0;
        for (choice, weight) in self.weights.iter_mut().enumerate() {
            weight.set(controls.weight(waveform, Waveform::ALL[choice]), jump);
            self.heard |= u32::from(is_audible && !weight.is_zero()) << choice;
        }
    }
}

pub struct Settings {
    pub rate_hz: f32,
    /// The slowest and fastest that an oscillator runs, in turns per frame.
    pub speed_limits: (f32, f32),
    pub lag: Lag,
    pub edges: Edges,
    /// Oscillator 1, oscillator 2 and the sub.
    pub sources: [Source; 3],
    pub has_sub: bool,
    pub cleanness: Ramp,
    pub amp: Adsr,
    pub filter: Adsr,
    pub pace: Pace,
    pub pitch_envelope_octaves: f32,
    pub pitch_envelope_frames: f32,
    pub cutoff_hz: f32,
    /// From -1 to 1.
    pub filter_envelope_amount: f32,
    pub key_tracking: f32,
    pub lever_semitones: f32,
    pub drift: f32,
    pub velocity_to_volume: f32,
    pub velocity_to_cutoff: f32,
    pub pressure_depth: f32,
    pub slide_depth: f32,
}

impl Settings {
    pub fn new(rate_hz: f32) -> Settings {
        Settings {
            rate_hz,
            speed_limits: (LOWEST_HZ / rate_hz, (HIGHEST_HZ / rate_hz).min(HIGHEST_CUTOFF_SHARE)),
            lag: Lag::new(rate_hz),
            edges: Edges::get(),
            sources: Default::default(),
            has_sub: false,
            cleanness: Ramp::default(),
            amp: Adsr::default(),
            filter: Adsr::default(),
            pace: Pace::default(),
            pitch_envelope_octaves: 0.0,
            pitch_envelope_frames: 0.0,
            cutoff_hz: HIGHEST_HZ,
            filter_envelope_amount: 0.0,
            key_tracking: 0.0,
            lever_semitones: 0.0,
            drift: 0.0,
            velocity_to_volume: 0.0,
            velocity_to_cutoff: 0.0,
            pressure_depth: 0.0,
            slide_depth: 0.0,
        }
    }

    pub fn configure(&mut self, controls: &Controls, jump: bool) {
        use Param::*;
        let oscillators = [
            (Osc1Waveform, Osc1CoarseTune, Osc1Detune, Osc1Level, Osc1Pan),
            (Osc2Waveform, Osc2CoarseTune, Osc2Detune, Osc2Level, Osc2Pan),
        ];
        for (source, (waveform, coarse, detune, level, pan)) in self.sources.iter_mut().zip(oscillators) {
            let semitones = controls[coarse] + controls[detune] / 100.0;
            source.configure(controls, waveform, semitones, controls[level], controls[pan], jump);
        }
        let sub_level = controls[SubOscOn] * controls[SubOscLevel];
        self.sources[2].configure(controls, SubOscWaveform, controls[SubOscCoarse] - 12.0, sub_level, 0.0, jump);
        self.has_sub = controls[SubOscOn] > 0.0 || self.sources[2].heard != 0;
        self.cleanness.set(controls.weight(OscillatorQuality, menus::OscillatorQuality::Clean), jump);

        let patch = &controls.patch;
        let adsr = |attack: Param, decay: Param, sustain: f32, release: Param| {
            let [attack_frames, decay_frames, release_frames] =
                [attack, decay, release].map(|time| f64::from(patch[time]) * f64::from(controls.rate_hz));
            Adsr { attack_frames, decay_frames, sustain: f64::from(sustain), release_frames }
        };
        self.cutoff_hz = controls[FilterCutoff];
        self.amp = adsr(EnvAttack, EnvDecay, controls[EnvSustain], EnvRelease);
        self.filter = adsr(FilterEnvAttack, FilterEnvDecay, filter_sustain(self.cutoff_hz), FilterEnvRelease);
        self.pace = Pace::new(patch[GlideTime], self.rate_hz);
        self.pitch_envelope_octaves = controls[PitchEnvPitch] * controls[PitchEnvAmount] / 1200.0;
        self.pitch_envelope_frames = controls[PitchEnvTime] * self.rate_hz;
        self.filter_envelope_amount = controls[FilterEnvAmount] / 100.0;
        self.key_tracking = controls[FilterKeyTrack];
        self.lever_semitones = controls[PitchBend] * controls[PitchBendAmount];
        self.drift = controls[LofiEnabled] * controls[AnalogDrift];
        self.velocity_to_volume = controls[VelocityToVolume] / 100.0;
        self.velocity_to_cutoff = controls[VelocityToCutoff] / 100.0;
        self.pressure_depth = controls[MpePressureDepth] / 100.0;
        self.slide_depth = controls[MpeTimbreDepth] / 100.0;
    }

    #[inline(always)]
    pub fn combine_levels<S: Simd>(&mut self, simd: S, modulation: &SharedLfos) {
        let tremolos = [modulation.factor(Swept::Osc1Level), modulation.factor(Swept::Osc2Level), &Frames::ONES];
        for (source, tremolo) in self.sources.iter_mut().zip(tremolos) {
            for waveform in set_bits(source.heard & 15) {
                for at in Span::WHOLE.chunks::<S>() {
                    let level = source.weights[waveform].load(simd, at) * tremolo.load(simd, at);
                    for (side, gain) in source.levels[waveform].iter_mut().zip(&source.gains) {
                        side.store(simd, at, level * gain.load(simd, at));
                    }
                }
            }
        }
    }

    /// An oscillator's speed is its parent's pitch within limits, times a tuning. The sub's parent is oscillator 1.
    #[inline(always)]
    pub fn parent_and_tuning(&self, oscillator: usize) -> (usize, f32) {
        if oscillator == 2 { (0, self.sources[2].ratio / self.sources[0].ratio) } else { (oscillator, 1.0) }
    }

    /// Whether the left and right of a voice differ.
    pub fn is_panned(&self) -> bool {
        self.sources.iter().any(|source| **source.gains[0] != **source.gains[1])
    }
}
