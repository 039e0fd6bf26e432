//! Counts a thread's heap calls. A Rust allocator would not see into a loaded library, so on Linux `system` replaces C's.

use std::cell::Cell;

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

pub fn count_call() {
    CALLS.set(CALLS.get() + 1);
}
