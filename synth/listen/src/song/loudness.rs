//! Finding the gain that brings a mix to a loudness.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::limiter::MasterLimiter;
use super::mixer::{BlockSink, StereoBlock};
use super::sinks::Master;
use crate::decibels::{db_gain, gain_db};
use crate::measure::level::LevelMeter;
use crate::{Error, Level};

/// The gains that are tried beyond what the mix would need without a limiter. Loudness bends so gently with the gain
/// that a straight line between two of them is within 0.1 LU.
const EXTRA_GAINS_DB: [f32; 8] = [0.0, 1.0, 2.5, 4.5, 7.0, 10.0, 14.0, 19.0];
/// Where the target is out of reach, the last of the loudness is not worth the crushing that it takes.
const NOT_WORTH_LU: f32 = 0.3;

/// The gain that gives a loudness, under a true-peak ceiling. Without the song's limiter, the gain stops there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LoudnessTarget {
    pub lufs: f64,
    pub ceiling_dbtp: f64,
}

impl LoudnessTarget {
    pub const LUFS_RANGE: RangeInclusive<f64> = -60.0..=0.0;
    pub const CEILING_RANGE_DBTP: RangeInclusive<f64> = -30.0..=0.0;
    /// Leaves room for lossy encoding.
    pub const DEFAULT_CEILING_DBTP: f64 = -1.0;
    /// Rounding must not lift the peak over the ceiling.
    const MARGIN_DB: f32 = 0.005;

    pub(super) fn check(self) -> Result<(), Error> {
        let limits = [
            ("loudness target", self.lufs, Self::LUFS_RANGE),
            ("ceiling", self.ceiling_dbtp, Self::CEILING_RANGE_DBTP),
        ];
        match limits.into_iter().find(|(_, value, range)| !range.contains(value)) {
            Some((name, value, range)) => Err(Error::Request(format!(
                "the {name} is {value}, but must be from {} to {}",
                range.start(),
                range.end()
            ))),
            None => Ok(()),
        }
    }

    /// The gain in dB for a mix of this level, and by how much it falls short.
    pub(super) fn plain_gain(self, level: &Level) -> (f32, f32) {
        let wanted_db = self.lufs as f32 - level.integrated_lufs;
        let gain_db = wanted_db.min(self.ceiling_dbtp as f32 - Self::MARGIN_DB - level.true_peak_dbtp);
        if level.is_silent() { (0.0, 0.0) } else { (gain_db, wanted_db - gain_db) }
    }
}

/// One playing of the mix through several limiters, each at its own gain.
pub struct LimiterTrials {
    lufs: f32,
    trials: Vec<(f32, Master<LevelMeter>)>,
}

impl LimiterTrials {
    /// `level` is the mix's own. `None` if the limiter would have nothing to do.
    pub fn new(target: LoudnessTarget, level: &Level, rate_hz: u32) -> Result<Option<Self>, Error> {
        let (lufs, ceiling_dbtp) = (target.lufs as f32, target.ceiling_dbtp as f32);
        let least_db = lufs - level.integrated_lufs;
        if level.is_silent()
            || level.true_peak_dbtp + least_db <= gain_db(MasterLimiter::highest_untouched(ceiling_dbtp))
        {
            return Ok(None);
        }
        let trial = |extra_db: f32| {
            let (limiter, meter) =
                (MasterLimiter::new(rate_hz as f32, ceiling_dbtp), LevelMeter::new(rate_hz, 2, false)?);
            Ok((least_db + extra_db, Master::new(db_gain(least_db + extra_db), Some(limiter), meter)))
        };
        Ok(Some(Self { lufs, trials: EXTRA_GAINS_DB.into_iter().map(trial).collect::<Result<_, Error>>()? }))
    }

    /// The gain in dB, and by how much it falls short.
    pub fn finish(self) -> Result<(f32, f32), Error> {
        let mut too_quiet: Vec<(f32, f32)> = Vec::new();
        for (gain_db, master) in self.trials {
            let short_lu = self.lufs - master.finish()?.0.finish().0.integrated_lufs;
            if short_lu <= 0.0 {
                let between =
                    |&(last_db, last_lu): &(f32, f32)| last_db + (gain_db - last_db) * last_lu / (last_lu - short_lu);
                return Ok((too_quiet.last().map_or(gain_db, between), 0.0));
            }
            too_quiet.push((gain_db, short_lu));
        }
        let least_lu = too_quiet.iter().map(|&(_, short_lu)| short_lu).fold(f32::MAX, f32::min);
        Ok(too_quiet.into_iter().find(|&(_, short_lu)| short_lu <= least_lu + NOT_WORTH_LU).unwrap_or_default())
    }
}

impl BlockSink for LimiterTrials {
    fn take(&mut self, block: &StereoBlock) -> Result<(), Error> {
        self.trials.par_iter_mut().try_for_each(|(_, master)| master.take(block))
    }
}
