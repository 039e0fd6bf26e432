//! Notes, controllers, transport and blocks. Every audio call in these tests is also checked for use of the heap.

use crate::hosts::Input::{self, Brightness, Midi, Off, OffWithId, On, OnWithId, Tuning};
use crate::hosts::{AudioThread, Clap, Host, RATE_HZ, Rack, Vst3, isolated};
use moondust_engine::{Param, Patch};
use moondust_test_rig::{Home, centroid_hz, peak, rms_db, strongest_hz};

in_both_formats!(
    a_block_far_longer_than_announced_is_played_whole,
    any_split_into_blocks_gives_the_same_audio,
    notes_and_automation_land_on_their_frame,
    pitch_and_tone_survive_changes_of_rate,
    the_pedal_holds_and_the_wheel_bends,
    mpe_and_note_expressions_move_one_note,
    overlapping_notes_of_one_key_end_by_their_ids,
    notes_end_whatever_the_host_does_with_ids,
    poly_aftertouch_and_channel_messages_reach_their_notes,
    the_gate_follows_tempo_and_position,
    a_note_held_across_a_loop_survives,
    it_reports_its_tail_and_sleeps_after_it,
    a_flood_of_events_ends_in_silence,
);

const A3: u8 = 57;

#[track_caller]
fn assert_pitch(audio: &[f32], rate_hz: f32, semitones_above_a3: f32) {
    let cents = 1200.0 * (strongest_hz(&audio[audio.len() / 3..], rate_hz) / 220.0).log2() - 100.0 * semitones_above_a3;
    assert!(cents.abs() < 3.0, "{cents} cents off at {rate_hz} Hz");
}

/// Plays `frames` in blocks whose lengths cycle through `lengths`.
fn perform<H: Host>(rack: &mut Rack<H>, score: &[(u32, Input)], frames: usize, lengths: &[usize]) -> Vec<f32> {
    let (mut audio, mut score) = (Vec::new(), score.iter().peekable());
    for &length in lengths.iter().cycle() {
        let (start, length) = (audio.len() as u32, length.min(frames - audio.len()));
        // An empty block takes what is due at its start.
        let due = std::iter::from_fn(|| score.next_if(|(frame, _)| *frame < start + length.max(1) as u32));
        audio.extend(rack.block(length, &due.map(|&(frame, input)| (frame - start, input)).collect::<Vec<_>>()));
        if audio.len() == frames {
            break;
        }
    }
    audio
}

fn a_block_far_longer_than_announced_is_played_whole<H: Host>(_: &Home) {
    let [whole, in_pieces] = [16_384, 64].map(|length| {
        let mut rack = Rack::<H>::inactive();
        rack.activate(RATE_HZ, 64);
        perform(&mut rack, &[(10, On(A3)), (9000, On(64))], 16_384, &[length])
    });
    assert!(peak(&whole[16_000..]) > 0.01 && whole == in_pieces);
}

fn any_split_into_blocks_gives_the_same_audio<H: Host>(_: &Home) {
    let [even, ragged] = [&[256][..], &[0, 100, 1, 0, 0, 899, 7, 1, 1, 250, 31]].map(|lengths| {
        let mut rack = Rack::<H>::with(&[(Param::ReverbEnabled, 1.0), (Param::Lfo1Enabled, 1.0)]);
        let score = [
            (0, On(A3)),
            (101, On(64)),
            (101, rack.set(Param::FilterCutoff, 900.0)),
            (1000, Midi([0xe0, 0, 100])),
            (1290, Off(A3)),
            (5003, rack.set(Param::FilterResonance, 0.7)),
            (5004, rack.set(Param::FilterCutoff, 3000.0)),
            (9000, Off(64)),
        ];
        perform(&mut rack, &score, 12_000, lengths)
    });
    assert!(peak(&even) > 0.01 && even == ragged);
}

fn notes_and_automation_land_on_their_frame<H: Host>(_: &Home) {
    let [plain, automated] = [None, Some(2400)].map(|frame| {
        let mut rack = Rack::<H>::new();
        let automation = frame.map(|frame| (frame, rack.set(Param::FilterCutoff, 200.0)));
        rack.block(4096, &[(1000, On(A3))].into_iter().chain(automation).collect::<Vec<_>>())
    });
    let onset = plain.iter().position(|&sample| sample != 0.0).unwrap();
    assert!((1000..1008).contains(&onset), "{onset}");
    // The engine takes new values on a grid of its own, under 2 ms wide.
    let parting = plain.iter().zip(&automated).position(|(plain, automated)| plain != automated).unwrap();
    assert!((2400..2496).contains(&parting), "{parting}");
}

fn pitch_and_tone_survive_changes_of_rate<H: Host>(_: &Home) {
    let mut rack = Rack::<H>::with(&[(Param::Osc2Level, 0.0), (Param::FilterCutoff, 1000.0)]);
    let reference = rack.play(&[On(A3)], 0.6);
    // The level of the change from one sample to the next grows with brightness.
    let slope_db = |audio: &[f32], rate_hz: f32| {
        rms_db(&audio.windows(2).map(|pair| (pair[1] - pair[0]) * rate_hz).collect::<Vec<_>>()) - rms_db(audio)
    };
    for rate_hz in [22_050.0, 44_100.0, 96_000.0, 192_000.0] {
        rack.activate(rate_hz, 256);
        let audio = rack.play(&[On(A3)], 0.6);
        assert_pitch(&audio, rate_hz, 0.0);
        assert!((rms_db(&audio) - rms_db(&reference)).abs() < 0.5, "level at {rate_hz} Hz");
        assert!((slope_db(&audio, rate_hz) - slope_db(&reference, RATE_HZ)).abs() < 0.5, "tone at {rate_hz} Hz");
    }
    for beyond_the_engine_hz in [4000.0, 768_000.0] {
        rack.activate(beyond_the_engine_hz, 256);
        assert_pitch(&rack.play(&[On(A3)], 0.6), beyond_the_engine_hz, 0.0);
    }
    rack.activate(RATE_HZ, 256);
    assert!(rack.play(&[On(A3)], 0.6) == reference);
}

fn the_pedal_holds_and_the_wheel_bends<H: Host>(_: &Home) {
    let mut rack = Rack::<H>::sine(&[]);
    rack.play(&[Midi([0xb0, 64, 127]), Midi([0xe0, 127, 127])], 0.05);
    // The host may put a silent plugin to sleep with the pedal down.
    rack.player.as_mut().unwrap().pause();
    rack.play(&[On(A3)], 0.1);
    rack.play(&[Off(A3)], 1.0);
    assert_pitch(&rack.play(&[], 0.5), RATE_HZ, 2.0);
    assert_pitch(&rack.play(&[Midi([0xe0, 0, 64])], 0.5), RATE_HZ, 0.0);
    rack.play(&[Midi([0xb0, 64, 0])], 1.0);
    assert!(rack.is_silent);
}

fn mpe_and_note_expressions_move_one_note<H: Host>(_: &Home) {
    let mut rack = Rack::<H>::sine(&[(Param::MpeMode, 1.0)]);
    rack.play(&[Midi([0x91, A3, 100])], 0.05);
    assert_pitch(&rack.play(&[Midi([0xe2, 0, 96])], 0.5), RATE_HZ, 0.0);
    assert_pitch(&rack.play(&[Midi([0xe1, 0, 80])], 0.5), RATE_HZ, 12.0);

    let mut rack = Rack::<H>::sine(&[]);
    rack.play(&[On(A3), On(70), Off(70)], 1.0);
    // However many notes have come and gone since.
    (70..120).for_each(|key| _ = rack.play(&[On(key), Off(key)], 0.05));
    rack.play(&[], 1.0);
    assert_pitch(&rack.play(&[Tuning { key: 70, semitones: 3.0 }], 0.5), RATE_HZ, 0.0);
    assert_pitch(&rack.play(&[Tuning { key: A3, semitones: 7.0 }], 0.5), RATE_HZ, 7.0);

    let [dull_hz, bright_hz] = [0.0, 1.0].map(|amount| {
        let mut rack = Rack::<H>::with(&[(Param::FilterCutoff, 1000.0)]);
        centroid_hz(&rack.play(&[On(A3), Brightness { key: A3, amount }], 0.5), RATE_HZ)
    });
    assert!(bright_hz > 1.5 * dull_hz, "{dull_hz} and {bright_hz} Hz");
}

fn overlapping_notes_of_one_key_end_by_their_ids<H: Host>(_: &Home) {
    // The second note is retuned, so the pitch that remains tells which note does.
    let [first, second] = [7, 1000 + u32::from(A3)].map(Some);
    for (ended, other, semitones) in [(first, second, 5.0), (second, first, 0.0)] {
        let mut rack = Rack::<H>::sine(&[]);
        rack.play(&[OnWithId(A3, first)], 0.1);
        rack.play(&[OnWithId(A3, second), Tuning { key: A3, semitones: 5.0 }], 0.1);
        rack.play(&[OffWithId(A3, ended), OffWithId(A3, Some(99))], 1.0);
        let audio = rack.play(&[], 0.5);
        assert!(peak(&audio) > 0.01, "ending {ended:?} silenced both");
        assert_pitch(&audio, RATE_HZ, semitones);
        rack.play(&[OffWithId(A3, other)], 1.5);
        assert!(rack.is_silent);
    }
}

fn notes_end_whatever_the_host_does_with_ids<H: Host>(_: &Home) {
    for (on_id, off_id) in [(None, None), (Some(0), Some(0)), (None, Some(3))] {
        let mut rack = Rack::<H>::sine(&[]);
        rack.play(&[OnWithId(A3, on_id)], 0.1);
        rack.play(&[OnWithId(A3, on_id)], 0.01);
        rack.play(&[OffWithId(A3, off_id)], 1.0);
        assert!(peak(&rack.play(&[], 0.1)) > 0.01, "the restrike was lost with {on_id:?} and {off_id:?}");
        rack.play(&[OffWithId(A3, off_id)], 1.5);
        assert!(rack.is_silent, "a note hangs with {on_id:?} and {off_id:?}");
    }
    let mut rack = Rack::<H>::sine(&[]);
    rack.play(&[OnWithId(A3, Some(5)), OffWithId(A3, None)], 1.5);
    assert!(rack.is_silent);
}

fn poly_aftertouch_and_channel_messages_reach_their_notes<H: Host>(_: &Home) {
    let level_db = |inputs: &[Input]| {
        let mut rack = Rack::<H>::sine(&[(Param::MpePressureDepth, Param::MpePressureDepth.range().1)]);
        rack.play(&[Midi([0x92, A3, 100])], 0.1);
        rack.play(inputs, 0.3);
        rms_db(&rack.play(&[], 0.5))
    };
    let plain_db = level_db(&[]);
    assert!(level_db(&[Midi([0xa2, A3, 127])]) > plain_db + 1.0);
    assert!(level_db(&[Midi([0xb2, 11, 32])]) < plain_db - 6.0);
    assert!(level_db(&[Midi([0xb2, 120, 0])]) < plain_db - 60.0);
    // Another key's pressure, another channel's volume and silence, and a reset of the controllers.
    for other in [[0xa2, A3 + 1, 127], [0xb3, 7, 0], [0xb3, 120, 0], [0xb2, 121, 0]] {
        assert!((level_db(&[Midi(other)]) - plain_db).abs() < 0.1, "{other:x?}");
    }

    let mut rack = Rack::<H>::sine(&[]);
    let bend_range_of_seven = [[0xb0, 101, 0], [0xb0, 100, 0], [0xb0, 6, 7]];
    rack.block(3, &(0..).zip(bend_range_of_seven.map(Midi)).collect::<Vec<_>>());
    assert_pitch(&rack.play(&[On(A3), Midi([0xe0, 127, 127])], 0.5), RATE_HZ, 7.0);
}

fn the_gate_follows_tempo_and_position<H: Host>(_: &Home) {
    let patch = Patch::default().with(Param::TranceGateEnabled, 1.0);
    let step_s = |tempo_bpm| patch.gate_rate_hz(tempo_bpm).recip() / 8.0;
    for (tempo_bpm, first_step) in [(120.0, 0), (75.0, 0), (75.0, 1)] {
        let mut rack = Rack::<H>::sine(&[(Param::TranceGateEnabled, 1.0)]);
        (rack.song.tempo_bpm, rack.song.playing) = (tempo_bpm, true);
        rack.song.position_beats = f64::from(step_s(60.0)) * f64::from(first_step);
        let audio = rack.play(&[On(81)], 8.0 * step_s(tempo_bpm));
        let step_frames = (step_s(tempo_bpm) * RATE_HZ) as usize;
        for (step, audio) in (first_step..).zip(audio.chunks_exact(step_frames)) {
            let is_open = peak(&audio[step_frames / 2..step_frames * 3 / 4]) > 0.02;
            assert_eq!(is_open, step % 2 == 0, "step {step} at {tempo_bpm} bpm");
        }
    }
}

fn a_note_held_across_a_loop_survives<H: Host>(_: &Home) {
    let mut rack = Rack::<H>::sine(&[]);
    (rack.song.playing, rack.song.position_beats) = (true, 7.0);
    rack.play(&[On(A3)], 0.5);
    let held_db = rms_db(&rack.play(&[], 0.5));
    for playing in [true, false] {
        (rack.song.playing, rack.song.position_beats) = (playing, 0.0);
        assert!((rms_db(&rack.play(&[], 0.5)) - held_db).abs() < 0.5);
    }
}

fn it_reports_its_tail_and_sleeps_after_it<H: Host>(_: &Home) {
    let mut tails_s = Vec::new();
    for reverb in [0.0, 1.0] {
        let mut rack = Rack::<H>::with(&[(Param::ReverbEnabled, reverb)]);
        let tail_s = rack.player.as_mut().unwrap().tail_frames() as f32 / RATE_HZ;
        let loudest = peak(&rack.play(&[On(A3)], 0.3));
        rack.play(&[Off(A3)], 0.05);
        assert!(!rack.is_silent);
        rack.play(&[], tail_s);
        assert!(peak(&rack.play(&[], 0.1)) < loudest / 1000.0, "still sounding after {tail_s} s");
        rack.play(&[], tail_s + 1.0);
        assert!(rack.is_silent && peak(&rack.play(&[], 0.1)) == 0.0);
        tails_s.push(tail_s);
    }
    assert!(tails_s[0] < 1.0 && tails_s[1] > tails_s[0], "{tails_s:?}");
}

fn a_flood_of_events_ends_in_silence<H: Host>(_: &Home) {
    let mut rack = Rack::<H>::new();
    let cutoff = rack.id(Param::FilterCutoff);
    let notes = || (0..16).flat_map(|channel| (0..128).map(move |key| (channel, key)));
    let pedals = |value| (0..16).map(move |channel| (0, Midi([0xb0 + channel, 64, value])));
    let sweep = (0..6000).map(|point| (point / 30, Input::Knob(cutoff, f64::from(point) / 5999.0)));
    let mut flood: Vec<_> =
        pedals(127).chain(notes().map(|(channel, key)| (key.into(), Midi([0x90 + channel, key, 99])))).collect();
    flood.extend(sweep.chain([(255, Input::Knob(cutoff, f64::NAN))]));
    flood.sort_by_key(|&(frame, _)| frame);

    rack.block(1, &[]);
    assert!(peak(&rack.block(256, &flood)) > 0.0);
    assert_eq!(rack.host.knob(cutoff), 1.0);

    rack.block(
        0,
        &notes().map(|(channel, key)| (0, Midi([0x80 + channel, key, 0]))).chain(pedals(0)).collect::<Vec<_>>(),
    );
    rack.play(&[], 2.0);
    assert!(rack.is_silent);
}

#[test]
fn a_clap_that_is_stopped_while_it_sounds_lets_go_of_its_notes_and_the_pedal() {
    isolated(|_| {
        let mut rack = Rack::<Clap>::sine(&[]);
        rack.play(&[Midi([0xb0, 64, 127]), Midi([0xe0, 127, 127]), On(A3), Midi([0x93, 64, 100])], 0.1);
        rack.player.as_mut().unwrap().pause();
        rack.play(&[], 1.5);
        assert!(rack.is_silent);
        assert_pitch(&rack.play(&[On(A3)], 0.5), RATE_HZ, 2.0);
    });
}

#[test]
fn vst3_automation_follows_the_straight_lines_between_its_points_at_any_block_size() {
    const FRAMES: usize = 16_384;
    isolated(|_| {
        let [small, large] = [64, 8192].map(|length| {
            let mut rack = Rack::<Vst3>::sine(&[(Param::Osc1Level, 1.0)]);
            rack.play(&[On(93)], 1.0);
            let (level, mut audio) = (rack.id(Param::Osc1Level), Vec::new());
            while audio.len() < FRAMES {
                let knob = 1.0 - 0.9 * (audio.len() + length) as f64 / FRAMES as f64;
                audio.extend(rack.block(length, &[(length as u32 - 1, Input::LineTo(level, knob))]));
            }
            audio.chunks(1024).map(rms_db).collect::<Vec<_>>()
        });
        assert!(small[15] < small[0] - 10.0, "{small:?}");
        assert!(small.iter().zip(&large).all(|(small, large)| (small - large).abs() < 0.4), "{small:?} and {large:?}");
    });
}

#[test]
fn a_vst3_note_keeps_the_tuning_that_it_starts_with() {
    isolated(|_| {
        for (id, expressed_semitones) in [(None, 0.0), (Some(1000 + u32::from(A3)), 2.0)] {
            let mut rack = Rack::<Vst3>::sine(&[]);
            assert_pitch(&rack.play(&[Input::OnDetuned(A3, id, -31.0)], 0.5), RATE_HZ, -0.31);
            assert_pitch(&rack.play(&[Tuning { key: A3, semitones: 2.0 }], 0.5), RATE_HZ, expressed_semitones - 0.31);
        }
    });
}

#[test]
fn vst3_controllers_start_at_their_defaults_and_do_nothing_there() {
    isolated(|_| {
        let mut host = Vst3::load();
        let defaults = host.hidden_defaults();
        assert_eq!(defaults.len(), 16 * 130);
        defaults.iter().for_each(|&(id, default)| assert_eq!(host.knob(id), default, "{id}"));

        let hear = |sent: &[(u32, f64)]| {
            let mut rack = Rack::<Vst3>::with(&[(Param::FilterCutoff, 1000.0), (Param::EnvRelease, 0.05)]);
            let inputs = sent.iter().map(|&(id, value)| Input::Knob(id, value));
            rack.play(&inputs.collect::<Vec<_>>(), 0.1);
            [rack.play(&[On(A3)], 0.3), rack.play(&[Off(A3)], 0.3)].concat()
        };
        let plain = hear(&[]);
        let changes: Vec<_> = hear(&defaults).iter().zip(&plain).map(|(heard, plain)| heard - plain).collect();
        assert!(peak(&plain) > 0.1 && peak(&changes) < 1e-4, "{}", peak(&changes));
    });
}

#[test]
fn vst3_expressions_do_nothing_at_their_defaults_and_take_an_mpe_controller() {
    isolated(|_| {
        let hear = |expression: Option<(u32, f64)>| {
            let mut rack = Rack::<Vst3>::with(&[(Param::FilterCutoff, 1000.0), (Param::Osc2Level, 0.0)]);
            let expression = expression.map(|(kind, value)| Input::Expression(A3, kind, value));
            rack.play(&[On(A3)].into_iter().chain(expression).collect::<Vec<_>>(), 0.5)
        };
        let (host, plain) = (Vst3::load(), hear(None));
        for default in host.expression_defaults() {
            let changes: Vec<_> = hear(Some(default)).iter().zip(&plain).map(|(heard, plain)| heard - plain).collect();
            assert!(peak(&changes) < 1e-4, "{default:?}");
        }
        let [bend, slide, pressure] = host.mpe_expressions();
        assert_pitch(&hear(Some((bend, 0.55))), RATE_HZ, 12.0);
        assert!(centroid_hz(&hear(Some((slide, 1.0))), RATE_HZ) > 1.2 * centroid_hz(&plain, RATE_HZ));
        assert!(rms_db(&hear(Some((pressure, 1.0)))) > rms_db(&plain) + 1.0);
    });
}
