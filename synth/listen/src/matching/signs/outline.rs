//! How a note's level and brightness rise and fall, for first guesses at its envelopes.

use std::ops::Range;

use moondust_engine::Param;
use moondust_engine::menus::{FilterEnvMode, Menu};

use crate::decibels::power_db;
use crate::measure::spectrum::bins_in;
use crate::measure::stats::{max, mean, place_of_max, quantile};

/// Frames further under the loudest say nothing of the tone.
const LOUD_DB: f32 = 25.0;
/// Bins further under a frame's strongest are taken for noise, as a share of its power.
const FAINTEST_BIN: f32 = 1e-6;
/// A low-passed saw's cutoff, against the centroid of its spectrum with the saw's own slope taken out.
const CUTOFF_OVER_CENTROID: f32 = 1.3;
const FILTER_ENVELOPE_OCTAVES: f32 = 8.0;
/// The stretch on each side of a moment over which the level's slope is taken.
const SLOPE_S: f32 = 0.17;

pub(in crate::matching) struct Outline {
    step_s: f32,
    /// The frames from the first loud one to the last.
    pub(super) loud: Range<usize>,
    /// The cutoff that each frame suggests, up to the last loud one, in octaves above 1 Hz.
    cutoffs: Vec<f32>,
    /// Moments at which the key may have been let go, each with the time that the note then takes to fade.
    pub releases_s: Vec<(f32, f32)>,
}

impl Outline {
    pub(super) fn of(frames: &[Vec<f32>], step_s: f32, bin_hz: f32) -> Outline {
        let heard = |power: &'_ [f32]| bins_in(30.0..16_000.0, bin_hz, power.len());
        let levels_db: Vec<f32> = frames.iter().map(|power| power_db(power[heard(power)].iter().sum())).collect();
        let top_db = max(levels_db.iter().copied());
        let is_loud = |level_db: &f32| *level_db >= top_db - LOUD_DB;
        let loud =
            levels_db.iter().position(is_loud).unwrap_or(0)..levels_db.iter().rposition(is_loud).map_or(0, |at| at + 1);
        let cutoff = |power: &Vec<f32>| {
            let floor = FAINTEST_BIN * max(power.iter().copied());
            let weights = heard(power).map(|bin| (bin as f32, (power[bin] - floor).max(0.0) * (bin * bin) as f32));
            let (moment, total) =
                weights.fold((0.0, 1e-20), |(moment, total), (bin, weight)| (moment + bin * weight, total + weight));
            (CUTOFF_OVER_CENTROID * bin_hz * moment / total).clamp(60.0, 18_000.0).log2()
        };
        let cutoffs: Vec<f32> = frames[..loud.end].iter().map(cutoff).collect();
        // The last frames hear the click of the note's end or of the file's.
        let kept = cutoffs.len().saturating_sub(3).max(1).min(cutoffs.len());
        let smooth = |at: usize| mean(&cutoffs[at.saturating_sub(1)..(at + 2).min(kept)]);
        Outline { step_s, cutoffs: (0..kept).map(smooth).collect(), releases_s: releases_s(&levels_db, step_s), loud }
    }

    /// Settings of the cutoff and its envelope that follow the brightness: up and down, down and up, and not at all.
    pub fn sweeps(&self) -> [[(Param, f32); 7]; 3] {
        [1.0, -1.0, 0.0].map(|direction: f32| {
            let turned: Vec<f32> = self.cutoffs.iter().map(|cutoff| direction * cutoff).collect();
            let turn = place_of_max(&turned);
            let [peak, rest, lowest] =
                [turned.get(turn).copied().unwrap_or(0.0), quantile(&turned[turn..], 0.15), quantile(&turned, 0.02)];
            let falling = turned[turn..].iter().take_while(|&&it| it > rest + 0.1 * (peak - rest)).count();
            let cutoff = if direction == 0.0 { quantile(&self.cutoffs, 0.5) } else { direction * lowest };
            [
                (Param::FilterEnvMode, FilterEnvMode::Adsr.value()),
                (Param::FilterCutoff, cutoff.exp2()),
                (Param::FilterEnvAmount, 100.0 * direction * (peak - lowest) / FILTER_ENVELOPE_OCTAVES),
                (Param::FilterEnvAttack, turn.saturating_sub(1) as f32 * self.step_s),
                (Param::FilterEnvDecay, (falling + 2) as f32 * self.step_s),
                (Param::FilterEnvSustain, (rest - lowest) / (peak - lowest).max(0.1)),
                (Param::FilterEnvRelease, 2.0),
            ]
        })
    }
}

/// Where the level turns most sharply downwards, the sharpest first.
fn releases_s(levels_db: &[f32], step_s: f32) -> Vec<(f32, f32)> {
    const MOST: usize = 3;
    const FADED_DB: f32 = 30.0;
    let (reach, top_db) = ((SLOPE_S / step_s) as usize, max(levels_db.iter().copied()));
    // Halfway between amplitude and decibels, so that both straight and exponential releases show where they start.
    let sizes: Vec<f32> = levels_db.iter().map(|db| ((db - top_db) / 12.0).exp2()).collect();
    let bend = |at: usize| match at.checked_sub(reach).zip(sizes.get(at + reach + 2)) {
        Some((before, _)) => (sizes[at] - sizes[before]).min(0.0) - (sizes[at + reach] - sizes[at]),
        None => 0.0,
    };
    let mut bends: Vec<f32> = (0..sizes.len()).map(bend).collect();
    let mut releases = Vec::new();
    while releases.len() < MOST
        && let at = place_of_max(&bends)
        && bends.get(at).is_some_and(|&bend| bend > 0.02)
    {
        let fading = levels_db[at..].iter().take_while(|&&db| db > levels_db[at] - FADED_DB).count();
        releases.push((at as f32 * step_s, fading as f32 * step_s));
        let near = at.saturating_sub(2 * reach)..(at + 2 * reach).min(bends.len());
        bends[near].fill(0.0);
    }
    releases
}
