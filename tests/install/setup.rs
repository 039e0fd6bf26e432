//! `moondust setup` and the assistants' configs.

use std::fs;
use std::process::Command;

use moondust_test_rig::{Client, Run, Value, assert_says, json};

use crate::user::{CLIENTS, NewUser, neighbours, write};

const JSON: &str = "// Mine.\n{\n\t\"theme\": 1.50, /* dark */\n\t\"servers\": {\n\t\t// Keep.\n\t\t\"other\": \
                    {\"command\": \"caf\\u00e9\"}, // Last.\n\t},\n}\n";
const TOML: &str = "# Mine.\nmodel   = 'big' # why\n\n[mcp_servers.other]\ncommand = \"x\"\n\n[tui]\nmouse = true\n";

fn setup_all(user: &NewUser, flags: &[&str]) -> String {
    user.ok(&[&["setup"], &CLIENTS[..], flags].concat())
}

/// The entry as a plain parser of the format sees it.
fn entry(user: &NewUser, client: &str) -> Value {
    let text = user.text(client);
    if client != "codex" {
        let list = if client == "vscode" { "servers" } else { "mcpServers" };
        return serde_json::from_str::<Value>(&text).unwrap()[list]["moondust"].take();
    }
    let entry = &text.parse::<toml_edit::DocumentMut>().unwrap()["mcp_servers"]["moondust"];
    let args: Vec<_> = entry["args"].as_array().unwrap().iter().map(|arg| arg.as_str()).collect();
    let env = json!({"MOONDUST_HOME": entry["env"]["MOONDUST_HOME"].as_str()});
    json!({"command": entry["command"].as_str(), "args": args, "env": env})
}

fn keeps_every_line(old: &str, new: &str) -> bool {
    let mut lines = new.split_inclusive('\n').map(|line| line.replace(',', ""));
    old.split_inclusive('\n').all(|line| lines.any(|kept| kept == line.replace(',', "")))
}

#[test]
fn each_written_config_starts_the_server_with_an_empty_path_from_a_folder_with_spaces() {
    let user = NewUser::new();
    user.home.write_preset("Only Here", &[]);
    setup_all(&user, &[]);
    for client in CLIENTS {
        let entry = entry(&user, client);
        assert_eq!(entry["command"], user.program.to_str().unwrap());
        assert_eq!(entry["args"], json!(["mcp"]));
        assert_eq!(entry["type"] == "stdio", ["claude-code", "vscode", "cursor"].contains(&client), "{client}");

        let mut server = Command::new(entry["command"].as_str().unwrap());
        server.arg("mcp").env_clear().env("PATH", "").envs(std::env::vars().filter(|(name, _)| name == "SystemRoot"));
        server.env("MOONDUST_HOME", entry["env"]["MOONDUST_HOME"].as_str().unwrap());
        assert_says(&Client::spawn(&mut server).ok("list_presets", json!({})), &["Only Here"]);
    }
    user.ok(&["setup", "--undo"]);
    assert!(CLIENTS.iter().all(|client| !user.config(client).exists()));
}

#[test]
fn a_config_keeps_all_else_is_backed_up_once_and_comes_back_exactly() {
    let as_saved_on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for (client, text) in [("vscode", JSON), ("cursor", JSON), ("codex", TOML)] {
        for old in [text.to_owned(), as_saved_on_windows(text)] {
            let user = NewUser::new();
            let config = user.config(client);
            write(&config, &old);
            assert_says(&user.ok(&["setup", client]), &["will register", "moondust-backup-1"]);
            let new = user.text(client);
            assert!(new.contains("moondust") && keeps_every_line(&old, &new), "{new}");
            assert_eq!(new.lines().count() == new.matches("\r\n").count(), old.contains('\r'), "{new:?}");
            assert_eq!(fs::read_to_string(config.with_added_extension("moondust-backup-1")).unwrap(), old);

            assert_says(&user.ok(&["setup", client]), &["registered already", "Nothing was changed"]);
            assert_eq!((user.text(client), neighbours(&config).len()), (new, 2));
            user.ok(&["setup", "--undo", client]);
            assert_eq!(user.text(client), old);
        }
    }
}

#[test]
fn undo_keeps_what_was_changed_since() {
    for (client, old) in [("vscode", JSON), ("codex", TOML)] {
        let user = NewUser::new();
        write(&user.config(client), old);
        user.ok(&["setup", client]);
        write(&user.config(client), user.text(client).replace("other", "renamed"));
        user.ok(&["setup", "--undo"]);
        assert_eq!(user.text(client), old.replace("other", "renamed"));
    }
}

#[test]
fn an_old_entry_gets_the_new_path_and_keeps_its_own_settings() {
    let user = NewUser::new();
    let old = json!({"mcpServers": {"moondust": {"command": "/gone", "env": {"MOONDUST_LOG": "info"}}}});
    write(&user.config("cursor"), old.to_string());
    write(&user.config("codex"), "mcp_servers = { moondust = { command = '/gone', tool_timeout_sec = 9 } } # mine");
    user.ok(&["setup", "cursor", "codex"]);
    for client in ["cursor", "codex"] {
        assert_eq!(entry(&user, client)["command"], user.program.to_str().unwrap());
    }
    assert_eq!(entry(&user, "cursor")["env"]["MOONDUST_LOG"], "info");
    assert_says(&user.text("codex"), &["tool_timeout_sec = 9", "# mine"]);
}

#[test]
fn a_config_that_cannot_be_used_is_left_alone_and_the_others_go_ahead() {
    let deep = "[".repeat(100_000);
    let cases: [(&str, &[u8], &str); 11] = [
        ("cursor", b"{\n\"a\": 1\n\"b\": 2}", "line 2"),
        ("cursor", b"{\"mcpServers\": {", "not valid JSON"),
        ("cursor", b"{'mcpServers': {}}", "not valid JSON"),
        ("cursor", deep.as_bytes(), "not valid JSON"),
        ("cursor", b"[]", "not a JSON object"),
        ("cursor", b"{\"mcpServers\": []}", "\"mcpServers\" is not an object"),
        ("cursor", b"{\"mcpServers\": {}, \"mcpServers\": {}}", "same key twice"),
        ("cursor", b"{\"mcpServers\": {\"moondust\": {\"url\": \"x\"}}}", "over HTTP"),
        ("cursor", b"\xff\xfe{\0}\0", "UTF-8"),
        ("codex", b"a = 1\nkey = secret", "line 2"),
        ("codex", b"mcp_servers = 1", "not a table"),
    ];
    for (client, bytes, cause) in cases {
        let user = NewUser::new();
        write(&user.config(client), bytes);
        let run = user.run(&["setup", client, "vscode"]);
        assert!(!run.succeeded && !run.stdout.contains("secret"), "{run:?}");
        assert_says(&run.stdout, &[cause, user.config(client).to_str().unwrap()]);
        assert_eq!(fs::read(user.config(client)).unwrap(), bytes);
        assert_eq!(neighbours(&user.config(client)).len(), 1);
        assert!(user.config("vscode").exists());
    }
}

#[test]
fn a_dry_run_shows_every_step_and_writes_nothing() {
    let user = NewUser::new();
    user.add_plugins("1");
    let shown = setup_all(&user, &["--dry-run"]);
    for path in CLIENTS.map(|client| user.config(client)).into_iter().chain([user.vst3(), user.clap()]) {
        assert_says(&shown, &[path.to_str().unwrap()]);
    }
    assert_eq!(neighbours(&user.path("any")).len(), 1);
}

#[test]
fn assistants_that_were_not_named_are_changed_only_with_a_yes() {
    let user = NewUser::new();
    write(&user.config("codex"), "");
    assert_says(&user.ok(&["setup"]), &["moondust setup codex"]);
    assert_eq!(user.text("codex"), "");
    let report: Value = serde_json::from_str(&user.ok(&["setup", "--yes", "--json"])).unwrap();
    assert_eq!(report["steps"].as_array().unwrap().len(), 1);
    assert_eq!((&report["steps"][0]["subject"], &report["steps"][0]["state"]), (&json!("Codex"), &json!("done")));
}

#[test]
fn a_moved_config_folder_is_followed() {
    let user = NewUser::new();
    let moved = [("CODEX_HOME", user.path("a")), ("CLAUDE_CONFIG_DIR", user.path("b"))];
    assert!(Run::of(user.command().envs(moved).args(["setup", "codex", "claude-code"])).succeeded);
    assert!(user.path("a/config.toml").exists() && user.path("b/.claude.json").exists());
}

#[test]
fn the_server_is_told_where_the_sound_system_listens() {
    let user = NewUser::new();
    assert!(Run::of(user.command().env("XDG_RUNTIME_DIR", user.path("run")).args(["setup", "cursor"])).succeeded);
    assert_eq!(entry(&user, "cursor")["env"]["XDG_RUNTIME_DIR"], user.path("run").to_str().unwrap());
}

#[test]
fn a_path_that_an_assistant_would_expand_is_refused() {
    let mut user = NewUser::new();
    user.unpack_into("${input}");
    assert_says(&user.run(&["setup", "vscode"]).stdout, &["for a variable"]);
    assert!(!user.config("vscode").exists());
}

#[cfg(unix)]
#[test]
fn a_linked_config_stays_linked_a_private_one_private_and_a_read_only_one_whole() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let user = NewUser::new();
    let (real, link) = (user.path("dotfiles/claude.json"), user.config("claude-code"));
    write(&real, "{}");
    symlink(&real, &link).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o400)).unwrap();
    assert_says(&user.run(&["setup", "claude-code"]).stdout, &["read-only"]);
    assert_eq!(user.text("claude-code"), "{}");

    fs::set_permissions(&real, fs::Permissions::from_mode(0o600)).unwrap();
    user.ok(&["setup", "claude-code"]);
    assert!(link.is_symlink() && fs::read_to_string(&real).unwrap().contains("moondust"));
    for path in [real, link.with_added_extension("moondust-backup-1")] {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn completions_know_the_commands_and_flags() {
    let user = NewUser::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert_says(&user.ok(&["completions", shell]), &["doctor", "dry-run"]);
    }
}
