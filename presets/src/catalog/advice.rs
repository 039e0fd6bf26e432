//! What to say when the library has no sound for a word.

use moondust_engine::{Param, Route};
use moondust_listen::similarity::Quality;

use super::terms::{SearchedText, Term};
use crate::names::shortened;

const MOST_CONTROLS: usize = 4;

/// The controls for each word that no preset answers to (`unknown`), or that the best one does not (`lacking`).
pub(super) fn how_to_make(unknown: &[&Term], lacking: &[&Term]) -> Vec<String> {
    let advice = |term: &&Term| {
        let ids: Vec<&str> = controls(term).into_iter().map(Param::id).collect();
        (!ids.is_empty()).then(|| format!("To make {} yourself, use {}.", quoted(&[term]), ids.join(", ")))
    };
    let advice: Vec<String> = unknown.iter().chain(lacking).filter_map(advice).collect();
    if !advice.is_empty() || unknown.iter().all(|term| term.quality.is_some()) {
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

/// Those that are named so or, if there are none, those whose description has the word.
fn controls(term: &Term) -> Vec<Param> {
    let having = |text_of: &dyn Fn(Param) -> String| {
        let has_term = |&param: &Param| {
            let text = SearchedText::of(&text_of(param));
            Route::slot_of(param).is_none()
                && (text.has_stem(&term.stem) || term.synonyms.iter().any(|it| text.has_stem(it)))
        };
        Param::ALL.into_iter().filter(has_term).take(MOST_CONTROLS).collect::<Vec<_>>()
    };
    let named = having(&|param| param.other_names().chain([param.name()]).collect::<Vec<_>>().join(" "));
    if named.is_empty() { having(&|param| param.meaning().to_owned()) } else { named }
}
