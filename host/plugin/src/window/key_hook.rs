//! Hands a Windows host the keys that the editor does not use, so that the space bar still starts the song.
//!
//! baseview takes every key that is meant for its window out of the thread's queue, with a message hook. Ours is
//! installed later, so it runs first, and readdresses unused keys to the host's window.

#![allow(unsafe_code)]

use crate::key_sharing::KeySharing;
use egui::Key;
use moondust_instance::threads::contain;
use std::cell::RefCell;
use std::ptr::null_mut;
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::System::Threading::GetCurrentThreadId;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::*;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CallNextHookEx, GetParent, HC_ACTION, HHOOK, MSG, PM_REMOVE, SetWindowsHookExW, UnhookWindowsHookEx, WH_GETMESSAGE,
    WM_KEYDOWN, WM_KEYUP, WM_SYSKEYDOWN, WM_SYSKEYUP,
};

thread_local! {
    static WINDOWS: RefCell<Vec<HookedWindow>> = const { RefCell::new(Vec::new()) };
}

struct HookedWindow {
    handle: isize,
    keys: KeySharing,
    /// By virtual key: its press went to the editor, and so must its release.
    is_editors: [bool; 256],
}

/// UI thread. Keys are passed on until it is dropped.
pub(crate) struct KeyHook {
    hook: isize,
    window: isize,
}

impl KeyHook {
    pub fn new(window: isize, keys: KeySharing) -> Self {
        WINDOWS.with_borrow_mut(|all| all.push(HookedWindow { handle: window, keys, is_editors: [false; 256] }));
        // SAFETY: the procedure has a hook's signature, and stays mapped, as the library is pinned.
        let hook = unsafe { SetWindowsHookExW(WH_GETMESSAGE, Some(on_message), null_mut(), GetCurrentThreadId()) };
        Self { hook: hook as isize, window }
    }
}

impl Drop for KeyHook {
    fn drop(&mut self) {
        // SAFETY: it is the handle that we were given. A null one only makes the call fail.
        unsafe { UnhookWindowsHookEx(self.hook as HHOOK) };
        _ = WINDOWS.try_with(|all| all.borrow_mut().retain(|window| window.handle != self.window));
    }
}

unsafe extern "system" fn on_message(code: i32, removal: WPARAM, message: LPARAM) -> LRESULT {
    if code == HC_ACTION as i32 && removal & PM_REMOVE as usize != 0 {
        // SAFETY: for this code, the last argument points to a message that the hook may change.
        let message = unsafe { &mut *(message as *mut MSG) };
        if contain(|| is_for_the_host(message)) == Some(true) {
            // SAFETY: the call only looks the handle up.
            let parent: HWND = unsafe { GetParent(message.hwnd) };
            message.hwnd = if parent.is_null() { message.hwnd } else { parent };
        }
    }
    // SAFETY: the arguments go on as they came.
    unsafe { CallNextHookEx(null_mut(), code, removal, message) }
}

fn is_for_the_host(message: &MSG) -> bool {
    let is_press = matches!(message.message, WM_KEYDOWN | WM_SYSKEYDOWN);
    let code = message.wParam as u8;
    // The editor follows the modifiers, and hosts read their state from the system.
    let is_modifier = matches!(code.into(), VK_SHIFT | VK_CONTROL | VK_MENU);
    if is_modifier || !is_press && !matches!(message.message, WM_KEYUP | WM_SYSKEYUP) {
        return false;
    }
    WINDOWS.with_borrow_mut(|all| {
        let Some(window) = all.iter_mut().find(|window| window.handle == message.hwnd as isize) else { return false };
        if is_press {
            window.is_editors[usize::from(code)] = window.keys.wants(key_of(code));
        }
        !window.is_editors[usize::from(code)]
    })
}

fn key_of(code: u8) -> Option<Key> {
    Some(match code.into() {
        VK_A..=VK_Z => Key::from_name(char::from(code).encode_utf8(&mut [0; 4]))?,
        VK_BACK => Key::Backspace,
        VK_TAB => Key::Tab,
        VK_RETURN => Key::Enter,
        VK_ESCAPE => Key::Escape,
        VK_HOME => Key::Home,
        VK_END => Key::End,
        VK_LEFT => Key::ArrowLeft,
        VK_UP => Key::ArrowUp,
        VK_RIGHT => Key::ArrowRight,
        VK_DOWN => Key::ArrowDown,
        VK_PRIOR => Key::PageUp,
        VK_NEXT => Key::PageDown,
        VK_DELETE => Key::Delete,
        _ => return None,
    })
}
