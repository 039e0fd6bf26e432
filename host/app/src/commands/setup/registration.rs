//! An assistant's config on disk: reading it, and changing it with a backup.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use moondust_presets::{read_limited, write_atomically};

use super::clients::AssistantApp;
use super::config::Format;
use super::launch::Launch;
use super::places::Places;
use crate::commands::private_file::create_private;

/// Claude Code keeps much history in its config.
const MAX_CONFIG_BYTES: u64 = 64 << 20;

/// A config as it was when it was read.
pub struct Config {
    path: PathBuf,
    format: Format,
    /// `None` if there is no such file.
    text: Option<String>,
    pub entry: Option<Launch>,
}

/// A new text for a config, or its removal.
pub struct Rewrite {
    config: Config,
    text: Option<String>,
}

impl Config {
    pub fn read(client: AssistantApp, places: &Places) -> Result<Self> {
        let (path, format) = (client.config_path(places), client.format());
        let text = path.symlink_metadata().is_ok().then(|| read_text(&path)).transpose()?;
        let entry = format.entry(text.as_deref().unwrap_or_default()).with_context(|| cannot_use(&path))?;
        Ok(Config { path, format, text, entry })
    }

    /// `None` if it has the entry already.
    pub fn register(self, launch: &Launch) -> Result<Option<Rewrite>> {
        if let Some(entry) = &self.entry {
            let shown = self.path.display();
            ensure!(entry.url.is_none(), "{shown} reaches Moondust over HTTP; remove that entry first");
            if entry.covers(launch) {
                return Ok(None);
            }
        }
        let text = self.format.with_entry(self.text.as_deref().unwrap_or_default(), launch);
        Ok(Some(Rewrite { text: Some(text.with_context(|| cannot_use(&self.path))?), config: self }))
    }

    /// A config that has not changed since goes back to exactly what it was. `None` if setup has no entry in it.
    pub fn unregister(self) -> Result<Option<Rewrite>> {
        let (Some(text), Some(entry @ Launch { url: None, .. })) = (&self.text, &self.entry) else { return Ok(None) };
        let is_origin = |earlier: &str| {
            matches!(self.format.entry(earlier), Ok(None))
                && self.format.with_entry(earlier, entry).is_ok_and(|registered| registered == *text)
        };
        let backups: Vec<_> = self.backup_paths().take_while(|path| path.exists()).collect();
        let text = match backups.iter().rev().filter_map(|path| read_text(path).ok()).find(|old| is_origin(old)) {
            Some(origin) => Some(origin),
            None if is_origin("") && !self.path.is_symlink() => None,
            None => Some(self.format.without_entry(text).with_context(|| cannot_use(&self.path))?),
        };
        Ok(Some(Rewrite { text, config: self }))
    }

    /// They lie beside the config, as they hold the same secrets.
    fn backup_paths(&self) -> impl Iterator<Item = PathBuf> {
        (1..).map(|number: u32| self.path.with_added_extension(format!("moondust-backup-{number}")))
    }
}

impl Rewrite {
    pub fn path(&self) -> &Path {
        &self.config.path
    }

    /// Gives the backup's path, if there was anything to keep.
    pub fn apply(&self) -> Result<Option<PathBuf>> {
        let path = self.path();
        let Some(text) = &self.text else {
            return fs::remove_file(path).map(|()| None).with_context(|| format!("cannot remove {}", path.display()));
        };
        let Some(old) = &self.config.text else { return create_private(path, text).map(|()| None) };
        let backup = self.config.backup_paths().find(|path| path.symlink_metadata().is_err());
        let backup = backup.context("no name is free for a backup")?;
        create_private(&backup, old)?;
        write_atomically(path, text.as_bytes()).inspect_err(|_| _ = fs::remove_file(&backup))?;
        Ok(Some(backup))
    }
}

fn read_text(path: &Path) -> Result<String> {
    let text = String::from_utf8(read_limited(path, MAX_CONFIG_BYTES)?).ok().filter(|text| !text.contains('\0'));
    text.ok_or_else(|| anyhow!("it is not UTF-8 text; save it as UTF-8").context(cannot_use(path)))
}

fn cannot_use(path: &Path) -> String {
    format!("cannot use {}", path.display())
}
