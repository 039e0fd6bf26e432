use std::sync::{Arc, Mutex};

use moondust_engine::{Param, Patch};
use moondust_instance::{Action, Author, Change, Error, Instance, Options, Saving, Setup, SongWriter};
use moondust_test_rig::Home;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{CUTOFF, HostLog, RESONANCE, assistant, edit, folders, plugin};

#[test]
fn an_edit_is_one_step_with_its_author_and_note() {
    let instance = plugin(&Home::new());
    let host = HostLog::of(&instance);
    let unchanged = (Param::MasterVolume, Param::MasterVolume.default_value());
    let applied = instance.apply(edit(&[(CUTOFF, 500.0), (RESONANCE, 0.5), unchanged]).with_note("darker")).unwrap();

    let step = applied.step.unwrap();
    assert_eq!((step.author, step.note.as_str(), step.changes.len()), (assistant(), "darker", 2));
    assert_eq!((applied.before, &applied.after), (Patch::default(), &instance.patch()));
    assert_eq!(host.lines(), ["Values([FilterCutoff, FilterResonance])"]);

    assert_eq!(instance.undo(Author::Editor).unwrap().step.unwrap().note, "darker");
    assert_eq!(instance.patch(), Patch::default());
    assert!(instance.undo(Author::Editor).unwrap_err().to_string().contains("nothing to undo"));
    assert_eq!(instance.redo(assistant()).unwrap().after, applied.after);
}

#[test]
fn one_bad_value_stops_the_whole_edit() {
    let instance = plugin(&Home::new());
    let error = instance.apply(edit(&[(CUTOFF, 500.0), (RESONANCE, f32::NAN)])).unwrap_err();
    assert!(matches!(&error, Error::Refused(cause) if cause.contains("filterResonance")), "{error}");
    assert_eq!((instance.patch(), instance.next_undo()), (Patch::default(), None));
}

#[test]
fn a_drag_is_one_balanced_gesture_and_one_step() {
    let instance = plugin(&Home::new());
    let host = HostLog::of(&instance);
    let mut drag = instance.begin_gesture(&[CUTOFF]);
    for cutoff_hz in [7_000.0, 7_000.0, 6_000.0] {
        drag.set(&[(CUTOFF, cutoff_hz)]);
    }
    drop(drag);

    let moved = "Values([FilterCutoff])";
    assert_eq!(host.lines(), ["GestureBegan(FilterCutoff)", moved, moved, "GestureEnded(FilterCutoff)"]);
    let [step] = &instance.steps(10)[..] else { panic!("one step") };
    assert_eq!(step.changes, [Change { param: CUTOFF, before: 8_000.0, after: 6_000.0 }]);
    assert!(instance.status().last_touched.is_some());
}

#[test]
fn one_step_of_the_feed_can_be_taken_back_out_of_turn() {
    let instance = plugin(&Home::new());
    let first = instance.apply(edit(&[(CUTOFF, 500.0), (RESONANCE, 0.5)])).unwrap().step.unwrap();
    let later = instance.apply(edit(&[(RESONANCE, 0.75), (Param::MasterVolume, 0.25)])).unwrap().after;

    assert_eq!(instance.revert(first.id, Author::Editor).unwrap().after, later.clone().with(CUTOFF, 8_000.0));
    assert!(instance.steps(10)[0].undone);
    assert!(instance.revert(first.id, Author::Editor).is_err());

    assert_eq!(instance.undo(Author::Editor).unwrap().after, later);
    assert!(instance.steps(10)[0].can_undo);
}

#[test]
fn the_hosts_moves_are_listed_since_a_point_without_flooding_the_feed_or_the_undo_stack() {
    let instance = plugin(&Home::new());
    let host = HostLog::of(&instance);
    for cutoff_hz in 100..1_100 {
        instance.automate(CUTOFF, cutoff_hz as f32);
        instance.status();
    }
    let first = instance.changes_since(0);
    assert!(first.steps.len() < 10 && first.steps.iter().all(|step| step.author == Author::Host));

    instance.automate(CUTOFF, 300.0);
    let [step] = &instance.changes_since(first.point).steps[..] else { panic!("one step") };
    assert_eq!(step.changes, [Change { param: CUTOFF, before: 1_099.0, after: 300.0 }]);
    assert_eq!((instance.next_undo(), host.lines()), (None, Vec::new()));
}

#[test]
fn the_feed_admits_what_it_has_forgotten() {
    let instance = plugin(&Home::new());
    for cutoff_hz in 100..700 {
        instance.apply(edit(&[(CUTOFF, cutoff_hz as f32)])).unwrap();
    }
    assert!(!instance.changes_since(0).complete);
    let recent = instance.changes_since(590);
    assert_eq!((recent.complete, recent.steps.len(), recent.steps[0].action), (true, 10, Action::Edit));
}

#[test]
fn the_refusal_switch_stops_assistants_but_not_the_musician() {
    let instance = plugin(&Home::new());
    instance.apply(edit(&[(CUTOFF, 500.0)])).unwrap();
    instance.set_options(Options { refuse_outside_edits: true, ..instance.options() });
    for outcome in [
        instance.apply(edit(&[(CUTOFF, 900.0)])),
        instance.undo(assistant()),
        instance.load("Init", assistant()),
        instance.save(Some("Mine"), false, assistant(), ""),
    ] {
        assert!(outcome.unwrap_err().to_string().contains("refuse outside edits"));
    }
    assert_eq!(instance.value(CUTOFF), 500.0);
    assert_eq!(instance.undo(Author::Editor).unwrap().after, Patch::default());
}

#[derive(Default)]
struct RecordedWrites(Mutex<Vec<(Param, f32)>>);

impl SongWriter for RecordedWrites {
    fn keep(&self, values: &[(Param, f32)], _author: &Author, _note: &str) -> Result<String, String> {
        self.0.lock().unwrap().extend(values);
        Ok("track bass".into())
    }

    fn stored(&self) -> Option<Patch> {
        Some(self.0.lock().unwrap().iter().fold(Patch::default(), |patch, &(param, value)| patch.with(param, value)))
    }
}

#[test]
fn a_track_keeps_edits_in_its_song_and_never_in_the_preset() {
    let (home, song) = (Home::new(), Arc::<RecordedWrites>::default());
    home.write_preset("Lead", &[("filterCutoff", 2_000.0)]);
    let patch = Patch::default().with(CUTOFF, 2_000.0);
    let track = Instance::new(Setup::track(folders(&home), "Lead", patch, song.clone()));

    let applied = track.apply(edit(&[(CUTOFF, 500.0)]).with_save(true)).unwrap();
    assert_eq!((applied.saving, track.status().unsaved), (Saving::Song("track bass".into()), false));
    assert_eq!(home.preset_value("Lead", "filterCutoff"), Some(2_000.0));
    track.undo(assistant()).unwrap();
    assert_eq!(*song.0.lock().unwrap(), [(CUTOFF, 500.0), (CUTOFF, 2_000.0)]);
}

#[test]
fn a_tracks_undo_leaves_what_was_typed_into_its_song() {
    let (home, song) = (Home::new(), Arc::<RecordedWrites>::default());
    let track = Instance::new(Setup::track(folders(&home), "Init", Patch::default(), song.clone()));
    track.apply(edit(&[(CUTOFF, 500.0), (RESONANCE, 0.5)]).with_save(true)).unwrap();
    song.keep(&[(CUTOFF, 700.0)], &Author::File, "").unwrap();
    track.undo(assistant()).unwrap();
    assert_eq!(song.stored(), Some(Patch::default().with(CUTOFF, 700.0)));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn undoing_and_redoing_any_history_ends_where_it_should(
        moves in prop::collection::vec((0..6_usize, 0..4_usize, 0.0..1.0_f32), 1..40),
    ) {
        let instance = plugin(&Home::new());
        for (kind, index, knob) in moves {
            let param = [CUTOFF, RESONANCE, Param::Osc1Waveform, Param::DelayEnabled][index];
            let _ = match kind {
                0 => instance.undo(assistant()),
                1 => instance.redo(assistant()),
                2 => instance.revert((knob * instance.status().point as f32) as u64, assistant()),
                _ => instance.apply(edit(&[(param, param.from_knob(knob))])),
            };
        }
        let end = instance.patch();
        let undone = std::iter::from_fn(|| instance.undo(assistant()).ok()).count();
        prop_assert_eq!(instance.patch(), Patch::default());
        (0..undone).for_each(|_| drop(instance.redo(assistant()).unwrap()));
        prop_assert_eq!(instance.patch(), end);
    }
}
