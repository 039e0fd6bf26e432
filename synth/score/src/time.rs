//! Musical time, and its translation to seconds.

use std::ops::RangeInclusive;

use moondust_engine::Transport;

/// Musical time is kept in whole ticks, so that triplets add up to exact bars.
pub type Ticks = i64;

/// A beat is a quarter note. The usual resolutions of MIDI files (96 to 1,024) all divide this one.
pub const TICKS_PER_BEAT: Ticks = 15_360;
pub const TICKS_PER_WHOLE_NOTE: Ticks = 4 * TICKS_PER_BEAT;

/// The tempos that patterns accept.
pub const TEMPO_RANGE_BPM: RangeInclusive<f64> = 10.0..=999.0;
pub const DEFAULT_TEMPO_BPM: f64 = 120.0;

pub fn to_beats(ticks: Ticks) -> f64 {
    ticks as f64 / TICKS_PER_BEAT as f64
}

pub fn to_ticks(beats: f64) -> Ticks {
    (beats * TICKS_PER_BEAT as f64).round() as Ticks
}

/// The resolution of the MIDI files that most DAWs write.
pub const DAW_TICKS_PER_BEAT: Ticks = 960;

/// Swing and gates are rounded like this, so that a song written on a grid exports at a familiar resolution.
pub fn rounded_for_daws(ticks: f64) -> Ticks {
    const DAW_TICK: Ticks = TICKS_PER_BEAT / DAW_TICKS_PER_BEAT;
    (ticks / DAW_TICK as f64).round() as Ticks * DAW_TICK
}

/// The shortest decimal number of beats that reads back as exactly `ticks`.
pub fn show_beats(ticks: Ticks) -> String {
    let beats = to_beats(ticks);
    (0..5)
        .map(|places| format!("{beats:.places$}"))
        .find(|text| text.parse().is_ok_and(|shown| to_ticks(shown) == ticks))
        .unwrap_or_else(|| format!("{beats:.5}"))
}

/// The tempo from one moment on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TempoChange {
    pub at_s: f64,
    pub beat: f64,
    pub bpm: f64,
}

/// A tempo that may change in steps. The first change is at beat 0.
#[derive(Clone, Debug, PartialEq)]
pub struct TempoMap {
    changes: Vec<TempoChange>,
}

impl TempoMap {
    pub(crate) fn constant(bpm: f64) -> Self {
        Self { changes: vec![TempoChange { at_s: 0.0, beat: 0.0, bpm }] }
    }

    /// Changes must be added in order. Of several on one beat, the last counts.
    pub(crate) fn change(&mut self, beat: f64, bpm: f64) {
        let at_s = self.seconds_at(beat);
        match self.changes.last_mut() {
            Some(last) if last.beat >= beat => last.bpm = bpm,
            Some(last) if last.bpm == bpm => {}
            _ => self.changes.push(TempoChange { at_s, beat, bpm }),
        }
    }

    pub fn changes(&self) -> &[TempoChange] {
        &self.changes
    }

    pub(crate) fn seconds_at(&self, beat: f64) -> f64 {
        let change = self.last_change(|change| change.beat <= beat);
        change.at_s + (beat - change.beat) * 60.0 / change.bpm
    }

    /// A playing transport at that time.
    pub fn transport_at(&self, seconds: f64) -> Transport {
        let change = self.last_change(|change| change.at_s <= seconds);
        let position_beats = change.beat + (seconds - change.at_s) * change.bpm / 60.0;
        Transport { tempo_bpm: change.bpm, position_beats, playing: true }
    }

    fn last_change(&self, has_happened: impl Fn(&TempoChange) -> bool) -> TempoChange {
        self.changes[self.changes.partition_point(has_happened).saturating_sub(1)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seconds_and_beats_agree_across_a_change() {
        let mut tempo = TempoMap::constant(120.0);
        tempo.change(4.0, 60.0);
        assert_eq!(tempo.seconds_at(6.0), 4.0);
        let transport = tempo.transport_at(4.0);
        assert_eq!((transport.position_beats, transport.tempo_bpm), (6.0, 60.0));
    }

    #[test]
    fn shown_beats_read_back_exactly() {
        assert_eq!(show_beats(TICKS_PER_BEAT * 5 / 2), "2.5");
        for ticks in 0..TICKS_PER_BEAT {
            assert_eq!(to_ticks(show_beats(ticks).parse().unwrap()), ticks);
        }
    }
}
