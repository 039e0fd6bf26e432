//! A user with an empty home folder, who has unpacked the command into a folder with spaces in its name.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use moondust_test_rig::{Home, Run, Value, binary};
use tempfile::TempDir;

pub const CLIENTS: [&str; 5] = ["claude-code", "claude-desktop", "codex", "vscode", "cursor"];
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub struct NewUser {
    pub home: Home,
    user_folder: TempDir,
    pub program: PathBuf,
}

impl NewUser {
    pub fn new() -> Self {
        // On the binary's own disk, so that it can be linked and need not be copied.
        let user_folder = tempfile::tempdir_in(std::path::absolute(env!("CARGO_TARGET_TMPDIR")).unwrap()).unwrap();
        let mut user = NewUser { home: Home::new(), user_folder, program: PathBuf::new() };
        user.unpack_into("My Synths & \u{e9}'s");
        user
    }

    pub fn unpack_into(&mut self, folder: &str) {
        self.program = self.path(folder).join(binary().file_name().unwrap());
        fs::create_dir(self.path(folder)).unwrap();
        fs::hard_link(binary(), &self.program).or_else(|_| fs::copy(binary(), &self.program).map(drop)).unwrap();
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        relative.split('/').fold(self.user_folder.path().to_owned(), |path, part| path.join(part))
    }

    /// Where each client's own documentation puts its config.
    pub fn config(&self, client: &str) -> PathBuf {
        let apps = by_system(".config", "Library/Application Support", "AppData/Roaming");
        self.path(&match client {
            "claude-code" => ".claude.json".into(),
            "claude-desktop" => format!("{apps}/Claude/claude_desktop_config.json"),
            "codex" => ".codex/config.toml".into(),
            "vscode" => format!("{apps}/Code/User/mcp.json"),
            "cursor" => ".cursor/mcp.json".into(),
            _ => panic!("{client}"),
        })
    }

    pub fn text(&self, client: &str) -> String {
        fs::read_to_string(self.config(client)).unwrap()
    }

    /// Stand-ins for the plugins of a release archive.
    pub fn add_plugins(&self, version: &str) {
        let (folder, library) = (self.program.with_file_name("plugins"), format!("\0<moondust-plugin {version}>\0"));
        write(&folder.join("Moondust.clap"), &library);
        write(&folder.join("Moondust.vst3/Contents/system/library"), &library);
    }

    pub fn vst3(&self) -> PathBuf {
        let folder = by_system(".vst3", "Library/Audio/Plug-Ins/VST3", "AppData/Local/Programs/Common/VST3");
        self.path(folder).join("Moondust.vst3")
    }

    pub fn clap(&self) -> PathBuf {
        let folder = by_system(".clap", "Library/Audio/Plug-Ins/CLAP", "AppData/Local/Programs/Common/CLAP");
        self.path(folder).join("Moondust.clap")
    }

    /// No variable of the person who runs the tests may lead it to their own configs.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.env_clear().envs(std::env::var_os("SystemRoot").map(|root| ("SystemRoot", root)));
        command.envs(self.home.command().get_envs().filter_map(|(name, value)| Some((name, value?))));
        command
            .env("HOME", self.user_folder.path())
            .env("USERPROFILE", self.user_folder.path())
            .current_dir(self.user_folder.path());
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(self.command().args(args))
    }

    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        let run = self.run(args);
        assert!(run.succeeded, "moondust {args:?}: {run:?}");
        run.stdout
    }

    /// The doctor's first finding on a subject. Checks on the way that all faults have fixes and set the exit code.
    #[track_caller]
    pub fn finding(&self, subject: &str) -> Value {
        let run = self.run(&["doctor", "--json"]);
        let report: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"));
        let checks = report["checks"].as_array().unwrap();
        assert!(checks.iter().all(|check| (check["verdict"] == "ok") == check["fix"].is_null()), "{report}");
        assert_eq!(run.succeeded, checks.iter().all(|check| check["verdict"] != "fail"), "{report}");
        checks.iter().find(|check| check["subject"] == subject).unwrap_or_else(|| panic!("{report}")).clone()
    }
}

fn by_system(linux: &'static str, macos: &'static str, windows: &'static str) -> &'static str {
    match std::env::consts::OS {
        "macos" => macos,
        "windows" => windows,
        _ => linux,
    }
}

pub fn write(path: &Path, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

/// The names in a path's folder.
pub fn neighbours(path: &Path) -> Vec<String> {
    let entries = fs::read_dir(path.parent().unwrap()).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}
