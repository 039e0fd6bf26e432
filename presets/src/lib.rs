//! Everything that Moondust keeps on disk: `.sdpreset` files, the library with its history, and the settings.
//!
//! Nothing here may run on the audio thread.

mod catalog;
mod compat;
mod disk;
mod entry;
mod error;
mod factory;
mod folders;
mod format;
mod library;
mod names;
mod sandbox;
mod settings;
mod text;
mod versioned;
mod watcher;

pub use catalog::{Catalog, CatalogItem, Findings, SearchHit};
pub use compat::*;
pub use disk::{read_limited, write_atomically};
pub use entry::{Entry, Origin};
pub use error::Error;
pub use factory::{factory_names, factory_sound};
pub use folders::Folders;
pub use format::Preset;
pub use library::{Library, Listing, Saved};
pub use sandbox::PrivateData;
pub use settings::Settings;
pub use text::decode_text;
pub use versioned::{
    Deleted, EditNote, FileKind, History, LockedFolder, StoredFile, Version, VersionId, VersionedFolder,
};
pub use watcher::Watcher;
