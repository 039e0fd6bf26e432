//! The continuous controls that the search turns, each on a scale where one step is a modest, audible change.

use fastrand::Rng;
use moondust_engine::{Param, Param::*, Section};

use super::evaluator::{Evaluator, PlayedPatch};

/// Knobs join the search in stages, as it does worse with more controls than it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum SearchStage {
    /// Levels, the filter and the envelopes.
    Core,
    /// The effects and finer points.
    Detail,
    Equalizer,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct SearchKnob {
    /// `None` for the time that the key is held.
    pub param: Option<Param>,
    stage: SearchStage,
    /// With an offset, steps are of log(value + offset).
    offset: Option<f32>,
    step: f32,
    /// Where to look when starting afresh.
    usual: (f32, f32),
}

const fn linear(param: Param, stage: SearchStage, step: f32, usual: (f32, f32)) -> SearchKnob {
    SearchKnob { param: Some(param), stage, offset: None, step, usual }
}

const fn ratio(param: Param, stage: SearchStage, offset: f32, step: f32, usual: (f32, f32)) -> SearchKnob {
    SearchKnob { param: Some(param), stage, offset: Some(offset), step, usual }
}

use SearchStage::{Core, Detail, Equalizer};

const SHORTEST_HOLD_S: f32 = 0.08;
pub(super) const HOLD: SearchKnob =
    SearchKnob { param: None, stage: Core, offset: None, step: 0.04, usual: (SHORTEST_HOLD_S, 4.0) };

#[rustfmt::skip]
pub(super) const KNOBS: &[SearchKnob] = &[
    HOLD,
    ratio(Osc1Level, Core, 0.04, 0.25, (0.1, 1.0)),
    ratio(Osc2Level, Core, 0.04, 0.25, (0.1, 1.0)),
    linear(Osc1Detune, Detail, 0.7, (-14.0, 14.0)),
    linear(Osc2Detune, Detail, 0.7, (-14.0, 14.0)),
    linear(Osc1Pan, Detail, 0.15, (-0.7, 0.7)),
    linear(Osc2Pan, Detail, 0.15, (-0.7, 0.7)),
    ratio(SubOscLevel, Core, 0.04, 0.25, (0.1, 0.9)),
    ratio(NoiseLevel, Core, 0.025, 0.35, (0.01, 0.6)),
    ratio(FilterCutoff, Core, 0.0, 0.22, (100.0, 16_000.0)),
    linear(FilterResonance, Core, 0.06, (0.05, 0.7)),
    linear(FilterEnvAmount, Core, 6.0, (-20.0, 90.0)),
    ratio(FilterEnvAttack, Core, 0.02, 0.35, (0.01, 0.4)),
    ratio(FilterEnvDecay, Core, 0.02, 0.28, (0.04, 3.0)),
    ratio(FilterEnvRelease, Detail, 0.02, 0.4, (0.05, 4.0)),
    ratio(ModFilter1Cutoff, Core, 0.0, 0.25, (80.0, 12_000.0)),
    linear(ModFilter1Resonance, Detail, 0.07, (0.1, 0.55)),
    ratio(ModFilter2Cutoff, Core, 0.0, 0.25, (80.0, 12_000.0)),
    linear(ModFilter2Resonance, Detail, 0.07, (0.1, 0.55)),
    ratio(EnvAttack, Core, 0.02, 0.35, (0.01, 0.5)),
    ratio(EnvDecay, Core, 0.02, 0.22, (0.05, 4.0)),
    ratio(EnvSustain, Core, 0.04, 0.25, (0.0, 1.0)),
    ratio(EnvRelease, Core, 0.04, 0.28, (0.01, 2.5)),
    linear(PitchEnvAmount, Detail, 8.0, (-100.0, 100.0)),
    ratio(PitchEnvTime, Detail, 0.005, 0.25, (0.02, 0.8)),
    ratio(Lfo1Depth, Core, 1.0, 0.25, (3.0, 100.0)),
    linear(Lfo1Rate, Detail, 0.04, (3.5, 10.0)),
    linear(Lfo1Phase, Detail, 20.0, (0.0, 360.0)),
    ratio(Lfo2Depth, Core, 1.0, 0.25, (3.0, 100.0)),
    linear(Lfo2Rate, Detail, 0.04, (3.5, 10.0)),
    linear(Lfo2Phase, Detail, 20.0, (0.0, 360.0)),
    ratio(TransientMix, Core, 0.04, 0.3, (0.05, 1.0)),
    linear(TransientCoarse, Detail, 2.0, (-12.0, 12.0)),
    linear(TransientLength, Detail, 0.08, (0.3, 1.0)),
    ratio(DelayDryWet, Core, 2.0, 0.28, (8.0, 50.0)),
    linear(DelayDecay, Detail, 7.0, (15.0, 65.0)),
    ratio(DelayFilterHpCutoff, Detail, 0.0, 0.4, (50.0, 600.0)),
    ratio(DelayFilterLpCutoff, Detail, 0.0, 0.4, (1_500.0, 12_000.0)),
    ratio(ReverbWetMix, Core, 0.03, 0.28, (0.04, 0.5)),
    ratio(ReverbDecayTime, Core, 150.0, 0.14, (1.0, 560.0)),
    ratio(ReverbFilterHpCutoff, Detail, 0.0, 0.4, (50.0, 600.0)),
    ratio(ReverbFilterLpCutoff, Detail, 0.0, 0.4, (1_500.0, 12_000.0)),
    ratio(GrainDelayMix, Detail, 2.0, 0.3, (10.0, 60.0)),
    ratio(GrainDelayTime, Detail, 0.0, 0.15, (60.0, 600.0)),
    linear(GrainDelayDecay, Detail, 15.0, (0.0, 100.0)),
    linear(PhaserMix, Detail, 0.08, (0.15, 0.55)),
    ratio(PhaserRate, Detail, 0.1, 0.05, (0.05, 4.0)),
    linear(PhaserDepth, Detail, 0.15, (0.3, 1.0)),
    ratio(PhaserCentre, Detail, 0.0, 0.2, (200.0, 1_600.0)),
    linear(PhaserFeedback, Detail, 0.15, (-0.3, 0.6)),
    linear(PhaserStereoOffset, Detail, 0.12, (0.0, 1.0)),
    linear(FlangerMix, Detail, 0.08, (0.1, 0.5)),
    ratio(FlangerRate, Detail, 0.1, 0.04, (0.05, 3.0)),
    linear(FlangerDepth, Detail, 0.04, (0.05, 0.8)),
    linear(FlangerFeedback, Detail, 0.15, (-0.4, 0.5)),
    linear(FlangerWidth, Detail, 0.1, (0.0, 1.0)),
    linear(BitCrusherAmount, Detail, 0.05, (0.3, 0.85)),
    ratio(BitCrusherMix, Detail, 0.04, 0.3, (0.1, 1.0)),
    linear(TranceGateMix, Detail, 0.08, (0.4, 1.0)),
    linear(CompressorThreshold, Detail, 3.0, (-36.0, -8.0)),
    ratio(CompressorRatio, Detail, 0.0, 0.3, (2.0, 8.0)),
    linear(CompressorMakeup, Detail, 2.0, (2.0, 18.0)),
    linear(SoftClipperDrive, Core, 0.1, (0.1, 1.0)),
    linear(LofiAmount, Detail, 0.06, (0.02, 0.6)),
    linear(FinalEqB1Gain, Equalizer, 1.5, (0.0, 0.0)),
    linear(FinalEqB2Gain, Equalizer, 1.5, (0.0, 0.0)),
    linear(FinalEqB3Gain, Equalizer, 1.5, (0.0, 0.0)),
    linear(FinalEqB4Gain, Equalizer, 1.5, (0.0, 0.0)),
    linear(FinalEqB5Gain, Equalizer, 1.5, (0.0, 0.0)),
    ratio(FinalEqB1Freq, Equalizer, 0.0, 0.15, (50.0, 200.0)),
    ratio(FinalEqB2Freq, Equalizer, 0.0, 0.15, (120.0, 500.0)),
    ratio(FinalEqB3Freq, Equalizer, 0.0, 0.15, (500.0, 2_000.0)),
    ratio(FinalEqB4Freq, Equalizer, 0.0, 0.15, (2_000.0, 7_000.0)),
    ratio(FinalEqB5Freq, Equalizer, 0.0, 0.15, (4_000.0, 14_000.0)),
    ratio(FinalEqB2Q, Equalizer, 0.0, 0.2, (0.7, 2.0)),
    ratio(FinalEqB3Q, Equalizer, 0.0, 0.2, (0.7, 2.0)),
    ratio(FinalEqB4Q, Equalizer, 0.0, 0.2, (0.7, 2.0)),
];

/// The knobs up to `stage` that are not locked and do something in this sound.
pub(super) fn live_knobs(evaluator: &Evaluator, sound: &PlayedPatch, stage: SearchStage) -> Vec<SearchKnob> {
    let patch = sound.patch.clone().with(FinalEqEnabled, 1.0);
    let is_let_go = sound.hold_s < evaluator.seconds();
    let is_live = |param: Param| match param {
        _ if evaluator.is_locked(param.section()) => false,
        EnvRelease | FilterEnvRelease if !is_let_go => false,
        Lfo1Rate if patch.is_on(Lfo1Sync) => false,
        Lfo2Rate if patch.is_on(Lfo2Sync) => false,
        _ => patch.inert(param).is_none(),
    };
    KNOBS.iter().filter(|knob| knob.stage <= stage && knob.param.map_or(is_let_go, is_live)).copied().collect()
}

impl SearchKnob {
    pub fn section(&self) -> Option<Section> {
        self.param.map(Param::section)
    }

    pub fn is_equalizer(&self) -> bool {
        self.stage == Equalizer
    }

    /// In steps.
    pub fn position(&self, sound: &PlayedPatch) -> f32 {
        self.position_of(self.param.map_or(sound.hold_s, |param| sound.patch[param]))
    }

    /// How many steps it can go down (as a negative number) and up.
    pub fn room(&self, sound: &PlayedPatch) -> (f32, f32) {
        let ((min, max), here) = (self.range(), self.position(sound));
        ((self.position_of(min) - here).min(0.0), (self.position_of(max) - here).max(0.0))
    }

    pub fn turn(&self, sound: &mut PlayedPatch, steps: f32) {
        self.move_to(sound, self.position(sound) + steps);
    }

    /// Moves it anywhere in its usual range.
    pub fn roll(&self, sound: &mut PlayedPatch, rng: &mut Rng) {
        let (low, high) = (self.position_of(self.usual.0), self.position_of(self.usual.1));
        self.move_to(sound, low + rng.f32() * (high - low));
    }

    fn move_to(&self, sound: &mut PlayedPatch, position: f32) {
        let scaled = position * self.step;
        let (min, max) = self.range();
        let value = self.offset.map_or(scaled, |offset| scaled.exp() - offset).clamp(min, max);
        match self.param {
            Some(param) => sound.patch.set(param, value),
            None => sound.hold_s = value,
        }
        if self.is_equalizer() {
            sound.patch.set(FinalEqEnabled, 1.0);
        }
    }

    fn position_of(&self, value: f32) -> f32 {
        self.offset.map_or(value, |offset| (value + offset).ln()) / self.step
    }

    fn range(&self) -> (f32, f32) {
        match self.param {
            None => (SHORTEST_HOLD_S, 10.0),
            // Sharper bands would pick out harmonics of this one key.
            Some(FinalEqB2Q | FinalEqB3Q | FinalEqB4Q) => (0.3, 4.0),
            Some(param) => param.range(),
        }
    }
}
