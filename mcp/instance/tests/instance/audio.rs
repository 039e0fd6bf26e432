//! The audio side. Every block here is made under the allocation trap.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use moondust_engine::{Engine, Event, Param, Patch};
use moondust_instance::{AudioSide, AuditionNote, Author, Instance, LiveAudition, Meters, Options, Tap};
use moondust_test_rig::{Home, peak, strongest_hz, wait_until};
use nice_assert_no_alloc::assert_no_alloc;

use crate::{CUTOFF, HostLog, RESONANCE, edit, plugin};

const RATE_HZ: f32 = 48_000.0;
const A4_ON: Event = Event::NoteOn { channel: 0, key: 69, velocity: 1.0 };

/// The left channel.
fn run(audio: &mut AudioSide, frames: usize, events: &[(usize, Event)]) -> Vec<f32> {
    let (mut left, mut right) = (vec![1.0; frames], vec![1.0; frames]);
    assert_no_alloc(|| audio.process(&mut left, &mut right, events.iter().copied()));
    left
}

fn phrase(notes: &[(u8, f64, f64)]) -> LiveAudition {
    let note = |&(key, start_s, length_s)| AuditionNote { key, velocity: 0.8, start_s, length_s };
    LiveAudition { notes: notes.iter().map(note).collect(), tempo_bpm: 120.0 }
}

/// Starts an audition without letting any time pass.
fn begin(instance: &Instance, audio: &mut AudioSide, audition: &LiveAudition) {
    thread::scope(|scope| {
        let playing = scope.spawn(|| instance.play(audition).unwrap());
        wait_until("the audition to begin", || run(audio, 0, &[]).is_empty() && playing.is_finished());
    });
}

#[test]
fn events_land_on_their_frames_as_in_the_bare_engine() {
    let mut engine = Engine::new(RATE_HZ, &Patch::default());
    let (mut expected, mut right) = (vec![0.0; 16_384], vec![0.0; 16_384]);
    engine.render(&mut expected[..1_001], &mut right[..1_001]);
    engine.handle(A4_ON);
    engine.render(&mut expected[1_001..], &mut right[1_001..]);

    let mut audio = plugin(&Home::new()).audio_side(RATE_HZ);
    let heard = [run(&mut audio, 1, &[]), run(&mut audio, 0, &[]), run(&mut audio, 16_383, &[(1_000, A4_ON)])].concat();
    assert!(peak(&heard) > 0.1 && heard == expected);
}

#[test]
fn a_batch_is_never_heard_half_applied() {
    let instance = plugin(&Home::new());
    let mut audio = instance.audio_side(RATE_HZ);
    let ends = [Param::ALL[0], Param::ALL[Param::COUNT / 2], Param::ALL[Param::COUNT - 1]];
    let batch = |knob: f32| ends.map(|param| (param, param.snap(param.from_knob(knob))));
    instance.apply(edit(&batch(0.0))).unwrap();
    let done = AtomicBool::new(false);
    thread::scope(|scope| {
        scope.spawn(|| {
            (1..1_000).for_each(|turn| drop(instance.apply(edit(&batch((turn % 2) as f32)))));
            done.store(true, Ordering::Release);
        });
        while !done.load(Ordering::Acquire) {
            run(&mut audio, 1, &[]);
            let heard = ends.map(|param| (param, audio.patch()[param]));
            assert!(heard == batch(0.0) || heard == batch(1.0), "{heard:?}");
        }
    });
}

#[test]
fn an_audition_plays_on_time_ends_by_itself_and_spares_the_musicians_note() {
    let instance = plugin(&Home::new());
    let (mut audio, host) = (instance.audio_side(RATE_HZ), HostLog::of(&instance));
    begin(&instance, &mut audio, &phrase(&[(69, 0.25, 0.5)]));
    assert!(!audio.is_idle() && host.lines() == ["Wake"]);
    let heard = run(&mut audio, 96_000, &[]);
    assert!((12_000..12_048).contains(&heard.iter().position(|&sample| sample != 0.0).unwrap()));
    assert!((strongest_hz(&heard[14_000..34_000], RATE_HZ) - 440.0).abs() < 1.0);
    assert!(audio.is_idle() && instance.status().last_played.is_none());

    run(&mut audio, 64, &[(0, A4_ON)]);
    begin(&instance, &mut audio, &phrase(&[(69, 0.0, 0.1)]));
    assert!(peak(&run(&mut audio, 96_000, &[])[90_000..]) > 0.1);
    assert!(instance.status().last_played.is_some());
}

#[test]
fn an_audition_that_is_replaced_or_cut_short_leaves_no_note() {
    let instance = plugin(&Home::new());
    let mut audio = instance.audio_side(RATE_HZ);
    let long = phrase(&[(60, 0.0, 50.0), (64, 1.0, 50.0)]);
    let stops: [&dyn Fn(&mut AudioSide); 3] =
        [&|audio| begin(&instance, audio, &phrase(&[(72, 0.0, 0.0)])), &|_| instance.panic(), &|audio| {
            assert_no_alloc(|| audio.reset())
        }];
    for stop in stops {
        begin(&instance, &mut audio, &long);
        assert!(peak(&run(&mut audio, 4_800, &[])) > 0.1);
        stop(&mut audio);
        assert_eq!(peak(&run(&mut audio, 96_000, &[])[90_000..]), 0.0);
        assert!(audio.is_idle());
    }
}

#[test]
fn an_audition_that_the_host_never_ran_is_reported_and_not_played_later() {
    let instance = plugin(&Home::new());
    let mut audio = instance.audio_side(RATE_HZ);
    assert!(instance.play(&phrase(&[(60, 0.0, 1.0)])).unwrap_err().to_string().contains("not running"));
    assert_eq!(peak(&run(&mut audio, 4_800, &[])), 0.0);
    for (bad, cause) in [((200, 0.0, 1.0), "note 1"), ((60, f64::NAN, 1.0), "note 1"), ((60, 0.0, 61.0), "60 s")] {
        assert!(instance.play(&phrase(&[bad])).unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn a_flood_of_notes_that_overflows_the_queue_leaves_none_hanging() {
    let instance = plugin(&Home::new());
    let mut audio = instance.audio_side(RATE_HZ);
    (0..5_000).for_each(|_| instance.send(A4_ON));
    instance.send(Event::NoteOff { channel: 0, key: 69 });
    run(&mut audio, 48_000, &[]);
    assert!(audio.is_idle());
}

#[test]
fn always_mpe_outlasts_a_preset_load() {
    let pitch_hz = |always_mpe| {
        let instance = plugin(&Home::new());
        instance.set_options(Options { always_mpe, ..Options::default() });
        instance.load("Init", Author::Editor).unwrap();
        let events =
            [(0, Event::NoteOn { channel: 1, key: 69, velocity: 1.0 }), (0, Event::Bend { channel: 1, amount: 0.25 })];
        strongest_hz(&run(&mut instance.audio_side(RATE_HZ), 24_000, &events)[8_000..], RATE_HZ)
    };
    assert!((pitch_hz(true) - 880.0).abs() < 2.0 && (pitch_hz(false) - 452.9).abs() < 2.0);
}

#[test]
fn a_learned_controller_moves_its_parameter_tells_the_host_and_is_remembered() {
    let home = Home::new();
    let instance = plugin(&home);
    let (mut audio, host, running) = (instance.audio_side(RATE_HZ), HostLog::of(&instance), instance.start());
    let controller = |number, value| (0, Event::Controller { channel: 3, number, value });
    instance.learn(Some(RESONANCE));
    run(&mut audio, 64, &[controller(64, 127), controller(21, 127)]);
    assert_eq!(
        (instance.controller_of(RESONANCE), instance.learning(), audio.patch()[RESONANCE]),
        (Some(21), None, 1.0)
    );
    wait_until("the host to hear", || host.lines().contains(&"ControllerValues([FilterResonance])".into()));
    assert_eq!(instance.steps(1)[0].author, Author::Controller);

    drop(running);
    let next = plugin(&home);
    let _running = next.start();
    assert_eq!((next.controller_of(RESONANCE), next.controller_of(CUTOFF)), (Some(21), None));

    instance.forget_controller(RESONANCE);
    run(&mut audio, 64, &[controller(21, 0)]);
    assert_eq!(instance.value(RESONANCE), 1.0);
}

#[test]
fn the_meters_read_a_known_tone_and_fall_silent() {
    // By the definition of LUFS, a 997 Hz sine on both sides reads as its peak level.
    let tone: Vec<_> =
        (0..48_000).map(|at| 0.1 * (std::f32::consts::TAU * 997.0 * at as f32 / RATE_HZ).sin()).collect();
    let (mut writer, tap) = Tap::new(RATE_HZ);
    let four_seconds = tone.repeat(4);
    assert_eq!(tap.meters(), Meters::default());
    assert_no_alloc(|| writer.write(&four_seconds, &four_seconds));
    let Meters { peak_db, momentary_lufs, short_term_lufs } = tap.meters();
    assert!([peak_db, momentary_lufs, short_term_lufs].iter().all(|level| (level.unwrap() + 20.0).abs() < 0.1));

    writer.write_silence(2);
    writer.write(&[0.5], &[0.25]);
    let (mut left, mut right) = ([1.0; 4], [1.0; 4]);
    tap.latest(&mut left, &mut right);
    assert_eq!((left, right[3]), ([tone[47_999], 0.0, 0.0, 0.5], 0.25));
    writer.write_silence(150_000);
    assert_eq!(tap.meters(), Meters::default());
}

#[test]
fn the_tap_keeps_silences_of_any_length_between_sounds() {
    let (mut writer, tap) = Tap::new(RATE_HZ);
    let mut expected = vec![0.0; 144_000];
    for (sound, silence) in
        [(160_000, 1), (700, 100_003), (90_000, 400_000), (513, 7_000), (300, 255), (1, 256), (9, 0)]
    {
        let samples: Vec<_> = (1..=sound).map(|at| at as f32).collect();
        assert_no_alloc(|| {
            writer.write(&samples, &samples);
            writer.write_silence(silence);
        });
        expected.extend(samples.into_iter().chain(vec![0.0; silence]));
    }
    let (mut left, mut right) = (vec![1.0; 144_000], vec![1.0; 144_000]);
    tap.latest(&mut left, &mut right);
    assert!(expected.ends_with(&left) && right == left);
}
