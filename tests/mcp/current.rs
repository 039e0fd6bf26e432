//! Changing the current sound.

use moondust_test_rig::{Client, Home, json};

use crate::{assert_says, current_settings, cutoff, with_bright_loaded};

#[test]
fn a_darker_sound_has_a_lower_centroid_and_undo_restores_it_exactly() {
    let (home, mut client) = with_bright_loaded();
    let render_live = |client: &mut Client| {
        let stored = home.render("Bright", &["--notes", "C3:2"]);
        let live = current_settings(client);
        assert!(!live.contains("unsaved"), "the live sound and its preset should agree:\n{live}");
        stored
    };
    let before = render_live(&mut client);

    let reply = client.ok("adjust_current_sound", json!({"changes": {"filterCutoff": "600 Hz"}, "note": "darker"}));
    assert_says(&reply, &["built-in synth", "filterCutoff: 6 kHz -> 600 Hz", "centroid"]);
    let after = render_live(&mut client);
    assert!(after.centroid_hz() < 0.6 * before.centroid_hz(), "{} from {}", after.centroid_hz(), before.centroid_hz());

    assert_says(&client.ok("undo_current_sound", json!({})), &[Client::NAME, "darker", "600 Hz -> 6 kHz"]);
    assert_eq!(render_live(&mut client), before);
    client.ok("redo_current_sound", json!({}));
    assert_eq!(render_live(&mut client), after);
}

#[test]
fn one_bad_change_stops_them_all() {
    let (home, mut client) = with_bright_loaded();
    let (settings, file) = (current_settings(&mut client), std::fs::read(home.preset_path("Bright")).unwrap());
    for (id, value, cause) in [
        ("filterCutof", "100", "Did you mean filterCutoff"),
        ("osc1Waveform", "Supersaw", "Square"),
        ("subOscOn", "maybe", "subOscOn"),
        ("filterResonance", "NaN", "filterResonance"),
        ("envAttack", "3 kHz", "envAttack"),
    ] {
        let reason = client.refused("adjust_current_sound", json!({"changes": {"envRelease": "2 s", id: value}}));
        assert_says(&reason, &[cause, "Nothing changed"]);
    }
    assert_eq!(current_settings(&mut client), settings);
    assert_eq!(std::fs::read(home.preset_path("Bright")).unwrap(), file);
}

#[test]
fn a_reply_points_out_what_was_clamped_inert_or_already_so() {
    let (_home, mut client) = with_bright_loaded();
    let changes = json!({"filterCutoff": "90 kHz", "reverbWetMix": "80%", "osc1Waveform": "saw"});
    let reply = client.ok("adjust_current_sound", json!({"changes": changes}));
    assert_says(&reply, &["-> 20 kHz [clamped", "no effect until reverbEnabled is on", "osc1Waveform: already Saw"]);

    let reply = client.ok("adjust_current_sound", json!({"changes": {"delayDryWet": "70%"}}));
    assert_says(&reply.to_lowercase(), &["no audible change"]);
}

#[test]
fn only_the_values_that_a_saving_call_changed_reach_the_preset() {
    let (home, mut client) = with_bright_loaded();
    let reply = client.ok("adjust_current_sound", json!({"changes": {"osc1Waveform": "Square"}, "save": false}));
    assert_says(&reply, &["Only the live sound"]);
    client.ok("adjust_current_sound", cutoff("*0.5"));
    assert_eq!(home.preset_value("Bright", "filterCutoff"), Some(3_000.0));
    assert_eq!(home.preset_value("Bright", "osc1Waveform"), Some(2.0));
    assert_says(&current_settings(&mut client), &["unsaved changes", "osc1Waveform: Square"]);

    client.ok("save_current_sound", json!({}));
    assert_eq!(home.preset_value("Bright", "osc1Waveform"), Some(3.0));
}

#[test]
fn work_on_a_built_in_sound_is_kept_by_naming_it() {
    for built_in in ["Init", "Halo Pad"] {
        let home = Home::new();
        home.write_preset("Taken", &[]);
        let mut client = Client::start(&home);
        client.ok("load_preset", json!({"preset": built_in}));
        assert_says(&client.ok("adjust_current_sound", cutoff("700")), &["save_current_sound"]);
        assert_says(&client.refused("save_current_sound", json!({})), &["name"]);
        assert_says(&client.refused("save_current_sound", json!({"name": "taken"})), &["already exists"]);

        client.ok("save_current_sound", json!({"name": "Mine"}));
        assert_eq!(home.preset_value("Mine", "filterCutoff"), Some(700.0));
        client.ok("adjust_current_sound", cutoff("+=100"));
        assert_eq!(home.preset_value("Mine", "filterCutoff"), Some(800.0));
    }
}

#[test]
fn undoing_a_load_brings_unsaved_work_back() {
    let (_home, mut client) = with_bright_loaded();
    client.ok("adjust_current_sound", json!({"changes": {"filterCutoff": "900"}, "save": false}));
    let before = current_settings(&mut client);
    assert_says(&client.ok("load_preset", json!({"preset": "Halo Pad"})), &["had unsaved changes"]);
    client.ok("undo_current_sound", json!({}));
    assert_eq!(current_settings(&mut client), before);
}

#[test]
fn calls_sent_side_by_side_all_count() {
    let (home, mut client) = with_bright_loaded();
    let pending: Vec<_> = (0..8).map(|_| client.begin("adjust_current_sound", cutoff("-=100"))).collect();
    pending.into_iter().for_each(|call| assert!(!client.finish(call).is_error));
    assert_eq!(home.preset_value("Bright", "filterCutoff"), Some(5_200.0));
}

#[test]
fn without_a_device_play_notes_says_that_nothing_was_heard() {
    let (_home, mut client) = with_bright_loaded();
    assert_says(&client.refused("play_notes", json!({})), &["Nothing was played", "WAV"]);
    assert_says(&client.refused("play_notes", json!({"notes": "C4 H9"})), &["H9"]);
}

#[test]
#[cfg(target_os = "linux")]
fn the_built_in_synth_plays_through_the_sound_card_and_previews_without_loading() {
    let home = Home::new();
    let mut client = Client::spawn(home.command_with_devices(&["default"]).arg("mcp"));
    assert_says(&client.ok("get_status", json!({})), &["heard only through play_notes"]);
    let playing = client.ok("play_notes", json!({"notes": "C4 E4 G4:2", "tempo": 60}));
    assert_says(&playing.to_lowercase(), &["3 notes over 4.0 s", "built-in synth", "default"]);
    assert_says(&client.ok("get_status", json!({})), &["Live level"]);

    assert_says(&client.ok("play_notes", json!({"preset": "Crater Bass"})), &["1 note", "Crater Bass"]);
    assert_says(&current_settings(&mut client), &["\"Init\"", "Every setting is at its default"]);
    assert_says(&client.refused("play_notes", json!({"notes": "C4:200"})), &["60 s"]);
}
