//! Renders and measures a song, tracks in parallel, in memory that does not grow with its length.

mod fader;
mod limiter;
mod loudness;
mod masking;
mod mixer;
mod report;
mod sinks;

use std::ops::Range;
use std::path::PathBuf;

use moondust_engine::{Patch, RATE_RANGE_HZ};
use moondust_score::Song;

use crate::decibels::db_gain;
use crate::measure::level::LevelMeter;
use crate::{Budget, DEFAULT_RATE_HZ, Error, Listener, WavWriter};
pub use limiter::GainReduction;
use loudness::LimiterTrials;
pub use loudness::LoudnessTarget;
pub use masking::Masking;
use masking::Overlaps;
use mixer::{BarSpan, TrackRender};
pub use report::{Figures, SongReport, TrackReport};
use sinks::{FigureMeter, Master, MeterAndFile};
/// Shared with the song player, and no part of the public interface.
#[doc(hidden)]
pub use {fader::Fader, limiter::MasterLimiter};

/// The default measures the whole song and writes nothing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SongOptions {
    pub rate_hz: u32,
    /// As [`Song::bars_of`] gives them.
    pub bars: Option<Range<usize>>,
    pub loudness: Option<LoudnessTarget>,
    pub mix_file: Option<PathBuf>,
    /// Empty, or a file for each track. The stems are equally long and add up to the mix as it goes into the
    /// limiter. A muted track gets none.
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
    let mix = MeterAndFile::new(Listener::new(rate_hz)?, options.mix_file.as_deref(), rate_hz)?;
    let stem = |track: usize| {
        MeterAndFile::new(
            FigureMeter::new(rate_hz, false)?,
            options.stem_files.get(track).map(PathBuf::as_path),
            rate_hz,
        )
    };
    let stems = span.heard_tracks().map(stem).collect::<Result<Vec<_>, _>>()?;

    let searching = options.loudness.map_or(0.0, |_| if song.has_limiter() { 0.65 } else { 0.4 });
    let mut is_out_of_time = false;
    let mut go_on = |done: f64| {
        progress(done);
        is_out_of_time = budget.is_spent();
        budget.check().map(|()| !is_out_of_time)
    };
    let found = options.loudness.map(|target| gain_for(target, &span, patches, |done| go_on(done * searching)));
    let (gain_db, shortfall_lu) = found.transpose()?.unwrap_or_default();
    let ceiling_dbtp = options.loudness.map_or(LoudnessTarget::DEFAULT_CEILING_DBTP, |target| target.ceiling_dbtp);
    let limiter = song.has_limiter().then(|| MasterLimiter::new(rate_hz as f32, ceiling_dbtp as f32));
    let render = |(track, stem)| TrackRender::new(&span, track, patches, db_gain(gain_db), stem);
    let mut renders = span.heard_tracks().zip(stems).map(render).collect::<Result<Vec<_>, _>>()?;
    let (mut master, mut overlaps) = (Master::new(1.0, limiter, mix), Overlaps::new(renders.len()));
    let mut compare = |renders: &mut [TrackRender<MeterAndFile<FigureMeter>>]| {
        overlaps.add(&renders.iter_mut().map(|render| render.sink.meter.take_band_powers()).collect::<Vec<_>>());
    };
    span.play(&mut renders, &mut master, |done, renders| {
        compare(renders);
        go_on(searching + done * (1.0 - searching))
    })?;
    compare(&mut renders);
    let masking =
        overlaps.worst(&span.heard_tracks().map(|track| song.tracks()[track].name.as_str()).collect::<Vec<_>>());

    let (mix, gain_reduction) = master.finish()?;
    let mut heard = mix.meter.finish()?;
    // The only steady pitch in a mix is likely to be its kick drum's.
    (heard.is_one_note, heard.is_mix, heard.measures.pitch) = (false, true, None);
    if is_out_of_time {
        let seconds = heard.measures.seconds;
        heard.remarks.push(format!("Time ran out: only the first {seconds:.0} s were measured. Ask for fewer bars."));
    } else if let Some(render) = renders.iter().find(|render| render.is_ringing() && !render.is_silent()) {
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
    Ok(SongReport { mix: heard, tracks, gain_db, shortfall_lu, gain_reduction, masking })
}

/// The gain in dB, and by how much it falls short. It plays the song once, and again if the limiter has work to do.
/// `go_on` gets the share that is done.
fn gain_for(
    target: LoudnessTarget,
    span: &BarSpan,
    patches: &[Patch],
    mut go_on: impl FnMut(f64) -> Result<bool, Error>,
) -> Result<(f32, f32), Error> {
    let renders = || span.heard_tracks().map(|track| TrackRender::new(span, track, patches, 1.0, ()));
    let (mut meter, share) = (LevelMeter::new(span.rate_hz, 2, true)?, if span.song.has_limiter() { 0.4 } else { 1.0 });
    span.play(&mut renders().collect::<Result<Vec<_>, _>>()?, &mut meter, |done, _| go_on(done * share))?;
    let (level, _) = meter.finish();
    let trials = span.song.has_limiter().then(|| LimiterTrials::new(target, &level, span.rate_hz));
    let Some(mut trials) = trials.transpose()?.flatten() else { return Ok(target.plain_gain(&level)) };
    span.play(&mut renders().collect::<Result<Vec<_>, _>>()?, &mut trials, |done, _| {
        go_on(share + done * (1.0 - share))
    })?;
    trials.finish()
}
