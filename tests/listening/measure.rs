//! `moondust measure`, the `listen` tool, and what edits report.

use hound::{SampleFormat, WavSpec, WavWriter};
use moondust_test_rig::{Client, Home, Value, Wav, assert_says, json};

fn write_wav(home: &Home, name: &str, channels: u16, seconds: f32, signal: impl Fn(f32) -> f32) -> String {
    let spec = WavSpec { channels, sample_rate: 44_100, bits_per_sample: 32, sample_format: SampleFormat::Float };
    let mut writer = WavWriter::create(home.file(name), spec).unwrap();
    for frame in 0..(seconds * 44_100.0) as usize {
        (0..channels).for_each(|_| writer.write_sample(signal(frame as f32 / 44_100.0)).unwrap());
    }
    writer.finalize().unwrap();
    home.file(name)
}

fn a440(at_s: f32) -> f32 {
    (std::f32::consts::TAU * 440.0 * at_s).sin()
}

fn figure(report: &Value, path: &str) -> f64 {
    report["measures"].pointer(path).and_then(Value::as_f64).unwrap_or_else(|| panic!("no {path} in {report}"))
}

#[test]
fn a_patch_reads_as_it_was_set() {
    let settings = [
        "osc1Waveform=Saw",
        "osc2Level=0",
        "envAttack=500 ms",
        "envSustain=1",
        "envRelease=1 s",
        "lfo1Enabled=on",
        "lfo1Target=Pitch",
        "lfo1Rate=5 Hz",
        "lfo1Depth=1",
    ];
    let mut arguments = vec!["measure", "Init", "--notes", "A4:6"];
    arguments.extend(settings.into_iter().flat_map(|setting| ["--set", setting]));
    let report = Home::new().json(&arguments);
    for (path, expected, tolerance) in [
        ("/pitch/hz", 440.0, 4.0),
        ("/envelope/attack_s", 0.4, 0.03),
        ("/envelope/tail_s", 1.0, 0.06),
        ("/modulation/rate_hz", 5.0, 0.1),
        ("/modulation/pitch_cents", 48.0, 6.0),
        ("/stereo/correlation", 1.0, 0.01),
    ] {
        assert!((figure(&report, path) - expected).abs() <= tolerance, "{path} in {report}");
    }
}

#[test]
fn a_patch_and_its_recording_measure_the_same() {
    let home = Home::new();
    let patch = home.json(&["measure", "Halo Pad", "--wav", "pad.wav", "--picture", "pad.png"]);
    let recording = home.json(&["measure", "pad.wav"]);
    for path in
        ["/level/integrated_lufs", "/level/true_peak_dbtp", "/tone/centroid_hz", "/pitch/hz", "/stereo/width_db"]
    {
        assert!((figure(&patch, path) - figure(&recording, path)).abs() < 0.01, "{path}");
    }
    assert!(std::fs::read(home.file("pad.png")).unwrap().starts_with(b"\x89PNG"));
    let darker = home.ok(&["measure", "Halo Pad", "--set", "filterCutoff=600", "--compare-to", "pad.wav"]);
    assert_says(&darker, &["Going from pad.wav to Halo Pad", "darker (centroid"]);
}

#[test]
fn silence_clipping_and_dc_are_warned_of() {
    let home = Home::new();
    let measure = |signal: fn(f32) -> f32| home.ok(&["measure", &write_wav(&home, "a.wav", 2, 0.5, signal)]);
    assert_says(&measure(|_| 0.0), &["It is silent", "Warning: Silence"]);
    assert_says(&measure(|at_s| (2.0 * a440(at_s)).clamp(-1.0, 1.0)), &["Warning: Clipping"]);
    assert_says(&measure(|at_s| 0.1 + 0.2 * a440(at_s)), &["Warning: DC offset"]);
    assert!(!measure(|at_s| 0.9 * a440(at_s)).contains("Warning"));
    assert_says(&home.ok(&["measure", "Init", "--set", "masterVolume=0"]), &["silent", "masterVolume is 0"]);
}

#[test]
fn bad_audio_names_the_file_and_the_cause() {
    let home = Home::new();
    let whole = std::fs::read(write_wav(&home, "whole.wav", 1, 1.0, a440)).unwrap();
    write_wav(&home, "short.wav", 1, 0.005, a440);
    write_wav(&home, "surround.wav", 6, 0.1, a440);
    write_wav(&home, "nan.wav", 1, 0.1, |_| f32::NAN);
    for (name, bytes) in [
        ("empty.wav", &[][..]),
        ("header.wav", &whole[..30]),
        ("notes.m4a", &[b'x'; 9_000]),
        ("half.wav", &whole[..90_000]),
    ] {
        std::fs::write(home.file(name), bytes).unwrap();
    }
    for (name, cause) in [
        ("short.wav", "too short"),
        ("surround.wav", "6 channels"),
        ("nan.wav", "not numbers"),
        ("empty.wav", "empty"),
        ("header.wav", "cut short"),
        ("notes.m4a", "WAV, AIFF, FLAC, MP3 and Ogg"),
        ("absent.flac", "cannot read"),
    ] {
        assert_says(&home.refused(&["measure", name]), &[name, cause]);
    }
    assert_says(&home.ok(&["measure", "half.wav"]), &["A4", "cut short"]);
}

#[test]
fn listen_compares_draws_and_writes_but_never_overwrites_unasked() {
    let home = Home::new();
    let sine = write_wav(&home, "sine.wav", 1, 1.0, |at_s| 0.2 * a440(at_s));
    let mut client = Client::start(&home);
    client.ok("load_preset", json!({"preset": "Comet Lead"}));
    let answer = client.call("listen", json!({"compare_to": sine, "picture": true, "wav_file": home.file("lead.wav")}));
    assert_says(
        &answer.text,
        &["Comet Lead", "sine.wav", "nearly pure tone at A4", "brighter (centroid", "lower (pitch"],
    );
    assert_eq!(answer.pictures.len(), 1);
    assert!(Wav::read(home.file("lead.wav")).seconds() > 1.0);

    assert_says(&client.refused("listen", json!({"wav_file": sine})), &["exists", "overwrite"]);
    assert_says(&client.ok("listen", json!({"preset": "Crater Bass"})), &["C2 held"]);
    assert_says(&client.ok("listen", json!({"preset": "Comet Lead", "compare_to": "current"})), &["do not differ"]);
    assert_says(&client.refused("listen", json!({"notes": "C4:500"})), &["60 s"]);
}

#[test]
fn an_edit_says_what_it_did_or_why_it_did_nothing() {
    let home = Home::new();
    let mut client = Client::start(&home);
    for (changes, expected) in [
        (json!({"reverbWetMix": "0.6"}), &["no audible change", "until reverbEnabled is on"][..]),
        (json!({"glideTime": "0.2"}), &["no audible change", "between or among several notes"]),
        (json!({"filterCutoff": "7990"}), &["no audible change", "under both cutoffs"]),
        (json!({"osc1Waveform": "Saw"}), &["brighter (centroid"]),
        (json!({"reverbEnabled": "on"}), &["wider (width mono", "longer (tail"]),
        (json!({"osc1Level": "0", "osc2Level": "0"}), &["now silent", "osc1Level"]),
    ] {
        assert_says(&client.ok("adjust_current_sound", json!({"changes": changes})), expected);
    }
    client.ok("load_preset", json!({"preset": "Halo Pad", "confirm": true}));
    let less_reverb = client.ok("adjust_current_sound", json!({"changes": {"reverbWetMix": "0.17"}}));
    assert_says(&less_reverb, &["long release cover the echoes"]);
}
