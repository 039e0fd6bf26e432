//! Reads wishes such as "a bit warmer, but keep the attack". Every word is understood, or the wish is refused.
//!
//! The text is cut into tokens, the tokens are looked up as terms, and joiners divide the terms into clauses. This file
//! handles what one clause takes from the next: the "less" of "less reverb and delay", or the noun of "make the reverb
//! shorter and darker".

mod advice;
mod binding;
mod clause;
mod terms;
mod tokens;
mod vocabulary;

pub use self::advice::wish_completions;
use self::clause::Clause;
use self::terms::{TermKind, WishTerm};
pub(super) use self::tokens::tokens;
use self::vocabulary::Marker::{self, *};
use super::moves::ControlMove;
use super::plan::{PlanStep, PlanTask, WishPlan};
use super::{Wish, Word};

pub(super) const LONGEST_WISH_BYTES: usize = 500;
/// Wishes that stand side by side with no joiner are each at most this long.
const LONGEST_CLAUSE_TERMS: usize = 16;
const JOINERS: [Marker; 6] = [And, Or, But, With, Comma, Stop];
/// These reach over "and" and "or" to a bare word.
const OPERATORS: [Marker; 15] =
    [More, Less, Up, Down, Add, On, Off, Too, Lacks, Not, Dont, Without, Keep, Change, Describes];

/// After "with", a noun of one of these aspects belongs to the block before it.
const BLOCK_ASPECTS: [&str; 7] = ["decay", "time", "feedback", "speed", "depth", "size", "resonance"];

/// The terms between two joiners.
struct WishStretch {
    joiner: Marker,
    terms: Vec<WishTerm>,
}

impl WishStretch {
    fn has(&self, markers: &[Marker]) -> bool {
        self.terms.iter().any(|term| term.marker().is_some_and(|marker| markers.contains(&marker)))
    }

    fn has_figure(&self) -> bool {
        self.terms.iter().any(|term| matches!(term.kind, TermKind::Amount(_) | TermKind::Range(_)))
    }

    fn has_noun(&self) -> bool {
        self.terms.iter().any(WishTerm::is_noun)
    }

    fn has_adjective(&self) -> bool {
        self.terms.iter().any(WishTerm::is_adjective)
    }

    /// Whether it names something and says nothing of it.
    fn is_bare_noun(&self) -> bool {
        let says_more = |term: &WishTerm| term.is_adjective() || matches!(term.kind, TermKind::Size(_));
        self.has_noun() && !self.has(&OPERATORS) && !self.has_figure() && !self.terms.iter().any(says_more)
    }

    /// Whether it has adjectives that could belong to another clause's noun.
    fn lacks_noun(&self) -> bool {
        self.has_adjective()
            && !self.has_noun()
            && !self.has(&[Whole, Wishful, Keep, Dont, Without])
            && !self.has_figure()
    }

    fn carried(&self, is_wanted: impl Fn(&WishTerm) -> bool) -> Vec<WishTerm> {
        self.terms
            .iter()
            .filter(|term| is_wanted(term))
            .map(|term| WishTerm { places: Vec::new(), ..term.clone() })
            .collect()
    }
}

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
    let terms = without_controller(terms::terms(&tokens)?, &mut plan)?;
    let mut stretches = stretches(terms);
    for place in 0..stretches.len() {
        if let ([.., earlier], [this, ..]) = stretches.split_at_mut(place) {
            carry_over(earlier, this);
        }
        if let ([.., this], later @ [_, ..]) = stretches.split_at_mut(place + 1) {
            share_ending(this, later);
            let next = &later[0];
            share_noun(this, next, &tokens)?;
        }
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

fn stretches(terms: Vec<WishTerm>) -> Vec<WishStretch> {
    let mut stretches = vec![WishStretch { joiner: Stop, terms: Vec::new() }];
    for term in terms {
        let Some(last) = stretches.last_mut() else { break };
        let says_nothing =
            last.terms.iter().all(|term| matches!(term.marker(), Some(Filler | Article | Whole | Wishful)));
        // "darker without losing the bass" needs no comma.
        let starts_limit = matches!(term.marker(), Some(Without | Dont | Keep))
            && last.terms.iter().any(WishTerm::is_head)
            && !["same", "intact", "unchanged"].contains(&&*term.spelling);
        match term.marker() {
            // In ", and" the stronger joiner counts.
            Some(joiner) if JOINERS.contains(&joiner) && says_nothing => {
                last.joiner = if matches!(last.joiner, Stop | But) { last.joiner } else { joiner };
            }
            Some(joiner) if JOINERS.contains(&joiner) => stretches.push(WishStretch { joiner, terms: Vec::new() }),
            _ if starts_limit => stretches.push(WishStretch { joiner: But, terms: vec![term] }),
            _ => last.terms.push(term),
        }
    }
    stretches
        .retain(|it| !it.terms.iter().all(|term| matches!(term.marker(), Some(Filler | Article | Whole | Wishful))));
    stretches
}

/// Gives a bare word the operator of the clause before it, and a lone adjective that clause's noun.
fn carry_over(earlier: &WishStretch, this: &mut WishStretch) {
    let is_bare = !this.has(&OPERATORS) && !this.has(&[Wishful, Whole]) && !this.has_figure();
    let takes_operator = match this.joiner {
        Or => true,
        And if this.has_noun() => !this.has_adjective(),
        Comma if this.has_noun() => !this.has_adjective() && !earlier.has_adjective(),
        And => {
            !this.terms.iter().any(WishTerm::is_comparative)
                && (!earlier.has_noun() || earlier.has(&[Too, Describes, Keep]))
        }
        Comma => !this.terms.iter().any(WishTerm::is_comparative) && earlier.has(&[Describes]),
        _ => false,
    };
    let noun_at = earlier.terms.iter().position(WishTerm::is_noun);
    let names_noun_first = noun_at.is_some() && noun_at < earlier.terms.iter().rposition(WishTerm::is_adjective);
    if names_noun_first && this.lacks_noun() && matches!(this.joiner, And | Or | But | Comma) {
        let with_noun = [earlier.carried(WishTerm::is_noun), this.terms.clone()].concat();
        if Clause::new(&with_noun, false).read().is_ok() {
            this.terms = with_noun;
        }
    }
    let earlier_adjectives = earlier.carried(WishTerm::is_adjective);
    let reads = |terms: &[WishTerm]| Clause::new(terms, false).read().is_ok();
    // "darker reverb and delay" darkens both.
    if this.is_bare_noun()
        && !this.has(&[Wishful])
        && matches!(this.joiner, And | Or)
        && earlier.has_noun()
        && !earlier.has(&[Add])
    {
        this.terms.extend(earlier_adjectives);
    }
    // In "reverb with a longer tail" the tail is the reverb's.
    let is_of_block = |term: &WishTerm| matches!(term.kind, TermKind::Noun(noun) if noun.aspect.as_deref().is_some_and(|it| BLOCK_ASPECTS.contains(&it)));
    if this.joiner == With && earlier.has_noun() && this.terms.iter().any(is_of_block) {
        let with_block = [earlier.carried(WishTerm::is_noun), this.terms.clone()].concat();
        if reads(&with_block) {
            this.terms = with_block;
        }
    }
    if is_bare && takes_operator && this.terms.iter().any(WishTerm::is_head) {
        let operators = earlier
            .carried(|term| term.marker().is_some_and(|marker| OPERATORS.contains(&marker) || marker == Wishful));
        this.terms.splice(0..0, operators);
    }
}

/// "the reverb and the delay are too loud" says the same of both.
fn share_ending(this: &mut WishStretch, later: &[WishStretch]) {
    let mut in_list = later.iter().take_while(|it| matches!(it.joiner, And | Or | Comma));
    let Some(last) = in_list.find(|it| !it.is_bare_noun()).filter(|last| last.joiner != Comma) else { return };
    let Some(noun_at) = last.terms.iter().rposition(WishTerm::is_noun) else { return };
    let named = WishStretch { joiner: And, terms: last.terms[..=noun_at].to_vec() };
    // "I want chorus and the attack slower" is two wishes.
    let is_wanted = this.has(&[Wishful]) && !this.has(&[Article]) && named.has(&[Article]);
    if this.is_bare_noun() && named.is_bare_noun() && !is_wanted {
        let ending = WishStretch { joiner: And, terms: last.terms[noun_at + 1..].to_vec() };
        this.terms.extend(ending.carried(|_| true));
    }
}

/// "a darker, longer reverb" is all about the reverb. Without the article it may also be about the whole sound.
fn share_noun(this: &mut WishStretch, next: &WishStretch, tokens: &[String]) -> Result<(), String> {
    let next_noun_at = next.terms.iter().position(WishTerm::is_noun);
    let leads_with_adjective =
        next.terms.iter().position(WishTerm::is_adjective).is_some_and(|at| Some(at) < next_noun_at);
    let is_plain =
        |stretch: &WishStretch| !stretch.has(&[More, Less, Up, Down, On, Off, Too, Lacks, Not, Describes, Dont, Keep]);
    let continues = matches!(next.joiner, And | Comma) && leads_with_adjective && !next.has(&[Article, Add, Wishful]);
    if !(continues && this.lacks_noun() && is_plain(this) && is_plain(next)) {
        return Ok(());
    }
    let with_noun = [this.terms.clone(), next.carried(WishTerm::is_noun)].concat();
    let turns_control = |tasks: &[PlanTask]| matches!(tasks, [PlanTask::Move(ControlMove::Turn { .. })]);
    if Clause::new(&with_noun, false).read().is_ok_and(|(tasks, _)| turns_control(&tasks)) {
        if !this.has(&[Article, Add]) && Clause::new(&this.terms, false).read().is_ok() {
            let [first, bound, second] = [&this.terms, &with_noun, &next.terms].map(|terms| name(terms, tokens));
            return Err(format!(
                "\"{first}\" can be read two ways here; say \"{bound}, {second}\" or \"{first}; {second}\""
            ));
        }
        this.terms = with_noun;
    }
    Ok(())
}

fn read_stretch(stretch: &WishStretch, tokens: &[String], steps: &mut Vec<PlanStep>) -> Result<(), String> {
    let last_wish = steps.iter().rposition(|step| step.task.changes_something());
    let has_head = stretch.has_noun() || stretch.has_adjective();
    if let (Some(last), false, false) = (last_wish, has_head, stretch.has_figure()) {
        let size =
            stretch.terms.iter().find_map(|term| if let TermKind::Size(size) = term.kind { Some(size) } else { None });
        // "darker, but not too much" and "darker, just a bit" size the wish before them.
        match size {
            _ if stretch.has(&[Not, Dont]) && (stretch.has(&[Too]) || size > Some(1.0)) => steps[last].scale(0.5),
            Some(size) if !stretch.has(&OPERATORS) && !stretch.has(&[Back]) => steps[last].scale(size),
            _ => return Err(format!("\"{}\" must come before a word", name(&stretch.terms, tokens))),
        }
        return Ok(());
    }
    // After "but", "not too harsh" is a limit, where alone it asks for less.
    let mut terms = stretch.terms.clone();
    if last_wish.is_some() && stretch.joiner == But && !stretch.has(&[Enough, Describes]) {
        terms.iter_mut().filter(|term| term.marker() == Some(Not)).for_each(|term| term.kind = TermKind::Marker(Dont));
    }
    let follows_wish = last_wish.is_some();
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
        let is_pointed = part.iter().any(|term| term.marker().is_some_and(|marker| OPERATORS.contains(&marker)));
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
            end == terms.len() || terms[end - 1].is_head() || matches!(terms[end - 1].kind, TermKind::Amount(_))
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
    let is_padding = |term: &&WishTerm| term.marker() == Some(Filler);
    let start = terms.iter().take_while(is_padding).count();
    let terms = &terms[start..terms.len() - terms[start..].iter().rev().take_while(is_padding).count()];
    let mut places: Vec<usize> = terms.iter().flat_map(|term| term.places.iter().copied()).collect();
    places.sort_unstable();
    places.dedup();
    let carried = |terms: &'_ [WishTerm]| terms.iter().map(|term| term.spelling.clone()).collect::<Vec<_>>();
    let before = terms.iter().take_while(|term| term.places.is_empty()).count();
    let after = terms[before..].iter().rev().take_while(|term| term.places.is_empty()).count();
    let own = places.into_iter().map(|place| tokens[place].clone()).collect();
    let name = [carried(&terms[..before]), own, carried(&terms[terms.len() - after..])].concat().join(" ");
    let units = [(" db", " dB"), (" hz", " Hz"), (" khz", " kHz"), (" k ", "k "), (" - ", "-"), ("lo fi", "lo-fi")];
    units.into_iter().fold(name, |name, (token, shown)| name.replace(token, shown))
}
