use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;
use moondust_engine::{Param::*, Patch};
use moondust_instance::{Author, Candidate, Candidates, Edit};

use super::EditorRig;

const SLIDER: &str = "Morph from A to B";

fn offer_cutoffs(rig: &mut EditorRig, count: u16) {
    let candidate =
        |hz: u16| Candidate::new(Patch::default().with(FilterCutoff, hz.into()), format!("at {hz}"), "darker");
    let offer =
        Candidates::new("darker", Patch::default(), (1..=count).map(|number| candidate(100 * number)).collect());
    rig.instance.offer_candidates(Some(offer), Author::Assistant("Claude".into())).unwrap();
    rig.settle();
}

#[test]
fn the_assistants_candidates_are_tried_and_one_is_kept_as_one_step() {
    let mut rig = EditorRig::new();
    offer_cutoffs(&mut rig, 8);
    for (label, cutoff_hz) in
        [("1: At 100", 100.0), ("0: As it was", 8000.0), ("8: At 800", 800.0), ("3: At 300", 300.0)]
    {
        rig.click(&format!("Candidate {label}"));
        assert_eq!(rig.value(FilterCutoff), cutoff_hz);
    }
    assert!(rig.rect("Candidate 8: At 800").bottom() < rig.rect("Keep none").top());
    rig.click("Keep what is playing");
    assert!(rig.shows("Brighter") && rig.value(FilterCutoff) == 300.0);
    rig.click("Undo");
    assert_eq!((rig.instance.patch(), rig.instance.next_undo()), (Patch::default(), None));

    offer_cutoffs(&mut rig, 2);
    rig.click("Candidate 2: At 200");
    rig.click("Keep none");
    assert_eq!(
        (rig.instance.patch(), rig.instance.next_undo(), rig.instance.candidates()),
        (Patch::default(), None, None)
    );
}

#[test]
fn vary_offers_other_sounds_each_time_and_ways_to_meet_a_typed_wish() {
    let mut rig = EditorRig::new();
    let loaded = rig.load_lead();
    let vary = |rig: &mut EditorRig| {
        let earlier = rig.instance.candidates();
        rig.click("Vary");
        rig.wait_until("new candidates", |rig| rig.instance.candidates() != earlier && rig.shows("Candidate 1"));
        rig.instance.candidates().unwrap()
    };
    assert_ne!(vary(&mut rig).list, vary(&mut rig).list);
    rig.click("Wish");
    rig.write("darker");
    let ways = vary(&mut rig);
    assert!(ways.title.to_lowercase().contains("darker") && rig.instance.patch() == loaded);
    rig.click_at(rig.harness.get_by_label_contains("Candidate 1").rect().center(), egui::PointerButton::Primary);
    assert_eq!(rig.instance.patch(), ways.list[0].patch);
}

#[test]
fn the_slider_morphs_in_one_step_and_leaves_both_sides_whole() {
    let mut rig = EditorRig::new();
    rig.click("Compare: B");
    rig.instance.apply(Edit::new(Author::Editor, [(FilterCutoff, 500.0), (EnvAttack, 0.5)])).unwrap();
    let (a, b) = (Patch::default(), rig.instance.patch());
    rig.settle();

    rig.click(SLIDER);
    rig.wait_until("the middle", |rig| rig.instance.patch() != b);
    let middle = rig.instance.patch();
    assert!((900.0..5000.0).contains(&middle[FilterCutoff]), "{}", middle[FilterCutoff]);
    rig.drag(SLIDER, vec2(-200.0, 0.0));
    assert_eq!(rig.instance.patch(), a);
    rig.click("Undo");
    assert_eq!(rig.instance.patch(), middle);
    rig.harness.get_by_label(SLIDER).focus();
    rig.settle();
    rig.key(Modifiers::NONE, Key::ArrowRight);
    assert!((500.0..middle[FilterCutoff]).contains(&rig.value(FilterCutoff)));

    rig.click("Compare: B");
    assert_eq!(rig.instance.patch(), b);
    rig.click(SLIDER);
    for (side, sound) in [("A", a), ("B", b)] {
        rig.click(&format!("Compare: {side}"));
        assert_eq!(rig.instance.patch(), sound, "{side}");
    }
}
