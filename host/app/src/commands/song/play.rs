//! `moondust song play`: the transport on a terminal.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, bail};
use crossbeam_channel::Receiver;
use moondust_presets::Folders;
use moondust_songs::{PlayState, PlayStatus, SongPlayer};

use crate::commands::terminal::{print_error_line, print_line};

const LOOK_EVERY: Duration = Duration::from_millis(50);
const COMMANDS: &str = "Enter pauses and resumes. Or type: play, pause, stop, seek SECTION|BAR, \
                        loop SECTION|5-8|all|off, metronome on|off, status.";

#[derive(clap::Args)]
#[command(after_help = COMMANDS)]
pub struct Args {
    #[arg(help = super::FILE_HELP)]
    file: PathBuf,
    /// Start at a section, by name, or at a bar's number
    #[arg(long, value_name = "SECTION|BAR")]
    from: Option<String>,
    /// Loop a section, bars such as 5-8, "all" or "off" [default: as the song says]
    #[arg(long = "loop", value_name = "BARS")]
    looped: Option<String>,
    /// Add a click on each beat
    #[arg(long)]
    metronome: bool,
}

pub fn run(args: Args, json: bool) -> anyhow::Result<()> {
    let lines = typed_lines()?;
    let player = SongPlayer::open(super::open(&args.file)?, &*crate::devices::output(&Folders::from_environment()?))?;
    args.looped.map(|bars| player.set_loop(&bars)).transpose()?;
    args.from.map(|place| player.seek(&place)).transpose()?;
    player.set_metronome(args.metronome)?;
    player.play()?;
    if std::io::stdin().is_terminal() {
        print_error_line!("{COMMANDS}");
    }

    let mut shown = player.status();
    print(&shown, json, &shown.headline());
    shown.warnings().iter().for_each(|warning| print_error_line!("moondust: {warning}"));
    while !player.is_over() {
        match lines.recv_timeout(LOOK_EVERY).as_deref().map(str::trim) {
            Ok("stop" | "quit" | "q") => break,
            Ok(line) => match obey(&player, line).map(|()| player.status()) {
                Ok(status) => {
                    print(&status, json, &if line == "status" { status.to_string() } else { status.headline() })
                }
                Err(problem) => print_error_line!("moondust: {problem:#}"),
            },
            Err(_) => {}
        }
        let now = player.position();
        report_changes(&shown, &now, json);
        shown = now;
    }
    Ok(())
}

/// Ctrl-C arrives as "stop". The end of the input stops nothing, so that a script can start a song with none.
fn typed_lines() -> anyhow::Result<Receiver<String>> {
    let (sender, lines) = crossbeam_channel::bounded(16);
    let on_signal = sender.clone();
    ctrlc::set_handler(move || _ = on_signal.send("stop".into())).context("cannot catch Ctrl-C")?;
    std::thread::spawn(move || std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    Ok(lines)
}

fn obey(player: &SongPlayer, line: &str) -> anyhow::Result<()> {
    let (command, argument) = line.split_once(' ').unwrap_or((line, ""));
    match (command, argument.trim()) {
        ("", _) if player.position().state == PlayState::Playing => player.pause(),
        ("" | "play", "") => player.play(),
        ("pause", "") => player.pause(),
        ("seek", place) => player.seek(place),
        ("loop", bars) => player.set_loop(bars),
        ("metronome", switch @ ("" | "on" | "off")) => player.set_metronome(switch != "off"),
        ("status", "") => Ok(()),
        _ => bail!("{line:?} is no command. {COMMANDS}"),
    }
}

fn report_changes(before: &PlayStatus, now: &PlayStatus, json: bool) {
    let known = before.warnings();
    now.warnings()
        .iter()
        .filter(|warning| !known.contains(warning))
        .for_each(|new| print_error_line!("moondust: {new}"));
    if before.problem.is_some() && now.problem.is_none() {
        print_error_line!("moondust: the song has no errors now");
    }
    if now.version != before.version {
        print(now, json, &format!("The change came in at bar {}.", now.bar));
    } else if now.state == PlayState::Playing && now.section != before.section {
        print(now, json, &now.headline());
    }
}

fn print(status: &PlayStatus, json: bool, text: &str) {
    if json { print_line!("{}", serde_json::json!(status)) } else { print_line!("{text}") }
}
