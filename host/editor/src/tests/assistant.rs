use egui::{Shape, vec2};
use egui_kittest::kittest::Queryable;
use moondust_engine::{Param, Param::*};
use moondust_instance::{Author, Edit, Error};

use super::EditorRig;
use crate::pages::Page;
use crate::theme;

fn assist(rig: &mut EditorRig, param: Param, value: f32, note: &str) -> Result<(), Error> {
    let outcome = rig.instance.apply(Edit::new(Author::Assistant("Claude".into()), [(param, value)]).with_note(note));
    rig.settle();
    outcome.map(drop)
}

fn is_lit(rig: &EditorRig, param: Param) -> bool {
    let control = rig.rect(param.name());
    rig.shapes().any(|shape| matches!(shape, Shape::Rect(ring) if ring.stroke.color == theme::ASSISTANT && control.contains(ring.rect.center())))
}

#[test]
fn an_outside_edit_appears_with_its_note_and_lights_its_control_for_a_while() {
    let mut rig = EditorRig::new();
    assist(&mut rig, FilterCutoff, 260.0, "Darker, as you asked").unwrap();
    assert_eq!(rig.harness.get_by_label("Filter Cutoff").value().unwrap(), "260 Hz");
    assert!(rig.shows("Darker, as you asked") && rig.shows("Preset: Init, unsaved"));
    assert!(is_lit(&rig, FilterCutoff) && !is_lit(&rig, FilterResonance));
    rig.pass(10.0);
    assert!(!is_lit(&rig, FilterCutoff));
}

#[test]
fn any_edit_of_the_feed_can_be_undone_alone() {
    let mut rig = EditorRig::new();
    assist(&mut rig, FilterCutoff, 260.0, "darker").unwrap();
    assist(&mut rig, EnvAttack, 1.0, "slower").unwrap();
    rig.click("Undo this edit: darker");
    assert_eq!((rig.value(FilterCutoff), rig.value(EnvAttack)), (8000.0, 1.0));
    assert!(rig.shows("undone"));
}

#[test]
fn the_switch_refuses_the_assistant_and_not_the_musician() {
    let mut rig = EditorRig::new();
    rig.click("Refuse outside edits");
    assert!(matches!(assist(&mut rig, FilterCutoff, 260.0, ""), Err(Error::Refused(_))));
    rig.drag("Filter Cutoff", vec2(0.0, -20.0));
    assert!(rig.value(FilterCutoff) > 8000.0);
    rig.click("Refuse outside edits");
    assist(&mut rig, FilterCutoff, 260.0, "").unwrap();
}

#[test]
fn the_instance_can_be_named() {
    let mut rig = EditorRig::new();
    rig.go_to(Page::Settings);
    rig.click("Instance name");
    rig.enter("verse bass");
    assert_eq!(rig.instance.options().name, "verse bass");
}
