//! Responses and shapes for pictures, from the same laws as the sound. They hold for small signals at 48 kHz.

use crate::dsp::{REFERENCE_RATE_HZ, svf};
use crate::effects::{equalizer, tone};
use crate::groups::FILTERS;
use crate::menus::{FilterEnvMode, FilterMode, FilterModel, LfoShape, Menu, VoiceLfoShape};
use crate::voices::filter::q_of;
use crate::voices::settings::sweep_sustain;
use crate::voices::{envelope, models};
use crate::{Param, Patch};

fn decibels(gain: f32) -> f32 {
    20.0 * gain.max(1e-9).log10()
}

/// The main filter at its stored cutoff, without the gain of its warm saturation or its drive.
pub fn filter_gain_db(patch: &Patch, hz: f32) -> f32 {
    let params = FILTERS[0];
    let (mode, cutoff_hz, resonance) = (patch.menu(params.mode), patch[params.cutoff], patch[params.resonance]);
    let rate_hz = REFERENCE_RATE_HZ * if params.is_oversampled(patch) { 4.0 } else { 1.0 };
    decibels(match patch.menu(Param::FilterModel) {
        FilterModel::Classic => svf::response(mode, cutoff_hz, q_of(resonance), hz, rate_hz),
        model => models::response(model, mode, resonance, hz / cutoff_hz),
    })
}

/// The five bands together, whether or not the EQ is on.
pub fn eq_gain_db(patch: &Patch, hz: f32) -> f32 {
    let band = |band| equalizer::design(band, patch, REFERENCE_RATE_HZ).response(hz, REFERENCE_RATE_HZ);
    decibels((0..equalizer::BANDS).map(band).product())
}

/// The high-pass and low-pass of the delay, the reverb or the grain delay.
pub fn tone_gain_db(
    high_pass_hz: f32,
    high_pass_resonance: f32,
    low_pass_hz: f32,
    low_pass_resonance: f32,
    hz: f32,
) -> f32 {
    let gain =
        |mode, cutoff_hz, resonance| svf::response(mode, cutoff_hz, tone::q_of(resonance), hz, REFERENCE_RATE_HZ);
    decibels(
        gain(FilterMode::HighPass, high_pass_hz, high_pass_resonance)
            * gain(FilterMode::LowPass, low_pass_hz, low_pass_resonance),
    )
}

/// Between -1 and 1, at a phase in turns. Sample and hold takes a new value on each whole turn.
pub fn lfo_shape(waveform: usize, phase: f32) -> f32 {
    crate::lfo::value_at(LfoShape::ALL[waveform.min(LfoShape::ALL.len() - 1)], phase)
}

/// Between -1 and 1, at a phase in turns. The random shapes take a new value on each whole turn.
pub fn voice_lfo_shape(shape: VoiceLfoShape, turns: f32) -> f32 {
    crate::routing::voice_lfo_shape(shape, f64::from(turns), 0)
}

/// How much of a decay or release is left, from 1 to 0, after a share of its time.
pub fn envelope_fall(curve: f32, progress: f32) -> f32 {
    envelope::fall(curve, progress)
}

/// The level at which the filter envelope settles. In a Sweep it follows from the cutoff.
pub fn filter_envelope_sustain(patch: &Patch) -> f32 {
    match patch.menu(Param::FilterEnvMode) {
        FilterEnvMode::Sweep => sweep_sustain(patch[Param::FilterCutoff]),
        FilterEnvMode::Adsr => patch[Param::FilterEnvSustain],
    }
}
