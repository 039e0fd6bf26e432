//! Saving, hot reload and publishing.

use std::fs;

use moondust_engine::{Param, Patch};
use moondust_instance::{Author, Connection, Edit, Instance, Options, Saving};
use moondust_presets::{Library, Note, Preset};
use moondust_test_rig::{Home, wait_until};

use crate::{CUTOFF, RESONANCE, assistant, edit, folders, plugin, plugin_with_lead};

fn turn_knob(instance: &Instance, param: Param, value: f32) {
    instance.apply(Edit::new(Author::Editor, [(param, value)])).unwrap();
}

fn stored(home: &Home, name: &str) -> Patch {
    Preset::read(&home.preset_path(name)).unwrap().patch
}

fn adjust_preset(home: &Home, param: Param, value: f32) {
    let set = |preset: &mut Preset| {
        preset.set(param, value);
        Ok::<_, moondust_presets::Error>(())
    };
    Library::open(&folders(home)).edit("Lead", &Note::new("", "a test"), set).unwrap();
}

#[test]
fn only_the_edited_values_are_saved_and_undo_takes_back_both() {
    let home = Home::new();
    let instance = plugin_with_lead(&home);
    let original = stored(&home, "Lead");
    turn_knob(&instance, RESONANCE, 0.75);
    turn_knob(&instance, CUTOFF, 1_000.0);

    let applied = instance.apply(edit(&[(CUTOFF, 500.0)]).with_save(true)).unwrap();
    assert_eq!(applied.saving, Saving::Preset("Lead".into()));
    assert_eq!(stored(&home, "Lead"), original.clone().with(CUTOFF, 500.0));

    instance.undo(assistant()).unwrap();
    assert_eq!((stored(&home, "Lead"), instance.value(CUTOFF)), (original, 1_000.0));
    instance.redo(assistant()).unwrap();
    assert_eq!((stored(&home, "Lead")[CUTOFF], instance.value(CUTOFF)), (500.0, 500.0));
}

#[test]
fn a_value_that_was_tried_can_then_be_kept() {
    let home = Home::new();
    let instance = plugin_with_lead(&home);
    instance.apply(edit(&[(CUTOFF, 500.0)])).unwrap();
    assert!(instance.status().unsaved);
    instance.apply(edit(&[(CUTOFF, 500.0)]).with_save(true)).unwrap();
    assert_eq!((stored(&home, "Lead")[CUTOFF], instance.status().unsaved), (500.0, false));
    instance.undo(assistant()).unwrap();
    assert_eq!((stored(&home, "Lead")[CUTOFF], instance.value(CUTOFF)), (2_000.0, 500.0));
}

#[test]
fn undo_leaves_a_stored_value_that_someone_else_has_changed_since() {
    let home = Home::new();
    let (first, second) = (plugin_with_lead(&home), plugin_with_lead(&home));
    first.apply(edit(&[(CUTOFF, 500.0)]).with_save(true)).unwrap();
    second.apply(edit(&[(CUTOFF, 700.0)]).with_save(true)).unwrap();
    let saving = first.undo(assistant()).unwrap().saving;
    assert!(matches!(&saving, Saving::Failed(cause) if cause.contains("changed filterCutoff")), "{saving:?}");
    assert_eq!((stored(&home, "Lead")[CUTOFF], first.value(CUTOFF)), (700.0, 2_000.0));
}

/// Changes the text of "Lead" as a person would, and waits for the instance to follow.
fn type_into_lead(home: &Home, connection: &Connection, id: &str, value: f32) {
    let text = fs::read_to_string(home.preset_path("Lead")).unwrap();
    let others = text.lines().filter(|line| !line.contains(&format!("id=\"{id}\""))).collect::<Vec<_>>().join("\n");
    let typed = format!("<PARAM id=\"{id}\" value=\"{value}\"/></PARAMETERS>");
    fs::write(home.preset_path("Lead"), others.replace("</PARAMETERS>", &typed)).unwrap();
    connection.read().unwrap();
}

#[test]
fn an_assistants_undo_takes_back_its_own_step_and_not_what_was_typed_since() {
    let home = Home::new();
    let instance = plugin_with_lead(&home);
    let connection = Connection::local(instance.clone());
    let live_and_stored = |param| [instance.value(param), stored(&home, "Lead")[param]];
    connection.apply(edit(&[(Param::EnvAttack, 1.0)]).with_save(true)).unwrap();
    connection.apply(edit(&[(CUTOFF, 500.0), (RESONANCE, 0.5)]).with_save(true)).unwrap();
    type_into_lead(&home, &connection, "filterResonance", 0.75);
    type_into_lead(&home, &connection, "envAttack", 2.0);

    connection.undo(assistant()).unwrap();
    assert_eq!((live_and_stored(CUTOFF), live_and_stored(RESONANCE)), ([2_000.0; 2], [0.75; 2]));
    assert!(connection.undo(assistant()).unwrap_err().to_string().contains("changed envAttack"));
    assert_eq!(live_and_stored(Param::EnvAttack), [2.0; 2]);

    assert_eq!(connection.undo(assistant()).unwrap().after, Patch::default(), "the load is next");
    assert_eq!(stored(&home, "Lead")[RESONANCE], 0.75);
    assert_eq!(connection.redo(assistant()).unwrap().after, stored(&home, "Lead"));
}

#[test]
fn undo_leaves_a_typed_choice_that_only_sounds_like_its_own() {
    let home = Home::new();
    home.write_preset("Lead", &[("filterMode", 1.0)]);
    let stand_in = Preset::read(&home.write_preset("V2", &[("filterMode", 3.0)])).unwrap().patch[Param::FilterMode];
    let connection = Connection::local(plugin_with_lead(&home));
    connection.apply(edit(&[(Param::FilterMode, stand_in)]).with_save(true)).unwrap();
    type_into_lead(&home, &connection, "filterMode", 3.0);
    connection.undo(assistant()).unwrap();
    assert_eq!(home.preset_value("Lead", "filterMode"), Some(3.0));
}

#[test]
fn undo_brings_back_a_choice_that_cannot_be_played() {
    let home = Home::new();
    home.write_preset("Lead", &[("filterMode", 3.0)]);
    let instance = plugin_with_lead(&home);
    assert!(!instance.status().preset.warnings.is_empty());
    instance.apply(edit(&[(Param::FilterMode, 1.0)]).with_save(true)).unwrap();
    instance.undo(assistant()).unwrap();
    assert_eq!(home.preset_value("Lead", "filterMode"), Some(3.0));
}

#[test]
fn an_edit_that_cannot_be_stored_is_heard_and_says_why() {
    let home = Home::new();
    assert_eq!(plugin(&home).apply(edit(&[(CUTOFF, 500.0)]).with_save(true)).unwrap().saving, Saving::NoFile);

    let instance = plugin_with_lead(&home);
    fs::write(home.preset_path("Lead"), "<PARAMETERS><PAR").unwrap();
    let applied = instance.apply(edit(&[(CUTOFF, 500.0)]).with_save(true)).unwrap();
    assert!(matches!(&applied.saving, Saving::Failed(cause) if cause.contains("Lead")), "{:?}", applied.saving);
    assert_eq!(instance.value(CUTOFF), 500.0);
    assert_eq!(fs::read_to_string(home.preset_path("Lead")).unwrap(), "<PARAMETERS><PAR");
}

#[test]
fn saving_under_a_name_loads_it_and_overwrites_only_when_told() {
    let home = Home::new();
    home.write_preset("Taken", &[("filterResonance", 0.9)]);
    let instance = plugin(&home);
    turn_knob(&instance, CUTOFF, 500.0);
    assert!(instance.save(None, false, Author::Editor, "").unwrap_err().to_string().contains("name"));
    assert!(instance.save(Some("taken"), false, Author::Editor, "").unwrap_err().to_string().contains("exists"));

    for (name, overwrite) in [("Mine", false), ("Taken", true)] {
        assert_eq!(instance.save(Some(name), overwrite, Author::Editor, "").unwrap().preset.name, name);
        assert_eq!((stored(&home, name), instance.status().unsaved), (instance.patch(), false));
    }
}

fn write_with_sample(home: &Home, name: &str, data: &str) {
    let samples = format!("<USERWAVES><SLOT data=\"{data}\"/></USERWAVES></PARAMETERS>");
    fs::write(home.preset_path(name), Home::preset_text(name, &[]).replace("</PARAMETERS>", &samples)).unwrap();
}

#[test]
fn a_sound_takes_its_own_samples_wherever_it_is_saved() {
    let home = Home::new();
    write_with_sample(&home, "Lead", "LeadSample");
    write_with_sample(&home, "Taken", "TakenSample");
    let samples_of = |name: &str| {
        let text = fs::read_to_string(home.preset_path(name)).unwrap();
        ["LeadSample", "TakenSample"].into_iter().filter(|sample| text.contains(sample)).collect::<Vec<_>>()
    };
    let instance = plugin_with_lead(&home);
    for name in ["Lead", "New", "Taken"] {
        turn_knob(&instance, CUTOFF, 100.0 * name.len() as f32);
        instance.save(Some(name), true, assistant(), "").unwrap();
        assert_eq!((samples_of(name), stored(&home, name)), (vec!["LeadSample"], instance.patch()));
    }

    fs::remove_file(home.preset_path("Taken")).unwrap();
    instance.save(Some("Rescued"), false, assistant(), "").unwrap();
    assert_eq!(stored(&home, "Rescued"), instance.patch());
    instance.load("Halo Pad", assistant()).unwrap();
    instance.save(Some("Lead"), true, assistant(), "").unwrap();
    assert!(samples_of("Lead").is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn instances_hold_no_samples() {
    const SAMPLE_MB: usize = 40;
    let resident_mb = || {
        let status = fs::read_to_string("/proc/self/status").unwrap();
        status.split("RssAnon:").nth(1).unwrap().split_whitespace().next().unwrap().parse::<usize>().unwrap() >> 10
    };
    moondust_test_rig::in_own_process(|| {
        let home = Home::new();
        write_with_sample(&home, "Lead", &"A".repeat(SAMPLE_MB << 20));
        let before_mb = resident_mb();
        let instances = [(); 4].map(|()| plugin_with_lead(&home));
        instances[0].apply(edit(&[(CUTOFF, 500.0)]).with_save(true)).unwrap();
        assert!(instances.iter().all(|instance| instance.status().preset.warnings[0].contains("samples")));
        let grown_mb = resident_mb().saturating_sub(before_mb);
        assert!(grown_mb < SAMPLE_MB, "four instances hold {grown_mb} MB");
    });
}

#[test]
fn a_preset_in_a_subfolder_is_loaded_saved_followed_renamed_and_reopened() {
    let home = Home::new();
    fs::create_dir(home.presets().join("Pack")).unwrap();
    home.write_preset("Lead", &[("filterCutoff", 2_000.0)]);
    home.write_preset("Pack/Lead", &[("filterCutoff", 300.0)]);
    let instance = plugin(&home);
    let _running = instance.start();
    assert_eq!(instance.load("pack/lead", assistant()).unwrap().after[CUTOFF], 300.0);
    let saving = instance.apply(edit(&[(CUTOFF, 500.0)]).with_save(true)).unwrap().saving;
    assert_eq!((saving, stored(&home, "Lead")[CUTOFF]), (Saving::Preset("Pack/Lead".into()), 2_000.0));
    home.write_preset("Pack/Lead", &[("filterCutoff", 700.0)]);
    wait_until("the edit", || instance.value(CUTOFF) == 700.0);

    let (old, new) = Library::open(&folders(&home)).rename("Pack/Lead", "Solo").unwrap();
    instance.preset_renamed(&old.name, &new.name);
    let reopened = plugin(&home);
    reopened.restore(&instance.state()).unwrap();
    assert_eq!(reopened.status().preset.path(), Some(&*home.preset_path("Pack/Solo")));
}

#[test]
fn undoing_a_load_brings_back_the_unsaved_sound_and_its_preset() {
    let home = Home::new();
    let instance = plugin_with_lead(&home);
    turn_knob(&instance, RESONANCE, 0.75);
    let before = instance.patch();
    instance.load("Halo Pad", assistant()).unwrap();
    let applied = instance.undo(assistant()).unwrap();
    assert_eq!((applied.after, applied.preset.name.as_str(), instance.status().unsaved), (before, "Lead", true));
}

#[test]
fn a_renamed_preset_is_still_the_one_saved_to() {
    let home = Home::new();
    let instance = plugin_with_lead(&home);
    instance.apply(edit(&[(CUTOFF, 500.0)]).with_save(true)).unwrap();
    Library::open(&folders(&home)).rename("Lead", "Solo").unwrap();
    instance.preset_renamed("Lead", "Solo");
    assert_eq!(instance.undo(assistant()).unwrap().saving, Saving::Preset("Solo".into()));
    assert_eq!(stored(&home, "Solo")[CUTOFF], 2_000.0);
}

#[test]
fn a_file_edited_in_place_or_by_rename_is_followed_and_unsaved_moves_survive() {
    let home = Home::new();
    let instance = plugin_with_lead(&home);
    let _running = instance.start();
    turn_knob(&instance, RESONANCE, 0.75);

    home.write_preset("Lead", &[("filterCutoff", 900.0)]);
    wait_until("the edit in place", || instance.value(CUTOFF) == 900.0);
    let draft = home.write_preset("Draft", &[("filterCutoff", 400.0)]);
    // Windows refuses to replace a file while the watcher is reading it, so an editor tries again.
    wait_until("the rename", || fs::rename(&draft, home.preset_path("Lead")).is_ok());
    wait_until("the edit by rename", || instance.value(CUTOFF) == 400.0);
    assert_eq!((instance.value(RESONANCE), instance.next_undo().unwrap().author), (0.75, Author::File));
}

#[test]
fn a_half_written_or_deleted_file_changes_nothing() {
    let home = Home::new();
    let instance = plugin_with_lead(&home);
    let _running = instance.start();
    let (connection, before) = (Connection::local(instance.clone()), instance.patch());
    let whole = Home::preset_text("Lead", &[("filterCutoff", 900.0), ("masterVolume", 0.5)]);

    for length in 0..whole.trim_end().len() {
        fs::write(home.preset_path("Lead"), &whole[..length]).unwrap();
        assert_eq!(connection.read().unwrap().patch, before, "{}", &whole[..length]);
    }
    fs::remove_file(home.preset_path("Lead")).unwrap();
    // On Windows it stays for as long as the watcher has it open.
    wait_until("the file to go", || !home.preset_path("Lead").exists());
    let sound = connection.read().unwrap();
    assert!(sound.patch == before && sound.status.problems[0].contains("Lead.sdpreset"));

    fs::write(home.preset_path("Lead"), whole).unwrap();
    wait_until("the whole file", || instance.value(CUTOFF) == 900.0 && instance.status().problems.is_empty());
}

#[test]
fn a_save_made_for_one_instance_moves_no_other_but_an_edit_of_the_preset_moves_all() {
    let home = Home::new();
    let [first, second, refusing] = [(); 3].map(|()| plugin_with_lead(&home));
    refusing.set_options(Options { refuse_outside_edits: true, ..Options::default() });
    let _running = [&first, &second, &refusing].map(Instance::start);

    first.apply(edit(&[(CUTOFF, 500.0)]).with_save(true)).unwrap();
    turn_knob(&first, Param::MasterVolume, 0.25);
    first.save(None, false, Author::Editor, "").unwrap();
    adjust_preset(&home, RESONANCE, 0.75);
    wait_until("both to follow", || [&first, &second].iter().all(|each| each.value(RESONANCE) == 0.75));
    let loaded = Patch::default().with(CUTOFF, 2_000.0);
    assert_eq!(second.patch(), loaded.clone().with(RESONANCE, 0.75));
    assert_eq!(Connection::local(refusing).read().unwrap().patch, loaded);

    let by_hand = fs::read_to_string(home.preset_path("Lead")).unwrap().replace("value=\"500.0\"", "value=\"650\"");
    fs::write(home.preset_path("Lead"), by_hand).unwrap();
    wait_until("both to follow a hand", || [&first, &second].iter().all(|each| each.value(CUTOFF) == 650.0));
}

#[test]
fn the_live_sound_is_published_with_the_hosts_moves() {
    let home = Home::new();
    let instance = plugin_with_lead(&home);
    let _running = instance.start();
    instance.automate(RESONANCE, 0.75);
    wait_until("current.sdpreset", || {
        let published = Preset::read(&folders(&home).current_sound_file());
        published.is_ok_and(|preset| preset.patch == instance.patch() && preset.recorded_name() == "Lead")
    });
}
