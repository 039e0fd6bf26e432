use moondust_test_rig::{Home, Value, json};

use super::assert_limit;

const LEAD: &str = "[tracks.lead]\npreset = 'Init'\n";

fn song(text: String) -> Value {
    json!({"song": "Big", "text": text})
}

fn song_playing(settings: &str, pattern: &str) -> Value {
    song(format!("format = 1\n{settings}\n{LEAD}[sections.a]\nlead = '{pattern}'\n"))
}

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

#[test]
fn the_parts_of_a_song() {
    assert_limit("write_song", [(4 << 20) - 100, 4 << 20], "4 MB", |_, bytes| song_playing(&"#".repeat(bytes), "C4"));
    assert_limit("write_song", [32, 33], "at most 32 tracks", |_, tracks| {
        song(numbered(tracks, |n| format!("[tracks.t{n}]\npreset = 'Init'\n")) + "[sections.a]\nt0 = 'C4'\n")
    });
    assert_limit("write_song", [2_000, 2_001], "2000 sections", |_, sections| {
        song(format!("tempo = 240\n{LEAD}{}", numbered(sections, |n| format!("[sections.s{n}]\nlead = 'C4'\n"))))
    });
    assert_limit("write_song", [40, 41], "up to 40", |_, letters| {
        song(format!("{LEAD}[sections.{}]\nlead = 'C4'\n", "s".repeat(letters)))
    });
}

#[test]
fn the_length_of_a_song() {
    let repeated = |tempo, bars| song_playing(&format!("tempo = {tempo}\narrangement = ['a*{bars}']"), "C4");
    assert_limit("write_song", [1_800, 1_801], "at most 60 minutes", |_, bars| repeated(120, bars));
    assert_limit("write_song", [4_000, 4_001], "16000 beats", |_, bars| repeated(999, bars));
    assert_limit("write_song", [500, 501], "50000 tempo changes", |_, times| {
        let changes = numbered(100, |n| format!("[{}, {}],", 1.5 + n as f64 / 50.0, 100 + n % 2));
        song(format!("arrangement = ['a*{times}']\n{LEAD}[sections.a]\nlead = 'C4'\ntempo_changes = [{changes}]\n"))
    });
}

#[test]
fn automation() {
    assert_limit("write_song", [250, 251], "250000 points", |_, times| {
        let points = "0 -> ".repeat(999);
        song(format!("arrangement = ['a*{times}']\n{LEAD}[sections.a]\nlead = 'C4'\n'lead.pan' = '{points}1'\n"))
    });
    assert_limit("write_song", [1_000, 1_001], "20000 lines", |_, sections| {
        let tracks = numbered(20, |n| format!("[tracks.t{n}]\npreset = 'Init'\n"));
        let lanes = numbered(20, |n| format!("'t{n}.volume' = 0\n"));
        song(tracks + &numbered(sections, |n| format!("[sections.s{n}]\nbars = 1\n{lanes}")))
    });
}

#[test]
fn repeats_that_multiply() {
    let fast = |pattern: String| song_playing("tempo = 999", &format!("1/128 {pattern}"));
    assert_limit("write_song", [250, 251], "at most 250000 notes", |_, times| fast(format!("(C4*1000)*{times} .*112")));
    assert_limit("write_song", [1, 9_999], "at most 250000 notes", |_, times| {
        fast(format!("((C4*128)*{times})*{times}"))
    });
    assert_limit("write_song", [1_900, 2_001], "2000000", |_, times| fast(format!("C4 (v80*1000)*{times}")));
    assert_limit("write_song", [128, 4_000_000], "at most 250000 notes", |_, hits| fast("x".repeat(hits)));
    assert_limit("write_song", [8, 9], "8", |_, depth| fast(format!("{}C4{}", "(".repeat(depth), ")".repeat(depth))));
}

#[test]
fn the_size_of_a_score() {
    let held_cluster = |home: &Home, beats: usize| {
        let keys: Vec<String> = (0..128).map(|key| key.to_string()).collect();
        let text = format!("tempo = 999\n{LEAD}[sections.a]\nlead = '{}:{beats}'\n", keys.join("+"));
        std::fs::create_dir_all(home.file("Songs")).unwrap();
        std::fs::write(home.file("Songs/Big.toml"), text).unwrap();
        json!({"song": "Big", "format": "musicxml"})
    };
    assert_limit("export_song", [4_000, 16_000], "limit of 64 MB", held_cluster);
}

#[test]
fn the_size_of_a_midi_file() {
    let padded = |home: &Home, bytes: usize| {
        let one_note = b"MThd\0\0\0\x06\0\0\0\x01\0\x60MTrk\0\0\0\x0c\0\x90\x3c\x40\x60\x80\x3c\0\0\xff\x2f\0";
        let padding_bytes = bytes - one_note.len() - 8;
        let file = [&one_note[..], b"XPAD", &(padding_bytes as u32).to_be_bytes(), &vec![0; padding_bytes]].concat();
        std::fs::write(home.file("big.mid"), file).unwrap();
        json!({"file": home.file("big.mid")})
    };
    assert_limit("import_song", [8 << 20, (8 << 20) + 1], "8 MB", padded);
}
