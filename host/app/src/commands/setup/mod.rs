//! `moondust setup`: puts the plugins where DAWs look, and the server where assistants look.

pub(super) mod clients;
mod config;
pub(super) mod launch;
pub(super) mod places;
pub(super) mod plugins;
pub(super) mod registration;
mod step;

use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use anstream::print;
use anyhow::{Result, ensure};
use serde_json::json;

use clients::AssistantApp;
use launch::Launch;
use places::Places;
use plugins::PluginBundle;
use step::{SetupStep, State, StepOutcome};

use crate::commands::terminal::print_line;

#[derive(clap::Args)]
pub struct Args {
    /// The assistants to register the server with. Default: it offers those that it finds
    #[arg(value_name = "CLIENT", ignore_case = true)]
    clients: Vec<AssistantApp>,
    /// Show what would be done, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Go ahead without asking
    #[arg(long, short)]
    yes: bool,
    /// Take the server out of the named assistants or, if none is named, out of all, and remove the plugins
    #[arg(long)]
    undo: bool,
    /// The folder with Moondust.vst3 and Moondust.clap. Default: the one that came with this command
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["undo", "no_plugins"])]
    plugins: Option<PathBuf>,
    /// Leave the plugins alone
    #[arg(long)]
    no_plugins: bool,
}

#[derive(Default)]
struct Plan {
    steps: Vec<SetupStep>,
    notes: Vec<String>,
}

pub fn run(mut args: Args, json: bool) -> Result<()> {
    args.clients.sort();
    args.clients.dedup();
    let places = Places::from_environment()?;
    let asks = !args.yes && !json && std::io::stdin().is_terminal() && std::io::stdout().is_terminal();
    let Plan { steps, notes } = if args.undo { plan_undo(&args) } else { plan_setup(&args, &places, asks)? };
    let say = |line: &dyn std::fmt::Display| {
        if !json {
            print_line!("{line}");
        }
    };

    let mut outcomes: Vec<StepOutcome> = steps.iter().map(|step| step.plan(&places)).collect();
    outcomes.iter().for_each(|outcome| say(outcome));
    let count = |outcomes: &[StepOutcome], state| outcomes.iter().filter(|outcome| outcome.state == state).count();
    if count(&outcomes, State::Planned) > 0 && !args.dry_run && (!asks || is_agreed()?) {
        say(&"");
        for (step, outcome) in steps.iter().zip(&mut outcomes).filter(|(_, it)| it.state == State::Planned) {
            *outcome = step.apply(&places);
            say(outcome);
        }
    }
    say(&match count(&outcomes, State::Done) {
        0 => "\nNothing was changed.",
        _ if args.undo => "\nYour presets, songs and settings are kept.",
        _ => "\nRestart your assistant and rescan your DAW. `moondust doctor` checks it all; `--undo` takes it back.",
    });
    notes.iter().for_each(|note| say(note));
    if json {
        let steps = serde_json::to_value(&outcomes)?;
        print_line!("{:#}", json!({"steps": steps, "notes": notes}));
    }
    let failed = count(&outcomes, State::Failed);
    ensure!(failed == 0, "{failed} of {} steps could not be done", steps.len());
    Ok(())
}

fn plan_setup(args: &Args, places: &Places, asks: bool) -> Result<Plan> {
    let mut plan = Plan::default();
    if let Some(folder) = &args.plugins {
        ensure!(plugins::has_both(folder), "{} does not hold Moondust.vst3 and Moondust.clap", folder.display());
    }
    match args.plugins.clone().or_else(plugins::beside_this_program) {
        _ if args.no_plugins => {}
        Some(folder) => plan.steps.extend(PluginBundle::ALL.map(|plugin| SetupStep::Install(plugin, folder.clone()))),
        None => plan.notes.push(format!("This command came without plugins. To get them, {}.", plugins::HOW_TO_GET)),
    }

    // An assistant that nobody named is changed only with the user's yes.
    let found: Vec<_> = AssistantApp::all().filter(|client| client.is_found(places)).collect();
    let clients = if args.clients.is_empty() && (asks || args.yes) { &found } else { &args.clients };
    if clients.is_empty() {
        let words =
            |clients: Vec<AssistantApp>| clients.into_iter().map(AssistantApp::word).collect::<Vec<_>>().join(" ");
        plan.notes.push(if found.is_empty() {
            format!(
                "No assistant was found. `moondust setup` takes any of these: {}",
                words(AssistantApp::all().collect())
            )
        } else {
            format!("To register with the assistants on this computer, run: moondust setup {}", words(found))
        });
    } else {
        let launch = Launch::of_this_program()?;
        plan.steps.extend(clients.iter().map(|&client| SetupStep::Register(client, launch.clone())));
        plan.notes.push(format!("Assistants start {}. If you move it, run setup again.", launch.command));
    }
    Ok(plan)
}

fn plan_undo(args: &Args) -> Plan {
    let is_everything = args.clients.is_empty();
    let plugins = PluginBundle::ALL.into_iter().filter(|_| is_everything && !args.no_plugins).map(SetupStep::Uninstall);
    let clients = AssistantApp::all().filter(|client| is_everything || args.clients.contains(client));
    Plan { steps: plugins.chain(clients.map(SetupStep::Unregister)).collect(), notes: Vec::new() }
}

fn is_agreed() -> Result<bool> {
    print!("Go ahead? [Y/n] ");
    std::io::stdout().flush()?;
    let mut answer = String::new();
    let is_answered = std::io::stdin().read_line(&mut answer)? > 0;
    Ok(is_answered && ["", "y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}
