use std::time::Duration;

use egui::accesskit::Role;
use egui::{Rect, Shape, ViewportId};
use egui_kittest::kittest::{NodeT, Queryable};
use moondust_engine::{Event, Kind, Param};
use moondust_instance::{Author, Edit};

use super::EditorRig;
use super::playing::{Unplugged, run_audio};
use crate::pages::Page;
use crate::scaling::BASE_SIZE;

impl EditorRig {
    fn wants_a_frame(&self) -> bool {
        self.harness.output().viewport_output[&ViewportId::ROOT].repaint_delay < Duration::MAX
    }

    #[track_caller]
    fn wait_until_idle(&mut self) {
        let is_idle = (0..200).any(|_| {
            self.harness.step();
            !self.wants_a_frame()
        });
        assert!(is_idle, "it keeps repainting for {:?}", self.harness.ctx.repaint_causes());
    }
}

#[test]
fn an_idle_editor_asks_for_no_frame_until_something_happens() {
    let mut rig = EditorRig::new();
    let mut audio = rig.instance.audio_side(48_000.0);
    for page in Page::SIGNAL.into_iter().chain([Page::Presets, Page::Settings]) {
        rig.go_to(page);
        run_audio(&mut audio);
        rig.wait_until_idle();
    }

    rig.instance.apply(Edit::new(Author::Assistant("Claude".into()), [(Param::FilterCutoff, 900.0)])).unwrap();
    assert!(rig.harness.ctx.has_requested_repaint());
    rig.settle();
    rig.pass(10.0);
    rig.wait_until_idle();

    rig.instance.send(Event::NoteOn { channel: 0, key: 60, velocity: 1.0 });
    for _ in 0..10 {
        run_audio(&mut audio);
        rig.settle();
        assert!(rig.wants_a_frame());
    }
    rig.instance.panic();
    while !audio.is_idle() || run_audio(&mut audio) > 0.0 {
        run_audio(&mut audio);
    }
    rig.wait_until_idle();
}

#[test]
fn controls_stay_apart_and_inside_the_window_and_no_text_is_cut_at_any_value() {
    let mut rig = EditorRig::with(Some(Box::new(Unplugged::default())));
    let mut cut_short = std::collections::BTreeSet::new();
    let window = Rect::from_min_size(egui::Pos2::ZERO, BASE_SIZE);
    for page in Page::SIGNAL.into_iter().chain([Page::Settings]) {
        rig.go_to(page);
        let is_control = |role| {
            matches!(
                role,
                Role::Slider | Role::Button | Role::CheckBox | Role::RadioButton | Role::ComboBox | Role::Tab
            )
        };
        let nodes = rig.harness.query_all_by(|node| is_control(node.role()));
        let controls: Vec<_> = nodes.map(|node| (node.accesskit_node().label().unwrap(), node.rect())).collect();
        for (index, (name, rect)) in controls.iter().enumerate() {
            assert!(window.contains_rect(*rect), "{name} leaves the window");
            for (other, other_rect) in &controls[..index] {
                assert!(!rect.shrink(0.1).intersects(*other_rect), "{name} overlaps {other}");
            }
        }
        for position in [0.0, 0.13, 0.37, 0.61, 0.88, 1.0] {
            let knobs = Param::ALL.into_iter().filter(|param| param.kind() != Kind::Switch || position > 0.5);
            rig.instance
                .apply(Edit::new(Author::Editor, knobs.map(|param| (param, param.from_knob(position)))))
                .unwrap();
            rig.settle();
            cut_short.extend(rig.shapes().filter_map(|shape| match shape {
                Shape::Text(text) if text.galley.elided => Some(format!("{:?} on {page:?}", text.galley.text())),
                _ => None,
            }));
        }
    }
    assert!(cut_short.is_empty(), "{cut_short:?}");
}

#[test]
fn the_page_is_kept_with_the_saved_state() {
    let mut rig = EditorRig::new();
    rig.go_to(Page::Space);
    let state = rig.instance.state();
    let mut later = EditorRig::new();
    later.instance.restore(&state).unwrap();
    later.settle();
    assert!(later.shows(Param::ReverbWetMix.name()));
}

#[test]
fn every_page_survives_a_window_of_any_shape() {
    let mut rig = EditorRig::new();
    for page in ["keys", "voice", "motion", "routes", "space", "swirl", "colour", "output", "presets", "settings"] {
        rig.instance.set_editor_settings(format!(r#"{{"page": "{page}"}}"#));
        for size in [[1.0, 1.0], crate::MIN_SIZE, [3000.0, 200.0]] {
            rig.harness.set_size(size.into());
            rig.harness.step();
            assert!(rig.rect("Keyboard").width() > 800.0);
        }
    }
}

#[test]
fn damaged_settings_are_named_until_they_are_mended() {
    let mut rig = EditorRig::new();
    std::fs::write(rig.home.file("settings.json"), "{\"version\": 1,}").unwrap();
    rig.wait_for("settings.json");
    std::fs::write(rig.home.file("settings.json"), "{}").unwrap();
    rig.wait_until("the warning to go", |rig| !rig.shows("settings.json"));
}
