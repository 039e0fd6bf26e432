//! A few sounds to choose between by ear. They are measured to differ from the original and from each other, and are
//! matched in loudness, as the louder of two sounds otherwise wins.
//!
//! `ways` proposes different ways to meet a wish, and `neighbours` sounds nearby. `selection` says which may be offered.

mod block;
mod moves;
mod neighbours;
mod selection;
mod ways;

use std::fmt;

use moondust_engine::Patch;

use self::selection::Selection;
use crate::report::units::loudness;
use crate::shape::limits::ControlLimits;
use crate::shape::variation::WishScope;
use crate::similarity::Cores;
use crate::{Audition, Budget, Error, Measures, ShapeRequest, Wish};

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct VaryRequest {
    /// With neither words nor goals, its `amount` says how far away the neighbours are, and its locks still hold.
    pub wish: ShapeRequest,
    /// From 1 to [`MOST`](Self::MOST).
    pub count: usize,
    /// Another seed gives other neighbours.
    pub seed: u64,
}

impl VaryRequest {
    pub const MOST: usize = 8;
    pub const USUAL_COUNT: usize = 4;

    pub fn new(wish: ShapeRequest) -> Self {
        Self { wish, count: Self::USUAL_COUNT, seed: 0 }
    }

    pub fn has_wish(&self) -> bool {
        !self.wish.words.trim().is_empty() || !self.wish.goals.is_empty()
    }

    fn scope(&self) -> Result<WishScope, Error> {
        let scope = if self.has_wish() { self.wish.scope()? } else { WishScope::default() };
        let (amount, amounts) = (self.wish.amount, Wish::AMOUNTS);
        let refusal = if !(1..=Self::MOST).contains(&self.count) {
            format!("the count is {}, but must be from 1 to {}", self.count, Self::MOST)
        } else if !amounts.contains(&amount) {
            format!("the amount is {amount}, but must be from {} to {}", amounts.start(), amounts.end())
        } else if scope.is_on_controller || self.wish.on.is_some() {
            "on a controller they would all sound alike at rest; choose one first, or shape the sound instead".into()
        } else if !self.has_wish() && !self.wish.hold.is_empty() {
            "hold goes with a wish; without one, lock the sections that should stay".into()
        } else {
            return Ok(scope);
        };
        Err(Error::Request(refusal))
    }
}

/// One sound to choose.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Variation {
    pub patch: Patch,
    /// What was done, such as "by the filter".
    pub label: String,
    /// The plainest ways in which it was measured to differ from the original, in one line.
    pub account: String,
    pub measures: Measures,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Variations {
    /// The wish as it was understood, or "variation".
    pub title: String,
    pub original: Measures,
    /// At least one. There are fewer than were asked for if the rest would have been twins.
    pub list: Vec<Variation>,
    asked_count: usize,
}

/// A numbered line for the original and for each variation.
impl fmt::Display for Variations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = |measures: &Measures| loudness(measures.level.integrated_lufs);
        write!(f, "  0. the original, {}", level(&self.original))?;
        for (it, number) in self.list.iter().zip(1..) {
            write!(f, "\n  {number}. {} {}, {}: {}", self.title, it.label, level(&it.measures), it.account)?;
        }
        if self.list.len() < self.asked_count {
            write!(f, "\nNo more were found that could be told from these.")?;
        }
        Ok(())
    }
}

/// Finds variations of a patch. The same input gives the same result on any number of cores, unless time runs out.
pub fn vary(
    patch: &Patch,
    request: &VaryRequest,
    audition: &Audition,
    budget: &Budget,
    cores: &Cores,
) -> Result<Variations, Error> {
    let scope = request.scope()?;
    let limits = ControlLimits {
        locked: request.wish.locked_params()?,
        space_dust_only: request.wish.space_dust_only,
        ..ControlLimits::default()
    };
    let mut selection = Selection::new(patch, audition, limits, scope, request.count)?;
    let title = match request.has_wish() {
        true => ways::find(&mut selection, &request.wish, budget, cores)?,
        false => neighbours::find(&mut selection, request, budget, cores).map(|()| "variation".into())?,
    };
    budget.check()?;
    selection.finish(title)
}
