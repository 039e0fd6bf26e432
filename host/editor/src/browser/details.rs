//! The selected preset: what it says about itself, what can be done to it, and its earlier versions.

use egui::{Align2, Rect, ScrollArea, Ui, vec2};
use moondust_presets::{CatalogItem, Entry, Library, Origin, Version, VersionId};

use super::dialogs::Dialog;
use super::library::{MUSICIAN, SAVE_NOTE, age, library, load};
use super::list::PresetList;
use crate::controls::SoundControls;
use crate::layout::Cut;
use crate::notices::sentence;
use crate::theme;
use crate::widgets::{Button, text, titled_frame};
use crate::worker::{Job, Worker};

type VersionList = Result<Vec<Version>, String>;

#[derive(Default)]
pub struct Details {
    /// Whose history has been asked for.
    name: String,
    job: Option<Job<VersionList>>,
    versions: Option<VersionList>,
}

impl Details {
    /// Returns a dialog to open.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        controls: &mut SoundControls,
        worker: &Worker,
        list: &mut PresetList,
        mut rect: Rect,
    ) -> Option<Dialog> {
        let results = list.search.results.as_ref();
        let item =
            results.and_then(|results| results.all.iter().find(|item| item.entry.name == list.selected)).cloned();
        let dialog = about(ui, &list.selected, item.as_ref(), rect.cut_top(200.0, theme::GAP));
        let (_, body) = titled_frame(ui, rect, "History", theme::SILVER);
        let explain = |words: &str| _ = text::paragraph(ui, body.shrink(3.0), words, theme::small(), theme::FAINT_INK);
        let Some(entry) = item.map(|item| item.entry).filter(|entry| entry.path().is_some()) else {
            explain("Save a sound under a name of your own, and every earlier version of it is kept here.");
            return dialog;
        };
        match self.versions_of(&entry.name, controls, worker) {
            None => {}
            Some(Err(cause)) => explain(&sentence(cause)),
            Some(Ok(versions)) if versions.is_empty() => {
                explain("No earlier version yet. Each save keeps the one before.")
            }
            Some(Ok(versions)) => {
                if let Some(id) = history(ui, body, versions) {
                    restore(controls, entry, id);
                    list.search.mark_stale();
                }
            }
        }
        dialog
    }

    fn versions_of(&mut self, name: &str, controls: &SoundControls, worker: &Worker) -> Option<&VersionList> {
        if self.name != name {
            let (library, owned) = (library(controls), name.to_owned());
            *self = Self {
                name: name.into(),
                job: Some(worker.run(move |_| read_history(&library, &owned))),
                versions: None,
            };
        }
        if let Some(outcome) = Job::finished(&mut self.job) {
            self.versions = Some(outcome.unwrap_or_else(|cause| Err(cause.into())));
        }
        self.versions.as_ref()
    }
}

fn about(ui: &Ui, name: &str, item: Option<&CatalogItem>, rect: Rect) -> Option<Dialog> {
    let kind = match item.map(|item| &item.entry.origin) {
        Some(Origin::File(_)) => "Your preset",
        Some(Origin::Factory) => "Factory preset",
        _ => "Sound",
    };
    let (_, mut body) = titled_frame(ui, rect, kind, theme::SILVER);
    let actions = body.cut_bottom(24.0, 6.0);
    body = body.shrink2(vec2(3.0, 0.0));
    text::label(ui, body.cut_top(28.0, 2.0), Align2::LEFT_CENTER, name, theme::strong(19.0), theme::INK);
    let item = item?;
    if let Some(problem) = &item.problem {
        text::paragraph(ui, body, &sentence(format!("It cannot be read: {problem}")), theme::body(), theme::ALARM);
    } else {
        if !item.tags.is_empty() {
            text::label(
                ui,
                body.cut_top(18.0, 6.0),
                Align2::LEFT_CENTER,
                &item.tags.join(" · "),
                theme::small(),
                theme::SOURCES,
            );
        }
        let (words, ink) = match item.description.as_str() {
            "" => ("No description yet. Tags and a line about it make it easier to find.", theme::FAINT_INK),
            description => (description, theme::SOFT_INK),
        };
        text::paragraph(ui, body, words, theme::body(), ink);
    }
    let offers = [
        ("Rename", Dialog::rename as fn(&CatalogItem) -> Dialog),
        ("Describe", Dialog::describe),
        ("Delete", Dialog::delete),
    ];
    let mut asked = None;
    for (index, (label, dialog)) in offers.into_iter().enumerate() {
        if Button::new(label).enabled(item.entry.path().is_some()).show(ui, actions.cell(index, 3, 4.0)).clicked() {
            asked = Some(dialog(item));
        }
    }
    asked
}

/// Newest first, and the original last.
fn read_history(library: &Library, name: &str) -> VersionList {
    let (_, history) = library.history(name).map_err(|error| error.to_string())?;
    let mut versions = [history.versions, history.undone].concat();
    versions.sort_by(|a, b| a.time.cmp(&b.time));
    Ok(versions.into_iter().rev().chain(history.original).collect())
}

/// Returns the version to restore.
fn history(ui: &mut Ui, rect: Rect, versions: &[Version]) -> Option<VersionId> {
    let mut chosen = None;
    ScrollArea::vertical().auto_shrink(false).show(&mut text::within(ui, rect, "history"), |ui| {
        for Version { id, time, note, .. } in versions {
            let card = ui.allocate_space(vec2(ui.available_width(), 42.0)).1;
            ui.painter().rect_filled(card, theme::CONTROL_RADIUS, theme::WELL);
            let mut words = card.shrink2(vec2(8.0, 5.0));
            let name = format!("Restore version {id}");
            if Button::new("Restore").named(&name).show(ui, words.cut_right(60.0, 6.0).band(22.0)).clicked() {
                chosen = Some(*id);
            }
            let author = if note.author == MUSICIAN.to_string() { "you" } else { &note.author };
            let byline = format!("by {author}, {}", age(time));
            let (title, byline) = match (id, note.text.as_str()) {
                (VersionId::Original, _) => ("The original".into(), "before its first edit".into()),
                (_, "") => ("Before an edit".into(), byline),
                (_, SAVE_NOTE) => ("Before a save".into(), byline),
                (_, note) => (format!("Before \"{note}\""), byline),
            };
            text::label(ui, words.cut_top(17.0, 0.0), Align2::LEFT_CENTER, &title, theme::small(), theme::INK);
            text::label(ui, words, Align2::LEFT_CENTER, &byline, theme::small(), theme::FAINT_INK);
        }
    });
    chosen
}

fn restore(controls: &mut SoundControls, entry: Entry, id: VersionId) {
    let restored = library(controls).restore(&entry.name, id, &MUSICIAN.to_string());
    // Loaded too, as an instance that refuses outside edits does not follow its file.
    if controls.notices.check(restored).is_some() && load(controls, entry) {
        controls.notices.news("Restored. The version that it replaced is in the history");
    }
}
