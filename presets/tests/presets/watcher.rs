use std::fs;
use std::path::Path;
use std::sync::mpsc::{self, Receiver};

use moondust_engine::Param;
use moondust_presets::{EditNote, Preset, Watcher};

use crate::{Home, PATIENCE, set_cutoff, setting, with_cutoff};

type Moved = Vec<(Param, f32)>;

/// Follows a file as an instance does.
fn follow(path: &Path, known: &Preset) -> (Watcher, Receiver<Moved>) {
    let (sender, changes) = mpsc::channel();
    let mut known = known.clone();
    let watcher = Watcher::new(move |path| {
        if let Some(preset) = Preset::read(path).ok().filter(|preset| *preset != known) {
            let _ = sender.send(preset.values_to_follow(&known));
            known = preset;
        }
    });
    watcher.watch(path);
    (watcher, changes)
}

fn watch(path: &Path) -> (Watcher, Receiver<Moved>) {
    follow(path, &Preset::read(path).unwrap())
}

#[track_caller]
fn assert_next(changes: &Receiver<Moved>, expected: &[(Param, f32)]) {
    assert_eq!(changes.recv_timeout(PATIENCE).unwrap(), expected);
}

#[test]
fn saves_in_place_and_by_rename_reach_every_watcher() {
    let home = Home::new();
    let path = home.write("A.sdpreset", &with_cutoff(100.0));
    let watchers: Vec<_> = (0..130).map(|_| watch(&path)).collect();
    home.write("A.sdpreset", &with_cutoff(200.0));
    watchers.iter().for_each(|(_, changes)| assert_next(changes, &[(Param::FilterCutoff, 200.0)]));
    set_cutoff(&home.library, "A", 300.0).unwrap();
    watchers.iter().for_each(|(_, changes)| assert_next(changes, &[(Param::FilterCutoff, 300.0)]));
}

#[test]
fn a_half_written_file_or_a_vanished_folder_changes_nothing_until_the_file_is_whole_again() {
    let home = Home::new();
    let (_watcher, changes) = watch(&home.write("A.sdpreset", &with_cutoff(100.0)));
    home.write("A.sdpreset", with_cutoff(200.0).trim_end_matches("</PARAMETERS>"));
    fs::remove_dir_all(home.library.folder()).unwrap();
    fs::create_dir(home.library.folder()).unwrap();
    home.write("A.sdpreset", &with_cutoff(3000.0));
    assert_next(&changes, &[(Param::FilterCutoff, 3000.0)]);
}

#[test]
fn a_save_for_an_instance_moves_nobody_but_later_edits_by_hand_do() {
    let home = Home::new();
    let path = home.write("A.sdpreset", &with_cutoff(100.0));
    let (_watcher, changes) = watch(&path);
    home.library.edit_for_instance("A", &EditNote::default(), setting(Param::FilterCutoff, 260.0)).unwrap();
    assert_next(&changes, &[]);
    for (from, to) in [(260.0, 500.0), (500.0, 260.0)] {
        let [from_text, to_text] = [from, to].map(|hz: f32| format!("\"filterCutoff\" value=\"{hz:?}\""));
        fs::write(&path, fs::read_to_string(&path).unwrap().replace(&from_text, &to_text)).unwrap();
        assert_next(&changes, &[(Param::FilterCutoff, to)]);
    }
}

#[test]
fn of_several_saves_seen_as_one_only_those_for_everybody_are_followed() {
    let home = Home::new();
    let path = home.write("A.sdpreset", &with_cutoff(100.0));
    let (known, note) = (Preset::read(&path).unwrap(), EditNote::default());
    home.library.edit_for_instance("A", &note, setting(Param::Osc1Pan, 1.0)).unwrap();
    set_cutoff(&home.library, "A", 300.0).unwrap();
    home.library.edit_for_instance("A", &note, setting(Param::Osc2Pan, 1.0)).unwrap();
    let (_watcher, changes) = follow(&path, &known);
    assert_next(&changes, &[(Param::FilterCutoff, 300.0)]);
}

#[test]
fn going_back_to_a_version_saved_for_an_instance_moves_everybody() {
    let home = Home::new();
    let path = home.write("A.sdpreset", &with_cutoff(100.0));
    home.library.edit_for_instance("A", &EditNote::default(), setting(Param::FilterCutoff, 260.0)).unwrap();
    set_cutoff(&home.library, "A", 300.0).unwrap();
    let (_watcher, changes) = watch(&path);
    home.library.undo("A", "test").unwrap();
    assert_next(&changes, &[(Param::FilterCutoff, 260.0)]);
}

#[test]
fn a_panic_in_one_callback_spares_the_others_and_dropping_frees_the_callback() {
    let home = Home::new();
    let path = home.write("A.sdpreset", &with_cutoff(100.0));
    let faulty = Watcher::new(|_| panic!("on purpose"));
    faulty.watch(&path);
    let (watcher, changes) = watch(&path);
    set_cutoff(&home.library, "A", 300.0).unwrap();
    assert_next(&changes, &[(Param::FilterCutoff, 300.0)]);
    drop(watcher);
    assert_eq!(changes.try_recv(), Err(mpsc::TryRecvError::Disconnected));
}
