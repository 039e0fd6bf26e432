//! A render that is stopped by a signal.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use moondust_test_rig::{Client, Home, json, wait_until};

const LONG_SONG: &str = "tempo = 20\n[tracks.a]\npreset = 'Halo Pad'\n[sections.a]\nbars = 60\na = '[Am7]:4'\n";

fn names_in_out(home: &Home) -> Vec<String> {
    fs::read_dir(home.file("out")).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

fn signal_once_writing(home: &Home, signal: &str, process_id: u32) {
    wait_until("the render to start", || !names_in_out(home).is_empty());
    assert!(Command::new("kill").args([signal, &process_id.to_string()]).status().unwrap().success());
}

#[test]
fn no_partial_file_is_left() {
    let home = Home::new();
    fs::create_dir(home.file("out")).unwrap();
    fs::write(home.file("long.toml"), LONG_SONG).unwrap();
    let render = ["render", "Halo Pad", "--notes", "[Am7]:200", "--tempo", "20", "--out", "out/a.wav"];
    let song = ["song", "render", "long.toml", "--stems", "--out", "out/a.wav"];
    for (arguments, signal, number) in [(&render[..], "-INT", 2), (&song, "-TERM", 15)] {
        let mut process = home.command().args(arguments).stdout(Stdio::null()).spawn().unwrap();
        signal_once_writing(&home, signal, process.id());
        assert_eq!(process.wait().unwrap().signal(), Some(number));
        assert_eq!(names_in_out(&home), [""; 0]);
    }

    let mut client = Client::start(&home);
    client.ok("write_song", json!({"song": "Long", "text": LONG_SONG}));
    let _render = client.begin("render_song", json!({"song": "Long", "file": home.file("out/a.wav")}));
    signal_once_writing(&home, "-INT", client.server_pid());
    wait_until("the unfinished file to go", || names_in_out(&home).is_empty());
}
