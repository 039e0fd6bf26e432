//! The groups that parameters are shown in.

use super::Param;

/// What a section does for the sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Source,
    Filter,
    Envelope,
    /// How keys become notes.
    Playing,
    Modulation,
    Effect,
    Output,
}

macro_rules! sections {
    ($($variant:ident $name:literal $part:ident,)*) => {
        /// A block of the synth.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Section { $($variant,)* }

        const COUNT: usize = [$($name,)*].len();

        impl Section {
            pub fn name(self) -> &'static str {
                match self { $(Section::$variant => $name,)* }
            }

            pub fn part(self) -> Part {
                match self { $(Section::$variant => Part::$part,)* }
            }
        }
    };
}

// New ones are appended, so that each keeps its number.
sections! {
    Oscillators "Oscillators" Source,
    Sub "Sub" Source,
    Noise "Noise" Source,
    Filter "Filter" Filter,
    FilterEnvelope "Filter Envelope" Envelope,
    ModFilter1 "Mod Filter 1" Filter,
    ModFilter2 "Mod Filter 2" Filter,
    AmpEnvelope "Amp Envelope" Envelope,
    PitchEnvelope "Pitch Envelope" Envelope,
    Voice "Voice" Playing,
    Mpe "MPE" Playing,
    Lfo1 "LFO 1" Modulation,
    Lfo2 "LFO 2" Modulation,
    Transient "Transient" Effect,
    Delay "Delay" Effect,
    Reverb "Reverb" Effect,
    GrainDelay "Grain Delay" Effect,
    Phaser "Phaser" Effect,
    Flanger "Flanger" Effect,
    BitCrusher "Bit Crusher" Effect,
    TranceGate "Trance Gate" Effect,
    Compressor "Compressor" Effect,
    SoftClipper "Soft Clipper" Effect,
    LoFi "Lo-Fi" Effect,
    Equalizer "Final EQ" Effect,
    Master "Master" Output,
    ModEnvelope "Mod Envelope" Envelope,
    VoiceLfo1 "Voice LFO 1" Modulation,
    VoiceLfo2 "Voice LFO 2" Modulation,
    Macros "Macros" Modulation,
    Routes "Routes" Modulation,
    Arpeggiator "Arpeggiator" Playing,
    Chorus "Chorus" Effect,
    Hall "Hall" Effect,
    Limiter "Limiter" Output,
}

impl Section {
    /// In signal order.
    #[rustfmt::skip]
    pub const ALL: [Section; COUNT] = {
        use Section::*;
        [
            Oscillators, Sub, Noise, Filter, FilterEnvelope, ModFilter1, ModFilter2, AmpEnvelope, PitchEnvelope, Voice,
            Mpe, Arpeggiator, Lfo1, Lfo2, ModEnvelope, VoiceLfo1, VoiceLfo2, Macros, Routes, Transient, Chorus, Delay,
            Reverb, Hall, GrainDelay, Phaser, Flanger, BitCrusher, TranceGate, Compressor, SoftClipper, LoFi, Equalizer,
            Master, Limiter,
        ]
    };

    pub fn params(self) -> impl Iterator<Item = Param> + Clone {
        Param::ALL.into_iter().filter(move |param| param.section() == self)
    }
}

/// A bit for each section.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct SectionSet(u64);

const _: () = assert!(COUNT <= u64::BITS as usize, "SectionSet needs more bits");

impl SectionSet {
    pub const ALL: SectionSet = SectionSet(u64::MAX);

    #[inline(always)]
    pub fn of(sections: &[Section]) -> SectionSet {
        SectionSet(sections.iter().fold(0, |bits, &section| bits | 1 << section as u32))
    }

    #[inline(always)]
    pub fn with(self, other: SectionSet) -> SectionSet {
        SectionSet(self.0 | other.0)
    }

    pub fn add(&mut self, section: Section) {
        *self = self.with(SectionSet::of(&[section]));
    }

    #[inline(always)]
    pub fn has_any(self, sections: &[Section]) -> bool {
        self.0 & SectionSet::of(sections).0 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}
