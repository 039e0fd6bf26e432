//! Two plugin hosts behind one trait, and a rack that plays through either.

// Loading a library and calling into it is unsafe by nature.
#![allow(unsafe_code)]

mod clap;
mod heap;
mod rack;
#[cfg(target_os = "linux")]
mod screen;
#[cfg_attr(windows, path = "system/windows.rs")]
#[cfg_attr(not(windows), path = "system/linux.rs")]
mod system;
mod vst3;

pub use clap::Clap;
pub use rack::{RATE_HZ, Rack};
#[cfg(target_os = "linux")]
pub use screen::Screen;
pub use system::resources;
pub use vst3::Vst3;

use moondust_test_rig::Home;
use std::path::PathBuf;

pub const HOST_NAME: &str = "Test Host";
pub const TRACK_NAME: &str = "Lead & Pad ü";

/// What a host sends with a block.
#[derive(Clone, Copy, Debug)]
pub enum Input {
    /// A note on channel 0 whose id is 1000 more than its key.
    On(u8),
    Off(u8),
    /// A note on channel 0 with an id of the host's choice, or with none.
    OnWithId(u8, Option<u32>),
    OffWithId(u8, Option<u32>),
    /// The same, starting this many cents off its key. Only VST3 has it.
    OnDetuned(u8, Option<u32>, f32),
    /// A note's key, and an expression's type and value as VST3 has them.
    Expression(u8, u32, f64),
    Midi([u8; 3]),
    /// Note expressions, addressed by the note's id alone.
    Tuning {
        key: u8,
        semitones: f64,
    },
    Brightness {
        key: u8,
        amount: f64,
    },
    /// A parameter's id and its knob's position.
    Knob(u32, f64),
    /// The same as the end of a straight line, which only VST3 has.
    LineTo(u32, f64),
}

/// What a host hears about a parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HostEvent {
    Begin,
    Knob(f64),
    End,
}

pub struct ParamInfo {
    pub id: u32,
    pub name: String,
    pub group: String,
    pub is_automatable: bool,
}

#[derive(Clone, Copy)]
pub struct Playhead {
    pub tempo_bpm: f64,
    pub position_beats: f64,
    pub playing: bool,
}

/// A host's main thread, with one instance loaded.
pub trait Host: Sized {
    type AudioThread: AudioThread;
    const FORMAT: &str;

    fn load() -> Self;
    fn activate(&mut self, rate_hz: f64, max_frames: u32) -> Self::AudioThread;
    fn deactivate(&mut self, player: Self::AudioThread);
    /// One turn of the host's event loop.
    fn idle(&mut self);
    /// The parameters that a user sees.
    fn params(&mut self) -> Vec<ParamInfo>;
    fn knob(&mut self, id: u32) -> f64;
    fn text(&mut self, id: u32, knob: f64) -> String;
    fn parse(&mut self, id: u32, text: &str) -> Option<f64>;
    fn save(&mut self) -> Vec<u8>;
    fn restore(&mut self, state: &[u8]) -> bool;
    /// Everything reported since the last call.
    fn take_heard(&mut self) -> Vec<(u32, HostEvent)>;
    fn is_dirty(&self) -> bool;
    /// Opens the editor in an X11 window, and gives the size that the plugin then asks for.
    fn open_window(&mut self, parent: u32, scale: f64) -> [u32; 2];
    /// Drags the window's edge, and gives the size that the plugin allowed.
    fn resize_window(&mut self, size: [u32; 2]) -> [u32; 2];
    /// The size that the plugin last asked for of its own accord.
    fn requested_size(&self) -> Option<[u32; 2]>;
    fn close_window(&mut self);
}

/// A host's audio thread.
pub trait AudioThread: Send + 'static {
    /// Fills both channels, and says whether the plugin declared itself silent.
    fn process(&mut self, output: [&mut [f32]; 2], inputs: &[(u32, Input)], song: Playhead) -> bool;
    fn tail_frames(&mut self) -> u32;
    /// Stops and restarts the audio calls, as around a sleep.
    fn pause(&mut self);
}

/// A bundle under `$MOONDUST_BUNDLES`, or else the library that cargo built for this test.
fn library(in_bundles: &str) -> PathBuf {
    match std::env::var_os("MOONDUST_BUNDLES") {
        Some(bundles) => PathBuf::from(bundles).join(in_bundles),
        None => std::env::current_exe().unwrap().with_file_name(libloading::library_filename("moondust_plugin")),
    }
}

/// Runs the calling test in a process of its own, with a scratch home in its environment.
pub fn isolated(test: impl FnOnce(&Home)) {
    moondust_test_rig::in_own_process(|| {
        let home = Home::new();
        set_environment("MOONDUST_HOME", home.path());
        test(&home);
    });
}

/// Only within [`isolated`], before a plugin is loaded.
pub fn set_environment(name: &str, value: impl AsRef<std::ffi::OsStr>) {
    // SAFETY: the process runs one test, and no other thread is reading the environment yet.
    unsafe { std::env::set_var(name, value) };
}
