//! What an instance says about itself.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use moondust_engine::Patch;
use serde::{Deserialize, Serialize};

use crate::by_id;

/// What a sound calls its four macros. An empty name is none.
pub type MacroNames = [String; 4];

/// Each name with its macro's index.
pub(crate) fn indexed(names: &MacroNames) -> impl Iterator<Item = (usize, &str)> {
    names.iter().map(String::as_str).enumerate()
}

/// What an instance runs in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Plugin,
    App,
    /// The MCP server's own. It has no socket.
    Embedded,
    /// One track of a playing song.
    Track,
}

/// Where the loaded sound came from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PresetSource {
    #[default]
    Init,
    Factory,
    File(#[serde(serialize_with = "lossy")] PathBuf),
    /// A song's track, whose edits are kept in the song.
    Song,
}

/// A path that is not UTF-8 must not stop a project from being saved.
fn lossy<S: serde::Serializer>(path: &Path, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(&path.to_string_lossy())
}

/// The preset behind the live sound.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoadedPreset {
    pub name: String,
    pub source: PresetSource,
    /// What the preset holds that cannot be played.
    #[serde(default)]
    pub warnings: Vec<String>,
}

impl Default for LoadedPreset {
    fn default() -> Self {
        Self { name: "Init".into(), source: PresetSource::Init, warnings: Vec::new() }
    }
}

impl LoadedPreset {
    pub fn path(&self) -> Option<&Path> {
        match &self.source {
            PresetSource::File(path) => Some(path),
            _ => None,
        }
    }
}

/// An instance's own settings, which loading a preset leaves alone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// What the musician calls it. Empty if unnamed.
    pub name: String,
    /// Assistants may read and audition the sound but not change it, and edits to its file are not followed.
    pub refuse_outside_edits: bool,
    /// Treat notes as MPE whatever the preset's `mpeMode` says.
    pub always_mpe: bool,
}

/// Who an instance is and how it is doing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Status {
    /// Short, and unique among running instances. A reopened project gets new ones.
    pub id: String,
    pub role: Role,
    pub options: Options,
    /// The program that it runs in.
    pub host: String,
    pub track: Option<String>,
    pub preset: LoadedPreset,
    /// The live sound differs from the stored preset.
    pub unsaved: bool,
    /// When a note last sounded, auditions aside.
    pub last_played: Option<SystemTime>,
    /// When the musician last moved a control or loaded a preset.
    pub last_touched: Option<SystemTime>,
    /// Audio was asked of it within the last second. A host may put a silent plugin to sleep.
    pub running: bool,
    pub tempo_bpm: f64,
    /// The present, for [`Instance::changes_since`](crate::Instance::changes_since).
    pub point: u64,
    /// What is not working, in plain words.
    pub problems: Vec<String>,
}

impl Status {
    /// When it was last played or touched.
    pub fn last_used(&self) -> Option<SystemTime> {
        self.last_played.max(self.last_touched)
    }
}

/// The live sound, and whose it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LiveSound {
    #[serde(with = "by_id::patch")]
    pub patch: Patch,
    pub status: Status,
}
