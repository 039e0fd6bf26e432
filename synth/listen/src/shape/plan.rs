//! A request as a list of things to do, and the contradictions that such a list can hold.

use moondust_engine::Param;

use super::aim::Hold;
use super::amount::Amount;
use super::metric::Metric;
use super::moves::{ControlMove, Subject, Turn};
use super::recipe::CharacterRecipe;
use super::{Controller, Wish, Word};

/// How far a measure is to move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Extent {
    /// Plain steps, negative for a fall.
    Steps(f32),
    By(Amount),
    To(Amount),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum PlanTask {
    Reach(Metric, Extent),
    Hold(Hold),
    Lock(Vec<Param>),
    Move(ControlMove),
    Recipe(&'static CharacterRecipe, f32),
    /// This share of the last step again, or back if it is negative.
    Repeat(f32),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct PlanStep {
    /// As it was asked for.
    pub name: String,
    pub task: PlanTask,
    /// The nearest of the 24 words, if the phrase was no more than one of that word's spellings.
    pub as_word: Option<Wish>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct WishPlan {
    pub steps: Vec<PlanStep>,
    pub controller: Option<Controller>,
}

impl From<Wish> for PlanTask {
    fn from(Wish { word, amount }: Wish) -> Self {
        PlanTask::Reach(word.measure().into(), Extent::Steps(if word.rises { amount } else { -amount }))
    }
}

impl From<Wish> for PlanStep {
    fn from(wish: Wish) -> Self {
        PlanStep { name: wish.word.name().into(), task: wish.into(), as_word: Some(wish) }
    }
}

impl PlanTask {
    /// The word that it is, if it is one of the 24.
    pub fn wish(&self) -> Option<Wish> {
        let PlanTask::Reach(metric, Extent::Steps(steps)) = *self else { return None };
        let is_it = |word: &Word| Metric::from(word.measure()) == metric && word.rises == (steps > 0.0);
        Word::ALL.into_iter().find(is_it).map(|word| Wish { word, amount: steps.abs() })
    }

    pub fn changes_something(&self) -> bool {
        !matches!(self, PlanTask::Hold(_) | PlanTask::Lock(_))
    }

    /// Makes a plain step larger or smaller. A figure stays as it was given.
    pub fn scale(&mut self, factor: f32) {
        if let PlanTask::Reach(_, Extent::Steps(steps))
        | PlanTask::Move(ControlMove::Turn { turn: Turn::Nudge(steps), .. })
        | PlanTask::Recipe(_, steps)
        | PlanTask::Repeat(steps) = self
        {
            *steps = (steps.abs() * factor).clamp(*Wish::AMOUNTS.start(), *Wish::AMOUNTS.end()).copysign(*steps);
        }
    }

    fn contradicts(&self, other: &PlanTask) -> bool {
        use PlanTask::*;
        let rises = |extent: &Extent| match *extent {
            Extent::Steps(steps) => Some(steps > 0.0),
            Extent::By(amount) => Some(amount.is_rise()),
            Extent::To(_) => None,
        };
        match (self, other) {
            (Reach(first, one), Reach(second, two)) if first.is_same_as(*second) => {
                let are_steps = matches!((one, two), (Extent::Steps(_), Extent::Steps(_)));
                one != two && !(are_steps && rises(one) == rises(two))
            }
            (Reach(metric, extent), Hold(hold)) if metric.is_same_as(hold.metric) => {
                rises(extent).is_none_or(|rise| hold.forbids(rise))
            }
            (Move(ControlMove::Switch { subject, is_on: false }), Move(other)) => match other {
                ControlMove::Switch { subject: other, is_on } => *is_on && subject.overlaps(other),
                ControlMove::Turn { subject: other, .. } => subject.overlaps(other),
                _ => false,
            },
            (
                Move(ControlMove::Turn { subject, aspect, turn, .. }),
                Move(ControlMove::Turn { subject: other_subject, aspect: other_aspect, turn: other_turn, .. }),
            ) if subject.overlaps(other_subject) && aspect == other_aspect => match (turn, other_turn) {
                (Turn::Nudge(one), Turn::Nudge(two)) => one * two < 0.0,
                (Turn::To(one, _), Turn::To(two, _)) => one != two,
                (Turn::Choose(one), Turn::Choose(two)) => one != two,
                _ => false,
            },
            _ => false,
        }
    }
}

impl Subject {
    fn overlaps(&self, other: &Subject) -> bool {
        self.param == other.param && self.groups == other.groups
    }
}

impl PlanStep {
    pub fn scale(&mut self, factor: f32) {
        self.task.scale(factor);
        self.as_word
            .iter_mut()
            .for_each(|wish| wish.amount = (wish.amount * factor).clamp(*Wish::AMOUNTS.start(), *Wish::AMOUNTS.end()));
    }
}

/// Each measure once, at the largest step that it was given, and each control at the last.
/// The error names two steps that cannot both be done.
pub(super) fn merged(steps: Vec<PlanStep>) -> Result<Vec<PlanStep>, String> {
    let mut merged: Vec<PlanStep> = Vec::new();
    for step in steps {
        let clashes =
            |earlier: &&PlanStep| earlier.task.contradicts(&step.task) || step.task.contradicts(&earlier.task);
        if let Some(earlier) = merged.iter().find(clashes) {
            let are_words = earlier.task.wish().is_some() && step.task.wish().is_some();
            let relation = if are_words { "are opposites" } else { "contradict each other" };
            return Err(format!("\"{}\" and \"{}\" {relation}; choose one", earlier.name, step.name));
        }
        let is_twin = |earlier: &&mut PlanStep| match (&earlier.task, &step.task) {
            (PlanTask::Reach(first, _), PlanTask::Reach(second, _)) => first == second,
            (
                PlanTask::Move(ControlMove::Turn { subject, aspect, turn: Turn::Nudge(_), .. }),
                PlanTask::Move(ControlMove::Turn {
                    subject: other, aspect: other_aspect, turn: Turn::Nudge(_), ..
                }),
            ) => subject.overlaps(other) && aspect == other_aspect,
            (first, second) => first == second,
        };
        let size =
            |step: &PlanStep| if let PlanTask::Reach(_, Extent::Steps(steps)) = step.task { steps.abs() } else { 0.0 };
        match merged.iter_mut().find(is_twin) {
            Some(earlier) if size(&step) > size(earlier) || matches!(step.task, PlanTask::Move(_)) => *earlier = step,
            Some(_) => {}
            None => merged.push(step),
        }
    }
    Ok(merged)
}
