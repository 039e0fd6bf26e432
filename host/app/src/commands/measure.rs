//! `moondust measure`: what a preset or a recording sounds like.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use moondust_actions::text::printable_line;
use moondust_actions::{Measured, OutputKind, OutputPlan, Permission, PresetEdit};
use moondust_listen::{Audition, Budget, is_audio_name};
use moondust_songs::SongFile;
use serde_json::{Value, json};

use super::song;
use super::source::{NotesArgs, SetArgs, apply, load_preset};
use super::terminal::{print_line, progress_bar};

#[derive(clap::Args)]
pub struct Args {
    /// A preset (a name, a path or Init), a WAV, AIFF, FLAC, MP3, Ogg, M4A or CAF file, or a song's .toml file
    #[arg(value_name = "PRESET|AUDIO")]
    sound: String,
    /// A second preset or recording; says how the first differs from it
    #[arg(long, value_name = "PRESET|AUDIO")]
    compare_to: Option<String>,
    /// Draw the waveform, spectrogram and spectrum
    #[arg(long, value_name = "F.png")]
    picture: Option<PathBuf>,
    /// Keep the audio that was rendered from the preset
    #[arg(long, value_name = "F.wav")]
    wav: Option<PathBuf>,
    #[command(flatten)]
    notes: NotesArgs,
    #[command(flatten)]
    set: SetArgs,
}

pub fn run(args: Args, json: bool) -> anyhow::Result<()> {
    let edit = args.set.edit()?;
    ensure!(
        !is_recording(&args.sound) || edit.is_empty() && args.wav.is_none(),
        "--set, --route and --wav are for presets, not recordings"
    );
    let inputs = args.compare_to.iter().chain([&args.sound]).map(Path::new).chain(args.notes.midi_file());
    let mut plan = OutputPlan::reading(inputs);
    let mut claim =
        |path: &Option<PathBuf>, kind| path.as_ref().map(|path| plan.claim(path, kind, Permission::Given)).transpose();
    let (picture_file, wav_file) = (claim(&args.picture, OutputKind::Png)?, claim(&args.wav, OutputKind::Wav)?);

    let sound = hear(&args.sound, &edit, &args.notes, None)?;
    let hear_other = |other| hear(other, &PresetEdit::default(), &args.notes, sound.audition());
    let other = args.compare_to.as_deref().map(hear_other).transpose()?;
    if let Some(file) = picture_file {
        file.write(&sound.picture(other.as_ref())?)?;
    }
    if let (Some(file), Some((_, audio))) = (wav_file, &sound.rendered) {
        file.write_audio(audio)?;
    }

    let differences = other.as_ref().map(|other| sound.heard.differences_from(&other.heard));
    if json {
        let mut report = as_json(&sound);
        if let Some(other) = &other {
            report["compared_to"] = as_json(other);
            report["differences"] = json!(differences);
        }
        print_line!("{report}");
        return Ok(());
    }
    print_line!("{}", as_text(&sound));
    if let Some(other) = &other {
        print_line!("\n{}\n\n{}", as_text(other), sound.comparison(other));
    }
    [args.picture, args.wav].into_iter().flatten().for_each(|path| print_line!("Wrote {}.", path.display()));
    Ok(())
}

/// Any file that is not named as a preset is tried as audio, which is told by its content.
fn is_recording(argument: &str) -> bool {
    let path = Path::new(argument);
    let is_preset_file = path.extension().is_some_and(|found| found.eq_ignore_ascii_case("sdpreset"));
    is_audio_name(path) || path.is_file() && !is_preset_file
}

fn hear(argument: &str, edit: &PresetEdit, notes: &NotesArgs, audition: Option<&Audition>) -> anyhow::Result<Measured> {
    let path = Path::new(argument);
    if SongFile::is_song_path(path) {
        let file = song::open(path)?;
        let (loaded, progress) = (song::load_with_warnings(&file)?, progress_bar("Rendering"));
        let report = loaded.render(&Default::default(), &Budget::default(), &mut |done| progress.show(done))?;
        return Ok(Measured::of_song(file.name(), report));
    }
    if is_recording(argument) {
        let progress = progress_bar("Measuring");
        return Measured::of_recording(path, &Budget::default(), |share| progress.show(share));
    }
    let (entry, mut preset) = load_preset(argument)?;
    apply(edit, &mut preset)?;
    let audition = audition.cloned().map_or_else(|| notes.audition(&preset.patch, &entry.name), Ok)?;
    Measured::of_patch(entry.name, &preset.patch, audition)
}

fn as_text(sound: &Measured) -> String {
    format!("{} ({})\n{}", printable_line(&sound.name), sound.material(), sound.heard)
}

fn as_json(sound: &Measured) -> Value {
    let measures = sound.heard.measures();
    json!({
        "name": sound.name,
        "audition": sound.audition().map(Audition::to_string),
        "sentences": sound.heard.sentences(),
        "warnings": sound.heard.warnings(),
        "measures": (!measures.is_silent()).then_some(measures),
    })
}
