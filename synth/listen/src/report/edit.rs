//! What an edit did to the sound.

use moondust_engine::Patch;

use super::causes::{why_silent, why_unchanged};
use super::compare::differences;
use super::sentences::warnings;
use super::units::decibels;
use crate::decibels::{db_gain, power_db};
use crate::measure::spectrum::power_in;
use crate::measure::stats::max;
use crate::measure::stft::Stft;
use crate::{Analyser, Audio, Audition, Error, Measures};

/// A smaller mean difference between two spectrograms is not heard.
const LEAST_HEARD_DB: f32 = 1.0;
const MASKED_DB: f32 = -40.0;

/// The measures that an edit moved, or "no audible change" with the likely cause, and any new warnings.
/// It renders twice, so call it after the edit has been made.
pub fn edit_effect(before: &Patch, after: &Patch, audition: &Audition) -> String {
    if before == after {
        return "No audible change: every value is as it was.".into();
    }
    describe(before, after, audition).unwrap_or_else(|error| format!("The effect could not be measured: {error}."))
}

fn describe(before: &Patch, after: &Patch, audition: &Audition) -> Result<String, Error> {
    let (old_audio, new_audio) = (audition.render(before)?, audition.render(after)?);
    let (old, new) = (measure(&old_audio, audition)?, measure(&new_audio, audition)?);
    let moved = differences(&old, &new);
    if new.is_silent() && !old.is_silent() {
        let cause = why_silent(after).map(|why| format!(": {why}")).unwrap_or_default();
        return Ok(format!("Warning: the sound is now silent{cause}."));
    }
    let mut report = if moved.is_empty() {
        match spectrogram_distance_db(&old_audio, &new_audio) {
            distance_db if distance_db >= LEAST_HEARD_DB && !new.is_silent() => format!(
                "On {audition}, loudness, brightness, envelope and width stay the same; the detail differs by {}.",
                decibels(distance_db)
            ),
            _ => format!("On {audition}, no audible change. Likely cause: {}.", why_unchanged(before, after, &new)),
        }
    } else {
        format!("On {audition}, it is now: {}.", moved.join("; "))
    };
    let (kind, old_warnings) = (|warning: &str| warning.split(':').next().map(str::to_owned), warnings(&old));
    let is_louder = new.level.peak_dbfs > old.level.peak_dbfs + 1.0;
    for warning in warnings(&new) {
        if is_louder || !old_warnings.iter().any(|known| kind(known) == kind(&warning)) {
            report += &format!("\nWarning: {warning}");
        }
    }
    Ok(report)
}

/// Whether any figure, or the detail that no figure catches, tells the two apart.
pub(crate) fn are_audibly_different(first: &Patch, second: &Patch, audition: &Audition) -> Result<bool, Error> {
    let (first, second) = (audition.render(first)?, audition.render(second)?);
    Ok(first != second
        && (spectrogram_distance_db(&first, &second) >= LEAST_HEARD_DB
            || !differences(&measure(&first, audition)?, &measure(&second, audition)?).is_empty()))
}

fn measure(audio: &Audio, audition: &Audition) -> Result<Measures, Error> {
    let mut analyser = Analyser::new(audio.rate_hz)?.with_key_up(audition.key_up_s());
    analyser.push(&audio.left, &audio.right);
    analyser.finish()
}

/// The mean difference in level over time and thirds of an octave, where either sound is loud enough to count.
/// It catches what no single figure does, such as another waveform of the same brightness.
fn spectrogram_distance_db(first: &Audio, second: &Audio) -> f32 {
    let (first, second) = (third_octave_powers(first), third_octave_powers(second));
    let floor = max(first.iter().chain(&second).copied()) * db_gain(2.0 * MASKED_DB);
    let heard = first.iter().zip(&second).filter(|&(first, second)| first.max(*second) > floor);
    let gaps: Vec<f32> = heard.map(|(first, second)| power_db(first.max(floor) / second.max(floor)).abs()).collect();
    crate::measure::stats::mean(&gaps)
}

fn third_octave_powers(audio: &Audio) -> Vec<f32> {
    let mut stft = Stft::overlapping(audio.rate_hz, 2);
    let (bin_hz, edge_hz) = (stft.bin_hz(), |third: usize| 40.0 * (third as f32 / 3.0).exp2());
    let mut cells = Vec::new();
    stft.push(&audio.left, &audio.right, |power| {
        cells.extend((0..26).map(|third| power_in(power, bin_hz, edge_hz(third)..edge_hz(third + 1))));
    });
    cells
}
