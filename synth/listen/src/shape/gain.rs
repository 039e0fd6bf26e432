//! Sets a patch's level without changing its tone.

use moondust_engine::{Param::*, Patch};

use super::limits::ControlLimits;
use crate::decibels::{db_gain, gain_db};
use crate::measure::level::LevelMeter;
use crate::{Audition, Error, Level};

/// The highest peak allowed. It leaves a margin for keys that were not tried.
pub(crate) const CEILING_DBFS: f32 = -0.3;
/// A compressor with these settings only adds its make-up gain.
pub(crate) const AMPLIFIER: [(moondust_engine::Param, f32); 5] = [
    (CompressorEnabled, 1.0),
    (CompressorType, 0.0),
    (CompressorRatio, 1.0),
    (CompressorMix, 1.0),
    (CompressorSoftClip, 0.0),
];

pub(crate) fn level_of(patch: &Patch, audition: &Audition) -> Result<Level, Error> {
    Ok(LevelMeter::of(&audition.render_with_tail(patch, patch[EnvRelease].min(10.0) + 1.0)?)?.0)
}

/// How much more the master volume can give.
pub(crate) fn master_reserve_db(patch: &Patch) -> f32 {
    gain_db(MasterVolume.range().1 / patch[MasterVolume])
}

/// The patch at another master volume. A limiter that is at work on `peak_dbfs` follows, so that only the level changes.
pub(super) fn with_master(patch: &Patch, master: f32, peak_dbfs: f32) -> Patch {
    let change_db = gain_db(master / patch[MasterVolume]);
    let is_limited = patch.is_on(LimiterEnabled) && peak_dbfs + change_db.max(0.0) > patch[LimiterCeiling] - 1.0;
    let ceiling_db = patch[LimiterCeiling] + if is_limited { change_db } else { 0.0 };
    patch.clone().with(MasterVolume, master).with(LimiterCeiling, ceiling_db)
}

/// Adds gain ahead of a master volume that is at its top. A compressor that was off comes in as a plain amplifier.
pub(crate) fn make_up(patch: &mut Patch, gain_db: f32) {
    if patch.inert(CompressorMakeup).is_some() {
        AMPLIFIER.into_iter().chain([(CompressorMakeup, 0.0)]).for_each(|(param, value)| patch.set(param, value));
    }
    patch.set(CompressorMakeup, patch[CompressorMakeup] + gain_db);
}

/// The patch as near to a loudness as it gets with its peaks at or under `ceiling_dbfs`, and its level then.
pub(super) fn at_loudness(
    patch: &Patch,
    (lufs, ceiling_dbfs): (f32, f32),
    audition: &Audition,
    limits: &ControlLimits,
) -> Result<(Patch, Level), Error> {
    let (mut patch, mut level) = (patch.clone(), level_of(patch, audition)?);
    for _ in 0..3 {
        let wanted_db = (lufs - level.integrated_lufs).min(ceiling_dbfs - level.peak_dbfs);
        if level.is_silent() || wanted_db.abs() < 0.15 && level.peak_dbfs <= ceiling_dbfs {
            break;
        }
        // Rounded down if the peaks are near, for their sake.
        let margin = if level.peak_dbfs + wanted_db > ceiling_dbfs - 0.5 { 0.005 } else { 0.0 };
        let master = MasterVolume.snap(patch[MasterVolume] * db_gain(wanted_db) - margin).max(0.01);
        let mut next = patch.clone().with(MasterVolume, master);
        let (mut boosted, lacking_db) = (next.clone(), wanted_db - master_reserve_db(&patch));
        make_up(&mut boosted, lacking_db);
        if lacking_db > 0.5 && limits.allows_change(&patch, &boosted) {
            next = boosted;
        }
        if next == patch || !limits.allows_change(&patch, &next) {
            break;
        }
        level = level_of(&next, audition)?;
        patch = next;
    }
    Ok((patch, level))
}
