//! What a host does differently on Windows.

use std::os::windows::io::{FromRawHandle, OwnedHandle, RawHandle};
use std::ptr::null_mut;

use libloading::Library;
use windows_sys::Win32::System::Threading::{GetCurrentProcess, GetProcessHandleCount};
use windows_sys::Win32::UI::WindowsAndMessaging::{DispatchMessageW, MSG, PM_REMOVE, PeekMessageW};

/// The same id as elsewhere, in the byte order of a GUID.
pub const VST3_CLASS: &[u8; 16] = b"nooMudtsSynthVST";

pub fn vst3_path() -> String {
    format!("Moondust.vst3/Contents/{}-win/Moondust.vst3", std::env::consts::ARCH)
}

pub fn enter_vst3(library: &Library) -> bool {
    // SAFETY: the library is our own plugin, whose entry point has this type.
    unsafe { library.get::<extern "system" fn() -> bool>(b"InitDll").unwrap()() }
}

/// A plugin reaches the host's main thread by posting a message to it.
pub fn dispatch_messages() {
    let mut message = MSG::default();
    // SAFETY: the message outlives both calls.
    unsafe {
        while PeekMessageW(&mut message, null_mut(), 0, 0, PM_REMOVE) != 0 {
            DispatchMessageW(&message);
        }
    }
}

/// This process's threads and open handles. Wine counts no handles.
pub fn resources() -> [usize; 2] {
    const OF_THREADS: u32 = 4;
    /// Its own size comes first, and the thread's process fourth.
    type ThreadEntry = [u32; 7];
    unsafe extern "system" {
        fn CreateToolhelp32Snapshot(kinds: u32, process: u32) -> RawHandle;
        fn Thread32First(snapshot: RawHandle, entry: &mut ThreadEntry) -> i32;
        fn Thread32Next(snapshot: RawHandle, entry: &mut ThreadEntry) -> i32;
    }
    let (mut entry, mut threads, mut handles) = ([size_of::<ThreadEntry>() as u32; 7], 0, 0);
    // SAFETY: the declarations match kernel32's, and the snapshot is ours to close.
    unsafe {
        GetProcessHandleCount(GetCurrentProcess(), &mut handles);
        let snapshot = CreateToolhelp32Snapshot(OF_THREADS, 0);
        let _closed_on_drop = OwnedHandle::from_raw_handle(snapshot);
        let mut has_entry = Thread32First(snapshot, &mut entry);
        while has_entry != 0 {
            threads += usize::from(entry[3] == std::process::id());
            has_entry = Thread32Next(snapshot, &mut entry);
        }
    }
    assert!(threads > 0, "the threads could not be counted");
    [threads, handles as usize]
}
