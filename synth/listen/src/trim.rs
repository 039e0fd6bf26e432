//! Bringing a patch to a loudness without changing its tone.

use moondust_engine::{Param::*, Patch};

use crate::decibels::db_gain;
use crate::measure::level::LevelMeter;
use crate::shape::gain::{CEILING_DBFS, make_up, master_reserve_db};
use crate::shape::limits::ControlLimits;
use crate::{Audition, Error, Level};

/// Nearer than this, a further step would only be clutter among the changes.
const CLOSE_ENOUGH_DB: f32 = 0.15;
/// A smaller lack of gain is not worth a compressor or a limiter.
const WORTH_A_STAGE_DB: f32 = 0.6;
const MOST_STEPS: usize = 6;

/// A change of level.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Trim {
    pub gain_db: f32,
    /// The limiter is switched on, to hold the peaks that the gain would clip.
    pub limits_peaks: bool,
}

/// The level that a patch should have.
#[derive(Clone, Copy)]
pub(crate) struct LevelGoal {
    pub lufs: f32,
    pub ceiling_dbfs: f32,
    /// Otherwise the patch stays too quiet where its peaks leave no room.
    pub may_limit: bool,
}

/// As `listen` reports it, but for the true peak.
pub(crate) fn level_on(audition: &Audition, patch: &Patch) -> Result<Level, Error> {
    Ok(LevelMeter::of(&audition.render(patch)?)?.0)
}

impl Trim {
    /// The trim that comes nearest to the goal. `level` is the patch's own.
    pub fn towards(
        goal: LevelGoal,
        (patch, mut level): (&Patch, Level),
        audition: &Audition,
        limits: &ControlLimits,
    ) -> Result<Self, Error> {
        let (mut trim, mut trimmed) = (Self::default(), patch.clone());
        for _ in 0..MOST_STEPS {
            let (lacking_db, headroom_db) = (goal.lufs - level.integrated_lufs, goal.ceiling_dbfs - level.peak_dbfs);
            if level.is_silent() || lacking_db.abs() < CLOSE_ENOUGH_DB && headroom_db >= 0.0 {
                break;
            }
            let needs_limiter = lacking_db > headroom_db + WORTH_A_STAGE_DB;
            trim.limits_peaks |= needs_limiter && goal.may_limit && limits.allows(LimiterEnabled);
            let is_limited = trim.limits_peaks || patch.is_on(LimiterEnabled);
            trim.gain_db += if is_limited { lacking_db } else { lacking_db.min(headroom_db) };
            let next = trim.applied(patch, limits);
            // The master volume alone drives nothing, so its effect is known without another render.
            if next == trimmed || !is_limited && patch.differences(&next).eq([MasterVolume]) && trimmed == *patch {
                break;
            }
            level = level_on(audition, &next)?;
            trimmed = next;
        }
        Ok(trim)
    }

    /// The master volume does what it can, and the compressor's make-up gain the rest.
    pub fn applied(self, patch: &Patch, limits: &ControlLimits) -> Patch {
        let mut trimmed = patch.clone();
        if self.limits_peaks {
            let own_ceiling_dbfs = if patch.is_on(LimiterEnabled) { patch[LimiterCeiling] } else { 0.0 };
            trimmed = trimmed.with(LimiterEnabled, 1.0).with(LimiterCeiling, own_ceiling_dbfs.min(CEILING_DBFS));
        }
        if self.gain_db == 0.0 || patch[MasterVolume] == 0.0 || !limits.allows(MasterVolume) {
            return trimmed;
        }
        // Rounded down, for the peaks' sake.
        trimmed.set(MasterVolume, (patch[MasterVolume] * db_gain(self.gain_db) - 0.004).max(0.01));
        let (mut boosted, lacking_db) = (trimmed.clone(), self.gain_db - master_reserve_db(patch));
        make_up(&mut boosted, lacking_db);
        if lacking_db > WORTH_A_STAGE_DB && limits.allows_change(patch, &boosted) { boosted } else { trimmed }
    }

    /// Part of the way to another trim.
    pub fn between(self, other: Self, share: f32) -> Self {
        Self {
            gain_db: self.gain_db + share * (other.gain_db - self.gain_db),
            limits_peaks: self.limits_peaks || other.limits_peaks,
        }
    }
}
