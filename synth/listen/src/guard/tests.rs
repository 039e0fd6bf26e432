use moondust_engine::{Kind, Param, Param::*};
use moondust_score::DEFAULT_TEMPO_BPM;

use super::screen::TestNotes;
use super::*;

fn at_rest(patch: &Patch) -> Performance {
    Amplified::new(patch).played(DEFAULT_TEMPO_BPM, &WayToPlay::default())
}

fn patch(changes: &[(&str, &str)]) -> Patch {
    let sine = [("osc1Waveform", "Sine"), ("osc2Level", "0"), ("osc1Level", "0.1"), ("envRelease", "10 ms")];
    Patch::default().edited(sine).unwrap().patch.edited(changes.iter().copied()).unwrap().patch
}

/// With the earlier sound known, so that the screen gets its chance to let the change through.
fn jump(before: &Patch, after: &Patch) -> Option<LevelJump> {
    let mut guard = LevelGuard::default();
    guard.prepare(Amplified::new(before), DEFAULT_TEMPO_BPM);
    guard.jump(&[Amplified::new(before)], Amplified::new(after), DEFAULT_TEMPO_BPM)
}

#[test]
fn a_narrow_resonance_is_found_on_its_key() {
    for (key, hz) in [(30, "46.25"), (69, "440"), (95, "1975.5")] {
        let bell = |freq, gain, q| [(freq, hz), (gain, "15"), (q, "10")];
        let bells = [
            bell("finalEQB2Freq", "finalEQB2Gain", "finalEQB2Q"),
            bell("finalEQB3Freq", "finalEQB3Gain", "finalEQB3Q"),
        ];
        let off = patch(bells.as_flattened());
        let found = jump(&off, &off.clone().with(FinalEqEnabled, 1.0)).expect(hz);
        assert_eq!(found.key, key);
        assert!(found.added_db.is_some_and(|db| (db - 30.0).abs() < 2.0), "{found}");
    }
}

#[test]
fn the_narrowest_bell_on_the_wheel_is_found_between_the_keys_that_are_played_first() {
    for (key, hz) in [(31, "49"), (68, "415.3"), (95, "1975.5")] {
        let flat = [("finalEQEnabled", "on"), ("finalEQB3Freq", hz), ("finalEQB3Q", "10"), ("masterVolume", "2")];
        let flat = patch(&flat).with(EnvSustain, 1.0);
        assert_eq!(flat[FinalEqB3Q], FinalEqB3Q.range().1);
        let routed =
            flat.edited([("macro1", "0")]).unwrap().with_routes(["Wheel -> finalEQB3Gain 13 dB"]).unwrap().patch;
        let found = jump(&flat, &routed).expect(hz);
        assert_eq!((found.key, found.raised), (key, Some(RouteSource::Wheel)));
    }
}

#[test]
fn a_change_that_is_unheard_at_rest_is_judged_under_the_controllers() {
    let flat = patch(&[("finalEQEnabled", "on"), ("finalEQB3Freq", "18 kHz"), ("masterVolume", "2")]);
    let routes = ["Pressure -> pan 10%", "Wheel -> finalEQB3Gain 15 dB"];
    let routed = flat.edited([("macro1", "0")]).unwrap().with_routes(routes).unwrap().patch;
    let found = jump(&routed, &routed.clone().with(FinalEqB3Freq, 440.0));
    assert_eq!(found.map(|found| found.raised), Some(Some(RouteSource::Wheel)));
}

#[test]
fn shortening_a_slow_attack_is_a_jump() {
    let slow = patch(&[("osc1Level", "1"), ("masterVolume", "2"), ("envAttack", "8")]);
    assert!(jump(&slow, &slow.clone().with(EnvAttack, 0.01)).is_some());
    assert_eq!(jump(&slow.clone().with(EnvAttack, 0.01), &slow), None);
}

#[test]
fn a_route_is_judged_at_its_top_however_late_that_comes() {
    let quiet = [
        ("osc1Level", "0.1"),
        ("osc2Level", "0"),
        ("masterVolume", "2"),
        ("modEnvDelay", "20 s"),
        ("voiceLfo1Rate", "0.01 Hz"),
    ];
    let quiet = patch(&quiet);
    for source in ["Wheel", "Mod Env", "Voice LFO 1"] {
        let route = format!("{source} -> osc1Level 90%");
        let routed = quiet.edited([("macro1", "0")]).unwrap().with_routes([route]).unwrap().patch;
        assert!(jump(&quiet, &routed).is_some(), "{source}");
    }
}

#[test]
fn slight_steps_stop_at_the_ceiling_and_may_go_back_down() {
    let start = patch(&[("osc1Level", "1"), ("masterVolume", "2"), ("finalEQEnabled", "on")]);
    let step = |gain_db: u8| start.clone().with(FinalEqB3Gain, gain_db.into());
    let mut guard = LevelGuard::default();
    let mut between =
        |from, to| guard.jump(&[Amplified::new(&step(from))], Amplified::new(&step(to)), DEFAULT_TEMPO_BPM);
    let (from, held) = (0..15).find_map(|from| Some((from, between(from, from + 1)?))).expect("a step held back");
    assert!((12.0..13.1).contains(&held.peak_dbfs), "{held}");
    assert_eq!(between(from + 2, from + 1), None);
}

#[test]
fn a_fader_counts_and_so_do_the_other_sounds() {
    let (sound, mut guard) = (patch(&[("osc1Level", "1")]), LevelGuard::default());
    let at = |gain_db| Amplified::new(&sound).with_gain(gain_db);
    let mut is_held = |before: &[Amplified], after| guard.jump(before, after, DEFAULT_TEMPO_BPM).is_some();
    assert!(is_held(&[at(-10.0)], at(6.0)));
    assert!(!is_held(&[at(-40.0)], at(-20.0)));
    assert!(!is_held(&[at(-10.0), at(0.0)], at(6.0)));
    assert!(!is_held(&[], at(6.0)) && is_held(&[], at(30.0)));
}

/// Random changes of random resonant sounds. `MOONDUST_GUARD_CASES` asks for more of them.
#[test]
fn what_the_screen_calls_slight_adds_little_on_every_key() {
    let cases: usize = std::env::var("MOONDUST_GUARD_CASES").map_or(3, |cases| cases.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(1);
    let (mut tried, mut worst_db) = (0, 0.0f32);
    for _ in 0..cases {
        let (before, after, rise_db) = loop {
            tried += 1;
            let before = (0..60).fold(patch(&[]), |patch, _| moved(&patch, &mut random, 1.0));
            let before = before.with(EnvAttack, 0.01 + random.f32()).with(FilterEnvAttack, 0.01 + random.f32());
            let reach = random.f32().powi(2);
            let after = moved(&before, &mut random, reach);
            let [old, new] = [&before, &after].map(|patch| TestNotes::play(&at_rest(patch)));
            match new.rise_from(&old) {
                Some(rise_db) if rise_db > 0.0 => break (before, after, rise_db),
                _ => {}
            }
        };
        let [old, new] = [&before, &after].map(|patch| keyboard::levels(&at_rest(patch), &Vec::from_iter(KEYS)));
        let most_db = old.iter().zip(&new).map(|(old, new)| new.peak_dbfs - old.peak_dbfs).fold(0.0, f32::max);
        let moved: Vec<_> = before.differences(&after).map(|param| (param, before[param], after[param])).collect();
        assert!(most_db <= rise_db + ESTIMATE_MARGIN_DB, "{most_db} dB, not {rise_db}: {moved:?} in {before:?}");
        worst_db = worst_db.max(most_db - rise_db);
    }
    println!("{cases} of {tried} changes were slight, and a key rose at most {worst_db:.1} dB more than estimated");
}

/// With one parameter moved by up to `reach` of its travel.
fn moved(patch: &Patch, random: &mut fastrand::Rng, reach: f32) -> Patch {
    let param = Param::ALL[random.usize(..Param::ALL.len())];
    let reach = if matches!(param.kind(), Kind::Number { .. }) { reach } else { 1.0 };
    let position = param.to_knob(patch[param]);
    patch.clone().with(param, param.from_knob(position + reach * (random.f32() - position)))
}

#[test]
fn a_small_move_of_the_cutoff_is_slight() {
    let pad = patch(&[("osc1Waveform", "Saw"), ("filterResonance", "0.2"), ("reverbEnabled", "on")]);
    let [low, high] = [900.0, 1_100.0].map(|hz| TestNotes::play(&at_rest(&pad.clone().with(FilterCutoff, hz))));
    assert!(high.rise_from(&low).is_some_and(|db| (3.0..4.5).contains(&db)), "{:?}", high.rise_from(&low));
    assert!(low.rise_from(&high).is_some_and(|db| db < 1.0), "{:?}", low.rise_from(&high));

    let played = pad.edited([("filterCutoff", "6.5 kHz")]).unwrap();
    let played = played.with_routes(["Wheel -> filterCutoff -2.6 oct", "Pressure -> amp 20%"]).unwrap().patch;
    let [low, high] = [900.0, 1_100.0].map(|hz| played.clone().with(FilterCutoff, hz));
    let mut guard = LevelGuard::default();
    guard.prepare(Amplified::new(&low), DEFAULT_TEMPO_BPM);
    assert_eq!(guard.jump(&[Amplified::new(&low)], Amplified::new(&high), DEFAULT_TEMPO_BPM), None);
    assert!(guard.sounds.iter().filter(|known| known.performance.patch == high).all(|known| known.levels.is_empty()));
}

/// Whether the guard lets a change through without playing a key of either sound.
fn passes_at_once(before: &Patch, after: &Patch) -> bool {
    let mut guard = LevelGuard::default();
    guard.prepare(Amplified::new(before), DEFAULT_TEMPO_BPM);
    let jump = guard.jump(&[Amplified::new(before)], Amplified::new(after), DEFAULT_TEMPO_BPM);
    jump.is_none() && guard.sounds.iter().all(|known| known.levels.is_empty())
}

#[test]
fn a_steep_filter_may_move_at_once_under_a_limiter() {
    let pad = patch(&[("osc1Waveform", "Saw"), ("filterModel", "Ladder"), ("limiterEnabled", "on")]);
    let at = |hz: f32| pad.clone().with(FilterCutoff, hz);
    assert!(passes_at_once(&at(900.0), &at(1_100.0)) && passes_at_once(&at(1_100.0), &at(700.0)));
    assert!(!passes_at_once(&at(300.0), &at(1_100.0)));
}

#[test]
fn a_limiter_does_not_excuse_the_fader_after_it() {
    let (limited, mut guard) = (patch(&[("osc1Level", "1"), ("limiterEnabled", "on")]), LevelGuard::default());
    let louder = limited.clone().with(MasterVolume, 1.5 * limited[MasterVolume]);
    let [before, after] = [&limited, &louder].map(|it| Amplified::new(it).with_gain(20.0));
    assert!(guard.jump(&[before], after, DEFAULT_TEMPO_BPM).is_some_and(|jump| jump.peak_dbfs > CEILING_DBFS));
}

#[test]
fn what_moves_a_note_against_a_comb_or_adds_noise_is_not_slight() {
    let echo = [("delayEnabled", "on"), ("delayDryWet", "50"), ("delayDecay", "90"), ("delaySync", "off")];
    let echo = patch(&echo).with(LimiterEnabled, 1.0);
    assert!(passes_at_once(&echo, &echo.clone().with(MasterVolume, 1.1 * echo[MasterVolume])));
    for (param, value) in [(Osc1Detune, 3.0), (DelayRate, echo[DelayRate] + 0.1), (NoiseLevel, 0.04)] {
        assert!(!passes_at_once(&echo, &echo.clone().with(param, value)), "{param:?}");
    }
}
