//! Several processes at once, and processes that are killed. The others are copies of this test program.

use std::process::{Child, Command, Stdio};
use std::time::Duration;

use moondust_engine::Param;
use moondust_presets::{EditNote, Error, Folders, Library, VersionId};

use crate::{Home, wait_until, with_cutoff};

const ROLE: &str = "MOONDUST_TEST_ROLE";
const EDITS_EACH: usize = 10;

fn start(home: &Home, test: &str) -> Child {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", &format!("processes::{test}")]).env(ROLE, "child").env("MOONDUST_HOME", home.path());
    command.stdout(Stdio::null()).spawn().unwrap()
}

fn folders_if_child() -> Option<Folders> {
    std::env::var_os(ROLE).map(|_| Folders::from_environment().unwrap())
}

/// Adds 1 Hz, and notes the value that it replaced.
fn raise(library: &Library, name: &str) {
    let hz = library.load(name).unwrap().1.patch[Param::FilterCutoff];
    let edited = library.edit(name, &EditNote::new(hz.to_string(), ""), |preset| {
        preset.set(Param::FilterCutoff, preset.patch[Param::FilterCutoff] + 1.0);
        Ok::<(), Error>(())
    });
    edited.unwrap();
}

#[test]
fn no_edit_is_lost_between_processes() {
    if let Some(folders) = folders_if_child() {
        return (0..EDITS_EACH).for_each(|_| raise(&Library::open(&folders), "A"));
    }
    let home = Home::new();
    home.write("A.sdpreset", &with_cutoff(100.0));
    let children: Vec<Child> = (0..4).map(|_| start(&home, "no_edit_is_lost_between_processes")).collect();
    for mut child in children {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(home.cutoff("A"), 100.0 + 4.0 * EDITS_EACH as f32);
}

/// The one preset's name, after taking it out of the trash if it is there.
fn recover(library: &Library) -> String {
    let trash = library.deleted().unwrap();
    let mut files = library.list().entries;
    files.retain(|entry| entry.path().is_some());
    assert_eq!(files.len() + trash.len(), 1, "{files:?} and {trash:?}");
    files.pop().unwrap_or_else(|| library.undelete(&trash[0].name, None).unwrap()).name
}

/// Set `MOONDUST_TEST_KILLS` for a longer run.
#[test]
fn a_kill_at_any_moment_leaves_the_preset_whole_and_its_history_in_agreement() {
    if let Some(folders) = folders_if_child() {
        let library = Library::open(&folders);
        std::fs::write(folders.data().join("started"), "").unwrap();
        // Bounded, in case the parent dies first. The process id varies what comes first.
        for step in (std::process::id()..).take(10_000) {
            let name = recover(&library);
            match step % 5 {
                0 | 1 => raise(&library, &name),
                2 if library.history(&name).unwrap().1.versions.len() > 1 => drop(library.undo(&name, "").unwrap()),
                3 => drop(library.rename(&name, if name == "A" { "B" } else { "A" }).unwrap()),
                _ => drop(library.delete(&name).unwrap()),
            }
        }
        return;
    }
    let home = Home::new();
    home.write("A.sdpreset", &with_cutoff(100.0));
    raise(&home.library, "A");
    let kills = std::env::var("MOONDUST_TEST_KILLS").map_or(25, |count| count.parse::<u64>().unwrap());
    for kill in 0..kills {
        let mut child = start(&home, "a_kill_at_any_moment_leaves_the_preset_whole_and_its_history_in_agreement");
        wait_until(|| std::fs::remove_file(home.path().join("started")).is_ok());
        std::thread::sleep(Duration::from_micros(kill * 7_919 % 60_000));
        assert!(child.try_wait().unwrap().is_none(), "the writer failed");
        child.kill().unwrap();
        child.wait().unwrap();

        let name = recover(&home.library);
        let (hz, (_, history)) = (home.cutoff(&name), home.library.history(&name).unwrap());
        let noted: Vec<f32> = history.versions.iter().rev().map(|version| version.note.text.parse().unwrap()).collect();
        let expected: Vec<f32> = (1..=noted.len().max(1)).map(|back| hz - back as f32).collect();
        assert_eq!(noted, expected, "after kill {kill}");
    }
    let name = recover(&home.library);
    home.library.restore(&name, VersionId::Original, "").unwrap();
    assert_eq!(home.cutoff(&name), 100.0);
}
