use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

use moondust_test_rig::{Client, Home, PATIENCE, assert_says, json, wait_for};

use super::CAPS;

struct RunningApp(Child);

impl Drop for RunningApp {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A connection whose greeting, padded to this size, was answered.
fn greeted(socket: &Path, bytes: usize) -> Option<UnixStream> {
    let mut stream = UnixStream::connect(socket).ok()?;
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    let about = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "", "version": ""}});
    let request = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": about}).to_string();
    stream.write_all(format!("{}{request}\n", " ".repeat(bytes.saturating_sub(request.len()))).as_bytes()).ok()?;
    let mut answer = String::new();
    BufReader::new(&stream).read_line(&mut answer).ok()?;
    answer.contains("serverInfo").then_some(stream)
}

/// A running app, and its socket.
fn start_app(home: &Home) -> (RunningApp, PathBuf) {
    let mut command = home.command_after(CAPS, "");
    let app = RunningApp(command.args(["play", "--no-window"]).stdout(Stdio::null()).spawn().unwrap());
    let socket = wait_for("the app's socket", || {
        let mut paths = std::fs::read_dir(home.file("Sockets")).ok()?.flatten().map(|entry| entry.path());
        paths.find(|path| path.extension().is_some_and(|ending| ending == "sock") && greeted(path, 0).is_some())
    });
    (app, socket)
}

#[test]
fn the_clients_of_a_socket_and_their_requests() {
    let home = Home::new();
    let (_app, socket) = start_app(&home);
    assert!(greeted(&socket, (512 << 10) - 1).is_some());
    assert!(greeted(&socket, (512 << 10) + 1).is_none());

    let clients: Vec<_> = (0..64).map(|_| wait_for("a free place", || greeted(&socket, 0))).collect();
    assert!(greeted(&socket, 0).is_none());
    drop(clients);
    wait_for("a free place", || greeted(&socket, 0));
}

#[test]
fn notes_played_aloud() {
    let home = Home::new();
    let _app = start_app(&home);
    let mut client = Client::spawn(home.command_after(CAPS, "").arg("mcp"));
    for (within, past, says) in [("1/64 C4*1000", "1/64 C4*1001", "1000 notes"), ("C4:120", "C4:121", "60 s")] {
        assert_says(&client.refused("play_notes", json!({"notes": past})), &[says]);
        client.ok("play_notes", json!({"notes": within}));
    }
}
