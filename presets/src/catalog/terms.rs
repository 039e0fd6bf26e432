//! The words of a search, and the text of a preset in the form in which the two are compared.

use std::sync::LazyLock;

use moondust_listen::similarity::Quality;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::names::folded;

const MAX_TERMS: usize = 16;
const LONGEST_PHRASE: usize = 3;
const FILLERS: &str = "a an the and or with for of in on at to by from over into as that which when is has have it its \
    i me my you want need find give some something very really too quite like kind type style good nice classic please \
    sound sounds sounding preset presets patch synth music percent";
const NEGATIONS: [&str; 4] = ["not", "no", "non", "without"];
const NUMBERS: [(&str, &str); 4] = [("two", "2"), ("four", "4"), ("eight", "8"), ("sixteen", "16")];

/// Each set as stems.
static SYNONYMS: LazyLock<Vec<Vec<String>>> = LazyLock::new(|| {
    let lines = include_str!("synonyms.txt").lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.split(", ").map(stems).collect()).collect()
});

/// A word, or a few that mean one thing together.
pub(super) struct Term {
    pub word: String,
    pub stem: String,
    /// As stems.
    pub synonyms: Vec<&'static str>,
    pub quality: Option<Quality>,
    pub is_negated: bool,
}

/// `is_compound` tells whether two words are written as one in the library, as "super saw" may be.
pub(super) fn terms(text: &str, is_compound: impl Fn(&str) -> bool) -> Vec<Term> {
    let text = plain(text);
    let words: Vec<&str> = text.split_whitespace().take(8 * MAX_TERMS).collect();
    let is_one_word = |first: &str, second: &str| {
        let joined = stems(&[first, second].concat());
        joined != stems(first) && is_compound(&joined)
    };
    let (mut terms, mut rest, mut is_negated) = (Vec::new(), &words[..], false);
    while !rest.is_empty() && terms.len() < MAX_TERMS {
        let is_phrase = |&length: &usize| !synonyms(&stems(&rest[..length].join(" "))).is_empty();
        let (length, word) = match (2..=LONGEST_PHRASE.min(rest.len())).rev().find(is_phrase) {
            Some(length) => (length, rest[..length].join(" ")),
            None if rest.len() > 1 && is_one_word(rest[0], rest[1]) => (2, rest[..2].concat()),
            None => (1, rest[0].to_owned()),
        };
        rest = &rest[length..];
        let is_negation = NEGATIONS.contains(&word.as_str());
        // "a" and "no" are also how names begin, while someone is typing one.
        if words.len() > 1 && (is_negation || FILLERS.split(' ').any(|filler| filler == word)) {
            is_negated |= is_negation;
            continue;
        }
        let quality =
            ["", "s", "er", "r"].into_iter().filter_map(|end| word.strip_suffix(end)).find_map(Quality::named);
        let stem = stems(&word);
        terms.push(Term {
            synonyms: synonyms(&stem),
            word,
            stem,
            quality,
            is_negated: std::mem::take(&mut is_negated),
        });
    }
    terms
}

fn synonyms(stem: &str) -> Vec<&'static str> {
    let sets = SYNONYMS.iter().filter(|set| set.iter().any(|member| member == stem));
    sets.flatten().map(String::as_str).filter(|&member| member != stem).collect()
}

/// A name, a list of tags or a description, ready to be searched.
pub(super) struct SearchedText {
    pub plain: String,
    stems: String,
}

impl SearchedText {
    pub fn of(text: &str) -> SearchedText {
        let plain = plain(text);
        SearchedText { stems: stems(&plain), plain }
    }

    pub fn has_word(&self, word: &str) -> bool {
        has_whole(&self.plain, word)
    }

    pub fn has_stem(&self, stem: &str) -> bool {
        has_whole(&self.stems, stem)
    }

    /// Whether it spells a word as two, as in "hi-hat" for "hihat".
    pub fn has_split(&self, word: &str) -> bool {
        let words = self.plain.split(' ');
        words.clone().zip(words.skip(1)).any(|(first, second)| word.strip_prefix(first) == Some(second))
    }
}

fn has_whole(text: &str, words: &str) -> bool {
    let is_edge = |letter: Option<char>| letter.is_none_or(|letter| letter == ' ');
    let mut places = text.match_indices(words).map(|(at, _)| at);
    places.any(|at| is_edge(text[..at].chars().next_back()) && is_edge(text[at + words.len()..].chars().next()))
}

/// Words in lower case and without accents, with one space between them. A number keeps its decimal point.
pub(super) fn plain(text: &str) -> String {
    let letters: Vec<char> =
        folded(text).nfd().filter(|&letter| !is_combining_mark(letter) && letter != '\'').collect();
    let is_digit = |at: usize| letters.get(at).is_some_and(char::is_ascii_digit);
    let spaced = letters.iter().enumerate().map(|(at, &letter)| match letter {
        '.' | ',' if is_digit(at.wrapping_sub(1)) && is_digit(at + 1) => '.',
        _ if letter.is_alphanumeric() => letter,
        _ => ' ',
    });
    spaced.collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Each word without its English endings, so that "plucks", "plucked" and "plucky" are one.
pub(super) fn stems(words: &str) -> String {
    const SHORTEST: usize = 3;
    fn stem(word: &str) -> &str {
        let word = NUMBERS.iter().find(|number| number.0 == word).map_or(word, |number| number.1);
        let endings = ["s", "ing", "ed", "er", "y", "e"].into_iter().skip(usize::from(word.ends_with("us")));
        let stem =
            endings.fold(word, |word, end| word.strip_suffix(end).filter(|it| it.len() >= SHORTEST).unwrap_or(word));
        match stem.as_bytes() {
            [_, _, .., one, other] if one == other && one.is_ascii_alphabetic() => &stem[..stem.len() - 1],
            _ => stem,
        }
    }
    words.split(' ').map(stem).collect::<Vec<_>>().join(" ")
}
