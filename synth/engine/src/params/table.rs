//! Every parameter, a row each. Ids, ranges, curves, defaults, menus and route codes are stored in presets and DAW
//! projects, so they never change.
//!
//! ```text
//! Variant("id", "Name", kind, Unit) = default
//!     { origin, [what it needs to be heard], whether it can raise the level, routing, search }
//!     "What it does to the sound."
//!     + "other names that musicians look for"
//! ```

use super::gate::Gate::{Closed, Off, On, Raised, Source};
use super::gates::*;
use super::menus::{self, RouteSource};
use super::route::ROUTE_TARGET_LABELS;
use super::row::LevelEffect::{EitherWay, Never, WhenRaised};
use super::row::ParamOrigin::{Ours, OursGrowing, SpaceDust};
use super::row::Routing::{PerVoice, Shared, Unrouted};
use super::row::Search::{Block, Fixed};
use super::row::SearchStage::{Core, Detail, Equalizer};
use super::row::{RouteParams, Routing, Row, Search, by_ratio, by_step, linear, menu, parameters, skewed};
use super::{Kind, Kind::Switch, Section, Unit};
use Param::*;

const UNIPOLAR: Kind = linear(0.0, 1.0, 0.01);
const FINE_UNIPOLAR: Kind = linear(0.0, 1.0, 0.0001);
const BIPOLAR: Kind = linear(-1.0, 1.0, 0.01);
const PERCENTAGE: Kind = linear(0.0, 100.0, 0.1);
const CUTOFF: Kind = skewed(20.0, 20000.0, 1.0, 0.3);
const STAGE_TIME: Kind = skewed(0.01, 20.0, 0.0001, 0.300441);
const MOD_TIME: Kind = skewed(0.0, 60.0, 0.0001, 0.2);
/// Sharper bands would pick out the harmonics of the one key that is searched.
const BELL_Q_SEARCH: Search = by_ratio(Equalizer, 0.0, 0.2, (0.7, 2.0)).within(0.3, 4.0);

parameters! {
    Oscillators {
        Osc1Waveform("osc1Waveform", "Osc 1 Waveform", menu::<menus::Waveform>(), None) = 1.0
            { SpaceDust, [OSC_1], EitherWay, Unrouted, Fixed }
            "Shape of oscillator 1: sine is pure, triangle soft, saw bright and full, square hollow."
        Osc1Level("osc1Level", "Osc 1 Level", UNIPOLAR, Gain) = 0.8
            { SpaceDust, [], EitherWay, PerVoice(4), by_ratio(Core, 0.04, 0.25, (0.1, 1.0)) }
            "Level of oscillator 1; levels that add up past about 1.4 clip in the filter and sound harder."
        Osc1CoarseTune("osc1CoarseTune", "Osc 1 Coarse", linear(-24.0, 24.0, 1.0), Semitones) = 0.0
            { SpaceDust, [OSC_1], EitherWay, PerVoice(5), Fixed }
            "Transposes oscillator 1; 12 is an octave and 7 a fifth."
        Osc1Detune("osc1Detune", "Osc 1 Detune", linear(-50.0, 50.0, 0.1), Cents) = 0.0
            { SpaceDust, [OSC_1], EitherWay, PerVoice(6), by_step(Detail, 0.7, (-14.0, 14.0)) }
            "Fine tuning of oscillator 1; a few cents against the other one beats and thickens."
        Osc1Pan("osc1Pan", "Osc 1 Pan", BIPOLAR, Pan) = 0.0
            { SpaceDust, [Raised(Osc1Level)], EitherWay, PerVoice(7), by_step(Detail, 0.15, (-0.7, 0.7)) }
            "Places oscillator 1 left or right; opposite sides with some detune sound wide."
        Osc2Waveform("osc2Waveform", "Osc 2 Waveform", menu::<menus::Waveform>(), None) = 1.0
            { SpaceDust, [OSC_2], EitherWay, Unrouted, Fixed }
            "Shape of oscillator 2: sine is pure, triangle soft, saw bright and full, square hollow."
        Osc2Level("osc2Level", "Osc 2 Level", UNIPOLAR, Gain) = 0.8
            { SpaceDust, [], EitherWay, PerVoice(8), by_ratio(Core, 0.04, 0.25, (0.1, 1.0)) }
            "Level of oscillator 2; levels that add up past about 1.4 clip in the filter and sound harder."
        Osc2CoarseTune("osc2CoarseTune", "Osc 2 Coarse", linear(-24.0, 24.0, 1.0), Semitones) = 0.0
            { SpaceDust, [OSC_2], EitherWay, PerVoice(9), Fixed }
            "Transposes oscillator 2; 12 is an octave and 7 a fifth."
        Osc2Detune("osc2Detune", "Osc 2 Detune", linear(-50.0, 50.0, 0.1), Cents) = 0.0
            { SpaceDust, [OSC_2], EitherWay, PerVoice(10), by_step(Detail, 0.7, (-14.0, 14.0)) }
            "Fine tuning of oscillator 2; a few cents against the other one beats and thickens."
        Osc2Pan("osc2Pan", "Osc 2 Pan", BIPOLAR, Pan) = 0.0
            { SpaceDust, [Raised(Osc2Level)], EitherWay, PerVoice(11), by_step(Detail, 0.15, (-0.7, 0.7)) }
            "Places oscillator 2 left or right; opposite sides with some detune sound wide."
        OscillatorQuality("oscillatorQuality", "Oscillator Quality", menu::<menus::OscillatorQuality>(), None) = 0.0
            { Ours, [HAS_PLAIN_EDGES], EitherWay, Unrouted, Fixed }
            "Clean is free of aliasing; Original has the digital grit of Space Dust, most on high notes."
    }
    Sub {
        SubOscOn("subOscOn", "Sub Oscillator", Switch, None) = 0.0
            { SpaceDust, [], EitherWay, Unrouted, Block }
            "Adds a third oscillator an octave below the note, for weight."
        SubOscWaveform("subOscWaveform", "Sub Osc Waveform", menu::<menus::Waveform>(), None) = 1.0
            { SpaceDust, [SUB], EitherWay, Unrouted, Fixed }
            "Shape of the sub: sine is pure weight, saw and square add growl."
        SubOscLevel("subOscLevel", "Sub Osc Level", UNIPOLAR, Gain) = 0.5
            { SpaceDust, [SUB], EitherWay, PerVoice(12), by_ratio(Core, 0.04, 0.25, (0.1, 0.9)) }
            "Level of the sub oscillator."
        SubOscCoarse("subOscCoarse", "Sub Osc Coarse", linear(-36.0, 36.0, 1.0), Semitones) = 0.0
            { SpaceDust, [SUB], EitherWay, PerVoice(13), Fixed }
            "Transposes the sub from its place an octave below the note."
    }
    Noise {
        NoiseLevel("noiseLevel", "Noise Level", UNIPOLAR, Gain) = 0.0
            { SpaceDust, [], EitherWay, PerVoice(14), by_ratio(Core, 0.025, 0.35, (0.01, 0.6)) }
            "Level of noise in each voice, for breath, hiss or percussion."
        NoiseType("noiseType", "Noise Type", menu::<menus::NoiseColour>(), None) = 0.0
            { SpaceDust, [Raised(NoiseLevel)], EitherWay, Unrouted, Fixed }
            "White noise is a bright hiss, pink a darker rush."
        LowShelfAmount("lowShelfAmount", "Low Shelf/Cut", BIPOLAR, Fraction) = 0.0
            { SpaceDust, [Raised(NoiseLevel)], EitherWay, Unrouted, Fixed }
            "Lows of the noise alone: any negative value cuts below 200 Hz, 0.04 is flat, 1 adds 28 dB."
        HighShelfAmount("highShelfAmount", "High Shelf/Cut", BIPOLAR, Fraction) = 0.0
            { SpaceDust, [Raised(NoiseLevel)], EitherWay, Unrouted, Fixed }
            "Highs of the noise alone: any negative value cuts above 1.5 kHz, 0.04 is flat, 1 adds 28 dB."
    }
    Filter {
        FilterMode("filterMode", "Filter Mode", menu::<menus::FilterMode>(), None) = 0.0
            { SpaceDust, [HAS_MODES], EitherWay, Unrouted, Fixed }
            "Whether the main filter keeps what is below, around or above its cutoff."
        FilterCutoff("filterCutoff", "Filter Cutoff", CUTOFF, Hertz) = 8000.0
            { SpaceDust, [], EitherWay, PerVoice(15), by_ratio(Core, 0.0, 0.22, (100.0, 16_000.0)) }
            "Corner of the main filter; on a low-pass, lower is darker."
            + "brightness, low-pass, lpf, vcf"
        FilterResonance("filterResonance", "Filter Resonance", UNIPOLAR, Fraction) = 0.3
            { SpaceDust, [], EitherWay, PerVoice(16), by_step(Core, 0.06, (0.05, 0.7)) }
            "Peak at the cutoff: dull at 0, flat near 0.19, vocal from 0.5, whistling by itself above 0.8."
            + "emphasis, peak, squelch"
        WarmSaturationMaster("warmSaturationMaster", "Filter Warm Sat", Switch, None) = 0.0
            { SpaceDust, [IS_CLASSIC], EitherWay, Unrouted, Fixed }
            "Saturates the main filter's output, louder and grittier as resonance rises."
        FilterKeyTrack("filterKeyTrack", "Filter Key Track", Switch, None) = 0.0
            { SpaceDust, [], EitherWay, Unrouted, Fixed }
            "Moves the cutoff with the pitch, about middle C, so that all notes are equally bright."
            + "keyboard tracking, key follow"
        FilterOversample("filterOversample", "Filter Anti-Alias", Switch, None) = 1.0
            { SpaceDust, [HAS_HOT_FILTER], EitherWay, Unrouted, Fixed }
            "Runs resonant or saturated filters at four times the rate, for less aliasing and a softer top."
        VelocityToCutoff("velocityToCutoff", "Velocity to Cutoff", PERCENTAGE, Percent) = 0.0
            { Ours, [], EitherWay, Unrouted, Fixed }
            "Makes soft notes darker, by up to four octaves of cutoff."
    }
    FilterEnvelope {
        FilterEnvAmount("filterEnvAmount", "Filter Env Amount", linear(-100.0, 100.0, 0.1), Percent) = 0.0
            { SpaceDust, [], EitherWay, PerVoice(17), by_step(Core, 4.0, (-20.0, 90.0)) }
            "How far the envelope sweeps the cutoff: positive peaks above it and settles on it, negative dips."
        FilterEnvAttack("filterEnvAttack", "Filter Env Attack", STAGE_TIME, Seconds) = 0.01
            { SpaceDust, [FILTER_ENV], EitherWay, PerVoice(18), by_ratio(Core, 0.02, 0.35, (0.01, 0.4)) }
            "Time for the filter sweep to reach its peak; longer makes a swell or a wah."
        FilterEnvDecay("filterEnvDecay", "Filter Env Decay", STAGE_TIME, Seconds) = 0.8
            { SpaceDust, [FILTER_ENV], EitherWay, PerVoice(19), by_ratio(Core, 0.02, 0.28, (0.04, 3.0)) }
            "Time for the filter sweep to settle from its peak; short is a pluck."
        FilterEnvSustain("filterEnvSustain", "Filter Env Sustain", UNIPOLAR, Fraction) = 0.7
            { SpaceDust, [FILTER_ENV, IS_ADSR], EitherWay, PerVoice(20), by_step(Core, 0.06, (0.0, 0.8)) }
            "Level that the filter envelope holds, in its ADSR mode; a Sweep settles where the cutoff puts it."
        FilterEnvRelease("filterEnvRelease", "Filter Env Release", STAGE_TIME, Seconds) = 3.0
            { SpaceDust, [FILTER_ENV], EitherWay, PerVoice(21), by_ratio(Detail, 0.02, 0.4, (0.05, 4.0)) }
            "Time for the filter to close after the key lifts, or to open if the amount is negative."
    }
    ModFilter1 {
        ModFilter1Show("modFilter1Show", "Mod Filter 1 Show", Switch, None) = 0.0
            { SpaceDust, [MOD_FILTER_1], EitherWay, Unrouted, Block }
            "Puts mod filter 1 in series after the main filter, provided that it is not linked."
        ModFilter1LinkToMaster("modFilter1LinkToMaster", "Mod Filter 1 Link", Switch, None) = 1.0
            { SpaceDust, [LINK_1], EitherWay, Unrouted, Fixed }
            "Linked, mod filter 1 is absent and LFO 1 sweeps the main filter; unlinked, the LFO sweeps this one."
        ModFilter1Mode("modFilter1Mode", "Mod Filter 1 Mode", menu::<menus::FilterMode>(), None) = 0.0
            { SpaceDust, [MOD_FILTER_1], EitherWay, Unrouted, Fixed }
            "Whether mod filter 1 keeps what is below, around or above its cutoff."
        ModFilter1Cutoff("modFilter1Cutoff", "Mod Filter 1 Cutoff", CUTOFF, Hertz) = 8000.0
            { SpaceDust, [MOD_FILTER_1], EitherWay, PerVoice(22), by_ratio(Core, 0.0, 0.25, (80.0, 12_000.0)) }
            "Corner of mod filter 1, which has no envelope and follows even a very fast LFO."
        ModFilter1Resonance("modFilter1Resonance", "Mod Filter 1 Resonance", UNIPOLAR, Fraction) = 0.3
            { SpaceDust, [MOD_FILTER_1], EitherWay, PerVoice(23), by_step(Detail, 0.07, (0.1, 0.55)) }
            "Peak at mod filter 1's cutoff: flat near 0.19, vocal from 0.5, whistling by itself above 0.8."
        WarmSaturationMod1("warmSaturationMod1", "Mod 1 Warm Sat", Switch, None) = 0.0
            { SpaceDust, [MOD_FILTER_1], EitherWay, Unrouted, Fixed }
            "Saturates mod filter 1's output, louder and grittier as its resonance rises."
        ModFilter1KeyTrack("modFilter1KeyTrack", "Mod 1 Key Track", Switch, None) = 0.0
            { SpaceDust, [MOD_FILTER_1], EitherWay, Unrouted, Fixed }
            "Moves mod filter 1's cutoff with the pitch, about middle C."
    }
    ModFilter2 {
        ModFilter2Show("modFilter2Show", "Mod Filter 2 Show", Switch, None) = 0.0
            { SpaceDust, [MOD_FILTER_2], EitherWay, Unrouted, Block }
            "Puts mod filter 2 in series after the main filter, provided that it is not linked."
        ModFilter2LinkToMaster("modFilter2LinkToMaster", "Mod Filter 2 Link", Switch, None) = 1.0
            { SpaceDust, [LINK_2], EitherWay, Unrouted, Fixed }
            "Linked, mod filter 2 is absent and LFO 2 sweeps the main filter; unlinked, the LFO sweeps this one."
        ModFilter2Mode("modFilter2Mode", "Mod Filter 2 Mode", menu::<menus::FilterMode>(), None) = 0.0
            { SpaceDust, [MOD_FILTER_2], EitherWay, Unrouted, Fixed }
            "Whether mod filter 2 keeps what is below, around or above its cutoff."
        ModFilter2Cutoff("modFilter2Cutoff", "Mod Filter 2 Cutoff", CUTOFF, Hertz) = 8000.0
            { SpaceDust, [MOD_FILTER_2], EitherWay, PerVoice(24), by_ratio(Core, 0.0, 0.25, (80.0, 12_000.0)) }
            "Corner of mod filter 2, which has no envelope and follows even a very fast LFO."
        ModFilter2Resonance("modFilter2Resonance", "Mod Filter 2 Resonance", UNIPOLAR, Fraction) = 0.3
            { SpaceDust, [MOD_FILTER_2], EitherWay, PerVoice(25), by_step(Detail, 0.07, (0.1, 0.55)) }
            "Peak at mod filter 2's cutoff: flat near 0.19, vocal from 0.5, whistling by itself above 0.8."
        WarmSaturationMod2("warmSaturationMod2", "Mod 2 Warm Sat", Switch, None) = 0.0
            { SpaceDust, [MOD_FILTER_2], EitherWay, Unrouted, Fixed }
            "Saturates mod filter 2's output, louder and grittier as its resonance rises."
        ModFilter2KeyTrack("modFilter2KeyTrack", "Mod 2 Key Track", Switch, None) = 0.0
            { SpaceDust, [MOD_FILTER_2], EitherWay, Unrouted, Fixed }
            "Moves mod filter 2's cutoff with the pitch, about middle C."
    }
    AmpEnvelope {
        EnvAttack("envAttack", "Env Attack", STAGE_TIME, Seconds) = 0.01
            { SpaceDust, [], EitherWay, PerVoice(26), by_ratio(Core, 0.02, 0.35, (0.01, 0.5)) }
            "Time for a note to fade in; short is percussive, long is a pad."
            + "adsr, vca"
        EnvDecay("envDecay", "Env Decay", STAGE_TIME, Seconds) = 0.2
            { SpaceDust, [AMP_FALLS], EitherWay, PerVoice(27), by_ratio(Core, 0.02, 0.22, (0.05, 4.0)) }
            "Time to fall from the peak to the sustain level."
        EnvSustain("envSustain", "Env Sustain", UNIPOLAR, Gain) = 0.7
            { SpaceDust, [], EitherWay, PerVoice(28), by_ratio(Core, 0.04, 0.25, (0.0, 1.0)) }
            "Level of a held note; low makes a pluck, and lower levels also drive the filter less."
        EnvRelease("envRelease", "Env Release", STAGE_TIME, Seconds) = 0.2
            { SpaceDust, [], EitherWay, PerVoice(29), by_ratio(Core, 0.04, 0.28, (0.01, 2.5)) }
            "Time for a note to fade out after the key lifts."
        VelocityToVolume("velocityToVolume", "Velocity to Volume", PERCENTAGE, Percent) = 0.0
            { Ours, [], EitherWay, Unrouted, Fixed }
            "Makes soft notes quieter; at 0 every note is equally loud."
    }
    PitchEnvelope {
        PitchEnvAmount("pitchEnvAmount", "Pitch Env Amount", linear(-100.0, 100.0, 0.1), Percent) = 0.0
            { SpaceDust, [PITCH_ENV], EitherWay, PerVoice(30), by_step(Detail, 8.0, (-100.0, 100.0)) }
            "Share of the pitch envelope's interval that a note starts away by; negative starts below."
        PitchEnvPitch("pitchEnvPitch", "Pitch Env Pitch", linear(0.0, 24.0, 0.1), Semitones) = 0.0
            { SpaceDust, [PITCH_ENV], EitherWay, PerVoice(31), Fixed }
            "Interval that the pitch envelope spans at full amount, for drops, zaps and scoops."
        PitchEnvTime("pitchEnvTime", "Pitch Env Time", skewed(0.0, 10.0, 0.0001, 0.430677), Seconds) = 0.0
            { SpaceDust, [PITCH_ENV], EitherWay, PerVoice(32), by_ratio(Detail, 0.005, 0.25, (0.02, 0.8)) }
            "Time for the pitch envelope to arrive at the note."
    }
    Voice {
        VoiceMode("voiceMode", "Voice Mode", menu::<menus::VoiceMode>(), None) = 0.0
            { SpaceDust, [], EitherWay, Unrouted, Fixed }
            "Poly plays chords; Mono plays one note and restarts it each time; Legato ties overlapping notes."
            + "monophonic"
        Polyphony("polyphony", "Polyphony", linear(1.0, 32.0, 1.0), Count) = 8.0
            { Ours, [IS_POLY], EitherWay, Unrouted, Fixed }
            "How many notes can sound at once in Poly before the oldest gives way."
        GlideTime("glideTime", "Glide Time", skewed(0.0, 5.0, 0.001, 0.430677), Seconds) = 0.0
            { SpaceDust, [], EitherWay, PerVoice(33), Fixed }
            "Slides from note to note, covering 63% of the way in this time."
            + "portamento, slide"
        LegatoGlide("legatoGlide", "Legato Glide", Switch, None) = 1.0
            { SpaceDust, [IS_NOT_POLY, Raised(GlideTime)], EitherWay, Unrouted, Fixed }
            "In Mono and Legato, glides only between overlapping notes."
        PitchBendAmount("pitchBendAmount", "Pitch Bend Range", linear(0.0, 24.0, 1.0), Semitones) = 0.0
            { SpaceDust, [], EitherWay, Unrouted, Fixed }
            "Reach of the bend lever and wheel; at 0 the wheel still bends 2 semitones."
        PitchBend("pitchBend", "Pitch Bend", BIPOLAR, Fraction) = 0.0
            { SpaceDust, [Raised(PitchBendAmount)], EitherWay, Unrouted, Fixed }
            "The on-screen bend lever, which shifts every note by this share of the bend range."
    }
    Mpe {
        MpeMode("mpeMode", "MPE Mode", menu::<menus::MpeMode>(), None) = 0.0
            { SpaceDust, [], EitherWay, Unrouted, Fixed }
            "Legacy suits an ordinary keyboard; Lower Zone gives each note its own bend, pressure and slide."
        MpePitchBendRange("mpePitchBendRange", "MPE Bend Range", linear(1.0, 96.0, 1.0), Semitones) = 48.0
            { SpaceDust, [IS_MPE], EitherWay, Unrouted, Fixed }
            "Reach of a note's own bend in MPE."
        MpePressureDepth("mpePressureDepth", "MPE Pressure Depth", linear(0.0, 100.0, 1.0), Percent) = 100.0
            { SpaceDust, [], EitherWay, Unrouted, Fixed }
            "How much pressure swells a note, up to double."
            + "aftertouch"
        MpeTimbreDepth("mpeTimbreDepth", "MPE Timbre Depth", linear(0.0, 100.0, 1.0), Percent) = 100.0
            { SpaceDust, [], EitherWay, Unrouted, Fixed }
            "How much slide (CC 74) moves the cutoff, up to two octaves either way."
    }
    Lfo1 {
        Lfo1Enabled("lfo1Enabled", "LFO1 On", Switch, None) = 0.0
            { SpaceDust, [], EitherWay, Unrouted, Block }
            "Switches on LFO 1, a repeating movement shared by all voices."
            + "wobble, tremolo"
        Lfo1Target("lfo1Target", "LFO1 Target", menu::<menus::LfoTarget>(), None) = 1.0
            { SpaceDust, [On(Lfo1Enabled), Raised(Lfo1Depth)], EitherWay, Unrouted, Fixed }
            "What LFO 1 moves: pitch for vibrato, the filter for wobble, a volume for tremolo."
        Lfo1Waveform("lfo1Waveform", "LFO1 Waveform", menu::<menus::LfoShape>(), None) = 0.0
            { SpaceDust, [LFO_1], EitherWay, Unrouted, Fixed }
            "Shape of LFO 1's movement: smooth, ramping, switching or random steps."
        Lfo1Depth("lfo1Depth", "LFO1 Depth", PERCENTAGE, Percent) = 25.0
            { SpaceDust, [On(Lfo1Enabled), LFO_1_TARGET], EitherWay, Shared(34), by_ratio(Core, 1.0, 0.25, (3.0, 100.0)) }
            "How far LFO 1 moves its target; on pitch each 1% is 24 cents either way, so vibrato needs 1 to 2%."
        Lfo1Rate("lfo1Rate", "LFO1 Rate", linear(0.0, 12.0, 0.01), LfoRate) = 6.0
            { SpaceDust, [LFO_1], EitherWay, Shared(35), by_step(Detail, 0.04, (3.5, 10.0)) }
            "Speed of LFO 1: 0.01 to 200 Hz, or a note value when synced."
        Lfo1Sync("lfo1Sync", "LFO1 Sync", Switch, None) = 0.0
            { SpaceDust, [LFO_1], EitherWay, Unrouted, Fixed }
            "Makes LFO 1's cycle a note value at the song's tempo."
        Lfo1TripletEnabled("lfo1TripletEnabled", "LFO1 Triplet", Switch, None) = 0.0
            { SpaceDust, [LFO_1, On(Lfo1Sync)], EitherWay, Unrouted, Fixed }
            "Gives the synced LFO 1 triplet note values."
        Lfo1TripletStraightToggle("lfo1TripletStraightToggle", "LFO1 All", Switch, None) = 0.0
            { SpaceDust, [LFO_1, On(Lfo1Sync), On(Lfo1TripletEnabled)], EitherWay, Unrouted, Fixed }
            "With triplets on, lets LFO 1 choose among straight and triplet values alike."
        Lfo1Phase("lfo1Phase", "LFO1 Phase", linear(0.0, 360.0, 0.1), Degrees) = 0.0
            { SpaceDust, [LFO_1, LFO_1_CYCLES], EitherWay, Shared(36), by_step(Detail, 20.0, (0.0, 360.0)) }
            "Where in its cycle LFO 1 starts."
        Lfo1Retrigger("lfo1Retrigger", "LFO1 Retrigger", Switch, None) = 1.0
            { SpaceDust, [LFO_1], EitherWay, Unrouted, Fixed }
            "Restarts LFO 1 on every note, for all voices; off, it runs freely or follows the song."
    }
    Lfo2 {
        Lfo2Enabled("lfo2Enabled", "LFO2 On", Switch, None) = 0.0
            { SpaceDust, [], EitherWay, Unrouted, Block }
            "Switches on LFO 2, a repeating movement shared by all voices."
        Lfo2Target("lfo2Target", "LFO2 Target", menu::<menus::LfoTarget>(), None) = 0.0
            { SpaceDust, [On(Lfo2Enabled), Raised(Lfo2Depth)], EitherWay, Unrouted, Fixed }
            "What LFO 2 moves: pitch for vibrato, the filter for wobble, a volume for tremolo."
        Lfo2Waveform("lfo2Waveform", "LFO2 Waveform", menu::<menus::LfoShape>(), None) = 0.0
            { SpaceDust, [LFO_2], EitherWay, Unrouted, Fixed }
            "Shape of LFO 2's movement: smooth, ramping, switching or random steps."
        Lfo2Depth("lfo2Depth", "LFO2 Depth", PERCENTAGE, Percent) = 25.0
            { SpaceDust, [On(Lfo2Enabled), LFO_2_TARGET], EitherWay, Shared(37), by_ratio(Core, 1.0, 0.25, (3.0, 100.0)) }
            "How far LFO 2 moves its target; on pitch each 1% is 24 cents either way, so vibrato needs 1 to 2%."
        Lfo2Rate("lfo2Rate", "LFO2 Rate", linear(0.0, 12.0, 0.01), LfoRate) = 6.0
            { SpaceDust, [LFO_2], EitherWay, Shared(38), by_step(Detail, 0.04, (3.5, 10.0)) }
            "Speed of LFO 2: 0.01 to 200 Hz, or a note value when synced."
        Lfo2Sync("lfo2Sync", "LFO2 Sync", Switch, None) = 0.0
            { SpaceDust, [LFO_2], EitherWay, Unrouted, Fixed }
            "Makes LFO 2's cycle a note value at the song's tempo."
        Lfo2TripletEnabled("lfo2TripletEnabled", "LFO2 Triplet", Switch, None) = 0.0
            { SpaceDust, [LFO_2, On(Lfo2Sync)], EitherWay, Unrouted, Fixed }
            "Gives the synced LFO 2 triplet note values."
        Lfo2TripletStraightToggle("lfo2TripletStraightToggle", "LFO2 All", Switch, None) = 0.0
            { SpaceDust, [LFO_2, On(Lfo2Sync), On(Lfo2TripletEnabled)], EitherWay, Unrouted, Fixed }
            "With triplets on, lets LFO 2 choose among straight and triplet values alike."
        Lfo2Phase("lfo2Phase", "LFO2 Phase", linear(0.0, 360.0, 0.1), Degrees) = 0.0
            { SpaceDust, [LFO_2, LFO_2_CYCLES], EitherWay, Shared(39), by_step(Detail, 20.0, (0.0, 360.0)) }
            "Where in its cycle LFO 2 starts."
        Lfo2Retrigger("lfo2Retrigger", "LFO2 Retrigger", Switch, None) = 1.0
            { SpaceDust, [LFO_2], EitherWay, Unrouted, Fixed }
            "Restarts LFO 2 on every note, for all voices; off, it runs freely or follows the song."
    }
    Transient {
        TransientEnabled("transientEnabled", "Transient On", Switch, None) = 0.0
            { SpaceDust, [], EitherWay, Unrouted, Block }
            "Layers a drum hit on the start of each note."
        TransientType("transientType", "Transient Type", menu::<menus::Drum>(), None) = 0.0
            { SpaceDust, [TRANSIENT], EitherWay, Unrouted, Fixed }
            "Which drum the hit is."
        TransientMix("transientMix", "Transient Mix", UNIPOLAR, Gain) = 0.5
            { SpaceDust, [TRANSIENT], EitherWay, Shared(40), by_ratio(Core, 0.04, 0.3, (0.05, 1.0)) }
            "Level of the hit; the voices are not turned down."
        TransientCoarse("transientCoarse", "Transient Coarse", linear(-24.0, 24.0, 1.0), Semitones) = 0.0
            { SpaceDust, [TRANSIENT], EitherWay, Shared(41), by_step(Detail, 2.0, (-12.0, 12.0)) }
            "Transposes the hit, which follows the note's name but not its octave."
        TransientLength("transientLength", "Transient Length", UNIPOLAR, Fraction) = 1.0
            { SpaceDust, [TRANSIENT], EitherWay, Shared(42), by_step(Detail, 0.08, (0.3, 1.0)) }
            "Length of the hit, from a click to its full decay."
        TransientPostEffect("transientPostEffect", "Transient Post", Switch, None) = 0.0
            { SpaceDust, [TRANSIENT], EitherWay, Unrouted, Fixed }
            "On, the hit skips the filters and the time effects; off, it rings through them."
        TransientKaDonk("transientKaDonk", "Ka-Donk", linear(0.0, 0.5, 0.01), Seconds) = 0.0
            { SpaceDust, [On(TransientEnabled)], EitherWay, Unrouted, Fixed }
            "Delays the voices so that the hit comes first."
    }
    Delay {
        DelayEnabled("delayEnabled", "Delay On", Switch, None) = 0.0
            { SpaceDust, [], EitherWay, Unrouted, Block }
            "Adds echoes."
            + "echo"
        DelayRate("delayRate", "Delay Time", linear(0.0, 12.0, 0.01), DelayTime) = 6.0
            { SpaceDust, [DELAY], EitherWay, Shared(43), Fixed }
            "Time between echoes, 20 ms to 2 s or a note value; a higher stored value is a shorter time."
        DelaySync("delaySync", "Delay Sync", Switch, None) = 1.0
            { SpaceDust, [DELAY], EitherWay, Unrouted, Fixed }
            "Makes the echo time a note value at the song's tempo."
        DelayDecay("delayDecay", "Delay Decay", PERCENTAGE, Percent) = 40.0
            { SpaceDust, [DELAY], EitherWay, Shared(44), by_step(Detail, 7.0, (15.0, 65.0)) }
            "Feedback: higher gives more echoes, and 0 bypasses the delay altogether."
        DelayDryWet("delayDryWet", "Delay Mix", PERCENTAGE, Percent) = 50.0
            { SpaceDust, [DELAY], EitherWay, Shared(45), by_ratio(Core, 2.0, 0.28, (8.0, 50.0)) }
            "Balance of the echoes against the direct sound."
        DelayPingPong("delayPingPong", "Delay Ping-Pong", Switch, None) = 0.0
            { SpaceDust, [DELAY], EitherWay, Unrouted, Fixed }
            "Bounces the echoes between left and right."
        DelayTripletEnabled("delayTripletEnabled", "Delay Triplet", Switch, None) = 0.0
            { SpaceDust, [Closed], Never, Unrouted, Fixed }
            "Kept for Space Dust's files: the echo time ignores it."
        DelayTripletStraightToggle("delayTripletStraightToggle", "Delay All", Switch, None) = 0.0
            { SpaceDust, [Closed], Never, Unrouted, Fixed }
            "Kept for Space Dust's files: the echo time ignores it."
        DelayFilterShow("delayFilterShow", "Delay Filter", Switch, None) = 0.0
            { SpaceDust, [DELAY], EitherWay, Unrouted, Fixed }
            "Switches on the high-pass and low-pass that shape the echoes."
        DelayFilterHpCutoff("delayFilterHPCutoff", "Delay HP Cutoff", CUTOFF, Hertz) = 100.0
            { SpaceDust, [DELAY, On(DelayFilterShow)], EitherWay, Shared(46), by_ratio(Detail, 0.0, 0.4, (50.0, 600.0)) }
            "Removes lows from the echoes; raise it against mud."
        DelayFilterHpResonance("delayFilterHPResonance", "Delay HP Res", UNIPOLAR, Fraction) = 0.3
            { SpaceDust, [DELAY, DELAY_TONE], EitherWay, Shared(47), Fixed }
            "Peak at the high-pass on the echoes (flat near 0.12); it also drives the warm saturation."
        DelayFilterLpCutoff("delayFilterLPCutoff", "Delay LP Cutoff", CUTOFF, Hertz) = 8000.0
            { SpaceDust, [DELAY, On(DelayFilterShow)], EitherWay, Shared(48), by_ratio(Detail, 0.0, 0.4, (1_500.0, 12_000.0)) }
            "Removes highs from the echoes; lower is darker and further away."
        DelayFilterLpResonance("delayFilterLPResonance", "Delay LP Res", UNIPOLAR, Fraction) = 0.3
            { SpaceDust, [DELAY, DELAY_TONE], EitherWay, Shared(49), Fixed }
            "Peak at the low-pass on the echoes (flat near 0.12); it also drives the warm saturation."
        DelayFilterWarmSaturation("delayFilterWarmSaturation", "Delay Warm Sat", Switch, None) = 0.0
            { SpaceDust, [DELAY], EitherWay, Unrouted, Fixed }
            "Saturates and boosts the echoes, whether or not the filters are on."
    }
    Reverb {
        ReverbEnabled("reverbEnabled", "Reverb On", Switch, None) = 0.0
            { SpaceDust, [], EitherWay, Unrouted, Block }
            "Puts the sound in a space."
            + "room, plate"
        ReverbType("reverbType", "Reverb Type", menu::<menus::ReverbType>(), None) = 0.0
            { SpaceDust, [REVERB], EitherWay, Unrouted, Fixed }
            "Schroeder is a bright room; Void Verb is a very dark, ringing plate."
        ReverbWetMix("reverbWetMix", "Reverb Mix", UNIPOLAR, Fraction) = 0.33
            { SpaceDust, [REVERB], EitherWay, Shared(50), by_ratio(Core, 0.03, 0.28, (0.04, 0.5)) }
            "Balance of the reverb against the direct sound."
        ReverbDecayTime("reverbDecayTime", "Reverb Decay", skewed(0.0, 640.0, 0.01, std::f32::consts::LOG10_2), ReverbSize) = 16.0
            { SpaceDust, [REVERB], EitherWay, Shared(51), by_ratio(Core, 150.0, 0.14, (1.0, 560.0)) }
            "Length of the reverb, not in seconds: 16 rings for 1 to 2 s, 640 for over 10 s, and 0 bypasses it."
        ReverbFilterShow("reverbFilterShow", "Reverb Filter", Switch, None) = 0.0
            { SpaceDust, [REVERB], EitherWay, Unrouted, Fixed }
            "Switches on the high-pass and low-pass that shape the reverb."
        ReverbFilterHpCutoff("reverbFilterHPCutoff", "Reverb HP Cutoff", CUTOFF, Hertz) = 100.0
            { SpaceDust, [REVERB, On(ReverbFilterShow)], EitherWay, Shared(52), by_ratio(Detail, 0.0, 0.4, (50.0, 600.0)) }
            "Removes lows from the reverb; raise it against mud."
        ReverbFilterHpResonance("reverbFilterHPResonance", "Reverb HP Res", UNIPOLAR, Fraction) = 0.3
            { SpaceDust, [REVERB, REVERB_TONE], EitherWay, Shared(53), Fixed }
            "Peak at the high-pass on the reverb (flat near 0.12); it also drives the warm saturation."
        ReverbFilterLpCutoff("reverbFilterLPCutoff", "Reverb LP Cutoff", CUTOFF, Hertz) = 8000.0
            { SpaceDust, [REVERB, On(ReverbFilterShow)], EitherWay, Shared(54), by_ratio(Detail, 0.0, 0.4, (1_500.0, 12_000.0)) }
            "Removes highs from the reverb; lower is darker and further away."
        ReverbFilterLpResonance("reverbFilterLPResonance", "Reverb LP Res", UNIPOLAR, Fraction) = 0.3
            { SpaceDust, [REVERB, REVERB_TONE], EitherWay, Shared(55), Fixed }
            "Peak at the low-pass on the reverb (flat near 0.12); it also drives the warm saturation."
        ReverbFilterWarmSaturation("reverbFilterWarmSaturation", "Reverb Warm Sat", Switch, None) = 0.0
            { SpaceDust, [REVERB], EitherWay, Unrouted, Fixed }
            "Saturates and boosts the reverb, whether or not the filters are on."
    }
    GrainDelay {
        GrainDelayEnabled("grainDelayEnabled", "Grain Delay On", Switch, None) = 0.0
            { SpaceDust, [], EitherWay, Unrouted, Block }
            "Adds echoes made of short grains, for shimmer and texture."
            + "granular, shimmer"
        GrainDelayTime("grainDelayTime", "Grain Delay Time", skewed(20.0, 2000.0, 1.0, 0.3), Milliseconds) = 200.0
            { SpaceDust, [GRAINS], EitherWay, Shared(56), by_ratio(Detail, 0.0, 0.15, (60.0, 600.0)) }
            "How far back the grains are taken from."
        GrainDelaySize("grainDelaySize", "Grain Size", skewed(10.0, 500.0, 1.0, 0.4), Milliseconds) = 50.0
            { SpaceDust, [GRAINS], EitherWay, Shared(57), Fixed }
            "Length of a grain; short buzzes, long is smooth."
        GrainDelayDensity("grainDelayDensity", "Grain Density", linear(1.0, 8.0, 0.1), Count) = 1.0
            { SpaceDust, [GRAINS], EitherWay, Shared(58), Fixed }
            "How many grains overlap: 1 pulses, more is smoother and louder."
        GrainDelayPitch("grainDelayPitch", "Grain Pitch", linear(-12.0, 12.0, 0.1), Semitones) = 0.0
            { SpaceDust, [GRAINS], EitherWay, Shared(59), Fixed }
            "Transposes the grains, again on each repeat; 12 with feedback is a shimmer."
        GrainDelayJitter("grainDelayJitter", "Grain Jitter", PERCENTAGE, Percent) = 0.0
            { SpaceDust, [GRAINS], EitherWay, Shared(60), Fixed }
            "Scatters the grains' timing, pitch and position into a cloud."
        GrainDelayDecay("grainDelayDecay", "Grain Decay", linear(0.0, 150.0, 0.1), Percent) = 0.0
            { SpaceDust, [GRAINS], EitherWay, Shared(61), by_step(Detail, 15.0, (0.0, 100.0)) }
            "Feedback of the grains; near the top with warm saturation they sustain for ever."
        GrainDelayMix("grainDelayMix", "Grain Mix", PERCENTAGE, Percent) = 50.0
            { SpaceDust, [GRAINS], EitherWay, Shared(62), by_ratio(Detail, 2.0, 0.3, (10.0, 60.0)) }
            "Balance of the grains against the direct sound."
        GrainDelayPingPong("grainDelayPingPong", "Grain Ping-Pong", Switch, None) = 0.0
            { SpaceDust, [GRAINS], EitherWay, Unrouted, Fixed }
            "Sends grains hard left and hard right by turns."
        GrainDelayFilterShow("grainDelayFilterShow", "Grain Filter", Switch, None) = 0.0
            { SpaceDust, [GRAINS], EitherWay, Unrouted, Fixed }
            "Switches on the high-pass and low-pass that shape the grains."
        GrainDelayFilterHpCutoff("grainDelayFilterHPCutoff", "Grain HP Cutoff", skewed(20.0, 20000.0, 1.0, 0.25), Hertz) = 100.0
            { SpaceDust, [GRAINS, On(GrainDelayFilterShow)], EitherWay, Shared(63), Fixed }
            "Removes lows from the grains; raise it against mud."
        GrainDelayFilterHpResonance("grainDelayFilterHPResonance", "Grain HP Res", UNIPOLAR, Fraction) = 0.5
            { SpaceDust, [GRAINS, GRAIN_TONE], EitherWay, Shared(64), Fixed }
            "Peak at the high-pass on the grains (flat near 0.12); it also drives the warm saturation."
        GrainDelayFilterLpCutoff("grainDelayFilterLPCutoff", "Grain LP Cutoff", skewed(20.0, 20000.0, 1.0, 0.25), Hertz) = 4000.0
            { SpaceDust, [GRAINS, On(GrainDelayFilterShow)], EitherWay, Shared(65), Fixed }
            "Removes highs from the grains; lower is darker and further away."
        GrainDelayFilterLpResonance("grainDelayFilterLPResonance", "Grain LP Res", UNIPOLAR, Fraction) = 0.5
            { SpaceDust, [GRAINS, GRAIN_TONE], EitherWay, Shared(66), Fixed }
            "Peak at the low-pass on the grains (flat near 0.12); it also drives the warm saturation."
        GrainDelayFilterWarmSaturation("grainDelayFilterWarmSaturation", "Grain Warm Sat", Switch, None) = 0.0
            { SpaceDust, [GRAINS], EitherWay, Unrouted, Fixed }
            "Saturates and boosts the grains, whether or not the filters are on."
    }
    Phaser {
        PhaserEnabled("phaserEnabled", "Phaser On", Switch, None) = 0.0
            { SpaceDust, [], EitherWay, Unrouted, Block }
            "Sweeps notches through the sound, and saturates it a little."
        PhaserRate("phaserRate", "Phaser Rate", skewed(0.05, 200.0, 0.01, 0.35), Hertz) = 1.0
            { SpaceDust, [PHASER, Raised(PhaserDepth)], EitherWay, Shared(67), by_ratio(Detail, 0.1, 0.05, (0.05, 4.0)) }
            "Speed of the phaser's sweep."
        PhaserDepth("phaserDepth", "Phaser Depth", UNIPOLAR, Fraction) = 0.7
            { SpaceDust, [PHASER], EitherWay, Shared(68), by_step(Detail, 0.15, (0.3, 1.0)) }
            "Range of the phaser's sweep."
        PhaserCentre("phaserCentre", "Phaser Center", skewed(50.0, 2000.0, 1.0, 0.35), Hertz) = 400.0
            { SpaceDust, [PHASER], EitherWay, Shared(69), by_ratio(Detail, 0.0, 0.2, (200.0, 1_600.0)) }
            "Frequency that the phaser sweeps around."
        PhaserFeedback("phaserFeedback", "Phaser Feedback", BIPOLAR, Fraction) = 0.0
            { SpaceDust, [PHASER], EitherWay, Shared(70), by_step(Detail, 0.15, (-0.3, 0.6)) }
            "Sharpens the phaser's peaks; negative sounds hollower."
        PhaserStages("phaserStages", "Phaser Stages", menu::<menus::PhaserStages>(), None) = 0.0
            { SpaceDust, [PHASER], EitherWay, Unrouted, Fixed }
            "Four stages make two notches, six make three."
        PhaserStereoOffset("phaserStereoOffset", "Phaser Width", UNIPOLAR, Fraction) = 0.5
            { SpaceDust, [PHASER, Raised(PhaserDepth)], EitherWay, Shared(71), by_step(Detail, 0.12, (0.0, 1.0)) }
            "Puts the right side's sweep out of step with the left, for width."
        PhaserVintageMode("phaserVintageMode", "Phaser Vintage", Switch, None) = 0.0
            { SpaceDust, [PHASER, Raised(PhaserDepth)], EitherWay, Unrouted, Fixed }
            "Sweeps with a rounded triangle that lingers at the top."
        PhaserMix("phaserMix", "Phaser Mix", UNIPOLAR, Fraction) = 0.5
            { SpaceDust, [PHASER], EitherWay, Shared(72), by_step(Detail, 0.08, (0.15, 0.55)) }
            "Balance of the phaser against the direct sound; the notches are deepest at half."
        PhaserScriptMode("phaserScriptMode", "Phaser Script", Switch, None) = 1.0
            { SpaceDust, [Closed], Never, Unrouted, Fixed }
            "Kept for Space Dust's files: the phaser ignores it."
    }
    Flanger {
        FlangerEnabled("flangerEnabled", "Flanger On", Switch, None) = 0.0
            { SpaceDust, [], EitherWay, Unrouted, Block }
            "Mixes in a short moving delay: a jet sweep, or a chorus at low depth."
        FlangerRate("flangerRate", "Flanger Rate", skewed(0.05, 200.0, 0.01, 0.35), Hertz) = 0.5
            { SpaceDust, [FLANGER, Raised(FlangerDepth)], EitherWay, Shared(73), by_ratio(Detail, 0.1, 0.04, (0.05, 3.0)) }
            "Speed of the flanger's sweep."
        FlangerDepth("flangerDepth", "Flanger Depth", UNIPOLAR, Fraction) = 0.5
            { SpaceDust, [FLANGER], EitherWay, Shared(74), by_step(Detail, 0.04, (0.05, 0.8)) }
            "Range of the flanger's sweep; above 0.2 it rests at the top for part of each cycle."
        FlangerFeedback("flangerFeedback", "Flanger Feedback", BIPOLAR, Fraction) = 0.0
            { SpaceDust, [FLANGER], EitherWay, Shared(75), by_step(Detail, 0.15, (-0.4, 0.5)) }
            "Makes the flanger ring and sound metallic; negative sounds hollower."
        FlangerWidth("flangerWidth", "Flanger Width", UNIPOLAR, Fraction) = 0.5
            { SpaceDust, [FLANGER, Raised(FlangerDepth)], EitherWay, Shared(76), by_step(Detail, 0.1, (0.0, 1.0)) }
            "Puts the right side's sweep out of step with the left, for width."
        FlangerMix("flangerMix", "Flanger Mix", UNIPOLAR, Fraction) = 0.5
            { SpaceDust, [FLANGER], EitherWay, Shared(77), by_step(Detail, 0.08, (0.1, 0.5)) }
            "Balance of the flanger against the direct sound; it is deepest at half."
    }
    BitCrusher {
        BitCrusherEnabled("bitCrusherEnabled", "Bit Crusher On", Switch, None) = 0.0
            { SpaceDust, [], EitherWay, Unrouted, Block }
            "Degrades the sound with fewer bits and a lower sample rate."
            + "8-bit, downsample, decimator"
        BitCrusherAmount("bitCrusherAmount", "Bit Crusher Amount", UNIPOLAR, Fraction) = 0.5
            { SpaceDust, [CRUSHER], EitherWay, Shared(78), by_step(Detail, 0.05, (0.3, 0.85)) }
            "Takes the sound from 12 bits down to 1, adding fizz and then buzz."
        BitCrusherRate("bitCrusherRate", "Bit Crusher Rate", UNIPOLAR, Fraction) = 0.0
            { SpaceDust, [CRUSHER], EitherWay, Shared(79), Fixed }
            "Sample-rate reduction, which runs backwards: off at 0, harshest at 0.01 (1.1 kHz), mildest at 1."
        BitCrusherMix("bitCrusherMix", "Bit Crusher Mix", UNIPOLAR, Fraction) = 0.5
            { SpaceDust, [CRUSHER], EitherWay, Shared(80), by_ratio(Detail, 0.04, 0.3, (0.1, 1.0)) }
            "Balance of the crushed sound against the clean one."
        BitCrusherPostEffect("bitCrusherPostEffect", "Bit Crusher Post", Switch, None) = 1.0
            { SpaceDust, [CRUSHER], EitherWay, Unrouted, Fixed }
            "On, it crushes echoes and reverb too; off, it comes before them."
    }
    TranceGate {
        TranceGateEnabled("tranceGateEnabled", "Trance Gate On", Switch, None) = 0.0
            { SpaceDust, [], EitherWay, Unrouted, Block }
            "Chops the sound into a rhythm."
            + "stutter, chop"
        TranceGateSteps("tranceGateSteps", "Gate Steps", menu::<menus::GateSteps>(), None) = 1.0
            { SpaceDust, [TRANCE_GATE], EitherWay, Unrouted, Fixed }
            "How many steps share the pattern's length, so more steps are faster."
        TranceGateRate("tranceGateRate", "Gate Rate", linear(0.0, 12.0, 0.01), GateRate) = 4.0
            { SpaceDust, [TRANCE_GATE], EitherWay, Shared(81), Fixed }
            "Length of the whole pattern, not of a step: 0.1 to 20 a second, or a note value when synced."
        TranceGateSync("tranceGateSync", "Gate Sync", Switch, None) = 1.0
            { SpaceDust, [TRANCE_GATE], EitherWay, Unrouted, Fixed }
            "Locks the pattern to the song's tempo and position."
        TranceGateAttack("tranceGateAttack", "Gate Attack", skewed(0.1, 50.0, 0.1, 0.4), Milliseconds) = 2.0
            { SpaceDust, [TRANCE_GATE], EitherWay, Shared(82), Fixed }
            "How softly a step opens."
        TranceGateRelease("tranceGateRelease", "Gate Release", skewed(0.1, 50.0, 0.1, 0.4), Milliseconds) = 5.0
            { SpaceDust, [TRANCE_GATE], EitherWay, Shared(83), Fixed }
            "How softly a step closes."
        TranceGateMix("tranceGateMix", "Gate Mix", UNIPOLAR, Fraction) = 1.0
            { SpaceDust, [TRANCE_GATE], EitherWay, Shared(84), by_step(Detail, 0.08, (0.4, 1.0)) }
            "How far closed steps are turned down."
        TranceGatePostEffect("tranceGatePostEffect", "Trance Gate Post", Switch, None) = 1.0
            { SpaceDust, [TRANCE_GATE], EitherWay, Unrouted, Fixed }
            "On, it chops echoes and reverb too; off, they fill the gaps."
        TranceGateStep1("tranceGateStep1", "Step 1", Switch, None) = 1.0
            { SpaceDust, [TRANCE_GATE], EitherWay, Unrouted, Fixed }
            "Lets the sound through on step 1."
        TranceGateStep2("tranceGateStep2", "Step 2", Switch, None) = 0.0
            { SpaceDust, [TRANCE_GATE], EitherWay, Unrouted, Fixed }
            "Lets the sound through on step 2."
        TranceGateStep3("tranceGateStep3", "Step 3", Switch, None) = 1.0
            { SpaceDust, [TRANCE_GATE], EitherWay, Unrouted, Fixed }
            "Lets the sound through on step 3."
        TranceGateStep4("tranceGateStep4", "Step 4", Switch, None) = 0.0
            { SpaceDust, [TRANCE_GATE], EitherWay, Unrouted, Fixed }
            "Lets the sound through on step 4."
        TranceGateStep5("tranceGateStep5", "Step 5", Switch, None) = 1.0
            { SpaceDust, [TRANCE_GATE, HAS_8_STEPS], EitherWay, Unrouted, Fixed }
            "Lets the sound through on step 5."
        TranceGateStep6("tranceGateStep6", "Step 6", Switch, None) = 0.0
            { SpaceDust, [TRANCE_GATE, HAS_8_STEPS], EitherWay, Unrouted, Fixed }
            "Lets the sound through on step 6."
        TranceGateStep7("tranceGateStep7", "Step 7", Switch, None) = 1.0
            { SpaceDust, [TRANCE_GATE, HAS_8_STEPS], EitherWay, Unrouted, Fixed }
            "Lets the sound through on step 7."
        TranceGateStep8("tranceGateStep8", "Step 8", Switch, None) = 0.0
            { SpaceDust, [TRANCE_GATE, HAS_8_STEPS], EitherWay, Unrouted, Fixed }
            "Lets the sound through on step 8."
        TranceGateStep9("tranceGateStep9", "Step 9", Switch, None) = 1.0
            { SpaceDust, [TRANCE_GATE, HAS_16_STEPS], EitherWay, Unrouted, Fixed }
            "Lets the sound through on step 9."
        TranceGateStep10("tranceGateStep10", "Step 10", Switch, None) = 0.0
            { SpaceDust, [TRANCE_GATE, HAS_16_STEPS], EitherWay, Unrouted, Fixed }
            "Lets the sound through on step 10."
        TranceGateStep11("tranceGateStep11", "Step 11", Switch, None) = 1.0
            { SpaceDust, [TRANCE_GATE, HAS_16_STEPS], EitherWay, Unrouted, Fixed }
            "Lets the sound through on step 11."
        TranceGateStep12("tranceGateStep12", "Step 12", Switch, None) = 0.0
            { SpaceDust, [TRANCE_GATE, HAS_16_STEPS], EitherWay, Unrouted, Fixed }
            "Lets the sound through on step 12."
        TranceGateStep13("tranceGateStep13", "Step 13", Switch, None) = 1.0
            { SpaceDust, [TRANCE_GATE, HAS_16_STEPS], EitherWay, Unrouted, Fixed }
            "Lets the sound through on step 13."
        TranceGateStep14("tranceGateStep14", "Step 14", Switch, None) = 0.0
            { SpaceDust, [TRANCE_GATE, HAS_16_STEPS], EitherWay, Unrouted, Fixed }
            "Lets the sound through on step 14."
        TranceGateStep15("tranceGateStep15", "Step 15", Switch, None) = 1.0
            { SpaceDust, [TRANCE_GATE, HAS_16_STEPS], EitherWay, Unrouted, Fixed }
            "Lets the sound through on step 15."
        TranceGateStep16("tranceGateStep16", "Step 16", Switch, None) = 0.0
            { SpaceDust, [TRANCE_GATE, HAS_16_STEPS], EitherWay, Unrouted, Fixed }
            "Lets the sound through on step 16."
    }
    Compressor {
        CompressorEnabled("compressorEnabled", "Compressor On", Switch, None) = 0.0
            { SpaceDust, [], EitherWay, Unrouted, Block }
            "Evens out the level, for density or punch."
        CompressorType("compressorType", "Compressor Type", menu::<menus::CompressorType>(), None) = 0.0
            { SpaceDust, [COMPRESSOR], EitherWay, Unrouted, Fixed }
            "Compressor 1 is clean, Compressor 2 fast and gritty, Compressor 3 slow and soft; the last two also saturate."
        CompressorThreshold("compressorThreshold", "Compressor Threshold", linear(-60.0, 0.0, 0.1), Decibels) = -12.0
            { SpaceDust, [COMPRESSOR], EitherWay, Shared(85), by_step(Detail, 3.0, (-36.0, -8.0)) }
            "Level above which the sound is turned down; lower squeezes more."
        CompressorRatio("compressorRatio", "Compressor Ratio", skewed(1.0, 20.0, 0.1, 0.5), Ratio) = 4.0
            { SpaceDust, [COMPRESSOR], EitherWay, Shared(86), by_ratio(Detail, 0.0, 0.3, (2.0, 8.0)) }
            "How hard the sound is turned down above the threshold."
        CompressorAttack("compressorAttack", "Compressor Attack", skewed(0.1, 80.0, 0.01, 0.248303), Milliseconds) = 3.0
            { SpaceDust, [COMPRESSOR], EitherWay, Shared(87), Fixed }
            "How fast the compressor reacts; slower lets the start of a note punch through."
        CompressorRelease("compressorRelease", "Compressor Release", skewed(5.0, 1200.0, 0.1, 0.273752), Milliseconds) = 100.0
            { SpaceDust, [COMPRESSOR, Off(CompressorAutoRelease)], EitherWay, Shared(88), Fixed }
            "How fast the level comes back; short pumps."
        CompressorAutoRelease("compressorAutoRelease", "Compressor Auto Release", Switch, None) = 0.0
            { SpaceDust, [COMPRESSOR], EitherWay, Unrouted, Fixed }
            "Releases slowly after heavy compression and quickly after light."
        CompressorMakeup("compressorMakeup", "Compressor Makeup", linear(0.0, 24.0, 0.1), Decibels) = 0.0
            { SpaceDust, [COMPRESSOR], EitherWay, Shared(89), by_step(Detail, 2.0, (2.0, 18.0)) }
            "Gain after compression, which also drives every saturator that follows."
        CompressorSoftClip("compressorSoftClip", "Compressor Soft Clip", Switch, None) = 0.0
            { SpaceDust, [COMPRESSOR], EitherWay, Unrouted, Fixed }
            "Rounds off the compressor's peaks, and adds 1.6 dB."
        CompressorMix("compressorMix", "Compressor Mix", UNIPOLAR, Fraction) = 1.0
            { SpaceDust, [COMPRESSOR], EitherWay, Shared(90), Fixed }
            "Balance of the compressed sound against the untouched one."
    }
    SoftClipper {
        SoftClipperEnabled("softClipperEnabled", "Soft Clipper On", Switch, None) = 0.0
            { SpaceDust, [], EitherWay, Unrouted, Block }
            "Distorts the sound after the filters, so it adds brightness that the cutoff cannot remove."
            + "distortion, overdrive, saturation"
        SoftClipperMode("softClipperMode", "Soft Clipper Mode", menu::<menus::ClipperCurve>(), None) = 0.0
            { SpaceDust, [CLIPPER], EitherWay, Unrouted, Fixed }
            "Smooth is round, Crisp hard, Tube and Guitar add even harmonics, and Tape is dark and folds back."
        SoftClipperDrive("softClipperDrive", "Soft Clipper Drive", UNIPOLAR, Fraction) = 0.35
            { SpaceDust, [CLIPPER], EitherWay, Shared(91), by_step(Core, 0.1, (0.1, 1.0)) }
            "Gain into the clipper: dirtier and louder."
        SoftClipperKnee("softClipperKnee", "Soft Clipper Knee", UNIPOLAR, Fraction) = 0.67
            { SpaceDust, [CLIPPER], EitherWay, Shared(92), Fixed }
            "Mostly turns the clipper's input down, so higher is cleaner and quieter."
        SoftClipperOversample("softClipperOversample", "Soft Clipper Oversample", menu::<menus::Oversampling>(), None) = 1.0
            { SpaceDust, [CLIPPER], EitherWay, Unrouted, Fixed }
            "Higher rates alias less and cost more."
        SoftClipperMix("softClipperMix", "Soft Clipper Mix", UNIPOLAR, Fraction) = 1.0
            { SpaceDust, [CLIPPER], EitherWay, Shared(93), Fixed }
            "Balance of the clipped sound against the clean one; part way it also dips the treble."
    }
    LoFi {
        LofiEnabled("lofiEnabled", "Lo-Fi On", Switch, None) = 0.0
            { SpaceDust, [], EitherWay, Unrouted, Block }
            "Ages the sound, and lets analog drift act."
        LofiAmount("lofiAmount", "Lo-Fi Amount", UNIPOLAR, Fraction) = 0.0
            { SpaceDust, [On(LofiEnabled)], EitherWay, Shared(94), by_step(Detail, 0.06, (0.02, 0.6)) }
            "Duller, more saturated and up to 11 dB louder, with hiss from 0.1 and grit from 0.3."
        AnalogDrift("analogDrift", "Analog Drift", UNIPOLAR, Fraction) = 0.0
            { SpaceDust, [On(LofiEnabled)], EitherWay, PerVoice(95), Fixed }
            "Gives each note its own slight detuning (up to 12 cents) and cutoff."
            + "analogue, slop"
    }
    Equalizer {
        FinalEqEnabled("finalEQEnabled", "Final EQ On", Switch, None) = 0.0
            { SpaceDust, [], EitherWay, Unrouted, Fixed }
            "Switches on the five-band EQ that follows every other effect."
            + "equaliser, equalizer"
        FinalEqB1Freq("finalEQB1Freq", "EQ B1 Freq", skewed(20.0, 20000.0, 1.0, 0.2), Hertz) = 80.0
            { SpaceDust, [On(FinalEqEnabled), Raised(FinalEqB1Gain)], EitherWay, Shared(96), by_ratio(Equalizer, 0.0, 0.15, (50.0, 200.0)) }
            "Corner of EQ band 1, the low shelf."
        FinalEqB1Gain("finalEQB1Gain", "EQ B1 Gain", linear(-15.0, 15.0, 0.01), Decibels) = 0.0
            { SpaceDust, [On(FinalEqEnabled)], EitherWay, Shared(97), by_step(Equalizer, 1.5, (0.0, 0.0)) }
            "Boosts or cuts EQ band 1, the low shelf."
        FinalEqB1Q("finalEQB1Q", "EQ B1 Q", skewed(0.1, 10.0, 0.01, 0.3), Q) = 0.71
            { SpaceDust, [On(FinalEqEnabled), Raised(FinalEqB1Gain)], EitherWay, Shared(98), Fixed }
            "Steepness of EQ band 1; above 0.71 the shelf overshoots."
        FinalEqB2Freq("finalEQB2Freq", "EQ B2 Freq", skewed(20.0, 20000.0, 1.0, 0.2), Hertz) = 250.0
            { SpaceDust, [On(FinalEqEnabled), Raised(FinalEqB2Gain)], EitherWay, Shared(99), by_ratio(Equalizer, 0.0, 0.15, (120.0, 500.0)) }
            "Centre of EQ band 2, a bell."
        FinalEqB2Gain("finalEQB2Gain", "EQ B2 Gain", linear(-15.0, 15.0, 0.01), Decibels) = 0.0
            { SpaceDust, [On(FinalEqEnabled)], EitherWay, Shared(100), by_step(Equalizer, 1.5, (0.0, 0.0)) }
            "Boosts or cuts EQ band 2, a bell."
        FinalEqB2Q("finalEQB2Q", "EQ B2 Q", skewed(0.1, 10.0, 0.01, 0.3), Q) = 1.0
            { SpaceDust, [On(FinalEqEnabled), Raised(FinalEqB2Gain)], EitherWay, Shared(101), BELL_Q_SEARCH }
            "Width of EQ band 2; higher is narrower."
        FinalEqB3Freq("finalEQB3Freq", "EQ B3 Freq", skewed(20.0, 20000.0, 1.0, 0.2), Hertz) = 1000.0
            { SpaceDust, [On(FinalEqEnabled), Raised(FinalEqB3Gain)], EitherWay, Shared(102), by_ratio(Equalizer, 0.0, 0.15, (500.0, 2_000.0)) }
            "Centre of EQ band 3, a bell."
        FinalEqB3Gain("finalEQB3Gain", "EQ B3 Gain", linear(-15.0, 15.0, 0.01), Decibels) = 0.0
            { SpaceDust, [On(FinalEqEnabled)], EitherWay, Shared(103), by_step(Equalizer, 1.5, (0.0, 0.0)) }
            "Boosts or cuts EQ band 3, a bell."
        FinalEqB3Q("finalEQB3Q", "EQ B3 Q", skewed(0.1, 10.0, 0.01, 0.3), Q) = 1.0
            { SpaceDust, [On(FinalEqEnabled), Raised(FinalEqB3Gain)], EitherWay, Shared(104), BELL_Q_SEARCH }
            "Width of EQ band 3; higher is narrower."
        FinalEqB4Freq("finalEQB4Freq", "EQ B4 Freq", skewed(20.0, 20000.0, 1.0, 0.2), Hertz) = 4000.0
            { SpaceDust, [On(FinalEqEnabled), Raised(FinalEqB4Gain)], EitherWay, Shared(105), by_ratio(Equalizer, 0.0, 0.15, (2_000.0, 7_000.0)) }
            "Centre of EQ band 4, a bell."
        FinalEqB4Gain("finalEQB4Gain", "EQ B4 Gain", linear(-15.0, 15.0, 0.01), Decibels) = 0.0
            { SpaceDust, [On(FinalEqEnabled)], EitherWay, Shared(106), by_step(Equalizer, 1.5, (0.0, 0.0)) }
            "Boosts or cuts EQ band 4, a bell."
        FinalEqB4Q("finalEQB4Q", "EQ B4 Q", skewed(0.1, 10.0, 0.01, 0.3), Q) = 1.0
            { SpaceDust, [On(FinalEqEnabled), Raised(FinalEqB4Gain)], EitherWay, Shared(107), BELL_Q_SEARCH }
            "Width of EQ band 4; higher is narrower."
        FinalEqB5Freq("finalEQB5Freq", "EQ B5 Freq", skewed(20.0, 20000.0, 1.0, 0.2), Hertz) = 10000.0
            { SpaceDust, [On(FinalEqEnabled), Raised(FinalEqB5Gain)], EitherWay, Shared(108), by_ratio(Equalizer, 0.0, 0.15, (4_000.0, 14_000.0)) }
            "Corner of EQ band 5, the high shelf."
        FinalEqB5Gain("finalEQB5Gain", "EQ B5 Gain", linear(-15.0, 15.0, 0.01), Decibels) = 0.0
            { SpaceDust, [On(FinalEqEnabled)], EitherWay, Shared(109), by_step(Equalizer, 1.5, (0.0, 0.0)) }
            "Boosts or cuts EQ band 5, the high shelf."
        FinalEqB5Q("finalEQB5Q", "EQ B5 Q", skewed(0.1, 10.0, 0.01, 0.3), Q) = 0.71
            { SpaceDust, [On(FinalEqEnabled), Raised(FinalEqB5Gain)], EitherWay, Shared(110), Fixed }
            "Steepness of EQ band 5; above 0.71 the shelf overshoots."
    }
    Master {
        MasterVolume("masterVolume", "Master Volume", linear(0.0, 2.0, 0.01), Gain) = 0.7
            { SpaceDust, [], WhenRaised, Shared(111), Fixed }
            "Output level; it comes last, so it never changes the tone."
            + "gain, loudness"
    }
    // Rows are only ever appended, so that each keeps its index. A section may therefore come again.
    Oscillators {
        Osc1UnisonVoices("osc1UnisonVoices", "Osc 1 Unison", linear(1.0, 16.0, 1.0), Count) = 1.0
            { Ours, [OSC_1], EitherWay, Unrouted, Fixed }
            "How many copies of oscillator 1 play, evenly spaced in pitch; their sum keeps its loudness."
            + "supersaw, hypersaw, stack, hoover"
        Osc1UnisonDetune("osc1UnisonDetune", "Osc 1 Unison Detune", UNIPOLAR, Fraction) = 0.0
            { Ours, [OSC_1, UNISON_1], EitherWay, PerVoice(112), by_ratio(Detail, 0.03, 0.2, (0.08, 0.7)) }
            "Tunes oscillator 1's copies apart; at 100% the outer ones are 50 cents off."
            + "supersaw"
        Osc1UnisonWidth("osc1UnisonWidth", "Osc 1 Unison Width", UNIPOLAR, Fraction) = 0.0
            { Ours, [OSC_1, UNISON_1], EitherWay, PerVoice(113), by_step(Detail, 0.15, (0.0, 1.0)) }
            "Pans oscillator 1's copies apart, the flat ones left and the sharp ones right."
            + "supersaw, stereo spread"
        Osc1UnisonPhase("osc1UnisonPhase", "Osc 1 Unison Phase", UNIPOLAR, Fraction) = 0.0
            { Ours, [OSC_1], EitherWay, Unrouted, by_step(Detail, 0.05, (0.0, 1.0)) }
            "How much of a cycle the start of each of oscillator 1's copies is random; at 0 a stack starts with a zap."
            + "supersaw, random phase, free-running"
        Osc1Sync("osc1Sync", "Osc 1 Sync", FINE_UNIPOLAR, Fraction) = 0.0
            { Ours, [OSC_1], EitherWay, PerVoice(114), by_step(Detail, 0.02, (0.03, 0.7)) }
            "Hard sync: oscillator 1 runs up to 8 times as fast and restarts at the note's period, for a tearing formant."
            + "hard sync, oscillator sync"
        Osc1PulseWidth("osc1PulseWidth", "Osc 1 Pulse Width", linear(1.0, 99.0, 0.1), Percent) = 50.0
            { Ours, [OSC_1, SQUARE_1], EitherWay, PerVoice(115), by_step(Detail, 2.5, (8.0, 50.0)) }
            "Duty of oscillator 1's Square: hollow at 50%, thin and reedy towards either end."
            + "pwm, pulse width modulation, duty cycle, chiptune"
        Osc2UnisonVoices("osc2UnisonVoices", "Osc 2 Unison", linear(1.0, 16.0, 1.0), Count) = 1.0
            { Ours, [OSC_2], EitherWay, Unrouted, Fixed }
            "How many copies of oscillator 2 play, evenly spaced in pitch; their sum keeps its loudness."
            + "supersaw, hypersaw, stack, hoover"
        Osc2UnisonDetune("osc2UnisonDetune", "Osc 2 Unison Detune", UNIPOLAR, Fraction) = 0.0
            { Ours, [OSC_2, UNISON_2], EitherWay, PerVoice(116), by_ratio(Detail, 0.03, 0.2, (0.08, 0.7)) }
            "Tunes oscillator 2's copies apart; at 100% the outer ones are 50 cents off."
            + "supersaw"
        Osc2UnisonWidth("osc2UnisonWidth", "Osc 2 Unison Width", UNIPOLAR, Fraction) = 0.0
            { Ours, [OSC_2, UNISON_2], EitherWay, PerVoice(117), by_step(Detail, 0.15, (0.0, 1.0)) }
            "Pans oscillator 2's copies apart, the flat ones left and the sharp ones right."
            + "supersaw, stereo spread"
        Osc2UnisonPhase("osc2UnisonPhase", "Osc 2 Unison Phase", UNIPOLAR, Fraction) = 0.0
            { Ours, [OSC_2], EitherWay, Unrouted, by_step(Detail, 0.05, (0.0, 1.0)) }
            "How much of a cycle the start of each of oscillator 2's copies is random; at 0 a stack starts with a zap."
            + "supersaw, random phase, free-running"
        Osc2Sync("osc2Sync", "Osc 2 Sync", FINE_UNIPOLAR, Fraction) = 0.0
            { Ours, [OSC_2], EitherWay, PerVoice(118), by_step(Detail, 0.02, (0.03, 0.7)) }
            "Hard sync: oscillator 2 runs up to 8 times as fast and restarts at the note's period, for a tearing formant."
            + "hard sync, oscillator sync"
        Osc2PulseWidth("osc2PulseWidth", "Osc 2 Pulse Width", linear(1.0, 99.0, 0.1), Percent) = 50.0
            { Ours, [OSC_2, SQUARE_2], EitherWay, PerVoice(119), by_step(Detail, 2.5, (8.0, 50.0)) }
            "Duty of oscillator 2's Square: hollow at 50%, thin and reedy towards either end."
            + "pwm, pulse width modulation, duty cycle, chiptune"
        Osc2Ratio("osc2Ratio", "Osc 2 Ratio", skewed(0.25, 16.0, 0.001, 0.4), Count) = 1.0
            { Ours, [OSC_2], EitherWay, PerVoice(120), Fixed }
            "Multiplies oscillator 2's frequency; with FM or ring, whole numbers are harmonic and others ring like metal."
            + "fm ratio, operator, modulator, bell"
        FmAmount("fmAmount", "FM Amount", skewed(0.0, 12.0, 0.01, 0.5), Count) = 0.0
            { Ours, [OSC_1], EitherWay, PerVoice(121), by_ratio(Detail, 0.2, 0.15, (0.3, 5.0)) }
            "Oscillator 2 moves oscillator 1's phase by this many radians, whatever its own level; more is brighter."
            + "frequency modulation, phase modulation, cross-modulation, dx7, index"
        RingLevel("ringLevel", "Ring Level", UNIPOLAR, Gain) = 0.0
            { Ours, [], EitherWay, PerVoice(122), by_ratio(Detail, 0.04, 0.25, (0.1, 1.0)) }
            "Adds the product of the two oscillators, whatever their levels: their sum and difference tones."
            + "ring modulation, ring mod, metallic"
    }
    Filter {
        FilterModel("filterModel", "Filter Model", menu::<menus::FilterModel>(), None) = 0.0
            { OursGrowing, [], EitherWay, Unrouted, Fixed }
            "Classic is Space Dust's 12 dB filter; Steep is a clean 24 dB, Ladder a warm one, and Acid a squelchy low-pass."
            + "24 db, four-pole, 4-pole, slope, moog, transistor ladder, diode ladder, 303, notch, comb"
        FilterDrive("filterDrive", "Filter Drive", linear(0.0, 36.0, 0.1), Decibels) = 0.0
            { Ours, [IS_NOT_CLASSIC], EitherWay, PerVoice(123), by_step(Detail, 3.0, (0.0, 20.0)) }
            "Saturates what goes into any model but Classic, at about the same loudness."
            + "overdrive, saturation"
    }
    FilterEnvelope {
        FilterEnvMode("filterEnvMode", "Filter Env Mode", menu::<menus::FilterEnvMode>(), None) = 0.0
            { Ours, [FILTER_ENV], EitherWay, Unrouted, Fixed }
            "Sweep is Space Dust's; in ADSR the envelope moves the cutoff by up to 8 octaves, and its sustain works."
        FilterEnvAttackFast("filterEnvAttackFast", "Filter Env Fast", Switch, None) = 0.0
            { Ours, [FILTER_ENV], EitherWay, Unrouted, Fixed }
            "Makes the filter envelope's attack take a twentieth of its time."
            + "snappy"
        FilterEnvCurve("filterEnvCurve", "Filter Env Curve", UNIPOLAR, Fraction) = 0.0
            { Ours, [FILTER_ENV], EitherWay, PerVoice(124), by_step(Detail, 0.15, (0.0, 1.0)) }
            "Bends the filter envelope's decay and release from straight lines to exponential."
            + "exponential"
    }
    AmpEnvelope {
        EnvAttackFast("envAttackFast", "Env Fast", Switch, None) = 0.0
            { Ours, [], EitherWay, Unrouted, Fixed }
            "Makes the attack take a twentieth of its time, down to half a millisecond."
            + "snappy, click"
        EnvCurve("envCurve", "Env Curve", UNIPOLAR, Fraction) = 0.0
            { Ours, [], EitherWay, PerVoice(125), by_step(Core, 0.12, (0.0, 1.0)) }
            "Bends the decay and release from straight lines to exponential, as struck and plucked things fade."
            + "exponential"
    }
    ModEnvelope {
        ModEnvDelay("modEnvDelay", "Mod Env Delay", MOD_TIME, Seconds) = 0.0
            { Ours, [Source(RouteSource::ModEnv)], EitherWay, PerVoice(126), Fixed }
            "Time from the start of a note until the mod envelope begins."
        ModEnvAttack("modEnvAttack", "Mod Env Attack", MOD_TIME, Seconds) = 0.0
            { Ours, [Source(RouteSource::ModEnv)], EitherWay, PerVoice(127), by_ratio(Detail, 0.02, 0.35, (0.0, 0.3)) }
            "Time for the mod envelope to reach its peak; many seconds make a riser."
            + "third envelope, riser"
        ModEnvDecay("modEnvDecay", "Mod Env Decay", MOD_TIME, Seconds) = 0.5
            { Ours, [Source(RouteSource::ModEnv), MOD_ENV_FALLS], EitherWay, PerVoice(128), by_ratio(Detail, 0.02, 0.28, (0.05, 3.0)) }
            "Time for the mod envelope to fall from its peak to its sustain level."
        ModEnvSustain("modEnvSustain", "Mod Env Sustain", UNIPOLAR, Fraction) = 0.0
            { Ours, [Source(RouteSource::ModEnv)], EitherWay, PerVoice(129), by_step(Detail, 0.1, (0.0, 0.6)) }
            "Level that the mod envelope holds while the key is down."
        ModEnvRelease("modEnvRelease", "Mod Env Release", MOD_TIME, Seconds) = 0.5
            { Ours, [Source(RouteSource::ModEnv)], EitherWay, PerVoice(130), Fixed }
            "Time for the mod envelope to return to 0 after the key lifts."
        ModEnvCurve("modEnvCurve", "Mod Env Curve", UNIPOLAR, Fraction) = 0.0
            { Ours, [Source(RouteSource::ModEnv)], EitherWay, PerVoice(131), Fixed }
            "Bends the mod envelope's decay and release from straight lines to exponential."
    }
    VoiceLfo1 {
        VoiceLfo1Waveform("voiceLfo1Waveform", "Voice LFO 1 Waveform", menu::<menus::VoiceLfoShape>(), None) = 0.0
            { OursGrowing, [Source(RouteSource::VoiceLfo1)], EitherWay, Unrouted, Fixed }
            "Shape of voice LFO 1; Pump dips at the start of each cycle and recovers, like a sidechain."
            + "sidechain, pumping, ducking, sample and hold, drift"
        VoiceLfo1Rate("voiceLfo1Rate", "Voice LFO 1 Rate", skewed(0.01, 100.0, 0.01, 0.25), Hertz) = 5.0
            { Ours, [Source(RouteSource::VoiceLfo1), VOICE_LFO_1_IS_FREE], EitherWay, PerVoice(132), by_ratio(Detail, 0.1, 0.04, (0.3, 8.0)) }
            "Speed of voice LFO 1, of which each voice has its own."
            + "vibrato"
        VoiceLfo1Sync("voiceLfo1Sync", "Voice LFO 1 Sync", menu::<menus::SyncedCycle>(), None) = 0.0
            { Ours, [Source(RouteSource::VoiceLfo1)], EitherWay, Unrouted, Fixed }
            "Makes the cycle of voice LFO 1 a note value at the song's tempo."
        VoiceLfo1Phase("voiceLfo1Phase", "Voice LFO 1 Phase", linear(0.0, 360.0, 0.1), Degrees) = 0.0
            { Ours, [Source(RouteSource::VoiceLfo1)], EitherWay, PerVoice(133), by_step(Detail, 20.0, (0.0, 360.0)) }
            "Where in its cycle voice LFO 1 starts."
        VoiceLfo1FadeIn("voiceLfo1FadeIn", "Voice LFO 1 Fade In", skewed(0.0, 20.0, 0.001, 0.3), Seconds) = 0.0
            { Ours, [Source(RouteSource::VoiceLfo1)], EitherWay, PerVoice(134), by_ratio(Detail, 0.1, 0.3, (0.0, 1.5)) }
            "Time for voice LFO 1 to reach its full depth in each note."
            + "delayed vibrato"
        VoiceLfo1Retrigger("voiceLfo1Retrigger", "Voice LFO 1 Retrigger", Switch, None) = 1.0
            { Ours, [Source(RouteSource::VoiceLfo1)], EitherWay, Unrouted, Fixed }
            "Restarts voice LFO 1 with its note; off, the voices share one phase, which follows the song when synced."
    }
    VoiceLfo2 {
        VoiceLfo2Waveform("voiceLfo2Waveform", "Voice LFO 2 Waveform", menu::<menus::VoiceLfoShape>(), None) = 0.0
            { OursGrowing, [Source(RouteSource::VoiceLfo2)], EitherWay, Unrouted, Fixed }
            "Shape of voice LFO 2; Pump dips at the start of each cycle and recovers, like a sidechain."
            + "sidechain, pumping, ducking, sample and hold, drift"
        VoiceLfo2Rate("voiceLfo2Rate", "Voice LFO 2 Rate", skewed(0.01, 100.0, 0.01, 0.25), Hertz) = 5.0
            { Ours, [Source(RouteSource::VoiceLfo2), VOICE_LFO_2_IS_FREE], EitherWay, PerVoice(135), by_ratio(Detail, 0.1, 0.04, (0.3, 8.0)) }
            "Speed of voice LFO 2, of which each voice has its own."
            + "vibrato"
        VoiceLfo2Sync("voiceLfo2Sync", "Voice LFO 2 Sync", menu::<menus::SyncedCycle>(), None) = 0.0
            { Ours, [Source(RouteSource::VoiceLfo2)], EitherWay, Unrouted, Fixed }
            "Makes the cycle of voice LFO 2 a note value at the song's tempo."
        VoiceLfo2Phase("voiceLfo2Phase", "Voice LFO 2 Phase", linear(0.0, 360.0, 0.1), Degrees) = 0.0
            { Ours, [Source(RouteSource::VoiceLfo2)], EitherWay, PerVoice(136), by_step(Detail, 20.0, (0.0, 360.0)) }
            "Where in its cycle voice LFO 2 starts."
        VoiceLfo2FadeIn("voiceLfo2FadeIn", "Voice LFO 2 Fade In", skewed(0.0, 20.0, 0.001, 0.3), Seconds) = 0.0
            { Ours, [Source(RouteSource::VoiceLfo2)], EitherWay, PerVoice(137), by_ratio(Detail, 0.1, 0.3, (0.0, 1.5)) }
            "Time for voice LFO 2 to reach its full depth in each note."
            + "delayed vibrato"
        VoiceLfo2Retrigger("voiceLfo2Retrigger", "Voice LFO 2 Retrigger", Switch, None) = 1.0
            { Ours, [Source(RouteSource::VoiceLfo2)], EitherWay, Unrouted, Fixed }
            "Restarts voice LFO 2 with its note; off, the voices share one phase, which follows the song when synced."
    }
    Macros {
        Macro1("macro1", "Macro 1", PERCENTAGE, Percent) = 0.0
            { Ours, [Source(RouteSource::Macro1)], EitherWay, Unrouted, Fixed }
            "A control that moves whatever the routes from Macro 1 lead to; the preset may name it."
        Macro2("macro2", "Macro 2", PERCENTAGE, Percent) = 0.0
            { Ours, [Source(RouteSource::Macro2)], EitherWay, Unrouted, Fixed }
            "A control that moves whatever the routes from Macro 2 lead to; the preset may name it."
        Macro3("macro3", "Macro 3", PERCENTAGE, Percent) = 0.0
            { Ours, [Source(RouteSource::Macro3)], EitherWay, Unrouted, Fixed }
            "A control that moves whatever the routes from Macro 3 lead to; the preset may name it."
        Macro4("macro4", "Macro 4", PERCENTAGE, Percent) = 0.0
            { Ours, [Source(RouteSource::Macro4)], EitherWay, Unrouted, Fixed }
            "A control that moves whatever the routes from Macro 4 lead to; the preset may name it."
    }
    Chorus {
        ChorusEnabled("chorusEnabled", "Chorus On", Switch, None) = 0.0
            { Ours, [], EitherWay, Unrouted, Block }
            "Thickens and widens the sound with copies that drift in pitch."
            + "juno, bbd"
        ChorusMode("chorusMode", "Chorus Mode", menu::<menus::ChorusMode>(), None) = 0.0
            { OursGrowing, [CHORUS], EitherWay, Unrouted, Fixed }
            "Vintage is a bucket-brigade stereo chorus; Ensemble is a string machine's three-phase shimmer."
            + "string ensemble, solina"
        ChorusRate("chorusRate", "Chorus Rate", skewed(0.05, 8.0, 0.01, 0.4), Hertz) = 0.55
            { Ours, [CHORUS, Raised(ChorusDepth)], EitherWay, Shared(138), by_ratio(Detail, 0.1, 0.08, (0.3, 2.0)) }
            "Speed of the chorus's drift."
        ChorusDepth("chorusDepth", "Chorus Depth", UNIPOLAR, Fraction) = 0.6
            { Ours, [CHORUS], EitherWay, Shared(139), by_step(Detail, 0.12, (0.2, 1.0)) }
            "How far the copies drift in pitch."
        ChorusMix("chorusMix", "Chorus Mix", UNIPOLAR, Fraction) = 0.5
            { Ours, [CHORUS], EitherWay, Shared(140), by_step(Detail, 0.08, (0.2, 0.6)) }
            "Balance of the copies against the direct sound; it is thickest at half."
    }
    Hall {
        HallEnabled("hallEnabled", "Hall On", Switch, None) = 0.0
            { Ours, [], EitherWay, Unrouted, Block }
            "Puts the sound in a large, smooth stereo space."
            + "reverb, cathedral, ambience"
        HallDecay("hallDecay", "Hall Decay", skewed(0.2, 60.0, 0.01, 0.25), Seconds) = 2.5
            { Ours, [HALL], EitherWay, Shared(141), by_ratio(Detail, 0.0, 0.2, (0.6, 6.0)) }
            "Time for the hall to fall by 60 dB at 1 kHz."
            + "rt60, reverb time"
        HallPreDelay("hallPreDelay", "Hall Pre-Delay", skewed(0.0, 250.0, 0.1, 0.5), Milliseconds) = 15.0
            { Ours, [HALL], EitherWay, Shared(142), Fixed }
            "Gap before the hall answers, which keeps an attack clear."
        HallSize("hallSize", "Hall Size", UNIPOLAR, Fraction) = 0.6
            { Ours, [HALL], EitherWay, Shared(143), Fixed }
            "Distance between the walls: small is dense at once, large builds up slowly."
        HallDamping("hallDamping", "Hall Damping", UNIPOLAR, Fraction) = 0.4
            { Ours, [HALL], EitherWay, Shared(144), by_step(Detail, 0.15, (0.1, 0.9)) }
            "How much sooner the hall's highs die away; more is darker."
        HallLowCut("hallLowCut", "Hall Low Cut", skewed(20.0, 2000.0, 1.0, 0.35), Hertz) = 100.0
            { Ours, [HALL], EitherWay, Shared(145), Fixed }
            "Keeps lows out of the hall; raise it against mud."
        HallMix("hallMix", "Hall Mix", UNIPOLAR, Fraction) = 0.25
            { Ours, [HALL], EitherWay, Shared(146), by_ratio(Core, 0.03, 0.28, (0.08, 0.5)) }
            "Balance of the hall against the direct sound; it adds no gain."
    }
    Limiter {
        LimiterEnabled("limiterEnabled", "Limiter On", Switch, None) = 0.0
            { Ours, [], EitherWay, Unrouted, Fixed }
            "Holds the peaks under a ceiling, after the master volume and with no latency."
            + "brickwall, maximiser, maximizer"
        LimiterCeiling("limiterCeiling", "Limiter Ceiling", linear(-24.0, 0.0, 0.1), Decibels) = -1.0
            { Ours, [On(LimiterEnabled)], WhenRaised, Unrouted, Fixed }
            "Level that no sample passes."
    }
    Arpeggiator {
        ArpEnabled("arpEnabled", "Arp On", Switch, None) = 0.0
            { Ours, [], EitherWay, Unrouted, Fixed }
            "Plays the held keys in turn, on the host's grid while it plays."
            + "arpeggio, sequence"
        ArpMode("arpMode", "Arp Mode", menu::<menus::ArpMode>(), None) = 0.0
            { OursGrowing, [On(ArpEnabled)], EitherWay, Unrouted, Fixed }
            "Order in which the keys are played; Chord strikes them together."
        ArpRate("arpRate", "Arp Rate", menu::<menus::ArpRate>(), None) = 8.0
            { Ours, [On(ArpEnabled)], EitherWay, Unrouted, Fixed }
            "Length of a step, as a note value."
        ArpOctaves("arpOctaves", "Arp Octaves", linear(1.0, 4.0, 1.0), Count) = 1.0
            { Ours, [On(ArpEnabled)], EitherWay, Unrouted, Fixed }
            "How many octaves the pattern climbs through."
        ArpGate("arpGate", "Arp Gate", linear(5.0, 100.0, 1.0), Percent) = 60.0
            { Ours, [On(ArpEnabled)], EitherWay, Shared(147), Fixed }
            "How much of its step a note lasts; at 100% notes overlap, so that Legato ties and slides them."
        ArpSwing("arpSwing", "Arp Swing", linear(0.0, 100.0, 1.0), Percent) = 0.0
            { Ours, [On(ArpEnabled)], EitherWay, Unrouted, Fixed }
            "Delays every second step, by up to half a step; 67% is a triplet shuffle."
            + "groove"
        ArpLatch("arpLatch", "Arp Latch", Switch, None) = 0.0
            { Ours, [On(ArpEnabled)], EitherWay, Unrouted, Fixed }
            "Keeps the pattern going after the keys lift, until the next chord."
            + "hold"
    }
    Voice {
        MasterTune("masterTune", "Master Tune", linear(400.0, 480.0, 0.01), Hertz) = 440.0
            { Ours, [], EitherWay, Unrouted, Fixed }
            "Frequency of A4."
            + "concert pitch, tuning, 432"
    }
    ;
    // The slots of the routes, whose rows are all alike.
    1 Route1Source Route1Target Route1Amount Route1Via
    2 Route2Source Route2Target Route2Amount Route2Via
    3 Route3Source Route3Target Route3Amount Route3Via
    4 Route4Source Route4Target Route4Amount Route4Via
    5 Route5Source Route5Target Route5Amount Route5Via
    6 Route6Source Route6Target Route6Amount Route6Via
    7 Route7Source Route7Target Route7Amount Route7Via
    8 Route8Source Route8Target Route8Amount Route8Via
    9 Route9Source Route9Target Route9Amount Route9Via
    10 Route10Source Route10Target Route10Amount Route10Via
    11 Route11Source Route11Target Route11Amount Route11Via
    12 Route12Source Route12Target Route12Amount Route12Via
    13 Route13Source Route13Target Route13Amount Route13Via
    14 Route14Source Route14Target Route14Amount Route14Via
    15 Route15Source Route15Target Route15Amount Route15Via
    16 Route16Source Route16Target Route16Amount Route16Via
}
