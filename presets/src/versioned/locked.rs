//! Changes to a file's content, under the folder's lock.

use std::fs;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::versions::{RecordHeader, VersionStore};
use super::{EditNote, History, StoredFile, Version, VersionId, VersionedFolder};
use crate::disk::{Lock, create_folder, stable_hash};
use crate::{Error, write_atomically};

/// The sole right to change a folder. Find and read a file after taking it, and no other writer's edit can be lost.
#[derive(Debug)]
pub struct LockedFolder<'a> {
    pub(super) folder: &'a VersionedFolder,
    /// Where this folder's history and trash are kept.
    pub(super) records: PathBuf,
    _lock: Lock,
}

impl<'a> LockedFolder<'a> {
    pub(super) fn take(folder: &'a VersionedFolder) -> Result<LockedFolder<'a>, Error> {
        folder.check_folder()?;
        let data = folder.folders.data();
        let real = |folder: &Path| {
            create_folder(folder)?;
            fs::canonicalize(folder).map_err(Error::io("open", folder))
        };
        // Every path to one folder must lead to one lock, and MOONDUST_HOME must be free to move.
        let path = real(&folder.path)?;
        let identity = path.strip_prefix(real(data)?).unwrap_or(&path).to_string_lossy();
        let records = data.join("History").join(record_name(folder.kind.extension, &identity));
        create_folder(&records)?;
        let locked = LockedFolder { folder, _lock: Lock::take(&records.join("lock"))?, records };
        locked.finish_pending_move()?;
        Ok(locked)
    }

    /// Replaces a file's content, and keeps the old as a version. The same content again changes nothing.
    pub fn replace(&self, file: &StoredFile, content: &[u8], note: &EditNote) -> Result<(), Error> {
        self.folder.kind.check_size(content, &file.name)?;
        let (current, mut versions) = self.open(file)?;
        if current == content {
            return Ok(());
        }
        versions.record_edit(&RecordHeader::new(&file.name, note), &current)?;
        commit(file, content, &mut versions)
    }

    pub fn history(&self, file: &StoredFile) -> Result<History, Error> {
        self.open(file)?.1.history()
    }

    /// What the file held in an earlier version.
    pub fn version(&self, file: &StoredFile, id: VersionId) -> Result<Vec<u8>, Error> {
        self.open(file)?.1.content(id)?.ok_or_else(|| no_version(file, format!("version {id} in its history")))
    }

    /// Goes back one version, and after the last to the original. `adapt` may alter the old content on its way back.
    pub fn undo(
        &self,
        file: &StoredFile,
        author: &str,
        adapt: impl Fn(Vec<u8>) -> Result<Vec<u8>, Error>,
    ) -> Result<Version, Error> {
        let (current, mut versions) = self.open(file)?;
        let history = versions.history()?;
        for version in history.original.into_iter().chain(history.versions).rev() {
            let Some(content) = versions.content(version.id)? else { continue };
            let content = adapt(content)?;
            if content != current {
                let mut header = RecordHeader::new(&file.name, &EditNote::new(&version.note.text, author));
                (header.returned_to, header.left) = (version.id.number(), Some(stable_hash(&content)));
                versions.record_undo(&header, &current)?;
                return commit(file, &content, &mut versions).map(|()| version);
            }
            if let VersionId::Number(number) = version.id {
                versions.forget(number)?;
            }
        }
        Err(no_version(file, "earlier version to go back to".into()))
    }

    /// Takes back the last undo, unless the file has changed since.
    pub fn redo(&self, file: &StoredFile, author: &str) -> Result<Version, Error> {
        let (current, mut versions) = self.open(file)?;
        let undone = versions.last_undone(stable_hash(&current))?;
        let (version, content) = undone.ok_or_else(|| no_version(file, "undone edit to redo".into()))?;
        let mut header = RecordHeader::new(&file.name, &EditNote::new(&version.note.text, author));
        header.returned_to = version.id.number();
        versions.record_edit(&header, &current)?;
        commit(file, &content, &mut versions).map(|()| version)
    }

    /// The folder of a file's versions, relative to `records`.
    pub(super) fn versions_folder(name: &str) -> String {
        let name: String = name.nfc().collect();
        record_name(&name, &name)
    }

    pub(super) fn open(&self, file: &StoredFile) -> Result<(Vec<u8>, VersionStore), Error> {
        let current = self.folder.read(file)?;
        let versions = VersionStore::settled(self.records.join(Self::versions_folder(&file.name)), &current)?;
        Ok((current, versions))
    }
}

fn commit(file: &StoredFile, content: &[u8], versions: &mut VersionStore) -> Result<(), Error> {
    write_atomically(&file.path, content)?;
    // The change is made. If tidying fails, the next use of these records does it.
    if let Err(error) = versions.settle(content) {
        tracing::warn!("{error}");
    }
    Ok(())
}

fn no_version(file: &StoredFile, wanted: String) -> Error {
    Error::NoVersion { name: file.name.clone(), wanted }
}

/// A folder name that a person can recognise, and that is distinct even where case is ignored.
fn record_name(label: &str, identity: &str) -> String {
    let label: String = label.chars().filter(char::is_ascii_alphanumeric).take(32).collect();
    format!("{label}-{:016x}", stable_hash(identity.as_bytes()))
}
