//! Levers for the words about how a note runs over time.

use moondust_engine::{Param, Param::*};

use super::adjustment::Adjustment;
use super::colour::{drive, ease_drive};
use super::room::dry_out;
use super::{Lever, lever};

/// A decay that is over before the body of a note begins.
const SNAP_S: f32 = 0.1;
const RIM_SHOT: f32 = 6.0;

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
    lever(1.1, "adding a click", |edit| {
        let click =
            [(TransientEnabled, 1.0), (TransientType, RIM_SHOT), (TransientLength, 1.0), (TransientKaDonk, 0.0)];
        edit.bring_in(TransientType, &[&click[..], &[(TransientPostEffect, 1.0), (TransientMix, edit.pull)]].concat());
    }),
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
    lever(0.5, "lengthening the reverb", |edit| edit.towards(ReverbDecayTime, 640.0)),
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
    lever(1.0, "letting the note die away", |edit| {
        edit.set(&[(EnvSustain, 0.0), (EnvDecay, 0.4)]);
        edit.glide_to(EnvDecay, 0.08);
    }),
];

pub const WOBBLIER: &[Lever] = &[
    lever(0.0, "deepening the LFO", |edit| {
        for lfo in LFOS.iter().filter(|lfo| edit.patch.choice(lfo.target) != PITCH).collect::<Vec<_>>() {
            edit.raise_to(lfo.depth, 100.0);
        }
    }),
    lever(0.1, "putting an LFO on the filter", |edit| add_lfo(edit, FILTER, 100.0)),
    lever(0.3, "putting an LFO on a lower filter", |edit| {
        let before = edit.patch.clone();
        add_lfo(edit, FILTER, 130.0);
        if edit.patch != before {
            edit.glide_to(FilterCutoff, edit.patch[FilterCutoff].min(1.5 * edit.frequencies.centroid_hz));
        }
    }),
    lever(0.6, "adding tremolo", |edit| add_lfo(edit, VOLUME, 45.0)),
    lever(0.7, "deepening the vibrato", |edit| {
        for lfo in LFOS.iter().filter(|lfo| edit.patch.choice(lfo.target) == PITCH).collect::<Vec<_>>() {
            edit.raise_to(lfo.depth, 3.0);
        }
    }),
    lever(0.8, "adding vibrato", |edit| add_lfo(edit, PITCH, 3.0)),
    lever(1.0, "pulsing the gate", |edit| {
        let steps =
            [TranceGateStep1, TranceGateStep2, TranceGateStep3, TranceGateStep4].into_iter().zip([1.0, 0.0, 1.0, 0.0]);
        let pulse = [(TranceGateEnabled, 1.0), (TranceGateMix, 0.0), (TranceGateSteps, 0.0), (TranceGateSync, 1.0)];
        let timing = [(TranceGateRate, 4.0), (TranceGateAttack, 50.0), (TranceGateRelease, 50.0)];
        edit.bring_in(TranceGateRate, &steps.chain(pulse).chain(timing).collect::<Vec<_>>());
        edit.raise_to(TranceGateMix, 0.9);
    }),
];

pub const STEADIER: &[Lever] = &[
    lever(0.0, "turning down the LFOs", |edit| edit.fade_out(&[Lfo1Depth, Lfo2Depth])),
    lever(0.1, "turning down the gate", |edit| edit.fade_out(&[TranceGateMix])),
    lever(0.2, "calming the phaser and flanger", |edit| edit.fade_out(&[PhaserMix, FlangerMix])),
    lever(0.25, "tuning the oscillators together", retune),
    lever(0.4, "calming all that moves", |edit| {
        edit.fade_out(&[Lfo1Depth, Lfo2Depth, TranceGateMix, PhaserMix, FlangerMix, GrainDelayMix]);
        retune(edit);
    }),
    lever(0.5, "turning down the grains", |edit| edit.fade_out(&[GrainDelayMix])),
    lever(0.7, "turning down the oscillator that beats", |edit| edit.scale(Osc2Level, -2.5)),
    lever(0.8, "turning down the reverb and delay", dry_out),
];

const PITCH: usize = 0;
const FILTER: usize = 1;
const VOLUME: usize = 2;

struct LfoControls {
    depth: Param,
    target: Param,
    /// A sine in eighth notes that starts with the key.
    wobble: [(Param, f32); 7],
    /// With this off, the LFO moves its own mod filter and not the main one.
    link: Param,
    mod_filter: Param,
}

#[rustfmt::skip]
const LFOS: [LfoControls; 2] = [
    LfoControls {
        depth: Lfo1Depth, target: Lfo1Target, link: ModFilter1LinkToMaster, mod_filter: ModFilter1Cutoff,
        wobble: [(Lfo1Enabled, 1.0), (Lfo1Waveform, 0.0), (Lfo1Sync, 1.0), (Lfo1Rate, 6.0), (Lfo1TripletEnabled, 0.0), (Lfo1Phase, 0.0), (Lfo1Retrigger, 1.0)],
    },
    LfoControls {
        depth: Lfo2Depth, target: Lfo2Target, link: ModFilter2LinkToMaster, mod_filter: ModFilter2Cutoff,
        wobble: [(Lfo2Enabled, 1.0), (Lfo2Waveform, 0.0), (Lfo2Sync, 1.0), (Lfo2Rate, 6.0), (Lfo2TripletEnabled, 0.0), (Lfo2Phase, 0.0), (Lfo2Retrigger, 1.0)],
    },
];

/// Gives an idle LFO a job.
fn add_lfo(edit: &mut Adjustment, target: usize, depth: f32) {
    let is_free =
        |lfo: &&LfoControls| !edit.is_live(lfo.wobble[1].0) && (target != FILTER || !edit.is_live(lfo.mod_filter));
    let Some(lfo) = LFOS.iter().find(is_free) else { return };
    edit.set(&lfo.wobble);
    edit.set(&[(lfo.target, target as f32), (lfo.depth, depth * edit.pull)]);
    if target == FILTER {
        edit.set(&[(lfo.link, 1.0)]);
    }
}

fn quicken_attack(edit: &mut Adjustment) {
    [EnvAttack, FilterEnvAttack].into_iter().for_each(|attack| edit.glide_to(attack, attack.range().0));
}

fn slow_attack(edit: &mut Adjustment) {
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
    // At 0 the delay drops out altogether.
    edit.lower_to(DelayDecay, 1.0);
    edit.fade_out(&[GrainDelayDecay]);
}

fn retune(edit: &mut Adjustment) {
    edit.fade_out(&[Osc1Detune, Osc2Detune, AnalogDrift]);
}
