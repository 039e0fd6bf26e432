//! What a host does differently on Linux.

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

use libloading::Library;

use super::heap::{calls_in, count_call};

pub const VST3_CLASS: &[u8; 16] = b"MoondustSynthVST";

pub fn vst3_path() -> String {
    format!("Moondust.vst3/Contents/{}-linux/Moondust.so", std::env::consts::ARCH)
}

pub fn enter_vst3(library: &Library) -> bool {
    // SAFETY: the library is our own plugin, whose entry point has this type.
    unsafe { library.get::<extern "C" fn(*mut c_void) -> bool>(b"ModuleEntry").unwrap()(null_mut()) }
}

/// There is no loop of the system's: each host runs its own timers.
pub fn dispatch_messages() {}

/// This process's threads and open files.
pub fn resources() -> [usize; 2] {
    ["/proc/self/task", "/proc/self/fd"].map(|folder| std::fs::read_dir(folder).unwrap().count())
}

macro_rules! counted {
    ($($name:ident = $real:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $type),*) -> $result {
            unsafe extern "C" {
                fn $real($($argument: $type),*) -> $result;
            }
            count_call();
            // SAFETY: the arguments go unchanged to glibc's own function of the same contract.
            unsafe { $real($($argument),*) }
        }
    )*};
}

counted! {
    malloc = __libc_malloc(size: usize) -> *mut c_void;
    calloc = __libc_calloc(count: usize, size: usize) -> *mut c_void;
    realloc = __libc_realloc(block: *mut c_void, size: usize) -> *mut c_void;
    memalign = __libc_memalign(alignment: usize, size: usize) -> *mut c_void;
    free = __libc_free(block: *mut c_void) -> ();
}

#[unsafe(no_mangle)]
unsafe extern "C" fn posix_memalign(block: *mut *mut c_void, alignment: usize, size: usize) -> c_int {
    const OUT_OF_MEMORY: c_int = 12;
    // SAFETY: C's callers give room for one pointer.
    unsafe {
        *block = memalign(alignment, size);
        if (*block).is_null() { OUT_OF_MEMORY } else { 0 }
    }
}

#[test]
fn the_count_sees_into_the_plugin() {
    use super::Host;
    super::isolated(|_| {
        let mut host = super::Clap::load();
        // The host makes one buffer, and the plugin a string for each parameter.
        assert!(calls_in(|| host.save()).1 > 200);
    });
}
