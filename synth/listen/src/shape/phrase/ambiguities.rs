//! Turns of phrase that people use for opposite things. Each is refused, with what to say in its place.

use super::clause::DIRECTIONS;
use super::senses::{QUANTIFIERS, lessening_verb_and_result, named_change, right_that_is_no_side};
use super::terms::{TermKind, WishTerm, has_adjective_as_verb, position_of};
use super::vocabulary::Marker::{self, *};
use super::vocabulary::{SpellingList, VOCABULARY};
use super::{JOINERS, untrimmed_name};

/// The terms between two joiners, and the tokens of the whole wish.
struct Run<'a> {
    terms: &'a [WishTerm],
    tokens: &'a [String],
}

/// How to recognise one, and the advice.
type Ambiguity = (fn(&Run) -> bool, &'static str);

const SAY_THE_CHANGE: &str = "say what should change, with \"more\" or \"less\"";
const GIVE_ONE_FIGURE: &str = "give only the figure to reach, with \"to\", or the change, with \"by\"";
const AMBIGUITIES: [Ambiguity; 17] = [
    (has_adverb_or_result, "say how far with \"a bit\" or \"a lot\", or put a comma between wishes"),
    (turns_round_twice, "leave out \"down\" or \"off\""),
    (has_loose_out, "say \"remove\", \"more\" or \"don't touch\""),
    (gives_starting_figure, GIVE_ONE_FIGURE),
    (gives_present_figure, GIVE_ONE_FIGURE),
    (names_only_a_kind, "say what about it should change, or find such a sound among the presets"),
    (gives_ceiling, "give only the figure to reach, with \"to\""),
    (remarks_on_amount, "say \"too much\", \"too little\" or \"more\""),
    (reports_what_happens, SAY_THE_CHANGE),
    (says_no_longer, SAY_THE_CHANGE),
    (calls_something_off, SAY_THE_CHANGE),
    (dislikes_a_setting, SAY_THE_CHANGE),
    (wishes_for_a_lack, SAY_THE_CHANGE),
    (qualifies_a_change, "say \"more\" or \"less\" of the band itself"),
    (places_a_block, "say \"louder\" or \"quieter\" of it"),
    (may_be_praise, "leave out praise, or use a word such as \"colder\" or \"smoother\""),
    (|run| right_that_is_no_side(run.terms).is_some(), "to move the sound to one side, say \"pan right\""),
];

pub(super) fn check(terms: &[WishTerm], tokens: &[String]) -> Result<(), String> {
    for terms in terms.split(|term| term.is_any(&JOINERS)) {
        if let Some((_, advice)) = AMBIGUITIES.iter().find(|(applies, _)| applies(&Run { terms, tokens })) {
            return Err(format!("\"{}\" can be read more than one way; {advice}", untrimmed_name(terms, tokens)));
        }
    }
    Ok(())
}

impl Run<'_> {
    fn says_in_a_row(&self, spellings: &[&str]) -> bool {
        position_of(self.terms, spellings).is_some()
    }

    fn has(&self, markers: &[Marker]) -> bool {
        self.any(|term| term.is_any(markers))
    }

    fn any(&self, is_it: impl Fn(&WishTerm) -> bool) -> bool {
        self.terms.iter().any(is_it)
    }

    fn any_pair(&self, is_it: impl Fn(&WishTerm, &WishTerm) -> bool) -> bool {
        self.terms.windows(2).any(|pair| is_it(&pair[0], &pair[1]))
    }

    fn has_noun_alone(&self) -> bool {
        self.any(WishTerm::is_noun) && !self.any(WishTerm::is_adjective)
    }

    /// The word as it was typed, if the term came from a single one.
    fn typed(&self, term: &WishTerm) -> &str {
        if let [place] = term.places[..] { &self.tokens[place] } else { "" }
    }
}

/// "cut the mids hard"
fn has_adverb_or_result(run: &Run) -> bool {
    lessening_verb_and_result(run.terms).is_some_and(|(_, result)| !run.terms[result].is_comparative())
}

/// "shorten the release down"
fn turns_round_twice(run: &Run) -> bool {
    has_adjective_as_verb(run.terms) && (run.says_in_a_row(&["down"]) || run.says_in_a_row(&["off"]))
}

/// "leave the reverb out" may remove it or spare it.
fn has_loose_out(run: &Run) -> bool {
    run.says_in_a_row(&["out"]) && run.has_noun_alone() && !run.has(&[Less, Down, Off, More, Too])
}

/// "lower the cutoff from 2 kHz"
fn gives_starting_figure(run: &Run) -> bool {
    run.any_pair(|from, figure| from.spelling == "from" && figure.is_figure())
}

/// "30 % reverb is too much"
fn gives_present_figure(run: &Run) -> bool {
    let verb_at = run.terms.iter().position(|term| term.is_any(&[Describes]));
    verb_at.is_some_and(|at| run.terms[..at].iter().any(WishTerm::is_figure)) && run.any(WishTerm::has_controls)
}

/// "make it a lead"
fn names_only_a_kind(run: &Run) -> bool {
    run.any_pair(|article, kind| article.spelling == "a" && SpellingList::Sounds.has(&kind.spelling))
        && !run.any(WishTerm::is_head)
}

/// "reverb 20 % max"
fn gives_ceiling(run: &Run) -> bool {
    run.any(WishTerm::is_figure) && run.any(|term| run.typed(term).starts_with("max"))
}

/// "so much reverb", "plenty of bass" and "light on the bass" may each be praise, a complaint or a wish.
fn remarks_on_amount(run: &Run) -> bool {
    let exclaims =
        run.says_in_a_row(&["so", "much"]) || run.says_in_a_row(&["so", "little"]) || run.says_in_a_row(&["plenty"]);
    let weighs =
        ["light", "low", "heavy", "hard", "short"].iter().any(|adjective| run.says_in_a_row(&[adjective, "on"]));
    (exclaims && run.has_noun_alone() || weighs && !run.has(&[Describes]))
        && !run.has(&[More, Less, Add, Too, Not, Dont, Keep, Wishful])
}

/// "the reverb drowns the sound", "it clicks"
fn reports_what_happens(run: &Run) -> bool {
    let is_third_person = |verb: &WishTerm| match run.typed(verb) {
        "makes" => true,
        word => word.ends_with('s') && !VOCABULARY.contains_key(word) && !verb.is_noun() && !verb.is_any(&[Wishful]),
    };
    let Some(at) = run.terms.iter().position(|term| is_third_person(term) && !term.is_figure()) else { return false };
    let before = &run.terms[..at];
    before.last().is_some_and(|term| term.is_noun() || term.is_any(&[Whole, Filler]))
        && !before.iter().any(|term| term.is_any(&[Wishful]) || term.is_any(&DIRECTIONS))
        && !run.terms[at].is_any(&[Filler])
}

/// "no longer bright" is not about length.
fn says_no_longer(run: &Run) -> bool {
    position_of(run.terms, &["no", "longer"]).is_some_and(|at| run.terms[at + 2..].iter().any(WishTerm::is_head))
}

/// "the delay is off" may mean silent or wrong.
fn calls_something_off(run: &Run) -> bool {
    run.says_in_a_row(&["off"]) && run.has(&[Describes])
        || run.says_in_a_row(&["sound", "off"])
        || run.says_in_a_row(&["feel", "off"])
}

/// "I don't like the attack" does not say which way.
fn dislikes_a_setting(run: &Run) -> bool {
    let is_setting = |term: &WishTerm| matches!(term.kind, TermKind::Noun(noun) if noun.aspect.is_some());
    run.says_in_a_row(&["don't like"]) && run.has_noun_alone() && run.any(|term| is_setting(term) && !term.is_band())
}

/// "make it buried"
fn wishes_for_a_lack(run: &Run) -> bool {
    run.says_in_a_row(&["make"]) && run.has(&[Not]) && run.has(&[Enough])
}

/// "less bass cut", "cut less bass"
fn qualifies_a_change(run: &Run) -> bool {
    let qualifies = |term: &WishTerm| term.is_adjective() || term.is_any(&[Less, Off, Down, Too, Lacks, Not]);
    let is_quantifier = |term: &WishTerm| QUANTIFIERS.contains(&&*term.spelling);
    let verb_at = run.terms.iter().position(|term| term.is_any(&[Less]) && !is_quantifier(term));
    named_change(run.terms).is_some_and(|at| run.terms[..at].iter().any(qualifies))
        || verb_at.is_some_and(|at| run.terms[at..].iter().any(is_quantifier))
            && run.terms.iter().filter(|it| it.is_head()).count() == 1
}

/// A distant sound has more reverb, but a distant delay is a quieter one.
fn places_a_block(run: &Run) -> bool {
    run.any(WishTerm::has_controls) && ["distant", "upfront", "up front"].iter().any(|it| run.says_in_a_row(&[it]))
}

/// "cool delay"
fn may_be_praise(run: &Run) -> bool {
    let praises = |term: &WishTerm| SpellingList::Acknowledgements.has(&term.spelling) && term.spelling != "close";
    run.any_pair(|adjective, noun| adjective.is_adjective() && praises(adjective) && noun.is_noun())
}
