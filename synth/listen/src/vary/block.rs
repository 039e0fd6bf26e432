//! The blocks of the synth as a musician tells them apart: two ways to meet a wish differ if they use other blocks.

use moondust_engine::{Param, Part, Patch, Section};

use crate::report::units::listed;
use crate::shape::gain::AMPLIFIER;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Block {
    Filter,
    Oscillators,
    Envelope,
    Reverb,
    Delay,
    Modulation,
    Swirl,
    Drive,
    Equalizer,
}

impl Block {
    pub const ALL: [Block; 9] = {
        use Block::*;
        [Filter, Oscillators, Envelope, Reverb, Delay, Modulation, Swirl, Drive, Equalizer]
    };

    /// `None` for what sets the level, which any way may need.
    pub fn of(param: Param) -> Option<Block> {
        use Section::*;
        let is_for_gain = param == Param::CompressorMakeup || AMPLIFIER.iter().any(|&(known, _)| known == param);
        Some(match (param.section(), param.part()) {
            _ if is_for_gain => return None,
            (_, Part::Output) => return None,
            (FilterEnvelope, _) | (_, Part::Filter) => Block::Filter,
            (_, Part::Source | Part::Playing) => Block::Oscillators,
            (ModEnvelope | TranceGate, _) | (_, Part::Modulation) => Block::Modulation,
            (Transient, _) | (_, Part::Envelope) => Block::Envelope,
            (Reverb | Hall, _) => Block::Reverb,
            (Delay | GrainDelay, _) => Block::Delay,
            (Chorus | Phaser | Flanger, _) => Block::Swirl,
            (Equalizer, _) => Block::Equalizer,
            (_, Part::Effect) => Block::Drive,
        })
    }

    /// Those in which the patches differ.
    pub fn changed(before: &Patch, after: &Patch) -> Vec<Block> {
        let is_changed = |block: &Block| before.differences(after).any(|param| Block::of(param) == Some(*block));
        Block::ALL.into_iter().filter(is_changed).collect()
    }
}

/// "by the filter and the hall".
pub(super) fn label(before: &Patch, after: &Patch) -> String {
    let mut names: Vec<String> = Vec::new();
    for param in before.differences(after).filter(|&param| Block::of(param).is_some()) {
        let name = match (Block::of(param), param.section()) {
            (Some(Block::Filter), _) => "the filter".into(),
            (Some(Block::Equalizer), _) => "the EQ".into(),
            (_, Section::Lfo1 | Section::Lfo2 | Section::VoiceLfo1 | Section::VoiceLfo2) => "an LFO".into(),
            (_, section) => format!("the {}", section.name().to_lowercase()),
        };
        if !names.contains(&name) {
            names.push(name);
        }
    }
    format!("by {}", if names.is_empty() { "the level".into() } else { listed(&names) })
}
