//! What one clause takes from the next: the "less" of "less reverb and delay", or the noun of "make the reverb shorter
//! and darker".

use super::clause::{Clause, DIRECTIONS};
use super::senses::QUANTIFIERS;
use super::stretch::WishStretch;
use super::terms::{TermKind, WishTerm};
use super::vocabulary::Marker::*;
use super::vocabulary::SpellingList;
use super::{OPERATORS, name};
use crate::shape::moves::ControlMove;
use crate::shape::plan::PlanTask;

/// After "with", a noun of one of these aspects belongs to the block before it.
const BLOCK_ASPECTS: [&str; 7] = ["decay", "time", "feedback", "speed", "depth", "size", "resonance"];
/// An adjective of one of these aspects suits a block better than it suits the whole sound.
const EXTENT_ASPECTS: [&str; 4] = ["time", "size", "depth", "speed"];

/// Refuses two clauses that can be read two ways together.
pub(super) fn check_joining(earlier: &WishStretch, this: &WishStretch, tokens: &[String]) -> Result<(), String> {
    let complains = |it: &WishStretch| it.has(&[Too, Lacks]) && !it.has(&[Not, Dont, Without]);
    let (unclear, advice) = match this.joiner {
        Stop => return Ok(()),
        Or if !earlier.has(&[Off, Not, Dont, Without, Lacks, Too]) => (this, "choose one, or join them with \"and\""),
        // "warm but dull"
        But if this.is_plain() && this.says(SpellingList::Flaws) => (this, "say \"too\" or \"more\""),
        // "pretty wide, needs more bass"
        But | Comma if earlier.is_plain() && (complains(this) || this.spells(&["needs"])) => {
            (earlier, "say \"keep\" or \"more\", or leave it out")
        }
        // "it's muddy with a lot of reverb"
        With if earlier.has(&[Describes]) && !this.has(&[Too, Lacks]) => (this, "say \"too much\" or \"add\""),
        // "too thin, no body"
        _ if complains(earlier) && this.spells(&["no"]) && !this.has(&[Describes, Wishful]) => {
            (this, "say \"remove\" or \"not enough\"")
        }
        // "cut the lows and some mids", "half the reverb and delay"
        And if may_share_direction(earlier, this) => (this, "give it a \"more\" or a \"less\" of its own"),
        _ if may_mean_block(earlier, this) || may_mean_band(earlier, this) => {
            (this, "name what it is about, or put a semicolon before a wish about the whole sound")
        }
        _ => return Ok(()),
    };
    Err(format!("\"{}\" can be read two ways here; {advice}", name(&unclear.terms, tokens)))
}

fn may_share_direction(earlier: &WishStretch, this: &WishStretch) -> bool {
    let names_band = |it: &WishStretch| it.terms.iter().any(WishTerm::is_band);
    let is_like_it = this.has(&[Article]) || names_band(earlier) == names_band(this);
    let has_lessening_verb =
        earlier.has(&[Less, Down, Off]) && !earlier.spells(&["no"]) && !earlier.spells(&QUANTIFIERS);
    let has_figure_alone = earlier.has_figure() && !earlier.has(&OPERATORS);
    let is_noun_alone = this.is_plain() && this.has_noun() && !this.has_adjective() && !this.spells(&["just", "only"]);
    is_noun_alone && if this.has_own_amount() { has_lessening_verb && is_like_it } else { has_figure_alone }
}

/// In "I like the delay, but it's too loud" and "add delay, very quiet", either the block or the sound may be meant.
fn may_mean_block(earlier: &WishStretch, this: &WishStretch) -> bool {
    let points_back = earlier.has(&[Keep])
        || this.has_pronoun() && earlier.has(&[Add, On, Describes])
        || earlier.has(&[Add, On]) && !this.has_comparative() && !(this.joiner == But && this.has(&[Not]));
    let is_remark = this.has(&[Describes]) && earlier.has(&[Keep]);
    // "add reverb but keep it short" describes the reverb.
    let described = this.carried(|term| !(term.is_any(&[Keep]) && earlier.has(&[Add, On])));
    let aspect = turned_aspect(&[earlier.carried(WishTerm::has_controls), described].concat());
    let suits_block = |aspect: String| match &*aspect {
        // A deeper sound has more bass, which is seldom meant straight after a block.
        "depth" if this.has_pronoun() => true,
        aspect => points_back && (is_remark || aspect == "amount" || EXTENT_ASPECTS.contains(&aspect)),
    };
    (this.has_adjective() || this.says(SpellingList::Turning)) && !this.has_noun() && aspect.is_some_and(suits_block)
}

/// "the bass is too quiet, make it louder"
fn may_mean_band(earlier: &WishStretch, this: &WishStretch) -> bool {
    let describes_band = earlier.has(&[Describes]) && earlier.terms.iter().any(WishTerm::is_band);
    let is_remedy = this.joiner == Comma && this.has_pronoun() && !this.has(&[Describes]);
    describes_band && is_remedy && this.has_adjective() && !this.has_noun()
}

fn reads(terms: &[WishTerm]) -> bool {
    Clause::new(terms, false).read().is_ok()
}

/// The aspect of a control that a clause turns, if that is all that it does.
fn turned_aspect(terms: &[WishTerm]) -> Option<String> {
    match &Clause::new(terms, false).read().ok()?.0[..] {
        [PlanTask::Move(ControlMove::Turn { aspect, .. })] => Some(aspect.clone()),
        _ => None,
    }
}

/// Gives a block that has just been added to the clause that describes it: "add reverb and make it long".
pub(super) fn describe_addition(earlier: &WishStretch, this: &mut WishStretch) {
    let with_block = [earlier.carried(WishTerm::has_controls), this.terms.clone()].concat();
    let points_back = this.has_pronoun() || !this.has_comparative() && this.joiner != But;
    let may_describe = this.joiner != Stop && this.has_adjective() && !this.has_noun() && !this.has(&[Describes]);
    if earlier.has(&[Add, On])
        && points_back
        && may_describe
        && turned_aspect(&with_block).is_some_and(|aspect| EXTENT_ASPECTS.contains(&&*aspect))
    {
        this.terms = with_block;
    }
}

/// Gives its subject to a clause that says what to do about it, as in "the reverb is too loud, turn it down" or "love
/// the delay, just less of it". If so it returns true, and that clause stands for both.
pub(super) fn take_subject(earlier: &WishStretch, this: &mut WishStretch) -> bool {
    // "it's too loud, turn it down 3 dB"
    let is_about_volume = earlier.has(&[Too]) && earlier.spells(&["loud", "quiet"]) && !earlier.has_noun();
    if is_about_volume
        && this.joiner == Comma
        && this.says(SpellingList::Turning)
        && !this.terms.iter().any(WishTerm::is_head)
    {
        return true;
    }
    let subject = earlier.carried(if earlier.has_noun() { WishTerm::is_noun } else { WishTerm::is_adjective });
    let with_subject = [this.terms.clone(), subject].concat();
    let is_direction_alone = !this.has_adjective() && this.has(&DIRECTIONS) && !this.has(&[Not, Dont]);
    let goes_on = if earlier.has(&[Keep]) {
        // "the reverb is great but too loud"
        let position = |is_it: fn(&WishTerm) -> bool| earlier.terms.iter().position(is_it);
        let is_subject = earlier.has_noun() && position(WishTerm::is_noun) < position(|term| term.is_any(&[Keep]));
        // After "keep the punch", "turn it down" is about the volume.
        is_direction_alone && (is_subject || !this.says(SpellingList::Turning))
            || is_subject && this.has(&[Too]) && !this.has_pronoun() && turned_aspect(&with_subject).is_some()
    } else {
        let aspect = turned_aspect(&earlier.terms);
        let is_remedy = is_direction_alone || aspect.is_some() && this.has_pronoun() && !this.has(&[Describes]);
        earlier.has(&[Describes, Too, Lacks])
            && earlier.has_noun()
            && is_remedy
            && reads(&earlier.terms)
            && (aspect == turned_aspect(&with_subject) || is_direction_alone && this.has(&[Off]))
    };
    let takes_it = goes_on && this.joiner != Stop && !this.has_noun();
    if takes_it {
        this.terms = with_subject;
    }
    takes_it
}

/// Gives a bare word the operator of the clause before it, and a lone adjective that clause's noun.
pub(super) fn carry_over(earlier: &WishStretch, this: &mut WishStretch) {
    // In "no reverb, just delay" and "no chorus and a little reverb" the second thing is wanted.
    let stands_apart = this.spells(&["just", "only"]) || earlier.has(&[Less, Down, Off]) && this.has_own_amount();
    let is_bare = !this.has(&OPERATORS) && !this.has(&[Wishful, Whole]) && !this.has_figure() && !stands_apart;
    // "too bright, harsh and thin"
    let lists_faults = this.says(SpellingList::Flaws) && earlier.has(&[Too, Less, Not]) && !earlier.has(&[Enough])
        || this.says(SpellingList::Faults) && earlier.has(&[Too]);
    let takes_operator = match this.joiner {
        Or => true,
        And if this.has_noun() => !this.has_adjective(),
        And if this.says(SpellingList::Qualities) => true,
        // "not reverb, delay" corrects itself.
        Comma if this.has_noun() => !this.has_adjective() && !earlier.has_adjective() && !earlier.has(&[Not]),
        And => !this.has_comparative() && (!earlier.has_noun() || earlier.has(&[Too, Describes, Keep])),
        Comma => !this.has_comparative() && (earlier.has(&[Describes]) || lists_faults),
        _ => false,
    };
    let noun_at = earlier.terms.iter().position(WishTerm::is_noun);
    let names_noun_first = noun_at.is_some() && noun_at < earlier.terms.iter().rposition(WishTerm::is_adjective);
    if names_noun_first && this.lacks_noun() && matches!(this.joiner, And | Or | But | Comma) {
        let with_noun = [earlier.carried(WishTerm::is_noun), this.terms.clone()].concat();
        if reads(&with_noun) {
            this.terms = with_noun;
        }
    }
    let earlier_adjectives = earlier.carried(WishTerm::is_adjective);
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
        let operators = earlier.carried(|term| term.is_any(&OPERATORS) || term.is_any(&[Wishful]));
        this.terms.splice(0..0, operators);
        // Both of "but not muddy or dull" are limits.
        if earlier.joiner == But && earlier.has(&[Not]) {
            this.joiner = But;
        }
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
    if turned_aspect(&with_noun).is_some() {
        if !this.has(&[Article, Add]) && reads(&this.terms) {
            let [first, bound, second] = [&this.terms, &with_noun, &next.terms].map(|terms| name(terms, tokens));
            return Err(format!(
                "\"{first}\" can be read two ways here; say \"{bound}, {second}\" or \"{first}; {second}\""
            ));
        }
        this.terms = with_noun;
    }
    Ok(())
}
