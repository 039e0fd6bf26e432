//! The console that Windows opens for any command that is started from Explorer.
#![allow(unsafe_code)]

use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};

/// Closes the console if it was made for this process alone. A terminal that the user typed in is kept.
pub fn close_if_ours() {
    let mut processes = [0; 2];
    // SAFETY: the count is the buffer's length. Rust's stdout and stderr discard what they get once the console is gone.
    unsafe {
        if GetConsoleProcessList(processes.as_mut_ptr(), processes.len() as u32) == 1 {
            FreeConsole();
        }
    }
}
