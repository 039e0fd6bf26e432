use moondust_engine::menus::{Menu, RouteSource};
use moondust_engine::{Event, Param, Patch, Route, RouteTarget, Transport};

use crate::rig::*;

const SINE: &str = "osc1Waveform=Sine osc1Level=0.1 mpePressureDepth=100";

fn refusal(sound: &Patch, lines: &[&str]) -> String {
    sound.edited([("", ""); 0]).unwrap().with_routes(lines).unwrap_err().to_string()
}

#[test]
fn lines_are_read_as_people_type_them_and_shown_in_real_units() {
    let sound = patch(&["filterCutoff=1000 envAttack=1ms"]);
    for (typed, shown) in [
        ("Wheel -> filterCutoff 2 oct", "Wheel -> filterCutoff 2 oct"),
        ("mod wheel → cutoff −1,5 octaves", "Wheel -> filterCutoff -1.5 oct"),
        ("Voice LFO 1 -> pitch 0.3 st via Pressure", "Voice LFO 1 -> pitch 0.3 st via Pressure"),
        ("voicelfo2 via aftertouch->Pitch +30ct", "Voice LFO 2 -> pitch 0.3 st via Pressure"),
        ("  Velocity  to  amp  by  -6 dB ", "Velocity -> amp -6 dB"),
        ("Macro 4 => Osc 2 Level -3dB", "Macro 4 -> osc2Level -3 dB"),
        ("Key -> pan 25", "Key -> pan 25%"),
        ("Mod Env -> osc1Sync 60 %", "Mod Env -> osc1Sync 60%"),
        ("Macro 1 -> envAttack 50 ms", "Macro 1 -> envAttack 0.05 s"),
        ("LFO 2 -> hallDecay 4 s", "LFO 2 -> hallDecay 4 s"),
    ] {
        let route = sound.parse_route(typed).unwrap();
        assert_eq!(sound.show_route(route), shown);
        assert_eq!(sound.parse_route(shown).unwrap(), route);
    }
    for (target, amount_percent) in
        RouteTarget::all().flat_map(|target| [-100.0, -33.33, 0.01, 71.5].map(|it| (target, it)))
    {
        let route = Route { source: RouteSource::Wheel, target, amount_percent, via: RouteSource::Off };
        assert_eq!(sound.parse_route(&sound.show_route(route)), Ok(route));
    }
}

#[test]
fn a_bad_line_is_refused_with_its_cause() {
    let sound = Patch::default();
    for (line, cause) in [
        ("Weel -> pitch 1 st", "Did you mean Wheel"),
        ("Wheel -> filterCutof 1 oct", "Did you mean filterCutoff"),
        ("Wheel -> filterMode 10%", "cannot move filterMode"),
        ("Wheel -> pitch 3 dB", "pitch takes -48 st to 48 st"),
        ("Wheel -> pitch 60 st", "further than the knob"),
        ("Wheel -> noiseLevel 6 dB", "unit that does not fit"),
        ("Wheel pitch 1", "no arrow"),
        ("Wheel -> pitch", "no amount"),
        ("Wheel -> pitch 0", "does not have"),
    ] {
        assert!(refusal(&sound, &[line]).contains(cause), "{}", refusal(&sound, &[line]));
    }
}

#[test]
fn slots_manage_themselves() {
    let lines: Vec<String> = RouteSource::LABELS[1..=16].iter().map(|source| format!("{source} -> pan 10%")).collect();
    let full = routed(&Patch::default(), &lines.join(";"));
    assert!(refusal(&full, &["Wheel -> amp 5%"]).contains("all 16 routes are taken"));
    assert!(refusal(&full, &["Wheel -> amp 5%"]).contains("\n  Voice LFO 2 -> pan 10%"));
    let swapped = routed(&full, "Wheel -> amp 5%; Key -> pan 0; Bend -> pan -20%");
    let shown: Vec<String> = swapped.routes().map(|(_, route)| swapped.show_route(route)).collect();
    assert_eq!((shown.len(), &shown[1][..12], &shown[5][..]), (16, "Wheel -> amp", "Bend -> pan -20%"));
    assert_eq!(routed(&routed(&Patch::default(), "Key -> pan 5"), "Key -> pan 0"), Patch::default());
    // A target of a later version is off, and never another one.
    assert_eq!(full.with(Param::Route1Target, 9999.0).routes().count(), 15);
}

#[test]
fn every_source_reaches_its_stated_value() {
    let note = Event::NoteOn { channel: 0, key: 72, velocity: 0.5 };
    let cases: [(&str, &str, &[Event], f32); 14] = [
        ("Velocity", "", &[], 0.5),
        ("Key", "", &[], 0.25),
        ("Wheel", "", &[controller(0, 1, 127)], 1.0),
        ("Pressure", "", &[Event::Pressure { channel: 0, amount: 0.75 }], 0.75),
        ("Pressure", "", &[Event::from_midi(&[0xa0, 72, 127]).unwrap()], 1.0),
        ("Slide", "", &[controller(0, 74, 0)], -1.0),
        ("Bend", "", &[Event::Bend { channel: 0, amount: -0.5 }], -0.5 - 1.0 / 12.0),
        ("Amp Env", "envSustain=0.5 envDecay=0.02", &[], 0.5),
        ("Filter Env", "filterEnvMode=ADSR filterEnvDecay=0.02 filterEnvSustain=0.25", &[], 0.25),
        ("Mod Env", "modEnvDecay=0.02 modEnvSustain=0.75", &[], 0.75),
        ("Mod Env", "modEnvDelay=2 modEnvSustain=1", &[], 0.0),
        ("Voice LFO 2", "voiceLfo2Waveform=Square voiceLfo2Rate=0.1 voiceLfo2Phase=180", &[], -1.0),
        ("LFO 1", "lfo1Waveform=Square lfo1Rate=0.1Hz", &[], 1.0),
        ("Macro 3", "macro3=25", &[], 0.25),
    ];
    for (source, changes, events, value) in cases {
        let mut take = Take::new(&routed(&patch(&[PLAIN, SINE, changes]), &format!("{source} -> pitch 12 st")));
        take.send(note);
        events.iter().for_each(|&event| _ = take.send(event));
        assert_key(take.wait(0.2).pitch_hz(0.3), 72.0 + 12.0 * value);
    }
}

/// A route that stands still sounds like its knob turned there, from the note's first sample on.
#[test]
fn every_target_follows_its_routes() {
    let play = |sound: &Patch| {
        let mut take = Take::new(sound);
        take.send(on(50)).wait(0.04).send(on(57)).wait(0.08).send(Event::ReleaseAll).wait(0.05);
        take
    };
    let mut faults = Vec::new();
    for param in Param::ALL.into_iter().filter(|param| param.route_target().is_some()) {
        // The quantisers would turn a difference in the last bit into a whole step.
        let base = woken_everything(param)
            .with(Param::Macro4, 100.0)
            .with(Param::BitCrusherMix, f32::from(param.id().starts_with("bit")) / 10.0);
        // Routes neither reach the drum hit's copy of the filters nor decide whether a filter is oversampled.
        let base = base.with(Param::TransientPostEffect, 1.0).with(Param::FilterOversample, 0.0);
        let position = param.to_knob(base[param]);
        let turned = base.clone().with(param, param.from_knob(position + if position > 0.5 { -0.15 } else { 0.15 }));
        let amount_percent = 100.0 * (param.to_knob(turned[param]) - position);
        let mut sound = base.clone();
        sound
            .set_route(Route {
                source: RouteSource::Macro4,
                target: RouteTarget::Param(param),
                amount_percent,
                via: RouteSource::Off,
            })
            .unwrap();
        let (by_route, by_knob) = (play(&sound), play(&turned));
        let (error, effect) = (by_route.distance(&by_knob), by_knob.distance(&play(&base)));
        if error > 0.25 * effect + 1e-4 {
            faults.push(format!("{}: {error} of {effect}", param.id()));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn each_voice_has_its_own_values_and_effects_follow_the_newest() {
    let strike = |key, velocity| Event::NoteOn { channel: 0, key, velocity };
    for (changes, route) in [
        ("filterCutoff=200 filterMode=HighPass", "Velocity -> filterCutoff 4 oct"),
        ("filterCutoff=500 filterResonance=0.7", "Velocity -> filterResonance -70%"),
        ("filterCutoff=500 filterResonance=0.7 filterModel=Ladder", "Velocity -> filterResonance -70%"),
        ("modFilter2Show=on modFilter2LinkToMaster=off", "Velocity -> modFilter2Cutoff -6 oct"),
        ("", "Velocity -> amp -20 dB"),
    ] {
        let mut take = Take::new(&routed(&patch(&[PLAIN, SINE, changes]), route));
        let heard = Spectrum::of(take.send(strike(70, 0.0)).send(strike(72, 1.0)).wait(0.1).hear(0.5), RATE_HZ);
        assert!(heard.tone_db(key_hz(70.0)) > heard.tone_db(key_hz(72.0)) + 8.0, "{route}");
    }
    let mut take = Take::new(&routed(&patch(&[PLAIN, SINE]), "Velocity -> masterVolume -20 dB"));
    let first_db = Spectrum::of(take.send(strike(69, 0.0)).wait(0.1).hear(0.5), RATE_HZ).tone_db(440.0);
    let then_db = Spectrum::of(take.send(strike(81, 1.0)).wait(0.1).hear(0.5), RATE_HZ).tone_db(440.0);
    assert!((first_db - then_db - 20.0).abs() < 0.1);
}

#[test]
fn routes_at_rest_change_nothing_and_take_over_the_built_in_gestures() {
    let play = |sound: &Patch, events: &[Event]| {
        let mut take = Take::new(sound);
        take.send(on(48)).send(on(55)).wait(0.1);
        events.iter().for_each(|&event| _ = take.send(event));
        take.wait(0.3);
        take
    };
    let plain = patch(&[EVERYTHING]);
    let at_rest = routed(&plain, "Wheel -> filterCutoff 2 oct; Pressure -> pitch 1 st; Macro 1 -> reverbWetMix 30%");
    assert_eq!(play(&at_rest, &[]).distance(&play(&plain, &[])), 0.0);

    let gestures = [controller(0, 1, 127), Event::Pressure { channel: 0, amount: 1.0 }];
    let taken = routed(&plain, "Macro 1 -> pitch 1 st via Wheel; Macro 1 -> pan 9 via Pressure");
    assert_eq!(play(&taken, &gestures).distance(&play(&plain, &[])), 0.0);
}

#[test]
fn a_synced_pump_ducks_on_the_songs_beats() {
    let pump = "voiceLfo1Waveform=Pump voiceLfo1Rate=1/4 voiceLfo1Retrigger=off";
    let mut take = Take::new(&routed(&patch(&[PLAIN, SINE, pump]), "Voice LFO 1 -> amp 100%"));
    take.act(|engine| engine.set_transport(Transport { tempo_bpm: 120.0, position_beats: 6.5, playing: true }));
    let before = peak(take.send(on(84)).wait(0.15).hear(0.05));
    assert!(peak(take.wait(0.055).hear(0.015)) < 0.02 * before && peak(take.wait(0.35).hear(0.05)) > 0.99 * before);
}

#[test]
fn a_release_that_an_lfo_keeps_moving_still_ends_within_the_tail() {
    let sound = routed(&patch(&["envRelease=0.1"]), "Voice LFO 1 -> envRelease 20%; Mod Env -> modEnvRelease 5%");
    assert!(sound.tail_s(120.0) > 0.5);
    assert_eq!(
        Take::new(&sound).send(on(60)).wait(0.06).send(off(60)).wait(sound.tail_s(120.0)).engine.sounding_voices(),
        0
    );
}

#[test]
fn routes_at_rest_leave_every_sample_as_it_was() {
    let sound =
        patch(&["osc1Waveform=Saw noiseLevel=0.1 filterResonance=0.5 modFilter1Show=on modFilter1LinkToMaster=off"]);
    let lines = ["filterResonance", "noiseLevel", "modFilter1Cutoff", "filterCutoff", "amp", "masterVolume"]
        .map(|target| format!("Macro 1 -> {target} 20%"));
    let [plain, with_routes] = [&sound, &routed(&sound, &lines.join(";"))].map(|sound| {
        let mut take = Take::new(sound);
        take.send(on(48)).wait(0.1).send(on(55)).wait(0.1);
        take
    });
    assert_eq!(plain.distance(&with_routes), 0.0);
}
