//! Notes from the computer's keys: the home row is the white keys, and Z and X change the octave.

use std::ops::RangeInclusive;

use egui::{Event, Key, Key::*, Ui};
use moondust_instance::Instance;

use super::notes;

/// By position, so they lie alike in every layout.
const NOTES: [Key; 17] = [A, W, S, E, D, F, T, G, Y, H, U, J, K, O, L, P, Semicolon];
const VELOCITY: f32 = 0.8;

pub struct Typing {
    lowest: u8,
    /// The note that each key began, which an octave change must not alter.
    down: Vec<(Key, u8)>,
}

impl Default for Typing {
    fn default() -> Self {
        Self { lowest: 48, down: Vec::new() }
    }
}

impl Typing {
    pub fn range(&self) -> RangeInclusive<u8> {
        self.lowest..=self.lowest + NOTES.len() as u8 - 1
    }

    pub fn play(&mut self, ui: &Ui, instance: &Instance) {
        // A key that comes up in another window is never reported.
        if ui.text_edit_focused() || ui.input(|input| input.events.contains(&Event::WindowFocused(false))) {
            return self.lift_all(instance);
        }
        for event in ui.input(|input| input.events.clone()) {
            let Event::Key { key, physical_key, pressed, repeat: false, modifiers } = event else { continue };
            let key = physical_key.unwrap_or(key);
            self.down.extract_if(.., |(down, _)| *down == key).for_each(|(_, note)| notes::lift(instance, note));
            if pressed && !modifiers.command && !modifiers.alt {
                self.press(instance, key);
            }
        }
    }

    pub fn lift_all(&mut self, instance: &Instance) {
        self.down.drain(..).for_each(|(_, note)| notes::lift(instance, note));
    }

    fn press(&mut self, instance: &Instance, key: Key) {
        match (key, NOTES.iter().position(|&note| note == key)) {
            (Z, _) => self.lowest = (self.lowest - 12).max(24),
            (X, _) => self.lowest = (self.lowest + 12).min(96),
            (_, Some(semitones)) => {
                let note = self.lowest + semitones as u8;
                notes::press(instance, note, VELOCITY);
                self.down.push((key, note));
            }
            _ => {}
        }
    }
}
