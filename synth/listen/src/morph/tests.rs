use moondust_engine::groups::ROUTES;
use moondust_engine::{Param::*, Patch};

use super::*;

fn patch(values: &[(&str, &str)], routes: &[&str]) -> Patch {
    let saw = Patch::default().with(Osc1Waveform, 2.0).with(Osc2Level, 0.0).with(MasterVolume, 0.5);
    saw.edited(values.iter().copied()).unwrap().with_routes(routes).unwrap().patch
}

fn note() -> Audition {
    Audition::note(60, 0.8, 120.0)
}

fn morph(from: &Patch, to: &Patch) -> Morph {
    Morph::new(from, to, &note(), &Budget::default(), &Cores::one()).unwrap()
}

fn routes(patch: &Patch) -> Vec<String> {
    patch.routes().map(|(_, route)| patch.show_route(route)).collect()
}

#[test]
fn the_ends_are_exact_and_the_loudness_keeps_to_the_line() {
    let from = patch(&[("filterCutoff", "400 Hz"), ("filterModel", "Ladder"), ("envAttack", "2 ms")], &[]);
    let far = [("filterMode", "High Pass"), ("filterCutoff", "2 kHz"), ("hallEnabled", "on"), ("lofiEnabled", "on")];
    let to = patch(&[&far[..], &[("lofiAmount", "0.6"), ("osc1UnisonVoices", "5")]].concat(), &["Wheel -> amp 50 %"]);
    let morph = morph(&from, &to);
    let path = morph.clone().into_path(&Budget::default()).unwrap();
    assert_eq!([morph.at(0.0).unwrap(), morph.at(1.0).unwrap()], [from.clone(), to.clone()]);
    assert_eq!([path.at(0.0), path.at(1.0), path.at(f32::NAN)], [from.clone(), to, from]);
    for share in [0.05, 0.3, 0.49, 0.51, 0.8] {
        for (patch, most_lu) in [(morph.at(share).unwrap(), 1.0), (path.at(share), 1.5)] {
            let error_lu = level_on(&note(), &patch).unwrap().integrated_lufs - morph.line_lufs(share).unwrap();
            assert!(error_lu.abs() < most_lu, "{error_lu} LU at {share}");
        }
    }
}

#[test]
fn routes_are_paired_by_what_they_connect_and_the_others_fade() {
    let from = patch(&[], &["Velocity -> pan 20 %", "Voice LFO 1 -> pitch 1.2 st"]);
    let to = patch(&[("modEnvDecay", "2 s")], &["Voice LFO 1 -> pitch 3.6 st", "Mod Env -> pitch 12 st"]);
    let half = morph(&from, &to).at(0.5).unwrap();
    let expected = patch(&[], &["Velocity -> pan 10 %", "Voice LFO 1 -> pitch 2.4 st", "Mod Env -> pitch 6 st"]);
    assert_eq!((routes(&half), half[ModEnvDecay]), (routes(&expected), 2.0));
}

#[test]
fn with_more_routes_than_slots_a_slot_fades_out_and_in_again() {
    let full = |source: &str| {
        let targets = moondust_engine::RouteTarget::all().skip(1).take(ROUTES.len());
        let lines: Vec<String> = targets.map(|target| format!("{source} -> {} 0.1 %", target.id())).collect();
        let mut full = patch(&[], &[]);
        for (slot, line) in ROUTES.iter().zip(&lines) {
            let route = moondust_engine::Route { amount_percent: 40.0, ..full.parse_route(line).unwrap() };
            full.set_route(route).unwrap();
            assert_eq!(full[slot.amount], 40.0);
        }
        full
    };
    let morph = morph(&full("Wheel"), &full("Pressure"));
    for (share, source) in [(0.25, "Wheel"), (0.75, "Pressure")] {
        let patch = morph.at(share).unwrap();
        assert!(ROUTES.iter().all(|slot| patch[slot.amount] == 20.0 && patch.show(slot.source) == source), "{patch:?}");
    }
}

#[test]
fn a_waveform_changes_where_the_filter_hides_it() {
    let [dull, bright] = ["100 Hz", "15 kHz"].map(|hz| [("filterModel", "Steep"), ("filterCutoff", hz)]);
    let (dull_square, bright_saw) = (patch(&dull, &[]).with(Osc1Waveform, 3.0), patch(&bright, &[]));
    let dull_triangle = dull_square.with(Osc1Waveform, 1.0);
    assert_eq!(morph(&dull_triangle, &bright_saw).at(0.4).unwrap().show(Osc1Waveform), "Saw");
    assert_eq!(morph(&bright_saw, &dull_triangle).at(0.6).unwrap().show(Osc1Waveform), "Saw");
}

#[test]
fn a_filter_changes_its_mode_wide_open_and_tuning_stays_in_key() {
    let from = patch(&[("filterCutoff", "1 kHz"), ("envAttack", "1 ms")], &[]);
    let to = [("filterMode", "High Pass"), ("filterCutoff", "1 kHz"), ("osc1CoarseTune", "12"), ("envAttack", "0.1")];
    let morph = morph(&from, &patch(&to, &[]));
    let [before, after] = [0.49, 0.51].map(|share| morph.at(share).unwrap());
    assert!(before.show(FilterMode) == "Low Pass" && before[FilterCutoff] > 18_000.0, "{before:?}");
    assert!(after.show(FilterMode) == "High Pass" && after[FilterCutoff] < 25.0, "{after:?}");
    assert!([&before, &after].iter().all(|patch| [0.0, 12.0].contains(&patch[Osc1CoarseTune])));
    assert!([&before, &after].iter().all(|patch| (patch.attack_s(EnvAttack) - 0.01).abs() < 0.001));
}

#[test]
fn a_silent_end_has_no_line_to_follow() {
    let morph = morph(&patch(&[], &[]), &patch(&[("osc1Level", "0")], &[]));
    let half = morph.at(0.5).unwrap();
    assert_eq!((morph.line_lufs(0.5), half[Osc1Level], half[MasterVolume]), (None, 0.4, 0.5));
}
