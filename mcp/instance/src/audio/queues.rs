//! The queues that carry notes, auditions and the tuning to the audio side.

use std::sync::Arc;
use std::time::Instant;

use moondust_engine::{Event, Tuning};
use ringbuf::traits::{Producer, Split};
use ringbuf::{HeapCons, HeapProd, HeapRb};

use super::audition::{Cues, LiveAudition};
use super::tap::{Tap, TapWriter};

const EVENT_QUEUE_LENGTH: usize = 2_048;
const AUDITION_QUEUE_LENGTH: usize = 16;

/// The audio side's ends.
pub(crate) struct AudioEnds {
    pub(super) events: HeapCons<(Instant, Event)>,
    pub(super) auditions: HeapCons<Arc<Cues>>,
    pub(super) tuning: triple_buffer::Output<Tuning>,
    pub(super) tap: TapWriter,
}

struct ControlEnds {
    events: HeapProd<(Instant, Event)>,
    auditions: HeapProd<Arc<Cues>>,
    tuning: triple_buffer::Input<Tuning>,
    tap: Tap,
}

/// The way to the latest audio side, if there is one.
#[derive(Default)]
pub(crate) struct AudioQueues {
    ends: Option<ControlEnds>,
    /// For the next audio side to start with.
    tuning: Tuning,
    /// Auditions that an audio side may still hold, kept so that it is never the one to free them.
    lent: Vec<Arc<Cues>>,
}

impl AudioQueues {
    /// Makes new queues, for a new audio side.
    pub fn connect(&mut self, rate_hz: f32) -> AudioEnds {
        let (events, events_out) = HeapRb::new(EVENT_QUEUE_LENGTH).split();
        let (auditions, auditions_out) = HeapRb::new(AUDITION_QUEUE_LENGTH).split();
        let (tap_writer, tap) = Tap::new(rate_hz);
        let (tuning, tuning_out) = triple_buffer::triple_buffer(&self.tuning);
        self.ends = Some(ControlEnds { events, auditions, tuning, tap });
        AudioEnds { events: events_out, auditions: auditions_out, tuning: tuning_out, tap: tap_writer }
    }

    /// False if the queue was full.
    pub fn send(&mut self, event: Event) -> bool {
        self.ends.as_mut().is_none_or(|ends| ends.events.try_push((Instant::now(), event)).is_ok())
    }

    /// `None` if there is no audio side, or it has stopped taking them.
    pub fn send_audition(&mut self, audition: &LiveAudition) -> Option<Arc<Cues>> {
        let ends = self.ends.as_mut()?;
        let cues = Arc::new(Cues::new(audition, ends.tap.rate_hz()));
        self.lent.retain(|earlier| Arc::strong_count(earlier) > 1);
        self.lent.push(cues.clone());
        ends.auditions.try_push(cues.clone()).ok()?;
        Some(cues)
    }

    /// The latest always arrives, however long the audio side sleeps.
    pub fn send_tuning(&mut self, tuning: Tuning) {
        self.tuning = tuning;
        if let Some(ends) = &mut self.ends {
            ends.tuning.write(tuning);
        }
    }

    pub fn tap(&self) -> Option<Tap> {
        self.ends.as_ref().map(|ends| ends.tap.clone())
    }
}
