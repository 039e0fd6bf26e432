//! The earlier versions of one file.
//!
//! Each is a record of its own: a line of JSON, then the file's bytes. A record is written before the change that
//! it belongs to, so if the newest record equals the file, that change never happened and the record is dropped.

use std::fmt;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::{Duration, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use crate::disk::{create_folder, folder_entries, now_ms, remove_file};
use crate::error::optional;
use crate::{Error, write_atomically};

const FORMAT: u32 = 1;
const KEPT_VERSIONS: usize = 30;
const MAX_NOTE_CHARS: usize = 500;
const MAX_HEADER_BYTES: u64 = 16 << 10;
/// The last second that RFC 3339 can write.
const LAST_SECOND: u64 = 253_402_300_799;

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

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct RecordHeader {
    format: u32,
    pub(super) name: String,
    pub(super) time_ms: u64,
    note: String,
    author: String,
    /// In the record of an undo or a redo: the version that it went back to, and so used up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) returned_to: Option<u64>,
    /// In the record of an undo: a hash of what it left in the file. It can be redone while the file holds that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) left: Option<u64>,
}

impl RecordHeader {
    pub(super) fn new(name: &str, note: &EditNote) -> RecordHeader {
        let cut = |text: &str| text.chars().take(MAX_NOTE_CHARS).collect();
        let (note, author) = (cut(&note.text), cut(&note.author));
        RecordHeader {
            format: FORMAT,
            name: name.to_owned(),
            time_ms: now_ms(),
            note,
            author,
            returned_to: None,
            left: None,
        }
    }

    pub(super) fn time(&self) -> String {
        let seconds = Duration::from_secs((self.time_ms / 1000).min(LAST_SECOND));
        humantime::format_rfc3339_seconds(UNIX_EPOCH + seconds).to_string()
    }

    fn version(&self, id: VersionId) -> Version {
        Version { id, time: self.time(), note: EditNote::new(&self.note, &self.author) }
    }
}

/// An open record whose header has been read.
pub(super) struct RecordFile {
    pub(super) header: RecordHeader,
    path: PathBuf,
    rest: BufReader<File>,
}

impl RecordFile {
    pub(super) fn open(path: PathBuf) -> Result<RecordFile, Error> {
        let mut rest = BufReader::new(File::open(&path).map_err(Error::io("read", &path))?);
        let mut line = Vec::new();
        rest.by_ref().take(MAX_HEADER_BYTES).read_until(b'\n', &mut line).map_err(Error::io("read", &path))?;
        let json: serde_json::Value = serde_json::from_slice(&line).map_err(|cause| Error::json(&path, &cause))?;
        if json["format"].as_u64() > Some(FORMAT.into()) {
            return Err(Error::Newer { path });
        }
        let header = serde_json::from_value(json).map_err(|cause| Error::json(&path, &cause))?;
        Ok(RecordFile { header, path, rest })
    }

    /// `None` for a record that is missing or damaged, so that one cannot block the rest.
    fn open_if_intact(path: PathBuf) -> Result<Option<RecordFile>, Error> {
        match RecordFile::open(path) {
            Err(Error::Malformed { .. }) => Ok(None),
            opened => optional(opened),
        }
    }

    pub(super) fn content(mut self) -> Result<Vec<u8>, Error> {
        let mut content = Vec::new();
        self.rest.read_to_end(&mut content).map_err(Error::io("read", &self.path))?;
        Ok(content)
    }

    pub(super) fn write(path: &Path, header: &RecordHeader, content: &[u8]) -> Result<(), Error> {
        let line = serde_json::to_vec(header).map_err(|cause| Error::json(path, &cause))?;
        write_atomically(path, &[&line, &b"\n"[..], content].concat())
    }
}

/// A numbered record. Edits and undos share one series of numbers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RecordId {
    number: u64,
    is_undone: bool,
}

/// One file's records. Only use it under the folder's lock.
pub(super) struct VersionStore {
    folder: PathBuf,
    /// Oldest first.
    slots: Vec<RecordId>,
}

impl VersionStore {
    /// Opens the records of a file that now holds `current`, and makes them agree with it.
    pub(super) fn settled(folder: PathBuf, current: &[u8]) -> Result<VersionStore, Error> {
        let slot = |file_name: &str| {
            let (number, extension) = file_name.split_once('.')?;
            let number = number.parse::<u32>().ok()?.into();
            ["version", "undone"].contains(&extension).then_some(RecordId { number, is_undone: extension == "undone" })
        };
        let mut slots: Vec<RecordId> = folder_entries(&folder)?.iter().filter_map(|(name, _)| slot(name)).collect();
        slots.sort();
        let mut versions = VersionStore { folder, slots };
        versions.settle(current)?;
        Ok(versions)
    }

    pub(super) fn settle(&mut self, current: &[u8]) -> Result<(), Error> {
        let Some(&newest) = self.slots.last() else { return Ok(()) };
        if let Some(record) = RecordFile::open_if_intact(self.path(newest))? {
            let used_up = record.header.returned_to.map(|number| RecordId { number, is_undone: !newest.is_undone });
            let is_unfinished = !newest.is_undone || used_up.is_some_and(|slot| self.slots.contains(&slot));
            if is_unfinished {
                self.remove(if record.content()? == current { Some(newest) } else { used_up })?;
            }
        }
        self.keep_original()?;
        for is_undone in [false, true] {
            while self.of_kind(is_undone).count() > KEPT_VERSIONS {
                let oldest = self.of_kind(is_undone).next();
                self.remove(oldest)?;
            }
        }
        Ok(())
    }

    /// Copies the first version only once its edit is known to have happened, so that a failed one leaves no trace.
    fn keep_original(&self) -> Result<(), Error> {
        let Some(first) = self.of_kind(false).next().filter(|_| !self.original_path().exists()) else { return Ok(()) };
        let Some(record) = RecordFile::open_if_intact(self.path(first))? else { return Ok(()) };
        RecordFile::write(&self.original_path(), &record.header.clone(), &record.content()?)
    }

    /// Keeps `content` before an edit replaces it.
    pub(super) fn record_edit(&mut self, header: &RecordHeader, content: &[u8]) -> Result<(), Error> {
        create_folder(&self.folder)?;
        self.push(false, header, content)
    }

    /// Keeps `content` before an undo replaces it.
    pub(super) fn record_undo(&mut self, header: &RecordHeader, content: &[u8]) -> Result<(), Error> {
        self.push(true, header, content)
    }

    /// The last undo that left the file with this hash, and the content that it took away.
    pub(super) fn last_undone(&self, hash: u64) -> Result<Option<(Version, Vec<u8>)>, Error> {
        for &slot in self.slots.iter().rev().filter(|slot| slot.is_undone) {
            if let Some(record) = RecordFile::open_if_intact(self.path(slot))?.filter(|it| it.header.left == Some(hash))
            {
                return Ok(Some((record.header.version(VersionId::Number(slot.number)), record.content()?)));
            }
        }
        Ok(None)
    }

    /// Drops a version that undo has nothing to do for.
    pub(super) fn forget(&mut self, number: u64) -> Result<(), Error> {
        self.remove(Some(RecordId { number, is_undone: false }))
    }

    pub(super) fn history(&self) -> Result<History, Error> {
        let version = |path, id| Ok(RecordFile::open_if_intact(path)?.map(|record| record.header.version(id)));
        let versions = |is_undone| {
            let slots = self.of_kind(is_undone);
            slots.filter_map(|slot| version(self.path(slot), VersionId::Number(slot.number)).transpose()).collect()
        };
        let (edits, undone): (Result<_, Error>, Result<_, Error>) = (versions(false), versions(true));
        Ok(History { original: version(self.original_path(), VersionId::Original)?, versions: edits?, undone: undone? })
    }

    pub(super) fn content(&self, id: VersionId) -> Result<Option<Vec<u8>>, Error> {
        let path = match id {
            VersionId::Original => Some(self.original_path()),
            VersionId::Number(number) => self.slots.iter().find(|s| s.number == number).map(|&slot| self.path(slot)),
        };
        let Some(path) = path else { return Ok(None) };
        optional(RecordFile::open(path))?.map(RecordFile::content).transpose()
    }

    fn push(&mut self, is_undone: bool, header: &RecordHeader, content: &[u8]) -> Result<(), Error> {
        let slot = RecordId { number: self.slots.last().map_or(1, |newest| newest.number + 1), is_undone };
        RecordFile::write(&self.path(slot), header, content)?;
        self.slots.push(slot);
        Ok(())
    }

    fn remove(&mut self, slot: Option<RecordId>) -> Result<(), Error> {
        let Some(slot) = slot else { return Ok(()) };
        self.slots.retain(|&other| other != slot);
        optional(remove_file(&self.path(slot))).map(drop)
    }

    fn of_kind(&self, is_undone: bool) -> impl Iterator<Item = RecordId> {
        self.slots.iter().copied().filter(move |slot| slot.is_undone == is_undone)
    }

    fn path(&self, slot: RecordId) -> PathBuf {
        self.folder.join(format!("{:06}.{}", slot.number, if slot.is_undone { "undone" } else { "version" }))
    }

    fn original_path(&self) -> PathBuf {
        self.folder.join("original.version")
    }
}
