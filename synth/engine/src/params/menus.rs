//! The choices of each menu. A patch stores a choice as its index, so choices never move.

/// One menu's choices.
pub trait Menu: Copy + PartialEq + 'static {
    const ALL: &'static [Self];
    const LABELS: &'static [&'static str];

    fn index(self) -> usize;

    fn label(self) -> &'static str {
        Self::LABELS[self.index()]
    }

    /// As a patch stores it.
    fn value(self) -> f32 {
        self.index() as f32
    }
}

macro_rules! menus {
    ($($(#[$attribute:meta])* $visibility:vis $menu:ident { $($choice:ident $label:literal),* $(,)? })*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility enum $menu { $($choice),* }

        impl Menu for $menu {
            const ALL: &'static [$menu] = &[$($menu::$choice),*];
            const LABELS: &'static [&'static str] = &[$($label),*];

            #[inline(always)]
            fn index(self) -> usize {
                self as usize
            }
        }
    )*};
}

/// A menu of note values, each with its length in quarter notes.
macro_rules! note_values {
    ($menu:ident { $($choice:ident $label:literal = $beats:expr),* $(,)? }) => {
        menus! { pub(crate) $menu { $($choice $label),* } }

        impl $menu {
            pub fn beats(self) -> f64 {
                match self { $($menu::$choice => $beats),* }
            }
        }
    };
}

menus! {
    pub Waveform { Sine "Sine", Triangle "Triangle", Saw "Saw", Square "Square" }
    pub OscillatorQuality { Clean "Clean", Original "Original" }
    pub NoiseColour { White "White", Pink "Pink" }
    pub FilterMode { LowPass "Low Pass", BandPass "Band Pass", HighPass "High Pass" }
    pub FilterModel { Classic "Classic", Steep "Steep", Ladder "Ladder", Acid "Acid", Notch "Notch", Comb "Comb" }
    pub FilterEnvMode { Sweep "Sweep", Adsr "ADSR" }
    pub VoiceMode { Poly "Poly", Mono "Mono", Legato "Legato" }
    pub(crate) MpeMode { Legacy "Legacy", LowerZone "Lower Zone" }
    pub LfoShape {
        Sine "Sine", Triangle "Triangle", SawUp "Saw Up", SawDown "Saw Down", Square "Square", SampleAndHold "S&H",
    }
    pub LfoTarget {
        Pitch "Pitch", Filter "Filter", MasterVolume "Master Vol",
        Osc1Level "Osc1 Vol", Osc2Level "Osc2 Vol", NoiseLevel "Noise Vol",
    }
    pub VoiceLfoShape {
        Sine "Sine", Triangle "Triangle", SawUp "Saw Up", SawDown "Saw Down", Square "Square", SampleAndHold "S&H",
        SmoothRandom "Smooth Random", Pump "Pump",
    }
    /// What can drive a route.
    pub RouteSource {
        Off "Off", Velocity "Velocity", Key "Key", Wheel "Wheel", Pressure "Pressure", Slide "Slide", Bend "Bend",
        AmpEnv "Amp Env", FilterEnv "Filter Env", ModEnv "Mod Env", VoiceLfo1 "Voice LFO 1", VoiceLfo2 "Voice LFO 2",
        Lfo1 "LFO 1", Lfo2 "LFO 2", Random "Random",
        Macro1 "Macro 1", Macro2 "Macro 2", Macro3 "Macro 3", Macro4 "Macro 4",
    }
    pub ArpMode { Up "Up", Down "Down", UpDown "Up-Down", AsPlayed "As Played", Random "Random", Chord "Chord" }
    pub(crate) Drum {
        Kick808 "808 Kick", Snare808 "808 Snare", Hat "808 Hat", OpenHat "808 Open Hat", Clap "808 Clap",
        Tom "808 Tom", Rim "808 Rim", Cowbell "808 Cowbell", Kick909 "909 Kick", Snare909 "909 Snare",
    }
    pub ChorusMode { Vintage "Vintage", Ensemble "Ensemble" }
    pub ReverbType { Schroeder "Schroeder", VoidVerb "Void Verb" }
    pub(crate) PhaserStages { Four "4 (Phase 90)", Six "6 (Deeper)" }
    pub GateSteps { Four "4", Eight "8", Sixteen "16" }
    pub(crate) CompressorType { Clean "Compressor 1", Fast "Compressor 2", Soft "Compressor 3" }
    pub ClipperCurve { Smooth "Smooth", Crisp "Crisp", Tube "Tube", Tape "Tape", Guitar "Guitar" }
    pub(crate) Oversampling { Twice "2x", FourTimes "4x", EightTimes "8x", SixteenTimes "16x" }
}

note_values! { SyncedCycle {
    Off "Off" = 0.0, EightBars "8 bars" = 32.0, FourBars "4 bars" = 16.0, TwoBars "2 bars" = 8.0, Bar "1 bar" = 4.0,
    DottedHalf "1/2." = 3.0, Half "1/2" = 2.0, TripletHalf "1/2T" = 4.0 / 3.0,
    DottedQuarter "1/4." = 1.5, Quarter "1/4" = 1.0, TripletQuarter "1/4T" = 2.0 / 3.0,
    DottedEighth "1/8." = 0.75, Eighth "1/8" = 0.5, TripletEighth "1/8T" = 1.0 / 3.0,
    DottedSixteenth "1/16." = 0.375, Sixteenth "1/16" = 0.25, TripletSixteenth "1/16T" = 1.0 / 6.0,
    ThirtySecond "1/32" = 0.125,
} }

note_values! { ArpRate {
    Half "1/2" = 2.0, DottedQuarter "1/4." = 1.5, Quarter "1/4" = 1.0, TripletQuarter "1/4T" = 2.0 / 3.0,
    DottedEighth "1/8." = 0.75, Eighth "1/8" = 0.5, TripletEighth "1/8T" = 1.0 / 3.0,
    DottedSixteenth "1/16." = 0.375, Sixteenth "1/16" = 0.25, TripletSixteenth "1/16T" = 1.0 / 6.0,
    ThirtySecond "1/32" = 0.125, TripletThirtySecond "1/32T" = 1.0 / 12.0, SixtyFourth "1/64" = 0.0625,
} }

impl Default for ClipperCurve {
    fn default() -> Self {
        ClipperCurve::ALL[0]
    }
}

impl GateSteps {
    pub fn count(self) -> usize {
        match self {
            GateSteps::Four => 4,
            GateSteps::Eight => 8,
            GateSteps::Sixteen => 16,
        }
    }
}

impl RouteSource {
    /// Whether it swings either side of 0. The others run from 0 to 1.
    pub fn is_bipolar(self) -> bool {
        use RouteSource::*;
        matches!(self, Key | Slide | Bend | VoiceLfo1 | VoiceLfo2 | Lfo1 | Lfo2 | Random)
    }
}
