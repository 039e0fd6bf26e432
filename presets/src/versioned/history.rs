//! A file's history as callers see it.

use std::fmt;
use std::str::FromStr;

/// Why a change was made, and by whom. Either may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EditNote {
    pub text: String,
    pub author: String,
}

impl EditNote {
    pub fn new(text: impl Into<String>, author: impl Into<String>) -> EditNote {
        EditNote { text: text.into(), author: author.into() }
    }
}

/// Names a version in a [`History`]. As text it is `original` or the number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VersionId {
    Original,
    Number(u64),
}

impl VersionId {
    pub(super) fn number(self) -> Option<u64> {
        if let VersionId::Number(number) = self { Some(number) } else { None }
    }
}

impl fmt::Display for VersionId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            VersionId::Original => formatter.pad("original"),
            VersionId::Number(number) => number.fmt(formatter),
        }
    }
}

impl FromStr for VersionId {
    type Err = String;

    fn from_str(text: &str) -> Result<VersionId, String> {
        if text.trim().eq_ignore_ascii_case("original") {
            return Ok(VersionId::Original);
        }
        let number = text.trim().parse().map(VersionId::Number);
        number.map_err(|_| format!("{text:?} is not a version; give its number from the history, or \"original\""))
    }
}

/// A file as it was before a change.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Version {
    pub id: VersionId,
    /// When it was replaced, in UTC, such as `2026-03-01T18:04:05Z`.
    pub time: String,
    /// The note of the change that replaced it.
    pub note: EditNote,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct History {
    /// From before Moondust's first edit. It is never dropped.
    pub original: Option<Version>,
    /// The last 30, oldest first. Undo goes back through these.
    pub versions: Vec<Version>,
    /// The last 30 that undo took away, oldest first. They can still be restored.
    pub undone: Vec<Version>,
}
