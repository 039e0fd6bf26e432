//! Binds a clause's adjectives to its nouns. A noun picks the control or the part, and an adjective or a
//! verb picks the direction.

use moondust_engine::{Kind, Param};

use super::advice;
use super::clause::{Manner, SaidAmount};
use super::figures::{exactly, with_figure};
use super::terms::WishTerm;
use super::topic::{Topic, adjective_of};
use super::vocabulary::Marker::{Add, Down, Lacks, More, Off, On, Up};
use super::vocabulary::{Noun, SpellingList, VOCABULARY, VocabularyEntry};
use crate::shape::aim::Hold;
use crate::shape::amount::AmountUnit;
use crate::shape::measure::Measure;
use crate::shape::metric::{Metric, SoundPart};
use crate::shape::moves::{ControlMove, Turn};
use crate::shape::plan::{Extent, PlanTask};
use crate::shape::wish::check_amount;
use crate::shape::{Wish, Word};

const HOW_FAR: &str = "say how far, as in \"up an octave\" or \"down 3 semitones\"";

pub(super) struct Heads<'a> {
    pub adjectives: Vec<&'a WishTerm>,
    pub nouns: Vec<&'a WishTerm>,
}

/// Whether the nouns name a block that can be switched off, and not a quality.
pub(super) fn names_block(heads: &Heads) -> bool {
    Topic::of(&heads.nouns).is_ok_and(|topic| topic.has_controls() && topic.aspect.is_none() && topic.label.is_none())
}

/// Whether the nouns name a choice of a menu, such as "square".
pub(super) fn names_setting(heads: &Heads) -> bool {
    Topic::of(&heads.nouns).is_ok_and(|topic| topic.label.is_some())
}

pub(super) fn tasks(heads: &Heads, manner: &Manner) -> Result<Vec<PlanTask>, String> {
    let (multiplier, figures) = split_multiplier(heads, manner)?;
    let steps = manner.sign * manner.size * multiplier;
    if heads.nouns.is_empty() {
        let [term] = heads.adjectives[..] else { return Err("put a comma between wishes".into()) };
        return Ok(vec![alone(term, steps, &figures, manner)?]);
    }
    let topic = Topic::of(&heads.nouns)?;
    if let Some(label) = topic.label {
        let is_plain = heads.adjectives.is_empty() && figures.is_empty();
        return match manner.sign {
            1.0 if is_plain => Ok(vec![topic.turn(label, Turn::Choose(label), manner)]),
            _ => Err(format!("{label} is a setting, which can only be chosen; name the one to use")),
        };
    }
    if !figures.is_empty() || manner.range_hz.is_some() {
        return Ok(vec![with_figure(&topic, &heads.adjectives, &figures, manner)?]);
    }
    if heads.adjectives.is_empty() {
        return Ok(vec![more_or_less(&topic, steps, manner)?]);
    }
    // In "open it faster" the second word is about the first.
    let has_verb =
        heads.adjectives.iter().any(|term| term.spelling.starts_with("open") || term.spelling.starts_with("close"));
    if heads.adjectives.len() > 1 && (manner.sign < 0.0 || has_verb) {
        return Err("put a comma between wishes".into());
    }
    heads.adjectives.iter().map(|term| described(&topic, term, steps, manner)).collect()
}

/// A bare number after a word multiplies its step, as in "darker 1.5". The rest are figures in real units.
fn split_multiplier(heads: &Heads, manner: &Manner) -> Result<(f32, Vec<SaidAmount>), String> {
    let topic = Topic::of(&heads.nouns).ok();
    let is_word = topic
        .as_ref()
        .is_none_or(|topic| !topic.has_controls() && topic.lone.is_some_and(|noun| noun.metric.is_none()));
    let is_level = topic.is_some_and(|topic| topic.aspect.as_deref() == Some("amount")) && manner.direction.is_none();
    let has_direction = manner.direction.is_some() || !heads.adjectives.is_empty();
    match manner.amounts[..] {
        [SaidAmount { amount, preposition: None, comes_after_head: true }] if !is_level => match amount.unit {
            AmountUnit::Bare if is_word || has_direction && amount.value <= *Wish::AMOUNTS.end() => {
                Ok((check_amount(amount.value)?, Vec::new()))
            }
            AmountUnit::Times if is_word => Ok((check_amount(amount.value)?, Vec::new())),
            AmountUnit::Percent if is_word => Ok((check_amount(amount.value / 100.0)?, Vec::new())),
            _ => Ok((1.0, manner.amounts.clone())),
        },
        _ => Ok((1.0, manner.amounts.clone())),
    }
}

fn by_steps(word: Word, steps: f32) -> PlanTask {
    Wish { word: if steps < 0.0 { word.opposite() } else { word }, amount: steps.abs() }.into()
}

/// An adjective about the whole sound.
fn alone(term: &WishTerm, steps: f32, figures: &[SaidAmount], manner: &Manner) -> Result<PlanTask, String> {
    let adjective = adjective_of(term);
    let aspect = |name: &str| adjective.aspects.iter().find(|(aspect, _)| aspect == name).map(|&(_, sign)| sign);
    let steps = if manner.direction == Some(Off) { 2.0 * steps } else { steps };
    let directed =
        |sign: f32| Manner { sign: manner.sign * sign, direction: Some(More), amounts: Vec::new(), ..*manner };
    match (figures, adjective.recipe, adjective.word) {
        _ if manner.range_hz.is_some() => Err("a range goes with \"cut\" or \"boost\"".into()),
        ([said], ..)
            if said.amount.unit == AmountUnit::Semitones
                && let Some(sign) = aspect("pitch") =>
        {
            exactly(Measure::Pitch.into(), *said, &directed(sign))
        }
        ([said], ..) if said.amount.unit == AmountUnit::Decibels && term.spelling.starts_with("soft") => {
            exactly(Measure::Loudness.into(), *said, &directed(-1.0))
        }
        ([said], _, Some(word)) if said.amount.unit != AmountUnit::Bare => {
            exactly(word.measure().into(), *said, &directed(if word.rises { 1.0 } else { -1.0 }))
        }
        ([said, ..], ..) => Err(format!("{} must follow its word, as in \"darker 1.5\"", said.amount)),
        ([], Some(recipe), word) if steps > 0.0 || recipe.has_opposite() || word.is_none() => {
            Ok(PlanTask::Recipe(recipe, steps))
        }
        ([], _, Some(word)) => Ok(by_steps(word, steps)),
        _ if let (Some(sign), Some(VocabularyEntry::Noun(pan))) = (aspect("pan"), VOCABULARY.get("pan")) => {
            Ok(Topic::of_noun(pan, "pan").turn("pan", Turn::Nudge(sign * steps), manner))
        }
        _ if aspect("pitch").is_some() => Err(format!("say how much {0}, as in \"an octave {0}\"", term.spelling)),
        _ => {
            Err(format!("say what is to be {}, as in {}", term.spelling, advice::nouns_for(adjective, &term.spelling)))
        }
    }
}

fn band_metric(band_hz: [f32; 2]) -> Metric {
    Metric { measure: Measure::BandBalance, part: SoundPart::Whole, band_hz }
}

/// More of what a noun measures, if it measures anything.
fn of_quality(noun: &Noun, steps: f32) -> Option<PlanTask> {
    let metric = noun.metric.or(noun.band_hz.map(band_metric));
    noun.word.map(|word| by_steps(word, steps)).or(metric.map(|metric| PlanTask::Reach(metric, Extent::Steps(steps))))
}

/// A noun with no adjective: "more reverb", "no glide", "turn down osc 2".
fn more_or_less(topic: &Topic, steps: f32, manner: &Manner) -> Result<PlanTask, String> {
    let switch = |is_on| PlanTask::Move(ControlMove::Switch { subject: topic.subject.clone(), is_on });
    let is_switch = |param: &Param| param.kind() == Kind::Switch;
    let named = topic.aspect.as_deref().filter(|aspect| topic.has(aspect));
    let is_a_switch =
        topic.subject.param.iter().chain(&named.map_or(Vec::new(), |it| topic.subject.params(Some(it)))).any(is_switch);
    let is_block = topic.subject.param.is_none()
        && topic.has_controls()
        && (topic.aspect.is_none() || topic.lone.is_some() && named == Some("drive"));
    let quality =
        topic.lone.and_then(|noun| of_quality(noun, if manner.direction == Some(Off) { 2.0 * steps } else { steps }));
    let is_height = matches!(manner.direction, Some(Up | Down));
    let aspect = match named {
        Some(aspect) => aspect,
        None if is_height && topic.has("height") => "height",
        None => "amount",
    };
    match manner.direction {
        _ if is_a_switch => Ok(topic.turn(aspect, Turn::Nudge(steps), manner)),
        Some(Off) if named == Some("attack") && quality.is_some() => {
            Err("it can be read both ways; say \"instant attack\" or \"much softer attack\"".into())
        }
        Some(Off) if is_block => Ok(switch(false)),
        // The end of a tone control would silence its block.
        Some(Off) if topic.has(aspect) && matches!(aspect, "tone" | "lows") => {
            Ok(topic.turn(aspect, Turn::Nudge(2.0 * steps), manner))
        }
        Some(Off) if topic.has(aspect) && !matches!(aspect, "cutoff" | "speed" | "pitch" | "wave") => {
            Ok(topic.turn(aspect, Turn::Least, manner))
        }
        Some(On) if is_block => Ok(switch(true)),
        // "raise the attack" is about the knob, and "more attack" about the punch.
        Some(Up | Down) if named == Some("attack") => Ok(topic.turn(aspect, Turn::Nudge(steps), manner)),
        _ if topic.lone.is_some_and(|noun| noun.metric.is_some_and(|metric| metric.measure == Measure::Pitch)) => {
            Err(HOW_FAR.into())
        }
        _ if let Some(task) = quality => Ok(task),
        None | Some(Add | More | Lacks)
            if is_block && !topic.has("amount") && topic.subject.groups.iter().any(|it| !it.on.is_empty()) =>
        {
            Ok(switch(true))
        }
        None if !is_block && !manner.has_size => Err(format!("say which way; {}", topic.examples())),
        Some(Off) => Err(format!("the {} cannot be switched off", topic.subject.noun)),
        _ if topic.has(aspect) && (topic.aspect.is_none() || named.is_some()) && aspect != "wave" => {
            Ok(topic.turn(aspect, Turn::Nudge(steps), manner))
        }
        _ => Err(format!("it does not name one control; {}", topic.examples())),
    }
}

/// An adjective with a noun: "darker reverb", "the attack is too slow".
fn described(topic: &Topic, term: &WishTerm, steps: f32, manner: &Manner) -> Result<PlanTask, String> {
    let adjective = adjective_of(term);
    let in_part = |word: Word, part: SoundPart| {
        let PlanTask::Reach(metric, extent) = by_steps(word, steps) else { return None };
        Some(PlanTask::Reach(metric.of_part(part)?, extent))
    };
    if let (Some(noun), Some(word)) = (topic.lone, adjective.word) {
        let is_its_measure =
            noun.word.is_some_and(|own| own.pair == word.pair) || noun.agrees.contains(&word.measure());
        // "a quieter level" is quieter, but "a louder attack" is not just louder.
        if is_its_measure {
            return Ok(by_steps(word, steps));
        }
        let is_about_size = adjective.aspects.iter().any(|(aspect, _)| aspect == "size");
        let of_band = match word.measure() {
            Measure::Width if !is_about_size => noun.part.and_then(|it| in_part(word, it)),
            // "thin up top" and "fill out the mids" say how much there is of the band.
            Measure::Bass | Measure::Fullness if !SpellingList::Flaws.has(&term.spelling) => {
                of_quality(noun, if word.rises { steps } else { -steps })
            }
            _ => None,
        };
        if let Some(task) = of_band.filter(|_| noun.band_hz.is_some()) {
            return Ok(task);
        }
    }
    if let Some((aspect, sign)) = topic.aspect_for(adjective) {
        // "add a light reverb" adds less, and takes nothing away.
        let is_slight = manner.direction == Some(Add) && aspect == "amount" && sign < 0.0;
        return Ok(topic.turn(&aspect, Turn::Nudge(if is_slight { 0.5 } else { sign } * steps), manner));
    }
    let unbound = || format!("the {} cannot be {}; {}", topic.subject.noun, term.spelling, topic.examples());
    let noun = topic.lone.ok_or_else(unbound)?;
    if noun.metric.is_some_and(|metric| metric.measure == Measure::Pitch) {
        return Err(HOW_FAR.into());
    }
    let is_amount = |(aspect, _): &&(String, f32)| matches!(aspect.as_str(), "amount" | "size" | "height");
    let amount_sign = adjective
        .aspects
        .iter()
        .find(is_amount)
        .filter(|_| adjective.word.is_none_or(|word| word.measure() != Measure::Space));
    if let Some(task) = amount_sign.and_then(|(_, sign)| of_quality(noun, sign * steps)) {
        return Ok(task);
    }
    if noun.may_be_whole {
        return alone(term, steps, &[], manner);
    }
    // A band has no lows or highs of its own to weigh.
    let word = adjective.word.filter(|word| noun.band_hz.is_none() || !word.measure().is_tone());
    word.zip(noun.part).and_then(|(word, part)| in_part(word, part)).ok_or_else(unbound)
}

/// What "keep" or "don't change" holds and locks. `None` if the heads name nothing that can be.
pub(super) fn kept(heads: &Heads, is_both_ways: bool) -> Option<Vec<PlanTask>> {
    let hold = |metric: Metric, rises: bool, is_floor: bool| {
        let is_floor = is_floor && !is_both_ways;
        PlanTask::Hold(Hold { metric, may_rise: is_floor && rises, may_fall: is_floor && !rises })
    };
    // Keeping the warmth or the low end allows more of it. Keeping the punch or the width does not.
    let of_word = |word: Word| {
        hold(word.measure().into(), word.rises, word.measure().is_tone() && word.measure() != Measure::Brightness)
    };
    let topic = Topic::of(&heads.nouns).ok();
    match (&heads.adjectives[..], topic) {
        ([term], None) if heads.nouns.is_empty() => Some(vec![of_word(adjective_of(term).word?)]),
        // "keep the bass mono"
        ([term], Some(Topic { lone: Some(Noun { band_hz: Some(_), part: Some(part), .. }), .. }))
            if let Some(word) = adjective_of(term).word.filter(|word| word.measure() == Measure::Width) =>
        {
            Some(vec![hold(Metric::from(Measure::Width).of_part(*part)?, word.rises, true)])
        }
        ([] | [_], Some(topic)) => {
            let metric = topic.lone.and_then(|noun| noun.metric.or(noun.band_hz.map(band_metric)));
            let held = topic
                .lone
                .and_then(|noun| noun.word)
                .map(of_word)
                .or(metric.map(|it| hold(it, true, it.measure.is_tone())));
            let locked = topic.subject.params(topic.aspect.as_deref());
            let tasks: Vec<PlanTask> =
                held.into_iter().chain((!locked.is_empty()).then_some(PlanTask::Lock(locked))).collect();
            Some(tasks).filter(|tasks| !tasks.is_empty())
        }
        _ => None,
    }
}
