use moondust_engine::{Event, InstructionSet, Patch, Transport};

use crate::rig::*;

const SOUNDS: [&str; 4] = [
    "",
    "voiceMode=Mono osc1Pan=-0.5 reverbType=1 phaserStages=1 transientType=4 softClipperMode=Tape softClipperOversample=16x",
    "voiceMode=Legato lfo1Waveform=S&H lfo1Sync=on lfo1Retrigger=off noiseType=Pink flangerFeedback=0 delayPingPong=on",
    "polyphony=32 osc2Pan=1 filterMode=2 filterOversample=off compressorAutoRelease=on compressorType=2 tranceGatePostEffect=off",
];

/// The sounds above, and then those of the stack, the models, the routes and the arpeggiator.
fn sounds(last_changes: &str) -> impl Iterator<Item = (&'static str, Patch)> {
    let newer = [
        ("", ROUTES),
        (
            "filterModel=Classic voiceMode=Legato arpEnabled=on arpRate=1/64 arpGate=100 arpSwing=30 chorusMode=1",
            ROUTES,
        ),
        ("filterModel=Comb osc1UnisonWidth=0 osc1Waveform=Triangle polyphony=32 envAttack=1ms", ""),
        (
            "filterModel=Acid arpEnabled=on arpRate=1/32T arpMode=Random voiceLfo1Sync=1/16 voiceLfo1Retrigger=off",
            ROUTES,
        ),
    ];
    let older = SOUNDS.map(|changes| (changes, patch(&[EVERYTHING, changes, last_changes])));
    let newer = newer.map(|(changes, routes)| {
        (changes, routed(&patch(&[EVERYTHING, INSTRUMENT, "limiterCeiling=-9", changes, last_changes]), routes))
    });
    older.into_iter().chain(newer)
}

/// Notes, a wheel, a pedal, a patch change and a silence, rendered in blocks of the given lengths.
fn perform(take: &mut Take, sound: &Patch, mut next_block: impl FnMut() -> usize) {
    let mut wait = |take: &mut Take, mut frames: usize| {
        while frames > 0 {
            let block = next_block().min(frames);
            let position_beats = take.left.len() as f64 * 133.0 / 60.0 / f64::from(RATE_HZ);
            take.act(|engine| engine.set_transport(Transport { tempo_bpm: 133.0, position_beats, playing: true }));
            take.frames(block);
            frames -= block;
        }
    };
    wait(take, 301);
    for key in (40..100).step_by(5) {
        wait(take.send(on(key)), 277);
    }
    wait(take.send(Event::Bend { channel: 0, amount: 0.4 }).send(controller(0, 1, 90)), 1013);
    wait(take.send(off(95)).send(controller(0, 64, 127)).send(off(90)), 2003);
    let changed = sound.edited([
        ("filterCutoff", "700"),
        ("osc1Waveform", "Sine"),
        ("delayRate", "11"),
        ("osc1Pan", "1"),
        ("hallSize", "0.9"),
        ("finalEQB2Freq", "900"),
        ("route2Target", "amp"),
    ]);
    wait(take.change(&changed.unwrap().patch), 3001);
    wait(take.send(Event::ReleaseAll), 14_007);
    wait(take.send(on(50)), 1999);
    wait(take.send(Event::Panic), 7777);
    wait(take.send(on(62)), 3000);
}

#[test]
fn any_split_gives_the_same_bits() {
    for (changes, sound) in sounds("") {
        let mut whole = Take::new(&sound);
        perform(&mut whole, &sound, || 16_384);
        assert!(peak(&whole.left) > 0.05);
        for lengths in [&[1][..], &[0, 1, 7, 32, 33, 0, 500, 64, 2, 129, 31]] {
            let (mut split, mut lengths) = (Take::new(&sound), lengths.iter().cycle());
            perform(&mut split, &sound, || *lengths.next().unwrap());
            assert!(split.left == whole.left && split.right == whole.right, "{changes}: {}", split.distance(&whole));
        }
    }
}

#[test]
fn a_reset_engine_is_a_new_one() {
    let mut reused = Take::new(&Patch::default());
    for (changes, sound) in sounds("") {
        let mut fresh = Take::new(&sound);
        perform(&mut fresh, &sound, || 512);
        reused.act(|engine| engine.reset(&sound));
        (reused.left, reused.right) = Default::default();
        perform(&mut reused, &sound, || 512);
        assert_eq!(reused.distance(&fresh), 0.0, "{changes}");
    }
}

#[test]
fn every_instruction_set_agrees_with_the_plain_path() {
    // The quantisers would turn a difference in the last bit into a whole step.
    for (changes, sound) in sounds("bitCrusherAmount=0 lofiAmount=0.35") {
        let render = |set| {
            let mut take = Take::new(&sound);
            perform(take.act(|engine| engine.set_instruction_set(set)), &sound, || 100);
            take
        };
        let plain = render(InstructionSet::available().next().unwrap());
        for set in InstructionSet::available().skip(1) {
            let distance = render(set).distance(&plain);
            assert!(distance < 1e-3, "{} differs by {distance} with {changes}", set.name());
        }
    }
}

#[test]
fn a_note_starts_on_its_own_frame() {
    for changes in ["osc1Waveform=Triangle", "voiceMode=Mono", "osc1Level=0 transientEnabled=on"] {
        for frame in [0, 1, 31, 32, 77] {
            let mut take = Take::new(&patch(&[PLAIN, changes]));
            take.frames(frame).send(on(60)).frames(64);
            assert_eq!(take.left.iter().position(|&value| value != 0.0), Some(frame), "{changes}");
        }
    }
}

#[test]
fn a_retriggered_lfo_starts_with_its_note() {
    let sound = patch(&[PLAIN, "lfo1Enabled=on lfo1Rate=11 lfo1Target=Osc1Vol"]);
    let after = |frames| Take::new(&sound).frames(frames).send(on(60)).hear(0.1).to_vec();
    assert!(after(0).iter().zip(after(1013)).all(|(a, b)| (a - b).abs() < 1e-4));
}
