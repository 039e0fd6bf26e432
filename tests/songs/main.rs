//! Songs from end to end: through a real MCP client, the command line, and a recording of the player.

mod commands;
mod composing;
mod library;
mod live;
mod mixing;

use moondust_test_rig::{Home, strongest_hz};

/// A home with "Sine", which starts and stops at once so that its notes can be timed, and "Saw", a bright one like it.
fn home_with_test_presets() -> Home {
    let home = Home::new();
    let abrupt = [("osc2Level", 0.0), ("envAttack", 0.0), ("envSustain", 1.0), ("envRelease", 0.0)];
    for (name, waveform) in [("Sine", 0.0), ("Saw", 2.0)] {
        home.write_preset(name, &[&abrupt[..], &[("osc1Waveform", waveform), ("osc1Level", 0.4)]].concat());
    }
    home
}

/// The times at which sound follows at least 10 ms of silence. It goes by the slope, as a decaying offset is no sound.
fn onsets_s(samples: &[f32], rate_hz: f32) -> Vec<f64> {
    let mut quiet_frames = usize::MAX / 2;
    let mut onsets = Vec::new();
    for (frame, pair) in samples.windows(2).enumerate() {
        let is_sound = (pair[1] - pair[0]).abs() > 2e-6;
        if is_sound && quiet_frames as f32 > 0.01 * rate_hz {
            onsets.push(frame as f64 / f64::from(rate_hz));
        }
        quiet_frames = if is_sound { 0 } else { quiet_frames + 1 };
    }
    onsets
}

/// Checks that the audio holds exactly these notes, as (start in seconds, MIDI key), each within 1 ms and 10 cents.
#[track_caller]
fn assert_notes(samples: &[f32], rate_hz: f32, notes: &[(f64, u8)]) {
    let onsets = onsets_s(samples, rate_hz);
    assert_eq!(onsets.len(), notes.len(), "onsets at {onsets:?}");
    for (onset_s, &(start_s, key)) in onsets.into_iter().zip(notes) {
        assert!((onset_s - start_s).abs() < 1e-3, "the note at {start_s} s starts at {onset_s} s");
        let body = &samples[((start_s + 0.02) * f64::from(rate_hz)) as usize..][..(0.15 * rate_hz) as usize];
        let heard = 69.0 + 12.0 * (strongest_hz(body, rate_hz) / 440.0).log2();
        assert!((heard - f32::from(key)).abs() < 0.1, "the note at {start_s} s is key {heard}, not {key}");
    }
}
