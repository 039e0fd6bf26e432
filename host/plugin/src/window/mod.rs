//! The plugin's window.

mod app;
mod embedded;
#[cfg(target_os = "linux")]
mod key_relay;
mod opener;

pub(crate) use embedded::{EmbeddedWindow, size};
pub(crate) use opener::WindowOpener;
