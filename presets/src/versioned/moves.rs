//! Creating, renaming, deleting and undeleting: changes in which a file and its history move together.
//!
//! The two cannot move in one step. So the history's move is written down first, with the sign by which to tell that
//! the file has moved, and whoever holds the lock next carries it out or forgets it.

use std::fs;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::record::{ChangeRecord, RecordHeader};
use super::{EditNote, LockedFolder, StoredFile};
use crate::disk::{self, create_folder, folder_entries, now_ms, remove_file};
use crate::error::optional;
use crate::names::{check_name, folded, in_subfolder, not_found, split_subfolder};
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
        Ok(self.free_file("", name, None)?.name)
    }

    /// Adds a file. Never overwrites.
    pub fn create(&self, name: &str, content: &[u8]) -> Result<StoredFile, Error> {
        let file = self.free_file("", name, None)?;
        self.folder.kind.check_size(content, &file.name)?;
        self.set_history_aside(&file.name)?;
        write_atomically(&file.path, content)?;
        Ok(file)
    }

    /// Renames a file and takes its history along. With a plain name it stays in its subfolder. Never overwrites.
    pub fn rename(&self, file: &StoredFile, new_name: &str) -> Result<StoredFile, Error> {
        let renamed = self.free_file(split_subfolder(&file.name).0, new_name, Some(file))?;
        let (from, to) = (self.versions_folder(&file.name)?, self.versions_folder(&renamed.name)?);
        self.open_to_change(file)?;
        if from != to {
            self.set_history_aside(&renamed.name)?;
        }
        let pending = PendingMove { name: renamed.name.clone(), is_there: true, from, to };
        self.with_move(&pending, || disk::rename(&file.path, &renamed.path).map_err(Error::io("rename", &file.path)))?;
        Ok(renamed)
    }

    /// Moves a file and its history to the trash, which is never emptied.
    pub fn delete(&self, file: &StoredFile) -> Result<(), Error> {
        let (content, versions) = self.open_to_change(file)?;
        let from = self.versions_folder(&file.name)?;
        let header = RecordHeader::new(&file.name, &EditNote::default());
        versions.write(&self.records.join(&from).join(DELETED_RECORD), header, &content, None)?;
        let pending = PendingMove { name: file.name.clone(), is_there: false, from, to: self.unused_folder(TRASH)? };
        self.with_move(&pending, || remove_file(&file.path))
    }

    /// What is in the trash, oldest first.
    pub fn deleted(&self) -> Result<Vec<Deleted>, Error> {
        let item = |(folder_name, entry): (String, fs::DirEntry)| {
            let header = ChangeRecord::read_header(&entry.path().join(DELETED_RECORD)).ok()?;
            Some(Deleted { time: header.time(), name: header.name, folder: [TRASH, &folder_name].iter().collect() })
        };
        let mut items: Vec<Deleted> = folder_entries(&self.records.join(TRASH))?.into_iter().filter_map(item).collect();
        items.sort_by(|a, b| a.folder.cmp(&b.folder));
        Ok(items)
    }

    /// Brings back the file last deleted under `name`, with its history, under that name or `new_name`.
    pub fn undelete(&self, name: &str, new_name: Option<&str>) -> Result<StoredFile, Error> {
        let (items, name) = (self.deleted()?, self.folder.kind.stem(name));
        let last = |is_meant: &dyn Fn(&str) -> bool| items.iter().rfind(|item| is_meant(&item.name));
        let item = last(&|deleted| deleted == name)
            .or_else(|| last(&|deleted| folded(deleted) == folded(name)))
            .or_else(|| last(&|deleted| folded(split_subfolder(deleted).1) == folded(name)))
            .ok_or_else(|| not_found("deleted file", name, items.iter().map(|item| item.name.as_str())))?;
        let (subfolder, short_name) = split_subfolder(&item.name);
        let is_inside = Path::new(&item.name).components().all(|part| matches!(part, Component::Normal(_)));
        let file = match new_name {
            // Another program may have given it a name that we would refuse for a new file.
            None if is_inside => self.free_file_as_spelled(subfolder, short_name, None)?,
            _ => self.free_file(if is_inside { subfolder } else { "" }, new_name.unwrap_or(&item.name), None)?,
        };
        let records = self.records.join(&item.folder);
        let content = ChangeRecord::read(&records.join(DELETED_RECORD))?.before.bytes(&records)?;
        create_folder(&self.folder.subfolder_path(split_subfolder(&file.name).0))?;
        self.set_history_aside(&file.name)?;
        let (from, to) = (item.folder.clone(), self.versions_folder(&file.name)?);
        let pending = PendingMove { name: file.name.clone(), is_there: true, from, to };
        self.with_move(&pending, || write_atomically(&file.path, &content))?;
        Ok(file)
    }

    pub(super) fn finish_pending_move(&self) -> Result<(), Error> {
        let path = self.records.join(PENDING_FILE);
        let Some(json) = optional(read_limited(&path, MAX_PENDING_BYTES))? else { return Ok(()) };
        if let Ok(PendingMove { name, is_there, from, to }) = serde_json::from_slice(&json) {
            // By listing, as `exists` would not notice a change of case on macOS or Windows.
            let files = self.folder.contents_of(split_subfolder(&name).0)?.files;
            let is_listed = files.iter().any(|file| file.name.nfc().eq(name.nfc()));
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

    /// Where a file called `name` would go: in `subfolder`, unless the name starts with one that exists.
    /// Only `owner` may have that name now.
    fn free_file(&self, subfolder: &str, name: &str, owner: Option<&StoredFile>) -> Result<StoredFile, Error> {
        let name = self.folder.kind.stem(name);
        if let Some((wanted, short_name)) = name.rsplit_once('/') {
            let subfolders = self.folder.all_contents()?.subfolders;
            let exact = subfolders.iter().find(|known| *known == wanted);
            if let Some(known) = exact.or_else(|| subfolders.iter().find(|known| folded(known) == folded(wanted))) {
                return self.free_file_as_spelled(known, &check_name(short_name)?, owner);
            }
        }
        self.free_file_as_spelled(subfolder, &check_name(name)?, owner)
    }

    fn free_file_as_spelled(
        &self,
        subfolder: &str,
        short_name: &str,
        owner: Option<&StoredFile>,
    ) -> Result<StoredFile, Error> {
        let (kind, name) = (self.folder.kind, in_subfolder(subfolder, short_name));
        let (files, wanted) = (self.folder.contents_of(subfolder)?.files, folded(&name));
        let path = self.folder.subfolder_path(subfolder).join(format!("{short_name}.{}", kind.extension));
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
        let from = self.versions_folder(name)?;
        if !self.records.join(&from).exists() {
            return Ok(());
        }
        self.move_records(from, self.unused_folder(SET_ASIDE)?)
    }

    fn move_records(&self, from: PathBuf, to: PathBuf) -> Result<(), Error> {
        let (from, to) = (self.records.join(from), self.records.join(to));
        optional(disk::rename(&from, &to).map_err(Error::io("move", &from))).map(drop)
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
