//! The macros' names.

use std::fs;

use moondust_engine::Param;
use moondust_instance::{Connection, Instance};
use moondust_presets::Preset;
use moondust_test_rig::Home;

use crate::{HostLog, assistant, edit, plugin, plugin_with_lead};

fn second_name(instance: &Instance) -> String {
    instance.macro_names()[1].clone()
}

#[test]
fn a_name_is_set_saved_and_undone_in_one_step_with_its_values() {
    let home = Home::new();
    let instance = plugin_with_lead(&home);
    let stored = || Preset::read(&home.preset_path("Lead")).unwrap().macro_names[1].clone();
    let host = HostLog::of(&instance);
    let named = edit(&[(Param::Macro2, 50.0)]).with_save(true);
    Connection::local(instance.clone()).apply_with_macro_names(named, &[(1, " Grit & <bite> ".into())]).unwrap();
    assert_eq!([second_name(&instance), stored()], ["Grit & <bite>"; 2]);
    assert!(!instance.status().unsaved && host.lines().contains(&"State".into()));

    instance.undo(assistant()).unwrap();
    assert_eq!(([second_name(&instance), stored()], instance.value(Param::Macro2)), (Default::default(), 0.0));
    instance.redo(assistant()).unwrap();
    assert_eq!([second_name(&instance), stored()], ["Grit & <bite>"; 2]);
}

#[test]
fn names_go_with_their_preset_through_saving_loading_and_edits_of_its_file() {
    let home = Home::new();
    let instance = plugin_with_lead(&home);
    instance.apply_with_macro_names(edit(&[]), &[(1, "Grit".into())]).unwrap();
    assert!(instance.status().unsaved);
    for name in [None, Some("Copy")] {
        instance.save(name, false, assistant(), "").unwrap();
        assert!(!instance.status().unsaved);
    }
    instance.load("Init", assistant()).unwrap();
    assert_eq!(second_name(&instance), "");
    instance.undo(assistant()).unwrap();
    assert_eq!(second_name(&instance), "Grit");

    let path = home.preset_path("Copy");
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("Grit", "Gravel")).unwrap();
    assert_eq!(Connection::local(instance).macro_names().unwrap()[1], "Gravel");
}

#[test]
fn a_bad_name_stops_the_whole_edit() {
    let instance = plugin(&Home::new());
    for name in [(4, "Fifth".into()), (0, "two\nlines".into()), (0, "x".repeat(41))] {
        let error = instance.apply_with_macro_names(edit(&[(Param::Macro1, 50.0)]), &[name]).unwrap_err();
        assert!(error.to_string().contains("macro"), "{error}");
    }
    assert_eq!(instance.next_undo(), None);
}
