//! Edits, and the record of what they did.

use std::collections::BTreeMap;
use std::fmt;
use std::time::SystemTime;

use moondust_engine::{Param, Patch};
use rmcp::schemars::{self, JsonSchema};
use serde::{Deserialize, Serialize};

use crate::by_id;
use crate::status::LoadedPreset;

/// Who changed the sound.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Author {
    /// An MCP client, by its name. Only its edits can be refused.
    Assistant(String),
    /// The musician, in our window.
    Editor,
    /// The host's automation or its own knobs.
    Host,
    /// A learned MIDI controller.
    Controller,
    /// Whatever edited the loaded preset's file, or the track's song.
    File,
}

impl fmt::Display for Author {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Assistant(client) => client,
            Self::Editor => "the musician",
            Self::Host => "the host",
            Self::Controller => "a MIDI controller",
            Self::File => "an edit of its file",
        })
    }
}

/// Values to set all at once, as one undo step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Edit {
    /// Stored values by parameter id.
    #[serde(with = "by_id::values")]
    #[schemars(with = "BTreeMap<String, f32>")]
    pub values: Vec<(Param, f32)>,
    pub author: Author,
    /// Why, for the feed and the preset's history.
    #[serde(default)]
    pub note: String,
    /// Also write these values, and only these, to the loaded preset or the song.
    #[serde(default)]
    pub save: bool,
}

impl Edit {
    /// An edit with no note, of the live sound only.
    pub fn new(author: Author, values: impl IntoIterator<Item = (Param, f32)>) -> Self {
        Self { values: values.into_iter().collect(), author, note: String::new(), save: false }
    }

    /// The edit that turns `from` into `to`.
    pub fn between(author: Author, from: &Patch, to: &Patch) -> Self {
        Self::new(author, from.differences(to).map(|param| (param, to[param])))
    }

    #[must_use]
    pub fn with_note(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    #[must_use]
    pub fn with_save(self, save: bool) -> Self {
        Self { save, ..self }
    }
}

/// One value that moved.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    #[serde(with = "by_id::param")]
    pub param: Param,
    pub before: f32,
    pub after: f32,
}

impl Change {
    /// Every value that differs.
    pub fn between(before: &Patch, after: &Patch) -> Vec<Self> {
        before.differences(after).map(|param| Self { param, before: before[param], after: after[param] }).collect()
    }

    pub(crate) fn reversed(&self) -> Self {
        Self { param: self.param, before: self.after, after: self.before }
    }

    pub(crate) fn target(&self) -> (Param, f32) {
        (self.param, self.after)
    }

    /// Folds a later move into a run of them, which keeps where each value started and where it ended.
    pub(crate) fn merge_into(self, run: &mut Vec<Self>) {
        match run.iter_mut().find(|earlier| earlier.param == self.param) {
            Some(earlier) => earlier.after = self.after,
            None => run.push(self),
        }
        run.retain(|change| change.before != change.after);
    }
}

/// What kind of step it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Edit,
    /// A preset was loaded; the note names it.
    Load,
    /// An earlier step was taken back; the note is that step's.
    Undo,
    Redo,
    /// The other side of an A/B comparison was switched to. Undoing or redoing a switch is a switch too.
    Compare,
}

/// One entry of the feed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// Grows from 1. It is also the point in time just after this step.
    pub id: u64,
    pub time: SystemTime,
    pub author: Author,
    pub action: Action,
    pub note: String,
    pub changes: Vec<Change>,
    /// It has been taken back.
    pub undone: bool,
    /// [`Instance::revert`](crate::Instance::revert) can take it back. Host and controller moves are only listed.
    pub can_undo: bool,
}

/// Whether a call's values were stored as well as played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Saving {
    /// Only the live sound was to change.
    NotAsked,
    /// Written to the preset of this name.
    Preset(String),
    /// Kept in a song; the text says where.
    Song(String),
    /// The sound is Init or a factory one, so there is no file to write to.
    NoFile,
    /// The live sound changed, but storing it failed for this cause.
    Failed(String),
}

/// What a call did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Applied {
    #[serde(with = "by_id::patch")]
    pub before: Patch,
    #[serde(with = "by_id::patch")]
    pub after: Patch,
    /// The step that was made, undone or redone. `None` if the call moved nothing.
    pub step: Option<Step>,
    pub saving: Saving,
    /// The preset that is loaded now.
    pub preset: LoadedPreset,
}

/// What happened after a point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Changes {
    /// Oldest first.
    pub steps: Vec<Step>,
    /// The point to ask from next time.
    pub point: u64,
    /// False if some steps since the point asked for are no longer remembered.
    pub complete: bool,
}
