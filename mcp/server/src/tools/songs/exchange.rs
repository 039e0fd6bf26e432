//! Rendering and measuring songs, and taking notes to and from other programs.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use moondust_actions::text::paragraphs;
use moondust_actions::{export_song, render_song_files};
use moondust_engine::RATE_RANGE_HZ;
use moondust_instance::threads::lock;
use moondust_listen::DEFAULT_RATE_HZ;
use moondust_songs::{
    ExportFormat, LoadedSong, LoudnessTarget, RenderFiles, SongFile, SongOptions, SongReport, import_file,
};

use super::song_of;
use super::writing::add_song;
use crate::frame::{ArgumentType, Call, Tool, ToolResult};
use crate::wording;

pub fn tools() -> Vec<Tool> {
    let number = |range: std::ops::RangeInclusive<f64>| ArgumentType::Number(*range.start(), *range.end());
    let rates = ArgumentType::Integer(*RATE_RANGE_HZ.start() as i64, *RATE_RANGE_HZ.end() as i64);
    vec![
        Tool::new(
            "render_song",
            "Render a song",
            "Renders a song to a WAV file (stereo, 32-bit float), with stems if asked, and measures the mix and each \
             track. To only measure, use listen.",
            render,
        )
        .on_song()
        .optional(
            "file",
            ArgumentType::Text,
            "The full path to write, ending in .wav. Default: a new file in the songs' Exports folder.",
        )
        .optional("stems", ArgumentType::Switch, "true also writes each track beside the mix, as \"NAME - TRACK.wav\".")
        .optional(
            "bars",
            ArgumentType::Text,
            "Only a section, by name, or bars such as \"5-8\". Default: the whole song.",
        )
        .optional(
            "loudness",
            number(LoudnessTarget::LUFS_RANGE),
            "A target in LUFS, such as -14. A loud one needs limiter = true in the song. Default: as mixed.",
        )
        .optional(
            "ceiling",
            number(LoudnessTarget::CEILING_RANGE_DBTP),
            "The true peak in dBTP that `loudness` may not pass. Default -1.",
        )
        .optional("rate", rates, "The sample rate in Hz. Default 48000.")
        .overwrites_files(),
        Tool::new(
            "import_song",
            "Import a song",
            "Makes a song from a Standard MIDI File, keeping its notes, controllers, tempos and signatures and choosing \
             factory sounds for its instruments. It also takes a Moondust song file from elsewhere.",
            import,
        )
        .replaces()
        .required("file", ArgumentType::Text, "The full path of a .mid or .toml file.")
        .optional("song", ArgumentType::Text, "The name to keep it under. Default: the file's.")
        .optional("overwrite", ArgumentType::Switch, "true replaces a song of that name, undoably.")
        .guarded(),
        Tool::new(
            "export_song",
            "Export a song's notes",
            "Writes a song's notes as a Standard MIDI File for a DAW, or as MusicXML with chord symbols for MuseScore \
             and other notation programs. For audio use render_song.",
            export,
        )
        .on_song()
        .optional(
            "format",
            ArgumentType::Choice(&["midi", "musicxml"]),
            "Default: by the ending of `file`, or else midi.",
        )
        .optional(
            "file",
            ArgumentType::Text,
            "The full path to write, ending in .mid or .musicxml. Default: a new file in the songs' Exports folder.",
        )
        .overwrites_files(),
    ]
}

fn render(call: &Call) -> ToolResult {
    let _turn = lock(&call.state.rendering);
    call.stop_if_cancelled()?;
    let file = song_of(call)?;
    let loaded = file.load()?;
    let files_of = |mix: &Path| RenderFiles::new(&loaded.song, mix, call.is_on("stems"));
    let is_free = |mix: &Path| files_of(mix).files().iter().all(|path| !path.exists());
    let mix = call.output_path("file", "wav")?.map_or_else(|| new_export(call, &file, "wav", is_free), Ok)?;
    let files = files_of(&mix);
    files.files().iter().try_for_each(|path| call.state.check_reach(path))?;

    let mut options = options_for(call, &loaded)?;
    options.rate_hz = call.get("rate").unwrap_or(DEFAULT_RATE_HZ);
    let ceiling_dbtp = call.get("ceiling");
    anyhow::ensure!(ceiling_dbtp.is_none() || call.get::<f64>("loudness").is_some(), "`ceiling` needs `loudness`.");
    let ceiling_dbtp = ceiling_dbtp.unwrap_or(LoudnessTarget::DEFAULT_CEILING_DBTP);
    options.loudness = call.get("loudness").map(|lufs| LoudnessTarget { lufs, ceiling_dbtp });
    let progress = &mut |done| call.progress(done, "Rendering");
    let report = render_song_files(&loaded, &files, call.replacing(), options, &call.budget(), progress)?;
    let seconds = report.mix.measures().seconds;
    let written = files.files().iter().map(|path| format!("  {}", path.display()));
    Ok(paragraphs([
        format!("Rendered {seconds:.1} s of the song {:?} to:", file.name()),
        paragraphs(written),
        report.to_string(),
        wording::warnings(&loaded.warnings),
    ])
    .into())
}

/// For `listen`: names the call's `song`, and measures its `bars`, as far as time allows.
pub fn hear(call: &Call, time_limit: Duration) -> Result<(String, SongReport)> {
    let file = song_of(call)?;
    let (loaded, budget) = (file.load()?, call.budget().within(time_limit));
    let report = loaded.render(&options_for(call, &loaded)?, &budget, &mut |done| call.progress(done, "Rendering"))?;
    Ok((format!("the song {:?}", file.name()), report))
}

/// The default options, for the call's `bars`.
fn options_for(call: &Call, loaded: &LoadedSong) -> Result<SongOptions> {
    let bars = call.get::<String>("bars").map(|bars| loaded.song.bars_of(&bars));
    let mut options = SongOptions::default();
    options.bars = bars.transpose().map_err(|problem| anyhow!("`bars`: {problem}"))?;
    Ok(options)
}

fn import(call: &Call) -> ToolResult {
    let path = call.path(&call.need::<String>("file")?)?;
    let (text, remark) = import_file(&path)?;
    let name = call.get("song").unwrap_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into_owned());
    Ok(paragraphs([add_song(call, &name, &text, "imported")?, remark]).into())
}

fn export(call: &Call) -> ToolResult {
    let file = song_of(call)?;
    let asked = call.get::<String>("format").map(|format| if format == "midi" { "mid" } else { "musicxml" });
    let given = call.get::<String>("file").map(|text| call.path(&text)).transpose()?;
    let path = given.map_or_else(|| new_export(call, &file, asked.unwrap_or("mid"), |path| !path.exists()), Ok)?;
    let format = ExportFormat::of(&path)?;
    let agrees =
        asked.is_none_or(|ending| ExportFormat::of(&path.with_extension(ending)).is_ok_and(|asked| asked == format));
    anyhow::ensure!(agrees, "The ending of `file` does not suit `format`.");
    call.state.check_reach(&path)?;
    call.stop_if_cancelled()?;
    let remarks = export_song(&file, &path, call.replacing())?;
    Ok(paragraphs([
        format!("Wrote the notes of the song {:?} to {}.", file.name(), path.display()),
        paragraphs(remarks),
    ])
    .into())
}

/// A path named after the song that replaces nothing, unless `overwrite` is on.
fn new_export(call: &Call, file: &SongFile, ending: &str, is_free: impl Fn(&Path) -> bool) -> Result<PathBuf> {
    let folder = call.workspace().folders.songs().join("Exports");
    std::fs::create_dir_all(&folder).with_context(|| format!("cannot create the folder {}", folder.display()))?;
    let numbered = (2..).map(|number| format!("{} {number}", file.name()));
    let mut paths =
        [file.name().to_owned()].into_iter().chain(numbered).map(|name| folder.join(format!("{name}.{ending}")));
    paths.find(|path| call.is_on("overwrite") || is_free(path)).context("no name is free")
}
