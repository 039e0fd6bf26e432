//! What happens to the keys before they reach a voice: the arpeggiator, and the tuning.

use std::path::{Path, PathBuf};

use egui::{Align2, Rect, Ui};
use moondust_engine::Param::*;
use moondust_presets::{Settings, decode_text, read_limited};
use moondust_score::{MAX_SCALE_BYTES, Scale};

use crate::controls::SoundControls;
use crate::file_picker::FilePicker;
use crate::layout::Cut;
use crate::pictures::{arpeggio, scale};
use crate::theme::{self, GAP, MOTION, SILVER};
use crate::widgets::{Button, Choice::*, Panel, text, titled_frame};

const FOLDER_KEY: &str = "scaleFolder";

#[derive(Default)]
pub struct KeysPage {
    /// Made when the page is first shown, as it reads a folder.
    picker: Option<FilePicker>,
}

impl KeysPage {
    pub fn show(&mut self, ui: &mut Ui, controls: &mut SoundControls, page: Rect) {
        let [top, bottom] = page.rows([244.0, 300.0]);
        let [tuning_rect, files] = bottom.columns([562.0, 370.0]);
        arpeggiator(Panel::new(ui, controls, top, MOTION));
        tuning(Panel::new(ui, controls, tuning_rect, SILVER));

        let folders = controls.instance.folders().clone();
        let picker = self.picker.get_or_insert_with(|| {
            let last: Option<PathBuf> = Settings::new(&folders).get(FOLDER_KEY).ok().flatten();
            let documents = folders.songs().parent().map(Path::to_owned);
            FilePicker::at(&last.or(documents).unwrap_or_default(), &["scl", "kbm"])
        });
        let (_, body) = titled_frame(ui, files, "Scala files", SILVER);
        if let Some(file) = picker.show(ui, body) {
            controls.notices.clear();
            let read = read_scale(&file, controls.instance.scale());
            if let Some(scale) = controls.notices.check(read) {
                controls.ask(|instance, author| instance.set_scale(Some(scale), author));
                // Damaged settings are named at the foot of the window already.
                _ = Settings::new(&folders).set(FOLDER_KEY, &file.parent());
            }
        }
    }
}

fn arpeggiator(panel: Panel) {
    let mut panel = panel.titled("Arpeggiator", Some(ArpEnabled), &[Menu(ArpRate, "Step: "), Chip(ArpLatch, "Latch")]);
    panel.choices_above(&[Pads(ArpMode, 1)]);
    panel.knobs_beside(&[(ArpOctaves, "Octaves"), (ArpGate, "Gate"), (ArpSwing, "Swing")]);
    arpeggio::show(&panel);
}

fn tuning(panel: Panel) {
    let mut panel = panel.titled("Tuning", None, &[]);
    let loaded = panel.controls.instance.scale();
    let remark = "The scale stays when another preset is loaded, and is saved with the project.";
    text::label(
        panel.ui,
        panel.body.cut_bottom(16.0, 6.0),
        Align2::LEFT_CENTER,
        remark,
        theme::small(),
        theme::FAINT_INK,
    );
    panel.knobs_beside(&[(MasterTune, "A4")]);
    let mut row = panel.body.cut_top(24.0, 6.0);
    if Button::new("Equal temperament").enabled(loaded.is_some()).show(panel.ui, row.cut_right(130.0, GAP)).clicked() {
        panel.controls.ask(|instance, author| instance.set_scale(None, author));
    }
    let name = loaded.as_ref().map_or("Twelve equal steps", Scale::name);
    text::label(panel.ui, row.with_min_x(row.left() + 3.0), Align2::LEFT_CENTER, name, theme::strong(14.0), theme::INK);
    scale::show(&panel, loaded.as_ref());
}

/// A `.scl` file is a new scale. A `.kbm` file lays the loaded scale out on the keys.
fn read_scale(file: &Path, loaded: Option<Scale>) -> Result<Scale, String> {
    let text = decode_text(&read_limited(file, MAX_SCALE_BYTES as u64).map_err(|error| error.to_string())?);
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let parsed = if file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("kbm")) {
        let scale = loaded.ok_or_else(|| format!("{name} only maps the keys, so choose a .scl file first"))?;
        Scale::parse(scale.scl(), Some(&text))
    } else {
        Scale::parse(&text, None)
    };
    parsed.map_err(|error| format!("{name} was not loaded: {error}"))
}
