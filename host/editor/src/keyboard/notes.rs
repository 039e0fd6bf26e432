//! The notes that the window plays, all on the first channel.

use moondust_engine::Event;
use moondust_instance::Instance;

pub fn press(instance: &Instance, key: u8, velocity: f32) {
    instance.send(Event::NoteOn { channel: 0, key, velocity });
}

pub fn lift(instance: &Instance, key: u8) {
    instance.send(Event::NoteOff { channel: 0, key });
}
