//! The window, for the plugin and the app: one [`Editor`] in plain egui.
//!
//! It keeps no copy of the sound. Every frame reads the instance, and every edit goes back through it, so the
//! musician, the host and an assistant share one undo stack.

mod browser;
mod canvas;
mod compare;
mod controls;
mod devices;
mod editor;
mod favourites;
mod feed;
mod file_picker;
mod foot;
mod header;
mod keyboard;
mod layout;
mod macros;
mod memory;
mod modulation;
mod monitor;
mod morph_slider;
mod notices;
mod pages;
mod pictures;
mod scaling;
mod shortcuts;
mod sources;
#[cfg(test)]
mod tests;
mod theme;
mod typed_value;
mod values;
mod widgets;
mod wishes;
mod worker;

pub use devices::{DeviceChoice, DeviceChoices, DeviceStatus, Devices};
pub use editor::Editor;
pub use memory::window_size;
pub use scaling::MIN_SIZE;
