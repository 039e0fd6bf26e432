//! Levers for how a note's level runs over time.

use moondust_engine::Param::*;

use super::additions::CLICK;
use super::adjustment::Adjustment;
use super::colour::{drive, ease_drive};
use super::room::dry_out;
use super::{Lever, lever};

/// A decay that is over before the body of a note begins.
const SNAP_S: f32 = 0.1;

pub const PUNCHIER: &[Lever] = &[
    lever(0.0, "quickening the attack", quicken_attack),
    lever(0.1, "letting the level fall after the strike", snap),
    lever(0.25, "turning up the drum transient", |edit| edit.raise_to(TransientMix, 1.0)),
    lever(0.3, "giving the filter a snap", |edit| {
        edit.bring_in(FilterEnvDecay, &[(FilterEnvAttack, 0.0), (FilterEnvDecay, SNAP_S), (FilterEnvRelease, 3.0)]);
        edit.glide_to(FilterEnvDecay, edit.patch[FilterEnvDecay].min(SNAP_S));
        edit.raise_to(FilterEnvAmount, 70.0);
        edit.move_cutoff(FilterCutoff, -1.5);
    }),
    lever(0.35, "letting the strike through the compressor", |edit| {
        if edit.is_live(CompressorAttack) {
            snap(edit);
            edit.glide_to(CompressorAttack, 60.0);
        }
    }),
    lever(0.5, "letting the level fall, with less drive to flatten it", |edit| {
        snap(edit);
        ease_drive(edit);
    }),
    // For sounds near full scale: the clipper makes the strike dense instead of tall.
    lever(0.6, "letting the level fall after a driven strike", |edit| {
        snap(edit);
        edit.scale(EnvSustain, -1.5);
        edit.pull /= 3.0;
        drive(edit);
    }),
    lever(0.7, "turning down the reverb and delay", dry_out),
    lever(0.8, "letting the level fall, with less reverb and delay to fill it in", |edit| {
        snap(edit);
        dry_out(edit);
    }),
    lever(0.4, "letting the level fall after a faster attack", |edit| {
        snap(edit);
        edit.set(&[(EnvAttackFast, 1.0)]);
    }),
    lever(1.1, "adding a click", |edit| edit.bring_in(TransientType, &[CLICK, &[(TransientMix, edit.pull)]].concat())),
];

pub const SOFTER: &[Lever] = &[
    lever(0.0, "slowing the attack", slow_attack),
    lever(0.05, "slowing the attack and turning down the drum transient", |edit| {
        if edit.is_live(TransientType) {
            slow_attack(edit);
            edit.fade_out(&[TransientMix]);
        }
    }),
    lever(0.3, "raising the sustain", |edit| edit.raise_to(EnvSustain, 1.0)),
    lever(0.5, "slowing the filter's attack", |edit| {
        edit.glide_to(FilterEnvAttack, edit.patch[FilterEnvAttack].max(0.2))
    }),
    lever(0.6, "shortening the drum transient", |edit| edit.lower_to(TransientMix, 0.2)),
];

pub const LONGER: &[Lever] = &[
    lever(0.0, "lengthening the envelope", |edit| {
        edit.glide_to(EnvRelease, 8.0 * edit.patch[EnvRelease].max(0.4));
        if edit.patch[EnvSustain] < 0.3 {
            edit.scale(EnvDecay, 3.0);
        }
        // Else the filter would shut on the new tail.
        if edit.patch[FilterEnvAmount] > 0.0 {
            edit.set(&[(FilterEnvRelease, edit.patch[FilterEnvRelease].max(2.0 * edit.patch[EnvRelease]))]);
        }
    }),
    lever(0.2, "slowing the filter's sweep", |edit| {
        [FilterEnvDecay, FilterEnvRelease].into_iter().for_each(|time| edit.scale(time, 3.0))
    }),
    lever(0.3, "lengthening the drum transient", |edit| edit.raise_to(TransientLength, 1.0)),
    lever(0.5, "lengthening the reverb", |edit| {
        edit.towards(ReverbDecayTime, 640.0);
        edit.scale(HallDecay, 2.5);
    }),
    lever(0.6, "adding delay feedback", |edit| edit.raise_to(DelayDecay, 80.0)),
];

pub const SHORTER: &[Lever] = &[
    lever(0.0, "shortening the envelope", shorten_envelope),
    lever(0.2, "shortening the drum transient", |edit| edit.scale(TransientLength, -1.5)),
    lever(0.25, "shortening the reverb and delay", shorten_echoes),
    lever(0.35, "shortening the envelope, the reverb and the delay", |edit| {
        shorten_envelope(edit);
        shorten_echoes(edit);
    }),
    lever(0.5, "turning down the reverb and delay", dry_out),
    lever(0.8, "shortening the attack and the envelope", |edit| {
        shorten_envelope(edit);
        quicken_attack(edit);
    }),
];

pub const ATTACK: &[Lever] = &[
    lever(0.0, "setting the attack", |edit| edit.glide_with_aim(EnvAttack, [0.01, 20.0])),
    lever(0.2, "switching the attack's range", |edit| {
        if edit.patch.is_on(EnvAttackFast) == edit.aim.rises {
            let knob_s = edit.patch.attack_s(EnvAttack) * if edit.aim.rises { 1.0 } else { 20.0 };
            edit.set(&[(EnvAttackFast, f32::from(!edit.aim.rises)), (EnvAttack, knob_s)]);
            edit.glide_with_aim(EnvAttack, [0.01, 20.0]);
        }
    }),
];

pub const DECAY: &[Lever] = &[lever(0.0, "setting the decay", |edit| edit.scale(EnvDecay, 5.0 * edit.aim.sign()))];

pub const SUSTAIN: &[Lever] =
    &[lever(0.0, "setting the sustain", |edit| edit.towards(EnvSustain, f32::from(edit.aim.rises)))];

fn quicken_attack(edit: &mut Adjustment) {
    [EnvAttack, FilterEnvAttack].into_iter().for_each(|attack| edit.glide_to(attack, attack.range().0));
}

fn slow_attack(edit: &mut Adjustment) {
    if edit.patch.is_on(EnvAttackFast) {
        edit.set(&[(EnvAttackFast, 0.0), (EnvAttack, edit.patch.attack_s(EnvAttack))]);
    }
    edit.glide_to(EnvAttack, (4.0 * edit.patch[EnvAttack]).max(0.4));
}

fn snap(edit: &mut Adjustment) {
    quicken_attack(edit);
    edit.bring_in(EnvDecay, &[(EnvDecay, SNAP_S)]);
    edit.glide_to(EnvDecay, (edit.patch[EnvDecay] / 3.0).min(SNAP_S));
    edit.scale(EnvSustain, -2.5);
}

fn shorten_envelope(edit: &mut Adjustment) {
    edit.scale(EnvRelease, -4.0);
    if edit.patch[EnvSustain] < 0.3 {
        edit.scale(EnvDecay, -2.5);
    }
}

fn shorten_echoes(edit: &mut Adjustment) {
    edit.glide_to(ReverbDecayTime, edit.patch[ReverbDecayTime].min(0.1));
    edit.scale(HallDecay, -3.0);
    // At 0 the delay drops out altogether.
    edit.lower_to(DelayDecay, 1.0);
    edit.fade_out(&[GrainDelayDecay]);
}
