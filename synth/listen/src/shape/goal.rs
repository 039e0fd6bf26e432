//! What a wish asks of one sound, and whether the sound has room for it.

use super::measure::Measure::*;
use super::probe::{KeyReading, TAP_S};
use super::{Wish, Word};

/// A subtle amount may ask for less than the usual threshold, and then has to get this share of the way.
const LEAST_SHARE_OF_TARGET: f32 = 0.6;

pub(super) const NEEDS_HEADROOM: &str =
    "at this loudness its peaks would clip; add \"quieter\" to the words to make headroom";

impl Wish {
    /// How far a reading has moved the right way.
    pub(super) fn change(self, original: &KeyReading, new: &KeyReading, gain_db: f32) -> f32 {
        let Word { measure, rises } = self.word;
        let (Some(from), Some(to)) = (original.get(measure), new.get(measure)) else { return 0.0 };
        (to - from + if measure == Loudness { gain_db } else { 0.0 }) * if rises { 1.0 } else { -1.0 }
    }

    pub(super) fn target(self, original: &KeyReading) -> f32 {
        let target = self.word.measure.target(original[self.word.measure], self.word.rises, self.amount);
        target.max(1.3 * self.amount.min(1.0) * self.word.threshold(original))
    }

    /// The least change that may be reported as one.
    pub(super) fn threshold(self, original: &KeyReading) -> f32 {
        let usual = self.word.threshold(original);
        if self.amount < 1.0 { usual.min(LEAST_SHARE_OF_TARGET * self.target(original)) } else { usual }
    }
}

impl Word {
    pub(super) fn threshold(self, original: &KeyReading) -> f32 {
        self.measure.threshold(original[self.measure], self.rises)
    }

    /// Why this word cannot be expected to move a sound. These are the rules of eligibility: the solver still tries.
    pub(super) fn lack_of_room(self, original: &KeyReading) -> Option<&'static str> {
        let value = original[self.measure];
        let headroom_db = -original.peak_dbfs;
        let (lacks, reason) = match (self.measure, self.rises) {
            (Warmth, _) => (value.abs() > 30.0, "it has next to nothing in either the highs or the body"),
            (Body, _) => (value.abs() > 20.0, "it lies almost wholly inside or outside the low mids"),
            (Bite, false) => (value < -30.0, "it has no edge to smooth"),
            (Punch, true) if value > 15.0 => (true, "it is all strike already"),
            (Punch, true) => (headroom_db < 2.0, NEEDS_HEADROOM),
            (Loudness, true) => (headroom_db < 2.0, "its peaks are within 2 dB of full scale already"),
            (Punch, false) => (value < -15.0, "it fades in already"),
            (Bass, _) => (value.abs() > 20.0, "it is almost all low end, or has none"),
            (Width, true) => (value > -3.0, "it is fully wide already"),
            (Width, false) => (value < -20.0, "it is as good as mono already"),
            (Space, true) => (value > 3.0, "it is mostly ambience already"),
            (Space, false) => (value < -22.0, "it is dry already"),
            (Wobble, _) if original.get(Wobble).is_none() => (true, "it dies away too soon to wobble"),
            (Wobble, true) => (value > 8.0, "it wobbles about as much as it can"),
            (Wobble, false) => (value < 1.2, "it is steady already"),
            (Length, false) => (value.exp2() < 1.4 * TAP_S, "it stops with the key already"),
            (Dirt, _) if value > 15.0 => (true, "it is all noise"),
            (Dirt, true) => (value > 6.0, "it is mostly distortion already"),
            (Dirt, false) => (value < -25.0, "it is clean already"),
            _ => (false, ""),
        };
        lacks.then_some(reason)
    }
}
