//! Variations and morphs, through the tools.

use moondust_test_rig::{Client, Home, Value, json};

use crate::{assert_says, current_settings, cutoff, with_bright_loaded};

fn candidate_lines(reply: &str) -> Vec<&str> {
    reply.lines().filter(|line| line.starts_with("  ") && !line.starts_with("  0.")).collect()
}

#[test]
fn candidates_are_tried_without_writing_and_keeping_one_is_one_step() {
    let (home, mut client) = with_bright_loaded();
    let file = || std::fs::read(home.preset_path("Bright")).unwrap();
    let (original, original_file) = (current_settings(&mut client), file());
    let reply = client.ok("vary_sound", json!({}));
    assert_eq!(candidate_lines(&reply).len(), 4, "{reply}");
    assert_eq!(current_settings(&mut client), original);

    let mut heard = vec![original.clone()];
    for number in [1, 2, 3] {
        assert_says(&client.ok("vary_sound", json!({"pick": number})), &[&format!("Playing candidate {number}")]);
        let now = current_settings(&mut client);
        assert!(!heard.contains(&now));
        heard.push(now);
    }
    client.ok("vary_sound", json!({"pick": 0}));
    assert_eq!(current_settings(&mut client), original);
    client.ok("vary_sound", json!({"pick": 2}));
    assert_eq!((current_settings(&mut client), file()), (heard[2].clone(), original_file));

    assert_says(&client.ok("vary_sound", json!({"keep": true})), &["Kept candidate 2", "Written to the preset"]);
    assert_eq!(current_settings(&mut client), heard[2].replace(", with unsaved changes", ""));
    assert_says(&client.ok("undo_current_sound", json!({})), &["variation 2"]);
    assert_eq!(current_settings(&mut client), original);
    assert_says(&client.ok("undo_current_sound", json!({})), &["the loading of \"Bright\""]);
}

#[test]
fn varying_again_gives_others_and_goes_on_from_the_one_that_plays() {
    let (_home, mut client) = with_bright_loaded();
    let original = current_settings(&mut client);
    let [first, second] = [(); 2].map(|()| client.ok("vary_sound", json!({"count": 2})));
    assert_ne!(candidate_lines(&first), candidate_lines(&second));

    client.ok("vary_sound", json!({"pick": 1}));
    let tried = current_settings(&mut client);
    client.ok("vary_sound", json!({"words": ["darker"], "count": 1}));
    client.ok("vary_sound", json!({"pick": 1}));
    client.ok("vary_sound", json!({"pick": 0}));
    assert_eq!(current_settings(&mut client), tried);
    client.ok("vary_sound", json!({"pick": 1, "keep": true}));
    assert!(!current_settings(&mut client).contains("unsaved"));
    client.ok("undo_current_sound", json!({}));
    assert_eq!(current_settings(&mut client), original);
}

#[test]
fn what_cannot_be_done_is_refused_with_its_cause() {
    let (_home, mut client) = with_bright_loaded();
    let original = current_settings(&mut client);
    assert_says(&client.refused("vary_sound", json!({"pick": 1})), &["no candidates"]);
    client.ok("vary_sound", json!({"count": 2}));
    for (tool, arguments, cause) in [
        ("vary_sound", json!({"pick": 3}), "no candidate 3"),
        ("vary_sound", json!({"keep": true}), "which to keep"),
        ("vary_sound", json!({"pick": 1, "words": ["darker"]}), "one or the other"),
        ("vary_sound", json!({"words": ["flibbertier"]}), "flibbertier"),
        ("vary_sound", json!({"words": ["darker on the wheel"]}), "alike at rest"),
        ("vary_sound", json!({"lock": ["Oscilators"]}), "Oscillators"),
        ("vary_sound", json!({"count": 9}), "from 1 to 8"),
        ("morph_sound", json!({}), "`to` or `candidate`"),
        ("morph_sound", json!({"to": "Halo Pat"}), "Halo Pad"),
        ("morph_sound", json!({"to": "Bright"}), "already"),
        ("morph_sound", json!({"candidate": 5}), "no candidate 5"),
        ("morph_sound", json!({"to": "Init", "amount": 1.5}), "from 0 to 1"),
    ] {
        assert_says(&client.refused(tool, arguments), &[cause]);
    }
    assert_eq!(current_settings(&mut client), original);
}

#[test]
fn a_morph_goes_to_the_last_sound_a_candidate_or_a_preset() {
    let (home, mut client) = with_bright_loaded();
    client.ok("adjust_current_sound", cutoff("375 Hz"));
    assert_says(&client.ok("morph_sound", json!({"to": "previous"})), &["375 Hz -> 1.5 kHz", "straight line"]);
    assert_eq!(home.preset_value("Bright", "filterCutoff"), Some(1_500.0));

    client.ok("vary_sound", json!({"count": 1}));
    client.ok("morph_sound", json!({"candidate": 1, "amount": 1, "save": false}));
    assert!(!client.ok("vary_sound", json!({"pick": 1})).contains("moved since"));

    client.ok(
        "create_preset",
        json!({"name": "Far", "changes": {"envRelease": "1 s"}, "macro_names": {"macro2": "Air"}}),
    );
    client.ok("morph_sound", json!({"to": "Far", "amount": 1, "confirm": true}));
    assert_says(&current_settings(&mut client), &["\"Air\""]);
    assert_eq!(home.render("Bright", &["--notes", "C3"]), home.render("Far", &["--notes", "C3"]));
}

#[test]
fn only_a_client_that_shows_panels_is_told_of_the_panel() {
    let home = Home::new();
    let mut plain = Client::start(&home);
    for method in ["tools/list", "resources/list"] {
        let listing = plain.request(method, json!({})).to_string();
        assert!(!listing.contains("panel_") && !listing.contains("ui://"), "{method}");
    }
    assert_eq!(plain.call("shape_sound", json!({"words": ["wider"]})).raw["_meta"], Value::Null);
    let call = json!({"name": "panel_read", "arguments": {"panel": "1"}});
    assert_says(&plain.exchange("tools/call", call)["error"].to_string(), &["no tool"]);

    let mut chat = Client::showing_panels(&home);
    assert_says(&chat.request("resources/list", json!({})).to_string(), &["ui://moondust/panel"]);
    assert_says(&chat.refused("panel_read", json!({"panel": "1"})), &["no longer at hand"]);
}

#[test]
fn a_panel_keeps_and_undoes_in_a_preset_that_is_not_loaded() {
    let home = Home::new();
    home.write_preset("Bright", &crate::BRIGHT);
    let mut chat = Client::showing_panels(&home);
    let shown = chat.call("shape_sound", json!({"words": ["darker"], "preset": "Bright", "preview": true}));
    let panel = &shown.raw["_meta"]["moondust/panel"];
    assert_says(&chat.refused("panel_undo", json!({"panel": panel})), &["nothing to undo"]);
    chat.ok("panel_keep", json!({"panel": panel, "sound": 1}));
    assert!(home.preset_value("Bright", "filterCutoff") < Some(6_000.0));
    chat.ok("panel_undo", json!({"panel": panel}));
    assert_eq!(home.preset_value("Bright", "filterCutoff"), Some(6_000.0));
}

#[test]
fn all_tools_together_take_under_36_kb_of_a_models_context() {
    let listing = Client::showing_panels(&Home::new()).request("tools/list", json!({}));
    let size = |tool: &Value| {
        json!({"name": tool["name"], "description": tool["description"], "inputSchema": tool["inputSchema"]})
            .to_string()
            .len()
    };
    let bytes: usize = listing["tools"].as_array().unwrap().iter().map(size).sum();
    assert!(bytes < 36_000, "{bytes} bytes");
}
