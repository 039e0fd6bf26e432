//! How a sound's partials relate to each other: as one note's harmonics, as a chord, or as neither.
//!
//! A chord and a bell both repeat at some very low rate, which is no pitch that anyone hears. The partials tell them
//! from a real note, whose fundamental is present or whose harmonics follow one another closely.

use serde::{Deserialize, Serialize};

use super::pitch::Pitch;
use super::spectrum::bins_in;
use super::stats::{max, place_of_max, quantile, sum};
use super::stft::{Stft, window_frames};
use crate::Audio;
use crate::decibels::power_db;

const SEARCHED_HZ: std::ops::Range<f32> = 24.0..8_000.0;
const LONGEST_S: usize = 4;
const MOST_PARTIALS: usize = 40;
/// A partial counts down to this share of the strongest one's power, which is 35 dB.
const LEAST_POWER: f32 = 3e-4;
/// How far a partial stands above the bins around it, as a ratio of powers. Peaks of noise fall short.
const PROMINENCE: f32 = 20.0;
/// Peaks within this share of a frequency are one partial, detuned or with vibrato.
const SAME_PARTIAL: f32 = 0.025;
/// If the partials hold less of the energy than this, the sound is noise or a sweep.
const LEAST_TONAL_SHARE: f32 = 0.7;
/// Up to this inharmonicity, a sound with no pitch still counts as harmonic.
const MOST_STRAY_SHARE: f32 = 0.2;
/// The notes of a chord are at least this strong against the strongest partial, in amplitude.
const LEAST_NOTE_AMPLITUDE: f32 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum OvertonePattern {
    /// Whole multiples of one frequency.
    Harmonic,
    /// Several notes of the equal-tempered scale.
    Chord,
    /// As in a bell.
    Inharmonic,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Overtones {
    pub pattern: OvertonePattern,
    /// The lowest partial that is strong enough to be a note.
    pub lowest_hz: f32,
    /// The share of the partials' amplitude that lies off the harmonic series, from 0 to 1.
    pub inharmonicity: f32,
    /// How much neighbouring partials beat against each other. Two equal tones at their roughest read about -3 dB.
    pub roughness_db: f32,
}

#[derive(Clone, Copy)]
struct Tonal {
    hz: f32,
    amplitude: f32,
}

impl Overtones {
    /// `None` for noise, sweeps and silence.
    pub(crate) fn of(audio: &Audio, pitch: Option<Pitch>) -> Option<Self> {
        let partials = partials(audio)?;
        let strongest = max(partials.iter().map(|partial| partial.amplitude));
        let strong: Vec<Tonal> =
            partials.iter().copied().filter(|partial| partial.amplitude >= LEAST_NOTE_AMPLITUDE * strongest).collect();
        let lowest_hz = strong.first()?.hz;

        let heard_pitch_hz = pitch.map(|pitch| pitch.hz).filter(|&hz| is_heard_as_fundamental(hz, &partials));
        let fundamentals = heard_pitch_hz.into_iter().chain([lowest_hz, partials[0].hz]);
        let inharmonicity = fundamentals.map(|hz| stray_share(hz, &partials)).fold(1.0, f32::min);
        let pattern = if heard_pitch_hz.is_some() || pitch.is_none() && inharmonicity <= MOST_STRAY_SHARE {
            OvertonePattern::Harmonic
        } else if is_chord(&strong) {
            OvertonePattern::Chord
        } else {
            OvertonePattern::Inharmonic
        };
        Some(Self { pattern, lowest_hz, inharmonicity, roughness_db: roughness_db(&partials) })
    }
}

/// From the lowest up.
fn partials(audio: &Audio) -> Option<Vec<Tonal>> {
    let window = 4 * window_frames(audio.rate_hz);
    let mut stft = Stft::new(audio.rate_hz, window, window / 2);
    let mut power = vec![0.0; stft.bin_count()];
    let mut add = |frame: &[f32]| power.iter_mut().zip(frame).for_each(|(sum, bin)| *sum += bin);
    let end = audio.frames().min(LONGEST_S * audio.rate_hz as usize);
    stft.push(&audio.left[..end], &audio.right[..end], &mut add);
    stft.finish(&mut add);

    let bins = bins_in(SEARCHED_HZ, stft.bin_hz(), power.len());
    let around = |bin: usize, reach: usize| bin.saturating_sub(reach)..(bin + reach + 1).min(power.len());
    let (mut left, mut found) = (power.clone(), Vec::new());
    let least = LEAST_POWER * max(power[bins.clone()].iter().copied());
    for _ in 0..MOST_PARTIALS {
        let top = bins.start + place_of_max(&left[bins.clone()]);
        if left[top] <= least {
            break;
        }
        let span = around(top, ((SAME_PARTIAL * top as f32) as usize).max(3));
        let is_peak = left[top] >= max(power[span.clone()].iter().copied());
        if is_peak && left[top] > PROMINENCE * quantile(&power[around(top, (top / 4).max(16))], 0.3) {
            let total = sum(&left[span.clone()]);
            let centre = span.clone().map(|bin| bin as f32 * left[bin]).sum::<f32>() / total;
            found.push(Tonal { hz: centre * stft.bin_hz(), amplitude: total.sqrt() });
        }
        left[span].fill(0.0);
    }
    found.sort_by(|first, second| first.hz.total_cmp(&second.hz));
    let tonal_power: f32 = found.iter().map(|partial| partial.amplitude.powi(2)).sum();
    (tonal_power > LEAST_TONAL_SHARE * sum(&power[bins])).then_some(found)
}

/// Which harmonic of a fundamental this frequency is, if any.
fn harmonic_number(hz: f32, fundamental_hz: f32) -> Option<usize> {
    let ratio = hz / fundamental_hz;
    let is_near = (ratio - ratio.round()).abs() <= (0.02 * ratio).min(0.2) + 0.02;
    (is_near && ratio > 0.5).then_some(ratio.round() as usize)
}

/// The fundamental is present, or is implied by a fifth or by an unbroken run of harmonics, as after a high-pass.
fn is_heard_as_fundamental(hz: f32, partials: &[Tonal]) -> bool {
    let numbers: Vec<usize> = partials.iter().filter_map(|partial| harmonic_number(partial.hz, hz)).collect();
    let runs = |first: usize, step: usize, count: usize| (0..count).all(|n| numbers.contains(&(first + n * step)));
    match numbers.first() {
        None => false,
        Some(1) => true,
        Some(2) => runs(2, 1, 2),
        Some(&first) => runs(first, 1, 5) || first % 2 == 1 && runs(first, 2, 4),
    }
}

fn stray_share(fundamental_hz: f32, partials: &[Tonal]) -> f32 {
    let strays = partials.iter().filter(|partial| harmonic_number(partial.hz, fundamental_hz).is_none());
    let total: f32 = partials.iter().map(|partial| partial.amplitude).sum();
    strays.fold(0.0, |sum, partial| sum + partial.amplitude) / total
}

/// Each partial that is no harmonic of a lower one is a note. A chord's notes are in tune, and lie close together
/// above its bass.
fn is_chord(strong: &[Tonal]) -> bool {
    let mut notes_hz: Vec<f32> = Vec::new();
    for partial in strong {
        if notes_hz.iter().all(|&note_hz| harmonic_number(partial.hz, note_hz).is_none()) {
            notes_hz.push(partial.hz);
        }
    }
    let intervals: Vec<f32> = notes_hz.windows(2).map(|pair| 12.0 * (pair[1] / pair[0]).log2()).collect();
    let is_in_tune = intervals.iter().all(|semitones| (semitones - semitones.round()).abs() <= 0.2);
    is_in_tune && intervals.last().is_some_and(|&semitones| semitones < 9.5)
}

/// Plomp and Levelt's curve of dissonance, in Sethares's form, summed over all pairs of partials.
fn roughness_db(partials: &[Tonal]) -> f32 {
    const CURVE_PEAK: f32 = 0.181;
    const LEAST: f32 = 1e-4;
    let of_pair = |low: &Tonal, high: &Tonal| {
        let distance = 0.24 * (high.hz - low.hz) / (0.0207 * low.hz + 18.96);
        low.amplitude * high.amplitude * ((-3.5 * distance).exp() - (-5.75 * distance).exp()) / CURVE_PEAK
    };
    let pairs =
        partials.iter().enumerate().flat_map(|(n, low)| partials[n + 1..].iter().map(|high| of_pair(low, high)));
    power_db(LEAST + pairs.sum::<f32>() / partials.iter().map(|partial| partial.amplitude.powi(2)).sum::<f32>())
}
