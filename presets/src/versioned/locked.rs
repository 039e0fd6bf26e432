//! Changes to a file's content, under the folder's lock.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use unicode_normalization::UnicodeNormalization;

use super::record::RecordHeader;
use super::versions::VersionStore;
use super::{EditNote, History, StoredFile, VersionId, VersionedFolder};
use crate::disk::{Lock, create_folder, stable_hash};
use crate::names::split_subfolder;
use crate::{Error, write_atomically};

/// The sole right to change a folder. Find and read a file after taking it, and no other writer's edit can be lost.
#[derive(Debug)]
pub struct LockedFolder<'a> {
    pub(super) folder: &'a VersionedFolder,
    /// Where this folder's history and trash are kept.
    pub(super) records: PathBuf,
    /// By the name of the records that each guards: this folder's, and those of the subfolders used so far.
    locks: Mutex<HashMap<String, Lock>>,
}

impl<'a> LockedFolder<'a> {
    pub(super) fn take(folder: &'a VersionedFolder) -> Result<LockedFolder<'a>, Error> {
        folder.check()?;
        create_folder(&folder.path)?;
        let mut locked = LockedFolder { folder, records: PathBuf::new(), locks: Mutex::default() };
        locked.records = folder.all_records().join(locked.lock_records("")?);
        locked.finish_pending_move()?;
        Ok(locked)
    }

    /// Replaces a file's content, and keeps the old as a version. The same content again changes nothing.
    pub fn replace(&self, file: &StoredFile, content: &[u8], note: &EditNote) -> Result<(), Error> {
        self.folder.kind.check_size(content, &file.name)?;
        let (current, mut versions) = self.open_to_change(file)?;
        if current == content {
            return Ok(());
        }
        versions.record_edit(RecordHeader::new(&file.name, note), &current, content)?;
        commit(file, content, &mut versions)
    }

    pub fn history(&self, file: &StoredFile) -> Result<History, Error> {
        self.open(file)?.1.history()
    }

    /// What the file held in an earlier version.
    pub fn version(&self, file: &StoredFile, id: VersionId) -> Result<Vec<u8>, Error> {
        let (_, versions) = self.open(file)?;
        let record = versions.record(id)?.ok_or_else(|| no_version(file, format!("version {id} in its history")))?;
        versions.bytes(&record.before)
    }

    /// Locks the subfolder that a file called `name` is in, and gives the folder of its versions, relative to `records`.
    ///
    /// History belongs to the folder that holds a file, so it is the same whether the file is reached by its path or
    /// through a folder above.
    pub(crate) fn versions_folder(&self, name: &str) -> Result<PathBuf, Error> {
        let (subfolder, short_name) = split_subfolder(name);
        let short_name: String = short_name.nfc().collect();
        let versions = record_name(&short_name, &short_name);
        Ok(if subfolder.is_empty() {
            versions.into()
        } else {
            ["..", &self.lock_records(subfolder)?, &versions].iter().collect()
        })
    }

    pub(super) fn open(&self, file: &StoredFile) -> Result<(Vec<u8>, VersionStore), Error> {
        let folder = self.records.join(self.versions_folder(&file.name)?);
        let current = self.folder.read(file)?;
        let versions = VersionStore::settled(folder, &current)?;
        Ok((current, versions))
    }

    pub(super) fn open_to_change(&self, file: &StoredFile) -> Result<(Vec<u8>, VersionStore), Error> {
        let (current, versions) = self.open(file)?;
        versions.upgrade(&file.path, &current)?;
        Ok((current, versions))
    }

    /// Gives the name of a subfolder's records, which stay locked as long as this folder.
    fn lock_records(&self, subfolder: &str) -> Result<String, Error> {
        create_folder(self.folder.folders.data())?;
        let name = self.folder.records_name(subfolder)?;
        if let Entry::Vacant(unlocked) = self.locks.lock().unwrap_or_else(PoisonError::into_inner).entry(name.clone()) {
            let records = self.folder.all_records().join(&name);
            create_folder(&records)?;
            unlocked.insert(Lock::take(&records.join("lock"))?);
        }
        Ok(name)
    }
}

impl VersionedFolder {
    /// Whether any file directly in it may have a history. Unlike `lock`, this creates nothing.
    pub(crate) fn has_records(&self) -> bool {
        self.records_name("").is_ok_and(|name| self.all_records().join(name).exists())
    }

    fn all_records(&self) -> PathBuf {
        self.folders.data().join("History")
    }

    fn records_name(&self, subfolder: &str) -> Result<String, Error> {
        let real = |folder: &Path| fs::canonicalize(folder).map_err(Error::io("open", folder));
        // Every path to one folder must lead to one lock, and MOONDUST_HOME must be free to move, also between systems.
        let path = real(&self.subfolder_path(subfolder))?;
        let identity = match path.strip_prefix(real(self.folders.data())?) {
            Ok(inside) => inside.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
            Err(_) => path.to_string_lossy().into_owned(),
        };
        Ok(record_name(self.kind.extension, &identity))
    }
}

pub(super) fn commit(file: &StoredFile, content: &[u8], versions: &mut VersionStore) -> Result<(), Error> {
    write_atomically(&file.path, content)?;
    // The change is made. If tidying fails, the next use of these records does it.
    if let Err(error) = versions.settle(content) {
        tracing::warn!("{error}");
    }
    Ok(())
}

pub(super) fn no_version(file: &StoredFile, wanted: String) -> Error {
    Error::NoVersion { name: file.name.clone(), wanted }
}

/// A folder name that a person can recognise, and that is distinct even where case is ignored.
fn record_name(label: &str, identity: &str) -> String {
    let label: String = label.chars().filter(char::is_ascii_alphanumeric).take(32).collect();
    format!("{label}-{:016x}", stable_hash(identity.as_bytes()))
}
