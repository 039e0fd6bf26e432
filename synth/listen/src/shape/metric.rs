//! A measure, and the part of the sound that it is taken on.

use std::fmt;
use std::ops::Range;

use super::measure::Measure;
use crate::report::units::frequency;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SoundPart {
    Whole,
    Attack,
    Held,
    Tail,
    Lows,
    Highs,
    Reverb,
    Delay,
}

impl SoundPart {
    pub const NAMES: [&str; 8] = ["whole", "attack", "held", "tail", "lows", "highs", "reverb", "delay"];
    const ALL: [SoundPart; 8] =
        [Self::Whole, Self::Attack, Self::Held, Self::Tail, Self::Lows, Self::Highs, Self::Reverb, Self::Delay];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|part| part.name() == name)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Metric {
    pub measure: Measure,
    pub part: SoundPart,
    /// The edges, for the measures of a band.
    pub band_hz: [f32; 2],
}

impl From<Measure> for Metric {
    fn from(measure: Measure) -> Self {
        Self { measure, part: SoundPart::Whole, band_hz: [0.0; 2] }
    }
}

impl Metric {
    pub fn band(self) -> Range<f32> {
        self.band_hz[0]..self.band_hz[1]
    }

    /// The same measure of one part. `None` if it means nothing there, such as the attack time of the tail.
    pub fn of_part(self, part: SoundPart) -> Option<Self> {
        use Measure::*;
        let is_of_any_audio = self.measure.is_tone()
            || matches!(self.measure, Flatness | Crest | Width | Balance | Roughness | Inharmonicity);
        let (measure, part) = match (self.measure, part) {
            (_, SoundPart::Whole) => return Some(self),
            (Loudness, _) => (PartLevel, part),
            (Decay | Tail | Length | ReverbTime, SoundPart::Reverb) => (ReverbTime, SoundPart::Whole),
            (Decay | Tail | Length, SoundPart::Delay) => (Length, part),
            (Tail | Length, SoundPart::Tail) => (Tail, SoundPart::Whole),
            (Attack | Punch, SoundPart::Attack) | (Bass, SoundPart::Lows) => {
                return Some(self);
            }
            (measure, SoundPart::Held) if measure.is_of_movement() || measure == Sustain => return Some(self),
            (Punch, SoundPart::Lows | SoundPart::Highs) => (Punch, part),
            (measure, _) if is_of_any_audio => (measure, part),
            _ => return None,
        };
        Some(Self { measure, part, ..self })
    }

    /// Whether the two are the same figure, so that moving them opposite ways is a contradiction.
    pub fn is_same_as(self, other: Metric) -> bool {
        let kind = |metric: Metric| match metric.measure {
            Measure::BandBalance => Measure::BandShare,
            Measure::Fullness => Measure::Mud,
            measure => measure,
        };
        (kind(self), self.part, self.band_hz) == (kind(other), other.part, other.band_hz)
    }

    /// "centroid 2 kHz -> 1.4 kHz (-30 %)".
    pub fn show_change(self, before: f32, after: f32) -> String {
        format!("{self} {}", self.measure.show_change(before, after))
    }
}

/// "centroid of the reverb", or "band from 700 Hz to 1.5 kHz".
impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.measure.scale().name)?;
        if !self.band().is_empty() {
            write!(f, " from {} to {}", frequency(self.band_hz[0]), frequency(self.band_hz[1]))?;
        }
        match self.part {
            SoundPart::Whole => Ok(()),
            SoundPart::Held => f.write_str(" of the held stretch"),
            part => write!(f, " of the {}", part.name()),
        }
    }
}
