//! Pedals, wheels, pressure and slide, on an ordinary keyboard and in MPE's lower zone.

use super::Voices;
use super::held_keys::Press;
use super::note::{Hold, Note};
use crate::dsp::prelude::*;
use crate::dsp::set_bits;

const MASTER: u8 = 0;
/// The zone has fourteen note channels, so the last one plays outside it.
const OUTSIDE_ZONE: u8 = 15;
const USUAL_BEND_SEMITONES: f32 = 2.0;

#[derive(Clone, Copy, Default)]
pub struct Channel {
    bend: f32,
    pressure: f32,
    slide: f32,
    is_sustained: bool,
    is_latching: bool,
    /// The two halves of the selected registered parameter, once sent.
    registered: [Option<u8>; 2],
}

#[derive(Default)]
pub struct Expression {
    channels: [Channel; 16],
    pub always_mpe: bool,
    is_mpe: bool,
    wheel_semitones: f32,
    note_semitones: f32,
    /// The master's and the notes' bend ranges, where a controller has sent its own.
    sent_semitones: [Option<f32>; 2],
}

impl Expression {
    pub fn configure(&mut self, patch: &Patch) {
        self.is_mpe = self.always_mpe || patch.is_on(Param::MpeMode);
        let wheel = patch[Param::PitchBendAmount];
        self.wheel_semitones = if wheel > 0.0 { wheel } else { USUAL_BEND_SEMITONES };
        if self.note_semitones != patch[Param::MpePitchBendRange] {
            self.note_semitones = patch[Param::MpePitchBendRange];
            self.sent_semitones[1] = None;
        }
    }

    /// Whether a message on `channel` is meant for notes on `note_channel`.
    fn reaches(&self, channel: u8, note_channel: u8) -> bool {
        channel == note_channel || (self.is_mpe && channel == MASTER && note_channel != OUTSIDE_ZONE)
    }

    fn channel(&mut self, channel: u8) -> &mut Channel {
        &mut self.channels[usize::from(channel)]
    }

    pub fn bend_semitones(&self, note: &Note) -> f32 {
        if !self.is_mpe {
            return self.channels[usize::from(note.channel)].bend * self.wheel_semitones;
        }
        let master = self.channels[usize::from(MASTER)].bend * self.sent_semitones[0].unwrap_or(USUAL_BEND_SEMITONES);
        match note.channel {
            OUTSIDE_ZONE => 0.0,
            MASTER => master,
            _ => master + note.bend * self.sent_semitones[1].unwrap_or(self.note_semitones),
        }
    }
}

impl Voices {
    pub(super) fn note_for(&self, Press { channel, key, velocity }: Press) -> Note {
        let Channel { bend, pressure, slide, .. } = self.expression.channels[usize::from(channel)];
        Note {
            channel,
            key,
            key_hz: self.tuning.hz(key).unwrap_or(440.0),
            velocity,
            hold: Hold::Key,
            bend,
            pressure,
            slide,
            gain: 1.0,
            ..Note::default()
        }
    }

    pub(super) fn is_sustained(&self, note_channel: u8) -> bool {
        [note_channel, MASTER].into_iter().any(|channel| {
            self.expression.reaches(channel, note_channel)
                && self.expression.channels[usize::from(channel)].is_sustained
        })
    }

    /// In MPE a note channel's next note must not inherit the last one's expression.
    pub(super) fn rest_channel_if_free(&mut self, channel: u8) {
        if self.expression.is_mpe && channel != MASTER && self.held.all().iter().all(|held| held.channel != channel) {
            let state = self.expression.channel(channel);
            (state.bend, state.pressure, state.slide) = (0.0, 0.0, 0.0);
        }
    }

    pub(super) fn change_notes(&mut self, is_meant: impl Fn(&Expression, &Note) -> bool, change: impl Fn(&mut Note)) {
        for index in set_bits(self.sounding) {
            if is_meant(&self.expression, &self.voices[index].note) {
                change(&mut self.voices[index].note);
                self.refresh(index);
            }
        }
    }

    /// Tails keep their last values. So do pedalled notes in MPE, whose channel may have passed to another finger.
    fn change_playing(&mut self, channel: u8, change: impl Fn(&mut Note)) {
        let is_meant = |expression: &Expression, note: &Note| {
            let follows_pedalled = !expression.is_mpe || channel == MASTER;
            expression.reaches(channel, note.channel)
                && (note.hold == Hold::Key || (note.hold == Hold::Pedal && follows_pedalled))
        };
        self.change_notes(is_meant, change);
    }

    pub(super) fn bend(&mut self, channel: u8, amount: f32) {
        self.expression.channel(channel).bend = amount;
        self.change_notes(
            |expression, note| expression.reaches(channel, note.channel),
            |note| note.bend = if note.channel == channel && note.hold == Hold::Key { amount } else { note.bend },
        );
    }

    pub(super) fn press_harder(&mut self, channel: u8, amount: f32) {
        self.expression.channel(channel).pressure = amount;
        self.change_playing(channel, |note| note.pressure = amount);
    }

    fn slide(&mut self, channel: u8, amount: f32) {
        self.expression.channel(channel).slide = amount;
        self.change_playing(channel, |note| note.slide = amount);
    }

    pub(super) fn controller(&mut self, channel: u8, number: u8, value: u8, position: usize) {
        let (is_down, centred) = (value >= 64, f32::from(value) - 64.0);
        match number {
            6 if self.expression.channel(channel).registered == [Some(0); 2] && self.expression.is_mpe => {
                self.expression.sent_semitones[usize::from(channel != MASTER)] = Some(f32::from(value.min(96)));
                self.change_notes(|_, _| true, |_| {});
            }
            64 => self.expression.channel(channel).is_sustained = is_down,
            66 if std::mem::replace(&mut self.expression.channel(channel).is_latching, is_down) != is_down => {
                self.change_notes(
                    |expression, note| expression.reaches(channel, note.channel),
                    |note| note.is_latched = is_down && note.hold == Hold::Key,
                );
            }
            70 => self.press_harder(channel, f32::from(value) / 127.0),
            74 => self.slide(channel, centred / if centred < 0.0 { 64.0 } else { 63.0 }),
            98 | 99 => self.expression.channel(channel).registered = [None; 2],
            100 | 101 => self.expression.channel(channel).registered[usize::from(number - 100)] = Some(value),
            121 | 123..=127 => {
                let reached: [bool; 16] = std::array::from_fn(|other| self.expression.reaches(channel, other as u8));
                self.release_channels(|other| reached[usize::from(other)], position);
                if number == 121 {
                    *self.expression.channel(channel) = Channel::default();
                    self.bend(channel, 0.0);
                }
            }
            _ => {}
        }
        self.release_unpedalled(position);
    }

    pub(super) fn lift_pedals(&mut self) {
        for channel in &mut self.expression.channels {
            (channel.is_sustained, channel.is_latching) = (false, false);
        }
    }

    /// Releases the notes that no pedal holds any more.
    pub(super) fn release_unpedalled(&mut self, position: usize) {
        for index in set_bits(self.sounding) {
            let note = self.voices[index].note;
            let is_latching = |channel: u8| self.expression.channels[usize::from(channel)].is_latching;
            let is_latched = note.is_latched && (is_latching(note.channel) || is_latching(MASTER));
            if note.hold == Hold::Pedal && !is_latched && !self.is_sustained(note.channel) {
                self.release(index, position);
            }
        }
    }
}
