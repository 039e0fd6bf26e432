//! A small folder chooser. A system dialog would block a host's window, and not every Linux desktop has one.

use std::path::{Path, PathBuf};

use egui::{Align2, Ui, vec2};

use super::rows;
use crate::layout::Cut;
use crate::theme;
use crate::widgets::{Button, text};

const MOST_ENTRIES_READ: usize = 10_000;

pub struct FolderPicker {
    path: String,
    /// The folders inside, or why they cannot be listed.
    inside: Result<Vec<String>, String>,
}

impl FolderPicker {
    /// Starts at the nearest folder that exists.
    pub fn at(folder: &Path) -> Self {
        let folder = folder.ancestors().find(|folder| folder.is_dir()).unwrap_or(folder);
        Self { path: folder.display().to_string(), inside: folders_in(folder) }
    }

    /// What was typed, without the quotes that file managers copy, and with `~` for the home folder.
    pub fn folder(&self) -> PathBuf {
        let typed = Path::new(self.path.trim().trim_matches('"'));
        match (typed.strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => typed.into(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let mut row = rows::dialog_row(ui);
        let up = Button::new("Up").font(theme::body()).show(ui, row.cut_left(44.0, 6.0));
        if text::field(ui, row, "Folder", "A folder's path", &mut self.path).changed() {
            self.inside = folders_in(&self.folder());
        }
        let mut opened = self.folder().parent().filter(|_| up.clicked()).map(Path::to_owned);
        let well = ui.allocate_space(vec2(ui.available_width(), 224.0)).1;
        ui.painter().rect_filled(well, theme::CONTROL_RADIUS, theme::WELL);
        let say = |ui: &Ui, words: &str| {
            _ = text::label(ui, well, Align2::CENTER_CENTER, words, theme::body(), theme::FAINT_INK)
        };
        match &self.inside {
            Err(cause) => say(ui, cause),
            Ok(names) if names.is_empty() => say(ui, "No folders inside this one."),
            Ok(names) => rows::rows(ui, well.shrink(4.0), "folders", names.len(), None, |ui, rect, index| {
                if rows::row(ui, rect, &format!("Open {}", names[index]), &names[index], false, "", theme::INK)
                    .clicked()
                {
                    opened = Some(self.folder().join(&names[index]));
                }
            }),
        }
        if let Some(folder) = opened {
            *self = Self::at(&folder);
        }
    }
}

fn folders_in(folder: &Path) -> Result<Vec<String>, String> {
    let entries = folder.read_dir().map_err(|cause| cause.to_string())?.take(MOST_ENTRIES_READ).flatten();
    let mut names: Vec<String> = entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir() || kind.is_symlink() && entry.path().is_dir()))
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| !name.starts_with('.'))
        .collect();
    names.sort_by_key(|name| name.to_lowercase());
    Ok(names)
}
