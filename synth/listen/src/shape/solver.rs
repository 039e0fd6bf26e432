//! The search. For each wish it tries one lever (a move of one control or a few) at a time, in the order that a sound
//! designer would, finds by rendering how far to pull it, and keeps the best.
//! A further lever is added only while the wish is still short.

use moondust_engine::{Param::MasterVolume, Patch};

use super::Wish;
use super::levers::{self, Frequencies, Lever};
use super::measure::Measure;
use super::probe::KeyProbe;
use super::score::{Scorer, Variant};
use crate::decibels::gain_db;
use crate::measure::stats::min;
use crate::{Budget, Error};

const MOST_LEVERS_PER_WISH: usize = 4;
const MOST_PULLS_PER_LEVER: usize = 4;
const MOST_CORRECTIONS: usize = 2;
/// A smaller gain in cost than this is not worth looking for.
const WORTH_A_RENDER: f32 = 0.15;
/// What even a perfect pull costs, in parameters moved and in side effects.
const LEAST_COST: f32 = 0.3;
const FIRST_PULL: f32 = 0.35;
/// Each parameter that moves is one more for the musician to understand.
const RELUCTANCE_PER_PARAMETER: f32 = 0.04;
/// A lever that gains less of the target than this is not tried again.
const LEAST_PROGRESS: f32 = 0.04;

/// Works on the last of the scorer's goals.
pub(super) struct Solver<'a> {
    scorer: Scorer<'a>,
    goal: Wish,
    wanted: Vec<Measure>,
    budget: &'a Budget,
    /// The cheapest variant so far that may be given as the result.
    accepted: Option<(f32, Variant)>,
    /// Some variant met the goal, but could not keep its loudness without clipping.
    was_peak_bound: bool,
}

pub(super) enum Solution {
    Found(Box<Variant>),
    NeedsHeadroom,
    NotFound,
}

/// Looks for a variant that meets the last goal along with the earlier ones, which `start` meets.
pub(super) fn solve(scorer: Scorer, start: &Variant, budget: &Budget) -> Result<Solution, Error> {
    let Some(&goal) = scorer.goals.last() else { return Ok(Solution::NotFound) };
    let wanted = scorer.goals.iter().map(|goal| goal.word.measure).collect();
    let mut solver = Solver { scorer, goal, wanted, budget, accepted: None, was_peak_bound: false };
    solver.search(start)?;
    Ok(match solver.accepted {
        Some((_, variant)) => Solution::Found(Box::new(variant)),
        None if solver.was_peak_bound => Solution::NeedsHeadroom,
        None => Solution::NotFound,
    })
}

impl Solver<'_> {
    fn search(&mut self, start: &Variant) -> Result<(), Error> {
        let mut present = start.clone();
        // What was read for earlier wishes may lack this one's measure, and louder may need gain added.
        if present.readings[0].get(self.goal.word.measure).is_none() || self.goal.word.measure == Measure::Loudness {
            present = self.first_key(present)?;
        }
        let mut present_cost = self.all_keys(&mut present)?;
        let mut levers = levers::of(self.goal.word);
        for _ in 0..MOST_LEVERS_PER_WISH {
            if self.scorer.accepts(&present) && self.shortfall(&present) < 0.3 {
                break;
            }
            let mut best: Option<(Variant, &'static str)> = None;
            let mut without_effect = Vec::new();
            for lever in &levers {
                // The levers are in order of reluctance, so none of the rest can do better.
                if present.reluctance + lever.reluctance + LEAST_COST >= present_cost || self.budget.is_spent() {
                    break;
                }
                match self.pull(lever, &present, present_cost)? {
                    Pulled::Better(cost, variant) => (present_cost, best) = (cost, Some((*variant, lever.name))),
                    Pulled::NoEffect => without_effect.push(lever.name),
                    Pulled::NoBetter => {}
                }
            }
            let Some((variant, name)) = best else { break };
            levers.retain(|lever| lever.name != name && !without_effect.contains(&lever.name));
            present = variant;
        }
        self.budget.check()
    }

    /// The share of the target that is missing on the first key, or of most of it on the weakest key.
    fn shortfall(&self, variant: &Variant) -> f32 {
        let shares: Vec<f32> = self.scorer.progress(variant, self.goal).collect();
        1.0 - shares[0].min(min(shares.iter().copied()) / 0.8)
    }

    fn pull(&mut self, lever: &Lever, from: &Variant, cost_to_beat: f32) -> Result<Pulled, Error> {
        let first_share = |variant: &Variant| self.scorer.progress(variant, self.goal).next().unwrap_or(0.0);
        // Once the goal is met on the first key, it has to go further for the sake of the weakest.
        let aim = first_share(from) + self.shortfall(from).max(0.1);
        let mut bracket = Bracket::new(first_share(from), aim);
        let mut best: Option<(f32, f32, Variant)> = None;
        let mut tried: Vec<Patch> = vec![from.patch.clone()];
        let (mut pull, mut was_peak_bound) = (FIRST_PULL, self.was_peak_bound);
        for _ in 0..MOST_PULLS_PER_LEVER {
            let moved = self.moved(lever, from, pull);
            let mut share = None;
            if !tried.contains(&moved.patch) {
                tried.push(moved.patch.clone());
                let variant = self.first_key(moved)?;
                let cost = self.scorer.cost(&variant);
                share = Some(first_share(&variant));
                was_peak_bound |= self.scorer.is_peak_bound(&variant, self.goal);
                if share > Some(first_share(from) + LEAST_PROGRESS) && best.as_ref().is_none_or(|best| cost < best.0) {
                    best = Some((cost, pull, variant));
                }
            }
            // Some levers start off the wrong way, as drive rounds a triangle before it squares it.
            let is_given_up = share.is_some_and(|share| share < first_share(from) - 0.15) && self.accepted.is_some();
            let Some(next) = bracket.next(pull, share).filter(|_| !is_given_up) else { break };
            pull = next;
        }
        self.was_peak_bound = was_peak_bound;
        let Some((first_key_cost, mut pull, mut variant)) = best else { return Ok(Pulled::NoEffect) };
        if first_key_cost + WORTH_A_RENDER >= cost_to_beat && self.accepted.is_some() {
            return Ok(Pulled::NoBetter);
        }

        let mut cost = self.all_keys(&mut variant)?;
        for _ in 0..MOST_CORRECTIONS {
            let (hoped_cost, scale) = self.best_scale(from, &variant, 1.0 / pull);
            let other = self.moved(lever, from, pull * scale);
            if hoped_cost + WORTH_A_RENDER >= cost.min(cost_to_beat) && self.accepted.is_some()
                || other.patch == variant.patch
            {
                break;
            }
            let mut other = self.first_key(other)?;
            let other_cost = self.all_keys(&mut other)?;
            if other_cost >= cost {
                break;
            }
            (cost, pull, variant) = (other_cost, pull * scale, other);
        }
        Ok(if cost < cost_to_beat { Pulled::Better(cost, Box::new(variant)) } else { Pulled::NoBetter })
    }

    /// By how much the pull should be scaled, and the cost to hope for, if everything moved in a straight line.
    /// This weighs all the keys, the peaks and the side effects without a render.
    fn best_scale(&self, from: &Variant, variant: &Variant, most: f32) -> (f32, f32) {
        let mut guess = variant.clone();
        let costs = (6..=34).map(|twentieths| {
            let scale = (twentieths as f32 / 20.0).min(most);
            let readings = from.readings.iter().zip(&variant.readings);
            guess.readings = readings.map(|(from, to)| from.towards(to, scale)).collect();
            (self.scorer.cost(&guess), scale)
        });
        costs.fold((self.scorer.cost(variant), 1.0), |best, next| if next.0 < best.0 { next } else { best })
    }

    fn moved(&self, lever: &Lever, from: &Variant, pull: f32) -> Variant {
        let patch =
            lever.pulled(&from.patch, pull, Frequencies::of(&from.readings[0], self.scorer.probes[0].audition.key()));
        let count = patch.differences(&from.patch).count();
        Variant {
            reluctance: from.reluctance + lever.reluctance + RELUCTANCE_PER_PARAMETER * count as f32,
            moves: [&from.moves[..], &[(self.goal, lever.name)]].concat(),
            readings: Vec::new(),
            patch,
        }
    }

    /// Reads a variant on the first key. If the master volume cannot make up its loudness, gain is added before it.
    fn first_key(&self, mut variant: Variant) -> Result<Variant, Error> {
        for is_last_try in [false, false, true] {
            self.budget.check()?;
            variant.readings = vec![self.scorer.probes[0].read(&variant.patch, &self.wanted)?];
            let lacking_db =
                self.scorer.wanted_gain_db(&variant) - gain_db(MasterVolume.range().1 / variant.patch[MasterVolume]);
            if is_last_try || !(0.3..18.0).contains(&lacking_db) {
                break;
            }
            levers::make_up(&mut variant.patch, 1.1 * lacking_db + 0.3);
            variant.reluctance += 0.15;
        }
        Ok(variant)
    }

    /// Reads the keys that are missing, and gives the variant's cost.
    fn all_keys(&mut self, variant: &mut Variant) -> Result<f32, Error> {
        let unread: &[KeyProbe] = &self.scorer.probes[variant.readings.len()..];
        for probe in unread {
            self.budget.check()?;
            variant.readings.push(probe.read(&variant.patch, &self.wanted)?);
        }
        self.was_peak_bound |= self.scorer.is_peak_bound(variant, self.goal);
        let cost = self.scorer.cost(variant);
        if self.scorer.accepts(variant) && self.accepted.as_ref().is_none_or(|(best, _)| cost < *best) {
            self.accepted = Some((cost, variant.clone()));
        }
        Ok(cost)
    }
}

enum Pulled {
    Better(f32, Box<Variant>),
    NoBetter,
    NoEffect,
}

/// Homes in on the pull, from 0 to 1, at which a lever reaches its aim.
struct Bracket {
    aim: f32,
    start: f32,
    /// The nearest pulls known to fall short and to go too far, each with what it reached.
    short: (f32, f32),
    beyond: Option<(f32, f32)>,
}

impl Bracket {
    fn new(start: f32, aim: f32) -> Self {
        Self { aim, start, short: (0.0, start), beyond: None }
    }

    /// Takes what a pull reached (`None` if it changed nothing new), and gives the next one to try.
    fn next(&mut self, pull: f32, reached: Option<f32>) -> Option<f32> {
        let reached = reached.unwrap_or(self.beyond.map_or(self.short.1, |beyond| beyond.1));
        if (-0.12..0.2).contains(&(reached - self.aim)) {
            return None;
        }
        if reached < self.aim {
            self.short = (pull, reached);
        } else {
            self.beyond = Some((pull, reached));
        }
        let (low, low_reached) = self.short;
        match self.beyond {
            Some((high, high_reached)) => {
                let share = (self.aim - low_reached) / (high_reached - low_reached);
                // Levers often do little at first, so the straight line's guess is kept off the ends.
                Some(low + (high - low) * share.clamp(0.2, 0.85))
            }
            None if pull >= 1.0 => None,
            None => Some((pull * (self.aim - self.start) / (reached - self.start).max(0.01)).min(1.0)),
        }
    }
}
