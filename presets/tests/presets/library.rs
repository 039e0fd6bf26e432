use std::fs;

use moondust_engine::Param;
use moondust_presets::{EditNote, Entry, Error, Origin, Preset};

use crate::{Home, assert_refused, set_cutoff, with_cutoff};

#[test]
fn names_match_whatever_their_case_accents_or_ending() {
    let home = Home::new();
    home.write("Cafe\u{301} Keys.SDPRESET", &with_cutoff(500.0));
    for name in ["Café Keys", " CAFÉ keys ", "cafe\u{301} keys.sdpreset", "Café Keys.SdPreset"] {
        assert_eq!(home.cutoff(name), 500.0, "{name}");
    }
    set_cutoff(&home.library, "café keys", 600.0).unwrap();
    assert_eq!(home.user_names().len(), 1, "the edit made a second file");
    assert_refused(home.library.find("Cafe Kys"), "did you mean");
    assert_refused(home.library.find("../Cafe Keys"), "outside the folder");
}

#[test]
#[cfg(target_os = "linux")]
fn names_that_differ_only_in_case_need_their_exact_spelling() {
    let home = Home::new();
    home.write("Pad.sdpreset", &with_cutoff(100.0));
    home.write("PAD.sdpreset", &with_cutoff(200.0));
    assert_eq!((home.cutoff("Pad"), home.cutoff("PAD.sdpreset")), (100.0, 200.0));
    assert_refused(home.library.find("pad"), r#""PAD.sdpreset" or "Pad.sdpreset""#);
    set_cutoff(&home.library, "Pad", 150.0).unwrap();
    assert!(home.library.history("PAD").unwrap().1.versions.is_empty());
}

#[test]
fn only_presets_are_listed_and_a_damaged_one_is_never_overwritten() {
    let home = Home::new();
    for file_name in ["b.sdpreset", "._b.sdpreset", "notes.txt", ".b.sdpreset.x8Yq2z", "C.sdpreset"] {
        home.write(file_name, &with_cutoff(100.0));
    }
    fs::create_dir(home.library.folder().join("Folder.sdpreset")).unwrap();
    let damaged = home.write("A.sdpreset", "<PARAMETERS>\n<PAR");
    assert_eq!(home.user_names(), ["A", "b", "C"]);
    assert_refused(set_cutoff(&home.library, "a", 500.0), "A.sdpreset, line 2");
    assert_refused(home.library.create("a", &Preset::default()), "already exists");
    assert_refused(home.library.create("Folder", &Preset::default()), "already exists");
    assert_eq!(fs::read_to_string(damaged).unwrap(), "<PARAMETERS>\n<PAR");
}

#[test]
fn built_in_sounds_are_read_only_and_a_users_file_hides_one() {
    let home = Home::new();
    assert_eq!(home.library.find("halo pad").unwrap().origin, Origin::Factory);
    for name in ["Halo Pad", "init"] {
        assert_refused(set_cutoff(&home.library, name, 500.0), "built in");
        assert_refused(home.library.delete(name), "built in");
        assert_refused(home.library.create(name, &Preset::default()), "already exists");
    }
    home.write("halo pad.sdpreset", &with_cutoff(123.0));
    home.write("Init.sdpreset", &with_cutoff(456.0));
    assert_eq!((home.cutoff("Halo Pad"), home.cutoff("Init.sdpreset")), (123.0, 456.0));
    assert_eq!(home.library.find("Init").unwrap(), Entry::init());
    assert!(home.library.list().entries.iter().all(|entry| entry.name != "Halo Pad"));
}

#[test]
fn a_failed_or_empty_edit_leaves_no_trace() {
    let home = Home::new();
    let path = home.write("A.sdpreset", &with_cutoff(500.0));
    set_cutoff(&home.library, "A", 500.0).unwrap();
    let failed = home.library.edit("A", &EditNote::default(), |preset| {
        preset.set(Param::FilterCutoff, 900.0);
        Err::<(), _>(Error::NoHome)
    });
    assert!(failed.is_err());
    assert_eq!(fs::read_to_string(path).unwrap(), with_cutoff(500.0));
    assert_eq!(home.library.history("A").unwrap().1.original, None);
}

#[test]
fn a_read_only_file_is_refused_and_gains_no_version() {
    let home = Home::new();
    let path = home.write("A.sdpreset", &with_cutoff(500.0));
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert_refused(set_cutoff(&home.library, "A", 900.0), "read-only");
    assert_eq!(home.cutoff("A"), 500.0);
    assert!(home.library.history("A").unwrap().1.versions.is_empty());
}

#[test]
#[cfg(unix)]
fn links_are_followed_and_kept() {
    let home = Home::new();
    let target = home.path().join("elsewhere.xml");
    fs::write(&target, with_cutoff(500.0)).unwrap();
    std::os::unix::fs::symlink(&target, home.library.folder().join("A.sdpreset")).unwrap();
    std::os::unix::fs::symlink(home.library.folder(), home.path().join("alias")).unwrap();
    set_cutoff(&moondust_presets::Library::at(&home.folders, home.path().join("alias")), "A", 900.0).unwrap();
    assert_eq!(Preset::read(&target).unwrap().patch[Param::FilterCutoff], 900.0);
    assert_eq!(home.library.history("A").unwrap().1.versions.len(), 1);
}

#[test]
fn renaming_takes_the_history_along_and_never_overwrites() {
    let home = Home::new();
    home.library.create("Old", &Preset::default()).unwrap();
    home.library.create("Taken", &Preset::default()).unwrap();
    set_cutoff(&home.library, "Old", 900.0).unwrap();
    assert_refused(home.library.rename("Old", "taken"), "already exists");
    assert_refused(home.library.rename("Old", "a/b"), "outside the folder");
    home.library.rename("old", "New & 'Odd'").unwrap();
    home.library.rename("new & 'odd'", "NEW & 'ODD'").unwrap();
    assert_eq!(home.user_names(), ["NEW & 'ODD'", "Taken"]);
    let undone = home.library.undo("NEW & 'ODD'", "test").unwrap();
    assert_eq!((undone.before.recorded_name(), undone.after.recorded_name()), ("NEW & 'ODD'", "NEW & 'ODD'"));
    assert_eq!(undone.after.patch[Param::FilterCutoff], 8000.0);
}

#[test]
fn deleted_presets_come_back_newest_first_with_their_history() {
    let home = Home::new();
    for hz in [100.0, 200.0] {
        home.library.create("A", &Preset::default()).unwrap();
        assert_eq!(home.library.history("A").unwrap().1.original, None);
        set_cutoff(&home.library, "A", hz).unwrap();
        home.library.delete("a").unwrap();
    }
    assert_eq!((home.user_names().len(), home.library.deleted().unwrap().len()), (0, 2));
    home.library.undelete("a", None).unwrap();
    assert_refused(home.library.undelete("A", None), "already exists");
    home.library.undelete("A", Some("B")).unwrap();
    assert_eq!((home.cutoff("A"), home.cutoff("B")), (200.0, 100.0));
    assert_eq!(home.library.history("B").unwrap().1.versions[0].note.text, "to 100");
    assert_refused(home.library.undelete("A", None), "no deleted file");
}
