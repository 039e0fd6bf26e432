//! Where the search begins: the given presets, in tune with the recording, and a few patches built from its figures.

use moondust_engine::groups::{EQ_BANDS, ROUTES};
use moondust_engine::{Param::*, Part, Patch, Section};

use super::evaluator::{Evaluator, PlayedPatch, with_section};
use super::extras::moving_routes;
use super::moves::Mutator;
use crate::decibels::db_gain;

/// Each preset under its name. One with a sub oscillator is also tried an octave up, where the sub gives the pitch.
pub(super) fn from_presets<'a>(evaluator: &Evaluator<'a>, mutator: &Mutator) -> Vec<(&'a str, PlayedPatch)> {
    let (request, hold_s) = (evaluator.request, mutator.recording.hold_s());
    if request.starts.is_empty() {
        return vec![("", PlayedPatch { patch: request.base.clone(), hold_s })];
    }
    let mut sounds = Vec::new();
    for (name, preset) in &request.starts {
        let patch = without_playing_routes(played_as(preset.clone(), &request.base));
        let patch = patch.with(VelocityToVolume, 0.0).with(VelocityToCutoff, 0.0).with(AnalogDrift, 0.0);
        let has_octave_below = patch.is_on(SubOscOn) && patch[SubOscCoarse] <= 0.0
            || patch[Osc1CoarseTune].min(patch[Osc2CoarseTune]) < 0.0;
        for octave in [0.0, 12.0].into_iter().take(1 + usize::from(has_octave_below)) {
            sounds.push((name.as_str(), PlayedPatch { patch: tuned(patch.clone(), mutator, octave), hold_s }));
        }
    }
    sounds
}

/// Plain patches with the recording's envelope and brightness, in case no preset is near.
pub(super) fn from_figures(evaluator: &Evaluator, mutator: &Mutator) -> Vec<PlayedPatch> {
    if evaluator.request.starts.is_empty() {
        return Vec::new();
    }
    let (recording, envelope) = (mutator.recording, mutator.recording.measures.envelope);
    let plain = played_as(Patch::default(), &evaluator.request.base)
        .with(EnvAttack, envelope.attack_s)
        .with(EnvDecay, 1.2 * envelope.decay_s)
        .with(EnvSustain, envelope.sustain_db.map_or(0.0, db_gain))
        .with(EnvRelease, envelope.tail_s.min(1.0))
        .with(FilterCutoff, recording.measures.tone.rolloff_hz)
        .with(FilterResonance, 0.2)
        .with(FilterEnvAmount, 15.0);
    let mut sounds = Vec::new();
    for (shape, level, noise) in [(0.0, 0.5, 0.0), (1.0, 0.5, 0.0), (2.0, 0.5, 0.0), (3.0, 0.5, 0.0), (1.0, 0.05, 0.6)]
    {
        let voiced = plain.clone().with(Osc1Waveform, shape).with(Osc2Waveform, shape).with(NoiseLevel, noise);
        for (octave, second_level) in [(0.0, 0.0), (12.0, level)] {
            let patch =
                voiced.clone().with(Osc1Level, level).with(Osc2Level, second_level).with(Osc2CoarseTune, octave);
            let patch = tuned(patch, mutator, 0.0);
            let echoing = patch.clone().with(ReverbEnabled, 1.0).with(ReverbWetMix, 0.2).with(EnvRelease, 0.2);
            sounds.extend([patch, echoing].map(|patch| PlayedPatch { patch, hold_s: recording.hold_s() }));
        }
    }
    sounds
}

/// Slopes take an EQ that is off to be flat.
pub(super) fn with_idle_eq_flat(mut sound: PlayedPatch) -> PlayedPatch {
    if !sound.patch.is_on(FinalEqEnabled) {
        EQ_BANDS.iter().for_each(|band| sound.patch.set(band.gain, 0.0));
    }
    sound
}

fn tuned(mut patch: Patch, mutator: &Mutator, above: f32) -> Patch {
    let semitones = above + mutator.recording.heard_note.map_or(0.0, |note| note.round() - f32::from(mutator.key));
    for (params, amount) in
        [(&[Osc1CoarseTune, Osc2CoarseTune, SubOscCoarse][..], semitones), (&[Osc1Detune, Osc2Detune], mutator.cents())]
    {
        params.iter().for_each(|&param| patch.set(param, patch[param] + amount));
    }
    patch
}

/// How the keyboard is played is the musician's affair, and one note cannot tell.
fn played_as(patch: Patch, base: &Patch) -> Patch {
    let is_kept = |section: &Section| section.part() == Part::Playing || *section == Section::Limiter;
    Section::ALL.into_iter().filter(is_kept).fold(patch, |patch, section| with_section(patch, base, section))
}

/// A preset's routes from velocity, the wheel or a macro would not suit what the search makes of it.
fn without_playing_routes(mut patch: Patch) -> Patch {
    let moving: Vec<usize> = moving_routes(&patch).collect();
    for (_, route) in ROUTES.iter().enumerate().filter(|(slot, _)| !moving.contains(slot)) {
        [route.source, route.target, route.amount, route.via].into_iter().for_each(|param| patch.set(param, 0.0));
    }
    with_section(patch, &Patch::default(), Section::Macros)
}
