//! Finds the oscillator settings whose harmonics have the recording's pattern, whatever a filter has done to their slope.

use std::f32::consts::TAU;

use moondust_engine::groups::OSCILLATORS;
use moondust_engine::menus::{Menu, Waveform};
use moondust_engine::{Param, Patch, Section};

use crate::decibels::power_db;
use crate::measure::stats::{dot, max};
use crate::measure::stft::forward_fft;

const CYCLE_FRAMES: usize = 512;
const LEAST_HARMONICS: usize = 3;
/// Harmonics further under the strongest are not compared.
const DEPTH_DB: f32 = 50.0;
/// A missing harmonic counts as this far under its neighbours, as noise and distortion fill it in.
const DEEPEST_GAP_DB: f32 = 24.0;
/// What each dB of filter slope from the first harmonic to the last adds to the error, if it rises and if it falls.
const TILT_COSTS: [f32; 2] = [0.12, 0.008];
const MOST_OF_A_TECHNIQUE: usize = 3;
/// A technique is tried only if its error is within this of the best one's.
const NEAR_BEST_DB: f32 = 2.0;
/// The frequencies of two mixed oscillators, as multiples of the pitch.
const INTERVALS: [[usize; 2]; 8] = [[1, 1], [1, 2], [1, 3], [1, 4], [1, 6], [1, 8], [2, 3], [3, 4]];

#[derive(Clone, Copy, Debug, PartialEq)]
struct Oscillator {
    waveform: Waveform,
    width_percent: f32,
    sync_ratio: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Technique {
    Alone,
    /// With a second oscillator at this gain.
    Mixed {
        second: Oscillator,
        multiples: [usize; 2],
        gain: f32,
    },
    Fm {
        ratio: usize,
        index: f32,
    },
    Ring {
        second: Oscillator,
        ratio: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::matching) struct FittedWave {
    first: Oscillator,
    technique: Technique,
}

impl FittedWave {
    /// Whether oscillator 2 is left free.
    pub fn is_alone(&self) -> bool {
        self.technique == Technique::Alone
    }

    /// Replaces the patch's oscillators. The recording's pitch is `semitones` above the key.
    pub fn apply(&self, patch: &mut Patch, semitones: f32) {
        Section::Oscillators
            .params()
            .chain([Param::SubOscOn])
            .for_each(|param| patch.set(param, param.default_value()));
        let (second, multiples, levels) = match self.technique {
            Technique::Alone => (self.first, [1, 1], [1.0, 0.0]),
            Technique::Mixed { second, multiples, gain } => (second, multiples, [gain.recip().min(1.0), gain.min(1.0)]),
            Technique::Fm { ratio, index } => {
                patch.set(Param::FmAmount, index);
                (SINE, [1, ratio], [1.0, 0.0])
            }
            Technique::Ring { second, ratio } => {
                patch.set(Param::RingLevel, 0.5);
                (second, [1, ratio], [0.0, 0.0])
            }
        };
        for (((params, oscillator), multiple), level) in
            OSCILLATORS.iter().zip([self.first, second]).zip(multiples).zip(levels)
        {
            let mut pitch = semitones + 12.0 * (multiple as f32).log2();
            if params.level == Param::Osc2Level && pitch > params.coarse.range().1 {
                patch.set(Param::Osc2Ratio, multiple as f32);
                pitch = semitones;
            }
            patch.set(params.waveform, oscillator.waveform.value());
            patch.set(params.pulse_width, oscillator.width_percent);
            patch.set(
                params.sync,
                if self.is_alone() && level == 0.0 { 0.0 } else { (oscillator.sync_ratio - 1.0) / 7.0 },
            );
            patch.set(params.level, 0.5 * level);
            patch.set(params.coarse, pitch.round());
            patch.set(params.detune, 100.0 * (pitch - pitch.round()));
        }
    }

    /// Waves of one kind compete for its few places. The number is what the kind must take off the error, in dB, as
    /// one with more settings fits anything a little better.
    fn kind(&self) -> (usize, f32) {
        match self.technique {
            Technique::Alone if self.first.sync_ratio > 1.0 => (0, 0.5),
            Technique::Alone => (1, 0.0),
            Technique::Mixed { second, .. } if second.sync_ratio > 1.0 => (2, 0.8),
            Technique::Mixed { .. } => (3, 0.4),
            Technique::Fm { .. } => (4, 0.5),
            Technique::Ring { .. } => (5, 0.6),
        }
    }
}

const SINE: Oscillator = Oscillator::plain(Waveform::Sine);

impl Oscillator {
    const fn plain(waveform: Waveform) -> Oscillator {
        Oscillator { waveform, width_percent: 50.0, sync_ratio: 1.0 }
    }

    fn at(&self, turns: f32) -> f32 {
        let phase = (turns.fract() * self.sync_ratio).fract();
        match self.waveform {
            Waveform::Sine => (TAU * phase).sin(),
            Waveform::Triangle => 1.0 - 4.0 * (phase - 0.5).abs(),
            Waveform::Saw => 2.0 * phase - 1.0,
            Waveform::Square => (self.width_percent / 100.0 - phase).signum(),
        }
    }
}

/// The likeliest first. `levels_db` starts with the first harmonic.
pub(super) fn fit(levels_db: &[f32]) -> Vec<FittedWave> {
    let floor_db = max(levels_db.iter().copied()) - DEPTH_DB;
    let count = levels_db.iter().rposition(|&db| db > floor_db).map_or(0, |last| last + 1);
    if count == 0 {
        return Vec::new();
    }
    let count = count.max(LEAST_HARMONICS + 2).min(levels_db.len());
    if count < LEAST_HARMONICS {
        return vec![FittedWave { first: SINE, technique: Technique::Alone }];
    }
    let places: Vec<f32> = (1..=count).map(|number| (number as f32).ln()).collect();
    let weights: Vec<f32> = (1..=count).map(|number| (number as f32).powf(-0.35)).collect();
    let (trend, wanted_db) = (Trend::new(&places, &weights), with_gaps_filled(&levels_db[..count]));
    let error_db = |powers: &[f32]| {
        let model_db = with_gaps_filled(&powers.iter().map(|&power| power_db(power)).collect::<Vec<_>>());
        let filter_db: Vec<f32> = wanted_db.iter().zip(&model_db).map(|(wanted, model)| wanted - model).collect();
        let rest = trend.residual(filter_db.clone());
        let smooth_db = |at: usize| filter_db[at] - rest[at] / weights[at];
        let rise_db = max((0..count).map(smooth_db)) - smooth_db(0);
        let fall_db = (smooth_db(0) + rise_db - smooth_db(count - 1)).max(0.0);
        (dot(&rest, &rest) / dot(&weights, &weights)).sqrt() + TILT_COSTS[0] * rise_db + TILT_COSTS[1] * fall_db
    };
    let mut scored = Vec::new();
    each_wave(count, |wave, powers| scored.push((error_db(powers) + wave.kind().1, wave)));
    scored.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut best: Vec<FittedWave> = Vec::new();
    for &(error_db, wave) in &scored {
        let taken = best.iter().filter(|other| other.kind().0 == wave.kind().0).count();
        let is_near = error_db < scored[0].0 + NEAR_BEST_DB || (wave.kind().1 == 0.0 && taken == 0);
        if is_near && taken < MOST_OF_A_TECHNIQUE {
            best.push(wave);
        }
    }
    best
}

/// Every wave that is considered, with the power of its first `count` harmonics.
fn each_wave(count: usize, mut each: impl FnMut(FittedWave, &[f32])) {
    let fft = forward_fft(CYCLE_FRAMES);
    let powers = |cycle: &dyn Fn(f32) -> f32| -> Vec<f32> {
        let mut samples: Vec<f32> =
            (0..CYCLE_FRAMES).map(|frame| cycle((frame as f32 + 0.5) / CYCLE_FRAMES as f32)).collect();
        let mut bins = fft.make_output_vec();
        fft.process(&mut samples, &mut bins).expect("buffers made by the transform itself");
        bins[1..=count].iter().map(|bin| bin.norm_sqr()).collect()
    };
    let with_powers = |oscillator: Oscillator| (oscillator, powers(&|turns| oscillator.at(turns)));
    let pulse = |width_percent: f32| Oscillator { width_percent, ..Oscillator::plain(Waveform::Square) };
    let plain = || Waveform::ALL.iter().copied().map(Oscillator::plain);
    let usual: Vec<_> = plain().chain([6.0, 12.0, 18.0, 25.0, 33.0, 42.0].map(pulse)).map(with_powers).collect();
    let ratios = || (22..=160).map(|twentieths| twentieths as f32 / 20.0).filter(|ratio| ratio.fract() != 0.0);
    let synced = plain().flat_map(|wave| ratios().map(move |sync_ratio| Oscillator { sync_ratio, ..wave }));
    let synced: Vec<_> = synced.map(with_powers).collect();
    let pulses: Vec<_> = (3..50).map(|percent| with_powers(pulse(percent as f32))).collect();

    for (first, powers) in usual[..Waveform::ALL.len()].iter().chain(&pulses).chain(&synced) {
        each(FittedWave { first: *first, technique: Technique::Alone }, powers);
    }
    let mut mix = |(first, one): &(Oscillator, Vec<f32>),
                   (second, other): &(Oscillator, Vec<f32>),
                   multiples: [usize; 2]| {
        let part = |powers: &[f32], multiple, number: usize| {
            if number.is_multiple_of(multiple) { powers[number / multiple - 1] } else { 0.0 }
        };
        for gain in [0.15, 0.4, 1.0, 2.5] {
            let sum: Vec<f32> = (1..=count)
                .map(|number| part(one, multiples[0], number) + gain * gain * part(other, multiples[1], number))
                .collect();
            each(FittedWave { first: *first, technique: Technique::Mixed { second: *second, multiples, gain } }, &sum);
        }
    };
    for (place, first) in usual.iter().enumerate() {
        for (other_place, second) in usual.iter().enumerate() {
            let intervals = INTERVALS.into_iter().filter(|&multiples| multiples != [1, 1] || place < other_place);
            intervals.for_each(|multiples| mix(first, second, multiples));
        }
        if place < Waveform::ALL.len() {
            synced.iter().step_by(2).for_each(|second| mix(first, second, [1, 1]));
        }
    }
    for ratio in 1..=8 {
        for index in [0.3, 0.6, 1.0, 1.4, 1.8, 2.2, 2.7, 3.3, 4.0, 4.6, 5.3, 6.0] {
            let cycle = |turns: f32| (TAU * turns + index * SINE.at(ratio as f32 * turns)).sin();
            each(FittedWave { first: SINE, technique: Technique::Fm { ratio, index } }, &powers(&cycle));
        }
        for (first, second) in
            plain().flat_map(|first| plain().map(move |second| (first, second))).filter(|_| ratio > 1)
        {
            let cycle = |turns: f32| first.at(turns) * second.at(ratio as f32 * turns);
            each(FittedWave { first, technique: Technique::Ring { second, ratio } }, &powers(&cycle));
        }
    }
}

fn with_gaps_filled(levels_db: &[f32]) -> Vec<f32> {
    let around = |at: usize| max(levels_db[at.saturating_sub(2)..(at + 3).min(levels_db.len())].iter().copied());
    let floor_db = max(levels_db.iter().copied()) - DEPTH_DB - 10.0;
    (0..levels_db.len()).map(|at| levels_db[at].max(around(at) - DEEPEST_GAP_DB).max(floor_db)).collect()
}

/// Takes the best-fitting parabola out of a series, by weighted least squares.
pub(super) struct Trend<'a> {
    weights: &'a [f32],
    /// Of length 1, and at right angles to each other.
    basis: Vec<Vec<f32>>,
}

impl<'a> Trend<'a> {
    pub fn new(places: &[f32], weights: &'a [f32]) -> Trend<'a> {
        let mut trend = Trend { weights, basis: Vec::new() };
        for power in 0..3 {
            let rest = trend.residual(places.iter().map(|place| place.powi(power)).collect());
            let length = dot(&rest, &rest).sqrt().max(1e-9);
            trend.basis.push(rest.into_iter().map(|value| value / length).collect());
        }
        trend
    }

    /// Each value that is left is multiplied by its weight.
    pub fn residual(&self, mut values: Vec<f32>) -> Vec<f32> {
        values.iter_mut().zip(self.weights).for_each(|(value, weight)| *value *= weight);
        for axis in &self.basis {
            let along = dot(&values, axis);
            values.iter_mut().zip(axis).for_each(|(value, axis)| *value -= along * axis);
        }
        values
    }
}
