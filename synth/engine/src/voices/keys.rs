//! Which voice plays which key: Poly with stealing, Mono and Legato.

use super::glide::{Glide, Pace};
use super::held_keys::KeyPress;
use super::note::{Hold, SoundingNote};
use super::{Started, Voices};
use crate::dsp::prelude::*;
use crate::dsp::set_bits;
use crate::menus::VoiceMode;

/// Below this level a Mono restart also clears the filters.
const FAINT_LEVEL: f32 = 0.03;

/// A Mono or Legato start, put off until every event of its frame is in, as only the last key sounds.
#[derive(Clone, Copy)]
pub struct PendingStart {
    overlaps: bool,
    presses: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Start {
    Silent,
    Stolen,
    MonoRestart,
    LegatoRestart,
    Tied,
}

impl Voices {
    pub(super) fn note_on(&mut self, press: KeyPress, patch: &Patch, position: usize) {
        if self.tuning.hz(press.key).is_none() {
            return;
        }
        self.channels.heard |= 1 << press.channel;
        self.held.lift(|held| held.is_meant_by(&press));
        let overlaps = !self.held.all().is_empty();
        self.held.press(press);
        if patch.is_poly() {
            self.start_poly(press, patch, position);
        } else {
            let presses = self.pending.map_or(0, |pending| pending.presses).saturating_add(1);
            self.pending = Some(PendingStart { overlaps, presses });
        }
    }

    pub(super) fn note_off(&mut self, press: KeyPress, patch: &Patch, position: usize) {
        let was_latest = self.held.all().last().is_some_and(|held| held.is_meant_by(&press));
        self.held.lift(|held| held.is_meant_by(&press));
        if self.held.all().is_empty() {
            self.pending = None;
        } else if was_latest && !patch.is_poly() {
            self.pending.get_or_insert(PendingStart { overlaps: true, presses: 0 });
        }
        let is_poly = patch.is_poly();
        // The last key of a line ends the voice even if a start that would have moved it there was called off.
        let ends_line = !is_poly && self.held.all().is_empty();
        for index in set_bits(self.sounding) {
            let note = self.voices[index].note;
            let is_handed_on = index == self.solo_voice && self.pending.is_some_and(|pending| pending.overlaps);
            let is_lifted = note.is_meant_by(&press) && (is_poly || note.hold == Hold::Key);
            if (is_lifted && !is_handed_on) || (ends_line && note.hold == Hold::Key) {
                self.lift(index, position);
            }
        }
        self.rest_channel_if_free(press.channel);
    }

    fn lift(&mut self, index: usize, position: usize) {
        let note = self.voices[index].note;
        if note.hold != Hold::Released && (note.is_latched || self.is_sustained(note.channel)) {
            self.voices[index].note.hold = Hold::Pedal;
        } else {
            self.release(index, position);
        }
    }

    pub(super) fn release(&mut self, index: usize, position: usize) {
        let (voice, settings) = (&mut self.voices[index], self.settings.of(index));
        voice.note.hold = Hold::Released;
        voice.advance_envelopes_to(position, &self.constants, settings);
        voice.amp.release(&settings.amp);
        voice.filter.release(&settings.filter);
    }

    /// Lifts every key of the channels whose bits are set. Pedals still hold their notes.
    pub(super) fn lift_channels(&mut self, channels: u32, patch: &Patch, position: usize) {
        let is_meant = |channel: u8| channels >> channel & 1 == 1;
        let was_latest = self.held.all().last().is_some_and(|held| is_meant(held.channel));
        self.held.lift(|held| is_meant(held.channel));
        if self.held.all().is_empty() {
            self.pending = None;
        } else if was_latest && !patch.is_poly() {
            self.pending.get_or_insert(PendingStart { overlaps: true, presses: 0 });
        }
        for index in set_bits(self.sounding) {
            let note = self.voices[index].note;
            if note.hold == Hold::Key && (is_meant(note.channel) || self.held.all().is_empty()) {
                self.lift(index, position);
            }
        }
    }

    fn start_poly(&mut self, press: KeyPress, patch: &Patch, position: usize) {
        for index in set_bits(self.sounding) {
            let note = self.voices[index].note;
            if !note.is_meant_by(&KeyPress { id: press.id.filter(|_| note.hold == Hold::Key), ..press }) {
                continue;
            }
            // A soft strike under the pedal leaves a louder note ringing, as it does on a piano.
            if note.hold != Hold::Released && note.velocity > press.velocity {
                self.lift(index, position);
            } else if note.hold != Hold::Released {
                self.release(index, position);
            }
        }
        let highest_hz = set_bits(self.sounding).map(|index| self.voices[index].glide.hz_at(position)).reduce(f64::max);
        let (index, start, from_hz) = if (self.sounding.count_ones() as usize) < patch.choice(Param::Polyphony) {
            (self.sounding.trailing_ones() as usize, Start::Silent, highest_hz)
        } else {
            let index = self.voice_to_steal(press);
            (index, Start::Stolen, Some(self.voices[index].glide.hz_at(position)))
        };
        self.start(index, press, start, position);
        let (key_hz, pace) = (self.voices[index].note.key_hz, &self.pace_for(index));
        self.voices[index].glide = match from_hz.filter(|_| pace.glides()) {
            Some(from_hz) => Glide::slide(from_hz, key_hz, position, pace),
            None => Glide::jump(key_hz),
        };
        self.solo_voice = index;
        self.started.get_or_insert(Started { struck_key: Some(press.key) });
    }

    /// The oldest of the least missed: the same key, then tails, then pedalled notes, sparing the top and the bass.
    fn voice_to_steal(&self, press: KeyPress) -> usize {
        let notes = set_bits(self.sounding).map(|index| (index, self.voices[index].note));
        let held = notes.clone().filter(|(_, note)| note.hold != Hold::Released).map(|(_, note)| note.key);
        let (lowest, highest) = (held.clone().min(), held.max());
        let rank = |note: &SoundingNote| match note.hold {
            _ if note.key == press.key && (note.hold == Hold::Released || note.velocity <= press.velocity) => 0,
            Hold::Released => 1,
            _ if Some(note.key) == lowest => 5,
            _ if Some(note.key) == highest => 4,
            Hold::Pedal => 2,
            Hold::Key => 3,
        };
        notes.min_by_key(|(_, note)| (rank(note), note.order)).map_or(0, |(index, _)| index)
    }

    pub(super) fn start_pending(&mut self, patch: &Patch, position: usize) {
        let (Some(pending), Some(&press)) = (self.pending.take(), self.held.all().last()) else { return };
        let mode = patch.menu(Param::VoiceMode);
        let overlaps = if pending.presses > 1 { mode == VoiceMode::Mono } else { pending.overlaps };
        if self.sounding >> self.solo_voice & 1 == 0 {
            self.solo_voice = set_bits(self.sounding).next().unwrap_or(0);
        }
        let index = self.solo_voice;
        for leftover in set_bits(self.sounding).filter(|&other| other != index) {
            self.voices[leftover].is_ending = true;
        }
        let voice = &self.voices[index];
        let start = match mode {
            _ if self.sounding == 0 => Start::Silent,
            VoiceMode::Legato if overlaps && voice.note.hold != Hold::Released => Start::Tied,
            VoiceMode::Legato => Start::LegatoRestart,
            _ => Start::MonoRestart,
        };
        let from_hz = if start == Start::Silent { self.last_hz } else { Some(voice.glide.hz_at(position)) };
        self.start(index, press, start, position);

        let (key_hz, pace) = (self.voices[index].note.key_hz, &self.pace_for(index));
        let glides = pace.glides() && (overlaps || !patch.is_on(Param::LegatoGlide));
        self.voices[index].glide = match from_hz {
            Some(from_hz) if glides => Glide::slide(from_hz, key_hz, position, pace),
            Some(from_hz) if start != Start::Silent => Glide::leap(from_hz, key_hz, position, pace),
            _ => Glide::jump(key_hz),
        };
        self.started = Some(Started { struck_key: (start != Start::Tied).then_some(press.key) });
    }

    /// A voice's routes are worked out after it has started, so one that was silent glides as the last to start did.
    fn pace_for(&self, index: usize) -> Pace {
        let has_own = self.settings.own >> index & 1 == 1;
        self.last_routed_pace.filter(|_| !has_own).unwrap_or(self.settings.of(index).pace)
    }

    fn start(&mut self, index: usize, press: KeyPress, start: Start, position: usize) {
        self.notes_started += 1;
        self.sounding |= 1 << index;
        self.voices[index].note = SoundingNote { order: self.notes_started, ..self.note_for(press) };
        self.voices[index].is_ending = false;
        if start == Start::Silent {
            self.fresh |= 1 << index;
        }
        if start != Start::Tied {
            self.restarted |= 1 << index;
            self.voices[index].age_frames = -(position as f64);
            self.voices[index].drift = [(); 3].map(|()| self.random.bipolar());
        }
        self.refresh(index);

        let (voice, settings) = (&mut self.voices[index], self.settings.of(index));
        if start == Start::Silent {
            voice.start_fresh(position, settings);
            self.bank.start_noise(index, &mut self.random);
            self.bank.clear_filters(index);
            return;
        }
        voice.advance_envelopes_to(position, &self.constants, settings);
        match start {
            Start::MonoRestart if voice.amp.lagged() < FAINT_LEVEL => self.bank.clear_filters(index),
            Start::MonoRestart | Start::Stolen => self.bank.slow_cutoff(index),
            _ => {}
        }
        for (envelope, adsr) in [(&mut voice.amp, &settings.amp), (&mut voice.filter, &settings.filter)] {
            match start {
                Start::MonoRestart => envelope.restart(adsr),
                Start::Stolen | Start::LegatoRestart => envelope.attack(adsr),
                Start::Silent | Start::Tied => {}
            }
        }
    }
}
