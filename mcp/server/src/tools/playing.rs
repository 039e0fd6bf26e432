//! Letting the musician hear a sound.

use moondust_actions::SoundPlace;
use moondust_actions::text::counted;
use moondust_instance::LiveAudition;
use moondust_score::{PATTERN_HELP, Phrase, TEMPO_RANGE_BPM};

use crate::frame::{ArgumentType, Call, Tool, ToolResult};

pub fn tools() -> Vec<Tool> {
    let tool = Tool::new(
        "play_notes",
        "Play a phrase aloud",
        format!(
            "Plays a short phrase aloud for the musician: on their plugin or app, or else through the sound card. It \
             returns when the phrase starts, replaces any earlier one, and changes nothing. Up to {} s. To measure, use listen.",
            LiveAudition::MAX_LENGTH_S
        ),
        play,
    );
    let tempo = ArgumentType::Number(*TEMPO_RANGE_BPM.start(), *TEMPO_RANGE_BPM.end());
    vec![
        tool.optional("notes", ArgumentType::Text, format!("{PATTERN_HELP} Default: one note that suits the sound."))
            .optional("tempo", tempo, "Beats a minute. Default: the host's tempo, or 120.")
            .optional("preset", ArgumentType::Text, "Plays this preset through the sound card, without loading it.")
            .guarded()
            .on_sound(),
    ]
}

fn play(call: &Call) -> ToolResult {
    let target = call.target()?;
    let tempo_bpm = call.get("tempo").unwrap_or(target.tempo_bpm);
    let phrase = match call.get::<String>("notes") {
        Some(pattern) => Phrase::from_pattern(&pattern, tempo_bpm)?,
        None => Phrase::from_notes(target.audition().phrase().notes(), tempo_bpm),
    };
    let audition = LiveAudition::of(&phrase);
    let route = match (call.workspace().play_notes(&call.requester(), &target, &audition)?, &target.place) {
        (Some(device), _) if target.is_space_dust() => {
            format!(" Space Dust cannot be sent notes, so Moondust plays its values, from {device}.")
        }
        (Some(device), _) => format!(" It comes from {device}."),
        (None, SoundPlace::Live(synth)) => {
            synth.status().problems.iter().map(|problem| format!("\nWarning: {problem}")).collect()
        }
        (None, SoundPlace::Preset(_) | SoundPlace::Track(_)) => String::new(),
    };
    let notes = counted(audition.notes.len(), "note");
    Ok(format!("Playing {notes} over {:.1} s with {}.{route}", audition.length_s(), target.label).into())
}
