//! Settles words whose sense depends on their neighbours.

use super::JOINERS;
use super::clause::DIRECTIONS;
use super::terms::{TermKind, WishTerm, position_of};
use super::topic::binds_to_control;
use super::vocabulary::Marker::*;
use super::vocabulary::{VOCABULARY, VocabularyEntry};

/// Directions that are no verb. They turn an adjective round, as in "less bright".
pub(super) const QUANTIFIERS: [&str; 2] = ["less", "fewer"];
/// Verbs that also name the change that they make, as in "a bass boost".
const CHANGES: [&str; 9] = ["boost", "lift", "bump", "cut", "dip", "scoop", "notch", "roll off", "rolloff"];

/// Each acts on the terms between two joiners.
const RULES: [fn(&mut [WishTerm]); 13] = [
    settle_still_and_too,
    settle_no,
    settle_subtle,
    settle_cutting,
    settle_back,
    settle_losing,
    settle_on_top,
    settle_height,
    settle_right,
    settle_off,
    settle_sum,
    settle_size_of_change,
    settle_result,
];

pub(super) fn settle(terms: &mut [WishTerm]) {
    settle_opening_but(terms);
    for run in terms.split_mut(|term| term.is_any(&JOINERS)) {
        RULES.iter().for_each(|rule| rule(run));
    }
}

/// What follows praise and "but" describes the sound: "nice, but thin".
fn settle_opening_but(terms: &mut [WishTerm]) {
    let Some(at) = terms.iter().position(|term| !term.is_any(&[Comma, Stop])) else { return };
    let run = || terms[at + 1..].iter().take_while(|term| !term.is_any(&JOINERS));
    let is_plain = |term: &WishTerm| term.is_padding() || term.is_adjective() && !term.is_comparative();
    if terms[at].is_any(&[But]) && run().any(WishTerm::is_adjective) && run().all(is_plain) {
        terms[at].mark(Describes);
    }
}

/// At the end, "too" means "also" and "still" means "even". Earlier, "still" describes: "still too bright".
fn settle_still_and_too(run: &mut [WishTerm]) {
    let Some(end) = run.iter().rposition(|term| !term.is_any(&[Filler])) else { return };
    run[..end].iter_mut().filter(|term| term.spelling == "still").for_each(|term| term.mark(Describes));
    if ["still", "too"].contains(&&*run[end].spelling) && run[..end].iter().any(WishTerm::is_head) {
        run[end].mark(Filler);
    }
}

/// "no extra bass" and "no change in volume" are limits, and remove nothing.
fn settle_no(run: &mut [WishTerm]) {
    let Some(at) = position_of(run, &["no"]) else { return };
    let sets_limit = |term: &WishTerm| {
        term.is_any(&[Change]) || ["extra", "additional", "added", "than that", "than this"].contains(&&*term.spelling)
    };
    if run[at..].iter().any(sets_limit) {
        run[at].mark(Dont);
    }
}

/// "subtle" sizes the word after it, but is itself the adjective in "the reverb is too subtle".
fn settle_subtle(run: &mut [WishTerm]) {
    let Some(at) = position_of(run, &["subtle"]) else { return };
    let is_compared = run[..at].last().is_some_and(|term| term.is_any(&[More, Less, Too]));
    let ends_clause = run[..at].iter().any(WishTerm::is_noun) && !run[at..].iter().any(WishTerm::is_head);
    if let (true, Some(VocabularyEntry::Adjective(faint))) = (is_compared || ends_clause, VOCABULARY.get("faint")) {
        run[at].kind = TermKind::Adjective(faint);
    }
}

/// A "cutting" sound has bite, but "without cutting the bass" is about the bass.
fn settle_cutting(run: &mut [WishTerm]) {
    let has_object =
        |&at: &usize| run[at..].iter().any(WishTerm::is_noun) && run[..at].iter().any(|it| it.is_any(&[Without]));
    if let Some(at) = position_of(run, &["cutting"]).filter(has_object) {
        run[at].mark(Less);
    }
}

/// "turn the delay back on" takes no step back.
fn settle_back(run: &mut [WishTerm]) {
    let says_the_way = run.iter().any(|term| term.is_any(&[On, Up, Down])) && run.iter().any(WishTerm::is_noun);
    if let Some(at) = position_of(run, &["back"]).filter(|_| says_the_way) {
        run[at].mark(Filler);
    }
}

/// "losing the bass" is a complaint, unless it follows "without" or the like.
fn settle_losing(run: &mut [WishTerm]) {
    let Some(at) = position_of(run, &["losing"]) else { return };
    if run[..at].iter().all(|term| term.is_padding() || term.is_any(&[Describes, Whole])) {
        run[at].mark(Lacks);
    }
}

/// "reverb on top" adds to the sound, where "more on top" is about the highs.
fn settle_on_top(run: &mut [WishTerm]) {
    let Some(at) = position_of(run, &["on", "top"]) else { return };
    if run[..at].iter().any(WishTerm::has_controls) {
        run[at..at + 2].iter_mut().for_each(|term| term.mark(Filler));
    }
}

/// "too muddy down low" is about the lows, while "volume down low" and "turn it down low" only say "down".
fn settle_height(run: &mut [WishTerm]) {
    for (way, height, band) in [(Down, "low", "lows"), (Up, "high", "highs")] {
        let Some(at) = run.iter().rposition(|term| term.spelling == height) else { continue };
        let Some(turn) = run[..at].iter().rposition(|term| term.is_any(&[way])) else { continue };
        if run[at + 1..].iter().any(WishTerm::is_noun) {
            continue;
        }
        let says_what = run[..turn].iter().any(|term| term.is_adjective() || term.is_any(&DIRECTIONS));
        match VOCABULARY.get(band) {
            Some(VocabularyEntry::Noun(noun)) if says_what && turn + 1 == at => {
                run[turn].mark(Place);
                (run[at].kind, run[at].spelling) = (TermKind::Noun(noun), band.into());
            }
            _ => run[at].mark(Filler),
        }
    }
}

/// "turn it right down" goes far.
fn settle_right(run: &mut [WishTerm]) {
    if let Some(at) = right_that_is_no_side(run)
        && run.iter().any(|term| term.is_any(&[Up, Down, Off]))
    {
        let opens_sentence = at == 0 && !run[1].is_any(&[Up, Down, Off]);
        run[at].kind = if opens_sentence { TermKind::Marker(Filler) } else { TermKind::Size(2.0) };
    }
}

/// The place of a "right" that has nothing beside it to make it a side.
pub(super) fn right_that_is_no_side(run: &[WishTerm]) -> Option<usize> {
    let at = position_of(run, &["right"])?;
    let TermKind::Adjective(right) = run[at].kind else { return None };
    let makes_it_a_side = |term: &WishTerm| match term.kind {
        TermKind::Noun(noun) => binds_to_control(right, noun),
        _ => term.is_any(&[To, Change, Too, Again]),
    };
    let is_side = run.iter().any(makes_it_a_side) || run[..at].last().is_some_and(|it| it.is_any(&[Article, Less]));
    (!is_side || run.iter().any(|term| term.is_any(&[Not]))).then_some(at)
}

/// "cut some off the top" and "cut off some highs" are about neither a switch nor the cutoff.
fn settle_off(run: &mut [WishTerm]) {
    if let Some(at) = position_of(run, &["off"]).filter(|&at| run[..at].iter().any(|term| term.is_any(&[Less]))) {
        run[at].mark(Place);
    }
    // "take the reverb off" removes it, where "take 3 dB off the reverb" does not.
    if let Some(at) = position_of(run, &["take off", "the"])
        && run.get(at + 2).is_some_and(|term| term.has_controls())
        && !run.iter().any(WishTerm::is_figure)
    {
        run[at].mark(Off);
    }
    if let Some(at) = position_of(run, &["cut off"]).filter(|&at| run[at + 1..].iter().any(WishTerm::is_band)) {
        run[at].mark(Less);
    }
}

/// "add 100 ms to the release" does not set it to 100 ms.
fn settle_sum(run: &mut [WishTerm]) {
    let mut words = run.iter_mut().filter(|term| !term.is_padding()).skip_while(|term| !term.is_any(&[Add]));
    if let (Some(verb), Some(figure), Some(to)) = (words.next(), words.next(), words.next())
        && figure.is_figure()
        && (to.spelling == "to" || to.is_any(&[Place]) && to.spelling != "of")
    {
        verb.mark(Up);
    }
}

/// In "a small treble boost" it is the boost that is small.
fn settle_size_of_change(run: &mut [WishTerm]) {
    let Some(at) = named_change(run) else { return };
    for term in &mut run[..at] {
        if let TermKind::Adjective(adjective) = term.kind
            && let Some((_, sign)) = adjective.aspects.first().filter(|it| ["size", "amount"].contains(&&*it.0))
        {
            term.kind = TermKind::Size(sign.exp2());
        }
    }
}

/// The place of a word such as "boost" that is used as a noun, and so has no object.
pub(super) fn named_change(run: &[WishTerm]) -> Option<usize> {
    let at = run.iter().rposition(|term| CHANGES.contains(&&*term.spelling))?;
    let next = run[at + 1..].iter().find(|term| !term.is_padding());
    next.is_none_or(|term| term.is_any(&[Place, To])).then_some(at)
}

/// In "cut it short" and "tone it down darker" the adjective is the result, and not what there is to be less of.
fn settle_result(run: &mut [WishTerm]) {
    let Some((verb, adjective)) = lessening_verb_and_result(run) else { return };
    let is_of_whole = run[adjective].is_comparative() && !run.iter().any(WishTerm::is_noun);
    if is_of_whole || ["short", "shorter"].contains(&&*run[adjective].spelling) {
        run[verb].mark(Wishful);
    }
}

/// The places of a verb such as "cut", and of an adjective that follows its object.
pub(super) fn lessening_verb_and_result(run: &[WishTerm]) -> Option<(usize, usize)> {
    let verb = run.iter().position(|term| term.is_any(&[Less, Down]) && !QUANTIFIERS.contains(&&*term.spelling))?;
    let after = |start: usize| run.iter().enumerate().skip(start + 1).filter(|(_, term)| !term.is_padding());
    let (opener, _) = after(verb).next().filter(|(_, term)| term.is_any(&[Article, Whole]))?;
    let (next, _) = after(opener).find(|(_, term)| !term.is_noun())?;
    let has_object = run[opener].is_any(&[Whole]) || run[opener..next].iter().any(WishTerm::is_noun);
    (has_object && run[next].is_adjective()).then_some((verb, next))
}
