//! Keeps a source playing: on the chosen device, else on the default one, else on a silent clock.

use std::collections::BTreeSet;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use moondust_instance::threads::lock;
use moondust_instance::{AudioSource, MakeSource, OutputStatus, Playback, SilentOutput};

use super::outputs::{self, NamedOutput};
use super::settings::DeviceSettings;
use super::stream::{Stream, StreamFormat};
use super::watch::{Watch, Watched};

/// A device that takes no audio for this long has gone without saying so.
const STALLED_AFTER: Duration = Duration::from_secs(5);

/// An open output that outlives its device.
pub struct Speakers(Watch<OutputSwitcher>, Arc<Mutex<OutputStatus>>);

impl Speakers {
    pub fn open(choice: DeviceSettings, make_source: MakeSource) -> Self {
        let status = OutputStatus { device: Err("could not start an audio thread".into()), rate_hz: 0.0 };
        let status = Arc::new(Mutex::new(status));
        let shared = status.clone();
        let switcher = move || OutputSwitcher {
            choice,
            sources: SourceLender::new(make_source),
            destination: Destination::None,
            unplayable: BTreeSet::new(),
            status: shared,
        };
        Self(Watch::start("moondust-output", switcher), status)
    }

    /// Returns once the choice has been tried.
    pub fn choose(&self, choice: DeviceSettings) {
        self.0.send(choice);
    }
}

impl Playback for Speakers {
    fn status(&self) -> OutputStatus {
        lock(&self.1).clone()
    }
}

enum Destination {
    None,
    Clock { _running: Box<dyn Playback> },
    Device { stream: Stream, name: String, blocks: usize, progressed: Instant },
}

struct OutputSwitcher {
    choice: DeviceSettings,
    destination: Destination,
    sources: SourceLender,
    /// Outputs that would not start. Each try interrupts a stand-in, so it waits until they are plugged in again.
    unplayable: BTreeSet<String>,
    status: Arc<Mutex<OutputStatus>>,
}

impl Watched for OutputSwitcher {
    type Choice = DeviceSettings;

    fn choose(&mut self, choice: DeviceSettings) {
        (self.choice, self.destination) = (choice, Destination::None);
    }

    fn check(&mut self) {
        if let Destination::Device { stream, name, blocks, progressed } = &mut self.destination {
            let taken = stream.blocks();
            if let Some(taken) = taken.filter(|taken| taken != blocks) {
                (*blocks, *progressed) = (taken, Instant::now());
            }
            if taken.is_none() || progressed.elapsed() > STALLED_AFTER {
                self.destination = Destination::None;
            } else if outputs::is_wanted(name, self.choice.output.as_deref()) {
                return;
            }
        }
        if let Err(cause) = self.connect() {
            if matches!(self.destination, Destination::None) {
                let rate_hz = self.sources.rate_hz;
                self.destination =
                    Destination::Clock { _running: SilentOutput::run(self.sources.lend(rate_hz), rate_hz) };
            }
            *lock(&self.status) = OutputStatus { device: Err(cause), rate_hz: self.sources.rate_hz };
        }
    }
}

impl OutputSwitcher {
    /// Moves to the best output that opens, unless that is the one playing.
    fn connect(&mut self) -> Result<(), String> {
        let mut first_failure = None;
        let mut candidates = outputs::candidates(self.choice.output.as_deref())?;
        self.unplayable.retain(|name| candidates.iter().any(|output| output.name == *name));
        if matches!(self.destination, Destination::Device { .. }) {
            candidates.retain(|output| !self.unplayable.contains(&output.name));
        }
        for output in candidates {
            if matches!(&self.destination, Destination::Device { name, .. } if *name == output.name) {
                return Ok(());
            }
            match self.open(&output) {
                Ok(()) => return Ok(()),
                Err(cause) => _ = first_failure.get_or_insert(format!(" that opens ({}: {cause})", output.name)),
            }
        }
        self.destination = match std::mem::replace(&mut self.destination, Destination::None) {
            clock @ Destination::Clock { .. } => clock,
            _ => Destination::None,
        };
        Err(format!("there is no audio device{}", first_failure.unwrap_or_default()))
    }

    fn open(&mut self, output: &NamedOutput) -> Result<(), String> {
        let mut failure = String::new();
        for format in StreamFormat::of(&output.device, self.choice.buffer_frames)? {
            // Whatever has the source must let go of it first.
            self.destination = Destination::None;
            match Stream::open(&output.device, format, self.sources.lend(format.rate_hz())) {
                Ok(stream) => {
                    let device = Ok(describe(&output.name, format.rate_hz(), stream.buffer_frames()));
                    *lock(&self.status) = OutputStatus { device, rate_hz: format.rate_hz() };
                    let name = output.name.clone();
                    self.unplayable.remove(&name);
                    self.destination = Destination::Device { stream, name, blocks: 0, progressed: Instant::now() };
                    return Ok(());
                }
                Err(cause) => failure = cause,
            }
        }
        self.unplayable.insert(output.name.clone());
        Err(failure)
    }
}

fn describe(name: &str, rate_hz: f32, buffer_frames: Option<u32>) -> String {
    let buffer = buffer_frames.map(|frames| format!(", {frames} frames")).unwrap_or_default();
    format!("{name}, {} kHz{buffer}", rate_hz / 1_000.0)
}

/// Lends one source to device after device, so that held notes and a song's place survive the move.
struct SourceLender {
    make: MakeSource,
    rate_hz: f32,
    returned: Option<Receiver<Box<dyn AudioSource>>>,
}

impl SourceLender {
    fn new(make: MakeSource) -> Self {
        Self { make, rate_hz: SilentOutput::RATE_HZ, returned: None }
    }

    fn lend(&mut self, rate_hz: f32) -> Box<dyn AudioSource> {
        let returned =
            self.returned.take().and_then(|returned| returned.try_recv().ok()).filter(|_| rate_hz == self.rate_hz);
        self.rate_hz = rate_hz;
        // A channel for each loan, so that a source which comes back late is not taken for the present one.
        let (lender, returns) = mpsc::channel();
        self.returned = Some(returns);
        let source = returned.unwrap_or_else(|| (self.make)(rate_hz));
        Box::new(Loan { source: Some(source), lender })
    }
}

struct Loan {
    source: Option<Box<dyn AudioSource>>,
    lender: Sender<Box<dyn AudioSource>>,
}

impl AudioSource for Loan {
    fn render(&mut self, left: &mut [f32], right: &mut [f32]) {
        if let Some(source) = &mut self.source {
            source.render(left, right);
        }
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        if let Some(source) = self.source.take() {
            let _ = self.lender.send(source);
        }
    }
}
