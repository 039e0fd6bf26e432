//! `moondust vary` and `moondust morph`, judged by what their files render.

use moondust_test_rig::{Home, Value, assert_says, peak, strongest_hz};

const NOTE: [&str; 2] = ["--notes", "A3:3"];
const SAW: [(&str, f32); 4] =
    [("osc1Waveform", 2.0), ("osc2Level", 0.0), ("filterCutoff", 5_000.0), ("noiseLevel", 0.05)];

fn home_with_saw() -> Home {
    let home = Home::new();
    home.write_preset("Saw", &SAW);
    home
}

/// The report on each candidate.
fn vary(home: &Home, more: &[&str]) -> Vec<Value> {
    let report = home.json(&[&["vary", "Saw", "--out", "takes/new"], &NOTE[..], more].concat());
    report["candidates"].as_array().unwrap().clone()
}

fn file(candidate: &Value) -> &str {
    candidate["file"].as_str().unwrap()
}

fn changed_ids(candidate: &Value) -> Vec<&str> {
    candidate["changes"].as_array().unwrap().iter().map(|change| change["id"].as_str().unwrap()).collect()
}

fn lufs(home: &Home, preset: &str) -> f64 {
    home.json(&[&["measure", preset], &NOTE[..]].concat())["measures"]["level"]["integrated_lufs"].as_f64().unwrap()
}

#[test]
fn neighbours_are_as_loud_in_tune_and_unlike_each_other() {
    let home = home_with_saw();
    let (candidates, original_lufs) = (vary(&home, &[]), lufs(&home, "Saw"));
    assert_eq!(candidates.len(), 4);
    let mut earlier = vec!["Saw"];
    for candidate in &candidates {
        assert!((lufs(&home, file(candidate)) - original_lufs).abs() <= 1.0, "{candidate}");
        let wav = home.render(file(candidate), &NOTE);
        assert!(peak(&wav.left).max(peak(&wav.right)) <= 1.0, "{candidate}");
        let harmonic = strongest_hz(&wav.between(0.0, 1.0), wav.rate_hz) / 220.0;
        assert!((harmonic / harmonic.round() - 1.0).abs() < 0.02, "{harmonic} {candidate}");
        for other in &earlier {
            let comparison = home.ok(&[&["measure", file(candidate), "--compare-to", other], &NOTE[..]].concat());
            assert_says(&comparison, &["Going from"]);
        }
        earlier.push(file(candidate));
    }
    assert_eq!(vary(&home, &[]), candidates);
    assert_ne!(vary(&home, &["--seed", "1"]), candidates);
}

#[test]
fn each_way_meets_the_wish_with_other_controls() {
    let home = home_with_saw();
    let (candidates, original_hz) = (vary(&home, &["darker", "--count", "3"]), home.render("Saw", &NOTE).centroid_hz());
    let labels: Vec<&str> = candidates.iter().map(|it| it["label"].as_str().unwrap()).collect();
    assert!(labels.len() == 3 && labels[0] != labels[1] && labels[1] != labels[2], "{labels:?}");
    for candidate in &candidates {
        assert!(home.render(file(candidate), &NOTE).centroid_hz() < 0.92 * original_hz, "{candidate}");
        assert!((lufs(&home, file(candidate)) - lufs(&home, "Saw")).abs() <= 1.0, "{candidate}");
    }
}

#[test]
fn locks_hold_and_one_way_is_not_made_into_four() {
    let home = home_with_saw();
    for wish in [&[][..], &["darker"]] {
        for candidate in
            vary(&home, &[wish, &["--lock", "Filter", "--lock", "Oscillators", "--space-dust-only"]].concat())
        {
            let is_allowed = |id: &&str| {
                let param = moondust_engine::Param::from_id(id).unwrap();
                !param.is_added() && !["Filter", "Oscillators"].contains(&param.section().name())
            };
            assert!(changed_ids(&candidate).iter().all(is_allowed), "{candidate}");
        }
    }
    assert_eq!(vary(&home, &["cutoff 800 Hz"]).len(), 1);
}

#[test]
fn a_morph_has_its_ends_and_a_straight_loudness_between_them() {
    let home = home_with_saw();
    let morph = |amount: &str| {
        home.ok(&[&["morph", "Saw", "Halo Pad", "--amount", amount, "--out", "between.sdpreset"], &NOTE[..]].concat());
        "./between.sdpreset"
    };
    assert_eq!(home.render(morph("0"), &NOTE), home.render("Saw", &NOTE));
    assert_eq!(home.render(morph("1"), &NOTE), home.render("Halo Pad", &NOTE));
    let [start, end] = ["Saw", "Halo Pad"].map(|preset| lufs(&home, preset));
    for share in [0.2, 0.7] {
        assert!((lufs(&home, morph(&share.to_string())) - start - share * (end - start)).abs() < 1.0, "{share}");
    }
}

#[test]
fn bad_requests_name_their_cause_and_write_nothing() {
    let home = home_with_saw();
    home.write_preset("Mute", &[("osc1Level", 0.0), ("osc2Level", 0.0)]);
    for (args, cause) in [
        (&["vary", "Saw", "--count", "0", "--out", "new"][..], "from 1 to 8"),
        (&["vary", "Saw", "--amount", "NaN", "--out", "new"], "amount"),
        (&["vary", "Saw", "--hold", "punch", "--out", "new"], "goes with a wish"),
        (&["vary", "Mute", "--out", "new"], "silent"),
        (&["morph", "Saw", "Init", "--amount", "-1", "--out", "new.sdpreset"], "from 0 to 1"),
        (&["morph", "Saw", "Init", "--out", "new"], ".sdpreset"),
    ] {
        assert_says(&home.refused(args), &[cause]);
    }
    assert!(!home.path().join("new").exists() && !home.path().join("new.sdpreset").exists());
}
