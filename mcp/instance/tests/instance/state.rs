//! The state that a DAW keeps.

use moondust_engine::Param;
use moondust_instance::{Author, Connection, Options, Saving};
use moondust_test_rig::{Home, Value, json};

use crate::{CUTOFF, HostLog, RESONANCE, edit, plugin, plugin_with_lead};

const VERSION_1: &[u8] = include_bytes!("../fixtures/state-1.json");

#[test]
fn a_project_reopens_as_saved_whatever_became_of_its_preset() {
    let home = Home::new();
    let saved = plugin_with_lead(&home);
    saved.apply(edit(&Param::ALL.map(|param| (param, param.from_knob(0.617))))).unwrap();
    saved.set_options(Options { name: "Hook <1>".into(), refuse_outside_edits: false, always_mpe: true });
    saved.set_editor_settings("{\"page\":2}".into());
    let state = saved.state();

    home.write_preset("Lead", &[("filterCutoff", 100.0)]);
    for home in [&home, &Home::new()] {
        let reopened = plugin(home);
        let _running = reopened.start();
        let host = HostLog::of(&reopened);
        reopened.restore(&state).unwrap();
        assert_eq!(Connection::local(reopened.clone()).read().unwrap().patch, saved.patch());
        assert_eq!(reopened.state(), state);
        assert!(host.lines().is_empty(), "opening a project is no edit: {:?}", host.lines());
        assert!(reopened.undo(Author::Editor).is_err());
    }
}

#[test]
fn the_first_format_opens_and_finds_its_preset_on_another_computer() {
    let home = Home::new();
    home.write_preset("Lead", &[]);
    let instance = plugin(&home);
    instance.restore(VERSION_1).unwrap();
    assert_eq!((instance.value(CUTOFF), instance.value(Param::Osc1Waveform)), (1_234.0, 3.0));
    assert_eq!(instance.options(), Options { name: "Hook".into(), refuse_outside_edits: false, always_mpe: true });
    assert_eq!((instance.controller_of(CUTOFF), instance.editor_settings().as_str()), (Some(74), "{\"page\":2}"));
    assert_eq!(
        instance.apply(edit(&[(RESONANCE, 0.5)]).with_save(true)).unwrap().saving,
        Saving::Preset("Lead".into())
    );
}

#[test]
fn the_second_format_opens_with_its_route_its_macros_names_and_its_scale() {
    let instance = plugin(&Home::new());
    instance.restore(include_bytes!("../fixtures/state-2.json")).unwrap();
    let patch = instance.patch();
    assert_eq!(
        patch.routes().map(|(_, route)| patch.show_route(route)).collect::<Vec<_>>(),
        ["Macro 2 -> pitch 12 st"]
    );
    assert_eq!((instance.macro_names()[1].as_str(), instance.controller_of(Param::Macro2)), ("Rise", Some(21)));
    assert_eq!(instance.scale().unwrap().name(), "Five equal steps");

    instance.restore(VERSION_1).unwrap();
    assert_eq!((instance.patch().routes().count(), instance.scale()), (0, None));
    assert!(instance.macro_names().iter().all(String::is_empty));
}

#[test]
fn a_later_versions_route_is_named_and_kept_until_its_slot_is_used() {
    let instance = plugin(&Home::new());
    let resaved = || serde_json::from_slice::<Value>(&instance.state()).unwrap()["values"]["route3Source"].clone();
    instance.restore(json!({"version": 2, "values": {"route3Source": 99}}).to_string().as_bytes()).unwrap();
    assert!(instance.status().problems[0].contains("route3Source"));
    assert_eq!((instance.value(Param::Route3Source), resaved()), (0.0, json!(99.0)));
    instance.apply(edit(&[(Param::Route3Source, 1.0)])).unwrap();
    assert_eq!(resaved(), json!(1.0));
}

#[test]
fn damaged_state_changes_nothing() {
    let instance = plugin_with_lead(&Home::new());
    let before = instance.state();
    let noise: Vec<u8> = (0..4_096_u32).map(|index| (index.wrapping_mul(2_654_435_761) >> 24) as u8).collect();
    let (nested, huge) = (b"{\"version\":1,\"x\":".repeat(50_000), vec![b' '; 5 << 20]);
    let bad_scale = br#"{"version": 2, "values": {}, "scale": {"scl": "A scale\n2\nhalf"}}"#;
    let others: [&[u8]; 7] = [bad_scale, &noise, &nested, &huge, b"{}", b"{\"version\":1}", b"[1]"];
    for bytes in (0..VERSION_1.trim_ascii_end().len()).map(|length| &VERSION_1[..length]).chain(others) {
        assert!(instance.restore(bytes).unwrap_err().to_string().contains("saved state"));
    }
    assert_eq!(instance.state(), before);
}

#[test]
fn what_a_later_version_saved_is_not_lost() {
    let instance = plugin(&Home::new());
    let extended = json!({"version": 1, "values": {"filterCutoff": 500, "osc9Level": 0.5}, "macros": [1, 2]});
    instance.restore(extended.to_string().as_bytes()).unwrap();
    let resaved: Value = serde_json::from_slice(&instance.state()).unwrap();
    assert_eq!((&resaved["values"]["osc9Level"], &resaved["macros"]), (&json!(0.5), &json!([1, 2])));

    let too_new = br#"{"version": 3, "sound": "of another shape"}"#;
    assert!(instance.restore(too_new).unwrap_err().to_string().contains("newer"));
    assert_eq!((instance.value(CUTOFF), instance.state()), (500.0, too_new.to_vec()));
    assert!(instance.status().problems[0].contains("newer"));
}
