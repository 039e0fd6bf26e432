//! Audio files as real encoders write them, whole, joined and damaged.
//!
//! FFmpeg 5.1 wrote the fixtures, in mono at 8 kHz. The `faster` ones are at 16 kHz. Each is a sine at 440 Hz, but for the
//! two MP3 files that state no length, which have one second of noise and three of silence.

use moondust_test_rig::{Home, assert_says};

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../../tests/listening/fixtures/recordings/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn joined(first: &str, second: &str) -> Vec<u8> {
    [fixture(first), fixture(second)].concat()
}

/// Without its last tenth.
fn cut(name: &str) -> Vec<u8> {
    let bytes = fixture(name);
    bytes[..bytes.len() * 9 / 10].into()
}

/// With zeros over a short stretch.
fn holed(name: &str, at_percent: usize) -> Vec<u8> {
    let mut bytes = fixture(name);
    let length = bytes.len();
    bytes[length * at_percent / 100..length * (at_percent + 1) / 100].fill(0);
    bytes
}

fn home_with(name: &str, bytes: &[u8]) -> Home {
    let home = Home::new();
    std::fs::write(home.file(name), bytes).unwrap();
    home
}

#[test]
fn whole_files_are_read_to_their_end_without_a_warning() {
    // Where a file does not say how much its encoder added, a frame or two of that is measured as well.
    let cases = [
        ("aac.m4a", fixture("aac.m4a"), 1.0..1.3),
        ("alac.m4a", fixture("alac.m4a"), 1.0..1.001),
        ("alac.caf", fixture("alac.caf"), 1.0..1.001),
        ("pcm.caf", fixture("pcm.caf"), 0.2..0.201),
        ("float.aifc", fixture("float.aifc"), 0.1..0.101),
        ("tone.flac", fixture("tone.flac"), 1.0..1.001),
        ("tone.mp3", fixture("tone.mp3"), 1.0..1.001),
        ("misnamed.wav", fixture("tone.mp3"), 1.0..1.001),
        ("tone.ogg", fixture("tone.ogg"), 1.0..1.001),
        ("loud-first.mp3", fixture("loud-first.mp3"), 4.0..4.3),
        ("quiet-first.mp3", fixture("quiet-first.mp3"), 4.0..4.3),
        ("joined.mp3", joined("tone.mp3", "tone.mp3"), 2.0..2.3),
        ("joined.ogg", joined("tone.ogg", "tone.ogg"), 2.0..2.001),
    ];
    for (name, bytes, seconds) in cases {
        let report = home_with(name, &bytes).json(&["measure", name]);
        assert!(seconds.contains(&(report["measures"]["seconds"].as_f64().unwrap() + 1e-6)), "{name}: {report}");
        assert!(!report.to_string().contains(" file "), "{name}: {report}");
        if !name.contains("-first") {
            assert!((report["measures"]["pitch"]["hz"].as_f64().unwrap() - 440.0).abs() < 2.0, "{name}: {report}");
        }
    }
}

#[test]
fn a_file_that_is_read_in_part_says_so() {
    let cases = [
        ("a.mp3", joined("tone.mp3", "faster.mp3"), "sample rate changes from 8000 to 16000 Hz"),
        ("a.ogg", joined("tone.ogg", "faster.ogg"), "sample rate changes from 8000 to 16000 Hz"),
        ("a.ogg", joined("tone.ogg", "tone.opus"), "no audio in a supported encoding"),
        ("a.flac", joined("tone.flac", "tone.flac"), "Only part of the file"),
        ("a.mp3", cut("tone.mp3"), "cut short"),
        ("a.ogg", cut("tone.ogg"), "cut short"),
        ("a.flac", cut("tone.flac"), "cut short"),
        ("a.aifc", cut("float.aifc"), "cut short"),
        ("a.ogg", holed("tone.ogg", 86), "damaged"),
        ("a.flac", holed("tone.flac", 50), "damaged"),
    ];
    for (name, bytes, cause) in cases {
        assert_says(&home_with(name, &bytes).ok(&["measure", name]), &["Warning", cause]);
    }
    let home = home_with("a.flac", &cut("tone.flac"));
    assert_says(&home.ok(&["match", "a.flac", "--seconds", "0.5", "--out", "a.sdpreset"]), &["cut short"]);
}

#[test]
fn a_file_that_cannot_be_read_gets_one_line_with_the_true_cause() {
    let cases = [
        ("a.wav", fixture("rf64.wav"), "RF64"),
        ("a.opus", fixture("tone.opus"), "Opus"),
        ("a.aifc", fixture("ima4.aifc"), "compression type not supported"),
        ("a.mp3", [0xff, 0xfb, 0xff, 0].repeat(20_000), "not audio of a supported kind"),
        ("a.caf", cut("pcm.caf"), "cut short"),
        ("a.m4a", fixture("aac.m4a")[..600].into(), "cut short"),
    ];
    for (name, bytes, cause) in cases {
        let message = home_with(name, &bytes).refused(&["measure", name]);
        assert_says(&message, &[name, cause]);
        assert!(message.trim().lines().count() == 1 && !message.contains("damaged"), "{message}");
    }
}
