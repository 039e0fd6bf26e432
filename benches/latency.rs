//! The time from a request to the first sample that it changes, with audio running in real time in blocks of 128.
//!
//! `cargo bench -p moondust --bench latency -- [TRIALS] [SOUND]`
//!
//! Requests go through a real `moondust mcp` process and the instance's socket. A second engine plays the same chord
//! and is never edited, so the first sample that differs from it is the first changed one. The cutoff moves by
//! about 200 Hz near 1 kHz, which the ear guard screens. After a larger change it first plays every key.

mod live;

use std::process::ExitCode;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::time::{Duration, Instant};

use live::{BLOCK_FRAMES, Clock, PRESET, RATE_HZ, duration_of, judge, percentile};
use moondust_engine::{Engine, Event, Param};
use moondust_instance::{AudioSide, Instance};
use moondust_presets::Preset;
use moondust_test_rig::{Client, PATIENCE, json};

/// Lets the chord begin, and the last trial's aftermath end.
const SETTLE: Duration = Duration::from_millis(40);

fn main() -> ExitCode {
    let trials = live::argument_or(500);
    let home = live::home();
    let (instance, _running) = live::plugin(&home);
    let mut client = Client::start(&home);
    client.ok("get_status", json!({}));
    client.ok("adjust_current_sound", json!({"changes": {"filterCutoff": 950}}));
    let path = home.preset_path(PRESET);
    let with_cutoff = |cutoff_hz| Preset::new(instance.patch().with(Param::FilterCutoff, cutoff_hz));

    let adjust = time(&instance, trials, |cutoff_hz| {
        let asked = Instant::now();
        client.ok("adjust_current_sound", json!({"changes": {"filterCutoff": cutoff_hz}}));
        asked
    });
    let in_place = time(&instance, trials, |cutoff_hz| {
        let (xml, asked) = (with_cutoff(cutoff_hz).to_xml(PRESET), Instant::now());
        std::fs::write(&path, xml).expect("a save");
        asked
    });
    let by_rename = time(&instance, trials, |cutoff_hz| {
        let (preset, asked) = (with_cutoff(cutoff_hz), Instant::now());
        preset.write(&path).expect("a save");
        asked
    });

    let cases = [
        ("adjust_current_sound", adjust, 20.0),
        ("file saved in place", in_place, 100.0),
        ("file saved by rename", by_rename, 100.0),
    ];
    println!("{trials} trials of each");
    live::exit_code(&cases.map(|(name, times, limit_ms)| {
        let ms = |percent| percentile(&times, percent).as_secs_f64() * 1e3;
        judge(&format!("{name}: median {:.1}, most {:.1}, p99", ms(50.0), ms(100.0)), ms(99.0), limit_ms, "ms")
    }))
}

/// `set_cutoff` gives the moment at which it began.
fn time(instance: &Instance, trials: u32, mut set_cutoff: impl FnMut(f32) -> Instant) -> Vec<Duration> {
    let ((restart, restarts), (report, reports)) = (channel(), channel());
    let audio = instance.audio_side(RATE_HZ);
    let audio_thread = std::thread::spawn(move || play(audio, &restarts, &report));
    let trial = |index: u32| {
        restart.send(()).expect("the audio thread");
        reports.recv().expect("the chord to begin");
        // Requests must fall at every point of a block.
        std::thread::sleep(SETTLE + duration_of(index as usize * 37 % BLOCK_FRAMES));
        // A value comes again only after 140 others, by when the ear guard has forgotten it.
        let near_hz = if instance.value(Param::FilterCutoff) < 1_000.0 { 1_100.0 } else { 900.0 };
        let asked = set_cutoff(near_hz + (index / 2 % 70) as f32);
        let heard = reports.recv_timeout(PATIENCE).expect("a changed sample");
        heard.checked_duration_since(asked).expect("no change before the request")
    };
    let times = (0..trials).map(trial).collect();
    drop(restart);
    audio_thread.join().expect("the audio thread");
    times
}

/// For each restart, reports when the chord began and then when its first changed sample was due to leave.
fn play(mut audio: AudioSide, restarts: &Receiver<()>, report: &Sender<Instant>) {
    let mut unedited = Engine::new(RATE_HZ, audio.patch());
    let [mut left, mut right, mut expected] = [[0.0; BLOCK_FRAMES]; 3];
    let (mut clock, mut comparing) = (Clock::every(duration_of(BLOCK_FRAMES)), false);
    loop {
        clock.wait();
        match restarts.try_recv() {
            Err(TryRecvError::Disconnected) => return,
            Err(TryRecvError::Empty) => {}
            Ok(()) => {
                let chord = [48, 55, 60, 64].map(|key| Event::NoteOn { channel: 0, key, velocity: 0.8 });
                audio.reset();
                audio.process(&mut [], &mut [], chord.map(|event| (0, event)));
                unedited.reset(audio.patch());
                chord.into_iter().for_each(|event| unedited.handle(event));
                comparing = report.send(Instant::now()).is_ok();
            }
        }
        audio.process(&mut left, &mut right, []);
        let made = Instant::now();
        if comparing {
            unedited.render(&mut expected, &mut right);
            if let Some(frame) = left.iter().zip(&expected).position(|(heard, expected)| heard != expected) {
                let _ = report.send(made + duration_of(frame));
                comparing = false;
            }
        }
    }
}
