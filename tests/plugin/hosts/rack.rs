//! A host with its audio running, driven from the test's thread.

use super::{AudioThread, Host, HostEvent, Input, Playhead};
use moondust_engine::{Param, Patch};
use moondust_test_rig::{Client, json, wait_until};
use std::collections::HashMap;

pub const RATE_HZ: f32 = 48_000.0;
const BLOCK_FRAMES: usize = 256;

pub struct Rack<H: Host> {
    pub host: H,
    pub player: Option<H::AudioThread>,
    pub song: Playhead,
    /// What the plugin said of its last block.
    pub is_silent: bool,
    rate_hz: f32,
    ids: HashMap<String, u32>,
}

impl<H: Host> Rack<H> {
    pub fn new() -> Self {
        let mut rack = Self::inactive();
        rack.activate(RATE_HZ, BLOCK_FRAMES as u32);
        rack
    }

    pub fn inactive() -> Self {
        let mut host = H::load();
        host.idle();
        let ids = host.params().into_iter().map(|info| (info.name, info.id)).collect();
        let song = Playhead { tempo_bpm: 120.0, position_beats: 0.0, playing: false };
        Self { host, player: None, song, is_silent: true, rate_hz: RATE_HZ, ids }
    }

    /// Running, with these values set by the host before the first sound.
    pub fn with(values: &[(Param, f32)]) -> Self {
        let mut rack = Self::new();
        rack.block(0, &values.iter().map(|&(param, value)| (0, rack.set(param, value))).collect::<Vec<_>>());
        rack.activate(RATE_HZ, BLOCK_FRAMES as u32);
        rack
    }

    /// One sine wave, with the filter open.
    pub fn sine(values: &[(Param, f32)]) -> Self {
        let shape = Patch::default().parse(Param::Osc1Waveform, "Sine").unwrap().value;
        let sine = [(Param::Osc1Waveform, shape), (Param::Osc2Level, 0.0), (Param::EnvSustain, 1.0)];
        Self::with(&[&sine, values].concat())
    }

    pub fn activate(&mut self, rate_hz: f32, max_frames: u32) {
        self.deactivate();
        self.player = Some(self.host.activate(rate_hz.into(), max_frames));
        self.rate_hz = rate_hz;
    }

    pub fn deactivate(&mut self) {
        if let Some(player) = self.player.take() {
            self.host.deactivate(player);
        }
    }

    pub fn id(&self, param: Param) -> u32 {
        self.ids[param.name()]
    }

    /// The input by which a host sets a stored value.
    pub fn set(&self, param: Param, value: f32) -> Input {
        Input::Knob(self.id(param), param.to_knob(value).into())
    }

    /// The stored value that the host reads.
    pub fn value(&mut self, param: Param) -> f32 {
        param.from_knob(self.host.knob(self.id(param)) as f32)
    }

    /// One call's left channel.
    pub fn block(&mut self, frames: usize, inputs: &[(u32, Input)]) -> Vec<f32> {
        // Hosts hand over dirty buffers.
        let (mut left, mut right) = (vec![f32::NAN; frames], vec![f32::NAN; frames]);
        self.is_silent =
            self.player.as_mut().expect("an active plugin").process([&mut left, &mut right], inputs, self.song);
        assert!(left.iter().chain(&right).all(|sample| sample.is_finite()), "the block was not filled with sound");
        if self.song.playing {
            self.song.position_beats += frames as f64 / f64::from(self.rate_hz) * self.song.tempo_bpm / 60.0;
        }
        left
    }

    /// Sends `inputs` at once, and plays on for `seconds`.
    pub fn play(&mut self, inputs: &[Input], seconds: f32) -> Vec<f32> {
        let mut audio = self.block(BLOCK_FRAMES, &inputs.iter().map(|&input| (0, input)).collect::<Vec<_>>());
        while (audio.len() as f32) < seconds * self.rate_hz {
            audio.extend(self.block(BLOCK_FRAMES, &[]));
        }
        audio
    }

    /// Runs the host until the project is dirty and `gestures` have ended, and gives all that it heard.
    pub fn hear(&mut self, gestures: usize) -> Vec<(u32, HostEvent)> {
        let mut heard = Vec::new();
        wait_until("the host to hear of an edit", || {
            self.host.idle();
            if self.player.is_some() {
                self.block(BLOCK_FRAMES, &[]);
            }
            heard.extend(self.host.take_heard());
            self.host.is_dirty() && heard.iter().filter(|(_, heard)| *heard == HostEvent::End).count() >= gestures
        });
        heard
    }

    /// Has the assistant set the cutoff, and waits for the host to hear of it.
    pub fn edit_cutoff(&mut self, assistant: &mut Client, cutoff_hz: f32) -> Vec<(u32, HostEvent)> {
        assistant.ok("adjust_current_sound", json!({"changes": {"filterCutoff": cutoff_hz}, "confirm": true}));
        self.hear(1)
    }
}

impl<H: Host> Drop for Rack<H> {
    fn drop(&mut self) {
        self.deactivate();
    }
}
