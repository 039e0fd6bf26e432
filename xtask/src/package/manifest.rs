//! The manifest of an MCP bundle.

use cargo_metadata::Package;
use serde_json::{Value, json};

use crate::build::System;

pub fn manifest(command: &Package, program: &str, system: System) -> String {
    let platform = match system {
        System::Linux => "linux",
        System::MacOs => "darwin",
        System::Windows => "win32",
    };
    let manifest = json!({
        "manifest_version": "0.3",
        "name": "moondust",
        "display_name": "Moondust",
        "version": command.version.to_string(),
        "description": command.description,
        "long_description": "Shape, measure, match and save the sounds of the Moondust synth, and write songs with \
            them. It plays by itself. To play in a DAW, also install the plugins from the release archive.",
        "author": {"name": "The Moondust project"},
        "license": command.license,
        "keywords": ["synthesizer", "music", "audio"],
        "server": {
            "type": "binary",
            "entry_point": program,
            "mcp_config": launch(program, system),
        },
        "tools_generated": true,
        "prompts_generated": true,
        "compatibility": {"platforms": [platform]},
    });
    format!("{manifest:#}\n")
}

/// Claude Desktop unpacks a bundle without its execute bits, so a shell puts the program's back before it starts it.
fn launch(program: &str, system: System) -> Value {
    let path = format!("${{__dirname}}/{program}");
    match system {
        System::Windows => json!({"command": path, "args": ["mcp"]}),
        _ => {
            json!({"command": "/bin/sh", "args": ["-c", r#"[ -x "$0" ] || /bin/chmod u+x "$0"; exec "$0" mcp"#, path]})
        }
    }
}

#[cfg(unix)]
#[test]
fn the_server_starts_without_its_execute_bit_or_a_path() {
    let folder = tempfile::Builder::new().prefix("Claude's $Extensions ").tempdir().unwrap();
    std::fs::write(folder.path().join("server"), "#!/bin/sh\necho started $1\n").unwrap();
    let launch = launch("server", System::MacOs);
    let text = |value: &Value| value.as_str().unwrap().replace("${__dirname}", folder.path().to_str().unwrap());
    let mut command = std::process::Command::new(text(&launch["command"]));
    let output = command.args(launch["args"].as_array().unwrap().iter().map(text)).env("PATH", "").output().unwrap();
    assert_eq!(output.stdout, b"started mcp\n", "{output:?}");
}
