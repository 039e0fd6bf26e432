//! What belongs to the instance or the computer, and not to the sound.

use egui::{Align2, Popup, Rect, ScrollArea, Ui, vec2};
use moondust_engine::Param;
use moondust_instance::threads::lock;

use super::UNUSED_SWITCHES;
use crate::controls::SoundControls;
use crate::devices::{DeviceChoice, DeviceChoices, DeviceStatus, SharedDevices};
use crate::layout::Cut;
use crate::widgets::{Button, Choice, Panel, button, text, titled_frame};
use crate::{notices, scaling, theme};

const ROW_HEIGHT: f32 = 26.0;
const SCALES: [(f32, &str); 5] = [(1.0, "100%"), (1.25, "125%"), (1.5, "150%"), (1.75, "175%"), (2.0, "200%")];

#[derive(Default)]
pub struct SettingsPage {
    /// Listing devices is slow, so it is done when the page opens.
    choices: Option<DeviceChoices>,
}

impl SettingsPage {
    pub fn show(&mut self, ui: &mut Ui, controls: &mut SoundControls, devices: Option<&SharedDevices>, page: Rect) {
        let [mut left, mut right] = page.columns([1.0, 1.0]);
        instance(ui, controls, left.cut_top(168.0, theme::GAP));
        let unused = Panel::new(ui, controls, left.cut_bottom(64.0, theme::GAP), theme::SILVER);
        let switches = UNUSED_SWITCHES.map(|(param, label)| Choice::Chip(param, label));
        unused.titled("Kept for Space Dust's files, with no effect", None, &[]).choices_above(&switches);
        match devices {
            Some(devices) => {
                self.devices(ui, controls, devices, left);
                let keys = right.cut_bottom(360.0, theme::GAP);
                learned(ui, controls, right);
                help(ui, keys, true);
            }
            None => {
                learned(ui, controls, left);
                help(ui, right, false);
            }
        }
    }

    fn devices(&mut self, ui: &mut Ui, controls: &mut SoundControls, devices: &SharedDevices, rect: Rect) {
        let (mut bar, mut body) = titled_frame(ui, rect, "Audio and MIDI", theme::SILVER);
        if Button::new("Look again").show(ui, bar.cut_right(84.0, 0.0)).clicked() {
            self.choices = None;
        }
        let choices = self.choices.get_or_insert_with(|| lock(devices).choices());
        let DeviceStatus { audio, output, buffer_frames, midi_inputs } = lock(devices).status();
        let mut chosen =
            pick(ui, row(ui, &mut body, "Output"), "Audio output", output, &choices.outputs, String::clone)
                .map(DeviceChoice::Output);
        let frames = |frames: &u32| format!("{frames} frames");
        let buffer =
            pick(ui, row(ui, &mut body, "Buffer"), "Buffer size", buffer_frames, &choices.buffer_frames, frames);
        chosen = chosen.or(buffer.map(DeviceChoice::BufferFrames));
        let (state, ink) = match audio {
            Ok(playing) => (format!("Playing on {playing}."), theme::SOFT_INK),
            Err(cause) => (notices::sentence(cause), theme::SOURCES),
        };
        text::paragraph(ui, body.cut_top(48.0, 4.0).with_min_x(body.left() + 104.0), &state, theme::small(), ink);

        let inputs = row(ui, &mut body.clone(), "MIDI inputs").with_max_y(body.bottom());
        if midi_inputs.is_empty() {
            let words = "None found. One that is plugged in appears here.";
            text::label(
                ui,
                inputs.with_max_y(inputs.top() + ROW_HEIGHT),
                Align2::LEFT_CENTER,
                words,
                theme::small(),
                theme::FAINT_INK,
            );
        }
        ScrollArea::vertical().show(&mut text::within(ui, inputs, "inputs"), |ui| {
            for (name, listening) in midi_inputs {
                let rect = ui.allocate_space(vec2(inputs.width(), ROW_HEIGHT)).1;
                if Button::new(&name).switch(listening).tint(theme::SOURCES).show(ui, rect).clicked() {
                    chosen = Some(DeviceChoice::MidiInput { name, listen: !listening });
                }
            }
        });
        if let Some(choice) = chosen {
            controls.notices.check(lock(devices).choose(choice));
            self.choices = None;
        }
    }
}

/// Writes a label at the left, and returns the room beside it.
fn row(ui: &Ui, body: &mut Rect, label: &str) -> Rect {
    let mut row = body.cut_top(ROW_HEIGHT, 6.0);
    row.min.x += 4.0;
    text::line(ui.painter(), row.cut_left(100.0, 0.0), Align2::LEFT_CENTER, label, theme::body(), theme::SOFT_INK);
    row
}

/// A menu of the options after "Default". Returns what was picked, which is `Some(None)` for the default.
fn pick<T: Clone + PartialEq>(
    ui: &Ui,
    rect: Rect,
    name: &str,
    current: Option<T>,
    options: &[T],
    label: fn(&T) -> String,
) -> Option<Option<T>> {
    let label = |option: &Option<T>| option.as_ref().map_or("Default".into(), label);
    let response = Button::menu(&label(&current)).named(name).font(theme::body()).show(ui, rect);
    let mut picked = None;
    Popup::menu(&response).width(rect.width()).accessible_name(name).show(|ui| {
        ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
            for option in std::iter::once(None).chain(options.iter().cloned().map(Some)) {
                if ui.selectable_label(option == current, label(&option)).clicked() {
                    picked = Some(option);
                }
            }
        });
    });
    picked
}

fn instance(ui: &mut Ui, controls: &mut SoundControls, rect: Rect) {
    let (mut bar, mut body) = titled_frame(ui, rect, "This instance", theme::SILVER);
    let version = concat!("Moondust ", env!("CARGO_PKG_VERSION"));
    text::label(ui, bar.cut_right(160.0, 0.0), Align2::RIGHT_CENTER, version, theme::small(), theme::FAINT_INK);
    let (mut name, field) = (controls.status.options.name.clone(), row(ui, &mut body, "Name"));
    if text::field(ui, field, "Instance name", "What an assistant is to call it, such as \"bass\"", &mut name).changed()
    {
        controls.change_options(|options| options.name = name.chars().take(60).collect());
    }
    let current = SCALES.iter().position(|&(scale, _)| scale == ui.zoom_factor());
    if let Some(index) =
        button::options(ui, row(ui, &mut body, "Size"), "Size", &SCALES.map(|(_, label)| label), current)
    {
        scaling::request_scale(ui, SCALES[index].0);
    }
    let labels = ["As the preset says", "Always MPE"];
    let always = usize::from(controls.status.options.always_mpe);
    if let Some(index) = button::options(ui, row(ui, &mut body, "Notes"), "Notes", &labels, Some(always)) {
        controls.change_options(|options| options.always_mpe = index == 1);
    }
    let reason = "Choose Always MPE for an MPE controller. It stays on when a preset is loaded.";
    text::paragraph(ui, body.with_min_x(body.left() + 104.0), reason, theme::small(), theme::FAINT_INK);
}

fn learned(ui: &mut Ui, controls: &SoundControls, rect: Rect) {
    let (_, body) = titled_frame(ui, rect, "MIDI learn", theme::SILVER);
    let instance = &controls.instance;
    let bound: Vec<_> =
        Param::ALL.into_iter().filter_map(|param| Some((param, instance.controller_of(param)?))).collect();
    if bound.is_empty() {
        let words =
            "Right-click any control, choose MIDI learn, and move a knob on your controller. It is listed here.";
        text::paragraph(ui, body.shrink(4.0), words, theme::body(), theme::FAINT_INK);
    }
    ScrollArea::vertical().auto_shrink(false).show(&mut text::within(ui, body, "learned"), |ui| {
        for (param, number) in bound {
            let mut line = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT - 2.0)).1;
            let mut line = row(ui, &mut line, &format!("CC {number}")).band(ROW_HEIGHT - 4.0);
            if Button::new("Forget").named(&format!("Forget CC {number}")).show(ui, line.cut_right(64.0, 0.0)).clicked()
            {
                instance.forget_controller(param);
            }
            text::label(ui, line, Align2::LEFT_CENTER, param.name(), theme::body(), theme::INK);
        }
    });
}

fn help(ui: &Ui, rect: Rect, is_app: bool) {
    let (_, mut body) = titled_frame(ui, rect, "Mouse and keys", theme::SILVER);
    let command = if cfg!(target_os = "macos") { "Cmd" } else { "Ctrl" };
    let mut lines = vec![
        ("Drag, wheel".into(), "Turn a knob, or move a point of a picture"),
        ("Shift".into(), "The same, finely"),
        ("Double-click".into(), "Reset"),
        ("Click a value".into(), "Type one, such as 1.2 kHz, 250 ms or 1/8"),
        ("Right-click".into(), "MIDI learn, or add and remove routes"),
        ("Drag a source".into(), "Route it to a knob; drag the ring for its depth"),
        ("Tab".into(), "Go to the next control"),
        ("Arrows".into(), "Turn the knob that has the focus"),
        ("Enter, Delete".into(), "Type its value, or reset it"),
        (format!("{command} Z"), "Undo, or with Shift redo"),
    ];
    if is_app {
        lines.extend([
            (format!("{command} S"), "Save, or with Shift save as"),
            ("A W S E D …".into(), "Play notes"),
            ("Z, X".into(), "Go down or up an octave"),
        ]);
    }
    body.min.x += 4.0;
    for (keys, meaning) in lines {
        let mut line = body.cut_top(24.0, 0.0);
        text::label(ui, line.cut_left(116.0, 0.0), Align2::LEFT_CENTER, &keys, theme::body(), theme::INK);
        text::label(ui, line, Align2::LEFT_CENTER, meaning, theme::body(), theme::SOFT_INK);
    }
}
