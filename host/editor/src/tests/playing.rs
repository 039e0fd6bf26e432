use std::sync::{Arc, Mutex};

use egui::{Event, Key, Modifiers, PointerButton, Vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use moondust_engine::Param::*;
use moondust_instance::{AudioSide, Author, Edit};
use moondust_test_rig::peak;

use super::EditorRig;
use crate::pages::Page;
use crate::{DeviceChoice, DeviceChoices, DeviceStatus, Devices};

/// A tenth of a second. Returns its peak.
pub fn run_audio(audio: &mut AudioSide) -> f32 {
    let (mut left, mut right) = ([0.0; 4800], [0.0; 4800]);
    audio.process(&mut left, &mut right, []);
    peak(&left)
}

/// A computer whose sound card is unplugged, and which notes what is chosen.
#[derive(Default)]
pub struct Unplugged(Arc<Mutex<Vec<DeviceChoice>>>);

impl Devices for Unplugged {
    fn status(&self) -> DeviceStatus {
        let audio = Err("the sound card is unplugged".into());
        DeviceStatus { audio, output: None, buffer_frames: None, midi_inputs: vec![("Keystep".into(), true)] }
    }

    fn choices(&mut self) -> DeviceChoices {
        DeviceChoices { outputs: vec!["Headphones".into()], buffer_frames: vec![128] }
    }

    fn choose(&mut self, choice: DeviceChoice) -> Result<(), String> {
        self.0.lock().unwrap().push(choice);
        Err("that device is busy".into())
    }
}

#[test]
fn the_keys_play_panic_silences_and_closing_lifts_them() {
    let mut rig = EditorRig::new();
    let mut audio = rig.instance.audio_side(48_000.0);
    rig.drag("Keyboard", Vec2::ZERO);
    rig.grab("Keyboard", Vec2::ZERO);
    assert!(run_audio(&mut audio) > 0.1);
    assert_eq!(rig.instance.held_keys().count_ones(), 1);
    rig.reopen();
    run_audio(&mut audio);
    assert_eq!((rig.instance.held_keys(), rig.instance.sounding_voices() > 0), (0, true));

    rig.instance.send(moondust_engine::Event::NoteOn { channel: 0, key: 60, velocity: 1.0 });
    run_audio(&mut audio);
    rig.click("Panic");
    run_audio(&mut audio);
    assert_eq!(run_audio(&mut audio), 0.0);
}

#[test]
fn typed_keys_play_in_the_app_alone_and_never_stick() {
    let held_after = |rig: &mut EditorRig, audio: &mut AudioSide, act: fn(&EditorRig)| {
        act(rig);
        rig.settle();
        run_audio(audio);
        rig.instance.held_keys()
    };
    let mut plugin = EditorRig::new();
    let mut audio = plugin.instance.audio_side(48_000.0);
    assert_eq!(held_after(&mut plugin, &mut audio, |rig| rig.harness.key_down(Key::A)), 0);

    let mut app = EditorRig::with(Some(Box::new(Unplugged::default())));
    let mut audio = app.instance.audio_side(48_000.0);
    assert_eq!(held_after(&mut app, &mut audio, |rig| rig.harness.key_down(Key::A)), 1 << 48);
    app.key(Modifiers::NONE, Key::X);
    assert_eq!(held_after(&mut app, &mut audio, |rig| rig.harness.key_down(Key::W)), 1 << 48 | 1 << 61);
    assert_eq!(held_after(&mut app, &mut audio, |rig| rig.harness.key_up(Key::A)), 1 << 61);
    assert_eq!(held_after(&mut app, &mut audio, |rig| rig.harness.event(Event::WindowFocused(false))), 0);
}

#[test]
fn the_clip_light_stays_on_until_it_is_clicked() {
    let mut rig = EditorRig::new();
    let is_lit =
        |rig: &EditorRig| rig.harness.get_by_label("Clip light").accesskit_node().toggled() == Some(true.into());
    let mut audio = rig.instance.audio_side(48_000.0);
    rig.grab("Keyboard", Vec2::ZERO);
    assert!(run_audio(&mut audio) < 1.0);
    rig.settle();
    assert!(!is_lit(&rig));

    rig.instance.apply(Edit::new(Author::Editor, [(MasterVolume, 2.0)])).unwrap();
    assert!(run_audio(&mut audio) > 1.0);
    rig.press(rig.rect("Keyboard").center(), PointerButton::Primary, false);
    rig.settle();
    while run_audio(&mut audio) > 0.0 {}
    rig.pass(5.0);
    assert!(is_lit(&rig));
    rig.click("Clip light");
    assert!(!is_lit(&rig));
}

#[test]
fn a_controller_is_learned_from_a_right_click_and_forgotten_in_the_settings() {
    let mut rig = EditorRig::new();
    let mut audio = rig.instance.audio_side(48_000.0);
    rig.click_at(rig.rect("Filter Cutoff").center(), PointerButton::Secondary);
    rig.click("MIDI learn");
    assert!(rig.shows("Move a MIDI controller for Filter Cutoff"));
    rig.instance.send(moondust_engine::Event::Controller { channel: 0, number: 21, value: 0 });
    run_audio(&mut audio);
    assert_eq!((rig.instance.controller_of(FilterCutoff), rig.value(FilterCutoff)), (Some(21), 20.0));
    rig.go_to(Page::Settings);
    rig.click("Forget CC 21");
    assert_eq!(rig.instance.controller_of(FilterCutoff), None);
}

#[test]
fn devices_are_chosen_and_their_troubles_are_told() {
    let devices = Unplugged::default();
    let chosen = devices.0.clone();
    let mut rig = EditorRig::with(Some(Box::new(devices)));
    assert!(rig.shows("the sound card is unplugged"));
    rig.go_to(Page::Settings);
    rig.click("Audio output");
    rig.click("Headphones");
    assert!(rig.shows("That device is busy."));
    rig.click("Keystep");
    let unheard = DeviceChoice::MidiInput { name: "Keystep".into(), listen: false };
    assert_eq!(*chosen.lock().unwrap(), [DeviceChoice::Output(Some("Headphones".into())), unheard]);
}
