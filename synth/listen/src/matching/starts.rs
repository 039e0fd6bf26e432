//! Where the search begins: the given presets, in tune with the recording, and a few patches built from its signs.

use moondust_engine::groups::{EQ_BANDS, ROUTES};
use moondust_engine::menus::{self, Menu};
use moondust_engine::{Param, Param::*, Part, Patch, Section};

use super::evaluator::{Evaluation, Evaluator, PlayedPatch, with_section};
use super::extras::moving_routes;
use super::moves::{Mutator, with_key_held};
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

/// Patches built from the recording's signs, best first. Each part is chosen in turn: the wave, the filter, the detune,
/// and how the note ends.
pub(super) fn from_signs(evaluator: &Evaluator, mutator: &Mutator, count: usize) -> Vec<Evaluation> {
    use menus::FilterMode::{BandPass, HighPass, LowPass};
    use menus::FilterModel::{Classic, Steep};
    if evaluator.request.starts.is_empty() {
        return Vec::new();
    }
    let (recording, signs, envelope) = (mutator.recording, mutator.signs, mutator.recording.measures.envelope);
    let with = |sound: &PlayedPatch, settings: &[(Param, f32)]| PlayedPatch {
        patch: settings.iter().fold(sound.patch.clone(), |patch, &(param, value)| patch.with(param, value)),
        ..*sound
    };
    let sweeps = signs.outline.sweeps();
    let plain = played_as(Patch::default(), &evaluator.request.base)
        .with(EnvAttack, envelope.attack_s)
        .with(EnvDecay, 1.2 * envelope.decay_s)
        .with(EnvSustain, envelope.sustain_db.map_or(0.0, db_gain))
        .with(EnvRelease, envelope.tail_s.min(1.0))
        .with(FilterModel, Steep.value())
        .with(FilterResonance, 0.15);
    let plain = with(&PlayedPatch { patch: tuned(plain, mutator, 0.0), hold_s: recording.hold_s() }, &sweeps[0]);

    let waves = |sound: &PlayedPatch| -> Vec<PlayedPatch> {
        let fitted = signs.waves.iter().map(|wave| {
            let mut sound = sound.clone();
            wave.apply(&mut sound.patch, mutator.semitones());
            sound
        });
        let noisy = [0.0, 0.3].map(|level| with(sound, &[(Osc1Level, level), (Osc2Level, 0.0), (NoiseLevel, 0.5)]));
        fitted.chain(noisy).collect()
    };
    let filters = |sound: &PlayedPatch| {
        let models = [(Steep, LowPass), (Classic, LowPass)]
            .map(|(model, mode)| [(FilterModel, model.value()), (FilterMode, mode.value())]);
        let swept = sweeps.iter().flat_map(|sweep| models.map(|model| with(&with(sound, sweep), &model)));
        let open = [(BandPass, recording.measures.tone.centroid_hz), (HighPass, 100.0), (LowPass, 16_000.0)].map(
            |(mode, hz)| {
                with(
                    sound,
                    &[
                        (FilterModel, Classic.value()),
                        (FilterMode, mode.value()),
                        (FilterCutoff, hz),
                        (FilterEnvAmount, 0.0),
                    ],
                )
            },
        );
        swept.chain(open).collect()
    };
    let beats = |sound: &PlayedPatch| {
        let detuned = |&cents: &f32| {
            let mut sound = sound.clone();
            mutator.set_beat(&mut sound.patch, cents);
            [0.0, 0.35, 0.7].map(|phase| with(&sound, &[(Osc2UnisonPhase, phase)]))
        };
        signs.beats_cents.iter().take(2).flat_map(detuned).collect()
    };
    let endings = |sound: &PlayedPatch| {
        let released = signs.outline.releases_s.iter().flat_map(|&(hold_s, release_s)| {
            let sound = PlayedPatch { hold_s, ..with(sound, &[(EnvRelease, release_s)]) };
            [with(&sound, &[(EnvSustain, sound.patch[EnvSustain].max(0.6))]), sound]
        });
        let mix = if recording.is_wide() { 0.2 } else { 0.05 };
        let echoing = with(sound, &[(ReverbEnabled, 1.0), (ReverbWetMix, mix), (EnvRelease, 0.1)]);
        let held = [0.0, 0.5].map(|curve| {
            with_key_held(&with(sound, &[(EnvCurve, curve)]), (1.0 + curve) * recording.sounding_s, recording.seconds())
        });
        released
            .chain(held)
            .chain([echoing, with(sound, &[(EnvCurve, 0.7), (EnvDecay, 2.0 * sound.patch[EnvDecay])])])
            .collect()
    };
    let mut best = evaluator.rank(&waves(&plain));
    for vary in [&filters as &dyn Fn(&PlayedPatch) -> Vec<PlayedPatch>, &beats, &endings] {
        best.truncate(count);
        for start in &mut best {
            let variants = evaluator.rank(&vary(&start.sound));
            if let Some(variant) = variants.into_iter().next().filter(|variant| variant.score < start.score) {
                *start = variant;
            }
        }
    }
    best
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
