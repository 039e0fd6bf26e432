//! Finds the app's controls by name, in a second editor that is laid out alike but drawn nowhere.

use eframe::egui::{Rect, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use moondust_editor::{DeviceChoice, DeviceChoices, DeviceStatus, Devices, Editor};
use moondust_instance::{Author, Connection, Directory, Edit, Instance, Role, Setup};
use moondust_presets::Folders;
use moondust_test_rig::{Home, json, wait_for};

pub fn running_app(home: &Home) -> Connection {
    wait_for("the app", || Directory::new(&Folders::under(home.path())).connections().pop())
}

/// Where a control is at 100 %, with this page open and the running app's sound loaded.
pub fn find(home: &Home, page: &str, name: &str) -> Rect {
    let app = running_app(home).read().unwrap();
    let instance = Instance::new(Setup::new(Folders::under(home.path()), Role::Embedded));
    instance.load(&app.status.preset.name, Author::Host).unwrap();
    instance.apply(Edit::between(Author::Host, &instance.patch(), &app.patch)).unwrap();
    instance.set_editor_settings(json!({"page": page.to_lowercase()}).to_string());
    let editor = Editor::with_devices(instance, Box::new(NoDevices));
    let builder = Harness::builder().with_size(vec2(1200.0, 740.0));
    let mut harness = builder.build_ui_state(|ui, editor: &mut Editor| editor.ui(ui), editor);
    wait_for(&format!("a control called {name:?}"), || {
        harness.step();
        Some(harness.query_by_label(name)?.rect())
    })
}

struct NoDevices;

impl Devices for NoDevices {
    fn status(&self) -> DeviceStatus {
        DeviceStatus { audio: Ok(String::new()), output: None, buffer_frames: None, midi_inputs: Vec::new() }
    }

    fn choices(&mut self) -> DeviceChoices {
        DeviceChoices::default()
    }

    fn choose(&mut self, _: DeviceChoice) -> Result<(), String> {
        Ok(())
    }
}
