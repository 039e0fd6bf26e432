//! Rendering a sound or a song to WAV files.

use anyhow::Result;
use moondust_listen::{Budget, Renderer, WavWriter, peak};
use moondust_songs::{LoadedSong, RenderFiles, SongOptions, SongReport};

use crate::{ClaimedFile, OutputKind, OutputPlan, Permission};

const BATCH_FRAMES: usize = 8_192;

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RenderedWav {
    pub frames: usize,
    /// `None` for silence.
    pub peak_dbfs: Option<f64>,
    pub has_rung_out: bool,
}

/// Writes a render in constant memory. `progress` gets the seconds that are done.
pub fn render_wav(
    mut renderer: Renderer,
    rate_hz: u32,
    file: &ClaimedFile,
    progress: impl Fn(f64),
) -> Result<RenderedWav> {
    WavWriter::check_length(renderer.max_frames(), rate_hz)?;
    let mut writer = WavWriter::create(file.path(), rate_hz)?;
    let (mut left, mut right) = (vec![0.0; BATCH_FRAMES], vec![0.0; BATCH_FRAMES]);
    let (mut frames, mut highest) = (0, 0.0f32);
    while let filled @ 1.. = renderer.fill(&mut left, &mut right) {
        let (left, right) = (&left[..filled], &right[..filled]);
        writer.write(left, right)?;
        highest = highest.max(peak(left)).max(peak(right));
        frames += filled;
        progress(frames as f64 / f64::from(rate_hz));
    }
    writer.finish()?;
    let peak_dbfs = (highest > 0.0).then(|| 20.0 * f64::from(highest).log10());
    Ok(RenderedWav { frames, peak_dbfs, has_rung_out: renderer.has_rung_out() })
}

/// Renders a song to its mix and stems. Nobody named the stems, so one is replaced only along with its mix.
/// `progress` gets the share that is done.
pub fn render_song_files(
    loaded: &LoadedSong,
    files: &RenderFiles,
    replacing: Permission,
    mut options: SongOptions,
    budget: &Budget,
    progress: &mut dyn FnMut(f64),
) -> Result<SongReport> {
    let mut plan = OutputPlan::default();
    let (mix, stems) = (&files.files()[0], &files.files()[1..]);
    plan.claim(mix, OutputKind::Wav, replacing)?;
    let without_mix = "A stem is replaced only along with its mix, so choose another name for the mix.";
    for stem in stems {
        plan.claim(stem, OutputKind::Wav, Permission::given_if(mix.is_file(), without_mix))?;
    }
    SongOptions { mix_file: options.mix_file, stem_files: options.stem_files, .. } = files.options();
    loaded.render(&options, budget, progress)
}
