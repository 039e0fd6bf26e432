//! The moves that a sound designer would try for each word. They only propose: rendering decides.

mod adjustment;
mod colour;
mod motion;
mod room;
mod tone;

use moondust_engine::{Param::*, Patch};

use self::adjustment::Adjustment;
use super::Word;
use super::measure::Measure;
use super::probe::KeyReading;

/// One musical move, of one control or of a few that belong together.
#[derive(Clone, Copy)]
pub(super) struct Lever {
    /// Such as "closing the filter". The report puts "by" before it.
    pub name: &'static str,
    /// 0 for the first thing to reach for, and about 1.5 for what changes the sound's nature.
    pub reluctance: f32,
    act: fn(&mut Adjustment),
}

const fn lever(reluctance: f32, name: &'static str, act: fn(&mut Adjustment)) -> Lever {
    Lever { name, reluctance, act }
}

/// What levers need to know of the sound to place a filter or a band.
#[derive(Clone, Copy)]
pub(super) struct Frequencies {
    centroid_hz: f32,
    lowest_hz: f32,
    key_hz: f32,
}

impl Frequencies {
    pub fn of(reading: &KeyReading, key: u8) -> Self {
        let key_hz = 440.0 * ((f32::from(key) - 69.0) / 12.0).exp2();
        Self { centroid_hz: reading[Measure::Brightness].exp2(), lowest_hz: reading.lowest_hz, key_hz }
    }
}

impl Lever {
    /// The patch with this lever pulled by 0 to 1. Whatever would have no effect is left as it was.
    pub fn pulled(&self, patch: &Patch, pull: f32, frequencies: Frequencies) -> Patch {
        let mut edit = Adjustment { patch: patch.clone(), pull, frequencies };
        (self.act)(&mut edit);
        let moved = edit.patch;
        let is_idle = |&param: &_| moved.inert(param).is_some() && patch.inert(param).is_some();
        moved.differences(patch).filter(is_idle).fold(moved.clone(), |kept, param| kept.with(param, patch[param]))
    }
}

/// In order of reluctance.
pub(super) fn of(word: Word) -> Vec<Lever> {
    let [falling, rising]: [&[Lever]; 2] = match word.measure {
        Measure::Brightness => [tone::DARKER, tone::BRIGHTER],
        Measure::Warmth => [tone::COLDER, tone::WARMER],
        Measure::Body => [tone::LESS_MUDDY, tone::FULLER],
        Measure::Bite => [tone::SMOOTHER, tone::MORE_BITE],
        Measure::Bass => [tone::THINNER, tone::MORE_BASS],
        Measure::Punch => [motion::SOFTER, motion::PUNCHIER],
        Measure::Wobble => [motion::STEADIER, motion::WOBBLIER],
        Measure::Length => [motion::SHORTER, motion::LONGER],
        Measure::Width => [room::NARROWER, room::WIDER],
        Measure::Space => [room::DRIER, room::MORE_SPACE],
        Measure::Dirt => [colour::CLEANER, colour::DIRTIER],
        Measure::Loudness => [&[], colour::LOUDER],
    };
    let mut levers = if word.rises { rising } else { falling }.to_vec();
    levers.sort_by(|first, second| first.reluctance.total_cmp(&second.reluctance));
    levers
}

/// Adds gain ahead of a master volume that is at its top. A compressor that was off comes in as a plain amplifier.
pub(super) fn make_up(patch: &mut Patch, gain_db: f32) {
    if patch.inert(CompressorMakeup).is_some() {
        let amplifier = [(CompressorEnabled, 1.0), (CompressorType, 0.0), (CompressorRatio, 1.0), (CompressorMix, 1.0)];
        for (param, value) in amplifier.into_iter().chain([(CompressorSoftClip, 0.0), (CompressorMakeup, 0.0)]) {
            patch.set(param, value);
        }
    }
    patch.set(CompressorMakeup, patch[CompressorMakeup] + gain_db);
}
