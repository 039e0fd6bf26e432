//! Listing, reading, writing and editing songs, and taking that back.

use anyhow::{Context, Result, bail, ensure};
use moondust_presets::{Note, Version};
use moondust_score::{MAX_SONG_BYTES, PATTERN_HELP, SONG_HELP, Song};

use super::{playing, song_of};
use crate::frame::{Call, Outcome, Shape, Tool, counted};
use crate::session::Session;
use crate::wording::{self, paragraphs, quoted_note};
use moondust_songs::text::song_text;
use moondust_songs::{LoadedSong, SongFile};

const NOTE: &str = "Why, in a few words, for the song's history.";
const MOST_LINES_NAMED: usize = 12;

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
            |call| Ok(song_list(call.session)?.into()),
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
        .optional("history", Shape::Switch, "true lists the steps that undo_song would take back, instead.")
        .paged(),
        Tool::new("write_song", "Write or copy a song", write, self::write)
            .replaces()
            .required("song", Shape::Text, "The name to keep it under. No slashes, colons or the like.")
            .optional("text", Shape::Text, "The whole file. Give this or copy_of.")
            .optional("copy_of", Shape::Text, "A song or example to copy. The copy is never read-only.")
            .optional("overwrite", Shape::Switch, "true lets it replace a song of that name; undo_song takes that back.")
            .optional("note", Shape::Text, NOTE),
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
        .required("old", Shape::Text, "The text to replace, exactly as in the file. It must occur just once.")
        .optional("new", Shape::Text, "What to put there. Default: nothing, which removes it.")
        .optional("count", Shape::Integer(1, 100_000), "To replace every match instead: how many there are.")
        .optional("note", Shape::Text, NOTE),
        Tool::new(
            "undo_song",
            "Undo or redo in a song",
            "Takes back a song's last step, whether an edit of its text or a change to a track's sound, or redoes what \
             was taken back. It also brings a deleted song back from the trash.",
            undo,
        )
        .replaces()
        .on_song()
        .optional("redo", Shape::Switch, "true redoes the step that was undone last."),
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

pub fn song_list(session: &Session) -> Result<String> {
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
    let deleted = SongFile::deleted(&session.folders)?;
    Ok(paragraphs([
        format!("Songs are in {}.", session.folders.songs().display()),
        paragraphs(SongFile::all(&session.folders)?.iter().map(line)),
        if deleted.is_empty() { String::new() } else { format!("In the trash: {}.", deleted.join(", ")) },
    ]))
}

fn read(call: &Call) -> Outcome {
    let file = song_of(call)?;
    if call.is_on("history") {
        let history = file.history()?;
        let line = |step: &Version| format!("  {}, by {}{}", step.time, step.note.author, quoted_note(&step.note.text));
        let heading = format!("{:?} has {}, oldest first.", file.name(), counted(history.versions.len(), "step"));
        return Ok(paragraphs([heading].into_iter().chain(history.versions.iter().map(line))).into());
    }
    let text = file.text()?;
    let place = file.path().map_or("a built-in example".into(), |path| path.display().to_string());
    let about = match LoadedSong::from_text(&call.session.folders, &text) {
        Ok(loaded) => described(&loaded),
        Err(errors) => format!("It cannot be played until this is put right:\n{errors}"),
    };
    Ok(format!("The song {:?} ({place}). {about}\nIts file follows.\n\n{text}", file.name()).into())
}

fn write(call: &Call) -> Outcome {
    let folders = &call.session.folders;
    let text = match (call.get::<String>("text"), call.get::<String>("copy_of")) {
        (Some(text), None) => song_text(text.as_bytes()),
        (None, Some(original)) => Song::without_read_only_mark(&SongFile::find(folders, &original)?.text()?),
        _ => bail!("Give either text or copy_of."),
    };
    Ok(add_song(call, &call.need::<String>("song")?, &text, "written anew")?.into())
}

/// Puts a song in the library, as far as the call's `overwrite` allows, and says what it is.
pub fn add_song(call: &Call, name: &str, text: &str, default_note: &str) -> Result<String> {
    call.stop_if_cancelled()?;
    let note = note_of(call, default_note);
    let (file, loaded) = SongFile::write(&call.session.folders, name, text, call.is_on("overwrite"), &note)?;
    let done = format!("Wrote the song {:?}. {}", file.name(), described(&loaded));
    Ok(paragraphs([done, playing::follow(call.session, &file)]))
}

fn edit(call: &Call) -> Outcome {
    let file = song_of(call)?;
    let [old, new] = ["old", "new"].map(|name| song_text(call.get::<String>(name).unwrap_or_default().as_bytes()));
    ensure!(!old.is_empty(), "`old` is empty. To add text, give the line before it in both `old` and `new`.");
    let mut lines = Vec::new();
    let loaded = file.change(&note_of(call, "an edit of the text"), |text| {
        lines = lines_with(text, &old);
        check_matches(text, &old, &lines, call.get("count"))?;
        // Checked before it is built, as many matches times a long `new` can outgrow the memory.
        let new_bytes = (text.len() - lines.len() * old.len()).saturating_add(lines.len().saturating_mul(new.len()));
        ensure!(
            new_bytes <= MAX_SONG_BYTES,
            "The song would be larger than the limit of {} MB. Nothing changed.",
            MAX_SONG_BYTES >> 20
        );
        call.stop_if_cancelled()?;
        Ok(text.replace(&old, &new))
    })?;
    let done = format!("Edited the song {:?} at {}. It now has {}", file.name(), named(&lines), described(&loaded));
    Ok(paragraphs([done, playing::follow(call.session, &file)]).into())
}

/// The line on which each match starts.
fn lines_with(text: &str, wanted: &str) -> Vec<usize> {
    let (mut line, mut counted_to) = (1, 0);
    let line_of = |(at, _)| {
        line += text[std::mem::replace(&mut counted_to, at)..at].matches('\n').count();
        line
    };
    text.match_indices(wanted).map(line_of).collect()
}

fn check_matches(text: &str, old: &str, lines: &[usize], count: Option<usize>) -> Result<()> {
    let Some(start) = text.find(old) else {
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        let hint = if squeezed(text).contains(&squeezed(old)) { ", but for its spaces or line breaks" } else { "" };
        bail!("`old` is not in the song{hint}. Nothing changed. read_song gives the exact text.");
    };
    let (found, places) = (lines.len(), named(lines));
    if let Some(count) = count {
        ensure!(found == count, "`old` has {}, not {count}, at {places}. Nothing changed.", matches(found));
        return Ok(());
    }
    ensure!(
        found == 1,
        "`old` has {found} matches, at {places}. Nothing changed. Give more of the text around the one that you mean, \
         or count={found} to replace them all."
    );
    // Notes repeat a lot, and "C4 C4" stands twice in "C4 C4 C4".
    let overlaps = text.rfind(old) != Some(start);
    ensure!(!overlaps, "`old` has several matches that overlap, at {places}. Nothing changed. Give more of the text.");
    Ok(())
}

fn matches(count: usize) -> String {
    if count == 1 { "1 match".into() } else { format!("{count} matches") }
}

fn named(lines: &[usize]) -> String {
    let mut lines = lines.to_vec();
    lines.dedup();
    let numbers: Vec<_> = lines.iter().take(MOST_LINES_NAMED).map(usize::to_string).collect();
    let more = if lines.len() > MOST_LINES_NAMED { " and more" } else { "" };
    format!("{} {}{more}", if lines.len() == 1 { "line" } else { "lines" }, numbers.join(", "))
}

fn undo(call: &Call) -> Outcome {
    call.stop_if_cancelled()?;
    let is_redo = call.is_on("redo");
    if !is_redo && let Some(file) = SongFile::undelete(&call.session.folders, &call.need::<String>("song")?)? {
        return Ok(format!("Brought the song {:?} back from the trash, with its history.", file.name()).into());
    }
    let file = song_of(call)?;
    let (verb, step) = if is_redo { ("Redid", file.redo(call.client())) } else { ("Undid", file.undo(call.client())) };
    let note = quoted_note(&step.context("Nothing changed")?.note.text);
    let about = file.load().map_or_else(|errors| format!("errors: {errors:#}"), |loaded| described(&loaded));
    let done = format!("{verb} a step{note} in the song {:?}. It now has {about}", file.name());
    Ok(paragraphs([done, playing::follow(call.session, &file)]).into())
}

fn delete(call: &Call) -> Outcome {
    let file = song_of(call)?;
    call.stop_if_cancelled()?;
    file.delete()?;
    let done = format!("Moved the song {:?} to the trash. undo_song with that name brings it back.", file.name());
    Ok(paragraphs([done, playing::stop_if_playing(call.session, &file)]).into())
}

fn described(loaded: &LoadedSong) -> String {
    paragraphs([loaded.summary(), wording::warnings(&loaded.warnings)])
}

fn note_of(call: &Call, default: &str) -> Note {
    Note::new(call.get::<String>("note").unwrap_or(default.into()), call.client())
}
