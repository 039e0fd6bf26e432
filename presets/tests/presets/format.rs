use moondust_engine::{Param, Patch};
use moondust_presets::Preset;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{Home, VERSION_2, assert_refused};

fn parse(xml: &str) -> Preset {
    Preset::parse(xml.as_bytes(), "test").unwrap()
}

fn with_value(id: &str, value: &str) -> Preset {
    parse(&format!("<PARAMETERS><PARAM id='{id}' value='{value}'/></PARAMETERS>"))
}

#[test]
fn missing_values_and_single_precision_noise_mean_the_default() {
    let preset = parse(
        "<PARAMETERS><PARAM id='filterOversample'/><PARAM id='mpePressureDepth' value='99.99999237'/>
         <PARAM id='envAttack' value='0.009999999776'/><PARAM id='osc1Level' value=''/></PARAMETERS>",
    );
    assert_eq!(preset.patch, Patch::default());
    assert_eq!(preset.warnings(), [""; 0]);
}

#[test]
fn all_206_are_written_and_ours_only_off_their_default() {
    let count = |patch: Patch| Preset::new(patch).to_xml("x").matches(" value=\"").count();
    assert_eq!(count(Patch::default()), 206);
    assert_eq!(count(Patch::default().with(Param::Polyphony, 3.0)), 207);
}

#[test]
fn values_read_as_people_type_them() {
    let cases = [
        ("filterResonance", "0,45", 0.45),
        ("filterResonance", " +.45 ", 0.45),
        ("envDecay", "1,200", 1.2),
        ("filterCutoff", "1,200", 1200.0),
        ("filterCutoff", "1.2e3", 1200.0),
        ("filterCutoff", "1.2 kHz", 1200.0),
        ("osc1Detune", "−7,5", -7.5),
        ("osc1Waveform", "Saw", 2.0),
        ("tranceGateSteps", "2.0", 2.0),
        ("subOscOn", "true", 1.0),
    ];
    for (id, text, value) in cases {
        let (preset, param) = (with_value(id, text), Param::from_id(id).unwrap());
        assert_eq!((preset.patch[param], preset.warnings()), (param.snap(value), vec![]), "{id}={text}");
    }
}

#[test]
fn a_value_that_cannot_be_played_is_reported_and_kept() {
    for (text, played) in [("NaN", 8000.0), ("inf", 8000.0), ("loud", 8000.0), ("96000", 20000.0)] {
        let preset = with_value("filterCutoff", text);
        assert_eq!(preset.patch[Param::FilterCutoff], played);
        assert!(preset.warnings()[0].contains(text), "{:?}", preset.warnings());
        assert!(preset.to_xml("x").contains(&format!("\"filterCutoff\" value=\"{text}\"")));
    }
}

#[test]
fn a_repeated_id_is_reported() {
    let preset = parse("<PARAMETERS><PARAM id='osc1Pan' value='1'/><PARAM id='osc1Pan' value='-1'/></PARAMETERS>");
    assert_eq!(preset.patch[Param::Osc1Pan], -1.0);
    assert!(preset.warnings()[0].contains("more than once"));
}

#[test]
fn a_version_2_file_says_what_cannot_be_reproduced() {
    let preset = parse(VERSION_2);
    assert_eq!(preset.patch.show(Param::FilterMode), "Low Pass");
    let warnings = preset.warnings().join("\n");
    for expected in ["Notch", "osc1Waveform is choice 7", "imported samples", "modulation routes"] {
        assert!(warnings.contains(expected), "{expected} is not in {warnings}");
    }
    assert!(!warnings.contains("pitch curve"), "an empty element loses nothing");
}

#[test]
fn editing_a_version_2_file_keeps_all_of_it() {
    let mut preset = parse(VERSION_2);
    preset.set(Param::FilterCutoff, 600.0);
    let xml = preset.to_xml("Notched");
    let own_lines = ["filterCutoff\" value", "noiseType", "<PARAMETERS"];
    for line in VERSION_2.lines().filter(|line| !own_lines.iter().any(|own| line.contains(own))) {
        assert!(xml.contains(line), "{line} was lost");
    }
    assert!(xml.contains(r#"<PARAMETERS presetName="Notched" lastActiveTabIndex="3" author="A &amp; B""#));
    assert!(xml.contains(r#"<PARAM id="filterCutoff" value="600.0" assigned="macro1"/>"#));
    assert_eq!(parse(&xml), preset);
}

#[test]
fn a_version_2_choice_can_be_replaced_by_its_stand_in_and_brought_back() {
    let original = parse(VERSION_2);
    let mut preset = original.clone();
    preset.set(Param::FilterMode, 0.0);
    assert!(preset.to_xml("x").contains(r#""filterMode" value="0.0""#));
    preset.copy_values(&original, [Param::FilterMode]);
    assert_eq!(preset, original);
}

#[test]
fn damaged_and_foreign_files_are_refused_by_name_and_line() {
    let deep = format!("<PARAMETERS>{}", "<a>".repeat(100));
    let cases = [
        ("", "line 1: the file is empty"),
        ("<PARAMETERS>\n<PARAM id='a'/>\n", "line 3: the file ends before </PARAMETERS>"),
        ("<PARAMETERS>\n\n<PARAM id='a", "line 3: the XML is damaged or cut short"),
        ("<PARAMETERS>\n<A></B></PARAMETERS>", "line 2: the XML is damaged"),
        ("<?xml version='1.0'?>\n<svg/>", "line 2: this is not a preset: it starts with <svg>"),
        ("RIFF....WAVE", "not a preset"),
        ("<PARAMETERS/>\n<PARAMETERS/>", "line 2: there is more after"),
        ("<!DOCTYPE a [<!ENTITY b 'c'>]><PARAMETERS/>", "entities"),
        (&deep, "limit of 64"),
    ];
    for (xml, cause) in cases {
        assert_refused(Preset::parse(xml.as_bytes(), "Odd.sdpreset"), "Odd.sdpreset, line");
        assert_refused(Preset::parse(xml.as_bytes(), "Odd.sdpreset"), cause);
    }
}

#[test]
fn no_part_of_a_file_passes_for_the_whole() {
    let whole = VERSION_2.trim_end().as_bytes();
    for length in 0..whole.len() {
        assert!(Preset::parse(&whole[..length], "test").is_err(), "{length} bytes were accepted");
    }
}

#[test]
fn a_file_over_the_limit_is_refused() {
    let home = Home::new();
    let path = home.write("Huge.sdpreset", "");
    std::fs::File::options().write(true).open(&path).unwrap().set_len(257 << 20).unwrap();
    assert_refused(Preset::read(&path), "limit of 256 MB");
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_patch_and_text_survive_writing_in_any_order(
        knobs in prop::collection::vec(0.0f32..=1.0, Param::COUNT),
        text in "[\\PC\n\t<>&\"']{0,30}",
    ) {
        let mut preset = Preset::default();
        for (param, knob) in Param::ALL.into_iter().zip(knobs) {
            preset.set(param, param.from_knob(knob));
        }
        preset.description.clone_from(&text);
        let xml = preset.to_xml(&text);
        let read = parse(&xml);
        prop_assert_eq!((&read.patch, &read.description, read.recorded_name()), (&preset.patch, &text, text.as_str()));
        let reversed: String = xml.lines().rev().filter(|line| line.starts_with("  <PARAM ")).collect();
        prop_assert_eq!(parse(&format!("<PARAMETERS>{reversed}</PARAMETERS>")).patch, preset.patch);
    }

    #[test]
    fn whatever_is_read_can_be_written_and_read_again(
        damage in prop::collection::vec((0..VERSION_2.len(), any::<u8>()), 1..3),
    ) {
        let mut bytes = VERSION_2.as_bytes().to_vec();
        for (index, byte) in damage {
            bytes[index] = byte;
        }
        if let Ok(preset) = Preset::parse(&bytes, "test") {
            prop_assert_eq!(parse(&preset.to_xml("x")).patch, preset.patch);
        }
    }
}

/// Set `MOONDUST_TEST_PRESETS` to a folder of real presets.
#[test]
#[ignore = "needs a folder of presets"]
fn a_folder_of_real_presets_survives_a_round_trip() {
    let home = Home::new();
    let folder = std::env::var_os("MOONDUST_TEST_PRESETS").expect("MOONDUST_TEST_PRESETS");
    let mut entries = moondust_presets::Library::at(&home.folders, folder).list().entries;
    entries.retain(|entry| entry.path().is_some());
    assert!(!entries.is_empty());
    for entry in &entries {
        let preset = entry.read().unwrap();
        let xml = preset.to_xml(preset.recorded_name());
        assert_eq!((parse(&xml), xml.matches(" value=\"").count()), (preset.clone(), 206), "{}", entry.name);
        assert_eq!(preset.warnings(), [""; 0], "{}", entry.name);
    }
    println!("{} presets", entries.len());
}
