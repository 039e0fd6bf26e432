//! The app's window, used with real clicks under Xvfb.

mod desktop;
mod layout;
mod screenshots;

use std::time::Duration;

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
