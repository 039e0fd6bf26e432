use moondust_engine::{Event, Param, Patch};
use proptest::prelude::*;

use super::random::{seeded, song_text};
use super::*;
use crate::time::show_beats;

const ONE_TRACK: &str = "[tracks.lead]\npreset = 'Init'\n";

fn song(settings: &str, sections: &str) -> Song {
    Song::parse(&format!("{settings}\n{ONE_TRACK}{sections}")).unwrap()
}

fn spans(song: &Song) -> String {
    let show = |note: PlayedNote| format!("{}-{}", show_beats(note.down), show_beats(note.up));
    song.strikes(0).map(show).collect::<Vec<_>>().join(" ")
}

/// Each event of the next frames as (frame, key, is down), at 1 kHz.
fn play(cursor: &mut TrackCursor, song: &Song, frames: usize) -> Vec<(usize, u8, bool)> {
    let events = std::iter::from_fn(|| cursor.next_event(song, 0, frames)).map(|(frame, event)| match event {
        Event::NoteOn { key, .. } => (frame, key, true),
        Event::NoteOff { key, .. } => (frame, key, false),
        other => panic!("{other:?}"),
    });
    let events = events.collect();
    cursor.advance(frames);
    events
}

#[test]
fn the_help_is_a_song() {
    let song = Song::parse(SONG_HELP).unwrap();
    assert_eq!(song.outline(), "verse ×2 (bars 1-8), chorus (9-10)");
    assert_eq!((song.bars_of("Verse"), song.bars_of("5-8"), song.bars_of("all")), (Ok(0..4), Ok(4..8), Ok(0..10)));
    assert_eq!(song.note_count(1), 32);
    let place = song.place_at(song.seconds_at(8, 0.375));
    assert_eq!((place.section, place.bar, place.beat), ("chorus", 9, 2.5));
}

#[test]
fn pasted_text_reads_like_typed_text() {
    let typed = "\n[tracks.'é']\npreset = 'Init'\n[sections.a]\n'é' = 'C4'\n";
    let pasted = format!("```toml{}```", typed.replacen('é', "e\u{301}", 1).replace(" =", "\u{a0}="));
    assert_eq!(Song::parse(&Song::cleaned(&pasted)).unwrap(), Song::parse(typed).unwrap());
}

#[test]
fn short_patterns_repeat_and_sections_keep_their_own_time() {
    let song = song(
        "tempo = '60 BPM'",
        "[sections.a]\nbars = 3\nlead = 'C4:6 D4:2'\n[sections.b]\ntime = '3/8'\ntempo = 30\nLead = '1/8 E4'",
    );
    assert_eq!(spans(&song), "0-6 6-8 8-12 12-12.5 12.5-13 13-13.5");
    assert_eq!(song.length_s(), 15.0);
}

#[test]
fn the_most_sections_are_found_by_name_in_any_case() {
    let sections: String = (0..MAX_SECTIONS).map(|number| format!("[sections.'Été {number}']\nbars = 1\n")).collect();
    let entries = vec![format!("éTÉ {}", MAX_SECTIONS - 1); 10_000];
    let song = song(&format!("time = '1/8'\narrangement = {entries:?}"), &sections);
    assert_eq!(song.outline(), "Été 1999 ×10000 (bars 1-10000)");
}

#[test]
fn swing_delays_the_off_steps_and_leaves_triplets_alone() {
    let song =
        song("swing = 75\nswing_step = '1/8'\ntime = '2/4'", "[sections.a]\nlead = '1/8 C4 C4 1/8t . C4:1.5 .:0.5'");
    assert_eq!(spans(&song), "0-0.75 0.75-1 1.33333-1.83333");
}

#[test]
fn solo_mute_and_pan_set_the_gains() {
    let tracks = "[tracks]\na = {preset='Init', solo=true, pan=-1}\nb = {preset='Init'}\nc = {preset='Init', solo=true, mute=true}";
    let song = Song::parse(&format!("volume = -20\n{tracks}\n[sections.s]\nbars = 1")).unwrap();
    assert!((song.gains(0)[0] - 0.1414).abs() < 1e-4 && song.gains(0)[1] == 0.0);
    assert_eq!([song.gains(1), song.gains(2)], [[0.0; 2]; 2]);
}

#[test]
fn errors_give_the_line_the_token_and_what_was_expected() {
    let cases = [
        ("temp = 90", "", "line 1: found \"temp\", expected a song's setting (did you mean tempo"),
        ("tempo = 5000", "", "line 1: found \"5000\", expected a number from 3.5 to 999 BPM for tempo"),
        ("time = 4/4", "", "line 1: found \"time = 4/4\", which is not TOML"),
        ("title = “Hi”", "", "quotes must be straight"),
        ("format = 3\nfuture = 1", "", "a newer Moondust wrote this song"),
        ("arrangement = ['a',\n'chorus']", "", "line 2: found \"chorus\", expected a section's name (a)"),
        ("loop = '3-9'", "", "expected bars within 1-1"),
        (
            "",
            "laed = 'C4'",
            "line 6: found \"laed\", expected a track's name or a section's setting (did you mean lead?)",
        ),
        (
            "",
            "lead = \"\"\"\nC4:4 |\r\nC4\\t H4\"\"\"",
            "line 8: in section a, track lead, found \"H4\", expected a note",
        ),
        ("", "lead = 'C4 D4 E4'", "line 6: in section a, track lead, found 3 beats, expected whole bars of 4 beats"),
        ("", "lead = 'C4:8'", "found 8 beats, expected at most the section's 4 beats"),
        ("", "[tracks.key]\npreset = 'Init'", "line 6: found \"key\", expected another name"),
        ("", "[tracks.'../x']\npreset = 'Init'", "expected a name of up to 40 letters"),
        ("", "[tracks.b]\npreset = 'Init'\noverrides.filterCutof = 1", "line 8: There is no parameter \"filterCutof\""),
        ("arrangement = ['a*1801']", "", "expected a song of at most 60 minutes"),
        ("arrangement = ['a*1000']", "lead = '1/128 C4+D4+E4'", "expected a song of at most 250000 notes"),
    ];
    for (settings, notes, message) in cases {
        let error = Song::parse(&format!("{settings}\n{ONE_TRACK}[sections.a]\nbars = 1\n{notes}")).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}

#[test]
fn a_missing_preset_and_a_bad_override_are_named() {
    let text = "[tracks.a]\npreset = 'Nope'\n[tracks.b]\npreset = 'Init'\n\noverrides.filterCutoff = '90 kHz'\n[sections.s]\nbars = 1";
    let find = |name: &str| if name == "Init" { Ok(Patch::default()) } else { Err("no such preset") };
    let error = Song::parse(text).unwrap().patches(find).unwrap_err().to_string();
    assert_eq!(
        error,
        "line 2: in track a, no such preset\nline 6: found \"90 kHz\", expected 20 Hz to 20 kHz for filterCutoff"
    );
}

#[test]
fn overrides_are_written_around_comments_and_leave_no_trace_when_taken_back() {
    let preset = Patch::default();
    let set = |text: &str, values: &[(Param, f32)]| {
        Song::parse(text).unwrap().with_overrides(text, 0, &preset, values).unwrap()
    };
    let plain = "# Mine\n[tracks.Bass]   # low\npreset   = 'Init'\n\n# Notes\n[sections.a]\nbass = 'C2'  # root\n";
    let changed = set(plain, &[(Param::FilterCutoff, 1200.0), (Param::Osc1Waveform, 3.0)]);
    let table = "'Init'\n\n[tracks.Bass.overrides]\nfilterCutoff = \"1.2 kHz\"\nosc1Waveform = \"Square\"\n";
    assert_eq!(changed, plain.replace("'Init'\n", table));
    let back = [Param::FilterCutoff, Param::Osc1Waveform].map(|param| (param, preset[param]));
    assert_eq!(set(&changed, &back), plain);

    let inline = plain.replace("'Init'\n", "'Init'\noverrides = { 'Filter Cutoff' = '*0.5' } # darker\n");
    let changed = set(&inline, &[(Param::FilterCutoff, 300.0), (Param::Polyphony, 4.0)]);
    assert_eq!(changed, inline.replace("'*0.5'", "\"300 Hz\", polyphony = 4"));
}

#[test]
fn any_values_can_be_kept_whatever_the_overrides_imply() {
    let preset = Patch::default();
    let text =
        "[tracks.a]\npreset = 'Init'\noverrides = { lfo1Rate = '5 Hz', delayRate = '1/8' }\n[sections.s]\nbars = 1";
    let song = Song::parse(text).unwrap();
    for param in Param::ALL {
        for value in [param.range().0, param.from_knob(0.37), param.range().1] {
            let changed = Song::parse(&song.with_overrides(text, 0, &preset, &[(param, value)]).unwrap()).unwrap();
            let wanted = song.tracks[0].patch(&preset).unwrap().with(param, value);
            assert!(changed.tracks[0].patch(&preset) == Ok(wanted), "{}", param.id());
        }
    }
}

#[test]
fn an_edit_keeps_the_notes_that_both_versions_hold() {
    let [old, new] = ["C4+E4:8", "C4+G4:6 .:2"].map(|notes| song("", &format!("[sections.a]\nlead = '{notes}'")));
    let mut cursor = TrackCursor::new(1000.0);
    cursor.catch_up(&old, 0, 0);
    assert_eq!(play(&mut cursor, &old, 2000), [(0, 60, true), (0, 64, true)]);
    cursor.catch_up(&new, 0, 2000);
    assert_eq!(play(&mut cursor, &new, 2000), [(0, 67, true), (0, 64, false), (1000, 60, false), (1000, 67, false)]);
}

#[test]
fn a_note_that_rings_past_a_loop_keeps_its_length() {
    let song = song("", "[sections.a]\nlead = '@4 C4:2 |'");
    let mut cursor = TrackCursor::new(1000.0);
    cursor.jump(&song, 0, 0);
    play(&mut cursor, &song, 2000);
    cursor.jump(&song, 0, 0);
    assert_eq!(play(&mut cursor, &song, 2000), [(500, 60, false), (1500, 60, true)]);
}

#[test]
fn a_bar_follows_its_section_through_an_edit() {
    let sections = "[sections.a]\nbars = 2\n[sections.b]\nbars = 4";
    let [old, new] =
        ["['a', 'b', 'a']", "['b*2', 'a*2']"].map(|order| song(&format!("arrangement = {order}"), sections));
    assert_eq!([1, 3, 7].map(|bar| old.same_bar_in(&new, bar)), [9, 1, 11]);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_damaged_song_gives_an_error_or_can_be_exported(
        damage in proptest::collection::vec((0..SONG_HELP.len(), 0..6usize, r#"[-0-9.|@:*()\[\]{}"'=#x/ \né]{0,3}"#), 40),
    ) {
        for (at, length, noise) in damage {
            let text = [&SONG_HELP[..at], &noise, SONG_HELP.get(at + length..).unwrap_or("")].concat();
            match Song::parse(&text) {
                Ok(song) => prop_assert!(song.to_midi().starts_with(b"MThd") && song.to_musicxml().unwrap().contains("<measure")),
                Err(error) => prop_assert!(error.to_string().starts_with("line "), "{error}"),
            }
        }
    }

    #[test]
    fn no_run_of_edits_and_jumps_leaves_a_key_down(
        texts in [song_text(), song_text()],
        moves in proptest::collection::vec((0..2usize, 0..20_000u64, 1..3000usize, any::<bool>()), 1..12),
    ) {
        let songs = texts.map(|text| Song::parse(&text).unwrap());
        let (mut cursor, mut down) = (TrackCursor::new(1000.0), [false; 128]);
        let mut follow = |cursor: &mut TrackCursor, song, frames| {
            let events = play(cursor, song, frames);
            assert!(events.is_sorted_by_key(|&(frame, ..)| frame));
            for (_, key, is_down) in events {
                assert_ne!(std::mem::replace(&mut down[usize::from(key)], is_down), is_down);
            }
        };
        for (song, frame, frames, is_loop) in moves {
            if is_loop { cursor.jump(&songs[song], 0, frame) } else { cursor.catch_up(&songs[song], 0, frame) }
            follow(&mut cursor, &songs[song], frames);
        }
        cursor.finish();
        follow(&mut cursor, &songs[0], 60_000);
        prop_assert!(!cursor.holds_keys() && down == [false; 128]);
    }
}
