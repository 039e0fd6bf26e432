//! Levers for the words about the spectrum.

use moondust_engine::Param::*;
use moondust_engine::groups::{DELAY_TONE, REVERB_TONE};
use moondust_engine::menus::FilterMode::{BandPass, HighPass, LowPass};
use moondust_engine::menus::{self, Menu, Waveform};

use super::adjustment::{Adjustment, FLAT_RESONANCE};
use super::colour::{drive, ease_drive};
use super::{Lever, lever};
use crate::audition::{lowest_oscillator, sub_oscillator};
use crate::shape::figures::low_end_hz;

const LOW_MIDS_HZ: f32 = 320.0;
const PRESENCE_HZ: f32 = 3_200.0;

pub const DARKER: &[Lever] = &[
    lever(0.0, "closing the filter", close_filter),
    lever(0.15, "closing the filter and its sweep", |edit| {
        close_filter(edit);
        edit.scale(FilterEnvAmount, -1.5);
    }),
    lever(0.4, "closing the filter and letting it follow the keys", |edit| {
        close_filter(edit);
        edit.track_keys();
    }),
    lever(0.2, "easing the FM and the sync", |edit| edit.fade_out(&[FmAmount, Osc1Sync, Osc2Sync])),
    lever(0.75, "closing a steeper filter", |edit| {
        if edit.patch.chose(FilterModel, menus::FilterModel::Classic) && edit.patch.chose(FilterMode, LowPass) {
            edit.set(&[(FilterModel, menus::FilterModel::Steep.value())]);
            close_filter(edit);
        }
    }),
    lever(0.9, "adding a low-pass filter", |edit| edit.add_filter(LowPass, 6.0 * edit.sound.centroid_hz, -4.0)),
    lever(0.35, "lowering the high-pass filter", |edit| edit.move_filters(HighPass, -4.0)),
    lever(0.45, "turning down the noise", |edit| edit.fade_out(&[NoiseLevel])),
    lever(0.5, "turning down the EQ's high shelf", |edit| edit.turn_high_shelf(-18.0)),
    lever(0.6, "cutting the highs with the EQ", |edit| edit.high_shelf(top_hz(edit), -15.0)),
    lever(0.7, "easing the drive", ease_drive),
    lever(1.4, "changing to a plainer waveform", |edit| {
        let is_rich = |&it: &_| edit.is_live(it) && matches!(edit.patch.menu(it), Waveform::Saw | Waveform::Square);
        if let Some(waveform) = [Osc2Waveform, Osc1Waveform].into_iter().find(is_rich) {
            edit.set(&[(waveform, Waveform::Triangle.value())]);
        }
    }),
    lever(0.8, "cutting the upper mids with the EQ", |edit| edit.bell(1.5 * top_hz(edit), 0.4, -15.0)),
];

pub const BRIGHTER: &[Lever] = &[
    lever(0.0, "opening the filter", open_filter),
    lever(0.15, "opening the filter with a little resonance", |edit| {
        open_filter(edit);
        edit.raise_to(FilterResonance, 0.35);
    }),
    lever(0.5, "turning up the EQ's high shelf", |edit| edit.turn_high_shelf(12.0)),
    lever(0.6, "lifting the highs with the EQ", |edit| edit.high_shelf(top_hz(edit), 15.0)),
    lever(0.8, "lifting the upper mids with the EQ", |edit| edit.bell(1.5 * top_hz(edit), 0.4, 15.0)),
    lever(0.2, "deepening the FM", |edit| edit.scale(FmAmount, 2.0)),
    lever(0.85, "lifting the air with the EQ", |edit| edit.high_shelf(8_000.0, 15.0)),
    lever(0.9, "adding drive", drive),
    lever(1.3, "changing to a richer waveform", richer_waveform),
];

pub const WARMER: &[Lever] = &[
    lever(0.0, "closing the filter a little and lifting the low mids", |edit| {
        close_filter(edit);
        edit.bell(LOW_MIDS_HZ, 0.6, 6.0);
    }),
    lever(0.25, "closing the filter", close_filter),
    lever(0.4, "tilting the EQ from the highs to the low mids", |edit| tilt(edit, 9.0)),
    lever(0.5, "lifting the low mids with the EQ", |edit| edit.bell(LOW_MIDS_HZ, 0.5, 12.0)),
    lever(0.6, "turning down the noise", |edit| edit.fade_out(&[NoiseLevel])),
];

pub const COLDER: &[Lever] = &[
    lever(0.0, "opening the filter a little and thinning the low mids", |edit| {
        open_filter(edit);
        edit.bell(LOW_MIDS_HZ, 0.6, -6.0);
    }),
    lever(0.25, "opening the filter", open_filter),
    lever(0.4, "tilting the EQ from the low mids to the highs", |edit| tilt(edit, -9.0)),
    lever(0.5, "lifting the highs with the EQ", |edit| edit.high_shelf(2_000.0, 15.0)),
    lever(1.3, "changing to a richer waveform", richer_waveform),
];

pub const LESS_MUDDY: &[Lever] = &[
    lever(0.1, "keeping the low mids out of the reverb and delay", |edit| {
        for tone in [REVERB_TONE, DELAY_TONE] {
            edit.bring_in_filters(tone);
            edit.set(&[(tone.high_pass, edit.patch[tone.high_pass].max(120.0))]);
            edit.glide_to(tone.high_pass, edit.patch[tone.high_pass].max(900.0));
        }
        edit.glide_to(HallLowCut, edit.patch[HallLowCut].max(900.0));
    }),
    lever(0.3, "cutting the low mids with the EQ", |edit| edit.bell(LOW_MIDS_HZ, 0.8, -14.0)),
    lever(0.8, "adding a high-pass filter", |edit| edit.add_high_pass(3.5)),
    lever(0.9, "turning down the lower oscillator", |edit| turn_down_oscillator(edit, false)),
    lever(1.0, "turning down the upper oscillator", |edit| turn_down_oscillator(edit, true)),
    lever(0.4, "opening the filter", open_filter),
    lever(0.5, "cutting the low mids with two EQ bands", |edit| low_mids_only(edit, -10.0)),
    lever(0.45, "tilting the EQ from the low mids to the mids", |edit| low_mids_against_mids(edit, -9.0)),
    lever(0.6, "cutting the low mids with three EQ bands", |edit| low_mids_steeply(edit, -9.0)),
    lever(0.7, "raising the high-pass filter", |edit| edit.move_filters(HighPass, 4.0)),
    // Ahead of a clipper it costs no headroom, which the EQ after it does.
    lever(1.1, "adding drive", drive),
    lever(0.7, "lifting the mids with the EQ", |edit| edit.bell(1_300.0, 0.5, 12.0)),
];

pub const MUDDIER: &[Lever] = &[
    lever(0.1, "lowering the high-pass filter", |edit| edit.move_filters(HighPass, -4.0)),
    lever(0.3, "lifting the low mids with the EQ", |edit| edit.bell(LOW_MIDS_HZ, 0.8, 14.0)),
    lever(0.9, "turning down the sub oscillator", |edit| edit.scale(SubOscLevel, -1.8)),
    lever(1.0, "turning down the upper oscillator", |edit| turn_down_oscillator(edit, true)),
    lever(0.5, "lifting the low mids with two EQ bands", |edit| low_mids_only(edit, 10.0)),
    lever(0.6, "lifting the low mids with three EQ bands", |edit| low_mids_steeply(edit, 9.0)),
    lever(0.5, "adding a sine at the fundamental", |edit| reinforce(edit, LOW_MIDS_HZ)),
    lever(0.7, "closing the filter", close_filter),
    lever(0.8, "cutting the mids with the EQ", |edit| edit.bell(900.0, 1.0, -12.0)),
    lever(0.9, "cutting the lows with the EQ", |edit| edit.low_shelf(140.0, -12.0)),
    lever(1.1, "easing the drive", ease_drive),
];

pub const FULLER: &[Lever] = &[
    lever(0.1, "lowering the high-pass filter", |edit| edit.move_filters(HighPass, -4.0)),
    lever(0.3, "lifting the low mids with the EQ", |edit| edit.bell(LOW_MIDS_HZ, 0.8, 14.0)),
    lever(0.4, "adding a sine at the fundamental", |edit| reinforce(edit, LOW_MIDS_HZ)),
    lever(0.45, "lifting the lows and low mids with the EQ", |edit| {
        edit.low_shelf(low_end_hz(edit.sound.lowest_hz).max(520.0), 14.0);
    }),
    lever(0.5, "tilting the EQ from the mids to the low mids", |edit| low_mids_against_mids(edit, 9.0)),
    lever(0.6, "lifting the low mids with two EQ bands", |edit| low_mids_only(edit, 10.0)),
    lever(0.75, "adding a low-pass filter", |edit| edit.add_filter(LowPass, 6.0 * edit.sound.centroid_hz, -4.5)),
    lever(0.7, "closing the filter", close_filter),
    lever(0.8, "cutting the mids with the EQ", |edit| edit.bell(900.0, 1.0, -12.0)),
    lever(1.0, "turning down the upper oscillator", |edit| turn_down_oscillator(edit, true)),
];

/// For any band, either way.
pub const BAND: &[Lever] = &[
    lever(0.1, "turning the EQ in that band", |edit| edit.equalize(edit.aim.metric.band_hz, 15.0 * edit.aim.sign())),
    lever(0.3, "lowering the resonance", |edit| {
        if !edit.aim.rises {
            edit.lower_to(FilterResonance, 0.05);
        }
    }),
    lever(0.4, "moving the filter", |edit| {
        match (edit.aim.metric.band_hz[0] > edit.sound.centroid_hz, edit.aim.rises) {
            (true, true) => open_filter(edit),
            (true, false) => close_filter(edit),
            (false, _) => edit.move_filters(HighPass, -4.0 * edit.aim.sign()),
        }
    }),
    lever(0.8, "adding a high-pass filter", |edit| {
        if !edit.aim.rises && edit.aim.metric.band_hz[1] < edit.sound.centroid_hz {
            edit.add_high_pass(3.5);
        }
    }),
    lever(1.0, "adding drive", drive),
];

pub const MORE_BITE: &[Lever] = &[
    lever(0.0, "opening the filter with more resonance", |edit| {
        if edit.patch[FilterCutoff] < 2.0 * PRESENCE_HZ {
            edit.move_filters(LowPass, (PRESENCE_HZ / edit.patch[FilterCutoff]).log2().max(0.0));
            edit.raise_to(FilterResonance, 0.55);
        }
    }),
    lever(0.2, "opening the filter", open_filter),
    lever(0.35, "adding drive", drive),
    lever(0.45, "lifting the presence with the EQ", |edit| edit.bell(PRESENCE_HZ, 0.9, 14.0)),
    lever(1.2, "changing to a richer waveform", richer_waveform),
];

pub const SMOOTHER: &[Lever] = &[
    lever(0.0, "lowering the resonance", |edit| edit.lower_to(FilterResonance, 0.05)),
    lever(0.15, "closing the filter", close_filter),
    lever(0.25, "easing the drive", ease_drive),
    lever(0.45, "cutting the presence with the EQ", |edit| edit.bell(PRESENCE_HZ, 0.9, -14.0)),
];

pub const MORE_BASS: &[Lever] = &[
    lever(0.0, "turning up the sub oscillator", |edit| {
        if is_sub_lowest(edit) {
            edit.raise_to(SubOscLevel, 1.0);
        }
    }),
    lever(0.1, "lowering the high-pass filter", |edit| edit.move_filters(HighPass, -4.0)),
    lever(0.15, "giving the sub oscillator more of the mix", |edit| {
        if is_sub_lowest(edit) {
            edit.raise_to(SubOscLevel, 1.0);
            [Osc1Level, Osc2Level].into_iter().for_each(|level| edit.scale(level, -1.0));
        }
    }),
    lever(0.3, "adding a sine at the fundamental", |edit| reinforce(edit, 0.0)),
    lever(0.5, "lifting the lows with the EQ", |edit| edit.low_shelf(1.2 * low_end_hz(edit.sound.lowest_hz), 14.0)),
    lever(0.8, "turning down the upper oscillator", |edit| turn_down_oscillator(edit, true)),
    lever(1.1, "closing the filter", close_filter),
];

pub const THINNER: &[Lever] = &[
    // Not all the way, as the note would then jump up an octave.
    lever(0.0, "turning down the sub oscillator", |edit| {
        if is_sub_lowest(edit) {
            edit.scale(SubOscLevel, -1.8);
        }
    }),
    lever(0.1, "raising the high-pass filter", |edit| edit.move_filters(HighPass, 5.0)),
    lever(0.4, "cutting the lows with the EQ", |edit| edit.low_shelf(1.2 * low_end_hz(edit.sound.lowest_hz), -14.0)),
    lever(0.6, "adding a high-pass filter", |edit| edit.add_high_pass(3.0)),
    lever(0.8, "turning down the lower oscillator", |edit| turn_down_oscillator(edit, false)),
    lever(1.2, "opening the filter", open_filter),
];

fn move_main_filter(edit: &mut Adjustment, octaves: f32) {
    edit.move_filters(LowPass, octaves);
    if edit.patch.chose(FilterMode, BandPass) {
        edit.move_cutoff(FilterCutoff, octaves / 2.0);
    }
}

/// A cutoff far above the sound has further to go before it bites.
fn close_filter(edit: &mut Adjustment) {
    move_main_filter(edit, -3.0 - (edit.patch[FilterCutoff] / edit.sound.centroid_hz).log2().max(0.0));
}

fn open_filter(edit: &mut Adjustment) {
    move_main_filter(edit, 4.5);
}

/// Where the upper part of this sound begins.
fn top_hz(edit: &Adjustment) -> f32 {
    (1.1 * edit.sound.centroid_hz).clamp(2.0 * edit.sound.lowest_hz, f32::MAX).min(9_000.0)
}

/// Two narrow bells make a flat top with steep sides, which spares the partials next to the band.
fn low_mids_only(edit: &mut Adjustment, gain_db: f32) {
    edit.bell(250.0, 2.2, gain_db);
    edit.bell(390.0, 2.2, gain_db);
}

/// What one band gives the other takes, so the loudness of high and low notes moves less.
fn low_mids_against_mids(edit: &mut Adjustment, gain_db: f32) {
    edit.bell(300.0, 0.9, gain_db);
    edit.bell(780.0, 0.9, -gain_db);
}

/// Steeper still, for a sound whose strongest partial lies just outside the band.
fn low_mids_steeply(edit: &mut Adjustment, gain_db: f32) {
    [230.0, 320.0, 440.0].into_iter().for_each(|hz| edit.bell(hz, 4.0, gain_db));
}

fn tilt(edit: &mut Adjustment, low_mids_db: f32) {
    edit.bell(LOW_MIDS_HZ, 0.6, 0.6 * low_mids_db);
    edit.high_shelf(2_200.0, -low_mids_db);
}

/// Turns a sine into a saw, or a triangle into the square that has the same overtones, under a filter that lets in as many of its overtones as the pull says.
fn richer_waveform(edit: &mut Adjustment) {
    let waveforms = [Osc1Waveform, Osc2Waveform, SubOscWaveform];
    let Some(waveform) = waveforms.into_iter().find(|&waveform| edit.is_live(waveform)) else { return };
    if matches!(edit.patch.menu(waveform), Waveform::Sine | Waveform::Triangle) && edit.patch.chose(FilterMode, LowPass)
    {
        let richer = if edit.patch.chose(waveform, Waveform::Triangle) { Waveform::Square } else { Waveform::Saw };
        edit.set(&[
            (waveform, richer.value()),
            (FilterCutoff, 1.5 * edit.sound.centroid_hz),
            (FilterResonance, FLAT_RESONANCE),
        ]);
        edit.move_cutoff(FilterCutoff, 6.0);
    }
}

/// Not all the way, so that the interval between the two is still heard.
fn turn_down_oscillator(edit: &mut Adjustment, is_upper: bool) {
    let interval = edit.patch[Osc2CoarseTune] - edit.patch[Osc1CoarseTune];
    if interval != 0.0 && edit.is_live(Osc1CoarseTune) && edit.is_live(Osc2CoarseTune) {
        edit.scale(if is_upper == (interval > 0.0) { Osc2Level } else { Osc1Level }, -1.8);
    }
}

fn is_sub_lowest(edit: &Adjustment) -> bool {
    sub_oscillator(&edit.patch).is_some_and(|sub| lowest_oscillator(&edit.patch).is_none_or(|main| sub <= main))
}

/// Puts an idle sub oscillator on the lowest oscillator's own pitch. An octave lower would change the note.
fn reinforce(edit: &mut Adjustment, near_hz: f32) {
    let Some(semitones) = lowest_oscillator(&edit.patch) else { return };
    let hz = edit.sound.key_hz * (semitones / 12.0).exp2();
    if sub_oscillator(&edit.patch).is_none() && hz >= near_hz / 2.0 {
        edit.set(&[(SubOscOn, 1.0), (SubOscWaveform, 0.0), (SubOscCoarse, semitones + 12.0), (SubOscLevel, edit.pull)]);
    }
}
