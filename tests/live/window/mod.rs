//! The app's window, used with real clicks under Xvfb.

mod desktop;
mod layout;
mod screenshots;

use std::time::Duration;

use moondust_engine::Patch;
use moondust_test_rig::{Home, json, wait_until};

use desktop::Desktop;

#[test]
fn clicks_pick_a_preset_play_a_note_turn_a_knob_save_and_undo_and_then_the_window_rests() {
    let home = Home::new();
    home.write_preset("Mine", &[("filterCutoff", 500.0)]);
    let Some(mut desktop) = Desktop::start(home, "Init") else { return };

    desktop.open_page("Presets");
    wait_until("the preset to load", || {
        desktop.click("Load Mine");
        desktop.client.ok("get_status", json!({})).contains("loaded \"Mine\"")
    });

    desktop.open_page("Voice");
    desktop.wait_for_status("the sound card", |status| status.contains("Live level: silent"));
    wait_until("a note to sound", || {
        desktop.click("Keyboard");
        desktop.client.ok("get_status", json!({})).contains("Live level: peak")
    });

    desktop.point_at(desktop.find("Filter Cutoff").center());
    desktop.xdotool(&["mousedown", "1"]);
    desktop.xdotool(&["mousemove_relative", "--", "0", "-20"]);
    desktop.wait_for_status("the knob to turn", |status| status.contains("unsaved"));
    desktop.xdotool(&["mouseup", "1"]);
    desktop.wait_for_status("the drag to end", |status| status.contains("filterCutoff 500 Hz -> 1.1"));

    desktop.click("Save");
    wait_until("the file to be saved", || desktop.home.preset_value("Mine", "filterCutoff") > Some(1000.0));
    desktop.click("Undo");
    desktop.wait_for_status("the undo", |status| status.contains("undid a step"));
    assert!(desktop.client.ok("read_current_sound", json!({})).contains("500 Hz"));

    desktop.point_away();
    desktop.wait_until_asleep_for(Duration::from_secs(2));
    let knob = desktop.find("Filter Cutoff");
    let at_rest = desktop.colours_across(knob);
    desktop.client.ok("adjust_current_sound", json!({"changes": {"filterCutoff": "400 Hz"}}));
    wait_until("an assistant's edit to wake it", || desktop.colours_across(knob) != at_rest);
    assert!(desktop.app.quit());
    assert!(std::fs::read_to_string(desktop.home.file("app.json")).unwrap().contains(r#""filterCutoff": 400.0"#));
}

#[test]
fn real_input_makes_a_route_a_wish_a_macro_and_a_favourite_and_undoes_each() {
    let home = Home::new();
    home.write_preset("Mine", &[]);
    let Some(mut desktop) = Desktop::start(home, "Mine") else { return };
    let instance = desktop.instance();
    let sound = || (instance.read().unwrap().patch, instance.macro_names().unwrap());
    let has_route = |start: &str| {
        let patch = sound().0;
        patch.routes().any(|(_, route)| patch.show_route(route).starts_with(start))
    };
    let undo = |desktop: &Desktop| {
        desktop.click("Undo");
        wait_until("the undo", || sound() == Default::default());
    };
    desktop.open_page("Voice");

    desktop.drag_onto("Source: LFO 1", "Filter Cutoff");
    wait_until("the route", || has_route("LFO 1 -> filterCutoff"));
    undo(&desktop);

    desktop.enter("Wish", "a bit darker");
    wait_until("the wish", || sound().0 != Patch::default());
    assert!(instance.next_undo().unwrap().unwrap().note.to_lowercase().contains("darker"));
    undo(&desktop);

    desktop.enter("Wish", "darker on macro 3");
    wait_until("the macro", || has_route("Macro 3 -> ") && sound().1[2] == "Darker");
    undo(&desktop);

    desktop.open_page("Presets");
    desktop.wait_until_drawn("Load Mine");
    let is_starred = || std::fs::read_to_string(desktop.home.file("settings.json")).is_ok_and(|it| it.contains("Mine"));
    desktop.click("Favourite: Mine");
    wait_until("the star", is_starred);
    desktop.xdotool(&["key", "ctrl+z"]);
    wait_until("the star to go", || !is_starred());
    assert_eq!(instance.read().unwrap().status.preset.name, "Mine");
}

#[test]
fn the_chosen_size_is_remembered() {
    let Some(mut desktop) = Desktop::start(Home::new(), "Init") else { return };
    desktop.wait_for_size(1.0);
    desktop.open_page("Settings");
    desktop.click("Size: 150%");
    desktop.wait_for_size(1.5);
    desktop.open_page("Output");
    desktop.restart();
    desktop.wait_for_size(1.5);
    desktop.open_page("Presets");
}

#[test]
fn an_unsaved_sound_outlives_the_display() {
    let Some(mut desktop) = Desktop::start(Home::new(), "Init") else { return };
    desktop.open_page("Voice");
    desktop.click("Sub Oscillator");
    let is_kept = |home: &Home| {
        std::fs::read_to_string(home.file("app.json")).is_ok_and(|text| text.contains(r#""subOscOn": 1.0"#))
    };
    wait_until("the sound to be written", || is_kept(&desktop.home));
    desktop.lose_display();
    assert!(is_kept(&desktop.home));
}

#[test]
fn without_a_display_the_app_says_so_and_points_to_no_window() {
    let home = Home::new();
    let complaint = home.refused(&["play"]);
    assert!(complaint.contains("no display") && complaint.contains("--no-window"), "{complaint}");
}
