//! How loud a patch is on each key.

use std::ops::RangeInclusive;

use moondust_engine::Engine;
use rayon::prelude::*;

use super::performance::{BLOCKS_A_SECOND, ORDINARY_HOLD_BLOCKS, Performance, release};
use crate::decibels::{FLOOR_DB, gain_db, power_db};
use crate::{DEFAULT_RATE_HZ, peak};

/// C1 to C7.
pub const KEYS: RangeInclusive<u8> = 24..=96;
const SILENT_DBFS: f32 = -100.0;

const BLOCK_FRAMES: usize = DEFAULT_RATE_HZ as usize / BLOCKS_A_SECOND;
/// Time for a late echo, or for feedback to build up: 2.5 s.
const LONGEST_TAIL_BLOCKS: usize = 50;
/// The 400 ms of momentary loudness.
const MOMENT_BLOCKS: usize = 8;

#[derive(Clone, Copy, Debug)]
pub struct KeyLevel {
    pub peak_dbfs: f32,
    /// Within a note of ordinary length. Shortening a slow attack raises only this.
    pub early_peak_dbfs: f32,
    pub loudest_rms_db: f32,
}

impl KeyLevel {
    pub const SILENCE: Self = Self { peak_dbfs: FLOOR_DB, early_peak_dbfs: FLOOR_DB, loudest_rms_db: FLOOR_DB };

    pub fn is_silent(self) -> bool {
        self.peak_dbfs < SILENT_DBFS
    }

    pub fn amplified(self, gain_db: f32) -> Self {
        self.combined(self, |level_db, _| (level_db + gain_db).max(FLOOR_DB))
    }

    pub fn max(self, other: Self) -> Self {
        self.combined(other, f32::max)
    }

    fn combined(self, other: Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        Self {
            peak_dbfs: combine(self.peak_dbfs, other.peak_dbfs),
            early_peak_dbfs: combine(self.early_peak_dbfs, other.early_peak_dbfs),
            loudest_rms_db: combine(self.loudest_rms_db, other.loudest_rms_db),
        }
    }
}

/// At rest every key is played, as an echo's resonances can be narrower than a semitone. With controllers raised, of
/// which there are up to six ways, every third key is played first.
pub fn first_keys(performance: &Performance) -> Vec<u8> {
    KEYS.step_by(if performance.raised.is_empty() { 1 } else { 3 }).collect()
}

/// One for each key, on all cores.
pub fn levels(performance: &Performance, keys: &[u8]) -> Vec<KeyLevel> {
    let hold_blocks = performance.hold_blocks();
    let level = |&key: &u8| follow_note(&mut performance.press(key, DEFAULT_RATE_HZ), key, hold_blocks);
    keys.par_iter().map(level).collect()
}

fn follow_note(engine: &mut Engine, key: u8, hold_blocks: usize) -> KeyLevel {
    let [mut left, mut right] = [[0.0; BLOCK_FRAMES]; 2];
    let (mut peaks, mut powers) = (Vec::new(), Vec::new());
    let highest = |values: &[f32]| values.iter().copied().fold(0.0, f32::max);
    for block in 0..hold_blocks + LONGEST_TAIL_BLOCKS {
        if block == hold_blocks {
            release(engine, key);
        }
        engine.render(&mut left, &mut right);
        peaks.push(peak(&left).max(peak(&right)));
        powers.push(0.5 * (mean_square(&left) + mean_square(&right)));
        // Once the release is well under way, nothing louder is to come.
        let is_fading = || highest(&peaks[peaks.len() - MOMENT_BLOCKS / 2..]) < 0.7 * highest(&peaks);
        if block >= hold_blocks + MOMENT_BLOCKS / 2 && (engine.is_silent() || is_fading()) {
            break;
        }
    }
    let moments = powers.windows(MOMENT_BLOCKS).map(|moment| moment.iter().sum::<f32>() / MOMENT_BLOCKS as f32);
    KeyLevel {
        peak_dbfs: gain_db(highest(&peaks)),
        early_peak_dbfs: gain_db(highest(&peaks[..ORDINARY_HOLD_BLOCKS])),
        loudest_rms_db: power_db(moments.fold(0.0, f32::max)),
    }
}

fn mean_square(block: &[f32; BLOCK_FRAMES]) -> f32 {
    // Separate sums let the compiler use vectors.
    let mut sums = [0.0; 16];
    for chunk in block.chunks_exact(sums.len()) {
        sums.iter_mut().zip(chunk).for_each(|(sum, sample)| *sum += sample * sample);
    }
    sums.iter().sum::<f32>() / BLOCK_FRAMES as f32
}
