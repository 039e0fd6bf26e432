use std::fs;
use std::time::Duration;

use moondust_engine::Param;
use moondust_listen::Budget;
use moondust_listen::similarity::{Character, Cores};
use moondust_presets::{Catalog, Preset, SearchHit, factory_sound};

use crate::{Home, set_cutoff};

/// Copies of factory sounds under names that say nothing, with no tags.
fn untagged_home() -> Home {
    let home = Home::new();
    for (name, source) in
        [("one", "Regolith Pick"), ("two", "Nebula Pad"), ("three", "Comet Lead"), ("four", "Impact Hat")]
    {
        home.library.create(name, &Preset::new(factory_sound(source).unwrap().patch)).unwrap();
    }
    home
}

fn open(home: &Home) -> Catalog {
    Catalog::open(&home.library, &Budget::default())
}

fn names(catalog: &Catalog, words: &str, like: Option<&Character>) -> Vec<String> {
    catalog.find(words, like).hits.iter().map(|hit| hit.item.entry.name.clone()).collect()
}

#[test]
fn names_and_tags_are_found_without_measuring() {
    let home = Home::new();
    home.library.create("Café Noir", &Preset::default()).unwrap();
    home.write("Noir Broken.sdpreset", "<PAR");
    let catalog = open(&home);
    assert_eq!(names(&catalog, "CAFE", None), ["Café Noir"]);
    assert_eq!(names(&catalog, "the chiptune drums, not noise", None), ["Pixel Kick"]);
    assert_eq!(names(&catalog, "halo p", None)[0], "Halo Pad");
    assert!(catalog.find("broken", None).hits[0].to_string().contains("unreadable"));
    let findings = catalog.find("zzyzx", None);
    assert!(findings.hits.is_empty() && findings.remarks[0].contains("zzyzx"), "{findings:?}");
}

#[test]
fn untagged_presets_are_found_by_ear_and_measured_only_once() {
    let home = untagged_home();
    let mut catalog = open(&home);
    catalog.measure(&Budget::default().within(Duration::ZERO), &Cores::one(), |_, _| {});
    assert!(catalog.find("dark", None).remarks[0].contains("not been measured"));

    let mut reported = (0, 0);
    catalog.measure(&Budget::default(), &Cores::one(), |done, all| reported = (done, all));
    assert_eq!(reported, (catalog.items().len(), catalog.items().len()));
    for (words, expected) in
        [("dark plucky bass", "one"), ("a slow pad", "two"), ("bright lead", "three"), ("short noisy drum", "four")]
    {
        let mut own = names(&catalog, words, None);
        own.retain(|name| home.user_names().contains(name));
        assert_eq!(own, [expected], "{words}");
    }
    let altered = factory_sound("Nebula Pad").unwrap().patch.with(Param::FilterCutoff, 1100.0);
    assert!(names(&catalog, "", Character::of_patch(&altered).as_ref())[..2].contains(&"two".into()));

    home.library.rename("one", "uno").unwrap();
    assert_eq!(open(&home).unmeasured(), 0, "the cache goes by content");
    set_cutoff(&home.library, "two", 5000.0).unwrap();
    assert_eq!(open(&home).unmeasured(), 1);

    for file in fs::read_dir(home.folders.cache()).unwrap() {
        fs::write(file.unwrap().path(), "{\"version\": [").unwrap();
    }
    let rebuilt = open(&home);
    assert_eq!((rebuilt.unmeasured(), names(&rebuilt, "uno", None).len()), (rebuilt.items().len(), 1));
}

#[test]
fn words_that_match_nothing_change_no_rank_and_bring_the_controls_for_them() {
    let home = Home::new();
    let catalog = open(&home);
    assert_eq!(names(&catalog, "qwxz marimba vvkj", None), names(&catalog, "marimba", None));
    assert_eq!(names(&catalog, "hihat", None)[0], names(&catalog, "hi-hats", None)[0]);

    for (words, near_top) in [("80s digital e-piano", "Serenity FM Piano"), ("chorused pulse pad", "Tidelock PWM Pad")]
    {
        assert!(names(&catalog, words, None).iter().take(2).any(|name| name == near_top), "{words}");
    }

    let findings = catalog.find("decimator", None);
    assert!(findings.hits.is_empty());
    assert_eq!(findings.remarks[0], "No preset answers to \"decimator\".");
    assert!(findings.remarks[1].contains("bitCrusher"), "{findings:?}");
    let remarks = catalog.find("marimba with a phaser", None).remarks.join(" ");
    assert!(remarks.contains("does not answer to \"phaser\"") && remarks.contains("phaserEnabled"), "{remarks}");
}

/// Two model-written wordings of each staple, and a part of the name of the sounds that are right for it.
const STAPLES: [([&str; 2], &str); 20] = [
    (["reese bass", "detuned dnb bassline"], "Reese"),
    (["808 with a click", "trap sub with a clicky attack"], "Core Drop 808"),
    (["house organ stab", "90s M1 organ"], "Module House Organ"),
    (["talking bass", "a bass that says vowels"], "Capcom Talk Bass"),
    (["velocity pluck", "touch-sensitive plucked synth"], "Tektite Pluck"),
    (["string machine", "70s Solina"], "Selenite String Machine|Aurora Strings"),
    (["shimmering ambience", "ethereal shimmer reverb atmosphere"], "Heliopause Shimmer|Ice Cap Pad"),
    (["supersaw", "big trance super saw lead"], "Corona Supersaw"),
    (["acid line with accent and slide", "TB-303 bassline"], "Fumarole Acid"),
    (["PWM chorus pad", "Juno pad with pulse width modulation"], "Tidelock PWM Pad"),
    (["ladder bass", "fat Minimoog bass"], "Mare Ladder Bass"),
    (["future-bass chords", "wobbling supersaw chords for future bass"], "Prominence Chords"),
    (["hoover", "rave Mentasm lead"], "Vacuum Hoover"),
    (["brass that opens with pressure and has delayed vibrato", "aftertouch horns"], "Launchpad Brass"),
    (["riser over 8 bars", "an eight-bar build-up"], "Ascent Eight-Bar Riser"),
    (["a pumping pad", "side-chained chords that duck"], "Ebb Pump Pad"),
    (["hard-sync lead", "tearing oscillator sync solo"], "Shear Sync Lead"),
    (["FM electric piano", "DX7 Rhodes"], "Serenity FM Piano"),
    (["FM bell", "metallic tubular chimes"], "Perihelion FM Bell"),
    (["12.5 % pulse arpeggio", "NES-style arp"], "Bitstream Pulse Arp"),
];

#[test]
fn each_staple_is_among_the_first_three_and_a_label_outranks_a_guess() {
    let home = Home::new();
    let mut catalog = open(&home);
    catalog.measure(&Budget::default(), &Cores::all(), |_, _| {});
    for (wordings, right) in STAPLES {
        for words in wordings {
            let found = names(&catalog, words, None);
            let is_right = |name: &String| right.split('|').any(|part| name.contains(part));
            assert!(found.iter().take(3).any(is_right), "{words}: {found:?}");
        }
    }
    for word in ["bell", "pad", "dark", "strings", "piano"] {
        let hits = catalog.find(word, None).hits;
        let is_labelled = |hit: &SearchHit| {
            let labels = format!("{} {}", hit.item.entry.name, hit.item.tags.join(" ")).to_lowercase();
            labels.split(' ').any(|label| label.trim_end_matches('s') == word.trim_end_matches('s'))
        };
        assert!(is_labelled(&hits[0]) && hits.is_sorted_by_key(|hit| !is_labelled(hit)), "{word}");
    }
}
