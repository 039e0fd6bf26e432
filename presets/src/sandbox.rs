//! Sandboxes that give a program a private copy of the user's data folder.
//!
//! A DAW and an assistant must share ours, or each has its own settings, history and locks. Flatpak redirects
//! `XDG_DATA_HOME`, and a packaged Windows app, such as Claude Desktop, has all that it writes in AppData redirected.

use std::fmt;
use std::path::{Path, PathBuf};

use directories::BaseDirs;

const NAME: &str = "Moondust";
/// In the user's profile, which is not redirected.
const WINDOWS_NAME: &str = ".moondust";

/// Moondust's data folder as one sandboxed app has it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PrivateData {
    /// Its Flatpak id, or its Windows package.
    pub app: String,
    pub folder: PathBuf,
}

impl fmt::Display for PrivateData {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} is sandboxed, and keeps its own settings and history in {}", self.app, self.folder.display())
    }
}

impl PrivateData {
    /// What the user has to do so that this app shares the data in `shared` and the presets in `presets`.
    pub fn fix(&self, shared: &Path, presets: &Path) -> String {
        let PrivateData { app, folder } = self;
        if cfg!(windows) {
            let (folder, shared) = (folder.display(), shared.display());
            let home = std::env::home_dir().unwrap_or_default().join(WINDOWS_NAME);
            if home.is_dir() {
                return format!("take what you want to keep from {folder}, and delete it");
            }
            return format!("quit your assistant and DAW, move {shared} to {}, and delete {folder}", home.display());
        }
        let presets = presets.to_string_lossy().replace('\'', r"'\''");
        format!(
            "run `flatpak override --user --filesystem=xdg-data/{NAME}:create --filesystem='{presets}' {app}`, and \
             restart that app"
        )
    }
}

/// The folder that holds one folder for each sandboxed app.
pub(crate) fn apps_folder(base: &BaseDirs) -> PathBuf {
    if cfg!(windows) { base.data_local_dir().join("Packages") } else { base.home_dir().join(".var/app") }
}

pub(crate) fn private_data(apps_folder: &Path) -> Vec<PrivateData> {
    let inside = if cfg!(windows) { r"LocalCache\Local" } else { "data" };
    let apps = crate::disk::folder_entries(apps_folder).unwrap_or_default().into_iter();
    let copies = apps.map(|(app, entry)| PrivateData { app, folder: entry.path().join(inside).join(NAME) });
    copies.filter(|copy| copy.folder.is_dir()).collect()
}

/// The data folder: one that every program sees where that can be had, but never at the cost of what is stored.
pub(crate) fn data_folder(base: &BaseDirs) -> PathBuf {
    let usual = base.data_local_dir().join(NAME);
    if cfg!(windows) {
        return windows_data_folder(base.home_dir(), usual);
    }
    if std::env::var_os("FLATPAK_ID").is_none() || usual.is_dir() {
        return usual;
    }
    // An app that may not see the real home gets an empty one that is thrown away, so the folder has to be there already.
    let outside = std::env::var_os("HOST_XDG_DATA_HOME").map_or(base.home_dir().join(".local/share"), PathBuf::from);
    Some(outside.join(NAME)).filter(|outside| outside.is_dir()).unwrap_or(usual)
}

fn windows_data_folder(home: &Path, in_app_data: PathBuf) -> PathBuf {
    let in_home = home.join(WINDOWS_NAME);
    if in_app_data.is_dir() && !in_home.is_dir() { in_app_data } else { in_home }
}

#[test]
fn on_windows_app_data_is_used_only_while_the_data_is_there_alone() {
    let home = tempfile::tempdir().unwrap();
    let (in_home, in_app_data) = (home.path().join(".moondust"), home.path().join("AppData/Local/Moondust"));
    let chosen = || windows_data_folder(home.path(), in_app_data.clone());
    assert_eq!(chosen(), in_home);
    std::fs::create_dir_all(&in_app_data).unwrap();
    assert_eq!(chosen(), in_app_data);
    std::fs::create_dir(&in_home).unwrap();
    assert_eq!(chosen(), in_home);
}
