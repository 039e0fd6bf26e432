use moondust_engine::Param::*;
use moondust_score::{Note, Phrase};

use super::*;
use crate::{Length, RenderOptions, render};

/// The start, length and key of each.
type NoteList<'a> = &'a [(f64, f64, u8)];

fn play(patch: &Patch, notes: NoteList, rate_hz: u32, seconds: f64) -> Audio {
    let notes = notes.iter().map(|&(start_s, length_s, key)| Note { start_s, length_s, key, velocity: 1.0 });
    let options = RenderOptions { rate_hz, length: Length::Exactly(seconds), ..RenderOptions::default() };
    render(patch, &Phrase::from_notes(notes, DEFAULT_TEMPO_BPM), options).unwrap()
}

fn pluck() -> Patch {
    let voice = Patch::default().with(Osc1Waveform, 3.0).with(Osc1Level, 0.5).with(Osc2Level, 0.0);
    voice.with(FilterCutoff, 600.0).with(FilterEnvAmount, 50.0).with(FilterEnvDecay, 0.2).with(EnvSustain, 0.4)
}

fn from_init() -> Request {
    Request { starts: vec![("Init".into(), Patch::default())], ..Request::default() }
}

fn search(audio: &Audio, request: &Request, renders: usize) -> Matched {
    match_recording(&Recording::new(audio).unwrap(), request, &|progress| progress.renders as f32 / renders as f32)
}

#[test]
fn the_start_pitch_and_length_of_a_note_are_found_behind_noise() {
    let mut audio = play(&pluck(), &[(0.7, 0.8, 50)], 44_100, 2.0);
    let mut rng = fastrand::Rng::with_seed(1);
    audio.left.iter_mut().for_each(|sample| *sample += 0.002 * (rng.f32() - 0.5));
    let recording = Recording::new(&audio).unwrap();
    assert!((recording.start_s() - 0.7).abs() < 0.005, "{}", recording.start_s());
    assert!((recording.hold_s() - 0.8).abs() < 0.15, "{}", recording.hold_s());
    assert_eq!((recording.key(), recording.obstacle()), (50, None));
}

#[test]
fn a_dry_pluck_is_found_from_init_and_gains_no_echo() {
    let matched = search(&play(&pluck(), &[(0.0, 0.4, 57)], 48_000, 0.8), &from_init(), 1_200);
    let (patch, distance_db) = (&matched.best.patch, matched.best.distance_db);
    assert!(distance_db < 1.0 && matched.start.distance_db > 4.0, "{} to {distance_db} dB", matched.start.distance_db);
    assert!(![ReverbEnabled, DelayEnabled, GrainDelayEnabled].iter().any(|&effect| patch.is_on(effect)));
    assert_eq!((matched.best.key, &matched.beyond), (57, &None));
}

#[test]
fn the_new_oscillators_and_a_voice_lfo_are_found_by_their_signs() {
    let plain = Patch::default().with(Osc1Level, 0.5).with(Osc2Level, 0.0).with(EnvSustain, 1.0).with(EnvRelease, 0.05);
    let with = |settings: &str| {
        settings.split(' ').filter_map(|setting| setting.split_once('=')).fold(plain.clone(), |patch, (id, text)| {
            let param = Param::from_id(id).unwrap();
            patch.clone().with(param, patch.parse(param, text).unwrap().value)
        })
    };
    let signs =
        |patch: &Patch| signs::Signs::of(&Recording::new(&play(patch, &[(0.0, 2.0, 50)], 48_000, 2.2)).unwrap());
    let cases = [
        ("osc1Waveform=Square osc1PulseWidth=20", Osc1PulseWidth, 1.5),
        ("osc1Waveform=Saw osc1Sync=0.23", Osc1Sync, 0.02),
        ("osc1Waveform=Sine osc2Waveform=Sine osc2Ratio=2 fmAmount=2.2", FmAmount, 0.5),
    ];
    for (settings, param, tolerance) in cases {
        let wanted = with(settings);
        let is_right = |wave: &_| {
            let mut found = plain.clone();
            signs::FittedWave::apply(wave, &mut found, 0.0);
            (found[param] - wanted[param]).abs() < tolerance
        };
        assert!(signs(&wanted).waves.iter().take(3).any(is_right), "{settings}");
    }

    let steady = signs(&with("osc1Waveform=Saw"));
    assert_eq!((steady.is_thick, steady.rates_hz, steady.inharmonic_ratios), (false, vec![], vec![]));
    assert!(signs(&with("osc1Waveform=Saw osc1UnisonVoices=5 osc1UnisonDetune=0.4")).is_thick);
    let ringing = signs(&with("osc1Waveform=Sine osc2Waveform=Sine osc2Ratio=2.43 ringLevel=0.3"));
    assert!(!ringing.inharmonic_ratios.is_empty());
    let mut swinging = with("osc1Waveform=Saw voiceLfo1Rate=4.3");
    swinging.set_route(swinging.parse_route("Voice LFO 1 -> amp 40%").unwrap()).unwrap();
    assert!((signs(&swinging).rates_hz[0] - 4.3).abs() < 0.2);
}

#[test]
fn a_narrow_pulse_through_a_ladder_is_beyond_space_dusts_controls_but_not_ours() {
    let ladder = moondust_engine::menus::Menu::value(moondust_engine::menus::FilterModel::Ladder);
    let wanted = pluck().with(Osc1PulseWidth, 14.0).with(FilterModel, ladder).with(FilterCutoff, 1500.0);
    let audio = play(&wanted, &[(0.0, 0.4, 45)], 48_000, 0.8);
    let [ours, old] =
        [false, true].map(|space_dust_only| search(&audio, &Request { space_dust_only, ..from_init() }, 2_400).best);
    assert!(
        ours.distance_db < 1.0 && ours.distance_db < old.distance_db,
        "{} and {}",
        ours.distance_db,
        old.distance_db
    );
    assert!(old.patch.differences(&Patch::default()).all(|param| !param.is_added()));
}

#[test]
fn a_release_that_the_recording_does_not_reach_is_said_to_be_unheard() {
    let request = Request { base: pluck(), ..Request::default() };
    for (hold_s, is_unheard) in [(2.0, true), (0.5, false)] {
        let audio = play(&pluck(), &[(0.0, hold_s, 57)], 48_000, 1.0);
        let lines = search(&audio, &request, 150).describe(&Recording::new(&audio).unwrap()).join("\n");
        assert_eq!(lines.contains("was not heard"), is_unheard, "{lines}");
    }
}

#[test]
fn a_recording_at_any_rate_is_close_to_the_patch_that_made_it() {
    for rate_hz in [22_050, 44_100, 96_000] {
        let request = Request { base: pluck(), ..Request::default() };
        let matched = search(&play(&pluck(), &[(0.0, 0.4, 45)], rate_hz, 0.8), &request, 100);
        assert!(matched.best.distance_db < 1.0, "{} dB at {rate_hz} Hz", matched.best.distance_db);
    }
}

#[test]
fn locked_sections_stay_as_they_are() {
    let mut request = Request { base: Patch::default().with(ReverbEnabled, 1.0).with(EnvAttack, 0.1), ..from_init() };
    request.lock("effects, Amp-Envelope, master").unwrap();
    let matched = search(&play(&pluck(), &[(0.0, 0.3, 57)], 48_000, 0.6), &request, 300);
    let moved: Vec<_> = matched.best.patch.differences(&request.base).collect();
    assert!(!moved.is_empty() && moved.iter().all(|param| !request.locked.contains(&param.section())), "{moved:?}");
}

#[test]
fn with_no_budget_or_everything_locked_there_is_still_an_answer() {
    let audio = play(&pluck(), &[(0.0, 0.2, 57)], 48_000, 0.5);
    let stopped = match_recording(&Recording::new(&audio).unwrap(), &from_init(), &|_| 1.0);
    assert_eq!((stopped.renders, stopped.start_name.as_str()), (4, "Init"));
    let request = Request { locked: Section::ALL.into(), ..from_init() };
    assert_eq!(search(&audio, &request, 100).best.patch, request.base);
}

#[test]
fn chords_melodies_and_repeated_notes_are_told_from_one_note() {
    let saw = Patch::default().with(Osc1Waveform, 2.0).with(Osc2Level, 0.0).with(EnvRelease, 0.02);
    let cases: [(NoteList, &str); 3] = [
        (&[(0.0, 1.0, 57), (0.0, 1.0, 60), (0.0, 1.0, 64), (0.0, 1.0, 67)], "chord"),
        (&[(0.0, 0.3, 57), (0.3, 0.3, 59), (0.6, 0.3, 60), (0.9, 0.3, 63)], "melody"),
        (&[(0.0, 0.1, 57), (0.4, 0.1, 57), (0.8, 0.1, 57), (1.2, 0.1, 57)], "again and again"),
    ];
    for (notes, kind) in cases {
        let obstacle = Recording::new(&play(&saw, notes, 48_000, 1.4)).unwrap().obstacle();
        assert!(obstacle.is_some_and(|obstacle| obstacle.contains(kind)), "{kind}: {obstacle:?}");
    }
}

#[test]
fn the_shortest_and_oddest_recordings_are_matched_or_refused() {
    for (rate_hz, frames) in [(48_000, 0), (48_000, 10), (48_000, 1_000), (8_000, 200), (384_000, 9_000)] {
        for click_at in [0, frames / 2, frames.max(1) - 1] {
            let side: Vec<f32> = (0..frames).map(|frame| f32::from(u8::from(frame == click_at))).collect();
            match Recording::new(&Audio { rate_hz, left: side.clone(), right: side }) {
                Ok(recording) => {
                    let matched = match_recording(&recording, &from_init(), &|it| it.renders as f32 / 60.0);
                    assert!(matched.best.distance_db.is_finite());
                }
                Err(error) => {
                    assert!(["silent", "too short"].iter().any(|it| error.to_string().contains(it)), "{error}")
                }
            }
        }
    }
}
