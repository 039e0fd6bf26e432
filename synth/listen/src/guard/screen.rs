//! Tells in a few milliseconds whether a change is too slight to make any key jump.
//!
//! Three test notes are played with a little noise added, which excites every resonance, between keys too. The change
//! is slight if the waveform stays nearly the same in every narrow band at every moment. Comparing waveforms, and not
//! levels, also notices a comb whose teeth have moved within a band. With a controller raised, the guard does not look
//! for such a comb, and only levels are compared.

use std::collections::VecDeque;

use moondust_engine::Param;
use rayon::prelude::*;

use super::performance::{BLOCKS_A_SECOND, Performance, release};
use crate::decibels::{db_gain, power_db};
use crate::measure::stft::{Stft, window_frames};
use crate::{Audio, DEFAULT_RATE_HZ};

const ADDED_NOISE_LEVEL: f32 = 0.05;
/// The whole length of a note is followed at this rate, which takes a sixth of the time.
const LOW_RATE_HZ: u32 = 8_000;
const LOW_RATE_KEYS: [u8; 2] = [29, 87];
const TAIL_BLOCKS: usize = 10;
/// The whole spectrum is covered by the start of one note.
const FULL_RATE_KEY: u8 = 58;
const FULL_RATE_BLOCKS: usize = 7;

/// The most that the waveform may differ in a band, as a share of its amplitude there.
const LARGEST_DIFFERENCE: f32 = 0.75;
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
    audio: Audio,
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
            TestNote { powers: band_powers(&audio), audio }
        };
        let whole = LOW_RATE_KEYS.map(|key| note(key, LOW_RATE_HZ, hold_blocks, TAIL_BLOCKS));
        let notes = whole.into_iter().chain([note(FULL_RATE_KEY, DEFAULT_RATE_HZ, FULL_RATE_BLOCKS, 0)]).collect();
        Self { performance: performance.clone(), notes }
    }

    /// The most that any band has risen, in dB. `None` if the change is not slight.
    pub fn rise_from(&self, earlier: &TestNotes) -> Option<f32> {
        let compares_waveforms = self.performance.raised.is_empty();
        let mut pairs = self.notes.iter().zip(&earlier.notes);
        pairs.try_fold(0.0, |most_db: f32, (new, old)| Some(most_db.max(new.rise_from(old, compares_waveforms)?)))
    }
}

impl TestNote {
    fn rise_from(&self, old: &TestNote, compares_waveforms: bool) -> Option<f32> {
        let floor = old.powers.iter().copied().fold(0.0, f32::max) * db_gain(2.0 * IGNORED_BELOW_DB);
        // A silent note shows nothing of what other keys do.
        if self.audio.frames() != old.audio.frames() || floor == 0.0 {
            return None;
        }
        let minus = |new: &[f32], old: &[f32]| new.iter().zip(old).map(|(new, old)| new - old).collect();
        let differences = || {
            let (left, right) = (minus(&self.audio.left, &old.audio.left), minus(&self.audio.right, &old.audio.right));
            band_powers(&Audio { rate_hz: old.audio.rate_hz, left, right })
        };
        let highest_ratio = |powers: &[f32]| {
            powers.iter().zip(&old.powers).map(|(power, old)| power / old.max(floor)).fold(0.0, f32::max)
        };
        let is_alike = !compares_waveforms || highest_ratio(&differences()) <= LARGEST_DIFFERENCE.powi(2);
        is_alike.then(|| power_db(highest_ratio(&self.powers)))
    }
}

/// The power in each band, moment after moment.
fn band_powers(audio: &Audio) -> Vec<f32> {
    let mut stft = Stft::new(audio.rate_hz, window_frames(audio.rate_hz), window_frames(audio.rate_hz) / 2);
    let next_edge = |&bin: &usize| Some(bin + LEAST_BINS_A_BAND.max(bin / BANDS_A_BIN_NUMBER));
    let edges: Vec<usize> =
        std::iter::successors(Some(1), next_edge).take_while(|&bin| bin < stft.bin_count()).collect();
    let (mut powers, mut spectra) = (Vec::new(), 0);
    stft.push(&audio.left, &audio.right, |spectrum| {
        if spectra % SPECTRA_A_MOMENT == 0 {
            powers.resize(powers.len() + edges.len() - 1, 0.0);
        }
        spectra += 1;
        for (power, band) in powers.iter_mut().rev().zip(edges.windows(2)) {
            *power += spectrum[band[0]..band[1]].iter().sum::<f32>();
        }
    });
    powers
}
