//! Keeps the edits of a track in its song's overrides.

use anyhow::anyhow;
use moondust_engine::{Param, Patch};
use moondust_instance::{Author, SongWriter};
use moondust_presets::{EditNote, Library};
use moondust_score::Song;

use crate::SongFile;

pub struct OverrideWriter {
    pub file: SongFile,
    pub track: String,
}

impl SongFile {
    /// A text of this song, with overrides that give a track these values.
    pub fn with_track_values(&self, text: &str, track: &str, values: &[(Param, f32)]) -> anyhow::Result<String> {
        let song = Song::parse(text)?;
        let track = song.find_track(track).map_err(|problem| anyhow!(problem))?;
        let (_, preset) = Library::open(self.folders()).load(&song.tracks()[track].preset)?;
        Ok(song.with_overrides(text, track, &preset.patch, values)?)
    }
}

impl SongWriter for OverrideWriter {
    fn keep(&self, values: &[(Param, f32)], author: &Author, note: &str) -> Result<String, String> {
        let note =
            if note.is_empty() { format!("the sound of {}", self.track) } else { format!("{}: {note}", self.track) };
        let with_values = |text: &str| self.file.with_track_values(text, &self.track, values);
        self.file
            .change(&EditNote::new(note, author.to_string()), with_values)
            .map_err(|error| format!("{error:#}"))?;
        Ok(format!("track {:?} of the song {:?}", self.track, self.file.name()))
    }

    fn stored(&self) -> Option<Patch> {
        let loaded = self.file.load().ok()?;
        Some(loaded.patches[loaded.song.find_track(&self.track).ok()?].clone())
    }
}
