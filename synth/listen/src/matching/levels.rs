//! A sound as levels in cells of time and frequency, at several resolutions.

use std::ops::Range;

use crate::decibels::power_db;
use crate::measure::spectrum::bins_in;
use crate::measure::stats::dot;
use crate::measure::stft::Stft;
use crate::{Audio, peak};

/// One way of cutting a sound into cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CellKind {
    /// Each channel in 30 bands, about every 85 ms: the colour, and how it moves.
    Colour,
    /// Quarter tones, about every 340 ms: which partials there are, and their tuning.
    Partials,
    /// Six bands, about every 11 ms at first and then every 32: the attack, and quick movement.
    Envelope,
    /// The difference between the channels, about every 85 ms.
    Width,
    /// How much each band flutters, whenever it does. Without this, a steady tone beats one that wobbles out of step.
    Motion,
    /// The highest sample. It is the last cell.
    Peak,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    pub view: CellKind,
    /// An index into [`CellGrid::bands_hz`].
    pub band: usize,
}

const COLOUR_BANDS: usize = 30;
const ENVELOPE_EDGES_HZ: [f32; 7] = [20.0, 190.0, 600.0, 1_900.0, 5_000.0, 9_500.0, 18_000.0];
const ATTACK_FRAMES: usize = 12;

/// The cells of sounds of one length. Rates an octave apart give the same cells.
pub(super) struct CellGrid {
    pub cells: Vec<Cell>,
    /// The middle of each band of every view.
    pub bands_hz: Vec<f32>,
    /// The rate at which patches are rendered.
    pub rate_hz: u32,
    pub frames: usize,
    /// In frames, about 85 ms.
    long_window: usize,
    colour: Vec<Range<usize>>,
    partials: Vec<Range<usize>>,
    envelope: Vec<Range<usize>>,
}

/// Each halves the rate of the next, for half the cost, and so hears an octave less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fidelity {
    Rough,
    Draft,
    Full,
}

impl CellGrid {
    pub fn for_recording(audio: &Audio, fidelity: Fidelity) -> CellGrid {
        let (usual_rate_hz, long_window) = match fidelity {
            Fidelity::Rough => (11_500.0, 1024),
            Fidelity::Draft => (23_000.0, 2048),
            Fidelity::Full => (46_000.0, 4096),
        };
        let scale = (usual_rate_hz / f64::from(audio.rate_hz)).log2().round().exp2();
        let rate_hz = (f64::from(audio.rate_hz) * scale).round() as u32;
        let mut bands_hz = Vec::new();
        let mut bands = |window: usize, edges_hz: &[f32]| -> Vec<Range<usize>> {
            let bin_hz = rate_hz as f32 / window as f32;
            let heard = edges_hz.windows(2).filter(|edges| edges[1] < 0.45 * rate_hz as f32);
            let bins = heard.map(|edges| bins_in(edges[0]..edges[1], bin_hz, window / 2));
            let bands: Vec<Range<usize>> = bins.filter(|bins| !bins.is_empty()).collect();
            bands_hz
                .extend(bands.iter().map(|bins| ((bins.start.max(1) * (bins.end - 1).max(1)) as f32).sqrt() * bin_hz));
            bands
        };
        // Even steps of log(hz + offset) are wide at the bottom, where a window cannot resolve more.
        let edges = |count: usize, top_hz: f32, offset_hz: f32| -> Vec<f32> {
            let (low, high) = (20.0 + offset_hz, top_hz + offset_hz);
            (0..=count).map(|edge| low * (high / low).powf(edge as f32 / count as f32) - offset_hz).collect()
        };
        let colour = bands(long_window, &edges(COLOUR_BANDS, 18_000.0, 70.0));
        let partials = bands(long_window, &edges(90, 4_500.0, 330.0));
        let envelope = bands(long_window / 4, &ENVELOPE_EDGES_HZ);
        // Width and peak are of the whole sound, whose energy lies mostly around here.
        bands_hz.push(400.0);
        let frames = (audio.frames() as f64 * scale) as usize;
        let grid = CellGrid { cells: Vec::new(), bands_hz, rate_hz, frames, long_window, colour, partials, envelope };
        let mut cells = Vec::new();
        grid.each_power(audio, |cell, _| cells.push(cell));
        CellGrid { cells, ..grid }
    }

    /// The level of each cell, in dB.
    pub fn levels(&self, audio: &Audio) -> Vec<f32> {
        let mut levels = Vec::with_capacity(self.cells.len());
        self.each_power(audio, |_, power| levels.push(power_db(power)));
        levels
    }

    fn each_power(&self, audio: &Audio, mut each: impl FnMut(Cell, f32)) {
        let scale = f64::from(audio.rate_hz) / f64::from(self.rate_hz);
        let scaled = |frames: usize| (frames as f64 * scale).round() as usize;
        let (colour_count, partial_count) = (self.colour.len(), self.partials.len());
        let long_bands = [&self.colour[..], &self.partials].concat();
        let long = |side: &[f32]| self.band_powers(side, scaled(self.long_window), self.long_window, &long_bands);
        let left = long(&audio.left);
        let right = if audio.left == audio.right { left.clone() } else { long(&audio.right) };
        let mean =
            |frames: &[Vec<f32>], band: usize| frames.iter().map(|it| it[band]).sum::<f32>() / frames.len() as f32;

        for frames in left.chunks(2).chain(right.chunks(2)) {
            (0..colour_count).for_each(|band| each(Cell { view: CellKind::Colour, band }, mean(frames, band)));
        }
        for band in 0..colour_count {
            let sizes: Vec<f32> = left.chunks_exact(2).map(|frames| mean(frames, band).sqrt()).collect();
            let bends: f32 = sizes.windows(3).map(|three| (three[0] - 2.0 * three[1] + three[2]).abs()).sum();
            each(Cell { view: CellKind::Motion, band }, (bends / sizes.len().max(1) as f32).powi(2));
        }
        for (left, right) in left.chunks(8).zip(right.chunks(8)) {
            for band in colour_count..colour_count + partial_count {
                each(Cell { view: CellKind::Partials, band }, 0.5 * (mean(left, band) + mean(right, band)));
            }
        }
        let short = self.band_powers(&audio.mono(), scaled(self.long_window / 4), self.long_window / 4, &self.envelope);
        let (attack, rest) = short.split_at(ATTACK_FRAMES.min(short.len()));
        for frames in attack.chunks(1).chain(rest.chunks(3)) {
            for band in 0..self.envelope.len() {
                each(Cell { view: CellKind::Envelope, band: long_bands.len() + band }, mean(frames, band));
            }
        }
        let whole = self.bands_hz.len() - 1;
        let side: Vec<f32> = audio.left.iter().zip(&audio.right).map(|(left, right)| 0.5 * (left - right)).collect();
        let mut stretches = side.chunks(scaled(self.long_window));
        for _ in 0..self.frames.div_ceil(self.long_window) {
            let power = stretches.next().map_or(0.0, |side| dot(side, side) / side.len() as f32);
            each(Cell { view: CellKind::Width, band: whole }, power);
        }
        each(Cell { view: CellKind::Peak, band: whole }, peak(&audio.left).max(peak(&audio.right)).powi(2));
    }

    /// The power in each band of each half-overlapping frame. `grid_window` is `window` at the grid's own rate.
    fn band_powers(&self, samples: &[f32], window: usize, grid_window: usize, bands: &[Range<usize>]) -> Vec<Vec<f32>> {
        let mut stft = Stft::new(self.rate_hz, window, window / 2);
        let mut frames: Vec<Vec<f32>> = Vec::new();
        // A recording at a low rate has nothing in the top bands.
        let within = |power: &[f32], bins: &Range<usize>| {
            power[bins.start.min(power.len())..bins.end.min(power.len())].iter().sum()
        };
        let mut add = |power: &[f32]| frames.push(bands.iter().map(|bins| within(power, bins)).collect());
        stft.push(samples, samples, &mut add);
        stft.finish(&mut add);
        frames.resize(self.frames / (grid_window / 2) + 1, vec![0.0; bands.len()]);
        frames
    }
}
