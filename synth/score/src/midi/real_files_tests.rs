//! What sequencers and their standards put in a MIDI file besides notes.

use super::{MidiError, import_midi};
use crate::song::{Control, Controller};
use crate::time::TICKS_PER_BEAT;
use crate::{SONG_HELP, Song};

const NOTE: &[u8] = b"\0\x90\x3c\x64\x60\x3c\0";

/// With 96 (0x60) ticks to the beat.
fn midi_file(tracks: &[&[&[u8]]]) -> Vec<u8> {
    let mut bytes = [&b"MThd\0\0\0\x06\0\x01\0"[..], &[tracks.len() as u8, 0, 96]].concat();
    for track in tracks.iter().map(|events| events.concat()) {
        bytes.extend([&b"MTrk"[..], &(track.len() as u32 + 4).to_be_bytes(), &track, b"\0\xff\x2f\0"].concat());
    }
    bytes
}

/// It must also come back the same from being exported.
#[track_caller]
fn imported(tracks: &[&[&[u8]]]) -> (Song, String) {
    let text = import_midi(&midi_file(tracks), "").unwrap().text;
    let song = Song::parse(&text).unwrap();
    let again = import_midi(&song.to_midi(), "").unwrap();
    let own_lines = |text: &str| -> Vec<String> {
        let is_own = |line: &&str| {
            ["preset", "midi_c", "midi_b", "midi_port", "volume", "pan", "overrides", "\""]
                .iter()
                .any(|it| line.starts_with(it))
        };
        text.lines().filter(is_own).map(Into::into).collect()
    };
    assert_eq!((own_lines(&again.text), again.left_out), (own_lines(&text), vec![]));
    (song, text)
}

fn presets(song: &Song) -> Vec<&str> {
    song.tracks.iter().map(|track| track.preset.as_str()).collect()
}

#[test]
fn every_number_of_every_control_reads_back_from_its_text() {
    let song = Song::parse(SONG_HELP).unwrap();
    let controls = [Control::Volume, Control::Pan].into_iter().chain(Controller::ALL.map(Control::Controller));
    for control in controls {
        for number in if control == Control::Controller(Controller::Bend) { -8192..8192 } else { 0..128 } {
            let value = control.read(&control.show_number(number), &song.tracks[0], &Default::default());
            assert_eq!(value.map(|value| control.to_number(value)), Ok(number), "{control:?}");
        }
    }
}

#[test]
fn fades_pedals_and_bends_are_kept_from_any_track_of_the_channel() {
    let fade = b"\0\xb0\x07\0\x30\x07\x32\0\x0b\x40\x30\x07\x64\0\x79\0";
    let range = b"\0\xb0\x65\0\0\x64\0\0\x06\x0c\0\xe0\x7f\x7f\x18\xb0\x06\x06\0\xe0\0\0";
    let pedal = b"\0\xb0\x40\x7f\x30\x40\0\0\x40\x7f";
    let (_, text) = imported(&[&[NOTE, NOTE], &[fade], &[range], &[pedal]]);
    for line in [
        "volume = -96\n",
        "\"keys.volume\" = \"@1.5 -12 @2 0\"",
        "\"keys.expression\" = \"@1.5 50% @2 100%\"",
        "pitchBendAmount = 12",
        "\"keys.bend\" = \"@1 100% @1.25 -50% @2 0%\"",
        "\"keys.pedal\" = \"@1 down @1.49896 up @1.5 down @2 up\"",
    ] {
        assert!(text.contains(line), "no {line} in {text}");
    }
}

#[test]
fn drums_are_found_on_any_channel() {
    let hits = |channel: u8| [0, 0x90 + channel, 36, 99, 0, 42, 99];
    let (gs_reset, xg_on) =
        (b"\0\xf0\x0a\x41\x10\x42\x12\x40\0\x7f\0\x41\xf7", b"\0\xf0\x08\x43\x10\x4c\0\0\x7e\0\xf7");
    let cases: [(&[&[u8]], u8, bool); 8] = [
        (&[b"\0\xb1\0\x78\0\xc1\0"], 1, true),
        (&[b"\0\xb9\0\x79\0\xc9\0"], 9, false),
        (&[b"\0\xb9\0\0\0\xc9\0"], 9, true),
        (&[xg_on, b"\0\xb2\0\x7f\0\xc2\0"], 2, true),
        (&[xg_on, b"\0\xf0\x08\x43\x10\x4c\x08\x03\x07\x02\xf7"], 3, true),
        (&[gs_reset, b"\0\xb2\0\x7f\0\xc2\0"], 2, false),
        (&[gs_reset, b"\0\xf0\x0a\x41\x10\x42\x12\x40\x1a\x15\x02\x0f\xf7\0\xba\0\0"], 10, true),
        (&[gs_reset, b"\0\xf0\x0a\x41\x10\x42\x12\x40\x11\x15\x01\x19\xf7"], 0, true),
    ];
    for (setup, channel, is_drums) in cases {
        let (song, text) = imported(&[setup, &[&hits(channel)]]);
        assert_eq!(presets(&song).contains(&"Impact Kick"), is_drums, "{text}");
    }
}

#[test]
fn each_program_gets_a_track_even_if_it_comes_after_the_note_on_its_tick() {
    let (song, _) = imported(&[&[b"\0\x90\x3c\x64\0\xc0\x21\x60\x80\x3c\0\0\xc0\x10", NOTE, b"\0\xc0\x21", NOTE]]);
    assert_eq!(presets(&song), ["Crater Bass", "Copernicus Organ"]);
    assert_eq!(song.strikes(0).map(|note| note.down / TICKS_PER_BEAT).collect::<Vec<_>>(), [0, 2]);
    assert_eq!(presets(&imported(&[&[NOTE], &[b"\0\xc0\x21"]]).0), ["Crater Bass"]);
}

#[test]
fn too_many_programs_are_named_and_lose_no_note() {
    let programs: Vec<u8> = (0..40).flat_map(|program| [&[0, 0xc0, program][..], NOTE].concat()).collect();
    let imported = import_midi(&midi_file(&[&[&programs, b"\0\xb0\x5b\x20\0\xa0\x3c\x10"]]), "").unwrap();
    assert_eq!(imported.left_out, ["1 CC 91 message", "39 later program changes", "1 polyphonic aftertouch message"]);
    assert_eq!(Song::parse(&imported.text).unwrap().note_count(0), 40);
}

#[test]
fn names_are_kept_in_any_script_and_encoding() {
    let names: [(&[u8], &str); 6] = [
        ("Célesta I".as_bytes(), "célesta_i"),
        ("सितार्".as_bytes(), "सितार्"),
        (b"Fl\xfbte traversi\xe8re", "flûte_traversière"),
        (b"\x83\x73\x83\x41\x83\x6d", "ピアノ"),
        (b"\xd1\xea\xf0\xe8\xef\xea\xe0", "скрипка"),
        (b"Tempo", "tempo_2"),
    ];
    for (written, name) in names {
        let [track, marker] = [3, 6].map(|kind| [&[0, 0xff, kind, written.len() as u8][..], written].concat());
        let (song, _) = imported(&[&[&track, &marker, b"\0\xb0\x01\x40", NOTE]]);
        assert_eq!((song.tracks[0].name.as_str(), song.sections[0].name.as_str()), (name, name.trim_end_matches("_2")));
    }
}

#[test]
fn the_slowest_tempo_is_kept_and_errors_speak_of_the_file() {
    let slowest = b"\0\xff\x51\x03\xff\xff\xff";
    assert!((imported(&[&[slowest, NOTE]]).0.length_s() - 4.0 * 16.777_215).abs() < 1e-4);
    let error = import_midi(&midi_file(&[&[slowest, &NOTE.repeat(300)]]), "").unwrap_err();
    assert_eq!(error, MidiError::OverLimit { found: "84 minutes".into(), limit: "60 minutes".into() });
}

#[test]
fn an_export_uses_ports_and_names_what_it_leaves_out() {
    let tracks: String =
        (0..20).map(|n| format!("[tracks.t{n}]\npreset = 'Init'\nmidi_program = {}\n", n + 1)).collect();
    let notes: String = (0..20).map(|n| format!("t{n} = 'C4'\n")).collect();
    let lanes = "'t0.filterCutoff' = 500\n't19.wheel' = '0 -> 1'";
    let song = Song::parse(&format!("limiter = true\n{tracks}[sections.a]\n{notes}{lanes}")).unwrap();
    let export = song.export_midi(&vec![Default::default(); 20]);
    assert_eq!(export.remarks[0], "A MIDI file has no place for: t0.filterCutoff, the limiter.");
    assert!(export.remarks[1].contains("2 MIDI ports"));
    let again = Song::parse(&import_midi(&export.bytes, "").unwrap().text).unwrap();
    assert!(again.tracks.iter().zip(0..).all(|(track, program)| track.midi_program == Some(program)));
    let wheels = (0..20).map(|track| again.curves(track, &Default::default(), |_| true).unwrap());
    let [wheel] = &wheels.flatten().collect::<Vec<_>>()[..] else { panic!("one track has a wheel") };
    assert!((wheel.value_at(TICKS_PER_BEAT / 2) - 0.125).abs() < 0.01 && wheel.value_at(4 * TICKS_PER_BEAT) == 1.0);
}
