use moondust_engine::{Event, Transport, Tuning};

use crate::rig::*;

/// Each note is a blip with silence after it.
const BLIPS: &str = "arpEnabled=on osc1Waveform=Triangle envAttack=0.5ms envRelease=0.01 arpGate=50 arpRate=1/8";

fn playing(tempo_bpm: f64, position_beats: f64) -> Transport {
    Transport { tempo_bpm, position_beats, playing: true }
}

/// Plays on, and gives the frames of this stretch on which a voice began. A note's first sample is already off zero.
fn onsets(take: &mut Take, frames: usize) -> Vec<usize> {
    (take.left, take.right) = Default::default();
    let mut counts = vec![take.engine.sounding_voices()];
    counts.extend((0..frames).map(|_| take.frames(1).engine.sounding_voices()));
    (0..frames).filter(|&frame| counts[frame + 1] > counts[frame]).collect()
}

fn keys(take: &mut Take, steps: usize) -> Vec<i32> {
    let step = |_| {
        let hz = take.wait(0.02).pitch_hz(0.1);
        take.wait(0.13);
        (69.0 + 12.0 * (hz / 440.0).log2()).round() as i32
    };
    (0..steps).map(step).collect()
}

#[test]
fn each_mode_plays_its_order() {
    for (changes, expected) in [
        ("", [60, 64, 67, 60, 64, 67, 60]),
        ("arpMode=Down arpOctaves=2", [79, 76, 72, 67, 64, 60, 79]),
        ("arpMode=Up-Down", [60, 64, 67, 64, 60, 64, 67]),
        ("arpMode=AsPlayed arpOctaves=2", [64, 60, 67, 76, 72, 79, 64]),
    ] {
        let mut take = Take::new(&patch(&[PLAIN, BLIPS, changes]));
        assert_eq!(keys(take.wait(0.123).send(on(64)).send(on(60)).send(on(67)), 7), expected, "{changes}");
    }
    let random = keys(Take::new(&patch(&[PLAIN, BLIPS, "arpMode=Random"])).send(on(60)).send(on(64)).send(on(67)), 12);
    assert!([60, 64, 67].iter().all(|key| random.contains(key)) && random[..3] != random[3..6], "{random:?}");
    let mut chord = Take::new(&patch(&[PLAIN, BLIPS, "arpMode=Chord"]));
    assert_eq!(chord.send(on(60)).send(on(64)).wait(0.3).engine.sounding_voices(), 2);
    assert_eq!(chord.wait(0.15).engine.sounding_voices(), 0);
}

#[test]
fn steps_keep_to_the_grid_for_ten_minutes() {
    let (rate_hz, tempo_bpm) = (8_000.0, 133.7);
    let step_frames = 30.0 * rate_hz / tempo_bpm;
    for transport in [playing(tempo_bpm, 0.0), Transport { tempo_bpm, ..Transport::default() }] {
        let mut take = Take::at(rate_hz as f32, &patch(&[PLAIN, BLIPS]));
        take.act(|engine| engine.set_transport(transport)).send(on(60)).wait(600.0);
        let found = onsets(&mut take, 8_000);
        assert!(found.len() >= 4);
        for steps in found.iter().map(|&frame| (600.0 * rate_hz + frame as f64) / step_frames) {
            assert!((steps - steps.round()).abs() * step_frames <= 0.5, "{steps}");
        }
    }
}

#[test]
fn steps_follow_loops_tempo_changes_and_swing() {
    let mut take = Take::new(&patch(&[PLAIN, BLIPS]));
    // A key between two steps waits for the next.
    take.act(|engine| engine.set_transport(playing(120.0, 3.1))).send(on(60));
    assert_eq!(onsets(&mut take, 21_600), [9_600]);
    // The loop ends on a step, which is played once.
    assert_eq!(onsets(take.act(|engine| engine.set_transport(playing(120.0, 0.0))), 18_000), [0, 12_000]);
    assert_eq!(onsets(take.act(|engine| engine.set_transport(playing(60.0, 0.75))), 40_000), [12_000, 36_000]);

    let mut swung = Take::new(&patch(&[PLAIN, BLIPS, "arpSwing=50"]));
    assert_eq!(onsets(swung.send(on(60)), 40_000), [0, 15_000, 24_000, 39_000]);
}

#[test]
fn the_latch_and_the_pedal_keep_the_pattern_and_nothing_hangs() {
    let mut take = Take::new(&patch(&[PLAIN, BLIPS, "arpLatch=on"]));
    assert_eq!(keys(take.send(on(60)).send(on(64)).send(off(60)).send(off(64)), 3), [60, 64, 60]);
    assert_eq!(keys(take.send(on(70)).send(off(70)), 2), [70, 70]);
    assert!(take.change(&patch(&[PLAIN, BLIPS])).wait(3.0).engine.is_silent());

    assert_eq!(keys(take.send(controller(0, 64, 127)).send(on(62)).send(off(62)), 2), [62, 62]);
    assert!(take.send(controller(0, 64, 0)).wait(3.0).engine.is_silent());

    for stop in [Event::ReleaseAll, Event::Panic, controller(0, 123, 0), controller(0, 120, 0)] {
        take.change(&patch(&[PLAIN, BLIPS, "arpLatch=on arpGate=100"])).send(on(60)).send(off(60)).wait(0.3);
        assert!(take.send(stop).wait(3.0).engine.is_silent(), "{stop:?}");
    }
    // A held key passes back to the voices.
    take.send(on(65)).wait(0.2).change(&patch(&[PLAIN]));
    assert_key(take.wait(1.0).pitch_hz(0.3), 65.0);
    assert!(take.send(off(65)).wait(3.0).engine.is_silent());
}

#[test]
fn the_master_tune_and_a_scale_set_each_keys_pitch() {
    let mut take = Take::new(&patch(&[PLAIN, "masterTune=432 envRelease=0.01"]));
    assert!((take.send(on(69)).wait(0.1).pitch_hz(0.5) - 432.0).abs() < 0.05);
    let harmonics = Tuning::from_hz(std::array::from_fn(|key| (key != 61).then_some(key as f64 * 11.0)));
    let plain = patch(&[PLAIN]);
    take.act(|engine| engine.set_tuning(&harmonics)).act(|engine| engine.reset(&plain));
    assert_eq!(take.send(on(61)).wait(0.01).engine.sounding_voices(), 0);
    assert!((take.send(on(60)).wait(0.1).pitch_hz(0.5) - 660.0).abs() < 0.05);
}
