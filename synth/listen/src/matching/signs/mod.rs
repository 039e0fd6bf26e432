//! What a recording shows of how it was made.
//!
//! A pulse's width, a sync ratio, a detune or an LFO's rate is right only in a narrow range, with nothing nearby to lead
//! a search there. So they are read from the recording, and the search tries what is found.

mod cycles;
mod outline;
mod waves;

use super::Recording;
use crate::decibels::power_db;
use crate::measure::spectrum::bins_in;
use crate::measure::stft::Stft;
use outline::Outline;
pub(super) use waves::FittedWave;

const MOST_HARMONICS: usize = 32;
const HIGHEST_HARMONIC_HZ: f32 = 9_000.0;
/// Partials above this level count in telling a bell from a harmonic tone.
const STRONG_DB: f32 = -30.0;

/// Lists have the likeliest first.
pub(super) struct Signs {
    pub waves: Vec<FittedWave>,
    /// Detunes whose beating the harmonics show.
    pub beats_cents: Vec<f32>,
    /// Rates at which the whole sound swings.
    pub rates_hz: Vec<f32>,
    /// Strong partials that are not harmonics, as multiples of the pitch.
    pub inharmonic_ratios: Vec<f32>,
    /// It is wide or moves irregularly, as a stack of detuned copies does.
    pub is_thick: bool,
    pub outline: Outline,
}

impl Signs {
    pub fn of(recording: &Recording) -> Signs {
        let (audio, measures) = (&recording.audio, &recording.measures);
        let mut stft = Stft::overlapping(audio.rate_hz, 4);
        let (step_s, bin_hz) = (stft.hop_s(), stft.bin_hz());
        let mut frames: Vec<Vec<f32>> = Vec::new();
        stft.push(&audio.left, &audio.right, |power| frames.push(power.into()));
        stft.finish(|power| frames.push(power.into()));
        let outline = Outline::of(&frames, step_s, bin_hz);

        let pitch_hz = recording.heard_note.map(|note| 440.0 * ((note - 69.0) / 12.0).exp2());
        let harmonics = pitch_hz.map_or_else(Vec::new, |hz| harmonic_powers(&frames[outline.loud.clone()], hz, bin_hz));
        let levels_db: Vec<f32> = harmonics.iter().map(|track| power_db(track.iter().sum())).collect();
        let swings = cycles::Swings::of(&harmonics, step_s);
        let heard_rate_hz = measures.modulation.and_then(|modulation| modulation.rate_hz);
        let ratios = recording.partials.iter().filter(|partial| partial.level_db > STRONG_DB);
        let ratios = ratios.filter_map(|partial| Some(((partial.note - recording.heard_note?) / 12.0).exp2()));
        Signs {
            waves: waves::fit(&levels_db),
            beats_cents: pitch_hz.map_or_else(Vec::new, |hz| swings.beats_cents(hz)),
            rates_hz: heard_rate_hz.into_iter().chain(swings.common_rates_hz()).collect(),
            inharmonic_ratios: ratios.filter(|ratio| (ratio - ratio.round()).abs() > 0.04 * ratio.sqrt()).collect(),
            is_thick: recording.is_wide() || measures.modulation.is_some() || swings.is_restless(),
            outline,
        }
    }
}

/// For each harmonic, its power in each frame.
fn harmonic_powers(frames: &[Vec<f32>], pitch_hz: f32, bin_hz: f32) -> Vec<Vec<f32>> {
    let track = |number: usize| {
        let hz = (number as f32 - 0.4) * pitch_hz..(number as f32 + 0.4) * pitch_hz;
        frames.iter().map(|power| power[bins_in(hz.clone(), bin_hz, power.len())].iter().sum()).collect()
    };
    (1..=MOST_HARMONICS.min((HIGHEST_HARMONIC_HZ / pitch_hz) as usize)).map(track).collect()
}
