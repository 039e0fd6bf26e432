//! A DAW from Flatpak, which is given a private data folder.

use std::process::Command;

use moondust_engine::Param;
use moondust_instance::{Instance, Role, Setup};
use moondust_presets::Folders;
use moondust_test_rig::{Client, Run, assert_says, json};

use crate::user::NewUser;

const PRIVATE: &str = ".var/app/org.example.Daw/data";

/// With the system's usual folders, as a user has them.
fn command(user: &NewUser) -> Command {
    let mut command = user.command();
    command.env_remove("MOONDUST_HOME");
    command
}

fn doctor_inside(user: &NewUser) -> String {
    let mut command = command(user);
    Run::of(command.env("FLATPAK_ID", "org.example.Daw").env("XDG_DATA_HOME", user.path(PRIVATE)).arg("doctor")).stdout
}

#[test]
fn a_plugin_with_a_private_folder_is_found_and_the_fix_is_given() {
    let user = NewUser::new();
    let mut client = Client::spawn(command(&user).arg("mcp"));
    let plugin = Instance::new(Setup::new(Folders::under(user.path(PRIVATE).join("Moondust")), Role::Plugin));
    let running = plugin.start();
    client.ok("adjust_current_sound", json!({"changes": {"filterCutoff": 432}}));
    assert_eq!(plugin.value(Param::FilterCutoff), 432.0);
    let fix = ["flatpak override --user --filesystem=xdg-data/Moondust", "Presets' org.example.Daw"];
    assert_says(&client.ok("get_status", json!({})), &fix);
    assert_says(&Run::of(command(&user).arg("doctor")).stdout, &fix);

    drop(running);
    assert!(!client.ok("get_status", json!({})).contains("flatpak"));
}

#[test]
fn after_setup_the_real_folder_is_shared_unless_the_private_one_holds_data() {
    let user = NewUser::new();
    let [private, shared] = [PRIVATE, ".local/share"].map(|it| format!("Own folder      {}", user.path(it).display()));
    user.add_plugins("1");
    assert!(Run::of(command(&user).arg("setup")).succeeded);
    assert_says(&doctor_inside(&user), &[&shared]);
    std::fs::create_dir_all(user.path(PRIVATE).join("Moondust")).unwrap();
    assert_says(&doctor_inside(&user), &[&private]);
}
