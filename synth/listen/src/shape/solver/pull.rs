//! Finds how far to pull one lever.

use moondust_engine::Patch;

use super::{FIRST_PULL, Solver};
use crate::Error;
use crate::shape::bracket::Bracket;
use crate::shape::levers::Lever;
use crate::shape::score::Variant;

const MOST_PULLS_PER_LEVER: usize = 4;
const MOST_EXACT_PULLS: usize = 8;
const MOST_CORRECTIONS: usize = 2;
/// A smaller gain in cost than this is not worth looking for.
const WORTH_A_RENDER: f32 = 0.3;
const WORTH_A_CORRECTION: f32 = 0.4;
/// What the other keys usually add to a cost.
const UNREAD_KEYS_COST: f32 = 0.4;
/// A lever that gains less of the target than this is not tried again.
const LEAST_PROGRESS: f32 = 0.04;
const WRONG_WAY_PROGRESS: f32 = 0.15;

pub(super) enum Pulled {
    Better(f32, Box<Variant>),
    NoBetter,
    NoEffect,
}

impl Solver<'_> {
    /// Finds the best pull on the first key, and reads the other keys only if it could be the result.
    pub(super) fn pull(&mut self, lever: &Lever, from: &Variant, cost_to_beat: f32) -> Result<Pulled, Error> {
        let Some((first_key_cost, mut pull, mut variant)) = self.best_pull(lever, from)? else {
            return Ok(Pulled::NoEffect);
        };
        let is_served = self.accepted.as_ref().is_some_and(|(_, best)| self.is_done(best));
        if first_key_cost + if is_served { WORTH_A_RENDER } else { 0.1 } >= cost_to_beat && self.accepted.is_some() {
            return Ok(Pulled::NoBetter);
        }
        let mut cost = self.checked(&mut variant)?;
        let mut last = variant.clone();
        for _ in 0..MOST_CORRECTIONS {
            let (hoped_cost, scale) = self.best_scale(from, &last, 1.0 / pull);
            let other = self.moved(lever, from, pull * scale);
            let bar = if self.accepted.is_some() { cost.min(cost_to_beat) } else { cost };
            let worth = if self.aim.is_exact() { 0.5 } else { 1.0 } * WORTH_A_CORRECTION;
            if hoped_cost + worth >= bar || other.patch == last.patch || self.is_spent() {
                break;
            }
            (pull, last) = (pull * scale, self.first_key(other)?);
            let last_cost = self.checked(&mut last)?;
            if last_cost < cost {
                (cost, variant) = (last_cost, last.clone());
            } else if self.accepted.is_some() {
                // Otherwise it may have just missed a limit, and is the best place to go on from.
                break;
            }
        }
        Ok(if cost < cost_to_beat { Pulled::Better(cost, Box::new(variant)) } else { Pulled::NoBetter })
    }

    /// The variant's cost. One that fails on the first key can only be a start for further levers, and is not read on
    /// the others.
    fn checked(&mut self, variant: &mut Variant) -> Result<f32, Error> {
        if self.scorer.holds_so_far(variant) || self.limited(variant).is_some() {
            return self.all_keys(variant);
        }
        self.was_peak_bound |= self.scorer.is_peak_bound(variant, self.aim);
        Ok(self.scorer.cost(variant) + UNREAD_KEYS_COST)
    }

    /// The cost, the pull and the variant. `None` if the lever hardly moves the aim.
    fn best_pull(&mut self, lever: &Lever, from: &Variant) -> Result<Option<(f32, f32, Variant)>, Error> {
        let (start, original) = (self.first_share(from), self.scorer.original());
        let (mut bracket, most_pulls) = if self.aim.is_exact() {
            (Bracket::new(start, 1.0, 0.4 * self.aim.tolerance(original) / self.aim.target(original)), MOST_EXACT_PULLS)
        } else {
            // Once the aim is met on the first key, it has to go further for the sake of the weakest.
            (Bracket::new(start, start + self.shortfall(from).max(0.1), 0.15), MOST_PULLS_PER_LEVER)
        };
        let mut best: Option<(f32, f32, Variant)> = None;
        let mut tried: Vec<Patch> = vec![from.patch.clone()];
        let Some(mut pull) = self.pull_to_start_with(lever, from, &mut bracket)? else { return Ok(None) };
        for _ in 0..most_pulls {
            let moved = self.moved(lever, from, pull);
            let (mut share, mut is_worsening) = (None, false);
            if !tried.contains(&moved.patch) {
                tried.push(moved.patch.clone());
                let variant = self.first_key(moved)?;
                let cost = self.scorer.cost(&variant);
                share = Some(self.first_share(&variant));
                self.was_peak_bound |= self.scorer.is_peak_bound(&variant, self.aim);
                is_worsening =
                    best.as_ref().is_some_and(|best| pull > best.1 && cost > best.0 + 0.5 && share < Some(1.0));
                if share > Some(start + LEAST_PROGRESS) && best.as_ref().is_none_or(|best| cost < best.0) {
                    best = Some((cost, pull, variant));
                }
            }
            // Some levers start off the wrong way, as drive rounds a triangle before it squares it.
            let is_given_up = is_worsening
                || share.is_some_and(|share| share < start - WRONG_WAY_PROGRESS) && self.accepted.is_some();
            let Some(next) = bracket.next(pull, share).filter(|_| !is_given_up && !self.is_spent()) else {
                break;
            };
            pull = next;
        }
        Ok(best)
    }

    /// A first pull only shows which way a lever goes and how fast, so a rough reading will do for it. `None` if the
    /// lever does nothing for the aim.
    fn pull_to_start_with(&self, lever: &Lever, from: &Variant, bracket: &mut Bracket) -> Result<Option<f32>, Error> {
        let [first, full] = [FIRST_PULL, 1.0].map(|pull| self.moved(lever, from, pull).patch);
        if !self.starts_roughly || first == full {
            return Ok(Some(FIRST_PULL));
        }
        let progress = self.rough_progress(from, first)?;
        if progress < -WRONG_WAY_PROGRESS && self.accepted.is_some() {
            return Ok(None);
        }
        let next = bracket.next(FIRST_PULL, Some(self.first_share(from) + progress)).unwrap_or(FIRST_PULL);
        let is_idle = progress < LEAST_PROGRESS / 4.0 && self.rough_progress(from, full)? < LEAST_PROGRESS / 2.0;
        Ok((!is_idle).then_some(next))
    }

    /// The share of the target that lies between a variant and a patch.
    fn rough_progress(&self, from: &Variant, to: Patch) -> Result<f32, Error> {
        self.budget.check()?;
        let readings = self.scorer.keyboard.read_roughly(&[from.patch.clone(), to], self.wanted)?;
        Ok(self.progress_between(&readings[0], &readings[1]))
    }

    /// By how much the pull should be scaled, and the cost to hope for, if everything moved in a straight line.
    /// This weighs all the keys, the peaks and the side effects without a render.
    fn best_scale(&self, from: &Variant, variant: &Variant, most: f32) -> (f32, f32) {
        let mut guess = variant.clone();
        let costs = (6..=34).map(|twentieths| {
            let scale = (twentieths as f32 / 20.0).min(most);
            // The original has been read on the first key alone.
            let originals = self.scorer.keyboard.keys().map(|probe| &probe.original).skip(from.readings.len());
            let readings = from.readings.iter().chain(originals).zip(&variant.readings);
            guess.readings = readings.map(|(from, to)| from.towards(to, scale)).collect();
            (self.scorer.cost(&guess), scale)
        });
        costs.fold((self.scorer.cost(variant), 1.0), |best, next| if next.0 < best.0 { next } else { best })
    }
}
