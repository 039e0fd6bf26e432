//! What a client can attach to a conversation without a tool call.

use moondust_listen::{Goal, Word, recipes};

use crate::frame::Resource;
use crate::tools::{self, songs};

/// The server's instructions. Some clients keep only their first 2,000 characters, so how to work comes first.
pub const GUIDE: &str = include_str!("guide.md");

pub fn all() -> Vec<Resource> {
    let mut resources = vec![
        Resource {
            uri: "moondust://current",
            name: "Current sound",
            description: "The settings of what is playing now.",
            read: |state, _| tools::current_settings(state, None, false),
        },
        Resource {
            uri: "moondust://status",
            name: "Status",
            description: "The running synths, with the current one's level and latest changes.",
            read: |state, _| tools::status_report(state, None, None),
        },
        Resource {
            uri: "moondust://presets",
            name: "Presets",
            description: "The names of the musician's presets and the factory sounds.",
            read: |state, _| Ok(tools::preset_list(state, "")),
        },
        Resource {
            uri: "moondust://presets/{name}",
            name: "Preset",
            description: "One preset's settings.",
            read: |state, name| tools::preset_settings(state, name, false),
        },
        Resource {
            uri: "moondust://parameters",
            name: "Parameters",
            description: "Every parameter with its range, its default and what it does to the sound.",
            read: |_, _| tools::parameter_reference(Some("")),
        },
        Resource {
            uri: "moondust://vocabulary",
            name: "Vocabulary",
            description: "The words, characters and measures that shape_sound takes, with what each means.",
            read: |_, _| Ok(vocabulary()),
        },
        Resource {
            uri: "moondust://guide",
            name: "Guide",
            description: "How to work with this synth: its signal flow and its surprises.",
            read: |_, _| Ok(GUIDE.into()),
        },
    ];
    resources.extend(songs::resources());
    resources
}

fn vocabulary() -> String {
    let characters: Vec<String> = recipes().map(|(name, does)| format!("{name}: {does}.")).collect();
    let measures: Vec<String> = Goal::measures().map(|(name, meaning)| format!("{name}: {meaning}.")).collect();
    let words = Word::ALL.map(define).join("\n");
    format!("{words}\n\nCharacters:\n{}\n\nMeasures for goals:\n{}", characters.join("\n"), measures.join("\n"))
}

fn define(word: Word) -> String {
    let synonyms: Vec<_> = word.synonyms().collect();
    format!("{word} (opposite: {}). {} Also: {}.", word.opposite(), word.meaning(), synonyms.join(", "))
}
