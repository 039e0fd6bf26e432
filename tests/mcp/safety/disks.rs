//! Folders that are full, read-only, gone or linked.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use moondust_test_rig::{Client, Home, assert_says, json};

use super::song_text;
use crate::cutoff;

fn home_with_a_preset_and_a_song() -> Home {
    let home = Home::new();
    home.write_preset("A", &[("filterCutoff", 100.0), ("masterVolume", 0.3)]);
    fs::create_dir(home.file("Songs")).unwrap();
    fs::write(home.file("Songs/A.toml"), song_text(100)).unwrap();
    home
}

fn contents(folders: &[PathBuf]) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap()).map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

fn users_folders(home: &Home) -> [PathBuf; 2] {
    [home.presets(), home.path().join("Songs")]
}

/// Every way of writing is refused for `cause`, and leaves the files and their history as they were.
fn assert_nothing_is_written(home: &Home, mut client: Client, cause: &str) {
    let before = contents(&users_folders(home));
    let long_comment = format!("{}\ntempo = 90", "# filler\n".repeat(1_000));
    for (tool, arguments) in [
        ("adjust_preset", json!({"preset": "A", "changes": {"filterCutoff": 200}})),
        ("create_preset", json!({"name": "B", "changes": {}})),
        ("edit_song", json!({"song": "A", "old": "tempo = 100", "new": long_comment})),
        ("write_song", json!({"song": "B", "text": song_text(90).replace("tempo = 90", &long_comment)})),
    ] {
        assert_says(&client.refused(tool, arguments), &["cannot write", cause]);
    }
    // The live sound needs no disk, and the reply tells the two apart.
    client.ok("load_preset", json!({"preset": "A"}));
    assert_says(&client.call("adjust_current_sound", cutoff("300")).text, &["100 Hz -> 300 Hz", cause]);

    assert_eq!(contents(&users_folders(home)), before);
    assert_says(&client.ok("preset_history", json!({"preset": "A"})), &["no earlier versions"]);
    assert_says(&client.ok("read_song", json!({"song": "A", "history": true})), &["0 steps"]);
}

#[test]
fn a_write_that_runs_out_of_room_leaves_the_old_file() {
    let home = home_with_a_preset_and_a_song();
    // A cap on file size fails a write part of the way through, as a full disk does, and needs no root.
    let client = Client::spawn(home.command_after("trap '' XFSZ && ulimit -f 4", "").arg("mcp"));
    assert_nothing_is_written(&home, client, "File too large");
}

#[test]
fn a_read_only_folder_is_named_and_left_alone() {
    let home = home_with_a_preset_and_a_song();
    let set_mode = |mode| users_folders(&home).map(|folder| fs::set_permissions(folder, Permissions::from_mode(mode)));
    assert!(set_mode(0o555).iter().all(Result::is_ok));
    let is_root = fs::metadata(home.path()).unwrap().uid() == 0;
    let as_anyone = if is_root { "setpriv --inh-caps -dac_override --bounding-set -dac_override" } else { "" };
    let mut client = Client::spawn(home.command_after("true", as_anyone).arg("mcp"));
    for (tool, arguments) in [
        ("rename_preset", json!({"preset": "A", "new_name": "B"})),
        ("delete_preset", json!({"preset": "A"})),
        ("delete_song", json!({"song": "A"})),
    ] {
        assert_says(&client.refused(tool, arguments), &["Permission denied"]);
    }
    assert_nothing_is_written(&home, client, "Permission denied");
    assert!(set_mode(0o755).iter().all(Result::is_ok));
}

/// Moves the presets and songs to a drive, and leaves links to them.
fn link_to_drive(home: &Home, drive: &Path) -> [PathBuf; 2] {
    fs::create_dir(drive).unwrap();
    users_folders(home).map(|folder| {
        let moved = drive.join(folder.file_name().unwrap());
        fs::rename(&folder, &moved).unwrap();
        symlink(&moved, folder).unwrap();
        moved
    })
}

#[test]
fn linked_folders_stay_linked_and_their_drive_may_go_and_come_back() {
    let home = home_with_a_preset_and_a_song();
    let (drive, unplugged) = (home.path().join("Drive"), home.path().join("Unplugged"));
    let on_drive = link_to_drive(&home, &drive);
    let mut client = Client::start(&home);
    client.ok("load_preset", json!({"preset": "A"}));
    client.ok("adjust_current_sound", cutoff("200"));
    client.ok("edit_song", json!({"song": "A", "old": "tempo = 100", "new": "tempo = 90"}));
    assert!(users_folders(&home).iter().all(|folder| folder.is_symlink()));
    assert_eq!(home.preset_value("A", "filterCutoff"), Some(200.0));
    let before = contents(&on_drive);

    fs::rename(&drive, &unplugged).unwrap();
    assert_says(&client.refused("create_preset", json!({"name": "B", "changes": {}})), &["is missing"]);
    assert_says(&client.refused("write_song", json!({"song": "B", "text": song_text(80)})), &["is missing"]);
    assert_says(&client.call("adjust_current_sound", cutoff("300")).text, &["200 Hz -> 300 Hz", "no longer there"]);
    assert!(!drive.exists());

    fs::rename(&unplugged, &drive).unwrap();
    assert_eq!(contents(&on_drive), before);
    client.ok("undo_preset", json!({"preset": "A"}));
    client.ok("undo_song", json!({"song": "A"}));
    assert_eq!(home.preset_value("A", "filterCutoff"), Some(100.0));
    assert_eq!(fs::read_to_string(home.file("Songs/A.toml")).unwrap(), song_text(100));
}
