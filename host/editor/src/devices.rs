//! What the app tells the editor about its sound card and MIDI inputs.

use std::sync::{Arc, Mutex};

/// Shared with the worker, which watches their status.
pub(crate) type SharedDevices = Arc<Mutex<Box<dyn Devices>>>;

/// The app's audio and MIDI devices. A plugin has none, as its host owns them.
pub trait Devices: Send {
    /// Called for every frame and several times a second, so it must be quick.
    fn status(&self) -> DeviceStatus;
    /// Called when the settings page opens and when the user asks to look again.
    fn choices(&mut self) -> DeviceChoices;
    /// Applies and remembers a choice. The error is shown as it is.
    fn choose(&mut self, choice: DeviceChoice) -> Result<(), String>;
}

#[derive(Clone, Debug, PartialEq)]
pub struct DeviceStatus {
    /// What is playing, such as "Speakers, 48 kHz, 256 frames", or in plain words why nothing is.
    pub audio: Result<String, String>,
    /// The chosen output; `None` is the system's default.
    pub output: Option<String>,
    /// The chosen buffer size; `None` leaves it to the device.
    pub buffer_frames: Option<u32>,
    /// Every MIDI input, and whether it is listened to.
    pub midi_inputs: Vec<(String, bool)>,
}

#[derive(Clone, Debug, Default)]
pub struct DeviceChoices {
    pub outputs: Vec<String>,
    pub buffer_frames: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DeviceChoice {
    Output(Option<String>),
    BufferFrames(Option<u32>),
    MidiInput { name: String, listen: bool },
}
