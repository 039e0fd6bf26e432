//! What pedals, wheels, pressure and the other controllers do to the sounding notes.

use super::Voices;
use super::channels::{CHANNELS, Channel, Channels};
use super::held_keys::KeyPress;
use super::note::{Hold, SoundingNote};
use crate::dsp::prelude::*;
use crate::dsp::set_bits;
use crate::event::controller;

impl Voices {
    pub(super) fn note_for(&self, KeyPress { channel, key, velocity, id }: KeyPress) -> SoundingNote {
        let Channel { bend, pressure, slide, .. } = *self.channels.get(channel);
        let key_hz = self.tuning.hz(key).unwrap_or(440.0);
        SoundingNote {
            channel,
            key,
            id,
            key_hz,
            velocity,
            hold: Hold::Key,
            bend,
            pressure,
            slide,
            gain: 1.0,
            ..SoundingNote::default()
        }
    }

    pub(super) fn is_sustained(&self, note_channel: u8) -> bool {
        self.channels.governing(note_channel).any(|channel| channel.is_sustained)
    }

    /// In MPE a note channel's next note must not inherit the last one's expression.
    pub(super) fn rest_channel_if_free(&mut self, channel: u8) {
        if self.channels.is_member(channel) && self.held.all().iter().all(|held| held.channel != channel) {
            let state = self.channels.get_mut(channel);
            (state.bend, state.pressure, state.slide) = (0.0, 0.0, 0.0);
        }
    }

    pub(super) fn change_notes(
        &mut self,
        is_meant: impl Fn(&Channels, &SoundingNote) -> bool,
        change: impl Fn(&mut SoundingNote),
    ) {
        for index in set_bits(self.sounding) {
            if is_meant(&self.channels, &self.voices[index].note) {
                change(&mut self.voices[index].note);
                self.refresh(index);
            }
        }
    }

    /// Tails keep their last values. So do pedalled notes in MPE, whose channel may have passed to another finger.
    fn change_playing(&mut self, channel: u8, change: impl Fn(&mut SoundingNote)) {
        let is_meant = |channels: &Channels, note: &SoundingNote| {
            channels.reaches(channel, note.channel)
                && (note.hold == Hold::Key || (note.hold == Hold::Pedal && !channels.is_member(channel)))
        };
        self.change_notes(is_meant, change);
    }

    pub(super) fn bend(&mut self, channel: u8, amount: f32) {
        self.channels.get_mut(channel).bend = amount;
        self.change_notes(
            |channels, note| channels.reaches(channel, note.channel),
            |note| note.bend = if note.channel == channel && note.hold == Hold::Key { amount } else { note.bend },
        );
    }

    pub(super) fn press_harder(&mut self, channel: u8, amount: f32) {
        self.channels.get_mut(channel).pressure = amount;
        self.change_playing(channel, |note| note.pressure = amount);
    }

    fn slide(&mut self, channel: u8, amount: f32) {
        self.channels.get_mut(channel).slide = amount;
        self.change_playing(channel, |note| note.slide = amount);
    }

    pub(super) fn controller(&mut self, channel: u8, number: u8, value: u8, patch: &Patch, position: usize) {
        let (is_down, share, centred) = (value >= 64, f32::from(value) / 127.0, f32::from(value) - 64.0);
        let state = self.channels.get_mut(channel);
        match number {
            controller::DATA_ENTRY | controller::DATA_ENTRY_LOW => {
                self.channels.enter(channel, value, number == controller::DATA_ENTRY_LOW);
                self.refresh_all();
            }
            controller::VOLUME | controller::EXPRESSION => {
                *(if number == controller::VOLUME { &mut state.volume } else { &mut state.expression }) = share.powi(2);
                self.refresh_all();
            }
            controller::SUSTAIN => state.is_sustained = is_down,
            controller::SOSTENUTO if std::mem::replace(&mut state.is_latching, is_down) != is_down => {
                self.change_notes(
                    |channels, note| channels.reaches(channel, note.channel),
                    |note| note.is_latched = is_down && note.hold == Hold::Key,
                );
            }
            controller::PRESSURE => self.press_harder(channel, share),
            controller::SLIDE => self.slide(channel, centred / if centred < 0.0 { 64.0 } else { 63.0 }),
            controller::NRPN_LOW | controller::NRPN_HIGH => state.selected = [None; 2],
            controller::RPN_LOW | controller::RPN_HIGH => {
                state.selected[usize::from(number == controller::RPN_HIGH)] = Some(value);
            }
            controller::ALL_SOUND_OFF => {
                let reached = self.channels.reached_by(channel);
                self.lift_channels(reached, patch, position);
                for voice in self.voices.iter_mut().filter(|voice| reached >> voice.note.channel & 1 == 1) {
                    (voice.is_ending, voice.note.hold) = (true, Hold::Released);
                }
            }
            controller::RESET_CONTROLLERS => {
                for reached in set_bits(self.channels.reached_by(channel)) {
                    self.channels.get_mut(reached as u8).reset_controllers();
                    self.bend(reached as u8, 0.0);
                }
                self.change_playing(channel, |note| (note.pressure, note.slide) = (0.0, 0.0));
                self.refresh_all();
            }
            controller::ALL_NOTES_OFF.. => self.lift_channels(self.channels.reached_by(channel), patch, position),
            _ => {}
        }
        self.release_unpedalled(position);
    }

    pub(super) fn lift_pedals(&mut self) {
        for channel in 0..CHANNELS {
            let state = self.channels.get_mut(channel);
            (state.is_sustained, state.is_latching) = (false, false);
        }
    }

    /// Releases the notes that no pedal holds any more.
    pub(super) fn release_unpedalled(&mut self, position: usize) {
        for index in set_bits(self.sounding) {
            let note = self.voices[index].note;
            let is_latched =
                note.is_latched && self.channels.governing(note.channel).any(|channel| channel.is_latching);
            if note.hold == Hold::Pedal && !is_latched && !self.is_sustained(note.channel) {
                self.release(index, position);
            }
        }
    }
}
