//! What a render of a song measured, as figures and as text.

use std::fmt;

use serde::Serialize;

use super::sinks::FigureMeter;
use super::{GainReduction, Masking};
use crate::report::units::{frequency, loudness};
use crate::{Audio, BANDS, Error, Heard, Level, Tone};

/// The level and tone of one track, or of a moment of the mix.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Figures {
    pub level: Level,
    pub tone: Tone,
}

impl Figures {
    /// `None` for silence.
    pub fn of(audio: &Audio) -> Result<Option<Self>, Error> {
        let mut meter = FigureMeter::new(audio.rate_hz, true)?;
        meter.push(&audio.left, &audio.right);
        Ok(meter.finish())
    }

    /// Each band's share of the energy: "sub -12, bass -3, …".
    pub fn bands(&self) -> String {
        self.tone.show_bands()
    }
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TrackReport {
    pub name: String,
    /// False if mute or another track's solo keeps it out.
    pub is_heard: bool,
    /// As it stands in the mix; `None` if it is silent. Its true peak is not sought, so the sample peak stands in.
    pub figures: Option<Figures>,
}

/// It displays as the mix's description, then a line for each track and for each pair that masks.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SongReport {
    pub mix: Heard,
    pub tracks: Vec<TrackReport>,
    /// What a loudness target added to the mix and the stems.
    pub gain_db: f32,
    /// How far under the target the true-peak ceiling kept the loudness.
    pub shortfall_lu: f32,
    /// `None` if the song has no limiter.
    pub gain_reduction: Option<GainReduction>,
    /// The pairs of tracks that most get in each other's way, the worst first.
    pub masking: Vec<Masking>,
}

impl SongReport {
    /// Each track's line, under a heading.
    fn track_lines(&self) -> String {
        let width = self.tracks.iter().map(|track| track.name.chars().count()).max().unwrap_or(0);
        let line = |track: &TrackReport| match &track.figures {
            _ if !track.is_heard => format!("\n  {:width$}  muted", track.name),
            None => format!("\n  {:width$}  silent", track.name),
            Some(Figures { level, tone }) => {
                let strongest = (0..BANDS.len()).max_by(|&a, &b| tone.bands_db[a].total_cmp(&tone.bands_db[b]));
                format!(
                    "\n  {:width$}  {}, peak {:.1} dBFS, centroid {}, strongest in the {}",
                    track.name,
                    loudness(level.integrated_lufs),
                    level.peak_dbfs,
                    frequency(tone.centroid_hz),
                    BANDS[strongest.unwrap_or(0)].name,
                )
            }
        };
        format!("Tracks, as they stand in the mix while they play:{}", self.tracks.iter().map(line).collect::<String>())
    }
}

impl fmt::Display for SongReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.gain_db != 0.0 {
            writeln!(f, "The loudness target changed the level by {:+.1} dB.", self.gain_db)?;
        }
        let shortfall_lu = self.shortfall_lu;
        match self.gain_reduction {
            Some(GainReduction { most_db, .. }) if most_db < 0.05 => writeln!(f, "The limiter had nothing to do.")?,
            Some(GainReduction { most_db, mean_db }) => writeln!(
                f,
                "The limiter's gain reduction was at most {most_db:.1} dB, and {mean_db:.1} dB on average. Stems and the \
                 tracks' figures are from before it, so stems add up to a mix with higher peaks."
            )?,
            None if shortfall_lu >= 0.1 => writeln!(
                f,
                "The true-peak ceiling keeps it {shortfall_lu:.1} LU under the target, as nothing is limited or clipped. \
                 To get there, put limiter = true at the top of the song."
            )?,
            None => {}
        }
        if self.gain_reduction.is_some() && shortfall_lu >= 0.1 {
            writeln!(f, "Even so it stays {shortfall_lu:.1} LU under the target; more gain would only crush it.")?;
        }
        write!(f, "{}\n{}", self.mix, self.track_lines())?;
        if !self.masking.is_empty() {
            write!(f, "\nMasking, each with a goal for shape_sound with this song and that track:")?;
        }
        self.masking.iter().try_for_each(|pair| write!(f, "\n  {pair}"))
    }
}
