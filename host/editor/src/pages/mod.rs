//! The pages. The first five follow the signal from the oscillators to the output.

pub mod colour;
pub mod motion;
pub mod output;
pub mod settings;
pub mod space;
pub mod tabs;
pub mod voice;

use egui::Color32;
use moondust_engine::{Param, Section, Section::*};
use serde::{Deserialize, Serialize};

use crate::theme;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Page {
    Motion,
    Space,
    Colour,
    Output,
    Presets,
    Settings,
    /// Also stands in for a page that a later release stored.
    #[default]
    #[serde(other)]
    Voice,
}

impl Page {
    pub const SIGNAL: [Self; 5] = [Self::Voice, Self::Motion, Self::Space, Self::Colour, Self::Output];

    pub fn of(param: Param) -> Self {
        Self::of_section(if matches!(param, Param::PitchBend | Param::PitchBendAmount) { Mpe } else { param.section() })
    }

    fn of_section(section: Section) -> Self {
        match section {
            Oscillators | Sub | Noise | Filter | FilterEnvelope | AmpEnvelope | Voice => Self::Voice,
            Lfo1 | Lfo2 | ModFilter1 | ModFilter2 | PitchEnvelope | Mpe => Self::Motion,
            Delay | Reverb | GrainDelay | Phaser | Flanger => Self::Space,
            Transient | BitCrusher | TranceGate | Compressor | SoftClipper | LoFi => Self::Colour,
            _ => Self::Output,
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Voice => "Voice",
            Self::Motion => "Motion",
            Self::Space => "Space",
            Self::Colour => "Colour",
            Self::Output => "Output",
            Self::Presets => "Presets",
            Self::Settings => "Settings",
        }
    }

    fn tint(self) -> Color32 {
        match self {
            Self::Voice => theme::SOURCES,
            Self::Motion => theme::MOTION,
            Self::Space => theme::SPACE,
            Self::Colour => theme::COLOUR,
            Self::Output => theme::FILTERS,
            Self::Presets | Self::Settings => theme::SILVER,
        }
    }
}
