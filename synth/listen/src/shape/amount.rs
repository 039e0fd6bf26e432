//! An amount in real units, as it stands in a wish or a goal.

use std::fmt;

use super::measure::{Measure, MeasureUnit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum AmountUnit {
    Bare,
    Times,
    Hertz,
    Seconds,
    Decibels,
    Percent,
    Semitones,
    /// A note value, in quarter notes.
    Beats,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Amount {
    pub value: f32,
    pub unit: AmountUnit,
    /// It was written with a plus or a minus.
    pub is_signed: bool,
}

impl AmountUnit {
    /// The unit that a word stands for, and the factor into it.
    pub fn named(word: &str) -> Option<(Self, f32)> {
        Some(match word {
            "x" | "times" => (Self::Times, 1.0),
            "hz" | "hertz" => (Self::Hertz, 1.0),
            "k" | "khz" | "kilohertz" => (Self::Hertz, 1e3),
            "s" | "sec" | "secs" | "second" | "seconds" => (Self::Seconds, 1.0),
            "ms" | "msec" | "millisecond" | "milliseconds" => (Self::Seconds, 1e-3),
            "db" | "dbs" | "decibel" | "decibels" | "dbfs" | "lu" | "lufs" => (Self::Decibels, 1.0),
            "%" | "percent" => (Self::Percent, 1.0),
            "st" | "semi" | "semis" | "semitone" | "semitones" => (Self::Semitones, 1.0),
            "ct" | "cent" | "cents" => (Self::Semitones, 0.01),
            "oct" | "octave" | "octaves" => (Self::Semitones, 12.0),
            "beat" | "beats" => (Self::Beats, 1.0),
            "bar" | "bars" => (Self::Beats, 4.0),
            "acum" => (Self::Bare, 1.0),
            _ => return None,
        })
    }
}

impl Amount {
    pub fn new(value: f32, unit: AmountUnit) -> Self {
        Self { value, unit, is_signed: false }
    }

    /// The amount that the tokens start with, and how many of them it takes.
    pub fn leading(tokens: &[String]) -> Option<(Self, usize)> {
        let first = tokens.first()?;
        if first == "x" {
            return Some((Self::new(number(tokens.get(1)?)?, AmountUnit::Times), 2));
        }
        if let Some(beats) = note_value_beats(first) {
            return Some((Self::new(beats, AmountUnit::Beats), 1));
        }
        let unit = tokens.get(1).and_then(|word| AmountUnit::named(word));
        let value = if unit.is_some() && matches!(first.as_str(), "a" | "an") { 1.0 } else { number(first)? };
        let (count, (unit, factor)) = (1 + usize::from(unit.is_some()), unit.unwrap_or((AmountUnit::Bare, 1.0)));
        Some((Self { value: value * factor, unit, is_signed: first.starts_with(['+', '-']) }, count))
    }

    #[must_use]
    pub fn times(self, factor: f32) -> Self {
        Self { value: self.value * factor, ..self }
    }

    /// As a value of a measure. `None` if the unit does not fit.
    pub fn as_value(self, measure: Measure) -> Option<f32> {
        let value = self.in_unit_of(measure)?;
        Some(if measure.is_logarithmic() { value.log2() } else { value }).filter(|value| value.is_finite())
    }

    /// Where a measure ends up if it moves by this much from a value. `None` if the unit does not fit, and not finite
    /// if that would take a time or a frequency to nothing.
    pub fn added_to(self, measure: Measure, from: f32) -> Option<f32> {
        if !measure.is_logarithmic() {
            return Some(from + self.in_unit_of(measure)?);
        }
        Some(match self.unit {
            AmountUnit::Semitones => from + self.value / 12.0,
            AmountUnit::Percent => from + (1.0 + self.value / 100.0).log2(),
            AmountUnit::Times => from + self.value.log2(),
            _ => (from.exp2() + self.in_unit_of(measure)?).log2(),
        })
    }

    /// Whether moving by this much is a rise.
    pub fn is_rise(self) -> bool {
        self.value > if self.unit == AmountUnit::Times { 1.0 } else { 0.0 }
    }

    fn in_unit_of(self, measure: Measure) -> Option<f32> {
        match (self.unit, measure.scale().unit) {
            (AmountUnit::Decibels | AmountUnit::Bare, MeasureUnit::Decibels | MeasureUnit::Lufs)
            | (AmountUnit::Hertz, MeasureUnit::LogHertz)
            | (AmountUnit::Seconds, MeasureUnit::LogSeconds)
            | (AmountUnit::Bare, MeasureUnit::LogAcum)
            | (AmountUnit::Semitones, MeasureUnit::Semitones)
            | (AmountUnit::Percent, MeasureUnit::Percent) => Some(self.value),
            (AmountUnit::Semitones, MeasureUnit::Cents) => Some(100.0 * self.value),
            _ => None,
        }
    }
}

fn number(token: &str) -> Option<f32> {
    // Rust would also read "inf" and "nan".
    token.parse().ok().filter(|number: &f32| number.abs() < 1e9)
}

/// "1/8", dotted as "1/8." or "1/8d", or a triplet as "1/8t".
fn note_value_beats(token: &str) -> Option<f32> {
    let (numerator, rest) = token.split_once('/')?;
    let denominator = rest.trim_end_matches(['.', 'd', 't']);
    let stretch = match &rest[denominator.len()..] {
        "" => 1.0,
        "t" => 2.0 / 3.0,
        _ => 1.5,
    };
    Some(4.0 * stretch * number(numerator)? / number(denominator)?).filter(|beats| beats.is_finite() && *beats > 0.0)
}

/// In a form that `Patch::parse` reads.
impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = match self.unit {
            AmountUnit::Bare => "",
            AmountUnit::Times => "x",
            AmountUnit::Hertz => " Hz",
            AmountUnit::Seconds => " s",
            AmountUnit::Decibels => " dB",
            AmountUnit::Percent => " %",
            AmountUnit::Semitones => " st",
            AmountUnit::Beats => " beats",
        };
        write!(f, "{}{unit}", (f64::from(self.value) * 1e4).round() / 1e4)
    }
}
