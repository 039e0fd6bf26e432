//! The tools that keep songs: what they refuse, and that nothing is lost.

use std::fs;

use moondust_test_rig::{Client, Home, json};

const SONG: &str = "format = 1\n[tracks.lead]\npreset = \"Init\"\n\n[sections.a]\nlead = \"C4 C4 C4 E4 |\"  # tune\n\
                    [sections.b]\nlead = \"G4 G4 A4 E4 |\"\n";

fn with_song(text: &str) -> (Home, Client, impl Fn() -> String + use<>) {
    let home = Home::new();
    let path = home.path().join("Songs/Tune.toml");
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, text).unwrap();
    let client = Client::start(&home);
    (home, client, move || fs::read_to_string(&path).unwrap())
}

#[test]
fn an_edit_lands_whole_or_not_at_all() {
    let windows_text = SONG.replace('\n', "\r\n");
    let (_home, mut client, text) = with_song(&windows_text);
    for (edit, reason) in [
        (json!({"old": "E4", "new": "F4"}), "2 matches, at lines 6, 8"),
        (json!({"old": "E4", "new": "F4", "count": 3}), "2 matches, not 3"),
        (json!({"old": "C4 C4", "new": "D4 D4"}), "overlap"),
        (json!({"old": "G4  G4", "new": "F4"}), "but for its spaces"),
        (json!({"old": "A4", "new": "H4"}), "line 8: in section b, track lead, found \"H4\", expected a note"),
        (json!({"old": "A4 ", "new": ""}), "bar 1 of this pattern has 3"),
        (json!({"old": "Init", "new": "Crater Bas"}), "no preset named \"Crater Bas\"; did you mean \"Crater Bass\""),
    ] {
        let mut arguments = edit;
        arguments["song"] = "tune".into();
        let refusal = client.refused("edit_song", arguments);
        assert!(refusal.contains(reason), "{refusal}");
    }
    assert_eq!(text(), windows_text);
    client.ok("edit_song", json!({"song": "Tune", "old": "E4", "new": "F4", "count": 2, "note": "lift"}));
    client.ok("edit_song", json!({"song": "Tune", "old": "[sections.b]\n", "new": "[sections.b]\nbars = 2\n"}));
    assert_eq!(text(), windows_text.replace("E4", "F4").replace("b]\r\n", "b]\r\nbars = 2\r\n"));
    assert!(client.ok("read_song", json!({"song": "Tune", "history": true})).contains("by test-client (\"lift\")"));
}

#[test]
fn nothing_is_replaced_unless_asked_and_all_can_be_brought_back() {
    let (home, mut client, text) = with_song(SONG);
    assert!(client.refused("write_song", json!({"song": "TUNE", "copy_of": "Earthrise"})).contains("exists"));
    assert!(client.refused("write_song", json!({"song": "../Out", "text": SONG})).contains("cannot be used as a name"));
    client.ok("write_song", json!({"song": "Tune", "copy_of": "Earthrise", "overwrite": true}));
    client.ok("delete_song", json!({"song": "Tune"}));
    assert!(client.ok("list_songs", json!({})).contains("In the trash: Tune."));
    client.ok("undo_song", json!({"song": "Tune"}));
    client.ok("undo_song", json!({"song": "Tune"}));
    assert_eq!(text(), SONG);

    fs::write(home.file("take - lead.wav"), "mine").unwrap();
    let refusal = client.refused("render_song", json!({"song": "Tune", "file": home.file("take.wav"), "stems": true}));
    assert!(refusal.contains("take - lead.wav exists"), "{refusal}");
    for name in ["Tune.mid", "Tune 2.mid"] {
        assert!(client.ok("export_song", json!({"song": "Tune"})).contains(name));
    }
    let exported = home.file("Songs/Exports/Tune.mid");
    assert!(client.refused("import_song", json!({"file": exported})).contains("exists"));
    assert!(client.ok("import_song", json!({"file": exported, "song": "Back"})).contains("8 notes"));
}

#[test]
fn renders_sent_side_by_side_each_get_a_file() {
    let (home, mut client, _) = with_song(SONG);
    let calls = ["a", "b"].map(|bars| client.begin("render_song", json!({"song": "Tune", "bars": bars})));
    calls.into_iter().for_each(|call| assert!(!client.finish(call).is_error));
    assert_eq!(fs::read_dir(home.path().join("Songs/Exports")).unwrap().count(), 2);
}

#[test]
fn a_read_only_song_and_an_example_can_only_be_copied() {
    let marked = format!("read_only = true\n{SONG}");
    let (_home, mut client, text) = with_song(&marked);
    for (tool, mut arguments) in [
        ("edit_song", json!({"old": "A4", "new": "B4"})),
        ("edit_song", json!({"old": "read_only = true", "new": "tempo = 90"})),
        ("write_song", json!({"text": SONG.replace("A4", "B4"), "overwrite": true})),
        ("undo_song", json!({})),
        ("delete_song", json!({})),
    ] {
        arguments["song"] = "Tune".into();
        assert!(client.refused(tool, arguments).contains("read-only"), "{tool}");
    }
    client.ok("play_song", json!({"song": "Tune"}));
    let reply = client.call("adjust_current_sound", json!({"changes": {"filterCutoff": 300}})).text;
    assert!(reply.contains("read-only"), "{reply}");
    assert_eq!(text(), marked);
    assert!(client.refused("delete_song", json!({"song": "Earthrise"})).contains("built in"));

    client.ok("write_song", json!({"song": "Mine", "copy_of": "Tune"}));
    let copy = client.request("resources/read", json!({"uri": "moondust://songs/Mine"}));
    assert_eq!(copy["contents"][0]["text"], SONG.trim_end());
    client.ok("edit_song", json!({"song": "Tune", "old": "read_only = true\n"}));
    assert_eq!(text(), SONG);
}

#[test]
fn a_song_cannot_grow_too_large_and_one_that_has_is_still_listed() {
    let (home, mut client, _) = with_song(SONG);
    client.ok("write_song", json!({"song": "Big", "text": format!("{SONG}# {}\n", "~".repeat(100_000))}));
    let to_100_gb = json!({"song": "Big", "old": "~", "new": "-".repeat(1 << 20), "count": 100_000});
    assert!(client.refused("edit_song", to_100_gb).contains("limit of 4 MB"));
    fs::File::create(home.file("Songs/Huge.toml")).unwrap().set_len(1 << 32).unwrap();
    assert!(client.refused("read_song", json!({"song": "Huge"})).contains("limit of 4 MB"));
    assert!(client.ok("list_songs", json!({})).contains("Huge: has errors"));
}

#[test]
fn undo_keeps_what_was_typed_since_or_says_why_it_cannot() {
    let (home, mut client, text) = with_song(SONG);
    let type_in = |more: &str| fs::write(home.file("Songs/Tune.toml"), text() + more).unwrap();
    let add_track =
        json!({"song": "Tune", "old": "[sections.a]", "new": "[tracks.bass]\npreset = 'Init'\n[sections.a]"});
    client.ok("edit_song", add_track.clone());
    type_in("\n# typed\n");
    client.ok("undo_song", json!({"song": "Tune"}));
    assert_eq!(text(), format!("{SONG}\n# typed\n"));

    client.ok("edit_song", add_track);
    type_in("[sections.typed]\nbass = 'C2'\n");
    let typed = text();
    let refusal = client.refused("undo_song", json!({"song": "Tune"}));
    assert!(refusal.contains("needs that step") && text() == typed, "{refusal}");
}

#[test]
fn a_tracks_routes_are_lines_in_its_song() {
    let velocity = "Velocity -> pan 20%";
    let (_home, mut client, text) = with_song(&SONG.replace("\n\n", &format!("\nroutes = ['{velocity}'] # mine\n")));
    client.ok("play_song", json!({"song": "Tune", "action": "pause"}));
    assert!(client.ok("read_current_sound", json!({"instance": "lead"})).contains(velocity));

    client.ok("adjust_current_sound", json!({"routes": ["Key -> pitch 1 st"]}));
    assert!(text().contains(&format!("routes = [\"{velocity}\", \"Key -> pitch 1 st\"] # mine")), "{}", text());
    client.ok("adjust_current_sound", json!({"routes": ["Velocity -> pan 0"]}));
    client.ok("play_song", json!({"action": "stop"}));
    client.ok("play_song", json!({"song": "Tune", "action": "pause"}));
    let reopened = client.ok("read_current_sound", json!({"instance": "lead"}));
    assert!(reopened.contains("Key -> pitch 1 st") && !reopened.contains(velocity), "{reopened}");

    let bad = json!({"song": "Tune", "old": "routes = []", "new": "routes = ['Kye -> pitch 1 st']"});
    assert!(client.refused("edit_song", bad).contains("line 4"));
}
