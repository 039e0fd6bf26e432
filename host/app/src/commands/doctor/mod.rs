//! `moondust doctor`: checks an installation, and gives the fix for whatever is wrong.

mod assistants;
mod finding;
mod folders;
mod sound;

use anyhow::{Result, ensure};
use moondust_presets::Folders;
use serde_json::json;

use super::setup::places::Places;
use finding::{Finding, Severity};

use crate::commands::terminal::print_line;

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, json: bool) -> Result<()> {
    let (folders, places) = (Folders::from_environment()?, Places::from_environment()?);
    let checks: [&dyn Fn() -> Vec<Finding>; 6] = [
        &|| folders::check(&folders),
        &|| sound::check_plugins(&places),
        &|| sound::check_devices(&folders),
        &|| sound::check_instances(&folders),
        &assistants::check_server,
        &|| assistants::check_registrations(&places),
    ];
    if !json {
        print_line!("Moondust {VERSION}");
    }
    let print = |finding: &Finding| {
        if !json {
            print_line!("{finding}");
        }
    };
    let findings: Vec<Finding> = checks.iter().flat_map(|check| check()).inspect(print).collect();
    if json {
        print_line!("{:#}", json!({"version": VERSION, "checks": findings}));
    }
    let failed = findings.iter().filter(|finding| finding.verdict == Severity::Fail).count();
    ensure!(failed == 0, "{failed} of {} checks failed", findings.len());
    Ok(())
}
