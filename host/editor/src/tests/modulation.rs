use egui::{Key, Modifiers, PointerButton, Pos2, Shape, vec2};
use moondust_engine::{Event, Param::*, Patch};
use moondust_instance::{Author, Edit};

use super::EditorRig;
use super::playing::run_audio;
use crate::pages::Page;
use crate::theme;

impl EditorRig {
    pub(super) fn routes(&self) -> Vec<String> {
        let patch = self.instance.patch();
        patch.routes().map(|(_, route)| patch.show_route(route)).collect()
    }

    fn add_routes(&mut self, lines: impl IntoIterator<Item = impl AsRef<str>>) {
        let mut routed = self.instance.patch();
        lines.into_iter().for_each(|line| routed.set_route(routed.parse_route(line.as_ref()).unwrap()).unwrap());
        self.instance.apply(Edit::between(Author::Editor, &self.instance.patch(), &routed)).unwrap();
        self.settle();
    }

    /// Drags a source over each of these controls in turn, and drops it on the last.
    fn drag_source(&mut self, source: &str, over: &[&str]) {
        let mut at = self.grab(&format!("Source: {source}"), vec2(0.0, -12.0));
        for label in over {
            self.settle();
            at = self.rect(label).center();
            self.harness.hover_at(at);
            self.settle();
        }
        self.press(at, PointerButton::Primary, false);
        self.settle();
    }

    fn double_click(&mut self, label: &str) {
        self.pass(1.0);
        let at = self.rect(label).center();
        self.harness.hover_at(at);
        [true, false, true, false].into_iter().for_each(|pressed| self.press(at, PointerButton::Primary, pressed));
        self.settle();
    }

    /// The dot that shows where modulation has taken a knob.
    fn live_dot(&self, label: &str) -> Option<Pos2> {
        self.shapes().find_map(|shape| match shape {
            Shape::Circle(dot) if dot.fill == theme::INK && dot.stroke.color == theme::ROUTES => {
                self.rect(label).contains(dot.center).then_some(dot.center)
            }
            _ => None,
        })
    }
}

#[test]
fn a_source_is_dropped_on_a_knob_and_its_ring_is_dragged_and_removed_each_in_one_step() {
    let mut rig = EditorRig::new();
    rig.drag_source("Voice LFO 1", &["Filter Cutoff"]);
    let dropped = rig.routes();
    assert!(matches!(&dropped[..], [line] if line.starts_with("Voice LFO 1 -> filterCutoff")), "{dropped:?}");
    let ring = format!("{} ring", Route1Amount.name());
    rig.drag(&ring, vec2(0.0, 100.0));
    assert!((rig.value(Route1Amount) + 25.0).abs() < 1.0 && rig.value(FilterCutoff) == 8000.0);
    let dragged = rig.routes();
    rig.double_click(&ring);
    assert_eq!(rig.instance.patch(), Patch::default());

    for earlier in [dragged, dropped, Vec::new()] {
        rig.click("Undo");
        assert_eq!(rig.routes(), earlier);
    }
}

#[test]
fn a_source_reaches_other_pages_and_the_pitch_but_no_knob_that_it_cannot_move() {
    let mut rig = EditorRig::new();
    rig.drag_source("Wheel", &[Polyphony.name()]);
    assert_eq!(rig.instance.next_undo(), None);
    rig.drag_source("Mod Env", &["Target: Pitch"]);
    rig.drag_source("Macro 2", &["Space page", HallMix.name()]);
    rig.drag_source("Macro 2", &[HallMix.name()]);
    let routes = rig.routes();
    assert!(
        routes.len() == 2 && routes[0] == "Mod Env -> pitch 12 st" && routes[1].starts_with("Macro 2 -> hallMix"),
        "{routes:?}"
    );
}

#[test]
fn a_seventeenth_route_is_refused_until_one_is_removed_from_the_list() {
    let mut rig = EditorRig::new();
    let sources = ["Velocity", "Key", "Wheel", "Pressure", "Slide", "Bend", "Random", "Mod Env"];
    rig.add_routes(sources.iter().flat_map(|source| ["pan", "amp"].map(|target| format!("{source} -> {target} 10%"))));
    rig.drag_source("LFO 1", &["Filter Cutoff"]);
    assert!(rig.shows("Dismiss") && rig.routes().len() == 16);
    rig.go_to(Page::Routes);
    rig.click("Remove route 5");
    rig.click(Route5Source.name());
    rig.choose("LFO 1");
    rig.click(Route5Target.name());
    rig.choose("Filter");
    rig.choose("Filter Cutoff");
    rig.click(&format!("Type {}", Route5Amount.name()));
    rig.enter("-2 oct");
    assert_eq!(rig.routes()[4], "LFO 1 -> filterCutoff -2 oct");
}

#[test]
fn a_knobs_menu_makes_a_route_without_a_drag() {
    let mut rig = EditorRig::new();
    rig.click_at(rig.rect("Filter Resonance").center(), PointerButton::Secondary);
    rig.choose("Modulate with");
    rig.choose("Pressure");
    assert!(rig.routes()[0].starts_with("Pressure -> filterResonance"));
}

#[test]
fn a_knob_shows_where_a_route_or_a_shared_lfo_has_taken_it_while_a_note_plays() {
    let shared_lfo = [(Lfo1Enabled, 1.0), (Lfo1Depth, 80.0)];
    for (route, values) in [(Some("Voice LFO 1 -> filterCutoff 30%"), &[][..]), (None, &shared_lfo)] {
        let mut rig = EditorRig::new();
        let mut audio = rig.instance.audio_side(48_000.0);
        rig.instance.apply(Edit::new(Author::Editor, values.iter().copied())).unwrap();
        rig.add_routes(route);
        assert_eq!(rig.live_dot("Filter Cutoff"), None);
        rig.instance.send(Event::NoteOn { channel: 0, key: 60, velocity: 1.0 });
        let dots = [(); 3].map(|()| {
            run_audio(&mut audio);
            rig.settle();
            rig.live_dot("Filter Cutoff").unwrap()
        });
        assert!(dots[0] != dots[1] && dots[1] != dots[2], "{dots:?} with {route:?}");
        assert_eq!(rig.live_dot("Filter Resonance"), None);
    }
}

#[test]
fn a_macro_is_on_every_page_and_is_renamed_in_one_step() {
    let mut rig = EditorRig::new();
    rig.double_click("Source: Macro 3");
    rig.enter("Grit");
    rig.double_click("Source: Macro 3");
    rig.write("Dropped");
    rig.key(Modifiers::NONE, Key::Escape);
    for page in Page::SIGNAL.into_iter().chain([Page::Presets, Page::Settings]) {
        rig.go_to(page);
        let is_named = rig.shapes().any(|shape| matches!(shape, Shape::Text(text) if text.galley.text() == "Grit"));
        assert!(is_named && rig.shows(&format!("Type {}", Macro3.name())), "{page:?}");
    }
    rig.click("Undo");
    assert_eq!((rig.instance.macro_names()[2].as_str(), rig.instance.next_undo()), ("", None));
}

#[test]
fn an_assistants_routes_are_listed_as_routes() {
    let mut rig = EditorRig::new();
    rig.add_routes(["Velocity -> pan 10%"]);
    let mut routed = Patch::default();
    routed.set_route(routed.parse_route("Wheel -> filterCutoff -2 oct").unwrap()).unwrap();
    rig.instance.apply(Edit::between(Author::Assistant("Claude".into()), &rig.instance.patch(), &routed)).unwrap();
    rig.settle();
    for line in ["Wheel → Filter Cutoff", "-2 oct", "Velocity → Pan", "removed"] {
        assert!(rig.shapes().any(|shape| matches!(shape, Shape::Text(text) if text.galley.text() == line)), "{line}");
    }
}
