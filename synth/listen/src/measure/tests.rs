//! Signals whose figures are known from theory.

use std::f32::consts::TAU;

use super::*;

fn mono(rate_hz: u32, seconds: f32, mut signal: impl FnMut(f32) -> f32) -> Audio {
    let left: Vec<f32> = (0..(seconds * rate_hz as f32) as usize).map(|n| signal(n as f32 / rate_hz as f32)).collect();
    Audio { rate_hz, right: left.clone(), left }
}

fn noise(mut seed: u32) -> impl FnMut(f32) -> f32 {
    move |_| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        seed as i32 as f32 / 2f32.powi(32)
    }
}

fn sine(hz: f32, at_s: f32) -> f32 {
    (TAU * (hz * at_s).fract()).sin()
}

#[track_caller]
fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

#[test]
fn a_sine_reads_the_same_at_every_rate() {
    for rate_hz in [8_000, 22_050, 44_100, 48_000, 192_000] {
        let found = measure(&mono(rate_hz, 3.5, |at_s| 0.1 * sine(997.0, at_s))).unwrap();
        assert_near(found.level.integrated_lufs, -20.0, 0.25);
        assert_near(found.level.short_term_lufs, -20.0, 0.25);
        assert_near(found.level.crest_db, 3.01, 0.1);
        assert_near(found.tone.centroid_hz, 997.0, 60.0);
        assert_near(found.tone.sharpness_acum, 1.0, 0.15);
        assert_near(found.tone.bands_db[3], 0.0, 0.1);
        assert_near(found.pitch.unwrap().hz, 997.0, 1.0);
        assert_near(found.stereo.width_db, -40.0, 0.5);
        assert_eq!(found.modulation, None);
    }
}

#[test]
fn the_true_peak_lies_between_the_samples() {
    let fade = |at_s: f32| (at_s * 20.0).min(1.0);
    let level = measure(&mono(48_000, 0.2, |at_s| fade(at_s) * sine(12_000.0, at_s + 1.0 / 96_000.0))).unwrap().level;
    assert_near(level.peak_dbfs, -3.0, 0.1);
    assert_near(level.true_peak_dbtp, 0.0, 0.3);
}

#[test]
fn unrelated_noise_is_flat_wide_steady_and_unpitched() {
    let audio = Audio { right: mono(48_000, 2.0, noise(2)).left, ..mono(48_000, 2.0, noise(77)) };
    let found = measure(&audio).unwrap();
    assert_near(found.tone.flatness_db, 0.0, 0.3);
    assert_near(found.tone.centroid_hz, 10_010.0, 100.0);
    assert_near(found.tone.rolloff_hz, 17_000.0, 150.0);
    assert_near(found.tone.spread_hz, 5_770.0, 100.0);
    assert_near(found.stereo.width_db, 0.0, 0.3);
    assert_eq!((found.pitch, found.modulation), (None, None));
}

#[test]
fn panning_is_not_width_and_opposite_channels_do_not_cancel() {
    let centred = mono(48_000, 0.5, |at_s| 0.5 * sine(440.0, at_s));
    let scaled = |gain: f32| Audio { right: centred.left.iter().map(|x| gain * x).collect(), ..centred.clone() };
    let panned = measure(&scaled(0.5)).unwrap().stereo;
    assert_near(panned.width_db, -40.0, 0.5);
    assert_near(panned.balance_db, -6.0, 0.1);
    let opposite = measure(&scaled(-1.0)).unwrap();
    assert_near(opposite.stereo.correlation, -1.0, 0.01);
    assert_near(opposite.pitch.unwrap().hz, 440.0, 0.5);
}

#[test]
fn a_saw_has_its_pitch_across_the_keyboard() {
    for hz in [27.5, 65.4, 261.6, 1_046.5, 4_186.0] {
        let harmonics = ((20_000.0 / hz) as usize).min(40);
        let saw = |at_s| (1..=harmonics).map(|n| 0.3 * sine(hz * n as f32, at_s) / n as f32).sum();
        assert_near(measure(&mono(48_000, 0.6, saw)).unwrap().pitch.unwrap().hz / hz, 1.0, 0.003);
    }
}

#[test]
fn a_recorded_envelope_is_read_without_knowing_the_keys() {
    let level = |at_s: f32| match at_s - 0.3 {
        ..0.0 => 0.0,
        t @ ..0.2 => t / 0.2,
        t @ ..0.5 => 1.0 - 0.5 * (t - 0.2) / 0.3,
        t => (0.5 * (2.5 - t) / 0.5).clamp(0.0, 0.5),
    };
    let held = measure(&mono(48_000, 3.2, |at_s| level(at_s) * sine(220.0, at_s))).unwrap();
    assert_near(held.envelope.attack_s, 0.16, 0.01);
    assert_near(held.envelope.decay_s, 0.27, 0.03);
    assert_near(held.envelope.sustain_db.unwrap(), -6.0, 0.3);
    assert_near(held.envelope.tail_s, 0.45, 0.06);
    assert!(!held.envelope.is_cut_off && held.envelope.punch_db < -6.0 && held.modulation.is_none());

    let plucked = measure(&mono(48_000, 2.0, |at_s| db_gain(-40.0 * at_s) * sine(220.0, at_s))).unwrap().envelope;
    assert!(plucked.attack_s < 0.005 && plucked.sustain_db.is_none() && plucked.punch_db > 6.0, "{plucked:?}");
    assert_near(plucked.decay_s, 0.5, 0.02);
    assert_near(plucked.tail_s, 1.0, 0.03);
}

#[test]
fn tremolo_and_vibrato_have_their_rate_and_depth() {
    for rate_hz in [1.5, 4.0, 9.0] {
        let tremolo = mono(48_000, 3.0, |at_s| 0.2 * db_gain(3.0 * sine(rate_hz, at_s)) * sine(330.0, at_s));
        let found = measure(&tremolo).unwrap().modulation.unwrap();
        assert_near(found.rate_hz.unwrap(), rate_hz, 0.1);
        assert_near(found.level_db, 6.0, 0.7);
    }
    // A swing of 10 Hz either way at 440 Hz spans 79 cents.
    let vibrato = mono(48_000, 3.0, |at_s| 0.3 * (TAU * (440.0 * at_s).fract() + 2.0 * sine(5.0, at_s)).sin());
    let found = measure(&vibrato).unwrap().modulation.unwrap();
    assert_near(found.rate_hz.unwrap(), 5.0, 0.1);
    assert_near(found.pitch_cents, 79.0, 8.0);
    assert_near(found.level_db, 0.0, 0.2);
}

#[test]
fn the_figures_do_not_depend_on_how_the_stream_is_split() {
    let audio = mono(44_100, 1.0, |at_s| db_gain(-30.0 * at_s) * sine(300.0, at_s));
    let mut analyser = Analyser::new(audio.rate_hz).unwrap();
    audio.left.chunks(777).for_each(|block| analyser.push(block, block));
    let (split, whole) = (analyser.finish().unwrap(), measure(&audio).unwrap());
    assert_eq!((split.tone, split.envelope, split.pitch), (whole.tone, whole.envelope, whole.pitch));
    assert_near(split.level.integrated_lufs, whole.level.integrated_lufs, 1e-3);
}

#[test]
fn silence_offsets_and_clicks_give_numbers_and_a_scrap_is_refused() {
    let click = mono(48_000, 0.02, |at_s| if at_s > 0.01997 { 0.5 } else { 0.0 });
    for (audio, is_silent) in [(mono(48_000, 1.0, |_| 0.0), true), (mono(48_000, 1.0, |_| 0.25), true), (click, false)]
    {
        let found = measure(&audio).unwrap();
        let figures = format!("{found:?}");
        assert!(found.is_silent() == is_silent && !figures.contains("NaN") && !figures.contains("inf"), "{figures}");
    }
    assert!(matches!(measure(&mono(48_000, 0.01, |_| 0.5)), Err(Error::TooShort { .. })));
}

#[test]
fn a_chord_and_a_bell_have_no_pitch_and_a_note_without_its_fundamental_has_one() {
    let of = |partials: &[(f32, f32)]| {
        measure(&mono(48_000, 1.5, |at_s| partials.iter().map(|&(hz, level)| 0.1 * level * sine(hz, at_s)).sum()))
            .unwrap()
    };
    let saw = |hz: f32, from: usize| (from..12).map(move |n| (hz * n as f32, 1.0 / n as f32));
    let a_minor_7: Vec<_> = [220.0, 261.63, 329.63, 392.0].into_iter().flat_map(|hz| saw(hz, 1)).collect();
    let bell = [(261.63, 1.0), (698.46, 0.7), (1_046.5, 0.6)];
    for (partials, pattern) in [(&a_minor_7[..], OvertonePattern::Chord), (&bell, OvertonePattern::Inharmonic)] {
        let found = of(partials);
        assert_eq!((found.pitch, found.overtones.unwrap().pattern), (None, pattern));
    }
    let high_passed = of(&saw(110.0, 4).collect::<Vec<_>>());
    assert_near(high_passed.pitch.unwrap().hz, 110.0, 1.0);
    assert_near(high_passed.overtones.unwrap().inharmonicity, 0.0, 0.01);
    let roughness = |apart_hz: f32| of(&[(440.0, 1.0), (440.0 + apart_hz, 1.0)]).overtones.unwrap().roughness_db;
    assert!(roughness(26.0) > -4.0 && roughness(440.0) < -30.0);
}
