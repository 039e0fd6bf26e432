//! An event's way into the engine: past the pairing of note-offs and the arpeggiator, to the voices.

use super::Engine;
use crate::arpeggiator::Played;
use crate::dsp::declick::Declick;
use crate::event::controller;
use crate::voices::held_keys::KeyPress;
use crate::{Event, Param};

impl Engine {
    /// Takes effect on the next frame.
    pub fn handle(&mut self, event: Event) {
        self.handle_named(event, None);
    }

    /// For an event of the note that a host calls `id`. Notes of one key then overlap, and each ends by its own id.
    pub fn handle_with_id(&mut self, event: Event, id: i32) {
        self.handle_named(event, Some(id));
    }

    fn handle_named(&mut self, event: Event, id: Option<i32>) {
        self.wake();
        let Some(event) = event.checked() else { return };
        let (patch, was_quiet) = (&self.controls.patch, self.is_quiet());
        match event {
            Event::NoteOn { channel, key, velocity } => {
                let press = KeyPress { channel, key, velocity, id };
                let is_down_already = self.arpeggiator.down.all().iter().any(|held| held.is_meant_by(&press));
                self.restrikes.note_on(press, is_down_already, self.frame, self.rate_hz);
                self.arpeggiator.press(press, patch);
                if !self.arpeggiator.is_on {
                    self.send(event, id);
                }
            }
            Event::NoteOff { channel, key } => {
                let press = KeyPress { channel, key, velocity: 0.0, id };
                if self.restrikes.note_off(&press, self.frame, self.rate_hz) {
                    self.lift_key(press);
                }
            }
            Event::Choke { channel, key } => {
                self.arpeggiator.lift(|held| held.is_meant_by(&KeyPress { channel, key, velocity: 0.0, id }), patch);
                self.send(event, id);
            }
            Event::Controller { channel, number, value } => self.controller(channel, number, value),
            Event::Panic => self.panic(),
            Event::ReleaseAll => {
                self.stop_arpeggiator();
                self.send(event, id);
            }
            _ => self.send(event, id),
        }
        self.follow_channel_volumes(was_quiet);
    }

    fn send(&mut self, event: Event, id: Option<i32>) {
        self.voices.handle(event, id, &self.controls.patch, self.position());
    }

    pub(super) fn lift_key(&mut self, press: KeyPress) {
        self.arpeggiator.lift(|held| held.is_meant_by(&press), &self.controls.patch);
        if !self.arpeggiator.is_on {
            self.send(Event::NoteOff { channel: press.channel, key: press.key }, press.id);
        }
    }

    fn controller(&mut self, channel: u8, number: u8, value: u8) {
        let (patch, reached) = (&self.controls.patch, self.voices.channels.reached_by(channel));
        match number {
            controller::WHEEL => self.lfos.wheel = f32::from(value) / 127.0,
            controller::SUSTAIN => {
                self.arpeggiator.set_pedal(value >= 64, patch);
                // The pedal then holds the pattern's keys, and not each of its notes.
                if self.arpeggiator.is_on && value >= 64 {
                    return;
                }
            }
            controller::RESET_CONTROLLERS => {
                self.lfos.wheel = 0.0;
                self.arpeggiator.set_pedal(false, patch);
            }
            controller::ALL_SOUND_OFF | controller::ALL_NOTES_OFF.. => {
                self.arpeggiator.stop(|other| reached >> other & 1 == 1, patch);
            }
            _ => {}
        }
        self.send(Event::Controller { channel, number, value }, None);
        // The effects' tails belong to all channels that have played into them, so they go with the last of those.
        if number == controller::ALL_SOUND_OFF && self.voices.channels.heard & reached != 0 {
            self.voices.channels.heard &= !reached;
            if self.voices.channels.heard == 0 {
                self.cut_sound();
            } else {
                self.voices.refresh_all();
            }
        }
    }

    pub(super) fn panic(&mut self) {
        self.stop_arpeggiator();
        self.send(Event::ReleaseAll, None);
        self.cut_sound();
    }

    fn cut_sound(&mut self) {
        self.voices.silence_all();
        self.chain.sleep();
        self.declicks.iter_mut().for_each(Declick::cut);
    }

    fn stop_arpeggiator(&mut self) {
        self.arpeggiator.set_pedal(false, &self.controls.patch);
        self.arpeggiator.stop(|_| true, &self.controls.patch);
    }

    fn follow_channel_volumes(&mut self, jump: bool) {
        if let Some(gain) = self.voices.channels.common_gain().filter(|&it| it != self.volume.wanted_controller_gain) {
            self.volume.wanted_controller_gain = gain;
            if jump {
                self.volume.configure(&self.controls, true);
            }
        }
    }

    /// The keys that are down pass between the voices and the arpeggiator.
    pub(super) fn follow_arpeggiator_switches(&mut self) {
        let (patch, position) = (&self.controls.patch, self.position());
        let is_on = patch.is_on(Param::ArpEnabled);
        self.arpeggiator.drop_unheld(patch);
        if is_on != self.arpeggiator.is_on {
            self.voices.handle(Event::ReleaseAll, None, patch, position);
            self.arpeggiator.switch(is_on, patch);
            for &KeyPress { channel, key, velocity, id } in self.arpeggiator.down.all().iter().filter(|_| !is_on) {
                self.voices.handle(Event::NoteOn { channel, key, velocity }, id, patch, position);
            }
        }
    }

    /// Plays the arpeggiator's notes of this frame, and gives the number of frames that may pass before the next call.
    #[inline(always)]
    pub(super) fn run_arpeggiator(&mut self) -> usize {
        if !self.arpeggiator.is_on {
            return usize::MAX;
        }
        let (was_quiet, position) = (self.is_quiet(), self.position());
        let frames = self.arpeggiator.run(&self.controls, &self.song, self.frame, |played| {
            let event = match played {
                Played::On(KeyPress { channel, key, velocity, .. }) => Event::NoteOn { channel, key, velocity },
                Played::Off(KeyPress { channel, key, .. }) => Event::NoteOff { channel, key },
            };
            self.voices.handle(event, None, &self.controls.patch, position);
        });
        self.follow_channel_volumes(was_quiet);
        frames.try_into().unwrap_or(usize::MAX)
    }
}
