//! A folder of named files with history and a trash. Presets and songs are each kept in one.
//!
//! Each change to the user's folder is one atomic step. The records around it are written first, in a way that
//! shows afterwards whether the step happened, so a process may be killed at any moment.

mod locked;
mod moves;
mod versions;

use std::fs;
use std::path::{Path, PathBuf};

use crate::disk::folder_entries;
use crate::names::{folded, not_found, strip_extension};
use crate::{Error, Folders, read_limited};
pub use locked::LockedFolder;
pub use moves::Deleted;
pub use versions::{EditNote, History, Version, VersionId};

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
    /// The file's name without its extension.
    pub name: String,
    pub path: PathBuf,
}

/// Reading needs no lock, as files are only ever replaced whole. Changes go through [`VersionedFolder::lock`].
#[derive(Clone, Debug)]
pub struct VersionedFolder {
    folders: Folders,
    path: PathBuf,
    kind: FileKind,
}

impl VersionedFolder {
    /// Touches nothing on disk.
    pub fn new(folders: &Folders, folder: impl Into<PathBuf>, kind: FileKind) -> VersionedFolder {
        VersionedFolder { folders: folders.clone(), path: folder.into(), kind }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Every file, by name. None is opened, so a damaged one is listed too.
    pub fn files(&self) -> Result<Vec<StoredFile>, Error> {
        let mut files = self.unsorted_files()?;
        files.sort_by_cached_key(|file| (folded(&file.name), file.name.clone()));
        Ok(files)
    }

    /// The file with this name, whatever its case, its accents' encoding or its ending, unless that is ambiguous.
    pub fn find(&self, name: &str) -> Result<StoredFile, Error> {
        let files = self.unsorted_files()?;
        match self.pick(&files, name)? {
            Some(file) => Ok(file.clone()),
            None => Err(not_found(self.kind.noun, self.kind.stem(name), files.iter().map(|file| file.name.as_str()))),
        }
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

    pub(crate) fn unsorted_files(&self) -> Result<Vec<StoredFile>, Error> {
        self.check_folder()?;
        let file = |(file_name, entry): (String, fs::DirEntry)| {
            // macOS leaves a "._" twin beside each file on drives that it did not format.
            let name =
                strip_extension(&file_name, self.kind.extension).filter(|n| !n.is_empty() && !n.starts_with("._"))?;
            let (file_type, path) = (entry.file_type().ok()?, entry.path());
            (file_type.is_file() || path.is_file()).then(|| StoredFile { name: name.to_owned(), path })
        };
        Ok(folder_entries(&self.path)?.into_iter().filter_map(file).collect())
    }

    pub(crate) fn pick<'a>(&self, files: &'a [StoredFile], name: &str) -> Result<Option<&'a StoredFile>, Error> {
        let stem = self.kind.stem(name);
        let wanted = folded(stem);
        let file_name = |file: &StoredFile| file.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let alike: Vec<&StoredFile> = files.iter().filter(|f| f.name == name || folded(&f.name) == wanted).collect();
        let exact_rules: [&dyn Fn(&StoredFile) -> bool; 4] =
            [&|file| file.name == name, &|file| file_name(file) == name, &|file| file.name == stem.trim(), &|_| true];
        for rule in exact_rules {
            if let [only] = alike.iter().filter(|file| rule(file)).collect::<Vec<_>>()[..] {
                return Ok(Some(only));
            }
        }
        let mut matches: Vec<String> = alike.into_iter().map(file_name).collect();
        matches.sort();
        if matches.is_empty() { Ok(None) } else { Err(Error::Ambiguous { name: name.to_owned(), matches }) }
    }

    fn check_folder(&self) -> Result<(), Error> {
        // A link whose target has gone is not ours to create, wherever it lies.
        if self.path.exists() || (self.folders.owns(&self.path) && !self.path.is_symlink()) {
            return Ok(());
        }
        Err(Error::FolderMissing(self.path.clone()))
    }
}
