//! Ready-made requests for the common jobs, which clients offer as slash commands.

use anyhow::{Context, Result};
use rmcp::model::{GetPromptResult, Prompt, PromptArgument, PromptMessage, Role};
use serde_json::{Map, Value};

use crate::frame::did_you_mean;

struct PromptText {
    name: &'static str,
    title: &'static str,
    description: &'static str,
    /// Each is required, and stands in `text` as `{name}`.
    argument: Option<(&'static str, &'static str)>,
    text: &'static str,
}

const PROMPTS: [PromptText; 6] = [
    PromptText {
        name: "change_sound",
        title: "Change the sound",
        description: "Change what is playing, in your own words.",
        argument: Some(("wish", "What should be different, such as \"darker, with a longer tail\".")),
        text: "Change the sound that I am playing: {wish}\n\nUse shape_sound for whatever its words cover, and \
               adjust_current_sound for the rest. Then tell me briefly what was measured to have changed.",
    },
    PromptText {
        name: "design_sound",
        title: "Design a sound",
        description: "Make a new sound from a description.",
        argument: Some(("description", "The sound, such as \"a dark, plucky bass\".")),
        text: "Design this sound for me: {description}\n\nFind the nearest preset with find_presets, copy it under a \
               fitting name with create_preset, and load the copy. Refine it with shape_sound and \
               adjust_current_sound until listen agrees with my description, then let me hear it with play_notes.",
    },
    PromptText {
        name: "explain_sound",
        title: "Explain the sound",
        description: "Learn how the sound that is playing is made.",
        argument: None,
        text: "Explain the sound that I am playing. Call read_current_sound and listen, then tell me in plain words \
               what it sounds like, which few settings give it its character, and which knobs are worth turning. \
               Change nothing.",
    },
    PromptText {
        name: "compare_sounds",
        title: "Compare two sounds",
        description: "Learn what differs between two presets, in sound and in settings.",
        argument: Some(("presets", "The two presets' names.")),
        text: "What is different between these presets: {presets}\n\nCompare how they sound with listen and their \
               settings with compare_presets. Tell me the differences that I would hear, and which settings cause \
               them. Change nothing.",
    },
    PromptText {
        name: "match_recording",
        title: "Match a recording",
        description: "Get an editable sound that resembles a recorded note.",
        argument: Some(("recording", "The path of an audio file.")),
        text: "Make the synth sound like this recording: {recording}\n\nUse match_sound. Tell me honestly how close \
               it came and what still differs, and offer to keep it with save_current_sound.",
    },
    PromptText {
        name: "sketch_song",
        title: "Sketch a song",
        description: "Write a short loop, to hear sounds in context.",
        argument: Some(("idea", "The music, such as \"16 bars in A minor with bass, chords and drums\".")),
        text: "Sketch this for me: {idea}\n\nChoose sounds with find_presets, write the song, and check the balance \
               of the mix by its measurements before you play it.",
    },
];

pub fn listing() -> Vec<Prompt> {
    let argument = |(name, about)| vec![PromptArgument::new(name).with_description(about).with_required(true)];
    let prompt = |job: &PromptText| {
        Prompt::new(job.name, Some(job.description), job.argument.map(argument)).with_title(job.title)
    };
    PROMPTS.iter().map(prompt).collect()
}

pub fn fill(name: &str, arguments: &Map<String, Value>) -> Result<GetPromptResult> {
    let job = PROMPTS.iter().find(|job| job.name == name).with_context(|| {
        format!("There is no prompt {name:?}.{}", did_you_mean(name, &PROMPTS.each_ref().map(|job| job.name)))
    })?;
    let text = match job.argument {
        None => job.text.to_owned(),
        Some((argument, about)) => {
            let given = arguments.get(argument).and_then(Value::as_str);
            let given = given.with_context(|| format!("`{argument}` is missing. {about}"))?;
            job.text.replace(&format!("{{{argument}}}"), given)
        }
    };
    Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)]).with_description(job.description))
}
