//! `play_song`, and what the other tools need to know of the song that is playing.

use std::sync::MutexGuard;

use anyhow::Context;
use moondust_actions::text::paragraphs;
use moondust_instance::threads::lock;

use crate::frame::{ArgumentType, Call, Tool, ToolResult};
use crate::state::ServerState;
use moondust_songs::{PlayState, SongFile, SongPlayer};

const NOTHING_PLAYS: &str = "No song is playing.";

pub fn tools() -> Vec<Tool> {
    let tool = Tool::new(
        "play_song",
        "Play a song",
        "The transport: plays a song through the sound card and returns at once, or pauses, stops, seeks or loops it. \
         It gives the playhead, each track's level, and the mix's loudness, true peak and spectrum over the \
         last 3 s. While a song is open, edits to it are heard from the next bar, and each track is an instance: give \
         its name as `instance` to shape_sound or adjust_current_sound, and the change is kept in the song's \
         overrides, not in the preset. To give a track another preset, change its preset line with edit_song.",
        play,
    );
    let action = "Default: play if `song` is given, else only the other arguments. pause keeps the place and the \
                  tracks' instances; stop closes the song; status changes nothing.";
    vec![
        tool.optional("song", ArgumentType::Text, "The song's name. Default: the one that is open.")
            .optional("action", ArgumentType::Choice(&["play", "pause", "stop", "status"]), action)
            .optional("from", ArgumentType::Text, "Jumps to a section, by name, or to a bar's number.")
            .optional(
                "loop",
                ArgumentType::Text,
                "A section, bars such as \"5-8\", \"all\" or \"off\". Default: as the song says.",
            )
            .optional("metronome", ArgumentType::Switch, "true adds a click, and false takes it away.")
            .guarded(),
    ]
}

fn player(state: &ServerState) -> MutexGuard<'_, Option<SongPlayer>> {
    lock(&state.player)
}

fn is_playing(player: &SongPlayer, file: &SongFile) -> bool {
    (player.file().name(), player.file().path()) == (file.name(), file.path())
}

fn play(call: &Call) -> ToolResult {
    let state = call.state;
    let file = call.get::<String>("song").map(|name| SongFile::find(&state.workspace.folders, &name)).transpose()?;
    let action = call.get::<String>("action").or(file.as_ref().map(|_| "play".into())).unwrap_or_default();
    let mut open = player(state);
    call.stop_if_cancelled()?;
    match (action.as_str(), &*open) {
        ("stop", _) => return Ok(open.take().map_or(NOTHING_PLAYS.into(), stopped).into()),
        ("status" | "", None) => return Ok(format!("{NOTHING_PLAYS} Give `song` to play one.").into()),
        ("status", Some(player)) => {
            player.reload();
            return Ok(player.status().to_string().into());
        }
        _ => {}
    }

    // Another song replaces the open one only once nothing more can go wrong.
    let other = file.filter(|file| !open.as_ref().is_some_and(|player| is_playing(player, file)));
    if let Some(file) = &other {
        call.workspace().guard_song_start(&call.requester(), &file.load()?)?;
    }
    let opened = other.map(|file| SongPlayer::open(file, &*state.output)).transpose()?;
    let player = opened.as_ref().or(open.as_ref()).context("No song is open. Give `song`.")?;
    player.reload();
    let (from, looped) = (call.get::<String>("from"), call.get::<String>("loop"));
    from.as_deref().map(|place| player.check_bars(place)).transpose().context("`from`")?;
    looped.map(|bars| player.set_loop(&bars)).transpose()?;
    from.map(|place| player.seek(&place)).transpose()?;
    call.get("metronome").map(|is_on| player.set_metronome(is_on)).transpose()?;

    let is_new = opened.is_some();
    let replaced = opened.and_then(|opened| open.replace(opened)).map(stopped);
    let player = open.as_ref().context(NOTHING_PLAYS)?;
    match action.as_str() {
        "play" => player.play()?,
        "pause" => player.pause()?,
        _ => {}
    }
    let mut status = player.status();
    // Levels over three seconds, taken a moment after the start, would read far too low.
    let names: Vec<_> = status.tracks.extract_if(.., |_| is_new).map(|track| track.name).collect();
    let hint = format!("Its tracks are instances: {}. Ask again in 3 s for levels.", names.join(", "));
    Ok(paragraphs([replaced.unwrap_or_default(), status.to_string(), if is_new { hint } else { String::new() }]).into())
}

fn stopped(player: SongPlayer) -> String {
    format!("Stopped {:?}. Its tracks are no longer instances.", player.file().name())
}

pub fn status(state: &ServerState) -> String {
    player(state).as_ref().map_or(NOTHING_PLAYS.into(), |player| player.status().to_string())
}

/// Where the open song stands, or nothing.
pub fn headline(state: &ServerState) -> String {
    let status = player(state).as_ref().map(SongPlayer::position);
    paragraphs(status.into_iter().flat_map(|status| [status.headline()].into_iter().chain(status.warnings())))
}

/// After a change to a song's file: hands it to the player, if that has the song open, and says when it is heard.
pub fn follow(state: &ServerState, file: &SongFile) -> String {
    let open = player(state);
    let Some(player) = open.as_ref().filter(|player| is_playing(player, file)) else { return String::new() };
    player.reload();
    let status = player.position();
    match (&status.problem, status.state) {
        (Some(_), _) => "The last good version stays on.".into(),
        (None, PlayState::Playing) => format!("It is playing bar {}, and this is heard from the next.", status.bar),
        (None, _) => String::new(),
    }
}

pub fn stop_if_playing(state: &ServerState, file: &SongFile) -> String {
    player(state).take_if(|player| is_playing(player, file)).map(stopped).unwrap_or_default()
}
