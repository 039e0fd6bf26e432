//! The standalone app through real sound systems: a JACK server of the test's own, and ALSA with made-up devices.

use std::fs;

use moondust_test_rig::{Client, Home, has_programs, json, rms_db, strongest_hz, wait_for};

use crate::jack::{SERVER, jack, start_server, take_turn};
use crate::process::{App, Process};

const WAV_HEADER_BYTES: usize = 44;

/// `jack_rec` on the app's left output.
struct JackRecording {
    _recorder: Process,
    path: String,
    rate_hz: usize,
}

impl JackRecording {
    fn start(home: &Home, app: &App, rate_hz: usize) -> Self {
        let (path, port) =
            (home.file(&format!("{rate_hz}.wav")), format!("cpal_client_{}_out:out_0", app.process.0.id()));
        let recorder = jack("jack_rec").args(["-f", &path, "-d", "600", "-b", "16", "-B", "1048576", &port]).spawn();
        Self { _recorder: Process(recorder.unwrap()), path, rate_hz }
    }

    /// Waits until the latest quarter of a second is a tone within 3 cents of this pitch.
    fn wait_for_tone(&self, hz: f32) {
        wait_for(&format!("{hz} Hz at a rate of {}", self.rate_hz), || {
            let bytes = fs::read(&self.path).ok()?;
            let samples = bytes.get(WAV_HEADER_BYTES..)?.as_chunks().0.rchunks_exact(self.rate_hz / 4).next()?;
            let samples: Vec<_> = samples.iter().map(|pair| f32::from(i16::from_le_bytes(*pair)) / 32_768.0).collect();
            let cents = 1_200.0 * (strongest_hz(&samples, self.rate_hz as f32) / hz).log2();
            (rms_db(&samples) > -30.0 && cents.abs() < 3.0).then_some(())
        });
    }
}

#[test]
fn it_plays_in_tune_at_each_rate_as_jack_comes_and_goes_and_both_kinds_of_edit_are_heard() {
    if !has_programs(&["jackd", "jack_rec"]) {
        return;
    }
    let _turn = take_turn();
    let home = Home::new();
    let tuned = |semitones| home.write_preset("Tone", &[("osc2Level", 0.0), ("osc1CoarseTune", semitones)]);
    tuned(0.0);
    let mut command = home.command();
    let mut app =
        App::spawn(&home, command.env("MOONDUST_AUDIO", "jack").env("JACK_DEFAULT_SERVER", SERVER), &["Tone"]);
    let mut client = Client::start(&home);

    for (rate_hz, shown) in [(44_100, "44.1 kHz"), (48_000, "48 kHz")] {
        app.wait_for("audio", |audio| audio["output"].is_null());
        let _server = start_server(rate_hz);
        app.wait_for("audio", |audio| audio["output"].as_str().is_some_and(|output| output.contains(shown)));

        let recording = JackRecording::start(&home, &app, rate_hz);
        client.ok("play_notes", json!({"notes": "A4:100"}));
        recording.wait_for_tone(440.0);
        client.ok("adjust_current_sound", json!({"changes": {"osc1CoarseTune": 12}}));
        recording.wait_for_tone(880.0);
        tuned(-12.0);
        recording.wait_for_tone(220.0);
        tuned(0.0);
    }
    app.wait_for("audio", |audio| audio["output"].is_null());
    assert!(app.process.quit(), "{}", app.stderr());
}

fn output_of(home: &Home, devices: &[&str], args: &[&str]) -> String {
    let mut app = App::spawn(home, &mut home.command_with_devices(devices), args);
    let audio = app.wait_for("audio", |_| true);
    assert!(app.process.quit());
    assert_eq!(app.stderr(), "");
    audio["output"].as_str().or(audio["cause"].as_str()).unwrap().into()
}

#[test]
fn a_device_is_listed_picked_and_remembered_and_the_default_stands_in_for_it() {
    let (home, both) = (Home::new(), ["default", "Studio"]);
    let listing = home.command_with_devices(&both).args(["play", "--list-devices"]).output().unwrap();
    assert!(String::from_utf8_lossy(&listing.stdout).contains("\n  Studio\n"), "{listing:?}");

    assert!(output_of(&home, &both, &["--output", "stud", "--buffer", "512"]).starts_with("Studio"));
    assert!(output_of(&home, &both, &[]).ends_with("512 frames"));
    assert!(output_of(&home, &["default"], &[]).to_lowercase().starts_with("default"));
    assert!(output_of(&home, &[], &[]).contains("no audio device"));

    fs::write(home.file("settings.json"), include_str!("fixtures/settings-1.json")).unwrap();
    let output = output_of(&home, &both, &[]);
    assert!(output.starts_with("Studio") && output.ends_with("128 frames"), "{output}");
}
