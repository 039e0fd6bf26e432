//! Levers for the words about drive and level.

use moondust_engine::Param::*;

use super::adjustment::Adjustment;
use super::{Lever, lever};

const SMOOTH: f32 = 0.0;
const CRISP: f32 = 1.0;

pub const DIRTIER: &[Lever] = &[
    lever(0.0, "driving the clipper", drive),
    lever(0.15, "driving the clipper hard", |edit| {
        drive(edit);
        edit.set(&[(SoftClipperMode, CRISP)]);
        edit.add(CompressorMakeup, 12.0);
    }),
    lever(0.25, "saturating the filter", |edit| {
        edit.set(&[(WarmSaturationMaster, 1.0)]);
        let headroom = 1.0 / edit.patch[Osc1Level].max(edit.patch[Osc2Level]).max(0.05);
        [Osc1Level, Osc2Level, SubOscLevel].into_iter().for_each(|level| edit.scale(level, headroom.log2()));
    }),
    lever(0.5, "adding lo-fi grit", |edit| {
        edit.bring_in(LofiAmount, &[(LofiEnabled, 1.0), (LofiAmount, 0.0), (AnalogDrift, 0.0)]);
        edit.raise_to(LofiAmount, 0.9);
    }),
    lever(0.55, "crushing the bits", |edit| {
        let crusher =
            [(BitCrusherEnabled, 1.0), (BitCrusherPostEffect, 1.0), (BitCrusherRate, 0.0), (BitCrusherMix, 1.0)];
        edit.bring_in(BitCrusherAmount, &[&crusher[..], &[(BitCrusherAmount, 0.6)]].concat());
        edit.raise_to(BitCrusherAmount, 0.93);
        edit.raise_to(BitCrusherMix, 1.0);
    }),
    lever(0.8, "lowering the sample rate", |edit| {
        let decimator =
            [(BitCrusherEnabled, 1.0), (BitCrusherPostEffect, 1.0), (BitCrusherAmount, 0.5), (BitCrusherRate, 0.5)];
        edit.bring_in(BitCrusherAmount, &[&decimator[..], &[(BitCrusherMix, 0.0)]].concat());
        edit.raise_to(BitCrusherMix, 1.0);
    }),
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
        let compressor =
            [(CompressorEnabled, 1.0), (CompressorType, 0.0), (CompressorThreshold, 0.0), (CompressorMakeup, 0.0)];
        let quick = [(CompressorRatio, 4.0), (CompressorAttack, 0.1), (CompressorMix, 1.0), (CompressorSoftClip, 0.0)];
        edit.bring_in(CompressorRatio, &[compressor, quick].concat());
        edit.add(CompressorThreshold, -18.0);
        edit.add(CompressorMakeup, 6.0);
    }),
    lever(0.6, "rounding the peaks with the clipper", drive),
];

pub fn drive(edit: &mut Adjustment) {
    let clipper =
        [(SoftClipperEnabled, 1.0), (SoftClipperMode, SMOOTH), (SoftClipperDrive, 0.0), (SoftClipperMix, 1.0)];
    edit.bring_in(SoftClipperDrive, &clipper);
    edit.raise_to(SoftClipperDrive, 1.0);
    edit.raise_to(SoftClipperMix, 1.0);
    // The knee is chiefly the clipper's input level, and takes over as the drive runs out.
    if edit.patch[SoftClipperDrive] > 0.7 {
        edit.lower_to(SoftClipperKnee, 0.0);
    }
}

pub fn ease_drive(edit: &mut Adjustment) {
    edit.fade_out(&[SoftClipperDrive]);
    if edit.is_live(SoftClipperDrive) {
        edit.add(CompressorMakeup, -6.0);
    }
}

fn feed_less(edit: &mut Adjustment) {
    [Osc1Level, Osc2Level, SubOscLevel, NoiseLevel].into_iter().for_each(|level| edit.scale(level, -1.7));
}
