//! One of the 24 words with an amount, and reading a request that is made of nothing else.

use std::ops::RangeInclusive;

use super::plan::{self, PlanStep};
use super::{Word, phrase};
use crate::Error;

/// A word, and how far to take it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wish {
    pub word: Word,
    /// 1 is a plain step, 0.5 a subtle one and 2 a bold one.
    pub amount: f32,
}

impl Wish {
    pub const AMOUNTS: RangeInclusive<f32> = 0.1..=4.0;

    /// Reads words and their synonyms. "less" and "too" turn one round, "a bit" halves it, "much" doubles it, and a
    /// number after it ("darker 1.5") multiplies it. `amount` multiplies them all.
    ///
    /// A phrase that is more than that, such as "shorter reverb", is refused: it needs a
    /// [`ShapeRequest`](super::ShapeRequest).
    pub fn parse(request: &str, amount: f32) -> Result<Vec<Wish>, Error> {
        read(request, amount).map_err(Error::Request)
    }
}

impl From<Word> for Wish {
    fn from(word: Word) -> Self {
        Wish { word, amount: 1.0 }
    }
}

fn read(request: &str, amount: f32) -> Result<Vec<Wish>, String> {
    check_amount(amount)?;
    let plan = phrase::read(request)?;
    let as_word = |mut step: PlanStep| {
        step.scale(amount);
        let refusal = || format!("\"{}\" is more than one of the plain words, which are: {}", step.name, Word::list());
        step.as_word.filter(|_| plan.controller.is_none()).ok_or_else(refusal)
    };
    let wishes = plan.steps.iter().cloned().map(as_word).collect::<Result<Vec<_>, _>>()?;
    Ok(steps(&wishes)?.into_iter().filter_map(|step| step.as_word).collect())
}

/// Each word once, at the largest amount that it was given.
pub(super) fn steps(wishes: &[Wish]) -> Result<Vec<PlanStep>, String> {
    wishes.iter().try_for_each(|wish| check_amount(wish.amount).map(drop))?;
    if wishes.is_empty() {
        return Err(phrase::nothing_asked());
    }
    plan::merged(wishes.iter().map(|&wish| wish.into()).collect())
}

pub(super) fn check_amount(amount: f32) -> Result<f32, String> {
    let (least, most) = Wish::AMOUNTS.into_inner();
    let advice = "1 is a plain step; for the other way, use the opposite word";
    let fault = || format!("the amount is {amount}, but must be from {least} to {most} ({advice})");
    Wish::AMOUNTS.contains(&amount).then_some(amount).ok_or_else(fault)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(request: &str) -> String {
        let shown = |wishes: Vec<Wish>| wishes.iter().map(|wish| format!("{} {}; ", wish.word, wish.amount)).collect();
        Wish::parse(request, 1.0).map_or_else(|error| error.to_string(), shown)
    }

    #[test]
    fn every_spelling_means_its_own_word_and_turns_round() {
        for word in Word::ALL {
            for spelling in word.spellings() {
                let amount = if spelling == "mono" { 3 } else { 1 };
                assert_eq!(read(spelling), format!("{word} {amount}; "), "{spelling}");
            }
            let plain = word.synonyms().next().unwrap();
            for request in [format!("less {plain}"), format!("too {plain}")] {
                assert_eq!(read(&request), format!("{} 1; ", word.opposite()), "{request}");
            }
        }
    }

    #[test]
    fn requests_read_as_people_write_them() {
        for (request, expected) in [
            ("Warmer and PUNCHIER!", "warmer 1; punchier 1; "),
            ("make it a bit darker, but much less muddy", "darker 0.5; less muddy 2; "),
            ("it’s way too muddy", "less muddy 2; "),
            ("too much reverb", "drier 1; "),
            ("not enough low-end", "more bass 1; "),
            ("not bright enough", "brighter 1; "),
            ("not so bright", "darker 1; "),
            ("not too bright, and not too much reverb", "darker 1; drier 1; "),
            ("darker a bit, wider and longer a lot", "darker 0.5; wider 1; longer 2; "),
            ("more_space less-bass", "more space 1; thinner 1; "),
            ("darker:1.5, wider=0,5, longer x2, softer 50 %", "darker 1.5; wider 0.5; longer 2; softer 0.5; "),
            ("darker, much duller", "darker 2; "),
        ] {
            assert_eq!(read(request), expected, "{request}");
        }
    }

    #[test]
    fn a_bad_request_names_the_cause() {
        for (request, expected) in [
            ("darkr", "did you mean \"dark"),
            ("purple", "darker/brighter, warmer/colder, less muddy/fuller"),
            ("", "no word was given"),
            ("darker, less", "must come before a word"),
            ("darker brighter", "opposites"),
            ("darker -1", "must be from 0.1 to 4"),
            ("darker NaN", "\"nan\" is not understood"),
            ("shorter reverb", "more than one of the plain words"),
            ("2 darker", "must follow its word"),
        ] {
            assert!(read(request).contains(expected), "{request}: {}", read(request));
        }
    }
}
