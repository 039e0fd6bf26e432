//! How far one control turns: by a figure, or by a step that suits its unit.

use moondust_engine::{Kind, Param, Param::*, Patch, Unit};

use super::Wish;
use super::amount::AmountUnit;
use super::groups::Control;
use super::moves::Turn;

/// Times grow from this much below zero, so that a step from the shortest is heard.
const TIME_OFFSET_S: f32 = 0.05;
/// In the menus of note values, this many entries on is twice as fast.
const ENTRIES_PER_DOUBLING: f32 = 3.0;

/// The patch after the turn, and whether the end of the range cut it short. The error says why the turn does not fit.
pub(super) fn turned(patch: &Patch, control: Control, turn: &Turn, is_fine: bool) -> Result<(Patch, bool), String> {
    let Control { param, sign } = control;
    let typed = |text: String| {
        let edited =
            patch.edited([(param.id(), text)]).map_err(|why| why.to_string().trim_end_matches('.').to_owned())?;
        Ok::<_, String>((edited.patch, !edited.clamped.is_empty()))
    };
    let is_opaque = matches!(param.unit(), Unit::LfoRate | Unit::DelayTime | Unit::GateRate | Unit::ReverbSize);
    match *turn {
        Turn::To(amount, _) | Turn::By(amount) if amount.unit == AmountUnit::Bare && is_opaque => {
            Err(format!("{amount} needs a unit, such as s, Hz or a note value like 1/8"))
        }
        Turn::To(amount, said) => {
            let side = if param.unit() == Unit::Cents { sign } else { 1.0 };
            let (changed, is_clamped) = typed(amount.times(side).to_string())?;
            let is_comparable = !is_opaque && changed.differences(patch).count() == 1;
            if is_clamped && amount.unit == AmountUnit::Bare {
                Err(format!("{amount} needs a unit, as {} takes {}", param.id(), patch.show_range(param)))
            } else if is_comparable && said * sign * (changed[param] - patch[param]) < 0.0 {
                Err(format!("{} is at {}, so {amount} lies the other way", param.id(), patch.show(param)))
            } else {
                Ok((changed, is_clamped))
            }
        }
        // A longer cycle is a lower rate, so the figure would pull against the word.
        Turn::By(amount)
            if matches!(
                (amount.unit, param.unit()),
                (AmountUnit::Seconds, Unit::LfoRate | Unit::GateRate) | (AmountUnit::Hertz, Unit::DelayTime)
            ) =>
        {
            Err(format!("{} cannot change by a figure in that unit; give a factor, or a value with \"to\"", param.id()))
        }
        Turn::By(amount) => {
            let step = amount.times(sign);
            typed(format!("{}={}", if step.value < 0.0 { '-' } else { '+' }, step.times(step.value.signum())))
        }
        Turn::Times(factor) if matches!(param.kind(), Kind::Choice(_)) => {
            Ok((nudged(patch, param, sign * factor.log2(), false), false))
        }
        Turn::Times(factor) => {
            typed(format!("*{}", if param.unit() == Unit::Cents { factor } else { factor.powf(sign) }))
        }
        Turn::Choose(label) => typed(label.into()),
        // Without feedback the delay would drop out altogether.
        Turn::Least if param == DelayDecay => Ok((patch.clone().with(param, 1.0), false)),
        Turn::Least => Ok((
            patch.clone().with(param, if sign > 0.0 || param.unit() == Unit::Cents { 0.0 } else { f32::MAX }),
            false,
        )),
        Turn::Nudge(steps) if param.unit() == Unit::Cents => Ok((detuned(patch, control, steps), false)),
        Turn::Nudge(_) if param.unit() == Unit::Semitones => {
            Err("say how far, such as \"an octave\" or \"7 semitones\"".into())
        }
        Turn::Nudge(steps) => Ok((nudged(patch, param, sign * steps, is_fine), false)),
    }
}

/// More goes outwards, and less towards the true pitch without passing it.
fn detuned(patch: &Patch, Control { param, sign }: Control, steps: f32) -> Patch {
    let cents = patch[param];
    let widened = cents + sign * steps * (0.5 * cents.abs()).max(5.0);
    patch.clone().with(param, if steps > 0.0 { widened } else { cents * 0.5f32.powf(-steps) })
}

fn nudged(patch: &Patch, param: Param, steps: f32, is_fine: bool) -> Patch {
    let (value, (least, most)) = (patch[param], param.range());
    let scaled = |factor: f32| patch.edited([(param.id(), format!("*{factor}"))]).ok().map(|edited| edited.patch);
    let whole_steps = steps.signum() * steps.abs().round().max(1.0);
    let is_speed = param.name().ends_with("Rate") || param.name().ends_with("Sync");
    let next = match (param.kind(), param.unit()) {
        _ if steps == 0.0 => value,
        (Kind::Switch, _) => f32::from(steps > 0.0),
        // The first entry of a voice LFO's note values is Off.
        (Kind::Choice(_), _) if is_speed && (value > 0.0 || param == ArpRate) => {
            (value + ENTRIES_PER_DOUBLING * whole_steps).max(f32::from(param != ArpRate))
        }
        (Kind::Choice(_), _) => value,
        (_, Unit::LfoRate | Unit::GateRate | Unit::DelayTime) => {
            // A synced clock takes only note values, and a free one takes any factor.
            let is_free =
                patch.show_brief(param, value).ends_with(['z', 's']) && !patch.show_brief(param, value).contains(" b");
            let factors = if is_free {
                vec![1.45f32.powf(steps)]
            } else {
                [2f32, 1.5, 4.0 / 3.0].map(|it| it.powf(whole_steps)).to_vec()
            };
            return factors.into_iter().find_map(scaled).unwrap_or_else(|| patch.clone());
        }
        (_, Unit::ReverbSize) => return scaled(1.6f32.powf(steps)).unwrap_or_else(|| patch.clone()),
        (_, Unit::Seconds) if steps > 0.0 => (value + TIME_OFFSET_S) * 2f32.powf(steps) - TIME_OFFSET_S,
        (_, Unit::Seconds | Unit::Milliseconds) => {
            value.max(0.01 * most * f32::from(value == 0.0 && steps > 0.0)) * 2f32.powf(steps)
        }
        (_, Unit::Hertz) if is_speed => value * 1.6f32.powf(steps),
        // "all the way"
        (_, Unit::Hertz) if steps >= *Wish::AMOUNTS.end() => most,
        (_, Unit::Hertz) => value * 2f32.powf(steps),
        (_, Unit::Decibels) => value + 4.0 * steps,
        (_, Unit::Pan) => value + 0.5 * steps,
        (_, Unit::Count) if param.snap(value + 0.4) == value => value + 2.0 * whole_steps,
        (_, Unit::Ratio | Unit::Q) => value * 1.5f32.powf(steps),
        _ => {
            // An amount grows by ratio, but by enough to be heard and not so much as to swamp the sound.
            let (size, span) = (value.abs(), most.max(-least));
            let least_rise = if is_fine && size > 0.0 { 0.0 } else { 0.12 * span * steps };
            let change = size * (1.6f32.powf(steps) - 1.0);
            let change = if steps > 0.0 {
                change.max(least_rise).min(0.2 * span * steps)
            } else {
                change.max(0.25 * span * steps)
            };
            (size + change).copysign(if value < 0.0 { -1.0 } else { 1.0 })
        }
    };
    patch.clone().with(param, next)
}
