//! Figures for any sound, rendered or recorded, in the same units.

pub(crate) mod envelope;
pub(crate) mod level;
pub(crate) mod movement;
pub(crate) mod overtones;
pub(crate) mod pitch;
pub(crate) mod spectrum;
pub(crate) mod stats;
pub(crate) mod stft;
#[cfg(test)]
mod tests;
pub(crate) mod tone;

use moondust_engine::RATE_RANGE_HZ;
use serde::{Deserialize, Serialize};

use self::envelope::{Contour, Envelope};
use self::level::{Level, LevelMeter, Stereo};
use self::movement::{Modulation, Movement};
use self::overtones::{OvertonePattern, Overtones};
use self::pitch::Pitch;
use self::spectrum::{Spectrum, SpectrumMeter};
use self::tone::Tone;
use crate::decibels::db_gain;
use crate::{Audio, Error};

const SHORTEST_S: f64 = 0.02;
/// Pitch, envelope and modulation belong to a note, and are taken from this much of the sound's opening.
pub(crate) const OPENING_S: usize = 30;
/// Just above the dither of a silent 16-bit file.
const SILENCE_DBFS: f32 = -80.0;

/// What a sound is like, in figures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Measures {
    pub seconds: f64,
    pub rate_hz: u32,
    pub channels: usize,
    pub level: Level,
    pub tone: Tone,
    /// Absent for noise, chords, bells and melodies.
    pub pitch: Option<Pitch>,
    /// Absent for noise and sweeps.
    #[serde(default)]
    pub overtones: Option<Overtones>,
    pub envelope: Envelope,
    pub stereo: Stereo,
    /// Absent for a steady or a very short sound.
    pub modulation: Option<Modulation>,
}

impl Measures {
    /// If so, the other figures mean nothing.
    pub fn is_silent(&self) -> bool {
        self.level.is_silent()
    }
}

impl Level {
    /// A constant offset makes no sound either.
    pub(crate) fn is_silent(&self) -> bool {
        db_gain(self.peak_dbfs) - self.dc_offset.abs() < db_gain(SILENCE_DBFS)
    }
}

/// Measures a stream. Its memory holds the opening seconds, and 160 bytes for each further second.
pub(crate) struct Analyser {
    channels: usize,
    frames: u64,
    level: LevelMeter,
    spectrum: SpectrumMeter,
    opening: Audio,
    skipped_frames: u64,
    key_up_s: Option<f32>,
}

impl Analyser {
    /// For stereo audio.
    pub fn new(rate_hz: u32) -> Result<Self, Error> {
        Self::with_channels(rate_hz, 2)
    }

    /// Mono audio is still pushed as two equal channels.
    pub(crate) fn with_channels(rate_hz: u32, channels: usize) -> Result<Self, Error> {
        if !RATE_RANGE_HZ.contains(&(rate_hz as f32)) {
            return Err(Error::Rate(rate_hz));
        }
        Ok(Self {
            channels,
            frames: 0,
            level: LevelMeter::new(rate_hz, channels, true)?,
            spectrum: SpectrumMeter::new(rate_hz),
            opening: Audio::empty(rate_hz),
            skipped_frames: 0,
            key_up_s: None,
        })
    }

    /// Says when the last key is let go, which otherwise is guessed from the level.
    pub(crate) fn with_key_up(self, key_up_s: Option<f32>) -> Self {
        Self { key_up_s, ..self }
    }

    /// Takes any number of frames, as many on the left as on the right.
    pub fn push(&mut self, left: &[f32], right: &[f32]) {
        self.frames += left.len() as u64;
        self.level.push(left, right);
        self.spectrum.push(left, right);

        let mut start = 0;
        if self.opening.frames() == 0 {
            let silence = db_gain(SILENCE_DBFS);
            start = left.iter().zip(right).take_while(|(left, right)| left.abs().max(right.abs()) < silence).count();
            self.skipped_frames += start as u64;
        }
        let end = left.len().min(start + OPENING_S * self.opening.rate_hz as usize - self.opening.frames());
        self.opening.append(&left[start..end], &right[start..end]);
    }

    pub fn finish(self) -> Result<Measures, Error> {
        Ok(self.finish_with_spectrum()?.0)
    }

    pub(crate) fn finish_with_spectrum(self) -> Result<(Measures, Spectrum), Error> {
        let rate_hz = self.opening.rate_hz;
        let seconds = self.frames as f64 / f64::from(rate_hz);
        if seconds < SHORTEST_S {
            return Err(Error::TooShort { seconds, least_s: SHORTEST_S });
        }
        let (level, stereo) = self.level.finish();
        let spectrum = self.spectrum.finish();
        let contour = Contour::of(&self.opening);
        let key_up_s = self.key_up_s.map(|key_up_s| key_up_s - self.skipped_frames as f32 / rate_hz as f32);
        let movement = Movement::of(&self.opening, &spectrum, contour.body_s(key_up_s));
        let repeat = Pitch::of(&self.opening);
        let overtones = Overtones::of(&self.opening, repeat);
        let measures = Measures {
            seconds,
            rate_hz,
            channels: self.channels,
            level,
            tone: Tone::of(&spectrum),
            pitch: repeat.filter(|_| overtones.is_none_or(|found| found.pattern == OvertonePattern::Harmonic)),
            overtones,
            envelope: contour.envelope(key_up_s),
            stereo,
            modulation: movement.and_then(|movement| movement.modulation()),
        };
        Ok((measures, spectrum))
    }
}

/// Measures audio that is in memory.
pub fn measure(audio: &Audio) -> Result<Measures, Error> {
    let mut analyser = Analyser::new(audio.rate_hz)?;
    analyser.push(&audio.left, &audio.right);
    analyser.finish()
}
