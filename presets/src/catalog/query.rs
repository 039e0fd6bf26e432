//! Ranks the catalog against words, a sound to resemble, or both.

use std::fmt;

use moondust_listen::similarity::{Character, Quality};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{Catalog, CatalogItem};
use crate::Origin;
use crate::names::{folded, shortened};

const MAX_TERMS: usize = 16;
/// A preset answers to a word if it scores at least this.
const ANSWERS: f32 = 0.4;
const FILLERS: [&str; 20] = [
    "a",
    "an",
    "the",
    "and",
    "or",
    "with",
    "for",
    "of",
    "in",
    "that",
    "is",
    "some",
    "something",
    "very",
    "really",
    "too",
    "sound",
    "sounds",
    "preset",
    "presets",
];
const NEGATIONS: [&str; 4] = ["not", "no", "non", "without"];

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SearchHit<'a> {
    pub item: &'a CatalogItem,
    /// From 0 to 1.
    pub score: f32,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Findings<'a> {
    /// Best first.
    pub hits: Vec<SearchHit<'a>>,
    /// What the reader should know about this answer, a sentence each.
    pub remarks: Vec<String>,
}

impl fmt::Display for SearchHit<'_> {
    /// One line: the name, the score, and the preset's own words or else what was measured.
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let CatalogItem { entry, tags, description, problem, character, .. } = self.item;
        let factory = if entry.origin == Origin::Factory { " (factory)" } else { "" };
        write!(formatter, "{}{factory}, {:.0} %", entry.name, 100.0 * self.score)?;
        let heard = character.as_ref().map(|sound| sound.in_words().join(", ")).filter(|words| !words.is_empty());
        match (problem, heard) {
            (Some(problem), _) => write!(formatter, ": unreadable ({problem})")?,
            _ if !tags.is_empty() => write!(formatter, " [{}]", tags.join(", "))?,
            (None, Some(words)) => write!(formatter, " [measures as {words}]")?,
            (None, None) => {}
        }
        if description.is_empty() { Ok(()) } else { write!(formatter, ": {}", description.replace('\n', " ")) }
    }
}

impl Catalog {
    /// Whether any of these words is judged by ear, so that the presets should be measured first.
    pub fn needs_measuring(text: &str) -> bool {
        terms(text).iter().any(|term| term.quality.is_some())
    }

    /// Each word is looked for in names, tags and descriptions, and judged by ear if it is a [`Quality`].
    /// `not` before a word reverses it. With `like`, what the words leave is ranked by likeness.
    pub fn find(&self, text: &str, like: Option<&Character>) -> Findings<'_> {
        let (whole, terms) = (plain(text), terms(text));
        let mut remarks: Vec<String> = self.folder_problem.iter().map(|problem| format!("Note: {problem}.")).collect();
        let texts: Vec<Texts> = self.items.iter().map(Texts::of).collect();
        let mut columns: Vec<Vec<f32>> = Vec::new();
        for term in &terms {
            let column: Vec<f32> = self.items.iter().zip(&texts).map(|(item, texts)| term.score(item, texts)).collect();
            if term.quality.is_none() && column.iter().all(|&score| score < ANSWERS) {
                let word = shortened(&term.word);
                remarks.push(format!("{word:?} is in no name, tag or description, and cannot be judged by ear."));
            } else {
                columns.push(column);
            }
        }
        if columns.len() < terms.len() {
            let known: Vec<&str> = Quality::all().map(Quality::name).collect();
            remarks.push(format!("Words judged by ear: {}.", known.join(", ")));
        }
        let answered = |at: usize| columns.iter().filter(|column| column[at] >= ANSWERS).count();
        let most = (0..self.items.len()).map(answered).max().unwrap_or(0);
        if (1..columns.len()).contains(&most) {
            remarks.push("No preset answers to every word; these answer to the most.".into());
        }
        if self.unmeasured() > 0 && (like.is_some() || Catalog::needs_measuring(text)) {
            let (left, all) = (self.unmeasured(), self.items.len());
            remarks.push(format!(
                "{left} of {all} presets have not been measured yet, and were not judged by ear. Search again to go on."
            ));
        }

        let is_open_search = terms.is_empty() || (columns.is_empty() && like.is_some());
        let hit = |(at, item): (usize, _)| {
            let by_words = columns.iter().map(|column| column[at]).sum::<f32>() / columns.len().max(1) as f32;
            let by_words = if is_open_search || texts[at].name == whole { 1.0 } else { by_words };
            let item: &CatalogItem = item;
            let score = match like {
                Some(sound) => item.character.as_ref()?.likeness(sound) * by_words.sqrt(),
                None => by_words,
            };
            (is_open_search || texts[at].name == whole || answered(at) >= most.max(1))
                .then_some(SearchHit { item, score })
        };
        let mut hits: Vec<SearchHit> = self.items.iter().enumerate().filter_map(hit).collect();
        hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        Findings { hits, remarks }
    }
}

struct Term {
    word: String,
    quality: Option<Quality>,
    is_negated: bool,
}

fn terms(text: &str) -> Vec<Term> {
    let text = plain(text);
    let words: Vec<&str> = text.split_whitespace().collect();
    // "a" and "no" are also how names begin, while someone is typing one.
    let is_alone = words.len() == 1;
    let mut is_negated = false;
    let term = |word: &str| {
        if !is_alone && (FILLERS.contains(&word) || NEGATIONS.contains(&word)) {
            is_negated |= NEGATIONS.contains(&word);
            return None;
        }
        let stems = ["", "s", "er", "r"].into_iter().filter_map(|ending| word.strip_suffix(ending));
        let quality = stems.filter_map(Quality::named).next();
        Some(Term { word: word.to_owned(), quality, is_negated: std::mem::take(&mut is_negated) })
    };
    words.iter().copied().filter_map(term).take(MAX_TERMS).collect()
}

impl Term {
    fn score(&self, item: &CatalogItem, texts: &Texts) -> f32 {
        let singular = self.word.strip_suffix('s').filter(|stem| stem.len() > 2);
        let other_forms = || singular.into_iter().chain(self.quality.map(Quality::name));
        let in_text = |text: &str| {
            if text.split(' ').any(|word| word == self.word || other_forms().any(|form| form == word)) {
                1.0
            } else if text.split(' ').any(|word| word.starts_with(&self.word)) {
                0.8
            } else {
                0.0
            }
        };
        let within_name = if texts.name.contains(&self.word) { 0.6 } else { 0.0 };
        let labelled = f32::max(in_text(&texts.name), in_text(&texts.tags)).max(within_name);
        let heard = self.quality.zip(item.character.as_ref()).map(|(quality, sound)| quality.fit(sound));
        let score = match heard {
            // A label always answers, and the ear ranks those that have it. The ear alone ranks a little lower.
            Some(heard) => (labelled * (0.75 + 0.25 * heard)).max(0.8 * heard),
            None if self.quality.is_some() => 0.75 * labelled,
            None => labelled.max(0.55 * in_text(&texts.description)),
        };
        if self.is_negated { (1.0 - 1.5 * score).max(0.0) } else { score }
    }
}

struct Texts {
    name: String,
    tags: String,
    description: String,
}

impl Texts {
    fn of(item: &CatalogItem) -> Texts {
        Texts {
            name: plain(&item.entry.name),
            tags: plain(&item.tags.join(" ")),
            description: plain(&item.description),
        }
    }
}

/// Words in lower case and without accents, with one space between them.
fn plain(text: &str) -> String {
    let text: String = folded(text).nfd().filter(|&letter| !is_combining_mark(letter) && letter != '\'').collect();
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
