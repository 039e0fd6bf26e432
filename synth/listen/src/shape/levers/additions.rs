//! The stages that levers bring in, and the levers that take them out again.
//!
//! A patch keeps no record of where its settings came from. But a stage that still has the settings that a lever gave
//! it is taken to be that lever's, and is the first thing to go when a later word asks for the opposite.

use moondust_engine::groups::{EQ_BANDS, EqBandParams, FILTERS, LFOS, MOD_FILTERS, OSCILLATORS};
use moondust_engine::{Param, Param::*};

use super::adjustment::{Adjustment, FLAT_RESONANCE};
use super::motion::wobble_settings;
use super::{Lever, lever};
use crate::audition::lowest_oscillator;
use crate::shape::aim::Aim;
use crate::shape::equalizer::{self, HIGH_SHELF, LOW_SHELF, SHELF_Q};
use crate::shape::figures::{WARM_HZ, low_end_hz};
use crate::shape::gain::{AMPLIFIER, CEILING_DBFS};
use crate::shape::measure::Measure;
use crate::shape::metric::SoundPart;

/// A stage's settings, with its switch first. Its amount is left to the lever.
type StageSettings = [(Param, f32)];

/// Filtered as an engineer would, so that it adds neither mud nor fizz.
pub const REVERB: &StageSettings = &[
    (ReverbEnabled, 1.0),
    (ReverbType, 0.0),
    (ReverbFilterShow, 1.0),
    (ReverbFilterHpCutoff, 150.0),
    (ReverbFilterLpCutoff, 8_000.0),
    (ReverbFilterHpResonance, 0.12),
    (ReverbFilterLpResonance, 0.12),
    (ReverbFilterWarmSaturation, 0.0),
];
pub const HALL: &StageSettings = &[(HallEnabled, 1.0), (HallPreDelay, 22.0), (HallDamping, 0.4), (HallLowCut, 150.0)];
pub const CHORUS: &StageSettings = &[(ChorusEnabled, 1.0), (ChorusMode, 0.0), (ChorusRate, 0.48), (ChorusDepth, 0.6)];
pub const FLANGER_CHORUS: &StageSettings =
    &[(FlangerEnabled, 1.0), (FlangerRate, 0.7), (FlangerDepth, 0.18), (FlangerFeedback, 0.0)];
pub const SLAP_ECHO: &StageSettings = &[
    (DelayEnabled, 1.0),
    (DelaySync, 0.0),
    (DelayRate, 12.0),
    (DelayPingPong, 1.0),
    (DelayDecay, 1.0),
    (DelayFilterShow, 0.0),
    (DelayFilterWarmSaturation, 0.0),
];
/// A mix just short of full tells it from a clipper that came with the sound.
pub const CLIPPER: &StageSettings = &[(SoftClipperEnabled, 1.0), (SoftClipperMix, 0.99), (SoftClipperOversample, 1.0)];
pub const CRUSHER: &StageSettings = &[(BitCrusherEnabled, 1.0), (BitCrusherPostEffect, 1.0)];
pub const LOFI: &StageSettings = &[(LofiEnabled, 1.0), (AnalogDrift, 0.0)];
pub const CLICK: &StageSettings = &[
    (TransientEnabled, 1.0),
    (TransientType, 6.0),
    (TransientLength, 1.0),
    (TransientKaDonk, 0.0),
    (TransientPostEffect, 1.0),
];
pub const PULSE: &StageSettings = &[
    (TranceGateEnabled, 1.0),
    (TranceGateSteps, 0.0),
    (TranceGateSync, 1.0),
    (TranceGateRate, 4.0),
    (TranceGateAttack, 50.0),
    (TranceGateRelease, 50.0),
    (TranceGateStep1, 1.0),
    (TranceGateStep2, 0.0),
    (TranceGateStep3, 1.0),
    (TranceGateStep4, 0.0),
];
pub const PEAK_COMPRESSOR: &StageSettings = &[
    (CompressorEnabled, 1.0),
    (CompressorType, 0.0),
    (CompressorRatio, 4.0),
    (CompressorAttack, 0.1),
    (CompressorMix, 1.0),
    (CompressorSoftClip, 0.0),
];
/// The widths that the levers give the EQ's bands.
const LEVER_QS: [f32; 8] = [0.4, 0.5, 0.6, SHELF_Q, 0.8, 0.9, 2.2, 4.0];
pub const UNISON_VOICES: f32 = 3.0;
pub const UNISON_DETUNE: f32 = 0.16;

/// What only kept an earlier word's loudness. It goes whenever the result is as good without it.
pub const HELPERS: [Lever; 2] = [
    lever(0.0, "switching off the make-up gain", |edit| remove(edit, &AMPLIFIER)),
    lever(0.0, "switching off the limiter", |edit| {
        if (CEILING_DBFS - 0.65..CEILING_DBFS + 0.05).contains(&edit.patch[LimiterCeiling]) {
            edit.set(&[(LimiterEnabled, 0.0)]);
        }
    }),
];

const OF_SPACE: [Lever; 6] = [
    lever(0.0, "switching off the hall", |edit| remove(edit, HALL)),
    lever(0.0, "switching off the reverb", |edit| remove(edit, REVERB)),
    lever(0.0, "switching off the chorus", |edit| remove(edit, CHORUS)),
    lever(0.0, "switching off the flanger", |edit| remove(edit, FLANGER_CHORUS)),
    lever(0.0, "switching off the short echo", |edit| remove(edit, SLAP_ECHO)),
    lever(0.0, "switching off the unison", |edit| {
        for oscillator in OSCILLATORS {
            remove_by(
                edit,
                &[(oscillator.unison_voices, UNISON_VOICES), (oscillator.unison_detune, UNISON_DETUNE)],
                1.0,
            );
        }
    }),
];

const OF_DRIVE: [Lever; 3] = [
    lever(0.0, "switching off the clipper", |edit| remove(edit, CLIPPER)),
    lever(0.0, "switching off the crusher", |edit| remove(edit, CRUSHER)),
    lever(0.0, "switching off the lo-fi", |edit| remove(edit, LOFI)),
];

const OF_TONE: [Lever; 4] = [
    lever(0.0, "taking back the EQ's bells", |edit| flatten_placed(edit, &equalizer::BELLS)),
    lever(0.0, "taking back the EQ's shelves", |edit| flatten_placed(edit, &[LOW_SHELF, HIGH_SHELF])),
    lever(0.0, "taking out the extra filter", |edit| {
        for (path, filter) in MOD_FILTERS.iter().zip(&FILTERS[1..]) {
            if edit.is_live(filter.cutoff) && has(edit, &[(filter.key_track, 1.0), (filter.resonance, FLAT_RESONANCE)])
            {
                edit.set(&[(path.show, 0.0), (path.link, 1.0)]);
            }
        }
    }),
    lever(0.0, "switching off the sine at the fundamental", |edit| {
        let lowest = lowest_oscillator(&edit.patch).unwrap_or(f32::NAN);
        remove(edit, &[(SubOscOn, 1.0), (SubOscWaveform, 0.0), (SubOscCoarse, lowest + 12.0)]);
    }),
];

const OF_MOVEMENT: [Lever; 3] = [
    lever(0.0, "switching off LFO 1", |edit| remove(edit, &wobble_settings(LFOS[0]))),
    lever(0.0, "switching off LFO 2", |edit| remove(edit, &wobble_settings(LFOS[1]))),
    lever(0.0, "switching off the gate", |edit| remove(edit, PULSE)),
];

const OF_PUNCH: [Lever; 1] = [lever(0.0, "switching off the click", |edit| remove(edit, CLICK))];
const OF_LOUDNESS: [Lever; 1] = [lever(0.0, "switching off the compressor", |edit| remove(edit, PEAK_COMPRESSOR))];

/// Levers that remove a whole stage, for a full pull.
pub fn taking_back(aim: Aim) -> Vec<Lever> {
    match aim.metric.measure {
        _ if aim.metric.part != SoundPart::Whole => Vec::new(),
        measure if measure.is_tone() => [&OF_TONE[..], &OF_DRIVE[..1]].concat(),
        _ if aim.rises => Vec::new(),
        Measure::Width => OF_SPACE.into(),
        Measure::Space | Measure::Length => OF_SPACE[..2].into(),
        Measure::Dirt => OF_DRIVE.into(),
        Measure::Wobble => OF_MOVEMENT.into(),
        Measure::Punch => [&OF_PUNCH[..], &OF_DRIVE[..1]].concat(),
        Measure::Loudness => OF_LOUDNESS.into(),
        _ => Vec::new(),
    }
}

/// For when flattening those bands would go too far.
pub fn easing_the_equalizer(aim: Aim) -> Option<Lever> {
    aim.metric.measure.is_tone().then_some(lever(0.2, "easing the EQ", |edit| flatten(edit, &EQ_BANDS)))
}

fn has(edit: &Adjustment, settings: &StageSettings) -> bool {
    settings.iter().all(|&(param, value)| edit.patch[param] == value)
}

fn remove(edit: &mut Adjustment, settings: &StageSettings) {
    remove_by(edit, settings, 0.0);
}

/// If the patch has these settings, sets the first of them to `off`.
fn remove_by(edit: &mut Adjustment, settings: &StageSettings, off: f32) {
    if has(edit, settings) {
        edit.set(&[(settings[0].0, off)]);
    }
}

/// Flattens those of these bands that seem to have been placed by a lever.
fn flatten_placed(edit: &mut Adjustment, bands: &[EqBandParams]) {
    let placed: Vec<EqBandParams> = bands.iter().copied().filter(|it| LEVER_QS.contains(&edit.patch[it.q])).collect();
    flatten(edit, &placed);
}

/// Flattens each of these bands that works against the aim.
fn flatten(edit: &mut Adjustment, bands: &[EqBandParams]) {
    for &band in bands {
        // A shelf acts beyond its corner.
        let hz = edit.patch[band.frequency]
            * if band.gain == LOW_SHELF.gain { 0.6 } else { 1.0 }
            * if band.gain == HIGH_SHELF.gain { 1.5 } else { 1.0 };
        if !equalizer::is_idle(&edit.patch, band)
            && edit.aim.sign() * boost_effect(edit, hz) * edit.patch[band.gain] < 0.0
        {
            edit.fade_out(&[band.gain]);
        }
    }
}

/// 1 if a boost at this frequency raises the aim's measure, -1 if it lowers it, and 0 if it is beside the point.
fn boost_effect(edit: &Adjustment, hz: f32) -> f32 {
    let within = |low_hz: f32, high_hz: f32| f32::from((low_hz..high_hz).contains(&hz));
    match edit.aim.metric.measure {
        Measure::Warmth => within(WARM_HZ.start, WARM_HZ.end) - within(1_800.0, f32::MAX),
        Measure::Mud => within(190.0, 520.0) - within(800.0, 1_400.0),
        Measure::Fullness => within(100.0, 520.0) - within(800.0, 1_400.0),
        Measure::Bite => within(1_900.0, 5_200.0),
        Measure::Bass => within(0.0, low_end_hz(edit.sound.lowest_hz)),
        Measure::BandShare | Measure::BandBalance => within(edit.aim.metric.band_hz[0], edit.aim.metric.band_hz[1]),
        _ => within(edit.sound.centroid_hz, f32::MAX),
    }
}
