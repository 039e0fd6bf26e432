//! Levers that change one part of a sound and spare the rest.

use moondust_engine::Param::*;
use moondust_engine::groups::{DELAY_TONE, GRAIN_TONE, REVERB_TONE, ToneParams};

use super::adjustment::Adjustment;
use super::{Lever, lever};
use crate::shape::aim::Aim;
use crate::shape::figures::low_end_hz;
use crate::shape::measure::Measure;
use crate::shape::metric::SoundPart;
use crate::shape::parts::HIGHS_HZ;

const ATTACK_TONE: &[Lever] = &[
    lever(0.0, "changing the filter's sweep", |edit| {
        if wants_highs(edit) {
            edit.bring_in(FilterEnvDecay, &[(FilterEnvAttack, 0.0), (FilterEnvDecay, 0.2), (FilterEnvRelease, 3.0)]);
            edit.raise_to(FilterEnvAmount, 100.0);
        } else {
            edit.lower_to(FilterEnvAmount, 0.0);
        }
    }),
    lever(0.2, "letting the filter open after the strike", |edit| {
        if !wants_highs(edit) {
            edit.bring_in(FilterEnvDecay, &[(FilterEnvAttack, 0.0), (FilterEnvDecay, 0.3), (FilterEnvRelease, 3.0)]);
            edit.lower_to(FilterEnvAmount, -80.0);
        }
    }),
];

const HELD_TONE: &[Lever] = &[lever(0.0, "moving the cutoff against the filter's sweep", |edit| {
    let sign = if wants_highs(edit) { 1.0 } else { -1.0 };
    if edit.patch[FilterEnvAmount] > 0.0 {
        edit.move_cutoff(FilterCutoff, 4.0 * sign);
        edit.add(FilterEnvAmount, -30.0 * sign);
    }
})];

const TAIL_TONE: &[Lever] = &[
    lever(0.0, "filtering the reverb and delay", |edit| {
        reverb_tone(edit);
        delay_tone(edit);
    }),
    lever(0.1, "changing how fast the filter closes", |edit| {
        if edit.patch[FilterEnvAmount] > 0.0 {
            edit.scale(FilterEnvRelease, if wants_highs(edit) { 4.0 } else { -5.0 });
        }
    }),
    HELD_TONE[0],
];

const REVERB_TONE_LEVERS: &[Lever] = &[lever(0.0, "filtering the reverb", reverb_tone)];
const DELAY_TONE_LEVERS: &[Lever] = &[lever(0.0, "filtering the echoes", delay_tone)];

const REVERB_LEVEL: &[Lever] = &[lever(0.0, "setting the reverb's mix", |edit| {
    [ReverbWetMix, HallMix].into_iter().for_each(|mix| edit.glide_with_aim(mix, [0.01, 0.9]));
})];
const DELAY_LEVEL: &[Lever] = &[lever(0.0, "setting the delay's mix", |edit| {
    [DelayDryWet, GrainDelayMix].into_iter().for_each(|mix| edit.glide_with_aim(mix, [1.0, 90.0]));
})];
const DELAY_LENGTH: &[Lever] =
    &[lever(0.0, "setting the delay's feedback", |edit| edit.glide_with_aim(DelayDecay, [1.0, 92.0]))];
const DELAY_WIDTH: &[Lever] =
    &[lever(0.0, "switching the ping-pong", |edit| edit.set(&[(DelayPingPong, f32::from(edit.aim.rises))]))];

const LOWS_LEVEL: &[Lever] = &[lever(0.0, "turning the EQ's low shelf", |edit| {
    edit.low_shelf(low_end_hz(edit.sound.lowest_hz), 15.0 * edit.aim.sign());
})];
const HIGHS_LEVEL: &[Lever] =
    &[lever(0.0, "turning the EQ's high shelf", |edit| edit.high_shelf(HIGHS_HZ, 15.0 * edit.aim.sign()))];
const ATTACK_LEVEL: &[Lever] = &[
    lever(0.0, "setting the sustain", |edit| edit.glide_to(EnvSustain, if edit.aim.rises { 0.1 } else { 1.0 })),
    lever(0.2, "setting the drum transient's level", |edit| edit.towards(TransientMix, f32::from(edit.aim.rises))),
];
const HELD_LEVEL: &[Lever] =
    &[lever(0.0, "setting the sustain", |edit| edit.towards(EnvSustain, f32::from(edit.aim.rises)))];
const TAIL_LEVEL: &[Lever] = &[
    lever(0.0, "setting the release", |edit| edit.scale(EnvRelease, 4.0 * edit.aim.sign())),
    Lever { reluctance: 0.2, ..REVERB_LEVEL[0] },
];

const NARROW_LOWS: &[Lever] = &[lever(0.0, "keeping the lows out of the reverb and delay", |edit| {
    let top_hz = 3.0 * low_end_hz(edit.sound.lowest_hz);
    for tone in [REVERB_TONE, DELAY_TONE, GRAIN_TONE] {
        edit.bring_in_filters(tone);
        edit.glide_to(tone.high_pass, top_hz.max(edit.patch[tone.high_pass]));
    }
    edit.glide_to(HallLowCut, top_hz.max(edit.patch[HallLowCut]));
})];

/// Empty for the whole sound.
pub fn of(aim: Aim) -> Vec<Lever> {
    let (measure, is_tone) = (aim.metric.measure, aim.metric.measure.is_tone());
    match (aim.metric.part, measure) {
        (SoundPart::Attack, _) if is_tone => ATTACK_TONE,
        (SoundPart::Held, _) if is_tone => HELD_TONE,
        (SoundPart::Tail, _) if is_tone => TAIL_TONE,
        (SoundPart::Reverb, _) if is_tone => REVERB_TONE_LEVERS,
        (SoundPart::Delay, _) if is_tone => DELAY_TONE_LEVERS,
        (SoundPart::Attack, Measure::PartLevel) => ATTACK_LEVEL,
        (SoundPart::Held, Measure::PartLevel) => HELD_LEVEL,
        (SoundPart::Tail, Measure::PartLevel) => TAIL_LEVEL,
        (SoundPart::Lows, Measure::PartLevel) => LOWS_LEVEL,
        (SoundPart::Highs, Measure::PartLevel) => HIGHS_LEVEL,
        (SoundPart::Reverb, Measure::PartLevel) => REVERB_LEVEL,
        (SoundPart::Delay, Measure::PartLevel) => DELAY_LEVEL,
        (SoundPart::Delay, Measure::Length) => DELAY_LENGTH,
        (SoundPart::Delay, Measure::Width) => DELAY_WIDTH,
        (SoundPart::Lows, Measure::Width) if !aim.rises => NARROW_LOWS,
        _ => &[],
    }
    .to_vec()
}

fn is_about_lows(edit: &Adjustment) -> bool {
    match edit.aim.metric.measure {
        Measure::Mud | Measure::Fullness | Measure::Bass => true,
        Measure::BandShare | Measure::BandBalance => edit.aim.metric.band_hz[1] <= edit.sound.centroid_hz,
        _ => false,
    }
}

/// Whether the aim is served by shifting the balance upwards.
fn wants_highs(edit: &Adjustment) -> bool {
    edit.aim.rises != (is_about_lows(edit) || edit.aim.metric.measure == Measure::Warmth)
}

fn effect_tone(edit: &mut Adjustment, tone: ToneParams) {
    edit.bring_in_filters(tone);
    let sign = if wants_highs(edit) { 1.0 } else { -1.0 };
    // A low-pass that is open already cannot brighten, but the high-pass can.
    let is_open = edit.patch[tone.low_pass] > 12_000.0;
    edit.move_cutoff(
        if is_about_lows(edit) || is_open && sign > 0.0 { tone.high_pass } else { tone.low_pass },
        6.0 * sign,
    );
}

fn reverb_tone(edit: &mut Adjustment) {
    effect_tone(edit, REVERB_TONE);
    if is_about_lows(edit) {
        edit.move_cutoff(HallLowCut, if wants_highs(edit) { 4.0 } else { -4.0 });
    } else {
        edit.towards(HallDamping, f32::from(!wants_highs(edit)));
    }
}

fn delay_tone(edit: &mut Adjustment) {
    [DELAY_TONE, GRAIN_TONE].into_iter().for_each(|tone| effect_tone(edit, tone));
}
