//! The names that earlier releases gave to public items.

use crate::Catalog;
pub use crate::catalog::{CatalogItem as Item, SearchHit as Hit};
pub use crate::versioned::{
    EditNote as Note, LockedFolder as LockedShelf, StoredFile as ShelfFile, VersionedFolder as Shelf,
};

impl Catalog {
    /// The earlier name of [`Catalog::needs_measuring`].
    pub fn needs_ears(text: &str) -> bool {
        Catalog::needs_measuring(text)
    }
}
