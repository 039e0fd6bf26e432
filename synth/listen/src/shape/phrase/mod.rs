//! Reads wishes such as "a bit warmer, but keep the attack". Every word is understood, or the wish is refused.
//!
//! The text is cut into tokens, the tokens are looked up as terms, and joiners divide the terms into clauses. Each
//! clause then becomes steps of a plan.

mod advice;
mod ambiguities;
mod binding;
mod clause;
mod figures;
mod joining;
mod senses;
mod stretch;
mod terms;
#[cfg(test)]
mod tests;
mod tokens;
mod topic;
mod vocabulary;

pub use self::advice::wish_completions;
use self::clause::{Clause, DIRECTIONS};
use self::joining::{carry_over, check_joining, describe_addition, share_ending, share_noun, take_subject};
use self::stretch::{WishStretch, stretches};
use self::terms::{TermKind, WishTerm};
pub(super) use self::tokens::tokens;
use self::vocabulary::Marker::{self, *};
use self::vocabulary::SpellingList;
use super::plan::{PlanStep, PlanTask, WishPlan};
use super::{Wish, Word};

pub(super) const LONGEST_WISH_BYTES: usize = 500;
/// Wishes that stand side by side with no joiner are each at most this long.
const LONGEST_CLAUSE_TERMS: usize = 16;
const JOINERS: [Marker; 6] = [And, Or, But, With, Comma, Stop];
/// These reach over "and" and "or" to a bare word.
const OPERATORS: [Marker; 15] =
    [More, Less, Up, Down, Add, On, Off, Too, Lacks, Not, Dont, Without, Keep, Change, Describes];

/// The error says what was not understood, and what would work. It has no full stop.
pub(super) fn read(wish: &str) -> Result<WishPlan, String> {
    if wish.len() > LONGEST_WISH_BYTES {
        return Err(format!("the request is over {LONGEST_WISH_BYTES} bytes long"));
    }
    // The commonest wishes need not wait for the vocabulary to be built.
    if let Some(word) = Word::ALL.into_iter().find(|word| word.name() == wish) {
        return Ok(WishPlan { steps: vec![Wish::from(word).into()], controller: None });
    }
    let tokens = tokens(wish);
    let mut plan = WishPlan::default();
    let mut terms = without_controller(terms::terms(&tokens)?, &mut plan)?;
    senses::settle(&mut terms);
    ambiguities::check(&terms, &tokens)?;
    let mut stretches = stretches(terms);
    let mut earlier_step_count = 0;
    for place in 0..stretches.len() {
        if let ([.., earlier], [this, ..]) = stretches.split_at_mut(place) {
            describe_addition(earlier, this);
            if take_subject(earlier, this) {
                plan.steps.truncate(earlier_step_count);
            }
            check_joining(earlier, this, &tokens)?;
            carry_over(earlier, this);
        }
        if let ([.., this], later @ [_, ..]) = stretches.split_at_mut(place + 1) {
            share_ending(this, later);
            let next = &later[0];
            share_noun(this, next, &tokens)?;
        }
        earlier_step_count = plan.steps.len();
        read_stretch(&stretches[place], &tokens, &mut plan.steps)?;
    }
    Ok(plan)
}

pub(super) fn nothing_asked() -> String {
    format!("no word was given. {}", advice::ways_forward())
}

/// Takes out "on the wheel".
fn without_controller(mut terms: Vec<WishTerm>, plan: &mut WishPlan) -> Result<Vec<WishTerm>, String> {
    while let Some(at) = terms.iter().position(|term| matches!(term.kind, TermKind::Controller(_))) {
        let TermKind::Controller(controller) = terms[at].kind else { break };
        let start = terms[..at].iter().rposition(|term| !matches!(term.marker(), Some(Article | Filler)));
        let is_placed =
            |&start: &usize| ["on", "onto", "to", "with", "via", "put on"].contains(&&*terms[start].spelling);
        let advice = || format!("say what goes on the {0}, as in \"darker on the {0}\"", terms[at].spelling);
        // "make the wheel open the filter"
        let is_subject = terms[..at].iter().all(|term| matches!(term.marker(), Some(Article | Filler | Wishful)))
            && terms[at + 1..].iter().any(WishTerm::is_head)
            && !terms[at + 1..]
                .iter()
                .any(|term| matches!(term.marker(), Some(Describes | Too | Less | Off | Not | Dont)));
        let start = start.filter(is_placed).or(is_subject.then_some(at)).ok_or_else(advice)?;
        if plan.controller.replace(controller).is_some_and(|earlier| earlier != controller) {
            return Err("a request can use one controller; make a request for each".into());
        }
        terms.drain(start..=at);
    }
    Ok(terms)
}

fn read_stretch(stretch: &WishStretch, tokens: &[String], steps: &mut Vec<PlanStep>) -> Result<(), String> {
    let last_wish = steps.iter().rposition(|step| step.task.changes_something());
    let has_head = stretch.has_noun() || stretch.has_adjective();
    if let (Some(last), false, false) = (last_wish, has_head, stretch.has_figure()) {
        let size =
            stretch.terms.iter().find_map(|term| if let TermKind::Size(size) = term.kind { Some(size) } else { None });
        // "darker, but not too much", "darker, just a bit" and "darker, way more" size the wish before them.
        let only_sizes = |term: &WishTerm| {
            term.spelling == "more" && size > Some(1.0)
                || term.is_any(&[Keep]) && size < Some(1.0)
                || !term.is_any(&OPERATORS) && !term.is_any(&[Back])
        };
        match size {
            _ if stretch.has(&[Not, Dont]) && (stretch.has(&[Too]) || size > Some(1.0)) => steps[last].scale(0.5),
            Some(size) if stretch.terms.iter().all(only_sizes) => steps[last].scale(size),
            _ => return Err(format!("\"{}\" must come before a word", name(&stretch.terms, tokens))),
        }
        return Ok(());
    }
    let follows_wish = last_wish.is_some();
    let terms = if follows_wish { with_limits(stretch)? } else { stretch.terms.clone() };
    let refusal = |why: String| format!("\"{}\" is not understood: {why}", name(&terms, tokens));
    let found = match steps_of(&terms, follows_wish, tokens) {
        Ok(found) => found,
        Err(why) => side_by_side(&terms, follows_wish, tokens).ok_or_else(|| refusal(why))?,
    };
    // "brighter but not too bright" asks for a smaller step.
    if let (Some(last), [PlanStep { task: PlanTask::Hold(hold), .. }], true) =
        (last_wish, &found[..], stretch.has(&[Too]))
        && matches!(steps[last].task, PlanTask::Reach(metric, _) if metric == hold.metric)
    {
        steps[last].scale(0.5);
    } else {
        steps.extend(found);
    }
    Ok(())
}

/// The terms of a clause that follows a wish, where some words set a limit on that wish.
fn with_limits(stretch: &WishStretch) -> Result<Vec<WishTerm>, String> {
    let mut terms = stretch.terms.clone();
    // After "but", "not too harsh" is a limit, where alone it asks for less.
    if stretch.joiner == But && !stretch.has(&[Enough, Describes]) {
        terms.iter_mut().filter(|term| term.marker() == Some(Not)).for_each(|term| term.mark(Dont));
    }
    // "warmer but still bright" keeps what is there.
    if let [still, ..] = &mut terms[..]
        && still.spelling == "still"
        && stretch.joiner == But
        && !stretch.has(&DIRECTIONS)
        && !stretch.has(&[Not])
        && !stretch.says(SpellingList::Flaws)
    {
        still.mark(Keep);
    }
    // "warmer, but no more bass" is a limit too, where "no more reverb" alone removes it.
    if let [no, more, ..] = &mut terms[..]
        && [&no.spelling, &more.spelling] == ["no", "more"]
    {
        match stretch.joiner {
            But | With => no.mark(Dont),
            _ => return Err("\"no more\" can be read both ways here; say \"remove\" or \"but no more\"".into()),
        }
    }
    Ok(terms)
}

fn steps_of(terms: &[WishTerm], follows_wish: bool, tokens: &[String]) -> Result<Vec<PlanStep>, String> {
    let (tasks, as_word) = Clause::new(terms, follows_wish).read()?;
    let step = |task: PlanTask| {
        let name = task.wish().map_or_else(|| name(terms, tokens), |wish| wish.word.name().into());
        PlanStep { name, task, as_word }
    };
    Ok(tasks.into_iter().map(step).collect())
}

/// Reads wishes that follow one another with no joiner, as a command's arguments do: "darker more space". Each must
/// say both what and which way, so that "wider attack" is not taken for "wider" and "more attack".
fn side_by_side(terms: &[WishTerm], follows_wish: bool, tokens: &[String]) -> Option<Vec<PlanStep>> {
    let stands_alone = |part: &[WishTerm]| {
        let is_pointed = part.iter().any(|term| term.is_any(&OPERATORS));
        let is_attached = part
            .iter()
            .find(|term| term.marker() != Some(Filler))
            .is_some_and(|term| matches!(term.marker(), Some(Place | To | By | Article)));
        let has_noun = part.iter().any(WishTerm::is_noun);
        part.iter().any(WishTerm::is_head)
            && !is_attached
            && (!has_noun || is_pointed || part.iter().any(WishTerm::is_adjective))
    };
    // From each place to the end, working backwards and taking the longest first wish.
    let mut from: Vec<Option<Vec<PlanStep>>> = vec![None; terms.len() + 1];
    from[terms.len()] = Some(Vec::new());
    for start in (0..terms.len()).rev() {
        let ends_wish = |&end: &usize| {
            let last = &terms[end - 1];
            // The terms of one idiom have the same places, and stay together.
            let is_in_idiom = |next: &WishTerm| !next.places.is_empty() && next.places == last.places;
            terms.get(end).is_none_or(|next| (last.is_head() || last.is_figure()) && !is_in_idiom(next))
        };
        from[start] =
            (start + 1..=terms.len().min(start + LONGEST_CLAUSE_TERMS)).rev().filter(ends_wish).find_map(|end| {
                let (part, rest) = (&terms[start..end], from[end].as_ref()?);
                // What a negation or a complaint covers would be a guess.
                let is_open = end < terms.len()
                    && part.iter().any(|term| matches!(term.marker(), Some(Dont | Without | Keep | Describes)));
                let first = (stands_alone(part) && !is_open)
                    .then(|| steps_of(part, follows_wish || start > 0, tokens))?
                    .ok()?;
                Some([&first[..], rest].concat())
            });
    }
    from.swap_remove(0)
}

/// The clause's own words, less the politeness, with what it took from another clause.
fn name(terms: &[WishTerm], tokens: &[String]) -> String {
    let is_filler = |term: &&WishTerm| term.marker() == Some(Filler);
    let start = terms.iter().take_while(is_filler).count();
    untrimmed_name(&terms[start..terms.len() - terms[start..].iter().rev().take_while(is_filler).count()], tokens)
}

fn untrimmed_name(terms: &[WishTerm], tokens: &[String]) -> String {
    let mut places: Vec<usize> = terms.iter().flat_map(|term| term.places.iter().copied()).collect();
    places.sort_unstable();
    places.dedup();
    let carried = |terms: &'_ [WishTerm]| terms.iter().map(|term| term.spelling.clone()).collect::<Vec<_>>();
    let before = terms.iter().take_while(|term| term.places.is_empty()).count();
    let after = terms[before..].iter().rev().take_while(|term| term.places.is_empty()).count();
    let own = places.into_iter().map(|place| tokens[place].clone()).collect();
    let name = [carried(&terms[..before]), own, carried(&terms[terms.len() - after..])].concat().join(" ");
    let units = [(" db", " dB"), (" hz", " Hz"), (" khz", " kHz"), (" k ", "k "), (" - ", "-"), ("lo fi", "lo-fi")];
    units.into_iter().fold(name + " ", |name, (token, shown)| name.replace(token, shown)).trim_end().into()
}
