use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use moondust_presets::{EditNote, FileKind, Preset, VersionId, VersionedFolder};

use crate::{Home, assert_refused, files_under, retype, set_cutoff, with_cutoff};

#[test]
fn thirty_versions_are_kept_and_the_original_for_good() {
    let home = Home::new();
    let path = home.write("A.sdpreset", &with_cutoff(100.0));
    for hz in 101..=135 {
        set_cutoff(&home.library, "A", hz as f32).unwrap();
    }
    let (_, history) = home.library.history("A").unwrap();
    assert_eq!(history.versions.len(), 30);
    assert_eq!((history.versions[0].note.text.as_str(), history.versions[29].note.text.as_str()), ("to 106", "to 135"));

    for hz in (105..135).rev() {
        home.library.undo("A", "test").unwrap();
        assert_eq!(home.cutoff("A"), hz as f32);
    }
    assert_eq!(home.library.undo("A", "test").unwrap().outcome.id, VersionId::Original);
    assert_eq!(fs::read_to_string(path).unwrap(), with_cutoff(100.0), "the original comes back byte for byte");
    assert_refused(home.library.undo("A", "test"), "no earlier version");
}

#[test]
fn restoring_is_an_edit_that_can_be_undone() {
    let home = Home::new();
    home.write("A.sdpreset", &with_cutoff(100.0));
    set_cutoff(&home.library, "A", 200.0).unwrap();
    home.library.restore("A", VersionId::Original, "test").unwrap();
    assert_eq!(home.cutoff("A"), 100.0);
    home.library.undo("A", "test").unwrap();
    assert_eq!(home.cutoff("A"), 200.0);
    assert_refused(home.library.restore("A", VersionId::Number(99), "test"), "no version 99");
}

#[test]
fn redo_retraces_undo_until_a_new_edit() {
    let home = Home::new();
    let folder = VersionedFolder::new(
        &home.folders,
        home.folders.songs(),
        FileKind { noun: "song", extension: "txt", max_bytes: 9 },
    );
    let locked = folder.lock().unwrap();
    let file = locked.create("A", b"0").unwrap();
    let edit = |content: &[u8]| locked.replace(&file, content, &EditNote::default());
    let undo = || locked.undo(&file, "", Ok).and_then(|_| folder.read(&file)).unwrap();
    let redo = || locked.redo(&file, "").and_then(|_| folder.read(&file));
    edit(b"1").and_then(|()| edit(b"2")).unwrap();
    assert_eq!([undo(), undo(), redo().unwrap(), redo().unwrap(), undo()].concat(), b"10121");
    edit(b"3").unwrap();
    assert_refused(redo(), "no undone edit");
    assert_refused(edit(b"0123456789"), "larger than the limit");
}

#[test]
fn the_original_can_be_restored_over_a_damaged_file_but_not_the_other_way_round() {
    let home = Home::new();
    home.write("A.sdpreset", &with_cutoff(100.0));
    set_cutoff(&home.library, "A", 200.0).unwrap();
    home.write("A.sdpreset", "<PARAM");
    assert_refused(home.library.undo("A", "test"), "line 1");
    home.library.restore("A", VersionId::Original, "test").unwrap();
    let damaged = home.library.history("A").unwrap().1.versions.pop().unwrap().id;
    assert_refused(home.library.restore("A", damaged, "test"), "version of \"A\", line 1");
    assert_refused(home.library.undo("A", "test"), "version of \"A\", line 1");
    assert_eq!(home.cutoff("A"), 100.0);
}

#[test]
fn a_new_preset_does_not_inherit_the_history_of_one_removed_by_hand() {
    let home = Home::new();
    let path = home.write("A.sdpreset", &with_cutoff(100.0));
    set_cutoff(&home.library, "A", 200.0).unwrap();
    fs::remove_file(path).unwrap();
    home.library.create("A", &Preset::default()).unwrap();
    assert_refused(home.library.undo("A", "test"), "no earlier version");
}

/// A home folder as an earlier Moondust left it. It must open in every later release, so never regenerate one.
fn home_from(fixture: &str) -> Home {
    let (home, fixture) = (Home::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(fixture));
    for file in files_under(&fixture) {
        let copy = home.path().join(file.strip_prefix(&fixture).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::write(copy, fs::read(file).unwrap()).unwrap();
    }
    home
}

#[test]
fn an_edit_from_the_first_release_is_not_undone_over_a_later_save() {
    let home = home_from("home-0.1");
    let path = home.library.folder().join("Kept.sdpreset");
    retype(&path, "Made by 0.1", "Typed later");
    let later = SystemTime::now() + Duration::from_secs(60);
    fs::File::options().write(true).open(&path).unwrap().set_modified(later).unwrap();
    assert_refused(home.library.undo("Kept", "test"), "changed outside Moondust");
    home.library.restore("Kept", VersionId::Number(1), "test").unwrap();
    assert_eq!(home.cutoff("Kept"), 1000.0);
}

#[test]
fn what_is_typed_after_an_upgrade_outlasts_the_undo_of_old_edits() {
    let home = home_from("home-0.1");
    set_cutoff(&home.library, "Kept", 50.0).unwrap();
    retype(&home.library.folder().join("Kept.sdpreset"), "Made by 0.1", "Typed later");
    home.library.undo("Kept", "test").unwrap();
    let undone = home.library.undo("Kept", "test").unwrap().after;
    assert_eq!((home.cutoff("Kept"), undone.description.as_str()), (1000.0, "Typed later"));
}

#[test]
fn history_of_the_second_format_opens_with_its_samples_and_subfolders() {
    let home = home_from("home-history-2");
    assert_eq!(home.library.history("Pack/Sampled").unwrap().1.versions[0].note.text, "darker");
    home.library.undo("Sampled", "test").unwrap();
    home.library.undelete("Pack/Gone", None).unwrap();
    assert_eq!((home.cutoff("Sampled"), home.cutoff("Gone")), (1000.0, 300.0));
    let text = fs::read_to_string(home.library.folder().join("Pack/Sampled.sdpreset")).unwrap();
    assert!(text.contains(&format!("\"{}\"", "ZkxhQw".repeat(700))));
}

#[test]
fn the_first_releases_presets_history_trash_and_settings_still_open() {
    let home = home_from("home-0.1");
    let (_, preset) = home.library.load("Kept").unwrap();
    assert_eq!((preset.tags.join("+"), preset.description.as_str()), ("pad+dark".into(), "Made by 0.1"));
    let (_, history) = home.library.history("Kept").unwrap();
    assert_eq!((history.versions[0].note.text.as_str(), history.undone.len()), ("darker", 1));
    home.library.undo("Kept", "test").unwrap();
    assert_eq!(home.cutoff("Kept"), 1000.0);
    home.library.undelete("Gone", None).unwrap();
    assert_eq!(home.cutoff("Gone"), 300.0);
    assert_eq!(moondust_presets::Settings::new(&home.folders).get("example").unwrap(), Some(true));
}

#[test]
fn a_newer_history_is_refused_and_a_damaged_record_skipped() {
    let home = home_from("home-0.1");
    let records = files_under(home.path());
    let newest = records.iter().find(|path| path.extension().is_some_and(|ending| ending == "undone")).unwrap();
    fs::write(newest, "{\"format\":3}\n").unwrap();
    assert_refused(set_cutoff(&home.library, "Kept", 50.0), "newer Moondust");
    fs::write(newest, "\0\0\0").unwrap();
    set_cutoff(&home.library, "Kept", 50.0).unwrap();
    assert_eq!(home.library.history("Kept").unwrap().1.versions.len(), 2);
}
