use midly::{Format, Header, MetaMessage, MidiMessage, Smf, Timing, TrackEvent, TrackEventKind};
use proptest::prelude::*;

use super::*;
use crate::song::random::{seeded, song_text};
use crate::time::to_beats;
use crate::{SONG_HELP, Song};

/// Each track's presses and releases, as (tick, key, velocity or 0). Which release ends which of two overlapping
/// notes on one key is more than a MIDI file says.
fn key_moves(song: &Song) -> Vec<Vec<(i64, u8, u8)>> {
    let of_track = |track| {
        let both = song.strikes(track).flat_map(|note| [(note.down, note.key, note.velocity), (note.up, note.key, 0)]);
        let mut moves: Vec<_> = both.collect();
        moves.sort();
        moves
    };
    (0..song.tracks.len()).map(of_track).filter(|moves| !moves.is_empty()).collect()
}

fn through_midi(song: &Song) -> Song {
    Song::parse(&import_midi(&song.to_midi(), "Again").unwrap().text).unwrap()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn random_songs_keep_their_notes_velocities_and_timing(text in song_text()) {
        let song = Song::parse(&text).unwrap();
        let again = through_midi(&song);
        prop_assert_eq!(key_moves(&song), key_moves(&again));
        for &(tick, ..) in key_moves(&song).iter().flatten() {
            let [before, after] = [&song, &again].map(|song| song.tempo.seconds_at(to_beats(tick)));
            prop_assert!((before - after).abs() < 1e-4, "{before} s became {after} s");
        }
    }
}

#[test]
fn names_signatures_and_the_mix_come_back() {
    let song = Song::parse(SONG_HELP).unwrap();
    let again = through_midi(&song);
    assert_eq!(again.outline(), song.outline());
    assert_eq!(again.tracks.iter().map(|track| &track.name).collect::<Vec<_>>(), ["bass", "kick"]);
    assert_eq!((again.tracks[0].volume_db, again.sections[0].style.key), (-3.0, song.sections[0].style.key));
    assert_eq!(Smf::parse(&song.to_midi()).unwrap().header.timing, Timing::Metrical(960.into()));
}

#[test]
fn aeolian_is_exported_as_minor() {
    let song = Song::parse(&SONG_HELP.replace("A minor", "E aeolian")).unwrap();
    assert_eq!(through_midi(&song).sections[0].style.key.to_string(), "E minor");
}

#[test]
fn a_type_0_file_is_split_into_instruments_and_says_what_it_leaves_out() {
    let midi = |channel: u8, message| TrackEventKind::Midi { channel: channel.into(), message };
    let note =
        |channel, key: u8, velocity: u8| midi(channel, MidiMessage::NoteOn { key: key.into(), vel: velocity.into() });
    let events = [
        (0, midi(1, MidiMessage::ProgramChange { program: 33.into() })),
        (0, note(1, 40, 90)),
        (96, TrackEventKind::Meta(MetaMessage::TimeSignature(3, 2, 24, 8))),
        (0, note(9, 36, 110)),
        (0, note(9, 36, 0)),
        (0, note(9, 42, 70)),
        (48, midi(1, MidiMessage::Controller { controller: 93.into(), value: 40.into() })),
        (48, note(1, 40, 0)),
    ];
    let mut file = Smf::new(Header::new(Format::SingleTrack, Timing::Metrical(96.into())));
    file.tracks.push(events.map(|(delta, kind)| TrackEvent { delta: delta.into(), kind }).into());
    let mut bytes = Vec::new();
    file.write_std(&mut bytes).unwrap();

    let imported = import_midi(&bytes, "A \"pickup\"\n").unwrap();
    let song = Song::parse(&imported.text).unwrap();
    let tracks: Vec<_> = song.tracks.iter().map(|track| (track.name.as_str(), track.preset.as_str())).collect();
    assert_eq!(tracks, [("bass", "Crater Bass"), ("hat", "Impact Hat"), ("kick", "Impact Kick")]);
    assert_eq!(song.sections.iter().map(|section| section.style.meter.to_string()).collect::<Vec<_>>(), ["1/4", "3/4"]);
    assert_eq!((song.title.as_str(), imported.left_out), ("A \"pickup\"\n", vec!["1 CC 93 message".into()]));
}

#[test]
fn a_changed_byte_never_panics_the_import() {
    let whole = Song::parse("[tracks.a]\npreset='Init'\n[sections.b]\na='C4 E4'").unwrap().to_midi();
    for at in 0..whole.len() {
        for byte in [0, 1, 0x7f, 0xff] {
            let mut changed = whole.clone();
            changed[at] = byte;
            assert!(import_midi(&changed, "").map_or(true, |imported| Song::parse(&imported.text).is_ok()));
        }
    }
}
