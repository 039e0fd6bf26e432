//! A low sine has almost no energy in its third difference, so a step of any cause stands out there.

use moondust_engine::{Event, Kind, Param, Patch, Route, Section};

use crate::rig::*;

const SMOOTH: &str = "osc1Waveform=Sine osc2Waveform=Sine subOscWaveform=Sine osc1Level=0.3 osc2Level=0.2 osc2Detune=9 \
    filterCutoff=600 envSustain=1 transientType=5 transientMix=0.2 bitCrusherMix=0 grainDelayTime=30 \
    lfo1Target=MasterVol lfo2Target=Osc1Vol lfo1Rate=7 lfo2Rate=7 delayRate=12 flangerDepth=0.1 \
    tranceGateAttack=50 tranceGateRelease=50";

/// As a share of the sound's peak: -48 dB.
const AUDIBLE_STEP: f32 = 0.004;

fn worst_step(audio: &[f32]) -> f32 {
    audio.windows(4).map(|w| (w[3] - 3.0 * w[2] + 3.0 * w[1] - w[0]).abs() / 2.0).fold(0.0, f32::max)
}

fn steps_of(take: &Take, from: usize) -> f32 {
    worst_step(&take.left[from..]).max(worst_step(&take.right[from..])) / peak(&take.left).max(peak(&take.right))
}

/// Turns on whatever holds the parameter back.
fn woken(mut sound: Patch, param: Param) -> Patch {
    let source = match param.section() {
        Section::ModEnvelope => "Mod Env".into(),
        Section::VoiceLfo1 | Section::VoiceLfo2 => param.section().name().into(),
        Section::Macros => param.name().to_owned(),
        Section::Routes => "Velocity".into(),
        _ => String::new(),
    };
    if !source.is_empty() {
        sound = routed(&sound, &format!("{source} -> amp -60%"));
    }
    for _ in 0..4 {
        if let Some(enabler) = sound.inert(param).and_then(|inert| inert.enabler()) {
            let candidates = [1.0 - sound[enabler], enabler.from_knob(0.6), enabler.range().1];
            let wakes = |value: &f32| sound.clone().with(enabler, *value).inert(param) != sound.inert(param);
            let first = usize::from(enabler.kind() != Kind::Switch);
            sound.set(enabler, candidates[first..].iter().copied().find(wakes).unwrap_or(candidates[first]));
        }
    }
    sound
}

/// Every parameter, but only the first of the routes, which are all alike.
fn parameters() -> impl Iterator<Item = Param> {
    Param::ALL.into_iter().filter(|&param| Route::slot_of(param).is_none_or(|slot| slot == 0))
}

/// The highest peak after a jump, against the highest that either setting reaches by itself.
#[test]
fn no_jump_overshoots_both_its_ends() {
    let boosted = "finalEQB1Gain=12 finalEQB2Gain=12 finalEQB3Gain=-12 finalEQB4Gain=12 finalEQB5Gain=-12";
    let mut bursts = Vec::new();
    for param in parameters() {
        for (changes, key) in [("osc1Waveform=Sine osc2Level=0", 93), ("osc1Waveform=Saw osc2Level=0.1", 45)] {
            let base =
                woken(patch(&["osc1Level=0.1 envSustain=1 delayRate=12 grainDelayTime=30", boosted, changes]), param);
            let play = |from: f32, to: f32| {
                let mut take = Take::new(&base.clone().with(param, from));
                take.send(on(key)).frames(9011).change(&base.clone().with(param, to)).frames(9000);
                peak(&take.left).max(peak(&take.right))
            };
            let (low, high) = (param.range().0, param.range().1);
            let middle = param.from_knob(0.5);
            let steady = [low, middle, high].map(|value| (value, play(value, value)));
            for (from, to) in [(0, 2), (2, 0), (1, 0), (2, 1)].map(|(from, to)| (steady[from], steady[to])) {
                let overshoot_db = 20.0 * (play(from.0, to.0) / from.1.max(to.1)).log10();
                if overshoot_db > 6.0 {
                    bursts.push(format!(
                        "{} from {} to {} on key {key}: {overshoot_db:.1} dB",
                        param.id(),
                        from.0,
                        to.0
                    ));
                }
            }
        }
    }
    assert!(bursts.is_empty(), "{bursts:#?}");
}

#[test]
fn no_switch_menu_or_knob_clicks() {
    let mut clicks = Vec::new();
    for param in parameters() {
        let base = woken(patch(&[SMOOTH]), param);
        let values = match param.kind() {
            Kind::Number { .. } => vec![param.from_knob(0.2), param.from_knob(0.7)],
            _ => (0..=param.range().1 as usize).map(|choice| choice as f32).collect(),
        };
        let play = |from: f32, to: f32| {
            let mut take = Take::new(&base.clone().with(param, from));
            take.send(on(45)).frames(6011).change(&base.clone().with(param, to)).frames(9000);
            steps_of(&take, 2000)
        };
        for (index, &from) in values.iter().enumerate() {
            let to = values[(index + 1) % values.len()];
            // Some settings have edges of their own.
            let (step, steady) = (play(from, to), play(from, from).max(play(to, to)));
            if step > AUDIBLE_STEP + 2.0 * steady {
                clicks.push(format!("{} from {from} to {to}: {step} against {steady}", param.id()));
            }
        }
    }
    assert!(clicks.is_empty(), "{clicks:#?}");
}

#[test]
fn fast_notes_and_stolen_voices_do_not_click() {
    for changes in
        ["polyphony=1", "polyphony=4", "voiceMode=Mono", "voiceMode=Legato", "envRelease=0.01 filterResonance=0.6"]
    {
        let mut take = Take::new(&patch(&[SMOOTH, "velocityToVolume=100", changes]));
        for step in 0..60u8 {
            let key = 36 + step * 3 % 17;
            take.send(Event::NoteOn { channel: 0, key, velocity: 0.4 + 0.2 * f32::from(step % 4) }).frames(701);
            take.send(off(key + step % 2)).frames(usize::from(step) * 13);
        }
        take.send(Event::ReleaseAll).wait(0.3);
        assert!(steps_of(&take, 0) < AUDIBLE_STEP, "{changes}: {}", steps_of(&take, 0));
    }
}

#[test]
fn controllers_and_preset_changes_do_not_click() {
    let all_on = Section::ALL
        .into_iter()
        .filter_map(|section| section.params().next())
        .filter(|first| first.kind() == Kind::Switch);
    let other = all_on.fold(patch(&[SMOOTH, "grainDelayMix=0"]), |sound, switch| sound.with(switch, 1.0));
    let mut take = Take::new(&patch(&[SMOOTH]));
    take.send(on(45)).send(on(52)).frames(2011);
    for event in [
        controller(0, 7, 30),
        controller(0, 7, 127),
        controller(0, 1, 127),
        controller(0, 74, 0),
        controller(0, 70, 127),
    ] {
        take.send(event).frames(2011);
    }
    take.change(&other).frames(2011).change(&patch(&[SMOOTH])).frames(2011);
    take.send(Event::Choke { channel: 0, key: 45 }).frames(2011);
    assert!(steps_of(&take, 0) < AUDIBLE_STEP, "{}", steps_of(&take, 0));

    // A panic may leave a corner, but no step.
    let start = take.left.len() - 4;
    take.send(Event::Panic).wait(0.005);
    assert!(steps_of(&take, start) < 0.01 && take.engine.is_silent());
}
