//! Reads requests such as "a bit warmer and much less muddy".

use std::ops::RangeInclusive;

use moondust_engine::near_matches;

use super::Word;
use crate::Error;

const LONGEST_REQUEST_BYTES: usize = 500;
const LONGEST_SPELLING_WORDS: usize = 2;
const REVERSALS: [&str; 8] = ["less", "too", "not", "no", "reduce", "remove", "cut", "without"];
const LITTLE: [&str; 8] = ["bit", "little", "slightly", "touch", "tad", "somewhat", "subtly", "hair"];
const MUCH: [&str; 8] = ["much", "lot", "lots", "way", "very", "really", "far", "extremely"];
const JOINERS: [&str; 5] = ["and", "but", "with", "yet", "then"];
const FILLERS: [&str; 24] = [
    "a", "an", "the", "it", "its", "it's", "is", "this", "that", "make", "sound", "sounds", "more", "add", "give",
    "some", "of", "so", "as", "just", "even", "please", "up", "tiny",
];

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
    pub fn parse(request: &str, amount: f32) -> Result<Vec<Wish>, Error> {
        check_amount(amount)?;
        if request.len() > LONGEST_REQUEST_BYTES {
            return Err(refusal(format!("the request is over {LONGEST_REQUEST_BYTES} bytes long")));
        }
        let tokens = tokens(request);
        let mut tokens: &[&str] = &tokens.iter().map(String::as_str).collect::<Vec<_>>();
        let mut wishes: Vec<Wish> = Vec::new();
        let (mut is_reversed, mut factor) = (false, 1.0);
        // "darker a bit": a size that no word follows belongs to the one before it.
        let size_last = |wishes: &mut [Wish], factor: f32| wishes.last_mut().map(|wish| wish.amount *= factor);
        while let [token, ..] = *tokens {
            let mut taken = 1;
            if let Some((word, count)) = leading_word(tokens) {
                wishes.push(Wish { word: if is_reversed { word.opposite() } else { word }, amount: factor });
                (is_reversed, factor, taken) = (false, 1.0, count);
            } else if let Some(count) = leading_idiom(tokens) {
                (is_reversed, taken) = (is_reversed != tokens[..count].contains(&"too"), count);
            } else if let ("enough", Some(wish)) = (token, wishes.last_mut()) {
                // "not bright enough"
                wish.word = wish.word.opposite();
            } else if REVERSALS.contains(&token) {
                is_reversed = !is_reversed;
            } else if LITTLE.contains(&token) || MUCH.contains(&token) {
                factor = if LITTLE.contains(&token) { 0.5 } else { 2.0 };
            } else if let Some(number) = number(token) {
                let Some(wish) = wishes.last_mut() else {
                    return Err(refusal(format!("{token} must follow its word, as in \"darker 1.5\"")));
                };
                wish.amount *= check_amount(number)?;
            } else if token == "," || JOINERS.contains(&token) {
                check_finished(is_reversed)?;
                size_last(&mut wishes, std::mem::replace(&mut factor, 1.0));
            } else if !FILLERS.contains(&token) {
                return Err(unknown(token));
            }
            tokens = &tokens[taken..];
        }
        check_finished(is_reversed)?;
        size_last(&mut wishes, factor);
        wishes
            .iter_mut()
            .for_each(|wish| wish.amount = (wish.amount * amount).clamp(*Self::AMOUNTS.start(), *Self::AMOUNTS.end()));
        merged(&wishes)
    }
}

impl From<Word> for Wish {
    fn from(word: Word) -> Self {
        Wish { word, amount: 1.0 }
    }
}

/// Each word once, at the largest amount that it was given.
pub(super) fn merged(wishes: &[Wish]) -> Result<Vec<Wish>, Error> {
    let mut merged: Vec<Wish> = Vec::new();
    for &wish in wishes {
        check_amount(wish.amount)?;
        match merged.iter_mut().find(|earlier| earlier.word.measure == wish.word.measure) {
            Some(earlier) if earlier.word == wish.word => earlier.amount = earlier.amount.max(wish.amount),
            Some(earlier) => {
                return Err(Error::Request(format!("{} and {} are opposites; choose one", earlier.word, wish.word)));
            }
            None => merged.push(wish),
        }
    }
    if merged.is_empty() { Err(refusal("no word was given".into())) } else { Ok(merged) }
}

/// Lower-case words, numbers and commas. A point or comma between digits stays in its number.
fn tokens(request: &str) -> Vec<String> {
    let letters: Vec<char> = request.to_lowercase().replace('’', "'").chars().collect();
    let is_digit = |place: Option<usize>| place.and_then(|place| letters.get(place)).is_some_and(char::is_ascii_digit);
    let spaced = letters.iter().enumerate().map(|(place, &letter)| match letter {
        ',' if is_digit(place.checked_sub(1)) && is_digit(Some(place + 1)) => ".".into(),
        '.' | '-' if is_digit(Some(place + 1)) => letter.to_string(),
        ',' | ';' | '&' | '+' | '/' => " , ".into(),
        '\'' | '%' => letter.to_string(),
        _ if letter.is_alphanumeric() => letter.to_string(),
        _ => " ".to_string(),
    });
    let spaced = spaced.collect::<String>().replace(" %", "%");
    spaced
        .split_whitespace()
        .map(|token| token.trim_matches('\'').to_owned())
        .filter(|token| !token.is_empty())
        .collect()
}

/// The word that the tokens start with, and how many of them spell it.
fn leading_word(tokens: &[&str]) -> Option<(Word, usize)> {
    (1..=LONGEST_SPELLING_WORDS.min(tokens.len())).rev().find_map(|count| {
        let text = tokens[..count].join(" ");
        Word::ALL.into_iter().find(|word| word.spellings().any(|spelling| spelling == text)).map(|word| (word, count))
    })
}

/// Pairs whose parts would mislead one by one: "too much bass" is not a large step, "not enough" is no reversal,
/// and "not too" is only one.
fn leading_idiom(tokens: &[&str]) -> Option<usize> {
    match tokens {
        ["not", "too", "much" | "many", ..] => Some(3),
        ["too", "much" | "many", ..] | ["not", "enough" | "too", ..] => Some(2),
        _ => None,
    }
}

fn number(token: &str) -> Option<f32> {
    let (digits, scale) = token.strip_suffix('%').map_or((token.trim_matches('x'), 1.0), |digits| (digits, 0.01));
    digits.parse::<f32>().ok().map(|number| number * scale)
}

fn check_amount(amount: f32) -> Result<f32, Error> {
    let (least, most) = Wish::AMOUNTS.into_inner();
    let advice = "1 is a plain step; for the other way, use the opposite word";
    let fault = || Error::Request(format!("the amount is {amount}, but must be from {least} to {most} ({advice})"));
    Wish::AMOUNTS.contains(&amount).then_some(amount).ok_or_else(fault)
}

fn check_finished(is_reversed: bool) -> Result<(), Error> {
    if is_reversed { Err(refusal("\"less\" or \"too\" must come before a word".into())) } else { Ok(()) }
}

fn unknown(token: &str) -> Error {
    let near = near_matches(token, Word::ALL.into_iter().flat_map(Word::spellings));
    let hint = near.first().map(|near| format!(" (did you mean {near:?}?)")).unwrap_or_default();
    refusal(format!("{token:?} is not one of the words that can be measured{hint}"))
}

fn refusal(cause: String) -> Error {
    Error::Request(format!("{cause}. The words are: {}", Word::list()))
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
                assert_eq!(read(spelling), format!("{word} 1; "));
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
            ("darker NaN", "must be from 0.1 to 4"),
            ("2 darker", "must follow its word"),
        ] {
            assert!(read(request).contains(expected), "{request}: {}", read(request));
        }
    }
}
