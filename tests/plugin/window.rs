//! The editor in a host's window, under Xvfb.

use crate::hosts::{AudioThread, Host, HostEvent, Input, Rack, Screen, Vst3, isolated, resources};
use crate::lifecycle::assert_resources_return_to;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use moondust_editor::Editor;
use moondust_engine::Param::FilterCutoff;
use moondust_instance::{Instance, Role, Setup};
use moondust_presets::Folders;
use moondust_test_rig::{Home, peak, wait_until};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use vst3::Steinberg::VirtualKeyCodes_::{KEY_BACK, KEY_END, KEY_NUMPAD0, KEY_RETURN, KEY_SPACE};

in_both_formats!(
    it_reopens_50_times_while_audio_runs,
    it_reopens_at_the_right_size_at_every_scale,
    the_corner_grip_resizes_the_hosts_window,
    a_drag_is_one_gesture_and_the_space_bar_is_the_hosts,
);

const BASE_SIZE: [u32; 2] = [1200, 740];

/// The middle of a control on the first page at 100 %, found in a second editor that is drawn nowhere.
fn find(home: &Home, name: &str) -> [u32; 2] {
    let editor = Editor::new(Instance::new(Setup::new(Folders::under(home.path()), Role::Embedded)));
    let builder = Harness::builder().with_size(BASE_SIZE.map(|length| length as f32));
    let mut harness = builder.build_ui_state(|ui, editor: &mut Editor| editor.ui(ui), editor);
    harness.run_steps(2);
    let centre = harness.get_by_label(name).rect().center();
    [centre.x as u32, centre.y as u32]
}

/// Opens the editor and waits for it to be drawn. Gives the size that the host was told.
fn open<H: Host>(host: &mut H, screen: &Screen, scale: f64) -> [u32; 2] {
    let size = host.open_window(screen.frame, scale);
    wait_until("the editor to be drawn", || {
        host.idle();
        screen.is_drawn()
    });
    size
}

fn it_reopens_50_times_while_audio_runs<H: Host>(_: &Home) {
    let Some(screen) = Screen::start() else { return };
    let mut rack = Rack::<H>::sine(&[]);
    rack.play(&[Input::On(57)], 0.5);
    let (mut player, song, cutoff) = (rack.player.take().unwrap(), rack.song, rack.id(FilterCutoff));
    let (stop, blocks) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicUsize::new(0)));
    let (should_stop, played) = (stop.clone(), blocks.clone());
    let audio = std::thread::spawn(move || {
        let [mut left, mut right] = [[0.0; 512]; 2];
        while !should_stop.load(SeqCst) {
            let knob = 0.7 + 0.001 * (played.fetch_add(1, SeqCst) % 100) as f64;
            player.process([&mut left, &mut right], &[(0, Input::Knob(cutoff, knob))], song);
            assert!(peak(&left) > 0.01, "the note dropped out");
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        player
    });

    let mut after_first = None;
    for _ in 0..50 {
        assert_eq!(open(&mut rack.host, &screen, 1.0), BASE_SIZE);
        let before = blocks.load(SeqCst);
        wait_until("more audio", || blocks.load(SeqCst) > before || audio.is_finished());
        rack.host.close_window();
        assert_eq!(screen.editor(), None, "the window outlived its closing");
        // The graphics driver keeps a few things from its first use.
        after_first.get_or_insert_with(resources);
    }
    assert_resources_return_to(after_first.unwrap());
    stop.store(true, SeqCst);
    rack.player = Some(audio.join().unwrap());
    assert!(rack.host.take_heard().is_empty(), "looking at the editor is no edit");
}

fn it_reopens_at_the_right_size_at_every_scale<H: Host>(home: &Home) {
    let Some(screen) = Screen::start() else { return };
    let scaled = |size: [u32; 2], scale: f64| size.map(|length| (f64::from(length) * scale).round() as u32);
    let assert_opens_at = |rack: &mut Rack<H>, scale: f64, size: [u32; 2]| {
        assert_eq!(open(&mut rack.host, &screen, scale), scaled(size, scale), "at {scale}");
        assert_eq!(screen.editor_size(), scaled(size, scale), "at {scale}");
    };
    let mut rack = Rack::<H>::new();
    for scale in [1.0, 1.25, 1.25, 1.5, 2.0, 1.0] {
        assert_opens_at(&mut rack, scale, BASE_SIZE);
        rack.host.close_window();
    }

    let chosen = [1500, 924];
    assert_opens_at(&mut rack, 1.25, BASE_SIZE);
    assert_eq!(rack.host.resize_window([10, 10]), scaled(moondust_editor::MIN_SIZE.map(|length| length as u32), 1.25));
    assert_eq!(rack.host.resize_window(scaled(chosen, 1.25)), scaled(chosen, 1.25));
    wait_until("the size to be kept", || {
        rack.host.idle();
        String::from_utf8_lossy(&rack.host.save()).contains("[1500.0,924.0]")
    });
    rack.host.close_window();
    assert_opens_at(&mut rack, 1.25, chosen);
    rack.host.close_window();

    // The project carries the size to another computer.
    let state = rack.host.save();
    drop(rack);
    crate::hosts::set_environment("MOONDUST_HOME", home.path().join("elsewhere"));
    let mut rack = Rack::<H>::new();
    assert!(rack.host.restore(&state));
    assert_opens_at(&mut rack, 1.0, chosen);
    rack.host.close_window();
}

fn the_corner_grip_resizes_the_hosts_window<H: Host>(_: &Home) {
    let Some(screen) = Screen::start() else { return };
    let mut rack = Rack::<H>::inactive();
    let [width, height] = open(&mut rack.host, &screen, 1.0);

    screen.act(&format!("mousemove {} {} mousedown 1", width - 8, height - 8));
    // Small moves first: a press and a leap in one frame would count as a press somewhere else.
    let mut nudges = (2..8).cycle();
    wait_until("the grip to be taken", || {
        screen.act(&format!("mousemove {} {}", width - nudges.next().unwrap(), height - 4));
        rack.host.idle();
        rack.host.requested_size().is_some()
    });
    // Past the largest size, so that the result is exact.
    let (mut x, largest) = (2480, BASE_SIZE.map(|length| 2 * length));
    wait_until("the host to be asked for 200 %", || {
        x ^= 1;
        screen.act(&format!("mousemove {x} 1560"));
        rack.host.idle();
        rack.host.requested_size() == Some(largest) && screen.editor_size() == largest
    });
    screen.act("mouseup 1");
    wait_until("the size to be kept", || String::from_utf8_lossy(&rack.host.save()).contains("[2400.0,1480.0]"));
    rack.host.close_window();

    assert_eq!(open(&mut rack.host, &screen, 1.0), largest);
    assert_eq!(screen.editor_size(), largest);
    rack.host.close_window();
}

fn a_drag_is_one_gesture_and_the_space_bar_is_the_hosts<H: Host>(home: &Home) {
    let Some(screen) = Screen::start() else { return };
    let mut rack = Rack::<H>::inactive();
    open(&mut rack.host, &screen, 1.0);
    let [x, y] = find(home, FilterCutoff.name());

    screen.act(&format!("mousemove {x} {y} mousedown 1"));
    let (mut heard, mut drops) = (Vec::new(), (8..20).cycle());
    wait_until("the knob to turn", || {
        // On the knob all the while, however far the window lags behind.
        screen.act(&format!("mousemove {x} {}", y + drops.next().unwrap()));
        rack.host.idle();
        heard.extend(rack.host.take_heard());
        heard.len() > 3
    });
    screen.act("mouseup 1");
    heard.extend(rack.hear(1));

    let cutoff = rack.id(FilterCutoff);
    let [(_, HostEvent::Begin), moves @ .., (_, HostEvent::End)] = &heard[..] else { panic!("{heard:?}") };
    assert!(moves.iter().all(|(id, call)| *id == cutoff && matches!(call, HostEvent::Knob(_))), "{heard:?}");
    assert_eq!(moves.last().unwrap().1, HostEvent::Knob(rack.host.knob(cutoff)));
    assert!(rack.value(FilterCutoff) < FilterCutoff.default_value());

    screen.act("key Tab key space");
    assert_eq!(screen.next_key_for_the_host(), u32::from(b' '), "Tab is the editor's");
    rack.host.close_window();
}

#[test]
fn a_value_is_typed_with_keys_that_a_vst3_host_delivers_itself() {
    isolated(|home| {
        let Some(screen) = Screen::start() else { return };
        let mut rack = Rack::<Vst3>::inactive();
        open(&mut rack.host, &screen, 1.0);
        assert!(!rack.host.offer_key('\0', KEY_SPACE), "the space bar is the host's");

        let [x, y] = find(home, "Type Filter Cutoff");
        screen.act(&format!("mousemove {x} {y} click 1"));
        wait_until("the field to take keys", || rack.host.offer_key('\0', KEY_END));
        let (erase, zero) = (('\0', KEY_BACK), ('\0', KEY_NUMPAD0));
        let typed = [('3', 0), zero, zero, ('\0', KEY_SPACE), ('H', 0), ('z', 0), ('\r', KEY_RETURN)];
        assert!([erase; 9].into_iter().chain(typed).all(|(character, code)| rack.host.offer_key(character, code)));
        wait_until("the value", || rack.value(FilterCutoff) == 300.0);
        wait_until("the space bar to be the host's again", || !rack.host.offer_key('\0', KEY_SPACE));
        rack.host.close_window();
    });
}
