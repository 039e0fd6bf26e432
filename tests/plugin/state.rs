//! What a DAW's project keeps.

use crate::hosts::{Host, Input, RATE_HZ, Rack};
use moondust_engine::Param::{self, FilterCutoff};
use moondust_test_rig::{Client, Home, json, peak};

in_both_formats!(
    a_project_reopens_exactly_whatever_became_of_its_preset,
    bad_state_leaves_the_sound_as_it_was,
    state_restored_while_playing_is_heard_and_stays,
    a_project_of_the_first_release_opens_with_its_automation,
);

fn values<H: Host>(rack: &mut Rack<H>) -> Vec<f32> {
    Param::ALL.into_iter().map(|param| rack.value(param)).collect()
}

fn a_project_reopens_exactly_whatever_became_of_its_preset<H: Host>(home: &Home) {
    let preset = home.write_preset("Mine", &[("filterCutoff", 1234.0), ("reverbEnabled", 1.0), ("osc1Detune", 7.3)]);
    let mut rack = Rack::<H>::new();
    let mut assistant = Client::start(home);
    assistant.ok("load_preset", json!({"preset": "Mine"}));
    rack.play(&[rack.set(Param::FilterResonance, 0.6)], 0.01);
    let state = rack.host.save();
    rack.activate(RATE_HZ, 256);
    let (saved_values, saved_audio) = (values(&mut rack), rack.play(&[Input::On(57)], 0.3));
    assert!(peak(&saved_audio) > 0.01);
    drop(rack);

    home.write_preset("Mine", &[("filterCutoff", 99.0)]);
    for is_deleted in [false, true] {
        if is_deleted {
            std::fs::remove_file(&preset).unwrap();
        }
        let mut rack = Rack::<H>::inactive();
        assert!(rack.host.restore(&state));
        assert!(assistant.ok("get_status", json!({})).contains("Mine"));
        rack.activate(RATE_HZ, 256);
        assert!(rack.play(&[Input::On(57)], 0.3) == saved_audio);
        rack.host.idle();
        assert_eq!(values(&mut rack), saved_values);
        assert!(!rack.host.is_dirty() && rack.host.take_heard().is_empty(), "opening a project is no edit");
    }
}

fn bad_state_leaves_the_sound_as_it_was<H: Host>(_: &Home) {
    let other = Rack::<H>::with(&[(FilterCutoff, 5000.0)]).host.save();
    let mut rack = Rack::<H>::with(&[(FilterCutoff, 700.0)]);
    let state = rack.host.save();
    let noise = |length: usize| (1..=length).map(|n| (n.wrapping_mul(2_654_435_761) >> 13) as u8).collect();
    let truncated = (0..other.len()).step_by(97).chain([other.len() - 1]).map(|length| other[..length].to_vec());
    let foreign = [&b"{}"[..], b"null", b"<xml/>"].map(<[u8]>::to_vec);

    for bad in truncated.chain([1, 8, 5000].map(noise)).chain(foreign).chain([vec![b'['; 100_000], vec![0; 20 << 20]]) {
        assert!(!rack.host.restore(&bad), "{} bytes were taken", bad.len());
        assert_eq!(rack.value(FilterCutoff), 700.0);
    }
    assert!(rack.host.save() == state);
    assert!(peak(&rack.play(&[Input::On(57)], 0.1)) > 0.01);
}

fn state_restored_while_playing_is_heard_and_stays<H: Host>(_: &Home) {
    let mute = Rack::<H>::with(&[(Param::MasterVolume, 0.0)]).host.save();
    let mut rack = Rack::<H>::new();
    assert!(peak(&rack.play(&[Input::On(57)], 0.1)) > 0.01);

    assert!(rack.host.restore(&mute));

    rack.play(&[], 0.3);
    assert!(peak(&rack.play(&[], 0.1)) < 1e-4);
    rack.activate(44_100.0, 512);
    rack.play(&[], 0.1);
    assert_eq!(rack.value(Param::MasterVolume), 0.0);
}

/// Projects hold a state, and name parameters by number in their automation, which is in knob positions.
fn a_project_of_the_first_release_opens_with_its_automation<H: Host>(_: &Home) {
    let mut rack = Rack::<H>::inactive();
    assert!(rack.host.restore(include_bytes!("fixtures/state-1.json")));
    assert_eq!((rack.value(FilterCutoff), rack.value(Param::ReverbEnabled)), (1234.0, 1.0));

    let listed = rack.host.params();
    let pinned: Vec<_> = include_str!("fixtures/parameters.tsv").lines().skip(1).collect();
    for (place, line) in pinned.iter().enumerate() {
        let [id, number, quarter] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let param = Param::from_id(id).unwrap();
        assert_eq!(rack.id(param).to_string(), number, "{} id of {id}", H::FORMAT);
        assert_eq!(listed[place].name, param.name(), "some hosts know a parameter by its place");
        assert_eq!(param.from_knob(0.25), quarter.parse::<f32>().unwrap(), "{id}");
    }
    let row = |&param: &Param| format!("{}\t{}\t{}\n", param.id(), rack.id(param), param.from_knob(0.25));
    let unpinned: String = Param::ALL[pinned.len()..].iter().map(row).collect();
    assert!(unpinned.is_empty(), "add these rows to fixtures/parameters.tsv:\n{unpinned}");
}
