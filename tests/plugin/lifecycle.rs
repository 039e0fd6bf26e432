//! Instances coming and going, and surroundings that fail.

use crate::hosts::{Host, Input, RATE_HZ, Rack, Vst3, isolated, resources, set_environment};
use moondust_engine::Param::FilterCutoff;
use moondust_instance::{Author, Directory, Edit};
use moondust_presets::Folders;
use moondust_test_rig::{Client, Home, PATIENCE, json, peak, wait_until};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

in_both_formats!(
    many_instances_removed_under_traffic_leave_nothing,
    each_of_32_instances_is_edited_alone,
    it_plays_and_saves_with_no_usable_home,
);

/// Wine takes far longer to load a library.
const LIVES: usize = if cfg!(windows) { 60 } else { 1000 };

/// A joined thread can stay listed for a moment, both now and when `earlier` was counted.
#[track_caller]
pub fn assert_resources_return_to(earlier: [usize; 2]) {
    let has_returned = || resources().into_iter().zip(earlier).all(|(now, earlier)| now <= earlier);
    let deadline = std::time::Instant::now() + PATIENCE / 4;
    wait_until("threads and files to go", || has_returned() || std::time::Instant::now() > deadline);
    assert!(has_returned(), "threads and open files went from {earlier:?} to {:?}", resources());
}

fn cutoff_edit(cutoff_hz: f32) -> Edit {
    let author = Author::Assistant("traffic".into());
    Edit { values: vec![(FilterCutoff, cutoff_hz)], author, note: String::new(), save: false }
}

/// Stops the traffic even if the test fails.
struct StopOnDrop<'a>(&'a AtomicBool);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, SeqCst);
    }
}

fn many_instances_removed_under_traffic_leave_nothing<H: Host>(home: &Home) {
    let folders = Folders::under(home.path());
    // Built with the whole workspace, tokio opens one pair of files for good, in the plugin and in this client.
    let first = H::load();
    wait_until("the first instance", || {
        Directory::new(&folders).connections().iter().any(|connection| connection.apply(cutoff_edit(99.0)).is_ok())
    });
    drop(first);
    let before = resources();
    let (stop, applied) = (AtomicBool::new(false), AtomicUsize::new(0));
    std::thread::scope(|scope| {
        let _stop = StopOnDrop(&stop);
        scope.spawn(|| {
            let directory = Directory::new(&folders);
            for cutoff_hz in (100..9000).cycle().take_while(|_| !stop.load(SeqCst)) {
                let edit = |connection: &moondust_instance::Connection| {
                    connection.apply(cutoff_edit(cutoff_hz as f32)).is_ok()
                };
                applied.fetch_add(directory.connections().into_iter().filter(edit).count(), SeqCst);
                std::thread::sleep(std::time::Duration::from_micros(200));
            }
        });
        scope.spawn(|| {
            let mut assistant = Client::start(home);
            while !stop.load(SeqCst) {
                assistant.call("get_status", json!({}));
                std::thread::sleep(std::time::Duration::from_millis(10));
            }
        });
        // Some lives overlap, and now and then the last instance goes and the library is unloaded.
        let mut previous = None;
        for cycle in 0..LIVES {
            let mut host = H::load();
            if cycle % 10 == 0 {
                let player = host.activate(RATE_HZ.into(), 64);
                let edits = applied.load(SeqCst);
                wait_until("edits to land", || applied.load(SeqCst) > edits + 2);
                host.idle();
                host.deactivate(player);
            }
            drop(std::mem::replace(&mut previous, (cycle % 3 != 0).then_some(host)));
        }
    });
    eprintln!("{}: {} edits landed in {LIVES} lives", H::FORMAT, applied.load(SeqCst));
    assert_resources_return_to(before);
    assert_eq!(std::fs::read_dir(folders.sockets()).unwrap().count(), 0, "sockets were left");
}

fn each_of_32_instances_is_edited_alone<H: Host>(home: &Home) {
    let directory = Directory::new(&Folders::under(home.path()));
    let mut racks: Vec<(Rack<H>, String)> = Vec::new();
    for _ in 0..32 {
        let rack = Rack::inactive();
        let mut ids = directory.connections().into_iter().map(|connection| connection.id().to_owned());
        let id = ids.find(|id| racks.iter().all(|(_, known)| known != id)).expect("a new socket");
        racks.push((rack, id));
    }
    let cutoff_hz = |index: usize| 4000.0 + 10.0 * index as f32;
    let mut assistant = Client::start(home);
    for (index, (_, id)) in racks.iter().enumerate() {
        assistant.ok("adjust_current_sound", json!({"instance": id, "changes": {"filterCutoff": cutoff_hz(index)}}));
    }
    for (index, (rack, _)) in racks.iter_mut().enumerate() {
        assert_eq!((rack.hear(1).len(), rack.value(FilterCutoff)), (3, cutoff_hz(index)));
    }
}

fn it_plays_and_saves_with_no_usable_home<H: Host>(home: &Home) {
    // Not even root can make a folder under a file.
    std::fs::write(home.file("file"), "").unwrap();
    set_environment("MOONDUST_HOME", home.path().join("file/home"));
    let mut rack = Rack::<H>::with(&[(FilterCutoff, 900.0)]);
    assert!(peak(&rack.play(&[Input::On(57)], 0.2)) > 0.01);
    let mut reopened = Rack::<H>::inactive();
    assert!(reopened.host.restore(&rack.host.save()));
    assert_eq!(reopened.value(FilterCutoff), 900.0);
}

#[test]
fn a_vst3_that_is_terminated_and_initialised_again_is_reached_and_follows_its_file() {
    isolated(|home| {
        home.write_preset("Mine", &[("filterCutoff", 1000.0)]);
        let (mut rack, mut assistant) = (Rack::<Vst3>::inactive(), Client::start(home));
        assistant.ok("load_preset", json!({"preset": "Mine"}));
        for cutoff_hz in [500.0, 700.0] {
            rack.host.terminate_and_initialise();
            rack.host.take_heard();
            rack.edit_cutoff(&mut assistant, cutoff_hz);
            assert_eq!(rack.value(FilterCutoff), cutoff_hz);
            home.write_preset("Mine", &[("filterCutoff", 90.0)]);
            wait_until("the file to be followed", || rack.value(FilterCutoff) == 90.0);
        }
    });
}
