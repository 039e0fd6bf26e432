//! Checks of the server, and of each assistant's way to it.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use serde_json::json;

use super::finding::Finding;
use crate::commands::exchange::converse;
use crate::commands::setup::clients::AssistantApp;
use crate::commands::setup::launch::Launch;
use crate::commands::setup::places::Places;
use crate::commands::setup::registration::Config;

pub fn check_server() -> Vec<Finding> {
    let started = Instant::now();
    let calls = [("get_status", json!({})), ("listen", json!({"preset": "Init"}))];
    let turns = Launch::of_this_program().and_then(|launch| converse(launch.bare_command(), calls));
    let elapsed_ms = started.elapsed().as_millis();
    vec![match turns {
        Ok(_) => Finding::ok("Server", format!("started, and measured a sound over MCP, in {elapsed_ms} ms")),
        Err(cause) => Finding::fail("Server", cause, "fix the failures above; MOONDUST_LOG=debug shows more"),
    }]
}

pub fn check_registrations(places: &Places) -> Vec<Finding> {
    let check = |client: AssistantApp| {
        let fix = format!("repair that file, then run `moondust setup {}`", client.word());
        registration(client, places).unwrap_or_else(|cause| Finding::fail(client.name(), cause, fix))
    };
    let findings: Vec<_> = AssistantApp::all().filter(|client| client.is_found(places)).map(check).collect();
    if findings.is_empty() {
        let fix = "install one, then run `moondust setup`. Any other MCP client can start `moondust mcp`";
        return vec![Finding::warn("Assistants", "none was found", fix)];
    }
    findings
}

fn registration(client: AssistantApp, places: &Places) -> Result<Finding> {
    let (name, setup) = (client.name(), format!("run `moondust setup {}`", client.word()));
    let Some(entry) = Config::read(client, places)?.entry else {
        return Ok(Finding::warn(name, "Moondust is not registered", setup));
    };
    let (this, command) = (Launch::of_this_program()?, &entry.command);
    Ok(if entry.url.is_some() {
        Finding::ok(name, "registered over HTTP, which was not tried")
    } else if !Path::new(command).is_absolute() {
        Finding::warn(name, format!("starts {command:?} through PATH, which desktop apps often lack"), setup)
    } else if let Err(cause) = converse(entry.bare_command(), [("get_status", json!({}))]) {
        Finding::fail(name, format!("{command} does not work: {cause:#}"), setup)
    } else if *command != this.command {
        Finding::warn(name, format!("starts another copy of Moondust, {command}"), setup)
    } else if !entry.covers(&this) || entry.env.get("MOONDUST_HOME") != this.env.get("MOONDUST_HOME") {
        let fix = format!("{setup} after `moondust setup --undo {}`", client.word());
        Finding::warn(name, "its server uses other folders or arguments, so it may not find your plugins", fix)
    } else {
        Finding::ok(name, "registered, and its server answers")
    })
}
