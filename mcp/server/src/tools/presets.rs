//! Reading, comparing, creating and editing presets.

use anyhow::Result;
use moondust_actions::describe::{macro_names, new_space_dust_notice, route_changes};
use moondust_actions::text::{counted, paragraphs, printable_line};
use moondust_engine::{Param, Patch};
use moondust_presets::{Entry, Origin, Preset};

use super::current::{DEFAULTS_HELP, PRESET_HELP};
use crate::frame::{ArgumentType, Call, Tool, ToolResult, with_parameter_advice};
use crate::state::ServerState;
use crate::wording::{self, INERT_LEGEND, by_section, effect_on_preset, inert_mark, who_follows};

const TAGS_HELP: &str = "Words to find it by, such as [\"bass\", \"dark\"]. They replace its tags.";
const DESCRIPTION_HELP: &str = "One line on what it sounds like.";

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "list_presets",
            "List presets",
            "Names the musician's own presets, then the built-in factory sounds with their tags. To search by \
             character or likeness, use find_presets.",
            |call| Ok(preset_list(call.state, &call.get::<String>("query").unwrap_or_default()).into()),
        )
        .reads()
        .structured()
        .optional("query", ArgumentType::Text, "Only names that contain this text. Default: all.")
        .paged(),
        Tool::new(
            "read_preset",
            "Read a preset",
            "A stored preset's settings, by section and in real units, without loading it. For how it sounds, use listen.",
            |call| {
                Ok(preset_settings(call.state, &call.need::<String>("preset")?, call.is_on("include_defaults"))?.into())
            },
        )
        .reads()
        .structured()
        .required("preset", ArgumentType::Text, PRESET_HELP)
        .optional("include_defaults", ArgumentType::Switch, DEFAULTS_HELP)
        .paged(),
        Tool::new(
            "compare_presets",
            "Compare two presets",
            "Every setting in which two presets differ, with what that does to the sound as measured.",
            compare,
        )
        .reads()
        .structured()
        .required("first", ArgumentType::Text, PRESET_HELP)
        .required("second", ArgumentType::Text, "The preset to compare it with.")
        .paged(),
        Tool::new(
            "create_preset",
            "Create a preset",
            "Writes a new preset: a copy of `based_on` with `changes`. It never overwrites, and does not load it. To keep what is \
             playing, use save_current_sound.",
            create,
        )
        .structured()
        .required(
            "name",
            ArgumentType::Text,
            "The new preset's name, such as \"Dark Bass\". No slashes, colons or the like.",
        )
        .takes_changes()
        .optional("based_on", ArgumentType::Text, "The preset to start from. Default Init.")
        .optional("note", ArgumentType::Text, format!("{DESCRIPTION_HELP} It is kept as the preset's description."))
        .optional("tags", ArgumentType::Texts, TAGS_HELP),
        Tool::new(
            "adjust_preset",
            "Edit a preset",
            "Edits one of the musician's stored presets in place; undo_preset goes back. Every synth that has it \
             loaded follows. For what is playing now, use adjust_current_sound, which changes one synth only.",
            adjust,
        )
        .replaces()
        .structured()
        .required(
            "preset",
            ArgumentType::Text,
            "One of the musician's presets. Factory sounds are read-only.",
        )
        .takes_changes()
        .noted()
        .optional("tags", ArgumentType::Texts, TAGS_HELP)
        .optional("description", ArgumentType::Text, DESCRIPTION_HELP)
        .guarded(),
    ]
}

pub fn preset_list(state: &ServerState, query: &str) -> String {
    let library = state.workspace.library();
    let listing = library.list();
    let query = query.trim().to_lowercase();
    let wanted = listing.entries.iter().filter(|entry| entry.name.to_lowercase().contains(&query));
    let (own, factory): (Vec<&Entry>, Vec<&Entry>) = wanted.partition(|entry| entry.path().is_some());
    let matching = if query.is_empty() { String::new() } else { format!(" with {query:?} in the name") };
    let place = state.preset_folder().map(|folder| format!(" in {}", folder.display())).unwrap_or_default();
    let tagged = |entry: &&Entry| format!("  {} [{}]", entry.name, entry.read().unwrap_or_default().tags.join(", "));
    paragraphs([
        listing.problem.map(|problem| format!("Warning: {problem}")).unwrap_or_default(),
        format!("{}{matching}{place}:", counted(own.len(), "preset")),
        paragraphs(own.iter().map(|entry| format!("  {}", printable_line(&entry.name)))),
        format!("{}{matching}, built in and read-only like Init:", counted(factory.len(), "factory sound")),
        paragraphs(factory.iter().map(tagged)),
    ])
}

pub fn preset_settings(state: &ServerState, name: &str, include_defaults: bool) -> Result<String> {
    let (entry, preset) = state.workspace.library().load(name)?;
    let kind = if matches!(entry.origin, Origin::File(_)) { "" } else { " (built in, read-only)" };
    Ok(paragraphs([
        format!("The preset {:?}{kind}.", entry.name),
        labels(&preset),
        wording::warnings(&preset.warnings()),
        preset.space_dust_warning().unwrap_or_default(),
        wording::settings(&preset.patch, include_defaults),
    ]))
}

fn labels(preset: &Preset) -> String {
    let line = |label: &str, text: &str| if text.is_empty() { String::new() } else { format!("{label}: {text}") };
    paragraphs([
        line("Description", &preset.description),
        line("Tags", &preset.tags.join(", ")),
        macro_names(&preset.macro_names).unwrap_or_default(),
    ])
}

fn compare(call: &Call) -> ToolResult {
    let load = |argument| call.workspace().preset_target(&call.need::<String>(argument)?);
    let (first, second) = (load("first")?, load("second")?);
    let (a, b) = (&first.patch, &second.patch);
    let line = |param: Param| {
        let side = |patch: &Patch| patch.show(param) + inert_mark(patch, param);
        (a[param] != b[param]).then(|| format!("{}: {} -> {}", param.id(), side(a), side(b)))
    };
    let lines = by_section(line, route_changes(a, b).into_iter().map(|(line, _)| line).collect());
    let differences = counted(a.differences(b).count(), "setting");
    Ok(paragraphs([
        format!("From {} to {}: {differences} changed.", first.label, second.label),
        wording::warnings(&[&first.warnings[..], &second.warnings].concat()),
        effect_on_preset(first.name(), a, b),
        if lines.contains(" ~") { INERT_LEGEND.into() } else { String::new() },
        lines,
    ])
    .into())
}

fn create(call: &Call) -> ToolResult {
    let library = call.workspace().library();
    let (base, original) = library.load(&call.get("based_on").unwrap_or_else(|| "Init".to_owned()))?;
    let mut preset = original.clone();
    let edited = call.edit().apply_to(&mut preset).map_err(with_parameter_advice)?;
    // What was said of the original is no longer sure to hold.
    if call.get::<String>("note").is_some() || preset.patch != original.patch {
        preset.description = call.get("note").unwrap_or_default();
    }
    call.stop_if_cancelled()?;
    let entry = library.create(&call.need::<String>("name")?, &preset)?;
    Ok(paragraphs([
        format!("Created the preset {:?} from {:?}. load_preset makes it the current sound.", entry.name, base.name),
        wording::requested_changes(&original.patch, &preset.patch, &edited),
        wording::warnings(&preset.warnings()),
        preset.space_dust_warning().unwrap_or_default(),
        if edited.named.is_empty() {
            String::new()
        } else {
            effect_on_preset(&entry.name, &original.patch, &preset.patch)
        },
    ])
    .into())
}

fn adjust(call: &Call) -> ToolResult {
    let entry = call.workspace().library().find(&call.need::<String>("preset")?)?;
    let edit = call.needed_edit()?;
    let relabels = edit.tags.is_some() || edit.description.is_some() || !edit.macro_names.is_empty();
    let apply = |preset: &mut Preset| edit.apply_to(preset).map_err(with_parameter_advice);
    let change = call.workspace().change_preset(&call.requester(), &entry, &call.note_or(""), apply)?;
    let saved = &change.saved;
    let (before, after) = (&saved.before.patch, &saved.after.patch);
    let verb = if saved.before == saved.after { "Nothing moved in" } else { "Changed" };
    Ok(paragraphs([
        format!("{verb} the preset {:?}:", entry.name),
        wording::requested_changes(before, after, &saved.outcome),
        if relabels { labels(&saved.after) } else { String::new() },
        wording::warnings(&saved.after.warnings()),
        effect_on_preset(&entry.name, before, after),
        new_space_dust_notice(before, after).unwrap_or_default(),
        who_follows(&change.followers),
    ])
    .into())
}
