//! Everything that can be asked for in one step, and how it becomes a plan.

use moondust_engine::{Param, Patch, Section, near_matches};

use super::aim::Hold;
use super::plan::{self, Extent, PlanStep, PlanTask, WishPlan};
use super::wish::check_amount;
use super::{Controller, Goal, moves, phrase};
use crate::Error;

const MOST_HOLDS_AND_LOCKS: usize = 64;

/// The step that made the sound what it is, for "a bit more" and "halfway back".
#[derive(Clone, Debug, PartialEq)]
pub struct LastStep {
    pub before: Patch,
    /// What the step was called. If that is a wish, as [`Shaped::note`](super::Shaped::note) is, more of it is solved afresh.
    pub note: String,
}

/// A wish in words, goals, or both.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShapeRequest {
    /// Such as "a bit warmer, with a shorter reverb". A semicolon keeps wishes wholly apart.
    pub words: String,
    /// It multiplies every step that has no figure of its own.
    pub amount: f32,
    pub goals: Vec<Goal>,
    /// Measures or words that must stay where they are, such as "punch".
    pub hold: Vec<String>,
    /// Sections or parameters that must not change, such as "Oscillators".
    pub lock: Vec<String>,
    /// Leaves the sound as it is at rest, and makes the change as this controller rises.
    pub on: Option<Controller>,
    /// Uses only the parameters that Space Dust has.
    pub space_dust_only: bool,
    pub last_step: Option<LastStep>,
    /// Lets idle cores help, on threads that outlive the request and so do not belong in a DAW. The result is the same.
    pub uses_spare_cores: bool,
    /// Locked too, but not named in the report.
    pub(crate) off_limits: Vec<Param>,
}

impl ShapeRequest {
    pub fn new(words: impl Into<String>) -> Self {
        Self {
            words: words.into(),
            amount: 1.0,
            goals: Vec::new(),
            hold: Vec::new(),
            lock: Vec::new(),
            on: None,
            space_dust_only: false,
            last_step: None,
            uses_spare_cores: false,
            off_limits: Vec::new(),
        }
    }

    /// Refuses what cannot be understood or contradicts itself, without rendering. It does not need `last_step` yet.
    pub fn check(&self) -> Result<(), Error> {
        self.plan().map(drop).map_err(Error::Request)
    }

    /// Whether the words go on from the last step or back along it, as "a bit more" does.
    pub fn refers_to_last_step(&self) -> bool {
        phrase::read(&self.words).is_ok_and(|plan| plan.steps.iter().any(|it| matches!(it.task, PlanTask::Repeat(_))))
    }

    pub(super) fn plan(&self) -> Result<WishPlan, String> {
        check_amount(self.amount)?;
        if self.goals.len() > Goal::MOST {
            return Err(format!("there are {} goals, and a request takes at most {}", self.goals.len(), Goal::MOST));
        }
        if self.hold.len() + self.lock.len() > MOST_HOLDS_AND_LOCKS {
            return Err(format!("a request takes at most {MOST_HOLDS_AND_LOCKS} holds and locks"));
        }
        let WishPlan { mut steps, controller } = phrase::read(&self.words)?;
        steps.iter_mut().for_each(|step| step.scale(self.amount));
        steps = self.expanded(steps)?;
        steps.extend(self.goals.iter().map(Goal::step).collect::<Result<Vec<_>, _>>()?);
        match steps.first() {
            None => return Err(phrase::nothing_asked()),
            Some(first) if !steps.iter().any(|step| step.task.changes_something()) => {
                return Err(format!("\"{}\" says only what to leave alone; say what should change too", first.name));
            }
            Some(_) => {}
        }
        for text in &self.hold {
            steps.extend(holding(text)?);
        }
        for text in &self.lock {
            steps.push(PlanStep { name: text.clone(), task: PlanTask::Lock(locking(text)?), as_word: None });
        }
        if self.on.zip(controller).is_some_and(|(asked, said)| asked != said) {
            return Err("the words name one controller and on another; choose one".into());
        }
        let controller = self.on.or(controller);
        if controller.is_some() && self.space_dust_only {
            return Err("Space Dust has no routes, so a word cannot be put on a controller there".into());
        }
        Ok(WishPlan { steps: plan::merged(steps)?, controller })
    }

    /// Spells out less of a character, and more of a last step that was itself a wish.
    fn expanded(&self, steps: Vec<PlanStep>) -> Result<Vec<PlanStep>, String> {
        let mut expanded = Vec::new();
        for step in steps {
            match step.task {
                PlanTask::Recipe(recipe, amount) if amount < 0.0 => expanded.extend(recipe.opposite(-amount)?),
                PlanTask::Repeat(share)
                    if share > 0.0
                        && let Some(mut again) = self.repeatable_steps() =>
                {
                    again.iter_mut().for_each(|step| step.scale(share));
                    expanded.extend(again);
                }
                _ => expanded.push(step),
            }
        }
        Ok(expanded)
    }

    fn repeatable_steps(&self) -> Option<Vec<PlanStep>> {
        let plan = phrase::read(&self.last_step.as_ref()?.note).ok().filter(|plan| plan.controller.is_none())?;
        let is_by_steps = |step: &PlanStep| match &step.task {
            PlanTask::Reach(_, extent) => matches!(extent, Extent::Steps(_)),
            PlanTask::Move(moves::ControlMove::Turn { turn, .. }) => matches!(turn, moves::Turn::Nudge(_)),
            task => !task.changes_something(),
        };
        Some(plan.steps)
            .filter(|steps| steps.iter().all(is_by_steps) && steps.iter().any(|step| step.task.changes_something()))
    }
}

fn holding(text: &str) -> Result<Vec<PlanStep>, String> {
    let name = format!("keep the {}", text.trim());
    match Goal::naming(text).metric() {
        Ok(metric) => Ok(vec![PlanStep {
            name,
            task: PlanTask::Hold(Hold { metric, may_rise: false, may_fall: false }),
            as_word: None,
        }]),
        Err(reason) => left_alone(text)
            .map(|steps| steps.into_iter().map(|step| PlanStep { name: name.clone(), ..step }).collect())
            .ok_or(reason),
    }
}

/// The holds and locks of "don't change" and this text.
fn left_alone(text: &str) -> Option<Vec<PlanStep>> {
    let steps = phrase::read(&format!("don't change {text}")).ok()?.steps;
    Some(steps).filter(|steps| !steps.is_empty() && steps.iter().all(|step| !step.task.changes_something()))
}

pub(super) fn locking(text: &str) -> Result<Vec<Param>, String> {
    let folded = |name: &str| phrase::tokens(name).concat();
    let of_section = Section::ALL.into_iter().find(|section| folded(section.name()) == folded(text));
    let of_noun = || {
        let locks = left_alone(text)?
            .into_iter()
            .filter_map(|step| if let PlanTask::Lock(params) = step.task { Some(params) } else { None });
        Some(locks.flatten().collect::<Vec<_>>()).filter(|params| !params.is_empty())
    };
    let found = of_section
        .map(|section| section.params().collect())
        .or_else(|| Some(vec![Param::find(text).ok()?]))
        .or_else(of_noun);
    found.ok_or_else(|| {
        let sections = Section::ALL.map(Section::name);
        let near = near_matches(text, sections.into_iter().chain(Param::ALL.map(Param::id)));
        let near = near.first().map(|near| format!(" (did you mean {near:?}?)")).unwrap_or_default();
        let shown: String = text.chars().take(60).collect();
        format!("there is no section or parameter {shown:?} to lock{near}. The sections are: {}", sections.join(", "))
    })
}
