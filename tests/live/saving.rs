//! A running app and its preset's file, while other programs use that file too.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use moondust_engine::Param;
use moondust_instance::Directory;
use moondust_presets::Folders;
use moondust_test_rig::{Client, Home, json, wait_until};

use crate::process::App;

#[test]
fn a_change_to_the_file_reaches_the_app() {
    let home = Home::new();
    home.write_preset("Lead", &[("filterCutoff", 2_000.0)]);
    let _app = App::start(&home, &["Lead"]);
    let app = Directory::new(&Folders::under(home.path())).connections().remove(0);
    for cutoff_hz in [900.0, 1_500.0] {
        home.write_preset("Lead", &[("filterCutoff", cutoff_hz)]);
        wait_until("the new cutoff", || app.read().unwrap().patch[Param::FilterCutoff] == cutoff_hz);
    }
}

#[test]
fn every_live_edit_is_saved_while_others_read_the_file() {
    // Only Windows lets a reader stand in the way of a save.
    let edits = if cfg!(windows) { 500 } else { 20 };
    let home = Home::new();
    let path = home.write_preset("Lead", &[("filterCutoff", 2_000.0)]);
    let _app = App::start(&home, &["Lead"]);
    let mut client = Client::start(&home);
    let is_done = AtomicBool::new(false);
    let read = || {
        while !is_done.load(Relaxed) {
            let held = fs::File::open(&path);
            std::thread::sleep(Duration::from_millis(1));
            drop(held);
            std::thread::sleep(Duration::from_millis(5));
        }
    };
    std::thread::scope(|scope| {
        let editing = scope.spawn(|| {
            for cutoff_hz in (1_000..).take(edits) {
                let reply = client.ok("adjust_current_sound", json!({"changes": {"filterCutoff": cutoff_hz}}));
                assert_eq!(home.preset_value("Lead", "filterCutoff"), Some(cutoff_hz as f32), "{reply}");
            }
        });
        scope.spawn(read);
        scope.spawn(read);
        let outcome = editing.join();
        is_done.store(true, Relaxed);
        outcome.unwrap();
    });
    let names: Vec<_> = fs::read_dir(home.presets()).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(names, ["Lead.sdpreset"]);
}
