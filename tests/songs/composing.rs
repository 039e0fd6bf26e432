//! An assistant writes a song, changes it and takes that back, and the audio shows each step.

use std::fs;

use moondust_test_rig::{Client, Home, Wav, json, rms_db, wait_until};

use crate::{assert_notes, home_with_test_presets};

const SONG: &str = r#"# Four tracks
format = 1
tempo = 100
key = "A minor"
arrangement = ["verse", "chorus"]
loop = true

[tracks.melody]
preset = "Sine"

[tracks.bass]   # keep it simple
preset = "Saw"
volume = -3

[tracks.chords]
preset = "Halo Pad"
volume = -6

[tracks.drums]
preset = "Impact Kick"

[sections.verse]
melody = "50% A4 C5 E5 D5 |"
bass = "50% A2 A2"
chords = "[Am7]:4 |"
drums = "C2"

[sections.chorus]
melody = "50% F4 1/4t A4 C5 B4 1/4 G4 |"
bass = "50% F2 G2"
chords = "[Fmaj7]:2 [G]:2 |"
drums = "C2"
"#;
const BEAT_S: f64 = 0.6;

struct SongRender {
    mix: Wav,
    melody: Wav,
    bass: Wav,
}

fn render(client: &mut Client, home: &Home) -> SongRender {
    let reply = client
        .ok("render_song", json!({"song": "demo", "file": home.file("take.wav"), "stems": true, "overwrite": true}));
    assert!(reply.contains("LUFS integrated") && reply.contains("\n  drums "), "{reply}");
    let [mix, melody, bass] =
        ["take.wav", "take - melody.wav", "take - bass.wav"].map(|name| Wav::read(home.file(name)));
    SongRender { mix, melody, bass }
}

fn melody(chorus_semitones: u8) -> Vec<(f64, u8)> {
    let verse = [(0.0, 69), (1.0, 72), (2.0, 76), (3.0, 74)];
    let chorus = [(4.0, 65), (5.0, 69), (5.0 + 2.0 / 3.0, 72), (5.0 + 4.0 / 3.0, 71), (7.0, 67)];
    let notes = verse.into_iter().chain(chorus.map(|(beat, key)| (beat, key + chorus_semitones)));
    notes.map(|(beat, key)| (beat * BEAT_S, key)).collect()
}

#[test]
fn a_song_is_written_raised_darkened_and_taken_back() {
    let home = home_with_test_presets();
    let mut client = Client::start(&home);
    let (song_file, preset) = (home.path().join("Songs/Demo.toml"), fs::read(home.preset_path("Saw")).unwrap());
    client.ok("write_song", json!({"song": "Demo", "text": SONG}));
    let first = render(&mut client, &home);
    assert_notes(&first.melody.left, 48_000.0, &melody(0));
    let bass_notes: Vec<_> =
        (0..8).map(|beat| (f64::from(beat) * BEAT_S, [45, 45, 45, 45, 41, 43, 41, 43][beat as usize])).collect();
    assert_notes(&first.bass.left, 48_000.0, &bass_notes);

    client.ok("edit_song", json!({"song": "Demo", "old": "\"50% F4", "new": "\"t+12 50% F4", "note": "chorus up"}));
    let raised = render(&mut client, &home);
    assert_notes(&raised.melody.left, 48_000.0, &melody(12));

    client.ok("play_song", json!({"song": "Demo"}));
    let reply = client.ok("shape_sound", json!({"instance": "bass", "words": ["darker"]}));
    assert!(reply.contains("Kept in track \"bass\" of the song \"Demo\""), "{reply}");
    let darkened = render(&mut client, &home);
    let (bright_hz, dark_hz) = (first.bass.centroid_hz(), darkened.bass.centroid_hz());
    assert!(dark_hz < 0.85 * bright_hz, "the centroid went from {bright_hz} to {dark_hz} Hz");
    assert_notes(&darkened.melody.left, 48_000.0, &melody(12));
    assert_notes(&darkened.bass.left, 48_000.0, &bass_notes);
    let text = fs::read_to_string(&song_file).unwrap();
    assert!(text.contains("[tracks.bass]   # keep it simple\n") && text.contains("[tracks.bass.overrides]"), "{text}");
    assert_eq!(fs::read(home.preset_path("Saw")).unwrap(), preset);

    assert!(client.ok("undo_song", json!({"song": "Demo"})).contains("bass: darker"));
    assert!(render(&mut client, &home).mix.left == raised.mix.left);
    wait_until("the playing bass to be bright again", || {
        !client.ok("read_current_sound", json!({"instance": "bass"})).contains("filterCutoff")
    });
    assert!(client.ok("undo_song", json!({"song": "Demo"})).contains("chorus up"));
    assert!(render(&mut client, &home).mix.left == first.mix.left);
    assert_eq!(fs::read_to_string(&song_file).unwrap(), SONG);

    client.ok("undo_song", json!({"song": "Demo", "redo": true}));
    client.ok("undo_song", json!({"song": "Demo", "redo": true}));
    assert!(render(&mut client, &home).mix.left == darkened.mix.left);
    assert!(client.hang_up());
}

#[test]
fn the_transport_answers_and_a_track_is_an_instance_until_the_song_stops() {
    let home = home_with_test_presets();
    let mut client = Client::start(&home);
    client.ok("write_song", json!({"song": "Demo", "text": SONG}));
    assert!(client.refused("play_song", json!({"song": "Demo", "from": "chorsu"})).contains("did you mean chorus?"));
    assert!(client.ok("play_song", json!({"action": "status"})).contains("No song is playing"));

    client.ok("play_song", json!({"song": "Demo", "loop": "chorus", "metronome": true}));
    wait_until("levels in the status", || {
        let status = client.request("resources/read", json!({"uri": "moondust://play-status"})).to_string();
        ["Playing", "bar 2 of 2", "looping chorus", "dBTP", "low mids"].iter().all(|part| status.contains(part))
            && !status.contains("silent")
    });
    assert!(client.ok("get_status", json!({})).contains("Playing \"Demo\""));
    let status = client.ok("play_song", json!({"action": "status", "loop": "off", "metronome": false}));
    assert!(status.contains("looping chorus, with the metronome"), "{status}");

    client.ok("adjust_current_sound", json!({"instance": "bass", "changes": {"filterCutoff": "400 Hz"}}));
    assert!(client.ok("read_song", json!({"song": "Demo"})).contains("filterCutoff = \"400 Hz\""));
    client.ok("undo_current_sound", json!({}));
    assert!(client.ok("read_song", json!({"song": "Demo"})).ends_with(SONG.trim_end()));

    client.ok("play_song", json!({"action": "pause"}));
    wait_until("the seek", || {
        client.ok("play_song", json!({"from": 1})).contains("is paused at bar 1 of 2, beat 1 (verse")
    });
    assert!(client.ok("play_song", json!({"action": "stop"})).contains("Stopped"));
    assert!(client.refused("read_current_sound", json!({"instance": "bass"})).contains("no instance"));
}

#[test]
fn listen_measures_a_song_and_compares_it_with_a_recording() {
    let home = home_with_test_presets();
    let mut client = Client::start(&home);
    client.ok("write_song", json!({"song": "Demo", "text": SONG}));
    client.ok("render_song", json!({"song": "Demo", "file": home.file("quiet.wav"), "loudness": -25}));
    let answer = client.call("listen", json!({"song": "Demo", "compare_to": home.file("quiet.wav"), "picture": true}));
    assert!(
        ["\n  melody ", "Listened to \"quiet.wav\"", "louder (loudness"].iter().all(|part| answer.text.contains(part)),
        "{}",
        answer.text
    );
    assert_eq!(answer.pictures.len(), 1);

    client.ok("render_song", json!({"song": "Demo", "file": home.file("chorus.wav"), "bars": "chorus", "stems": true}));
    let chorus: Vec<_> = melody(0)[4..].iter().map(|(start_s, key)| (start_s - 4.0 * BEAT_S, *key)).collect();
    assert_notes(&Wav::read(home.file("chorus - melody.wav")).left, 48_000.0, &chorus);
    assert!(rms_db(&Wav::read(home.file("chorus.wav")).left) > -40.0);
}

#[test]
fn a_cancelled_render_has_shown_progress_and_leaves_no_file() {
    let home = home_with_test_presets();
    let mut client = Client::start(&home);
    client.ok("write_song", json!({"song": "Long", "text": SONG.replace("\"chorus\"]", "\"chorus*1400\"]")}));
    let out = home.path().join("out");
    fs::create_dir(&out).unwrap();
    let call = client.begin("render_song", json!({"song": "Long", "file": out.join("long.wav"), "loudness": -14}));
    client.wait_for_progress(call);
    client.cancel(call);
    wait_until("the draft to go", || fs::read_dir(&out).unwrap().count() == 0);
}
