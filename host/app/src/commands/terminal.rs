//! Printing, and progress on the terminal.

use std::cell::OnceCell;
use std::io::Write;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

/// `println!` for text that may hold names and notes, whose control characters a terminal would obey.
macro_rules! print_line {
    ($($text:tt)*) => { $crate::commands::terminal::write_line(std::io::stdout(), &format!($($text)*)) };
}

/// The same for `eprintln!`.
macro_rules! print_error_line {
    ($($text:tt)*) => { $crate::commands::terminal::write_line(std::io::stderr(), &format!($($text)*)) };
}

pub(crate) use {print_error_line, print_line};

pub fn write_line(mut stream: impl Write, text: &str) {
    // The reader of a pipe may have gone, which is no reason to panic.
    _ = writeln!(stream, "{}", moondust_actions::text::printable(text));
}

/// Work that is over sooner than this shows no bar.
const SHOW_BAR_AFTER: Duration = Duration::from_millis(200);
const STEPS: f64 = 1000.0;

/// A bar on stderr, if that is a terminal. It clears itself when dropped.
pub struct DelayedProgressBar {
    label: &'static str,
    started: Instant,
    bar: OnceCell<ProgressBar>,
}

pub fn progress_bar(label: &'static str) -> DelayedProgressBar {
    DelayedProgressBar { label, started: Instant::now(), bar: OnceCell::new() }
}

impl DelayedProgressBar {
    /// `share` runs from 0 to 1.
    pub fn show(&self, share: f64) {
        if self.started.elapsed() < SHOW_BAR_AFTER {
            return;
        }
        let bar = self.bar.get_or_init(|| {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3} %, {eta} left");
            let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
            ProgressBar::new(STEPS as u64).with_style(style).with_message(self.label)
        });
        bar.set_position((share.min(1.0) * STEPS) as u64);
    }
}

impl Drop for DelayedProgressBar {
    fn drop(&mut self) {
        if let Some(bar) = self.bar.get() {
            bar.finish_and_clear();
        }
    }
}
