//! Both ends of the socket, and clients that behave badly.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use moondust_engine::Event;
use moondust_instance::{AudioSource, Connection, Directory, Error, Instance, Notice, Role, Saving, Setup};
use moondust_presets::Folders;
use moondust_test_rig::{Home, PATIENCE, Value, json, peak, wait_until};

use crate::{CUTOFF, assistant, edit, folders, plugin, plugin_with_lead};

fn socket_of(home: &Home, id: &str) -> PathBuf {
    folders(home).sockets().join(format!("{id}.sock"))
}

fn connect(home: &Home) -> Connection {
    Directory::new(&folders(home)).connections().pop().expect("an instance")
}

fn assert_sounds(instance: &Instance) {
    let (mut audio, mut left, mut right) = (instance.audio_side(48_000.0), [0.0; 4_800], [0.0; 4_800]);
    instance.send(Event::NoteOn { channel: 0, key: 60, velocity: 1.0 });
    audio.render(&mut left, &mut right);
    assert!(peak(&left) > 0.05);
}

/// One end of a connection, speaking MCP by hand.
struct Peer(BufReader<UnixStream>);

impl Peer {
    fn new(stream: UnixStream) -> Self {
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Self(BufReader::new(stream))
    }

    fn silent(home: &Home, instance: &Instance) -> Self {
        Self::new(UnixStream::connect(socket_of(home, instance.id())).unwrap())
    }

    fn greeted(home: &Home, instance: &Instance) -> Self {
        let mut peer = Self::silent(home, instance);
        let about = json!({"name": "by hand", "version": "1"});
        peer.ask("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": about}));
        peer.say(json!({"jsonrpc": "2.0", "method": "notifications/initialized"})).unwrap();
        peer
    }

    fn say(&mut self, message: Value) -> std::io::Result<()> {
        self.0.get_mut().write_all(format!("{message}\n").as_bytes())
    }

    fn hear(&mut self) -> Option<Value> {
        let mut line = String::new();
        self.0.read_line(&mut line).ok()?;
        serde_json::from_str(&line).ok()
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.say(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})).unwrap();
        self.hear().unwrap()["result"].take()
    }
}

#[test]
fn instances_are_found_as_they_come_and_go_even_in_a_deep_folder() {
    let home = Home::new();
    let deep = Folders::under(home.path().join("a folder with a long name ".repeat(8)));
    let directory = Directory::new(&deep);
    assert!(directory.list().is_empty());

    let instance = Instance::new(Setup::new(deep.clone(), Role::Plugin));
    instance.set_track(Some("Bass"));
    let running = instance.start();
    let [found] = &directory.list()[..] else { panic!("one instance: {:?}", instance.status().problems) };
    assert_eq!(found.sound, Ok(instance.sound()));
    assert_eq!(deep.sockets().metadata().unwrap().permissions().mode() & 0o777, 0o700);

    drop(running);
    assert!(directory.list().is_empty());
    assert_eq!(fs::read_dir(deep.sockets()).unwrap().count(), 0);
    wait_until("the close to be seen", || matches!(found.connection.read(), Err(Error::NotDelivered(_))));
    assert!(matches!(found.connection.apply(edit(&[(CUTOFF, 500.0)])), Err(Error::NotDelivered(_))));
    assert_eq!(instance.value(CUTOFF), 8_000.0);
}

#[test]
fn every_call_works_from_afar() {
    let home = Home::new();
    let instance = plugin_with_lead(&home);
    let (_running, remote) = (instance.start(), connect(&home));

    let applied = remote.apply(edit(&[(CUTOFF, 500.0)]).with_note("\"darker\"\n").with_save(true)).unwrap();
    assert_eq!((&applied.after, applied.saving), (&instance.patch(), Saving::Preset("Lead".into())));
    assert_eq!(remote.undo(assistant()).unwrap().after, applied.before);
    assert_eq!(remote.redo(assistant()).unwrap().after, applied.after);
    assert_eq!(remote.save(Some("Dark"), false, assistant(), "").unwrap().preset.name, "Dark");
    assert_eq!(remote.load("Halo Pad", assistant()).unwrap().after, instance.patch());
    assert_eq!(remote.changes_since(0).unwrap(), instance.changes_since(0));
    assert_eq!(remote.meters().unwrap().peak_db, None);
    assert!(matches!(remote.load("Laed", assistant()), Err(Error::Refused(cause)) if cause.contains("Lead")));
    assert!(matches!(remote.apply(edit(&[(CUTOFF, f32::NAN)])), Err(Error::Refused(_))));
}

#[test]
fn any_mcp_client_can_list_and_call_the_tools() {
    let home = Home::new();
    let instance = plugin(&home);
    let _running = instance.start();
    let mut peer = Peer::greeted(&home, &instance);
    let tools = peer.ask("tools/list", json!({}))["tools"].as_array().unwrap().clone();
    assert!(tools.len() == 20 && tools.iter().all(|tool| tool["inputSchema"]["type"] == "object"), "{tools:?}");

    let mut apply = |values| {
        let arguments = json!({"values": values, "author": {"assistant": "by hand"}});
        peer.ask("tools/call", json!({"name": "apply", "arguments": arguments}))["isError"] == true
    };
    assert!(apply(json!({"filterCutoff": 500, "noSuchKnob": 1})) && instance.value(CUTOFF) == 8_000.0);
    assert!(!apply(json!({"filterCutoff": 500})) && instance.value(CUTOFF) == 500.0);
}

#[test]
fn an_edit_that_is_never_answered_is_unknown_and_is_not_sent_again() {
    let home = Home::new();
    fs::create_dir(folders(&home).sockets()).unwrap();
    let lock = fs::File::create(folders(&home).sockets().join("crashing.lock")).unwrap();
    lock.lock().unwrap();
    let listener = UnixListener::bind(socket_of(&home, "crashing")).unwrap();
    let crash_after_one_call = || {
        let mut peer = Peer::new(listener.accept().unwrap().0);
        let hello = peer.hear().unwrap();
        let (version, about) = (&hello["params"]["protocolVersion"], json!({"name": "crashing", "version": "1"}));
        let result = json!({"protocolVersion": version, "capabilities": {}, "serverInfo": about});
        peer.say(json!({"jsonrpc": "2.0", "id": hello["id"], "result": result})).unwrap();
        std::iter::from_fn(|| peer.hear()).find(|message| message["method"] == "tools/call").unwrap()
    };
    std::thread::scope(|scope| {
        let received = scope.spawn(crash_after_one_call);
        assert!(matches!(connect(&home).apply(edit(&[(CUTOFF, 500.0)])), Err(Error::Unknown(_))));
        assert_eq!(received.join().unwrap()["params"]["name"], "apply");
    });
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err());

    lock.unlock().unwrap();
    assert!(Directory::new(&folders(&home)).list().is_empty());
    assert_eq!(fs::read_dir(folders(&home).sockets()).unwrap().count(), 0);
}

#[test]
fn stalled_and_babbling_clients_hold_up_nobody() {
    let home = Home::new();
    let instance = plugin(&home);
    let running = instance.start();
    let _silent = Peer::silent(&home, &instance);
    let mut half_a_line = Peer::greeted(&home, &instance);
    half_a_line.0.get_mut().write_all(b"{\"jsonrpc\":").unwrap();

    let mut never_reads = Peer::greeted(&home, &instance);
    never_reads.0.get_ref().set_write_timeout(Some(Duration::from_millis(500))).unwrap();
    let read = |id| json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": {"name": "read"}});
    assert!((0..100_000).any(|id| never_reads.say(read(id)).is_err()), "its requests pile up without limit");

    for babble in [b"\xff\xfe nonsense\n".to_vec(), vec![b'['; 4 << 20]] {
        let mut babbler = Peer::greeted(&home, &instance);
        let _ = babbler.0.get_mut().write_all(&babble);
        let ending = babbler.0.read_to_end(&mut Vec::new());
        assert!(!ending.is_err_and(|error| error.kind() == std::io::ErrorKind::WouldBlock), "not cut off");
    }

    assert_eq!(connect(&home).apply(edit(&[(CUTOFF, 500.0)])).unwrap().after[CUTOFF], 500.0);
    assert_sounds(&instance);
    drop(running);
    assert!(!socket_of(&home, instance.id()).exists());
}

#[test]
fn an_unwritable_home_is_reported_and_the_synth_plays() {
    let home = Home::new();
    // Nobody can make a folder inside a file, whereas the superuser ignores permissions.
    fs::write(home.file("blocked"), "").unwrap();
    let instance = Instance::new(Setup::new(Folders::under(home.path().join("blocked/home")), Role::Plugin));
    let _running = instance.start();
    instance.load("Comet Lead", assistant()).unwrap();
    wait_until("the socket, the settings and publishing to fail", || instance.status().problems.len() == 3);
    assert!(instance.status().problems.iter().all(|problem| problem.contains("blocked")));
    assert!(instance.save(Some("Mine"), false, assistant(), "").is_err());
    assert_sounds(&instance);
}

struct Faulty;

impl moondust_instance::SongWriter for Faulty {
    fn keep(
        &self,
        _: &[(moondust_engine::Param, f32)],
        _: &moondust_instance::Author,
        _: &str,
    ) -> Result<String, String> {
        panic!("a fault on the MCP thread, with a lock held");
    }
}

#[test]
fn a_panic_on_one_of_our_threads_leaves_the_instance_working() {
    static PANICS: AtomicUsize = AtomicUsize::new(0);
    let home = Home::new();
    let instance = Instance::new(Setup::track(folders(&home), "Lead", Default::default(), std::sync::Arc::new(Faulty)));
    let _subscription = instance.subscribe(|_: Notice<'_>| {
        if std::thread::current().name() == Some("moondust-worker") {
            PANICS.fetch_add(1, Ordering::Relaxed);
            panic!("a fault on the worker");
        }
    });
    let (_running, remote) = (instance.start(), connect(&home));
    for turn in 1..=2 {
        instance.automate(CUTOFF, 1_000.0 * turn as f32);
        wait_until("the worker to panic", || PANICS.load(Ordering::Relaxed) >= turn);
    }

    assert!(matches!(remote.apply(edit(&[(CUTOFF, 500.0)]).with_save(true)), Err(Error::Unknown(_))));
    assert_eq!(remote.undo(assistant()).unwrap().after[CUTOFF], 2_000.0);
    assert_sounds(&instance);
}
