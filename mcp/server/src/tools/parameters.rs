//! The parameter reference.

use anyhow::{Result, ensure};
use moondust_engine::groups::ROUTES;
use moondust_engine::menus::{Menu, RouteSource};
use moondust_engine::{Kind, Param, Patch, Route, RouteTarget, Section};

use crate::frame::{ArgumentType, Tool, did_you_mean};
use crate::wording::by_section;

/// Queries that ask about routes, besides the names of their sources.
const ROUTE_WORDS: [&str; 5] = ["route", "routing", "modulation", "modmatrix", "matrix"];

pub fn tools() -> Vec<Tool> {
    let tool = Tool::new(
        "list_parameters",
        "List parameters",
        "The ids that `changes` takes, by section, with their ranges and defaults. With `query` it also says what each \
         does to the sound. For current values, use read_current_sound.",
        |call| Ok(parameter_reference(call.get::<String>("query").as_deref())?.into()),
    );
    let query = "A section (\"reverb\", \"LFO 1\"), part of a name (\"cutoff\") or a musician's word (\"supersaw\", \"PWM\"). Default: all, in brief.";
    vec![tool.reads().structured().optional("query", ArgumentType::Text, query).paged()]
}

/// Every parameter in brief, or those that match with their meanings. An empty query matches all.
pub fn parameter_reference(query: Option<&str>) -> Result<String> {
    let is_plain = |param: Param| Route::slot_of(param).is_none();
    let Some(query) = query else {
        let heading = "Each id with its range [and default]. Give `query` to learn what they do.";
        let routes = vec!["Set these with `routes`, which fills the slots. The query \"routes\" explains them.".into()];
        return Ok(format!("{heading}\n{}", by_section(|param| Some(range_line(param)), routes)));
    };
    let squeezed = |text: &str| text.to_lowercase().replace([' ', '-', '_'], "");
    let wanted = squeezed(query);
    let by_name = |param: Param| {
        [param.id(), param.name(), param.section().name()].iter().any(|name| squeezed(name).contains(&wanted))
    };
    let by_meaning = |param: Param| param.meaning().to_lowercase().contains(&query.trim().to_lowercase());
    let is_named = Param::ALL.into_iter().any(by_name);
    let by_other_name = |param: Param| param.other_names().any(|name| squeezed(name).contains(&wanted));
    let matches = |param: Param| by_other_name(param) || if is_named { by_name(param) } else { by_meaning(param) };
    let is_source = Patch::default().parse_route(&format!("{query} -> pitch 1 st")).is_ok();
    let is_about_routes = ROUTE_WORDS.iter().any(|word| word.starts_with(&wanted) || wanted.starts_with(word));
    let routes = if is_source || is_about_routes { route_reference() } else { Vec::new() };
    let line = |param: Param| format!("{}. {}", range_line(param), param.meaning());
    let lines = by_section(|param| (is_plain(param) && matches(param)).then(|| line(param)), routes);
    ensure!(
        !lines.is_empty(),
        "No parameter matches {query:?}.{} The sections are: {}.",
        did_you_mean(query, &Param::ALL.map(Param::id)),
        Section::ALL.map(Section::name).join(", ")
    );
    Ok(format!("Each id with its range [and default], and what it does.\n{lines}"))
}

fn route_reference() -> Vec<String> {
    let targets: Vec<_> = RouteTarget::all().map(RouteTarget::id).collect();
    vec![
        format!(
            "`routes` takes up to {} lines of the form \"SOURCE -> TARGET AMOUNT\", perhaps ending in \"via SOURCE\", \
             which scales it. The same source, target and via again changes the amount, and 0 removes the route.",
            ROUTES.len()
        ),
        "The amount is in the target's units (\"2 oct\", \"7 st\", \"-6 dB\") or in percent of its knob's travel. \
         Routing Wheel or Pressure switches off its built-in vibrato or swell."
            .into(),
        format!("Sources: {}. Pressure is aftertouch.", RouteSource::LABELS[1..].join(", ")),
        format!("Targets: {}.", targets.join(", ")),
    ]
}

fn range_line(param: Param) -> String {
    let init = Patch::default();
    let range = match param.kind() {
        Kind::Switch => "on/off".into(),
        Kind::Choice(_) if Route::slot_of(param).is_some() => "a name".into(),
        _ => init.show_range(param),
    };
    format!("{}: {range} [{}]", param.id(), init.show_brief(param, param.default_value()))
}
