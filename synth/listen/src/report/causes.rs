//! Likely reasons, read from the patch, for hearing nothing or no change.

use moondust_engine::{Param, Param::*, Patch, Section};

use super::units::{frequency, listed};
use crate::Measures;

const MOST_CAUSES: usize = 3;
const MASKING_RELEASE_S: f32 = 0.5;

pub(crate) fn why_silent(patch: &Patch) -> Option<String> {
    let sub = patch[SubOscOn] * patch[SubOscLevel];
    let hit = patch[TransientEnabled] * patch[TransientMix];
    let steps = Section::TranceGate.params().filter(|param| (TranceGateStep1..=TranceGateStep16).contains(param));
    let is_gate_shut =
        steps.filter(|&step| patch.inert(step).is_none()).map(|step| patch[step]).reduce(f32::max) == Some(0.0);
    let filter =
        [FilterCutoff, ModFilter1Cutoff, ModFilter2Cutoff].into_iter().filter(|&cutoff| patch.inert(cutoff).is_none());
    if patch[MasterVolume] == 0.0 {
        Some("masterVolume is 0".into())
    } else if patch[Osc1Level] + patch[Osc2Level] + patch[NoiseLevel] + sub + hit == 0.0 {
        Some("osc1Level, osc2Level and every other source are at 0".into())
    } else if is_gate_shut {
        Some("every step of the trance gate is off".into())
    } else {
        let extreme = filter.into_iter().find(|&cutoff| !(100.0..12_000.0).contains(&patch[cutoff]))?;
        Some(format!("{} at {} lets almost nothing through", extreme.id(), patch.show(extreme)))
    }
}

/// Why moving from one patch to the other changed nothing on a single note.
pub(crate) fn why_unchanged(before: &Patch, after: &Patch, heard: &Measures) -> String {
    if heard.is_silent() {
        return format!(
            "the sound is silent{}",
            why_silent(after).map(|why| format!(", as {why}")).unwrap_or_default()
        );
    }
    let mut causes: Vec<(String, Vec<&str>)> = Vec::new();
    for param in before.differences(after) {
        let cause = why_unheard(param, before, after, heard);
        match causes.iter_mut().find(|(known, _)| *known == cause) {
            Some((_, ids)) => ids.push(param.id()),
            None => causes.push((cause, vec![param.id()])),
        }
    }
    let told =
        causes.iter().take(MOST_CAUSES).map(|(cause, ids)| format!("{}: {cause}", listed(&ids[..ids.len().min(4)])));
    told.collect::<Vec<_>>().join("; ")
}

fn why_unheard(param: Param, before: &Patch, after: &Patch, heard: &Measures) -> String {
    if let Some(inert) = after.inert(param) {
        return inert.to_string();
    }
    let is_above_sound = |hz: f32| hz > 2.0 * heard.tone.rolloff_hz;
    let is_compressed = after.is_on(CompressorEnabled) || after.is_on(SoftClipperEnabled);
    match param {
        GlideTime | LegatoGlide | VoiceMode | Polyphony => "only heard between or among several notes".into(),
        PitchBendAmount => "only heard when a note is bent".into(),
        VelocityToVolume | VelocityToCutoff => "mostly heard on softer notes".into(),
        _ if param.section() == Section::Mpe => "only heard with bend, pressure or slide".into(),
        FilterCutoff if after.choice(FilterMode) == 0 && is_above_sound(before[param].min(after[param])) => {
            format!("the sound lies below {}, under both cutoffs", frequency(heard.tone.rolloff_hz))
        }
        EnvRelease if after[EnvSustain] == 0.0 => "the note has died away before its key is let go".into(),
        _ if param.section() == Section::Equalizer => {
            "the change is small, or the sound has little in that band".into()
        }
        Osc1Level | Osc2Level | SubOscLevel | EnvSustain if is_compressed => {
            "the compressor or clipper evens it out".into()
        }
        ReverbWetMix | HallMix | DelayDryWet if after[EnvRelease] >= MASKING_RELEASE_S => {
            "a held note and its long release cover the echoes, so try short notes".into()
        }
        _ => "too small a change for this sound".into(),
    }
}
