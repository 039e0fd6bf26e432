//! The original Space Dust as the current sound, against a stand-in that behaves as it does.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, UNIX_EPOCH};

use moondust_test_rig::{Client, Home, json, wait_until};

use crate::{BRIGHT, assert_says, current_settings, cutoff};

type Values = BTreeMap<String, f32>;

/// Once a second it applies its preset's file if that has a new modification time, and publishes its values if any
/// has moved. It quits when dropped, leaving the published file behind.
struct StandIn {
    moves: Option<Sender<MusiciansMove>>,
    thread: Option<JoinHandle<()>>,
    published: PathBuf,
}

enum MusiciansMove {
    TurnKnob(String, f32),
    SaveAs(&'static str),
    /// Loads this preset just as the present one's file is next written.
    SwitchOnEdit(&'static str),
}

impl StandIn {
    fn playing(home: &Home, folder: &Path, mut name: &'static str) -> Self {
        let published = home.path().join("Space Dust/current.sdpreset");
        std::fs::create_dir_all(published.parent().unwrap()).unwrap();
        let (folder, current) = (folder.to_owned(), published.clone());
        let (moves, moves_made) = channel();
        let thread = std::thread::spawn(move || {
            let (mut values, mut last_published, mut last_modified) = (Values::new(), None, None);
            let (file, mut next_name) = (|name: &str| folder.join(format!("{name}.sdpreset")), None);
            loop {
                let modified = modified_second(&file(name));
                if last_modified != modified {
                    name = next_name.take().unwrap_or(name);
                    last_modified = modified_second(&file(name));
                    values.extend(read_values(&file(name)));
                }
                if last_published.replace(values.clone()).as_ref() != Some(&values) {
                    write_values(&current, name, &values);
                }
                match moves_made.recv_timeout(Duration::from_secs(1)) {
                    Ok(MusiciansMove::TurnKnob(id, value)) => drop(values.insert(id, value)),
                    Ok(MusiciansMove::SaveAs(new_name)) => {
                        name = new_name;
                        write_values(&file(name), name, &values);
                    }
                    Ok(MusiciansMove::SwitchOnEdit(new_name)) => next_name = Some(new_name),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return,
                }
            }
        });
        wait_until("the first publication", || published.metadata().is_ok_and(|file| file.len() > 0));
        StandIn { moves: Some(moves), thread: Some(thread), published }
    }

    fn value(&self, id: &str) -> Option<f32> {
        read_values(&self.published).get(id).copied()
    }

    fn make(&self, musicians_move: MusiciansMove) {
        self.moves.as_ref().unwrap().send(musicians_move).unwrap();
    }

    fn turn_knob(&self, id: &str, value: f32) {
        self.make(MusiciansMove::TurnKnob(id.into(), value));
        wait_until("the knob to be published", || self.value(id) == Some(value));
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        self.moves = None;
        self.thread.take().map(JoinHandle::join);
    }
}

/// The coarsest clock that a file system is likely to have.
fn modified_second(path: &Path) -> Option<u64> {
    Some(path.metadata().ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_secs())
}

fn read_values(path: &Path) -> Values {
    let value = |line: &str| match line.split('"').collect::<Vec<_>>()[..] {
        [_, id, " value=", value, _] => Some((id.to_owned(), value.parse().ok()?)),
        _ => None,
    };
    std::fs::read_to_string(path).unwrap_or_default().lines().filter_map(value).collect()
}

fn write_values(path: &Path, name: &str, values: &Values) {
    let list: Vec<_> = values.iter().map(|(id, &value)| (id.as_str(), value)).collect();
    std::fs::write(path, Home::preset_text(name, &list)).unwrap();
}

fn playing_bright() -> (Home, StandIn, Client) {
    let home = Home::new();
    home.write_preset("Bright", &BRIGHT);
    let space_dust = StandIn::playing(&home, &home.presets(), "Bright");
    let client = Client::start(&home);
    (home, space_dust, client)
}

#[test]
fn an_edit_is_confirmed_and_carries_unsaved_knob_moves() {
    let (home, space_dust, mut client) = playing_bright();
    space_dust.turn_knob("filterResonance", 0.5);
    assert_says(&current_settings(&mut client), &["original Space Dust", "unsaved changes", "filterResonance: 0.5"]);

    assert_says(&client.ok("adjust_current_sound", cutoff("*0.5")), &["6 kHz -> 3 kHz", "Space Dust confirmed"]);
    assert_says(&client.ok("adjust_current_sound", cutoff("*0.5")), &["3 kHz -> 1.5 kHz", "Space Dust confirmed"]);
    assert_eq!([space_dust.value("filterCutoff"), space_dust.value("filterResonance")], [Some(1_500.0), Some(0.5)]);
    assert_eq!(home.preset_value("Bright", "filterResonance"), Some(0.5));

    assert_says(&client.ok("undo_current_sound", json!({})), &["1.5 kHz -> 3 kHz", "Space Dust confirmed"]);
    assert_eq!([space_dust.value("filterCutoff"), space_dust.value("filterResonance")], [Some(3_000.0), Some(0.5)]);
}

#[test]
fn a_moved_knob_can_be_put_back_to_its_saved_value() {
    let home = Home::new();
    let mut client = Client::start(&home);
    client.ok("create_preset", json!({"name": "Whole", "changes": {"filterCutoff": 6000, "masterVolume": 0.3}}));
    let space_dust = StandIn::playing(&home, &home.presets(), "Whole");
    space_dust.turn_knob("filterCutoff", 900.0);
    assert_says(&client.ok("adjust_current_sound", cutoff("6000")), &["900 Hz -> 6 kHz", "Space Dust confirmed"]);
}

#[test]
fn after_it_has_quit_an_edit_is_unconfirmed_and_the_built_in_synth_takes_over() {
    let (home, space_dust, mut client) = playing_bright();
    drop(space_dust);
    assert_says(&client.ok("adjust_current_sound", cutoff("500")), &["Not confirmed", "probably quit"]);
    assert_eq!(home.preset_value("Bright", "filterCutoff"), Some(500.0));
    assert_says(&current_settings(&mut client), &["built-in synth"]);

    // What it published last has these very values, which must not pass for a confirmation.
    assert_says(&client.ok("undo_current_sound", json!({})), &["500 Hz -> 6 kHz", "Not confirmed"]);
    assert_eq!(home.preset_value("Bright", "filterCutoff"), Some(6_000.0));
    let relabel = json!({"preset": "Bright", "changes": {}, "tags": ["saw"]});
    assert_says(&client.ok("adjust_preset", relabel), &["No synth follows"]);

    let _again = StandIn::playing(&home, &home.presets(), "Bright");
    wait_until("Space Dust to be current again", || current_settings(&mut client).contains("original Space Dust"));
}

#[test]
fn values_published_before_the_preset_changed_are_not_carried_into_it() {
    let (home, space_dust, mut client) = playing_bright();
    space_dust.turn_knob("filterResonance", 0.5);
    let published = std::fs::File::options().write(true).open(&space_dust.published).unwrap();
    drop(space_dust);
    published.set_modified(UNIX_EPOCH + Duration::from_secs(1_000_000)).unwrap();
    home.write_preset("Bright", &[("filterResonance", 0.1)]);

    client.ok("adjust_current_sound", cutoff("500"));
    assert_eq!(home.preset_value("Bright", "filterResonance"), Some(0.1));
}

#[test]
fn an_edit_just_after_a_switch_is_taken_back_and_it_stays_the_current_sound() {
    let (home, space_dust, mut client) = playing_bright();
    let bright = std::fs::read(home.preset_path("Bright")).unwrap();
    home.write_preset("Other", &[("filterCutoff", 2_000.0)]);
    space_dust.make(MusiciansMove::SwitchOnEdit("Other"));
    assert_says(&client.refused("adjust_current_sound", cutoff("500")), &["\"Bright\"", "was taken back", "\"Other\""]);
    assert_eq!(std::fs::read(home.preset_path("Bright")).unwrap(), bright);
    assert_says(
        &client.ok("adjust_current_sound", cutoff("500")),
        &["\"Other\" on the original", "Space Dust confirmed"],
    );
}

#[test]
fn an_edit_after_its_save_as_is_taken_back() {
    let (home, space_dust, mut client) = playing_bright();
    let bright = std::fs::read(home.preset_path("Bright")).unwrap();
    space_dust.turn_knob("filterResonance", 0.5);
    space_dust.make(MusiciansMove::SaveAs("Mine"));
    wait_until("the new preset", || home.preset_path("Mine").exists());
    assert_says(
        &client.refused("adjust_current_sound", cutoff("500")),
        &["was taken back", "\"Mine\"", "move any knob"],
    );
    assert_eq!(std::fs::read(home.preset_path("Bright")).unwrap(), bright);
    assert_says(&current_settings(&mut client), &["original Space Dust"]);

    space_dust.turn_knob("filterResonance", 0.4);
    assert_says(
        &client.ok("adjust_current_sound", cutoff("500")),
        &["\"Mine\" on the original", "Space Dust confirmed"],
    );
}

#[test]
fn what_its_files_cannot_do_is_refused() {
    let (home, _space_dust, mut client) = playing_bright();
    let file = std::fs::read(home.preset_path("Bright")).unwrap();
    let unsaved = json!({"changes": {"filterCutoff": 500}, "save": false});
    assert_says(&client.refused("adjust_current_sound", unsaved), &["save=false", "Nothing changed"]);
    assert_says(&client.refused("adjust_current_sound", json!({"changes": {"polyphony": 4}})), &["no polyphony"]);
    assert_says(&client.refused("load_preset", json!({"preset": "Halo Pad"})), &["built-in"]);
    assert_eq!(std::fs::read(home.preset_path("Bright")).unwrap(), file);
}

#[test]
fn an_unsaved_sound_can_be_read_and_kept_but_not_changed() {
    let home = Home::new();
    let space_dust = StandIn::playing(&home, &home.presets(), "Init");
    space_dust.turn_knob("filterCutoff", 900.0);
    let mut client = Client::start(&home);
    assert_says(
        &client.refused("adjust_current_sound", cutoff("500")),
        &["unsaved sound", "save the sound in Space Dust, then move any knob"],
    );
    assert_eq!(std::fs::read_dir(home.presets()).unwrap().count(), 0);

    assert_says(&client.ok("save_current_sound", json!({"name": "Kept"})), &["stays on its unsaved sound"]);
    assert_eq!(home.preset_value("Kept", "filterCutoff"), Some(900.0));
}

#[test]
fn its_preset_folder_is_the_one_that_its_config_names() {
    let home = Home::new();
    let folder = home.path().join("Elsewhere");
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join("Far.sdpreset"), Home::preset_text("Far", &BRIGHT)).unwrap();
    let space_dust = StandIn::playing(&home, &folder, "Far");
    let config = format!("<SpaceDustConfig presetFolder=\"{}\"/>", folder.display());
    std::fs::write(space_dust.published.with_file_name("config.xml"), config).unwrap();

    assert_says(&Client::start(&home).ok("adjust_current_sound", cutoff("500")), &["Space Dust confirmed"]);
    assert_eq!(space_dust.value("filterCutoff"), Some(500.0));
}

#[test]
fn a_candidate_is_kept_and_undone_but_cannot_be_tried() {
    let (_home, space_dust, mut client) = playing_bright();
    assert_says(&client.ok("vary_sound", json!({"words": ["darker"], "count": 1})), &["cannot try"]);
    assert_says(&client.refused("vary_sound", json!({"pick": 1})), &["without keeping it"]);
    assert_says(&client.ok("vary_sound", json!({"pick": 1, "keep": true})), &["Space Dust confirmed"]);
    assert!(space_dust.value("filterCutoff") < Some(6_000.0));
    client.ok("undo_current_sound", json!({}));
    assert_eq!(space_dust.value("filterCutoff"), Some(6_000.0));
}
