//! Reading, changing, loading and saving the current sound.

use anyhow::{Result, ensure};
use moondust_actions::describe::{macro_names, space_dust_notice};
use moondust_actions::text::paragraphs;
use moondust_actions::{Direction, SoundEdit, read_scale};
use moondust_engine::Param;
use moondust_instance::{Action, PresetSource, Saving};
use moondust_presets::Preset;

use crate::frame::{ArgumentType, Call, Tool, ToolResult, with_parameter_advice};
use crate::state::ServerState;
use crate::wording::{self, quoted_note, where_kept};

pub const PRESET_HELP: &str = "A name from list_presets, or Init.";
pub const DEFAULTS_HELP: &str = "true also lists the settings at their default.";

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "read_current_sound",
            "Read the current sound",
            "The settings of what the musician is playing now, by section and in real units, unsaved knob moves \
             included. For how it sounds, use listen.",
            read,
        )
        .reads()
        .structured()
        .optional("include_defaults", ArgumentType::Switch, DEFAULTS_HELP)
        .on_sound()
        .paged(),
        Tool::new(
            "adjust_current_sound",
            "Set controls of the current sound",
            "Sets particular controls of what the musician is playing; they hear it at once. For a wish in words, use shape_sound. All changes apply or none, as one undo step, and are written to the loaded preset. The reply says what was measured.",
            adjust,
        )
        .structured()
        .takes_changes()
        .optional("scale", ArgumentType::Text, "The full path of a Scala .scl file to tune this synth to, or \"off\". Give it alone.")
        .optional("keyboard_map", ArgumentType::Text, "With scale: the full path of a .kbm file that lays it on the keys.")
        .edits_sound(),
        Tool::new(
            "load_preset",
            "Load a preset",
            "Makes a preset the current sound, in place of what is playing. undo_current_sound brings the earlier \
             sound back, unsaved changes included. Later edits are written to this preset, unless it is built in.",
            load,
        )
        .idempotent()
        .required("preset", ArgumentType::Text, PRESET_HELP)
        .guarded()
        .on_sound(),
        Tool::new(
            "save_current_sound",
            "Save the current sound",
            "Saves the whole current sound, the musician's own knob moves included: as a new preset, which becomes the \
             loaded one, or without `name` into the loaded preset. Use it to keep work on Init or a factory sound, and to copy a preset before changing it.",
            save,
        )
        .replaces()
        .idempotent()
        .optional("name", ArgumentType::Text, "The new preset's name, such as \"Dark Pad\". Default: the loaded preset.")
        .optional("overwrite", ArgumentType::Switch, "true replaces another preset of that name; its history keeps the old one.")
        .noted()
        .guarded()
        .on_sound(),
        Tool::new(
            "undo_current_sound",
            "Undo",
            "Takes back the current sound's last step, a load included, live and in the preset that it was written to. Repeat it to go further.",
            |call| step(call, Direction::Undo),
        )
        .replaces()
        .guarded()
        .on_sound(),
        Tool::new(
            "redo_current_sound",
            "Redo",
            "Makes the step that undo_current_sound took back again, live and in the preset. Alternate the two to let \
             the musician compare before and after.",
            |call| step(call, Direction::Redo),
        )
        .replaces()
        .guarded()
        .on_sound(),
    ]
}

fn read(call: &Call) -> ToolResult {
    Ok(current_settings(call.state, call.get("instance"), call.is_on("include_defaults"))?.into())
}

pub fn current_settings(state: &ServerState, instance: Option<String>, include_defaults: bool) -> Result<String> {
    let synth = state.workspace.synths.current(instance)?;
    let unsaved = if synth.status().unsaved { ", with unsaved changes" } else { "" };
    Ok(paragraphs([
        format!("The current sound is {}{unsaved}.", synth.label()),
        wording::warnings(&synth.status().preset.warnings),
        synth
            .scale()
            .map(|scale| format!("It plays in the scale {:?}; measurements use equal temperament.", scale.name()))
            .unwrap_or_default(),
        macro_names(&synth.macro_names()).unwrap_or_default(),
        wording::settings(&synth.sound.patch, include_defaults),
    ]))
}

fn adjust(call: &Call) -> ToolResult {
    if let Some(scale) = call.get::<String>("scale") {
        return set_scale(call, &scale);
    }
    ensure!(call.get::<String>("keyboard_map").is_none(), "`keyboard_map` needs `scale`.");
    let (workspace, asked) = (call.workspace(), call.needed_edit()?);
    let turn = workspace.synths.take_turn();
    let synth = call.synth()?;
    let edited = asked.apply_to(&mut Preset::new(synth.sound.patch.clone())).map_err(with_parameter_advice)?;
    let values = edited.named.iter().map(|&param| (param, edited.patch[param]));
    let mut edit = SoundEdit::new(values, call.note_or(""), call.get("save").unwrap_or(true));
    edit.macro_names = asked.numbered_macro_names()?;
    let change = workspace.edit_sound(&call.requester(), &synth, edit)?;
    drop(turn);

    let (before, after) = (&change.applied.before, &change.applied.after);
    let automated = workspace.automated_params_on(&synth).into_iter().filter(|param| edited.named.contains(param));
    let overruled =
        |param: Param| format!("The song automates {}, which overrules this from its first point on.", param.id());
    let verb = if before == after && change.applied.step.is_none() { "Nothing moved in" } else { "Changed" };
    Ok(paragraphs([
        format!("{verb} {}:", synth.label()),
        wording::requested_changes(before, after, &edited),
        if asked.macro_names.is_empty() {
            String::new()
        } else {
            macro_names(&synth.macro_names()).unwrap_or("No macro has a name.".into())
        },
        paragraphs(automated.map(overruled)),
        wording::effect_on_synth(&synth, &change.applied),
        where_kept(&change),
    ])
    .into())
}

fn set_scale(call: &Call, scale: &str) -> ToolResult {
    ensure!(
        call.edit().is_empty(),
        "A scale is a step of its own. Give `scale` with {{}} as `changes`. Nothing changed."
    );
    let mapping = call.get::<String>("keyboard_map").map(|path| call.path(&path)).transpose()?;
    let is_off = scale.trim().eq_ignore_ascii_case("off");
    let scale = (!is_off).then(|| read_scale(&call.path(scale)?, mapping.as_deref())).transpose()?;
    let _turn = call.workspace().synths.take_turn();
    let synth = call.synth()?;
    let tuning = scale.as_ref().map_or("equal temperament".into(), |scale| format!("the scale {:?}", scale.name()));
    call.workspace().set_scale(&call.requester(), &synth, scale)?;
    Ok(format!("Tuned {} to {tuning}. That belongs to the instance, and stays when a preset is loaded.", synth.name())
        .into())
}

fn load(call: &Call) -> ToolResult {
    let preset = call.workspace().preset_target(&call.need::<String>("preset")?)?;
    let _turn = call.workspace().synths.take_turn();
    let synth = call.synth()?;
    let change = call.workspace().load_preset(&call.requester(), &synth, &preset)?;

    let edits = match change.applied.preset.source {
        PresetSource::File(_) => {
            "Edits will be written to it; to leave it as it is, first call save_current_sound with a new name.".into()
        }
        PresetSource::Song => where_kept(&change),
        _ => "It is built in, so edits change only the live sound until save_current_sound gives it a name.".into(),
    };
    let earlier = &synth.status().preset.name;
    let unsaved = format!("{earlier:?} had unsaved changes; undo_current_sound brings them back.");
    Ok(paragraphs([
        format!("Loaded {} on {}.", preset.label, synth.name()),
        wording::warnings(&preset.warnings),
        edits,
        if synth.status().unsaved { unsaved } else { String::new() },
    ])
    .into())
}

fn save(call: &Call) -> ToolResult {
    let _turn = call.workspace().synths.take_turn();
    let (synth, name, note) = (call.synth()?, call.get::<String>("name"), call.note_or("saved the current sound"));
    let change =
        call.workspace().save_sound(&call.requester(), &synth, name.as_deref(), call.is_on("overwrite"), &note)?;
    let Saving::Preset(name) = &change.applied.saving else { return Ok(where_kept(&change).into()) };
    let loaded = &change.applied.preset;
    let later = match loaded.source {
        PresetSource::File(_) => format!("Later edits go to {:?}.", loaded.name),
        PresetSource::Song => "Later edits go to the song.".into(),
        _ => "It stays on its unsaved sound until the musician loads that preset.".into(),
    };
    let saved = format!("Saved the sound of {} as the preset {name:?}. {later}", synth.name());
    Ok(paragraphs([saved, space_dust_notice(&change.applied.after).unwrap_or_default()]).into())
}

fn step(call: &Call, direction: Direction) -> ToolResult {
    let turn = call.workspace().synths.take_turn();
    let synth = call.workspace().synths.to_undo_on(call.get("instance"))?;
    let change = call.workspace().step_sound(&call.requester(), &synth, direction)?;
    drop(turn);

    let (applied, verb) = (&change.applied, if direction == Direction::Undo { "Undid" } else { "Redid" });
    let (what, changes) = match &applied.step {
        Some(step) if step.action == Action::Load => (format!("the loading of {:?}", step.note), String::new()),
        Some(step) => (
            format!("a change made by {}{}", step.author, quoted_note(&step.note)),
            wording::changes(&applied.before, &applied.after),
        ),
        None => ("a step".into(), String::new()),
    };
    Ok(paragraphs([
        format!("{verb} {what} on {}, which has {:?} loaded.", synth.name(), applied.preset.name),
        changes,
        wording::effect_on_synth(&synth, applied),
        if matches!(applied.saving, Saving::NotAsked | Saving::NoFile) { String::new() } else { where_kept(&change) },
    ])
    .into())
}
