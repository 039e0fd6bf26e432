//! Many instances in one process, as in a DAW.

use moondust_engine::Param;
use moondust_instance::{Author, Instance, InstanceThreads, Role, Setup};
use moondust_presets::Folders;
use moondust_test_rig::{Client, Home, json};

fn started(home: &Home) -> (Instance, InstanceThreads) {
    let instance = Instance::new(Setup::new(Folders::under(home.path()), Role::Plugin));
    instance.load("Lead", Author::Host).unwrap();
    let running = instance.start();
    assert_eq!(instance.status().problems, [""; 0]);
    (instance, running)
}

#[test]
fn thirty_two_instances_of_one_preset_are_addressed_one_by_one() {
    let home = Home::new();
    home.write_preset("Lead", &[]);
    let tracks: Vec<_> = (0..32).map(|_| started(&home)).collect();
    let mut client = Client::start(&home);
    let menu = client.refused("adjust_current_sound", json!({"changes": {"filterCutoff": 50}}));
    assert!(tracks.iter().all(|(instance, _)| menu.contains(instance.id())), "{menu}");

    for (cutoff_hz, (instance, _)) in (100..).zip(&tracks) {
        let arguments = json!({"instance": instance.id(), "changes": {"filterCutoff": cutoff_hz}});
        assert!(client.ok("adjust_current_sound", arguments).contains(instance.id()));
    }
    // Asking each how it is also has it look at the file.
    client.ok("get_status", json!({}));
    let cutoffs = tracks.iter().map(|(instance, _)| instance.value(Param::FilterCutoff) as u32);
    assert_eq!(cutoffs.collect::<Vec<_>>(), Vec::from_iter(100..132));
}

#[cfg(target_os = "linux")]
#[test]
fn a_thousand_instances_come_and_go_under_traffic_and_leave_nothing() {
    moondust_test_rig::in_own_process(start_and_stop_a_thousand_instances);
}

#[cfg(target_os = "linux")]
fn start_and_stop_a_thousand_instances() {
    use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
    use std::time::Duration;

    use moondust_instance::{Directory, Edit};
    use moondust_test_rig::wait_until;

    let home = Home::new();
    home.write_preset("Lead", &[]);
    let folders = Folders::under(home.path());
    let count = |folder: &std::path::Path| std::fs::read_dir(folder).unwrap().count();
    let in_use = || ["/proc/self/task", "/proc/self/fd"].map(|folder| count(folder.as_ref()));
    // Tokio makes a pair of sockets for signals with its first runtime, and keeps them for good.
    drop(started(&home));
    let before = in_use();

    let (done, applied) = (AtomicBool::new(false), AtomicUsize::new(0));
    let traffic = || {
        let directory = Directory::new(&folders);
        for cutoff_hz in (100..900).cycle().take_while(|_| !done.load(Relaxed)) {
            let edit = Edit::new(Author::Assistant("traffic".into()), [(Param::FilterCutoff, cutoff_hz as f32)]);
            let answered = directory.connections().iter().filter(|each| each.apply(edit.clone()).is_ok()).count();
            applied.fetch_add(answered, Relaxed);
            std::thread::sleep(Duration::from_micros(500));
        }
    };
    std::thread::scope(|scope| {
        scope.spawn(traffic);
        let cycles = scope.spawn(|| {
            for cycle in 0..1_000 {
                let (instance, _running) = started(&home);
                instance.audio_side(8_000.0).process(&mut [0.0; 64], &mut [0.0; 64], []);
                // The rest go at once, whether the client is connecting, greeting or calling.
                if cycle % 10 == 0 {
                    wait_until("an edit", || instance.next_undo().is_some_and(|step| step.author != Author::Host));
                }
            }
        });
        let outcome = cycles.join();
        done.store(true, Relaxed);
        outcome.unwrap();
    });
    assert!(applied.load(Relaxed) > 0);
    assert_eq!(count(&folders.sockets()), 0);
    wait_until("every thread and file to be let go", || in_use().iter().zip(before).all(|(now, then)| *now <= then));
}
