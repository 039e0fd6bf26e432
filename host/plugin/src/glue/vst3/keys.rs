//! A key as a VST3 host delivers it to a view, in egui's terms.

use egui::{Key, Modifiers};
use vst3::Steinberg::KeyModifier_::{kAlternateKey, kCommandKey, kShiftKey};
use vst3::Steinberg::VirtualKeyCodes_::*;
use vst3::Steinberg::{KeyModifier, VirtualKeyCodes, char16, int16};

/// The key if egui has a name for it, what it types, and the modifiers. A host gives a character, a code or both.
pub(super) fn translate(character: char16, code: int16, modifiers: int16) -> (Option<Key>, Option<char>, Modifiers) {
    let has = |modifier: KeyModifier| modifiers as KeyModifier & modifier != 0;
    let (command, is_mac) = (has(kCommandKey), cfg!(target_os = "macos"));
    let (alt, shift) = (has(kAlternateKey), has(kShiftKey));
    let modifiers = Modifiers { alt, shift, command, ctrl: command && !is_mac, mac_cmd: command && is_mac };
    let code = code as VirtualKeyCodes;
    let typed = match code {
        KEY_SPACE => Some(' '),
        KEY_NUMPAD0..=KEY_NUMPAD9 => Some(char::from(b'0' + (code - KEY_NUMPAD0) as u8)),
        KEY_MULTIPLY => Some('*'),
        KEY_ADD => Some('+'),
        KEY_SUBTRACT => Some('-'),
        KEY_DECIMAL => Some('.'),
        KEY_DIVIDE => Some('/'),
        _ => char::from_u32(character.into()).filter(|_| character != 0),
    };
    // Some hosts give a letter in lower case whether or not Shift is down.
    let typed = typed.and_then(|typed| if shift { typed.to_uppercase().next() } else { Some(typed) });
    let key = match code {
        KEY_BACK => Some(Key::Backspace),
        KEY_TAB => Some(Key::Tab),
        KEY_RETURN | KEY_ENTER => Some(Key::Enter),
        KEY_ESCAPE => Some(Key::Escape),
        KEY_END => Some(Key::End),
        KEY_HOME => Some(Key::Home),
        KEY_LEFT => Some(Key::ArrowLeft),
        KEY_UP => Some(Key::ArrowUp),
        KEY_RIGHT => Some(Key::ArrowRight),
        KEY_DOWN => Some(Key::ArrowDown),
        KEY_PAGEUP => Some(Key::PageUp),
        KEY_PAGEDOWN => Some(Key::PageDown),
        KEY_DELETE => Some(Key::Delete),
        _ => typed.and_then(|typed| Key::from_name(typed.encode_utf8(&mut [0; 4]))),
    };
    (key, typed, modifiers)
}
