//! Listing, reading, writing and editing songs, and taking that back.

use anyhow::{Context, Result, bail};
use moondust_actions::text::{counted, paragraphs};
use moondust_actions::{Direction, TextEdit};
use moondust_presets::Version;
use moondust_score::{PATTERN_HELP, SONG_HELP, Song};
use moondust_songs::text::song_text;
use moondust_songs::{LoadedSong, SongFile};

use super::{playing, song_of};
use crate::frame::{ArgumentType, Call, Tool, ToolResult};
use crate::state::ServerState;
use crate::wording::{self, quoted_note};

const NOTE: &str = "Why, in a few words, for the song's history.";

pub fn tools() -> Vec<Tool> {
    let write = format!(
        "Writes a whole song, or copies one. A song is a TOML file of tracks, each with a preset (see find_presets), \
         and sections of notes. It is checked first: errors give the line, and nothing is written. Then balance it \
         with listen, and let the musician hear it with play_song. For a change, prefer edit_song.\n\n{SONG_HELP}\n\n\
         Notes: {PATTERN_HELP} End each bar with |, which checks the count. Use \"\"\" quotes for several lines."
    );
    vec![
        Tool::new(
            "list_songs",
            "List songs",
            "The musician's songs and the built-in examples, each with its length, and what is in the trash.",
            |call| Ok(song_list(call.state)?.into()),
        )
        .reads()
        .paged(),
        Tool::new(
            "read_song",
            "Read a song",
            "A song's file exactly as it is written, after a summary of its bars and tracks or its errors. Read it \
             before edit_song, as the musician and sound edits change the file too.",
            read,
        )
        .reads()
        .on_song()
        .optional("history", ArgumentType::Switch, "true lists the steps that undo_song would take back, instead.")
        .paged(),
        Tool::new("write_song", "Write or copy a song", write, self::write)
            .replaces()
            .required("song", ArgumentType::Text, "The name to keep it under. No slashes, colons or the like.")
            .optional("text", ArgumentType::Text, "The whole file. Give this or copy_of.")
            .optional("copy_of", ArgumentType::Text, "A song or example to copy. The copy is never read-only.")
            .optional("overwrite", ArgumentType::Switch, "true replaces a song of that name, undoably.")
            .optional("note", ArgumentType::Text, NOTE)
.guarded(),
        Tool::new(
            "edit_song",
            "Edit a song",
            "Replaces exact text in a song's file, and leaves the rest as it is: notes, mix, arrangement or anything \
             else that write_song describes. The result is checked before it lands, is one undo step, and is heard \
             from the next bar if the song is playing. To move a pattern up an octave, put t+12 at its start. The \
             line read_only = true at the top protects a song from all tools.",
            edit,
        )
        .replaces()
        .on_song()
        .required("old", ArgumentType::Text, "The text to replace, exactly as in the file. It must occur just once.")
        .optional("new", ArgumentType::Text, "What to put there. Default: nothing, which removes it.")
        .optional("count", ArgumentType::Integer(1, 100_000), "To replace every match instead: how many there are.")
        .optional("note", ArgumentType::Text, NOTE)
.guarded(),
        Tool::new(
            "undo_song",
            "Undo or redo in a song",
            "Takes back a song's last step, whether an edit of its text or a change to a track's sound, or redoes what \
             was taken back. It also brings a deleted song back from the trash.",
            undo,
        )
        .replaces()
        .on_song()
        .optional("redo", ArgumentType::Switch, "true redoes the step that was undone last.")
.guarded(),
        Tool::new(
            "delete_song",
            "Delete a song",
            "Moves a song to Moondust's trash, when the musician asks for that. undo_song brings it back with its history.",
            delete,
        )
        .replaces()
        .idempotent()
        .on_song(),
    ]
}

pub fn song_list(state: &ServerState) -> Result<String> {
    let line = |file: &SongFile| {
        let text = file.text().unwrap_or_default();
        let mark = match file.path() {
            None => " (example; copy it to change it)",
            Some(_) if Song::is_marked_read_only(&text) => " (read-only)",
            Some(_) => "",
        };
        let about = Song::parse(&text).map_or("has errors; read_song gives them".into(), |song| {
            let (tracks, bars) = (counted(song.tracks().len(), "track"), counted(song.bar_count(), "bar"));
            format!("{tracks}, {bars}, {:.0} s", song.length_s())
        });
        format!("  {}{mark}: {about}", file.name())
    };
    let deleted = SongFile::deleted(&state.workspace.folders)?;
    Ok(paragraphs([
        format!("Songs are in {}.", state.workspace.folders.songs().display()),
        paragraphs(SongFile::all(&state.workspace.folders)?.iter().map(line)),
        if deleted.is_empty() { String::new() } else { format!("In the trash: {}.", deleted.join(", ")) },
    ]))
}

fn read(call: &Call) -> ToolResult {
    let file = song_of(call)?;
    if call.is_on("history") {
        let history = file.history()?;
        let line = |step: &Version| format!("  {}, by {}{}", step.time, step.note.author, quoted_note(&step.note.text));
        let heading = format!("{:?} has {}, oldest first.", file.name(), counted(history.versions.len(), "step"));
        return Ok(paragraphs([heading].into_iter().chain(history.versions.iter().map(line))).into());
    }
    let text = file.text()?;
    let place = file.path().map_or("a built-in example".into(), |path| path.display().to_string());
    let about = match LoadedSong::from_text(&call.workspace().folders, &text) {
        Ok(loaded) => described(&loaded),
        Err(errors) => format!("It cannot be played until this is put right:\n{errors}"),
    };
    Ok(format!("The song {:?} ({place}). {about}\nIts file follows.\n\n{text}", file.name()).into())
}

fn write(call: &Call) -> ToolResult {
    let folders = &call.workspace().folders;
    let text = match (call.get::<String>("text"), call.get::<String>("copy_of")) {
        (Some(text), None) => song_text(text.as_bytes()),
        (None, Some(original)) => Song::without_read_only_mark(&SongFile::find(folders, &original)?.text()?),
        _ => bail!("Give either text or copy_of."),
    };
    Ok(add_song(call, &call.need::<String>("song")?, &text, "written anew")?.into())
}

/// Puts a song in the library, as far as the call's `overwrite` allows, and says what it is.
pub fn add_song(call: &Call, name: &str, text: &str, default_note: &str) -> Result<String> {
    let (overwrite, note) = (call.is_on("overwrite"), call.note_or(default_note));
    let (file, loaded) = call.workspace().write_song(&call.requester(), name, text, overwrite, &note)?;
    let done = format!("Wrote the song {:?}. {}", file.name(), described(&loaded));
    Ok(paragraphs([done, playing::follow(call.state, &file)]))
}

fn edit(call: &Call) -> ToolResult {
    let file = song_of(call)?;
    let [old, new] = ["old", "new"].map(|name| call.get::<String>(name).unwrap_or_default());
    let (edit, note) = (TextEdit::new(&old, &new, call.get("count"))?, call.note_or("an edit of the text"));
    let (loaded, lines) = call.workspace().edit_song(&call.requester(), &file, &edit, &note)?;
    let done = format!("Edited the song {:?} at {lines}. It now has {}", file.name(), described(&loaded));
    Ok(paragraphs([done, playing::follow(call.state, &file)]).into())
}

fn undo(call: &Call) -> ToolResult {
    call.stop_if_cancelled()?;
    let is_redo = call.is_on("redo");
    if !is_redo && let Some(file) = SongFile::undelete(&call.workspace().folders, &call.need::<String>("song")?)? {
        return Ok(format!("Brought the song {:?} back from the trash, with its history.", file.name()).into());
    }
    let file = song_of(call)?;
    let (verb, direction) = if is_redo { ("Redid", Direction::Redo) } else { ("Undid", Direction::Undo) };
    let step = call.workspace().step_song(&call.requester(), &file, direction);
    let note = quoted_note(&step.context("Nothing changed")?.note.text);
    let about = file.load().map_or_else(|errors| format!("errors: {errors:#}"), |loaded| described(&loaded));
    let done = format!("{verb} a step{note} in the song {:?}. It now has {about}", file.name());
    Ok(paragraphs([done, playing::follow(call.state, &file)]).into())
}

fn delete(call: &Call) -> ToolResult {
    let file = song_of(call)?;
    call.stop_if_cancelled()?;
    file.delete()?;
    let done = format!("Moved the song {:?} to the trash. undo_song with that name brings it back.", file.name());
    Ok(paragraphs([done, playing::stop_if_playing(call.state, &file)]).into())
}

fn described(loaded: &LoadedSong) -> String {
    paragraphs([loaded.summary(), wording::warnings(&loaded.warnings)])
}
