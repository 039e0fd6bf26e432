//! Scores a variant of a sound: how well it meets the aims, and what that costs.

use moondust_engine::{Param::MasterVolume, Patch};

use super::aim::{Aim, Hold};
use super::gain::{self, CEILING_DBFS};
use super::keyboard::{KEYS, KeyboardProbe};
use super::limits::ControlLimits;
use super::measure::Measure::{self, Loudness};
use super::metric::SoundPart;
use super::reading::KeyReading;
use crate::decibels::{db_gain, gain_db};
use crate::measure::stats::{max, min};

/// On the first key, and on the others. A filter or an EQ band that stays put is bound to tilt the keyboard, which the
/// cost works against and the report gives.
const LOUDNESS_TOLERANCES_LU: [f32; KEYS] = [0.9, 2.0, 2.0, 2.0, 2.0];
/// How far the first key's loudness may be moved to bring the other keys' closer to where they were.
const COMPROMISE_LU: f32 = 0.4;
/// The audition's own key counts most, and the two at the ends of the range least.
const KEY_WEIGHTS: [f32; KEYS] = [2.0, 0.8, 0.8, 1.4, 1.4];
/// The same for a loudness that strays.
const STRAY_WEIGHTS: [f32; KEYS] = [1.8, 0.4, 0.4, 0.9, 0.9];
/// What one step of "more space" has to add to the ring after a held note.
const RING_STEP_DB: f32 = 1.8;

/// A patch, still at the original's master volume, with its readings on the first key or on all.
#[derive(Clone)]
pub(super) struct Variant {
    pub patch: Patch,
    pub readings: Vec<KeyReading>,
    /// What was done, as in "closing the filter", and for which aim.
    pub moves: Vec<(Aim, String)>,
    /// How far down a sound designer's list of choices those moves are.
    pub reluctance: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Scorer<'a> {
    pub keyboard: &'a KeyboardProbe,
    /// The aims that have to hold so far. The last is being worked on.
    pub aims: &'a [Aim],
    /// These and the ones still to come, none of which counts as a side effect.
    pub all_aims: &'a [Aim],
    pub holds: &'a [Hold],
    pub limits: &'a ControlLimits,
}

impl Scorer<'_> {
    fn pairs<'a>(&'a self, variant: &'a Variant) -> impl Iterator<Item = (&'a KeyReading, &'a KeyReading)> + Clone {
        self.keyboard.keys().map(|probe| &probe.original).zip(&variant.readings)
    }

    pub fn original(&self) -> &KeyReading {
        &self.keyboard.first.original
    }

    fn loudness_aim(&self) -> Option<Aim> {
        self.aims.iter().copied().find(|aim| aim.is_about_loudness())
    }

    /// The gain that gives the wanted loudness.
    pub fn unbounded_gain_db(&self, variant: &Variant) -> f32 {
        let offset_db = self.loudness_aim().map_or(0.0, |aim| aim.sign() * aim.target(self.original()));
        let losses = self.pairs(variant).map(|(old, new)| old.value(Loudness) - new.value(Loudness));
        let first_loss = self.original().value(Loudness) - variant.readings[0].value(Loudness);
        let compromise = (0.5 * (min(losses.clone()) + max(losses)) - first_loss).clamp(-COMPROMISE_LU, COMPROMISE_LU);
        // In a sound that is mostly low end, a larger share of it is only heard as more if the level does not give way.
        let swells =
            |aim: &Aim| aim.rises && aim.metric == Measure::Bass.into() && self.original().value(aim.metric) > 3.0;
        offset_db + first_loss + if self.aims.iter().any(swells) { COMPROMISE_LU } else { compromise }
    }

    /// The most gain at which no key clips, or clips more than it did.
    pub fn headroom_db(&self, variant: &Variant) -> f32 {
        min(self.pairs(variant).map(|(old, new)| old.peak_dbfs.max(CEILING_DBFS) - new.peak_dbfs))
    }

    pub fn wanted_gain_db(&self, variant: &Variant) -> f32 {
        self.unbounded_gain_db(variant).min(self.headroom_db(variant))
    }

    /// The master volume drives nothing, so its effect is known without another render.
    fn master_volume(&self, variant: &Variant) -> f32 {
        let (present, wanted_db) = (variant.patch[MasterVolume], self.wanted_gain_db(variant));
        // A change that nobody would hear is only clutter in the report, unless it prevents clipping.
        if wanted_db.abs() < 0.15 && self.headroom_db(variant) >= 0.0 || !self.limits.allows(MasterVolume) {
            return present;
        }
        // Rounded down if the peaks are near, for their sake.
        let margin = if self.headroom_db(variant) < wanted_db + 1.0 { 0.004 } else { 0.0 };
        MasterVolume.snap(present * db_gain(wanted_db) - margin).max(0.01)
    }

    /// The variant's patch at its final level.
    pub fn finished(&self, variant: &Variant) -> Patch {
        let peak_dbfs = max(variant.readings.iter().map(|reading| reading.peak_dbfs));
        gain::with_master(&variant.patch, self.master_volume(variant), peak_dbfs)
    }

    pub fn gain_db(&self, variant: &Variant) -> f32 {
        gain_db(self.master_volume(variant) / variant.patch[MasterVolume])
    }

    /// For each key, the share of the aim's target that has been reached.
    pub fn progress<'a>(&'a self, variant: &'a Variant, aim: Aim) -> impl Iterator<Item = f32> {
        let gain_db = self.gain_db(variant);
        self.pairs(variant).map(move |(old, new)| aim.change(old, new, gain_db) / aim.target(old))
    }

    /// Whether an exact aim has been reached closely enough on the first key.
    pub fn is_on_target(&self, variant: &Variant, aim: Aim) -> bool {
        let change = aim.change(self.original(), &variant.readings[0], self.gain_db(variant));
        (change - aim.target(self.original())).abs() <= aim.tolerance(self.original())
    }

    /// For "more space", the share of the ring after a held note that has been added on the first key.
    pub fn ring_progress(&self, variant: &Variant, aim: Aim) -> Option<f32> {
        ring_share(aim, self.original(), &variant.readings[0])
    }

    /// For each key, how far the loudness has strayed. Nothing if it was meant to move.
    pub fn loudness_errors_lu<'a>(&'a self, variant: &'a Variant) -> impl Iterator<Item = f32> {
        let (gain_db, is_held) = (self.gain_db(variant), self.loudness_aim().is_none());
        let errors = self.pairs(variant).map(move |(old, new)| new.value(Loudness) + gain_db - old.value(Loudness));
        errors.filter(move |_| is_held)
    }

    /// For each key, whether the aim can be heard to have been met.
    pub fn is_heard<'a>(&'a self, variant: &'a Variant, aim: Aim) -> impl Iterator<Item = bool> {
        let gain_db = self.gain_db(variant);
        self.pairs(variant).map(move |(old, new)| aim.change(old, new, gain_db) >= aim.threshold(old))
    }

    /// Whether the aim is met on the first key, but only at a loudness that the peaks hold too far down.
    pub fn is_peak_bound(&self, variant: &Variant, aim: Aim) -> bool {
        let is_too_quiet = self.loudness_errors_lu(variant).next().is_some_and(|lu| lu < -LOUDNESS_TOLERANCES_LU[0]);
        is_too_quiet
            && self.headroom_db(variant) < self.unbounded_gain_db(variant).min(gain::master_reserve_db(&variant.patch))
            && self.is_heard(variant, aim).next() == Some(true)
    }

    /// Whether the result may be given: every aim is heard on the first key and holds on the others, and so do the
    /// loudness, the note and whatever else was to be held.
    pub fn accepts(&self, variant: &Variant) -> bool {
        variant.readings.len() == KEYS && self.holds_so_far(variant)
    }

    /// The same test, on the keys that have been read so far.
    pub fn holds_so_far(&self, variant: &Variant) -> bool {
        let gain_db = self.gain_db(variant);
        let is_met = |&aim: &Aim| {
            self.pairs(variant).enumerate().all(|(key, (old, new))| {
                // A fixed band holds other partials on other keys, so a change of tone need only not turn round there.
                let is_excused = aim.metric.measure.is_tone() || aim.is_exact() || aim.lack_of_room(old).is_some();
                let least = match (key, is_excused) {
                    (0, _) => 1.0,
                    (_, true) => -0.05,
                    (_, false) => 0.3,
                };
                aim.change(old, new, gain_db) >= least * aim.threshold(old)
            })
        };
        self.aims.iter().all(is_met)
            && self.aims.iter().all(|aim| !aim.is_overshot(self.original(), &variant.readings[0], gain_db))
            && self.aims.iter().all(|&aim| self.ring_progress(variant, aim).is_none_or(|share| share >= 0.0))
            && self.holds.iter().all(|hold| hold.strain(self.original(), &variant.readings[0]) <= 1.0)
            && self.loudness_errors_lu(variant).zip(LOUDNESS_TOLERANCES_LU).all(|(error, most)| error.abs() <= most)
            && self.headroom_db(variant) >= gain_db - 0.15
            && self.keeps_the_note(variant)
    }

    pub fn keeps_the_note(&self, variant: &Variant) -> bool {
        self.pitch_shift(variant).is_none_or(|semitones| !is_out_of_tune(semitones))
    }

    fn pitch_shift(&self, variant: &Variant) -> Option<f32> {
        let moves_partials = self.all_aims.iter().any(|aim| aim.metric.measure == Measure::Inharmonicity);
        Some(variant.readings[0].pitch?.note() - self.original().pitch?.note()).filter(|_| !moves_partials)
    }

    /// Lower is better. Missing an aim altogether costs about 6, and the least likely control about 1.5.
    pub fn cost(&self, variant: &Variant) -> f32 {
        let (gain_db, first) = (self.gain_db(variant), &variant.readings[0]);
        let on_key = |(old, new): (&KeyReading, &KeyReading)| {
            let rough = self.aims.iter().filter(|aim| !aim.is_exact());
            rough.map(|&aim| miss(aim, old, new, gain_db)).sum::<f32>() + self.disturbance(old, new)
        };
        let weights = &KEY_WEIGHTS[..variant.readings.len()];
        let mean = self.pairs(variant).map(on_key).zip(weights).map(|(cost, weight)| cost * weight).sum::<f32>()
            / weights.iter().sum::<f32>();
        let on_first_key: f32 = self.aims.iter().map(|&aim| first_key_miss(aim, self.original(), first, gain_db)).sum();
        let strain: f32 =
            self.holds.iter().map(|hold| (hold.strain(self.original(), first) - 0.7).clamp(0.0, 4.0)).sum();
        let strays = self.loudness_errors_lu(variant).zip(STRAY_WEIGHTS);
        let strays = strays.map(|(error, weight)| weight * (error.abs() - 0.45).max(0.0).powf(1.5));
        let unsteadiness = strays.sum::<f32>() * 3.0 / variant.readings.len().max(3) as f32;
        // Rebalancing the oscillators can make the note read as another of its partials.
        let is_other_note = self.pitch_shift(variant).is_some_and(|semitones| semitones.abs() > 0.4);
        let faults = f32::from(is_other_note) + f32::from(!self.holds_so_far(variant));
        mean + on_first_key + self.weakness_nearby(variant) + strain + variant.reluctance + unsteadiness + 1.5 * faults
    }

    /// The cost of falling well short where the sound is most likely to be played.
    fn weakness_nearby(&self, variant: &Variant) -> f32 {
        let weakest =
            |aim: Aim| min(self.progress(variant, aim).zip(KEY_WEIGHTS).filter(|it| it.1 > 1.0).map(|it| it.0));
        self.aims.iter().filter(|aim| !aim.is_exact()).map(|&aim| 2.5 * (0.8 - weakest(aim)).clamp(0.0, 0.4)).sum()
    }

    /// The cost of what has moved without being asked to.
    pub fn disturbance(&self, old: &KeyReading, new: &KeyReading) -> f32 {
        let scale = max(self.aims.iter().map(|aim| aim.steps())).max(1.0);
        let of_measure = |measure: Measure| {
            let steps = (new.get(measure)? - old.get(measure)?).abs() / measure.scale().step;
            let weight = if self.is_tied(measure) { 0.08 } else { 0.35 };
            Some(weight * (steps / scale - 0.25).clamp(0.0, 3.0).powf(1.5))
        };
        let may_lean = self.all_aims.iter().any(|aim| aim.metric.measure == Measure::Balance);
        let lean = ((new.balance_db.abs() - old.balance_db.abs() - 1.0) / 3.0).clamp(0.0, 2.0);
        self.unwished_measures().filter_map(of_measure).sum::<f32>() + if may_lean { 0.0 } else { lean }
    }

    pub fn is_tied(&self, measure: Measure) -> bool {
        self.aims.iter().any(|aim| aim.metric.measure.is_tied_to(measure))
    }

    /// The measures that should stay where they are.
    pub fn unwished_measures(&self) -> impl Iterator<Item = Measure> {
        let is_wished = |measure: Measure| self.all_aims.iter().any(|aim| aim.metric == measure.into());
        Measure::OF_PAIRS.into_iter().filter(move |&measure| measure != Loudness && !is_wished(measure))
    }
}

/// A shift onto another partial of the same sound is a change of tone, not of tuning.
fn is_out_of_tune(semitones: f32) -> bool {
    let ratio = (semitones.abs() / 12.0).exp2();
    (1..=4).all(|lower| (ratio * lower as f32 / (ratio * lower as f32).round()).log2().abs() > 0.35 / 12.0)
}

fn miss(aim: Aim, old: &KeyReading, new: &KeyReading, gain_db: f32) -> f32 {
    let change = aim.change(old, new, gain_db);
    let share = change / aim.target(old);
    let off_target = if share < 1.0 { 2.5 * (1.0 - share).min(2.0).powi(2) } else { 0.8 * share.ln().powi(2) };
    let unheard = 2.5 * (1.0 - change / (1.4 * aim.threshold(old))).clamp(0.0, 2.0);
    let excuse = if aim.lack_of_room(old).is_some() { 0.6 } else { 1.0 };
    excuse * (off_target + unheard) + missing_support(aim, old, new)
}

fn first_key_miss(aim: Aim, old: &KeyReading, new: &KeyReading, gain_db: f32) -> f32 {
    let error = (aim.change(old, new, gain_db) - aim.target(old)).abs();
    let share = (error / aim.target(old)).min(2.0);
    match ring_share(aim, old, new) {
        _ if aim.is_exact() => 4.0 * share + 1.5 * (error / aim.tolerance(old)).min(1.0).powi(4),
        Some(ring) => 2.0 * (1.0 - ring).clamp(0.0, 2.0),
        // Close steps let a word's opposite lead back to where it began.
        None => 1.5 * (share - 0.1).clamp(0.0, 0.3),
    }
}

/// A reverb that is plain after a short note can vanish under a long release, where most of a pad is heard.
fn ring_share(aim: Aim, old: &KeyReading, new: &KeyReading) -> Option<f32> {
    let rise_db = new.get(Measure::Ring)? - old.get(Measure::Ring)?;
    (aim.metric == Measure::Space.into() && aim.rises && !aim.is_exact())
        .then(|| rise_db / (RING_STEP_DB * aim.steps()))
}

/// A measure can be moved by means that the ear ignores, such as cutting faint hiss to lower the centroid. So a second,
/// independent measure has to go along.
fn missing_support(aim: Aim, old: &KeyReading, new: &KeyReading) -> f32 {
    let share = match aim.metric.measure {
        _ if aim.metric.part != SoundPart::Whole => return 0.0,
        Measure::Brightness => (new.sharpness_acum / old.sharpness_acum).log2() / 0.14,
        Measure::Dirt => (new.flatness_db - old.flatness_db) / 1.5,
        Measure::Fullness => (new.value(Measure::Mud) - old.value(Measure::Mud)) / 2.0,
        _ => return 0.0,
    };
    0.6 * (1.0 - aim.sign() * share / aim.steps().min(1.0)).clamp(0.0, 2.0)
}
