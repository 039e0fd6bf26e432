use moondust_engine::{Event, Transport};

use crate::rig::*;

fn sine(changes: &str) -> Take {
    Take::new(&patch(&[PLAIN, "osc1Waveform=Sine osc1Level=0.1 envRelease=0.02", changes]))
}

fn sounds(take: &mut Take, key: u8) -> bool {
    Spectrum::of(take.wait(0.05).hear(0.5), RATE_HZ).tone_db(key_hz(key.into())) > -60.0
}

fn on_channel(channel: u8, key: u8) -> Event {
    Event::NoteOn { channel, key, velocity: 1.0 }
}

#[test]
fn mono_and_legato_return_to_a_held_key_on_any_channel() {
    for mode in ["voiceMode=Mono", "voiceMode=Legato"] {
        let mut take = sine(mode);
        take.send(on_channel(1, 60)).wait(0.1).send(on_channel(2, 67));
        assert_key(take.wait(0.05).pitch_hz(0.2), 67.0);
        assert_key(take.send(Event::NoteOff { channel: 2, key: 67 }).wait(0.05).pitch_hz(0.2), 60.0);
        take.send(Event::NoteOff { channel: 1, key: 60 }).wait(0.1);
        assert_eq!(take.engine.sounding_voices(), 0, "{mode}");
    }
}

#[test]
fn all_notes_off_leaves_no_phantom_key() {
    for (mode, number) in [("voiceMode=Mono", 123), ("voiceMode=Legato", 124), ("", 120)] {
        let mut take = sine(mode);
        take.send(on(60)).wait(0.05).send(on(64)).wait(0.05).send(controller(0, number, 0)).wait(0.1);
        assert_eq!((take.engine.sounding_voices(), take.engine.held_keys()), (0, 0));
        assert!(sounds(take.send(on(72)), 72));
        assert_eq!(take.send(off(72)).wait(0.1).engine.sounding_voices(), 0);
    }
}

#[test]
fn a_note_held_across_a_loop_survives() {
    for mode in ["", "voiceMode=Mono", "voiceMode=Legato"] {
        let mut take = sine(mode);
        let from_the_top = Transport { playing: true, ..Transport::default() };
        take.act(|engine| engine.set_transport(from_the_top)).send(on(60)).wait(0.3);
        take.act(|engine| engine.set_transport(from_the_top)).send(off(72));
        assert!(sounds(&mut take, 60), "{mode}");
    }
}

#[test]
fn pedals_hold_their_own_channel_and_their_own_keys() {
    let mut take = sine("");
    take.send(controller(0, 64, 127)).send(on(60)).send(on_channel(1, 72)).wait(0.05);
    take.send(off(60)).send(Event::NoteOff { channel: 1, key: 72 });
    assert!(sounds(&mut take, 60) && !sounds(&mut take, 72));
    assert!(!sounds(take.send(controller(0, 64, 0)), 60));

    take.send(on(60)).send(controller(0, 66, 127)).send(on(72)).wait(0.05).send(off(60)).send(off(72));
    assert!(sounds(&mut take, 60) && !sounds(&mut take, 72));
    assert!(!sounds(take.send(controller(0, 66, 0)), 60));
}

#[test]
fn stealing_spares_the_lowest_and_highest_notes() {
    let mut take = sine("polyphony=3");
    for key in [48, 84, 60, 72] {
        take.send(on(key)).wait(0.02);
    }
    assert_eq!([48, 60, 72, 84].map(|key| sounds(&mut take, key)), [true, false, true, true]);

    let mut take = sine("polyphony=32 osc1Pan=0.5");
    (60..100).for_each(|key| _ = take.send(on(key)).frames(10));
    assert_eq!(take.engine.sounding_voices(), 32);
    assert!(sounds(&mut take, 91) && sounds(&mut take, 99));
}

#[test]
fn glide_covers_63_percent_of_the_way_in_its_time() {
    let mut take = sine("voiceMode=Legato glideTime=1");
    let hz = take.send(on(69)).wait(0.1).send(on(81)).wait(0.97).pitch_hz(0.06);
    assert!((hz - 440.0 * (2.0 - (-1f32).exp())).abs() < 1.0, "{hz}");
}

#[test]
fn the_wheel_bends_the_whole_chord() {
    for (changes, semitones) in [("", 2), ("pitchBendAmount=7", 7)] {
        let mut take = sine(changes);
        take.send(on(60)).send(on(72)).send(Event::Bend { channel: 0, amount: 1.0 });
        assert!(sounds(&mut take, 60 + semitones) && sounds(&mut take, 72 + semitones) && !sounds(&mut take, 60));
    }
}

#[test]
fn mpe_bends_one_note_and_the_master_bends_all() {
    for always in [false, true] {
        let mut take = sine(if always { "mpePitchBendRange=24" } else { "mpePitchBendRange=24 mpeMode=1" });
        take.act(|engine| engine.set_always_mpe(always)).send(on_channel(1, 60)).send(on_channel(2, 84));
        take.send(Event::Bend { channel: 1, amount: 0.5 }).send(Event::Bend { channel: 0, amount: 1.0 });
        assert!(sounds(&mut take, 74) && sounds(&mut take, 86));
    }
}

#[test]
fn note_expressions_reach_their_note() {
    let mut take = sine("voiceMode=Mono");
    take.send(on(60)).send(Event::NoteTuning { channel: 0, key: 60, semitones: 3.5 });
    assert_key(take.wait(0.05).pitch_hz(0.3), 63.5);
    take.send(Event::NotePan { channel: 0, key: 60, pan: 1.0 }).wait(1.0);
    assert!(peak(take.hear(0.1)) < 1e-4 && peak(&take.right[take.right.len() - 500..]) > 0.05);
}

#[test]
fn velocity_and_volume_controllers_follow_their_laws() {
    let level_db = |changes: &str, velocity: f32, controllers: &[Event]| {
        let mut take = sine(changes);
        controllers.iter().for_each(|&event| _ = take.send(event));
        rms_db(take.send(Event::NoteOn { channel: 0, key: 69, velocity }).wait(0.1).hear(0.2))
    };
    let full_db = level_db("", 1.0, &[]);
    let near = |db: f32, gain: f32| (db - full_db - 20.0 * gain.log10()).abs() < 0.05;
    assert!(near(level_db("", 0.1, &[]), 1.0));
    assert!(near(level_db("velocityToVolume=60", 0.5, &[]), 0.4 + 0.6 * 0.25));
    assert!(near(
        level_db("", 1.0, &[controller(0, 7, 64), controller(0, 11, 100)]),
        (64.0 * 100.0 / 16_129f32).powi(2)
    ));
    let two_octaves_down = level_db("filterCutoff=1600 velocityToCutoff=100", 0.5, &[]);
    assert!((two_octaves_down - level_db("filterCutoff=400", 1.0, &[])).abs() < 0.05);
}

#[test]
fn a_lone_voice_sounds_the_same_as_one_among_others() {
    let cases = [
        "",
        "osc1Pan=-1 warmSaturationMaster=on filterCutoff=20 filterMode=2 modFilter2KeyTrack=on filterResonance=0.8",
    ];
    for changes in cases {
        let sound = patch(&[EVERYTHING, "velocityToVolume=100 glideTime=0 bitCrusherMix=0 lofiAmount=0", changes]);
        let sound =
            sound.edited([("transientEnabled", "0"), ("lfo1Retrigger", "0"), ("lfo2Retrigger", "0")]).unwrap().patch;
        let play = |mute_key_count: u8| {
            let mut take = Take::new(&sound);
            take.send(on(52)).wait(0.1);
            (0..mute_key_count).for_each(|key| _ = take.send(Event::NoteOn { channel: 0, key, velocity: 0.0 }));
            take.wait(0.1).send(off(0)).wait(0.4);
            take
        };
        let distance = play(0).distance(&play(1));
        assert!(distance < 1e-4, "{changes}: {distance}");
    }
}

#[test]
fn a_long_attack_keeps_time() {
    let mut take = sine("envAttack=20 envSustain=0 envDecay=0.01");
    assert!(peak(take.send(on(81)).wait(19.98).hear(0.02)) > 0.049);
    assert!(peak(take.wait(0.04).hear(0.02)) < 0.001);
}

#[test]
fn events_out_of_range_are_ignored() {
    let mut take = sine("");
    take.send(on_channel(16, 60)).send(on(200)).send(Event::NoteOn { channel: 0, key: 60, velocity: f32::NAN });
    take.act(|engine| {
        engine.set_transport(Transport { tempo_bpm: f64::NAN, position_beats: f64::INFINITY, playing: true })
    });
    assert_eq!(peak(take.hear(0.01)), 0.0);
    assert_key(take.send(on(60)).send(Event::Bend { channel: 0, amount: f32::NAN }).wait(0.1).pitch_hz(0.3), 60.0);
}
