//! These searches run by the clock, on a machine of unknown speed, so how close they come is tested elsewhere.

use moondust_test_rig::{Client, Home, json};

fn record(home: &Home) -> String {
    let file = home.file("note.wav");
    let sound = ["--set", "filterCutoff=700", "--set", "osc1Waveform=Square"];
    home.ok(&[&["render", "Crater Bass", "--notes", "A2:1", "--out", &file], &sound[..]].concat());
    file
}

#[test]
fn the_command_finds_the_note_and_writes_a_preset_and_a_picture() {
    let home = Home::new();
    let file = record(&home);
    let report = home.json(&["match", &file, "--seconds", "2", "--out", "found.sdpreset", "--picture", "both.png"]);
    assert_eq!(report["note"], 45);
    // The file is judged apart from the search's own figures. Crater Bass itself is a fair start, even with no time.
    let brightness_hz = |path: &str| home.json(&["measure", path])["measures"]["tone"]["centroid_hz"].as_f64().unwrap();
    let [found, unmatched] = ["found.sdpreset", "Init"].map(|preset| {
        home.ok(&["render", preset, "--notes", "A2:1", "--out", "played.wav"]);
        (brightness_hz("played.wav") / brightness_hz(&file)).log2().abs()
    });
    assert!(found < 0.7 && unmatched > 0.7, "{found} octaves apart, and Init {unmatched}: {report}");
    assert!(report["distance_after_db"].as_f64().unwrap() < 8.0, "{report}");
    assert!(std::fs::read(home.file("both.png")).unwrap().starts_with(b"\x89PNG"));
    assert!(home.ok(&["presets", "show", "found.sdpreset"]).contains("matched note.wav"));
}

#[test]
fn bad_requests_are_refused_before_the_search() {
    let home = Home::new();
    let file = record(&home);
    home.ok(&["render", "Init", "--set", "masterVolume=0", "--seconds", "1", "--out", "silence.wav"]);
    let cases: [(&[&str], &str); 6] = [
        (&["silence.wav"], "silent"),
        (&["missing.wav"], "missing.wav"),
        (&[&file, "--lock", "filtre"], "Did you mean Filter?"),
        (&[&file, "--start", "2", "--end", "1"], "end after it starts"),
        (&[&file, "--note", "H9"], "such as A2"),
        (&[&file, "--picture", "nowhere/both.png"], "no folder"),
    ];
    for (args, cause) in cases {
        let message = home.refused(&[&["match", "--seconds", "3000", "--out", "found.sdpreset"], args].concat());
        assert!(message.contains(cause), "{args:?}: {message}");
    }
    assert!(!home.path().join("found.sdpreset").exists());
}

#[test]
fn the_tool_previews_then_applies_as_one_undo_step_and_leaves_the_preset_alone() {
    let home = Home::new();
    let file = record(&home);
    let path = home.write_preset("Mine", &[("envRelease", 1.25)]);
    let stored = std::fs::read(&path).unwrap();
    let mut client = Client::start(&home);
    client.ok("load_preset", json!({ "preset": "Mine" }));
    let before = client.ok("read_current_sound", json!({}));

    let mut arguments =
        json!({ "audio_file": file, "seconds": 2, "lock": ["amp envelope"], "preview": true, "picture": true });
    let preview = client.call("match_sound", arguments.clone());
    assert_eq!(preview.pictures.len(), 1, "{}", preview.text);
    assert_eq!(client.ok("read_current_sound", json!({})), before);

    arguments["preview"] = false.into();
    let applied = client.ok("match_sound", arguments);
    assert_eq!(applied.lines().next(), preview.text.lines().next(), "it searched again");
    assert!(applied.contains("Changed") && !applied.contains("envRelease"), "{applied}");
    assert_eq!(std::fs::read(&path).unwrap(), stored);
    client.ok("undo_current_sound", json!({ "confirm": true }));
    assert_eq!(client.ok("read_current_sound", json!({})), before);
}

#[test]
fn a_cancelled_search_changes_nothing() {
    let home = Home::new();
    let file = record(&home);
    let mut client = Client::start(&home);
    let pending = client.begin("match_sound", json!({ "audio_file": file, "seconds": 25, "save_as": "Found" }));
    client.wait_for_progress(pending);
    client.cancel(pending);
    assert!(client.hang_up());
    assert!(!home.preset_path("Found").exists());
}
