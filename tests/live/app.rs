//! The standalone app with no sound card.

use std::fs;

use moondust_engine::Param;
use moondust_instance::{Author, Directory, Edit, Error, LiveSound, PresetSource};
use moondust_presets::Folders;
use moondust_test_rig::{Client, Home, json, wait_until};

use crate::process::App;

fn directory(home: &Home) -> Directory {
    Directory::new(&Folders::under(home.path()))
}

fn sound(home: &Home) -> LiveSound {
    directory(home).connections()[0].read().unwrap()
}

#[test]
fn with_no_device_it_says_so_and_runs_on_a_silent_clock() {
    let home = Home::new();
    let mut client = Client::start(&home);
    let mut app = App::start(&home, &["Comet Lead"]);
    assert!(app.wait_for("audio", |_| true)["cause"].as_str().unwrap().contains("no audio device"));

    let reply = client.ok("adjust_current_sound", json!({"changes": {"filterCutoff": 500}, "note": "darker"}));
    assert!(reply.contains(&app.id), "{reply}");
    assert_eq!(app.wait_for("step", |step| step["note"] == "darker")["by"], Client::NAME);
    client.ok("play_notes", json!({"notes": "C3:30"}));
    wait_until("a level", || client.ok("get_status", json!({})).contains("LUFS"));

    if cfg!(unix) {
        assert!(app.process.quit());
        assert_eq!(fs::read_dir(Folders::under(home.path()).sockets()).unwrap().count(), 0);
    }
    assert_eq!(app.stderr(), "");
}

#[test]
fn a_frozen_app_gets_no_edit_and_a_killed_one_is_cleared_up() {
    let home = Home::new();
    let mut app = App::start(&home, &["Init"]);
    if cfg!(unix) {
        app.process.signal("STOP");
        let outcome =
            directory(&home).connections()[0].apply(Edit::new(Author::Editor, [(Param::FilterCutoff, 500.0)]));
        assert!(matches!(outcome, Err(Error::NotDelivered(_))), "{outcome:?}");
        app.process.signal("CONT");
    }
    assert_eq!(sound(&home).patch[Param::FilterCutoff], 8_000.0);

    app.process.0.kill().unwrap();
    app.process.0.wait().unwrap();
    assert!(!Client::start(&home).ok("get_status", json!({})).contains(&app.id));
    assert_eq!(fs::read_dir(Folders::under(home.path()).sockets()).unwrap().count(), 0);
}

#[test]
#[cfg_attr(windows, ignore = "the app is asked to quit by a Unix signal")]
fn it_reopens_with_unsaved_changes_or_else_with_the_preset_as_it_now_is() {
    let home = Home::new();
    home.write_preset("Lead", &[("filterCutoff", 2_000.0)]);
    assert!(App::start(&home, &["Lead"]).process.quit());

    home.write_preset("Lead", &[("filterCutoff", 900.0)]);
    let mut app = App::start(&home, &[]);
    assert_eq!(sound(&home).patch[Param::FilterCutoff], 900.0);
    Client::start(&home).ok("adjust_current_sound", json!({"changes": {"filterCutoff": 500}, "save": false}));
    assert!(app.process.quit());

    let _app = App::start(&home, &[]);
    let LiveSound { patch, status } = sound(&home);
    assert_eq!((patch[Param::FilterCutoff], status.preset.name.as_str(), status.unsaved), (500.0, "Lead", true));
}

#[test]
#[cfg_attr(windows, ignore = "the app is asked to quit by a Unix signal")]
fn the_first_format_of_its_memory_opens_and_a_newer_one_is_left_alone() {
    let home = Home::new();
    fs::write(home.file("app.json"), include_str!("fixtures/app-1.json")).unwrap();
    let app = App::start(&home, &[]);
    assert_eq!(sound(&home).patch[Param::FilterCutoff], 1_234.0);
    drop(app);

    fs::write(home.file("app.json"), r#"{"version": 2}"#).unwrap();
    let mut app = App::start(&home, &[]);
    assert!(app.process.quit() && app.stderr().contains("newer Moondust"));
    assert_eq!(fs::read_to_string(home.file("app.json")).unwrap(), r#"{"version": 2}"#);
}

#[test]
fn a_wrong_preset_or_device_is_named() {
    let home = Home::new();
    assert!(home.refused(&["play", "--no-window", "Commet Lead"]).contains("Comet Lead"));
    assert!(home.refused(&["play", "--no-window", "--output", "Studio"]).contains("audio output called \"Studio\""));
    assert!(home.refused(&["play", "--no-window", "--midi-input", "Keys"]).contains("MIDI input called \"Keys\""));
}

#[test]
fn its_first_run_opens_on_a_factory_sound() {
    let home = Home::new();
    let _app = App::start(&home, &[]);
    let status = sound(&home).status;
    assert_eq!((status.preset.source, status.unsaved), (PresetSource::Factory, false));
}

#[test]
fn an_unsaved_sound_outlives_a_kill() {
    let home = Home::new();
    let mut app = App::start(&home, &["Comet Lead"]);
    Client::start(&home).ok("adjust_current_sound", json!({"changes": {"filterCutoff": 543}, "save": false}));
    wait_until("the sound to be written", || {
        fs::read_to_string(home.file("app.json")).is_ok_and(|text| text.contains("543.0"))
    });
    app.process.0.kill().unwrap();
    app.process.0.wait().unwrap();

    let _app = App::start(&home, &[]);
    let LiveSound { patch, status } = sound(&home);
    assert_eq!((patch[Param::FilterCutoff], status.preset.name.as_str(), status.unsaved), (543.0, "Comet Lead", true));
}

#[test]
#[cfg_attr(windows, ignore = "the app is asked to quit by a Unix signal")]
fn damaged_settings_are_named_and_left_as_they_are() {
    let home = Home::new();
    fs::write(home.file("settings.json"), "{\"version\": 1,}").unwrap();
    let mut app = App::start(&home, &["Comet Lead"]);
    app.wait_for("warning", |warning| warning["text"].as_str().unwrap().contains("settings.json"));
    assert!(app.process.quit());
    assert_eq!(fs::read_to_string(home.file("settings.json")).unwrap(), "{\"version\": 1,}");
}
