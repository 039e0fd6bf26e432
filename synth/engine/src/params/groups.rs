//! The parameters of blocks that come more than once, so that one piece of code serves each of them.

use super::Param::{self, *};
use super::menus::RouteSource;
pub use super::row::RouteParams;
pub use super::table::ROUTES;

#[derive(Clone, Copy)]
pub struct OscillatorParams {
    pub waveform: Param,
    pub level: Param,
    pub coarse: Param,
    pub detune: Param,
    pub pan: Param,
    pub unison_voices: Param,
    pub unison_detune: Param,
    pub unison_width: Param,
    pub unison_phase: Param,
    pub sync: Param,
    pub pulse_width: Param,
}

pub const OSCILLATORS: [OscillatorParams; 2] = [
    OscillatorParams {
        waveform: Osc1Waveform,
        level: Osc1Level,
        coarse: Osc1CoarseTune,
        detune: Osc1Detune,
        pan: Osc1Pan,
        unison_voices: Osc1UnisonVoices,
        unison_detune: Osc1UnisonDetune,
        unison_width: Osc1UnisonWidth,
        unison_phase: Osc1UnisonPhase,
        sync: Osc1Sync,
        pulse_width: Osc1PulseWidth,
    },
    OscillatorParams {
        waveform: Osc2Waveform,
        level: Osc2Level,
        coarse: Osc2CoarseTune,
        detune: Osc2Detune,
        pan: Osc2Pan,
        unison_voices: Osc2UnisonVoices,
        unison_detune: Osc2UnisonDetune,
        unison_width: Osc2UnisonWidth,
        unison_phase: Osc2UnisonPhase,
        sync: Osc2Sync,
        pulse_width: Osc2PulseWidth,
    },
];

#[derive(Clone, Copy)]
pub struct FilterParams {
    pub mode: Param,
    pub cutoff: Param,
    pub resonance: Param,
    pub warm: Param,
    pub key_track: Param,
}

/// The main filter, then the two mod filters.
pub const FILTERS: [FilterParams; 3] = [
    FilterParams {
        mode: FilterMode,
        cutoff: FilterCutoff,
        resonance: FilterResonance,
        warm: WarmSaturationMaster,
        key_track: FilterKeyTrack,
    },
    FilterParams {
        mode: ModFilter1Mode,
        cutoff: ModFilter1Cutoff,
        resonance: ModFilter1Resonance,
        warm: WarmSaturationMod1,
        key_track: ModFilter1KeyTrack,
    },
    FilterParams {
        mode: ModFilter2Mode,
        cutoff: ModFilter2Cutoff,
        resonance: ModFilter2Resonance,
        warm: WarmSaturationMod2,
        key_track: ModFilter2KeyTrack,
    },
];

#[derive(Clone, Copy)]
pub struct ModFilterParams {
    pub show: Param,
    pub link: Param,
}

/// What puts each mod filter into the signal path.
pub const MOD_FILTERS: [ModFilterParams; 2] = [
    ModFilterParams { show: ModFilter1Show, link: ModFilter1LinkToMaster },
    ModFilterParams { show: ModFilter2Show, link: ModFilter2LinkToMaster },
];

#[derive(Clone, Copy)]
pub struct EnvelopeParams {
    pub attack: Param,
    pub decay: Param,
    pub sustain: Param,
    pub release: Param,
    pub fast: Param,
    pub curve: Param,
}

/// The amp's, then the filter's.
pub const ENVELOPES: [EnvelopeParams; 2] = [
    EnvelopeParams {
        attack: EnvAttack,
        decay: EnvDecay,
        sustain: EnvSustain,
        release: EnvRelease,
        fast: EnvAttackFast,
        curve: EnvCurve,
    },
    EnvelopeParams {
        attack: FilterEnvAttack,
        decay: FilterEnvDecay,
        sustain: FilterEnvSustain,
        release: FilterEnvRelease,
        fast: FilterEnvAttackFast,
        curve: FilterEnvCurve,
    },
];

#[derive(Clone, Copy)]
pub struct LfoParams {
    pub enabled: Param,
    pub target: Param,
    pub waveform: Param,
    pub depth: Param,
    pub rate: Param,
    pub sync: Param,
    pub triplet: Param,
    pub mixed: Param,
    pub phase: Param,
    pub retrigger: Param,
    pub source: RouteSource,
}

pub const LFOS: [LfoParams; 2] = [
    LfoParams {
        enabled: Lfo1Enabled,
        target: Lfo1Target,
        waveform: Lfo1Waveform,
        depth: Lfo1Depth,
        rate: Lfo1Rate,
        sync: Lfo1Sync,
        triplet: Lfo1TripletEnabled,
        mixed: Lfo1TripletStraightToggle,
        phase: Lfo1Phase,
        retrigger: Lfo1Retrigger,
        source: RouteSource::Lfo1,
    },
    LfoParams {
        enabled: Lfo2Enabled,
        target: Lfo2Target,
        waveform: Lfo2Waveform,
        depth: Lfo2Depth,
        rate: Lfo2Rate,
        sync: Lfo2Sync,
        triplet: Lfo2TripletEnabled,
        mixed: Lfo2TripletStraightToggle,
        phase: Lfo2Phase,
        retrigger: Lfo2Retrigger,
        source: RouteSource::Lfo2,
    },
];

#[derive(Clone, Copy)]
pub struct VoiceLfoParams {
    pub waveform: Param,
    pub rate: Param,
    pub sync: Param,
    pub phase: Param,
    pub fade_in: Param,
    pub retrigger: Param,
    pub source: RouteSource,
}

pub const VOICE_LFOS: [VoiceLfoParams; 2] = [
    VoiceLfoParams {
        waveform: VoiceLfo1Waveform,
        rate: VoiceLfo1Rate,
        sync: VoiceLfo1Sync,
        phase: VoiceLfo1Phase,
        fade_in: VoiceLfo1FadeIn,
        retrigger: VoiceLfo1Retrigger,
        source: RouteSource::VoiceLfo1,
    },
    VoiceLfoParams {
        waveform: VoiceLfo2Waveform,
        rate: VoiceLfo2Rate,
        sync: VoiceLfo2Sync,
        phase: VoiceLfo2Phase,
        fade_in: VoiceLfo2FadeIn,
        retrigger: VoiceLfo2Retrigger,
        source: RouteSource::VoiceLfo2,
    },
];

#[derive(Clone, Copy)]
pub struct EqBandParams {
    pub frequency: Param,
    pub gain: Param,
    pub q: Param,
}

pub const EQ_BANDS: [EqBandParams; 5] = [
    EqBandParams { frequency: FinalEqB1Freq, gain: FinalEqB1Gain, q: FinalEqB1Q },
    EqBandParams { frequency: FinalEqB2Freq, gain: FinalEqB2Gain, q: FinalEqB2Q },
    EqBandParams { frequency: FinalEqB3Freq, gain: FinalEqB3Gain, q: FinalEqB3Q },
    EqBandParams { frequency: FinalEqB4Freq, gain: FinalEqB4Gain, q: FinalEqB4Q },
    EqBandParams { frequency: FinalEqB5Freq, gain: FinalEqB5Gain, q: FinalEqB5Q },
];

/// The filters and saturation on an effect's wet signal.
#[derive(Clone, Copy)]
pub struct ToneParams {
    pub filtering: Param,
    pub high_pass: Param,
    pub high_pass_resonance: Param,
    pub low_pass: Param,
    pub low_pass_resonance: Param,
    pub warm: Param,
}

pub const DELAY_TONE: ToneParams = ToneParams {
    filtering: DelayFilterShow,
    high_pass: DelayFilterHpCutoff,
    high_pass_resonance: DelayFilterHpResonance,
    low_pass: DelayFilterLpCutoff,
    low_pass_resonance: DelayFilterLpResonance,
    warm: DelayFilterWarmSaturation,
};

pub const REVERB_TONE: ToneParams = ToneParams {
    filtering: ReverbFilterShow,
    high_pass: ReverbFilterHpCutoff,
    high_pass_resonance: ReverbFilterHpResonance,
    low_pass: ReverbFilterLpCutoff,
    low_pass_resonance: ReverbFilterLpResonance,
    warm: ReverbFilterWarmSaturation,
};

pub const GRAIN_TONE: ToneParams = ToneParams {
    filtering: GrainDelayFilterShow,
    high_pass: GrainDelayFilterHpCutoff,
    high_pass_resonance: GrainDelayFilterHpResonance,
    low_pass: GrainDelayFilterLpCutoff,
    low_pass_resonance: GrainDelayFilterLpResonance,
    warm: GrainDelayFilterWarmSaturation,
};

pub const GATE_STEPS: [Param; 16] = [
    TranceGateStep1,
    TranceGateStep2,
    TranceGateStep3,
    TranceGateStep4,
    TranceGateStep5,
    TranceGateStep6,
    TranceGateStep7,
    TranceGateStep8,
    TranceGateStep9,
    TranceGateStep10,
    TranceGateStep11,
    TranceGateStep12,
    TranceGateStep13,
    TranceGateStep14,
    TranceGateStep15,
    TranceGateStep16,
];

pub const MACROS: [(Param, RouteSource); 4] = [
    (Macro1, RouteSource::Macro1),
    (Macro2, RouteSource::Macro2),
    (Macro3, RouteSource::Macro3),
    (Macro4, RouteSource::Macro4),
];
