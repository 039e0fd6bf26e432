//! Where one preset is.

use std::path::{Path, PathBuf};

use crate::format::PRESET_FILES;
use crate::names::{folded, not_found, split_subfolder};
use crate::{Error, Preset, StoredFile, factory_names, factory_sound};

pub(crate) const INIT: &str = "Init";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Every parameter at its default.
    Init,
    /// Built in, and read-only.
    Factory,
    File(PathBuf),
}

/// A preset's name, as it is spelled in the library, and where it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// After any subfolders, with `/` on every platform: `Pack/Bass`.
    pub name: String,
    pub origin: Origin,
}

impl Entry {
    pub fn init() -> Entry {
        Entry { name: INIT.into(), origin: Origin::Init }
    }

    /// The name without its subfolders, as Space Dust would show it.
    pub fn short_name(&self) -> &str {
        split_subfolder(&self.name).1
    }

    pub fn path(&self) -> Option<&Path> {
        if let Origin::File(path) = &self.origin { Some(path) } else { None }
    }

    pub fn read(&self) -> Result<Preset, Error> {
        match &self.origin {
            Origin::Init => Ok(Preset::default()),
            Origin::Factory => {
                factory_sound(&self.name).ok_or_else(|| not_found("preset", &self.name, factory_names()))
            }
            Origin::File(path) => Preset::read(path),
        }
    }

    /// See [`Preset::read_without_samples`].
    pub fn read_without_samples(&self) -> Result<Preset, Error> {
        self.path().map_or_else(|| self.read(), Preset::read_without_samples)
    }

    pub(crate) fn factory(name: &str) -> Entry {
        Entry { name: name.into(), origin: Origin::Factory }
    }

    pub(crate) fn built_in(name: &str) -> Option<Entry> {
        let wanted = folded(PRESET_FILES.stem(name));
        if wanted == folded(INIT) {
            return Some(Entry::init());
        }
        factory_names().find(|name| folded(name) == wanted).map(Entry::factory)
    }
}

impl From<StoredFile> for Entry {
    fn from(file: StoredFile) -> Entry {
        Entry { name: file.name, origin: Origin::File(file.path) }
    }
}
