//! Tells in a few milliseconds whether a change is too slight to make any key jump.
//!
//! Three test notes are played with a little noise added, which excites every resonance, between keys too. The change
//! is slight if each narrow band keeps its waveform, but for its level and a steady turn of its phase. That is all
//! that a moved filter does. A comb whose teeth have moved within a band does more, and so does a moved pitch. With a
//! controller raised, the guard does not look for those, and only levels are compared.

use std::collections::VecDeque;

use moondust_engine::Param;
use rayon::prelude::*;
use realfft::num_complex::Complex32;

use super::performance::{BLOCKS_A_SECOND, Performance, release};
use crate::decibels::{db_gain, gain_db, power_db};
use crate::measure::stft::Stft;
use crate::{Audio, DEFAULT_RATE_HZ};

const ADDED_NOISE_LEVEL: f32 = 0.05;
/// The whole length of a note is followed at this rate, which takes a sixth of the time.
const LOW_RATE_HZ: u32 = 8_000;
const LOW_RATE_KEYS: [u8; 2] = [29, 87];
const TAIL_BLOCKS: usize = 10;
/// The whole spectrum is covered by the start of one note.
const FULL_RATE_KEY: u8 = 58;
const FULL_RATE_BLOCKS: usize = 7;

/// The least correlation of the old and the new waveform in a band, at any moment.
const LEAST_LIKENESS: f32 = 0.7;
/// Bands this far under the loudest are rounding noise.
const IGNORED_BELOW_DB: f32 = -90.0;
const SPECTRA_A_MOMENT: usize = 4;
const LEAST_BINS_A_BAND: usize = 3;
/// A band is about a semitone wide.
const BANDS_A_BIN_NUMBER: usize = 16;

/// Before and after, in as many ways as there are to play one sound.
const REMEMBERED_TEST_NOTES: usize = 14;

/// Keeps the test notes of the sounds that it met last, which the next change will most likely start from.
#[derive(Default)]
pub struct Screen {
    /// The one used last comes first.
    played: VecDeque<TestNotes>,
}

impl Screen {
    /// The most that any band rises in each change from a first sound to a second. `None` if one is not slight.
    pub fn rises_db(&mut self, changes: &[[&Performance; 2]]) -> Option<Vec<f32>> {
        let mut unplayed: Vec<&Performance> = Vec::new();
        for &performance in changes.as_flattened() {
            match self.played.iter().position(|notes| notes.performance == *performance) {
                Some(place) => self.played.make_contiguous()[..=place].rotate_right(1),
                None if unplayed.contains(&performance) => {}
                None => unplayed.push(performance),
            }
        }
        let new: Vec<TestNotes> = unplayed.into_par_iter().map(TestNotes::play).collect();
        new.into_iter().for_each(|notes| self.played.push_front(notes));
        self.played.truncate(REMEMBERED_TEST_NOTES);
        let notes_of = |performance: &Performance| self.played.iter().find(|notes| notes.performance == *performance);
        changes.par_iter().map(|&[before, after]| notes_of(after)?.rise_from(notes_of(before)?)).collect()
    }
}

pub struct TestNotes {
    performance: Performance,
    notes: Vec<TestNote>,
}

struct TestNote {
    /// The first bin of each band, and the end of the last.
    edges: Vec<usize>,
    /// Left and right, one spectrum after the other.
    spectra: Vec<Vec<Complex32>>,
    /// In each band, moment after moment.
    powers: Vec<f32>,
}

impl TestNotes {
    pub fn play(performance: &Performance) -> Self {
        let (mut noisy, hold_blocks) = (performance.clone(), performance.hold_blocks());
        noisy.patch.set(Param::NoiseLevel, noisy.patch[Param::NoiseLevel].max(ADDED_NOISE_LEVEL));
        let note = |key, rate_hz: u32, held_blocks: usize, tail_blocks: usize| {
            let [held, tail] = [held_blocks, tail_blocks].map(|blocks| blocks * rate_hz as usize / BLOCKS_A_SECOND);
            let mut audio = Audio { rate_hz, left: vec![0.0; held + tail], right: vec![0.0; held + tail] };
            let mut engine = noisy.press(key, rate_hz);
            engine.render(&mut audio.left[..held], &mut audio.right[..held]);
            release(&mut engine, key);
            engine.render(&mut audio.left[held..], &mut audio.right[held..]);
            TestNote::of(&audio)
        };
        let whole = LOW_RATE_KEYS.map(|key| note(key, LOW_RATE_HZ, hold_blocks, TAIL_BLOCKS));
        let notes = whole.into_iter().chain([note(FULL_RATE_KEY, DEFAULT_RATE_HZ, FULL_RATE_BLOCKS, 0)]).collect();
        Self { performance: performance.clone(), notes }
    }

    /// The most that any band has risen, in dB. `None` if the change is not slight.
    pub fn rise_from(&self, earlier: &TestNotes) -> Option<f32> {
        let compares_waveforms = self.performance.raised.is_empty();
        // The added noise hides a rise in the sound's own.
        let [old_noise, noise] = [earlier, self].map(|notes| notes.performance.patch[Param::NoiseLevel]);
        let noise_rise_db = if noise > old_noise { gain_db(noise) - gain_db(old_noise) } else { 0.0 };
        let mut pairs = self.notes.iter().zip(&earlier.notes);
        pairs.try_fold(noise_rise_db, |most_db: f32, (new, old)| {
            Some(most_db.max(new.rise_from(old, compares_waveforms)?))
        })
    }
}

impl TestNote {
    fn of(audio: &Audio) -> Self {
        let mut stft = Stft::overlapping(audio.rate_hz, 2);
        let next_edge = |&bin: &usize| Some(bin + LEAST_BINS_A_BAND.max(bin / BANDS_A_BIN_NUMBER));
        let edges = std::iter::successors(Some(1), next_edge).take_while(|&bin| bin < stft.bin_count()).collect();
        let mut note = TestNote { edges, spectra: Vec::new(), powers: Vec::new() };
        stft.push_for_phases(&audio.left, &audio.right, |_, sides| note.spectra.extend(sides.map(<[_]>::to_vec)));
        note.powers = note.products_with(&note).iter().map(|product| product.re).collect();
        note
    }

    /// In each band, moment after moment, the sum of its spectra times the conjugates of the other's.
    fn products_with(&self, other: &TestNote) -> Vec<Complex32> {
        let [ours, theirs] = [self, other].map(|note| note.spectra.chunks(2 * SPECTRA_A_MOMENT));
        let moments = ours.zip(theirs).flat_map(|(ours, theirs)| {
            self.edges.windows(2).map(move |band| {
                let bins = ours
                    .iter()
                    .zip(theirs)
                    .flat_map(|(ours, theirs)| ours[band[0]..band[1]].iter().zip(&theirs[band[0]..band[1]]));
                bins.map(|(ours, theirs)| ours * theirs.conj()).sum()
            })
        });
        moments.collect()
    }

    fn rise_from(&self, old: &TestNote, compares_waveforms: bool) -> Option<f32> {
        let floor = old.powers.iter().copied().fold(0.0, f32::max) * db_gain(2.0 * IGNORED_BELOW_DB);
        // A silent note shows nothing of what other keys do.
        if self.spectra.len() != old.spectra.len() || floor == 0.0 {
            return None;
        }
        let ratios = self.powers.iter().zip(&old.powers).map(|(new, old)| new / old.max(floor));
        let is_alike = !compares_waveforms || self.least_likeness(old, floor) >= LEAST_LIKENESS;
        is_alike.then(|| power_db(ratios.fold(0.0, f32::max)))
    }

    /// The least correlation in any band and moment above `floor`, once each band's mean turn of phase is taken out.
    fn least_likeness(&self, old: &TestNote, floor: f32) -> f32 {
        let (products, bands) = (self.products_with(old), self.edges.len() - 1);
        let in_band = |band: usize| {
            let heard = (band..products.len()).step_by(bands).filter(|&at| self.powers[at].min(old.powers[at]) > floor);
            let correlations = heard.map(|at| products[at] / (self.powers[at].sqrt() * old.powers[at].sqrt()));
            let undo_turn = Complex32::cis(-correlations.clone().sum::<Complex32>().arg());
            correlations.map(|correlation| (correlation * undo_turn).re).fold(1.0, f32::min)
        };
        (0..bands).map(in_band).fold(1.0, f32::min)
    }
}
