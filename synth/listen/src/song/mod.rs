//! Renders and measures a song, tracks in parallel, in memory that does not grow with its length.

mod mixer;
mod report;
mod sinks;

use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;

use moondust_engine::{Patch, RATE_RANGE_HZ};
use moondust_score::Song;

use crate::decibels::db_gain;
use crate::measure::level::LevelMeter;
use crate::{Budget, DEFAULT_RATE_HZ, Error, Listener, WavWriter};
use mixer::{BarSpan, TrackRender};
pub use report::{Figures, SongReport, TrackReport};
use sinks::{FigureMeter, MeterAndFile};

/// The gain that gives a loudness, or as much of it as keeps the true peak under a ceiling.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LoudnessTarget {
    pub lufs: f64,
    pub ceiling_dbtp: f64,
}

impl LoudnessTarget {
    pub const LUFS_RANGE: RangeInclusive<f64> = -60.0..=0.0;
    pub const CEILING_RANGE_DBTP: RangeInclusive<f64> = -30.0..=0.0;
    /// Leaves room for lossy encoding.
    pub const DEFAULT_CEILING_DBTP: f64 = -1.0;
    /// Rounding must not lift the peak over the ceiling.
    const MARGIN_DB: f32 = 0.005;

    fn check(self) -> Result<(), Error> {
        let limits = [
            ("loudness target", self.lufs, Self::LUFS_RANGE),
            ("ceiling", self.ceiling_dbtp, Self::CEILING_RANGE_DBTP),
        ];
        match limits.into_iter().find(|(_, value, range)| !range.contains(value)) {
            Some((name, value, range)) => Err(Error::Request(format!(
                "the {name} is {value}, but must be from {} to {}",
                range.start(),
                range.end()
            ))),
            None => Ok(()),
        }
    }
}

/// The default measures the whole song and writes nothing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SongOptions {
    pub rate_hz: u32,
    /// As [`Song::bars_of`] gives them.
    pub bars: Option<Range<usize>>,
    pub loudness: Option<LoudnessTarget>,
    pub mix_file: Option<PathBuf>,
    /// Empty, or a file for each track. The stems are equally long and add up to the mix; a muted track gets none.
    pub stem_files: Vec<PathBuf>,
}

impl Default for SongOptions {
    fn default() -> Self {
        Self { rate_hz: DEFAULT_RATE_HZ, bars: None, loudness: None, mix_file: None, stem_files: Vec::new() }
    }
}

/// `patches` has one for each track, and `progress` gets the share that is done. At the budget's deadline the audio
/// ends there, and the report says so. On an error, no file is touched.
pub fn render_song(
    song: &Song,
    patches: &[Patch],
    options: &SongOptions,
    budget: &Budget,
    progress: &mut dyn FnMut(f64),
) -> Result<SongReport, Error> {
    let rate_hz = options.rate_hz;
    if !RATE_RANGE_HZ.contains(&(rate_hz as f32)) {
        return Err(Error::Rate(rate_hz));
    }
    options.loudness.map(LoudnessTarget::check).transpose()?;
    let span = BarSpan::new(song, options.bars.clone().unwrap_or(0..song.bar_count()), rate_hz);
    if options.mix_file.is_some() || !options.stem_files.is_empty() {
        WavWriter::check_length(span.most_frames(), rate_hz)?;
    }
    // Files are opened first, so that a path that cannot be written is refused at once.
    let heard_tracks = || patches.iter().enumerate().filter(|&(track, _)| song.is_heard(track));
    let mut mix = MeterAndFile::new(Listener::new(rate_hz)?, options.mix_file.as_deref(), rate_hz)?;
    let stem = |(track, _)| {
        let path = options.stem_files.get::<usize>(track).map(PathBuf::as_path);
        MeterAndFile::new(FigureMeter::new(rate_hz, false)?, path, rate_hz)
    };
    let stems = heard_tracks().map(stem).collect::<Result<Vec<_>, _>>()?;

    let first_pass = if options.loudness.is_some() { 0.4 } else { 0.0 };
    let mut is_out_of_time = false;
    let mut go_on = |done: f64| {
        progress(done);
        is_out_of_time = budget.is_spent();
        budget.check().map(|()| !is_out_of_time)
    };
    let (gain_db, shortfall_lu) = match options.loudness {
        Some(target) => {
            let mut renders: Vec<_> =
                heard_tracks().map(|(track, patch)| TrackRender::new(&span, track, patch, 1.0, ())).collect();
            let mut meter = LevelMeter::new(rate_hz, 2, true)?;
            span.play(&mut renders, &mut meter, |done| go_on(done * first_pass))?;
            gain_for(target, meter)
        }
        None => (0.0, 0.0),
    };
    let render = |((track, patch), stem)| TrackRender::new(&span, track, patch, db_gain(gain_db), stem);
    let mut renders: Vec<_> = heard_tracks().zip(stems).map(render).collect();
    span.play(&mut renders, &mut mix, |done| go_on(first_pass + done * (1.0 - first_pass)))?;

    let mut heard = mix.meter.finish()?;
    // The only steady pitch in a mix is likely to be its kick drum's.
    (heard.is_one_note, heard.is_mix, heard.measures.pitch) = (false, true, None);
    if is_out_of_time {
        let seconds = heard.measures.seconds;
        heard.remarks.push(format!("Time ran out: only the first {seconds:.0} s were measured. Ask for fewer bars."));
    } else if let Some(render) = renders.iter().find(|render| !render.has_rung_out()) {
        let name = &song.tracks()[render.track].name;
        heard.remarks.push(format!("Track {name} was still ringing long after the last bar, and is cut off there."));
    }
    let muted =
        |track: &moondust_score::Track| TrackReport { name: track.name.clone(), is_heard: false, figures: None };
    let mut tracks: Vec<_> = song.tracks().iter().map(muted).collect();
    for TrackRender { track, sink, .. } in renders {
        (tracks[track].is_heard, tracks[track].figures) = (true, sink.meter.finish());
        sink.file.map(WavWriter::finish).transpose()?;
    }
    mix.file.map(WavWriter::finish).transpose()?;
    Ok(SongReport { mix: heard, tracks, gain_db, shortfall_lu })
}

/// The gain in dB, and by how much it falls short.
fn gain_for(target: LoudnessTarget, meter: LevelMeter) -> (f32, f32) {
    let (level, _) = meter.finish();
    let wanted_db = target.lufs as f32 - level.integrated_lufs;
    let gain_db = wanted_db.min(target.ceiling_dbtp as f32 - LoudnessTarget::MARGIN_DB - level.true_peak_dbtp);
    if level.is_silent() { (0.0, 0.0) } else { (gain_db, wanted_db - gain_db) }
}
