//! The measures that can be read from any stretch of audio.

use std::ops::Range;

use super::measure::Measure;
use super::metric::Metric;
use crate::decibels::{balance_db, power_db};
use crate::measure::envelope::Contour;
use crate::measure::level::LevelMeter;
use crate::measure::spectrum::{HEARD_HZ, Spectrum};
use crate::measure::stats::{dot, max, mean};
use crate::measure::tone::{LOW_MIDS_HZ, PRESENCE_HZ, flatness_db, sharpness_acum};
use crate::{Audio, Error, Level, Overtones, Pitch, Stereo, Tone};

pub(super) const WARM_HZ: Range<f32> = 100.0..800.0;
const LOW_END_HZ: f32 = 200.0;
/// A part of a sound that is further than this under the rest no longer counts.
const BALANCE_LIMIT_DB: f32 = 40.0;
const NARROW_LIMIT_DB: f32 = 30.0;
const BLOCK_S: f32 = 0.05;

/// Audio with what most of its figures are drawn from.
pub(super) struct Analysed {
    pub audio: Audio,
    pub level: Level,
    pub stereo: Stereo,
    pub spectrum: Spectrum,
}

impl Analysed {
    pub fn of(audio: Audio) -> Result<Self, Error> {
        let (level, stereo) = LevelMeter::of(&audio)?;
        Ok(Self { level, stereo, spectrum: Spectrum::of(&audio), audio })
    }

    pub fn sharpness_acum(&self) -> f32 {
        sharpness_acum(&self.spectrum)
    }

    pub fn flatness_db(&self) -> f32 {
        flatness_db(&self.spectrum)
    }

    /// `None` for a measure that this audio lacks, or that needs a render of its own. `low_end_hz` is the top of the
    /// low end, if an earlier render has fixed it.
    pub fn figure(&self, metric: Metric, low_end_hz: Option<f32>) -> Option<f32> {
        let spectrum = &self.spectrum;
        let against_rest = |band: Range<f32>| {
            let inside = spectrum.power_in(band);
            balance_db(inside, (spectrum.power_in(HEARD_HZ) - inside).max(0.0), BALANCE_LIMIT_DB)
        };
        let narrow = |band: Range<f32>| against_rest(band).clamp(-NARROW_LIMIT_DB, NARROW_LIMIT_DB);
        let low_end_hz = || low_end_hz.unwrap_or_else(|| self::low_end_hz(spectrum.lowest_partial_hz()));
        let octaves = |hz: f32| hz.max(HEARD_HZ.start).log2();
        let overtones = || Overtones::of(&self.audio, Pitch::of(&self.audio));
        Some(match metric.measure {
            Measure::Brightness => octaves(spectrum.centroid_hz()),
            Measure::Rolloff => octaves(Tone::of(spectrum).rolloff_hz),
            Measure::Spread => octaves(Tone::of(spectrum).spread_hz),
            Measure::Sharpness => self.sharpness_acum().max(0.01).log2(),
            Measure::Flatness => self.flatness_db(),
            Measure::Warmth => {
                let [warm, cold] = [WARM_HZ, PRESENCE_HZ.start..HEARD_HZ.end].map(|band| spectrum.power_in(band));
                balance_db(warm, cold, BALANCE_LIMIT_DB)
            }
            Measure::Mud => narrow(LOW_MIDS_HZ),
            Measure::Fullness => narrow(HEARD_HZ.start..LOW_MIDS_HZ.end.max(low_end_hz())),
            Measure::Bass => narrow(HEARD_HZ.start..low_end_hz()),
            Measure::Bite => against_rest(PRESENCE_HZ),
            Measure::BandBalance => against_rest(metric.band()),
            Measure::BandShare => power_db(spectrum.power_in(metric.band()) / spectrum.power_in(HEARD_HZ)).max(-100.0),
            Measure::Punch => Contour::of(&self.audio).punch_db(),
            Measure::Length => Contour::of(&self.audio).length_s().log2(),
            // Past unrelated channels a sound gets no wider, and only cancels in mono.
            Measure::Width => self.stereo.width_db.clamp(-NARROW_LIMIT_DB, 1.0),
            Measure::Balance => self.stereo.balance_db,
            Measure::Loudness => self.level.integrated_lufs,
            Measure::Peak => self.level.peak_dbfs,
            Measure::Crest => self.level.crest_db,
            Measure::Pitch => Pitch::of(&self.audio)?.hz.log2(),
            Measure::Inharmonicity => 100.0 * overtones()?.inharmonicity,
            Measure::Roughness => overtones()?.roughness_db,
            _ => return None,
        })
    }
}

pub(super) fn low_end_hz(lowest_hz: f32) -> f32 {
    LOW_END_HZ.max(1.5 * lowest_hz)
}

/// The energy of the left and of the right channel in each block.
fn block_energies(audio: &Audio, block_s: f32) -> Vec<[f32; 2]> {
    let frames = (block_s * audio.rate_hz as f32) as usize;
    let blocks = audio.left.chunks_exact(frames).zip(audio.right.chunks_exact(frames));
    blocks.map(|(left, right)| [dot(left, left), dot(right, right)]).collect()
}

/// `None` if the audio is too short to tell.
pub(super) fn stereo_movement_db(audio: &Audio) -> Option<f32> {
    let blocks = block_energies(audio, BLOCK_S);
    let least = 1e-3 * max(blocks.iter().map(|[left, right]| left + right));
    let sounding = blocks.iter().filter(|[left, right]| left + right > least);
    let balances: Vec<f32> = sounding.map(|&[left, right]| balance_db(right, left, 20.0)).collect();
    let centre = mean(&balances);
    let squares: Vec<f32> = balances.iter().map(|balance| (balance - centre).powi(2)).collect();
    (balances.len() >= 10).then(|| mean(&squares).sqrt())
}

/// Three times the fall from -5 to -25 dB of the energy that is still to come (T20, by Schroeder's integration).
pub(super) fn reverb_time_s(echoes: &Audio) -> Option<f32> {
    const STEP_S: f32 = 0.005;
    let mut remaining: Vec<f32> = block_energies(echoes, STEP_S).iter().map(|[left, right]| left + right).collect();
    (1..remaining.len()).rev().for_each(|block| remaining[block - 1] += remaining[block]);
    let total = *remaining.first()?;
    let reaching = |db: f32| remaining.iter().position(|&energy| power_db(energy / total) <= db);
    Some(3.0 * STEP_S * (reaching(-25.0)? - reaching(-5.0)?).max(1) as f32)
}
