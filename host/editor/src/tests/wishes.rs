use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use moondust_engine::{Param::*, Patch};
use moondust_instance::Author;
use moondust_listen::Audition;

use super::EditorRig;

fn centroid_hz(patch: &Patch) -> f32 {
    moondust_test_rig::centroid_hz(&Audition::suiting(patch, "", 120.0).render(patch).unwrap().left, 48_000.0)
}

impl EditorRig {
    pub(super) fn load_lead(&mut self) -> Patch {
        let loaded = self.instance.load("Comet Lead", Author::Editor).unwrap().after;
        self.settle();
        loaded
    }

    fn wish(&mut self, words: &str) {
        self.click("Wish");
        self.enter(words);
        self.wait_until(words, |rig| !rig.shows("Trying it"));
        self.settle();
    }

    fn typed_wish(&self) -> String {
        self.harness.get_by_label("Wish").value().unwrap_or_default()
    }
}

#[test]
fn a_word_shapes_the_sound_as_one_step() {
    let mut rig = EditorRig::new();
    let loaded = rig.load_lead();
    rig.click("Darker");
    rig.wait_for("Undo this edit: Darker");
    assert!(centroid_hz(&rig.instance.patch()) < 0.9 * centroid_hz(&loaded));
    rig.click("Undo");
    assert_eq!(rig.instance.patch(), loaded);
}

#[test]
fn a_word_with_no_room_says_so_and_changes_nothing() {
    let mut rig = EditorRig::new();
    rig.click("Drier");
    rig.wait_for("Dismiss");
    assert_eq!(rig.instance.next_undo(), None);
}

#[test]
fn a_typed_phrase_is_one_step_and_a_bit_more_goes_on_from_it() {
    let mut rig = EditorRig::new();
    let loaded = rig.load_lead();
    rig.wish("darker, with chorus");
    let once = rig.instance.patch();
    assert!(centroid_hz(&once) < 0.9 * centroid_hz(&loaded) && once.is_on(ChorusEnabled));
    assert!(rig.typed_wish().is_empty() && rig.shows("Brighter"));
    rig.click("Undo");
    assert_eq!(rig.instance.patch(), loaded);

    rig.wish("darker");
    let once = rig.instance.patch();
    rig.wish("a bit more");
    assert!(centroid_hz(&rig.instance.patch()) < centroid_hz(&once));
}

#[test]
fn a_refusal_shows_in_place_and_keeps_what_was_typed() {
    let mut rig = EditorRig::new();
    rig.wish("more flibbertigibbet");
    let refusal = rig.harness.query_all_by_label_contains("flibbertigibbet").next().unwrap().rect();
    assert!(rig.rect("Wish").expand2(egui::vec2(0.0, 100.0)).contains(refusal.left_top()));
    assert_eq!((rig.typed_wish().as_str(), rig.instance.next_undo()), ("more flibbertigibbet", None));
    rig.write("s");
    assert!(rig.typed_wish().ends_with("gibbets") && !rig.shows("Back to the words"), "typing goes on");
    rig.click("Clear the wish");

    rig.wish("darker and drier");
    assert!(rig.shows("No room for") && rig.instance.next_undo().is_some(), "the part that was left out is named");
}

#[test]
fn a_completion_is_taken_by_a_click_or_by_the_arrows_and_escape_drops_the_wish() {
    let mut rig = EditorRig::new();
    rig.load_lead();
    rig.click("Wish");
    rig.write("dark");
    rig.key(Modifiers::NONE, Key::Escape);
    assert!(rig.typed_wish().is_empty() && rig.shows("Brighter"));

    rig.click("Wish");
    rig.write("darke");
    rig.click("Wish for darker");
    rig.wait_for("Undo this edit: Darker");
    rig.click("Wish");
    rig.write("longe");
    rig.key(Modifiers::NONE, Key::ArrowDown);
    rig.key(Modifiers::NONE, Key::Enter);
    rig.wait_for("Undo this edit: Longer");
}

#[test]
fn a_word_is_put_on_a_macro_or_the_wheel_in_one_step() {
    let mut rig = EditorRig::new();
    rig.click("Put it on");
    rig.choose("On macro 2");
    rig.click("Darker");
    rig.wait_for("Undo this edit: Darker");
    let at_rest = rig.instance.patch();
    assert!(centroid_hz(&at_rest.clone().with(Macro2, 100.0)) < 0.9 * centroid_hz(&at_rest));
    assert!((centroid_hz(&at_rest) / centroid_hz(&Patch::default()) - 1.0).abs() < 0.01);
    assert_eq!(rig.instance.macro_names()[1], "Darker");
    assert_eq!(rig.harness.get_by_label("Put it on").value().unwrap(), "Right away");
    rig.click("Undo");
    assert_eq!((rig.instance.patch(), rig.instance.macro_names()), Default::default());

    rig.wish("darker on the wheel");
    assert!(rig.routes().iter().any(|route| route.starts_with("Wheel -> ")), "{:?}", rig.routes());
}

#[test]
fn the_box_takes_a_goal() {
    let mut rig = EditorRig::new();
    rig.wish("centroid by -1 oct");
    let octaves = (centroid_hz(&rig.instance.patch()) / centroid_hz(&Patch::default())).log2();
    assert!(octaves < -0.4 && rig.typed_wish().is_empty(), "{octaves}");
}
