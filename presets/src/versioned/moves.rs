//! Creating, renaming, deleting and undeleting: changes in which a file and its history move together.
//!
//! The two cannot move in one step. So the history's move is written down first, with the sign by which to tell that
//! the file has moved, and whoever holds the lock next carries it out or forgets it.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::versions::{RecordFile, RecordHeader};
use super::{EditNote, LockedFolder, StoredFile};
use crate::disk::{create_folder, folder_entries, now_ms, remove_file};
use crate::error::optional;
use crate::names::{check_name, folded, not_found};
use crate::{Error, read_limited, write_atomically};

const PENDING_FILE: &str = "pending.json";
const MAX_PENDING_BYTES: u64 = 16 << 10;
const TRASH: &str = "Trash";
/// For the history of a file that some other program removed, once its name is used again.
const SET_ASIDE: &str = "Set aside";
const DELETED_RECORD: &str = "deleted.version";

/// A file in the trash.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deleted {
    pub name: String,
    /// In UTC, such as `2026-03-01T18:04:05Z`.
    pub time: String,
    /// Relative to the folder's records.
    folder: PathBuf,
}

/// Move the records `from` one folder `to` another, if the file `name` is there or not as `is_there` says.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct PendingMove {
    name: String,
    is_there: bool,
    from: PathBuf,
    to: PathBuf,
}

impl LockedFolder<'_> {
    /// Checks a name, and returns it as it would be stored. It must not be taken, in any case or spelling.
    pub(crate) fn free_name(&self, name: &str) -> Result<String, Error> {
        Ok(self.free_file(name, None)?.name)
    }

    /// Adds a file. Never overwrites.
    pub fn create(&self, name: &str, content: &[u8]) -> Result<StoredFile, Error> {
        let file = self.free_file(name, None)?;
        self.folder.kind.check_size(content, &file.name)?;
        self.set_history_aside(&file.name)?;
        write_atomically(&file.path, content)?;
        Ok(file)
    }

    /// Renames a file and takes its history along. Never overwrites.
    pub fn rename(&self, file: &StoredFile, new_name: &str) -> Result<StoredFile, Error> {
        let renamed = self.free_file(new_name, Some(file))?;
        let (from, to) = (Self::versions_folder(&file.name), Self::versions_folder(&renamed.name));
        self.open(file)?;
        if from != to {
            self.set_history_aside(&renamed.name)?;
        }
        let pending = PendingMove { name: renamed.name.clone(), is_there: true, from: from.into(), to: to.into() };
        self.with_move(&pending, || fs::rename(&file.path, &renamed.path).map_err(Error::io("rename", &file.path)))?;
        Ok(renamed)
    }

    /// Moves a file and its history to the trash, which is never emptied.
    pub fn delete(&self, file: &StoredFile) -> Result<(), Error> {
        let (content, _) = self.open(file)?;
        let from = PathBuf::from(Self::versions_folder(&file.name));
        let folder = self.records.join(&from);
        create_folder(&folder)?;
        RecordFile::write(
            &folder.join(DELETED_RECORD),
            &RecordHeader::new(&file.name, &EditNote::default()),
            &content,
        )?;
        let pending = PendingMove { name: file.name.clone(), is_there: false, from, to: self.unused_folder(TRASH)? };
        self.with_move(&pending, || remove_file(&file.path))
    }

    /// What is in the trash, oldest first.
    pub fn deleted(&self) -> Result<Vec<Deleted>, Error> {
        let item = |(folder_name, entry): (String, fs::DirEntry)| {
            let header = RecordFile::open(entry.path().join(DELETED_RECORD)).ok()?.header;
            Some(Deleted { time: header.time(), name: header.name, folder: [TRASH, &folder_name].iter().collect() })
        };
        let mut items: Vec<Deleted> = folder_entries(&self.records.join(TRASH))?.into_iter().filter_map(item).collect();
        items.sort_by(|a, b| a.folder.cmp(&b.folder));
        Ok(items)
    }

    /// Brings back the file last deleted under `name`, with its history, under that name or `new_name`.
    pub fn undelete(&self, name: &str, new_name: Option<&str>) -> Result<StoredFile, Error> {
        let (items, name) = (self.deleted()?, self.folder.kind.stem(name));
        let exact = items.iter().rfind(|item| item.name == name);
        let Some(item) = exact.or_else(|| items.iter().rfind(|item| folded(&item.name) == folded(name))) else {
            return Err(not_found("deleted file", name, items.iter().map(|item| item.name.as_str())));
        };
        let file = match new_name {
            // Another program may have given it a name that we would refuse for a new file.
            None if !item.name.contains(std::path::is_separator) => {
                self.free_file_as_spelled(item.name.clone(), None)?
            }
            _ => self.free_file(new_name.unwrap_or(&item.name), None)?,
        };
        let content = RecordFile::open(self.records.join(&item.folder).join(DELETED_RECORD))?.content()?;
        self.set_history_aside(&file.name)?;
        let (from, to) = (item.folder.clone(), Self::versions_folder(&file.name).into());
        let pending = PendingMove { name: file.name.clone(), is_there: true, from, to };
        self.with_move(&pending, || write_atomically(&file.path, &content))?;
        Ok(file)
    }

    pub(super) fn finish_pending_move(&self) -> Result<(), Error> {
        let path = self.records.join(PENDING_FILE);
        let Some(json) = optional(read_limited(&path, MAX_PENDING_BYTES))? else { return Ok(()) };
        if let Ok(PendingMove { name, is_there, from, to }) = serde_json::from_slice(&json) {
            // By listing, as `exists` would not notice a change of case on macOS or Windows.
            let is_listed = self.folder.unsorted_files()?.iter().any(|file| file.name.nfc().eq(name.nfc()));
            if is_listed == is_there {
                self.move_records(from, to)?;
            }
        }
        remove_file(&path)
    }

    fn with_move(&self, pending: &PendingMove, step: impl FnOnce() -> Result<(), Error>) -> Result<(), Error> {
        let path = self.records.join(PENDING_FILE);
        write_atomically(&path, &serde_json::to_vec(pending).map_err(|cause| Error::json(&path, &cause))?)?;
        let outcome = step();
        // Only the step decides success. If moving the history fails, the next holder of the lock tries again.
        if let Err(error) = self.finish_pending_move() {
            tracing::warn!("{error}");
        }
        outcome
    }

    /// Where a file called `name` would go. Only `owner` may have that name now.
    fn free_file(&self, name: &str, owner: Option<&StoredFile>) -> Result<StoredFile, Error> {
        self.free_file_as_spelled(check_name(self.folder.kind.stem(name))?, owner)
    }

    fn free_file_as_spelled(&self, name: String, owner: Option<&StoredFile>) -> Result<StoredFile, Error> {
        let kind = self.folder.kind;
        let (files, wanted) = (self.folder.unsorted_files()?, folded(&name));
        let path = self.folder.path.join(format!("{name}.{}", kind.extension));
        let holders: Vec<&StoredFile> = files.iter().filter(|file| folded(&file.name) == wanted).collect();
        if let Some(other) = holders.iter().find(|&&file| Some(file) != owner) {
            return Err(Error::Exists { noun: kind.noun, name: other.name.clone() });
        }
        // A folder or a broken link is not listed, but is in the way too.
        if holders.is_empty() && path.symlink_metadata().is_ok() {
            return Err(Error::Exists { noun: "file or folder", name });
        }
        Ok(StoredFile { name, path })
    }

    fn set_history_aside(&self, name: &str) -> Result<(), Error> {
        let from = Self::versions_folder(name);
        if !self.records.join(&from).exists() {
            return Ok(());
        }
        self.move_records(from.into(), self.unused_folder(SET_ASIDE)?)
    }

    fn move_records(&self, from: PathBuf, to: PathBuf) -> Result<(), Error> {
        let (from, to) = (self.records.join(from), self.records.join(to));
        optional(fs::rename(&from, to).map_err(Error::io("move", &from))).map(drop)
    }

    /// A new folder name inside `parent` that sorts after all others, even if the clock has gone back.
    fn unused_folder(&self, parent: &str) -> Result<PathBuf, Error> {
        let folder = self.records.join(parent);
        create_folder(&folder)?;
        let last = folder_entries(&folder)?.iter().filter_map(|(name, _)| name.parse::<u64>().ok()).max();
        let number = now_ms().max(last.unwrap_or(0).saturating_add(1));
        Ok([parent, &format!("{number:015}")].iter().collect())
    }
}
