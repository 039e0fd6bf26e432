//! What MCP clients need of a server, beyond the specification.

use std::process::Stdio;

use moondust_engine::{Kind, Param, Patch};
use moondust_test_rig::{Client, Home, Value, binary, json};

use crate::{BRIGHT, assert_says, current_settings, cutoff, with_bright_loaded};

const MOST_REPLY_BYTES: usize = 20_000;

fn tools(client: &mut Client) -> Vec<Value> {
    client.request("tools/list", json!({}))["tools"].as_array().unwrap().clone()
}

/// Follows a reply through all its pages, as a model would.
fn all_pages(client: &mut Client, tool: &str, mut arguments: Value) -> String {
    let mut whole = String::new();
    for next in 2.. {
        let answer = client.call(tool, arguments.clone());
        assert!(!answer.is_error, "{}", answer.text);
        assert!(answer.raw.to_string().len() < MOST_REPLY_BYTES, "{tool} sent {} bytes", answer.raw.to_string().len());
        whole += &format!("{}\n", answer.text);
        if !answer.text.contains(&format!("page={next}")) {
            break;
        }
        arguments["page"] = next.into();
    }
    whole
}

#[test]
fn the_connectors_tools_keep_their_names_and_arguments() {
    let home = Home::new();
    let tools = tools(&mut Client::start(&home));
    let connector: [(&str, &[&str], &[&str]); 10] = [
        ("list_presets", &[], &[]),
        ("read_preset", &["preset"], &["include_defaults"]),
        ("read_current_sound", &[], &[]),
        ("adjust_current_sound", &["changes"], &["note"]),
        ("create_preset", &["name", "changes"], &["based_on", "note"]),
        ("adjust_preset", &["preset", "changes"], &["note"]),
        ("undo_preset", &["preset"], &[]),
        ("preset_history", &["preset"], &[]),
        ("compare_presets", &["first", "second"], &[]),
        ("list_parameters", &[], &["query"]),
    ];
    for (name, required, optional) in connector {
        let tool = tools.iter().find(|tool| tool["name"] == name).expect(name);
        assert_eq!(tool["inputSchema"]["required"], json!(required), "{name}");
        assert!(optional.iter().all(|argument| tool["inputSchema"]["properties"][argument].is_object()), "{name}");
        assert_eq!(tool["outputSchema"]["properties"]["result"]["type"], "string", "{name}");
    }
}

#[test]
fn every_schema_is_inline_typed_and_described() {
    let home = Home::new();
    for tool in tools(&mut Client::start(&home)) {
        let (name, schema) = (&tool["name"], &tool["inputSchema"]);
        for keyword in ["\"$ref\"", "\"$defs\"", "\"$schema\"", "\"anyOf\"", "\"oneOf\"", "\"allOf\""] {
            assert!(!schema.to_string().contains(keyword), "{name} uses {keyword}");
        }
        for (argument, property) in schema["properties"].as_object().unwrap() {
            assert!(property["type"].is_string(), "{name}: {argument} has no single type");
            assert!(property["description"].as_str().is_some_and(|text| text.len() > 10), "{name}: {argument}");
        }
        // Some clients cut a description at 2,048 characters.
        assert!((60..2_048).contains(&tool["description"].as_str().unwrap().len()), "{name}");
        for hint in ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"] {
            assert!(tool["annotations"][hint].is_boolean(), "{name} has no {hint}");
        }
        if schema["properties"].get("overwrite").is_some() {
            let hints = &tool["annotations"];
            assert!(hints["readOnlyHint"] == false && hints["destructiveHint"] == true, "{name} can replace files");
        }
    }
}

#[test]
fn all_that_the_server_says_names_real_tools_and_parameters() {
    let home = Home::new();
    let mut client = Client::start(&home);
    let tools = tools(&mut client);
    let instructions = client.greeting["instructions"].as_str().unwrap().to_owned();
    let mut said = instructions.clone();
    said.extend(tools.iter().map(|tool| format!(" {}", tool["description"].as_str().unwrap())));
    for prompt in client.request("prompts/list", json!({}))["prompts"].as_array().unwrap() {
        let argument = prompt["arguments"][0]["name"].as_str().unwrap_or("unused");
        let filled = client.request("prompts/get", json!({"name": prompt["name"], "arguments": {argument: "x"}}));
        said += &format!(" {}", filled["messages"][0]["content"]["text"].as_str().unwrap());
    }
    let arguments = || tools.iter().flat_map(|tool| tool["inputSchema"]["properties"].as_object().unwrap());
    let is_argument =
        |word: &str| arguments().any(|(name, schema)| name == word || schema["items"]["properties"][word].is_object());
    for word in said.split(|letter: char| !letter.is_alphanumeric() && letter != '_') {
        if word.contains('_') {
            let is_song_key = said.contains(&format!("{word} = "));
            let is_tool = tools.iter().any(|tool| tool["name"] == word);
            assert!(is_tool || is_argument(word) || is_song_key, "there is no {word}");
        } else if word.len() > 4 && word.starts_with(char::is_lowercase) && word.contains(char::is_uppercase) {
            let id = word.replace("lfoN", "lfo1").replace("FilterN", "Filter1");
            assert!(Param::from_id(&id).is_some(), "there is no parameter {word}");
        }
    }
    assert!(instructions.find("## Signal flow").unwrap() < 2_000, "how to work must survive being cut short");
    assert!(instructions.find("moondust://guide").unwrap() < 1_000, "and so must the way to the rest");
}

#[test]
fn json_inside_strings_gives_the_same_results() {
    let run = |stringly: bool| {
        let (_home, mut client) = with_bright_loaded();
        let calls = [
            ("adjust_current_sound", json!({"changes": {"filterCutoff": 900, "subOscOn": true}, "save": false})),
            ("read_current_sound", json!({"include_defaults": true, "page": 1})),
            ("create_preset", json!({"name": 808, "changes": {"osc1Detune": -7.5}, "tags": ["bass", "dark"]})),
            ("read_preset", json!({"preset": 808, "include_defaults": false})),
            ("save_current_sound", json!({"name": 808, "overwrite": true})),
        ];
        calls.map(|(tool, mut arguments)| {
            let wrapped = arguments.as_object_mut().unwrap().values_mut().filter(|_| stringly);
            wrapped.for_each(|value| *value = value.to_string().into());
            client.ok(tool, arguments)
        })
    };
    assert_eq!(run(true), run(false));
}

#[test]
fn every_argument_of_every_tool_is_read_from_a_string() {
    let home = Home::new();
    let mut client = Client::start(&home);
    for tool in tools(&mut client) {
        for (argument, property) in tool["inputSchema"]["properties"].as_object().unwrap() {
            let plain = match property["type"].as_str().unwrap() {
                "string" => continue,
                "boolean" => json!(true),
                "array" => json!(["a"]),
                "object" => json!({"a": "1"}),
                _ => property["minimum"].clone(),
            };
            // Arguments are checked in order, so reaching the unknown one shows that this one passed.
            let reason = client.refused(tool["name"].as_str().unwrap(), json!({argument: plain.to_string(), "zzz": 1}));
            assert_says(&reason, &["There is no argument `zzz`", argument]);
        }
    }
}

#[test]
fn an_unknown_tool_or_argument_gets_its_near_match() {
    let (_home, mut client) = with_bright_loaded();
    assert_says(&client.refused("read_preset", json!({"presets": "Bright"})), &["Did you mean preset?"]);
    let response = client.exchange("tools/call", json!({"name": "adjust_sound", "arguments": {}}));
    assert_says(response["error"]["message"].as_str().unwrap(), &["adjust_current_sound"]);
}

#[test]
fn text_stands_alone_and_pictures_come_without_structured_content() {
    let (_home, mut client) = with_bright_loaded();
    let plain = client.call("read_current_sound", json!({}));
    assert_eq!(plain.raw["structuredContent"], json!({"result": plain.text}));

    let pictured = client.call("listen", json!({"picture": true}));
    assert!(pictured.pictures[0].starts_with(b"\x89PNG"));
    assert!(pictured.raw.get("structuredContent").is_none());
    assert_says(&pictured.text, &["LUFS"]);
    let blocks = pictured.raw["content"].as_array().unwrap();
    assert!(blocks.iter().all(|block| block["type"] == "text" || block["type"] == "image"));
}

#[test]
fn long_replies_come_in_pages_that_leave_nothing_out() {
    let home = Home::new();
    let names: Vec<_> = (0..5_000).map(|number| format!("Größe Nummer {number:04}")).collect();
    names.iter().for_each(|name| drop(home.write_preset(name, &[])));
    let far_end =
        |param: Param| if param.default_value() == param.range().1 { param.range().0 } else { param.range().1 };
    home.write_preset("Everything", &Param::ALL.map(|param| (param.id(), far_end(param))));
    let mut client = Client::start(&home);

    let listed = all_pages(&mut client, "list_presets", json!({}));
    let listed: std::collections::HashSet<_> = listed.lines().map(str::trim).collect();
    assert!(names.iter().all(|name| listed.contains(name.as_str())));
    for (tool, arguments) in [
        ("read_preset", json!({"preset": "Everything", "include_defaults": true})),
        ("compare_presets", json!({"first": "Init", "second": "Everything"})),
        ("list_parameters", json!({})),
    ] {
        let whole = all_pages(&mut client, tool, arguments);
        assert!(Param::ALL.iter().all(|param| whole.contains(&format!("  {}: ", param.id()))), "{tool}");
    }
    let huge_reason = client.call("adjust_current_sound", json!({"changes": vec!["x"; 50_000]}));
    assert!(huge_reason.is_error && huge_reason.raw.to_string().len() < MOST_REPLY_BYTES);
}

#[test]
fn every_parameter_is_set_and_read_in_real_units() {
    let home = Home::new();
    let mut client = Client::start(&home);
    let mut wanted = Patch::default();
    for param in Param::ALL {
        let switched = 1.0 - param.default_value();
        wanted.set(param, if matches!(param.kind(), Kind::Switch) { switched } else { param.from_knob(0.7) });
    }
    let typed = Param::ALL.map(|param| (param.id().to_owned(), wanted.show_brief(param, wanted[param]).into()));
    let changes = Value::Object(typed.iter().cloned().collect());
    client.ok("adjust_current_sound", json!({"changes": changes, "confirm": true}));

    let read = all_pages(&mut client, "read_current_sound", json!({"include_defaults": true}));
    for (id, value) in typed {
        let line = read.lines().find(|line| line.starts_with(&format!("  {id}: "))).unwrap();
        assert_says(line, &[value.as_str().unwrap()]);
    }
}

#[test]
fn a_cancelled_call_changes_nothing() {
    let (home, mut client) = with_bright_loaded();
    let (before, file) = (current_settings(&mut client), std::fs::read(home.preset_path("Bright")).unwrap());
    // A program in the middle of a save holds the edit up until the cancellation has been heard.
    let folders = moondust_presets::Folders::under(home.path());
    let library = moondust_presets::Library::open(&folders);
    let saving = library.edit("Bright", &moondust_presets::Note::default(), |_| {
        let call = client.begin("adjust_preset", json!({"preset": "Bright", "changes": {"filterCutoff": 100}}));
        client.cancel(call);
        client.request("ping", json!({}));
        client.request("ping", json!({}));
        Ok::<_, moondust_presets::Error>(())
    });
    saving.unwrap();
    assert_eq!(current_settings(&mut client), before);
    assert!(client.hang_up());
    assert_eq!(std::fs::read(home.preset_path("Bright")).unwrap(), file);
}

#[test]
fn no_search_can_be_asked_to_outlast_a_clients_patience() {
    let (_home, mut client) = with_bright_loaded();
    let too_long = json!({"audio_file": "note.wav", "seconds": 30});
    assert_says(&client.refused("match_sound", too_long), &["`seconds`: expected a number from 1 to"]);
}

#[test]
fn a_line_that_is_not_json_gets_a_parse_error_and_the_server_goes_on() {
    use std::io::{BufRead, BufReader, Write};

    let home = Home::new();
    let mut server = home.command().arg("mcp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut replies) =
        (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let mut exchange = |lines: &[u8]| -> Value {
        input.write_all(lines).unwrap();
        serde_json::from_str(&replies.next().unwrap().unwrap()).unwrap()
    };
    for lines in [&b"hello\n"[..], b"\r\n{\"jsonrpc\": \"2.0\", \"id\": 1,\r\n", b"\xff\xfe\n"] {
        assert_eq!(exchange(lines)["error"]["code"], -32_700, "{lines:?}");
    }
    let hello =
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}});
    let request = json!({"jsonrpc": "2.0", "id": 2, "method": "initialize", "params": hello});
    assert_eq!(exchange(format!("\u{feff}{request}\n").as_bytes())["result"]["serverInfo"]["name"], "moondust");
    assert_eq!(exchange(b"{]\n")["error"]["code"], -32_700);
    drop(input);
    assert!(server.wait().unwrap().success());
}

#[test]
fn stdout_is_only_json_rpc_however_much_is_logged() {
    let home = Home::new();
    let log = std::fs::File::create(home.file("log")).unwrap();
    // With no device at all, the audio libraries complain.
    let mut command = if cfg!(target_os = "linux") { home.command_with_devices(&[]) } else { home.command() };
    let mut client = Client::spawn(command.arg("mcp").env("MOONDUST_LOG", "trace").stderr(Stdio::from(log)));
    client.ok("adjust_current_sound", cutoff("500"));
    client.refused("play_notes", json!({"notes": "C4"}));
    #[cfg(target_os = "linux")]
    assert_eq!(std::fs::read_link(format!("/proc/{}/fd/1", client.server_pid())).unwrap(), home.path().join("log"));
    assert!(client.hang_up());
    assert!(std::fs::read_to_string(home.file("log")).unwrap().contains("TRACE"));
}

#[test]
fn it_starts_with_an_empty_path_from_a_folder_with_spaces() {
    let home = Home::new();
    let folder = home.path().join("My Music Tools");
    std::fs::create_dir(&folder).unwrap();
    let program = folder.join(binary().file_name().unwrap());
    #[cfg(unix)]
    std::os::unix::fs::symlink(binary(), &program).unwrap();
    #[cfg(not(unix))]
    std::fs::copy(binary(), &program).unwrap();
    let mut command = std::process::Command::new(program);
    command.arg("mcp").current_dir(&folder).env_clear().env("PATH", "").env("MOONDUST_HOME", &folder);
    let mut client = Client::spawn(&mut command);
    client.ok("create_preset", json!({"name": "New One", "changes": {"filterCutoff": 500}}));
    assert!(folder.join("Presets/New One.sdpreset").exists());
}

#[test]
fn resources_and_prompts_can_all_be_read() {
    let (home, mut client) = with_bright_loaded();
    home.write_preset("Café 100%", &BRIGHT);
    let listed = client.request("resources/list", json!({}));
    let mut read = |uri: &str| client.request("resources/read", json!({"uri": uri}))["contents"][0]["text"].to_string();
    for resource in listed["resources"].as_array().unwrap() {
        assert!(read(resource["uri"].as_str().unwrap()).len() < MOST_REPLY_BYTES);
    }
    assert_says(&read("moondust://current"), &["filterCutoff: 6 kHz"]);
    assert_says(&read("moondust://presets"), &["Bright", "Halo Pad"]);
    assert_says(&read("moondust://presets/Caf%C3%A9%20100%25"), &["Café 100%", "osc1Waveform: Saw"]);
    assert_says(&read("moondust://vocabulary"), &["darker", "centroid"]);
    assert_says(&read("moondust://parameters"), &["filterCutoff", "moondust://parameters?page=2"]);
    assert_says(&read("moondust://parameters?page=2"), &["[Page 2 of"]);
    std::fs::write(home.preset_path("Broken"), "<PARAM").unwrap();
    for (uri, code) in [("presets/Nothing", -32_002), ("guide?page=9", -32_002), ("presets/Broken", -32_603)] {
        let response = client.exchange("resources/read", json!({"uri": format!("moondust://{uri}")}));
        assert_eq!(response["error"]["code"], code, "{uri}");
    }

    let prompt = client.request("prompts/get", json!({"name": "change_sound", "arguments": {"wish": "less {wish}"}}));
    assert_says(&prompt["messages"][0]["content"]["text"].to_string(), &["playing: less {wish}", "shape_sound"]);
    assert!(client.exchange("prompts/get", json!({"name": "change_sound"}))["error"].is_object());
}
