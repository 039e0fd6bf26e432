//! A song's controls as the whole numbers of MIDI messages, and back.

use midly::{MidiMessage, PitchBend};

use super::{PAN_CONTROLLER, VOLUME_CONTROLLER};
use crate::song::{Control, Controller, VOLUME_RANGE_DB};

/// General MIDI's default volume stands for a track's 0 dB, and the scale is 40 log10.
const UNITY_VOLUME: f64 = 100.0;
const CENTRE_PAN: f64 = 64.0;

impl Control {
    /// The control that a message moves, and its number. A bend counts from the centre.
    pub fn of_message(message: MidiMessage) -> Option<(Self, i16)> {
        match message {
            MidiMessage::PitchBend { bend } => Some((Self::Controller(Controller::Bend), bend.as_int())),
            MidiMessage::ChannelAftertouch { vel } => {
                Some((Self::Controller(Controller::Pressure), vel.as_int().into()))
            }
            MidiMessage::Controller { controller, value } => {
                let all = [Self::Volume, Self::Pan].into_iter().chain(Controller::ALL.map(Self::Controller));
                let mut meant = all.filter(|control| control.controller_number() == Some(controller.as_int()));
                Some((meant.next()?, value.as_int().into()))
            }
            _ => None,
        }
    }

    /// Not for a parameter, which MIDI has no message for.
    pub fn message(self, number: i16) -> MidiMessage {
        match self.controller_number() {
            Some(controller) => MidiMessage::Controller { controller: controller.into(), value: (number as u8).into() },
            None if self == Self::Controller(Controller::Bend) => {
                MidiMessage::PitchBend { bend: PitchBend::from_int(number) }
            }
            None => MidiMessage::ChannelAftertouch { vel: (number as u8).into() },
        }
    }

    fn controller_number(self) -> Option<u8> {
        match self {
            Self::Volume => Some(VOLUME_CONTROLLER),
            Self::Pan => Some(PAN_CONTROLLER),
            Self::Controller(controller) => controller.midi_number(),
            Self::Param(_) => None,
        }
    }

    pub fn to_number(self, value: f32) -> i16 {
        let value = f64::from(value);
        let number = match self {
            Self::Controller(Controller::Bend) => return (value * bend_span(value < 0.0)).round() as i16,
            Self::Volume => UNITY_VOLUME * 10f64.powf(value / 40.0),
            Self::Pan => CENTRE_PAN + value * pan_span(value < 0.0),
            _ => value * 127.0,
        };
        number.round().clamp(0.0, 127.0) as i16
    }

    /// Where a channel has it before any message.
    pub fn opening_number(self) -> i16 {
        self.to_number(if let Self::Controller(controller) = self { controller.at_rest() } else { 0.0 })
    }

    /// The shortest text that gives this number again.
    pub fn show_number(self, number: i16) -> String {
        let exact = f64::from(number);
        let (value, is_percent) = match self {
            Self::Controller(Controller::Pedal) if number == 0 => return "up".into(),
            Self::Controller(Controller::Pedal) if number == 127 => return "down".into(),
            Self::Controller(Controller::Bend) => (exact / bend_span(number < 0), true),
            Self::Volume => ((40.0 * (exact / UNITY_VOLUME).log10()).max(*VOLUME_RANGE_DB.start()), false),
            Self::Pan => ((exact - CENTRE_PAN) / pan_span(exact < CENTRE_PAN), false),
            _ => (exact / 127.0, true),
        };
        let (scale, unit) = if is_percent { (100.0, "%") } else { (1.0, "") };
        let rounded = |places: i32| (value * scale * 10f64.powi(places)).round() / 10f64.powi(places) + 0.0;
        let shortest = (0..3).map(rounded).find(|shown| self.to_number((shown / scale) as f32) == number);
        format!("{}{unit}", shortest.unwrap_or(rounded(3)))
    }
}

/// MIDI has one more step below the centre than above it.
fn bend_span(is_down: bool) -> f64 {
    if is_down { 8192.0 } else { 8191.0 }
}

fn pan_span(is_left: bool) -> f64 {
    if is_left { 64.0 } else { 63.0 }
}
