//! Keeping the files that callers name over HTTP inside Moondust's folders.

use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};

use crate::state::ServerState;

impl ServerState {
    /// Refuses a path that a confined server may not use, in the same words whether or not it exists.
    pub fn check_reach(&self, path: &Path) -> Result<()> {
        if !self.is_confined {
            return Ok(());
        }
        let folders = &self.workspace.folders;
        let allowed = [self.preset_folder()?, folders.songs(), folders.data().to_owned()];
        let real_allowed: Vec<_> = allowed.iter().filter_map(|folder| real_path(folder)).collect();
        // Its spelling is checked first, as even looking at a network path makes Windows log in to that computer.
        let is_inside = allowed.iter().chain(&real_allowed).any(|folder| path.starts_with(folder))
            && real_path(path).is_some_and(|real| real_allowed.iter().any(|folder| real.starts_with(folder)));
        let [presets, songs, own] = allowed.each_ref().map(|folder| folder.display());
        ensure!(
            is_inside,
            "{} is out of reach. Over HTTP, files must be in {presets}, {songs} or {own}.",
            path.display()
        );
        Ok(())
    }
}

/// Where a path leads once links and `..` are followed. Its end need not exist yet.
fn real_path(path: &Path) -> Option<PathBuf> {
    let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok())?;
    let rest = path.strip_prefix(existing).ok()?;
    let is_plain = rest.components().all(|part| matches!(part, Component::Normal(_)));
    existing.canonicalize().ok().filter(|_| is_plain).map(|real| real.join(rest))
}
