//! Automation, ducking and the limiter, as they come out in a render.

use std::fs;

use moondust_test_rig::{Client, Home, Wav, assert_says, centroid_hz, json, peak, rms_db, strongest_hz};

use crate::home_with_test_presets;

const RATE_HZ: f32 = 48_000.0;

fn render(home: &Home, text: &str, flags: &[&str]) -> Wav {
    fs::write(home.file("song.toml"), text).unwrap();
    home.ok(&[&["song", "render", "song.toml", "--out", "song.wav"], flags].concat());
    Wav::read(home.file("song.wav"))
}

fn level_db(wav: &Wav, at_s: f32) -> f32 {
    rms_db(&wav.between(at_s - 0.0125, at_s + 0.0125))
}

#[test]
fn a_song_of_format_2_plays_as_it_always_has() {
    let wav = render(&home_with_test_presets(), include_str!("fixtures/song-2.toml"), &[]);
    for (at_s, semitones) in [(0.5, 0.0), (1.5, 2.0), (2.5, 19.0), (3.6, -12.0), (4.2, 0.0)] {
        let heard = 12.0 * (strongest_hz(&wav.between(at_s, at_s + 0.2), RATE_HZ) / 440.0).log2();
        assert!((heard - semitones).abs() < 0.05, "{heard} semitones at {at_s} s");
    }
    // On the left alone, a sound reads 3 dB lower in mono.
    for (at_s, db) in [(1.5, -6.0), (2.5, -3.0), (3.8, -11.9), (4.4, -3.0), (4.515, -15.0), (4.75, -9.0)] {
        let heard = level_db(&wav, at_s) - level_db(&wav, 0.5);
        assert!((heard - db).abs() < 0.5, "{heard} dB at {at_s} s");
    }
    assert!(peak(&wav.right[(4.1 * RATE_HZ) as usize..]) < 1e-6);
}

#[test]
fn a_sweep_is_even_in_octaves_and_some_bars_sound_as_they_do_in_the_whole() {
    let home = home_with_test_presets();
    let song = |cutoff: &str| {
        let head = "[tracks.pad]\npreset = 'Saw'\noverrides.filterResonance = 0.19\n";
        format!("{head}[sections.a]\nbars = 2\npad = 'A2'\n'pad.filterCutoff' = '{cutoff}'\n[sections.b]\npad = 'A2'\n")
    };
    let brightness = |wav: &Wav, at_s: f32| centroid_hz(&wav.between(at_s + 0.2, at_s + 0.3), RATE_HZ);
    let sweep = song("250 Hz -> @5 4 kHz -> 1 kHz");
    let whole = render(&home, &sweep, &[]);
    for (at_s, cutoff) in [(0.5, "707"), (1.5, "2828"), (3.0, "1682"), (5.0, "1000")] {
        let ratio = brightness(&whole, at_s) / brightness(&render(&home, &song(cutoff), &[]), at_s);
        assert!((ratio - 1.0).abs() < 0.05, "{ratio} times as bright as {cutoff} Hz at {at_s} s");
    }
    let part = render(&home, &sweep, &["--bars", "2-3"]);
    for at_s in [0.0, 1.0, 3.0] {
        assert!((brightness(&part, at_s) / brightness(&whole, at_s + 2.0) - 1.0).abs() < 0.02, "at {at_s} s");
    }
}

#[test]
fn the_dance_example_reaches_its_loudness_under_the_ceiling() {
    let home = Home::new();
    let mut client = Client::start(&home);
    let call = json!({"song": "Liftoff", "bars": "7-10", "loudness": -9.5, "stems": true, "file": home.file("x.wav")});
    assert_says(&client.ok("render_song", call), &["gain reduction was at most", "Stems"]);
    let level = &home.json(&["measure", "x.wav"])["measures"]["level"];
    let [lufs, peak_dbtp] = ["integrated_lufs", "true_peak_dbtp"].map(|name| level[name].as_f64().unwrap());
    assert!((lufs + 9.5).abs() < 0.15 && (-1.6..-1.0).contains(&peak_dbtp), "{level}");
    let [mix, kick] = ["x.wav", "x - kick.wav"].map(|name| Wav::read(home.file(name)));
    assert_eq!(mix.left.len(), kick.left.len());

    let report = home.json(&["song", "render", "Liftoff", "--bars", "9", "--loudness", "-2"]);
    let [short_lu, lufs, gain_db] =
        [&report["shortfall_lu"], &report["mix"]["level"]["integrated_lufs"], &report["gain_db"]]
            .map(|it| it.as_f64().unwrap());
    assert!(short_lu > 3.0 && (lufs + short_lu + 2.0).abs() < 0.1 && gain_db < 20.0, "{report}");
}

#[test]
fn a_limiter_with_nothing_to_do_changes_no_sample() {
    let (home, song) = (home_with_test_presets(), "[tracks.a]\npreset = 'Saw'\n[sections.s]\na = 'C3 . E3 G3'\n");
    assert!(render(&home, song, &[]) == render(&home, &format!("limiter = true\n{song}"), &[]));
}

#[test]
fn twin_tracks_have_their_own_noise() {
    let track = |name, pan| {
        format!(
            "[tracks.{name}]\npreset = 'Init'\npan = {pan}\noverrides = {{ osc1Level = 0, osc2Level = 0, noiseLevel = 0.5 }}\n"
        )
    };
    let song = format!("{}{}[sections.s]\na = 'C4:4'\nb = 'C4:4'\n", track("a", -1), track("b", 1));
    let wav = render(&Home::new(), &song, &[]);
    // Unrelated sides lose 3 dB in mono.
    assert!((rms_db(&wav.left) - rms_db(&wav.mono()) - 3.0).abs() < 0.3);
}

#[test]
fn a_render_ends_with_its_last_audible_echo() {
    let echo = "delayEnabled = true, delayRate = '1/4', delayDecay = 50";
    let song = format!(
        "[tracks.a]\npreset = 'Sine'\nvolume = -20\noverrides = {{ {echo} }}\n[sections.s]\na = '@4 C4:0.1 |'\n"
    );
    let home = home_with_test_presets();
    let wav = render(&home, &song, &[]);
    let louder = render(&home, &song.replace("-20", "20"), &[]);
    let last_audible = |wav: &Wav, gain: f32| wav.left.iter().rposition(|it| it.abs() * gain > 3.3e-5).unwrap();
    assert!(wav.seconds() > 3.0 && wav.left.len() - last_audible(&wav, 1.0) < 5_000, "{wav:?}");
    assert!(last_audible(&louder, 0.01) < wav.left.len() && louder.seconds() > wav.seconds() + 1.0);
}

#[test]
fn masking_is_named_and_a_stopped_track_is_shaped_on_its_own_notes() {
    let home = home_with_test_presets();
    let mut client = Client::start(&home);
    let tracks = "[tracks.pad]\npreset = 'Saw'\nvolume = 6\n[tracks.lead]\npreset = 'Sine'\n[tracks.high]\npreset = 'Sine'\nvolume = 6\n";
    let song = |lead| {
        format!(
            "{tracks}[sections.s]\npad = 'A2+E3+E4:1.5 .:2.5'\nlead = '{lead}'\nhigh = 'C8:4'\n'pad.osc1Level' = 0.4\n"
        )
    };
    client.ok("write_song", json!({"song": "Turns", "text": song(".:2 E4:1.5 .:0.5")}));
    assert!(!client.ok("listen", json!({"song": "Turns"})).contains("covers"));
    client.ok("write_song", json!({"song": "Clash", "text": song("E4:1.5 .:2.5")}));
    let heard = client.ok("listen", json!({"song": "Clash"}));
    let goal = "band 250-500 Hz by -4 dB";
    assert_says(&heard, &["pad covers", &format!("of lead at 250-500 Hz: on pad, \"{goal}\"")]);
    assert!(!heard.contains("of high"), "{heard}");

    let on_pad = json!({"song": "Clash", "track": "pad"});
    let before = client.ok("listen", on_pad.clone());
    assert_says(&before, &["track \"pad\"", "3 notes"]);
    let shaped = client.ok("shape_sound", json!({"song": "Clash", "track": "Pad", "goals": [goal]}));
    assert_says(&shaped, &["undo_song", "finalEQ"]);
    assert!(!shaped.contains("osc1Level:"), "{shaped}");
    assert_says(&client.ok("read_song", json!({"song": "Clash"})), &["[tracks.pad.overrides]"]);
    client.ok("undo_song", json!({"song": "Clash"}));
    assert_eq!(client.ok("listen", on_pad), before);
    for (call, cause) in [
        (json!({"song": "Clash", "track": "pda", "words": "darker"}), "pad"),
        (json!({"song": "Clash", "words": "darker"}), "`track`"),
        (json!({"song": "Clash", "track": "pad", "words": "darker", "save": false}), "preview"),
    ] {
        assert_says(&client.refused("shape_sound", call), &[cause]);
    }
}

#[test]
fn the_ear_guard_sees_where_automation_goes() {
    let home = home_with_test_presets();
    let mut client = Client::start(&home);
    let text = "[tracks.a]\npreset = 'Saw'\nvolume = -12\n[sections.s]\na = 'C3:4'\n# end\n";
    client.ok("write_song", json!({"song": "S", "text": text}));
    client.ok("play_song", json!({"song": "S", "action": "pause"}));
    let edit = |line: &str| json!({"song": "S", "old": "# end", "new": format!("{line}\n# end")});
    for line in
        ["'a.volume' = '-12 -> 20 -> -12'", "'a.masterVolume' = '-> 2'\n'a.osc1Level' = '-> 1'\n'a.osc2Level' = 1"]
    {
        assert_says(&client.refused("edit_song", edit(line)), &["Held back"]);
    }
    client.ok("edit_song", edit("'a.filterCutoff' = '300 -> 900'"));
    assert_says(
        &client.ok("adjust_current_sound", json!({"changes": {"filterCutoff": 500}})),
        &["automates filterCutoff"],
    );
}
