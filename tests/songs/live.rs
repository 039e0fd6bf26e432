//! Recordings of the player. The test itself is the sound card, so every edit falls on a known sample, and any
//! allocation on the audio path aborts the run.

use std::fs;
use std::sync::Mutex;

use moondust_instance::{AudioOutput, AudioSource, MakeSource, OutputStatus, Playback};
use moondust_presets::{Folders, write_atomically};
use moondust_songs::{PlayState, SongFile, SongPlayer};
use moondust_test_rig::{Home, Wav, centroid_hz, peak, rms_db, wait_until};
use nice_assert_no_alloc::{AllocDisabler, assert_no_alloc};

use crate::{assert_notes, home_with_test_presets, onsets_s};

#[global_allocator]
static ALLOCATOR: AllocDisabler = AllocDisabler;

const RATE_HZ: f32 = 48_000.0;
/// Bar lines never fall on the edge of such a block.
const BLOCK_FRAMES: usize = 437;
/// Bars last a second.
const HEAD: &str = "tempo = 120\ntime = '2/4'\nloop = true\n[tracks.lead]\npreset = 'Sine'\n";

#[derive(Default)]
struct Recorder(Mutex<Option<MakeSource>>, Mutex<Option<Box<dyn AudioSource>>>);

struct OpenRecorder;

impl Playback for OpenRecorder {
    fn status(&self) -> OutputStatus {
        OutputStatus { device: Ok("recorder".into()), rate_hz: RATE_HZ }
    }
}

impl AudioOutput for Recorder {
    fn open(&self, mut make_source: MakeSource) -> Box<dyn Playback> {
        *self.1.lock().unwrap() = Some(make_source(RATE_HZ));
        *self.0.lock().unwrap() = Some(make_source);
        Box::new(OpenRecorder)
    }
}

struct RecordedPlayer {
    player: SongPlayer,
    recorder: Recorder,
    tape: Vec<f32>,
    home: Home,
}

impl RecordedPlayer {
    fn playing(text: &str) -> Self {
        let (home, recorder) = (home_with_test_presets(), Recorder::default());
        let path = home.path().join("live.toml");
        fs::write(&path, text).unwrap();
        let file = SongFile::at_path_or_named(&Folders::under(home.path()), &path).unwrap();
        let player = SongPlayer::open(file, &recorder).unwrap();
        player.play().unwrap();
        Self { player, recorder, tape: Vec::new(), home }
    }

    fn record_until(&mut self, seconds: f32) {
        let mut source = self.recorder.1.lock().unwrap();
        let [mut left, mut right] = [[0.0; BLOCK_FRAMES]; 2];
        while let frames @ 1.. = ((seconds * RATE_HZ) as usize - self.tape.len()).min(BLOCK_FRAMES) {
            assert_no_alloc(|| source.as_mut().unwrap().render(&mut left[..frames], &mut right[..frames]));
            self.tape.extend(&left[..frames]);
        }
    }

    /// As a text editor does, telling the player nothing.
    fn save(&self, text: &str) {
        write_atomically(self.player.file().path().unwrap(), text.as_bytes()).unwrap();
    }

    fn save_and_wait(&self, text: &str) {
        self.save(text);
        wait_until("the player to see the edit", || self.player.position().is_change_waiting);
    }

    fn between(&self, from_s: f32, to_s: f32) -> &[f32] {
        &self.tape[(from_s * RATE_HZ) as usize..(to_s * RATE_HZ) as usize]
    }
}

fn with_notes(notes: &str) -> String {
    format!("{HEAD}[sections.a]\nbars = 4\nlead = '{notes}'\n")
}

#[test]
fn an_edit_lands_on_the_bar_line_and_a_broken_one_never_does() {
    let mut session = RecordedPlayer::playing(&with_notes("50% A4 C5"));
    session.record_until(1.1);
    session.save_and_wait(&with_notes("50% E5 G5"));
    session.record_until(2.1);
    session.save(&with_notes("50% H5 G5"));
    wait_until("the error", || session.player.position().problem.is_some_and(|problem| problem.contains("line 8")));
    session.record_until(4.1);
    session.save_and_wait(&with_notes("50% D5 F5"));
    assert_eq!(session.player.position().problem, None);
    session.record_until(6.0);
    let keys = [69, 72, 69, 72, 76, 79, 76, 79, 76, 79, 74, 77];
    assert_notes(&session.tape, RATE_HZ, &(0..12).map(|beat| f64::from(beat) / 2.0).zip(keys).collect::<Vec<_>>());
}

#[test]
fn a_held_note_goes_through_an_edit_unbroken_and_the_player_agrees_with_a_render() {
    let text = with_notes("A4:8");
    let mut session = RecordedPlayer::playing(&text);
    session.home.ok(&["song", "render", "live.toml"]);
    session.record_until(0.5);
    session.save_and_wait(&format!("title = 'Renamed'\n{text}[tracks.silent]\npreset = 'Saw'\n"));
    session.record_until(3.9);
    let rendered = Wav::read(session.home.file("live.wav"));
    let differences: Vec<_> = session.tape.iter().zip(&rendered.left).map(|(live, rendered)| live - rendered).collect();
    assert!(rms_db(&session.tape) > -30.0 && peak(&differences) < 1e-5, "they differ by {}", peak(&differences));
}

#[test]
fn taking_away_a_held_note_or_its_track_leaves_nothing_stuck_and_no_click() {
    let other_track = "tempo = 120\ntime = '2/4'\n[tracks.other]\npreset = 'Sine'\n[sections.a]\nbars = 4\n";
    for edited in [with_notes("."), other_track.into(), with_notes("A4:8").replace("'Sine'", "'Sine'\nmute = true")] {
        let mut session = RecordedPlayer::playing(&with_notes("A4:8"));
        session.record_until(0.5);
        session.save_and_wait(&edited);
        session.record_until(2.0);
        assert!(rms_db(session.between(0.99, 1.0)) > -30.0 && rms_db(session.between(1.1, 2.0)) < -65.0);
        let steepest = |part: &[f32]| peak(&part.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>());
        assert!(steepest(session.between(0.99, 1.1)) < 1.2 * steepest(session.between(0.5, 0.99)));
    }
}

#[test]
fn a_new_override_and_an_edit_of_the_preset_wait_for_the_bar_line_too() {
    let text = with_notes("A3:8").replace("'Sine'", "'Saw'");
    let mut session = RecordedPlayer::playing(&text);
    session.record_until(0.2);
    session.save_and_wait(&text.replace("'Saw'", "'Saw'\noverrides.filterCutoff = 300"));
    session.record_until(1.2);
    let preset = fs::read_to_string(session.home.preset_path("Saw")).unwrap();
    write_atomically(&session.home.preset_path("Saw"), preset.replace("\"0.4\"", "\"0.1\"").as_bytes()).unwrap();
    wait_until("the player to see the preset", || session.player.position().is_change_waiting);
    session.record_until(2.5);
    let centroid = |from_s, to_s| centroid_hz(session.between(from_s, to_s), RATE_HZ);
    assert!(centroid(0.95, 1.0) > 0.9 * centroid(0.1, 0.15) && centroid(1.03, 1.08) < 0.4 * centroid(0.95, 1.0));
    let level = |from_s, to_s| rms_db(session.between(from_s, to_s));
    assert!((level(1.95, 2.0) - level(1.15, 1.2)).abs() < 0.5 && level(2.03, 2.08) < level(1.95, 2.0) - 10.0);
}

#[test]
fn it_pauses_seeks_loops_and_ends() {
    let sections =
        "[sections.a]\nlead = '50% A4 B4'\n[sections.b]\nlead = '50% C5 D5'\n[sections.c]\nlead = '50% E5 F5'\n";
    let mut session = RecordedPlayer::playing(&format!("{}{sections}", HEAD.replace("loop = true\n", "")));
    session.record_until(0.4);
    session.player.pause().unwrap();
    session.record_until(1.4);
    session.player.play().unwrap();
    session.record_until(1.6);
    session.player.set_loop("c").unwrap();
    session.record_until(3.9);
    session.player.seek("b").unwrap();
    session.record_until(4.0);
    session.player.set_loop("off").unwrap();
    session.record_until(8.0);
    let notes =
        [(0.0, 69), (1.5, 71), (2.0, 76), (2.5, 77), (3.0, 76), (3.5, 77), (3.9, 72), (4.4, 74), (4.9, 76), (5.4, 77)];
    assert_notes(&session.tape, RATE_HZ, &notes);
    assert!(session.player.is_over() && session.player.position().state == PlayState::Ended);

    session.tape.clear();
    session.player.play().unwrap();
    session.record_until(0.9);
    assert_notes(&session.tape, RATE_HZ, &[(0.0, 69), (0.5, 71)]);
}

#[test]
fn the_metronome_keeps_the_pulse_through_a_tempo_edit() {
    let text = with_notes(".").replace("2/4", "6/8");
    let mut session = RecordedPlayer::playing(&text);
    session.player.set_metronome(true).unwrap();
    session.record_until(1.0);
    session.save_and_wait(&text.replace("120", "180"));
    session.record_until(2.9);
    let clicks = onsets_s(&session.tape, RATE_HZ);
    assert!(
        clicks.len() == 5 && clicks.iter().zip([0.0, 0.75, 1.5, 2.0, 2.5]).all(|(at, due)| (at - due).abs() < 1e-4),
        "{clicks:?}"
    );
}

#[test]
fn a_new_device_takes_up_from_the_same_bar() {
    let mut session = RecordedPlayer::playing(&with_notes("50% A4 B4 | C5 D5 | E5 F5 | G5 A5"));
    session.record_until(1.9);
    let source = session.recorder.0.lock().unwrap().as_mut().unwrap()(RATE_HZ);
    *session.recorder.1.lock().unwrap() = Some(source);
    session.tape.clear();
    session.record_until(1.4);
    assert_notes(&session.tape, RATE_HZ, &[(0.0, 72), (0.5, 74), (1.0, 76)]);
}

#[test]
fn automation_ducking_and_the_limiter_play_as_they_render_and_again_in_a_loop() {
    let tracks = "volume = 18\nduck = { by = 'kick', depth = 9 }\n[tracks.kick]\npreset = 'Sine'\nmute = true\n";
    let lanes = "'lead.filterCutoff' = '300 -> 5000'\n'lead.pan' = '-1 -> 0'\n'lead.bend' = '0 -> 1 st'\n";
    let head = HEAD.replace("'Sine'", "'Saw'");
    let text = format!("limiter = true\n{head}{tracks}[sections.a]\nlead = '90% A3:4'\nkick = 'C2'\n{lanes}");
    let mut session = RecordedPlayer::playing(&text);
    session.home.ok(&["song", "render", "live.toml"]);
    session.record_until(4.0);
    let rendered = Wav::read(session.home.file("live.wav")).left;
    let latency = moondust_listen::song::MasterLimiter::new(RATE_HZ, -1.0).latency_frames();
    let differences: Vec<_> = session.tape[latency..].iter().zip(&rendered[..90_000]).map(|(a, b)| a - b).collect();
    assert!((0.8..0.89).contains(&peak(&session.tape)) && peak(&differences) < 1e-4, "{}", peak(&differences));
    for at_s in [0.3, 1.3] {
        let [first, second] = [at_s, at_s + 2.0].map(|at_s| centroid_hz(session.between(at_s, at_s + 0.15), RATE_HZ));
        assert!((second / first - 1.0).abs() < 0.03, "{first} Hz, then {second} Hz");
    }
}
