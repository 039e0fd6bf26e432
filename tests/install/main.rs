//! Installing, checking and serving over HTTP, with the real binary, and the guards on what was promised.

mod doctor;
mod http;
mod plugins;
mod promises;
#[cfg(target_os = "linux")]
mod sandboxes;
mod setup;
mod user;
