//! A folder of named files with history and a trash. Presets and songs are each kept in one.
//!
//! Each change to the user's folder is one atomic step. The records around it are written first, in a way that
//! shows afterwards whether the step happened, so a process may be killed at any moment.

mod content;
mod history;
mod listing;
mod locked;
mod moves;
mod record;
mod undo;
mod versions;

use std::path::{Path, PathBuf};

use crate::names::{split_subfolder, strip_extension};
use crate::{Error, Folders, read_limited};
pub use history::{EditNote, History, Version, VersionId};
pub use locked::LockedFolder;
pub use moves::Deleted;
pub(crate) use undo::UndoContents;

/// What a folder holds.
#[derive(Clone, Copy, Debug)]
pub struct FileKind {
    /// For messages, such as "preset".
    pub noun: &'static str,
    /// Without the leading dot.
    pub extension: &'static str,
    pub max_bytes: u64,
}

impl FileKind {
    pub(crate) fn check_size(&self, bytes: &[u8], file: &str) -> Result<(), Error> {
        if bytes.len() as u64 > self.max_bytes {
            return Err(Error::TooLarge { file: file.to_owned(), limit_bytes: self.max_bytes });
        }
        Ok(())
    }

    /// A name as typed, without the extension that it may have been given with.
    pub(crate) fn stem<'a>(&self, name: &'a str) -> &'a str {
        strip_extension(name.trim(), self.extension).unwrap_or(name)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredFile {
    /// The file's name without its extension, after any subfolders: `Pack/Bass`.
    pub name: String,
    pub path: PathBuf,
}

impl StoredFile {
    pub(crate) fn short_name(&self) -> &str {
        split_subfolder(&self.name).1
    }
}

/// Reading needs no lock, as files are only ever replaced whole. Changes go through [`VersionedFolder::lock`].
#[derive(Clone, Debug)]
pub struct VersionedFolder {
    folders: Folders,
    path: PathBuf,
    kind: FileKind,
    includes_subfolders: bool,
    /// Why `path` is only a guess, and must not be used.
    unknown_because: Option<String>,
}

impl VersionedFolder {
    /// Touches nothing on disk.
    pub fn new(folders: &Folders, folder: impl Into<PathBuf>, kind: FileKind) -> VersionedFolder {
        let (folders, path) = (folders.clone(), folder.into());
        VersionedFolder { folders, path, kind, includes_subfolders: false, unknown_because: None }
    }

    pub(crate) fn with_subfolders(self) -> VersionedFolder {
        VersionedFolder { includes_subfolders: true, ..self }
    }

    /// Makes every use fail with this cause.
    pub(crate) fn unknown_because(self, cause: &Error) -> VersionedFolder {
        VersionedFolder { unknown_because: Some(cause.to_string()), ..self }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub fn read(&self, file: &StoredFile) -> Result<Vec<u8>, Error> {
        read_limited(&file.path, self.kind.max_bytes)
    }

    /// Waits until no other thread or process is changing this folder, and finishes what a killed one left.
    pub fn lock(&self) -> Result<LockedFolder<'_>, Error> {
        LockedFolder::take(self)
    }

    pub(crate) fn folders(&self) -> &Folders {
        &self.folders
    }

    pub(crate) fn check_known(&self) -> Result<(), Error> {
        self.unknown_because.clone().map_or(Ok(()), |cause| Err(Error::FolderUnknown { cause }))
    }

    fn subfolder_path(&self, subfolder: &str) -> PathBuf {
        subfolder.split('/').filter(|part| !part.is_empty()).fold(self.path.clone(), |path, part| path.join(part))
    }

    fn check(&self) -> Result<(), Error> {
        self.check_known()?;
        // A link whose target has gone is not ours to create, wherever it lies.
        if self.path.exists() || (self.folders.owns(&self.path) && !self.path.is_symlink()) {
            return Ok(());
        }
        Err(Error::FolderMissing(self.path.clone()))
    }
}
