//! A sound's level by side, time and octave, and a fixture of such fingerprints.

use std::collections::BTreeMap;
use std::f32::consts::TAU;
use std::fs;

use moondust_test_rig::Wav;
use realfft::RealFftPlanner;

use super::{fixture, is_rewriting};

const BANDS: usize = 10;
const LOWEST_HZ: f32 = 20.0;
/// Quieter cells are raised to this far under the loudest, as rounding decides them.
const DEPTH_DB: f32 = 60.0;
/// Instruction sets round differently.
const TOLERANCE_DB: f32 = 0.25;

/// In dB. Each step of time has the left side's octaves and then the right side's.
pub struct Fingerprint(Vec<f32>);

impl Fingerprint {
    pub fn of(wav: &Wav, step_s: f32) -> Fingerprint {
        let step = (step_s * wav.rate_hz) as usize;
        let transform = RealFftPlanner::new().plan_fft_forward(step);
        let window: Vec<f32> =
            (0..step).map(|at| (1.0 - (TAU * at as f32 / step as f32).cos()) / step as f32).collect();
        let mut levels_db = Vec::new();
        for sides in wav.left.chunks_exact(step).zip(wav.right.chunks_exact(step)) {
            for side in <[_; 2]>::from(sides) {
                let mut windowed: Vec<f32> = side.iter().zip(&window).map(|(sample, weight)| sample * weight).collect();
                let mut bins = transform.make_output_vec();
                transform.process(&mut windowed, &mut bins).unwrap();
                let edge = |band: usize| ((LOWEST_HZ * (1 << band) as f32 * step_s) as usize).min(bins.len());
                let power = |band| bins[edge(band)..edge(band + 1)].iter().map(|bin| bin.norm_sqr()).sum::<f32>();
                levels_db.extend((0..BANDS).map(|band| 10.0 * power(band).log10()));
            }
        }
        let loudest_db = levels_db.iter().copied().fold(f32::MIN, f32::max);
        assert!(loudest_db > -70.0, "a pinned sound must be audible");
        Fingerprint(levels_db.into_iter().map(|level_db| level_db.max(loudest_db - DEPTH_DB)).collect())
    }

    /// The largest move, if it is more than rounding.
    fn moved_from(&self, pinned: &Fingerprint) -> Option<String> {
        if self.0.len() != pinned.0.len() {
            return Some("its length changed".into());
        }
        let moves = self.0.iter().zip(&pinned.0).map(|(now, before)| now - before);
        let (cell, move_db) = moves.enumerate().max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?;
        let (low_hz, side) = (LOWEST_HZ * (1 << (cell % BANDS)) as f32, ["left", "right"][cell / BANDS % 2]);
        (move_db.abs() > TOLERANCE_DB)
            .then(|| format!("{move_db:+.1} dB in the octave above {low_hz} Hz, {side}, step {}", cell / BANDS / 2))
    }
}

/// A line of the file is a name, a tab, and the levels in tenths of a dB.
pub fn assert_pinned(file: &str, prints: impl IntoIterator<Item = (String, Fingerprint)>) {
    let stored = fs::read_to_string(fixture(file)).unwrap_or_default();
    let read = |levels: &str| levels.split(' ').map(|tenths| tenths.parse::<f32>().unwrap() / 10.0).collect();
    let mut pinned: BTreeMap<&str, Fingerprint> = stored
        .lines()
        .flat_map(|line| line.split_once('\t'))
        .map(|(name, levels)| (name, Fingerprint(read(levels))))
        .collect();
    let (mut moves, mut lines) = (Vec::new(), String::new());
    for (name, print) in prints {
        let before = pinned.remove(name.as_str());
        let moved = before.as_ref().map_or(Some("it is not pinned yet".into()), |before| print.moved_from(before));
        let kept = before.filter(|_| moved.is_none()).unwrap_or(print);
        let tenths: Vec<String> = kept.0.iter().map(|level_db| format!("{:.0}", level_db * 10.0)).collect();
        lines += &format!("{name}\t{}\n", tenths.join(" "));
        moves.extend(moved.map(|moved| format!("{name}: {moved}")));
    }
    moves.extend(pinned.keys().map(|name| format!("{name}: it is gone")));
    if is_rewriting() {
        println!("{file}: {} moved\n{}", moves.len(), moves.join("\n"));
        fs::write(fixture(file), lines).unwrap();
    } else {
        assert!(moves.is_empty(), "these differ from {file}:\n{}", moves.join("\n"));
    }
}
