//! `play_song`, and what the other tools need to know of the song that is playing.

use std::sync::MutexGuard;

use anyhow::Context;
use moondust_instance::threads::lock;

use crate::frame::{Call, Outcome, Shape, Tool};
use crate::session::Session;
use crate::wording::paragraphs;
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
        tool.optional("song", Shape::Text, "The song's name. Default: the one that is open.")
            .optional("action", Shape::Choice(&["play", "pause", "stop", "status"]), action)
            .optional("from", Shape::Text, "Jumps to a section, by name, or to a bar's number.")
            .optional(
                "loop",
                Shape::Text,
                "A section, bars such as \"5-8\", \"all\" or \"off\". Default: as the song says.",
            )
            .optional("metronome", Shape::Switch, "true adds a click, and false takes it away."),
    ]
}

fn player(session: &Session) -> MutexGuard<'_, Option<SongPlayer>> {
    lock(&session.songs.player)
}

fn is_playing(player: &SongPlayer, file: &SongFile) -> bool {
    (player.file().name(), player.file().path()) == (file.name(), file.path())
}

fn play(call: &Call) -> Outcome {
    let session = call.session;
    let file = call.get::<String>("song").map(|name| SongFile::find(&session.folders, &name)).transpose()?;
    let action = call.get::<String>("action").or(file.as_ref().map(|_| "play".into())).unwrap_or_default();
    let mut open = player(session);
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
    let opened = other.map(|file| SongPlayer::open(file, &*session.output)).transpose()?;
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

pub fn status(session: &Session) -> String {
    player(session).as_ref().map_or(NOTHING_PLAYS.into(), |player| player.status().to_string())
}

/// Where the open song stands, or nothing.
pub fn headline(session: &Session) -> String {
    let status = player(session).as_ref().map(SongPlayer::position);
    paragraphs(status.into_iter().flat_map(|status| [status.headline()].into_iter().chain(status.warnings())))
}

/// After a change to a song's file: hands it to the player, if that has the song open, and says when it is heard.
pub fn follow(session: &Session, file: &SongFile) -> String {
    let open = player(session);
    let Some(player) = open.as_ref().filter(|player| is_playing(player, file)) else { return String::new() };
    player.reload();
    let status = player.position();
    match (&status.problem, status.state) {
        (Some(_), _) => "The last good version stays on.".into(),
        (None, PlayState::Playing) => format!("It is playing bar {}, and this is heard from the next.", status.bar),
        (None, _) => String::new(),
    }
}

pub fn stop_if_playing(session: &Session, file: &SongFile) -> String {
    player(session).take_if(|player| is_playing(player, file)).map(stopped).unwrap_or_default()
}
