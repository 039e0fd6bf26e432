//! Scala scales on the live sound.

use moondust_engine::{Event, Param};
use moondust_instance::{AudioSide, Connection};
use moondust_score::Scale;
use moondust_test_rig::{Home, strongest_hz};
use nice_assert_no_alloc::assert_no_alloc;

use crate::{assistant, edit, plugin};

const FIVE_STEPS: &str = "Five equal steps\n5\n240.0\n480.0\n720.0\n960.0\n2/1\n";

/// The interval between two neighbouring keys, to the nearest 10 cents.
fn step_cents(audio: &mut AudioSide) -> f32 {
    let [low_hz, high_hz] = [69, 70].map(|key| {
        let (mut left, mut right) = (vec![0.0; 24_000], vec![0.0; 24_000]);
        assert_no_alloc(|| {
            audio.reset();
            audio.process(&mut left, &mut right, [(0, Event::NoteOn { channel: 0, key, velocity: 1.0 })]);
        });
        strongest_hz(&left, 48_000.0)
    });
    (120.0 * (high_hz / low_hz).log2()).round() * 10.0
}

#[test]
fn a_scale_is_heard_undone_and_kept_through_loads_and_new_audio_sides() {
    let instance = plugin(&Home::new());
    let connection = Connection::local(instance.clone());
    let mut audio = instance.audio_side(48_000.0);
    let scale = Scale::parse(FIVE_STEPS, None).unwrap();
    // However often it changes while the host is not running the audio, the last one counts.
    for wanted in [None, Some(scale.clone())].into_iter().cycle().take(100) {
        connection.set_scale(wanted, assistant()).unwrap();
    }
    assert_eq!(step_cents(&mut audio), 240.0);
    connection.undo(assistant()).unwrap();
    assert_eq!((step_cents(&mut audio), connection.scale().unwrap()), (100.0, None));
    connection.redo(assistant()).unwrap();

    instance.apply(edit(&[(Param::Osc2Level, 0.0)])).unwrap();
    instance.load("Init", assistant()).unwrap();
    assert_eq!((step_cents(&mut instance.audio_side(48_000.0)), connection.scale().unwrap()), (240.0, Some(scale)));
}
