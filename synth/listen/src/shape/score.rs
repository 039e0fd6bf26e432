//! Judges a variant of a sound: how well it meets the wishes, and what that costs.

use moondust_engine::{Param::MasterVolume, Patch};

use super::Wish;
use super::measure::Measure;
use super::probe::{KeyProbe, KeyReading};
use crate::decibels::{db_gain, gain_db};
use crate::measure::stats::{max, min};

/// How many keys a variant is tried on.
pub(super) const KEYS: usize = 6;
/// The highest peak allowed. It leaves a margin for keys that were not tried.
const CEILING_DBFS: f32 = -0.3;
/// On the first key, and on the others. A filter or an EQ band that stays put is bound to tilt the keyboard, which the
/// cost works against and the report gives.
const LOUDNESS_TOLERANCES_LU: [f32; KEYS] = [0.9, 2.0, 2.0, 2.0, 2.0, 2.0];
/// How far the first key's loudness may be moved to bring the other keys' closer to where they were.
const COMPROMISE_LU: f32 = 0.4;
/// The first key is the audition's own, and counts double.
const KEY_WEIGHTS: [f32; KEYS] = [2.0, 1.0, 1.0, 1.0, 1.0, 1.0];

/// A variant, still at the original's master volume, with its readings on the first key or on all.
#[derive(Clone)]
pub(super) struct Variant {
    pub patch: Patch,
    pub readings: Vec<KeyReading>,
    /// What was done, as in "closing the filter", and for which wish.
    pub moves: Vec<(Wish, &'static str)>,
    /// How far down a sound designer's list of choices those moves are.
    pub reluctance: f32,
}

pub(super) struct Scorer<'a> {
    pub probes: &'a [KeyProbe],
    /// The wishes that have to hold so far. The last is being worked on.
    pub goals: &'a [Wish],
    /// These and the ones still to come, none of which counts as a side effect.
    pub wishes: &'a [Wish],
}

impl Scorer<'_> {
    fn pairs<'a>(&'a self, variant: &'a Variant) -> impl Iterator<Item = (&'a KeyReading, &'a KeyReading)> + Clone {
        self.probes.iter().map(|probe| &probe.original).zip(&variant.readings)
    }

    fn loudness_goal(&self) -> Option<Wish> {
        self.goals.iter().copied().find(|goal| goal.word.measure == Measure::Loudness)
    }

    /// The gain that gives the wanted loudness, unless that would clip or clip more.
    pub fn wanted_gain_db(&self, variant: &Variant) -> f32 {
        let original = &self.probes[0].original;
        let offset_db =
            self.loudness_goal().map_or(0.0, |goal| goal.target(original).copysign(f32::from(goal.word.rises) - 0.5));
        let losses = self.pairs(variant).map(|(old, new)| old[Measure::Loudness] - new[Measure::Loudness]);
        let headroom_db = min(self.pairs(variant).map(|(old, new)| old.peak_dbfs.max(CEILING_DBFS) - new.peak_dbfs));
        let first_loss = original[Measure::Loudness] - variant.readings[0][Measure::Loudness];
        let compromise = (0.5 * (min(losses.clone()) + max(losses)) - first_loss).clamp(-COMPROMISE_LU, COMPROMISE_LU);
        (offset_db + first_loss + compromise).min(headroom_db)
    }

    /// The master volume comes last and drives nothing, so its effect is known without another render.
    pub fn master_volume(&self, variant: &Variant) -> f32 {
        let (present, wanted_db) = (variant.patch[MasterVolume], self.wanted_gain_db(variant));
        // A change that nobody would hear is only clutter in the report, unless it prevents clipping.
        let adds_clipping = self.pairs(variant).any(|(old, new)| new.peak_dbfs > old.peak_dbfs.max(CEILING_DBFS));
        if wanted_db.abs() < 0.15 && !adds_clipping {
            return present;
        }
        // Rounded down, for the peaks' sake.
        MasterVolume.snap(present * db_gain(wanted_db) - 0.004).max(0.01)
    }

    pub fn gain_db(&self, variant: &Variant) -> f32 {
        gain_db(self.master_volume(variant) / variant.patch[MasterVolume])
    }

    /// For each key, the share of the goal's target that has been reached.
    pub fn progress<'a>(&'a self, variant: &'a Variant, goal: Wish) -> impl Iterator<Item = f32> {
        let gain_db = self.gain_db(variant);
        self.pairs(variant).map(move |(old, new)| goal.change(old, new, gain_db) / goal.target(old))
    }

    /// For each key, how far the loudness has strayed. Nothing if it was meant to move.
    pub fn loudness_errors_lu<'a>(&'a self, variant: &'a Variant) -> impl Iterator<Item = f32> {
        let (gain_db, is_held) = (self.gain_db(variant), self.loudness_goal().is_none());
        let errors =
            self.pairs(variant).map(move |(old, new)| new[Measure::Loudness] + gain_db - old[Measure::Loudness]);
        errors.filter(move |_| is_held)
    }

    /// For each key, whether the goal can be heard to have been met.
    pub fn is_heard<'a>(&'a self, variant: &'a Variant, goal: Wish) -> impl Iterator<Item = bool> {
        let gain_db = self.gain_db(variant);
        self.pairs(variant).map(move |(old, new)| goal.change(old, new, gain_db) >= goal.threshold(old))
    }

    /// Whether the goal is met on the first key, but only at a loudness that the peaks hold too far down.
    pub fn is_peak_bound(&self, variant: &Variant, goal: Wish) -> bool {
        let is_too_quiet =
            self.loudness_errors_lu(variant).next().is_some_and(|error| error < -LOUDNESS_TOLERANCES_LU[0]);
        is_too_quiet
            && self.master_volume(variant) < MasterVolume.range().1
            && self.is_heard(variant, goal).next() == Some(true)
    }

    /// Whether the result may be given: every goal is heard on the first key and holds on the others, and so do the
    /// loudness and the note.
    pub fn accepts(&self, variant: &Variant) -> bool {
        variant.readings.len() == self.probes.len() && self.holds_so_far(variant)
    }

    /// The same test, on the keys that have been read so far.
    fn holds_so_far(&self, variant: &Variant) -> bool {
        let gain_db = self.gain_db(variant);
        let is_met = |&goal: &Wish| {
            self.pairs(variant).enumerate().all(|(key, (old, new))| {
                // A fixed band holds other partials on other keys, so tone words need only not turn round there.
                let is_excused = goal.word.measure.is_tone() || goal.word.lack_of_room(old).is_some();
                let least = if key == 0 {
                    1.0
                } else if is_excused {
                    -0.05
                } else {
                    0.3
                };
                goal.change(old, new, gain_db) >= least * goal.threshold(old)
            })
        };
        self.goals.iter().all(is_met)
            && self.loudness_errors_lu(variant).zip(LOUDNESS_TOLERANCES_LU).all(|(error, most)| error.abs() <= most)
            && self.pitch_shift(variant).is_none_or(|semitones| !is_out_of_tune(semitones))
    }

    fn pitch_shift(&self, variant: &Variant) -> Option<f32> {
        Some(variant.readings[0].pitch?.note() - self.probes[0].original.pitch?.note())
    }

    /// Lower is better. Missing a goal altogether costs about 6, and the least likely control about 1.5.
    pub fn cost(&self, variant: &Variant) -> f32 {
        let gain_db = self.gain_db(variant);
        let on_key = |(old, new): (&KeyReading, &KeyReading)| {
            self.goals.iter().map(|&goal| miss(goal, old, new, gain_db)).sum::<f32>() + self.disturbance(old, new)
        };
        let weights = &KEY_WEIGHTS[..variant.readings.len()];
        let mean = self.pairs(variant).map(on_key).zip(weights).map(|(cost, weight)| cost * weight).sum::<f32>()
            / weights.iter().sum::<f32>();
        let strays = self.loudness_errors_lu(variant).zip(LOUDNESS_TOLERANCES_LU);
        let strays = strays.map(|(error, most)| (error.abs() - 0.45).max(0.0).powf(1.5) * 1.6 / most);
        let unsteadiness = strays.sum::<f32>() * 3.0 / variant.readings.len().max(3) as f32;
        // Rebalancing the oscillators can make the note read as another of its partials.
        let is_other_note = self.pitch_shift(variant).is_some_and(|semitones| semitones.abs() > 0.4);
        mean + variant.reluctance
            + unsteadiness
            + 1.5 * f32::from(is_other_note)
            + 1.5 * f32::from(!self.holds_so_far(variant))
    }

    fn disturbance(&self, old: &KeyReading, new: &KeyReading) -> f32 {
        let of_measure = |measure: Measure| {
            let steps = (new.get(measure)? - old.get(measure)?).abs() / measure.scale().step;
            let is_tied = self.goals.iter().any(|goal| goal.word.measure.is_tied_to(measure));
            let scale = max(self.goals.iter().map(|goal| goal.amount)).max(1.0);
            Some(if is_tied { 0.08 } else { 0.35 } * (steps / scale - 0.25).clamp(0.0, 3.0).powf(1.5))
        };
        let lean = ((new.balance_db.abs() - old.balance_db.abs() - 1.0) / 3.0).clamp(0.0, 2.0);
        self.unwished_measures().filter_map(of_measure).sum::<f32>() + lean
    }

    /// The measures that should stay where they are.
    pub fn unwished_measures(&self) -> impl Iterator<Item = Measure> {
        let is_wished = |measure| self.wishes.iter().any(|wish| wish.word.measure == measure);
        Measure::ALL.into_iter().filter(move |&measure| measure != Measure::Loudness && !is_wished(measure))
    }
}

/// A shift onto another partial of the same sound is a change of tone, not of tuning.
fn is_out_of_tune(semitones: f32) -> bool {
    let ratio = (semitones.abs() / 12.0).exp2();
    (1..=4).all(|lower| (ratio * lower as f32 / (ratio * lower as f32).round()).log2().abs() > 0.35 / 12.0)
}

fn miss(goal: Wish, old: &KeyReading, new: &KeyReading, gain_db: f32) -> f32 {
    let change = goal.change(old, new, gain_db);
    let share = change / goal.target(old);
    let off_target = if share < 1.0 { 2.5 * (1.0 - share).min(2.0).powi(2) } else { 0.8 * share.ln().powi(2) };
    let unheard = 2.5 * (1.0 - change / (1.4 * goal.threshold(old))).clamp(0.0, 2.0);
    let excuse = if goal.word.lack_of_room(old).is_some() { 0.6 } else { 1.0 };
    excuse * (off_target + unheard) + missing_support(goal, old, new)
}

/// A measure can be moved by means that the ear ignores, such as cutting faint hiss to lower the centroid. So a second,
/// independent measure has to go along.
fn missing_support(goal: Wish, old: &KeyReading, new: &KeyReading) -> f32 {
    let sign = if goal.word.rises { 1.0 } else { -1.0 };
    let share = match goal.word.measure {
        Measure::Brightness => (new.sharpness_acum / old.sharpness_acum).log2() / 0.14,
        Measure::Dirt => (new.flatness_db - old.flatness_db) / 1.5,
        _ => return 0.0,
    };
    0.6 * (1.0 - sign * share / goal.amount.min(1.0)).clamp(0.0, 2.0)
}
