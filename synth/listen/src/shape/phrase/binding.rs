//! Binds a clause's adjectives and figures to its nouns. A noun picks the control or the part, and an adjective or a
//! verb picks the direction.

use moondust_engine::{Kind, Param, Unit};

use super::advice;
use super::clause::{Manner, SaidAmount};
use super::terms::{TermKind, WishTerm};
use super::vocabulary::Marker::{Above, Add, Below, By, Down, Lacks, Less, More, Off, On, To, Up};
use super::vocabulary::{Adjective, Noun, SpellingList, VOCABULARY, VocabularyEntry};
use crate::shape::aim::Hold;
use crate::shape::amount::{Amount, AmountUnit};
use crate::shape::measure::Measure;
use crate::shape::metric::{Metric, SoundPart};
use crate::shape::moves::{ControlMove, Subject, Turn};
use crate::shape::plan::{Extent, PlanTask};
use crate::shape::wish::check_amount;
use crate::shape::{Wish, Word};

/// After another aspect these only say what it is measured in, as in "decay time".
const GENERIC_ASPECTS: [&str; 5] = ["amount", "time", "cutoff", "speed", "wave"];
/// Asking for more of one of these brings in a block that is off.
const WAKING_ASPECTS: [&str; 6] = ["amount", "depth", "time", "size", "decay", "feedback"];
const HOW_FAR: &str = "say how far, as in \"up an octave\" or \"down 3 semitones\"";
const EQ_STEP_DB: f32 = 3.0;
/// A bell at a named frequency spans from it divided by this to it times this, which is a Q of 1.2.
const BELL_REACH: f32 = 1.5;

pub(super) struct Heads<'a> {
    pub adjectives: Vec<&'a WishTerm>,
    pub nouns: Vec<&'a WishTerm>,
}

/// What a clause's nouns name together.
struct Topic {
    /// The noun, if it stands alone and may therefore mean a word, a band or a part.
    lone: Option<&'static Noun>,
    subject: Subject,
    aspect: Option<String>,
    label: Option<&'static str>,
}

fn adjective_of(term: &WishTerm) -> &'static Adjective {
    let TermKind::Adjective(adjective) = term.kind else { unreachable!("only adjectives are listed as such") };
    adjective
}

impl Topic {
    fn of_noun(noun: &'static Noun, spelling: &str) -> Self {
        let subject = Subject {
            noun: spelling.into(),
            groups: noun.groups.clone(),
            otherwise: noun.otherwise.clone(),
            param: noun.param,
        };
        Self { lone: Some(noun), subject, aspect: noun.aspect.clone(), label: noun.label }
    }

    /// A block goes with one of its aspects or settings: "delay feedback", "square on osc 2".
    fn of(terms: &[&WishTerm]) -> Result<Self, String> {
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

    fn has_controls(&self) -> bool {
        self.subject.param.is_some() || !self.subject.groups.is_empty()
    }

    fn has(&self, aspect: &str) -> bool {
        self.subject.param.is_some() || self.subject.groups.iter().any(|group| group.has(aspect))
    }

    /// The aspect that an adjective turns here, and which way.
    fn aspect_for(&self, adjective: &Adjective) -> Option<(String, f32)> {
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

    fn turn(&self, aspect: &str, turn: Turn, manner: &Manner) -> PlanTask {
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
    fn examples(&self) -> String {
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

/// Whether a figure is where to end up, and not how far to go.
fn is_destination(said: SaidAmount, has_direction: bool) -> bool {
    match said.preposition {
        Some(preposition) => preposition == To,
        None => {
            said.amount.unit == AmountUnit::Beats
                || !has_direction && !said.amount.is_signed && said.amount.unit != AmountUnit::Times
        }
    }
}

/// The figure with the clause's direction. A written sign may agree with that direction, but not oppose it.
fn signed(said: SaidAmount, sign: f32) -> Result<Amount, String> {
    match said.amount {
        // "cut it by half" and "cut it twofold" are the same.
        amount if amount.unit == AmountUnit::Times && amount.value > 0.0 => {
            Ok(Amount { value: if amount.value < 1.0 { amount.value } else { amount.value.powf(sign) }, ..amount })
        }
        amount if amount.value == 0.0 || amount.unit == AmountUnit::Times => Err("that figure changes nothing".into()),
        amount if !amount.is_signed => Ok(amount.times(sign)),
        amount if sign > 0.0 || amount.value < 0.0 => Ok(amount),
        _ => Err("its sign and its direction disagree".into()),
    }
}

/// "longer by half" does not halve.
fn check_fraction(said: SaidAmount, rises: bool) -> Result<(), String> {
    let is_unclear = rises && said.amount.unit == AmountUnit::Times && said.amount.value < 1.0;
    if is_unclear { Err("give the factor itself, as in \"1.5x\"".into()) } else { Ok(()) }
}

/// A measure moved by a figure, or to one.
pub(super) fn exactly(metric: Metric, said: SaidAmount, manner: &Manner) -> Result<PlanTask, String> {
    let name = metric.measure.scale().name;
    let unfit = || format!("{} is not a unit of the {name}", said.amount);
    let is_relative = manner.direction.is_some() || said.amount.unit == AmountUnit::Semitones;
    if matches!(said.preposition, Some(Above | Below)) || manner.direction == Some(Off) {
        return Err(unfit());
    }
    if is_destination(said, is_relative) {
        let is_unclear = said.preposition.is_none() && metric.measure == Measure::Loudness;
        said.amount.as_value(metric.measure).ok_or_else(unfit)?;
        return if is_unclear {
            Err("say \"louder\" or \"quieter\"".into())
        } else {
            Ok(PlanTask::Reach(metric, Extent::To(said.amount)))
        };
    }
    if manner.direction.is_none() && !said.amount.is_signed && said.amount.unit != AmountUnit::Times {
        return Err("say which way, \"up\" or \"down\"".into());
    }
    check_fraction(said, manner.direction.is_some() && manner.sign > 0.0)?;
    let amount = signed(said, manner.sign)?;
    amount.added_to(metric.measure, 0.0).ok_or_else(unfit)?;
    Ok(PlanTask::Reach(metric, Extent::By(amount)))
}

/// "boost 3k by 2 dB", "cut below 100 Hz", or a gain for a noun's band.
pub(super) fn equalizing(manner: &Manner, named_band_hz: Option<[f32; 2]>) -> Result<ControlMove, String> {
    let of_unit =
        |unit| manner.amounts.iter().copied().filter(move |said| said.amount.unit == unit).collect::<Vec<_>>();
    let (places, gains) = (of_unit(AmountUnit::Hertz), of_unit(AmountUnit::Decibels));
    let example = "as in \"boost 3 kHz by 2 dB\"";
    let cut_band_hz = named_band_hz.filter(|_| manner.sign < 0.0);
    let band_hz = match (&places[..], manner.range_hz) {
        _ if places.len() + gains.len() < manner.amounts.len() => None,
        ([], range) => range.or(named_band_hz),
        ([place], None) if (20.0..20_000.0).contains(&place.amount.value) => {
            Some(match (place.preposition, place.amount.value) {
                (Some(Above), hz) => [hz, 20_000.0],
                (Some(Below), hz) => [20.0, hz],
                // "roll off the highs at 8 kHz" goes on to the end of that band.
                (_, hz) if cut_band_hz.is_some_and(|[_, top_hz]| top_hz >= 20_000.0) => [hz, 20_000.0],
                (_, hz) if cut_band_hz.is_some_and(|[bottom_hz, _]| bottom_hz <= 20.0) => [20.0, hz],
                (_, hz) => [(hz / BELL_REACH).max(21.0), (hz * BELL_REACH).min(19_999.0)],
            })
        }
        _ => None,
    };
    let band_hz = band_hz
        .filter(|band| band[0] < 20_000.0)
        .ok_or(format!("give one frequency from 20 Hz to 20 kHz, {example}"))?;
    let gain_db = match (&gains[..], manner.direction) {
        ([gain], direction) if gain.preposition != Some(To) && (direction.is_some() || gain.amount.is_signed) => {
            signed(*gain, manner.sign)?.value
        }
        ([], Some(Off)) => -5.0 * EQ_STEP_DB,
        ([], Some(_)) => manner.sign * manner.size * EQ_STEP_DB,
        _ => return Err(format!("say whether to boost or cut, {example}")),
    };
    Ok(ControlMove::Equalize { band_hz, gain_db })
}

/// A noun with a figure: "attack 300 ms", "lower the cutoff by an octave".
fn with_figure(
    topic: &Topic,
    adjectives: &[&WishTerm],
    figures: &[SaidAmount],
    manner: &Manner,
) -> Result<PlanTask, String> {
    let is_of_equalizer = topic.subject.groups.iter().any(|group| group.switch == Some(Param::FinalEqEnabled));
    let band_hz = topic.lone.and_then(|noun| noun.band_hz);
    let is_gain = figures.iter().all(|said| matches!(said.amount.unit, AmountUnit::Decibels | AmountUnit::Hertz));
    let sign = match adjectives {
        [] => None,
        [term] => Some(adjective_of(term)),
        _ => return Err("put a comma between wishes".into()),
    };
    if is_of_equalizer
        || band_hz.is_some() && is_gain
        || topic.aspect.as_deref() == Some("cutoff") && !topic.has_controls()
    {
        return if sign.is_none() {
            Ok(PlanTask::Move(equalizing(manner, band_hz)?))
        } else {
            Err("say \"boost\" or \"cut\"".into())
        };
    }
    let ([said], None) = (figures, manner.range_hz) else { return Err("give one figure".into()) };
    let measured = topic.lone.and_then(|noun| noun.metric.or(noun.word.map(|word| word.measure().into())));
    if let Some(metric) = measured.filter(|_| !topic.has_controls()) {
        let is_way =
            |(aspect, _): &&(String, f32)| matches!(aspect.as_str(), "amount" | "height" | "pitch" | "time" | "width");
        let way = sign.map(|it| {
            it.aspects.iter().find(|aspect| is_way(aspect) && (metric.measure != Measure::Pitch || aspect.0 == "pitch"))
        });
        return match way {
            None => exactly(metric, *said, manner),
            Some(Some(&(_, way))) => exactly(
                metric,
                *said,
                &Manner { sign: manner.sign * way, direction: Some(More), amounts: Vec::new(), ..*manner },
            ),
            Some(None) => Err("say \"up\" or \"down\"".into()),
        };
    }

    let by_unit: &[&str] = match said.amount.unit {
        AmountUnit::Seconds => &["time", "speed"],
        AmountUnit::Beats => &["speed", "time"],
        AmountUnit::Hertz => &["cutoff", "speed", "tone"],
        AmountUnit::Semitones if said.amount.value.fract() != 0.0 && topic.has("detune") => &["detune"],
        AmountUnit::Semitones => &["pitch", "height"],
        _ => &["amount"],
    };
    let unnamed = || by_unit.iter().find(|aspect| topic.has(aspect)).map(|aspect| (aspect.to_string(), 1.0));
    let chosen = match (sign, &topic.aspect) {
        (Some(adjective), _) => topic.aspect_for(adjective),
        (None, Some(aspect)) => Some((aspect.clone(), 1.0)).filter(|_| topic.has(aspect)),
        (None, None) => unnamed(),
    };
    let (aspect, way) = chosen.ok_or_else(|| {
        format!("{} fits no control of the {}; {}", said.amount, topic.subject.noun, topic.examples())
    })?;
    // A rate that is turned the other way still takes its figure as it shows it.
    let is_comparative = adjectives.iter().any(|term| term.is_comparative());
    let has_direction =
        is_comparative || manner.direction.is_some_and(|it| it != Add || said.amount.unit == AmountUnit::Decibels);
    check_fraction(*said, has_direction && manner.sign * way > 0.0)?;
    let is_more_or_less = matches!(manner.direction, Some(More | Less));
    let turn = match said.amount.unit {
        _ if matches!(said.preposition, Some(Above | Below)) || manner.direction == Some(Off) => {
            return Err("say \"to\" or \"by\"".into());
        }
        // "a quarter less" is a share, and not a note value.
        AmountUnit::Beats if said.preposition.map_or(is_more_or_less, |it| it == By) => {
            return Err("give a share in per cent, or a note value with \"to\"".into());
        }
        AmountUnit::Times => Turn::Times(signed(*said, manner.sign * way)?.value),
        _ if aspect == "pan" && sign.is_some() => Turn::To(said.amount.times(way), 0.0),
        _ if is_destination(*said, has_direction)
            || said.amount.unit == AmountUnit::Decibels && said.preposition == Some(To) =>
        {
            Turn::To(said.amount, if has_direction { manner.sign * way } else { 0.0 })
        }
        _ if said.preposition == Some(By) && !has_direction && !said.amount.is_signed && aspect != "detune" => {
            return Err("say which way, \"up\" or \"down\"".into());
        }
        _ => Turn::By(signed(*said, manner.sign * way)?),
    };
    Ok(topic.turn(&aspect, turn, manner))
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
