//! Levers for the words about width and space.

use moondust_engine::Param::*;

use super::adjustment::Adjustment;
use super::{Lever, lever};

/// Oscillators on the same pitch are one sound wherever they are panned, until they are this far apart.
const SPREAD_CENTS: f32 = 10.0;

pub const WIDER: &[Lever] = &[
    lever(0.0, "panning the oscillators apart", spread),
    lever(0.15, "widening the phaser and flanger", |edit| {
        edit.raise_to(FlangerWidth, 1.0);
        edit.raise_to(PhaserStereoOffset, 1.0);
    }),
    lever(0.3, "bouncing the delay from side to side", |edit| {
        edit.set(&[(DelayPingPong, 1.0)]);
        edit.raise_to(DelayDryWet, 40.0);
    }),
    lever(0.45, "adding a chorus with the flanger", |edit| {
        let chorus = [
            (FlangerEnabled, 1.0),
            (FlangerRate, 0.7),
            (FlangerDepth, 0.18),
            (FlangerFeedback, 0.0),
            (FlangerMix, 0.0),
        ];
        edit.bring_in(FlangerDepth, &chorus);
        edit.set(&[(FlangerWidth, 1.0)]);
        edit.raise_to(FlangerMix, 0.5);
    }),
    lever(0.7, "adding reverb", |edit| add_reverb(edit, 0.6)),
    lever(0.9, "adding a short echo on either side", |edit| {
        let slap = [(DelayEnabled, 1.0), (DelaySync, 0.0), (DelayRate, 12.0), (DelayPingPong, 1.0), (DelayDecay, 1.0)];
        let plain = [(DelayFilterShow, 0.0), (DelayFilterWarmSaturation, 0.0), (DelayDryWet, 55.0 * edit.pull)];
        edit.bring_in(DelayRate, &[&slap[..], &plain].concat());
    }),
];

pub const NARROWER: &[Lever] = &[
    lever(0.0, "panning the oscillators in", |edit| edit.fade_out(&[Osc1Pan, Osc2Pan])),
    lever(0.1, "narrowing the phaser and flanger", |edit| edit.fade_out(&[FlangerWidth, PhaserStereoOffset])),
    lever(0.2, "centring the echoes", centre_echoes),
    lever(0.3, "centring the oscillators and effects", centre),
    lever(0.5, "turning down the reverb", |edit| edit.fade_out(&[ReverbWetMix])),
    lever(0.65, "centring the oscillators and effects, with less reverb", |edit| {
        centre(edit);
        edit.fade_out(&[ReverbWetMix]);
    }),
    lever(0.8, "centring the oscillators and effects, with less reverb and delay", |edit| {
        centre(edit);
        dry_out(edit);
    }),
];

pub const MORE_SPACE: &[Lever] = &[
    lever(0.0, "adding reverb", |edit| add_reverb(edit, 0.65)),
    lever(0.1, "making the reverb larger and louder", |edit| {
        add_reverb(edit, 0.6);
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

pub fn dry_out(edit: &mut Adjustment) {
    edit.fade_out(&[ReverbWetMix, DelayDryWet, GrainDelayMix]);
}

fn add_reverb(edit: &mut Adjustment, mix: f32) {
    let hall = [(ReverbEnabled, 1.0), (ReverbType, 0.0), (ReverbDecayTime, 120.0), (ReverbWetMix, 0.0)];
    // Filtered as an engineer would, so that it adds neither mud nor fizz.
    let filters = [(ReverbFilterShow, 1.0), (ReverbFilterHpCutoff, 150.0), (ReverbFilterLpCutoff, 8_000.0)];
    let flat = [(ReverbFilterHpResonance, 0.12), (ReverbFilterLpResonance, 0.12), (ReverbFilterWarmSaturation, 0.0)];
    edit.bring_in(ReverbType, &[&hall[..], &filters, &flat].concat());
    edit.raise_to(ReverbWetMix, mix);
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
    edit.fade_out(&[Osc1Pan, Osc2Pan, FlangerWidth, PhaserStereoOffset]);
    if edit.pull > 0.6 {
        centre_echoes(edit);
    }
}
