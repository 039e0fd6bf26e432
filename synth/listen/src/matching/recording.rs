//! Finds the note in a recording: its start, its length and its pitch.

use std::path::Path;

use super::partials::{Partial, partials, roots};
use crate::decibels::{db_gain, gain_db};
use crate::measure::stats::{min, quantile};
use crate::{Audio, AudioFile, Budget, Error, Measures, Pitch, measure, peak};

/// Each second makes every render dearer, and few notes say anything new after this.
const MAX_NOTE_S: f32 = 4.0;
/// Enough for a long silence, and then the note.
const MOST_READ_S: f64 = 30.0;
const SHORTEST_S: f32 = 0.02;
const STEP_S: f32 = 0.001;
/// Shares of the peak: -26 dB, where a note has plainly begun, and -56 dB, where it starts and ends.
const BEGUN: f32 = 0.05;
const FAINT: f32 = 0.0016;
/// A file that ends above this (-44 dB) was cut off, and says nothing of what would follow.
const DIED: f32 = 0.006;
/// A shorter file is a one-shot, which is over however it ends, and whose partials are too brief to be a chord.
const ONE_SHOT_S: f32 = 0.6;
/// Silence kept after a note, so that a patch which rings on is marked down.
const SILENCE_AFTER_S: f32 = 0.25;
/// A quieter recording is raised to this peak, as masterVolume has only coarse steps down there.
const LEAST_PEAK_DB: f32 = -30.0;
const WIDE_DB: f32 = -18.0;
const MIDDLE_C: f32 = 60.0;

/// One note, cut out of a recording and ready to be matched.
#[derive(Clone, Debug, PartialEq)]
pub struct Recording {
    pub(super) audio: Audio,
    pub(super) measures: Measures,
    pub(super) partials: Vec<Partial>,
    /// As a MIDI note number with a fraction.
    pub(super) heard_note: Option<f32>,
    pub(super) start_s: f32,
    /// Without the silence that is kept after it.
    pub(super) sounding_s: f32,
    pub(super) is_cut_short: bool,
    pub(super) raised_db: f32,
    damage: Option<String>,
}

impl Recording {
    /// Takes the first note in an audio file, or in its stretch from `start_s` to `end_s`.
    pub fn read(path: &Path, start_s: f64, end_s: Option<f64>, budget: &Budget) -> Result<Recording, Error> {
        if !(start_s >= 0.0 && end_s.is_none_or(|end_s| end_s > start_s)) {
            return Err(Error::Request("the stretch must start at 0 s or later, and end after it starts".into()));
        }
        let length_s = end_s.map_or(MOST_READ_S, |end_s| MOST_READ_S.min(end_s - start_s));
        let mut file = AudioFile::open(path)?;
        let recording = Recording::new(&file.read(start_s, length_s, budget)?)?;
        Ok(Recording { start_s: recording.start_s + start_s as f32, damage: file.damage(), ..recording })
    }

    /// Takes the first note in `audio`.
    pub fn new(audio: &Audio) -> Result<Recording, Error> {
        let step = (audio.rate_hz as f32 * STEP_S).round().max(1.0) as usize;
        let steps = audio.left.chunks(step).zip(audio.right.chunks(step));
        let outline: Vec<f32> = steps.map(|(left, right)| peak(left).max(peak(right))).collect();
        let first = onset(&outline);
        let most = (MAX_NOTE_S / STEP_S) as usize;
        let kept = &outline[first..outline.len().min(first + most)];
        let top = peak(kept);
        let sounding = kept.iter().rposition(|&level| level > FAINT * top).map_or(0, |last| last + 1);
        let frames = first * step..audio.frames().min((first + sounding) * step);

        let raised_db = (LEAST_PEAK_DB - gain_db(top)).max(0.0);
        let cut = |side: &[f32]| side[frames.clone()].iter().map(|sample| sample * db_gain(raised_db)).collect();
        let mut note = Audio { rate_hz: audio.rate_hz, left: cut(&audio.left), right: cut(&audio.right) };
        let is_silent = || Error::Request("the recording is silent, so there is nothing to match".into());
        if top < db_gain(-80.0) {
            return Err(is_silent());
        }
        if audio.seconds() < SHORTEST_S.into() {
            return Err(Error::TooShort { seconds: audio.seconds(), least_s: SHORTEST_S.into() });
        }
        let ending = &kept[kept.len().saturating_sub(20)..];
        let is_over = peak(ending) < DIED * top || kept.len() as f32 * STEP_S < ONE_SHOT_S;
        if is_over && sounding < most {
            let silence = vec![0.0; (SILENCE_AFTER_S * audio.rate_hz as f32) as usize];
            note.append(&silence, &silence);
        }
        let measures = measure(&note)?;
        if measures.is_silent() {
            return Err(is_silent());
        }
        let partials = partials(&note);
        Ok(Recording {
            heard_note: heard_note(measures.pitch, &partials),
            start_s: frames.start as f32 / audio.rate_hz as f32,
            sounding_s: frames.len() as f32 / audio.rate_hz as f32,
            is_cut_short: peak(ending) > BEGUN * top && first + most < outline.len(),
            audio: note,
            measures,
            partials,
            raised_db,
            damage: None,
        })
    }

    /// The note alone, as it is matched.
    pub fn audio(&self) -> &Audio {
        &self.audio
    }

    /// Where the note begins, in the audio that it was taken from.
    pub fn start_s(&self) -> f32 {
        self.start_s
    }

    /// A sentence to show if the file could be read only in part.
    pub fn damage(&self) -> Option<&str> {
        self.damage.as_deref()
    }

    pub(super) fn seconds(&self) -> f32 {
        self.audio.seconds() as f32
    }

    /// Whether it stops with the note still sounding, and too soon after `hold_s` for a release to be heard.
    pub(super) fn ends_while_held(&self, hold_s: f32) -> bool {
        const LEAST_RELEASE_HEARD_S: f32 = 0.15;
        self.sounding_s >= self.seconds() - STEP_S && hold_s > self.seconds() - LEAST_RELEASE_HEARD_S
    }

    pub(super) fn is_wide(&self) -> bool {
        self.measures.stereo.width_db > WIDE_DB
    }

    pub(super) fn key(&self) -> u8 {
        self.heard_note.unwrap_or(MIDDLE_C).round().clamp(12.0, 120.0) as u8
    }

    /// A first guess at how long the key was down. A note that dies by itself is taken as held throughout.
    pub(super) fn hold_s(&self) -> f32 {
        let envelope = self.measures.envelope;
        if envelope.sustain_db.is_none() {
            return self.seconds();
        }
        let silence_s = if envelope.is_cut_off { 0.0 } else { SILENCE_AFTER_S };
        (self.seconds() - silence_s - envelope.tail_s).max(0.1)
    }

    /// What in it one key of this synth cannot do, if anything.
    pub(super) fn obstacle(&self) -> Option<&'static str> {
        let mut classes: Vec<i32> =
            roots(&self.partials).iter().map(|root| (root.round() as i32).rem_euclid(12)).collect();
        classes.sort_unstable();
        classes.dedup();
        if self.has_wandering_pitch() {
            Some("its pitch moves about, as in speech or a melody")
        } else if self.strikes() >= 3 {
            Some("it is struck again and again, as in speech, a phrase or a full mix")
        } else if classes.len() >= 3 && self.seconds() > ONE_SHOT_S + SILENCE_AFTER_S {
            Some("it holds several unrelated pitches, as in a chord, a bell or a full mix")
        } else {
            None
        }
    }

    /// Stretches of 120 ms.
    fn slices(&self) -> impl Iterator<Item = Audio> {
        let (rate_hz, frames) = (self.audio.rate_hz, self.audio.rate_hz as usize * 12 / 100);
        let sides = self.audio.left.chunks_exact(frames).zip(self.audio.right.chunks_exact(frames));
        sides.map(move |(left, right)| Audio { rate_hz, left: left.to_vec(), right: right.to_vec() })
    }

    fn has_wandering_pitch(&self) -> bool {
        let least = BEGUN * peak(&self.audio.left).max(peak(&self.audio.right));
        let loud = self.slices().filter(|slice| peak(&slice.left).max(peak(&slice.right)) > least);
        let notes: Vec<f32> = loud.filter_map(|slice| Pitch::of(&slice)).map(Pitch::note).collect();
        let usual = quantile(&notes, 0.5);
        // A detector's slips are octaves and fifths.
        let is_astray = |note: &&f32| {
            [0.0, 5.0, 7.0, 12.0].iter().all(|slip| ((*note - usual).rem_euclid(12.0) - slip).abs() > 0.7)
        };
        notes.len() >= 4 && 10 * notes.iter().filter(is_astray).count() >= 3 * notes.len()
    }

    /// How often the level leaps by 8 dB, within 80 ms, to near its peak.
    fn strikes(&self) -> usize {
        let mono = self.audio.mono();
        let levels: Vec<f32> =
            [0.0; 3].into_iter().chain(mono.chunks(self.audio.rate_hz as usize / 25).map(peak)).collect();
        let loud = 0.35 * peak(&levels);
        let leaps: Vec<bool> =
            levels.windows(3).map(|three| three[2] > loud.max(2.5 * three[0].min(three[1]))).collect();
        leaps.windows(2).filter(|pair| pair[1] && !pair[0]).count()
    }
}

/// The step at which the first note rises out of whatever noise comes before it.
fn onset(outline: &[f32]) -> usize {
    /// Longer than a cycle of the lowest note.
    const QUIET_STEPS: usize = 25;
    let top = peak(outline);
    let begun = outline.iter().position(|&level| level >= BEGUN * top).unwrap_or(0);
    let lead_in = &outline[..begun];
    // A slow attack from the very first sample is not noise, and that starts far below its later level.
    let noise = if begun < 4 * QUIET_STEPS { 0.0 } else { min(lead_in.chunks_exact(QUIET_STEPS).map(peak)) };
    let threshold = (2.0 * noise).clamp(FAINT * top, BEGUN * top);
    let is_quiet_before = |step: &usize| peak(&lead_in[step.saturating_sub(QUIET_STEPS)..*step]) <= threshold;
    (0..=begun).rev().find(is_quiet_before).unwrap_or(0)
}

/// The pitch, unless it is only the common period of a chord; then, as for a bell, the lowest strong partial.
fn heard_note(pitch: Option<Pitch>, partials: &[Partial]) -> Option<f32> {
    let lowest = roots(partials).first().copied();
    pitch.map(Pitch::note).filter(|note| lowest.is_none_or(|lowest| lowest - note < 19.5)).or(lowest)
}
