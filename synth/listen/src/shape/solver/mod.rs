//! The search for one aim. It tries one lever (a move of one control or a few) at a time, in the order that a sound
//! designer would, finds by rendering how far to pull it, and keeps the best. A further lever is added only while the
//! aim is still short.

mod pull;

use moondust_engine::{Kind, Param::*, Patch};

use self::pull::Pulled;
use super::aim::Aim;
use super::gain::{self, CEILING_DBFS};
use super::levers::{self, Lever, SoundOutline};
use super::metric::Metric;
use super::reading::KeyReading;
use super::score::{Scorer, Variant};
use crate::measure::stats::min;
use crate::{Budget, Error};

const MOST_LEVERS_PER_AIM: usize = 4;
/// What even a perfect pull costs, in parameters moved and in side effects.
const LEAST_COST: f32 = 0.3;
const FIRST_PULL: f32 = 0.35;
const LEVERS_EXPECTED: usize = 2;
const KNOBS_AT_ONCE: usize = 6;
/// Each parameter that moves is one more for the musician to understand.
const RELUCTANCE_PER_PARAMETER: f32 = 0.04;
/// Taking something back may go this many times as far as was asked.
const MOST_TAKEN_BACK: f32 = 1.45;
/// How many of the table's knobs are searched once the levers have failed, and how much else each may move.
const MOST_KNOBS: usize = 4;
const MOST_KNOB_DISTURBANCE: f32 = 0.4;
/// The [work](super::work) after which a search settles for what it has, settles for something faint, and gives up.
const ENOUGH_WORK_S: f32 = 0.55;
const FAINT_WORK_S: f32 = 1.3;
const MOST_WORK_S: f32 = 3.5;
/// A longer audition raises those limits, so that it is searched as well as a short one.
const LONG_AUDITION_S: f32 = 6.0;
/// More limiting than this would be heard as distortion.
const MOST_LIMITING_DB: f32 = 4.0;

/// Works on the last of the scorer's aims.
struct Solver<'a> {
    scorer: Scorer<'a>,
    aim: Aim,
    wanted: &'a [Metric],
    budget: &'a Budget,
    /// The cheapest variant so far that may be given as the result.
    accepted: Option<(f32, Variant)>,
    /// Some variant met the aim, but could not keep its loudness without clipping.
    was_peak_bound: bool,
    may_switch_on: bool,
    /// Whether each lever's first pull is read roughly.
    starts_roughly: bool,
    /// The keyboard's work when this aim was begun.
    start_work_s: f32,
}

pub(super) enum Solution {
    Found(Box<Variant>),
    NeedsHeadroom,
    NotFound,
}

/// Whether first pulls are read roughly. That is too rough for a figure, knows no make-up gain, and is no quicker for
/// movement.
pub(super) fn starts_roughly(aim: Aim) -> bool {
    !(aim.is_exact() || aim.is_about_loudness() || aim.metric.measure.is_of_movement())
}

/// Looks for a variant that meets the last aim along with the earlier ones, which `start` meets. `wanted` are the
/// metrics of those aims and of the holds.
pub(super) fn solve(scorer: Scorer, wanted: &[Metric], start: &Variant, budget: &Budget) -> Result<Solution, Error> {
    let Some(&aim) = scorer.aims.last() else { return Ok(Solution::NotFound) };
    let mut solver = Solver {
        scorer,
        aim,
        wanted,
        budget,
        accepted: None,
        was_peak_bound: false,
        may_switch_on: true,
        starts_roughly: starts_roughly(aim),
        start_work_s: scorer.keyboard.work_s(),
    };
    let mut start = start.clone();
    // What was read for earlier aims may lack this one's measure, and louder may need gain added.
    if start.readings[0].get(aim.metric).is_none() || aim.is_about_loudness() {
        start = solver.first_key(start)?;
    }
    let taken_back = solver.take_back(&start)?;
    if let Some(taken_back) = &taken_back {
        // Or a word and its opposite would swap one effect for another.
        solver.may_switch_on = false;
        solver.search(taken_back, levers::of(aim))?;
        solver.may_switch_on = true;
    }
    if solver.accepted.is_none() {
        solver.search(&start, levers::of(aim))?;
    }
    // A rough reading can overlook a lever, which must not be the cause of a refusal.
    if solver.accepted.is_none() && std::mem::take(&mut solver.starts_roughly) {
        solver.search(&start, levers::of(aim))?;
    }
    let best = solver.accepted.as_ref().map_or(start, |(_, variant)| variant.clone());
    let is_short = solver.accepted.is_none() || aim.is_exact() && !solver.is_done(&best);
    if is_short && aim.lack_of_room(scorer.original()).is_none() && !solver.is_spent() {
        let knobs = solver.promising_knobs(&best)?;
        solver.search(&best, knobs)?;
    }
    solver.drop_needless_helpers()?;
    Ok(match solver.accepted {
        Some((_, variant)) => Solution::Found(Box::new(variant)),
        None if solver.was_peak_bound => Solution::NeedsHeadroom,
        None => Solution::NotFound,
    })
}

impl Solver<'_> {
    fn is_spent(&self) -> bool {
        let keyboard = self.scorer.keyboard;
        let limit_s = match self.accepted {
            _ if self.aim.is_exact() => MOST_WORK_S,
            Some((_, ref best)) if self.scorer.is_heard(best, self.aim).all(|it| it) => ENOUGH_WORK_S,
            None if self.aim.lack_of_room(self.scorer.original()).is_none() => MOST_WORK_S,
            _ => FAINT_WORK_S,
        };
        let limit_s = limit_s * (keyboard.first.audition.phrase().length_s() as f32 / LONG_AUDITION_S).max(1.0);
        keyboard.work_s() - self.start_work_s >= limit_s || self.budget.is_spent()
    }

    /// Lets a spare core begin on the first pulls of the next of these levers.
    fn expect(&self, levers: &[Lever], from: &Variant) {
        let patches = levers.iter().map(|lever| self.moved(lever, from, FIRST_PULL).patch);
        let next = patches.filter(|patch| *patch != from.patch).take(LEVERS_EXPECTED);
        next.for_each(|patch| self.scorer.keyboard.expect(patch, self.wanted, self.starts_roughly));
    }

    /// Removes, one by one, what earlier words seem to have added and now works against the aim. `None` if nothing does.
    fn take_back(&mut self, start: &Variant) -> Result<Option<Variant>, Error> {
        let (aim, mut present) = (self.aim, None::<Variant>);
        let steps = |variant: &Variant| aim.sign() * aim.metric.measure.in_steps(variant.readings[0].value(aim.metric));
        for lever in levers::taking_back(aim).into_iter().filter(|_| !aim.is_exact() && !self.is_spent()) {
            let from = present.as_ref().unwrap_or(start);
            let moved = self.moved(&lever, from, 1.0);
            if moved.patch == from.patch {
                continue;
            }
            let moved = self.first_key(Variant { reluctance: from.reluctance, ..moved })?;
            let helps = steps(&moved) - steps(from) > 0.12 * aim.steps();
            let fits = steps(&moved) - steps(start) < MOST_TAKEN_BACK * aim.steps();
            if helps && fits && self.scorer.keeps_the_note(&moved) || aim.is_about_loudness() {
                present = Some(moved);
            }
        }
        Ok(present)
    }

    fn search(&mut self, start: &Variant, mut levers: Vec<Lever>) -> Result<(), Error> {
        let mut present = start.clone();
        // Unless the master volume alone can meet the aim, the original misses it alike on every key.
        let is_untouched = self.scorer.keyboard.is_original(&start.patch) && !self.aim.is_about_loudness();
        let mut present_cost = if is_untouched { self.scorer.cost(start) } else { self.all_keys(&mut present)? };
        for _ in 0..MOST_LEVERS_PER_AIM {
            if self.is_done(&present) {
                break;
            }
            let mut best: Option<(Variant, String)> = None;
            let mut without_effect = Vec::new();
            for (place, lever) in levers.iter().enumerate() {
                // The levers are in order of reluctance, so none of the rest can do better.
                if present.reluctance + lever.reluctance + LEAST_COST >= present_cost.min(self.cost_of(&best))
                    || self.is_spent()
                {
                    break;
                }
                if self.scorer.keyboard.work_s() > self.start_work_s {
                    self.expect(&levers[place + 1..], &present);
                }
                match self.pull(lever, &present, present_cost)? {
                    Pulled::Better(cost, variant) => (present_cost, best) = (cost, Some((*variant, lever.name()))),
                    Pulled::NoEffect => without_effect.push(lever.name()),
                    Pulled::NoBetter => {}
                }
            }
            self.scorer.keyboard.withdraw_expected();
            let Some((variant, name)) = best else { break };
            levers.retain(|lever| lever.name() != name && !without_effect.contains(&lever.name()));
            present = variant;
            if present.readings.len() == 1 && !self.is_spent() {
                present_cost = self.all_keys(&mut present)?;
            }
        }
        self.budget.check()
    }

    /// What the best variant of this round costs, less the part that every other lever would have to pay as well.
    fn cost_of(&self, best: &Option<(Variant, String)>) -> f32 {
        let done = best.as_ref().filter(|(variant, _)| self.is_done(variant));
        done.map_or(f32::INFINITY, |(variant, _)| {
            variant.reluctance + 0.5 * (self.scorer.cost(variant) - variant.reluctance) + 0.1
        })
    }

    fn is_done(&self, variant: &Variant) -> bool {
        let is_far_enough = if self.aim.is_exact() {
            self.scorer.is_on_target(variant, self.aim)
        } else {
            self.shortfall(variant) < 0.25
        };
        is_far_enough && self.scorer.accepts(variant)
    }

    fn first_share(&self, variant: &Variant) -> f32 {
        self.scorer.progress(variant, self.aim).next().unwrap_or(0.0)
    }

    /// The share of the target that lies between two readings of the first key, with no make-up gain.
    fn progress_between(&self, from: &KeyReading, to: &KeyReading) -> f32 {
        self.aim.change(from, to, 0.0) / self.aim.target(self.scorer.original())
    }

    /// The share of the target that is missing on the first key, or of most of it on the weakest key.
    fn shortfall(&self, variant: &Variant) -> f32 {
        if self.aim.is_exact() {
            return 1.0 - self.first_share(variant);
        }
        let weakest = min(self.scorer.progress(variant, self.aim)) / 0.7;
        1.0 - self.first_share(variant).min(weakest).min(self.scorer.ring_progress(variant, self.aim).unwrap_or(1.0))
    }

    /// Turns each knob of the parameter table that can be heard, and keeps those that help most.
    fn promising_knobs(&mut self, from: &Variant) -> Result<Vec<Lever>, Error> {
        let mut found = Vec::new();
        let turned = levers::knobs(self.aim, &from.patch).into_iter().map(|it| (it, self.moved(&it, from, FIRST_PULL)));
        let turned: Vec<(Lever, Variant)> = turned.filter(|(_, moved)| moved.patch != from.patch).collect();
        let read = |patches: &[Patch]| self.scorer.keyboard.read_roughly(patches, self.wanted);
        let before = &read(std::slice::from_ref(&from.patch))?[0];
        for batch in turned.chunks(KNOBS_AT_ONCE).take_while(|_| !self.is_spent()) {
            let patches: Vec<Patch> = batch.iter().map(|(_, moved)| moved.patch.clone()).collect();
            for ((lever, _), after) in batch.iter().zip(read(&patches)?) {
                let progress = self.progress_between(before, &after);
                let disturbance = self.scorer.disturbance(before, &after);
                found.extend((progress > 0.1 && disturbance < MOST_KNOB_DISTURBANCE).then_some((progress, *lever)));
            }
        }
        found.sort_by(|first, second| second.0.total_cmp(&first.0));
        Ok(found.into_iter().take(MOST_KNOBS).map(|(_, lever)| lever).collect())
    }

    /// An amplifier or a limiter that an earlier word needed for its loudness may not be needed any more.
    fn drop_needless_helpers(&mut self) -> Result<(), Error> {
        for lever in levers::HELPERS {
            let Some((_, best)) = self.accepted.clone().filter(|_| !self.budget.is_spent()) else { break };
            let mut without = Variant { moves: best.moves.clone(), ..self.moved(&lever, &best, 1.0) };
            if without.patch != best.patch {
                self.read_missing_keys(&mut without)?;
                let is_as_good = self.shortfall(&without) < self.shortfall(&best).max(0.0) + 0.1;
                if self.scorer.accepts(&without) && is_as_good {
                    self.accepted = Some((0.0, without));
                }
            }
        }
        Ok(())
    }

    /// The variant with a lever pulled, or unchanged if the limits forbid that.
    fn moved(&self, lever: &Lever, from: &Variant, pull: f32) -> Variant {
        let outline = SoundOutline::of(&from.readings[0], self.scorer.keyboard.first.audition.key());
        let patch = Some(lever.pulled(&from.patch, pull, outline, self.aim));
        let patch = patch.filter(|patch| self.scorer.limits.allows_change(&from.patch, patch));
        let switches_on =
            |patch: &Patch| patch.differences(&from.patch).any(|it| it.kind() == Kind::Switch && patch.is_on(it));
        let patch = patch.filter(|patch| self.may_switch_on || !switches_on(patch));
        let patch = patch.unwrap_or_else(|| from.patch.clone());
        let count = patch.differences(&from.patch).count();
        Variant {
            reluctance: from.reluctance + lever.reluctance + RELUCTANCE_PER_PARAMETER * count as f32,
            moves: [&from.moves[..], &[(self.aim, lever.name())]].concat(),
            readings: Vec::new(),
            patch,
        }
    }

    /// Reads a variant on the first key. If the master volume cannot make up its loudness, gain is added before it.
    fn first_key(&self, mut variant: Variant) -> Result<Variant, Error> {
        for is_last_try in [false, false, true] {
            self.budget.check()?;
            variant.readings = vec![self.scorer.keyboard.read_first(&variant.patch, self.wanted)?];
            let lacking_db = self.scorer.wanted_gain_db(&variant) - gain::master_reserve_db(&variant.patch);
            let mut boosted = variant.patch.clone();
            gain::make_up(&mut boosted, 1.1 * lacking_db + 0.3);
            let is_allowed = || self.scorer.limits.allows_change(&variant.patch, &boosted);
            if is_last_try || !(0.3..18.0).contains(&lacking_db) || !is_allowed() {
                break;
            }
            (variant.patch, variant.reluctance) = (boosted, variant.reluctance + 0.15);
        }
        Ok(variant)
    }

    fn read_missing_keys(&self, variant: &mut Variant) -> Result<(), Error> {
        self.budget.check()?;
        if variant.readings.is_empty() {
            variant.readings.push(self.scorer.keyboard.read_first(&variant.patch, self.wanted)?);
        }
        if variant.readings.len() == 1 {
            variant.readings.extend(self.scorer.keyboard.read_others(&variant.patch, self.wanted)?);
        }
        Ok(())
    }

    /// Reads the keys that are missing, and gives the variant's cost.
    fn all_keys(&mut self, variant: &mut Variant) -> Result<f32, Error> {
        self.read_missing_keys(variant)?;
        let cost = self.consider(variant);
        self.was_peak_bound |= self.scorer.is_peak_bound(variant, self.aim);
        if let Some(limited) = self.limited(variant) {
            let mut limited = self.first_key(limited)?;
            if self.scorer.holds_so_far(&limited) {
                self.read_missing_keys(&mut limited)?;
                self.consider(&limited);
            }
        }
        Ok(cost)
    }

    fn consider(&mut self, variant: &Variant) -> f32 {
        let cost = self.scorer.cost(variant);
        if self.scorer.accepts(variant) && self.accepted.as_ref().is_none_or(|(best, _)| cost < *best) {
            self.accepted = Some((cost, variant.clone()));
        }
        cost
    }

    /// The variant at its full loudness, with the limiter holding down the peaks that would then clip. It is the last
    /// resort, and `None` if it is not called for.
    fn limited(&self, variant: &Variant) -> Option<Variant> {
        if self.accepted.is_some() || !self.scorer.is_peak_bound(variant, self.aim) {
            return None;
        }
        let gain_db = self.scorer.unbounded_gain_db(variant);
        let master = variant.patch[MasterVolume] * crate::decibels::db_gain(gain_db);
        let patch = variant.patch.clone().with(MasterVolume, master).with(LimiterEnabled, 1.0);
        let patch = patch.with(LimiterCeiling, CEILING_DBFS - 0.3);
        let is_gentle = gain_db - self.scorer.headroom_db(variant) <= MOST_LIMITING_DB;
        (is_gentle && self.scorer.limits.allows_change(&variant.patch, &patch)).then(|| Variant {
            patch,
            readings: Vec::new(),
            moves: [&variant.moves[..], &[(self.aim, "limiting the peaks".into())]].concat(),
            reluctance: variant.reluctance + 0.8,
        })
    }
}
