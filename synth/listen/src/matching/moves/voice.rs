//! Moves of the oscillators, the filters and the envelopes.

use moondust_engine::groups::{FILTERS, MOD_FILTERS, OSCILLATORS};
use moondust_engine::menus::{self, FilterMode::*, Menu, Waveform};
use moondust_engine::{Param, Param::*, Section};

use super::Mutator;
use crate::matching::evaluator::PlayedPatch;
use crate::matching::knobs::HOLD;

pub(super) fn waveform(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    let shape = mutator.pick(Waveform::ALL);
    let which: &[Param] =
        mutator.pick(&[&[Osc1Waveform][..], &[Osc2Waveform], &[SubOscWaveform], &[Osc1Waveform, Osc2Waveform]]);
    which.iter().for_each(|&param| sound.patch.set(param, shape.value()));
}

pub(super) fn pulse(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    let width_percent = mutator.between(4.0, 96.0);
    for oscillator in mutator.pick(&[&OSCILLATORS[..1], &OSCILLATORS[1..], &OSCILLATORS]) {
        sound.patch.set(oscillator.waveform, Waveform::Square.value());
        sound.patch.set(oscillator.pulse_width, width_percent);
    }
}

/// A pulse, sync, FM, ring or mixture that has the recording's pattern of harmonics.
pub(super) fn fitted_wave(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    let Some(wave) = mutator.pick_early(&mutator.signs.waves) else { return };
    wave.apply(&mut sound.patch, mutator.semitones());
    if let Some(cents) = mutator.pick_early(&mutator.signs.beats_cents) {
        mutator.set_beat(&mut sound.patch, cents);
    }
}

pub(super) fn tuning(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    let semitones = mutator.interval();
    let [shape, level] = match OSCILLATORS.get(mutator.rng.usize(..3)) {
        Some(oscillator) => {
            sound.patch.set(oscillator.coarse, semitones.round());
            sound.patch.set(oscillator.detune, 100.0 * (semitones - semitones.round()));
            [oscillator.waveform, oscillator.level]
        }
        None => {
            sound.patch.set(SubOscOn, 1.0);
            sound.patch.set(SubOscCoarse, semitones.round() + 12.0);
            [SubOscWaveform, SubOscLevel]
        }
    };
    if mutator.rng.bool() || sound.patch[level] < 0.05 {
        mutator.choose(sound, shape);
        sound.patch.set(level, mutator.between(0.1, 0.8));
    }
}

pub(super) fn detune(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    let spread = mutator.between(-1.0, 1.0);
    let heard_cents = mutator.pick_early(&mutator.signs.beats_cents).filter(|_| mutator.rng.f32() < 0.7);
    mutator.set_beat(&mut sound.patch, heard_cents.unwrap_or(40.0 * spread * spread).copysign(spread));
}

/// Where the two oscillators start against each other decides which harmonics cancel, and when.
pub(super) fn start_phase(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    if sound.patch.inert(Osc1Waveform).is_none() && sound.patch.inert(Osc2Waveform).is_none() {
        sound.patch.set(mutator.pick(&OSCILLATORS).unison_phase, mutator.between(-0.2, 1.0));
    }
}

pub(super) fn unison(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    if !mutator.signs.is_thick {
        return;
    }
    let voices = mutator.pick(&[2.0, 3.0, 5.0, 7.0]);
    let width = if mutator.recording.is_wide() { mutator.between(0.2, 1.0) } else { 0.0 };
    let (detune, phase) = (mutator.between(0.2, 0.85).powi(2), mutator.pick(&[0.0, 1.0, 1.0]));
    for oscillator in mutator.pick(&[&OSCILLATORS[..1], &OSCILLATORS]) {
        sound.patch.set(oscillator.unison_voices, voices);
        sound.patch.set(oscillator.unison_detune, detune);
        sound.patch.set(oscillator.unison_width, width);
        sound.patch.set(oscillator.unison_phase, phase);
    }
}

/// FM and ring modulation put partials at the sum and the difference of the oscillators' frequencies.
pub(super) fn sidebands(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    let Some(partial) = mutator.pick_early(&mutator.signs.inharmonic_ratios) else { return };
    let patch = &mut sound.patch;
    patch.set(Osc2Ratio, (partial + mutator.pick(&[-1.0, 1.0])).abs());
    patch.set(Osc2Waveform, Waveform::Sine.value());
    for (second, first) in [(Osc2CoarseTune, Osc1CoarseTune), (Osc2Detune, Osc1Detune)] {
        patch.set(second, patch[first]);
    }
    patch.set(Osc2Level, 0.0);
    patch.set(Osc2Sync, 0.0);
    let amount = mutator.between(0.2, 1.0).powi(2);
    let [fm, ring] = mutator.pick(&[[4.0 * amount, 0.0], [0.0, amount]]);
    patch.set(FmAmount, fm);
    patch.set(RingLevel, ring);
}

pub(super) fn noise(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    mutator.roll(sound, Section::Noise);
    mutator.choose(sound, NoiseType);
    for shelf in [LowShelfAmount, HighShelfAmount] {
        sound.patch.set(shelf, mutator.pick(&[0.0, 0.0, 0.0, -0.5, 0.01, 0.15]));
    }
}

pub(super) fn filter(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    if sound.patch.inert(WarmSaturationMaster).is_none() && mutator.rng.f32() < 0.3 {
        return sound.patch.set(WarmSaturationMaster, 1.0 - sound.patch[WarmSaturationMaster]);
    }
    mutator.roll(sound, Section::Filter);
    sound.patch.set(FilterMode, mutator.pick(&[LowPass, LowPass, LowPass, BandPass, HighPass]).value());
}

pub(super) fn filter_model(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    use menus::FilterModel::*;
    let model = mutator.pick(&[Classic, Classic, Classic, Steep, Steep, Steep, Ladder, Ladder, Acid, Notch, Comb]);
    // A steeper filter has to be further open to be about as bright.
    let steepness = |model| f32::from(u8::from(model != Classic));
    let octaves = mutator.between(0.0, 0.7) * (steepness(model) - steepness(sound.patch.menu(FilterModel)));
    sound.patch.set(FilterCutoff, sound.patch[FilterCutoff] * octaves.exp2());
    sound.patch.set(FilterModel, model.value());
}

pub(super) fn filter_envelope(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    if mutator.rng.bool() {
        let sweeps = mutator.signs.outline.sweeps();
        return mutator.pick(&sweeps).into_iter().for_each(|(param, value)| sound.patch.set(param, value));
    }
    mutator.roll(sound, Section::FilterEnvelope);
}

pub(super) fn mod_filter(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    let which = usize::from(sound.patch.is_on(MOD_FILTERS[0].show) && mutator.rng.bool());
    mutator.switch_on(sound, MOD_FILTERS[which].show, &[]);
    sound.patch.set(MOD_FILTERS[which].link, 0.0);
    sound.patch.set(FILTERS[1 + which].mode, mutator.pick(&[LowPass, LowPass, HighPass]).value());
}

pub(super) fn hold(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    let heard = mutator.pick_early(&mutator.signs.outline.releases_s).filter(|_| mutator.rng.bool());
    let (hold_s, release_s) = heard.unwrap_or_else(|| {
        (mutator.between(0.1, 1.1) * mutator.recording.seconds(), mutator.between(0.15, 1.3).powi(3))
    });
    sound.hold_s = hold_s;
    HOLD.turn(sound, 0.0);
    if mutator.rng.bool() {
        sound.patch.set(EnvRelease, release_s);
    }
}

pub(super) fn key_held(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    if sound.hold_s < mutator.recording.seconds() {
        let decay_s = mutator.between(0.9, 1.1) * (sound.hold_s + sound.patch[EnvRelease]);
        *sound = with_key_held(sound, decay_s, mutator.recording.seconds());
    }
}

/// The sound dying away by itself, with its key down throughout.
pub(in crate::matching) fn with_key_held(sound: &PlayedPatch, decay_s: f32, hold_s: f32) -> PlayedPatch {
    PlayedPatch { patch: sound.patch.clone().with(EnvSustain, 0.0).with(EnvDecay, decay_s), hold_s }
}

pub(super) fn pitch_envelope(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    mutator.roll(sound, Section::PitchEnvelope);
    sound.patch.set(PitchEnvPitch, mutator.pick(&[0.0, 3.0, 12.0, 24.0, 24.0]));
}
