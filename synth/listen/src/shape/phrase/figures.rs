//! Binds a figure, such as "300 ms" or "by 2 dB", to a control, a measure or a band of the equalizer.

use moondust_engine::Param;

use super::clause::{Manner, SaidAmount};
use super::terms::WishTerm;
use super::topic::{Topic, adjective_of};
use super::vocabulary::Marker::{Above, Add, Below, By, Less, More, Off, To};
use crate::shape::amount::{Amount, AmountUnit};
use crate::shape::measure::Measure;
use crate::shape::metric::Metric;
use crate::shape::moves::{ControlMove, Turn};
use crate::shape::plan::{Extent, PlanTask};

const EQ_STEP_DB: f32 = 3.0;
/// A bell at a named frequency spans from it divided by this to it times this, which is a Q of 1.2.
const BELL_REACH: f32 = 1.5;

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
pub(super) fn with_figure(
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
