//! Ending on Ctrl-C without leaving a partial file.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

/// A step that is waiting for another process's lock is given up after this long.
const LONGEST_STEP: Duration = Duration::from_secs(3);

static STEP: Mutex<()> = Mutex::new(());

/// Runs a short step that writes presets or songs, which Ctrl-C then waits for.
pub fn uninterrupted<T>(step: impl FnOnce() -> T) -> T {
    let _step = STEP.lock().unwrap_or_else(PoisonError::into_inner);
    step()
}

#[cfg(unix)]
pub fn clean_up_when_interrupted() -> Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]).context("cannot catch Ctrl-C")?;
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            clean_up();
            // A shell stops a loop or a script only if the command died of the signal.
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    Ok(())
}

#[cfg(not(unix))]
pub fn clean_up_when_interrupted() -> Result<()> {
    let end = || {
        clean_up();
        std::process::exit(130)
    };
    ctrlc::set_handler(end).context("cannot catch Ctrl-C")
}

fn clean_up() {
    let deadline = Instant::now() + LONGEST_STEP;
    // The lock is kept, so that no other step starts.
    while STEP.try_lock().map(std::mem::forget).is_err() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(5));
    }
    moondust_listen::discard_unfinished_files();
}
