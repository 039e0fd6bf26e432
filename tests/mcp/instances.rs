//! Choosing the current sound among running instances.

use moondust_engine::Param;
use moondust_instance::{AudioOutput, Author, Edit, Instance, InstanceThreads, Options, Role, Setup, SilentOutput};
use moondust_presets::Folders;
use moondust_test_rig::{Client, Home, json, wait_for, wait_until};

use crate::{BRIGHT, assert_says, cutoff};

/// An instance as a plugin would run it, in this process.
struct PluginInstance {
    instance: Instance,
    _running: InstanceThreads,
}

impl PluginInstance {
    fn on_track(home: &Home, track: &str) -> Self {
        let instance = Instance::new(Setup::new(Folders::under(home.path()), Role::Plugin));
        instance.set_host("Some DAW");
        instance.set_track(Some(track));
        PluginInstance { _running: instance.start(), instance }
    }

    fn cutoff_hz(&self) -> f32 {
        self.instance.value(Param::FilterCutoff)
    }

    fn turn_a_knob(&self) {
        let further = self.instance.value(Param::Osc2Detune) + 1.0;
        self.instance.apply(Edit::new(Author::Editor, [(Param::Osc2Detune, further)])).unwrap();
    }
}

#[test]
fn a_plugin_is_the_current_sound_for_as_long_as_it_runs() {
    let home = Home::new();
    let mut client = Client::start(&home);
    assert_says(&client.ok("adjust_current_sound", cutoff("100")), &["built-in synth"]);

    let plugin = PluginInstance::on_track(&home, "Bass");
    let reply = client.ok("adjust_current_sound", cutoff("200"));
    assert_says(&reply, &["Some DAW", "\"Bass\"", plugin.instance.id(), "8 kHz -> 200 Hz"]);
    assert_eq!(plugin.cutoff_hz(), 200.0);

    drop(plugin);
    assert_says(&client.refused("undo_current_sound", json!({})), &["has closed"]);
    assert_says(&client.ok("adjust_current_sound", cutoff("150")), &["built-in synth", "100 Hz -> 150 Hz"]);
}

#[test]
fn with_several_nothing_changes_until_it_is_clear_which_is_meant() {
    let home = Home::new();
    let [bass, pad] = ["Bass", "Pad"].map(|track| PluginInstance::on_track(&home, track));
    let mut client = Client::start(&home);
    let ids = [bass.instance.id(), pad.instance.id()];
    assert_says(&client.refused("adjust_current_sound", cutoff("200")), &ids);
    assert_says(&client.ok("get_status", json!({})), &ids);
    assert_eq!([bass.cutoff_hz(), pad.cutoff_hz()], [8_000.0; 2]);

    pad.turn_a_knob();
    client.ok("adjust_current_sound", cutoff("200"));
    assert_eq!([bass.cutoff_hz(), pad.cutoff_hz()], [8_000.0, 200.0]);

    // Undo means the assistant's last change, wherever the musician has moved on to.
    wait_until("the bass to be the current sound", || {
        bass.turn_a_knob();
        client
            .call("read_current_sound", json!({}))
            .text
            .starts_with(r#"The current sound is "Init" on the plugin in Some DAW on track "Bass""#)
    });
    client.ok("undo_current_sound", json!({"confirm": true}));
    assert_eq!(pad.cutoff_hz(), 8_000.0);
}

#[test]
fn a_chosen_instance_stays_chosen_and_is_never_swapped_unannounced() {
    let home = Home::new();
    let [bass, pad] = ["Bass", "Pad"].map(|track| PluginInstance::on_track(&home, track));
    pad.turn_a_knob();
    let mut client = Client::start(&home);
    assert_says(&client.refused("get_status", json!({"instance": "Lead"})), &["no instance \"Lead\"", "\"Pad\""]);

    client.ok("adjust_current_sound", json!({"changes": {"filterCutoff": 400}, "instance": "bass"}));
    client.ok("adjust_current_sound", cutoff("*0.5"));
    assert_eq!([bass.cutoff_hz(), pad.cutoff_hz()], [200.0, 8_000.0]);
    client.ok("adjust_current_sound", json!({"changes": {"filterCutoff": 900}, "instance": "auto"}));
    assert_eq!([bass.cutoff_hz(), pad.cutoff_hz()], [200.0, 900.0]);

    client.ok("get_status", json!({"instance": bass.instance.id()}));
    drop(bass);
    assert_says(&client.refused("adjust_current_sound", cutoff("50")), &["has closed", "Nothing changed"]);
    assert_eq!(pad.cutoff_hz(), 900.0);
}

#[test]
fn an_edit_moves_one_track_but_an_edit_of_the_preset_moves_all() {
    let home = Home::new();
    home.write_preset("Bright", &BRIGHT);
    let [left, right] = ["Left", "Right"].map(|track| PluginInstance::on_track(&home, track));
    let mut client = Client::start(&home);
    client.ok("load_preset", json!({"preset": "Bright", "instance": "Right"}));
    client.ok("load_preset", json!({"preset": "Bright", "instance": "Left"}));

    client.ok("adjust_current_sound", cutoff("700"));
    assert_says(&client.ok("read_current_sound", json!({"instance": "Right"})), &["filterCutoff: 6 kHz"]);
    let reply = client.ok("adjust_preset", json!({"preset": "Bright", "changes": {"filterCutoff": 300}}));
    assert_says(&reply, &["\"Left\"", "\"Right\""]);
    wait_until("both to follow", || [left.cutoff_hz(), right.cutoff_hz()] == [300.0; 2]);
}

#[test]
fn status_tells_what_changed_since_a_point_and_by_whom() {
    let home = Home::new();
    let plugin = PluginInstance::on_track(&home, "Bass");
    let mut client = Client::start(&home);
    client.ok("adjust_current_sound", json!({"changes": {"filterCutoff": 500}, "note": "darker"}));
    let status = client.ok("get_status", json!({}));
    assert_says(&status, &[Client::NAME, "darker", "filterCutoff 8 kHz -> 500 Hz"]);
    let point = status.split("since=").nth(1).and_then(|rest| rest.split(' ').next()).unwrap();

    plugin.turn_a_knob();
    plugin.instance.automate(Param::FilterResonance, 0.5);
    let status = client.ok("get_status", json!({"since": point}));
    assert_says(&status, &["the musician set: osc2Detune", "the host set: filterResonance 30% -> 50%"]);
    assert!(!status.contains("darker"), "{status}");
}

#[test]
fn notes_play_only_while_the_host_runs_the_plugin_and_show_on_its_meters() {
    let home = Home::new();
    let plugin = PluginInstance::on_track(&home, "Bass");
    let mut client = Client::start(&home);
    assert_says(&client.refused("play_notes", json!({})), &["the host is not running"]);

    let source = plugin.instance.clone();
    let _host = SilentOutput.open(Box::new(move |rate_hz| Box::new(source.audio_side(rate_hz))));
    assert_says(&client.ok("get_status", json!({})), &["Live level: silent"]);
    let playing = wait_for("the notes to start", || {
        Some(client.call("play_notes", json!({"notes": "[Am]:100"}))).filter(|answer| !answer.is_error)
    });
    assert_says(&playing.text, &["3 notes", plugin.instance.id()]);
    wait_until("a level", || client.ok("get_status", json!({})).contains("LUFS"));
}

#[test]
fn an_instance_that_refuses_outside_edits_says_so() {
    let home = Home::new();
    let plugin = PluginInstance::on_track(&home, "Bass");
    plugin.instance.set_options(Options { refuse_outside_edits: true, ..Options::default() });
    let mut client = Client::start(&home);
    assert_says(&client.ok("get_status", json!({})), &["refusing outside edits"]);
    assert_says(&client.refused("adjust_current_sound", cutoff("200")), &["refuse outside edits", "Nothing changed"]);
    assert_eq!(plugin.cutoff_hz(), 8_000.0);
}

#[test]
fn an_edit_that_is_not_answered_has_an_unknown_outcome_and_is_not_sent_again() {
    let home = Home::new();
    let plugin = PluginInstance::on_track(&home, "Bass");
    let mut client = Client::start(&home);
    // A host that hangs when it is told of an edit.
    let (release, released) = crossbeam_channel::bounded::<()>(0);
    let _hang = plugin.instance.subscribe(move |notice| {
        if matches!(notice, moondust_instance::Notice::Values(_)) {
            let _ = released.recv();
        }
    });
    let reason = client.call("adjust_current_sound", cutoff("*0.5")).text;
    drop(release);
    assert_says(&reason, &["Outcome unknown", "get_status"]);
    wait_until("an answer", || client.ok("get_status", json!({})).contains("8 kHz -> 4 kHz"));
    assert_eq!(plugin.cutoff_hz(), 4_000.0);
}

#[test]
fn the_assistant_and_the_editor_choose_among_the_same_candidates() {
    let home = Home::new();
    let (mut client, plugin) = (Client::start(&home), PluginInstance::on_track(&home, "Bass"));
    client.ok("vary_sound", json!({"count": 2}));
    let candidates = plugin.instance.candidates().unwrap();
    plugin.instance.try_candidate(2, Author::Editor).unwrap();
    assert_says(&client.ok("vary_sound", json!({"keep": true})), &["Kept candidate 2", &candidates.list[1].label]);
    assert!(plugin.instance.patch() == candidates.list[1].patch && !plugin.instance.is_trying());
    client.ok("undo_current_sound", json!({}));
    assert!(plugin.instance.patch() == candidates.original && plugin.instance.next_undo().is_none());
}
