//! Scala scales, in a render and on a running synth.

use std::fs;

use moondust_test_rig::{Home, assert_says, json, strongest_hz};

use crate::{current_settings, with_bright_loaded};

/// Five equal steps to the octave.
const SCALE: &str = "! five.scl\r\nFive steps\r\n5\r\n240.0\r\n480.0\r\n720.0\r\n960.0\r\n2/1\r\n";
/// Key 60 is the first step, at 300 Hz.
const MAPPING: &str = "0\n0\n127\n60\n60\n300.0\n5\n";

#[test]
fn a_render_plays_in_a_scale() {
    let home = Home::new();
    home.write_preset("Sine", &[("osc1Waveform", 0.0), ("osc2Level", 0.0)]);
    fs::write(home.file("five.scl"), SCALE).unwrap();
    fs::write(home.file("five.kbm"), MAPPING).unwrap();
    let wav = home.render("Sine", &["--notes", "F4:2", "--scale", "five.scl", "--keyboard-map", "five.kbm"]);
    let heard_hz = strongest_hz(&wav.between(0.2, 0.9), 48_000.0);
    assert!((heard_hz - 600.0).abs() < 1.0, "{heard_hz} Hz");

    fs::write(home.file("bad.scl"), SCALE.replace("720.0", "seven")).unwrap();
    assert_says(&home.refused(&["render", "Sine", "--out", "a.wav", "--scale", "bad.scl"]), &["bad.scl, line 6"]);
}

#[test]
fn a_scale_belongs_to_the_synth_and_can_be_undone() {
    let (home, mut client) = with_bright_loaded();
    fs::write(home.file("five.scl"), SCALE).unwrap();
    assert_says(&client.ok("adjust_current_sound", json!({"scale": home.file("five.scl")})), &["Five steps"]);
    client.ok("load_preset", json!({"preset": "Halo Pad"}));
    assert_says(&current_settings(&mut client), &["the scale \"Five steps\""]);
    client.ok("adjust_current_sound", json!({"scale": "off", "changes": {}}));
    assert!(!current_settings(&mut client).contains("Five steps"));
    client.ok("undo_current_sound", json!({}));
    assert_says(&current_settings(&mut client), &["Five steps"]);
}
