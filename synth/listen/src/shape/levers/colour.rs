//! Levers for the words about drive and level.

use moondust_engine::Param::*;
use moondust_engine::menus::{ClipperCurve, Menu};

use super::additions::{CLIPPER, CRUSHER, LOFI, PEAK_COMPRESSOR};
use super::adjustment::Adjustment;
use super::{Lever, lever};

pub const DIRTIER: &[Lever] = &[
    lever(0.0, "driving the clipper", |edit| {
        // Easing in the mix of a clipper that waits for a macro would only add fizz beside the clean sound.
        if edit.patch[SoftClipperMix] == 0.0 {
            edit.set(&[(SoftClipperEnabled, 0.0)]);
        }
        drive(edit);
    }),
    lever(0.15, "driving the clipper hard", |edit| {
        drive(edit);
        edit.set(&[(SoftClipperMode, ClipperCurve::Crisp.value())]);
        edit.add(CompressorMakeup, 12.0);
    }),
    lever(0.05, "driving the filter", |edit| edit.raise_to(FilterDrive, 30.0)),
    lever(0.25, "saturating the filter", |edit| {
        edit.set(&[(WarmSaturationMaster, 1.0)]);
        let headroom = 1.0 / edit.patch[Osc1Level].max(edit.patch[Osc2Level]).max(0.05);
        [Osc1Level, Osc2Level, SubOscLevel].into_iter().for_each(|level| edit.scale(level, headroom.log2()));
    }),
    lever(0.5, "adding lo-fi grit", |edit| {
        edit.bring_in(LofiAmount, &[LOFI, &[(LofiAmount, 0.0)]].concat());
        edit.raise_to(LofiAmount, 0.9);
    }),
    lever(0.55, "crushing the bits", |edit| {
        let start = [(BitCrusherAmount, 0.6), (BitCrusherRate, 0.0), (BitCrusherMix, 1.0)];
        edit.bring_in(BitCrusherAmount, &[CRUSHER, &start].concat());
        edit.raise_to(BitCrusherAmount, 0.93);
        edit.raise_to(BitCrusherMix, 1.0);
    }),
    lever(0.8, "lowering the sample rate", decimate),
    lever(1.0, "adding noise", |edit| edit.raise_to(NoiseLevel, 0.8)),
];

pub const CLEANER: &[Lever] = &[
    lever(0.0, "easing the drive", ease_drive),
    lever(0.05, "turning down the crusher and lo-fi", |edit| edit.fade_out(&[BitCrusherMix, LofiAmount])),
    lever(0.1, "turning down the noise", |edit| edit.fade_out(&[NoiseLevel])),
    lever(0.15, "feeding the filter less", feed_less),
    lever(0.3, "easing every stage that distorts", |edit| {
        ease_drive(edit);
        feed_less(edit);
        edit.fade_out(&[BitCrusherMix, LofiAmount, NoiseLevel]);
    }),
    lever(0.35, "switching the saturation off", |edit| {
        edit.set(&[
            (WarmSaturationMaster, 0.0),
            (WarmSaturationMod1, 0.0),
            (WarmSaturationMod2, 0.0),
            (CompressorSoftClip, 0.0),
        ]);
    }),
    lever(0.4, "mixing the clipper out", |edit| edit.fade_out(&[SoftClipperMix])),
    lever(0.5, "choosing the clean compressor", |edit| edit.set(&[(CompressorType, 0.0)])),
];

/// For when the master volume has used up the headroom: these lower the peaks against the loudness.
pub const LOUDER: &[Lever] = &[
    lever(0.3, "compressing the peaks", |edit| {
        let start = [(CompressorThreshold, 0.0), (CompressorMakeup, 0.0)];
        edit.bring_in(CompressorRatio, &[PEAK_COMPRESSOR, &start].concat());
        edit.add(CompressorThreshold, -18.0);
        edit.add(CompressorMakeup, 6.0);
    }),
    lever(0.4, "limiting the peaks", |edit| {
        edit.set(&[(LimiterEnabled, 1.0), (LimiterCeiling, edit.sound.peak_dbfs - 5.0 * edit.pull)]);
    }),
    lever(0.6, "rounding the peaks with the clipper", drive),
];

pub const LESS_HARMONIC: &[Lever] = &[
    lever(0.0, "deepening the FM and the ring modulation", |edit| {
        [FmAmount, RingLevel].into_iter().for_each(|depth| edit.scale(depth, 2.0));
    }),
    lever(0.3, "detuning the oscillators", |edit| {
        let side = if edit.patch[Osc1Detune] > edit.patch[Osc2Detune] { 1.0 } else { -1.0 };
        edit.towards(Osc1Detune, 45.0 * side);
        edit.towards(Osc2Detune, -45.0 * side);
    }),
    lever(0.5, "turning oscillator 2 into a modulator that is out of tune", |edit| {
        if edit.patch[FmAmount] == 0.0 {
            edit.set(&[(Osc2Ratio, 2.76), (Osc2Waveform, 0.0), (Osc2Level, 0.0), (FmAmount, 3.0 * edit.pull)]);
        }
    }),
    lever(0.7, "lowering the sample rate", decimate),
];

pub const MORE_HARMONIC: &[Lever] = &[
    lever(0.0, "easing the FM and the ring modulation", |edit| edit.fade_out(&[FmAmount, RingLevel])),
    lever(0.2, "tuning the oscillators together", |edit| {
        edit.fade_out(&[Osc1Detune, Osc2Detune, Osc1UnisonDetune, Osc2UnisonDetune]);
    }),
    lever(0.3, "turning down the crusher", |edit| edit.fade_out(&[BitCrusherMix])),
    lever(0.6, "turning down the sub oscillator", |edit| edit.fade_out(&[SubOscLevel])),
    lever(0.7, "turning down oscillator 2", |edit| edit.fade_out(&[Osc2Level])),
];

pub fn drive(edit: &mut Adjustment) {
    let start = [(SoftClipperMode, ClipperCurve::Smooth.value()), (SoftClipperDrive, 0.0)];
    edit.bring_in(SoftClipperDrive, &[CLIPPER, &start].concat());
    edit.raise_to(SoftClipperDrive, 1.0);
    edit.raise_to(SoftClipperMix, 1.0);
    // The knee is chiefly the clipper's input level, and takes over as the drive runs out.
    if edit.patch[SoftClipperDrive] > 0.7 {
        edit.lower_to(SoftClipperKnee, 0.0);
    }
}

pub fn ease_drive(edit: &mut Adjustment) {
    edit.fade_out(&[SoftClipperDrive, FilterDrive]);
    if edit.is_live(SoftClipperDrive) {
        edit.add(CompressorMakeup, -6.0);
    }
}

fn feed_less(edit: &mut Adjustment) {
    [Osc1Level, Osc2Level, SubOscLevel, NoiseLevel].into_iter().for_each(|level| edit.scale(level, -1.7));
}

fn decimate(edit: &mut Adjustment) {
    let start = [(BitCrusherAmount, 0.5), (BitCrusherRate, 0.5), (BitCrusherMix, 0.0)];
    edit.bring_in(BitCrusherAmount, &[CRUSHER, &start].concat());
    edit.raise_to(BitCrusherMix, 1.0);
}
