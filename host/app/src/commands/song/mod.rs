//! `moondust song`: render, play, import and export.

mod play;

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use moondust_listen::song::{LoudnessTarget, SongOptions, SongReport, render_song};
use moondust_listen::{Budget, DEFAULT_RATE_HZ, write_file};
use moondust_presets::{Folders, Note, write_atomically};
use moondust_songs::{ExportFormat, LoadedSong, RenderFiles, SongFile, import_file};
use serde_json::json;

use super::terminal::{print_error_line, print_line, progress_bar};

const FILE_HELP: &str = "A song's .toml file, or the name of one in the library, such as Earthrise or \"Rover Run\"";

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Render a song to a WAV file, and measure the mix and each track
    Render(RenderArgs),
    /// Play a song, following edits to its file from the next bar
    Play(play::Args),
    /// Make a song from a Standard MIDI File
    Import {
        /// The MIDI file
        file: PathBuf,
        /// The song file to write [default: a song of the same name in the library]
        #[arg(long, short, value_name = "F.toml")]
        out: Option<PathBuf>,
        /// Replace a song that exists
        #[arg(long)]
        overwrite: bool,
    },
    /// Write a song's notes as a MIDI or MusicXML file
    Export {
        #[arg(help = FILE_HELP)]
        file: PathBuf,
        /// Ends in .mid or .musicxml, or in .toml for a copy of the song itself [default: NAME.mid]
        #[arg(long, short, value_name = "F")]
        out: Option<PathBuf>,
    },
}

#[derive(clap::Args)]
struct RenderArgs {
    #[arg(help = FILE_HELP)]
    file: PathBuf,
    /// The mix: stereo, 32-bit float [default: NAME.wav]
    #[arg(long, short, value_name = "F.wav")]
    out: Option<PathBuf>,
    /// Also write each track beside the mix, as "F - TRACK.wav"
    #[arg(long)]
    stems: bool,
    /// Only a section, by name, or bars such as 5-8
    #[arg(long)]
    bars: Option<String>,
    /// Bring the mix to this loudness, by gain alone
    #[arg(long, value_name = "LUFS", allow_negative_numbers = true)]
    loudness: Option<f64>,
    /// The true peak that --loudness may not pass
    #[arg(long, value_name = "DBTP", allow_negative_numbers = true, requires = "loudness")]
    #[arg(default_value_t = LoudnessTarget::DEFAULT_CEILING_DBTP)]
    ceiling: f64,
    /// The sample rate
    #[arg(long, value_name = "HZ", default_value_t = DEFAULT_RATE_HZ)]
    rate: u32,
}

pub fn run(args: Args, json: bool) -> anyhow::Result<()> {
    match args.action {
        Action::Render(args) => render(args, json),
        Action::Play(args) => play::run(args, json),
        Action::Import { file, out, overwrite } => import(&file, out, overwrite, json),
        Action::Export { file, out } => export(&file, out, json),
    }
}

pub fn open(argument: &Path) -> anyhow::Result<SongFile> {
    SongFile::at_path_or_named(&Folders::from_environment()?, argument)
}

pub fn is_song_path(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
}

/// Renders with a progress bar, after any warnings about the song's presets.
pub fn rendered(loaded: &LoadedSong, options: &SongOptions) -> anyhow::Result<SongReport> {
    loaded.warnings.iter().for_each(|warning| print_error_line!("moondust: {warning}"));
    let progress = progress_bar("Rendering");
    Ok(render_song(&loaded.song, &loaded.patches, options, &Budget::default(), &mut |done| progress.show(done))?)
}

/// A name that the user did not choose must not replace anything: it may be the very file that was imported.
fn default_out(file: &SongFile, ending: &str) -> anyhow::Result<PathBuf> {
    let out = PathBuf::from(format!("{}.{ending}", file.name()));
    ensure!(!out.exists(), "{} exists; name it with --out to replace it", out.display());
    Ok(out)
}

fn render(args: RenderArgs, json: bool) -> anyhow::Result<()> {
    let file = open(&args.file)?;
    let loaded = file.load()?;
    let is_named = args.out.is_some();
    let out = args.out.map_or_else(|| default_out(&file, "wav"), Ok)?;
    ensure!(!is_song_path(&out), "--out is the WAV file to write, but {} is named like a song", out.display());
    let destination = RenderFiles::new(&loaded.song, &out, args.stems);
    if let Some(taken) = destination.files().iter().find(|path| !is_named && path.exists()) {
        anyhow::bail!("{} exists; name the mix with --out to replace it", taken.display());
    }
    let mut options = destination.options();
    options.rate_hz = args.rate;
    options.loudness = args.loudness.map(|lufs| LoudnessTarget { lufs, ceiling_dbtp: args.ceiling });
    let bars = args.bars.map(|bars| loaded.song.bars_of(&bars));
    options.bars = bars.transpose().map_err(|problem| anyhow!("in --bars, {problem}"))?;
    let report = rendered(&loaded, &options)?;

    let (mix, files) = (report.mix.measures(), destination.files().iter().map(|path| path.to_string_lossy()));
    if json {
        let report = json!({
            "files": files.collect::<Vec<_>>(), "seconds": mix.seconds, "gain_db": report.gain_db,
            "shortfall_lu": report.shortfall_lu, "warnings": report.mix.warnings(),
            "mix": (!mix.is_silent()).then_some(mix), "tracks": report.tracks,
        });
        print_line!("{report}");
    } else {
        print_line!("{report}");
        files.for_each(|file| print_line!("Wrote {file}: {:.2} s at {} Hz.", mix.seconds, mix.rate_hz));
    }
    Ok(())
}

fn import(source: &Path, out: Option<PathBuf>, overwrite: bool, json: bool) -> anyhow::Result<()> {
    let (text, remark) = import_file(source)?;
    let file = match out {
        Some(out) => {
            ensure!(is_song_path(&out), "{} must end in .toml", out.display());
            ensure!(overwrite || !out.exists(), "{} exists; give --overwrite to replace it", out.display());
            let is_protected = out.exists() && moondust_score::Song::is_marked_read_only(&open(&out)?.text()?);
            ensure!(!is_protected, "{} is marked read-only", out.display());
            write_atomically(&out, text.as_bytes())?;
            open(&out)?
        }
        None => {
            let name = source.file_stem().unwrap_or_default().to_string_lossy();
            let note = Note::new("imported", "the command line");
            SongFile::write(&Folders::from_environment()?, &name, &text, overwrite, &note)?.0
        }
    };
    let (path, loaded) = (file.path().context("the song has no file")?, file.load()?);
    if json {
        let song = &loaded.song;
        let tracks: Vec<_> = song.tracks().iter().map(|track| &track.name).collect();
        let report = json!({
            "file": path.to_string_lossy(), "bars": song.bar_count(), "seconds": song.length_s(), "tracks": tracks,
            "warnings": Vec::from_iter(Some(remark).filter(|remark| !remark.is_empty())),
        });
        print_line!("{report}");
    } else {
        print_line!("{}", format!("Wrote {}: {}\n{remark}", path.display(), loaded.summary()).trim_end());
    }
    Ok(())
}

fn export(argument: &Path, out: Option<PathBuf>, json: bool) -> anyhow::Result<()> {
    let file = open(argument)?;
    let out = out.map_or_else(|| default_out(&file, "mid"), Ok)?;
    if is_song_path(&out) {
        ensure!(!out.exists(), "{} exists, and a song is never replaced by an export", out.display());
        write_atomically(&out, file.text()?.as_bytes())?;
    } else {
        write_file(&out, &ExportFormat::of(&out)?.bytes(&file.notes()?)?)?;
    }
    if json {
        print_line!("{}", json!({"file": out.to_string_lossy()}));
    } else {
        print_line!("Wrote {}.", out.display());
    }
    Ok(())
}
