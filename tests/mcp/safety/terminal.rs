//! Names and notes that hold control characters, which a terminal would obey.

use moondust_test_rig::{Client, Home, json};

const TRICKS: &str = "\u{1b}]0;title\u{7}\u{9b}2J\r\u{8}\u{7f}";

#[track_caller]
fn assert_printable(text: &str) {
    assert!(text.chars().all(|letter| !letter.is_control() || letter == '\n'), "{text:?}");
}

#[test]
fn control_characters_are_shown_as_escapes() {
    let home = Home::new();
    // Windows allows only the upper range of them in a file's name.
    let name = format!("Odd{}", if cfg!(windows) { "\u{9b}" } else { TRICKS });
    std::fs::write(home.preset_path(&name), Home::preset_text("Odd", &[])).unwrap();
    home.ok(&["presets", "edit", &name, "--set", "filterCutoff=500", "--note", TRICKS]);
    for command in [
        &["presets", "list"][..],
        &["presets", "find", "odd"],
        &["presets", "show", &name],
        &["presets", "history", &name],
        &["measure", &name],
        &["render", "Init", "--out", &format!("{name}/a.wav")],
    ] {
        for format in [&[][..], &["--json"]] {
            let run = home.run(&[command, format].concat());
            let printed = run.stdout + &run.stderr;
            assert_printable(&printed);
            assert!(printed.contains("\\u009b"), "{command:?}: {printed}");
        }
    }
    assert_eq!(home.json(&["presets", "show", &name])["name"], name);
    assert_printable(&Client::start(&home).ok("list_presets", json!({})));
}
