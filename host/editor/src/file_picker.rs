//! A small chooser of folders and files. A system dialog would block a host's window, and not every Linux desktop has
//! one.

use std::path::{Path, PathBuf};

use egui::{Align2, Rect, Ui};

use crate::layout::Cut;
use crate::theme;
use crate::widgets::{Button, rows, text};

const MOST_ENTRIES_READ: usize = 10_000;

pub struct FilePicker {
    path: String,
    /// The endings of the files to list, in lower case.
    extensions: &'static [&'static str],
    /// What is inside, folders first, or why that cannot be listed.
    inside: Result<Vec<FolderEntry>, String>,
}

struct FolderEntry {
    name: String,
    is_file: bool,
}

impl FilePicker {
    /// Starts at the nearest folder that exists.
    pub fn at(folder: &Path, extensions: &'static [&'static str]) -> Self {
        let folder = folder.ancestors().find(|folder| folder.is_dir()).unwrap_or(folder);
        Self { path: folder.display().to_string(), extensions, inside: list(folder, extensions) }
    }

    /// What was typed, without the quotes that file managers copy, and with `~` for the home folder.
    pub fn folder(&self) -> PathBuf {
        let typed = Path::new(self.path.trim().trim_matches('"'));
        match (typed.strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => typed.into(),
        }
    }

    /// Returns a file that was clicked, or whose path was typed.
    pub fn show(&mut self, ui: &mut Ui, mut well: Rect) -> Option<PathBuf> {
        let mut row = well.cut_top(28.0, 8.0);
        let up = Button::new("Up").font(theme::body()).show(ui, row.cut_left(44.0, 6.0));
        let mut opened = self.folder().parent().filter(|_| up.clicked()).map(Path::to_owned);
        if text::field(ui, row, "Folder", "A folder's path", &mut self.path).changed() {
            self.inside = list(&self.folder(), self.extensions);
            opened = Some(self.folder()).filter(|path| has_extension(path, self.extensions) && path.is_file());
        }
        ui.painter().rect_filled(well, theme::CONTROL_RADIUS, theme::WELL);
        let say = |ui: &Ui, words: &str| {
            _ = text::label(ui, well, Align2::CENTER_CENTER, words, theme::body(), theme::FAINT_INK)
        };
        match &self.inside {
            Err(cause) => say(ui, cause),
            Ok(entries) if entries.is_empty() => say(ui, "Nothing to choose in this folder."),
            Ok(entries) => rows::rows(ui, well.shrink(4.0), "files", entries.len(), None, |ui, rect, index| {
                let FolderEntry { name, is_file } = &entries[index];
                let aside = if *is_file || self.extensions.is_empty() { "" } else { "folder" };
                if rows::row(ui, rect, &format!("Open {name}"), name, false, aside, theme::FAINT_INK).clicked() {
                    opened = Some(self.folder().join(name));
                }
            }),
        }
        let opened = opened?;
        *self = Self::at(&opened, self.extensions);
        opened.is_file().then_some(opened)
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|its| extensions.iter().any(|wanted| its.eq_ignore_ascii_case(wanted)))
}

fn list(folder: &Path, extensions: &[&str]) -> Result<Vec<FolderEntry>, String> {
    let listed = |entry: std::fs::DirEntry| {
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir() || kind.is_symlink() && entry.path().is_dir());
        let name = entry.file_name().into_string().ok().filter(|name| !name.starts_with('.'))?;
        (is_folder || has_extension(name.as_ref(), extensions)).then_some(FolderEntry { name, is_file: !is_folder })
    };
    let entries = folder.read_dir().map_err(|cause| cause.to_string())?.take(MOST_ENTRIES_READ).flatten();
    let mut entries: Vec<_> = entries.filter_map(listed).collect();
    entries.sort_by_cached_key(|entry| (entry.is_file, entry.name.to_lowercase()));
    Ok(entries)
}
