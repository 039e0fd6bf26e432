//! What shaping did, in words and figures.

use std::fmt;

use moondust_engine::Patch;

use super::Word;

/// What became of one of the 24 words.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    pub word: Word,
    /// False if the sound had no room for it.
    pub is_met: bool,
    /// One sentence: what moved and how, or why nothing could.
    pub text: String,
}

/// What became of one phrase, goal or hold.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WishResult {
    /// As it was asked for, such as "shorter reverb" or "attack to 300 ms".
    pub name: String,
    /// False if it was left out, and also if it moved but fell short of its figure.
    pub is_met: bool,
    /// What moved and how, or why nothing could.
    pub text: String,
    /// For a figure: the value that it asked for, and the one that was measured afterwards.
    pub asked: Option<String>,
    pub reached: Option<String>,
}

/// A shaped sound. It displays as a line for each wish, and then how the result was checked.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shaped {
    pub patch: Patch,
    /// Those of `results` that are one of the 24 words, or a spelling of one.
    pub outcomes: Vec<Outcome>,
    pub results: Vec<WishResult>,
    /// A name for the step, which reads as a wish again.
    pub note: String,
    /// The macro, from 0, that a word was put on, and the name that it should take.
    pub macro_name: Option<(usize, String)>,
    pub(super) checks: String,
}

impl WishResult {
    pub(super) fn met(name: &str, what: &str) -> Self {
        Self {
            name: name.into(),
            is_met: true,
            text: format!("{}: {what}", capitalised(name)),
            asked: None,
            reached: None,
        }
    }

    pub(super) fn missed(name: &str, what: &str) -> Self {
        Self { is_met: false, text: format!("Not met, \"{name}\": {what}"), ..Self::met(name, "") }
    }

    pub(super) fn refused(name: &str, reason: &str) -> Self {
        Self { text: format!("No room for \"{name}\": {reason}."), ..Self::missed(name, "") }
    }

    pub(super) fn of_figure(name: &str, is_met: bool, [asked, reached]: [String; 2], how: &str) -> Self {
        let what = format!("asked for {asked} and reached {reached}; {how}");
        let result = if is_met { Self::met(name, &what) } else { Self::missed(name, &what) };
        Self { asked: Some(asked), reached: Some(reached), ..result }
    }
}

/// A wish without its opening verbs, cut at a word so that it fits.
pub(super) fn macro_name(wish: &str) -> String {
    const LONGEST_CHARS: usize = 40;
    let wish = wish.replace(';', ",");
    let words = wish.split(' ').skip_while(|word| ["put", "make", "add", "adds", "have", "the", "it"].contains(word));
    let mut name = String::new();
    for word in words {
        if name.chars().count() + word.chars().count() > LONGEST_CHARS {
            break;
        }
        name += &format!("{word} ");
    }
    capitalised(name.trim_end_matches([' ', ',']))
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

impl fmt::Display for Shaped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.results.iter().map(|result| result.text.as_str()).chain([self.checks.as_str()]);
        f.write_str(lines.collect::<Vec<_>>().join("\n").trim_end())
    }
}
