//! Files that are made from a song, and songs that are made from a file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use moondust_listen::song::SongOptions;
use moondust_presets::read_limited;
use moondust_score::{Imported, MAX_MIDI_BYTES, Song, import_midi};

/// A song's text from a MIDI file or from a song's file, and a sentence on what was left out, if anything was.
pub fn import_file(path: &Path) -> Result<(String, String)> {
    let bytes = read_limited(path, MAX_MIDI_BYTES as u64)?;
    if crate::SongFile::is_song_path(path) {
        return Ok((crate::text::song_text(&bytes), String::new()));
    }
    let title = path.file_stem().unwrap_or_default().to_string_lossy();
    let Imported { text, left_out, .. } =
        import_midi(&bytes, &title).with_context(|| format!("cannot import {}", path.display()))?;
    let remark = format!("A song has no place for these, so they were left out: {}.", left_out.join(", "));
    Ok((text, if left_out.is_empty() { String::new() } else { remark }))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportFormat {
    Midi,
    MusicXml,
}

impl ExportFormat {
    /// By a file's ending.
    pub fn of(path: &Path) -> Result<Self> {
        let format = path.extension().and_then(|ending| match ending.to_ascii_lowercase().to_str()? {
            "mid" | "midi" => Some(Self::Midi),
            "musicxml" | "xml" => Some(Self::MusicXml),
            _ => None,
        });
        format.with_context(|| format!("{} must end in .mid or .musicxml, which gives the format", path.display()))
    }

    pub fn bytes(self, song: &Song) -> Result<Vec<u8>> {
        Ok(match self {
            Self::Midi => song.to_midi(),
            Self::MusicXml => song.to_musicxml()?.into_bytes(),
        })
    }
}

/// Where a render goes: the mix, and perhaps the stems beside it as "MIX - TRACK.wav".
pub struct RenderFiles {
    mix: PathBuf,
    stems: Vec<PathBuf>,
    written: Vec<PathBuf>,
}

impl RenderFiles {
    pub fn new(song: &Song, mix: &Path, with_stems: bool) -> Self {
        let stem_of = |track: &moondust_score::Track| {
            let mut name = mix.file_stem().unwrap_or_default().to_owned();
            name.push(format!(" - {}.wav", track.name));
            mix.with_file_name(name)
        };
        let stems: Vec<_> = song.tracks().iter().filter(|_| with_stems).map(stem_of).collect();
        let heard = stems.iter().enumerate().filter(|&(track, _)| song.is_heard(track)).map(|(_, stem)| stem.clone());
        Self { written: std::iter::once(mix.into()).chain(heard).collect(), mix: mix.into(), stems }
    }

    /// The files that the render will write, the mix first.
    pub fn files(&self) -> &[PathBuf] {
        &self.written
    }

    pub fn options(&self) -> SongOptions {
        let mut options = SongOptions::default();
        (options.mix_file, options.stem_files) = (Some(self.mix.clone()), self.stems.clone());
        options
    }
}
