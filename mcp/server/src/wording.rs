//! Settings and changes as text, in real units.

use moondust_actions::describe::{change_lines, is_in_route, new_space_dust_notice, route_changes, route_lines};
use moondust_actions::text::paragraphs;
use moondust_actions::{Snapshot, SoundChange, SoundTarget, Synth, TargetChange, measure_change};
use moondust_engine::{Edited, Param, Patch, Section};
use moondust_instance::{Applied, Saving};
use moondust_score::DEFAULT_TEMPO_BPM;

/// More than this is a new sound rather than an edit, and is better read whole.
const MOST_CHANGES_LISTED: usize = 60;

/// Lines grouped under their sections, in signal order. `line` leaves a parameter out by giving `None`, and `routes`
/// open the section of that name.
pub fn by_section(line: impl Fn(Param) -> Option<String>, routes: Vec<String>) -> String {
    let block = |section: Section| {
        let routes = routes.iter().filter(|_| section == Section::Routes).cloned();
        let lines: String =
            routes.chain(section.params().filter_map(&line)).map(|line| format!("\n  {line}")).collect();
        (!lines.is_empty()).then(|| format!("{}:{lines}", section.name()))
    };
    Section::ALL.into_iter().filter_map(block).collect::<Vec<_>>().join("\n")
}

/// What marks a setting that does nothing in this patch. [`INERT_LEGEND`] explains it.
pub fn inert_mark(patch: &Patch, param: Param) -> &'static str {
    if patch.inert(param).is_some() { " ~" } else { "" }
}

pub const INERT_LEGEND: &str = "~ marks a setting that has no effect in this sound as it stands.";

/// A patch by section.
pub fn settings(patch: &Patch, include_defaults: bool) -> String {
    let is_shown =
        |param: Param| include_defaults || (patch[param] != param.default_value() && !is_in_route(patch, param));
    let line = |param: Param| format!("{}: {}{}", param.id(), patch.show(param), inert_mark(patch, param));
    let routes = route_lines(patch).map(|(line, param)| line + inert_mark(patch, param)).collect();
    let lines = by_section(|param| is_shown(param).then(|| line(param)), routes);
    let scope = match (include_defaults, lines.is_empty()) {
        (true, _) => "All settings.",
        (false, true) => "Every setting is at its default; include_defaults shows them.",
        (false, false) => "Settings that are off their default; include_defaults shows the rest.",
    };
    let legend = if lines.contains(" ~") { INERT_LEGEND } else { "" };
    paragraphs([format!("{scope} {legend}").trim_end(), &lines])
}

/// A line for each value that moved.
pub fn changes(before: &Patch, after: &Patch) -> String {
    listed(change_lines(before, after, "->"))
}

/// A line for each value that an edit named, with whatever the caller would not expect of it.
pub fn requested_changes(before: &Patch, after: &Patch, edit: &Edited) -> String {
    let line = |&param: &Param| {
        let clamped =
            edit.clamped.contains(&param).then(|| format!("clamped: the range is {}", after.show_range(param)));
        let inert = after.inert(param);
        let remarks: String =
            clamped.into_iter().chain(inert.map(|why| why.to_string())).map(|r| format!(" [{r}]")).collect();
        change(before, after, param) + &remarks
    };
    let plain = edit.named.iter().filter(|&&param| !is_in_route(before, param) && !is_in_route(after, param));
    let routes =
        route_changes(before, after).into_iter().map(|(line, param)| match param.and_then(|it| after.inert(it)) {
            Some(why) => format!("{line} [{why}]"),
            None => line,
        });
    listed(plain.map(line).chain(routes).collect())
}

fn change(before: &Patch, after: &Patch, param: Param) -> String {
    if before[param] == after[param] {
        return format!("{}: already {}", param.id(), after.show(param));
    }
    format!("{}: {} -> {}", param.id(), before.show(param), after.show(param))
}

fn listed(mut lines: Vec<String>) -> String {
    if lines.len() > MOST_CHANGES_LISTED {
        let more = lines.split_off(MOST_CHANGES_LISTED).len();
        lines.push(format!("and {more} more; read the sound to see them"));
    }
    lines.iter().map(|line| format!("  {line}")).collect::<Vec<_>>().join("\n")
}

/// What a preset holds that cannot be played, a line each.
pub fn warnings(warnings: &[String]) -> String {
    paragraphs(warnings.iter().map(|warning| format!("Warning: {warning}")))
}

/// ` ("why")`, or nothing for an empty note.
pub fn quoted_note(note: &str) -> String {
    if note.is_empty() { String::new() } else { format!(" ({note:?})") }
}

/// Where a change is stored, or why it is not.
pub fn where_kept(change: &SoundChange) -> String {
    let name = &change.applied.preset.name;
    let stored = match &change.applied.saving {
        Saving::NotAsked | Saving::NoFile if change.applied.before == change.applied.after => String::new(),
        Saving::NotAsked if change.applied.preset.path().is_some() => format!(
            "Only the live sound changed. save_current_sound with a new name keeps it; until then, the values of \
                 later edits are still written to {name:?}."
        ),
        Saving::NotAsked => "Only the live sound changed; save_current_sound would keep it.".into(),
        Saving::Preset(name) => format!("Written to the preset {name:?} too."),
        Saving::Song(place) => format!("Kept in {place}; the library's preset is unchanged."),
        Saving::NoFile => format!("Not saved, as {name:?} is read-only; save_current_sound with a name keeps it."),
        Saving::Failed(cause) => format!("The live sound changed, but it could NOT be saved: {cause}"),
    };
    match change.confirmed {
        None if matches!(change.applied.saving, Saving::Preset(_)) => paragraphs([
            stored,
            new_space_dust_notice(&change.applied.before, &change.applied.after).unwrap_or_default(),
        ]),
        None => stored,
        Some(true) => format!("{stored} Space Dust confirmed that it plays the new values."),
        Some(false) => format!(
            "Not confirmed: the preset {name:?} was written, but Space Dust did not report the new values. It has \
                 probably quit, or loaded another preset. Unless it has published since, it is no longer the current \
                 sound; undo_current_sound still takes this back."
        ),
    }
}

/// Whether an edit of a file is heard anywhere.
pub fn who_follows(followers: &[Snapshot]) -> String {
    let name = |follower: &Snapshot| match follower.synth {
        Synth::SpaceDust(_) => format!("{} (if that is still running)", follower.name()),
        _ => follower.name(),
    };
    match followers {
        [] => "No synth follows it; load_preset makes it the current sound.".into(),
        _ => {
            format!("It is loaded on {}, which will follow.", followers.iter().map(name).collect::<Vec<_>>().join(", "))
        }
    }
}

/// What moved, and where it is kept.
pub fn target_change(target: &SoundTarget, change: &TargetChange) -> String {
    paragraphs(match change {
        TargetChange::Live(change) => [
            format!("Changed {}:", target.label),
            changes(&change.applied.before, &change.applied.after),
            where_kept(change),
        ],
        TargetChange::Track(change) => [
            format!("Changed {} (undo_song goes back):", target.label),
            changes(&change.before, &change.after),
            if change.has_dropped_macro_name { "A song does not keep the macro's name.".into() } else { String::new() },
        ],
        TargetChange::Preset(change) => [
            format!("Changed {} (undo_preset goes back):", target.label),
            changes(&change.saved.before.patch, &change.saved.after.patch),
            paragraphs([
                new_space_dust_notice(&change.saved.before.patch, &change.saved.after.patch).unwrap_or_default(),
                who_follows(&change.followers),
            ]),
        ],
    })
}

/// What a change did to a synth's sound, as measured.
pub fn effect_on_synth(synth: &Snapshot, applied: &Applied) -> String {
    measure_change(&synth.status().preset.name, synth.status().tempo_bpm, &applied.before, &applied.after)
}

pub fn effect_on_preset(name: &str, before: &Patch, after: &Patch) -> String {
    measure_change(name, DEFAULT_TEMPO_BPM, before, after)
}
