//! What shaping did, in words and figures.

use std::fmt;

use moondust_engine::Patch;
use moondust_score::note_name;

use super::measure::Measure;
use super::probe::KeyReading;
use super::score::{Scorer, Variant};
use super::{Wish, Word};
use crate::measure::stats::max;
use crate::report::units::listed;

/// What became of one wish.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    pub word: Word,
    /// False if the sound had no room for it.
    pub is_met: bool,
    /// One sentence: what moved and how, or why nothing could.
    pub text: String,
}

/// A shaped sound. It displays as a line for each wish, and then how the result was checked.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shaped {
    pub patch: Patch,
    pub outcomes: Vec<Outcome>,
    checks: String,
}

impl Outcome {
    fn met(wish: Wish, scorer: &Scorer, variant: &Variant) -> Self {
        let Word { measure, .. } = wish.word;
        let gain_db = if measure == Measure::Loudness { scorer.gain_db(variant) } else { 0.0 };
        let change = measure.show_change(scorer.probes[0].original[measure], variant.readings[0][measure] + gain_db);
        let mut moves: Vec<&str> =
            variant.moves.iter().filter(|(goal, _)| *goal == wish).map(|&(_, name)| name).collect();
        if gain_db != 0.0 {
            moves.push("setting the master volume");
        }
        let how = if moves.is_empty() {
            "which came with the other words".into()
        } else {
            format!("by {}", moves.join(", then "))
        };
        let mut text = format!("{}: {change}, {how}.", capitalised(wish.word));
        if scorer.progress(variant, wish).next().is_some_and(|share| share < 0.7) {
            text += " That is less than was asked, but as far as it goes without harm.";
        }
        let keys = scorer.probes.iter().zip(scorer.is_heard(variant, wish));
        let faint: Vec<String> =
            keys.filter(|(_, is_heard)| !is_heard).map(|(probe, _)| note_name(probe.audition.key())).collect();
        if !faint.is_empty() {
            text += &format!(" It is faint around {}.", listed(&faint));
        }
        Outcome { word: wish.word, is_met: true, text }
    }

    pub(super) fn refused(wish: Wish, original: &KeyReading, kept: &[Wish], obstacle: Option<&str>) -> Self {
        let is_pure = original[Measure::Brightness].exp2() < 1.4 * original.lowest_hz + 20.0;
        let kept: Vec<&str> = kept.iter().map(|goal| goal.word.name()).collect();
        let reason = match obstacle.or(wish.word.lack_of_room(original)) {
            Some(reason) => reason.into(),
            None if is_pure && wish.word.measure == Measure::Brightness => {
                "it is nearly a pure tone, with no overtones".into()
            }
            None if !kept.is_empty() => format!("nothing moves it audibly without undoing {}", listed(&kept)),
            None => format!(
                "no control moves its {} audibly across the keyboard while the loudness holds and the peaks stay in bounds",
                wish.word.measure.scale().name
            ),
        };
        Outcome { word: wish.word, is_met: false, text: format!("No room for \"{}\": {reason}.", wish.word) }
    }
}

fn capitalised(word: Word) -> String {
    let (first, rest) = word.name().split_at(1);
    first.to_uppercase() + rest
}

impl Shaped {
    pub(super) fn new(patch: Patch, scorer: &Scorer, variant: &Variant, refusals: Vec<Outcome>) -> Self {
        let outcomes = scorer.goals.iter().map(|&goal| Outcome::met(goal, scorer, variant)).chain(refusals).collect();
        let others: Vec<String> = scorer.probes[1..].iter().map(|probe| note_name(probe.audition.key())).collect();
        let mut checks = format!("Measured on {}, and checked at {}", scorer.probes[0].audition, listed(&others));
        let errors: Vec<f32> = scorer.loudness_errors_lu(variant).collect();
        let bound = |error: f32| (error.abs() * 10.0).ceil().max(1.0) / 10.0;
        let strays = scorer.probes.iter().zip(&errors).filter(|(_, error)| error.abs() > 1.0);
        let strays: Vec<String> =
            strays.map(|(probe, error)| format!("{error:+.1} LU at {}", note_name(probe.audition.key()))).collect();
        if !errors.is_empty() {
            let held = max(errors.iter().copied().map(bound).filter(|&bound| bound <= 1.0));
            checks += &format!("; the loudness holds within {held:.1} LU");
        }
        if !strays.is_empty() {
            checks += &format!(", but for {}", listed(&strays));
        }
        checks.push('.');

        let (old, new) = (&scorer.probes[0].original, &variant.readings[0]);
        let side_effect = |measure: Measure| {
            let (from, to) = (old.get(measure)?, new.get(measure)?);
            let is_tied = scorer.goals.iter().any(|goal| goal.word.measure.is_tied_to(measure));
            let least = measure.threshold(from.min(to), true)
                * if is_tied && measure != Measure::Brightness { 3.0 } else { 1.0 };
            ((to - from).abs() >= least).then(|| measure.show_change(from, to))
        };
        let side_effects: Vec<String> = scorer.unwished_measures().filter_map(side_effect).collect();
        if !side_effects.is_empty() {
            checks += &format!(" Also moved: {}.", side_effects.join(", "));
        }
        Shaped { patch, outcomes, checks }
    }
}

impl fmt::Display for Shaped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.outcomes.iter().try_for_each(|outcome| writeln!(f, "{}", outcome.text))?;
        f.write_str(&self.checks)
    }
}
