//! What a player and a host tell the engine.

/// The MIDI controllers that the synth follows.
pub(crate) mod controller {
    pub const WHEEL: u8 = 1;
    pub const DATA_ENTRY: u8 = 6;
    pub const VOLUME: u8 = 7;
    pub const EXPRESSION: u8 = 11;
    pub const DATA_ENTRY_LOW: u8 = 38;
    pub const SUSTAIN: u8 = 64;
    pub const SOSTENUTO: u8 = 66;
    /// Some MPE controllers send pressure here.
    pub const PRESSURE: u8 = 70;
    pub const SLIDE: u8 = 74;
    pub const NRPN_LOW: u8 = 98;
    pub const NRPN_HIGH: u8 = 99;
    pub const RPN_LOW: u8 = 100;
    pub const RPN_HIGH: u8 = 101;
    pub const ALL_SOUND_OFF: u8 = 120;
    pub const RESET_CONTROLLERS: u8 = 121;
    /// The mode messages after it lift the keys too.
    pub const ALL_NOTES_OFF: u8 = 123;
}

/// Something played. Channels count from 0 to 15 and keys from 0 to 127; events outside those are ignored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// Velocity runs from 0 to 1.
    NoteOn {
        channel: u8,
        key: u8,
        velocity: f32,
    },
    NoteOff {
        channel: u8,
        key: u8,
    },
    /// Ends a note at once, without its release.
    Choke {
        channel: u8,
        key: u8,
    },
    /// The wheel, from -1 to 1.
    Bend {
        channel: u8,
        amount: f32,
    },
    /// Channel pressure, from 0 to 1.
    Pressure {
        channel: u8,
        amount: f32,
    },
    Controller {
        channel: u8,
        number: u8,
        value: u8,
    },
    NoteTuning {
        channel: u8,
        key: u8,
        semitones: f32,
    },
    /// From 0 to 1.
    NotePressure {
        channel: u8,
        key: u8,
        amount: f32,
    },
    /// From -1 to 1.
    NoteSlide {
        channel: u8,
        key: u8,
        amount: f32,
    },
    /// An amplitude ratio, from 0 to 4.
    NoteGain {
        channel: u8,
        key: u8,
        gain: f32,
    },
    /// From -1 (left) to 1 (right).
    NotePan {
        channel: u8,
        key: u8,
        pan: f32,
    },
    /// Lifts every key and pedal. Tails ring on.
    ReleaseAll,
    /// Silences voices and tails within a few milliseconds.
    Panic,
}

impl Event {
    /// Reads one whole MIDI message. `None` for those that the synth has no use for.
    pub fn from_midi(message: &[u8]) -> Option<Event> {
        let (&status, data) = message.split_first()?;
        let channel = status & 0x0f;
        if data.iter().take(2).any(|&byte| byte > 127) {
            return None;
        }
        Some(match (status >> 4, data) {
            (0x8, &[key, _, ..]) | (0x9, &[key, 0, ..]) => Event::NoteOff { channel, key },
            (0x9, &[key, velocity, ..]) => Event::NoteOn { channel, key, velocity: f32::from(velocity) / 127.0 },
            (0xa, &[key, pressure, ..]) => Event::NotePressure { channel, key, amount: f32::from(pressure) / 127.0 },
            (0xb, &[number, value, ..]) => Event::Controller { channel, number, value },
            (0xd, &[pressure, ..]) => Event::Pressure { channel, amount: f32::from(pressure) / 127.0 },
            (0xe, &[low, high, ..]) => {
                let offset = f32::from(high) * 128.0 + f32::from(low) - 8192.0;
                Event::Bend { channel, amount: offset / if offset < 0.0 { 8192.0 } else { 8191.0 } }
            }
            _ => return None,
        })
    }

    /// Whether the synth does anything on this controller, by itself or as a registered parameter.
    pub fn follows_controller(number: u8) -> bool {
        use controller::*;
        matches!(
            number,
            WHEEL | DATA_ENTRY | VOLUME | EXPRESSION | DATA_ENTRY_LOW | SUSTAIN | SOSTENUTO | PRESSURE | SLIDE
        ) || matches!(number, RPN_LOW | RPN_HIGH | ALL_SOUND_OFF | RESET_CONTROLLERS | ALL_NOTES_OFF..=127)
    }

    /// The event with its amounts brought into range, or `None` if it cannot be played.
    pub(crate) fn checked(mut self) -> Option<Event> {
        use Event::*;
        let (channel, key, amount) = match &mut self {
            NoteOn { channel, key, velocity: amount } | NotePressure { channel, key, amount } => {
                (*channel, *key, Some((amount, 0.0, 1.0)))
            }
            NoteSlide { channel, key, amount } | NotePan { channel, key, pan: amount } => {
                (*channel, *key, Some((amount, -1.0, 1.0)))
            }
            NoteTuning { channel, key, semitones } => (*channel, *key, Some((semitones, -120.0, 120.0))),
            NoteGain { channel, key, gain } => (*channel, *key, Some((gain, 0.0, 4.0))),
            Bend { channel, amount } => (*channel, 0, Some((amount, -1.0, 1.0))),
            Pressure { channel, amount } => (*channel, 0, Some((amount, 0.0, 1.0))),
            NoteOff { channel, key } | Choke { channel, key } => (*channel, *key, None),
            Controller { channel, number, value } => (*channel, *number | *value, None),
            ReleaseAll | Panic => (0, 0, None),
        };
        if let Some((amount, low, high)) = amount {
            *amount = Some(amount.clamp(low, high)).filter(|amount| !amount.is_nan())?;
        }
        (channel < 16 && key < 128).then_some(self)
    }
}

/// Where the song is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transport {
    pub tempo_bpm: f64,
    /// In quarter notes.
    pub position_beats: f64,
    pub playing: bool,
}

impl Default for Transport {
    fn default() -> Self {
        Transport { tempo_bpm: 120.0, position_beats: 0.0, playing: false }
    }
}
