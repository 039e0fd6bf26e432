//! `moondust mcp --http`, spoken to by hand so that any header can be sent. The official clients have their own tests.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use moondust_engine::Param;
use moondust_instance::{Instance, Role, Setup};
use moondust_presets::Folders;
use moondust_test_rig::{Client, Home, PATIENCE, Run, Value, assert_says, json};

const TOKEN: &str = "a-token-for-these-tests";
const PROTOCOL: &str = "2026-07-28";

/// Killed on drop.
struct HttpServer {
    process: Child,
    address: String,
}

impl HttpServer {
    fn start(home: &Home) -> Self {
        Self::spawn(home.command().env("MOONDUST_TOKEN", TOKEN), &[])
    }

    fn spawn(command: &mut Command, flags: &[&str]) -> Self {
        let process = command.args(["mcp", "--http", "0", "--json"]).args(flags).stdout(Stdio::piped()).spawn();
        let mut server = HttpServer { process: process.unwrap(), address: String::new() };
        let line = BufReader::new(server.process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let about: Value = serde_json::from_str(&line).unwrap();
        server.address = about["url"].as_str().unwrap().trim_start_matches("http://").trim_end_matches("/mcp").into();
        assert!(server.address.starts_with("127.0.0.1:"), "{about}");
        server
    }

    /// Calls a tool, and gives the whole response. `changed` replaces usual headers; an empty value leaves one out.
    fn post(&self, changed: &[(&str, &str)], tool: &str, arguments: Value) -> String {
        let meta = json!({
            "io.modelcontextprotocol/protocolVersion": PROTOCOL,
            "io.modelcontextprotocol/clientCapabilities": {},
        });
        let params = json!({"name": tool, "arguments": arguments, "_meta": meta});
        let body = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}).to_string();
        let (bearer, length) = (format!("Bearer {TOKEN}"), body.len().to_string());
        let mut headers = std::collections::BTreeMap::from([
            ("Host", self.address.as_str()),
            ("Authorization", &bearer),
            ("Accept", "application/json, text/event-stream"),
            ("Content-Type", "application/json"),
            ("Content-Length", &length),
            ("MCP-Protocol-Version", PROTOCOL),
            ("Mcp-Method", "tools/call"),
            ("Mcp-Name", tool),
        ]);
        headers.extend(changed.iter().copied());
        headers.retain(|_, value| !value.is_empty());
        let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();

        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        // Version 1.0 has the reply come unchunked. A refusal may close the connection before all has been sent.
        let _ = stream.write_all(format!("POST /mcp HTTP/1.0\r\n{headers}\r\n{body}").as_bytes());
        let mut response = Vec::new();
        let _ = stream.read_to_end(&mut response);
        String::from_utf8(response).unwrap()
    }

    fn status(&self, changed: &[(&str, &str)]) -> String {
        self.post(changed, "get_status", json!({})).split(' ').nth(1).unwrap().into()
    }

    fn call(&self, tool: &str, arguments: Value) -> String {
        self.post(&[], tool, arguments)
    }

    #[track_caller]
    fn ok(&self, tool: &str, arguments: Value) -> String {
        let response = self.call(tool, arguments);
        assert_says(&response, &["\"isError\":false"]);
        response
    }
}

impl Drop for HttpServer {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
fn one_clients_choice_of_instance_does_not_steer_anothers_edit() {
    let home = Home::new();
    let plugin = Instance::new(Setup::new(Folders::under(home.path()), Role::Plugin));
    let _running = plugin.start();
    let server = HttpServer::start(&home);
    server.ok("read_current_sound", json!({"instance": "built-in"}));
    server.ok("adjust_current_sound", json!({"changes": {"filterCutoff": 432}}));
    assert_eq!(plugin.value(Param::FilterCutoff), 432.0);

    server.ok("adjust_current_sound", json!({"instance": "built-in", "changes": {"filterCutoff": 567}}));
    assert_says(&server.ok("read_current_sound", json!({"instance": "built-in"})), &["567"]);
}

#[test]
fn only_the_whole_token_gets_in() {
    let home = Home::new();
    let server = HttpServer::start(&home);
    let (short, long) = (format!("Bearer {}", &TOKEN[..TOKEN.len() - 1]), format!("Bearer {TOKEN}x"));
    for given in ["", "Bearer ", TOKEN, &short, &long, &format!("Basic {TOKEN}")] {
        let response = server.post(&[("Authorization", given)], "save_current_sound", json!({"name": "Intruder"}));
        assert_says(&response, &[" 401 ", "www-authenticate: Bearer"]);
    }
    assert!(!home.preset_path("Intruder").exists());
    assert_eq!(server.status(&[("Authorization", &format!("bearer {TOKEN}"))]), "200");
}

#[test]
fn a_token_is_made_once_and_kept_private_and_a_weak_one_is_refused() {
    let home = Home::new();
    let start = || HttpServer::spawn(home.command().env_remove("MOONDUST_TOKEN"), &[]);
    drop(start());
    let token = std::fs::read_to_string(home.file("http-token")).unwrap();
    assert_eq!(token.len(), 64);
    assert_eq!(start().status(&[("Authorization", &format!("Bearer {token}"))]), "200");
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&std::fs::metadata(home.file("http-token")).unwrap()) & 0o77, 0);

    for weak in ["", "short"] {
        let run = Run::of(home.command().env("MOONDUST_TOKEN", weak).args(["mcp", "--http", "0"]));
        assert_says(&run.stderr, &["MOONDUST_TOKEN", "at least 16"]);
    }
}

#[test]
fn other_hosts_and_origins_are_refused() {
    let home = Home::new();
    let server = HttpServer::spawn(home.command().env("MOONDUST_TOKEN", TOKEN), &["--allow-host", "studio.test"]);
    let own_origin = format!("http://{}", server.address);
    let cases = [
        ("Host", "localhost", "200"),
        ("Host", "studio.test:80", "200"),
        ("Host", "other.test", "403"),
        ("Host", "localhost.other.test", "403"),
        ("Origin", &own_origin, "200"),
        ("Origin", "http://other.test", "403"),
        ("Origin", "http://localhost:1", "403"),
        ("Origin", "null", "403"),
    ];
    for (name, value, status) in cases {
        assert_eq!(server.status(&[(name, value)]), status, "{name}: {value}");
    }
    assert_eq!(server.status(&[("Origin", "http://other.test"), ("Authorization", "")]), "403");
}

#[test]
fn a_request_over_the_limit_is_refused_and_the_server_goes_on() {
    let home = Home::new();
    let server = HttpServer::start(&home);
    assert_says(&server.call("list_parameters", json!({"query": "x".repeat(8 << 20)})), &[" 413 "]);
    assert_eq!(server.status(&[]), "200");
}

#[test]
fn a_port_in_use_is_named() {
    let home = Home::new();
    let server = HttpServer::start(&home);
    assert_says(&home.refused(&["mcp", "--http", &server.address]), &["cannot listen on", &server.address]);
}

#[test]
fn files_outside_our_folders_are_out_of_reach_over_http_only() {
    let (home, outside) = (Home::new(), Home::new());
    let wav = outside.file("private.wav");
    home.ok(&["render", "Init", "--seconds", "0.5", "--out", &wav]);
    let name = outside.path().file_name().unwrap().to_str().unwrap();
    let mut folders = vec![outside.file(""), home.file(&format!("../{name}/")), format!("../../{name}/")];
    folders.push(home.file(&format!("missing/../../{name}/")));
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(outside.path(), home.presets().join("link")).unwrap();
        std::os::unix::fs::symlink(&wav, home.file("link-private.wav")).unwrap();
        std::os::unix::fs::symlink(outside.file("new.wav"), home.file("link-new.wav")).unwrap();
        folders.push(home.file("Presets/link/"));
    }

    let server = HttpServer::start(&home);
    let mut calls = Vec::new();
    for folder in folders {
        let file = |name: &str| format!("{folder}{name}");
        calls.extend([
            ("listen", json!({"audio_file": file("private.wav")})),
            ("listen", json!({"audio_file": file("absent.wav")})),
            ("listen", json!({"compare_to": file("private.wav")})),
            ("listen", json!({"wav_file": file("private.wav"), "overwrite": true})),
            ("match_sound", json!({"audio_file": file("private.wav")})),
            ("find_presets", json!({"like": file("private.wav")})),
            ("import_song", json!({"file": file("song.toml")})),
            ("export_song", json!({"song": "Earthrise", "file": file("new.mid")})),
            ("render_song", json!({"song": "Earthrise", "file": file("new.wav")})),
        ]);
    }
    if cfg!(unix) {
        calls.push(("listen", json!({"audio_file": home.file("link-private.wav")})));
        calls.push(("listen", json!({"wav_file": home.file("link-new.wav"), "overwrite": true})));
    }
    for (tool, arguments) in calls {
        assert!(server.call(tool, arguments.clone()).contains("out of reach"), "{tool} {arguments}");
    }
    assert_eq!(crate::user::neighbours(wav.as_ref()), ["Presets", "private.wav"]);
    let preset = outside.write_preset("Private", &[]);
    assert_says(&server.call("read_preset", json!({"preset": preset})), &["\"isError\":true"]);
    Client::start(&home).ok("listen", json!({"audio_file": wav}));
}

#[test]
fn files_inside_our_folders_work_and_are_not_overwritten_unasked() {
    let (home, chosen) = (Home::new(), Home::new());
    home.ok(&["presets", "folder", &chosen.file("Presets")]);
    let server = HttpServer::start(&home);
    for wav in [home.file("own.wav"), "beside the presets.wav".into()] {
        server.ok("listen", json!({"wav_file": wav}));
        server.ok("listen", json!({"audio_file": wav}));
        assert_says(&server.call("listen", json!({"wav_file": wav})), &["exists"]);
    }
    assert!(chosen.presets().join("beside the presets.wav").exists());
    server.ok("listen", json!({"compare_to": "Halo Pad"}));
    server.ok("export_song", json!({"song": "Earthrise"}));
}
