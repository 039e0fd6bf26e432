//! The seam between what makes sound and the sound card, which only the app knows how to open.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use crate::threads::OwnedThread;

/// Something that a device pulls audio from.
pub trait AudioSource: Send {
    /// Overwrites a block of any length, on the audio thread.
    fn render(&mut self, left: &mut [f32], right: &mut [f32]);
}

/// Makes a source for a sample rate in Hz. It is called again, off the audio thread, whenever the rate changes.
pub type MakeSource = Box<dyn FnMut(f32) -> Box<dyn AudioSource> + Send>;

/// A way to reach the speakers.
pub trait AudioOutput: Send + Sync {
    /// Starts pulling from a source, which has been made by the time that this returns. It cannot fail: with no device
    /// the source runs on a silent clock, and the status says why.
    fn open(&self, make_source: MakeSource) -> Box<dyn Playback>;
}

/// An open output. Dropping it closes the device.
pub trait Playback: Send + Sync {
    fn status(&self) -> OutputStatus;
}

#[derive(Clone, Debug, PartialEq)]
pub struct OutputStatus {
    /// The name of the device that is playing, or why nothing can be heard.
    pub device: Result<String, String>,
    pub rate_hz: f32,
}

/// An output that keeps time and plays nothing.
pub struct SilentOutput;

impl SilentOutput {
    pub const RATE_HZ: f32 = 48_000.0;
    const BLOCK_FRAMES: usize = 512;
    /// After a longer stall, such as the computer sleeping, the lost time is skipped and not made up.
    const CATCH_UP: Duration = Duration::from_millis(500);

    /// Pulls from `source` in real time on a thread of its own, at any rate, until the result is dropped.
    pub fn run(mut source: Box<dyn AudioSource>, rate_hz: f32) -> Box<dyn Playback> {
        let (stop, stopped) = channel::<()>();
        let keep_time = move || {
            let period = Duration::from_secs_f64(Self::BLOCK_FRAMES as f64 / f64::from(rate_hz));
            let (mut left, mut right) = ([0.0; Self::BLOCK_FRAMES], [0.0; Self::BLOCK_FRAMES]);
            let mut due = Instant::now();
            while stopped.recv_timeout(due.saturating_duration_since(Instant::now())) == Err(RecvTimeoutError::Timeout)
            {
                source.render(&mut left, &mut right);
                due = if due.elapsed() > Self::CATCH_UP { Instant::now() } else { due + period };
            }
        };
        Box::new(SilentClock { thread: OwnedThread::spawn("moondust-clock", keep_time, move || drop(stop)), rate_hz })
    }
}

impl AudioOutput for SilentOutput {
    fn open(&self, mut make_source: MakeSource) -> Box<dyn Playback> {
        Self::run(make_source(Self::RATE_HZ), Self::RATE_HZ)
    }
}

struct SilentClock {
    thread: std::io::Result<OwnedThread>,
    rate_hz: f32,
}

impl Playback for SilentClock {
    fn status(&self) -> OutputStatus {
        let cause = match &self.thread {
            Ok(_) => "there is no audio device".into(),
            Err(error) => format!("could not start an audio thread: {error}"),
        };
        OutputStatus { device: Err(cause), rate_hz: self.rate_hz }
    }
}
