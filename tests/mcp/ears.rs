//! The ear guard, on every way by which a call can change what is playing.

use moondust_engine::Param;
use moondust_instance::{Instance, Role, Setup};
use moondust_presets::Folders;
use moondust_test_rig::{Client, Home, Value, assert_says, json, peak};

use crate::{BRIGHT, current_settings, with_bright_loaded};

const SONG: &str = "loop = true\n[tracks.lead]\npreset = 'Bright'\nvolume = -20\n[sections.a]\nlead = 'C4'\n";

#[track_caller]
fn assert_held(client: &mut Client, tool: &str, arguments: Value) {
    assert_says(&client.refused(tool, arguments), &["protect the musician's ears", "confirm=true", "dBFS on "]);
}

fn set(changes: Value) -> Value {
    json!({"changes": changes})
}

fn confirmed(mut arguments: Value) -> Value {
    arguments["confirm"] = true.into();
    arguments
}

#[test]
fn a_jump_to_full_scale_waits_for_confirm() {
    let (home, mut client) = with_bright_loaded();
    client.ok("adjust_current_sound", set(json!({"masterVolume": 1.2})));
    client.ok("adjust_current_sound", set(json!({"masterVolume": 0.1})));
    let loud = json!({"masterVolume": 2, "osc1Level": 1});
    client.ok("create_preset", json!({"name": "Loud", "based_on": "Bright", "changes": loud}));
    for (tool, arguments) in [
        ("adjust_current_sound", json!({"changes": loud})),
        ("adjust_preset", json!({"preset": "Bright", "changes": loud})),
        ("load_preset", json!({"preset": "Loud"})),
        ("undo_current_sound", json!({})),
        ("undo_preset", json!({"preset": "Bright"})),
        ("undo_preset", json!({"preset": "Bright", "version": "2"})),
    ] {
        assert_held(&mut client, tool, arguments);
        assert_says(&current_settings(&mut client), &["masterVolume: 0.1 "]);
        assert_eq!(home.preset_value("Bright", "masterVolume"), Some(0.1));
    }
    client.ok("adjust_current_sound", confirmed(set(loud)));
    assert_eq!(home.preset_value("Bright", "masterVolume"), Some(2.0));
    client.ok("undo_current_sound", json!({}));
    assert_held(&mut client, "redo_current_sound", json!({}));
    client.ok("redo_current_sound", confirmed(json!({})));
}

#[test]
fn any_parameter_is_held_back_for_the_key_where_it_jumps() {
    let sine = [("osc1Waveform", "Sine"), ("osc2Level", "0"), ("osc1Level", "1"), ("masterVolume", "2")];
    for (start, (id, value), key) in [
        (&[("filterCutoff", "200")][..], ("filterCutoff", "4000"), "C7"),
        (&[("filterMode", "High Pass"), ("filterCutoff", "200")], ("osc1CoarseTune", "24"), "C1"),
        (&[("envAttack", "10")], ("envAttack", "0.1"), "C4"),
    ] {
        let home = Home::new();
        let mut client = Client::start(&home);
        let start: Vec<_> = sine.iter().chain(start).copied().collect();
        let changes: serde_json::Map<_, _> = start.iter().map(|&(id, value)| (id.into(), value.into())).collect();
        client.ok("adjust_current_sound", confirmed(set(changes.into())));
        assert_held(&mut client, "adjust_current_sound", set(json!({id: value})));

        client.ok("save_current_sound", json!({"name": "Start"}));
        let notes = format!("{key}:3");
        let peak_db =
            |more: &[&str]| 20.0 * peak(&home.render("Start", &[&["--notes", &notes], more].concat()).left).log10();
        let (before, after) = (peak_db(&[]), peak_db(&["--set", &format!("{id}={value}")]));
        assert!(after - before > 12.0 && after > -6.0, "{id} goes from {before} to {after} dBFS on {key}");
    }
}

#[test]
fn small_steps_stop_at_the_ceiling() {
    let (home, mut client) = with_bright_loaded();
    let bells = json!({"finalEQEnabled": "on", "finalEQB2Freq": 700, "finalEQB3Freq": 700, "finalEQB4Freq": 700});
    client.ok("adjust_current_sound", set(bells));
    let step = set(json!({"finalEQB2Gain": "+=1", "finalEQB3Gain": "+=1", "finalEQB4Gain": "+=1"}));
    let taken = (0..15).take_while(|_| !client.call("adjust_current_sound", step.clone()).is_error).count();
    let peak_db = 20.0 * peak(&home.render("Bright", &["--notes", "F5:3"]).left).log10();
    assert!((7.0..=12.0).contains(&peak_db), "{peak_db} dBFS after {taken} steps");
}

#[test]
fn a_playing_song_is_guarded_against_its_text_its_history_and_its_presets() {
    let home = Home::new();
    home.write_preset("Bright", &BRIGHT);
    let mut client = Client::start(&home);
    client.ok("write_song", json!({"song": "Tune", "text": SONG}));
    let fader =
        |from: &str, to: &str| json!({"song": "Tune", "old": format!("= {from}\n"), "new": format!("= {to}\n")});
    client.ok("edit_song", fader("-20", "6"));
    client.ok("play_song", json!({"song": "Tune"}));
    client.ok("edit_song", fader("6", "-20"));

    assert_held(&mut client, "edit_song", fader("-20", "6"));
    assert_held(&mut client, "undo_song", json!({"song": "Tune"}));
    assert_held(
        &mut client,
        "write_song",
        json!({"song": "Tune", "text": SONG.replace("-20", "6"), "overwrite": true}),
    );
    let joining = "[tracks.more]\npreset = 'Bright'\nvolume = 6\n[sections.a]";
    assert_held(&mut client, "edit_song", json!({"song": "Tune", "old": "[sections.a]", "new": joining}));
    let boost = json!({"masterVolume": 2, "osc1Level": 1, "finalEQEnabled": "on", "finalEQB3Gain": 15});
    assert_held(&mut client, "adjust_preset", json!({"preset": "Bright", "changes": boost}));
    assert_held(&mut client, "adjust_current_sound", json!({"instance": "lead", "changes": boost}));
    assert!(std::fs::read_to_string(home.file("Songs/Tune.toml")).unwrap().ends_with(SONG));

    // Behind its fader, this ends far from full scale.
    client.ok("adjust_current_sound", set(json!({"masterVolume": 2, "osc1Level": 1})));
}

#[test]
fn a_sound_far_over_full_scale_is_not_started() {
    let home = Home::new();
    home.write_preset("Bright", &[("masterVolume", 2.0), ("finalEQEnabled", 1.0), ("finalEQB3Gain", 15.0)]);
    let mut client = Client::start(&home);
    client.ok("write_song", json!({"song": "Tune", "text": SONG.replace("-20", "0")}));
    assert_held(&mut client, "play_notes", json!({"preset": "Bright"}));
    assert_held(&mut client, "play_song", json!({"song": "Tune"}));
}

#[test]
fn a_command_is_held_back_only_while_a_synth_follows_the_file() {
    let home = Home::new();
    home.write_preset("Quiet", &[("masterVolume", 0.05)]);
    let edit = |volume: &'static str| ["presets", "edit", "Quiet", "--set", volume];
    home.ok(&edit("masterVolume=2"));
    home.ok(&edit("masterVolume=0.05"));

    let plugin = Instance::new(Setup::new(Folders::under(home.path()), Role::Plugin));
    plugin.load("Quiet", moondust_instance::Author::Host).unwrap();
    let _threads = plugin.start();
    let shaped = ["shape", "Init", "darker", "--out", "Presets/Quiet.sdpreset"];
    for command in [&edit("masterVolume=2")[..], &["presets", "undo", "Quiet"], &shaped] {
        assert_says(&home.refused(command), &["protect the musician's ears", "--confirm"]);
    }
    assert_eq!(plugin.value(Param::MasterVolume), 0.05);
    home.ok(&["presets", "undo", "Quiet", "--confirm"]);
    assert_eq!(home.preset_value("Quiet", "masterVolume"), Some(2.0));
}
