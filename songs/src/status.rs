//! How a playing song stands, as figures and as text.

use std::fmt;

use moondust_instance::OutputStatus;
use moondust_listen::Audio;
use moondust_listen::song::Figures;
use serde::Serialize;

use crate::PlayState;
use crate::control::SongControl;
use crate::text::minutes_and_seconds;

/// Short-term loudness is defined over this long.
const WINDOW_S: f32 = 3.0;

/// A track's level in the mix over the last three seconds. `None` is silence.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TrackStatus {
    pub name: String,
    pub instance: String,
    pub is_heard: bool,
    pub short_term_lufs: Option<f32>,
    pub peak_dbfs: Option<f32>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PlayStatus {
    pub song: String,
    pub state: PlayState,
    pub section: String,
    /// From 1.
    pub bar: usize,
    /// Quarter notes, from 1.
    pub beat: f64,
    pub bars: usize,
    pub seconds: f64,
    pub tempo_bpm: f64,
    #[serde(rename = "loop")]
    pub looped: Option<String>,
    pub metronome: bool,
    /// Changes whenever an edit or another loop comes in.
    pub version: u64,
    /// An edit or another loop waits for the bar line.
    pub is_change_waiting: bool,
    /// The errors that keep the file's present text from being played.
    pub problem: Option<String>,
    /// Why nothing can be heard, although the song keeps time and is measured.
    pub output_problem: Option<String>,
    /// Empty unless levels were asked for.
    pub tracks: Vec<TrackStatus>,
    /// The last three seconds; `None` for silence, or if levels were not asked for.
    pub mix: Option<Figures>,
}

impl PlayStatus {
    pub(crate) fn of(control: &SongControl, output: OutputStatus) -> Self {
        let state = control.state();
        let (song, seconds) = control.playhead();
        // The last bar line still belongs to the last bar.
        let place = song.place_at(seconds.min(song.length_s() - 1e-3));
        Self {
            song: control.file.name().into(),
            state,
            section: place.section.into(),
            bar: place.bar,
            beat: place.beat,
            bars: song.bar_count(),
            seconds,
            tempo_bpm: song.tempo().transport_at(seconds).tempo_bpm,
            looped: control.looped().map(|looped| looped.name),
            metronome: control.metronome,
            version: control.heard_serial(),
            is_change_waiting: control.has_version_waiting(),
            problem: control.problem.clone(),
            output_problem: output.device.err(),
            tracks: Vec::new(),
            mix: None,
        }
    }

    pub(crate) fn with_levels(self, control: &SongControl) -> Self {
        let song = &control.loaded.song;
        let tracks = control.tracks.iter().enumerate().map(|(index, track)| {
            let automation = song.automation(index, &control.loaded.patches[index]);
            let gains = automation.map_or(song.gains(index), |it| it.fader_gains(song, self.seconds));
            let ([left, right], meters) = (gains, track.instance.meters());
            let after =
                |level_db: Option<f32>, gain: f32| Some(level_db? + 20.0 * gain.log10()).filter(|db| db.is_finite());
            TrackStatus {
                name: track.name.clone(),
                instance: track.instance.id().into(),
                is_heard: song.is_heard(index),
                short_term_lufs: after(meters.short_term_lufs, left.hypot(right) / std::f32::consts::SQRT_2),
                peak_dbfs: after(meters.peak_db, left.max(right)),
            }
        });
        let mix = control.tap().and_then(|tap| {
            let silence = vec![0.0; (tap.rate_hz() * WINDOW_S) as usize];
            let mut audio = Audio { rate_hz: tap.rate_hz() as u32, left: silence.clone(), right: silence };
            tap.latest(&mut audio.left, &mut audio.right);
            Figures::of(&audio).ok()?
        });
        Self { tracks: tracks.collect(), mix, ..self }
    }

    /// The state and the playhead, in a line.
    pub fn headline(&self) -> String {
        let Self { song, section, bar, bars, tempo_bpm, .. } = self;
        let place = format!(
            "bar {bar} of {bars}, beat {} ({section}, {})",
            self.beat.floor(),
            minutes_and_seconds(self.seconds)
        );
        let looping = self.looped.as_ref().map(|bars| format!(", looping {bars}")).unwrap_or_default();
        let click = if self.metronome { ", with the metronome" } else { "" };
        match self.state {
            PlayState::Playing => format!("Playing {song:?}: {place} at {tempo_bpm:.0} BPM{looping}{click}."),
            PlayState::Paused => format!("{song:?} is paused at {place}{looping}{click}."),
            PlayState::Ended => format!("{song:?} has played to its end."),
        }
    }

    /// What is wrong, a sentence each.
    pub fn warnings(&self) -> Vec<String> {
        let unheard = self.output_problem.iter().map(|cause| format!("Nothing can be heard: {cause}."));
        let broken = self.problem.iter().map(|errors| format!("The last good version stays on, because of {errors}"));
        unheard.chain(broken).collect()
    }
}

impl fmt::Display for PlayStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline())?;
        if self.is_change_waiting {
            f.write_str(" A change is waiting for the next bar line.")?;
        }
        self.warnings().iter().try_for_each(|warning| write!(f, "\n{warning}"))?;
        if self.tracks.is_empty() {
            return Ok(());
        }
        match &self.mix {
            None => f.write_str("\nThe mix over the last 3 s: silent.")?,
            Some(mix) => write!(
                f,
                "\nThe mix over the last 3 s: {:.1} LUFS, true peak {:.1} dBTP, centroid {:.0} Hz; {} (dB of the total).",
                mix.level.short_term_lufs,
                mix.level.true_peak_dbtp,
                mix.tone.centroid_hz,
                mix.bands(),
            )?,
        }
        for track in &self.tracks {
            let level = match track.short_term_lufs.zip(track.peak_dbfs) {
                Some((lufs, peak)) => format!("{lufs:.1} LUFS, peak {peak:.1} dBFS"),
                None => if track.is_heard { "silent" } else { "muted" }.into(),
            };
            write!(f, "\n  {} (instance {}): {level}", track.name, track.instance)?;
        }
        Ok(())
    }
}
