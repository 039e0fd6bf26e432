//! Counts a thread's heap calls. A Rust allocator would not see into a loaded library, so this replaces C's.

use std::cell::Cell;
use std::ffi::{c_int, c_void};

thread_local! {
    static CALLS: Cell<usize> = const { Cell::new(0) };
    static IS_WARM: Cell<bool> = const { Cell::new(false) };
}

/// How often `job` allocated or freed.
pub fn calls_in<R>(job: impl FnOnce() -> R) -> (R, usize) {
    let before = CALLS.get();
    (job(), CALLS.get() - before)
}

/// Judges one audio call. On a thread's first call into a library, the C runtime makes room for its thread-local data.
pub fn forbid(calls: usize) {
    let allowed = if IS_WARM.replace(true) { 0 } else { 2 };
    assert!(calls <= allowed, "the audio thread used the heap {calls} times");
}

macro_rules! counted {
    ($($name:ident = $real:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $type),*) -> $result {
            unsafe extern "C" {
                fn $real($($argument: $type),*) -> $result;
            }
            CALLS.set(CALLS.get() + 1);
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
