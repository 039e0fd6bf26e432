//! Space Dust V2 presets with imported samples.

use std::fs;

use moondust_engine::Param;
use moondust_presets::{EditNote, Error, Preset, VersionId};

use crate::{Home, assert_refused, files_under, set_cutoff};

const SAMPLE_BYTES: usize = 200_000;

fn sample(seed: &str) -> String {
    seed.repeat(SAMPLE_BYTES / seed.len())
}

fn with_samples(seeds: [&str; 2]) -> String {
    let [first, second] = seeds.map(sample);
    format!(
        "<PARAMETERS moondustTags='{}'><USERWAVES><SLOT data='{first}'/><SLOT><![CDATA[{second}]]></SLOT></USERWAVES></PARAMETERS>",
        seeds[0]
    )
}

fn stored_samples(home: &Home) -> Vec<std::path::PathBuf> {
    let is_large = |path: &std::path::PathBuf| path.metadata().unwrap().len() > SAMPLE_BYTES as u64 / 2;
    files_under(&home.path().join("History")).into_iter().filter(is_large).collect()
}

#[test]
fn history_holds_each_sample_once_and_only_while_a_version_needs_it() {
    let home = Home::new();
    let path = home.write("A.sdpreset", &with_samples(["ab", "cd"]));
    set_cutoff(&home.library, "A", 100.0).unwrap();
    fs::write(&path, with_samples(["ab", "ef"])).unwrap();
    set_cutoff(&home.library, "A", 101.0).unwrap();
    assert_eq!(stored_samples(&home).len(), 3);
    fs::write(&path, with_samples(["ab", "cd"])).unwrap();
    (102..133).for_each(|hz| drop(set_cutoff(&home.library, "A", hz as f32).unwrap()));
    assert_eq!(stored_samples(&home).len(), 2);

    home.library.rename("A", "B").unwrap();
    home.library.delete("B").unwrap();
    assert_eq!(stored_samples(&home).len(), 2);
    home.library.undelete("B", Some("A")).unwrap();
    home.library.restore("A", VersionId::Original, "test").unwrap();
    assert_eq!(fs::read_to_string(path).unwrap(), with_samples(["ab", "cd"]));
}

#[test]
fn a_damaged_stored_sample_is_never_put_into_the_preset() {
    let home = Home::new();
    let path = home.write("A.sdpreset", &with_samples(["ab", "cd"]));
    set_cutoff(&home.library, "A", 100.0).unwrap();
    fs::write(&stored_samples(&home)[0], sample("xy")).unwrap();
    assert_refused(home.library.undo("A", "test"), "sample is missing or damaged");
    set_cutoff(&home.library, "A", 200.0).unwrap();
    home.library.restore("A", VersionId::Original, "test").unwrap();
    assert_eq!(fs::read_to_string(path).unwrap(), with_samples(["ab", "cd"]), "the next edit stores it again");
}

#[test]
fn a_sound_saved_over_another_brings_its_own_samples_and_undo_the_old_ones() {
    let home = Home::new();
    let path = home.write("A.sdpreset", &with_samples(["ab", "cd"]));
    let other = Preset::parse(with_samples(["ef", "gh"]).as_bytes(), "other").unwrap();
    for (sound, has_samples) in [(other, true), (Preset::default(), false)] {
        let take = |preset: &mut Preset| {
            preset.take_sound_of(&sound);
            Ok::<_, Error>(())
        };
        assert_eq!(home.library.edit("A", &EditNote::default(), take).unwrap().after.tags, ["ab"]);
        let text = fs::read_to_string(&path).unwrap();
        assert_eq!((text.contains("efefef"), text.contains("cdcdcd")), (has_samples, false));
        home.library.undo("A", "test").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), with_samples(["ab", "cd"]));
    }
}

#[test]
fn a_preset_without_its_samples_warns_and_compares_as_before_but_cannot_be_saved() {
    let home = Home::new();
    let path = home.write("A.sdpreset", &with_samples(["ab", "cd"]));
    let (whole, light) = (Preset::read(&path).unwrap(), Preset::read_without_samples(&path).unwrap());
    assert!(light.to_xml("A").len() < SAMPLE_BYTES / 4);
    assert_eq!((&light, light.warnings()), (&whole.without_samples(), whole.warnings()));
    assert_refused(home.library.create("B", &light), "samples were left out");
    assert_refused(light.write(&path), "samples were left out");
    home.write("A.sdpreset", &with_samples(["ab", "ef"]));
    assert_ne!(Preset::read_without_samples(&path).unwrap(), light);
    assert_eq!(light.patch[Param::FilterCutoff], 8000.0);
}
