//! One live synth: its store, undo stack and MCP thread.
//!
//! - [`Instance`] is the control side, shared by the editor, the host and assistants. [`Instance::start`] gives it a
//!   socket and hot reload.
//! - [`AudioSide`] is the audio thread's half. Only atomics and wait-free queues lie between the two.
//! - [`Directory`] finds running instances, and a [`Connection`] calls one, in this process or another.
//! - [`AudioOutput`] is how a program without a host reaches the speakers.

mod audio;
mod by_id;
mod candidates;
mod chores;
mod client;
mod compat;
mod control_state;
mod editing;
mod error;
mod followed_file;
mod following;
mod gesture;
mod instance;
mod journal;
mod learning;
mod loading;
mod newer_state;
mod notices;
mod output;
mod playing;
mod scale_text;
mod setup;
mod side_effects;
mod socket;
mod state;
mod status;
mod step;
mod stored_change;
mod storing;
/// Shared with Moondust's other crates, and no part of the public interface.
#[doc(hidden)]
pub mod threads;
mod trial;
mod trying;
mod tuning;
mod undoing;
mod worker;

pub use audio::{AudioSide, AuditionNote, LiveAudition, Meters, Tap, TapWriter};
pub use candidates::{Candidate, Candidates};
pub use client::{Connection, Directory, Found};
pub use compat::*;
pub use error::Error;
pub use gesture::Gesture;
pub use instance::Instance;
pub use journal::{Journal, JournalEntry};
pub use notices::{Notice, Subscription};
pub use output::{AudioOutput, AudioSource, MakeSource, OutputStatus, Playback, SilentOutput};
pub use setup::{Setup, SongWriter};
pub use status::{LiveSound, LoadedPreset, MacroNames, Options, PresetSource, Role, Status};
pub use step::{Action, Applied, Author, Change, Changes, Edit, Saving, Step};
pub use worker::InstanceThreads;
