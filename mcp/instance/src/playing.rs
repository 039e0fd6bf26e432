//! What other threads send to the audio side, and what they read back from it.

use std::sync::atomic::Ordering::{Relaxed, Release};
use std::time::{Duration, Instant};

use moondust_engine::{Event, RATE_RANGE_HZ};

use crate::audio::{AudioSide, LiveAudition, Meters, Tap};
use crate::error::{Result, refused};
use crate::instance::Instance;
use crate::notices::Notice;
use crate::threads::lock;

/// How long a host gets to wake a sleeping plugin.
const WAKE_WITHIN: Duration = Duration::from_secs(2);

impl Instance {
    /// Makes the audio thread's half, for this sample rate. An earlier one gets no more notes, and should be dropped.
    pub fn audio_side(&self, rate_hz: f32) -> AudioSide {
        let rate_hz = rate_hz.max(*RATE_RANGE_HZ.start()).min(*RATE_RANGE_HZ.end());
        AudioSide::new(self.0.link.clone(), self.0.queues.clone(), rate_hz)
    }

    /// Plays an event from the editor or a MIDI device, at the start of the next block.
    pub fn send(&self, event: Event) {
        if !lock(&self.0.queues).send(event) {
            // The lost event may have been a note's end.
            self.0.link.panic.store(true, Release);
        }
        self.wake();
    }

    /// Silences every note, tail and audition at once.
    pub fn panic(&self) {
        self.0.link.panic.store(true, Release);
        self.wake();
    }

    /// Starts an audition in place of any other, and returns once it has begun. One with no notes just stops the last.
    pub fn play(&self, audition: &LiveAudition) -> Result<()> {
        audition.check()?;
        let not_running = || {
            refused("the host is not running this instance, so nothing was played; enable its track or start playback")
        };
        let cues = lock(&self.0.queues).send_audition(audition).ok_or_else(not_running)?;
        self.wake();
        let deadline = Instant::now() + WAKE_WITHIN;
        while !cues.has_begun() && Instant::now() < deadline && !self.0.link.chores.is_stopped() {
            std::thread::sleep(Duration::from_millis(2));
        }
        if cues.withdraw() { Err(not_running()) } else { Ok(()) }
    }

    /// The latest output, once there is an audio side. Ask again for each look, as a new audio side brings a new tap.
    pub fn tap(&self) -> Option<Tap> {
        lock(&self.0.queues).tap()
    }

    pub fn meters(&self) -> Meters {
        self.tap().map(|tap| tap.meters()).unwrap_or_default()
    }

    /// One bit for each MIDI note that is down.
    pub fn held_keys(&self) -> u128 {
        self.0.link.held_keys()
    }

    pub fn sounding_voices(&self) -> usize {
        self.0.link.voices.load(Relaxed)
    }

    /// Each modulation source's value in the newest voice, in the order of `RouteSource::ALL`. Empty if none sounds.
    pub fn source_values(&self) -> Vec<f32> {
        if self.sounding_voices() == 0 { Vec::new() } else { self.0.link.source_values() }
    }

    fn wake(&self) {
        self.tell(Notice::Wake);
    }
}
