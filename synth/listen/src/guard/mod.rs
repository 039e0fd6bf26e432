//! Protects the musician's ears: finds changes that would be too loud on any key, before they are made.
//!
//! It knows no parameter's effect, and judges by rendering. Playing every key takes a few tenths of a second, so a
//! change that `screen` finds to be slight is let through without that, while there is room below the ceiling.

mod keyboard;
mod screen;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

use moondust_engine::Patch;
use moondust_score::note_name;

use crate::Audition;
use crate::decibels::FLOOR_DB;
use crate::report::units::tenths;
use keyboard::{KEYS, KeyLevel};
use screen::TestNotes;

const LARGEST_STEP_DB: f32 = 12.0;
const NEAR_FULL_SCALE_DBFS: f32 = -6.0;
const CEILING_DBFS: f32 = 12.0;
/// A smaller rise is rounding.
const LEAST_RISE_DB: f32 = 0.01;
/// The most that a change may add on the test notes and still count as slight.
const SLIGHT_RISE_DB: f32 = 6.0;
/// An estimated peak must stay this far below the ceiling.
const ESTIMATE_MARGIN_DB: f32 = 6.0;
const REMEMBERED_SOUNDS: usize = 64;

/// A change that adds over 12 dB and ends above -6 dBFS, or that raises a peak to above +12 dBFS.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LevelJump {
    /// The rise in the peak or in the loudest moment, whichever is more. Absent if it starts from silence.
    pub added_db: Option<f32>,
    pub peak_dbfs: f32,
    /// The loudest of the keys on which it happens.
    pub key: u8,
}

/// Reads as "would add 18.2 dB and peak at -1.0 dBFS on C2".
impl fmt::Display for LevelJump {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.added_db {
            Some(db) => write!(f, "would add {db:.1} dB")?,
            None => f.write_str("would start from silence")?,
        }
        write!(f, " and peak at {:+.1} dBFS on {}", tenths(self.peak_dbfs), note_name(self.key))
    }
}

/// A patch, and the gain between it and the speakers, such as a song's fader.
#[derive(Clone, Copy, Debug)]
pub struct Amplified<'a> {
    pub patch: &'a Patch,
    pub gain_db: f32,
}

/// Judges changes on every key from C1 to C7. It remembers the sounds that it has met, so keep one for a session.
#[derive(Default)]
pub struct LevelGuard {
    /// The one used last comes first.
    sounds: VecDeque<KnownSound>,
    /// Of the sound screened last, which the next change will most likely start from.
    test_notes: Option<TestNotes>,
}

struct KnownSound {
    patch: Patch,
    tempo_bpm: f64,
    /// On any key. Without `levels` it is an estimate that errs on the loud side.
    highest_peak_dbfs: f32,
    levels: Option<Arc<[KeyLevel]>>,
}

impl LevelGuard {
    /// What is too loud about going from `before` to `after`, if anything is. Of several sounds before, the loudest
    /// on each key counts. With none there is no step to judge, and only the ceiling applies.
    pub fn jump(&mut self, before: &[Amplified], after: Amplified, tempo_bpm: f64) -> Option<LevelJump> {
        if let [before] = before
            && self.is_harmless(*before, after, tempo_bpm)
        {
            return None;
        }
        let limit_dbfs = if before.is_empty() { CEILING_DBFS } else { NEAR_FULL_SCALE_DBFS };
        let levels = self.levels(after.patch, tempo_bpm);
        let levels = KEYS.zip(levels.iter().map(|level| level.amplified(after.gain_db)));
        let mut loud: Vec<(u8, KeyLevel)> = levels.filter(|(_, level)| level.peak_dbfs > limit_dbfs).collect();
        loud.sort_by(|(_, a), (_, b)| b.peak_dbfs.total_cmp(&a.peak_dbfs));
        loud.into_iter().find_map(|(key, new)| {
            let on_key = |sound: &Amplified| {
                self.levels(sound.patch, tempo_bpm)[usize::from(key - KEYS.start())].amplified(sound.gain_db)
            };
            judge(key, before.iter().map(on_key).fold(KeyLevel::SILENCE, KeyLevel::max), new)
        })
    }

    /// Measures a sound now if its next slight change would otherwise have to wait for that.
    pub fn prepare(&mut self, patch: &Patch, tempo_bpm: f64) {
        if self.known(patch, tempo_bpm).is_none_or(|known| !has_room(known.highest_peak_dbfs + SLIGHT_RISE_DB)) {
            self.levels(patch, tempo_bpm);
        }
    }

    /// Whether the change is safe for reasons that are quick to find.
    fn is_harmless(&mut self, before: Amplified, after: Amplified, tempo_bpm: f64) -> bool {
        let fader_db = after.gain_db - before.gain_db;
        if before.patch == after.patch {
            return fader_db <= 0.0;
        }
        let Some(peak_dbfs) = self.known(before.patch, tempo_bpm).map(|known| known.highest_peak_dbfs) else {
            return false;
        };
        let kept = self.test_notes.take().filter(|notes| notes.are_of(before.patch, tempo_bpm));
        let old = kept.unwrap_or_else(|| TestNotes::play(before.patch, tempo_bpm));
        let new = self.test_notes.insert(TestNotes::play(after.patch, tempo_bpm));
        let Some(rise_db) = new.rise_from(&old).filter(|rise_db| rise_db + fader_db <= SLIGHT_RISE_DB) else {
            return false;
        };
        let known = self.entry(after.patch, tempo_bpm);
        if known.levels.is_none() {
            known.highest_peak_dbfs = known.highest_peak_dbfs.min(peak_dbfs + rise_db);
        }
        has_room(known.highest_peak_dbfs + after.gain_db)
    }

    fn levels(&mut self, patch: &Patch, tempo_bpm: f64) -> Arc<[KeyLevel]> {
        let known = self.entry(patch, tempo_bpm);
        let levels = known.levels.get_or_insert_with(|| keyboard::levels(patch, tempo_bpm).into()).clone();
        known.highest_peak_dbfs = levels.iter().map(|level| level.peak_dbfs).fold(FLOOR_DB, f32::max);
        levels
    }

    fn known(&self, patch: &Patch, tempo_bpm: f64) -> Option<&KnownSound> {
        self.sounds.iter().find(|known| known.is(patch, tempo_bpm))
    }

    fn entry(&mut self, patch: &Patch, tempo_bpm: f64) -> &mut KnownSound {
        let place = self.sounds.iter().position(|known| known.is(patch, tempo_bpm));
        let new = || KnownSound { patch: patch.clone(), tempo_bpm, highest_peak_dbfs: f32::INFINITY, levels: None };
        let known = place.and_then(|place| self.sounds.remove(place)).unwrap_or_else(new);
        self.sounds.push_front(known);
        self.sounds.truncate(REMEMBERED_SOUNDS);
        &mut self.sounds[0]
    }
}

impl KnownSound {
    fn is(&self, patch: &Patch, tempo_bpm: f64) -> bool {
        self.tempo_bpm == tempo_bpm && self.patch == *patch
    }
}

fn has_room(estimated_peak_dbfs: f32) -> bool {
    estimated_peak_dbfs + ESTIMATE_MARGIN_DB <= CEILING_DBFS
}

fn judge(key: u8, old: KeyLevel, new: KeyLevel) -> Option<LevelJump> {
    let peaks = [(old.peak_dbfs, new.peak_dbfs), (old.early_peak_dbfs, new.early_peak_dbfs)];
    let rise_above = |limit_dbfs: f32| {
        peaks.iter().filter(|(_, new)| *new > limit_dbfs).map(|(old, new)| new - old).fold(f32::MIN, f32::max)
    };
    let added_db = rise_above(NEAR_FULL_SCALE_DBFS).max(new.loudest_rms_db - old.loudest_rms_db);
    let jump = LevelJump { added_db: (!old.is_silent()).then_some(added_db), peak_dbfs: new.peak_dbfs, key };
    (added_db > LARGEST_STEP_DB || rise_above(CEILING_DBFS) > LEAST_RISE_DB).then_some(jump)
}

/// Judges one change, at the audition's tempo. For several, a [`LevelGuard`] is quicker.
pub fn level_jump(before: &Patch, after: &Patch, audition: &Audition) -> Option<LevelJump> {
    let [before, after] = [before, after].map(|patch| Amplified { patch, gain_db: 0.0 });
    LevelGuard::default().jump(&[before], after, audition.tempo_bpm())
}
