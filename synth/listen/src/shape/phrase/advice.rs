//! What to say when a wish is not understood, and what to offer while one is being typed.

use super::vocabulary::{Adjective, VOCABULARY, VocabularyEntry};
use crate::report::units::listed;
use crate::shape::recipe::CharacterRecipe;
use crate::shape::{ShapeRequest, Word};

const MOST_UNKNOWN_TOLD: usize = 4;
const LONGEST_QUOTE_CHARS: usize = 40;
const MOST_COMPLETIONS: usize = 8;
const GOALS_POINTER: &str = "Any other wish can be written as goals, such as \"centroid of reverb by -0.5 oct\"";
/// Offered before the rest of the vocabulary.
const COMMON_NOUNS: [&str; 14] = [
    "reverb",
    "delay",
    "attack",
    "release",
    "decay",
    "sustain",
    "resonance",
    "vibrato",
    "wobble",
    "chorus",
    "glide",
    "detune",
    "noise",
    "filter",
];

pub(super) fn unknown(words: &[&str], tokens: &[String]) -> String {
    let quoted = |word: &&str| format!("{:?}", word.chars().take(LONGEST_QUOTE_CHARS).collect::<String>());
    let names = listed(&words.iter().take(MOST_UNKNOWN_TOLD).map(quoted).collect::<Vec<_>>());
    let cause = format!("{names} {} not understood", if words.len() == 1 { "is" } else { "are" });
    if let [word] = words
        && let Some(meant) = likely_spelling(word)
    {
        return format!("{cause} (did you mean {meant:?}?)");
    }
    if tokens.iter().any(|token| token == "like") {
        let recipes: Vec<&str> = CharacterRecipe::all().map(CharacterRecipe::name).collect();
        let example = "\"lo-fi, more drift and darker\"";
        return format!(
            "{cause}. Describe that sound instead, as in {example}, or match a recording of it. The characters are: {}. {GOALS_POINTER}",
            recipes.join(", ")
        );
    }
    format!("{cause}. {}", ways_forward())
}

pub(super) fn ways_forward() -> String {
    format!(
        "Wishes are read in English. Name a control (\"shorter reverb\", \"attack 300 ms\"), a character (\"underwater\", \
         \"supersaw\") or one of the words: {}. {GOALS_POINTER}",
        Word::list()
    )
}

/// Only for one slip of the finger in a word of some length, as real words lie two slips apart.
fn likely_spelling(word: &str) -> Option<&'static str> {
    let most_slips = match word.chars().count() {
        ..5 => return None,
        5..9 => 1,
        _ => 2,
    };
    let is_worth_offering = |(spelling, entry): &(&String, &VocabularyEntry)| {
        !matches!(entry, VocabularyEntry::Advice(_))
            && spelling.len() >= 5
            && !is_other_word(word, spelling)
            && spelling.chars().next() == word.chars().next()
    };
    let near = VOCABULARY
        .iter()
        .filter(is_worth_offering)
        .map(|(spelling, _)| (strsim::osa_distance(word, spelling), spelling));
    let is_name = |spelling: &str| Word::ALL.iter().any(|word| word.name() == spelling);
    near.filter(|&(slips, _)| slips <= most_slips)
        .min_by_key(|&(slips, it)| (slips, !is_name(it)))
        .map(|(_, it)| it.as_str())
}

/// Whether the two differ in just one letter, and its keys do not lie side by side, as in "faster" and "fatter".
fn is_other_word(typed: &str, spelling: &str) -> bool {
    const ROWS: &str = "qwertyuiop asdfghjkl zxcvbnm";
    let differing: Vec<(char, char)> = typed.chars().zip(spelling.chars()).filter(|(a, b)| a != b).collect();
    let are_neighbours = |a: char, b: char| ROWS.find(a).zip(ROWS.find(b)).is_some_and(|(a, b)| a.abs_diff(b) == 1);
    typed.len() == spelling.len() && matches!(differing[..], [(a, b)] if !are_neighbours(a, b))
}

/// A few nouns that an adjective with no meaning of its own can go with.
pub(super) fn nouns_for(adjective: &Adjective, spelling: &str) -> String {
    let fits = |noun: &&str| match VOCABULARY.get(*noun) {
        Some(VocabularyEntry::Noun(entry)) => super::topic::binds_to_control(adjective, entry),
        _ => false,
    };
    let examples: Vec<String> =
        COMMON_NOUNS.into_iter().filter(fits).take(5).map(|noun| format!("\"{spelling} {noun}\"")).collect();
    examples.join(", ")
}

/// Whole wishes that begin with what has been typed and would be understood, best first.
pub fn wish_completions(typed: &str) -> Vec<String> {
    let lower = typed.trim_start().to_lowercase();
    if lower.len() > super::LONGEST_WISH_BYTES {
        return Vec::new();
    }
    let favourites = Word::ALL.into_iter().map(Word::name).chain(CharacterRecipe::all().map(CharacterRecipe::name));
    let is_head = |entry: &VocabularyEntry| match entry {
        VocabularyEntry::Noun(noun) => noun.param.is_none(),
        entry => matches!(entry, VocabularyEntry::Adjective(_) | VocabularyEntry::Idiom(_)),
    };
    let rest = VOCABULARY.iter().filter(|(_, entry)| is_head(entry)).map(|(spelling, _)| spelling.as_str());
    // The last word may be the start of a term, and so may the last two.
    let starts: Vec<usize> = lower.rmatch_indices(' ').map(|(at, _)| at + 1).chain([0]).take(2).collect();
    let is_between_words = lower.ends_with(' ');
    let nouns = COMMON_NOUNS.into_iter();
    let endings = nouns.clone().filter(|_| is_between_words).chain(favourites).chain(nouns).chain(rest);
    let completed = |ending: &str| {
        let start = starts.iter().rev().find(|&&start| ending.starts_with(&lower[start..]))?;
        Some(format!("{}{ending}", &lower[..*start]))
    };
    let is_understood = |wish: &String| ShapeRequest::new(wish).check().is_ok();
    let mut found: Vec<String> = Vec::new();
    for start in endings.filter_map(completed).take(10 * MOST_COMPLETIONS) {
        // An adjective such as "faster" needs a noun to be a wish.
        let with_nouns = COMMON_NOUNS.into_iter().map(|noun| format!("{start} {noun}")).filter(is_understood);
        let wishes: Vec<String> =
            if is_understood(&start) { vec![start.clone()] } else { with_nouns.take(4).collect() };
        found.extend(wishes.into_iter().filter(|wish| *wish != lower && !found.contains(wish)).collect::<Vec<_>>());
        if found.len() >= MOST_COMPLETIONS {
            break;
        }
    }
    found.truncate(MOST_COMPLETIONS);
    found
}
