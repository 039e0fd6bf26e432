//! The two reference pages, in Markdown.

use moondust_engine::{Kind, Param, Patch, Route, Section};
use moondust_test_rig::Value;

pub fn tools(listing: &[Value]) -> String {
    let intro = "What `moondust mcp` offers, in the words that an assistant is given. \
                 [Using Moondust with an assistant](assistant.md) shows them at work.";
    let summary = |tool: &Value| {
        let effect = match (&tool["annotations"]["readOnlyHint"], &tool["annotations"]["destructiveHint"]) {
            (Value::Bool(true), _) => "reads",
            (_, Value::Bool(true)) => "can replace or remove",
            _ => "changes",
        };
        row(&[&format!("[`{0}`](#{0})", text(&tool["name"])), text(&tool["title"]), effect])
    };
    let summaries: String = listing.iter().map(summary).collect();
    let details: String = listing.iter().map(tool).collect();
    format!("# Tools\n\n{intro}\n\n{}{summaries}{details}", heading(&["Tool", "Title", "Effect"]))
}

fn tool(tool: &Value) -> String {
    let schema = &tool["inputSchema"];
    let is_required = |name: &str| schema["required"].as_array().unwrap().iter().any(|required| required == name);
    let mut arguments: Vec<_> = schema["properties"].as_object().unwrap().iter().collect();
    arguments.sort_by_key(|(name, _)| (!is_required(name), *name));
    let argument = |(name, property): &(&String, &Value)| {
        let name = format!("`{name}`{}", if is_required(name) { " (required)" } else { "" });
        row(&[&name, &takes(property), &escaped(text(&property["description"]))])
    };
    let rows: String = arguments.iter().map(argument).collect();
    let table = if rows.is_empty() { rows } else { format!("\n{}{rows}", heading(&["Argument", "Takes", "Meaning"])) };
    format!("\n## {}\n\n{}\n{table}", text(&tool["name"]), escaped(text(&tool["description"])))
}

fn takes(property: &Value) -> String {
    let range = || format!("{} to {}", property["minimum"].as_f64().unwrap(), property["maximum"].as_f64().unwrap());
    match (text(&property["type"]), property["enum"].as_array()) {
        (_, Some(words)) => words.iter().map(|word| format!("`{}`", text(word))).collect::<Vec<_>>().join(", "),
        ("number", _) => range(),
        ("integer", _) => format!("a whole number, {}", range()),
        ("boolean", _) => "true or false".into(),
        ("array", _) => "a list of texts".into(),
        ("object", _) => "names with values".into(),
        _ => "text".into(),
    }
}

pub fn parameters() -> String {
    let init = Patch::default();
    let line = |param: Param| {
        let id = format!("`{}`{}", param.id(), if param.is_added() { " †" } else { "" });
        let range = if matches!(param.kind(), Kind::Switch) { "on, off".into() } else { init.show_range(param) };
        let default = init.show_brief(param, param.default_value());
        row(&[&id, param.name(), &range, &default, &escaped(param.meaning())])
    };
    let section = |section: Section| {
        let is_listed =
            |param: &Param| param.section() == section && Route::slot_of(*param).is_none_or(|slot| slot == 0);
        let rows: String = Param::ALL.into_iter().filter(is_listed).map(line).collect();
        let slots =
            "There are 16 slots like this one. [`routes` and `--route`](assistant.md#routes) fill them for you.\n\n";
        let opening = if section == Section::Routes { slots } else { "" };
        format!("\n## {}\n\n{opening}{}{rows}", section.name(), heading(&["Id", "Name", "Range", "Default", "Meaning"]))
    };
    format!(
        "# Parameters\n\nAll {} of them, in signal order. The ids are those of preset files, the tools and `--set`. \
         Those marked † are not in Space Dust.\n{}",
        Param::COUNT,
        Section::ALL.map(section).concat()
    )
}

fn heading(titles: &[&str]) -> String {
    format!("{}|{}\n", row(titles), "---|".repeat(titles.len()))
}

fn row(cells: &[&str]) -> String {
    let cells: Vec<_> = cells.iter().map(|cell| cell.replace('|', "\\|").replace('\n', "<br>")).collect();
    format!("| {} |\n", cells.join(" | "))
}

/// Descriptions are plain text, but for what they put in backticks.
fn escaped(text: &str) -> String {
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => part.replace('*', "\\*").replace('<', "\\<").replace('~', "\\~"),
        _ => part.to_owned(),
    };
    text.split('`').enumerate().map(part).collect::<Vec<_>>().join("`")
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
