//! Readies a MIDI file's events for one synth, and names those that it will not play.

use std::collections::HashMap;

use midly::{MidiMessage, TrackEventKind};
use moondust_engine::Event;

use super::left_out::LeftOut;
use super::read::FileEvent;
use crate::TimedEvent;

/// Makes each key alternate between down and up. A key that is struck again before its last note-off is lifted first,
/// and stays down until the last note-off that the file has for those strikes. So an overlap cuts no note short, and a
/// missing note-off leaves none hanging.
pub(crate) fn paired(events: Vec<TimedEvent>) -> Vec<TimedEvent> {
    // For each note event: its key, and how many strikes of that key are open after it.
    let mut open = HashMap::<(u8, u8), usize>::new();
    let mut count = |event: Event| {
        let (Event::NoteOn { channel, key, .. } | Event::NoteOff { channel, key }) = event else { return None };
        let strikes = open.entry((channel, key)).or_default();
        *strikes = if matches!(event, Event::NoteOn { .. }) { *strikes + 1 } else { strikes.saturating_sub(1) };
        Some(((channel, key), *strikes))
    };
    let mut counts: Vec<_> = events.iter().map(|timed| count(timed.event).map(|count| (count, false))).collect();
    let mut fewest_later = HashMap::new();
    for ((key, strikes), is_early) in counts.iter_mut().rev().flatten() {
        let fewest = fewest_later.entry(*key).or_insert(*strikes);
        (*is_early, *fewest) = (*fewest < *strikes, (*fewest).min(*strikes));
    }
    let (mut paired, mut down) = (Vec::with_capacity(events.len()), HashMap::new());
    for (timed, count) in events.into_iter().zip(counts) {
        match (timed.event, count) {
            (Event::NoteOff { .. }, Some((_, true))) => continue,
            (Event::NoteOff { channel, key }, _) => _ = down.insert((channel, key), false),
            (Event::NoteOn { channel, key, .. }, _) if down.insert((channel, key), true) == Some(true) => {
                paired.push(TimedEvent { event: Event::NoteOff { channel, key }, ..timed });
            }
            _ => {}
        }
        paired.push(timed);
    }
    paired
}

/// A count for each kind of message that would change the sound on another synth.
pub(crate) fn ignored(events: &[FileEvent]) -> Vec<String> {
    let mut left_out = LeftOut::default();
    // The registered parameter that each channel has selected, as its high and low half.
    let mut selected = [[127; 2]; 16];
    for event in events {
        let kind: String = match event.kind {
            // The MIDI Tuning Standard, and the master tunings of the device controls.
            TrackEventKind::SysEx([0x7e | 0x7f, _, 8, ..] | [0x7f, _, 4, 3 | 4, ..]) => "tuning SysEx message".into(),
            TrackEventKind::SysEx(_) | TrackEventKind::Escape(_) => "SysEx message".into(),
            TrackEventKind::Midi { message: MidiMessage::ProgramChange { .. }, .. } => "program change".into(),
            TrackEventKind::Midi { channel, message: MidiMessage::Controller { controller, value } } => {
                let selected = &mut selected[usize::from(channel.as_int())];
                match (controller.as_int(), *selected) {
                    (number @ (100 | 101), _) => {
                        selected[usize::from(number == 100)] = value.as_int();
                        continue;
                    }
                    (98 | 99, _) => {
                        *selected = [127; 2];
                        continue;
                    }
                    (6, [0, 0..=2 | 6]) => continue,
                    (6, [0, 3 | 4]) => "tuning table RPN message".into(),
                    (6, _) => "NRPN or unknown RPN message".into(),
                    (number, _) if Event::follows_controller(number) => continue,
                    (number, _) => format!("CC {number} message"),
                }
            }
            _ => continue,
        };
        left_out.add(&kind, 1);
    }
    left_out.lines()
}
