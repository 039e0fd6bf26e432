//! A word straight after its opposite takes that step back, so that nothing of it is left behind.

use std::ops::RangeInclusive;

use moondust_engine::Patch;

use super::aim::Aim;
use super::measure::Measure;
use super::phrase;
use super::plan::PlanStep;
use super::probe::KeyProbe;
use super::run::PlanRunner;
use crate::Error;

/// How far going back may move the word's measure, as a share of what was asked.
const FITTING_SHARES: RangeInclusive<f32> = 0.4..=1.7;
const MOST_STRAY_LU: f32 = 1.0;

impl PlanRunner<'_> {
    /// The sound before the last step and a sentence about it, if that is what these steps come to.
    pub fn reversal(&self, patch: &Patch, steps: &[PlanStep]) -> Result<Option<(Patch, String)>, Error> {
        let only_word = |steps: &[PlanStep]| if let [step] = steps { step.task.wish() } else { None };
        let (Some(wish), Some(last)) = (only_word(steps), self.last_step) else { return Ok(None) };
        let earlier = phrase::read(&last.note).ok().filter(|plan| plan.controller.is_none());
        let is_opposite =
            earlier.and_then(|plan| only_word(&plan.steps)).is_some_and(|it| it.word == wish.word.opposite());
        if !is_opposite || self.limits.needs_routes || !self.limits.allows_change(patch, &last.before) {
            return Ok(None);
        }
        let aim = Aim::from(wish);
        let probe = KeyProbe::new(patch, self.audition.clone(), &[aim.metric])?;
        let (now, then) = (&probe.original, &probe.read(&last.before, &[aim.metric])?);
        let (from, to) = (now.value(aim.metric), then.value(aim.metric));
        let steps = aim.sign() * (aim.metric.measure.in_steps(to) - aim.metric.measure.in_steps(from));
        let is_heard = aim.change(now, then, 0.0) >= 0.8 * aim.threshold(now).min(aim.metric.measure.scale().threshold);
        let strays = (then.value(Measure::Loudness) - now.value(Measure::Loudness)).abs() > MOST_STRAY_LU;
        let fits = is_heard && FITTING_SHARES.contains(&(steps / wish.amount)) && (aim.is_about_loudness() || !strays);
        Ok(fits.then(|| {
            (last.before.clone(), format!("{}, by taking back the last step.", aim.metric.show_change(from, to)))
        }))
    }
}
