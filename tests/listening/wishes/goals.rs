//! Goals, holds and locks, each confirmed by `listen`.

use std::time::Duration;

use moondust_engine::{Patch, Section};
use moondust_listen::{Audition, Budget, Error, Goal, Measures, ShapeRequest, listen, shape_by_request};
use moondust_test_rig::assert_says;

use super::{ask, refusal, sound};

fn with_goals(goals: &[&str]) -> ShapeRequest {
    let mut request = ShapeRequest::new("");
    request.goals = goals.iter().map(|goal| goal.parse().unwrap()).collect();
    request
}

fn heard(patch: &Patch) -> Measures {
    listen(patch, &Audition::suiting(patch, "", 120.0)).unwrap().0.measures().clone()
}

#[test]
fn a_goal_is_reached_as_listen_measures_it() {
    type Figure = fn(&Measures) -> f32;
    let cases: [(&str, &str, Figure, f32, f32); 7] = [
        ("Comet Lead", "attack to 300 ms", |m| m.envelope.attack_s, 0.3, 0.05),
        ("Comet Lead", "centroid to 1.5 kHz", |m| m.tone.centroid_hz, 1_500.0, 140.0),
        ("Comet Lead", "mids to -9 dB", |m| m.tone.bands_db[3], -9.0, 1.0),
        ("Comet Lead", "loudness to -24 LUFS", |m| m.level.integrated_lufs, -24.0, 0.5),
        ("Pixel Arp", "sustain to -6 dB", |m| m.envelope.sustain_db.unwrap(), -6.0, 1.0),
        ("Pixel Arp", "width to -8 dB", |m| m.stereo.width_db, -8.0, 1.3),
        ("Tidal Wobble", "rate to 3 Hz", |m| m.modulation.unwrap().rate_hz.unwrap(), 3.0, 0.3),
    ];
    for (name, goal, figure, wanted, tolerance) in cases {
        let shaped = ask(&sound(name), &with_goals(&[goal])).unwrap_or_else(|error| panic!("{error}"));
        let found = figure(&heard(&shaped.patch));
        assert!(shaped.results[0].is_met && (found - wanted).abs() <= tolerance, "{found}: {shaped}");
        assert_says(&shaped.to_string(), &["asked for", "reached"]);
    }
}

#[test]
fn a_goal_for_the_reverb_moves_only_the_reverb() {
    let pad = sound("Halo Pad");
    for goal in ["centroid of reverb by -0.5 oct", "decay of reverb by -30 %", "loudness of reverb by -4 dB"] {
        let shaped = ask(&pad, &with_goals(&[goal])).unwrap();
        let is_in_bounds =
            pad.differences(&shaped.patch).all(|it| matches!(it.section(), Section::Reverb | Section::Master));
        assert!(shaped.results[0].is_met && is_in_bounds, "{shaped}");
    }
    assert_says(&refusal(&sound("Pixel Arp"), &with_goals(&["centroid of reverb by -1 oct"])), &["no reverb"]);
}

#[test]
fn a_goal_that_is_missed_is_not_reported_as_met() {
    let shaped = ask(&sound("Comet Lead"), &with_goals(&["loudness by 30 dB"])).unwrap();
    assert!(!shaped.results[0].is_met && heard(&shaped.patch).level.peak_dbfs < 0.0);
    assert_says(&shaped.to_string(), &["Not met", "would clip"]);
}

#[test]
fn a_goal_is_refused_sooner_than_passed_by_far() {
    // The smallest step of detuning adds 3.5 dB here.
    let (lead, mut request) = (sound("Comet Lead"), with_goals(&["roughness by 1 dB"]));
    request.lock = vec!["Equalizer".into()];
    let after = match ask(&lead, &request) {
        Err(Error::NoRoom(_)) => lead.clone(),
        result => result.unwrap().patch,
    };
    let [from_db, to_db] = [&lead, &after].map(|patch| heard(patch).overtones.unwrap().roughness_db);
    assert!((0.0..=2.1).contains(&(to_db - from_db)), "from {from_db} to {to_db} dB");
}

#[test]
fn holds_and_locks_are_kept() {
    let keys = sound("Gemini Poly");
    let mut request = ShapeRequest::new("darker");
    (request.hold, request.lock) = (vec!["punch".into()], vec!["Filter".into(), "filterEnvAmount".into()]);
    let shaped = ask(&keys, &request).unwrap();
    let (before, after) = (heard(&keys), heard(&shaped.patch));
    assert!(after.tone.centroid_hz < 0.85 * before.tone.centroid_hz);
    assert!((after.envelope.punch_db - before.envelope.punch_db).abs() < 1.0);
    assert!(keys.differences(&shaped.patch).all(|param| param.section() != Section::Filter), "{shaped}");
    request.words = "more resonance".into();
    assert_says(&refusal(&keys, &request), &["filterResonance is to be left as it is"]);
}

#[test]
fn a_bad_goal_names_its_fault() {
    let refused = |request: &ShapeRequest| request.check().unwrap_err().to_string();
    assert_says(
        &refused(&with_goals(&["centroid by 1 oct", "centroid by -1 oct"])),
        &["by 1 oct", "by -1 oct", "contradict"],
    );
    let mut request = with_goals(&["punch by 3 dB"]);
    request.hold.push("punch".into());
    assert_says(&refused(&request), &["punch by 3 dB", "keep the punch"]);
    assert_says(&refused(&with_goals(&["punch by 3 dB"; 21])), &["at most 20"]);
    for (goal, expected) in [
        ("sparkliness by 3 dB", "The measures are: loudness"),
        ("attack by 3 dB", "in s or ms"),
        ("centroid of the middle by 1 oct", "The parts are"),
        ("band by 3 dB", "low_hz"),
        ("band 900-200 Hz by 3 dB", "is empty"),
        ("centroid", "reads like"),
    ] {
        assert_says(&goal.parse::<Goal>().unwrap_err().to_string(), &[expected]);
    }
}

#[test]
fn twenty_goals_past_the_deadline_are_each_answered() {
    let goals: Vec<String> =
        (1..=Goal::MOST).map(|n| format!("band {}-{} Hz by -3 dB", 260 * n - 60, 260 * n + 60)).collect();
    let request = with_goals(&goals.iter().map(String::as_str).collect::<Vec<_>>());
    let (lead, spent) = (sound("Comet Lead"), Budget::default().within(Duration::ZERO));
    let reason =
        shape_by_request(&lead, &request, &Audition::suiting(&lead, "", 120.0), &spent).unwrap_err().to_string();
    assert_eq!(reason.matches("time ran out").count(), Goal::MOST, "{reason}");
}
