//! What one clause takes from the next: the "less" of "less reverb and delay", or the noun of "make the reverb shorter
//! and darker".

use super::clause::{Clause, DIRECTIONS};
use super::stretch::WishStretch;
use super::terms::{TermKind, WishTerm};
use super::vocabulary::Marker::*;
use super::vocabulary::SpellingList;
use super::{OPERATORS, name};
use crate::shape::moves::ControlMove;
use crate::shape::plan::PlanTask;

/// After "with", a noun of one of these aspects belongs to the block before it.
const BLOCK_ASPECTS: [&str; 7] = ["decay", "time", "feedback", "speed", "depth", "size", "resonance"];

/// Refuses two clauses that can be read two ways together.
pub(super) fn check_joining(earlier: &WishStretch, this: &WishStretch, tokens: &[String]) -> Result<(), String> {
    let names_flaw = this.terms.iter().any(|term| SpellingList::Flaws.has(&term.spelling));
    let finds_fault = this.has(&[Too, Lacks]) && !this.has(&[Not, Dont, Without]) || this.spells(&["needs"]);
    // In "I like the delay, but it's too loud" and "add reverb, long", either the block or the sound may be meant.
    let points_back = this.has_pronoun() && earlier.has(&[Add, Describes])
        || earlier.has(&[Keep])
        || earlier.has(&[Add]) && !this.has_comparative() && !(this.joiner == But && this.has(&[Not]));
    let may_mean_block = || {
        let aspect = turned_aspect(&[earlier.carried(WishTerm::has_controls), this.terms.clone()].concat());
        aspect.is_some_and(|it| it == "amount" || it == "time" || this.has(&[Describes]) && earlier.has(&[Keep]))
    };
    let (unclear, advice) = match this.joiner {
        Stop => return Ok(()),
        Or if !earlier.has(&[Off, Not, Dont, Without, Lacks, Too]) => (this, "choose one, or join them with \"and\""),
        But if this.is_plain() && names_flaw => (this, "say \"too\" or \"more\""),
        But | Comma if earlier.is_plain() && finds_fault => (earlier, "say \"keep\" or \"more\", or leave it out"),
        _ if this.has_adjective() && !this.has_noun() && points_back && may_mean_block() => {
            (this, "name what it is about, or put a semicolon before a wish about the whole sound")
        }
        _ => return Ok(()),
    };
    Err(format!("\"{}\" can be read two ways here; {advice}", name(&unclear.terms, tokens)))
}

/// The aspect of a control that a clause turns, if that is all that it does.
fn turned_aspect(terms: &[WishTerm]) -> Option<String> {
    match &Clause::new(terms, false).read().ok()?.0[..] {
        [PlanTask::Move(ControlMove::Turn { aspect, .. })] => Some(aspect.clone()),
        _ => None,
    }
}

/// Gives its subject to a clause that goes on about it: "the reverb is too loud, turn it down".
pub(super) fn continue_subject(earlier: &WishStretch, this: &mut WishStretch) -> bool {
    let subject = earlier.carried(if earlier.has_noun() { WishTerm::is_noun } else { WishTerm::is_adjective });
    // A block that has just been added goes first, so that "long and dark" both describe it.
    let with_subject = if earlier.has(&[Add]) { [subject, this.terms.clone()] } else { [this.terms.clone(), subject] };
    let with_subject = with_subject.concat();
    let goes_on = if !this.has_adjective() {
        let has_subject = earlier.has(&[Keep]) || earlier.has(&[Describes, Too, Lacks]) && earlier.has_noun();
        has_subject && this.has(&DIRECTIONS) && !this.has(&[Not, Dont])
    } else if earlier.has(&[Keep]) {
        // "the reverb is great but too loud"
        let noun_at = earlier.terms.iter().position(WishTerm::is_noun);
        let is_subject = noun_at < earlier.terms.iter().position(|term| term.is_any(&[Keep]));
        is_subject && this.has(&[Too]) && !this.has_pronoun() && turned_aspect(&with_subject).is_some()
    } else if earlier.has(&[Add]) {
        // "add reverb and make it long"
        let describes_it = !this.has_comparative() && !this.has(&[Describes]) && this.joiner != But;
        describes_it && turned_aspect(&with_subject).is_some_and(|aspect| aspect == "time")
    } else {
        // "the release is too long, make it shorter"
        let aspect = turned_aspect(&earlier.terms).filter(|_| earlier.has(&[Describes, Too]));
        this.has_pronoun() && !this.has(&[Describes]) && aspect.is_some() && aspect == turned_aspect(&with_subject)
    };
    let continues = goes_on && this.joiner != Stop && !this.has_noun();
    if continues {
        this.terms = with_subject;
    }
    continues
}

/// Gives a bare word the operator of the clause before it, and a lone adjective that clause's noun.
pub(super) fn carry_over(earlier: &WishStretch, this: &mut WishStretch) {
    let is_bare = !this.has(&OPERATORS) && !this.has(&[Wishful, Whole]) && !this.has_figure();
    let takes_operator = match this.joiner {
        Or => true,
        And if this.has_noun() => !this.has_adjective(),
        // "not reverb, delay" corrects itself.
        Comma if this.has_noun() => !this.has_adjective() && !earlier.has_adjective() && !earlier.has(&[Not]),
        And => !this.has_comparative() && (!earlier.has_noun() || earlier.has(&[Too, Describes, Keep])),
        Comma => !this.has_comparative() && earlier.has(&[Describes]),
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
pub(super) fn share_ending(this: &mut WishStretch, later: &[WishStretch]) {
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
pub(super) fn share_noun(this: &mut WishStretch, next: &WishStretch, tokens: &[String]) -> Result<(), String> {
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
