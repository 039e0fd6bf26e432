//! What an instance knows of its loaded preset's file.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use moondust_presets::{Preset, Watcher};

#[derive(Default)]
pub(crate) struct FollowedFile {
    pub started: bool,
    /// Only says when to look. The file is read here, in turn with our own saves, so an old read never wins.
    pub watcher: Option<Watcher>,
    pub path: Option<PathBuf>,
    /// The loaded preset as last read or written, without the samples of Space Dust V2, which can be hundreds of megabytes.
    pub known: Option<Preset>,
    pub stamp: Option<(SystemTime, u64)>,
}

impl FollowedFile {
    pub fn aim_watcher(&self) {
        match (&self.watcher, &self.path) {
            (Some(watcher), Some(path)) => watcher.watch(path),
            (Some(watcher), None) => watcher.unfollow(),
            (None, _) => {}
        }
    }
}

/// When the file was last written, and its size.
pub(crate) fn stamp_of(path: &Path) -> Option<(SystemTime, u64)> {
    let about = path.metadata().ok()?;
    Some((about.modified().ok()?, about.len()))
}
