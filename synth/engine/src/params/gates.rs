//! The conditions that rows of the table share.

use super::Param::{self, *};
use super::gate::Gate::{self, All, Any, Off, On, Raised, Rule, Source, When};
use super::groups::{FILTERS, LFOS, MOD_FILTERS, OSCILLATORS, ROUTES};
use super::menus::{self, GateSteps, LfoShape, LfoTarget, RouteSource, SyncedCycle, Waveform};
use super::timing::DELAY_BYPASS_PERCENT;
use super::{Inert, Patch, Route, RouteTarget};

pub(super) const OSC_1: Gate = Any(&[Raised(RingLevel), Raised(Osc1Level)]);
pub(super) const OSC_2: Gate =
    Any(&[Raised(RingLevel), All(&[Raised(FmAmount), Raised(Osc1Level)]), Raised(Osc2Level)]);
pub(super) const UNISON_1: Gate = When(|patch| patch[Osc1UnisonVoices] > 1.0, Osc1UnisonVoices, "above 1");
pub(super) const UNISON_2: Gate = When(|patch| patch[Osc2UnisonVoices] > 1.0, Osc2UnisonVoices, "above 1");
pub(super) const SQUARE_1: Gate = When(|patch| patch.chose(Osc1Waveform, Waveform::Square), Osc1Waveform, "Square");
pub(super) const SQUARE_2: Gate = When(|patch| patch.chose(Osc2Waveform, Waveform::Square), Osc2Waveform, "Square");
pub(super) const SUB: Gate = All(&[On(SubOscOn), Raised(SubOscLevel)]);
pub(super) const HAS_PLAIN_EDGES: Gate = When(
    |patch| {
        let has_edges = |waveform, level| !patch.chose(waveform, Waveform::Sine) && patch.may_be_raised(level);
        (patch.is_on(SubOscOn) && has_edges(SubOscWaveform, SubOscLevel))
            || (!patch.has_stack() && OSCILLATORS.iter().any(|params| has_edges(params.waveform, params.level)))
    },
    Osc1Waveform,
    "not Sine, without unison, pulse width, sync, FM or ring",
);

pub(super) const IS_CLASSIC: Gate = When(Patch::has_classic_filter, FilterModel, "Classic");
pub(super) const IS_NOT_CLASSIC: Gate = When(|patch| !patch.has_classic_filter(), FilterModel, "not Classic");
pub(super) const HAS_MODES: Gate = When(
    |patch| {
        use menus::FilterModel::{Classic, Ladder, Steep};
        matches!(patch.menu(FilterModel), Classic | Steep | Ladder)
    },
    FilterModel,
    "Classic, Steep or Ladder",
);
pub(super) const HAS_HOT_FILTER: Gate = When(
    |patch| {
        let is_present = [patch.has_classic_filter(), patch.has_mod_filter(0), patch.has_mod_filter(1)];
        FILTERS.iter().zip(is_present).any(|(filter, is_present)| is_present && filter.is_hot(patch))
    },
    FilterResonance,
    "0.35 or more, or warm saturation is on, in a Classic filter",
);
pub(super) const MOD_FILTER_1: Gate = All(&[On(ModFilter1Show), Off(ModFilter1LinkToMaster)]);
pub(super) const MOD_FILTER_2: Gate = All(&[On(ModFilter2Show), Off(ModFilter2LinkToMaster)]);
/// The link also routes the LFO, so it counts while the filter is hidden.
pub(super) const LINK_1: Gate = When(|patch| patch.is_on(ModFilter1Show) || sweeps(patch, 0), ModFilter1Show, "on");
pub(super) const LINK_2: Gate = When(|patch| patch.is_on(ModFilter2Show) || sweeps(patch, 1), ModFilter2Show, "on");

pub(super) const FILTER_ENV: Gate = Any(&[Source(RouteSource::FilterEnv), Raised(FilterEnvAmount)]);
pub(super) const IS_ADSR: Gate =
    When(|patch| patch.chose(FilterEnvMode, menus::FilterEnvMode::Adsr), FilterEnvMode, "ADSR");
pub(super) const AMP_FALLS: Gate = When(|patch| patch[EnvSustain] < 1.0, EnvSustain, "below 1");
pub(super) const MOD_ENV_FALLS: Gate = When(|patch| patch[ModEnvSustain] < 1.0, ModEnvSustain, "below 1");
pub(super) const PITCH_ENV: Gate = All(&[Raised(PitchEnvAmount), Raised(PitchEnvPitch), Raised(PitchEnvTime)]);

pub(super) const IS_POLY: Gate = When(Patch::is_poly, VoiceMode, "Poly");
pub(super) const IS_NOT_POLY: Gate = When(|patch| !patch.is_poly(), VoiceMode, "Mono or Legato");
pub(super) const IS_MPE: Gate =
    When(|patch| patch.chose(MpeMode, menus::MpeMode::LowerZone), MpeMode, "Lower Zone, or the instance is always MPE");

pub(super) const LFO_1_TARGET: Gate = Rule(|patch, param| lfo_target(patch, 0).check(patch, param));
pub(super) const LFO_2_TARGET: Gate = Rule(|patch, param| lfo_target(patch, 1).check(patch, param));
pub(super) const LFO_1: Gate =
    Any(&[Source(RouteSource::Lfo1), All(&[On(Lfo1Enabled), Raised(Lfo1Depth), LFO_1_TARGET])]);
pub(super) const LFO_2: Gate =
    Any(&[Source(RouteSource::Lfo2), All(&[On(Lfo2Enabled), Raised(Lfo2Depth), LFO_2_TARGET])]);
pub(super) const LFO_1_CYCLES: Gate =
    When(|patch| !patch.chose(Lfo1Waveform, LfoShape::SampleAndHold), Lfo1Waveform, "not S&H");
pub(super) const LFO_2_CYCLES: Gate =
    When(|patch| !patch.chose(Lfo2Waveform, LfoShape::SampleAndHold), Lfo2Waveform, "not S&H");
pub(super) const VOICE_LFO_1_IS_FREE: Gate =
    When(|patch| patch.chose(VoiceLfo1Sync, SyncedCycle::Off), VoiceLfo1Sync, "Off");
pub(super) const VOICE_LFO_2_IS_FREE: Gate =
    When(|patch| patch.chose(VoiceLfo2Sync, SyncedCycle::Off), VoiceLfo2Sync, "Off");
pub(super) const ROUTE: Gate = Rule(route);

pub(super) const TRANSIENT: Gate = All(&[On(TransientEnabled), Raised(TransientMix)]);
pub(super) const CHORUS: Gate = All(&[On(ChorusEnabled), Raised(ChorusMix)]);
pub(super) const DELAY: Gate = All(&[
    On(DelayEnabled),
    Raised(DelayDryWet),
    When(|patch| patch[DelayDecay] > DELAY_BYPASS_PERCENT, DelayDecay, "above 0.1"),
]);
pub(super) const REVERB: Gate = All(&[On(ReverbEnabled), Raised(ReverbWetMix), Raised(ReverbDecayTime)]);
pub(super) const HALL: Gate = All(&[On(HallEnabled), Raised(HallMix)]);
pub(super) const GRAINS: Gate = All(&[On(GrainDelayEnabled), Raised(GrainDelayMix)]);
pub(super) const DELAY_TONE: Gate = Any(&[On(DelayFilterWarmSaturation), On(DelayFilterShow)]);
pub(super) const REVERB_TONE: Gate = Any(&[On(ReverbFilterWarmSaturation), On(ReverbFilterShow)]);
pub(super) const GRAIN_TONE: Gate = Any(&[On(GrainDelayFilterWarmSaturation), On(GrainDelayFilterShow)]);
pub(super) const PHASER: Gate = All(&[On(PhaserEnabled), Raised(PhaserMix)]);
pub(super) const FLANGER: Gate = All(&[On(FlangerEnabled), Raised(FlangerMix)]);
pub(super) const CRUSHER: Gate = All(&[On(BitCrusherEnabled), Raised(BitCrusherMix)]);
pub(super) const TRANCE_GATE: Gate = All(&[On(TranceGateEnabled), Raised(TranceGateMix)]);
pub(super) const HAS_8_STEPS: Gate =
    When(|patch| !patch.chose(TranceGateSteps, GateSteps::Four), TranceGateSteps, "8 or 16");
pub(super) const HAS_16_STEPS: Gate =
    When(|patch| patch.chose(TranceGateSteps, GateSteps::Sixteen), TranceGateSteps, "16");
pub(super) const COMPRESSOR: Gate = All(&[On(CompressorEnabled), Raised(CompressorMix)]);
pub(super) const CLIPPER: Gate = All(&[On(SoftClipperEnabled), Raised(SoftClipperMix)]);

fn sweeps(patch: &Patch, lfo: usize) -> bool {
    patch.is_on(LFOS[lfo].enabled) && patch.chose(LFOS[lfo].target, LfoTarget::Filter)
}

/// What an LFO's own target needs.
fn lfo_target(patch: &Patch, lfo: usize) -> Gate {
    match patch.menu(LFOS[lfo].target) {
        LfoTarget::Filter if !patch.is_on(MOD_FILTERS[lfo].show) => On(MOD_FILTERS[lfo].link),
        LfoTarget::Osc1Level => Raised(Osc1Level),
        LfoTarget::Osc2Level => Raised(Osc2Level),
        LfoTarget::NoiseLevel => Raised(NoiseLevel),
        LfoTarget::Pitch | LfoTarget::Filter | LfoTarget::MasterVolume => All(&[]),
    }
}

/// A route needs a source, a target and an amount, and a target that is heard.
fn route(patch: &Patch, param: Param) -> Result<(), Inert> {
    let Some(slot) = Route::slot_of(param).map(|slot| ROUTES[slot]) else { return Ok(()) };
    for menu in [slot.source, slot.target].into_iter().filter(|&menu| patch[menu] == 0.0) {
        When(|_| false, menu, "not Off").check(patch, param)?;
    }
    Raised(slot.amount).check(patch, param)?;
    match RouteTarget::from_code(patch.choice(slot.target)) {
        Some(RouteTarget::Param(target)) if param != slot.target => patch.inert(target).map_or(Ok(()), Err),
        _ => Ok(()),
    }
}
