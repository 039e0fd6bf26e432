//! Levers for the words about width and space.

use moondust_engine::Param::*;
use moondust_engine::groups::OSCILLATORS;

use super::additions::{CHORUS, FLANGER_CHORUS, HALL, REVERB, SLAP_ECHO, UNISON_DETUNE, UNISON_VOICES};
use super::adjustment::Adjustment;
use super::{Lever, lever};

/// Oscillators on the same pitch are one sound wherever they are panned, until they are this far apart.
const SPREAD_CENTS: f32 = 10.0;

pub const WIDER: &[Lever] = &[
    lever(0.0, "panning the oscillators apart", spread),
    lever(0.0, "spreading the unison", |edit| OSCILLATORS.iter().for_each(|it| edit.raise_to(it.unison_width, 1.0))),
    lever(0.35, "adding chorus", add_chorus),
    lever(0.6, "adding unison", |edit| {
        for oscillator in OSCILLATORS {
            let stack = [(oscillator.unison_voices, UNISON_VOICES), (oscillator.unison_detune, UNISON_DETUNE)];
            let start = [(oscillator.unison_phase, 1.0), (oscillator.unison_width, edit.pull)];
            edit.bring_in(oscillator.unison_width, &[stack, start].concat());
        }
    }),
    lever(0.15, "widening the phaser and flanger", widen_sweeps),
    lever(0.3, "bouncing the delay from side to side", |edit| {
        edit.set(&[(DelayPingPong, 1.0)]);
        edit.raise_to(DelayDryWet, 40.0);
    }),
    lever(0.45, "adding a chorus with the flanger", add_flanger_chorus),
    lever(0.7, "adding reverb", |edit| add_reverb(edit, 0.6)),
    lever(0.9, "adding a short echo on either side", |edit| {
        edit.bring_in(DelayRate, &[SLAP_ECHO, &[(DelayDryWet, 55.0 * edit.pull)]].concat());
    }),
];

pub const NARROWER: &[Lever] = &[
    lever(0.0, "panning the oscillators in", |edit| {
        edit.fade_out(&[Osc1Pan, Osc2Pan, Osc1UnisonWidth, Osc2UnisonWidth])
    }),
    lever(0.15, "turning down the chorus", |edit| edit.fade_out(&[ChorusMix])),
    lever(0.1, "narrowing the phaser and flanger", |edit| edit.fade_out(&[FlangerWidth, PhaserStereoOffset])),
    lever(0.2, "centring the echoes", centre_echoes),
    lever(0.3, "centring the oscillators and effects", centre),
    lever(0.5, "turning down the reverb", |edit| edit.fade_out(&[ReverbWetMix, HallMix])),
    lever(0.65, "centring the oscillators and effects, with less reverb", |edit| {
        centre(edit);
        edit.fade_out(&[ReverbWetMix, HallMix]);
    }),
    lever(0.8, "centring the oscillators and effects, with less reverb and delay", |edit| {
        centre(edit);
        dry_out(edit);
    }),
];

pub const MORE_SPACE: &[Lever] = &[
    lever(0.0, "adding the hall", |edit| {
        if edit.is_live(HallDecay) || !edit.is_live(ReverbType) {
            add_hall(edit);
        }
    }),
    lever(0.05, "turning up the reverb", |edit| edit.raise_to(ReverbWetMix, 0.65)),
    // Its combs ring on some notes far more than on others, so the hall comes first.
    lever(0.6, "adding reverb", |edit| add_reverb(edit, 0.65)),
    lever(0.7, "adding a large reverb", |edit| {
        add_reverb(edit, 0.6);
        edit.raise_to(ReverbDecayTime, 560.0);
    }),
    lever(0.35, "adding the hall after the reverb", add_hall),
    lever(0.45, "adding a long hall", |edit| {
        add_hall(edit);
        edit.scale(HallDecay, 2.5);
    }),
    lever(0.1, "making the reverb larger and louder", |edit| {
        edit.raise_to(ReverbWetMix, 0.6);
        edit.raise_to(ReverbDecayTime, 560.0);
    }),
    lever(0.3, "adding echoes", |edit| {
        if edit.is_live(DelayRate) {
            edit.raise_to(DelayDryWet, 55.0);
            edit.raise_to(DelayDecay, 65.0);
        }
    }),
];

pub const DRIER: &[Lever] = &[lever(0.0, "turning down the reverb and delay", dry_out)];

pub const REVERB_TIME: &[Lever] = &[lever(0.0, "setting the reverb's decay", |edit| {
    edit.towards(ReverbDecayTime, if edit.aim.rises { 640.0 } else { 0.05 });
    edit.scale(HallDecay, 4.0 * edit.aim.sign());
})];

pub const BALANCE: &[Lever] = &[lever(0.0, "panning the oscillators", |edit| {
    OSCILLATORS.iter().for_each(|oscillator| edit.towards(oscillator.pan, edit.aim.sign()));
})];

pub const LESS_STEREO_MOVEMENT: &[Lever] = &[
    lever(0.0, "narrowing the phaser and flanger", |edit| edit.fade_out(&[FlangerWidth, PhaserStereoOffset])),
    lever(0.1, "centring the echoes", centre_echoes),
    lever(0.2, "turning down the chorus", |edit| edit.fade_out(&[ChorusMix])),
    lever(0.4, "centring the oscillators and effects", centre),
    lever(0.8, "turning down the reverb and delay", dry_out),
];

pub const MORE_STEREO_MOVEMENT: &[Lever] = &[
    lever(0.0, "widening the phaser and flanger", widen_sweeps),
    lever(0.2, "adding chorus", add_chorus),
    lever(0.4, "adding a chorus with the flanger", add_flanger_chorus),
];

pub fn dry_out(edit: &mut Adjustment) {
    edit.fade_out(&[ReverbWetMix, HallMix, DelayDryWet, GrainDelayMix]);
}

fn add_reverb(edit: &mut Adjustment, mix: f32) {
    edit.bring_in(ReverbType, &[REVERB, &[(ReverbDecayTime, 120.0), (ReverbWetMix, 0.0)]].concat());
    edit.raise_to(ReverbWetMix, mix);
}

/// It outlasts the sound's own release, under which it would not be heard.
fn add_hall(edit: &mut Adjustment) {
    let decay_s = (1.6 * edit.patch[EnvRelease]).clamp(2.4, 14.0);
    edit.bring_in(HallDecay, &[HALL, &[(HallDecay, decay_s), (HallSize, 0.6), (HallMix, 0.0)]].concat());
    edit.raise_to(HallMix, 0.75);
}

fn add_chorus(edit: &mut Adjustment) {
    edit.bring_in(ChorusDepth, &[CHORUS, &[(ChorusMix, 0.0)]].concat());
    edit.raise_to(ChorusMix, 0.55);
}

fn spread(edit: &mut Adjustment) {
    if !(edit.is_live(Osc1Pan) && edit.is_live(Osc2Pan)) {
        return;
    }
    let side = if edit.patch[Osc1Pan] > edit.patch[Osc2Pan] { 1.0 } else { -1.0 };
    edit.towards(Osc1Pan, side);
    edit.towards(Osc2Pan, -side);
    let (first, second) = (edit.patch[Osc1Detune], edit.patch[Osc2Detune]);
    if edit.patch[Osc1CoarseTune] == edit.patch[Osc2CoarseTune] && (first - second).abs() < SPREAD_CENTS / 2.0 {
        let centre = (first + second) / 2.0;
        edit.set(&[(Osc1Detune, centre - SPREAD_CENTS / 2.0), (Osc2Detune, centre + SPREAD_CENTS / 2.0)]);
    }
}

fn centre_echoes(edit: &mut Adjustment) {
    edit.set(&[(DelayPingPong, 0.0), (GrainDelayPingPong, 0.0)]);
}

fn centre(edit: &mut Adjustment) {
    edit.fade_out(&[Osc1Pan, Osc2Pan, Osc1UnisonWidth, Osc2UnisonWidth, FlangerWidth, PhaserStereoOffset, ChorusMix]);
    if edit.pull > 0.6 {
        centre_echoes(edit);
    }
}

fn widen_sweeps(edit: &mut Adjustment) {
    edit.raise_to(FlangerWidth, 1.0);
    edit.raise_to(PhaserStereoOffset, 1.0);
}

fn add_flanger_chorus(edit: &mut Adjustment) {
    edit.bring_in(FlangerDepth, &[FLANGER_CHORUS, &[(FlangerMix, 0.0)]].concat());
    edit.set(&[(FlangerWidth, 1.0)]);
    edit.raise_to(FlangerMix, 0.5);
}
