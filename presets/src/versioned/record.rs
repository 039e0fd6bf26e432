//! The file in which history keeps one change.
//!
//! Its first line is a JSON header. In format 1, the rest is what the user's file held before the change. In format 2,
//! a second line of JSON lists the pieces of the file `before` and `after` the change: a string names a stored sample,
//! and a number takes that many of the bytes that follow the line.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::content::{Content, Piece};
use super::{EditNote, Version, VersionId};
use crate::disk::now_ms;
use crate::error::optional;
use crate::{Error, write_atomically};

const FORMAT: u32 = 2;
const MAX_NOTE_CHARS: usize = 500;
const MAX_HEADER_BYTES: u64 = 16 << 10;
/// The last second that RFC 3339 can write.
const LAST_SECOND: u64 = 253_402_300_799;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct RecordHeader {
    format: u32,
    pub(super) name: String,
    time_ms: u64,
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
        let (name, note, author) = (name.to_owned(), cut(&note.text), cut(&note.author));
        RecordHeader { format: FORMAT, name, time_ms: now_ms(), note, author, returned_to: None, left: None }
    }

    pub(super) fn is_first_format(&self) -> bool {
        self.format == 1
    }

    pub(super) fn time(&self) -> String {
        let seconds = Duration::from_secs((self.time_ms / 1000).min(LAST_SECOND));
        humantime::format_rfc3339_seconds(UNIX_EPOCH + seconds).to_string()
    }

    pub(super) fn version(&self, id: VersionId) -> Version {
        Version { id, time: self.time(), note: EditNote::new(&self.note, &self.author) }
    }
}

#[derive(Serialize, Deserialize)]
struct PieceLists {
    before: Vec<ListedPiece>,
    after: Option<Vec<ListedPiece>>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum ListedPiece {
    InlineBytes(usize),
    Sample(String),
}

pub(super) struct ChangeRecord {
    pub(super) header: RecordHeader,
    pub(super) before: Content,
    /// What the change wrote. Undo needs it to tell the change from what others have done to the file since.
    pub(super) after: Option<Content>,
}

impl ChangeRecord {
    pub(super) fn read_header(path: &Path) -> Result<RecordHeader, Error> {
        open(path).map(|(header, _)| header)
    }

    pub(super) fn read(path: &Path) -> Result<ChangeRecord, Error> {
        let (header, mut reader) = open(path)?;
        let mut rest = Vec::new();
        reader.read_to_end(&mut rest).map_err(Error::io("read", path))?;
        if header.is_first_format() {
            return Ok(ChangeRecord { header, before: Content(vec![Piece::Inline(rest)]), after: None });
        }
        let (before, after) = read_pieces(&rest).ok_or_else(|| Error::Malformed {
            file: path.display().to_string(),
            line: 2,
            problem: "this record of an earlier version is damaged".into(),
        })?;
        Ok(ChangeRecord { header, before, after })
    }

    pub(super) fn write(&self, path: &Path) -> Result<(), Error> {
        let mut inline = Vec::new();
        let mut list = |content: &Content| -> Vec<ListedPiece> {
            let listed = |piece: &Piece| match piece {
                Piece::Inline(bytes) => {
                    inline.extend_from_slice(bytes);
                    ListedPiece::InlineBytes(bytes.len())
                }
                Piece::Sample(name) => ListedPiece::Sample(name.clone()),
            };
            content.0.iter().map(listed).collect()
        };
        let lists = PieceLists { before: list(&self.before), after: self.after.as_ref().map(list) };
        let header = RecordHeader { format: FORMAT, ..self.header.clone() };
        let lines =
            serde_json::to_string(&header).and_then(|it| Ok(it + "\n" + &serde_json::to_string(&lists)? + "\n"));
        write_atomically(path, &[lines.map_err(|cause| Error::json(path, &cause))?.as_bytes(), &inline].concat())
    }
}

/// Turns a record that is missing or damaged into `None`, so that one cannot block the rest.
pub(super) fn if_intact<T>(read: Result<T, Error>) -> Result<Option<T>, Error> {
    match read {
        Err(Error::Malformed { .. }) => Ok(None),
        read => optional(read),
    }
}

fn open(path: &Path) -> Result<(RecordHeader, BufReader<File>), Error> {
    let mut reader = BufReader::new(File::open(path).map_err(Error::io("read", path))?);
    let mut line = Vec::new();
    reader.by_ref().take(MAX_HEADER_BYTES).read_until(b'\n', &mut line).map_err(Error::io("read", path))?;
    let json: serde_json::Value = serde_json::from_slice(&line).map_err(|cause| Error::json(path, &cause))?;
    if json["format"].as_u64() > Some(FORMAT.into()) {
        return Err(Error::Newer { path: PathBuf::from(path) });
    }
    Ok((serde_json::from_value(json).map_err(|cause| Error::json(path, &cause))?, reader))
}

fn read_pieces(rest: &[u8]) -> Option<(Content, Option<Content>)> {
    let (line, mut inline) = rest.split_at(rest.iter().position(|&byte| byte == b'\n')? + 1);
    let lists: PieceLists = serde_json::from_slice(line).ok()?;
    let mut content = |list: Vec<ListedPiece>| {
        let piece = |listed| match listed {
            ListedPiece::InlineBytes(count) => Some(Piece::Inline(inline.split_off(..count)?.into())),
            ListedPiece::Sample(name) => Some(Piece::Sample(name)),
        };
        list.into_iter().map(piece).collect::<Option<_>>().map(Content)
    };
    let before = content(lists.before)?;
    let after = match lists.after {
        Some(list) => Some(content(list)?),
        None => None,
    };
    Some((before, after))
}
