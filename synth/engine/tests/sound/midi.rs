//! Keys that are struck again, and what MIDI 1.0 and MPE say of channels.

use moondust_engine::{Event, Transport};

use crate::rig::*;

fn sine(changes: &str) -> Take {
    Take::new(&patch(&[PLAIN, "osc1Waveform=Sine osc1Level=0.1 envRelease=0.02", changes]))
}

fn level_db(take: &mut Take, key: u8) -> f32 {
    Spectrum::of(take.wait(0.05).hear(0.3), RATE_HZ).tone_db(key_hz(key.into()))
}

fn sounds(take: &mut Take, key: u8) -> bool {
    level_db(take, key) > -60.0
}

fn on_channel(channel: u8, key: u8) -> Event {
    Event::NoteOn { channel, key, velocity: 0.8 }
}

fn register(take: &mut Take, channel: u8, number: u8, [high, low]: [u8; 2]) -> &mut Take {
    [(101, 0), (100, number), (6, high), (38, low)]
        .into_iter()
        .fold(take, |take, (cc, value)| take.send(controller(channel, cc, value)))
}

#[test]
fn a_key_struck_just_before_its_note_off_keeps_the_new_note() {
    for mode in ["", "voiceMode=Mono", "voiceMode=Legato", "arpEnabled=on arpGate=100"] {
        for overlap_s in [0.0, 0.01, 0.1] {
            let mut take = sine(mode);
            take.send(on(60)).wait(0.2);
            for _ in 0..3 {
                assert!(sounds(take.send(on(60)).wait(overlap_s).send(off(60)), 60), "{mode} {overlap_s}");
            }
            assert!(!sounds(take.send(off(60)), 60), "{mode} {overlap_s}");
        }
    }
}

#[test]
fn a_missing_note_off_does_not_hang() {
    assert!(!sounds(sine("").send(on(60)).wait(0.2).send(on(60)).wait(0.3).send(off(60)), 60));
    assert!(!sounds(sine("").send(on(60)).wait(0.2).send(on(60)).wait(0.05).send(off(60)).wait(10.0), 60));
    assert!(sounds(sine("").send(on(60)).wait(0.2).send(on(60)).wait(11.0), 60));
}

#[test]
fn ids_pair_the_notes_of_one_key() {
    for mode in ["", "voiceMode=Mono"] {
        for (first_to_end, last_to_end) in [(1, 2), (2, 1)] {
            let mut take = sine(mode);
            take.act(|it| it.handle_with_id(on(60), 1)).wait(0.3).act(|it| it.handle_with_id(on(60), 2)).wait(0.5);
            assert!(sounds(take.act(|it| it.handle_with_id(off(60), first_to_end)), 60), "{mode}");
            assert_eq!((take.engine.sounding_voices(), take.engine.held_keys()), (1, 1 << 60));
            assert!(!sounds(take.act(|it| it.handle_with_id(off(60), last_to_end)), 60), "{mode}");
        }
    }
    assert!(!sounds(sine("").act(|it| it.handle_with_id(on(60), 5)).wait(0.1).send(off(60)), 60));
}

#[test]
fn a_soft_strike_under_the_pedal_leaves_the_loud_note() {
    for polyphony in [2, 8] {
        let mut take = sine(&format!("velocityToVolume=100 polyphony={polyphony}"));
        let loud_db = level_db(take.send(controller(0, 64, 127)).send(on(60)).wait(0.1).send(off(60)), 60);
        for _ in 0..3 {
            take.send(Event::NoteOn { channel: 0, key: 60, velocity: 0.1 }).wait(0.1).send(off(60));
            assert!((level_db(&mut take, 60) - loud_db).abs() < 0.5);
        }
        assert!(!sounds(take.send(controller(0, 64, 0)), 60));
    }
}

#[test]
fn volume_expression_and_sound_off_belong_to_their_channel() {
    for number in [7, 11] {
        let mut take = sine("");
        let full_db = level_db(take.send(controller(5, number, 0)).send(on(60)).send(on_channel(1, 72)), 60);
        assert!(full_db > -60.0);
        take.send(controller(1, number, 64));
        assert!(
            (level_db(&mut take, 60) - full_db).abs() < 0.05 && (level_db(&mut take, 72) - full_db + 11.9).abs() < 0.1
        );
        take.send(controller(0, number, 32));
        assert!(
            (level_db(&mut take, 60) - full_db + 23.9).abs() < 0.1
                && (level_db(&mut take, 72) - full_db + 11.9).abs() < 0.1
        );
    }
    let mut take = sine("envRelease=5");
    take.send(on(60)).send(on_channel(1, 72)).wait(0.1).send(controller(9, 120, 0)).send(controller(1, 120, 0));
    assert!(sounds(&mut take, 60) && !sounds(&mut take, 72));
    assert!(take.send(controller(0, 120, 0)).wait(0.005).engine.is_silent());
}

#[test]
fn resets_spare_held_keys_and_all_notes_off_spares_pedalled_ones() {
    let mut take = sine("");
    take.send(controller(0, 64, 127)).send(on(60)).send(on(72)).send(Event::Bend { channel: 0, amount: 1.0 }).wait(0.1);
    take.send(off(72)).send(controller(0, 121, 0));
    assert!(sounds(&mut take, 60) && !sounds(&mut take, 72));
    assert!(sounds(take.send(controller(0, 64, 127)).send(controller(0, 123, 0)), 60));
    assert!(!sounds(take.send(controller(0, 64, 0)), 60));
}

#[test]
fn registered_parameters_tune_their_own_channel() {
    for (number, value, bend, key) in [(0, [12, 50], 1.0, 72.5), (1, [96, 0], 0.0, 60.5), (2, [57, 0], 0.0, 53.0)] {
        for (channel, expected) in [(3, key), (4, 60.0 + 2.0 * bend)] {
            let mut take = sine("");
            register(&mut take, 3, number, value).send(controller(3, 121, 0)).send(controller(3, 6, 1));
            take.send(Event::Bend { channel, amount: bend }).send(on_channel(channel, 60));
            assert_key(take.wait(0.05).pitch_hz(0.3), expected);
        }
    }
}

#[test]
fn an_announced_zone_has_its_master_and_its_members() {
    // The master, its members, a note's channel, and how far a quarter of that channel's wheel and all the master's go.
    for (master, members, channel, semitones) in
        [(0, 15, 15, 14.0), (15, 15, 0, 14.0), (15, 3, 12, 14.0), (15, 3, 11, 0.5), (0, 0, 1, 0.5)]
    {
        let mut take = sine("");
        register(&mut take, master, 6, [members, 0]).send(Event::Bend { channel: master, amount: 1.0 });
        take.send(Event::Bend { channel, amount: 0.25 }).send(on_channel(channel, 60));
        assert_key(take.wait(0.05).pitch_hz(0.3), 60.0 + semitones);
    }
}

#[test]
fn poly_aftertouch_swells_its_own_key() {
    let mut take = sine("");
    take.send(on(60)).send(on(72)).wait(0.05).send(Event::from_midi(&[0xa0, 72, 127]).unwrap());
    assert!((level_db(&mut take, 72) - level_db(&mut take, 60) - 6.02).abs() < 0.1);
}

#[test]
fn synced_echoes_stay_in_tune_through_a_tempo_ramp_and_end_on_the_beat() {
    for (key, end_bpm) in [(69, 140.0), (50, 90.0)] {
        let mut take = sine("delayEnabled=on delayRate=1/4 delayDryWet=100 delayDecay=1");
        take.send(on(key)).wait(1.0);
        for block in 1..=750 {
            let tempo_bpm = 120.0 + (end_bpm - 120.0) * f64::from(block) / 750.0;
            take.act(|engine| engine.set_transport(Transport { tempo_bpm, ..Transport::default() })).frames(256);
        }
        for stretch in take.left[48_000..].chunks_exact(9_600) {
            let cents = 1200.0 * (Spectrum::of(stretch, RATE_HZ).strongest_hz() / key_hz(key.into())).log2();
            assert!(cents.abs() < 2.0, "key {key}: {cents}");
        }
        let echo = take.send(off(key)).wait(3.0).send(on(key)).hear(1.0);
        let first = echo.iter().position(|value| value.abs() > 1e-5).unwrap() as f64;
        assert!((first / f64::from(RATE_HZ) - 60.0 / end_bpm).abs() < 0.001);
    }
}
