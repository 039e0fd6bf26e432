//! What an output may replace.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use moondust_test_rig::{Client, Home, assert_says, json};

use super::song_text;

/// A home with one file of each kind.
fn home_with_files() -> Home {
    let home = Home::new();
    home.write_preset("Mine", &[("filterCutoff", 1_234.0)]);
    fs::write(home.file("tune.toml"), song_text(100)).unwrap();
    fs::write(home.file("Cargo.toml"), "[package]\nname = 'other'\n").unwrap();
    fs::write(home.file("config.xml"), "<?xml version='1.0'?><config/>").unwrap();
    fs::write(home.file("lyrics"), "la la la").unwrap();
    home.ok(&["measure", "Init", "--wav", "take.wav", "--picture", "take.png"]);
    home.ok(&["song", "export", "tune.toml"]);
    for (kind, misnamed) in [("take.png", "picture.wav"), ("take.wav", "audio.png"), ("take.wav", "audio.sdpreset")] {
        fs::copy(home.file(kind), home.file(misnamed)).unwrap();
    }
    fs::hard_link(home.file("take.wav"), home.file("link.wav")).unwrap();
    home
}

fn contents(home: &Home) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = [home.path(), &home.presets()].map(|folder| fs::read_dir(folder).unwrap()).into_iter().flatten();
    entries.map(|entry| entry.unwrap().path()).filter_map(|path| Some((path.clone(), fs::read(path).ok()?))).collect()
}

#[test]
fn no_input_and_no_file_of_another_kind_is_replaced() {
    let home = home_with_files();
    let before = contents(&home);
    for (command, cause) in [
        ("measure take.wav --picture take.wav", "is also read"),
        ("measure Init --compare-to take.wav --wav ./link.wav", "is also read"),
        ("measure Init --wav both --picture both", "two outputs"),
        ("measure Init --picture audio.png", "not a PNG"),
        ("measure Init --wav picture.wav", "not a WAV"),
        ("render Init --midi tune.mid --out tune.mid", "is also read"),
        ("render Init --out Presets/Mine.sdpreset", "not a WAV"),
        ("render Init --out lyrics", "not a WAV"),
        ("match take.wav --out link.wav", "is also read"),
        ("match take.wav --out tune.toml", "not a preset"),
        ("match take.wav --out new.sdpreset --picture tune.mid", "not a PNG"),
        ("shape Init darker --out audio.sdpreset", "not a preset"),
        ("shape Init darker --preview --picture take.wav", "not a PNG"),
        ("song render tune.toml --out tune.mid", "not a WAV"),
        ("song export tune.toml --out config.xml", "not a MusicXML"),
        ("song import tune.mid --out Cargo.toml --overwrite", "not a song"),
        ("song import tune.toml --out tune.toml --overwrite", "is also read"),
    ] {
        assert_says(&home.refused(&command.split(' ').collect::<Vec<_>>()), &[cause]);
    }
    let mut client = Client::start(&home);
    let onto_input = json!({"compare_to": home.file("take.wav"), "wav_file": home.file("take.wav"), "overwrite": true});
    assert_says(&client.refused("listen", onto_input), &["is also read"]);
    assert_says(
        &client.refused("listen", json!({"wav_file": home.file("picture.wav"), "overwrite": true})),
        &["not a WAV"],
    );
    drop(client);
    let after = contents(&home);
    assert!(before.iter().all(|(path, content)| after.get(path) == Some(content)));
}

#[test]
fn an_output_of_the_right_kind_can_be_written_again() {
    let home = home_with_files();
    for command in [
        "render Init --seconds 0.1 --out sound",
        "measure Init --wav take.wav --picture take.png",
        "song export tune.toml --out tune.mid",
        "song export tune.toml --out tune.xml",
        "song render tune.toml --out mix.wav --stems",
    ] {
        for _ in 0..2 {
            home.ok(&command.split(' ').collect::<Vec<_>>());
        }
    }
}

#[test]
fn a_stem_is_replaced_only_along_with_its_mix() {
    let home = home_with_files();
    let (stem, recording) = (home.file("mix - lead.wav"), fs::read(home.file("take.wav")).unwrap());
    fs::write(&stem, &recording).unwrap();
    assert_says(
        &home.refused(&["song", "render", "tune.toml", "--out", "mix.wav", "--stems"]),
        &["along with its mix"],
    );
    let mut client = Client::start(&home);
    client.ok("write_song", json!({"song": "Tune", "text": song_text(100)}));
    let render = json!({"song": "Tune", "file": home.file("mix.wav"), "stems": true, "overwrite": true});
    assert_says(&client.refused("render_song", render), &["along with its mix"]);
    assert!(fs::read(stem).unwrap() == recording && !home.path().join("mix.wav").exists());
}

#[test]
fn a_replaced_preset_or_song_goes_into_its_history() {
    let home = home_with_files();
    let preset = fs::read(home.preset_path("Mine")).unwrap();
    home.ok(&["match", "take.wav", "--seconds", "0.2", "--from", "Init", "--out", "Presets/Mine.sdpreset"]);
    assert_ne!(fs::read(home.preset_path("Mine")).unwrap(), preset);
    home.ok(&["presets", "undo", "Mine"]);
    assert_eq!(fs::read(home.preset_path("Mine")).unwrap(), preset);

    let mut client = Client::start(&home);
    client.ok("write_song", json!({"song": "Tune", "text": song_text(77)}));
    let song = || fs::read_to_string(home.file("Songs/Tune.toml")).unwrap();
    home.ok(&["song", "import", "tune.mid", "--out", "Songs/Tune.toml", "--overwrite"]);
    assert!(!song().contains("77"));
    client.ok("undo_song", json!({"song": "Tune"}));
    assert!(song().ends_with(&song_text(77)));
}

#[test]
fn damaged_settings_are_named_and_no_folder_is_guessed() {
    let home = Home::new();
    fs::write(home.file("settings.json"), "{\"presetFolder\": \"/somewhere\",}").unwrap();
    for command in [&["presets", "create", "Mine"][..], &["presets", "folder"], &["render", "Mine", "--out", "a.wav"]] {
        assert_says(&home.refused(command), &["settings.json"]);
    }
    assert_says(&home.run(&["presets", "list"]).stderr, &["settings.json"]);
    let mut client = Client::start(&home);
    for (tool, arguments) in [
        ("get_status", json!({})),
        ("list_presets", json!({})),
        ("find_presets", json!({"query": "pad"})),
        ("read_preset", json!({"preset": "Mine"})),
        ("save_current_sound", json!({"name": "Mine"})),
        ("create_preset", json!({"name": "Mine", "changes": {}})),
    ] {
        let reply = client.call(tool, arguments).text;
        assert!(reply.contains("settings.json") && !reply.contains(&home.file("Presets")), "{tool}: {reply}");
    }
    assert_eq!(fs::read_dir(home.presets()).unwrap().count(), 0);
}
