//! The twelve measures that words are tied to, and how far each must move to be heard.

use crate::report::units::{decibels, frequency, loudness, percent_change, time, width};

/// Each is read on a scale where equal steps sound about equal: octaves for brightness and length, otherwise dB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Measure {
    Brightness,
    Warmth,
    Body,
    Bite,
    Punch,
    Bass,
    Width,
    Space,
    Wobble,
    Length,
    Dirt,
    Loudness,
}

use Measure::*;

pub(super) struct MeasureScale {
    pub name: &'static str,
    pub definition: &'static str,
    /// The least change that counts as audible.
    pub threshold: f32,
    /// The change that an amount of 1 aims at.
    pub step: f32,
    /// For a measure that a sound can lack altogether: the values at which it starts to be heard, and is plain.
    pub emerges: Option<(f32, f32)>,
}

/// Of a wobble that is already deep, this share has to be added or taken away.
const WOBBLE_SHARE: f32 = 0.25;

impl Measure {
    pub const ALL: [Measure; 12] =
        [Brightness, Warmth, Body, Bite, Punch, Bass, Width, Space, Wobble, Length, Dirt, Loudness];

    #[rustfmt::skip]
    pub(super) fn scale(self) -> MeasureScale {
        let (name, threshold, step, emerges, definition) = match self {
            Brightness => ("centroid", 0.2345, 0.5, None, "the spectral centroid"),
            Warmth => ("warmth", 2.0, 4.5, None, "the energy from 100 to 800 Hz against that above 2 kHz"),
            Body => ("low mids", 2.0, 4.0, None, "the energy from 200 to 500 Hz against the rest"),
            Bite => ("presence", 2.0, 4.5, Some((-35.0, -27.0)), "the energy from 2 to 5 kHz against the rest"),
            Punch => ("punch", 2.0, 4.5, None, "the first 50 ms of a note against the stretch from 100 to 400 ms"),
            Bass => ("low end", 2.0, 4.5, None, "the energy below 200 Hz, or in the lowest partial if that is higher, against the rest"),
            Width => ("width", 2.5, 5.5, Some((-20.0, -10.0)), "side against mid, with both channels equally loud"),
            Space => ("ambience", 2.5, 5.5, Some((-22.0, -10.0)), "what rings on after a note is cut dead, against the note"),
            Wobble => ("wobble", 0.7, 2.0, None, "the RMS swing of level, brightness and pitch in a held note"),
            Length => ("length", 0.322, 0.75, None, "the time in which a tapped note spends 99 % of its energy"),
            Dirt => ("distortion", 3.0, 6.0, Some((-28.0, -16.0)), "A-weighted distortion and noise, against the same patch with nothing driven"),
            Loudness => ("loudness", 2.0, 4.0, None, "integrated loudness"),
        };
        MeasureScale { name, definition, threshold, step, emerges }
    }

    /// The least audible change from `value`, as a size.
    pub(super) fn threshold(self, value: f32, rises: bool) -> f32 {
        match self.scale() {
            MeasureScale { threshold, .. } if self == Wobble => threshold.max(WOBBLE_SHARE * value),
            MeasureScale { threshold, emerges: Some((heard, _)), .. } if rises => threshold.max(heard - value),
            MeasureScale { threshold, .. } => threshold,
        }
    }

    /// The change to aim at from `value`, as a size.
    pub(super) fn target(self, value: f32, rises: bool, amount: f32) -> f32 {
        match self.scale() {
            MeasureScale { step, .. } if self == Wobble && rises => amount * step.max(2.0 * WOBBLE_SHARE * value),
            _ if self == Wobble => (value * (1.0 - 0.4f32.powf(amount))).max(amount.min(1.0) * value.min(1.0)),
            MeasureScale { step, emerges: Some((heard, plain)), .. } if rises => {
                (amount * step).max((plain + (amount - 1.0) * step).max(heard + 1.0) - value)
            }
            MeasureScale { step, .. } => amount * step,
        }
    }

    pub(super) fn is_tone(self) -> bool {
        matches!(self, Brightness | Warmth | Body | Bite | Bass)
    }

    /// Whether moving one of the two is bound to move the other.
    pub(super) fn is_tied_to(self, other: Measure) -> bool {
        self.is_tone() && other.is_tone()
            || matches!((self, other), (Space | Length, Width | Punch) | (Dirt, Brightness | Warmth | Bite))
    }

    /// "centroid 2 kHz -> 1.4 kHz (-30 %)".
    pub(super) fn show_change(self, before: f32, after: f32) -> String {
        let name = self.scale().name;
        let show = match self {
            Brightness => frequency,
            Length => time,
            Width => width,
            Loudness => loudness,
            _ => decibels,
        };
        if matches!(self, Brightness | Length) {
            let (before, after) = (before.exp2(), after.exp2());
            return format!("{name} {} -> {} ({})", show(before), show(after), percent_change(before, after));
        }
        format!("{name} {} -> {}", show(before), show(after))
    }
}
