//! Writing, editing and exporting songs. A song that is replaced goes into its history.

mod text_edit;
mod track;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use moondust_presets::{Version, write_atomically};
use moondust_songs::{ExportFormat, LoadedSong, SongFile};

use crate::{Direction, OutputKind, OutputPlan, Permission, Requester, Workspace};
pub use text_edit::TextEdit;
pub use track::{SongTrack, TrackChange};

impl Workspace {
    /// Puts a song in the library.
    pub fn write_song(
        &self,
        requester: &Requester,
        name: &str,
        text: &str,
        overwrite: bool,
        note: &str,
    ) -> Result<(SongFile, LoadedSong)> {
        if overwrite
            && let Ok(old) = SongFile::find(&self.folders, name)
            && old.path().is_some()
        {
            self.guard_song_text(requester, &old, text)?;
        }
        requester.stop_if_cancelled()?;
        SongFile::write(&self.folders, name, text, overwrite, &requester.note(note))
    }

    /// Writes a song that was imported from `source` to any path.
    pub fn write_imported_song(
        &self,
        requester: &Requester,
        source: &Path,
        text: &str,
        path: &Path,
        replacing: Permission,
    ) -> Result<(SongFile, LoadedSong)> {
        ensure!(SongFile::is_song_path(path), "{} must end in .toml", path.display());
        let claimed = OutputPlan::reading([source]).claim(path, OutputKind::Song, replacing)?;
        let file = SongFile::at_path(&self.folders, path)?;
        if claimed.has_content() {
            let loaded = self.change_song(requester, &file, "imported", |_| Ok(text.into()))?;
            return Ok((file, loaded));
        }
        let loaded = LoadedSong::from_text(&self.folders, text).context("Nothing was written")?;
        write_atomically(path, text.as_bytes())?;
        Ok((file, loaded))
    }

    /// Gives the song as it now is, and the lines that were edited.
    pub fn edit_song(
        &self,
        requester: &Requester,
        file: &SongFile,
        edit: &TextEdit,
        note: &str,
    ) -> Result<(LoadedSong, String)> {
        let mut lines = String::new();
        let loaded = self.change_song(requester, file, note, |text| {
            let edited;
            (edited, lines) = edit.apply_to(text)?;
            Ok(edited)
        })?;
        Ok((loaded, lines))
    }

    /// Undoes or redoes one step of a song, and gives that step. Text that was typed since it stays.
    pub fn step_song(&self, requester: &Requester, file: &SongFile, direction: Direction) -> Result<Version> {
        let allow = |text: &str| self.allow_song_text(requester, file, text);
        match direction {
            Direction::Undo => file.undo(&requester.name, allow),
            Direction::Redo => file.redo(&requester.name, allow),
        }
    }

    fn change_song(
        &self,
        requester: &Requester,
        file: &SongFile,
        note: &str,
        edit: impl FnOnce(&str) -> Result<String>,
    ) -> Result<LoadedSong> {
        file.change(&requester.note(note), |text| {
            let edited = edit(text)?;
            self.allow_song_text(requester, file, &edited).map(|()| edited)
        })
    }

    fn allow_song_text(&self, requester: &Requester, file: &SongFile, text: &str) -> Result<()> {
        self.guard_song_text(requester, file, text)?;
        requester.stop_if_cancelled()
    }
}

/// Writes a song's notes in the format that the path's ending names. For `.toml` that is a copy of the song itself.
/// It gives sentences on what the file lacks.
pub fn export_song(song: &SongFile, path: &Path, replacing: Permission) -> Result<Vec<String>> {
    let mut plan = OutputPlan::reading(song.path());
    if SongFile::is_song_path(path) {
        let never = Permission::Withheld("A song is never replaced by an export.");
        write_atomically(plan.claim(path, OutputKind::Song, never)?.path(), song.text()?.as_bytes())?;
        return Ok(Vec::new());
    }
    let format = ExportFormat::of(path)?;
    let kind = if format == ExportFormat::Midi { OutputKind::Midi } else { OutputKind::MusicXml };
    let file = plan.claim(path, kind, replacing)?;
    if format != ExportFormat::Midi {
        return file.write(&format.bytes(&song.notes()?)?).map(|()| Vec::new());
    }
    // Notes can be exported even if a preset has gone missing.
    let notes = song.notes()?;
    let export = notes.export_midi(&song.load().map_or_else(|_| notes.stand_in_patches(), |loaded| loaded.patches));
    file.write(&export.bytes).map(|()| export.remarks)
}
