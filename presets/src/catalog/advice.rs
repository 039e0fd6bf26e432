//! What to say when the library has no sound for a word.

use moondust_engine::{Param, Route};
use moondust_listen::similarity::Quality;

use super::terms::{SearchedText, Term};
use crate::names::shortened;

const MOST_CONTROLS: usize = 4;

/// The controls for each word that no preset answers to (`unknown`), or that the best one does not (`lacking`).
pub(super) fn how_to_make(unknown: &[&Term], lacking: &[&Term], has_found_nothing: bool) -> Vec<String> {
    let advice = |term: &&Term| {
        let ids: Vec<&str> = controls(term).into_iter().map(Param::id).collect();
        (!ids.is_empty()).then(|| format!("To make {} yourself, use {}.", quoted(&[term]), ids.join(", ")))
    };
    let advice: Vec<String> = unknown.iter().chain(lacking).filter_map(advice).collect();
    if !advice.is_empty() || !has_found_nothing || unknown.iter().all(|term| term.quality.is_some()) {
        return advice;
    }
    let by_ear: Vec<&str> = Quality::all().map(Quality::name).collect();
    vec![format!(
        "No control goes by that name either. Shape a near sound with words, or match a recording. Words judged by ear: {}.",
        by_ear.join(", ")
    )]
}

pub(super) fn quoted(terms: &[&Term]) -> String {
    terms.iter().map(|term| format!("{:?}", shortened(&term.word))).collect::<Vec<_>>().join(" or ")
}

/// Those that go by the word itself or, if none does, by another form of it or a synonym.
fn controls(term: &Term) -> Vec<Param> {
    // A number is in the name of every numbered control.
    if term.word.parse::<u8>().is_ok() {
        return Vec::new();
    }
    let named = |fits: &dyn Fn(&SearchedText) -> bool| {
        let names =
            |param: Param| SearchedText::of(&param.other_names().chain([param.name()]).collect::<Vec<_>>().join(" "));
        let params = Param::ALL.into_iter().filter(|&param| Route::slot_of(param).is_none() && fits(&names(param)));
        params.take(MOST_CONTROLS).collect::<Vec<_>>()
    };
    let exact = named(&|names| names.has_word(&term.word));
    if exact.is_empty() {
        return named(&|names| names.has_stem(&term.stem) || term.synonyms.iter().any(|it| names.has_stem(it)));
    }
    exact
}
