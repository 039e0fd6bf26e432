//! What the solver is asked for: measures to move, and measures to hold.

use super::measure::Measure::*;
use super::metric::{Metric, SoundPart};
use super::probe::TAP_S;
use super::reading::KeyReading;
use super::{Wish, Word};

/// A subtle amount may ask for less than the usual threshold, and then has to get this share of the way.
const LEAST_SHARE_OF_TARGET: f32 = 0.6;
/// A goal may be passed by this share of its size, or of the least audible change if that is more.
const MOST_OVERSHOOT_SHARE: f32 = 0.5;
/// A held measure may stray by this share of its audible threshold.
const HOLD_SHARE: f32 = 0.45;

pub(super) const NEEDS_HEADROOM: &str =
    "at this loudness its peaks would clip; add \"quieter\" to the words to make headroom";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum AimSize {
    /// In plain steps, to be met roughly on every key.
    Steps(f32),
    /// On the measure's own scale, to be met closely on the first key.
    Exact(f32),
}

/// One measure to move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Aim {
    pub metric: Metric,
    pub rises: bool,
    pub size: AimSize,
}

/// A measure that must not rise, or not fall, or neither.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Hold {
    pub metric: Metric,
    pub may_rise: bool,
    pub may_fall: bool,
}

impl From<Wish> for Aim {
    fn from(Wish { word, amount }: Wish) -> Self {
        Aim { metric: word.measure().into(), rises: word.rises, size: AimSize::Steps(amount) }
    }
}

impl Aim {
    pub fn sign(self) -> f32 {
        if self.rises { 1.0 } else { -1.0 }
    }

    /// The word that asks for this, if there is one.
    pub fn word(self) -> Option<Word> {
        let is_it = |word: &Word| (Metric::from(word.measure()), word.rises) == (self.metric, self.rises);
        Word::ALL.into_iter().find(is_it).filter(|_| !self.is_exact())
    }

    pub fn is_exact(self) -> bool {
        matches!(self.size, AimSize::Exact(_))
    }

    pub fn is_about_loudness(self) -> bool {
        self.metric.measure == Loudness
    }

    /// To narrow the lows is not to narrow everything, so the other end of the spectrum may not follow.
    pub fn hold_on_the_rest(self) -> Option<Hold> {
        let part = match (self.metric.measure, self.metric.part) {
            (Width, SoundPart::Lows) => SoundPart::Highs,
            (Width, SoundPart::Highs) => SoundPart::Lows,
            _ => return None,
        };
        Some(Hold { metric: Metric { part, ..self.metric }, may_rise: !self.rises, may_fall: self.rises })
    }

    /// Its size in plain steps.
    pub fn steps(self) -> f32 {
        match self.size {
            AimSize::Steps(steps) => steps,
            AimSize::Exact(size) => size / self.metric.measure.scale().step,
        }
    }

    /// How far a reading has moved the right way.
    pub fn change(self, original: &KeyReading, new: &KeyReading, gain_db: f32) -> f32 {
        let (Some(from), Some(to)) = (original.get(self.metric), new.get(self.metric)) else { return 0.0 };
        (to - from + if self.is_about_loudness() { gain_db } else { 0.0 }) * self.sign()
    }

    pub fn target(self, original: &KeyReading) -> f32 {
        match self.size {
            AimSize::Exact(size) => size,
            AimSize::Steps(steps) => {
                let target = self.metric.measure.target(original.value(self.metric), self.rises, steps);
                target.max(1.3 * steps.min(1.0) * self.usual_threshold(original))
            }
        }
    }

    pub fn usual_threshold(self, original: &KeyReading) -> f32 {
        self.metric.measure.threshold(original.value(self.metric), self.rises)
    }

    /// The least change that may be reported as one.
    pub fn threshold(self, original: &KeyReading) -> f32 {
        let usual = self.usual_threshold(original);
        let is_subtle = self.is_exact() || self.steps() < 1.0;
        if is_subtle { usual.min(LEAST_SHARE_OF_TARGET * self.target(original)) } else { usual }
    }

    /// How close to an exact size counts as met: a fifth of it, and never so much that the miss could be heard.
    pub fn tolerance(self, original: &KeyReading) -> f32 {
        (0.2 * self.target(original)).min(0.5 * self.metric.measure.scale().threshold)
    }

    /// Whether an exact size has been passed so far that the sound has got something else than was asked for.
    pub fn is_overshot(self, original: &KeyReading, new: &KeyReading, gain_db: f32) -> bool {
        let target = self.target(original);
        let allowance = MOST_OVERSHOOT_SHARE * target.max(self.metric.measure.scale().threshold);
        self.is_exact() && self.change(original, new, gain_db) > target + allowance
    }

    /// Why this cannot be expected to move a sound. These are the rules of eligibility: the solver still tries.
    pub fn lack_of_room(self, original: &KeyReading) -> Option<&'static str> {
        let (measure, value) = (self.metric.measure, original.value(self.metric));
        let headroom_db = -original.peak_dbfs;
        let (lacks, reason) = match (measure, self.rises) {
            _ if original.get(self.metric).is_none() => (true, self.why_unmeasurable()),
            (Warmth, _) => (value.abs() > 30.0, "it has next to nothing in either the highs or the body"),
            (Mud, _) => (value.abs() > 20.0, "it lies almost wholly inside or outside the low mids"),
            (Fullness, _) => (value.abs() > 20.0, "it is almost all body, or has none"),
            (Bite, false) => (value < -30.0, "it has no edge to smooth"),
            (BandShare | BandBalance, false) => (value < -36.0, "it has next to nothing in that band"),
            (BandShare, true) => (value > -1.0, "nearly all of it lies in that band already"),
            (Punch, true) if value > 15.0 => (true, "it is all strike already"),
            (Punch, true) => (headroom_db < 2.0, NEEDS_HEADROOM),
            (Loudness, true) => (headroom_db < 2.0, "its peaks are within 2 dB of full scale already"),
            (Punch, false) => (value < -15.0, "it fades in already"),
            (Bass, _) => (value.abs() > 20.0, "it is almost all low end, or has none"),
            (Width, true) => (value > -3.0, "it is fully wide already"),
            (Width, false) => (value < -20.0, "it is as good as mono already"),
            (Space, true) => (value > 3.0, "it is mostly ambience already"),
            (Space, false) => (value < -22.0, "it is dry already"),
            (Wobble, true) => (value > 8.0, "it wobbles about as much as it can"),
            (Wobble, false) => (value < 1.2, "it is steady already"),
            (StereoMovement | Tremolo | Vibrato | Sweep | Inharmonicity, false) => {
                (value < measure.scale().threshold, "it has next to none already")
            }
            (Length, false) => (value.exp2() < 1.4 * TAP_S, "it stops with the key already"),
            (Dirt, _) if value > 15.0 => (true, "it is all noise"),
            (Dirt, true) => (value > 6.0, "it is mostly distortion already"),
            (Dirt, false) => (value < -25.0, "it is clean already"),
            _ => (false, ""),
        };
        lacks.then_some(reason)
    }

    fn why_unmeasurable(self) -> &'static str {
        match (self.metric.measure, self.metric.part) {
            (ReverbTime, _) | (_, SoundPart::Reverb) => "it has no reverb; ask for \"some reverb\" first",
            (_, SoundPart::Delay) => "it has no delay; ask for \"some delay\" first",
            (Rate, _) => "it has no regular movement; ask for \"some wobble\" or \"some vibrato\" first",
            (measure, _) if measure.is_of_movement() => "it dies away too soon to wobble",
            (Pitch, _) => "it has no steady pitch",
            (Inharmonicity | Roughness, _) => "no partials stand out of it",
            _ => "that part of it is silent",
        }
    }
}

impl Hold {
    /// How far a reading has strayed in a forbidden direction, in multiples of what is allowed.
    pub fn strain(self, original: &KeyReading, new: &KeyReading) -> f32 {
        let (Some(from), Some(to)) = (original.get(self.metric), new.get(self.metric)) else { return 0.0 };
        let is_allowed = if to > from { self.may_rise } else { self.may_fall };
        if is_allowed { 0.0 } else { (to - from).abs() / (HOLD_SHARE * self.metric.measure.threshold(from, to > from)) }
    }

    pub fn forbids(self, rise: bool) -> bool {
        !if rise { self.may_rise } else { self.may_fall }
    }
}
