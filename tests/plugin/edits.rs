//! Values between a host, the plugin and an assistant in another process. The editor is never opened.

use crate::hosts::HostEvent::{Begin, End, Knob};
use crate::hosts::{Clap, HOST_NAME, Host, Input, RATE_HZ, Rack, TRACK_NAME, Vst3, isolated};
use moondust_engine::Param::{FilterCutoff, FilterResonance};
use moondust_engine::{Param, Patch};
use moondust_test_rig::{Client, Home, centroid_hz, json, peak, wait_until};
use std::collections::BTreeSet;
use std::sync::atomic::Ordering::SeqCst;

in_both_formats!(
    an_edit_reaches_the_audio_the_host_and_the_state,
    an_edit_reaches_a_host_that_is_not_playing,
    a_preset_is_reported_as_one_balanced_gesture_for_each_change,
    an_echo_does_not_undo_a_newer_edit,
    the_hosts_own_moves_win_and_are_not_reported_back,
    a_file_edit_reaches_the_host,
    parameters_are_grouped_and_in_real_units,
    the_assistant_sees_the_host_and_the_track,
);

fn an_edit_reaches_the_audio_the_host_and_the_state<H: Host>(home: &Home) {
    let mut rack =
        Rack::<H>::with(&[(Param::Osc1Waveform, Patch::default().parse(Param::Osc1Waveform, "Saw").unwrap().value)]);
    rack.play(&[Input::On(48), Input::On(55), Input::On(64)], 0.5);
    let bright_hz = centroid_hz(&rack.play(&[], 0.3), RATE_HZ);

    let heard = rack.edit_cutoff(&mut Client::start(home), 400.0);

    rack.play(&[], 0.1);
    let dark_hz = centroid_hz(&rack.play(&[], 0.3), RATE_HZ);
    assert!(dark_hz < bright_hz / 2.0, "the held chord went from {bright_hz} to {dark_hz} Hz");
    let (id, knob) = (rack.id(FilterCutoff), FilterCutoff.to_knob(400.0).into());
    assert_eq!(heard, [(id, Begin), (id, Knob(knob)), (id, End)]);
    assert_eq!(rack.host.knob(id), knob);
    let mut reopened = Rack::<H>::inactive();
    assert!(reopened.host.restore(&rack.host.save()));
    assert_eq!(reopened.value(FilterCutoff), 400.0);
}

fn an_edit_reaches_a_host_that_is_not_playing<H: Host>(home: &Home) {
    let mut rack = Rack::<H>::inactive();
    assert_eq!(rack.edit_cutoff(&mut Client::start(home), 900.0).len(), 3);
    assert_eq!(rack.value(FilterCutoff), 900.0);
}

fn a_preset_is_reported_as_one_balanced_gesture_for_each_change<H: Host>(home: &Home) {
    let far_end = |param: Param| param.from_knob(if param.to_knob(param.default_value()) < 0.5 { 1.0 } else { 0.0 });
    let moved: Vec<Param> = Param::ALL.into_iter().filter(|param| param.index() % 7 != 0).collect();
    home.write_preset("Far", &moved.iter().map(|&param| (param.id(), far_end(param))).collect::<Vec<_>>());
    let mut rack = Rack::<H>::new();
    let mut assistant = Client::start(home);

    assistant.ok("load_preset", json!({"preset": "Far", "confirm": true}));
    let heard = rack.hear(moved.len());

    let gesture =
        |&param: &Param| [Begin, Knob(param.to_knob(far_end(param)).into()), End].map(|call| (rack.id(param), call));
    assert_eq!(heard, moved.iter().flat_map(gesture).collect::<Vec<_>>());
    assistant.ok("load_preset", json!({"preset": "Far", "confirm": true}));
    assert_eq!(rack.edit_cutoff(&mut assistant, 777.0).len(), 3, "loading it again changed nothing");
}

fn an_echo_does_not_undo_a_newer_edit<H: Host>(home: &Home) {
    let mut rack = Rack::<H>::new();
    let mut assistant = Client::start(home);
    rack.edit_cutoff(&mut assistant, 500.0);
    assistant.ok("adjust_current_sound", json!({"changes": {"filterCutoff": 2000}, "confirm": true}));

    rack.play(&[rack.set(FilterCutoff, 500.0)], 0.01);

    assert_eq!(rack.value(FilterCutoff), 2000.0);
    assert_eq!(rack.hear(1)[1].1, Knob(FilterCutoff.to_knob(2000.0).into()));
}

fn the_hosts_own_moves_win_and_are_not_reported_back<H: Host>(home: &Home) {
    let mut rack = Rack::<H>::new();
    let mut assistant = Client::start(home);
    rack.edit_cutoff(&mut assistant, 500.0);

    let undo = rack.set(FilterCutoff, FilterCutoff.default_value());
    rack.play(&[undo, rack.set(FilterResonance, 0.62)], 0.01);

    assert_eq!(rack.value(FilterCutoff), FilterCutoff.default_value());
    let sound = assistant.ok("read_current_sound", json!({}));
    assert!(sound.contains(&Patch::default().show_value(FilterResonance, 0.62)), "{sound}");
    assert_eq!(rack.edit_cutoff(&mut assistant, 600.0).len(), 3);
}

fn a_file_edit_reaches_the_host<H: Host>(home: &Home) {
    home.write_preset("Mine", &[("filterCutoff", 1000.0)]);
    let mut rack = Rack::<H>::new();
    Client::start(home).ok("load_preset", json!({"preset": "Mine"}));
    rack.hear(1);

    home.write_preset("Mine", &[("filterCutoff", 300.0)]);

    assert_eq!(rack.hear(1)[1], (rack.id(FilterCutoff), Knob(FilterCutoff.to_knob(300.0).into())));
}

fn parameters_are_grouped_and_in_real_units<H: Host>(_: &Home) {
    let mut rack = Rack::<H>::inactive();
    let params = rack.host.params();
    assert_eq!(params.iter().map(|info| &info.name).collect::<BTreeSet<_>>().len(), Param::COUNT);
    for info in &params {
        assert!(!info.group.is_empty(), "{}", info.name);
        for knob in [0.0, 0.13, 0.5, 0.77, 1.0] {
            let text = rack.host.text(info.id, knob);
            let typed = rack.host.parse(info.id, &text).unwrap_or_else(|| panic!("{} refused {text:?}", info.name));
            assert_eq!(rack.host.text(info.id, typed), text, "{}", info.name);
        }
    }
    let cutoff = rack.id(FilterCutoff);
    let knob = rack.host.parse(cutoff, "1200 hz").unwrap();
    assert_eq!(rack.host.text(cutoff, knob), "1.2 kHz");
    assert_eq!(rack.host.parse(cutoff, "loud"), None);
}

fn the_assistant_sees_the_host_and_the_track<H: Host>(home: &Home) {
    let _rack = Rack::<H>::new();
    let status = Client::start(home).ok("get_status", json!({}));
    assert!(status.contains(HOST_NAME) && status.contains(TRACK_NAME), "{status}");
}

#[test]
fn an_audition_wakes_a_sleeping_clap() {
    isolated(|home| {
        let mut rack = Rack::<Clap>::new();
        rack.play(&[], 0.01);
        assert!(rack.is_silent);
        let mut assistant = Client::start(home);

        let call = assistant.begin("play_notes", json!({"notes": "C4"}));
        wait_until("a request to process", || rack.host.inbox.wants_process.load(SeqCst));

        assert!(peak(&rack.play(&[], 0.1)) > 0.01 && !rack.is_silent);
        rack.play(&[], 10.0);
        assert!(rack.is_silent, "the note hangs");
        assert!(!assistant.finish(call).is_error);
    });
}

#[test]
fn a_clap_host_records_an_edit_but_not_a_learned_controllers_move() {
    isolated(|home| {
        let mut rack = Rack::<Clap>::new();
        assert!(rack.host.restore(br#"{"version": 1, "values": {}, "controllers": {"filterCutoff": 74}}"#));

        rack.block(1, &[(0, Input::Midi([0xb0, 74, 0]))]);

        assert_eq!(rack.hear(1)[1], (rack.id(FilterCutoff), Knob(0.0)));
        assert!(!rack.host.inbox.has_recorded.load(SeqCst));
        rack.edit_cutoff(&mut Client::start(home), 500.0);
        assert!(rack.host.inbox.has_recorded.load(SeqCst));
    });
}

#[test]
fn a_vst3_host_is_called_on_its_own_thread_if_it_has_a_run_loop() {
    isolated(|home| {
        let mut rack = Rack::<Vst3>::new();
        rack.edit_cutoff(&mut Client::start(home), 500.0);
        assert_eq!(*rack.host.daw.callers.lock().unwrap(), [std::thread::current().id(); 3]);
    });
}

#[test]
#[cfg_attr(windows, ignore = "there every host runs the system's message loop")]
fn a_vst3_host_that_never_runs_its_loop_is_told_all_the_same() {
    isolated(|home| {
        let host = Vst3::load();
        Client::start(home).ok("adjust_current_sound", json!({"changes": {"filterCutoff": 5000}}));
        wait_until("a gesture", || host.daw.heard.lock().unwrap().len() == 3);
    });
}

#[test]
fn a_vst3_hosts_lagging_display_does_not_pull_automation_back() {
    isolated(|_| {
        let mut rack = Rack::<Vst3>::new();
        let show = |rack: &Rack<Vst3>, hz| rack.host.show_knob(rack.id(FilterCutoff), FilterCutoff.to_knob(hz).into());
        rack.play(&[rack.set(FilterCutoff, 2000.0)], 0.01);
        show(&rack, 1000.0);
        rack.play(&[], 0.01);
        assert_eq!(rack.value(FilterCutoff), 2000.0);

        show(&rack, 3000.0);
        let mut reopened = Rack::<Vst3>::inactive();
        assert!(reopened.host.restore(&rack.host.save()));
        assert_eq!(reopened.value(FilterCutoff), 3000.0, "a move with no block after it is still saved");
    });
}
