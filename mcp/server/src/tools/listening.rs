//! `listen`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use moondust_actions::text::paragraphs;
use moondust_actions::{Measured, OutputKind, OutputPlan, SoundTarget};
use moondust_listen::Audition;
use moondust_score::Phrase;

use super::songs;
use crate::frame::{ArgumentType, Call, Reply, Tool, ToolResult};
use crate::wording;

/// Clients give up on a call after about a minute, and `listen` may have two files to read.
const TIME_LIMIT: Duration = Duration::from_secs(14);

pub(super) const NOTES_HELP: &str = "To judge it on, as for play_notes. Default: one note that suits it.";

pub fn tools() -> Vec<Tool> {
    let listen = Tool::new(
        "listen",
        "Measure a sound",
        "Your ears: says what the current sound, a preset, a song or an audio file sounds like, in sentences and figures (loudness, peaks, spectrum, pitch, envelope, width, modulation), with warnings, or how two differ. It makes no sound; play_notes is for the musician's ears.",
        listen,
    );
    vec![
        listen
            .optional("preset", ArgumentType::Text, "Measures this preset instead of the current sound.")
            .optional(
                "audio_file",
                ArgumentType::Text,
                "Measures this WAV, AIFF, FLAC, MP3, Ogg, M4A or CAF file instead. Give its full path.",
            )
            .optional("song", ArgumentType::Text, "Measures this song's mix, tracks and masking instead.")
            .optional("track", ArgumentType::Text, "With song: only this track's sound, on its own notes.")
            .optional("bars", ArgumentType::Text, "With song: only a section, by name, or bars such as \"5-8\".")
            .optional(
                "compare_to",
                ArgumentType::Text,
                "A second sound: a preset's name, an audio file's path, or \"current\".",
            )
            .optional("notes", ArgumentType::Text, NOTES_HELP)
            .optional("picture", ArgumentType::Switch, "true adds a picture of the waveform, spectrogram and spectrum.")
            .optional(
                "wav_file",
                ArgumentType::Text,
                "Also writes what was rendered to this full path, ending in .wav.",
            )
            .overwrites_files()
            .on_sound(),
    ]
}

fn listen(call: &Call) -> ToolResult {
    let compared = call.get::<String>("compare_to");
    let compared_path = compared.as_deref().map(|other| call.audio_path(other)).transpose()?.flatten();
    let claim = |path: PathBuf| OutputPlan::reading(&compared_path).claim(&path, OutputKind::Wav, call.replacing());
    let wav_file = call.output_path("wav_file", "wav")?.map(claim).transpose()?;
    let (sound, report) = match call.get::<String>("audio_file") {
        _ if call.get::<String>("song").is_some() && call.get::<String>("track").is_none() => hear_song(call)?,
        Some(path) => {
            ensure!(
                ["preset", "song", "track"].iter().all(|name| call.get::<String>(name).is_none()),
                "Give preset or audio_file, and no song; the other one can go in compare_to."
            );
            ensure!(wav_file.is_none(), "wav_file is for the current sound or a preset, not for an audio file.");
            hear_file(call, &call.path(&path)?)?
        }
        None => hear_patch(call, &call.target()?, None)?,
    };
    let other = compared.map(|name| match &compared_path {
        Some(path) => hear_file(call, path),
        None => hear_patch(call, &call.target_named(&name)?, sound.audition()),
    });
    let (other, other_report) = other.transpose()?.unzip();

    let mut parts = vec![report];
    parts.extend(other_report.into_iter().chain(other.iter().map(|other| sound.comparison(other))));
    let png = call.is_on("picture").then(|| sound.picture(other.as_ref())).transpose()?;
    if let (Some(file), Some((_, audio))) = (wav_file, &sound.rendered) {
        call.stop_if_cancelled()?;
        file.write_audio(audio)?;
        parts.push(format!("Wrote {}.", file.path().display()));
    }
    Ok(Reply::from(parts.join("\n\n")).with_picture(png))
}

/// This and the next two give what was measured, and its report.
fn hear_song(call: &Call) -> Result<(Measured, String)> {
    let unused =
        ["preset", "audio_file", "notes", "wav_file"].into_iter().find(|name| call.get::<String>(name).is_some());
    if let Some(unused) = unused {
        bail!("`{unused}` does not go with `song`. A second sound goes in compare_to, and render_song writes files.");
    }
    let (name, song) = songs::hear(call, 2 * TIME_LIMIT)?;
    let report = format!("Listened to {name} ({}):\n{song}", song.mix.format());
    Ok((Measured::of_song(name, song), report))
}

fn hear_file(call: &Call, path: &Path) -> Result<(Measured, String)> {
    let sound =
        Measured::of_recording(path, &call.budget().within(TIME_LIMIT), |share| call.progress(share, "Measuring"))?;
    let report = format!("Listened to {:?} ({}):\n{}", sound.name, sound.material(), sound.heard);
    Ok((sound, report))
}

fn hear_patch(call: &Call, target: &SoundTarget, audition: Option<&Audition>) -> Result<(Measured, String)> {
    let audition = audition.cloned().map_or_else(|| audition_for(call, target), Ok)?;
    let sound = Measured::of_patch(&target.label, &target.patch, audition)?;
    let report = format!("Listened to {} ({}):\n{}", sound.name, sound.material(), sound.heard);
    Ok((sound, paragraphs([report, wording::warnings(&target.warnings)])))
}

pub(super) fn audition_for(call: &Call, target: &SoundTarget) -> Result<Audition> {
    match call.get::<String>("notes") {
        Some(pattern) => Ok(Audition::of(Phrase::from_pattern(&pattern, target.tempo_bpm)?)?),
        None => Ok(target.audition()),
    }
}
