//! Our own entry points around nice-plug's wrappers.
//!
//! nice-plug can change a parameter only while its editor is open, and keeps a copy of every value. So these layers
//! stand between it and the host, and take over parameter values, state and the tail. Buses, buffers, notes,
//! transport and the parameters' descriptions stay with nice-plug. As it never sees a parameter change, it posts
//! nothing from the audio thread, and its shared worker has no task left to trip over when an instance is removed.
//!
//! Throughout, pointers from the host are taken to be null or valid as the CLAP and VST3 specifications require.

#![allow(unsafe_code)]

mod clap;
mod vst3;

use crate::params::Descriptors;
use nice_plug::prelude::{ParamPtr, Params};

// SAFETY: the descriptors lie in a vector that never changes, so the pointers are good for as long as `self` is.
unsafe impl Params for Descriptors {
    fn param_map(&self) -> Vec<(String, ParamPtr, String)> {
        self.listing()
    }
}

/// Far above any real state, and low enough to refuse an endless stream quickly.
const MAX_STATE_BYTES: usize = 16 << 20;

/// Reads a host's stream to its end. `read` gives the number of bytes that it filled, or `None` on an error.
fn read_state(mut read: impl FnMut(&mut [u8]) -> Option<usize>) -> Option<Vec<u8>> {
    let (mut state, mut chunk) = (Vec::new(), [0; 4096]);
    while state.len() <= MAX_STATE_BYTES {
        match read(&mut chunk)? {
            0 => return Some(state),
            length => state.extend_from_slice(chunk.get(..length)?),
        }
    }
    tracing::error!("the saved state is over {MAX_STATE_BYTES} bytes, so it is not Moondust's");
    None
}

/// Writes to a host's stream, which may take a few bytes at a time.
fn write_state(mut state: &[u8], mut write: impl FnMut(&[u8]) -> Option<usize>) -> Option<()> {
    while !state.is_empty() {
        state = state.get(write(state).filter(|&length| length > 0)?..)?;
    }
    Some(())
}

/// Called when a host loads the library.
fn enter_library() {
    nice_plug::wrapper::setup_logger::<crate::plugin::Moondust>();
    #[cfg(windows)]
    pin_library();
}

/// Our threads are joined, but those of the crates we use may still be ending when the host unloads us, so the code
/// has to stay mapped. On Linux build.rs sees to that, and macOS never unloads a library with thread-local data.
#[cfg(windows)]
fn pin_library() {
    use windows_sys::Win32::System::LibraryLoader::{
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_PIN, GetModuleHandleExW,
    };
    let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN;
    // SAFETY: with FROM_ADDRESS the name is any address in the module, and is not read.
    unsafe { GetModuleHandleExW(flags, pin_library as *const u16, &mut std::ptr::null_mut()) };
}

/// `moondust doctor` looks for this in the library's bytes, to learn its version without loading it.
#[unsafe(no_mangle)]
static MOONDUST_VERSION_STAMP: &str = concat!("<moondust-plugin ", env!("CARGO_PKG_VERSION"), ">");
