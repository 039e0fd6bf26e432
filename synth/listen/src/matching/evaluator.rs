//! Plays candidates and scores them, for as long as the caller allows.

use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

use moondust_engine::groups::EQ_BANDS;
use moondust_engine::{Param, Patch, Section};
use moondust_score::{Note, Phrase};

use super::extras::extras;
use super::levels::Fidelity;
use super::loss::Loss;
use super::{Progress, Recording, Request};
use crate::decibels::{db_gain, gain_db};
use crate::render::render_draft;
use crate::similarity::Cores;
use crate::{Audio, Length, RenderOptions, render};

/// What an extra must take off the distance to be kept: a share of it, and some dB besides.
const COST_SHARE: f32 = 0.006;
const COST_DB: f32 = 0.008;
/// A note that dies by itself can also be made by letting go early, but such a patch only works for short notes.
/// Letting go at once costs this share of the distance.
const RELEASE_COST_SHARE: f32 = 0.6;
/// For each dB of EQ, so that the filter is preferred.
const EQ_COST_DB: f32 = 0.001;
/// Levels are kept this far under the floor, so that a cell about to be heard has a slope.
const UNDER_FLOOR_DB: f32 = 12.0;

/// A patch, and how long its key is held. The search chooses both.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct PlayedPatch {
    pub patch: Patch,
    pub hold_s: f32,
}

/// A sound that has been played, with masterVolume set to match the recording.
#[derive(Clone, Debug)]
pub(super) struct Evaluation {
    pub sound: PlayedPatch,
    pub levels_db: Vec<f32>,
    pub distance_db: f32,
    /// The distance, plus the cost of the extras in use. The search makes this small.
    pub score: f32,
}

pub(super) struct Evaluator<'a> {
    pub loss: Loss,
    pub request: &'a Request,
    pub cores: Cores,
    pub key: u8,
    fidelity: Fidelity,
    /// How long the recording sounds, without the silence after it.
    pub sounding_s: f32,
    pub is_wide: bool,
    /// These keep the base patch's values.
    locked: Vec<Param>,
    pace: &'a (dyn Fn(Progress) -> f32 + Sync),
    renders: AtomicUsize,
    /// Positive floats order as their bits do.
    least_distance_bits: AtomicU32,
}

impl<'a> Evaluator<'a> {
    pub fn new(
        recording: &Recording,
        key: u8,
        request: &'a Request,
        pace: &'a (dyn Fn(Progress) -> f32 + Sync),
    ) -> Self {
        Evaluator {
            loss: Loss::against(&recording.audio, Fidelity::Full),
            fidelity: Fidelity::Full,
            sounding_s: recording.sounding_s,
            is_wide: recording.is_wide(),
            request,
            cores: Cores::all(),
            key,
            locked: Param::ALL.into_iter().filter(|&param| request.locks(param)).collect(),
            pace,
            renders: AtomicUsize::new(0),
            least_distance_bits: AtomicU32::new(f32::INFINITY.to_bits()),
        }
    }

    /// Trials from before cannot be compared with those after.
    pub fn set_fidelity(&mut self, recording: &Audio, fidelity: Fidelity) {
        (self.loss, self.fidelity) = (Loss::against(recording, fidelity), fidelity);
    }

    pub fn renders(&self) -> usize {
        self.renders.load(Relaxed)
    }

    /// The share of the budget that is gone.
    pub fn spent(&self) -> f32 {
        (self.pace)(Progress {
            renders: self.renders(),
            distance_db: f32::from_bits(self.least_distance_bits.load(Relaxed)),
        })
    }

    pub fn is_locked(&self, param: Param) -> bool {
        self.request.locks(param)
    }

    pub fn seconds(&self) -> f32 {
        self.loss.grid.frames as f32 / self.loss.grid.rate_hz as f32
    }

    /// One trial for each sound, in order, but `None` for those that there was no time for.
    pub fn try_each(&self, sounds: &[PlayedPatch]) -> Vec<Option<Evaluation>> {
        self.cores.map(sounds, |sound| (self.spent() < 1.0).then(|| self.try_one(sound)))
    }

    /// Best first.
    pub fn rank(&self, sounds: &[PlayedPatch]) -> Vec<Evaluation> {
        let mut trials: Vec<Evaluation> = self.try_each(sounds).into_iter().flatten().collect();
        trials.sort_by(|a, b| a.score.total_cmp(&b.score));
        trials
    }

    pub fn try_one(&self, sound: &PlayedPatch) -> Evaluation {
        let mut sound = PlayedPatch { patch: self.with_locks(&sound.patch), hold_s: sound.hold_s };
        sound.patch.set(Param::MasterVolume, 1.0);
        // The best volume is worked out and not played, which holds only without the limiter that follows it.
        let unlimited = PlayedPatch { patch: sound.patch.clone().with(Param::LimiterEnabled, 0.0), ..sound };
        let mut levels_db = self.loss.grid.levels(&self.render(&unlimited));
        let wanted_db = self.loss.best_gain_db(&levels_db);
        sound.patch.set(Param::MasterVolume, db_gain(wanted_db).max(0.01));
        // With the volume locked, only the tone is matched.
        let gain_db =
            if self.is_locked(Param::MasterVolume) { wanted_db } else { gain_db(sound.patch[Param::MasterVolume]) };
        for (level, floor) in levels_db.iter_mut().zip(&self.loss.floors_db) {
            *level = (*level + gain_db).max(floor - UNDER_FLOOR_DB);
        }
        sound.patch = self.with_locks(&sound.patch);
        let distance_db = self.loss.distance(&levels_db);
        self.renders.fetch_add(1, Relaxed);
        self.least_distance_bits.fetch_min(distance_db.to_bits(), Relaxed);
        Evaluation { score: self.score(&sound, distance_db), sound, levels_db, distance_db }
    }

    pub fn score(&self, PlayedPatch { patch, hold_s }: &PlayedPatch, distance_db: f32) -> f32 {
        let released_share = (1.0 - hold_s / self.sounding_s).max(0.0);
        let eq_db: f32 = if patch.is_on(Param::FinalEqEnabled) {
            EQ_BANDS.iter().map(|band| patch[band.gain].abs()).sum()
        } else {
            0.0
        };
        let extras = extras(patch).count() as f32;
        // The recording is too short to show that a tail never ends.
        let endless = if patch.tail_s(self.request.tempo_bpm).is_finite() { 1.0 } else { 1.5 };
        endless * distance_db * (1.0 + COST_SHARE * extras + RELEASE_COST_SHARE * released_share.powi(2))
            + COST_DB * extras
            + EQ_COST_DB * eq_db
    }

    pub fn render(&self, sound: &PlayedPatch) -> Audio {
        let (rate_hz, frames) = (self.loss.grid.rate_hz, self.loss.grid.frames);
        // Full velocity leaves the velocity settings without effect.
        let note = Note { start_s: 0.0, length_s: sound.hold_s.into(), key: self.key, velocity: 1.0 };
        let phrase = Phrase::from_notes([note], self.request.tempo_bpm);
        let length = Length::Exactly(frames as f64 / f64::from(rate_hz));
        let play = if self.fidelity == Fidelity::Full { render } else { render_draft };
        play(&sound.patch, &phrase, RenderOptions { rate_hz, length, ..RenderOptions::default() })
            .expect("the grid's rate and length are within a render's limits")
    }

    fn with_locks(&self, patch: &Patch) -> Patch {
        self.locked.iter().fold(patch.clone(), |patch, &param| patch.with(param, self.request.base[param]))
    }
}

pub(super) fn with_section(patch: Patch, source: &Patch, section: Section) -> Patch {
    section.params().fold(patch, |patch, param| patch.with(param, source[param]))
}
