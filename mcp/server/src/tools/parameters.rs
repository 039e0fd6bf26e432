//! The parameter reference.

use anyhow::{Result, ensure};
use moondust_engine::{Kind, Param, Patch, Section};

use crate::frame::{ArgumentType, Tool, did_you_mean};
use crate::wording::by_section;

pub fn tools() -> Vec<Tool> {
    let tool = Tool::new(
        "list_parameters",
        "List parameters",
        "The ids that `changes` takes, by section, with their ranges and defaults. With `query` it also says what each \
         does to the sound. Use it before setting a control whose id or range you are unsure of. It shows no \
         current values: read_current_sound does.",
        |call| Ok(parameter_reference(call.get::<String>("query").as_deref())?.into()),
    );
    let query = "A section (\"reverb\", \"LFO 1\"), part of a name (\"cutoff\") or a word (\"vibrato\"). Default: all, in brief.";
    vec![tool.reads().structured().optional("query", ArgumentType::Text, query).paged()]
}

/// Every parameter in brief, or those that match with their meanings. An empty query matches all.
pub fn parameter_reference(query: Option<&str>) -> Result<String> {
    let Some(query) = query else {
        let heading = "Each id with its range [and default]. Give `query` to learn what they do.";
        return Ok(format!("{heading}\n{}", by_section(|param| Some(range_line(param)))));
    };
    let squeezed = |text: &str| text.to_lowercase().replace([' ', '-', '_'], "");
    let wanted = squeezed(query);
    let by_name =
        |param: Param| [param.id(), param.name(), param.section().name()].map(squeezed).join(" ").contains(&wanted);
    let by_meaning = |param: Param| param.meaning().to_lowercase().contains(&query.trim().to_lowercase());
    let matches: &dyn Fn(Param) -> bool = if Param::ALL.into_iter().any(by_name) { &by_name } else { &by_meaning };
    let lines = by_section(|param| matches(param).then(|| format!("{}. {}", range_line(param), param.meaning())));
    ensure!(
        !lines.is_empty(),
        "No parameter matches {query:?}.{} The sections are: {}.",
        did_you_mean(query, &Param::ALL.map(Param::id)),
        Section::ALL.map(Section::name).join(", ")
    );
    Ok(format!("Each id with its range [and default], and what it does.\n{lines}"))
}

fn range_line(param: Param) -> String {
    let init = Patch::default();
    let range = if matches!(param.kind(), Kind::Switch) { "on/off".into() } else { init.show_range(param) };
    format!("{}: {range} [{}]", param.id(), init.show_brief(param, param.default_value()))
}
