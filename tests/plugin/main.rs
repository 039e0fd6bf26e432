//! The built plugin, loaded as a DAW loads it: the CLAP in clack-host, and the VST3 in a small host of our own.
//!
//! Each test runs on both formats, in a process of its own. Heap calls are counted, and windows opened, on Linux only.

#![cfg(any(windows, all(target_os = "linux", target_env = "gnu")))]
#![cfg_attr(windows, allow(dead_code))]

/// Makes a test for each format out of each generic function.
macro_rules! in_both_formats {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use crate::hosts::{Clap, Vst3, isolated};

            #[test]
            fn clap() {
                isolated(super::$test::<Clap>);
            }

            #[test]
            fn vst3() {
                isolated(super::$test::<Vst3>);
            }
        }
    )*};
}

mod edits;
mod hosts;
mod instrument;
mod lifecycle;
mod playing;
mod state;
#[cfg(target_os = "linux")]
mod window;
