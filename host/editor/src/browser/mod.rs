//! The preset browser, and the loading and saving that the header shares with it.

mod details;
mod dialogs;
mod library;
mod list;
mod search;

use egui::{Rect, Ui};
use moondust_instance::{LoadedPreset, PresetSource};

use crate::controls::SoundControls;
use crate::layout::Cut;
use crate::worker::Worker;
use details::Details;
use dialogs::Dialog;
use library::{MUSICIAN, SAVE_NOTE, has_file, library, load};
use list::PresetList;
pub use search::FolderWatch;

#[derive(Default)]
pub struct Browser {
    list: PresetList,
    details: Details,
    dialog: Option<Dialog>,
    last_loaded: Option<LoadedPreset>,
    is_open: bool,
}

impl Browser {
    pub fn folder_watch(&self) -> FolderWatch {
        self.list.search.folder_watch.clone()
    }

    /// The library is read only while the browser is open.
    pub fn catch_up(&mut self, controls: &mut SoundControls, worker: &Worker, is_open: bool) {
        let loaded = &controls.status.preset;
        if self.last_loaded.as_ref() != Some(loaded) {
            (self.list.selected, self.last_loaded) = (loaded.name.clone(), Some(loaded.clone()));
            self.list.scroll_to_selected = true;
        }
        self.is_open = is_open;
        self.list.search.folder_watch.set_wanted(is_open);
        if !is_open {
            self.list.search.mark_stale();
        } else if self.list.search.catch_up(controls, worker) {
            self.details = Details::default();
        }
    }

    pub fn show(&mut self, ui: &mut Ui, controls: &mut SoundControls, worker: &Worker, page: Rect) {
        let [categories, list, details] = page.columns([168.0, 448.0, 308.0]);
        let from_categories = self.list.show_categories(ui, controls, categories);
        self.list.show_list(ui, controls, list);
        let from_details = self.details.show(ui, controls, worker, &mut self.list, details);
        self.dialog = from_categories.or(from_details).or(self.dialog.take());
        // So that what was just typed or changed is looked for without waiting for another frame.
        self.catch_up(controls, worker, true);
    }

    /// Whether the arrows up and down step through the presets just now, and belong to no other control.
    pub fn takes_arrows(&self, ui: &Ui) -> bool {
        self.is_open && !self.has_dialog() && (self.list.is_searching || ui.memory(|memory| memory.focused().is_none()))
    }

    pub fn has_dialog(&self) -> bool {
        self.dialog.is_some()
    }

    pub fn show_dialog(&mut self, ui: &Ui, controls: &mut SoundControls) {
        if self.dialog.take_if(|dialog| dialog.show(ui, controls)).is_some() {
            self.list.search.mark_stale();
            ui.request_repaint();
        }
    }

    /// A sound with no file, built in or deleted, is asked for a name.
    pub fn save(&mut self, controls: &mut SoundControls) {
        let loaded = &controls.status.preset;
        if loaded.source != PresetSource::Song && !has_file(loaded) {
            return self.save_as(controls);
        }
        controls.let_go();
        match controls.instance.save(None, false, MUSICIAN, SAVE_NOTE) {
            Ok(saved) => controls.notices.news(format!("Saved {}", saved.preset.name)),
            Err(cause) => controls.notices.problem(format!("The sound was not saved: {cause}")),
        }
        self.list.search.mark_stale();
    }

    pub fn save_as(&mut self, controls: &SoundControls) {
        self.dialog = Some(Dialog::save_as(&controls.status.preset));
    }

    /// Loads the neighbour among the presets that the browser shows, passing over any that cannot be read.
    pub fn step(&mut self, controls: &mut SoundControls, direction: isize) {
        let entries = self.list.search.narrowed_entries().unwrap_or_else(|| library(controls).list().entries);
        let count = entries.len() as isize;
        let start = entries.iter().position(|entry| entry.name == controls.status.preset.name);
        let start = start.map_or(if direction > 0 { -1 } else { 0 }, |index| index as isize);
        controls.notices.clear();
        let neighbour = |distance: isize| entries[(start + distance * direction).rem_euclid(count) as usize].clone();
        _ = (1..=count).map(neighbour).any(|entry| load(controls, entry));
    }
}
