//! Divides a wish's terms at its joiners.

use super::terms::{TermKind, WishTerm};
use super::vocabulary::Marker::{self, *};
use super::vocabulary::SpellingList;
use super::{JOINERS, OPERATORS};

/// The terms between two joiners.
pub(super) struct WishStretch {
    pub joiner: Marker,
    pub terms: Vec<WishTerm>,
}

impl WishStretch {
    pub fn has(&self, markers: &[Marker]) -> bool {
        self.terms.iter().any(|term| term.is_any(markers))
    }

    pub fn has_figure(&self) -> bool {
        self.terms.iter().any(|term| matches!(term.kind, TermKind::Amount(_) | TermKind::Range(_)))
    }

    pub fn has_noun(&self) -> bool {
        self.terms.iter().any(WishTerm::is_noun)
    }

    pub fn has_adjective(&self) -> bool {
        self.terms.iter().any(WishTerm::is_adjective)
    }

    pub fn has_comparative(&self) -> bool {
        self.terms.iter().any(WishTerm::is_comparative)
    }

    pub fn spells(&self, spellings: &[&str]) -> bool {
        self.terms.iter().any(|term| spellings.contains(&&*term.spelling))
    }

    pub fn says(&self, list: SpellingList) -> bool {
        self.terms.iter().any(|term| list.has(&term.spelling))
    }

    pub fn has_own_amount(&self) -> bool {
        self.spells(&["some"]) || self.terms.iter().any(|term| matches!(term.kind, TermKind::Size(_)))
    }

    pub fn has_pronoun(&self) -> bool {
        self.spells(&["it", "it's", "them", "they're"])
    }

    /// Whether it could as well describe the sound as ask for something.
    pub fn is_plain(&self) -> bool {
        !self.has(&OPERATORS) && !self.has(&[Wishful, Enough]) && !self.has_comparative() && !self.has_figure()
    }

    /// Whether it names something and says nothing of it.
    pub fn is_bare_noun(&self) -> bool {
        self.has_noun()
            && !self.has(&OPERATORS)
            && !self.has_figure()
            && !self.has_adjective()
            && !self.has_own_amount()
    }

    /// Whether it has adjectives that could belong to another clause's noun.
    pub fn lacks_noun(&self) -> bool {
        self.has_adjective()
            && !self.has_noun()
            && !self.has(&[Whole, Wishful, Keep, Dont, Without])
            && !self.has_figure()
    }

    pub fn carried(&self, is_wanted: impl Fn(&WishTerm) -> bool) -> Vec<WishTerm> {
        self.terms
            .iter()
            .filter(|term| is_wanted(term))
            .map(|term| WishTerm { places: Vec::new(), ..term.clone() })
            .collect()
    }
}

pub(super) fn stretches(terms: Vec<WishTerm>) -> Vec<WishStretch> {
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
