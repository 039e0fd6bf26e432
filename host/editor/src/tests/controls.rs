use std::sync::{Arc, Mutex};

use egui::{Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, TouchPhase, vec2};
use egui_kittest::kittest::Queryable;
use moondust_engine::{Kind, Param, Param::*, Patch};
use moondust_instance::{Author, Edit, Notice, Subscription};

use super::EditorRig;
use crate::pages::Page;

/// What a host would be told, in order.
fn host_log(rig: &EditorRig) -> (Arc<Mutex<Vec<String>>>, Subscription) {
    let log = Arc::new(Mutex::new(Vec::new()));
    let heard = log.clone();
    let subscription = rig.instance.subscribe(move |notice| {
        heard.lock().unwrap().extend(match notice {
            Notice::GestureBegan(param) => Some(format!("begin {}", param.id())),
            Notice::GestureEnded(param) => Some(format!("end {}", param.id())),
            Notice::Values(_) => Some("values".into()),
            _ => None,
        });
    });
    (log, subscription)
}

fn turn_wheel(rig: &mut EditorRig, label: &str, notches: f32) {
    rig.harness.hover_at(rig.rect(label).center());
    rig.harness.event(Event::MouseWheel {
        unit: MouseWheelUnit::Line,
        delta: vec2(0.0, notches),
        phase: TouchPhase::Move,
        source: MouseWheelSource::Wheel,
        modifiers: Modifiers::NONE,
    });
    rig.settle();
}

#[test]
fn every_parameter_can_be_moved_with_the_pointer_on_its_page() {
    let mut rig = EditorRig::new();
    let mut moved = 0;
    for page in Page::SIGNAL.into_iter().chain([Page::Settings]) {
        rig.go_to(page);
        for param in Param::ALL.into_iter().filter(|&param| Page::of(param).unwrap_or(Page::Voice) == page) {
            let before = rig.instance.patch();
            match param.kind() {
                Kind::Switch => rig.click(param.name()),
                Kind::Number { max, .. } => {
                    rig.drag(param.name(), vec2(0.0, if before[param] < max { -40.0 } else { 40.0 }))
                }
                Kind::Choice(labels) => {
                    let other = labels[(before.choice(param) + 1) % labels.len()];
                    if rig.harness.query_by_label(param.name()).is_some() {
                        rig.click(param.name());
                        rig.choose(other);
                    } else {
                        rig.click(&format!("{}: {other}", param.name()));
                    }
                }
            }
            assert_eq!(before.differences(&rig.instance.patch()).collect::<Vec<_>>(), [param]);
            moved += 1;
        }
    }
    assert_eq!(moved, Param::COUNT);
}

#[test]
fn a_drag_is_one_balanced_gesture_and_one_undo_step() {
    let mut rig = EditorRig::new();
    let (log, _subscription) = host_log(&rig);
    rig.drag("Filter Cutoff", vec2(0.0, 80.0));
    assert_eq!(
        *log.lock().unwrap(),
        ["begin filterCutoff", "values", "values", "values", "values", "end filterCutoff"]
    );
    let expected = FilterCutoff.from_knob(FilterCutoff.to_knob(8000.0) - 0.4);
    assert!((rig.value(FilterCutoff) - expected).abs() <= 1.0);

    rig.click("Undo");
    assert_eq!((rig.instance.patch(), rig.instance.next_undo()), (Patch::default(), None));
    rig.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert!((rig.value(FilterCutoff) - expected).abs() <= 1.0);
}

#[test]
fn closing_the_window_during_a_drag_ends_its_gesture() {
    let mut rig = EditorRig::new();
    let (log, _subscription) = host_log(&rig);
    rig.grab("Filter Cutoff", vec2(0.0, 80.0));
    assert_eq!(log.lock().unwrap().last().unwrap(), "values");
    rig.reopen();
    assert_eq!(log.lock().unwrap().last().unwrap(), "end filterCutoff");
}

#[test]
fn shift_drags_finely_and_a_double_click_resets() {
    let mut rig = EditorRig::new();
    rig.harness.event(Event::ModifiersChanged(Modifiers::SHIFT));
    rig.drag("Filter Resonance", vec2(0.0, -100.0));
    assert!((rig.value(FilterResonance) - 0.35).abs() < 1e-3, "{}", rig.value(FilterResonance));

    rig.pass(1.0);
    let knob = rig.rect("Filter Resonance").center();
    rig.harness.hover_at(knob);
    [true, false, true, false].into_iter().for_each(|pressed| rig.press(knob, PointerButton::Primary, pressed));
    rig.settle();
    assert_eq!(rig.instance.patch(), Patch::default());
}

#[test]
fn a_run_of_the_wheel_is_one_step() {
    let mut rig = EditorRig::new();
    (0..3).for_each(|_| turn_wheel(&mut rig, Osc1CoarseTune.name(), 1.0));
    rig.pass(1.0);
    assert_eq!((rig.value(Osc1CoarseTune), rig.instance.steps(9).len()), (3.0, 1));
}

#[test]
fn values_are_typed_in_real_units_and_nonsense_is_explained() {
    let mut rig = EditorRig::new();
    rig.click("Type Filter Cutoff");
    assert_eq!(rig.harness.state().wanted_keys(), None);
    rig.enter("1.2 kHz");
    assert_eq!(rig.value(FilterCutoff), 1200.0);

    rig.click("Type Filter Cutoff");
    rig.enter("loud");
    assert!(rig.shows("Filter Cutoff cannot be \"loud\""));
    rig.click("Type Filter Cutoff");
    rig.write("50");
    rig.key(Modifiers::NONE, Key::Escape);
    assert_eq!(rig.value(FilterCutoff), 1200.0);

    rig.go_to(Page::Motion);
    rig.click(&format!("Type {}", Lfo1Rate.name()));
    rig.enter("1/8");
    assert_eq!(rig.instance.patch().show_brief(Lfo1Rate, rig.value(Lfo1Rate)), "1/8");
}

#[test]
fn a_typed_value_is_taken_wherever_the_next_click_lands() {
    let mut rig = EditorRig::new();
    for (hz, next) in [(500.0, format!("Type {}", Osc1Level.name())), (700.0, "Motion page".into())] {
        rig.click("Type Filter Cutoff");
        rig.write(&format!("{hz} Hz"));
        rig.click(&next);
        assert_eq!(rig.value(FilterCutoff), hz, "{next}");
    }
}

#[test]
fn a_field_left_as_it_opened_keeps_a_newer_value() {
    let mut rig = EditorRig::new();
    rig.click("Type Filter Cutoff");
    rig.instance.apply(Edit::new(Author::Assistant("Claude".into()), [(FilterCutoff, 900.0)])).unwrap();
    rig.key(Modifiers::NONE, Key::Enter);
    assert_eq!(rig.value(FilterCutoff), 900.0);
}

#[test]
fn the_keyboard_alone_reaches_turns_types_and_resets_a_knob() {
    let mut rig = EditorRig::new();
    assert_eq!(rig.harness.state().wanted_keys(), Some(vec![Key::Tab]));
    let reached = (0..40).any(|_| {
        rig.key(Modifiers::NONE, Key::Tab);
        rig.harness.get_by_label(Osc1CoarseTune.name()).is_focused()
    });
    assert!(reached);
    let wanted = rig.harness.state().wanted_keys().unwrap();
    assert!(wanted.contains(&Key::ArrowUp) && !wanted.contains(&Key::Space));

    rig.key(Modifiers::NONE, Key::ArrowUp);
    rig.key(Modifiers::NONE, Key::ArrowRight);
    assert_eq!(rig.value(Osc1CoarseTune), 2.0);
    rig.key(Modifiers::NONE, Key::Enter);
    rig.enter("-7");
    assert_eq!(rig.value(Osc1CoarseTune), -7.0);
    rig.key(Modifiers::NONE, Key::Delete);
    assert_eq!(rig.value(Osc1CoarseTune), 0.0);
}

#[test]
fn a_screen_reader_hears_real_units_and_can_set_a_value() {
    let mut rig = EditorRig::new();
    rig.harness.get_by_label("Filter Cutoff").set_value_accesskit(440.0);
    rig.settle();
    assert_eq!(rig.harness.get_by_label("Filter Cutoff").value().unwrap(), "440 Hz");
}

#[test]
fn a_tooltip_gives_the_meaning_and_why_a_control_is_dimmed() {
    let mut rig = EditorRig::new();
    rig.harness.hover_at(rig.rect(SubOscLevel.name()).center());
    rig.wait_for(SubOscLevel.meaning());
    assert!(rig.shows(&format!("no effect until {} is on", SubOscOn.name())));
}

#[test]
fn handles_follow_the_pointer_and_move_two_values_in_one_step() {
    let mut rig = EditorRig::new();
    for (page, handle, params) in [
        (Page::Voice, "Amp decay handle", [EnvDecay, EnvSustain]),
        (Page::Voice, "Filter Cutoff handle", [FilterCutoff, FilterResonance]),
        (Page::Output, "EQ band 3 handle", [FinalEqB3Freq, FinalEqB3Gain]),
    ] {
        rig.go_to(page);
        let target = rig.rect(handle).center() + vec2(-16.0, -12.0);
        rig.drag(handle, vec2(-16.0, -12.0));
        assert!(rig.rect(handle).center().distance(target) < 2.0, "{handle}");
        let mut moved: Vec<_> = rig.instance.next_undo().unwrap().changes.iter().map(|change| change.param).collect();
        moved.sort();
        assert_eq!(moved, params);
    }
}

#[test]
fn a_drag_paints_gate_steps() {
    let mut rig = EditorRig::new();
    rig.go_to(Page::Colour);
    let across = rig.rect(TranceGateStep6.name()).center() - rig.rect(TranceGateStep2.name()).center();
    rig.drag(TranceGateStep2.name(), across);
    let steps = [TranceGateStep2, TranceGateStep3, TranceGateStep4, TranceGateStep6, TranceGateStep8];
    assert_eq!(steps.map(|step| rig.value(step)), [1.0, 1.0, 1.0, 1.0, 0.0]);
    assert_eq!(rig.instance.steps(9).len(), 1);
}

#[test]
fn a_and_b_keep_their_sounds_through_undo_and_reopening() {
    let mut rig = EditorRig::new();
    rig.click("Compare: B");
    rig.click(SubOscOn.name());
    rig.click("Compare: A");
    assert_eq!(rig.value(SubOscOn), 0.0);
    rig.click("Undo");
    assert_eq!(rig.value(SubOscOn), 1.0);
    rig.reopen();
    rig.click("Compare: A");
    assert_eq!(rig.value(SubOscOn), 0.0);
    rig.click("Copy to B");
    rig.click("Compare: B");
    assert_eq!(rig.value(SubOscOn), 0.0);
}
