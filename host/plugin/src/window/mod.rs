//! The plugin's window.

mod app;
mod embedded;
#[cfg(windows)]
mod key_hook;
#[cfg(target_os = "linux")]
mod key_relay;
mod opener;

pub(crate) use embedded::{EmbeddedWindow, size};
pub(crate) use opener::WindowOpener;

/// baseview asks its view for a display link, which would crash the host before macOS 14. Without a window of ours, a
/// host shows its own list of the parameters.
pub(crate) fn can_open() -> bool {
    #[cfg(target_os = "macos")]
    return objc2_foundation::NSProcessInfo::processInfo().operatingSystemVersion().majorVersion >= 14;
    #[cfg(not(target_os = "macos"))]
    true
}
