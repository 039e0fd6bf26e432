use moondust_engine::{Event, Param, Patch};
use moondust_listen::similarity::{Character, Quality};
use moondust_listen::{Audition, Measures, differences, listen, peak};
use moondust_presets::{Preset, factory_names, factory_sound};
use moondust_score::{DEFAULT_TEMPO_BPM, Note, Phrase, TimedEvent};

const CATEGORIES: [&str; 7] = ["bass", "lead", "pad", "keys", "pluck", "percussion", "effect"];
/// Halfway between the integrated and the loudest momentary loudness. By the first alone, a pluck with quiet
/// echoes would come out far too loud; by the second, a slow pad too quiet.
const LEVEL_LUFS: f32 = -18.5;
const MACROS: [Param; 4] = [Param::Macro1, Param::Macro2, Param::Macro3, Param::Macro4];
/// Songs name these, so their level stays as it was released, although a chord on them passes full scale.
const LOUD_PLUCKS: [&str; 6] =
    ["Dewdrop Pluck", "Droplet Blip", "Lyra Harp", "Moonstone Marimba", "Orbit Arp", "Pixel Arp"];

fn bank() -> impl Iterator<Item = (&'static str, Preset)> {
    factory_names().map(|name| (name, factory_sound(name).expect(name)))
}

fn melodic() -> impl Iterator<Item = (&'static str, Preset)> {
    bank().filter(|(_, preset)| preset.tags[0] != "percussion")
}

fn struck(keys: &[u8], velocity: f32) -> Audition {
    let notes = keys.iter().map(|&key| Note { start_s: 0.0, length_s: 1.0, key, velocity });
    Audition::of(Phrase::from_notes(notes, DEFAULT_TEMPO_BPM)).unwrap()
}

fn with_event(audition: &Audition, event: Event) -> Audition {
    let events = [audition.phrase().events(), &[TimedEvent { at_s: 0.001, event }]].concat();
    Audition::of(Phrase::from_events(events, audition.phrase().tempo().clone())).unwrap()
}

fn measured(patch: &Patch, audition: &Audition) -> Measures {
    listen(patch, audition).unwrap().0.measures().clone()
}

fn differs_in_more_than_level(first: &Measures, second: &Measures) -> bool {
    differences(first, second).iter().any(|difference| !difference.contains("(loudness"))
}

#[test]
fn every_file_is_in_the_bank_with_tags_and_a_description() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/factory")).unwrap().count();
    assert!(files >= 128 && files == bank().count() && factory_names().is_sorted());
    for (name, preset) in bank() {
        assert_eq!(preset.recorded_name(), name);
        assert!(CATEGORIES.contains(&preset.tags[0].as_str()) && preset.tags.len() >= 3, "{name}: {:?}", preset.tags);
        assert!((20..=100).contains(&preset.description.len()) && !preset.description.contains('\n'), "{name}");
        assert_eq!(preset.warnings(), [""; 0], "{name}");
    }
    let count = |category: &str| bank().filter(|(_, preset)| preset.tags[0] == category).count();
    assert!(CATEGORIES.iter().all(|category| count(category) >= 6));
    assert!([count("bass"), count("lead"), count("pad"), count("keys") + count("pluck")].iter().all(|&it| it >= 20));
    assert!(bank().filter(|(_, preset)| preset.patch.is_on(Param::ArpEnabled)).count() >= 4);
}

#[test]
fn every_value_in_the_files_lies_on_its_step() {
    for (name, preset) in bank() {
        let file = std::fs::read_to_string(format!("{}/factory/{name}.sdpreset", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let values =
            file.lines().filter_map(|line| line.trim().strip_prefix("<PARAM id=\"")?.split_once("\" value=\""));
        let mut count = 0;
        for (id, rest) in values {
            let value: f32 = rest.trim_end_matches("\"/>").parse().unwrap();
            assert_eq!(value, preset.patch[Param::find(id).unwrap()], "{name}: {id}");
            count += 1;
        }
        assert!(count >= Patch::default().differences(&preset.patch).count(), "{name}");
    }
}

#[test]
fn levels_are_matched_and_nothing_clips_on_its_audition() {
    for (name, Preset { patch, .. }) in bank() {
        let (heard, _) = listen(&patch, &Audition::suiting(&patch, name, DEFAULT_TEMPO_BPM)).unwrap();
        let level = heard.measures().level;
        assert!((level.integrated_lufs.midpoint(level.momentary_lufs) - LEVEL_LUFS).abs() <= 1.0, "{name}: {level:?}");
        assert!(level.true_peak_dbtp <= -1.0, "{name}: {level:?}");
        assert_eq!(heard.warnings(), [""; 0], "{name}");
        assert!(patch.tail_s(DEFAULT_TEMPO_BPM) < 30.0, "{name} rings on");
    }
}

#[test]
fn keys_plucks_and_the_kit_answer_to_velocity() {
    let is_dynamic = |tags: &[String]| ["keys", "pluck"].contains(&tags[0].as_str()) || tags.contains(&"kit".into());
    for (name, preset) in bank().filter(|(_, preset)| is_dynamic(&preset.tags)) {
        let [soft, hard] = [0.3, 1.0].map(|velocity| measured(&preset.patch, &struck(&[60], velocity)));
        let [soft_lufs, hard_lufs] = [&soft, &hard].map(|it| it.level.momentary_lufs);
        assert!(hard_lufs - soft_lufs >= 2.5, "{name}: {soft_lufs} and {hard_lufs} LUFS");
        assert!(preset.tags[0] != "percussion" || differs_in_more_than_level(&soft, &hard), "{name}");
    }
}

#[test]
fn four_named_macros_the_wheel_and_pressure_each_change_a_melodic_sound() {
    let wheel = Event::Controller { channel: 0, number: 1, value: 127 };
    let pressure = Event::Pressure { channel: 0, amount: 1.0 };
    for (name, Preset { patch, macro_names, .. }) in melodic() {
        let audition = Audition::suiting(&patch, name, DEFAULT_TEMPO_BPM);
        let rest = measured(&patch, &audition);
        for (param, label) in MACROS.into_iter().zip(&macro_names) {
            assert_eq!(macro_names.iter().filter(|other| !other.is_empty() && *other == label).count(), 1, "{name}");
            let turned = measured(&patch.clone().with(param, 100.0), &audition);
            assert!(differs_in_more_than_level(&rest, &turned), "{name}: {label}");
        }
        for event in [wheel, pressure] {
            let played = measured(&patch, &with_event(&audition, event));
            assert!(differs_in_more_than_level(&rest, &played), "{name}: {event:?}");
        }
    }
}

#[test]
fn a_four_note_chord_does_not_clip_at_any_macro_position() {
    let chord = struck(&[48, 55, 60, 64], 0.8);
    for (name, Preset { patch, .. }) in melodic() {
        let peak_of = |macros: &[Param], percent: f32| {
            let turned = macros.iter().fold(patch.clone(), |patch, &param| patch.with(param, percent));
            let audio = chord.render(&turned).unwrap();
            peak(&audio.left).max(peak(&audio.right))
        };
        let at_rest = peak_of(&[], 0.0);
        assert_eq!(at_rest >= 1.0, LOUD_PLUCKS.contains(&name), "{name}: {at_rest}");
        let alone = MACROS.iter().map(|param| (std::slice::from_ref(param), 100.0));
        for (macros, percent) in alone.chain([(&MACROS[..], 50.0), (&MACROS[..], 100.0)]) {
            let turned = peak_of(macros, percent);
            assert!(turned < at_rest.max(1.0), "{name}: {turned} with {macros:?} at {percent} %");
        }
    }
}

#[test]
fn tags_agree_with_the_measures_and_no_two_sounds_are_twins() {
    let sounds: Vec<_> =
        bank().map(|(name, preset)| (name, Character::of_patch(&preset.patch).unwrap(), preset.tags)).collect();
    for (place, (name, character, tags)) in sounds.iter().enumerate() {
        for quality in Quality::all().filter(|quality| tags[1..].iter().any(|tag| tag == quality.name())) {
            assert!(quality.fit(character) >= 0.25, "{name} is not {}", quality.name());
        }
        for (other_name, other, _) in &sounds[..place] {
            assert!(character.likeness(other) < 0.9, "{name} and {other_name}: {}", character.likeness(other));
        }
    }
}
