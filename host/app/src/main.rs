//! The `moondust` command.

mod commands;
#[cfg(windows)]
mod console;
mod devices;
mod window;

use std::io::IsTerminal;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use tracing_subscriber::EnvFilter;

use crate::commands::terminal::print_error_line;

/// A subtractive synth that you shape by saying what you want. Without a command, it opens the app.
#[derive(Parser)]
#[command(name = "moondust", version)]
struct CommandLine {
    /// Print the result as JSON, for scripts
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

// Deferred, so that a command does not wait for the others' help to be put together.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Play the synth from a MIDI keyboard or its window
    Play(commands::play::Args),
    /// Serve an assistant's tools over MCP
    Mcp(commands::mcp::Args),
    /// Make a sound darker through a real MCP exchange
    Demo(commands::demo::Args),
    /// Render a preset to a WAV file
    Render(commands::render::Args),
    /// Say what a preset or a recording sounds like, in figures and words
    Measure(commands::measure::Args),
    /// Change a preset with words such as darker or "more space"
    Shape(commands::shape::Args),
    /// Make variations of a preset to choose between by ear
    Vary(commands::vary::Args),
    /// Make a preset part of the way between two others
    Morph(commands::morph::Args),
    /// Find a patch that sounds like a recording
    Match(commands::matching::Args),
    /// Render, play, import and export songs
    Song(commands::song::Args),
    /// List, find and manage presets
    Presets(commands::presets::Args),
    /// Install the plugins, and register the server with assistants
    Setup(commands::setup::Args),
    /// Check the installation, and say how to fix what is wrong
    Doctor(commands::doctor::Args),
    /// Print a script that lets a shell complete these commands
    Completions(commands::completions::Args),
}

fn main() -> ExitCode {
    let CommandLine { json, command } = CommandLine::parse();
    start_logging();
    match run(command.unwrap_or_else(|| Command::Play(Default::default())), json) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            print_error_line!("moondust: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command, json: bool) -> anyhow::Result<()> {
    let catches_interrupts = match &command {
        Command::Play(_) | Command::Match(_) => true,
        Command::Song(args) => args.plays(),
        _ => false,
    };
    if !catches_interrupts {
        commands::interrupt::clean_up_when_interrupted()?;
    }
    match command {
        Command::Play(args) => commands::play::run(args, json),
        Command::Mcp(args) => commands::mcp::run(args, json),
        Command::Demo(args) => commands::demo::run(args, json),
        Command::Render(args) => commands::render::run(args, json),
        Command::Measure(args) => commands::measure::run(args, json),
        Command::Shape(args) => commands::shape::run(args, json),
        Command::Vary(args) => commands::vary::run(args, json),
        Command::Morph(args) => commands::morph::run(args, json),
        Command::Match(args) => commands::matching::run(args, json),
        Command::Song(args) => commands::song::run(args, json),
        Command::Presets(args) => commands::presets::run(args, json),
        Command::Setup(args) => commands::setup::run(args, json),
        Command::Doctor(args) => commands::doctor::run(args, json),
        Command::Completions(args) => commands::completions::run(args, json),
    }
}

/// Logs go to stderr, as stdout carries results and the MCP connection.
fn start_logging() {
    let filter =
        EnvFilter::try_from_env("MOONDUST_LOG").unwrap_or_else(|_| EnvFilter::new("warn,jack=off,symphonia=off"));
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_ansi(std::io::stderr().is_terminal())
        .with_writer(std::io::stderr)
        .init();
}
