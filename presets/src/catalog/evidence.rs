//! How well one preset answers to one word. What its maker called it always counts for more than a guess.

use super::CatalogItem;
use super::terms::{SearchedText, Term, stems};

/// A preset answers to a word if it scores at least this.
pub(super) const ANSWERS: f32 = 0.3;

const IN_NAME: f32 = 1.0;
const IN_TAGS: f32 = 0.94;
/// The word in another form keeps this share.
const OTHER_FORM: f32 = 0.95;
const START_OF_LABEL: f32 = 0.75;
const SYNONYM_IN_LABEL: f32 = 0.72;
const IN_DESCRIPTION: f32 = 0.6;
const BY_EAR: f32 = 0.55;
const INSIDE_NAME: f32 = 0.45;
const SYNONYM_IN_DESCRIPTION: f32 = 0.4;
/// Among presets with the same label, the ear decides this share of the score.
const EAR_AMONG_EQUALS: f32 = 0.05;

pub(super) struct Labels {
    pub name: SearchedText,
    pub tags: SearchedText,
    description: SearchedText,
}

impl Labels {
    pub fn of(item: &CatalogItem) -> Labels {
        let [name, tags, description] =
            [&item.entry.name, &item.tags.join(" "), &item.description].map(|text| SearchedText::of(text));
        Labels { name, tags, description }
    }

    pub fn has_stem(&self, stem: &str) -> bool {
        self.name.has_stem(stem) || self.tags.has_stem(stem)
    }
}

/// From 0 to 1. With `may_be_partial`, the word may be the start or the middle of a longer one.
pub(super) fn score(term: &Term, may_be_partial: bool, item: &CatalogItem, labels: &Labels) -> f32 {
    let Labels { name, tags, description } = labels;
    let spelled = |text: &SearchedText| match text.has_word(&term.word) {
        true => 1.0,
        false if text.has_stem(&term.stem) || text.has_split(&term.word) => OTHER_FORM,
        false => 0.0,
    };
    let starts_a_word = |text: &SearchedText| text.plain.split(' ').any(|word| word.starts_with(&term.word));
    let guesses = [
        (START_OF_LABEL, may_be_partial && (starts_a_word(name) || starts_a_word(tags))),
        (SYNONYM_IN_LABEL, term.synonyms.iter().any(|synonym| labels.has_stem(synonym))),
        (BY_EAR, term.quality.is_some_and(|quality| tags.has_stem(&stems(quality.name())))),
        (INSIDE_NAME, may_be_partial && name.plain.contains(&term.word)),
        (SYNONYM_IN_DESCRIPTION, term.synonyms.iter().any(|synonym| description.has_stem(synonym))),
    ];
    // "To sit under a bass" and "never harsh" describe other sounds, so for such words the ear is believed instead.
    let described = if term.quality.is_none() { IN_DESCRIPTION * spelled(description) } else { 0.0 };
    let stated = [IN_NAME * spelled(name), IN_TAGS * spelled(tags), described];
    let written =
        guesses.into_iter().filter_map(|(score, holds)| holds.then_some(score)).chain(stated).fold(0.0, f32::max);
    match term.quality.zip(item.character.as_ref()).map(|(quality, sound)| quality.fit(sound)) {
        Some(heard) => (written * (1.0 - EAR_AMONG_EQUALS * (1.0 - heard))).max(BY_EAR * heard),
        None => written,
    }
}
