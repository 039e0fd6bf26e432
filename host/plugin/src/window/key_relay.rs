//! Hands the host the keys that the editor does not use, so that the space bar still starts the song.
//!
//! baseview does this on macOS. On X11 it drops them, so we listen on a connection of our own.

use egui_baseview::baseview::WindowContext;
use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use std::error::Error;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt, EventMask, KeyPressEvent, Window};
use x11rb::rust_connection::RustConnection;

pub(super) struct KeyRelay {
    connection: RustConnection,
    window: Window,
}

impl KeyRelay {
    pub fn new(window: &WindowContext) -> Option<Self> {
        let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else { return None };
        let window = handle.window.try_into().ok()?;
        let (connection, _) = x11rb::connect(None).ok()?;
        let keys = ChangeWindowAttributesAux::new().event_mask(EventMask::KEY_PRESS | EventMask::KEY_RELEASE);
        connection.change_window_attributes(window, &keys).ok()?.check().ok()?;
        Some(Self { connection, window })
    }

    /// Every key also causes a repaint, so calling this for each frame misses none. `None` keeps all keys.
    pub fn pass_on(&self, wanted: Option<&[egui::Key]>) {
        if let Err(error) = self.try_pass_on(wanted) {
            tracing::warn!("a key did not reach the host: {error}");
        }
    }

    fn try_pass_on(&self, wanted: Option<&[egui::Key]>) -> Result<(), Box<dyn Error>> {
        // The reply comes after every key that the window has seen.
        let parent = self.connection.query_tree(self.window)?.reply()?.parent;
        while let Some(event) = self.connection.poll_for_event()? {
            let (event, mask) = match event {
                Event::KeyPress(event) => (event, EventMask::KEY_PRESS),
                Event::KeyRelease(event) => (event, EventMask::KEY_RELEASE),
                _ => continue,
            };
            let symbols = self.connection.get_keyboard_mapping(event.detail, 1)?.reply()?.keysyms;
            let key = symbols.first().and_then(|&symbol| key_of(symbol));
            let is_unused = wanted.is_some_and(|wanted| key.is_none_or(|key| !wanted.contains(&key)));
            // Releases always go, or a key pressed before a text field took over would stay down in the host.
            if is_unused || mask == EventMask::KEY_RELEASE {
                self.connection.send_event(true, parent, mask, KeyPressEvent { event: parent, ..event })?;
            }
        }
        Ok(self.connection.flush()?)
    }
}

fn key_of(keysym: u32) -> Option<egui::Key> {
    use egui::Key;
    Some(match keysym {
        0x20..=0x7e => Key::from_name(char::from_u32(keysym)?.encode_utf8(&mut [0; 4]))?,
        0xff08 => Key::Backspace,
        0xff09 => Key::Tab,
        0xff0d | 0xff8d => Key::Enter,
        0xff1b => Key::Escape,
        0xff50 => Key::Home,
        0xff51 => Key::ArrowLeft,
        0xff52 => Key::ArrowUp,
        0xff53 => Key::ArrowRight,
        0xff54 => Key::ArrowDown,
        0xff55 => Key::PageUp,
        0xff56 => Key::PageDown,
        0xff57 => Key::End,
        0xffff => Key::Delete,
        _ => return None,
    })
}
