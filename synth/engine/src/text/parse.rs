//! One typed value, turned into a stored one.

use super::quantity::Quantity;
use super::{LONGEST_TEXT_BYTES, ValueError, folded, near_matches, note_value, quoted, tidied};
use crate::menus::{Menu, SyncedCycle};
use crate::params::groups::{LFOS, VOICE_LFOS};
use crate::params::timing::{Clock, FAST_ATTACK_SHARE, fast_switch, reverb_decay_s};
use crate::{Kind, Param, Patch, RouteTarget, Unit};

/// What a typed value comes to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parsed {
    pub value: f32,
    /// The text asked for more than the range allows, and got its end.
    pub clamped: bool,
    /// Switches that the unit calls for: "5 Hz" turns an LFO's sync off and "1/8" turns it on.
    pub implied: Vec<(Param, f32)>,
}

/// A value before clamping, and the switches that it implies.
type Wanted = (f64, Vec<(Param, f32)>);

const WRONG_UNIT: &str = "that unit does not fit";
/// Stands for a time under the reverb's shortest. It rounds to the smallest size, as 0 would bypass the reverb.
const TOO_SHORT_REVERB_SIZE: f64 = 0.009_765_625;

impl Patch {
    /// Reads a value for a parameter. A bare number is the stored value, units work, and `*0.5`, `+=3` and `-=3` are
    /// relative to this patch. A menu takes a label, then an index, then a label's leading number.
    pub fn parse(&self, param: Param, text: &str) -> Result<Parsed, ValueError> {
        let refuse = |cause: String| {
            ValueError(format!(
                "{} cannot be {}: {cause}. It takes {}.",
                param.id(),
                quoted(text),
                self.show_range(param)
            ))
        };
        if text.len() > LONGEST_TEXT_BYTES {
            return Err(refuse("that is too long".into()));
        }
        let tidy = tidied(text);
        let (wanted, implied) = match param.kind() {
            Kind::Switch => read_switch(&tidy).map(|value| (value, Vec::new())),
            Kind::Choice(labels) => read_choice(labels, &tidy).map(|index| (index as f64, Vec::new())),
            Kind::Number { .. } => self.read_number(param, &tidy),
        }
        .map_err(refuse)?;
        let (min, max) = param.range();
        let half_step = if let Kind::Number { step, .. } = param.kind() { f64::from(step) / 2.0 } else { 0.0 };
        let value = param.snap(wanted as f32);
        let clamped = wanted < f64::from(min) - half_step
            || wanted > f64::from(max) + half_step
            || (param.unit() == Unit::ReverbSize && wanted == TOO_SHORT_REVERB_SIZE);
        Ok(Parsed { value, clamped, implied })
    }

    fn read_number(&self, param: Param, text: &str) -> Result<Wanted, String> {
        // A reply's "6 (1.414 Hz)" may be sent back as it is.
        let text = text.split_once('(').filter(|_| text.ends_with(')')).map_or(text, |(stored, _)| stored.trim());
        if let Some(factor) = text.strip_prefix("*=").or_else(|| text.strip_prefix('*')) {
            return match Quantity::read(factor.trim())? {
                Quantity::Bare(factor) => self.scaled(param, factor),
                Quantity::Percent(percent) => self.scaled(param, percent / 100.0),
                _ => Err("a factor has no unit".into()),
            };
        }
        for (prefix, sign) in [("+=", 1.0), ("-=", -1.0)] {
            if let Some(step) = text.strip_prefix(prefix) {
                return self.moved(param, Quantity::read(step.trim())?, sign);
            }
        }
        if let Some(clock) = Clock::of(param)
            && let Some(beats) = note_value::read(text)
        {
            return self.synced(clock, beats);
        }
        if let Some(lfo) = VOICE_LFOS.iter().find(|lfo| lfo.rate == param)
            && note_value::read(text).is_some()
        {
            let cycle = read_choice(SyncedCycle::LABELS, text)
                .map_err(|_| format!("its note values are {}", SyncedCycle::LABELS[1..].join(", ")))?;
            return Ok((f64::from(self[param]), vec![(lfo.sync, cycle as f32)]));
        }
        if param.unit() == Unit::Pan
            && let Some(position) = read_side(text)
        {
            return Ok((position, Vec::new()));
        }
        self.absolute(param, Quantity::read(text)?)
    }

    fn absolute(&self, param: Param, quantity: Quantity) -> Result<Wanted, String> {
        if let (Quantity::Seconds(seconds), Some(fast)) = (quantity, fast_switch(param)) {
            return Ok(self.attack_of(param, fast, seconds));
        }
        if let (Quantity::Hertz(hz), Some(lfo)) = (quantity, VOICE_LFOS.iter().find(|lfo| lfo.rate == param)) {
            return Ok((hz, vec![(lfo.sync, SyncedCycle::Off.value())]));
        }
        let value = match (quantity, Clock::of(param), param.unit()) {
            (_, _, Unit::RouteAmount) => self.slot_percent(param, quantity)?,
            (Quantity::Hertz(hz), Some(clock), _) => return Ok(free_running(clock, hz.max(0.0).recip())),
            (Quantity::Seconds(seconds), Some(clock), _) => return Ok(free_running(clock, seconds)),
            (Quantity::Seconds(seconds), _, Unit::ReverbSize) => self.reverb_size_for(seconds),
            (Quantity::Decibels(db), _, Unit::Gain) => 10f64.powf(db / 20.0),
            _ => in_stored_unit(quantity, param.unit()).ok_or(WRONG_UNIT)?,
        };
        Ok((value, Vec::new()))
    }

    /// The fast switch moves only when the time is out of reach without that.
    fn attack_of(&self, attack: Param, fast: Param, seconds: f64) -> Wanted {
        let (shortest_s, longest_s) = attack.range();
        let is_fast = match self.is_on(fast) {
            true => seconds <= f64::from(longest_s) * FAST_ATTACK_SHARE,
            false => (seconds as f32) < shortest_s,
        };
        let implied = if is_fast == self.is_on(fast) { Vec::new() } else { vec![(fast, f32::from(is_fast))] };
        (if is_fast { seconds / FAST_ATTACK_SHARE } else { seconds }, implied)
    }

    fn slot_percent(&self, amount: Param, step: Quantity) -> Result<f64, &'static str> {
        // With no target yet, only a percentage can be read.
        let target = self.target_of_amount(amount).unwrap_or(RouteTarget::Pan);
        self.route_percent(target, step).ok_or("that unit does not fit the route's target")
    }

    /// An opaque parameter is scaled in what it stands for, so `*2` doubles an LFO's speed or a delay's time.
    fn scaled(&self, param: Param, factor: f64) -> Result<Wanted, String> {
        let stored = self[param];
        let Some(clock) = Clock::of(param) else {
            return match param.unit() {
                _ if self.time_scale(param) != 1.0 => {
                    self.absolute(param, Quantity::Seconds(f64::from(self.attack_s(param)) * factor))
                }
                Unit::ReverbSize => self.absolute(param, Quantity::Seconds(self.reverb_time_s() * factor)),
                _ => Ok((f64::from(stored) * factor, Vec::new())),
            };
        };
        if factor <= 0.0 {
            return Err("the factor must be above 0".into());
        }
        let stretch = if clock == Clock::Delay { factor } else { factor.recip() };
        if self.is_on(clock.sync()) {
            self.synced(clock, clock.beats(stored, self) * stretch)
        } else {
            Ok(free_running(clock, clock.free_period_s(stored) * stretch))
        }
    }

    pub(super) fn moved(&self, param: Param, step: Quantity, sign: f64) -> Result<Wanted, String> {
        if let (Quantity::Seconds(by_s), true) = (step, self.time_scale(param) != 1.0) {
            return self.absolute(param, Quantity::Seconds(f64::from(self.attack_s(param)) + sign * by_s));
        }
        if let Some(step) = in_stored_unit(step, param.unit()) {
            return Ok((f64::from(self[param]) + sign * step, Vec::new()));
        }
        let free_period_s = Clock::of(param).filter(|c| !self.is_on(c.sync())).map(|c| c.free_period_s(self[param]));
        match (step, free_period_s, param.unit()) {
            (Quantity::Percent(percent), ..) => self.scaled(param, 1.0 + sign * percent / 100.0),
            (Quantity::Decibels(db), _, Unit::Gain) if db.is_finite() => {
                self.scaled(param, 10f64.powf((sign * db / 20.0).min(30.0)))
            }
            (Quantity::Semitones(semitones), _, Unit::Hertz) => self.scaled(param, (sign * semitones / 12.0).exp2()),
            (Quantity::Hertz(hz), Some(now_s), _) => self.absolute(param, Quantity::Hertz(now_s.recip() + sign * hz)),
            (Quantity::Seconds(by_s), Some(now_s), _) => self.absolute(param, Quantity::Seconds(now_s + sign * by_s)),
            (Quantity::Seconds(by_s), _, Unit::ReverbSize) => {
                self.absolute(param, Quantity::Seconds(self.reverb_time_s() + sign * by_s))
            }
            _ => Err(WRONG_UNIT.into()),
        }
    }

    /// Finds the note value, changing an LFO's triplet switches only if it has to.
    fn synced(&self, clock: Clock, beats: f64) -> Result<Wanted, String> {
        let mut tables = vec![Vec::new()];
        if let Clock::Lfo(lfo) = clock {
            let (triplet, mixed) = (LFOS[lfo].triplet, LFOS[lfo].mixed);
            tables.extend([
                vec![(triplet, 0.0)],
                vec![(triplet, 1.0), (mixed, 0.0)],
                vec![(triplet, 1.0), (mixed, 1.0)],
            ]);
        }
        let mut offered = Vec::new();
        for mut implied in tables {
            let patch = implied.iter().fold(self.clone(), |patch, &(switch, value)| patch.with(switch, value));
            let lengths: Vec<f64> = (0..=1200).map(|step| clock.beats(step as f32 / 100.0, &patch)).collect();
            let fits = |length: &f64| note_value::same_length(*length, beats);
            if let (Some(first), Some(last)) = (lengths.iter().position(fits), lengths.iter().rposition(fits)) {
                let stored = self[clock.rate()];
                let middle = ((first + last) / 2) as f64 / 100.0;
                implied.push((clock.sync(), 1.0));
                return Ok((if fits(&clock.beats(stored, &patch)) { f64::from(stored) } else { middle }, implied));
            }
            offered.extend(lengths);
        }
        offered.sort_by(f64::total_cmp);
        offered.dedup();
        let names: Vec<String> = offered.into_iter().map(note_value::show).collect();
        Err(format!("its note values are {}", names.join(", ")))
    }

    fn reverb_time_s(&self) -> f64 {
        f64::from(reverb_decay_s(self.reverb_type(), self[Param::ReverbDecayTime]))
    }

    fn reverb_size_for(&self, decay_s: f64) -> f64 {
        let decay_at = |size: f64| f64::from(reverb_decay_s(self.reverb_type(), size as f32));
        let (mut low, mut high) = (0.01, 640.0);
        if decay_s <= 0.0 {
            return decay_s;
        } else if decay_s > decay_at(high) + 0.01 {
            return f64::INFINITY;
        } else if decay_s < decay_at(low) - 0.01 {
            return TOO_SHORT_REVERB_SIZE;
        }
        while high - low > 0.001 {
            let middle = (low + high) / 2.0;
            *(if decay_at(middle) < decay_s { &mut low } else { &mut high }) = middle;
        }
        low
    }
}

fn free_running(clock: Clock, period_s: f64) -> Wanted {
    (clock.stored_for_period(period_s.max(1e-9)), vec![(clock.sync(), 0.0)])
}

/// The quantity as a stored number, where the two are in proportion.
fn in_stored_unit(quantity: Quantity, unit: Unit) -> Option<f64> {
    match (quantity, unit) {
        (Quantity::Bare(value), _)
        | (Quantity::Hertz(value), Unit::Hertz)
        | (Quantity::Seconds(value), Unit::Seconds)
        | (Quantity::Decibels(value), Unit::Decibels)
        | (Quantity::Semitones(value), Unit::Semitones)
        | (Quantity::Degrees(value), Unit::Degrees)
        | (Quantity::Ratio(value), Unit::Ratio)
        | (Quantity::Percent(value), Unit::Percent | Unit::RouteAmount) => Some(value),
        (Quantity::Seconds(seconds), Unit::Milliseconds) => Some(seconds * 1000.0),
        (Quantity::Semitones(semitones), Unit::Cents) => Some(semitones * 100.0),
        (Quantity::Percent(percent), Unit::Fraction | Unit::Gain | Unit::Pan) => Some(percent / 100.0),
        _ => None,
    }
}

/// "centre", "left" or "30% right".
fn read_side(text: &str) -> Option<f64> {
    if matches!(text, "centre" | "center" | "c") {
        return Some(0.0);
    }
    let sides = [("left", -1.0), ("right", 1.0), ("l", -1.0), ("r", 1.0)];
    let (amount, sign) = sides.into_iter().find_map(|(side, sign)| Some((text.strip_suffix(side)?.trim(), sign)))?;
    match Quantity::read(amount) {
        _ if amount.is_empty() => Some(sign),
        Ok(Quantity::Percent(percent)) => Some(sign * percent / 100.0),
        Ok(Quantity::Bare(number)) => Some(sign * if number > 1.0 { number / 100.0 } else { number }),
        _ => None,
    }
}

fn read_switch(text: &str) -> Result<f64, String> {
    match (text, Quantity::read(text)) {
        ("on" | "true" | "yes" | "enabled", _) | (_, Ok(Quantity::Bare(1.0))) => Ok(1.0),
        ("off" | "false" | "no" | "disabled", _) | (_, Ok(Quantity::Bare(0.0))) => Ok(0.0),
        _ => Err("it is a switch".into()),
    }
}

fn read_choice(labels: &[&str], text: &str) -> Result<usize, String> {
    if let Ok(Quantity::Bare(number)) = Quantity::read(text) {
        let is_number = |text: &str| text.parse() == Ok(number);
        let leads = |label: &&&str| label.split(|c: char| !c.is_ascii_digit()).next().is_some_and(is_number);
        let index = Some(number as usize).filter(|&index| index as f64 == number && index < labels.len());
        let by_lead =
            || labels.iter().position(|label| leads(&label)).filter(|_| labels.iter().filter(leads).count() == 1);
        let found = labels.iter().position(|label| is_number(label)).or(index).or_else(by_lead);
        return found.ok_or_else(|| "that number names no single choice".into());
    }
    // Folding drops the dot of a dotted note, so note values go by their length.
    let (wanted, beats) = (folded(text), note_value::read(text));
    let is_meant = |label: &&str| match (beats, note_value::read(&label.to_lowercase())) {
        (Some(beats), Some(length)) => note_value::same_length(beats, length),
        _ => folded(label) == wanted,
    };
    labels.iter().position(is_meant).ok_or_else(|| match near_matches(text, labels.iter().copied()).first() {
        Some(label) => format!("there is no such choice, though {label} is near"),
        None => "there is no such choice".into(),
    })
}
