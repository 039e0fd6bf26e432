//! Looks a wish's tokens up in the vocabulary, longest spelling first.

use super::advice;
use super::vocabulary::{Adjective, Marker, Noun, SpellingList, VOCABULARY, VocabularyEntry};
use crate::shape::Controller;
use crate::shape::amount::{Amount, AmountUnit};

const LONGEST_SPELLING_TOKENS: usize = 6;
const PARTICLES: [&str; 8] = ["up", "down", "off", "on", "out", "back", "alone", "in"];
const PARTICLE_REACH: usize = 7;

#[derive(Clone, Copy, Debug)]
pub(super) enum TermKind {
    Marker(Marker),
    Size(f32),
    Amount(Amount),
    Range([f32; 2]),
    Adjective(&'static Adjective),
    Noun(&'static Noun),
    Controller(Controller),
}

#[derive(Clone, Debug)]
pub(super) struct WishTerm {
    pub kind: TermKind,
    /// As the vocabulary spells it.
    pub spelling: String,
    /// The places of its tokens in the wish. It is empty for a term that was carried over from another clause.
    pub places: Vec<usize>,
}

impl WishTerm {
    pub fn marker(&self) -> Option<Marker> {
        if let TermKind::Marker(marker) = self.kind { Some(marker) } else { None }
    }

    pub fn is_any(&self, markers: &[Marker]) -> bool {
        self.marker().is_some_and(|marker| markers.contains(&marker))
    }

    pub fn mark(&mut self, marker: Marker) {
        self.kind = TermKind::Marker(marker);
    }

    /// A filler or a size, neither of which changes what the words around it mean.
    pub fn is_padding(&self) -> bool {
        matches!(self.kind, TermKind::Marker(Marker::Filler) | TermKind::Size(_))
    }

    pub fn is_noun(&self) -> bool {
        matches!(self.kind, TermKind::Noun(_))
    }

    pub fn is_adjective(&self) -> bool {
        matches!(self.kind, TermKind::Adjective(_))
    }

    /// A noun that names a block, or a control of one.
    pub fn has_controls(&self) -> bool {
        matches!(self.kind, TermKind::Noun(noun) if !noun.groups.is_empty())
    }

    pub fn is_band(&self) -> bool {
        matches!(self.kind, TermKind::Noun(noun) if noun.band_hz.is_some())
    }

    pub fn is_figure(&self) -> bool {
        matches!(self.kind, TermKind::Amount(_))
    }

    pub fn is_head(&self) -> bool {
        self.is_noun() || self.is_adjective()
    }

    /// "darker" and "darken" ask for a change, where "dark" may also describe what is there.
    pub fn is_comparative(&self) -> bool {
        let is_verb = self.spelling.contains(' ') || self.spelling.ends_with("en") && self.spelling != "open";
        let is_recipe = matches!(self.kind, TermKind::Adjective(Adjective { word: None, recipe: Some(_), aspects }) if aspects.is_empty());
        self.is_adjective()
            && !is_recipe
            && !SpellingList::Flaws.has(&self.spelling)
            && (self.spelling.ends_with("er") || is_verb)
    }
}

/// Where these spellings first stand in a row.
pub(super) fn position_of(terms: &[WishTerm], spellings: &[&str]) -> Option<usize> {
    terms.windows(spellings.len()).position(|terms| terms.iter().map(|term| &term.spelling).eq(spellings))
}

/// Whether an adjective has an object, as in "narrow it a bit".
pub(super) fn has_adjective_as_verb(terms: &[WishTerm]) -> bool {
    terms.windows(2).any(|pair| pair[0].is_adjective() && pair[1].is_any(&[Marker::Whole, Marker::Article]))
}

/// The error names a word that is not understood, and says what would work.
pub(super) fn terms(tokens: &[String]) -> Result<Vec<WishTerm>, String> {
    let mut order = with_particles_joined(tokens);
    order.drain(..acknowledgement_length(tokens));
    let ordered: Vec<String> = order.iter().map(|&place| tokens[place].clone()).collect();
    let (mut terms, mut unknown, mut at) = (Vec::new(), Vec::new(), 0);
    while at < ordered.len() {
        match leading(&ordered[at..])? {
            Some((found, count)) => {
                terms.extend(found.into_iter().map(|term| WishTerm { places: order[at..at + count].to_vec(), ..term }));
                at += count;
            }
            None => {
                unknown.push(ordered[at].as_str());
                at += 1;
            }
        }
    }
    if unknown.is_empty() { Ok(terms) } else { Err(advice::unknown(&unknown, tokens)) }
}

/// How many tokens a "nice," or a "so close," at the start takes. "cool" is a wish in a list such as "cool, dark".
fn acknowledgement_length(tokens: &[String]) -> usize {
    if let [no, next, ..] = tokens
        && no == "no"
        && opens_sentence(next)
    {
        return 1;
    }
    let Some(end) = tokens.iter().position(|token| [",", ";", "but", "now"].contains(&token.as_str())) else {
        return 0;
    };
    let is_stress = |token: &&String| SpellingList::Remarks.has(token) || *token == "that's";
    let start = tokens[..end].iter().take_while(is_stress).count();
    let names_sound = end > start + 1 && SpellingList::Sounds.has(&tokens[end - 1]);
    let opening = tokens[start..end - usize::from(names_sound)].join(" ");
    let is_word =
        |spelling: &str| matches!(VOCABULARY.get(spelling), Some(VocabularyEntry::Adjective(it)) if it.word.is_some());
    let Some(next) = tokens.get(end + 1) else { return 0 };
    let is_in_list = match &*tokens[end] {
        ";" => !["now", "thanks", "can", "just", "but"].contains(&next.as_str()),
        joiner => joiner == "," && is_word(next) && !next.ends_with("er"),
    };
    if SpellingList::Acknowledgements.has(&opening) && !(is_in_list && is_word(&opening)) { end } else { 0 }
}

/// Whether a "no" before this word is a reply whose comma was left out: "no make it darker".
fn opens_sentence(word: &str) -> bool {
    use Marker::*;
    let is_opener =
        matches!(VOCABULARY.get(word), Some(VocabularyEntry::Marker(Whole | Describes | Article | Too | Keep | Dont)));
    is_opener || ["i", "i'd", "just", "make", "add", "give", "turn", "can", "try", "let's"].contains(&word)
}

/// A plural, or a verb as in "the wheel opens the filter".
fn without_final_s(word: &str) -> Option<&'static VocabularyEntry> {
    VOCABULARY.get(word.strip_suffix('s').filter(|stem| stem.len() > 2)?)
}

/// The terms that the tokens start with, which are several only for an idiom, and how many tokens they take.
fn leading(tokens: &[String]) -> Result<Option<(Vec<WishTerm>, usize)>, String> {
    let term = |kind, count: usize| {
        Some((vec![WishTerm { kind, spelling: tokens[..count].join(" "), places: Vec::new() }], count))
    };
    let figure =
        range(tokens).or_else(|| Amount::leading(tokens).map(|(amount, count)| (TermKind::Amount(amount), count)));
    // "lfo 2 hz" is not about LFO 2, and "a bit" is no amount.
    let splits_amount = |count: usize| Amount::leading(&tokens[count - 1..]).is_some_and(|(_, taken)| taken > 1);
    let counts = (figure.map_or(1, |(_, count)| count)..=LONGEST_SPELLING_TOKENS.min(tokens.len())).rev();
    let entry = counts
        .filter(|&count| !splits_amount(count))
        .find_map(|count| Some((VOCABULARY.get(&tokens[..count].join(" "))?, count)));
    let entry = entry.or_else(|| Some((without_final_s(&tokens[0])?, 1)));
    let Some((entry, count)) = entry else { return Ok(figure.and_then(|(kind, count)| term(kind, count))) };
    Ok(match entry {
        VocabularyEntry::Marker(marker) => term(TermKind::Marker(*marker), count),
        VocabularyEntry::Size(size) => term(TermKind::Size(*size), count),
        VocabularyEntry::Adjective(adjective) => term(TermKind::Adjective(adjective), count),
        VocabularyEntry::Noun(noun) => term(TermKind::Noun(noun), count),
        VocabularyEntry::Controller(controller) => term(TermKind::Controller(*controller), count),
        VocabularyEntry::Idiom(meaning) => Some((terms(meaning)?, count)),
        VocabularyEntry::Advice(advice) => {
            return Err(format!("\"{}\" cannot be wished for: {advice}", tokens[..count].join(" ")));
        }
    })
}

/// "200-400 Hz", or "2 kHz to 4 kHz".
fn range(tokens: &[String]) -> Option<(TermKind, usize)> {
    let (low, taken) = Amount::leading(tokens)?;
    let (separator, rest) = tokens[taken..].split_first()?;
    let (high, count) = Amount::leading(rest).filter(|(high, _)| high.unit == AmountUnit::Hertz)?;
    // In "2-4k" the unit serves both figures.
    let shared = rest.get(1).and_then(|word| AmountUnit::named(word)).map_or(1.0, |(_, factor)| factor);
    let low_hz = match low.unit {
        AmountUnit::Hertz => low.value,
        AmountUnit::Bare if low.value * shared < high.value => low.value * shared,
        AmountUnit::Bare => low.value,
        _ => return None,
    };
    let is_range = ["-", "to", "and"].contains(&separator.as_str()) && 0.0 < low_hz && low_hz < high.value;
    is_range.then_some((TermKind::Range([low_hz, high.value]), taken + 1 + count))
}

/// The tokens' places, with each particle moved up to its verb: "turn the reverb up" reads as "turn up the reverb".
fn with_particles_joined(tokens: &[String]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..tokens.len()).collect();
    let word = |order: &[usize], at: usize| order.get(at).map_or("", |&place| tokens[place].as_str());
    let is_joiner = |word: &str| ["", ",", ";", "and", "but", "with", "without"].contains(&word);
    for verb in 0..order.len() {
        let completes = |at: usize| {
            // Before a noun, "on" and "in" are prepositions.
            let is_preposition = ["on", "in"].contains(&word(&order, at))
                && !is_joiner(word(&order, at + 1))
                && word(&order, at + 1) != "it";
            PARTICLES.contains(&word(&order, at))
                && (at == verb + 1 || !is_preposition && !["further", "far"].contains(&word(&order, at - 1)))
                && VOCABULARY
                    .get(&format!("{} {}", word(&order, verb), word(&order, at)))
                    .is_some_and(|entry| at == verb + 1 || !matches!(entry, VocabularyEntry::Noun(_)))
        };
        let mut reach = (verb + 1..=verb + PARTICLE_REACH).take_while(|&at| !is_joiner(word(&order, at)));
        if let Some(particle) = reach.find(|&at| completes(at)) {
            order[verb + 1..=particle].rotate_right(1);
        }
    }
    order
}
