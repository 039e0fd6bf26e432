use std::fs;
use std::path::Path;

use moondust_presets::{Library, Origin, Preset, Settings};

use crate::{Home, assert_refused, files_under, set_cutoff, with_cutoff};

fn configure_space_dust(home: &Home, folder: &Path) {
    let data = &home.folders.space_dust_data()[0];
    let folder = folder.display().to_string().replace('&', "&amp;");
    fs::create_dir_all(data).unwrap();
    fs::write(data.join("config.xml"), format!("<?xml version='1.0'?><SpaceDustConfig presetFolder=\"{folder}\"/>"))
        .unwrap();
}

#[test]
fn space_dusts_folder_is_used_if_it_exists_and_remembered_once_written_to() {
    let (home, drive) = (Home::new(), tempfile::tempdir().unwrap());
    let theirs = drive.path().join("R&B sounds");
    configure_space_dust(&home, &theirs);
    assert_eq!(Library::open(&home.folders).folder(), home.path().join("Presets"));
    fs::create_dir(&theirs).unwrap();
    Library::open(&home.folders).create("A", &Preset::default()).unwrap();
    configure_space_dust(&home, drive.path());
    assert_eq!(Library::open(&home.folders).folder(), theirs);
    home.folders.choose_presets(None).unwrap();
    assert_eq!(Library::open(&home.folders).folder(), drive.path());
}

#[test]
fn a_chosen_folder_that_vanishes_is_reported_and_not_made_again() {
    let (home, drive) = (Home::new(), tempfile::tempdir().unwrap());
    home.folders.choose_presets(Some(drive.path())).unwrap();
    fs::remove_dir(drive.path()).unwrap();
    let library = Library::open(&home.folders);
    assert!(library.list().problem.unwrap().to_string().contains("is missing"));
    assert_eq!(library.find("Halo Pad").unwrap().origin, Origin::Factory);
    assert_refused(library.create("A", &Preset::default()), "is missing");
    assert_refused(home.folders.choose_presets(Some(drive.path())), "cannot use");
    assert!(!drive.path().exists());
}

#[test]
fn settings_keep_unknown_keys_and_never_overwrite_what_they_cannot_read() {
    let home = Home::new();
    let (settings, path) = (Settings::new(&home.folders), home.path().join("settings.json"));
    assert_eq!(settings.get::<u32>("scale").unwrap(), None);
    fs::write(&path, "\u{feff}{\"later\": [1]}\r\n").unwrap();
    settings.set("scale", &150).unwrap();
    assert_eq!((settings.get("scale").unwrap(), settings.get("later").unwrap()), (Some(150), Some([1])));
    for (content, cause) in [("{\"version\": 2}", "newer Moondust"), ("{\n\"scale\": ", "settings.json, line 2")] {
        fs::write(&path, content).unwrap();
        assert_refused(settings.set("scale", &100), cause);
        assert_eq!(fs::read_to_string(&path).unwrap(), content);
        assert!(Library::open(&home.folders).list().problem.is_some());
    }
}

#[test]
fn with_damaged_settings_no_folder_is_guessed() {
    let (home, drive) = (Home::new(), tempfile::tempdir().unwrap());
    let decoy = home.write("A.sdpreset", &with_cutoff(100.0));
    home.folders.choose_presets(Some(drive.path())).unwrap();
    for damage in ["{\"presetFolder\": \"x\",}", "{\"presetFolder\": 7}", "[]", "\0\0\0x", "{\"version\": 9}"] {
        fs::write(home.path().join("settings.json"), damage).unwrap();
        let library = Library::open(&home.folders);
        assert_refused(library.check(), "settings.json");
        assert_refused(library.create("B", &Preset::default()), "settings.json");
        assert_refused(library.load("A"), "settings.json");
        assert_refused(set_cutoff(&library, "A", 200.0), "settings.json");
        assert_refused(library.deleted(), "settings.json");
        let listing = library.list();
        assert!(listing.problem.unwrap().to_string().contains("settings.json"));
        assert!(listing.entries.iter().all(|entry| entry.origin == Origin::Factory));
        assert_eq!(library.find("Halo Pad").unwrap().origin, Origin::Factory);
    }
    assert_eq!(files_under(&home.path().join("Presets")), [decoy.as_path()]);
    assert_eq!(fs::read_to_string(decoy).unwrap(), with_cutoff(100.0));
}
