//! Looking after the library: history, renaming and the trash.

use anyhow::anyhow;
use moondust_actions::text::paragraphs;
use moondust_presets::{Error, Version, VersionId};

use crate::frame::{ArgumentType, Call, Tool, ToolResult};
use crate::wording::{self, quoted_note, who_follows};

const OWN_PRESET: &str = "One of the musician's presets.";

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "preset_history",
            "A preset's history",
            "A preset's earlier versions, newest last, each with the time and note of the edit that replaced it. The last 30 and the original are kept. undo_preset goes back to one.",
            history,
        )
        .reads()
        .structured()
        .required("preset", ArgumentType::Text, OWN_PRESET)
        .paged(),
        Tool::new(
            "undo_preset",
            "Take a preset back",
            "Takes a stored preset back one version, or to any version of its history, or out of the trash if it was \
             deleted. Every synth that has it loaded follows. For the last edit of what is playing, use \
             undo_current_sound.",
            undo,
        )
        .replaces()
        .structured()
        .required("preset", ArgumentType::Text, OWN_PRESET)
        .optional(
            "version",
            ArgumentType::Text,
            "A number from preset_history, or \"original\". Default: one version back.",
        )
        .guarded(),
        Tool::new(
            "rename_preset",
            "Rename a preset",
            "Renames one of the musician's presets. Its history and the synths that have it loaded follow. It never overwrites. Songs that name the preset are not changed.",
            rename,
        )
        .replaces()
        .required("preset", ArgumentType::Text, OWN_PRESET)
        .required("new_name", ArgumentType::Text, "What to call it. No slashes, colons or the like."),
        Tool::new(
            "delete_preset",
            "Delete a preset",
            "Moves one of the musician's presets to Moondust's trash, when they ask for that. undo_preset brings it \
             back with its history. A synth that has it loaded goes on playing.",
            delete,
        )
        .replaces()
        .idempotent()
        .required("preset", ArgumentType::Text, OWN_PRESET),
    ]
}

fn history(call: &Call) -> ToolResult {
    let (entry, history) = call.workspace().library().history(&call.need::<String>("preset")?)?;
    let line = |version: &Version| {
        let by = if version.note.author.is_empty() { String::new() } else { format!(" by {}", version.note.author) };
        format!("  {}: until {}, then changed{by}{}", version.id, version.time, quoted_note(&version.note.text))
    };
    let earlier = paragraphs(history.original.iter().chain(&history.versions).map(line));
    let undone = paragraphs(history.undone.iter().map(line));
    if earlier.is_empty() {
        return Ok(format!("{:?} has no earlier versions: Moondust has never changed it.", entry.name).into());
    }
    let undone =
        if undone.is_empty() { undone } else { format!("Taken away by undo, but still restorable:\n{undone}") };
    let heading = format!("Earlier versions of {:?}, newest last. undo_preset takes any as `version`.", entry.name);
    Ok(paragraphs([heading, earlier, undone]).into())
}

fn undo(call: &Call) -> ToolResult {
    let (library, name) = (call.workspace().library(), call.need::<String>("preset")?);
    let version = call.get::<String>("version").map(|text| text.parse::<VersionId>()).transpose();
    let version = version.map_err(|problem| anyhow!(problem))?;
    let entry = match library.find(&name) {
        Err(missing @ Error::NotFound { .. }) => return undelete(call, &name, missing),
        // The musician's preset may have been hiding this one.
        Ok(built_in) if built_in.path().is_none() => {
            return undelete(call, &name, Error::BuiltIn { name: built_in.name });
        }
        found => found?,
    };
    let (before, after, followers, reached) = match version {
        Some(id) => {
            let change = call.workspace().restore_preset(&call.requester(), &entry, id)?;
            (change.saved.before, change.saved.after, change.followers, id.to_string())
        }
        None => {
            let change = call.workspace().undo_preset(&call.requester(), &entry)?;
            let Version { id, note, .. } = change.saved.outcome;
            let reached = format!("{id}, from before the last edit{}", quoted_note(&note.text));
            (change.saved.before, change.saved.after, change.followers, reached)
        }
    };
    Ok(paragraphs([
        format!("Took the preset {:?} back to version {reached}:", entry.name),
        wording::changes(&before.patch, &after.patch),
        wording::effect_on_preset(&entry.name, &before.patch, &after.patch),
        who_follows(&followers),
    ])
    .into())
}

/// `otherwise` is the answer if the trash has no such preset either.
fn undelete(call: &Call, name: &str, otherwise: Error) -> ToolResult {
    call.stop_if_cancelled()?;
    match call.workspace().library().undelete(name, None) {
        Ok(entry) => Ok(format!("Brought {:?} back from the trash, with its history.", entry.name).into()),
        Err(Error::NotFound { near, .. }) if near.is_empty() => Err(otherwise.into()),
        Err(error) => Err(anyhow!("{otherwise}\n{error}")),
    }
}

fn rename(call: &Call) -> ToolResult {
    call.stop_if_cancelled()?;
    let (old, new, untold) =
        call.workspace().rename_preset(&call.need::<String>("preset")?, &call.need::<String>("new_name")?)?;
    Ok(paragraphs([format!("Renamed the preset {:?} to {:?}.", old.name, new.name), paragraphs(untold)]).into())
}

fn delete(call: &Call) -> ToolResult {
    call.stop_if_cancelled()?;
    let entry = call.workspace().library().delete(&call.need::<String>("preset")?)?;
    let loaded =
        call.workspace().synths.snapshots().into_iter().filter(|synth| synth.status().preset.path() == entry.path());
    let still_playing = loaded.map(|synth| {
        format!("It goes on playing on {}, where edits cannot be saved until it has a new name.", synth.name())
    });
    let deleted = format!("Moved the preset {:?} to the trash. undo_preset with that name brings it back.", entry.name);
    Ok(paragraphs([deleted].into_iter().chain(still_playing)).into())
}
