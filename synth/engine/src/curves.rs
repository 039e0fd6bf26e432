//! Responses and shapes for pictures, from the same laws as the sound. They hold for small signals at 48 kHz.

use crate::dsp::{REFERENCE_RATE_HZ, svf};
use crate::effects::{equalizer, tone};
use crate::groups::FILTERS;
use crate::menus::{FilterMode, LfoShape, Menu};
use crate::voices::filter::q_of;
use crate::voices::settings::filter_sustain;
use crate::{Param, Patch};

fn decibels(gain: f32) -> f32 {
    20.0 * gain.max(1e-9).log10()
}

/// The main filter at its stored cutoff, without the gain of its warm saturation.
pub fn filter_gain_db(patch: &Patch, hz: f32) -> f32 {
    let params = FILTERS[0];
    let rate_hz = REFERENCE_RATE_HZ * if params.is_oversampled(patch) { 4.0 } else { 1.0 };
    decibels(svf::response(patch.menu(params.mode), patch[params.cutoff], q_of(patch[params.resonance]), hz, rate_hz))
}

/// The five bands together, whether or not the EQ is on.
pub fn eq_gain_db(patch: &Patch, hz: f32) -> f32 {
    let band = |band| equalizer::design(band, |param| patch[param], REFERENCE_RATE_HZ).response(hz, REFERENCE_RATE_HZ);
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

/// The level at which the filter envelope settles, which follows from the cutoff.
pub fn filter_envelope_sustain(patch: &Patch) -> f32 {
    filter_sustain(patch[Param::FilterCutoff])
}
