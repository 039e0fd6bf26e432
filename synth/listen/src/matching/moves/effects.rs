//! Moves that switch on an effect whose settings need more than a roll of its knobs.

use moondust_engine::Param::*;

use super::Mutator;
use crate::matching::evaluator::PlayedPatch;

pub(super) fn reverb(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    let (switch, other, choices) = mutator
        .pick(&[(ReverbEnabled, HallEnabled, &[ReverbType, ReverbFilterShow][..]), (HallEnabled, ReverbEnabled, &[])]);
    mutator.switch_on(sound, switch, choices);
    sound.patch.set(other, 0.0);
    if !mutator.recording.is_wide() {
        [ReverbWetMix, HallMix].into_iter().for_each(|mix| sound.patch.set(mix, 0.3 * sound.patch[mix]));
    }
}

pub(super) fn delay(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    if !sound.patch.is_on(DelayEnabled) || mutator.rng.f32() < 0.3 {
        mutator.switch_on(sound, DelayEnabled, &[DelayPingPong, DelayFilterShow]);
    }
    sound.patch.set(DelaySync, mutator.pick(&[1.0, 1.0, 1.0, 0.0]));
    sound.patch.set(DelayRate, mutator.between(3.0, 8.0));
}

pub(super) fn crusher(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    mutator.switch_on(sound, BitCrusherEnabled, &[BitCrusherPostEffect]);
    sound.patch.set(BitCrusherRate, mutator.between(-0.5, 1.0));
}

pub(super) fn grains(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    mutator.switch_on(sound, GrainDelayEnabled, &[GrainDelayPingPong]);
    sound.patch.set(GrainDelayPitch, mutator.pick(&[0.0, 12.0, 12.0, -12.0, 7.0]));
    sound.patch.set(GrainDelayDensity, mutator.pick(&[1.0, 2.0, 4.0]));
}

pub(super) fn gate(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    mutator.switch_on(sound, TranceGateEnabled, &[TranceGateSteps, TranceGatePostEffect]);
    sound.patch.set(TranceGateRate, mutator.between(1.0, 6.0));
}
