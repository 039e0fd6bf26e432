//! What a clause's nouns name together, and which of its controls an adjective turns.

use moondust_engine::{Param, Unit};

use super::clause::Manner;
use super::terms::{TermKind, WishTerm};
use super::vocabulary::Marker::{Add, On};
use super::vocabulary::{Adjective, Noun, VOCABULARY, VocabularyEntry};
use crate::shape::moves::{ControlMove, Subject, Turn};
use crate::shape::plan::PlanTask;

/// After another aspect these only say what it is measured in, as in "decay time".
const GENERIC_ASPECTS: [&str; 5] = ["amount", "time", "cutoff", "speed", "wave"];
/// Asking for more of one of these brings in a block that is off.
const WAKING_ASPECTS: [&str; 6] = ["amount", "depth", "time", "size", "decay", "feedback"];

/// What a clause's nouns name together.
pub(super) struct Topic {
    /// The noun, if it stands alone and may therefore mean a word, a band or a part.
    pub lone: Option<&'static Noun>,
    pub subject: Subject,
    pub aspect: Option<String>,
    pub label: Option<&'static str>,
}

pub(super) fn adjective_of(term: &WishTerm) -> &'static Adjective {
    let TermKind::Adjective(adjective) = term.kind else { unreachable!("only adjectives are listed as such") };
    adjective
}

impl Topic {
    pub fn of_noun(noun: &'static Noun, spelling: &str) -> Self {
        let subject = Subject {
            noun: spelling.into(),
            groups: noun.groups.clone(),
            otherwise: noun.otherwise.clone(),
            param: noun.param,
        };
        Self { lone: Some(noun), subject, aspect: noun.aspect.clone(), label: noun.label }
    }

    /// A block goes with one of its aspects or settings: "delay feedback", "square on osc 2".
    pub fn of(terms: &[&WishTerm]) -> Result<Self, String> {
        let mut nouns: Vec<(&'static Noun, &str)> = terms
            .iter()
            .filter_map(|term| if let TermKind::Noun(noun) = term.kind { Some((noun, &*term.spelling)) } else { None })
            .collect();
        let is_generic = |noun: &Noun| noun.aspect.as_deref().is_some_and(|aspect| GENERIC_ASPECTS.contains(&aspect));
        let is_block = |noun: &Noun| noun.aspect.is_none() && noun.label.is_none() && !noun.groups.is_empty();
        // "more attack" is more punch, but "more attack time" is about the knob.
        let has = |aspect: &str| nouns.iter().any(|(noun, _)| noun.aspect.as_deref() == Some(aspect));
        let is_knob = has("attack") && has("time");
        if nouns.iter().any(|(noun, _)| !is_generic(noun) && !is_block(noun)) {
            nouns.retain(|(noun, _)| !is_generic(noun));
        }
        // "mod envelope decay" and "the hall reverb" name their block twice.
        nouns.dedup_by(|(second, _), (first, _)| {
            is_block(first) && is_block(second) && first.groups.iter().all(|it| second.groups.contains(it))
        });
        // "sparkle in the highs" is the narrower band.
        if let [(inner, _), (outer, _)] = nouns[..]
            && inner.band_hz.zip(outer.band_hz).is_some_and(|(it, of)| of[0] <= it[0] && it[1] <= of[1])
        {
            nouns.pop();
        }
        let (blocks, others): (Vec<_>, Vec<_>) = nouns.into_iter().partition(|(noun, _)| is_block(noun));
        match (&blocks[..], &others[..]) {
            ([], [(noun, spelling)]) if is_knob => Ok(Self { lone: None, ..Self::of_noun(noun, spelling) }),
            ([(noun, spelling)], []) | ([], [(noun, spelling)]) => Ok(Self::of_noun(noun, spelling)),
            ([(block, spelling)], [(other, _)]) if other.label.is_some() || other.aspect.is_some() => {
                let aspect = other
                    .aspect
                    .clone()
                    .map(|it| if it == "cutoff" && !block.groups[0].has(&it) { "speed".into() } else { it });
                Ok(Self { lone: None, aspect, label: other.label, ..Self::of_noun(block, spelling) })
            }
            _ => Err("its nouns do not go together; put a comma between wishes".into()),
        }
    }

    pub fn has_controls(&self) -> bool {
        self.subject.param.is_some() || !self.subject.groups.is_empty()
    }

    pub fn has(&self, aspect: &str) -> bool {
        self.subject.param.is_some() || self.subject.groups.iter().any(|group| group.has(aspect))
    }

    /// The aspect that an adjective turns here, and which way.
    pub fn aspect_for(&self, adjective: &Adjective) -> Option<(String, f32)> {
        let named = self.subject.param.map(|_| String::new()).or(self.aspect.clone());
        let Some(named) = named else { return adjective.aspects.iter().find(|(aspect, _)| self.has(aspect)).cloned() };
        let param = self.subject.params(Some(&named)).first().copied();
        let fits = |aspect: &str| aspect == named || aspect == "height" || dimensions(param, &named).contains(&aspect);
        // Longer repeats have more feedback, but slower ones do not.
        if named == "feedback" && adjective.aspects.iter().any(|(aspect, _)| aspect == "speed") {
            return None;
        }
        let (_, sign) = adjective.aspects.iter().find(|(aspect, _)| fits(aspect)).filter(|_| self.has(&named))?;
        Some((named, *sign))
    }

    pub fn turn(&self, aspect: &str, turn: Turn, manner: &Manner) -> PlanTask {
        let asks_for_more = match turn {
            Turn::Nudge(steps) => {
                steps > 0.0
                    && (WAKING_ASPECTS.contains(&aspect) || self.aspect.is_some() || self.subject.param.is_some())
            }
            Turn::By(amount) => amount.value > 0.0,
            Turn::To(..) | Turn::Choose(_) => true,
            Turn::Times(_) | Turn::Least => false,
        };
        let is_about_speed = aspect == "speed" && matches!(turn, Turn::Nudge(_));
        let wakes =
            matches!(manner.direction, Some(Add | On)) || asks_for_more && !manner.is_complaint && !is_about_speed;
        PlanTask::Move(ControlMove::Turn { subject: self.subject.clone(), aspect: aspect.into(), turn, wakes })
    }

    /// What can be asked of it, for a refusal.
    pub fn examples(&self) -> String {
        let fits = |spelling: &&str| match VOCABULARY.get(*spelling) {
            Some(VocabularyEntry::Adjective(adjective)) => self.aspect_for(adjective).is_some(),
            _ => false,
        };
        let adjectives = ["longer", "faster", "darker", "wider", "stronger", "higher"].into_iter().filter(fits);
        let examples: Vec<String> = adjectives.map(|it| format!("\"{it} {}\"", self.subject.noun)).collect();
        if examples.is_empty() {
            "name the block too, as in \"delay time\"".into()
        } else {
            format!("try {}", examples.join(" or "))
        }
    }
}

/// The aspects of adjectives that suit a control: a time can be longer, and a frequency brighter.
fn dimensions(param: Option<Param>, named: &str) -> &'static [&'static str] {
    let Some(param) = param else { return &["amount", "depth", "size"] };
    match param.unit() {
        _ if named == "speed" || param.name().ends_with("Rate") && param != Param::BitCrusherRate => &["speed"],
        Unit::Seconds | Unit::Milliseconds | Unit::DelayTime | Unit::ReverbSize => &["time", "size"],
        _ if matches!(named, "decay" | "feedback") => &["time", "amount", "size"],
        Unit::Hertz => &["tone", "pitch"],
        Unit::Semitones => &["pitch"],
        Unit::Pan => &["pan"],
        Unit::Cents => &["amount", "depth", "size", "width"],
        _ => &["amount", "depth", "size"],
    }
}

pub(super) fn binds_to_control(adjective: &Adjective, noun: &'static Noun) -> bool {
    Topic::of_noun(noun, "").aspect_for(adjective).is_some()
}
