//! Phrases, characters, goals and words on controllers.

mod check;
mod controllers;
mod goals;

use check::{WishCase, WishVerdict, cases};
use moondust_engine::{Param, Patch};
use moondust_listen::{
    Audition, Budget, Error, LastStep, ShapeRequest, Shaped, recipes, shape_by_request, wish_completions,
};
use moondust_presets::factory_sound;
use moondust_test_rig::assert_says;
use rayon::prelude::*;

fn sound(name: &str) -> Patch {
    factory_sound(name).unwrap().patch
}

fn ask(patch: &Patch, request: &ShapeRequest) -> Result<Shaped, Error> {
    shape_by_request(patch, request, &Audition::suiting(patch, "", 120.0), &Budget::default())
}

fn wish(patch: &Patch, words: &str) -> Patch {
    ask(patch, &ShapeRequest::new(words)).unwrap_or_else(|error| panic!("{words}: {error}")).patch
}

fn refusal(patch: &Patch, request: &ShapeRequest) -> String {
    ask(patch, request).map(|shaped| shaped.to_string()).unwrap_err().to_string()
}

#[test]
fn nine_wishes_in_ten_are_met_and_none_does_something_else() {
    let cases = cases(include_str!("../fixtures/wishes.tsv"));
    assert!(cases.len() >= 150);
    judge_all(&cases, cases.len() / 10);
}

#[test]
fn wishes_that_were_once_misread_are_met() {
    judge_all(&cases(include_str!("../fixtures/misread_wishes.tsv")), 0);
}

fn judge_all(cases: &[WishCase], most_declined: usize) {
    let judged: Vec<_> = cases.par_iter().map(|case| (case.judge(), case)).collect();
    let unmet = judged.iter().filter(|((verdict, _), _)| *verdict != WishVerdict::Met);
    let told: Vec<String> =
        unmet.map(|((verdict, why), case)| format!("{verdict:?} {:?} on {}: {why}", case.wish, case.sound)).collect();
    let is_any_wrong = judged.iter().any(|((verdict, _), _)| *verdict == WishVerdict::Wrong);
    assert!(told.len() <= most_declined && !is_any_wrong, "{}", told.join("\n\n"));
}

#[test]
fn a_wish_that_can_be_read_two_ways_or_not_at_all_is_refused_with_a_way_forward() {
    for (words, expected) in [
        ("faster", &["faster attack"][..]),
        ("faster brighter", &["comma"]),
        ("darker and longer reverb", &["two ways", "darker reverb"]),
        ("it's warm", &["both ways"]),
        ("sidechain it to the kick", &["pumping"]),
        ("like Boards of Canada", &["lo-fi", "goals"]),
        ("dunkler bitte", &["English", "goals"]),
        ("an octave", &["which way"]),
        ("more filter", &["darker filter"]),
        ("darker on the wheel, wider on macro 1", &["one controller"]),
    ] {
        let reason = ShapeRequest::new(words).check().expect_err(words).to_string();
        assert_says(&reason, expected);
        assert!(!reason.contains("did you mean"), "{reason}");
    }
}

#[test]
fn a_block_comes_in_and_goes_out_again() {
    let dry = sound("Pixel Arp");
    for (word, opposite) in
        [("more space", "drier"), ("wider", "narrower"), ("dirtier", "cleaner"), ("wobblier", "steadier")]
    {
        for space_dust_only in [false, true] {
            let step = |patch: &Patch, words: &str| {
                let mut request = ShapeRequest::new(words);
                request.space_dust_only = space_dust_only;
                ask(patch, &request).unwrap().patch
            };
            let there = step(&dry, word);
            assert!(!space_dust_only || there.differences(&dry).all(|param| !param.is_added()), "{word}: {there:?}");
            let back = step(&there, opposite);
            let is_left_on = |&param: &Param| param.name().ends_with(" On") && back.is_on(param);
            assert_eq!(back.differences(&dry).filter(is_left_on).collect::<Vec<_>>(), [], "{word}, then {opposite}");
        }
    }
}

#[test]
fn a_word_straight_after_its_opposite_leaves_nothing_behind() {
    let lead = sound("Comet Lead");
    let warmer = ask(&lead, &ShapeRequest::new("warmer")).unwrap();
    let after = |words: &str| {
        let mut request = ShapeRequest::new(words);
        request.last_step = Some(LastStep { before: lead.clone(), note: warmer.note.clone() });
        ask(&warmer.patch, &request).unwrap().patch
    };
    assert_eq!(after("colder"), lead);
    assert_ne!(after("extremely colder"), lead);
}

#[test]
fn spare_cores_change_nothing_but_the_time() {
    for (name, words) in [("Comet Lead", "dirtier and less muddy"), ("Crater Bass", "wider")] {
        let mut request = ShapeRequest::new(words);
        let alone = ask(&sound(name), &request).unwrap();
        request.uses_spare_cores = true;
        assert_eq!(ask(&sound(name), &request).unwrap(), alone);
    }
}

#[test]
fn the_equalizer_keeps_its_bands_in_order_and_never_takes_one_that_is_busy() {
    let patch = ["boost 6k by 2 dB", "cut 9k by 3 dB", "boost 7.5k by 1 dB"]
        .into_iter()
        .fold(sound("Comet Lead"), |patch, words| wish(&patch, words));
    let bands = [Param::FinalEqB2Freq, Param::FinalEqB3Freq, Param::FinalEqB4Freq].map(|param| patch[param]);
    assert_eq!(bands, [6_000.0, 7_500.0, 9_000.0]);
    assert_says(&refusal(&patch, &ShapeRequest::new("cut 300 Hz")), &["every bell of the EQ is in use"]);
}

#[test]
fn every_character_takes_hold_of_a_plain_sound_at_the_same_loudness() {
    let plain = sound("Gemini Poly");
    let faults: Vec<String> = (recipes().collect::<Vec<_>>().par_iter())
        .filter_map(|(name, _)| match ask(&plain, &ShapeRequest::new(*name)) {
            Ok(shaped) => {
                let audition = Audition::suiting(&shaped.patch, "keys", 120.0);
                let level = |patch| moondust_listen::measure(&audition.render(patch).unwrap()).unwrap().level;
                let (was, now) = (level(&plain), level(&shaped.patch));
                let is_held = (now.integrated_lufs - was.integrated_lufs).abs() <= 2.0 && now.peak_dbfs < 0.0;
                (!is_held).then(|| format!("{name}: {was:?} to {now:?}"))
            }
            Err(error) => Some(error.to_string()),
        })
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_completion_is_understood() {
    for (typed, expected) in [
        ("", "darker"),
        ("shorter ", "shorter reverb"),
        ("a bit wa", "a bit warmer"),
        ("faster", "faster attack"),
        ("under", "underwater"),
    ] {
        let offered = wish_completions(typed);
        assert!(offered.iter().any(|wish| wish == expected), "{typed}: {offered:?}");
        assert!(
            offered.iter().all(|wish| wish.starts_with(typed) && ShapeRequest::new(wish).check().is_ok()),
            "{offered:?}"
        );
    }
}
