//! A song's text joined with the presets that it names.

use std::path::{Path, PathBuf};

use anyhow::Result;
use moondust_engine::Patch;
use moondust_listen::Budget;
use moondust_listen::song::{SongOptions, SongReport, render_song};
use moondust_presets::{Error, Folders, Library};
use moondust_score::{Song, Track};

use crate::text::{counted, minutes_and_seconds};

/// A checked song with the sound of each track.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LoadedSong {
    pub song: Song,
    pub patches: Vec<Patch>,
    /// What its presets hold that cannot be played.
    pub warnings: Vec<String>,
    pub(crate) preset_files: Vec<PathBuf>,
}

impl LoadedSong {
    pub fn from_text(folders: &Folders, text: &str) -> Result<Self> {
        let (song, library) = (Song::parse(text)?, Library::open(folders));
        let (mut warnings, mut preset_files) = (Vec::new(), Vec::new());
        let patches = song.patches(|name| {
            let (entry, preset) = library.load(name)?;
            warnings.extend(preset.warnings().iter().map(|warning| format!("{}: {warning}", entry.name)));
            preset_files.extend(entry.path().map(Path::to_owned));
            Ok::<_, Error>(preset.patch)
        })?;
        Ok(Self { song, patches, warnings, preset_files })
    }

    /// Renders and measures it. `progress` gets the share that is done.
    pub fn render(&self, options: &SongOptions, budget: &Budget, progress: &mut dyn FnMut(f64)) -> Result<SongReport> {
        Ok(render_song(&self.song, &self.patches, options, budget, progress)?)
    }

    /// Its length, tempo, tracks and arrangement.
    pub fn summary(&self) -> String {
        let song = &self.song;
        let track = |(index, track): (usize, &Track)| {
            let muted = if song.is_heard(index) { "" } else { ", muted" };
            format!("{} ({}, {}{muted})", track.name, track.preset, counted(song.note_count(index), "note"))
        };
        format!(
            "{}, {} at {:.0} BPM: {}.\nTracks: {}.",
            counted(song.bar_count(), "bar"),
            minutes_and_seconds(song.length_s()),
            song.tempo().changes()[0].bpm,
            song.outline(),
            song.tracks().iter().enumerate().map(track).collect::<Vec<_>>().join(", "),
        )
    }
}
