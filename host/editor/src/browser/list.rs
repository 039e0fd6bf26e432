//! The categories and tags at the left, and the list of presets.

use egui::{Align2, Rect, Response, Ui, vec2};
use moondust_presets::{CatalogItem, Deleted, Entry};

use super::dialogs::Dialog;
use super::library::{age, library, load};
use super::search::{Category, LibrarySearch, Query, Results};
use crate::controls::SoundControls;
use crate::layout::Cut;
use crate::notices::{capitalised, sentence};
use crate::theme;
use crate::widgets::rows::{ROW_HEIGHT, row, rows};
use crate::widgets::{Button, Icon, text, titled_frame};

const FOLDERS_SHOWN: usize = 6;
const TAGS_SHOWN: usize = 3;

#[derive(Default)]
pub struct PresetList {
    pub search: LibrarySearch,
    /// The name whose details show: the loaded preset, or one that could not be loaded.
    pub selected: String,
    pub scroll_to_selected: bool,
    /// The search field has the keyboard, where the arrows up and down still step through the list.
    pub is_searching: bool,
    /// The search that the list was last drawn for.
    listed_query: Query,
}

impl PresetList {
    /// Returns a dialog to open.
    pub fn show_categories(&mut self, ui: &mut Ui, controls: &SoundControls, rect: Rect) -> Option<Dialog> {
        let (_, mut body) = titled_frame(ui, rect, "Library", theme::SILVER);
        let none = Results::default();
        let results = self.search.results.as_ref().unwrap_or(&none);
        let choose = Button::new("Choose folder").show(ui, body.cut_bottom(ROW_HEIGHT, 6.0));
        let choose = choose.on_hover_text(format!("Your presets are in {}", results.folder));
        let chosen = &mut self.search.query.category;
        let mut category_row =
            |ui: &Ui, rect: Rect, label: &str, name: &str, category: Category, count: Option<usize>| {
                let count = count.map(|count| count.to_string()).unwrap_or_default();
                if row(ui, rect, name, label, *chosen == category, &count, theme::FAINT_INK).clicked() {
                    *chosen = category;
                }
            };
        for (label, category) in [
            ("All", Category::All),
            ("Favourites", Category::Favourites),
            ("Yours", Category::Own),
            ("Factory", Category::Factory),
            ("Deleted", Category::Trash),
        ] {
            let count = (category != Category::Trash)
                .then(|| results.all.iter().filter(|item| category.holds(item, &results.favourites)).count());
            category_row(ui, body.cut_top(ROW_HEIGHT, 0.0), label, &format!("Show: {label}"), category, count);
        }
        if !results.folders.is_empty() {
            heading(ui, &mut body, "Folders");
            let list = body.cut_top(results.folders.len().min(FOLDERS_SHOWN) as f32 * ROW_HEIGHT, 0.0);
            rows(ui, list, "folders", results.folders.len(), None, |ui, rect, index| {
                let (path, count) = &results.folders[index];
                let label = "   ".repeat(path.matches('/').count()) + path.rsplit('/').next().unwrap_or(path);
                category_row(
                    ui,
                    rect,
                    &label,
                    &format!("Folder: {path}"),
                    Category::Folder(path.clone()),
                    Some(*count),
                );
            });
        }
        heading(ui, &mut body, "Tags");
        rows(ui, body, "tags", results.tags.len(), None, |ui, rect, index| {
            let (tag, count) = &results.tags[index];
            category_row(ui, rect, &capitalised(tag), &format!("Tag: {tag}"), Category::Tag(tag.clone()), Some(*count));
        });
        choose.clicked().then(|| Dialog::folder(library(controls).folder()))
    }

    pub fn show_list(&mut self, ui: &mut Ui, controls: &mut SoundControls, rect: Rect) {
        let (mut bar, mut body) = titled_frame(ui, rect, "Presets", theme::SILVER);
        if Button::new("Start from Init").show(ui, bar.cut_right(104.0, 0.0)).clicked() {
            load(controls, Entry::init());
        }
        self.show_query(ui, controls, body.cut_top(28.0, 6.0));
        let Some(results) = &self.search.results else {
            text::label(ui, body, Align2::CENTER_CENTER, "Reading the library…", theme::body(), theme::FAINT_INK);
            return;
        };
        let is_trash = self.search.query.category == Category::Trash;
        let remark = match results.unmeasured {
            0 => results.remark.as_ref().map(sentence),
            left => Some(format!("Measuring how the presets sound: {left} to go…")),
        };
        if let Some(remark) = remark {
            text::paragraph(
                ui,
                body.cut_top(30.0, 4.0).shrink2(vec2(8.0, 0.0)),
                &remark,
                theme::small(),
                theme::SOURCES,
            );
        }
        if results.hits.is_empty() && results.trash.is_empty() {
            let words = if is_trash { "Nothing has been deleted." } else { "No preset here." };
            text::label(ui, body, Align2::CENTER_CENTER, words, theme::body(), theme::FAINT_INK);
        } else if is_trash {
            if trash(ui, controls, body, &results.trash) {
                self.search.mark_stale();
            }
        } else {
            let selected = results.hits.iter().position(|item| item.entry.name == self.selected);
            let mut wanted = selected.filter(|_| std::mem::take(&mut self.scroll_to_selected));
            if self.listed_query != results.query {
                self.listed_query = results.query.clone();
                // A search has its best at the top, and a plain list returns to the loaded preset.
                let is_ranked = results.query.like.is_some() || !results.query.text.is_empty();
                wanted = selected.filter(|_| !is_ranked).or(Some(0));
            }
            let mut starred = None;
            rows(ui, body, "presets", results.hits.len(), wanted, |ui, mut rect, index| {
                let item = &results.hits[index];
                if star(
                    ui,
                    rect.cut_left(ROW_HEIGHT, 0.0),
                    &item.entry.name,
                    results.favourites.contains(&item.entry.name),
                ) {
                    starred = Some(&item.entry.name);
                }
                if preset_row(ui, rect, item, selected == Some(index)).clicked() {
                    self.selected = item.entry.name.clone();
                    controls.notices.clear();
                    load(controls, item.entry.clone());
                }
            });
            if let Some(name) = starred {
                let toggled = controls.stars.toggle(&controls.instance, name);
                controls.notices.check(toggled);
            }
        }
    }

    fn show_query(&mut self, ui: &mut Ui, controls: &SoundControls, mut rect: Rect) {
        let query = &mut self.search.query;
        let like = rect.cut_right(116.0, 6.0);
        self.is_searching =
            text::field(ui, rect, "Search presets", "A name, a tag, or \"dark plucky bass\"", &mut query.text)
                .has_focus();
        let switch = Button::new("Like this sound").switch(query.like.is_some()).tint(theme::SOURCES).show(ui, like);
        if switch.on_hover_text("Orders the list by likeness to the sound as it is now.").clicked() {
            query.like = query.like.is_none().then(|| controls.patch.clone());
        }
    }
}

fn heading(ui: &Ui, body: &mut Rect, title: &str) {
    body.min.y += 10.0;
    text::heading(ui.painter(), body.cut_top(ROW_HEIGHT, 0.0).shrink2(vec2(3.0, 0.0)), title, 11.0, theme::SILVER);
}

/// Returns whether it was clicked.
fn star(ui: &Ui, rect: Rect, preset: &str, is_favourite: bool) -> bool {
    let name = format!("Favourite: {preset}");
    let button = Button::icon(Icon::Star, &name).switch(is_favourite).flat().tint(theme::SOURCES).dimmed(!is_favourite);
    button.show(ui, rect.shrink(1.0)).clicked()
}

fn preset_row(ui: &Ui, rect: Rect, item: &CatalogItem, chosen: bool) -> Response {
    let tags = &item.tags[..item.tags.len().min(TAGS_SHOWN)];
    let (folder, name) = item.entry.name.rsplit_once('/').unwrap_or(("yours", &item.entry.name));
    let (aside, ink) = match (&item.problem, item.entry.path()) {
        (Some(_), _) => ("cannot be read".into(), theme::ALARM),
        (None, Some(_)) => ([tags, &[folder.into()]].concat().join(" · "), theme::SOFT_INK),
        (None, None) => (tags.join(" · "), theme::FAINT_INK),
    };
    row(ui, rect, &format!("Load {}", item.entry.name), name, chosen, &aside, ink)
}

/// Newest first. Returns whether one was brought back.
fn trash(ui: &mut Ui, controls: &mut SoundControls, rect: Rect, deleted: &[Deleted]) -> bool {
    let mut restored = false;
    rows(ui, rect, "trash", deleted.len(), None, |ui, mut rect, index| {
        let Deleted { name, time, .. } = &deleted[deleted.len() - 1 - index];
        let spoken = format!("Bring back {name}");
        if Button::new("Bring back").named(&spoken).show_as(ui, rect.cut_right(84.0, 8.0).band(20.0), index).clicked()
            && controls.notices.check(library(controls).undelete(name, None)).is_some()
        {
            controls.notices.news(format!("{name} is back among your presets"));
            restored = true;
        }
        text::line(
            ui.painter(),
            rect.cut_right(110.0, 0.0),
            Align2::RIGHT_CENTER,
            &age(time),
            theme::small(),
            theme::FAINT_INK,
        );
        text::label(ui, rect.shrink2(vec2(8.0, 0.0)), Align2::LEFT_CENTER, name, theme::body(), theme::INK);
    });
    restored
}
