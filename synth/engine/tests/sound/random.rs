use moondust_engine::groups::{self, RouteParams};
use moondust_engine::{Event, Param, Patch};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::rig::*;

fn any_patch() -> impl Strategy<Value = Patch> {
    vec(prop_oneof![6 => 0.0f32..1.0, 1 => Just(0.0), 1 => Just(1.0)], Param::COUNT).prop_map(|positions| {
        Param::ALL
            .into_iter()
            .zip(positions)
            .fold(Patch::default(), |patch, (param, at)| patch.with(param, param.from_knob(at)))
    })
}

/// MIDI messages, each followed by a wait in frames.
fn any_midi() -> impl Strategy<Value = Vec<([u8; 3], usize)>> {
    let channel = prop_oneof![0u8..3, 0u8..16];
    let key = || prop_oneof![58u8..63, 0u8..128];
    let number = prop::sample::select(&[1, 6, 7, 11, 64, 64, 64, 66, 66, 70, 74, 100, 101, 120, 121, 123][..]);
    let kind = prop_oneof![5 => (Just(0x90), key()), 4 => (Just(0x80), key()), 3 => (Just(0xb0), number), 1 => (0xdu8..0xf, 0u8..128).prop_map(|(kind, data)| (kind << 4, data))];
    let message =
        (channel, kind, 0u8..128).prop_map(|(channel, (status, first), second)| [status | channel, first, second]);
    vec((message, prop_oneof![Just(0), 0usize..300]), 0..150)
}

fn play(take: &mut Take, midi: &[([u8; 3], usize)]) {
    for (message, frames) in midi {
        take.send(Event::from_midi(message).unwrap()).frames(*frames);
    }
}

proptest! {
    #![proptest_config(Config { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn random_patches_with_random_midi_stay_finite(
        sounds in vec(any_patch(), 2),
        midi in any_midi(),
        rate_hz in prop::sample::select(&[8_000.0, 22_050.0, 48_000.0, 192_000.0f32][..]),
    ) {
        let mut take = Take::at(rate_hz, &sounds[0]);
        play(&mut take, &midi);
        play(take.change(&sounds[1]), &midi);
        // An arpeggiator might be between two notes.
        take.change(&sounds[1].clone().with(Param::ArpEnabled, 0.0)).send(on(127)).send(on(0)).wait(0.1);
        prop_assert!(take.left.iter().chain(&take.right).all(|value| value.is_finite()));
        // Silence here would mean that the last guard had to step in.
        prop_assert!(take.engine.sounding_voices() > 0);
    }

    #[test]
    fn every_route_at_full_depth_stays_finite(sound in any_patch(), ups in vec(any::<bool>(), 16), key in 0u8..128) {
        let extreme = |sound: Patch, (slot, up): (&RouteParams, bool)| sound.with(slot.amount, if up { 100.0 } else { -100.0 });
        let sound = groups::ROUTES.iter().zip(ups).fold(sound.with(Param::ArpEnabled, 0.0), extreme);
        let mut take = Take::new(&sound);
        take.send(on(key)).send(controller(0, 1, 127)).send(Event::Pressure { channel: 0, amount: 1.0 }).wait(0.15);
        prop_assert!(take.left.iter().chain(&take.right).all(|value| value.is_finite()));
        prop_assert!(take.engine.sounding_voices() > 0);
    }

    #[test]
    fn random_midi_ends_in_silence_once_all_is_released(midi in any_midi(), modes in vec((0u8..3, 0u8..2, 0u8..2), 2)) {
        let sound = |(voice, mpe, arp): (u8, u8, u8)| patch(&[&format!("voiceMode={voice} mpeMode={mpe} arpEnabled={arp} envRelease=0.02")]);
        let mut take = Take::new(&sound(modes[0]));
        let (first, second) = midi.split_at(midi.len() / 2);
        play(&mut take, first);
        play(take.change(&sound(modes[1])), second);
        for ([status, key, _], frames) in midi.iter().filter(|([status, ..], _)| status >> 4 == 0x9) {
            take.send(Event::NoteOff { channel: status & 15, key: *key }).frames(*frames % 7);
        }
        for channel in 0..16 {
            take.send(controller(channel, 64, 0)).send(controller(channel, 66, 0));
        }
        take.wait(0.05);
        prop_assert_eq!((take.engine.sounding_voices(), take.engine.held_keys()), (0, 0));
    }
}
