//! Which tracks get in each other's way, and where in the spectrum.
//!
//! A track is covered in a band at a moment if another is about as strong there, or stronger. What counts is the share
//! of its whole energy that is covered so. Tracks that take turns, or keep to different bands, score nothing.

use std::fmt;

use serde::Serialize;

use crate::measure::spectrum::power_in;

/// About an octave each, which is as wide as a cut that makes room.
const EDGES_HZ: [f32; 10] = [20.0, 60.0, 120.0, 250.0, 500.0, 1_000.0, 2_000.0, 4_000.0, 8_000.0, 16_000.0];
const BAND_COUNT: usize = EDGES_HZ.len() - 1;
/// A track covers another from 3 dB under it.
const COVERING_RATIO: f32 = 0.5;
const LEAST_SHARE: f64 = 0.2;
const MOST_PAIRS: usize = 5;
const SUGGESTED_CUT_DB: f32 = 4.0;

pub type BandPowers = [f32; BAND_COUNT];

pub fn band_powers(power: &[f32], bin_hz: f32) -> BandPowers {
    std::array::from_fn(|band| power_in(power, bin_hz, EDGES_HZ[band]..EDGES_HZ[band + 1]))
}

/// Two tracks that compete, in the band where that is worst.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Masking {
    pub covering: String,
    pub covered: String,
    pub low_hz: f32,
    pub high_hz: f32,
    /// The share of the covered track's energy, from 0 to 1.
    pub share: f32,
    /// The covering one. Of two that are about as strong, the one that has less of itself in the band.
    pub track_to_cut: String,
    /// As `shape_sound` and `--goal` take it.
    pub goal: String,
}

impl fmt::Display for Masking {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { covering, covered, low_hz, high_hz, share, track_to_cut, goal } = self;
        let percent = 100.0 * share;
        write!(
            f,
            "{covering} covers {percent:.0}% of {covered} at {low_hz}-{high_hz} Hz: on {track_to_cut}, \"{goal}\""
        )?;
        // Low down there is little room to cut, and the usual cure is to take turns.
        if *high_hz <= EDGES_HZ[2] { write!(f, ", or duck one by the other") } else { Ok(()) }
    }
}

/// Sums over the song, for each track and band.
pub struct Overlaps {
    energies: Vec<[f64; BAND_COUNT]>,
    /// By the covered track, and then by the covering one.
    covered: Vec<Vec<[f64; BAND_COUNT]>>,
}

impl Overlaps {
    pub fn new(tracks: usize) -> Self {
        Self { energies: vec![[0.0; BAND_COUNT]; tracks], covered: vec![vec![[0.0; BAND_COUNT]; tracks]; tracks] }
    }

    /// The same moments of every track.
    pub fn add(&mut self, tracks: &[Vec<BandPowers>]) {
        for (track, moments) in tracks.iter().enumerate() {
            for (moment, powers) in moments.iter().enumerate() {
                for (band, &power) in powers.iter().enumerate() {
                    self.energies[track][band] += f64::from(power);
                    for (other, covered) in tracks.iter().zip(&mut self.covered[track]) {
                        covered[band] +=
                            if other[moment][band] >= COVERING_RATIO * power { f64::from(power) } else { 0.0 };
                    }
                }
            }
        }
    }

    pub fn worst(&self, names: &[&str]) -> Vec<Masking> {
        let share_of =
            |track: usize, energy: f64| energy / self.energies[track].iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let of_pair = |(first, second): (usize, usize)| {
            let cases = (0..BAND_COUNT).flat_map(|band| [(first, second, band), (second, first, band)]);
            let shares =
                cases.map(|case @ (covered, by, band)| (share_of(covered, self.covered[covered][by][band]), case));
            let (share, (covered, by, band)) =
                shares.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|it| it.0 >= LEAST_SHARE)?;
            let [own, other] = [covered, by].map(|track| share_of(track, self.energies[track][band]));
            // Cutting a track that is far under the other would only bury it.
            let is_rival = self.energies[covered][band] >= f64::from(COVERING_RATIO) * self.energies[by][band];
            let (low_hz, high_hz) = (EDGES_HZ[band], EDGES_HZ[band + 1]);
            Some(Masking {
                covering: names[by].into(),
                covered: names[covered].into(),
                low_hz,
                high_hz,
                share: share as f32,
                track_to_cut: names[if is_rival && own < other { covered } else { by }].into(),
                goal: format!("band {low_hz}-{high_hz} Hz by -{SUGGESTED_CUT_DB} dB"),
            })
        };
        let pairs = (0..names.len()).flat_map(|first| (0..first).map(move |second| (first, second)));
        let mut worst: Vec<_> = pairs.filter_map(of_pair).collect();
        worst.sort_by(|first, second| second.share.total_cmp(&first.share));
        worst.truncate(MOST_PAIRS);
        worst
    }
}
