//! Modulation routes as lines, and finding the parameters that Space Dust lacks.

use moondust_test_rig::{Client, Home, assert_says, json};

use crate::{BRIGHT, current_settings, with_bright_loaded};

const WHEEL: &str = "Wheel -> filterCutoff -2 oct";
const VIBRATO: &str = "Voice LFO 1 -> pitch 0.3 st via Pressure";

#[test]
fn routes_are_added_changed_and_removed_as_lines() {
    let (_home, mut client) = with_bright_loaded();
    let added = client.ok("adjust_current_sound", json!({"routes": [WHEEL, VIBRATO]}));
    assert_says(&added, &[&format!("route added: {WHEEL}"), VIBRATO, "Space Dust will not play", "2 routes"]);
    let changed = client.ok("adjust_current_sound", json!({"routes": "mod wheel -> cutoff -1 oct"}));
    assert_says(&changed, &["route changed: Wheel -> filterCutoff -1 oct (was -2 oct)"]);
    let removed = client.ok("adjust_preset", json!({"preset": "Bright", "routes": ["Wheel -> filterCutoff 0"]}));
    assert_says(&removed, &["route removed: Wheel"]);

    let stored = client.ok("read_preset", json!({"preset": "Bright"}));
    let compared = client.ok("compare_presets", json!({"first": "Init", "second": "Bright"}));
    assert_says(&compared, &[VIBRATO]);
    for reply in [stored, client.ok("get_status", json!({}))] {
        assert!(reply.contains(VIBRATO) && !reply.contains("route2"), "{reply}");
    }
}

#[test]
fn a_bad_route_changes_nothing() {
    let (_home, mut client) = with_bright_loaded();
    let many: Vec<_> = ["Macro 1", "Macro 2", "Macro 3", "Macro 4", "Key", "Random"]
        .iter()
        .flat_map(|source| ["pitch", "pan", "osc1Detune"].map(|target| format!("{source} -> {target} 1%")))
        .collect();
    for (routes, cause) in [
        (json!([WHEEL, "Weel -> pitch 1 st"]), "Did you mean Wheel"),
        (json!(["Wheel -> filterCutof 1 oct"]), "Did you mean filterCutoff"),
        (json!(many), "all 16 routes are taken"),
    ] {
        let call = json!({"changes": {"filterCutoff": 5000}, "routes": routes});
        assert_says(&client.refused("adjust_current_sound", call), &[cause, "Nothing changed"]);
    }
    let settings = current_settings(&mut client);
    assert!(settings.contains("filterCutoff: 6 kHz") && !settings.contains("->"), "{settings}");
}

#[test]
fn the_command_takes_and_prints_routes() {
    let home = Home::new();
    home.write_preset("Bright", &BRIGHT);
    assert_says(
        &home.ok(&["presets", "edit", "Bright", "--route", WHEEL]),
        &["route added", "Space Dust will not play"],
    );
    assert_says(&home.ok(&["presets", "show", "Bright"]), &[WHEEL]);
    assert_eq!(home.json(&["presets", "show", "Bright"])["routes"], json!([WHEEL]));
    assert_says(&home.refused(&["render", "Bright", "--out", "a.wav", "--route", "Wheel pitch"]), &["has no arrow"]);
}

#[test]
fn parameters_are_found_by_the_names_that_musicians_use() {
    let home = Home::new();
    let mut client = Client::start(&home);
    for (query, found) in [
        ("supersaw", "osc1UnisonVoices"),
        ("PWM", "osc1PulseWidth"),
        ("aftertouch", "Sources: Velocity"),
        ("24 dB", "filterModel"),
        ("mod wheel", "SOURCE -> TARGET"),
        ("routes", "Targets: pitch"),
    ] {
        assert_says(&client.ok("list_parameters", json!({"query": query})), &[found]);
    }
}

#[test]
fn a_macros_name_is_kept_in_the_preset_and_undone_with_its_step() {
    let (home, mut client) = with_bright_loaded();
    let growl = json!({"routes": ["Macro 2 -> filterResonance 20%"], "macro_names": {"macro2": "Growl & <co>"}});
    assert_says(&client.ok("adjust_current_sound", growl), &["macro2 is \"Growl & <co>\""]);
    assert_eq!(home.json(&["presets", "show", "Bright"])["macro_names"], json!(["", "Growl & <co>", "", ""]));
    client.ok("undo_current_sound", json!({}));
    assert!(!current_settings(&mut client).contains("Growl"));

    home.ok(&["presets", "edit", "Bright", "--macro-name", "4=Air"]);
    assert_says(&client.ok("read_preset", json!({"preset": "Bright"})), &["macro4 is \"Air\""]);
    assert_says(
        &client.refused("adjust_current_sound", json!({"macro_names": {"macro5": "X"}})),
        &["macro1 to macro4"],
    );
}
