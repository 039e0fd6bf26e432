//! The atomics that the audio thread shares with the rest.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize};
use std::time::{Duration, Instant, SystemTime};

use moondust_engine::menus::{Menu, RouteSource};
use moondust_engine::{Param, Patch, Store, Transport};

use super::controllers::Controllers;
use crate::chores::{Chore, ChoreRequests};

/// An instance that was asked for audio this recently counts as running.
const RUNNING_WITHIN: Duration = Duration::from_secs(1);

/// A moment that the audio thread notes and others read.
pub(crate) struct AtomicInstant {
    origin: Instant,
    /// Zero means never.
    micros: AtomicU64,
}

impl AtomicInstant {
    pub fn never() -> Self {
        Self { origin: Instant::now(), micros: AtomicU64::new(0) }
    }

    pub fn set(&self, now: Instant) {
        self.micros.store(now.saturating_duration_since(self.origin).as_micros() as u64 + 1, Relaxed);
    }

    pub fn age(&self, now: Instant) -> Option<Duration> {
        let micros = self.micros.load(Relaxed).checked_sub(1)?;
        Some(now.saturating_duration_since(self.origin + Duration::from_micros(micros)))
    }
}

pub(crate) struct AudioLink {
    pub store: Store,
    pub controllers: Controllers,
    pub chores: ChoreRequests,
    pub always_mpe: AtomicBool,
    /// A flag and not a queued event, so that it gets through when the queue is full.
    pub panic: AtomicBool,
    pub ran: AtomicInstant,
    pub played: AtomicInstant,
    pub voices: AtomicUsize,
    held_keys: [AtomicU64; 2],
    source_bits: [AtomicU32; RouteSource::ALL.len()],
    tempo_bits: AtomicU64,
}

impl AudioLink {
    pub fn new(patch: &Patch) -> Self {
        Self {
            store: Store::new(patch),
            controllers: Controllers::default(),
            chores: ChoreRequests::default(),
            always_mpe: AtomicBool::new(false),
            panic: AtomicBool::new(false),
            ran: AtomicInstant::never(),
            played: AtomicInstant::never(),
            voices: AtomicUsize::new(0),
            held_keys: Default::default(),
            source_bits: std::array::from_fn(|_| AtomicU32::new(0)),
            tempo_bits: AtomicU64::new(Transport::default().tempo_bpm.to_bits()),
        }
    }

    pub fn automate(&self, param: Param, value: f32) {
        if value.is_finite() && param.snap(value) != self.store.get(param) {
            self.store.automate(param, value);
            self.chores.request(Chore::CatchUp);
        }
    }

    /// Moves the parameter that this controller is bound to, and says whether there is one.
    pub fn take_controller(&self, number: u8, value: u8) -> bool {
        if self.controllers.bind_if_learning(number) {
            self.chores.request(Chore::RememberControllers);
        }
        let Some(param) = self.controllers.target(number) else { return false };
        let value = param.snap(param.from_knob(f32::from(value.min(127)) / 127.0));
        if value != self.store.get(param) {
            self.controllers.note_move(param);
            self.automate(param, value);
        }
        true
    }

    pub fn is_running(&self) -> bool {
        self.ran.age(Instant::now()).is_some_and(|age| age < RUNNING_WITHIN)
    }

    pub fn last_played(&self) -> Option<SystemTime> {
        SystemTime::now().checked_sub(self.played.age(Instant::now())?)
    }

    pub fn tempo_bpm(&self) -> f64 {
        f64::from_bits(self.tempo_bits.load(Relaxed))
    }

    pub fn set_tempo(&self, tempo_bpm: f64) {
        if tempo_bpm.is_finite() && tempo_bpm > 0.0 {
            self.tempo_bits.store(tempo_bpm.to_bits(), Relaxed);
        }
    }

    pub fn source_values(&self) -> Vec<f32> {
        self.source_bits.iter().map(|bits| f32::from_bits(bits.load(Relaxed))).collect()
    }

    pub fn set_source_values(&self, value_of: impl Fn(RouteSource) -> f32) {
        self.source_bits
            .iter()
            .zip(RouteSource::ALL)
            .for_each(|(bits, &source)| bits.store(value_of(source).to_bits(), Relaxed));
    }

    pub fn held_keys(&self) -> u128 {
        u128::from(self.held_keys[0].load(Relaxed)) | u128::from(self.held_keys[1].load(Relaxed)) << 64
    }

    pub fn set_held_keys(&self, keys: u128) {
        self.held_keys[0].store(keys as u64, Relaxed);
        self.held_keys[1].store((keys >> 64) as u64, Relaxed);
    }
}
