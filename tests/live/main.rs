//! Running instances, reached from a real `moondust mcp`: the standalone app, and many plugins at once.

mod app;
mod crowds;
#[cfg(target_os = "linux")]
mod devices;
#[cfg(target_os = "linux")]
mod jack;
mod process;
mod saving;
#[cfg(target_os = "linux")]
mod window;
