//! The presets that the musician has starred. Their names are kept in the settings, as factory sounds have no file.

use std::collections::BTreeSet;

use moondust_presets::{Error, Folders, Settings};

const KEY: &str = "favourites";

/// None while the settings are damaged, which the foot of the window says.
pub fn read(folders: &Folders) -> BTreeSet<String> {
    Settings::new(folders).get(KEY).ok().flatten().unwrap_or_default()
}

pub fn toggle(folders: &Folders, name: &str) -> Result<(), Error> {
    let mut names = read(folders);
    if !names.remove(name) {
        names.insert(name.into());
    }
    Settings::new(folders).set(KEY, &names)
}

pub fn rename(folders: &Folders, from: &str, to: &str) -> Result<(), Error> {
    let mut names = read(folders);
    if !names.remove(from) {
        return Ok(());
    }
    names.insert(to.into());
    Settings::new(folders).set(KEY, &names)
}
