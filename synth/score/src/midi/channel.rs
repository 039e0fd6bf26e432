//! A file's channel messages in playing order, each with its port, and what tells drum parts from others.

use std::collections::HashMap;

use midly::{MetaMessage, MidiMessage, TrackEventKind};

use super::{DRUM_BANK, DRUM_CHANNEL, MELODY_BANK, MidiFile};
use crate::time::{Ticks, to_ticks};

/// Both count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Channel {
    pub port: u8,
    pub number: u8,
}

#[derive(Clone, Copy)]
pub enum ChannelMessage {
    Midi(MidiMessage),
    /// From a GS or XG SysEx message: whether the channel plays drums.
    PartMode(bool),
}

pub struct ChannelEvent {
    pub at: Ticks,
    pub track: usize,
    pub channel: Channel,
    pub message: ChannelMessage,
}

impl ChannelEvent {
    /// The key and velocity, if a note starts.
    pub fn strike(&self) -> Option<(u8, u8)> {
        match self.message {
            ChannelMessage::Midi(MidiMessage::NoteOn { key, vel }) if vel > 0 => Some((key.as_int(), vel.as_int())),
            _ => None,
        }
    }
}

/// Within a tick, notes come last, as a program or a volume there is meant for them whatever the file's order.
pub fn channel_events(file: &MidiFile, keeps_ports: bool) -> Vec<ChannelEvent> {
    let (mut events, mut ports) = (Vec::new(), HashMap::new());
    for event in &file.events {
        let (number, message) = match event.kind {
            TrackEventKind::Midi { channel, message } => (channel.as_int(), ChannelMessage::Midi(message)),
            TrackEventKind::SysEx(bytes) if let Some((number, is_drums)) = part_mode(bytes) => {
                (number, ChannelMessage::PartMode(is_drums))
            }
            TrackEventKind::Meta(MetaMessage::MidiPort(port)) if keeps_ports => {
                ports.insert(event.track, port.as_int());
                continue;
            }
            _ => continue,
        };
        let channel = Channel { port: ports.get(&event.track).copied().unwrap_or(0), number };
        events.push(ChannelEvent { at: to_ticks(event.beat), track: event.track, channel, message });
    }
    events.sort_by_key(|event| {
        (
            event.at,
            matches!(event.message, ChannelMessage::Midi(MidiMessage::NoteOn { .. } | MidiMessage::NoteOff { .. })),
        )
    });
    events
}

/// The channel, and whether it plays drums: GS's "use for rhythm part", or XG's "part mode".
pub fn part_mode(sysex: &[u8]) -> Option<(u8, bool)> {
    match *sysex {
        // GS numbers its parts with channel 10 first.
        [0x41, _, 0x42, 0x12, 0x40, part @ 0x10..=0x1f, 0x15, mode, ..] => {
            let part = part - 0x10;
            Some((if part == 0 { DRUM_CHANNEL } else { part - u8::from(part <= DRUM_CHANNEL) }, mode > 0))
        }
        [0x43, _, 0x4c, 0x08, part @ 0..16, 0x07, mode, ..] => Some((part, mode > 0)),
        _ => None,
    }
}

/// The standard that a file says it follows, by resetting the synth to it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standard {
    GeneralMidi,
    Gs,
    Xg,
}

impl Standard {
    pub fn of_reset(sysex: &[u8]) -> Option<Self> {
        match sysex {
            [0x7e, _, 0x09, ..] => Some(Self::GeneralMidi),
            [0x41, _, 0x42, 0x12, 0x40 | 0, 0, 0x7f, ..] => Some(Self::Gs),
            [0x43, _, 0x4c, 0, 0, 0x7e, ..] => Some(Self::Xg),
            _ => None,
        }
    }

    pub fn of(file: &MidiFile) -> Self {
        let resets = file.events.iter().filter_map(|event| match event.kind {
            TrackEventKind::SysEx(bytes) => Self::of_reset(bytes),
            _ => None,
        });
        resets.max().unwrap_or(Self::GeneralMidi)
    }

    /// `bank` and `part_mode` are what the channel has received, if anything.
    pub fn plays_drums(self, channel: Channel, bank: Option<u8>, part_mode: Option<bool>) -> bool {
        match (bank, part_mode) {
            (Some(DRUM_BANK), _) => true,
            (Some(MELODY_BANK), _) => false,
            // XG's kits. In GS these banks hold the melodic sounds of older modules.
            (Some(126 | 127), _) if self != Self::Gs => true,
            (_, Some(is_drums)) => is_drums,
            (Some(_), None) if self == Self::Xg => false,
            _ => channel.number == DRUM_CHANNEL,
        }
    }
}
