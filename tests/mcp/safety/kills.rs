//! Servers killed in the middle of a change. `MOONDUST_TEST_KILLS=1000` gives a long run.

use std::collections::HashMap;
use std::time::Duration;

use moondust_engine::Param;
use moondust_presets::{FileKind, Folders, Preset, Shelf};
use moondust_score::Song;
use moondust_test_rig::{Client, Home, Value, json};
use proptest::prelude::{Strategy, any};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::song_text;

const KEPT_VERSIONS: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum FileType {
    Preset,
    Song,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum FileChange {
    Edit,
    Undo,
    Rename,
    Delete,
    Undelete,
}

/// The one preset or song. Each version of it is told by one number: its cutoff, or its tempo.
#[derive(Clone, Debug, PartialEq)]
struct Kept {
    name: String,
    is_deleted: bool,
    number: u32,
    /// Oldest first.
    versions: Vec<u32>,
    original: Option<u32>,
}

impl FileType {
    fn number_in(self, bytes: &[u8]) -> u32 {
        let text = std::str::from_utf8(bytes).unwrap();
        match self {
            FileType::Preset => Preset::parse(bytes, "the preset").unwrap().patch[Param::FilterCutoff] as u32,
            FileType::Song => {
                assert!(text.ends_with("# end\n"), "{text}");
                Song::parse(text).unwrap().tempo().changes()[0].bpm as u32
            }
        }
    }

    /// What the next server would find. The trash shows only a name, so the rest is checked when it comes back.
    fn observe(self, home: &Home, last_seen: &Kept) -> Kept {
        let folders = Folders::under(home.path());
        let (folder, extension) =
            if self == FileType::Preset { (home.presets(), "sdpreset") } else { (folders.songs(), "toml") };
        let shelf = Shelf::new(&folders, folder, FileKind { noun: "file", extension, max_bytes: 1 << 20 });
        let locked = shelf.lock().unwrap();
        match (&shelf.files().unwrap()[..], &locked.deleted().unwrap()[..]) {
            ([], [deleted]) => Kept { name: deleted.name.clone(), is_deleted: true, ..last_seen.clone() },
            ([file], []) => {
                let history = locked.history(file).unwrap();
                let number_of = |id| self.number_in(&locked.version(file, id).unwrap());
                Kept {
                    name: file.name.clone(),
                    is_deleted: false,
                    number: self.number_in(&shelf.read(file).unwrap()),
                    versions: history.versions.iter().map(|version| number_of(version.id)).collect(),
                    original: history.original.map(|version| number_of(version.id)),
                }
            }
            found => panic!("the {self:?} is lost or doubled: {found:?}"),
        }
    }

    fn call(self, step: FileChange, old: &Kept, new: &Kept) -> (&'static str, Value) {
        let name = &old.name;
        match (self, step) {
            (FileType::Preset, FileChange::Edit) => {
                ("adjust_preset", json!({"preset": name, "changes": {"filterCutoff": new.number}}))
            }
            (FileType::Preset, FileChange::Undo | FileChange::Undelete) => ("undo_preset", json!({"preset": name})),
            (FileType::Preset, FileChange::Rename) => ("rename_preset", json!({"preset": name, "new_name": new.name})),
            (FileType::Preset, FileChange::Delete) => ("delete_preset", json!({"preset": name})),
            (FileType::Song, FileChange::Edit) => {
                let [old, new] = [old, new].map(|kept| format!("tempo = {}", kept.number));
                ("edit_song", json!({"song": name, "old": old, "new": new}))
            }
            (FileType::Song, FileChange::Undo | FileChange::Undelete) => ("undo_song", json!({"song": name})),
            (FileType::Song, FileChange::Delete) => ("delete_song", json!({"song": name})),
            (FileType::Song, FileChange::Rename) => unreachable!("songs have no such tool"),
        }
    }
}

impl Kept {
    fn choose(&self, kind: FileType, dice: u32) -> FileChange {
        match dice % 8 {
            _ if self.is_deleted => FileChange::Undelete,
            0 | 1 if !self.versions.is_empty() => FileChange::Undo,
            2 | 3 if kind == FileType::Preset => FileChange::Rename,
            4 => FileChange::Delete,
            _ => FileChange::Edit,
        }
    }

    fn after(&self, step: FileChange) -> Kept {
        let mut new = self.clone();
        match step {
            FileChange::Edit => {
                new.versions.push(self.number);
                new.versions.drain(..new.versions.len().saturating_sub(KEPT_VERSIONS));
                new.original = self.original.or(Some(self.number));
                new.number = 100 + (self.number + 1) % 800;
            }
            FileChange::Undo => new.number = new.versions.pop().unwrap(),
            FileChange::Rename => new.name = if self.name == "A" { "B" } else { "A" }.into(),
            FileChange::Delete | FileChange::Undelete => new.is_deleted = step == FileChange::Delete,
        }
        new
    }
}

#[test]
fn a_kill_at_any_moment_leaves_the_old_or_the_new_with_its_history() {
    let kills = std::env::var("MOONDUST_TEST_KILLS").map_or(80, |count| count.parse().unwrap());
    let home = Home::new();
    home.write_preset("A", &[("filterCutoff", 100.0)]);
    Client::start(&home).ok("write_song", json!({"song": "A", "text": song_text(100)}));
    let fresh = Kept { name: "A".into(), is_deleted: false, number: 100, versions: Vec::new(), original: None };
    let mut subjects = [FileType::Preset, FileType::Song].map(|kind| (kind, fresh.clone()));

    let mut seeded = TestRunner::deterministic();
    // Each wait grows after a kill that came too soon and shrinks after one too late, so that on any machine the
    // kills gather around the moment of the change.
    let mut waits_us: HashMap<(FileType, FileChange), f64> = HashMap::new();
    let mut landed = 0;
    for kill in 0..kills {
        let (kind, old) = &mut subjects[kill % 2];
        let (dice, spread) = (any::<u32>(), 0.4..1.6).new_tree(&mut seeded).unwrap().current();
        let step = old.choose(*kind, dice);
        let new = old.after(step);
        let wait_us = waits_us.entry((*kind, step)).or_insert(8_000.0);
        let (tool, arguments) = kind.call(step, old, &new);
        let mut doomed = Client::start(&home);
        doomed.begin(tool, arguments);
        std::thread::sleep(Duration::from_micros((*wait_us * spread) as u64));
        drop(doomed);

        let found = kind.observe(&home, old);
        assert!(found == *old || found == new, "kill {kill} in {step:?} of {kind:?} {old:?} left {found:?}");
        landed += usize::from(found == new);
        *wait_us = if found == new { *wait_us * 0.7 } else { (*wait_us * 1.7).min(2e6) };
        *old = found;
    }
    println!("{landed} of {kills} changes had landed");
    assert!(landed > 0 && landed < kills, "{landed} of {kills} changes had landed, so the kills missed their moment");
}
