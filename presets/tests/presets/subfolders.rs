//! Presets in subfolders, as packs are shipped.

use std::fs;
use std::path::PathBuf;

use moondust_engine::Param;
use moondust_presets::{EditNote, Library, Origin, Preset};

use crate::{Home, assert_refused, set_cutoff, setting, with_cutoff};

fn add(home: &Home, name: &str, hz: f32) -> PathBuf {
    fs::create_dir_all(home.library.folder().join(name).parent().unwrap()).unwrap();
    home.write(&format!("{name}.sdpreset"), &with_cutoff(hz))
}

#[test]
fn a_name_needs_its_folder_only_where_it_is_in_two() {
    let home = Home::new();
    let names = ["Top", "Moon/Basses/Deep", "Moon/Halo Pad", "Moon/Lead", "Moon/Top", "Sun/Lead"];
    for (name, hz) in names.into_iter().chain([".git/Hidden", "__MACOSX/Moon/Lead"]).zip(101..) {
        add(&home, name, hz as f32);
    }
    assert_eq!(home.user_names(), names);
    let cases =
        [("top", 101), ("deep", 102), ("basses/Deep.sdpreset", 102), ("Moon/Halo Pad", 103), ("moon\\lead", 104)];
    for (name, hz) in cases {
        assert_eq!(home.cutoff(name), hz as f32, "{name}");
    }
    assert_eq!(home.library.find("Halo Pad").unwrap().origin, Origin::Factory);
    assert_eq!(home.library.load_name_or_path("Sun/Lead").unwrap().0.short_name(), "Lead");
    assert_refused(home.library.find("Lead"), r#""Moon/Lead.sdpreset" or "Sun/Lead.sdpreset""#);
    assert_refused(home.library.find("Moon/Deap"), "did you mean \"Moon/Basses/Deep\"");
    assert_refused(home.library.find("Moon/../Top"), "outside the folder");
    assert_refused(home.library.load_name_or_path("elsewhere/Lead.sdpreset"), "cannot read");
}

#[test]
fn each_has_one_history_however_it_is_reached() {
    let home = Home::new();
    let path = add(&home, "Moon/Lead", 100.0);
    add(&home, "Sun/Lead", 900.0);
    assert_eq!(set_cutoff(&home.library, "Moon/Lead", 200.0).unwrap().entry, home.library.entry_at(&path).unwrap());
    set_cutoff(&Library::at(&home.folders, path.parent().unwrap()), "Lead", 300.0).unwrap();
    let entry = home.library.find("Moon/Lead").unwrap();
    home.library.edit_entry(&entry, &EditNote::default(), setting(Param::FilterCutoff, 400.0)).unwrap();
    assert_eq!(Preset::read(&path).unwrap().recorded_name(), "Lead");
    for hz in [300.0, 200.0, 100.0] {
        assert_eq!(home.library.undo("Moon/Lead", "test").unwrap().after.patch[Param::FilterCutoff], hz);
    }
    assert_refused(home.library.undo("Sun/Lead", "test"), "no earlier version");
}

#[test]
fn history_follows_a_move_between_folders_and_a_visit_to_the_trash() {
    let home = Home::new();
    add(&home, "Moon/Lead", 100.0);
    add(&home, "Sun/Taken", 900.0);
    set_cutoff(&home.library, "Lead", 200.0).unwrap();
    assert_eq!(home.library.rename("Lead", "Solo").unwrap().1.name, "Moon/Solo");
    assert_refused(home.library.rename("Solo", "sun/taken"), "already exists");
    assert_eq!(home.library.rename("Solo", "sun/Solo").unwrap().1.name, "Sun/Solo");
    home.library.delete("Solo").unwrap();
    fs::remove_dir_all(home.library.folder().join("Sun")).unwrap();
    assert_eq!(home.library.deleted().unwrap()[0].name, "Sun/Solo");
    assert_eq!(home.library.undelete("Solo", None).unwrap().name, "Sun/Solo");
    assert_eq!(home.library.undo("Solo", "test").unwrap().after.patch[Param::FilterCutoff], 100.0);

    assert_eq!(home.library.create("Moon/New", &Preset::default()).unwrap().name, "Moon/New");
    for name in ["Nowhere/New", "Moon/../../New", "/New", "Moon/.."] {
        assert_refused(home.library.create(name, &Preset::default()), "outside the folder");
    }
}

#[test]
#[cfg(unix)]
fn linked_folders_are_read_once_even_in_a_circle() {
    let (home, drive) = (Home::new(), tempfile::tempdir().unwrap());
    fs::write(drive.path().join("Far.sdpreset"), with_cutoff(100.0)).unwrap();
    std::os::unix::fs::symlink(drive.path(), home.library.folder().join("Drive")).unwrap();
    std::os::unix::fs::symlink(home.library.folder(), drive.path().join("Back")).unwrap();
    set_cutoff(&home.library, "Far", 200.0).unwrap();
    assert_eq!(home.user_names(), ["Drive/Far"]);
}
