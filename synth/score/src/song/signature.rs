//! Time and key signatures.

use std::fmt;

use crate::pitch::Spelling;
use crate::time::{TICKS_PER_WHOLE_NOTE, Ticks};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeSignature {
    pub count: u8,
    /// 4 counts quarter notes.
    pub unit: u8,
}

impl TimeSignature {
    pub const COMMON: Self = Self { count: 4, unit: 4 };
    pub const SHORTEST_UNIT: u8 = 32;

    pub fn new(count: u8, unit: u8) -> Option<Self> {
        ((1..=64).contains(&count) && unit.is_power_of_two() && unit <= Self::SHORTEST_UNIT)
            .then_some(Self { count, unit })
    }

    pub fn parse(text: &str) -> Option<Self> {
        let (count, unit) = text.split_once('/')?;
        Self::new(count.trim().parse().ok()?, unit.trim().parse().ok()?)
    }

    pub fn bar(self) -> Ticks {
        Ticks::from(self.count) * TICKS_PER_WHOLE_NOTE / Ticks::from(self.unit)
    }

    /// How many times a foot taps in a bar: 6/8 has two.
    pub fn pulses(self) -> usize {
        let is_compound = self.unit >= 8 && self.count > 3 && self.count.is_multiple_of(3);
        usize::from(if is_compound { self.count / 3 } else { self.count })
    }
}

impl fmt::Display for TimeSignature {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.count, self.unit)
    }
}

/// Each mode with its signature on C, in sharps.
const MODES: [(&str, i32); 9] = [
    ("major", 0),
    ("minor", -3),
    ("dorian", -2),
    ("phrygian", -4),
    ("lydian", 1),
    ("mixolydian", -1),
    ("locrian", -5),
    ("ionian", 0),
    ("aeolian", -3),
];

/// A key changes no note. It is for the reader, and for exported files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeySignature {
    /// Sharps in the signature; flats are negative.
    pub fifths: i32,
    mode: (&'static str, i32),
}

impl KeySignature {
    pub const C_MAJOR: Self = Self { fifths: 0, mode: MODES[0] };

    pub fn of_signature(fifths: i32, is_minor: bool) -> Option<Self> {
        (-7..=7).contains(&fifths).then_some(Self { fifths, mode: MODES[usize::from(is_minor)] })
    }

    pub fn parse(text: &str) -> Option<Self> {
        let (tonic, mode) = Spelling::read(text)?;
        let name = match mode.trim() {
            "" | "M" | "maj" => "major",
            "m" | "min" => "minor",
            other => other,
        };
        let mode = MODES.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        // D# major is written as Eb major.
        let fifths = [0, -12, 12].into_iter().map(|turn| tonic.0 + mode.1 + turn).find(|fifths| fifths.abs() <= 7)?;
        Some(Self { fifths, mode })
    }

    /// A MIDI file knows only major and minor.
    pub fn is_minor(self) -> bool {
        matches!(self.mode(), "minor" | "aeolian")
    }

    pub fn mode(self) -> &'static str {
        self.mode.0
    }
}

impl fmt::Display for KeySignature {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", Spelling(self.fifths - self.mode.1), self.mode())
    }
}
