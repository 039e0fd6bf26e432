//! Undo, when people and other programs change the file too.

use std::fs;

use moondust_engine::Param;
use moondust_presets::{EditNote, Error, FileKind, VersionId, VersionedFolder};

use crate::{Home, assert_refused, retype, set_cutoff, setting, with_cutoff};

const RESONANCE: &str = "id=\"filterResonance\" value=\"0.3\"";

#[test]
fn typed_values_comments_and_tags_outlast_every_undo() {
    let home = Home::new();
    let path = home.write("A.sdpreset", &with_cutoff(100.0));
    set_cutoff(&home.library, "A", 200.0).unwrap();
    retype(&path, RESONANCE, "id=\"filterResonance\" value=\"0.7\"");
    home.library.edit_for_instance("A", &EditNote::default(), setting(Param::FilterCutoff, 300.0)).unwrap();
    retype(&path, "</PARAMETERS>", "<!-- for the bridge --></PARAMETERS>");
    retype(&path, "<PARAMETERS", "<PARAMETERS moondustTags=\"mine\"");
    for hz in [200.0, 100.0] {
        let undone = home.library.undo("A", "test").unwrap().after;
        assert_eq!((undone.patch[Param::FilterCutoff], undone.tags.concat()), (hz, "mine".into()));
        assert!((undone.patch[Param::FilterResonance] - 0.7).abs() < 1e-6);
        assert!(fs::read_to_string(&path).unwrap().contains("for the bridge"));
    }
    assert_refused(home.library.undo("A", "test"), "no earlier version");
}

#[test]
fn a_value_typed_over_the_edits_own_stops_undo_but_not_restore() {
    let home = Home::new();
    home.write("A.sdpreset", &with_cutoff(100.0));
    set_cutoff(&home.library, "A", 200.0).unwrap();
    let path = home.write("A.sdpreset", &with_cutoff(777.0));
    assert_refused(
        home.library.undo("A", "test"),
        "both changed filterCutoff; to go back all the same, restore version 1",
    );
    assert_eq!(fs::read_to_string(path).unwrap(), with_cutoff(777.0));
    home.library.restore("A", VersionId::Number(1), "test").unwrap();
    assert_eq!(home.cutoff("A"), 100.0);
    home.library.undo("A", "test").unwrap();
    assert_eq!(home.cutoff("A"), 777.0);
}

#[test]
fn what_was_typed_among_edits_too_old_to_keep_is_not_lost_either() {
    let home = Home::new();
    let path = home.write("A.sdpreset", &with_cutoff(100.0));
    set_cutoff(&home.library, "A", 101.0).unwrap();
    retype(&path, "</PARAMETERS>", "<!-- typed --></PARAMETERS>");
    (102..135).for_each(|hz| drop(set_cutoff(&home.library, "A", hz as f32).unwrap()));
    let undos = std::iter::from_fn(|| home.library.undo("A", "test").ok()).count();
    assert_eq!((undos, home.cutoff("A")), (30, 104.0));
    assert!(fs::read_to_string(path).unwrap().contains("typed"));
}

#[test]
fn a_check_sees_the_outcome_and_can_refuse_it() {
    let home = Home::new();
    home.write("A.sdpreset", &with_cutoff(100.0));
    set_cutoff(&home.library, "A", 200.0).unwrap();
    let refuse = |now: &moondust_presets::Preset, then: &moondust_presets::Preset| {
        assert_eq!([now, then].map(|preset| preset.patch[Param::FilterCutoff]), [200.0, 100.0]);
        Err(Error::NoHome)
    };
    assert_refused(home.library.undo_if("A", "test", refuse), "home folder");
    assert_refused(home.library.restore_if("A", VersionId::Original, "test", refuse), "home folder");
    assert_eq!((home.cutoff("A"), home.library.history("A").unwrap().1.versions.len()), (200.0, 1));
}

#[test]
fn typed_lines_of_a_song_are_kept_or_stop_the_undo() {
    let home = Home::new();
    let kind = FileKind { noun: "song", extension: "toml", max_bytes: 1 << 20 };
    let folder = VersionedFolder::new(&home.folders, home.folders.songs(), kind);
    let locked = folder.lock().unwrap();
    let cases = [
        ("a\nB\nc\nd\ntyped\n", Ok("a\nb\nc\nd\ntyped\n")),
        ("a\r\nB\r\nc\r\ntyped", Ok("a\r\nb\r\nc\r\ntyped\r\n")),
        ("a\nB typed\nc\nd\n", Err("near line 2")),
    ];
    for (number, (typed, expected)) in cases.into_iter().enumerate() {
        let file = locked.create(&format!("Song {number}"), b"a\nb\nc\nd\n").unwrap();
        locked.replace(&file, b"a\nB\nc\nd\n", &EditNote::default()).unwrap();
        fs::write(&file.path, typed).unwrap();
        match expected {
            Ok(merged) => {
                locked.undo(&file, "", Ok).unwrap();
                assert_eq!(fs::read_to_string(&file.path).unwrap(), merged);
                assert_refused(locked.undo(&file, "", Ok), "no earlier version");
                locked.redo(&file, "").unwrap();
            }
            Err(cause) => assert_refused(locked.undo(&file, "", Ok), cause),
        }
        assert_eq!(fs::read_to_string(&file.path).unwrap(), typed);
    }
}

#[test]
fn the_last_step_is_known_while_the_file_sounds_as_it_left_it() {
    let home = Home::new();
    home.write("A.sdpreset", &with_cutoff(100.0));
    let last_step = || home.library.last_step(&home.library.find("A").unwrap()).unwrap();
    assert!(last_step().is_none() && !home.path().join("History").exists());
    set_cutoff(&home.library, "A", 200.0).unwrap();
    let (before, note) = last_step().unwrap();
    assert_eq!((before.patch[Param::FilterCutoff], note.text.as_str()), (100.0, "to 200"));
    home.write("A.sdpreset", &with_cutoff(300.0));
    assert!(last_step().is_none());
}
