//! The questions that saving and tidying ask. One that fails stays open, with the cause and what was typed.

use std::path::Path;

use egui::{Color32, Frame, Key, Modal, Rect, RichText, Ui, vec2};
use moondust_instance::{LoadedPreset, PresetSource};
use moondust_presets::{CatalogItem, EditNote, Error, Preset};

use super::library::{MUSICIAN, SAVE_NOTE, has_file, library};
use crate::controls::SoundControls;
use crate::file_picker::FilePicker;
use crate::layout::Cut;
use crate::notices::sentence;
use crate::theme;
use crate::widgets::{Button, text};

const DIALOG_WIDTH: f32 = 420.0;

enum Question {
    /// `replaces` is the name that the musician has been told is taken.
    SaveAs {
        name: String,
        replaces: Option<String>,
    },
    Rename {
        from: String,
        name: String,
    },
    Describe {
        name: String,
        tags: String,
        description: String,
    },
    Delete {
        name: String,
    },
    Folder(FilePicker),
}

pub struct Dialog {
    question: Question,
    problem: Option<String>,
    /// Its first field is still to get the keyboard.
    wants_focus: bool,
}

impl Dialog {
    pub fn save_as(loaded: &LoadedPreset) -> Self {
        let name = match loaded.source {
            PresetSource::Init => String::new(),
            PresetSource::File(_) if !has_file(loaded) => loaded.name.clone(),
            _ => format!("{} 2", loaded.name),
        };
        Self::new(Question::SaveAs { name, replaces: None })
    }

    pub fn rename(item: &CatalogItem) -> Self {
        Self::new(Question::Rename { from: item.entry.name.clone(), name: item.entry.name.clone() })
    }

    pub fn describe(item: &CatalogItem) -> Self {
        Self::new(Question::Describe {
            name: item.entry.name.clone(),
            tags: item.tags.join(", "),
            description: item.description.clone(),
        })
    }

    pub fn delete(item: &CatalogItem) -> Self {
        Self::new(Question::Delete { name: item.entry.name.clone() })
    }

    pub fn folder(current: &Path) -> Self {
        Self::new(Question::Folder(FilePicker::at(current, &[])))
    }

    fn new(question: Question) -> Self {
        Self { question, problem: None, wants_focus: true }
    }

    /// Returns whether it is over.
    pub fn show(&mut self, ui: &Ui, controls: &mut SoundControls) -> bool {
        let frame = Frame::popup(ui.style()).inner_margin(18).corner_radius(theme::PANEL_RADIUS);
        let modal =
            Modal::new(ui.make_persistent_id("dialog")).frame(frame).backdrop_color(Color32::from_black_alpha(150));
        let shown = modal.show(ui.ctx(), |ui| {
            ui.set_width(DIALOG_WIDTH);
            ui.spacing_mut().item_spacing.y = 10.0;
            let (title, verb) = self.question.wording();
            ui.label(RichText::new(title).font(theme::strong(16.0)));
            let entered = self.fields(ui);
            if let Some(problem) = &self.problem {
                ui.label(RichText::new(problem).color(theme::ALARM));
            }
            let mut row = dialog_row(ui);
            let (confirm, cancel) = (row.cut_right(124.0, 6.0), row.cut_right(80.0, 0.0));
            let cancelled = Button::new("Cancel").font(theme::body()).show(ui, cancel).clicked();
            let confirmed = Button::new(verb).primary().font(theme::body()).show_as(ui, confirm, "confirm").clicked();
            cancelled || (confirmed || entered) && self.confirm(controls)
        });
        shown.inner || shown.should_close()
    }

    /// Returns whether Enter was pressed in a field.
    fn fields(&mut self, ui: &mut Ui) -> bool {
        // A dialog's first pass only measures it, and cannot give focus.
        let mut takes_focus = !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus);
        let mut field = |name: &str, hint: &str, text: &mut String| {
            let rect = dialog_row(ui);
            let response = text::field(ui, rect, name, hint, text);
            if std::mem::take(&mut takes_focus) {
                text::select_all(ui, response.id, text);
            }
            response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
        };
        match &mut self.question {
            Question::SaveAs { name, .. } | Question::Rename { name, .. } => field("Preset name", "Name", name),
            Question::Describe { tags, description, .. } => {
                field("Tags", "Tags, such as bass, dark", tags)
                    | field("Description", "One line about the sound", description)
            }
            Question::Delete { .. } => {
                ui.label(
                    RichText::new("It moves to Deleted with its history, and can be brought back.")
                        .color(theme::SOFT_INK),
                );
                false
            }
            Question::Folder(picker) => {
                let rect = ui.allocate_space(vec2(DIALOG_WIDTH, 262.0)).1;
                picker.show(ui, rect);
                false
            }
        }
    }

    fn confirm(&mut self, controls: &mut SoundControls) -> bool {
        controls.let_go();
        let outcome = self.question.carry_out(controls);
        self.problem = outcome.as_ref().err().map(sentence);
        self.wants_focus = true;
        outcome.map(|news| controls.notices.news(news)).is_ok()
    }
}

impl Question {
    /// The title, and the button that confirms.
    fn wording(&self) -> (String, &'static str) {
        match self {
            Self::SaveAs { name, replaces } => {
                ("Save the sound as".into(), if replaces.as_ref() == Some(name) { "Replace it" } else { "Save preset" })
            }
            Self::Rename { from, .. } => (format!("Rename {from}"), "Rename preset"),
            Self::Describe { name, .. } => (format!("Describe {name}"), "Save words"),
            Self::Delete { name } => (format!("Delete {name}?"), "Delete preset"),
            Self::Folder(_) => ("Choose the preset folder".into(), "Use this folder"),
        }
    }

    /// What happened, or why nothing did.
    fn carry_out(&mut self, controls: &mut SoundControls) -> Result<String, Box<dyn std::error::Error>> {
        let (instance, library) = (&controls.instance, library(controls));
        Ok(match self {
            Self::SaveAs { name, replaces } => {
                let overwrite = replaces.replace(name.clone()).as_ref() == Some(name);
                match library.find(name.trim()) {
                    Ok(taken) if taken.path().is_some() && !overwrite => Err(format!(
                        "{} exists already. If you replace it, its history keeps the old sound",
                        taken.name
                    ))?,
                    _ => *replaces = None,
                }
                format!("Saved {}", instance.save(Some(name.trim()), overwrite, MUSICIAN, SAVE_NOTE)?.preset.name)
            }
            Self::Rename { from, name } => {
                let (old, new) = library.rename(from, name.trim())?;
                instance.preset_renamed(&old.name, &new.name);
                controls.stars.rename(instance.folders(), &old.name, &new.name)?;
                format!("{} is now {}", old.name, new.name)
            }
            Self::Describe { name, tags, description } => {
                library.edit(name, &EditNote::new("new tags and description", MUSICIAN.to_string()), |preset| {
                    (preset.tags, preset.description) = (Preset::split_tags(tags), description.trim().into());
                    Ok::<_, Error>(())
                })?;
                format!("Described {name}")
            }
            Self::Delete { name } => {
                format!("{} is in Deleted, from where it can be brought back", library.delete(name)?.name)
            }
            Self::Folder(picker) => {
                instance.folders().choose_presets(Some(&picker.folder()))?;
                format!("Your presets are now in {}", picker.folder().display())
            }
        })
    }
}

/// Room for one row of a dialog.
fn dialog_row(ui: &mut Ui) -> Rect {
    ui.allocate_space(vec2(DIALOG_WIDTH, 28.0)).1
}
