use std::fs;

use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use moondust_engine::Param::*;
use moondust_instance::Author;
use moondust_presets::factory_names;

use super::EditorRig;
use crate::pages::Page;

impl EditorRig {
    fn loaded(&self) -> String {
        self.instance.status().preset.name
    }

    fn browse_to(&mut self, name: &str) {
        self.go_to(Page::Presets);
        self.wait_until(name, |rig| rig.listed().contains(&name.into()));
        self.click(&format!("Load {name}"));
    }

    fn listed(&self) -> Vec<String> {
        let labels = self.harness.query_all_by_label_contains("Load ").filter_map(|node| node.accesskit_node().label());
        labels.filter_map(|label| Some(label.strip_prefix("Load ")?.to_owned())).collect()
    }
}

#[test]
fn a_sound_is_saved_changed_saved_again_and_restored_from_its_history() {
    let mut rig = EditorRig::new();
    rig.click("Save");
    rig.enter("Tom & <Jerry's>");
    assert!(rig.shows("cannot be used as a name"));
    rig.enter("Mine");
    assert_eq!((rig.loaded(), rig.home.preset_value("Mine", "filterCutoff")), ("Mine".into(), Some(8000.0)));

    rig.drag("Filter Cutoff", vec2(0.0, 60.0));
    assert!(rig.shows("Preset: Mine, unsaved"));
    rig.click("Save");
    assert!(!rig.shows("unsaved"));
    assert_eq!(rig.home.preset_value("Mine", "filterCutoff"), Some(rig.value(FilterCutoff)));

    rig.go_to(Page::Presets);
    rig.wait_for("Restore version original");
    rig.click("Restore version original");
    assert_eq!((rig.value(FilterCutoff), rig.home.preset_value("Mine", "filterCutoff")), (8000.0, Some(8000.0)));
}

#[test]
fn saving_over_another_preset_asks_first() {
    let mut rig = EditorRig::new();
    rig.home.write_preset("Taken", &[("filterCutoff", 100.0)]);
    rig.click("Save as");
    rig.enter("taken");
    assert!(rig.shows("Taken exists already"));
    assert_eq!(rig.home.preset_value("Taken", "filterCutoff"), Some(100.0));
    rig.click("Replace it");
    assert_eq!(rig.home.preset_value("Taken", "filterCutoff"), Some(8000.0));
}

#[test]
fn a_preset_is_renamed_described_deleted_and_brought_back() {
    let mut rig = EditorRig::new();
    rig.home.write_preset("Old", &[]);
    rig.browse_to("Old");
    rig.click("Rename");
    rig.enter("New");
    assert_eq!(rig.loaded(), "New");
    assert!(rig.home.preset_path("New").exists() && !rig.home.preset_path("Old").exists());

    rig.wait_for("Load New");
    rig.click("Describe");
    rig.enter("Zither, odd");
    rig.wait_for("zither · odd");

    rig.click("Delete");
    rig.click("Delete preset");
    assert!(!rig.home.preset_path("New").exists());
    rig.click("Show: Deleted");
    rig.wait_for("Bring back New");
    rig.click("Bring back New");
    assert!(rig.home.preset_path("New").exists());
}

#[test]
fn new_files_are_noticed_and_an_unreadable_one_is_explained_and_stepped_over() {
    let mut rig = EditorRig::new();
    rig.home.write_preset("A", &[]);
    rig.browse_to("A");
    fs::write(rig.home.preset_path("B"), "<PARAMETERS><PARAM").unwrap();
    rig.home.write_preset("C", &[]);
    rig.wait_until("the new files", |rig| rig.listed().contains(&"C".into()));
    rig.click("Load B");
    assert!(rig.shows("It cannot be read: ") && rig.shows("Dismiss"));
    assert_eq!(rig.loaded(), "A");

    rig.click("Next preset");
    assert_eq!(rig.loaded(), "C");
    rig.click("Previous preset");
    rig.click("Previous preset");
    assert_eq!(rig.loaded(), factory_names().last().unwrap());
}

#[test]
fn a_failed_save_is_told_and_the_sound_can_still_be_saved() {
    let mut rig = EditorRig::new();
    rig.home.write_preset("Gone", &[]);
    rig.instance.load("Gone", Author::Editor).unwrap();
    rig.click(SubOscOn.name());
    fs::write(rig.home.preset_path("Gone"), "<PARAMETERS><PARAM").unwrap();
    rig.click("Save");
    assert!(rig.shows("The sound was not saved: ") && rig.shows("Preset: Gone, unsaved"));

    fs::remove_file(rig.home.preset_path("Gone")).unwrap();
    rig.click("Save");
    rig.click("Save preset");
    assert_eq!(rig.home.preset_value("Gone", "subOscOn"), Some(1.0));
}

#[test]
fn names_tags_and_likeness_narrow_the_list() {
    let mut rig = EditorRig::new();
    rig.go_to(Page::Presets);
    rig.wait_for("Tag: bass");
    rig.click("Tag: bass");
    rig.wait_until("only basses", |rig| rig.shows("Load Crater Bass") && !rig.shows("Load Aurora Strings"));
    rig.click("Show: All");
    rig.click("Search presets");
    rig.write("dewdrop");
    rig.wait_until("one preset", |rig| rig.listed() == ["Dewdrop Pluck"]);

    rig.key(Modifiers::COMMAND, Key::A);
    rig.key(Modifiers::NONE, Key::Backspace);
    rig.instance.load("Starlight Bell", Author::Editor).unwrap();
    // The second time all is measured, so a full list replaces one that was scrolled to its end.
    for _ in 0..2 {
        rig.wait_until("the list by name", |rig| {
            rig.shows("Load Starlight Bell") && rig.listed().len() > 10 && rig.listed().is_sorted()
        });
        rig.click("Like this sound");
        rig.wait_until("the same sound first", |rig| {
            rig.listed().first().is_some_and(|name| name == "Starlight Bell") && !rig.listed().is_sorted()
        });
        rig.click("Like this sound");
    }
}

#[test]
fn another_folder_can_be_chosen() {
    let mut rig = EditorRig::new();
    let other = rig.home.presets().join("Live set");
    fs::create_dir(&other).unwrap();
    fs::rename(rig.home.write_preset("Encore", &[]), other.join("Encore.sdpreset")).unwrap();
    rig.go_to(Page::Presets);
    rig.click("Choose folder");
    rig.click("Open Live set");
    rig.click("Use this folder");
    rig.wait_for("Load Encore");
}

#[test]
fn a_favourite_is_marked_listed_renamed_and_unmarked() {
    let mut rig = EditorRig::new();
    rig.home.write_preset("Old", &[]);
    rig.browse_to("Old");
    rig.click("Favourite: Old");
    rig.click("Show: Favourites");
    rig.wait_until("the favourite alone", |rig| rig.listed() == ["Old"]);
    rig.click("Rename");
    rig.enter("New");
    rig.wait_until("its new name", |rig| rig.listed() == ["New"]);
    rig.click("Favourite: New");
    rig.wait_for("No preset here.");
}

#[test]
fn the_arrow_keys_load_the_neighbours_even_while_searching() {
    let mut rig = EditorRig::new();
    for name in ["Zither A", "Zither B"] {
        rig.home.write_preset(name, &[]);
    }
    rig.browse_to("Zither A");
    assert!(rig.harness.state().wanted_keys().unwrap().contains(&Key::ArrowDown));
    rig.key(Modifiers::NONE, Key::ArrowDown);
    assert_eq!(rig.loaded(), "Zither B");
    rig.click("Search presets");
    rig.write("zither");
    rig.wait_until("two presets", |rig| rig.listed().len() == 2);
    rig.key(Modifiers::NONE, Key::ArrowDown);
    assert_eq!(rig.loaded(), "Zither A");
}

#[test]
fn a_pack_in_a_subfolder_is_noticed_listed_loaded_and_saved_to() {
    let mut rig = EditorRig::new();
    fs::create_dir_all(rig.home.presets().join("Pack/Pads")).unwrap();
    rig.home.write_preset("Warm", &[]);
    rig.browse_to("Warm");
    rig.home.write_preset("Pack/Pads/Warm", &[("filterCutoff", 300.0)]);
    rig.wait_for("Folder: Pack/Pads");
    rig.click("Folder: Pack");
    rig.wait_until("the pack alone", |rig| rig.listed() == ["Pack/Pads/Warm"]);
    rig.click("Load Pack/Pads/Warm");
    assert_eq!(rig.value(FilterCutoff), 300.0);

    rig.go_to(Page::Voice);
    rig.click(SubOscOn.name());
    rig.click("Save");
    assert_eq!(["Pack/Pads/Warm", "Warm"].map(|name| rig.home.preset_value(name, "subOscOn")), [Some(1.0), None]);
}

#[test]
fn undo_and_redo_take_a_star_in_turn_with_the_sounds_steps() {
    let mut rig = EditorRig::new();
    rig.home.write_preset("Mine", &[]);
    let state = |rig: &EditorRig| {
        let is_starred = crate::favourites::read(rig.instance.folders()).contains("Mine");
        (rig.instance.status().preset.name == "Mine", is_starred, rig.value(moondust_engine::Param::Macro1) > 0.0)
    };
    rig.browse_to("Mine");
    rig.click("Favourite: Mine");
    rig.drag(moondust_engine::Param::Macro1.name(), egui::vec2(0.0, -40.0));
    let states = [(false, false, false), (true, false, false), (true, true, false), (true, true, true)];
    for earlier in states[..3].iter().rev() {
        rig.click("Undo");
        assert_eq!(state(&rig), *earlier);
    }
    for later in &states[1..] {
        rig.click("Redo");
        assert_eq!(state(&rig), *later);
    }
}
