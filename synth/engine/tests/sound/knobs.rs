use moondust_engine::{Event, Kind, Param, Param::*, Patch, Transport};

use crate::rig::*;

/// These are read when a note starts.
const AT_NOTE_START: &[Param] = &[
    Osc1UnisonPhase,
    Osc2UnisonPhase,
    EnvAttackFast,
    FilterEnvAttackFast,
    ModEnvDelay,
    ModEnvAttack,
    VoiceLfo1Retrigger,
    VoiceLfo2Retrigger,
    VoiceMode,
    Polyphony,
    LegatoGlide,
    Lfo1Retrigger,
    Lfo2Retrigger,
    TransientType,
    TransientCoarse,
    TransientLength,
    FilterEnvAttack,
    EnvAttack,
];

fn moved(sound: &Patch, param: Param) -> Patch {
    let position = param.to_knob(sound[param]);
    let value = match param.kind() {
        Kind::Number { .. } if param == Polyphony => 1.0,
        Kind::Number { .. } => param.from_knob(if position > 0.5 { position - 0.4 } else { position + 0.4 }),
        _ if param.id().ends_with("Target") && param.id().starts_with("route") => 1.0 + f32::from(sound[param] == 1.0),
        _ => (sound[param] + 1.0) % (param.range().1 + 1.0),
    };
    sound.clone().with(param, value)
}

/// Plays `first`, and changes to `second` while two notes are held.
fn perform(first: &Patch, second: &Patch) -> Take {
    let mut take = Take::new(first);
    take.act(|engine| engine.set_transport(Transport { playing: true, ..Transport::default() })).wait(0.01);
    take.send(Event::NoteOn { channel: 1, key: 50, velocity: 0.6 })
        .wait(0.03)
        .send(Event::NoteOff { channel: 1, key: 50 });
    take.send(Event::NoteOn { channel: 1, key: 57, velocity: 0.6 }).wait(0.03);
    take.send(Event::NoteOn { channel: 1, key: 64, velocity: 0.6 }).send(Event::Bend { channel: 1, amount: 0.1 });
    take.send(Event::Pressure { channel: 1, amount: 0.3 }).send(controller(1, 74, 80)).wait(0.03);
    take.change(second)
        .wait(0.3)
        .send(Event::NoteOff { channel: 1, key: 57 })
        .wait(0.05)
        .send(Event::ReleaseAll)
        .wait(0.08);
    take
}

#[test]
fn every_live_parameter_changes_the_sound_mid_note() {
    let (mut untouched, mut dead) = (Vec::<(Patch, Take)>::new(), Vec::new());
    for param in Param::ALL {
        let sound = woken_everything(param);
        if let Some(inert) = sound.inert(param) {
            assert_eq!(inert.enabler(), None, "nothing wakes {}", param.id());
            continue;
        }
        if !untouched.iter().any(|(known, _)| *known == sound) {
            untouched.push((sound.clone(), perform(&sound, &sound)));
        }
        let changed = moved(&sound, param);
        let first = if AT_NOTE_START.contains(&param) { &changed } else { &sound };
        if perform(first, &changed).distance(&untouched.iter().find(|(known, _)| *known == sound).unwrap().1) < 1e-3 {
            dead.push(param.id());
        }
    }
    assert!(dead.is_empty(), "{dead:?}");
}

#[test]
fn an_inert_parameter_changes_nothing() {
    let silenced = "delayDecay=0 reverbWetMix=0 phaserDepth=0 flangerMix=0 osc2Level=0 lfo2Target=Osc2Vol modFilter1Show=off \
        compressorAutoRelease=on tranceGateSteps=4 finalEQB3Gain=0 pitchEnvTime=0 grainDelayFilterShow=off transientMix=0";
    let stacked = "osc1Level=0 osc2UnisonVoices=3 filterModel=Notch voiceLfo1Sync=1/8 chorusEnabled=on chorusDepth=0 hallEnabled=on hallMix=0";
    let stacked = routed(&patch(&[stacked]), "Voice LFO 1 -> amp 50%; Key -> delayDecay 9; Macro 1 -> osc2Pan 9");
    for sound in [Patch::default(), patch(&[EVERYTHING, silenced, "bitCrusherMix=0 lofiAmount=0.2"]), stacked] {
        let untouched = perform(&sound, &sound);
        for param in Param::ALL.into_iter().filter(|&param| sound.inert(param).is_some()) {
            let changed = moved(&sound, param);
            let distance = perform(&changed, &changed).distance(&untouched);
            assert!(distance < 1e-4, "{} is called inert but moved the sound by {distance}", param.id());
        }
    }
}

#[test]
fn the_reason_names_the_switch() {
    let reason = |changes: &str, param| patch(&[changes]).inert(param).map(|inert| inert.to_string());
    assert_eq!(reason("", ReverbWetMix).unwrap(), "no effect until reverbEnabled is on");
    assert_eq!(reason("modFilter2Show=on", ModFilter2Cutoff).unwrap(), "no effect until modFilter2LinkToMaster is off");
    assert_eq!(reason("reverbEnabled=on", ReverbWetMix), None);
    assert_eq!(reason("", Macro2).unwrap(), "no effect until a route starts from Macro 2");
    let sound = routed(&patch(&["reverbEnabled=on reverbWetMix=0"]), "Wheel -> reverbWetMix 30%; Wheel -> hallMix 30%");
    assert_eq!((sound.inert(ReverbType), sound.inert(Route2Amount).unwrap().enabler()), (None, Some(HallEnabled)));
}
