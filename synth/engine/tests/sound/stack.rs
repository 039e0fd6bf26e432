//! Unison, pulse width, sync, FM and ring modulation, against theory.

use std::f64::consts::{PI, TAU};

use crate::rig::*;

/// Through the Classic filter wide open, whose slight slope is taken out by `harmonics_db`.
fn spectrum(changes: &str, key: u8) -> Spectrum {
    let mut take = Take::new(&patch(&[PLAIN, "osc1Level=0.25", changes]));
    Spectrum::of(take.send(on(key)).wait(0.7).hear(1.0), RATE_HZ)
}

#[track_caller]
fn assert_clean(changes: &str, limit_db: f32) {
    for key in [60, 84, 96] {
        let aliasing_db = spectrum(changes, key).aliasing_db(&[key_hz(key.into())]);
        println!("{changes}, key {key}: {aliasing_db:.0} dB");
        assert!(aliasing_db < limit_db, "{changes} aliases at {aliasing_db} dB on key {key}");
    }
}

/// Each harmonic up to 10 kHz that theory puts within 50 dB of a full sine is within 1 dB of it.
#[track_caller]
fn assert_harmonics(changes: &str, key: u8, pitch_hz: f32, amplitude: impl Fn(usize) -> f64) {
    let (heard, unit_db) = (spectrum(changes, key), spectrum("osc1Waveform=Sine", 69).tone_db(440.0));
    let mut judged = 0;
    for harmonic in (1..=(10_000.0 / pitch_hz) as usize).filter(|&harmonic| amplitude(harmonic).abs() > 0.003) {
        let error_db =
            heard.tone_db(pitch_hz * harmonic as f32) - unit_db - 20.0 * amplitude(harmonic).abs().log10() as f32;
        assert!(error_db.abs() < 1.0, "{changes}: harmonic {harmonic} of key {key} is off by {error_db} dB");
        judged += 1;
    }
    assert!(judged >= 2, "{changes}");
}

/// The amplitude of a harmonic of a wave that is given for one turn.
fn fourier(harmonic: usize, wave: impl Fn(f64) -> f64) -> f64 {
    const POINTS: u32 = 20_000;
    let turns = (0..POINTS).map(|point| (f64::from(point) + 0.5) / f64::from(POINTS));
    let (sin, cos) = turns.fold((0.0, 0.0), |(sin, cos), turn| {
        let (value, angle) = (wave(turn), TAU * harmonic as f64 * turn);
        (sin + value * angle.sin(), cos + value * angle.cos())
    });
    2.0 * sin.hypot(cos) / f64::from(POINTS)
}

fn bessel(order: i32, index: f64) -> f64 {
    (0..1000)
        .map(|point| (f64::from(point) + 0.5) * PI / 1000.0)
        .map(|t| (f64::from(order) * t - index * t.sin()).cos())
        .sum::<f64>()
        / 1000.0
}

fn saw(turns: f64) -> f64 {
    2.0 * (turns - turns.round())
}

fn synced(ratio: f64) -> String {
    format!("osc1Sync={}", (ratio - 1.0) / 7.0)
}

#[test]
fn pulses_are_clean_true_and_without_offset() {
    for duty in [12.5, 20.0, 30.0] {
        let pulse = format!("osc1Waveform=Square osc1PulseWidth={duty}");
        assert_clean(&pulse, -90.0);
        assert_harmonics(&pulse, 60, key_hz(60.0), |n| 4.0 / (PI * n as f64) * (PI * n as f64 * duty / 100.0).sin());
        // Before the DC blocker has had time to act.
        let start = Take::new(&patch(&[PLAIN, &pulse, "envAttack=1ms"])).send(on(81)).wait(0.01).hear(0.025).to_vec();
        assert!((start.iter().sum::<f32>() / start.len() as f32).abs() < 0.005, "{pulse}");
    }
}

#[test]
fn unison_saws_are_clean_and_evenly_spaced() {
    for key in [60, 84, 96] {
        let heard = spectrum("osc1Waveform=Saw osc1UnisonVoices=7 osc1UnisonDetune=0.3 osc1UnisonPhase=1", key);
        let copies_hz = [-3.0, -2.0, -1.0, 0.0, 1.0, 2.0, 3.0].map(|place| key_hz(f32::from(key) + 0.05 * place));
        println!("unison, key {key}: {:.0} dB", heard.aliasing_db(&copies_hz));
        assert!(heard.aliasing_db(&copies_hz) < -90.0, "key {key}: {}", heard.aliasing_db(&copies_hz));
    }
    let heard = spectrum("osc1Waveform=Sine osc1UnisonVoices=5 osc1UnisonDetune=1", 96);
    let one_db = spectrum("osc1Waveform=Sine", 96).tone_db(key_hz(96.0));
    for cents in [-50.0, -25.0, 0.0, 25.0, 50.0] {
        assert!((heard.tone_db(key_hz(96.0 + cents / 100.0)) - one_db + 10.0 * 5f32.log10()).abs() < 0.1, "{cents}");
    }
}

#[test]
fn unison_keeps_its_loudness_and_pans_by_place() {
    let play = |changes: &str| {
        let mut take = Take::new(&patch(&[PLAIN, "osc1Waveform=Saw osc1Level=0.1", changes]));
        take.send(on(72)).wait(3.0);
        take
    };
    let one_db = rms_db(&play("").left);
    for changes in
        ["osc1UnisonVoices=16", "osc1UnisonVoices=7 osc1UnisonDetune=0.5 osc1UnisonPhase=1 osc1UnisonWidth=1"]
    {
        assert!((rms_db(&play(changes).left) - one_db).abs() < 0.5, "{changes}");
    }
    let wide = play("osc1Waveform=Sine osc1UnisonVoices=2 osc1UnisonDetune=1 osc1UnisonWidth=1");
    assert_key(Spectrum::of(&wide.left, RATE_HZ).strongest_hz(), 71.5);
    assert_key(Spectrum::of(&wide.right, RATE_HZ).strongest_hz(), 72.5);
    assert!(Spectrum::of(&wide.left, RATE_HZ).aliasing_db(&[key_hz(71.5)]) < -80.0);
}

#[test]
fn hard_sync_is_clean_and_true() {
    for ratio in [2.37, 5.3] {
        let changes = format!("osc1Waveform=Saw {}", synced(ratio));
        assert_clean(&changes, -80.0);
        assert_harmonics(&changes, 60, key_hz(60.0), |n| fourier(n, |turns| saw(ratio * turns)));
    }
    for wave in ["osc1Waveform=Square osc1PulseWidth=30", "osc1Waveform=Triangle"] {
        assert_clean(&format!("{wave} {}", synced(2.37)), -80.0);
    }
    assert_clean(&format!("osc1Waveform=Sine {}", synced(2.37)), -80.0);
}

#[test]
fn fm_is_clean_and_its_sidebands_are_bessels() {
    let sines = "osc1Waveform=Sine osc2Waveform=Sine osc2Ratio=2 fmAmount=4.6";
    assert_clean(sines, -90.0);
    assert_clean("osc1Waveform=Saw osc2Waveform=Sine osc2Ratio=2 fmAmount=1.5", -50.0);
    // Harmonic 2n + 1 is sideband n, less the one that is reflected at 0 Hz.
    let amplitude = |harmonic: usize| {
        (bessel(harmonic as i32 / 2, 4.6) - bessel(-1 - harmonic as i32 / 2, 4.6)) * (harmonic % 2) as f64
    };
    for key in [48, 60, 84] {
        assert_harmonics(sines, key, key_hz(key.into()), amplitude);
    }
}

#[test]
fn the_ring_is_the_product_whatever_the_levels() {
    let ring = "osc1Level=0 ringLevel=0.25 osc2Ratio=3";
    assert_harmonics(&format!("{ring} osc1Waveform=Sine osc2Waveform=Sine"), 60, key_hz(60.0), |n| {
        f64::from(n == 2 || n == 4) / 2.0
    });
    assert_clean(&format!("{ring} osc1Waveform=Saw osc2Waveform=Saw"), -85.0);
}

#[test]
fn all_of_them_work_together() {
    let all = format!(
        "osc1Waveform=Square osc1PulseWidth=25 {} osc2Waveform=Sine osc2Ratio=2 fmAmount=0.5 ringLevel=0.1 \
        osc1UnisonVoices=3 osc2UnisonVoices=2 osc2Level=0.1",
        synced(2.5)
    );
    assert_clean(&all, -75.0);
    assert_harmonics(&all, 48, key_hz(48.0), |harmonic| {
        fourier(harmonic, |turns| {
            let second = (2.0 * TAU * turns).sin();
            let first = if (2.5 * turns + 0.5 * second / TAU).rem_euclid(1.0) < 0.25 { 1.5 } else { -0.5 };
            first + 0.4 * second + 0.4 * first * second
        })
    });
}

#[test]
fn a_stack_starts_in_phase_with_a_plain_wave() {
    for wave in ["Sine", "Triangle"] {
        let play = |changes| {
            let mut take =
                Take::new(&patch(&[PLAIN, &format!("osc1Waveform={wave} osc2Waveform=Sine osc2Level=0.2"), changes]));
            take.frames(45).send(on(60)).wait(0.1);
            take
        };
        let distance = play("").distance(&play("osc1UnisonVoices=2"));
        assert!(distance < 2e-3, "{wave}: {distance}");
    }
}
