//! Programs that a test starts, and must not leave behind.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command};

use moondust_test_rig::{Home, Value, wait_for};

/// Asked to quit when dropped, or killed where there are no signals.
pub struct Process(pub Child);

impl Process {
    pub fn signal(&self, name: &str) {
        let _ = Command::new("sh").args(["-c", "kill -s \"$0\" \"$1\"", name, &self.0.id().to_string()]).status();
    }

    /// Says whether it left cleanly.
    pub fn quit(&mut self) -> bool {
        self.signal("TERM");
        wait_for("a program to quit", || self.0.try_wait().unwrap()).success()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if matches!(self.0.try_wait(), Ok(None)) {
            if cfg!(unix) {
                self.signal("CONT");
                self.signal("TERM");
            } else {
                let _ = self.0.kill();
            }
            let _ = self.0.wait();
        }
    }
}

/// A running `moondust play --no-window`.
pub struct App {
    pub process: Process,
    pub id: String,
    stdout: PathBuf,
    stderr: PathBuf,
}

impl App {
    pub fn start(home: &Home, args: &[&str]) -> Self {
        Self::spawn(home, &mut home.command(), args)
    }

    pub fn spawn(home: &Home, command: &mut Command, args: &[&str]) -> Self {
        let folder = tempfile::tempdir_in(home.path()).unwrap().keep();
        let (stdout, stderr) = (folder.join("stdout"), folder.join("stderr"));
        command.args(["play", "--no-window", "--json"]).args(args);
        command.stdout(File::create(&stdout).unwrap()).stderr(File::create(&stderr).unwrap());
        let mut app = Self { process: Process(command.spawn().unwrap()), id: String::new(), stdout, stderr };
        app.id = app.wait_for("started", |_| true)["instance"].as_str().unwrap().into();
        app
    }

    /// Waits until the latest event of a kind is as wanted.
    pub fn wait_for(&mut self, kind: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
        wait_for(&format!("the app to print {kind:?}"), || {
            assert!(self.process.0.try_wait().unwrap().is_none(), "the app has quit: {}", self.stderr());
            let text = fs::read_to_string(&self.stdout).unwrap();
            let mut events = text.lines().rev().filter_map(|line| serde_json::from_str::<Value>(line).ok());
            events.find(|event| event["event"] == kind).filter(&is_wanted)
        })
    }

    pub fn stderr(&self) -> String {
        fs::read_to_string(&self.stderr).unwrap()
    }
}
