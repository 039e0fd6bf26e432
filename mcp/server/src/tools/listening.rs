//! `listen` and `shape_sound`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use moondust_actions::text::paragraphs;
use moondust_actions::{Measured, OutputKind, OutputPlan, SoundTarget};
use moondust_listen::{Audition, Error, Wish, Word, before_and_after};
use moondust_score::Phrase;

use super::songs;
use crate::frame::{ArgumentType, Call, Reply, Tool, ToolResult};
use crate::wording;

/// Clients give up on a call after about a minute, and `listen` may have two files to read.
const TIME_LIMIT: Duration = Duration::from_secs(14);

pub fn tools() -> Vec<Tool> {
    let notes = "Notes to judge it on, written as for play_notes, such as \"C2:2\" or \"[Am7]:4\". Default: one note \
                 that suits the sound.";
    let listen = Tool::new(
        "listen",
        "Measure a sound",
        "Your ears: says what the current sound, a preset, a song or an audio file sounds like, in plain sentences and in \
         figures (loudness, peaks, brightness, energy by band, pitch, envelope, width, modulation), with warnings for \
         silence, clipping and DC. With compare_to it also says how two sounds differ, such as a patch and a reference \
         recording. It makes no sound and changes no sound; play_notes is for the musician's ears.",
        listen,
    );
    let shape = Tool::new(
        "shape_sound",
        "Change a sound by words",
        format!(
            "The first choice when the musician describes a change in words. It renders the real patch to find the few \
             controls that audibly do it, and holds the loudness, the pitch and the peaks. All the words of a call \
             are one undo step. Like adjust_current_sound, it changes the live sound and writes the loaded preset. \
             The reply gives what was measured; a word that the sound has no room for is refused, with the reason. \
             The words: {}.",
            Word::list()
        ),
        shape,
    );
    let words = "Such as [\"warmer\", \"punchier\"]. Synonyms work, and so do \"less bright\" and \"too muddy\". \"a bit\" \
                 halves a word and \"much\" doubles it, or give its own amount: \"darker 1.5\".";
    let (least, most) = Wish::AMOUNTS.into_inner();
    vec![
        listen
            .optional("preset", ArgumentType::Text, "Measures this preset instead of the current sound.")
            .optional(
                "audio_file",
                ArgumentType::Text,
                "Measures this WAV, AIFF, FLAC, MP3, Ogg, M4A or CAF file instead. Give its full path.",
            )
            .optional("song", ArgumentType::Text, "Measures this song's mix and each of its tracks instead.")
            .optional("bars", ArgumentType::Text, "With song: only a section, by name, or bars such as \"5-8\".")
            .optional(
                "compare_to",
                ArgumentType::Text,
                "A second sound: a preset's name, an audio file's path, or \"current\".",
            )
            .optional("notes", ArgumentType::Text, notes)
            .optional("picture", ArgumentType::Switch, "true adds a picture of the waveform, spectrogram and spectrum.")
            .optional(
                "wav_file",
                ArgumentType::Text,
                "Also writes what was rendered to this full path, ending in .wav.",
            )
            .overwrites_files()
            .on_sound(),
        shape
            .required("words", ArgumentType::Texts, words)
            .optional(
                "amount",
                ArgumentType::Number(in_tenths(least), in_tenths(most)),
                "For all words: 0.5 is subtle, 1 (default) plain, 2 bold.",
            )
            .optional("preset", ArgumentType::Text, "Edits this preset's file instead of the current sound.")
            .optional("preview", ArgumentType::Switch, "true reports what would change, and changes nothing.")
            .optional("notes", ArgumentType::Text, notes)
            .optional("picture", ArgumentType::Switch, "true adds a picture of before and after.")
            .edits_sound(),
    ]
}

/// Without the digits that widening a single would add.
fn in_tenths(value: f32) -> f64 {
    (f64::from(value) * 10.0).round() / 10.0
}

fn listen(call: &Call) -> ToolResult {
    let compared = call.get::<String>("compare_to");
    let compared_path = compared.as_deref().map(|other| call.audio_path(other)).transpose()?.flatten();
    let claim = |path: PathBuf| OutputPlan::reading(&compared_path).claim(&path, OutputKind::Wav, call.replacing());
    let wav_file = call.output_path("wav_file", "wav")?.map(claim).transpose()?;
    let (sound, report) = match call.get::<String>("audio_file") {
        _ if call.get::<String>("song").is_some() => hear_song(call)?,
        Some(path) => {
            ensure!(
                call.get::<String>("preset").is_none(),
                "Give preset or audio_file; the other one can go in compare_to."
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

fn audition_for(call: &Call, target: &SoundTarget) -> Result<Audition> {
    match call.get::<String>("notes") {
        Some(pattern) => Ok(Audition::of(Phrase::from_pattern(&pattern, target.tempo_bpm)?)?),
        None => Ok(target.audition()),
    }
}

fn shape(call: &Call) -> ToolResult {
    let request = call.need::<Vec<String>>("words")?.join(", ");
    let wishes = Wish::parse(&request, call.get("amount").unwrap_or(1.0)).map_err(|why| {
        anyhow!("{why}. Nothing changed. For other wishes, try find_presets or adjust_current_sound.")
    })?;
    let target = call.target()?;
    let audition = audition_for(call, &target)?;
    let shaped = match moondust_listen::shape(&target.patch, &wishes, &audition, &call.budget().within(2 * TIME_LIMIT))
    {
        Err(Error::NoRoom(reason)) => return Err(anyhow!("{reason} Nothing changed in {}.", target.label)),
        shaped => shaped?,
    };
    let changes = if call.is_on("preview") {
        let changes = wording::changes(&target.patch, &shaped.patch);
        format!(
            "Preview only: nothing changed. The same call without preview would change {}:\n{changes}",
            target.label
        )
    } else {
        let met = shaped.outcomes.iter().filter(|outcome| outcome.is_met).map(|outcome| outcome.word.name());
        let (note, save) = (call.note_or(&met.collect::<Vec<_>>().join(", ")), call.get("save").unwrap_or(true));
        wording::target_change(
            &target,
            &call.workspace().change_target(&call.requester(), &target, &shaped.patch, &note, save)?,
        )
    };
    let reply = Reply::from(paragraphs([shaped.to_string(), changes, wording::warnings(&target.warnings)]));
    // The edit has been made, so a picture that fails must not turn the reply into an error.
    let png = call.is_on("picture").then(|| before_and_after(&target.patch, &shaped.patch, &audition).ok());
    Ok(reply.with_picture(png.flatten()))
}
