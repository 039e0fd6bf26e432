//! Trying and keeping candidates.

use moondust_instance::{Author, Candidate, Candidates, Connection, Instance};
use moondust_test_rig::Home;

use crate::{CUTOFF, RESONANCE, assistant, edit, plugin_with_lead};

/// Candidate 1 halves the cutoff, and 2 raises the resonance.
fn offer(instance: &Instance) -> Connection {
    let live = instance.patch();
    let list = vec![
        Candidate::new(live.clone().with(CUTOFF, live[CUTOFF] / 2.0), "by the cutoff", ""),
        Candidate::new(live.clone().with(RESONANCE, live[RESONANCE] + 0.2), "by the resonance", ""),
    ];
    let connection = Connection::local(instance.clone());
    connection.offer_candidates(Some(Candidates::new("other", live, list)), assistant()).unwrap();
    connection
}

fn live(instance: &Instance) -> (f32, f32) {
    (instance.value(CUTOFF), instance.value(RESONANCE))
}

#[test]
fn any_number_of_tries_is_one_step_and_only_keeping_writes() {
    let home = Home::new();
    let instance = plugin_with_lead(&home);
    let (file, load) = (std::fs::read(home.preset_path("Lead")).unwrap(), instance.next_undo());
    let connection = offer(&instance);
    for (number, expected) in [(1, (1_000.0, 0.3)), (2, (2_000.0, 0.5)), (0, (2_000.0, 0.3)), (1, (1_000.0, 0.3))] {
        connection.try_candidate(number, assistant()).unwrap();
        assert_eq!(live(&instance), expected);
        assert_eq!(instance.candidates().unwrap().playing(&instance.patch()), Some(number));
        assert_eq!(instance.is_trying(), number > 0);
    }
    assert_eq!(std::fs::read(home.preset_path("Lead")).unwrap(), file);

    connection.keep_candidate(2, true, assistant()).unwrap();
    assert!(!instance.is_trying() && !instance.status().unsaved);
    assert_eq!(home.preset_value("Lead", "filterResonance"), Some(0.5));
    instance.undo(assistant()).unwrap();
    assert_eq!((live(&instance), instance.status().unsaved), ((2_000.0, 0.3), false));
    assert_eq!(instance.next_undo(), load);
}

#[test]
fn candidates_of_a_tried_one_share_its_step_and_keeping_writes_both() {
    let home = Home::new();
    let instance = plugin_with_lead(&home);
    offer(&instance).try_candidate(1, assistant()).unwrap();
    offer(&instance).keep_candidate(2, true, assistant()).unwrap();
    assert_eq!((live(&instance), instance.status().unsaved), ((1_000.0, 0.5), false));
    instance.undo(assistant()).unwrap();
    assert_eq!((live(&instance), instance.status().unsaved), ((2_000.0, 0.3), false));
}

#[test]
fn a_knob_turned_between_tries_keeps_its_own_step() {
    let home = Home::new();
    let instance = plugin_with_lead(&home);
    let connection = offer(&instance);
    connection.try_candidate(1, assistant()).unwrap();
    instance.apply(edit(&[(CUTOFF, 700.0)])).unwrap();
    assert_eq!(instance.candidates().unwrap().playing(&instance.patch()), None);
    connection.keep_candidate(2, true, assistant()).unwrap();
    for expected in [(700.0, 0.3), (1_000.0, 0.3), (2_000.0, 0.3)] {
        instance.undo(assistant()).unwrap();
        assert_eq!(live(&instance), expected);
    }
    assert!(!instance.status().unsaved);
}

#[test]
fn an_offer_is_only_for_its_preset_and_its_numbers() {
    let home = Home::new();
    let instance = plugin_with_lead(&home);
    let connection = offer(&instance);
    let refusal = |number| connection.try_candidate(number, assistant()).unwrap_err().to_string();
    assert!(refusal(3).contains("no candidate 3"));
    instance.load("Init", Author::Editor).unwrap();
    assert!(connection.candidates().unwrap().is_none() && refusal(1).contains("no candidates"));
    instance.undo(Author::Editor).unwrap();
    assert!(instance.candidates().is_some());
    instance.restore(&instance.state()).unwrap();
    assert!(instance.candidates().is_none());
}
