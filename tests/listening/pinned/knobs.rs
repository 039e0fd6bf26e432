//! Hosts record automation as knob positions, and choice i of n as i / (n - 1). So a longer menu or another curve would
//! change what a project plays.

use std::fs;

use moondust_engine::{Kind, Param};

use super::{fixture, is_rewriting};

const POSITIONS: [f32; 9] = [0.0, 0.05, 0.2, 0.35, 0.5, 0.65, 0.8, 0.95, 1.0];

/// A menu's choices, or the value at each position.
fn meanings(param: Param) -> Vec<String> {
    match param.kind() {
        Kind::Choice(labels) => labels.iter().map(ToString::to_string).collect(),
        _ => POSITIONS.map(|position| param.from_knob(position).to_string()).into(),
    }
}

/// Rewriting adds new parameters. It cannot be used to change an old one.
#[test]
fn every_knob_position_and_menu_means_what_it_did() {
    let stored = fs::read_to_string(fixture("knobs.tsv")).unwrap();
    for line in stored.lines() {
        let (id, pinned) = line.split_once('\t').unwrap();
        let param = Param::from_id(id).unwrap_or_else(|| panic!("{id} is gone"));
        let (mut now, pinned) = (meanings(param), pinned.split('\t').collect::<Vec<_>>());
        // Hosts record no positions in a menu that is not automatable, so it may gain choices at its end.
        if !param.is_automatable() {
            now.truncate(pinned.len());
        }
        assert_eq!(now, pinned, "{id}");
    }
    let now = Param::ALL.map(|param| format!("{}\t{}\n", param.id(), meanings(param).join("\t"))).concat();
    if is_rewriting() {
        fs::write(fixture("knobs.tsv"), now).unwrap();
    } else {
        assert!(stored.lines().eq(now.lines()), "there are new parameters or choices to pin: set MOONDUST_REWRITE=1");
    }
}
