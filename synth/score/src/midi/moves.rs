//! How a MIDI file moves the controls that a song has, channel by channel.

use std::collections::{BTreeMap, HashMap};

use midly::MidiMessage;
use moondust_engine::Param;

use super::channel::{Channel, ChannelEvent, ChannelMessage};
use super::left_out::LeftOut;
use super::{BANK_CONTROLLER, DRUM_BANK, MELODY_BANK};
use crate::song::{Control, Controller, USUAL_BEND_SEMITONES};
use crate::time::{DAW_TICKS_PER_BEAT, TICKS_PER_BEAT, Ticks};

const BEND: Control = Control::Controller(Controller::Bend);
const PEDAL: Control = Control::Controller(Controller::Pedal);
const PEDAL_DOWN_FROM: i16 = 64;
const NO_PARAMETER: [u8; 2] = [127; 2];
const BEND_RANGE_PARAMETER: [u8; 2] = [0; 2];

#[derive(Clone, Copy)]
struct Move {
    at: Ticks,
    file_track: usize,
    number: i16,
}

/// What one channel receives.
pub struct ChannelMoves {
    first_note: Option<Ticks>,
    moves: BTreeMap<Control, Vec<Move>>,
    /// The range in force at each bend, in semitones.
    bend_ranges: Vec<f32>,
    bend_range: f32,
    /// The registered parameter, as its high and low half.
    selected: [u8; 2],
}

/// One control of one track, in MIDI's numbers.
pub struct ImportedLane {
    pub control: Control,
    pub opening: i16,
    pub changes: Vec<(Ticks, i16)>,
}

/// Messages past `end`, and those that a song has no place for, go to `left_out`.
pub fn channel_moves(events: &[ChannelEvent], end: Ticks, left_out: &mut LeftOut) -> HashMap<Channel, ChannelMoves> {
    let mut channels = HashMap::new();
    for event in events {
        let channel = channels.entry(event.channel).or_insert_with(ChannelMoves::new);
        let ChannelMessage::Midi(message) = event.message else { continue };
        if event.strike().is_some() {
            channel.first_note.get_or_insert(event.at);
        } else if event.at <= end {
            channel.receive(event, message, left_out);
        } else if Control::of_message(message).is_some() {
            left_out.add("late controller message", 1);
        }
    }
    channels.values_mut().for_each(|channel| channel.fit_bends(left_out));
    channels
}

impl ChannelMoves {
    fn new() -> Self {
        let (bend_range, selected) = (USUAL_BEND_SEMITONES, NO_PARAMETER);
        Self { first_note: None, moves: BTreeMap::new(), bend_ranges: Vec::new(), bend_range, selected }
    }

    fn receive(&mut self, event: &ChannelEvent, message: MidiMessage, left_out: &mut LeftOut) {
        if let Some((control, number)) = Control::of_message(message) {
            return self.add(event, control, number);
        }
        let (number, value) = match message {
            MidiMessage::Controller { controller, value } => (controller.as_int(), value.as_int()),
            MidiMessage::Aftertouch { .. } => return left_out.add("polyphonic aftertouch message", 1),
            _ => return,
        };
        match (number, self.selected) {
            (100 | 101, _) => self.selected[usize::from(number == 100)] = value,
            (98 | 99, _) => self.selected = NO_PARAMETER,
            (6, BEND_RANGE_PARAMETER) => self.bend_range = value.into(),
            (38, BEND_RANGE_PARAMETER) => self.bend_range = self.bend_range.trunc() + f32::from(value.min(99)) / 100.0,
            (6, _) => left_out.add("tuning or other RPN or NRPN message", 1),
            (38, _) => {}
            (121, _) => {
                let controls = Controller::ALL.map(Control::Controller);
                controls.into_iter().for_each(|control| self.add(event, control, control.opening_number()));
            }
            (BANK_CONTROLLER | 32, _) if matches!(value, 0 | DRUM_BANK | MELODY_BANK | 126 | 127) => {}
            (BANK_CONTROLLER | 32, _) => left_out.add("bank select", 1),
            _ => left_out.add(&format!("CC {number} message"), 1),
        }
    }

    fn add(&mut self, event: &ChannelEvent, control: Control, number: i16) {
        self.moves.entry(control).or_default().push(Move { at: event.at, file_track: event.track, number });
        self.bend_ranges.extend((control == BEND).then_some(self.bend_range));
    }

    /// A track has one range, of whole semitones, so every bend is counted anew in the widest.
    fn fit_bends(&mut self, left_out: &mut LeftOut) {
        let Some(bends) = self.moves.get_mut(&BEND) else { return };
        let used = bends.iter().zip(&self.bend_ranges).filter(|(bend, _)| bend.number != 0).map(|(_, &range)| range);
        self.bend_range = used.fold(1.0, f32::max).ceil().min(Param::PitchBendAmount.range().1);
        for (bend, range) in bends.iter_mut().zip(&self.bend_ranges) {
            let number = (f32::from(bend.number) * range / self.bend_range).round();
            bend.number = number.clamp(-8192.0, 8191.0) as i16;
            left_out.add("over-wide bend", usize::from(f32::from(bend.number) != number));
        }
    }

    pub fn bend_range_semitones(&self) -> f32 {
        self.bend_range
    }

    /// The volume and pan at the channel's first note are a track's own settings. Tracks that share a channel may each
    /// set those for themselves.
    pub fn lanes(&self, file_track: Option<usize>) -> Vec<ImportedLane> {
        let lane = |(&control, moves): (&Control, &Vec<Move>)| {
            let is_setting = matches!(control, Control::Volume | Control::Pan);
            let (early, later) =
                moves.split_at(moves.partition_point(|it| is_setting && Some(it.at) <= self.first_note));
            let own = early.iter().rfind(|it| Some(it.file_track) == file_track).or(early.last());
            let opening = own.map_or(control.opening_number(), |it| it.number);
            ImportedLane { control, opening, changes: changes(control, opening, later) }
        };
        self.moves.iter().map(lane).collect()
    }
}

/// At most one for each tick, and none that changes nothing.
fn changes(control: Control, opening: i16, moves: &[Move]) -> Vec<(Ticks, i16)> {
    let mut changes: Vec<(Ticks, i16)> = Vec::new();
    for together in moves.chunk_by(|first, second| first.at == second.at) {
        let (since, before) = changes.last().copied().unwrap_or((0, opening));
        let Move { at, number, .. } = together[together.len() - 1];
        // A pedal that goes up and down again on one tick must still damp the notes that it held.
        let lift = together.iter().find(|it| it.number < PEDAL_DOWN_FROM);
        let lift = lift.filter(|_| control == PEDAL && before.min(number) >= PEDAL_DOWN_FROM);
        changes.extend(lift.map(|it| ((at - TICKS_PER_BEAT / DAW_TICKS_PER_BEAT).max(since), it.number)));
        changes.extend((number != before || lift.is_some()).then_some((at, number)));
    }
    changes
}
