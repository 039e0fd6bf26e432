use moondust_engine::{Event, Param, Patch};

use super::*;

const TRACKS: &str = "tempo = 60\n[tracks.kick]\npreset = 'Init'\n[tracks.pad]\npreset = 'Init'\n";
const RATE_HZ: f64 = 750.0;

fn load(text: &str) -> Result<Song, SongError> {
    let song = Song::parse(&format!("{TRACKS}{text}"))?;
    song.patches(|_| Ok::<_, &str>(Patch::default())).map(|_| song)
}

/// The pad's left gain and its automated parameter.
fn pad_at(song: &Song, seconds: f64) -> (f32, f32) {
    let (automation, mut value) = (song.automation(1, &Patch::default()).unwrap(), 0.0);
    let moment = automation.at(song, RATE_HZ, ((seconds * RATE_HZ) as u64, u64::MAX), |_, own| value = own);
    (moment.gains[0], value)
}

#[test]
fn values_ramp_jump_and_hold_as_written() {
    for (points, expected) in [
        ("40%", [40, 40, 40, 40, 40]),
        ("0 -> 80", [0, 20, 40, 60, 80]),
        ("0 → 40 → 0", [0, 20, 40, 20, 0]),
        ("@2 10, @3 20 -> 60", [0, 10, 20, 40, 60]),
        ("@1: 10 | @3 50 -> @4 30 @5 90", [10, 10, 50, 30, 90]),
        ("-> +=8", [0, 2, 4, 6, 8]),
    ] {
        let song =
            load(&format!("[sections.a]\nbars = 1\ntempo = 15\n'Pad.macro1' = '{points}'\n[sections.b]\nbars = 1"))
                .unwrap();
        assert_eq!([0.0, 4.0, 8.0, 12.0, 18.0].map(|at_s| pad_at(&song, at_s).1.round() as i32), expected, "{points}");
    }
}

#[test]
fn a_ramp_follows_the_beats_through_a_tempo_change_and_frequencies_move_in_octaves() {
    let song =
        load("[sections.a]\nbars = 2\ntempo_changes = [[5, 30]]\n'pad.filterCutoff' = '100 Hz -> 1.6 kHz'").unwrap();
    assert_eq!([4.0, 8.0].map(|at_s| pad_at(&song, at_s).1.round()), [400.0, 800.0]);
    assert_eq!(song.automated_params(1), [Param::FilterCutoff]);
}

#[test]
fn a_duck_is_down_when_the_note_starts_and_back_after_its_release() {
    let song =
        load("duck = { by = 'Kick', depth = '-12 dB', release = '0.4 s' }\n[sections.a]\nkick = '. C2 . .'").unwrap();
    let gains_db = [0.99, 0.999, 1.199, 1.4].map(|at_s| (20.0 * pad_at(&song, at_s).0.log10()).round());
    assert_eq!(gains_db, [0.0, -12.0, -6.0, 0.0]);
}

#[test]
fn the_pedal_goes_down_between_two_chords_and_up_at_a_stop() {
    let song = load("[sections.a]\npad = 'C4:2 D4:2'\n'pad.pedal' = '@3 down'").unwrap();
    let (automation, mut cursor) = (song.automation(1, &Patch::default()).unwrap(), TrackCursor::new(RATE_HZ));
    cursor.catch_up(&song, 1, 0);
    let play = |cursor: &mut TrackCursor, frame| {
        let moment = automation.at(&song, RATE_HZ, (frame, u64::MAX), |_, _| {});
        cursor.set_controllers(moment.controllers);
        let frames = if frame == 0 { moment.steady_frames } else { 10 };
        let events: Vec<_> =
            std::iter::from_fn(|| cursor.next_event(&song, 1, frames)).map(|(_, event)| event).collect();
        cursor.advance(frames);
        events
    };
    let pedal = |value| Event::Controller { channel: 0, number: 64, value };
    let up = |key| Event::NoteOff { channel: 0, key };
    play(&mut cursor, 0);
    assert_eq!(
        play(&mut cursor, 1_500),
        [up(60), pedal(127), Event::NoteOn { channel: 0, key: 62, velocity: 100.0 / 127.0 }]
    );
    cursor.stop();
    assert_eq!(play(&mut cursor, 1_510), [up(62), pedal(0)]);
}

#[test]
fn errors_give_the_line_and_what_was_expected() {
    let in_section = |line: &str| format!("[sections.a]\npad = 'C4'\n{line}");
    let ducks = |lines: &str| format!("{lines}\n[sections.a]\nbars = 1");
    for (text, message) in [
        (
            in_section("'padd.volume' = 0"),
            "line 8: found \"padd.volume\", expected a track's name before the dot (did you mean pad?)",
        ),
        (in_section("'pad.filterCutof' = 0"), "line 8: found \"pad.filterCutof\", expected volume, pan, bend"),
        (
            in_section("'pad.osc1Waveform' = 'Sine -> Saw'"),
            "line 8: in the automation of osc1Waveform, found \"Sine -> Saw\", expected one value",
        ),
        (
            in_section("'pad.filterCutoff' = '1 kHz -> 90 kHz'"),
            "line 8: in the automation of filterCutoff, found \"90 kHz\", expected 20 Hz to 20 kHz",
        ),
        (in_section("'pad.lfo1Rate' = '1/8'"), "expected lfo1Sync = "),
        (in_section("'pad.volume' = '@3 0 @2 -6'"), "found \"@2\", expected a beat from 3 to 5"),
        (in_section("'pad.volume' = '0 ->'"), "expected a value, a ramp such as"),
        (in_section("'pad.volume' = ''"), "expected a value, a ramp such as"),
        (in_section("'pad.wheel' = 64"), "expected a share from 0 to 100%"),
        (in_section("'pad.bend' = '7 st'"), "-2 st to 2 st (pitchBendAmount"),
        (in_section("'pad.pan' = 0\n'PAD. pan' = 1"), "line 9: found \"PAD. pan\", expected one line for pan"),
        (in_section("pad.volume = 0"), "goes in quotes"),
        (in_section("kick.volume = 0"), "as in \"kick.volume\""),
        (ducks("duck = { by = 'kik' }"), "line 6: found \"kik\", expected a track's name (did you mean kick?)"),
        (ducks("duck = { by = 'kick', release = 0.2 }"), "expected 10 ms to 10 s"),
        (ducks("duck.by = 'pad'"), "line 6: found a circle (pad, ducked by pad)"),
        (
            ducks("duck.by = 'b'\n[tracks.b]\npreset = 'Init'\nduck.by = 'pad'"),
            "line 6: found a circle (pad, ducked by b, ducked by pad)",
        ),
    ] {
        let error = load(&text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_song_states_the_oldest_format_that_holds_it() {
    for (added, format) in [("", "format = 1\n"), ("'pad.pan' = 1", "format = 2\n"), ("tempo = 5", "format = 2\n")] {
        assert!(Song::with_format_line(&format!("{TRACKS}[sections.a]\nbars = 1\n{added}")).starts_with(format));
    }
}
