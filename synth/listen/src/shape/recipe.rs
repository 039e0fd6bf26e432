//! Characters such as "underwater", read from `recipes.toml`.

use std::sync::LazyLock;

use moondust_engine::Patch;
use serde::Deserialize;

use super::blend::blend;
use super::gain::{self, CEILING_DBFS};
use super::goal::metric_named;
use super::metric::Metric;
use super::probe::KeyProbe;
use super::run::PlanRunner;
use super::settings::{self, items};
use super::{phrase, plan::PlanStep};
use crate::Error;
use crate::report::edit::are_audibly_different;
use crate::report::units::{listed, tenths};

/// Settings are stretched no further than this for a large amount, as most are near their useful end.
const MOST_STRETCH: f32 = 1.3;
/// Expected of a character that no one measure stands for: the sound must differ audibly.
const ANY_CHANGE: &str = "change";

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct CharacterRecipe {
    names: String,
    does: String,
    set: String,
    classic: String,
    wish: String,
    otherwise: String,
    expect: String,
    less: String,
    level_db: f32,
}

#[derive(Deserialize)]
struct RecipesFile {
    recipe: Vec<CharacterRecipe>,
}

static FILE: LazyLock<RecipesFile> =
    LazyLock::new(|| toml::from_str(include_str!("recipes.toml")).expect("the built-in recipes"));

/// The characters that a wish can name, each with what it does, such as ("huge", "widens the sound, …").
pub fn recipes() -> impl Iterator<Item = (&'static str, &'static str)> {
    CharacterRecipe::all().map(|recipe| (recipe.name(), recipe.does.as_str()))
}

impl CharacterRecipe {
    pub fn all() -> impl Iterator<Item = &'static CharacterRecipe> {
        FILE.recipe.iter()
    }

    pub fn name(&self) -> &str {
        self.spellings().next().unwrap_or_default()
    }

    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        items(&self.names, ',')
    }

    pub fn has_opposite(&self) -> bool {
        !self.less.is_empty()
    }

    /// The steps for less of the character.
    pub fn opposite(&self, amount: f32) -> Result<Vec<PlanStep>, String> {
        if !self.has_opposite() {
            let advice = "undo it, or say what should change, as in \"darker\" or \"less reverb\"";
            return Err(format!("there is no one way to make a sound less {}; {advice}", self.name()));
        }
        steps(&self.less, amount)
    }

    /// Each measure, and 1 if it should rise or -1 if it should fall.
    fn expected(&self) -> Result<Vec<(Metric, f32)>, String> {
        let signed =
            |item: &str| Ok((metric_named(&item[..item.len() - 1])?, if item.ends_with('-') { -1.0 } else { 1.0 }));
        items(&self.expect, ',').filter(|item| *item != ANY_CHANGE).map(signed).collect()
    }

    /// The patch with the character and a sentence about it, or the reason why it cannot have it.
    pub fn apply(
        &self,
        patch: &Patch,
        amount: f32,
        runner: &PlanRunner,
    ) -> Result<Result<(Patch, String), String>, Error> {
        let mut made = match self.with_settings(patch, amount, runner) {
            Ok(made) => made,
            Err(reason) => return Ok(Err(reason)),
        };
        let mut refusals = String::new();
        for wish in [&self.wish, &self.otherwise].into_iter().filter(|wish| !wish.is_empty()) {
            let done =
                PlanRunner { last_step: None, ..*runner }.run(&made, steps(wish, amount).map_err(Error::Request)?)?;
            refusals = done.reasons.first().cloned().unwrap_or_default();
            if done.patch != made {
                made = done.patch;
                break;
            }
        }
        if made == *patch {
            return Ok(Err(if refusals.is_empty() { "it has those settings already".into() } else { refusals }));
        }
        // A slower attack needs a longer note to show its loudness.
        let audition = runner.audition_for(&made);
        let was = gain::level_of(patch, &audition)?;
        let wanted = (was.integrated_lufs + self.level_db * amount, was.peak_dbfs.max(CEILING_DBFS - 0.7));
        let (made, level) = gain::at_loudness(&made, wanted, &audition, runner.limits)?;
        let loudness = format!("the loudness moves by {:+.1} LU", tenths(level.integrated_lufs - was.integrated_lufs));
        Ok(self.measured(patch, &made, amount, runner)?.map(|figures| {
            let figures = listed(&figures.into_iter().chain([loudness]).collect::<Vec<_>>());
            (made, format!("it {}. Measured: {figures}.", self.does))
        }))
    }

    fn with_settings(&self, patch: &Patch, amount: f32, runner: &PlanRunner) -> Result<Patch, String> {
        let allowed = |text: &str| {
            let set = settings::applied(patch, text)?;
            let set = if amount == 1.0 { set } else { blend(patch, &set, amount.clamp(0.51, MOST_STRETCH)) };
            runner.limits.objection(patch, &set).map_or(Ok(set), Err)
        };
        allowed(&self.set).or_else(|reason| if self.classic.is_empty() { Err(reason) } else { allowed(&self.classic) })
    }

    /// The expected measures that moved.
    fn measured(
        &self,
        before: &Patch,
        after: &Patch,
        amount: f32,
        runner: &PlanRunner,
    ) -> Result<Result<Vec<String>, String>, Error> {
        let expected = self.expected().map_err(Error::Request)?;
        if expected.is_empty() {
            let is_heard = are_audibly_different(before, after, runner.audition)?;
            return Ok(if is_heard { Ok(Vec::new()) } else { Err("it would sound as it does now".into()) });
        }
        let metrics: Vec<Metric> = expected.iter().map(|&(metric, _)| metric).collect();
        let probe = KeyProbe::new(before, runner.audition.clone(), &metrics)?;
        let reading = probe.read(after, &metrics)?;
        let mut moved = Vec::new();
        for &(metric, sign) in &expected {
            let (Some(from), Some(to)) = (probe.original.get(metric), reading.get(metric)) else { continue };
            let thresholds = sign * (to - from) / metric.measure.scale().threshold;
            if thresholds < -1.0 {
                return Ok(Err(format!("on this sound it would go the wrong way ({})", metric.show_change(from, to))));
            }
            moved.extend((thresholds >= 0.6 * amount.min(1.0)).then(|| metric.show_change(from, to)));
        }
        let names = listed(&metrics.iter().map(Metric::to_string).collect::<Vec<_>>());
        Ok(if moved.is_empty() {
            Err(format!("on this sound it would not move the {names} audibly"))
        } else {
            Ok(moved)
        })
    }
}

fn steps(wish: &str, amount: f32) -> Result<Vec<PlanStep>, String> {
    let mut steps = phrase::read(wish)?.steps;
    steps.iter_mut().for_each(|step| step.scale(amount));
    Ok(steps)
}

#[cfg(test)]
mod tests {
    use super::super::plan::PlanTask;
    use super::*;

    #[test]
    fn every_recipe_is_well_formed_and_names_no_other() {
        assert!(CharacterRecipe::all().count() >= 40);
        let init = Patch::default();
        for recipe in CharacterRecipe::all() {
            let name = recipe.name();
            let [_, classic] = [&recipe.set, &recipe.classic].map(|text| settings::applied(&init, text).expect(name));
            assert!(classic.differences(&init).all(|param| !param.is_added()), "{name}");
            for wish in [&recipe.wish, &recipe.otherwise, &recipe.less] {
                assert!(
                    steps(wish, 1.0).expect(name).iter().all(|step| !matches!(step.task, PlanTask::Recipe(..))),
                    "{name}"
                );
            }
            assert!(!recipe.expected().expect(name).is_empty() || recipe.expect == ANY_CHANGE, "{name}");
        }
    }
}
