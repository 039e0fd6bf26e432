//! `moondust song`: render, play, import and export.

mod play;

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use moondust_actions::{Permission, export_song, render_song_files};
use moondust_listen::{Budget, DEFAULT_RATE_HZ};
use moondust_presets::Folders;
use moondust_songs::{LoadedSong, LoudnessTarget, RenderFiles, SongFile, SongOptions, import_file};
use serde_json::json;

use super::interrupt::uninterrupted;
use super::source::{ConfirmArgs, workspace};
use super::terminal::{print_error_line, print_line, progress_bar};

const FILE_HELP: &str = "A song's .toml file, or the name of one in the library, such as Earthrise or \"Rover Run\"";

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: SongCommand,
}

#[derive(clap::Subcommand)]
enum SongCommand {
    /// Render a song to a WAV file, and measure the mix and each track
    Render(RenderArgs),
    /// Play a song, following edits to its file from the next bar
    Play(play::Args),
    /// Make a song from a Standard MIDI File
    Import(ImportArgs),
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
    /// Bring the mix to this loudness, by gain and through the song's limiter if it has one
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

#[derive(clap::Args)]
struct ImportArgs {
    /// The MIDI file
    file: PathBuf,
    /// The song file to write [default: a song of the same name in the library]
    #[arg(long, short, value_name = "F.toml")]
    out: Option<PathBuf>,
    /// Replace a song that exists, which goes into its history
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    confirm: ConfirmArgs,
}

impl Args {
    pub fn plays(&self) -> bool {
        matches!(self.action, SongCommand::Play(_))
    }
}

pub fn run(args: Args, json: bool) -> anyhow::Result<()> {
    match args.action {
        SongCommand::Render(args) => render(args, json),
        SongCommand::Play(args) => play::run(args, json),
        SongCommand::Import(args) => uninterrupted(|| import(&args, json)),
        SongCommand::Export { file, out } => export(&file, out, json),
    }
}

pub fn open(argument: &Path) -> anyhow::Result<SongFile> {
    SongFile::at_path_or_named(&Folders::from_environment()?, argument)
}

/// Loads a song, and warns of what in its presets cannot be played.
pub fn load_with_warnings(file: &SongFile) -> anyhow::Result<LoadedSong> {
    let loaded = file.load()?;
    loaded.warnings.iter().for_each(|warning| print_error_line!("moondust: {warning}"));
    Ok(loaded)
}

/// The path to write. One that the user did not choose must not replace anything: it may be the very file that the
/// song was imported from.
fn output(out: Option<PathBuf>, file: &SongFile, ending: &str) -> (PathBuf, Permission) {
    let replacing = Permission::given_if(out.is_some(), "Name it with --out to replace it.");
    (out.unwrap_or_else(|| format!("{}.{ending}", file.name()).into()), replacing)
}

fn render(args: RenderArgs, json: bool) -> anyhow::Result<()> {
    let file = open(&args.file)?;
    let loaded = load_with_warnings(&file)?;
    let (out, replacing) = output(args.out, &file, "wav");
    ensure!(
        !SongFile::is_song_path(&out),
        "--out is the WAV file to write, but {} is named like a song",
        out.display()
    );
    let destination = RenderFiles::new(&loaded.song, &out, args.stems);
    let mut options = SongOptions::default();
    options.rate_hz = args.rate;
    options.loudness = args.loudness.map(|lufs| LoudnessTarget { lufs, ceiling_dbtp: args.ceiling });
    let bars = args.bars.map(|bars| loaded.song.bars_of(&bars));
    options.bars = bars.transpose().map_err(|problem| anyhow!("in --bars, {problem}"))?;
    let progress = progress_bar("Rendering");
    let report = render_song_files(&loaded, &destination, replacing, options, &Budget::default(), &mut |done| {
        progress.show(done)
    })?;
    drop(progress);

    let (mix, files) = (report.mix.measures(), destination.files().iter().map(|path| path.to_string_lossy()));
    if json {
        let report = json!({
            "files": files.collect::<Vec<_>>(), "seconds": mix.seconds, "gain_db": report.gain_db,
            "shortfall_lu": report.shortfall_lu, "warnings": report.mix.warnings(),
            "mix": (!mix.is_silent()).then_some(mix), "tracks": report.tracks,
            "gain_reduction": report.gain_reduction, "masking": report.masking,
        });
        print_line!("{report}");
    } else {
        print_line!("{report}");
        files.for_each(|file| print_line!("Wrote {file}: {:.2} s at {} Hz.", mix.seconds, mix.rate_hz));
    }
    Ok(())
}

fn import(args: &ImportArgs, json: bool) -> anyhow::Result<()> {
    let (text, remark) = import_file(&args.file)?;
    let (workspace, requester) = (workspace()?, args.confirm.requester("the command line"));
    let (file, loaded) = match &args.out {
        Some(out) => {
            let replacing = Permission::given_if(args.overwrite, "Give --overwrite to replace it.");
            workspace.write_imported_song(&requester, &args.file, &text, out, replacing)?
        }
        None => {
            let name = args.file.file_stem().unwrap_or_default().to_string_lossy();
            workspace.write_song(&requester, &name, &text, args.overwrite, "imported")?
        }
    };
    let path = file.path().context("the song has no file")?;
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
    let (out, replacing) = output(out, &file, "mid");
    let remarks = export_song(&file, &out, replacing)?;
    if json {
        print_line!("{}", json!({"file": out.to_string_lossy(), "warnings": remarks}));
    } else {
        print_line!("Wrote {}.", out.display());
        remarks.iter().for_each(|remark| print_line!("{remark}"));
    }
    Ok(())
}
