//! How far a sound's levels are from the recording's: a weighted mean of their differences in dB.

use super::levels::{CellGrid, CellKind, Fidelity};
use crate::Audio;
use crate::measure::stats::{dot, max, sum};

/// Each view's share of the distance, and how far under its loudest cell it still listens.
const VIEWS: [(CellKind, f32, f32); 6] = [
    (CellKind::Colour, 0.57, 47.0),
    (CellKind::Motion, 0.07, 35.0),
    (CellKind::Partials, 0.14, 42.0),
    (CellKind::Envelope, 0.15, 45.0),
    (CellKind::Peak, 0.03, 60.0),
    (CellKind::Width, 0.04, 25.0),
];
/// Faint treble is heard over a strong bass, so the floor falls for two octaves from here.
const TREBLE_FROM_HZ: f32 = 800.0;
const TREBLE_DB_AN_OCTAVE: f32 = 3.5;
/// Errors smaller than about this count by their square, which lets a search settle.
const SOFTNESS_DB: f32 = 0.7;

pub(super) struct Loss {
    pub grid: CellGrid,
    /// The recording's levels, raised to the floors.
    target_db: Vec<f32>,
    pub floors_db: Vec<f32>,
    weights: Vec<f32>,
}

impl Loss {
    pub fn against(recording: &Audio, fidelity: Fidelity) -> Loss {
        let grid = CellGrid::for_recording(recording, fidelity);
        let mut target_db = grid.levels(recording);
        let (mut floors_db, mut weights) = (vec![0.0; target_db.len()], vec![0.0; target_db.len()]);
        let cells_of = |view: CellKind| -> Vec<usize> {
            (0..grid.cells.len()).filter(|&at| grid.cells[at].view == view).collect()
        };
        for (view, share, depth_db) in VIEWS {
            // A mono recording has no width of its own to measure down from.
            let scale = if view == CellKind::Width { CellKind::Colour } else { view };
            let floor_db = max(cells_of(scale).into_iter().map(|at| target_db[at])) - depth_db;
            let cells = cells_of(view);
            let heard = cells.iter().filter(|&&at| view == CellKind::Width || target_db[at] > floor_db).count().max(1);
            for at in cells {
                let octaves_up = (grid.bands_hz[grid.cells[at].band] / TREBLE_FROM_HZ).log2().clamp(0.0, 2.0);
                let floor_db = floor_db - TREBLE_DB_AN_OCTAVE * octaves_up;
                (target_db[at], floors_db[at]) = (target_db[at].max(floor_db), floor_db);
                let loudness = (target_db[at] - floor_db) / depth_db;
                weights[at] = share * (0.75 + 0.6 * loudness) / heard as f32;
            }
        }
        Loss { grid, target_db, floors_db, weights }
    }

    /// In dB.
    pub fn distance(&self, levels_db: &[f32]) -> f32 {
        let sizes: Vec<f32> = self.errors_db(levels_db).map(f32::abs).collect();
        dot(&sizes, &self.weights)
    }

    /// For each cell, how the distance grows with its level (the pull), and the pull per dB of error (the
    /// stiffness). These turn a mean of sizes into a least-squares problem around the present levels.
    pub fn pulls(&self, levels_db: &[f32]) -> (Vec<f32>, Vec<f32>) {
        let pull = |(error_db, weight): (f32, &f32)| {
            // An error of exactly zero is a cell that is under the floor in both sounds.
            let stiffness =
                if error_db == 0.0 { 0.0 } else { weight / (error_db * error_db + SOFTNESS_DB * SOFTNESS_DB).sqrt() };
            (stiffness * error_db, stiffness)
        };
        self.errors_db(levels_db).zip(&self.weights).map(pull).unzip()
    }

    /// The gain that brings these levels closest, short of clipping where the recording does not.
    pub fn best_gain_db(&self, levels_db: &[f32]) -> f32 {
        let mut gain_db = max(self.target_db.iter().copied()) - max(levels_db.iter().copied());
        let mut shifted = levels_db.to_vec();
        for _ in 0..6 {
            shifted.iter_mut().zip(levels_db).for_each(|(shifted, level)| *shifted = level + gain_db);
            let (pulls, stiffness) = self.pulls(&shifted);
            let [pull, stiffness] = [pulls, stiffness].map(|values| sum(&values));
            gain_db -= 1.5 * pull / stiffness.max(1e-9);
        }
        let [peak_db, recorded_peak_db] = [levels_db, &self.target_db].map(|cells| cells[cells.len() - 1]);
        let ceiling_db = if recorded_peak_db > 0.0 { recorded_peak_db + 3.0 } else { -0.2 };
        gain_db.min(ceiling_db - peak_db)
    }

    fn errors_db(&self, levels_db: &[f32]) -> impl Iterator<Item = f32> {
        let cells = levels_db.iter().zip(&self.floors_db).zip(&self.target_db);
        cells.map(|((level, floor), target)| level.max(*floor) - target)
    }
}
