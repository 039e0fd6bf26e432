//! What is running, how loud it is, and what has changed.

use anyhow::Result;
use moondust_actions::describe::{is_in_route, route_changes};
use moondust_actions::text::{ago, counted, paragraphs};
use moondust_actions::{Snapshot, Synth};
use moondust_instance::{Action, Change, Connection, Meters, PresetSource, Step};

use crate::frame::{ArgumentType, Tool};
use crate::state::ServerState;
use crate::wording::{self, quoted_note};

/// How many steps are shown when no point is given, and how many values of each.
const RECENT_STEPS: usize = 5;
const VALUES_A_STEP: usize = 8;

pub fn tools() -> Vec<Tool> {
    let tool = Tool::new(
        "get_status",
        "What is playing",
        "Which synth is the current sound, with its preset, live level and latest changes (the musician's own knob \
         moves included), and which other instances are running. Use it at the start, and when the musician says that they changed something.",
        |call| Ok(status_report(call.state, call.get("instance"), call.get("since"))?.into()),
    );
    let since =
        "A point from an earlier get_status of the same instance: lists all changes after it. Default: the last few.";
    vec![tool.reads().on_sound().optional("since", ArgumentType::Integer(0, i32::MAX.into()), since).paged()]
}

pub fn status_report(state: &ServerState, instance: Option<String>, since: Option<u64>) -> Result<String> {
    let synths = &state.workspace.synths;
    let survey = synths.survey();
    let current = match synths.current_among(instance.clone(), &|| survey.clone()) {
        // That there is no current sound is itself the status, and the reason lists the instances.
        Err(reason) if instance.is_none() => {
            return Ok(paragraphs([format!("There is no current sound. {reason:#}"), super::songs::headline(state)]));
        }
        current => current?,
    };
    let others = synths.others().into_iter().filter_map(|synth| synth.snapshot().ok());
    let others = survey.running.into_iter().chain(others).filter(|snapshot| snapshot.synth.id() != current.synth.id());
    let others = others.map(|snapshot| format!("  {}: {}", snapshot.synth.id(), summary(&snapshot)));
    let silent = survey.silent.iter().map(|(id, cause)| format!("  {id}: does not answer ({cause})"));
    let others = paragraphs(others.chain(silent));
    let folder = match state.preset_folder() {
        Ok(folder) => format!("Presets are in {}.", folder.display()),
        Err(problem) => format!("Warning: {problem}."),
    };
    let chosen =
        if synths.chosen().is_some() { " It was chosen; instance=\"auto\" follows the musician again." } else { "" };
    Ok(paragraphs([
        format!("The current sound is {}.{chosen}", summary(&current)),
        how_edits_land(&current).into(),
        wording::warnings(&[&current.status().preset.warnings[..], &current.status().problems].concat()),
        current.synth.connection().map(|connection| activity(&current, connection, since)).unwrap_or_default(),
        if others.is_empty() { "No plugin or app is running.".into() } else { format!("Other instances:\n{others}") },
        super::songs::headline(state),
        sandbox_warnings(state),
        format!("{folder} Moondust {}.", env!("CARGO_PKG_VERSION")),
    ]))
}

fn sandbox_warnings(state: &ServerState) -> String {
    let (folders, library) = (&state.workspace.folders, state.workspace.library());
    paragraphs(folders.private_data().iter().map(|private| {
        format!(
            "Warning: {private}. To share them, the musician can {}.",
            private.fix(folders.data(), library.folder())
        )
    }))
}

fn summary(snapshot: &Snapshot) -> String {
    let status = snapshot.status();
    let unsaved = if status.unsaved { ", with unsaved changes" } else { "" };
    let locked = if status.options.refuse_outside_edits { ", refusing outside edits" } else { "" };
    let used = match (&snapshot.synth, status.last_touched) {
        (Synth::Running(_), _) => format!(", {}", snapshot.last_use()),
        (Synth::SpaceDust(_), Some(time)) => format!(", last heard from {}", ago(time)),
        _ => String::new(),
    };
    format!("{}{unsaved}{locked}{used}", snapshot.label())
}

fn how_edits_land(snapshot: &Snapshot) -> &'static str {
    match (&snapshot.synth, &snapshot.status().preset.source) {
        (Synth::SpaceDust(_), _) => {
            "It is reached only through its preset's file, takes a second or two to follow, and may have quit: only a \
             confirmed edit shows that it runs."
        }
        (_, PresetSource::File(_)) => "Edits are also written to that preset.",
        (_, PresetSource::Song) => "Edits are kept in the song.",
        _ => "That preset is built in, so edits stay in the live sound until save_current_sound gives it a name.",
    }
}

fn activity(snapshot: &Snapshot, connection: &Connection, since: Option<u64>) -> String {
    let level = match connection.meters() {
        _ if !snapshot.status().running && matches!(snapshot.synth, Synth::BuiltIn(_)) => {
            "This synth is heard only through play_notes. To play a keyboard, the musician opens the app or the plugin."
                .into()
        }
        Ok(meters) => format!("Live level: {}. Tempo {:.1} bpm.", level(meters), snapshot.status().tempo_bpm),
        Err(error) => format!("Live level: {error}."),
    };
    let changes = match connection.changes_since(since.unwrap_or(0)) {
        Ok(changes) => changes,
        Err(error) => return format!("{level}\nChanges: {error}."),
    };
    let left_out = if since.is_some() { 0 } else { changes.steps.len().saturating_sub(RECENT_STEPS) };
    let heading = match (since, changes.steps.is_empty()) {
        (Some(point), _) if point > changes.point => format!("Point {point} is not one of this instance's."),
        (Some(point), true) => format!("No changes since point {point}."),
        (Some(point), false) if changes.complete => format!("Changes since point {point}:"),
        (Some(point), false) => format!("Changes since point {point}, of which the oldest are forgotten:"),
        (None, true) => "No changes yet.".into(),
        (None, false) => "Latest changes:".into(),
    };
    let steps = paragraphs(changes.steps[left_out..].iter().map(|step| step_line(snapshot, step)));
    paragraphs([
        level,
        heading,
        steps,
        format!("Now is point {0}; since={0} will list what happens next.", changes.point),
    ])
}

fn level(meters: Meters) -> String {
    let Some(peak_db) = meters.peak_db else { return "silent".into() };
    let lufs = |level: Option<f32>| level.map_or("silent".into(), |level| format!("{level:.1} LUFS"));
    let (short_term, momentary) = (lufs(meters.short_term_lufs), lufs(meters.momentary_lufs));
    format!("peak {peak_db:.1} dBFS and {short_term} over the last 3 s, {momentary} now")
}

fn step_line(snapshot: &Snapshot, step: &Step) -> String {
    let opening = format!("  {}, {}", ago(step.time), step.author);
    let verb = match step.action {
        Action::Load => return format!("{opening} loaded {:?}", step.note),
        Action::Edit | Action::Compare => "set",
        Action::Undo => "undid a step",
        Action::Redo => "redid a step",
    };
    // The step's values are set into the present sound, which gives them their units.
    let with = |value: fn(&Change) -> f32| {
        step.changes.iter().fold(snapshot.sound.patch.clone(), |patch, change| patch.with(change.param, value(change)))
    };
    let (before, after) = (with(|change| change.before), with(|change| change.after));
    let plain =
        step.changes.iter().filter(|each| !is_in_route(&before, each.param) && !is_in_route(&after, each.param));
    let show = |param, value| snapshot.sound.patch.show_brief(param, value);
    let mut values: Vec<_> = plain
        .map(|each| {
            format!("{} {} -> {}", each.param.id(), show(each.param, each.before), show(each.param, each.after))
        })
        .chain(route_changes(&before, &after).into_iter().map(|(line, _)| line))
        .collect();
    if values.len() > VALUES_A_STEP {
        let more = values.split_off(VALUES_A_STEP).len();
        values.push(format!("and {}", counted(more, "other")));
    }
    let undone = if step.undone { " [since undone]" } else { "" };
    format!("{opening} {verb}{}: {}{undone}", quoted_note(&step.note), values.join(", "))
}
