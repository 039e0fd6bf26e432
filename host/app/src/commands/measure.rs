//! `moondust measure`: what a preset or a recording sounds like.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use moondust_listen::{Audio, Audition, Budget, Heard, is_audio_name, listen, listen_to_file, picture, write_file};
use serde_json::{Value, json};

use super::song;
use super::source::{NotesArgs, SetArgs, load_preset};
use super::terminal::{print_line, progress_bar};

#[derive(clap::Args)]
pub struct Args {
    /// A preset (a name, a path or Init), a WAV, AIFF, FLAC, MP3 or Ogg file, or a song's .toml file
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

struct Sound {
    name: String,
    heard: Heard,
    /// For a preset: what was played, and how it came out.
    rendered: Option<(Audition, Audio)>,
}

pub fn run(args: Args, json: bool) -> anyhow::Result<()> {
    let is_recording = is_recording(&args.sound);
    ensure!(
        !is_recording || args.set.is_empty() && args.wav.is_none(),
        "--set and --wav are for presets, not recordings"
    );
    let sound = hear(&args.sound, Some(&args.set), &args.notes, None)?;
    // Two presets only compare on the same notes.
    let audition = sound.rendered.as_ref().map(|(audition, _)| audition);
    let other = args.compare_to.as_deref().map(|other| hear(other, None, &args.notes, audition)).transpose()?;

    let all: Vec<&Sound> = other.iter().chain([&sound]).collect();
    if let Some(path) = &args.picture {
        write_file(path, &picture(&all.iter().map(|sound| (sound.name.as_str(), &sound.heard)).collect::<Vec<_>>())?)?;
    }
    if let (Some(path), Some((_, audio))) = (&args.wav, &sound.rendered) {
        audio.write_wav(path)?;
    }

    let differences = other.as_ref().map(|other| sound.heard.differences_from(&other.heard));
    if json {
        let mut report = sound.to_json();
        if let Some(other) = &other {
            report["compared_to"] = other.to_json();
            report["differences"] = json!(differences);
        }
        print_line!("{report}");
        return Ok(());
    }
    print_line!("{}", sound.to_text());
    if let Some(other) = &other {
        print_line!("\n{}\n\n{}", other.to_text(), sound.heard.comparison(&sound.name, &other.heard, &other.name));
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

fn hear(
    argument: &str,
    set: Option<&SetArgs>,
    notes: &NotesArgs,
    audition: Option<&Audition>,
) -> anyhow::Result<Sound> {
    if song::is_song_path(Path::new(argument)) {
        let file = song::open(Path::new(argument))?;
        let heard = song::rendered(&file.load()?, &Default::default())?.mix;
        return Ok(Sound { name: file.name().into(), heard, rendered: None });
    }
    if is_recording(argument) {
        let (path, progress) = (Path::new(argument), progress_bar("Measuring"));
        let heard = listen_to_file(path, &Budget::default(), |share| progress.show(share))?;
        return Ok(Sound {
            name: path.file_name().unwrap_or_default().to_string_lossy().into(),
            heard,
            rendered: None,
        });
    }
    let (entry, preset) = load_preset(argument)?;
    let patch = set.map_or(Ok(preset.patch.clone()), |set| set.apply(&preset.patch))?;
    let audition = audition.cloned().map_or_else(|| notes.audition(&patch, &entry.name), Ok)?;
    let (heard, audio) = listen(&patch, &audition)?;
    Ok(Sound { name: entry.name, heard, rendered: Some((audition, audio)) })
}

impl Sound {
    fn to_text(&self) -> String {
        let what = self.rendered.as_ref().map_or_else(|| self.heard.format(), |(audition, _)| audition.to_string());
        format!("{} ({what})\n{}", self.name, self.heard)
    }

    fn to_json(&self) -> Value {
        let measures = self.heard.measures();
        json!({
            "name": self.name,
            "audition": self.rendered.as_ref().map(|(audition, _)| audition.to_string()),
            "sentences": self.heard.sentences(),
            "warnings": self.heard.warnings(),
            "measures": (!measures.is_silent()).then_some(measures),
        })
    }
}
