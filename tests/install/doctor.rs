//! `moondust doctor`: each fault is found, and its fix works.

use std::fs;

use moondust_instance::{Instance, Role, Setup};
use moondust_presets::Folders;
use moondust_test_rig::{assert_says, json};

use crate::user::{NewUser, VERSION, write};

#[track_caller]
fn assert_finds(user: &NewUser, subject: &str, verdict: &str, words: &[&str]) {
    let finding = user.finding(subject);
    assert_eq!(finding["verdict"], verdict, "{finding}");
    assert_says(&finding.to_string(), words);
}

#[test]
fn an_empty_home_has_warnings_but_no_failure() {
    let user = NewUser::new();
    assert_says(&user.ok(&["doctor"]), &["over MCP", "cargo xtask bundle", "no audio device", "none was found"]);
}

#[test]
fn an_old_or_damaged_plugin_fails_until_setup_is_run() {
    let user = NewUser::new();
    user.add_plugins("0.0.1");
    user.ok(&["setup"]);
    assert_finds(&user, "VST3", "fail", &["0.0.1", VERSION, "moondust setup"]);
    write(&user.clap(), "");
    assert_finds(&user, "CLAP", "fail", &["damaged"]);
    user.add_plugins(VERSION);
    user.ok(&["setup"]);
    assert_finds(&user, "VST3", "ok", &[VERSION]);
    user.ok(&["doctor"]);
}

#[test]
fn a_registration_is_tried_as_it_is_written() {
    let mut user = NewUser::new();
    write(&user.config("cursor"), "{");
    assert_finds(&user, "Cursor", "fail", &["not valid JSON"]);
    write(&user.config("cursor"), "{}");
    assert_finds(&user, "Cursor", "warn", &["not registered", "moondust setup cursor"]);
    write(&user.config("cursor"), json!({"mcpServers": {"moondust": {"command": "moondust"}}}).to_string());
    assert_finds(&user, "Cursor", "warn", &["PATH"]);
    user.ok(&["setup", "cursor"]);

    let first = user.program.clone();
    user.unpack_into("moved");
    assert_finds(&user, "Cursor", "warn", &["another copy"]);
    // It is a link to the program that other tests are running, which Windows would not delete.
    fs::rename(first.parent().unwrap(), user.path("gone")).unwrap();
    assert_finds(&user, "Cursor", "fail", &["does not work", "moondust setup cursor"]);
    user.ok(&["setup", "cursor"]);
    assert_finds(&user, "Cursor", "ok", &["answers"]);
}

#[test]
fn faults_in_the_folders_are_named() {
    let user = NewUser::new();
    write(&user.home.preset_path("Torn"), "<PARAMETERS");
    assert_finds(&user, "Preset", "warn", &["Torn"]);
    write(&user.home.path().join("Songs"), "a file");
    assert_finds(&user, "Songs", "fail", &["cannot write"]);

    let unplugged = user.path("drive");
    fs::create_dir(&unplugged).unwrap();
    user.ok(&["presets", "folder", unplugged.to_str().unwrap()]);
    fs::remove_dir(unplugged).unwrap();
    assert_finds(&user, "Presets", "fail", &["drive", "moondust presets folder"]);
    write(&user.home.path().join("settings.json"), "{");
    assert_finds(&user, "Settings", "fail", &["settings.json"]);
}

#[test]
fn a_running_instance_is_asked() {
    let user = NewUser::new();
    let instance = Instance::new(Setup::new(Folders::under(user.home.path()), Role::Plugin));
    let _running = instance.start();
    assert_finds(&user, "Instance", "ok", &[&instance.status().id, "Init"]);
}
