//! Moves a sound by words such as "darker". No rule of thumb holds on every patch, so each change is found by
//! rendering the real one, and only what was measured is reported.

mod dirt;
mod goal;
mod levers;
mod measure;
mod outcome;
mod probe;
mod score;
mod solver;
mod wish;
mod word;

use moondust_engine::{Param::MasterVolume, Patch};

use self::goal::NEEDS_HEADROOM;
use self::measure::Measure;
pub use self::outcome::{Outcome, Shaped};
use self::probe::KeyProbe;
use self::score::{KEYS, Scorer, Variant};
use self::solver::Solution;
pub use self::wish::Wish;
pub use self::word::Word;
use crate::report::causes::why_silent;
use crate::{Audition, Budget, Error};

/// Finds the patch that meets the wishes at the same loudness and pitch, with no more clipping, on the audition and
/// on five other keys. It runs on the calling thread alone, and the same input gives the same result.
///
/// A wish for which the sound has no room is left out, and [`Error::NoRoom`] comes if that is all of them.
pub fn shape(patch: &Patch, wishes: &[Wish], audition: &Audition, budget: &Budget) -> Result<Shaped, Error> {
    let mut wishes = wish::merged(wishes)?;
    // Quieter makes headroom for the other words, and louder takes what they leave.
    wishes.sort_by_key(|wish| {
        (wish.word.measure == Measure::Loudness).then_some(wish.word.rises).map_or(1, |louder| 2 * u8::from(louder))
    });
    let wanted: Vec<Measure> = wishes.iter().map(|wish| wish.word.measure).collect();
    let mut probes = vec![KeyProbe::new(patch, audition.clone(), &wanted, true)?];
    if probes[0].original.is_silent {
        let cause = why_silent(patch).map(|cause| format!(": {cause}")).unwrap_or_default();
        return Err(Error::NoRoom(format!("The sound is silent, so there is nothing to shape{cause}.")));
    }
    for semitones in other_keys(audition.key()) {
        budget.check()?;
        probes.push(KeyProbe::new(patch, audition.transposed(semitones), &wanted, false)?);
    }

    let readings = probes.iter().map(|probe| probe.original.clone()).collect();
    let mut present = Variant { patch: patch.clone(), readings, moves: Vec::new(), reluctance: 0.0 };
    let mut goals = Vec::new();
    let mut refusals = Vec::new();
    for &wish in &wishes {
        goals.push(wish);
        match solver::solve(Scorer { probes: &probes, goals: &goals, wishes: &wishes }, &present, budget)? {
            Solution::Found(variant) => present = *variant,
            failure => {
                let obstacle = match failure {
                    _ if budget.is_spent() => Some("time ran out before a way was found"),
                    Solution::NeedsHeadroom => Some(NEEDS_HEADROOM),
                    _ => None,
                };
                goals.pop();
                refusals.push(Outcome::refused(wish, &probes[0].original, &goals, obstacle));
            }
        }
    }
    if goals.is_empty() {
        return Err(Error::NoRoom(refusals.iter().map(|refusal| refusal.text.as_str()).collect::<Vec<_>>().join(" ")));
    }
    let scorer = Scorer { probes: &probes, goals: &goals, wishes: &goals };
    Ok(Shaped::new(
        present.patch.clone().with(MasterVolume, scorer.master_volume(&present)),
        &scorer,
        &present,
        refusals,
    ))
}

/// Semitones from the audition. Two keys span nearly two octaves of where such a sound is played. The rest are close
/// by, as echoes, reverbs and a fixed band treat even neighbouring notes differently.
fn other_keys(key: u8) -> [i8; KEYS - 1] {
    let [low, high] = match key {
        ..42 => [10, 21],
        42..54 => [-9, 12],
        _ => [-12, 9],
    };
    [low, high, -3, 2, 6]
}

/// What became of a word's measure between two patches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shift {
    /// The change, as a multiple of the word's audible threshold. It is negative if it went the wrong way.
    pub thresholds: f32,
    /// Whether the first patch has room for the word, by the documented rule.
    pub is_eligible: bool,
}

impl Word {
    /// Measures how far `after` has moved from `before` in this word's direction.
    pub fn shift(self, before: &Patch, after: &Patch, audition: &Audition) -> Result<Shift, Error> {
        let probe = KeyProbe::new(before, audition.clone(), &[self.measure], false)?;
        let change = Wish::from(self).change(&probe.original, &probe.read(after, &[self.measure])?, 0.0);
        let is_eligible = !probe.original.is_silent && self.lack_of_room(&probe.original).is_none();
        Ok(Shift { thresholds: change / self.threshold(&probe.original), is_eligible })
    }
}
