//! `moondust shape`, the `shape_sound` tool, and every word.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use moondust_engine::{Param, Patch};
use moondust_listen::{Audition, Budget, Error, Measures, Word, listen, shape};
use moondust_presets::{Folders, Library, factory_sound};
use moondust_test_rig::{Client, Home, assert_says, json, rms_db};

/// The figure of `listen` that each pair has to move, rising with the pair's first word. The solver's own measures
/// are other ones for most words, so this is a second opinion. The second argument is the level once the release is over.
const SECOND_OPINIONS: [fn(&Measures, f32) -> f32; 12] = [
    |m, _| -m.tone.sharpness_acum,
    |m, _| m.tone.bands_db[2] - m.tone.bands_db[4],
    |m, _| m.tone.bands_db[3] - m.tone.bands_db[2],
    |m, _| m.tone.bands_db[4],
    |m, _| m.envelope.punch_db,
    |m, _| -m.tone.bands_db[3],
    |m, _| -m.stereo.correlation,
    |_, echoes_db| echoes_db,
    |m, _| m.modulation.map_or(0.0, |modulation| modulation.wobble_db),
    |m, _| m.envelope.decay_s + m.envelope.tail_s,
    |m, _| -m.level.crest_db,
    |m, _| m.level.integrated_lufs,
];

fn check_every_word(name: &str, least_eligible: usize) {
    let patch = factory_sound(name).unwrap().patch;
    let audition = Audition::suiting(&patch, name, 120.0);
    // A key that the solver does not try.
    let judged = audition.transposed(4);
    let measure = |patch: &Patch| {
        let (heard, audio) = listen(patch, &judged).unwrap();
        let voice_end = (judged.phrase().length_s() as f32 + patch[Param::EnvRelease]) * audio.rate_hz as f32;
        let mut echoes = audio.left.get(voice_end as usize..).unwrap_or_default().to_vec();
        echoes.resize(audio.rate_hz as usize, 0.0);
        (heard.measures().clone(), rms_db(&echoes))
    };
    let (before, echoes_before) = measure(&patch);
    let eligible = Word::ALL
        .into_iter()
        .enumerate()
        .filter(|(_, word)| [&audition, &judged].iter().all(|on| word.shift(&patch, &patch, on).unwrap().is_eligible));
    let eligible: Vec<_> = eligible.collect();
    assert!(eligible.len() >= least_eligible, "{eligible:?}");

    let mut faults = Vec::new();
    for (place, word) in eligible {
        let shaped = match shape(&patch, &[word.into()], &audition, &Budget::default()) {
            Ok(shaped) => shaped,
            Err(error) => {
                faults.push(error.to_string());
                continue;
            }
        };
        let (after, echoes_after) = measure(&shaped.patch);
        let opinion = SECOND_OPINIONS[place / 2];
        let is_about_level = ["louder", "quieter"].contains(&word.name());
        let pitch_shift = before.pitch.zip(after.pitch).map_or(0.0, |(before, after)| after.note() - before.note());
        let checks = [
            ("reach its threshold", word.shift(&patch, &shaped.patch, &judged).unwrap().thresholds >= 1.0),
            (
                "move listen's figure",
                (opinion(&after, echoes_after) > opinion(&before, echoes_before)) == (place % 2 == 0),
            ),
            (
                "hold the loudness",
                is_about_level || (after.level.integrated_lufs - before.level.integrated_lufs).abs() <= 1.0,
            ),
            ("keep the pitch", pitch_shift.abs() < 0.3),
            ("stay under full scale", after.level.peak_dbfs < 0.0),
        ];
        faults.extend(
            checks.iter().filter(|(_, holds)| !holds).map(|(what, _)| format!("{word} does not {what}: {shaped}")),
        );
    }
    assert!(faults.is_empty(), "{name}:\n{}", faults.join("\n\n"));
}

#[test]
fn every_word_works_on_a_lead() {
    check_every_word("Comet Lead", 20);
}

#[test]
fn every_word_works_on_a_bass() {
    check_every_word("Crater Bass", 16);
}

#[test]
fn every_word_works_on_a_pad() {
    check_every_word("Halo Pad", 20);
}

#[test]
fn a_cancelled_search_gives_nothing() {
    let (patch, cancelled) = (Patch::default(), Budget::until(Arc::new(AtomicBool::new(true))));
    let outcome = shape(&patch, &[Word::ALL[0].into()], &Audition::suiting(&patch, "", 120.0), &cancelled);
    assert!(matches!(outcome, Err(Error::Cancelled)));
}

#[test]
fn darker_reaches_for_the_filter_and_goes_further_with_the_amount() {
    let home = Home::new();
    let centroid_hz = |preset| home.render(preset, &["--notes", "G3:3"]).centroid_hz();
    let mut last_hz = centroid_hz("Comet Lead");
    for amount in ["0.5", "1", "2"] {
        let report = home.ok(&["shape", "Comet Lead", "darker", "--amount", amount, "--out", "dark.sdpreset"]);
        assert!(report.contains("filterCutoff") && !report.contains("finalEQ"), "{report}");
        let hz = centroid_hz("./dark.sdpreset");
        assert!(hz < 0.9 * last_hz, "{hz} Hz after {last_hz} Hz");
        last_hz = hz;
    }
}

#[test]
fn darker_gets_past_a_crusher_that_defeats_the_filter() {
    let home = Home::new();
    let crushed = [
        ("osc1Waveform", 2.0),
        ("filterCutoff", 400.0),
        ("bitCrusherEnabled", 1.0),
        ("bitCrusherAmount", 1.0),
        ("bitCrusherMix", 1.0),
        ("masterVolume", 0.2),
    ];
    home.write_preset("Crushed", &crushed);
    home.ok(&["shape", "Crushed", "darker", "--out", "dark.sdpreset"]);
    let [before, after] =
        ["Crushed", "./dark.sdpreset"].map(|preset| home.render(preset, &["--notes", "G3:3"]).centroid_hz());
    assert!(after < 0.85 * before, "{after} Hz after {before} Hz");
}

#[test]
fn a_sine_has_no_room_to_get_darker_and_nothing_is_written() {
    let home = Home::new();
    home.write_preset("Sine", &[("osc1Waveform", 0.0), ("osc2Level", 0.0)]);
    for preset in ["Sine", "Perigee Sub"] {
        assert_says(&home.refused(&["shape", preset, "darker", "--out", "dark.sdpreset"]), &["No room", "pure tone"]);
    }
    assert_says(&home.refused(&["shape", "Sine", "purple", "--out", "dark.sdpreset"]), &["purple", "darker/brighter"]);
    assert!(!home.path().join("dark.sdpreset").exists());
}

#[test]
fn shaping_a_preset_in_place_can_be_undone() {
    let home = Home::new();
    let path = home.write_preset("Mine", &[("osc1Waveform", 2.0), ("filterCutoff", 5_000.0)]);
    home.ok(&["shape", "Mine", "too", "bright", "--out", &path.to_string_lossy()]);
    assert!(home.preset_value("Mine", "filterCutoff").unwrap() < 4_000.0);
    Client::start(&home).ok("undo_preset", json!({"preset": "Mine"}));
    assert_eq!(home.preset_value("Mine", "filterCutoff"), Some(5_000.0));
}

#[test]
fn several_words_are_one_undo_step_and_a_preview_changes_nothing() {
    let home = Home::new();
    let mut client = Client::start(&home);
    client.ok("load_preset", json!({"preset": "Crater Bass"}));
    let differences = |client: &mut Client| client.ok("listen", json!({"compare_to": "Crater Bass"}));

    let preview = client.call("shape_sound", json!({"words": "warmer and punchier", "preview": true, "picture": true}));
    assert_says(&preview.text, &["Warmer: ", "Punchier: ", "Preview only"]);
    assert_eq!(preview.pictures.len(), 1);
    assert_says(&differences(&mut client), &["do not differ"]);

    let reply = client.ok("shape_sound", json!({"words": ["darker", "punchier", "drier"]}));
    assert_says(&reply, &["Darker: ", "Punchier: ", "No room for \"drier\": it is dry already"]);
    assert_says(&differences(&mut client), &["darker (centroid", "punchier (punch"]);
    client.ok("undo_current_sound", json!({}));
    assert_says(&differences(&mut client), &["do not differ"]);
    assert_says(&client.refused("shape_sound", json!({"words": ["drier"]})), &["dry already", "Nothing changed"]);
}

#[test]
fn the_tool_takes_goals_holds_locks_and_goes_on_from_the_last_step() {
    let home = Home::new();
    let path = home.write_preset("Mine", &[("osc1Waveform", 2.0), ("filterCutoff", 6_000.0)]);
    let mut client = Client::start(&home);
    client.ok("load_preset", json!({"preset": "Mine"}));
    assert_says(&client.refused("shape_sound", json!({"words": "a bit more"})), &["no last step"]);
    let cutoff_hz = || home.preset_value("Mine", "filterCutoff").unwrap();

    client.ok("shape_sound", json!({"words": "cutoff 1500 Hz", "note": "longer"}));
    client.ok("shape_sound", json!({"words": "a bit more"}));
    assert_eq!(cutoff_hz(), 750.0, "the step counts, and not what its note says");
    client.ok("shape_sound", json!({"words": "halfway back", "preset": "Mine"}));
    assert!((cutoff_hz() - 1_060.0).abs() < 5.0);
    home.ok(&["shape", "Mine", "all the way back", "--out", &path.to_string_lossy()]);
    assert_eq!(cutoff_hz(), 750.0);

    let goals = json!([{"measure": "band", "low_hz": 700, "high_hz": 1500, "by": "-4 dB", "to": null}]);
    let arguments = json!({"preset": "Mine", "goals": goals, "hold": ["punch"], "lock": ["Filter"]});
    assert_says(&client.ok("shape_sound", arguments), &["asked for", "reached", "Keep the punch", "finalEQ"]);
    assert_eq!(cutoff_hz(), 750.0);
    for (goals, expected) in [
        (json!([{"measure": "zest", "by": "3 dB"}]), "The measures are: loudness"),
        (json!([{"measure": "punch", "amount": "3 dB"}]), "goal 1: unknown field `amount`"),
        (json!(["punch by 3 dB", {"measure": "punch", "by": -3}]), "contradict"),
        (json!([]), "no word was given"),
    ] {
        assert_says(&client.refused("shape_sound", json!({"goals": goals})), &[expected, "Nothing changed"]);
    }
}

#[test]
fn the_command_takes_goals_and_puts_a_word_on_a_macro() {
    let home = Home::new();
    let report = home.ok(&["shape", "Comet Lead", "--goal", "attack to 300 ms", "--preview", "--json"]);
    let result = &serde_json::from_str::<serde_json::Value>(&report).unwrap()["results"][0];
    assert_eq!((&result["met"], &result["asked"]), (&json!(true), &json!("300 ms")));

    home.ok(&["shape", "Comet Lead", "darker", "--on", "macro3", "--out", "mine.sdpreset"]);
    let (_, mine) = Library::open(&Folders::under(home.path()))
        .load_name_or_path(&home.path().join("mine.sdpreset").to_string_lossy())
        .unwrap();
    assert_eq!(mine.macro_names[2], "Darker");

    let two = home.ok(&["shape", "Halo Pad", "darker", "longer reverb", "--preview", "--space-dust-only"]);
    assert_says(&two, &["Darker: centroid", "Longer reverb: "]);
}
