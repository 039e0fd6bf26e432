//! What a voice is playing, and how it is being played.

use super::held_keys::KeyPress;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Hold {
    Key,
    Pedal,
    #[default]
    Released,
}

#[derive(Clone, Copy, Default)]
pub struct SoundingNote {
    pub channel: u8,
    pub key: u8,
    pub id: Option<i32>,
    pub key_hz: f64,
    pub velocity: f32,
    pub hold: Hold,
    /// The sostenuto pedal caught it.
    pub is_latched: bool,
    /// Higher is more recent.
    pub order: u64,
    /// Its own channel's wheel, from -1 to 1. It counts in MPE, where a tail keeps it when the channel is reused.
    pub bend: f32,
    pub tuning_semitones: f32,
    pub pressure: f32,
    pub slide: f32,
    pub gain: f32,
    pub pan: f32,
}

impl SoundingNote {
    pub fn is_meant_by(&self, press: &KeyPress) -> bool {
        press.is_meant_by(&KeyPress { channel: self.channel, key: self.key, velocity: self.velocity, id: self.id })
    }
}
