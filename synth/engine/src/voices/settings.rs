//! What the controls come to for a voice, worked out whenever they move. Voices share it unless the patch has routes.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_4};

use super::edges::Edges;
use super::envelope::{Adsr, Lags};
use super::filter::Resonance;
use super::glide::Pace;
use super::stack::StackSettings;
use crate::dsp::blend::Blend;
use crate::dsp::declick::smooth_step;
use crate::dsp::follower::Follower;
use crate::dsp::prelude::*;
use crate::dsp::set_bits;
use crate::dsp::svf::HIGHEST_CUTOFF_SHARE;
use crate::groups::{ENVELOPES, EnvelopeParams, FILTERS, OSCILLATORS};
use crate::menus::{self, Waveform};
use crate::params::section::SectionSet;
use crate::routing::VoiceControls;
use crate::shared_lfos::{SharedLfos, Swept};

pub const LOWEST_HZ: f32 = 20.0;
pub const HIGHEST_HZ: f32 = 20_000.0;
/// log2 of `HIGHEST_HZ / LOWEST_HZ`.
pub const AUDIBLE_OCTAVES: f32 = 9.965_784;
/// How far the filter envelope reaches in its ADSR mode.
const ADSR_OCTAVES: f32 = 8.0;

pub const SECTIONS: &[Section] = &[
    Section::Oscillators,
    Section::Sub,
    Section::Noise,
    Section::Filter,
    Section::FilterEnvelope,
    Section::ModFilter1,
    Section::ModFilter2,
    Section::AmpEnvelope,
    Section::PitchEnvelope,
    Section::Voice,
    Section::Mpe,
    Section::LoFi,
];

/// A Sweep settles where the cutoff lies in it. The stored sustain level is not used.
pub fn sweep_sustain(cutoff_hz: f32) -> f32 {
    ((cutoff_hz / LOWEST_HZ).log2() / AUDIBLE_OCTAVES).clamp(0.0, 1.0)
}

/// What no route can move, so that all voices have it in common.
pub struct Constants {
    pub rate_hz: f32,
    /// The slowest and fastest that a plain oscillator runs, in turns per frame.
    pub speed_limits: (f32, f32),
    pub lags: Lags,
    pub edges: Edges,
    pub cleanness: Ramp,
    /// How much of oscillators 1 and 2 comes from the stack, and not from plain waves.
    pub stack_share: Ramp,
    stack_progress: f32,
    wants_stack: bool,
    /// Whether the filter has a model other than Classic.
    pub has_model: bool,
    /// The swell that pressure gives unless a route has taken it.
    pub has_swell: bool,
}

impl Constants {
    pub fn new(rate_hz: f32) -> Constants {
        Constants {
            rate_hz,
            speed_limits: (LOWEST_HZ / rate_hz, (HIGHEST_HZ / rate_hz).min(HIGHEST_CUTOFF_SHARE)),
            lags: Lags::new(rate_hz),
            edges: Edges::get(),
            cleanness: Ramp::default(),
            stack_share: Ramp::default(),
            stack_progress: 0.0,
            wants_stack: false,
            has_model: false,
            has_swell: true,
        }
    }

    #[inline(always)]
    pub fn configure(&mut self, controls: &Controls, jump: bool) {
        if jump || controls.changed(&[Section::Oscillators, Section::Routes]) {
            self.cleanness.set(controls.weight(Param::OscillatorQuality, menus::OscillatorQuality::Clean), jump);
            self.wants_stack = controls.patch.has_stack();
        }
        let (now, wanted) = (self.stack_progress, f32::from(self.wants_stack));
        if !self.stack_share.is_always(wanted) {
            let reach = if jump { 1.0 } else { controls.fade_per_cell() };
            self.stack_progress = wanted.clamp(now - reach, now + reach);
            self.stack_share.set(smooth_step(self.stack_progress), jump);
        }
    }
}

/// An oscillator's tuning and level.
#[derive(Clone, Default)]
pub struct OscillatorMix {
    pub ratio: f32,
    weights: Blend<Waveform, 4>,
    /// A bit for each waveform that is heard.
    pub heard: u32,
    /// Left and right.
    pub gains: [Ramp; 2],
    /// By waveform and side: its weight, gain and tremolo together, for this span.
    pub levels: [StereoFrames; Waveform::ALL.len()],
}

impl OscillatorMix {
    fn configure(&mut self, controls: &Controls, waveform: Param, ratio: f32, level: f32, pan: f32, jump: bool) {
        self.ratio = ratio;
        let (sin, cos) = if pan == 0.0 { (FRAC_1_SQRT_2, FRAC_1_SQRT_2) } else { ((pan + 1.0) * FRAC_PI_4).sin_cos() };
        self.gains[0].set(level * cos, jump);
        self.gains[1].set(level * sin, jump);
        if jump || controls.changed(&[waveform.section()]) {
            self.weights.set(controls, waveform, jump);
        }
        let is_audible = !self.gains.iter().all(Ramp::is_zero);
        self.heard = self.weights.heard().map(|(waveform, _)| u32::from(is_audible) << waveform.index()).sum();
    }
}

/// What the filters need of a voice, for its lanes.
#[derive(Clone, Copy, Default)]
pub struct LaneValues {
    pub resonances: [Resonance; FILTERS.len()],
    pub mod_cutoffs_hz: [Follower; 2],
    pub drive_gain: Follower,
    pub noise_level: Follower,
}

#[derive(Clone, Default)]
pub struct VoiceSettings {
    /// Oscillator 1, oscillator 2 and the sub.
    pub sources: [OscillatorMix; 3],
    pub has_sub: bool,
    /// The stack's share for which the sources' levels were combined, if they still hold.
    combined_for: Option<f32>,
    pub stack: StackSettings,
    pub ring_gain: Follower,
    pub lanes: LaneValues,
    pub amp: Adsr,
    pub filter: Adsr,
    pub pace: Pace,
    pub pitch_envelope_octaves: f32,
    pub pitch_envelope_frames: f32,
    pub cutoff_hz: f32,
    /// From -1 to 1: how far a Sweep takes the cutoff from its knob to one end of the audible range.
    pub sweep_amount: f32,
    /// How far the filter envelope's peak moves the cutoff from there.
    pub filter_envelope_octaves: f32,
    pub key_tracking: f32,
    pub lever_semitones: f32,
    pub tuning_ratio: f32,
    pub drift: f32,
    pub velocity_to_volume: f32,
    pub velocity_to_cutoff: f32,
    pub pressure_depth: f32,
    pub slide_depth: f32,
}

impl VoiceSettings {
    pub fn configure(&mut self, controls: VoiceControls, changes: SectionSet, jump: bool) {
        use Param::*;
        let shared = controls.shared;
        if changes.has_any(&[Section::Oscillators, Section::Sub]) {
            self.configure_oscillators(controls, jump);
            self.combined_for = None;
        }
        if changes.has_any(&[Section::Filter, Section::FilterEnvelope]) {
            let (amount, as_adsr) = (controls.get(FilterEnvAmount) / 100.0, shared[FilterEnvMode]);
            let between = |sweep: f32, adsr: f32| sweep + (adsr - sweep) * as_adsr;
            self.cutoff_hz = controls.get(FilterCutoff);
            self.sweep_amount = between(amount, 0.0);
            self.filter_envelope_octaves = amount * between(AUDIBLE_OCTAVES, ADSR_OCTAVES);
            let sustain = controls.get(FilterEnvSustain);
            let sustain = if as_adsr == 1.0 { sustain } else { between(sweep_sustain(self.cutoff_hz), sustain) };
            self.filter = adsr(controls, &ENVELOPES[1], sustain);
            self.key_tracking = shared[FilterKeyTrack];
            self.velocity_to_cutoff = shared[VelocityToCutoff] / 100.0;
            self.lanes.resonances[0].set(controls.get(FilterResonance), jump);
            self.lanes.drive_gain.set(gain_from_db(controls.get(FilterDrive)), jump);
        }
        for (index, params) in FILTERS[1..].iter().enumerate().filter(|it| changes.has_any(&[it.1.cutoff.section()])) {
            self.lanes.resonances[index + 1].set(controls.get(params.resonance), jump);
            self.lanes.mod_cutoffs_hz[index].set(controls.get(params.cutoff), jump);
        }
        if changes.has_any(&[Section::Noise]) {
            self.lanes.noise_level.set(super::noise::LEVEL * controls.get(NoiseLevel), jump);
        }
        if changes.has_any(&[Section::AmpEnvelope]) {
            self.amp = adsr(controls, &ENVELOPES[0], controls.get(EnvSustain));
            self.velocity_to_volume = shared[VelocityToVolume] / 100.0;
        }
        if changes.has_any(&[Section::PitchEnvelope, Section::Voice, Section::Mpe, Section::LoFi]) {
            self.pace = Pace::new(controls.goal(GlideTime), shared.rate_hz);
            self.pitch_envelope_octaves = controls.get(PitchEnvPitch) * controls.get(PitchEnvAmount) / 1200.0;
            self.pitch_envelope_frames = controls.get(PitchEnvTime) * shared.rate_hz;
            self.lever_semitones = shared[PitchBend] * shared[PitchBendAmount];
            self.tuning_ratio = shared[MasterTune] / MasterTune.default_value();
            self.drift = shared[LofiEnabled] * controls.get(AnalogDrift);
            self.pressure_depth = shared[MpePressureDepth] / 100.0;
            self.slide_depth = shared[MpeTimbreDepth] / 100.0;
        }
    }

    fn configure_oscillators(&mut self, controls: VoiceControls, jump: bool) {
        use Param::*;
        let (shared, ratio_of) = (controls.shared, |semitones: f32| (semitones / 12.0).exp2());
        for ((source, params), multiple) in
            self.sources.iter_mut().zip(&OSCILLATORS).zip([1.0, controls.get(Osc2Ratio)])
        {
            let ratio = ratio_of(controls.get(params.coarse) + controls.get(params.detune) / 100.0) * multiple;
            source.configure(
                shared,
                params.waveform,
                ratio,
                controls.get(params.level),
                controls.get(params.pan),
                jump,
            );
        }
        let (sub_ratio, sub_level) =
            (ratio_of(controls.get(SubOscCoarse) - 12.0), shared[SubOscOn] * controls.get(SubOscLevel));
        self.sources[2].configure(shared, SubOscWaveform, sub_ratio, sub_level, 0.0, jump);
        self.has_sub = shared[SubOscOn] > 0.0 || self.sources[2].heard != 0;
        self.ring_gain.set(FRAC_1_SQRT_2 * controls.get(RingLevel), jump);
        let is_audible = [self.sources[0].heard != 0, self.sources[1].heard != 0, !self.ring_gain.is_always(0.0)];
        self.stack = StackSettings::of(controls, is_audible);
    }

    #[inline(always)]
    pub fn combine_levels<S: Simd>(&mut self, simd: S, lfos: &SharedLfos, stack_share: &Ramp) {
        let has_tremolo = lfos.moves(Swept::Osc1Level) || lfos.moves(Swept::Osc2Level);
        let still_share = Some(stack_share[0]).filter(|&share| !has_tremolo && stack_share.is_always(share));
        if still_share.is_some() && self.combined_for == still_share {
            return;
        }
        self.combined_for = still_share;
        let tremolos = [lfos.factor(Swept::Osc1Level), lfos.factor(Swept::Osc2Level), &Frames::ONES];
        let stack_shares = [stack_share, stack_share, &Frames::ZEROS];
        for ((source, tremolo), stack_share) in self.sources.iter_mut().zip(tremolos).zip(stack_shares) {
            for waveform in set_bits(source.heard).filter_map(|index| Waveform::ALL.get(index)) {
                for at in Span::WHOLE.chunks::<S>() {
                    let level = source.weights[*waveform].load(simd, at) * tremolo.load(simd, at);
                    let level = level.mul_add(-stack_share.load(simd, at), level);
                    for (side, gain) in source.levels[waveform.index()].iter_mut().zip(&source.gains) {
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
        let differ = |[left, right]: &[Ramp; 2]| (left[0], left[CELL - 1]) != (right[0], right[CELL - 1]);
        self.stack.is_wide() || self.sources.iter().any(|source| differ(&source.gains))
    }
}

fn adsr(controls: VoiceControls, params: &EnvelopeParams, sustain: f32) -> Adsr {
    let shared = controls.shared;
    let [attack_frames, decay_frames, release_frames] = [params.attack, params.decay, params.release]
        .map(|time| f64::from(controls.goal(time)) * f64::from(shared.rate_hz));
    Adsr {
        attack_frames: attack_frames * shared.patch.time_scale(params.attack),
        decay_frames,
        sustain: f64::from(sustain),
        release_frames,
        curve: f64::from(controls.goal(params.curve)),
        is_fast: shared.patch.is_on(params.fast),
    }
}
