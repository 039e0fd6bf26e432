//! What `moondust presets` prints.

use std::path::Path;

use anyhow::Result;
use moondust_actions::describe::{change_lines, macro_names, new_space_dust_notice, route_lines};
use moondust_engine::{Param, Patch, Section};
use moondust_presets::{EditNote, Entry, Library, Origin, Preset, Saved, Version};
use serde_json::{Value, json};

use crate::commands::terminal::print_error_line;

/// A result, for people and for scripts.
pub struct Report {
    pub lines: Vec<String>,
    pub json: Value,
}

pub fn entry_json(entry: &Entry) -> Value {
    json!({ "name": entry.name, "factory": entry.origin == Origin::Factory, "path": entry.path().map(Path::to_string_lossy) })
}

fn entry_line(entry: &Entry) -> String {
    if entry.origin == Origin::Factory { format!("{} (factory)", entry.name) } else { entry.name.clone() }
}

pub fn done(verb: &str, entry: &Entry) -> Report {
    Report { lines: vec![format!("{verb} \"{}\".", entry.name)], json: entry_json(entry) }
}

pub fn list(library: &Library) -> Report {
    let listing = library.list();
    if let Some(problem) = &listing.problem {
        print_error_line!("moondust: {problem}");
    }
    let presets: Vec<Value> = listing.entries.iter().map(entry_json).collect();
    let folder = library.check().is_ok().then(|| library.folder().to_string_lossy());
    let json = json!({ "folder": folder, "presets": presets });
    Report { lines: listing.entries.iter().map(entry_line).collect(), json }
}

pub fn show(entry: &Entry, preset: &Preset, all: bool) -> Report {
    let patch = &preset.patch;
    let mut lines = vec![entry_line(entry)];
    lines.extend(preset.description.lines().map(Into::into));
    lines.extend((!preset.tags.is_empty()).then(|| format!("Tags: {}", preset.tags.join(", "))));
    lines.extend(preset.warnings().iter().map(|warning| format!("Warning: {warning}")));
    lines.extend(preset.space_dust_warning());
    lines.extend(macro_names(&preset.macro_names));
    let is_listed = |&param: &Param| all || patch[param] != param.default_value();
    let routes: Vec<String> = route_lines(patch).map(|(line, _)| line).collect();
    for section in Section::ALL {
        let shown: Vec<String> = match section {
            Section::Routes => routes.clone(),
            _ => section
                .params()
                .filter(is_listed)
                .map(|param| format!("{:<30} {}", param.id(), patch.show(param)))
                .collect(),
        };
        if !shown.is_empty() {
            lines.extend([String::new(), section.name().into()]);
        }
        lines.extend(shown.iter().map(|line| format!("  {line}")));
    }
    let listed = Section::ALL.into_iter().flat_map(Section::params).filter(is_listed);
    let values: serde_json::Map<_, _> = listed.map(|param| (param.id().into(), number(patch[param]))).collect();
    let mut json = entry_json(entry);
    json["tags"] = json!(preset.tags);
    json["description"] = json!(preset.description);
    json["warnings"] = json!(preset.warnings());
    json["macro_names"] = json!(preset.macro_names);
    json["routes"] = json!(routes);
    json["space_dust_notice"] = json!(preset.space_dust_warning());
    json["values"] = values.into();
    Report { lines, json }
}

/// Widening 0.3 to double precision would print 0.30000001192092896.
pub fn number(value: f32) -> Value {
    value.to_string().parse().unwrap_or_default()
}

pub fn changed<T>(verb: &str, saved: &Saved<T>) -> Report {
    let (before, after): (&Patch, &Patch) = (&saved.before.patch, &saved.after.patch);
    let mut report = done(if saved.before == saved.after { "Nothing changed in" } else { verb }, &saved.entry);
    report.lines.extend(change_lines(before, after, "→").iter().map(|line| format!("  {line}")));
    report.lines.extend(new_space_dust_notice(before, after));
    report.json["changes"] = json!({});
    for param in after.differences(before) {
        report.json["changes"][param.id()] = json!({ "before": number(before[param]), "after": number(after[param]) });
    }
    report
}

pub fn history(library: &Library, name: &str) -> Result<Report> {
    let (entry, history) = library.history(name)?;
    let line = |version: &Version, relation: &str| {
        let EditNote { text, author } = &version.note;
        let change = if text.is_empty() { "an edit".into() } else { format!("\"{text}\"") };
        let author = if author.is_empty() { String::new() } else { format!(" ({author})") };
        format!("{:>8}  {}  {relation} {change}{author}", version.id, version.time)
    };
    let mut lines: Vec<String> = history.original.iter().chain(&history.versions).map(|v| line(v, "before")).collect();
    lines.extend(history.undone.iter().map(|version| line(version, "undone:")));
    if lines.is_empty() {
        lines.push(format!("\"{}\" has no earlier versions.", entry.name));
    }
    let as_json = |version: &Version| {
        let EditNote { text, author } = &version.note;
        json!({ "version": version.id.to_string(), "time": version.time, "note": text, "author": author })
    };
    let mut json = entry_json(&entry);
    json["original"] = history.original.as_ref().map(as_json).into();
    json["versions"] = history.versions.iter().map(as_json).collect();
    json["undone"] = history.undone.iter().map(as_json).collect();
    Ok(Report { lines, json })
}

pub fn trash(library: &Library) -> Result<Report> {
    let deleted = library.deleted()?;
    let mut lines: Vec<String> = deleted.iter().map(|item| format!("{}  {}", item.time, item.name)).collect();
    if lines.is_empty() {
        lines.push("The trash is empty.".into());
    }
    let items: Vec<Value> = deleted.iter().map(|item| json!({ "name": item.name, "time": item.time })).collect();
    Ok(Report { lines, json: json!({ "deleted": items }) })
}
