//! Protects the musician's ears: finds changes that would be too loud on any key, before they are made.
//!
//! It knows no parameter's effect, and judges by rendering. Playing every key takes a few tenths of a second, so a
//! change that `screen` finds to be slight is let through without that, while there is room below the ceiling.

mod keyboard;
mod performance;
mod screen;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, VecDeque};
use std::fmt;

use moondust_engine::menus::{Menu, RouteSource};
use moondust_engine::{Param, Patch, Tuning};
use moondust_score::note_name;

use crate::Audition;
use crate::decibels::FLOOR_DB;
use crate::report::units::tenths;
use keyboard::{KEYS, KeyLevel, first_keys};
use performance::{Performance, WayToPlay, hurried, ways_to_play};
use screen::Screen;

const LARGEST_STEP_DB: f32 = 12.0;
const NEAR_FULL_SCALE_DBFS: f32 = -6.0;
const CEILING_DBFS: f32 = 12.0;
/// A smaller rise is rounding.
const LEAST_RISE_DB: f32 = 0.01;
/// The most that a change may add in any band of the test notes and still count as slight.
const SLIGHT_RISE_DB: f32 = 9.0;
/// An estimated peak must stay this far below the ceiling.
const ESTIMATE_MARGIN_DB: f32 = 6.0;
/// A semitone away, the narrowest bell of the equalizer falls short of its peak by less than this, up to 14 dB of gain.
const NEXT_KEY_MARGIN_DB: f32 = 8.0;
const REMEMBERED_SOUNDS: usize = 128;

/// A change that adds over 12 dB and ends above -6 dBFS, or that raises a peak to above +12 dBFS.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LevelJump {
    /// The rise in the peak or in the loudest moment, whichever is more. Absent if it starts from silence.
    pub added_db: Option<f32>,
    pub peak_dbfs: f32,
    /// The loudest of the keys on which it happens.
    pub key: u8,
    /// Set if it takes a controller at its top. Of several, the first.
    pub raised: Option<RouteSource>,
}

/// Reads as "would add 18.2 dB and peak at -1.0 dBFS on C2".
impl fmt::Display for LevelJump {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.added_db {
            Some(db) => write!(f, "would add {db:.1} dB")?,
            None => f.write_str("would start from silence")?,
        }
        write!(f, " and peak at {:+.1} dBFS on {}", tenths(self.peak_dbfs), note_name(self.key))?;
        self.raised.map_or(Ok(()), |source| write!(f, " with full {}", source.label()))
    }
}

/// A patch as it reaches the speakers.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Amplified<'a> {
    pub patch: &'a Patch,
    /// Such as a song's fader.
    pub gain_db: f32,
    /// `None` is equal temperament.
    pub tuning: Option<&'a Tuning>,
}

impl<'a> Amplified<'a> {
    pub fn new(patch: &'a Patch) -> Self {
        Self { patch, gain_db: 0.0, tuning: None }
    }

    #[must_use]
    pub fn with_gain(self, gain_db: f32) -> Self {
        Self { gain_db, ..self }
    }

    #[must_use]
    pub fn with_tuning(self, tuning: Option<&'a Tuning>) -> Self {
        Self { tuning, ..self }
    }

    fn played(&self, tempo_bpm: f64, way: &WayToPlay) -> Performance {
        let tuning = self.tuning.copied().unwrap_or_default();
        let patch = if way.is_hurried { hurried(self.patch) } else { self.patch.clone() };
        Performance { patch, tuning, tempo_bpm, raised: way.raised.clone() }
    }
}

/// Judges changes on every key from C1 to C7. It remembers the sounds that it has met, so keep one for a session.
#[derive(Default)]
pub struct LevelGuard {
    /// The one used last comes first.
    sounds: VecDeque<KnownSound>,
    screen: Screen,
}

struct KnownSound {
    performance: Performance,
    /// On any key. Until the sound is measured it is an estimate that errs on the loud side.
    highest_peak_dbfs: f32,
    /// Of the keys that have been played.
    levels: BTreeMap<u8, KeyLevel>,
}

impl KnownSound {
    fn is_measured(&self) -> bool {
        first_keys(&self.performance).iter().all(|key| self.levels.contains_key(key))
    }
}

/// The gain is in dB.
type PerformanceAndGain = (Performance, f32);

impl LevelGuard {
    /// What is too loud about going from `before` to `after`, if anything is. Of several sounds before, the loudest
    /// on each key counts. With none there is no step to judge, and only the ceiling applies.
    pub fn jump(&mut self, before: &[Amplified], after: Amplified, tempo_bpm: f64) -> Option<LevelJump> {
        let ways = ways_to_play(before.iter().chain([&after]).map(|sound| sound.patch));
        let heard = |sound: &Amplified, way: &WayToPlay| (sound.played(tempo_bpm, way), sound.gain_db);
        if let [before] = before
            && before.patch.routes().eq(after.patch.routes())
            && self.is_harmless(&Vec::from_iter(ways.iter().map(|way| [heard(before, way), heard(&after, way)])))
        {
            return None;
        }
        ways.iter().find_map(|way| {
            let before: Vec<PerformanceAndGain> = before.iter().map(|sound| heard(sound, way)).collect();
            let jump = self.jump_as_played(&before, &heard(&after, way))?;
            Some(LevelJump { raised: way.raised.first().copied(), ..jump })
        })
    }

    /// Measures a sound now if its next slight change would otherwise have to wait for that.
    pub fn prepare(&mut self, sound: Amplified, tempo_bpm: f64) {
        for way in ways_to_play([sound.patch].into_iter()) {
            let performance = sound.played(tempo_bpm, &way);
            let next_peak_dbfs = self.entry(&performance).highest_peak_dbfs + SLIGHT_RISE_DB;
            if !has_room(&performance, next_peak_dbfs, sound.gain_db) {
                self.levels(&performance, &first_keys(&performance));
            }
        }
    }

    fn jump_as_played(&mut self, before: &[PerformanceAndGain], after: &PerformanceAndGain) -> Option<LevelJump> {
        if matches!(before, [before] if self.is_harmless(&[[before.clone(), after.clone()]])) {
            return None;
        }
        let mut keys = first_keys(&after.0);
        if keys.len() < KEYS.len() {
            let near_a_limit = self.jumps(before, &(after.0.clone(), after.1 + NEXT_KEY_MARGIN_DB), &keys);
            let around = near_a_limit.iter().flat_map(|jump| jump.key - 1..=jump.key + 1);
            keys = around.filter(|key| KEYS.contains(key)).collect();
        }
        self.jumps(before, after, &keys).into_iter().min_by(|a, b| b.peak_dbfs.total_cmp(&a.peak_dbfs))
    }

    /// The sounds before are played only on the keys where the new one is loud.
    fn jumps(&mut self, before: &[PerformanceAndGain], after: &PerformanceAndGain, keys: &[u8]) -> Vec<LevelJump> {
        let limit_dbfs = if before.is_empty() { CEILING_DBFS } else { NEAR_FULL_SCALE_DBFS };
        let new = self.levels(&after.0, keys).into_iter().map(|level| level.amplified(after.1));
        let (keys, new): (Vec<u8>, Vec<KeyLevel>) =
            keys.iter().copied().zip(new).filter(|(_, level)| level.peak_dbfs > limit_dbfs).unzip();
        let mut old = vec![KeyLevel::SILENCE; keys.len()];
        for (sound, gain_db) in before {
            for (loudest, level) in old.iter_mut().zip(self.levels(sound, &keys)) {
                *loudest = loudest.max(level.amplified(*gain_db));
            }
        }
        keys.into_iter().zip(old).zip(new).filter_map(|((key, old), new)| judge(key, old, new)).collect()
    }

    /// Whether a change is safe for reasons that are quick to find. It is given as before and after, for each way to
    /// play. The first way has every controller at rest and the last has them all raised, so those two stand for all.
    fn is_harmless(&mut self, ways: &[[PerformanceAndGain; 2]]) -> bool {
        let [(before, old_gain_db), (after, gain_db)] = &ways[0];
        let fader_db = gain_db - old_gain_db;
        if ways.iter().all(|[before, after]| before.0 == after.0) {
            return fader_db <= 0.0;
        }
        let peaks_dbfs: Vec<f32> = ways.iter().map(|[before, _]| self.entry(&before.0).highest_peak_dbfs).collect();
        // Another scale can move keys that the test notes do not play.
        if before.tuning != after.tuning || peaks_dbfs.iter().any(|&peak_dbfs| !has_room(after, peak_dbfs, *gain_db)) {
            return false;
        }
        let outermost = [&ways[0]].into_iter().chain(ways[1..].last());
        let outermost: Vec<_> = outermost.map(|way| way.each_ref().map(|(performance, _)| performance)).collect();
        let Some(rises_db) = self.screen.rises_db(&outermost) else { return false };
        if rises_db.iter().any(|rise_db| rise_db + fader_db > SLIGHT_RISE_DB) {
            return false;
        }
        let rises_db =
            [rises_db[0]].into_iter().chain(std::iter::repeat(rises_db[0].max(rises_db[rises_db.len() - 1])));
        ways.iter().zip(peaks_dbfs).zip(rises_db).all(|(([_, (after, _)], peak_dbfs), rise_db)| {
            let known = self.entry(after);
            if !known.is_measured() {
                known.highest_peak_dbfs = known.highest_peak_dbfs.min(peak_dbfs + rise_db);
            }
            has_room(after, known.highest_peak_dbfs, *gain_db)
        })
    }

    fn levels(&mut self, performance: &Performance, keys: &[u8]) -> Vec<KeyLevel> {
        let known = self.entry(performance);
        let unplayed: Vec<u8> = keys.iter().copied().filter(|key| !known.levels.contains_key(key)).collect();
        known.levels.extend(unplayed.iter().copied().zip(keyboard::levels(performance, &unplayed)));
        if known.is_measured() {
            known.highest_peak_dbfs = known.levels.values().map(|level| level.peak_dbfs).fold(FLOOR_DB, f32::max);
        }
        keys.iter().map(|key| known.levels[key]).collect()
    }

    /// What is known of a sound, which may be nothing.
    fn entry(&mut self, performance: &Performance) -> &mut KnownSound {
        let place = self.sounds.iter().position(|known| known.performance == *performance);
        let new = || KnownSound {
            performance: performance.clone(),
            highest_peak_dbfs: f32::INFINITY,
            levels: BTreeMap::new(),
        };
        let known = place.and_then(|place| self.sounds.remove(place)).unwrap_or_else(new);
        self.sounds.push_front(known);
        self.sounds.truncate(REMEMBERED_SOUNDS);
        &mut self.sounds[0]
    }
}

/// Whether a sound is sure to stay under the ceiling. One with a limiter needs no estimate for that.
fn has_room(Performance { patch, .. }: &Performance, estimated_peak_dbfs: f32, gain_db: f32) -> bool {
    let limit_dbfs = if patch.is_on(Param::LimiterEnabled) { patch[Param::LimiterCeiling] } else { f32::INFINITY };
    limit_dbfs.min(estimated_peak_dbfs + ESTIMATE_MARGIN_DB) + gain_db <= CEILING_DBFS
}

fn judge(key: u8, old: KeyLevel, new: KeyLevel) -> Option<LevelJump> {
    let peaks = [(old.peak_dbfs, new.peak_dbfs), (old.early_peak_dbfs, new.early_peak_dbfs)];
    let rise_above = |limit_dbfs: f32| {
        peaks.iter().filter(|(_, new)| *new > limit_dbfs).map(|(old, new)| new - old).fold(f32::MIN, f32::max)
    };
    let added_db = rise_above(NEAR_FULL_SCALE_DBFS).max(new.loudest_rms_db - old.loudest_rms_db);
    let jump =
        LevelJump { added_db: (!old.is_silent()).then_some(added_db), peak_dbfs: new.peak_dbfs, key, raised: None };
    (added_db > LARGEST_STEP_DB || rise_above(CEILING_DBFS) > LEAST_RISE_DB).then_some(jump)
}

/// Judges one change, at the audition's tempo. For several, a [`LevelGuard`] is quicker.
pub fn level_jump(before: &Patch, after: &Patch, audition: &Audition) -> Option<LevelJump> {
    let [before, after] = [before, after].map(Amplified::new);
    LevelGuard::default().jump(&[before], after, audition.tempo_bpm())
}
