//! The pages. All but the last two follow the signal from the keys to the output.

pub mod colour;
pub mod keys;
pub mod motion;
pub mod output;
pub mod routes;
pub mod settings;
pub mod space;
pub mod swirl;
pub mod tabs;
pub mod voice;

use egui::Color32;
use moondust_engine::{Param, Section::*};
use serde::{Deserialize, Serialize};

use crate::theme;

/// Space Dust's files hold these, but they change no sound.
const UNUSED_SWITCHES: [(Param, &str); 3] = [
    (Param::DelayTripletEnabled, "Delay triplets"),
    (Param::DelayTripletStraightToggle, "Delay straight too"),
    (Param::PhaserScriptMode, "Phaser script"),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Page {
    Keys,
    Routes,
    Swirl,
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
    pub const SIGNAL: [Self; 8] =
        [Self::Keys, Self::Voice, Self::Motion, Self::Routes, Self::Space, Self::Swirl, Self::Colour, Self::Output];

    /// The page that holds a parameter's control. `None` for the macros, which are on all.
    pub fn of(param: Param) -> Option<Self> {
        Some(match (param, param.section()) {
            _ if UNUSED_SWITCHES.iter().any(|(unused, _)| *unused == param) => Self::Settings,
            (Param::MasterTune, _) | (_, Arpeggiator) => Self::Keys,
            (Param::PitchBend | Param::PitchBendAmount, _) => Self::Motion,
            (_, Oscillators | Sub | Noise | Filter | FilterEnvelope | AmpEnvelope | Voice) => Self::Voice,
            (_, Lfo1 | Lfo2 | ModFilter1 | ModFilter2 | PitchEnvelope | Mpe) => Self::Motion,
            (_, ModEnvelope | VoiceLfo1 | VoiceLfo2 | Routes) => Self::Routes,
            (_, Delay | Reverb | Hall | GrainDelay) => Self::Space,
            (_, Chorus | Phaser | Flanger) => Self::Swirl,
            (_, Transient | BitCrusher | TranceGate | Compressor | SoftClipper | LoFi) => Self::Colour,
            (_, Equalizer | Master | Limiter) => Self::Output,
            (_, Macros) => return None,
        })
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Keys => "Keys",
            Self::Routes => "Routes",
            Self::Swirl => "Swirl",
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
            Self::Routes => theme::ROUTES,
            Self::Space | Self::Swirl => theme::SPACE,
            Self::Colour => theme::COLOUR,
            Self::Output => theme::FILTERS,
            Self::Keys | Self::Presets | Self::Settings => theme::SILVER,
        }
    }
}
