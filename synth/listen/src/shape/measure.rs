//! The measures that words and goals are tied to, and how far each must move to be heard.

use crate::decibels::power_db;
use crate::report::units::{self, decibels, frequency, loudness, percent_change, time};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Measure {
    Brightness,
    Warmth,
    Mud,
    Bite,
    Punch,
    Bass,
    Width,
    Space,
    Wobble,
    Length,
    Dirt,
    Loudness,
    Fullness,
    BandShare,
    BandBalance,
    Rolloff,
    Spread,
    Flatness,
    Sharpness,
    Peak,
    Crest,
    PartLevel,
    Pitch,
    Inharmonicity,
    Roughness,
    Attack,
    Decay,
    Sustain,
    Tail,
    Ring,
    ReverbTime,
    Balance,
    StereoMovement,
    Rate,
    Tremolo,
    Vibrato,
    Sweep,
}

use Measure::*;

/// How a measure's values are kept. Equal steps sound about equal, so hertz, seconds and acum are kept in octaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MeasureUnit {
    Decibels,
    Lufs,
    LogHertz,
    LogSeconds,
    LogAcum,
    Cents,
    Semitones,
    Percent,
}

pub(super) struct MeasureScale {
    pub name: &'static str,
    pub definition: &'static str,
    pub unit: MeasureUnit,
    /// The least change that counts as audible.
    pub threshold: f32,
    /// The change that an amount of 1 aims at.
    pub step: f32,
}

/// Of a wobble that is already deep, this share has to be added or taken away.
const WOBBLE_SHARE: f32 = 0.25;
/// A step multiplies the wobble plus this offset by `WOBBLE_RATIO`, which takes a steady sound to 2 dB.
const WOBBLE_OFFSET_DB: f32 = 5.0;
const WOBBLE_RATIO: f32 = 1.4;
/// Towards nothing, a step is never more than this many plain ones.
const MOST_STEPS_DOWN: f32 = 2.0;

impl Measure {
    /// The measure of each pair of words, in the pairs' order.
    pub const OF_PAIRS: [Measure; 12] =
        [Brightness, Warmth, Mud, Bite, Punch, Bass, Width, Space, Wobble, Length, Dirt, Loudness];

    /// Those that a goal can name.
    #[rustfmt::skip]
    pub const NAMED: [Measure; 35] = [
        Loudness, Peak, Crest, Brightness, Rolloff, Spread, Flatness, Sharpness, BandShare, Warmth, Mud, Fullness, Bite,
        Bass, Dirt, Roughness, Inharmonicity, Pitch, Attack, Punch, Decay, Sustain, Tail, Length, Space, Ring,
        ReverbTime, Width, Balance, StereoMovement, Wobble, Rate, Tremolo, Vibrato, Sweep,
    ];

    #[rustfmt::skip]
    pub(super) fn scale(self) -> MeasureScale {
        use MeasureUnit::*;
        let (name, unit, threshold, step, definition) = match self {
            Brightness => ("centroid", LogHertz, 0.2345, 0.5, "the spectral centroid"),
            Warmth => ("warmth", Decibels, 2.0, 4.5, "the energy from 100 to 800 Hz against that above 2 kHz"),
            Mud => ("low mids", Decibels, 2.0, 4.0, "the energy from 200 to 500 Hz against the rest"),
            Bite => ("presence", Decibels, 2.0, 4.5, "the energy from 2 to 5 kHz against the rest"),
            Punch => ("punch", Decibels, 2.0, 4.5, "the first 50 ms of a note against the stretch from 100 to 400 ms"),
            Bass => ("low end", Decibels, 2.0, 4.5, "the energy below 200 Hz, or in the lowest partial if that is higher, against the rest"),
            Width => ("width", Decibels, 2.5, 5.5, "side against mid, with both channels equally loud"),
            Space => ("ambience", Decibels, 2.5, 5.5, "what rings on after a note is cut dead, against the note"),
            Wobble => ("wobble", Decibels, 0.7, 2.0, "the RMS swing of level, brightness and pitch in a held note"),
            Length => ("length", LogSeconds, 0.322, 0.75, "the time in which a tapped note spends 99 % of its energy"),
            Dirt => ("distortion", Decibels, 3.0, 6.0, "A-weighted distortion and noise, against the same patch with nothing driven"),
            Loudness => ("loudness", Lufs, 2.0, 4.0, "integrated loudness"),
            Fullness => ("fullness", Decibels, 2.0, 4.0, "the energy below 500 Hz, or in the lowest partial if that is higher, against the rest"),
            BandShare => ("band", Decibels, 2.0, 4.0, "the share of the energy from low_hz to high_hz"),
            BandBalance => ("band", Decibels, 2.0, 4.5, "the energy in a band against the rest"),
            Rolloff => ("rolloff", LogHertz, 0.25, 0.5, "the frequency with 85 % of the magnitude below it"),
            Spread => ("spread", LogHertz, 0.25, 0.5, "the standard deviation of frequency about the centroid"),
            Flatness => ("flatness", Decibels, 3.0, 6.0, "how like noise the spectrum is"),
            Sharpness => ("sharpness", LogAcum, 0.1, 0.22, "how piercing the sound is"),
            Peak => ("peak", Decibels, 1.0, 3.0, "the highest sample, against full scale"),
            Crest => ("crest", Decibels, 1.5, 3.0, "the peak over the RMS level"),
            PartLevel => ("level", Decibels, 2.0, 4.0, "a part's energy against the whole note's"),
            Pitch => ("pitch", LogHertz, 0.008, 1.0, "the rate at which the wave repeats"),
            Inharmonicity => ("inharmonicity", Percent, 8.0, 20.0, "the share of the partials that lies off the harmonic series"),
            Roughness => ("roughness", Decibels, 2.0, 4.5, "how much neighbouring partials beat against each other"),
            Attack => ("attack", LogSeconds, 0.4, 1.2, "the time from 10 to 90 % of the peak"),
            Decay => ("decay", LogSeconds, 0.4, 1.0, "the time from the peak to the held level, or to 20 dB down"),
            Sustain => ("sustain", Decibels, 2.0, 4.0, "the held level against the peak"),
            Tail => ("tail", LogSeconds, 0.322, 0.75, "the time from the end of a note to 60 dB down"),
            Ring => ("ring", Decibels, 1.0, 3.0, "the energy from 0.3 s after a held note's end, against the note's"),
            ReverbTime => ("reverb time", LogSeconds, 0.322, 0.75, "the time in which the reverb falls by 60 dB"),
            Balance => ("balance", Decibels, 1.5, 4.0, "right against left"),
            StereoMovement => ("stereo movement", Decibels, 0.5, 1.5, "the RMS swing of right against left"),
            Rate => ("rate", LogHertz, 0.2, 0.6, "how fast a held note wobbles"),
            Tremolo => ("tremolo", Decibels, 2.0, 5.0, "the swing of level, from trough to crest"),
            Vibrato => ("vibrato", Cents, 10.0, 30.0, "the swing of pitch, from trough to crest"),
            Sweep => ("sweep", Semitones, 2.0, 5.0, "the swing of brightness, from trough to crest"),
        };
        MeasureScale { name, definition, unit, threshold, step }
    }

    /// For what a sound can lack altogether: the values at which it starts to be heard, and at which it is plain.
    fn emergence(self) -> Option<(f32, f32)> {
        match self {
            Bite | BandBalance => Some((-35.0, -27.0)),
            Width => Some((-20.0, -10.0)),
            Space => Some((-22.0, -10.0)),
            Dirt => Some((-28.0, -16.0)),
            _ => None,
        }
    }

    /// The least audible change from `value`, as a size.
    pub(super) fn threshold(self, value: f32, rises: bool) -> f32 {
        let threshold = self.scale().threshold;
        match self.emergence() {
            _ if self == Wobble => threshold.max(WOBBLE_SHARE * value),
            Some((heard, _)) if rises => threshold.max(heard - value),
            _ => threshold,
        }
    }

    /// The power that is added to a measure that a sound can lack, so that one step leads from none to plain.
    fn floor_power(self) -> Option<f32> {
        self.emergence().map(|(_, plain)| power(plain) / (power(self.scale().step) - 1.0))
    }

    /// A value on a scale where each step is 1 in both directions, so that a word and its opposite cancel.
    pub(super) fn in_steps(self, value: f32) -> f32 {
        match self.floor_power() {
            _ if self == Wobble => (value + WOBBLE_OFFSET_DB).log(WOBBLE_RATIO),
            Some(floor) => power_db(power(value) + floor) / self.scale().step,
            None => value / self.scale().step,
        }
    }

    /// The change to aim at from `value`, as a size.
    pub(super) fn target(self, value: f32, rises: bool, amount: f32) -> f32 {
        let step = self.scale().step;
        let steps = self.in_steps(value) + if rises { amount } else { -amount };
        match self.floor_power() {
            _ if self == Wobble => ((WOBBLE_RATIO.powf(steps) - WOBBLE_OFFSET_DB).max(0.1 * value) - value).abs(),
            Some(floor) => {
                let change = (power_db((power(steps * step) - floor).max(0.0)) - value).abs();
                if rises { change } else { change.min(MOST_STEPS_DOWN * amount * step) }
            }
            None => amount * step,
        }
    }

    pub(super) fn is_tone(self) -> bool {
        self.is_height() || matches!(self, Warmth | Mud | Bite | Bass | Fullness | BandShare | BandBalance)
    }

    /// Whether it says how high in the spectrum a sound lies.
    pub(super) fn is_height(self) -> bool {
        matches!(self, Brightness | Rolloff | Spread | Sharpness)
    }

    pub(super) fn is_of_envelope(self) -> bool {
        matches!(self, Attack | Decay | Sustain | Tail)
    }

    pub(super) fn is_of_movement(self) -> bool {
        matches!(self, Wobble | Rate | Tremolo | Vibrato | Sweep | StereoMovement)
    }

    /// Whether moving the first is bound to move the second.
    pub(super) fn is_tied_to(self, other: Measure) -> bool {
        self.is_tone() && other.is_tone()
            || matches!(
                (self, other),
                (Space | Length | Ring | ReverbTime | Tail, Width | Punch)
                    | (Attack | Decay | Sustain | Crest, Punch)
                    | (StereoMovement | Balance, Width)
                    | (Dirt | Flatness | Roughness | Inharmonicity, Brightness | Warmth | Bite)
            )
    }

    pub(super) fn is_logarithmic(self) -> bool {
        matches!(self.scale().unit, MeasureUnit::LogHertz | MeasureUnit::LogSeconds | MeasureUnit::LogAcum)
    }

    /// A kept value in its real unit, such as "1.4 kHz".
    pub(super) fn show(self, value: f32) -> String {
        match self.scale().unit {
            _ if self == Width => units::width(value),
            MeasureUnit::Decibels => decibels(value),
            MeasureUnit::Lufs => loudness(value),
            MeasureUnit::LogHertz => frequency(value.exp2()),
            MeasureUnit::LogSeconds => time(value.exp2()),
            MeasureUnit::LogAcum => format!("{:.2} acum", value.exp2()),
            MeasureUnit::Cents => units::cents(value),
            MeasureUnit::Semitones => format!("{value:.1} st"),
            MeasureUnit::Percent => units::share(value / 100.0),
        }
    }

    /// "2 kHz -> 1.4 kHz (-30 %)".
    pub(super) fn show_change(self, before: f32, after: f32) -> String {
        let share = self.is_logarithmic().then(|| format!(" ({})", percent_change(before.exp2(), after.exp2())));
        format!("{} -> {}{}", self.show(before), self.show(after), share.unwrap_or_default())
    }
}

fn power(db: f32) -> f32 {
    10f32.powf(db / 10.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_up_and_a_step_down_cancel() {
        for (measure, value) in [(Brightness, 10.0), (Space, -16.0), (Space, 0.0), (Width, -12.0), (Wobble, 3.0)] {
            let raised = value + measure.target(value, true, 1.0);
            assert!((raised - measure.target(raised, false, 1.0) - value).abs() < 0.01, "{measure:?} from {value}");
        }
    }

    #[test]
    fn one_step_leads_from_none_to_plain() {
        assert!((Space.target(-60.0, true, 1.0) - 50.0).abs() < 0.01);
    }
}
