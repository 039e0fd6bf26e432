//! What the end-to-end tests share: a scratch home, an MCP client of the real binary, and measurements that owe
//! nothing to the product's own.
//!
//! Everything here panics on failure, with a message that names the cause.

mod alone;
mod audio;
mod client;
mod home;
mod programs;
mod text;
mod wait;

pub use alone::in_own_process;
pub use audio::{Wav, centroid_hz, peak, rms_db, strongest_hz};
pub use client::{Answer, Client, Pending};
pub use home::{Home, Run, binary};
pub use programs::has_programs;
pub use serde_json::{Value, json};
pub use text::assert_says;
pub use wait::{PATIENCE, wait_for, wait_until};
