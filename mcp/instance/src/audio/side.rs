//! The audio thread's half of an instance.

use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use moondust_engine::{Engine, Event, Param, Patch, StoreReader, Transport};
use ringbuf::traits::{Consumer, Observer};

use super::audition::{AuditionPlayer, Cues};
use super::link::AudioLink;
use super::queues::{AudioEnds, AudioQueues};
use crate::chores::Chore;
use crate::output::AudioSource;
use crate::threads::lock;

/// Notes that waited this long for a host to resume would come as a surprise, so they are dropped.
const STALE_AFTER: Duration = Duration::from_secs(3);

/// Makes an instance's sound. Its methods never allocate, free, lock or wait; make and drop it on another thread.
pub struct AudioSide {
    /// Keeps alive the auditions lent to this side.
    _lender: Arc<Mutex<AudioQueues>>,
    link: Arc<AudioLink>,
    engine: Engine,
    reader: StoreReader,
    queues: AudioEnds,
    player: AuditionPlayer,
    /// Values that are heard in place of the store's.
    overrides: Box<[Option<f32>; Param::COUNT]>,
    always_mpe: bool,
    host_keeps_time: bool,
    sounding: bool,
}

impl AudioSide {
    pub(crate) fn new(link: Arc<AudioLink>, lender: Arc<Mutex<AudioQueues>>, rate_hz: f32) -> Self {
        let mut queues = lock(&lender).connect(rate_hz);
        let reader = StoreReader::new(&link.store);
        let mut engine = Engine::new(rate_hz, reader.patch());
        engine.set_tuning(queues.tuning.read());
        Self {
            engine,
            _lender: lender,
            link,
            reader,
            queues,
            player: AuditionPlayer::default(),
            overrides: Box::new([None; Param::COUNT]),
            always_mpe: false,
            host_keeps_time: false,
            sounding: false,
        }
    }

    /// Overwrites a block of any length. Each event takes effect at its frame of the block; they must be in order.
    pub fn process(&mut self, left: &mut [f32], right: &mut [f32], events: impl IntoIterator<Item = (usize, Event)>) {
        self.process_with_ids(left, right, events.into_iter().map(|(frame, event)| (frame, event, None)));
    }

    /// The same, where an event may have the id of its note. That tells apart notes of one channel and key.
    pub fn process_with_ids(
        &mut self,
        left: &mut [f32],
        right: &mut [f32],
        events: impl IntoIterator<Item = (usize, Event, Option<i32>)>,
    ) {
        let now = Instant::now();
        let frames = left.len().min(right.len());
        self.follow_store();
        self.take_queued(now);
        let (mut done, mut heard) = (0, false);
        for (frame, event, note_id) in events {
            let until = frame.clamp(done, frames);
            heard |= self.render(&mut left[done..until], &mut right[done..until]);
            done = until;
            self.handle(event, note_id, now);
        }
        heard |= self.render(&mut left[done..frames], &mut right[done..frames]);

        if heard {
            self.queues.tap.write_at(now, left, right);
        } else {
            self.queues.tap.write_silence_at(now, frames);
        }
        self.publish(now, heard);
    }

    /// The host's tempo and position at the start of the next block.
    pub fn set_transport(&mut self, transport: Transport) {
        self.host_keeps_time = true;
        self.link.set_tempo(transport.tempo_bpm);
        self.engine.set_transport(transport);
    }

    /// A move made by the host, heard from the next block. Split a block to place one exactly.
    pub fn automate(&mut self, param: Param, value: f32) {
        self.link.automate(param, value);
    }

    /// For a song's automation. The values that `choose` sets are heard until the next call, but are never stored.
    pub fn override_values<R>(&mut self, choose: impl FnOnce(&mut dyn FnMut(Param, f32)) -> R) -> R {
        let mut overrides = [None; Param::COUNT];
        let result = choose(&mut |param, value| overrides[param.index()] = Some(value));
        if overrides != *self.overrides {
            *self.overrides = overrides;
            self.reader.refresh(&self.link.store);
            self.send_patch();
        }
        result
    }

    /// As [`Engine::set_seed`].
    pub fn set_seed(&mut self, seed: u32) {
        self.engine.set_seed(seed);
    }

    /// Forgets every note and tail, and jumps to the live values without gliding.
    pub fn reset(&mut self) {
        self.player.stop(&mut self.engine);
        self.reader.refresh(&self.link.store);
        self.engine.reset(self.reader.patch());
        self.engine.set_always_mpe(self.always_mpe);
    }

    /// Nothing sounds and nothing is waiting to, so a host may put the plugin to sleep.
    pub fn is_idle(&self) -> bool {
        let nothing_queued = self.queues.events.is_empty() && self.queues.auditions.is_empty();
        self.engine.is_silent() && !self.player.is_playing() && nothing_queued
    }

    /// The values that the last block was made with.
    pub fn patch(&self) -> &Patch {
        self.reader.patch()
    }

    pub fn rate_hz(&self) -> f32 {
        self.engine.rate_hz()
    }

    fn send_patch(&mut self) {
        let overrides = Param::ALL.into_iter().zip(*self.overrides).filter_map(|(param, value)| Some((param, value?)));
        let mut patch = self.reader.patch().clone();
        overrides.for_each(|(param, value)| patch.set(param, value));
        self.engine.set_patch(&patch);
    }

    fn follow_store(&mut self) {
        if self.reader.refresh(&self.link.store).is_some() {
            self.send_patch();
        }
        if self.queues.tuning.updated() {
            self.engine.set_tuning(self.queues.tuning.read());
        }
        let always_mpe = self.link.always_mpe.load(Relaxed);
        if always_mpe != self.always_mpe {
            self.always_mpe = always_mpe;
            self.engine.set_always_mpe(always_mpe);
        }
    }

    fn take_queued(&mut self, now: Instant) {
        if self.player.is_playing() && self.link.ran.age(now).is_some_and(|away| away > STALE_AFTER) {
            self.player.stop(&mut self.engine);
        }
        // Only what is there now: a sender that kept pace could otherwise hold the audio thread here.
        for _ in 0..self.queues.events.occupied_len() {
            let Some((sent, event)) = self.queues.events.try_pop() else { break };
            if !matches!(event, Event::NoteOn { .. }) || now.saturating_duration_since(sent) < STALE_AFTER {
                self.handle(event, None, now);
            }
        }
        if self.link.panic.load(Relaxed) && self.link.panic.swap(false, Acquire) {
            self.handle(Event::Panic, None, now);
        }
        while let Some(cues) = self.queues.auditions.try_pop() {
            if cues.begin() {
                self.start_audition(cues);
            }
        }
    }

    fn start_audition(&mut self, cues: Arc<Cues>) {
        if !self.host_keeps_time {
            self.link.set_tempo(cues.tempo_bpm);
            self.engine.set_transport(Transport { tempo_bpm: cues.tempo_bpm, position_beats: 0.0, playing: true });
        }
        self.player.start(cues, &mut self.engine);
    }

    fn handle(&mut self, event: Event, note_id: Option<i32>, now: Instant) {
        match event {
            Event::Controller { number, value, .. } if self.link.take_controller(number, value) => {
                return self.follow_store();
            }
            Event::NoteOn { .. } => self.link.played.set(now),
            Event::Panic => self.player.stop(&mut self.engine),
            _ => {}
        }
        match note_id {
            Some(id) => self.engine.handle_with_id(event, id),
            None => self.engine.handle(event),
        }
    }

    /// Says whether there may have been sound.
    fn render(&mut self, left: &mut [f32], right: &mut [f32]) -> bool {
        let (mut done, mut heard) = (0, false);
        while done < left.len() {
            let until = done + self.player.advance(left.len() - done, &mut self.engine);
            heard |= !self.engine.is_silent();
            self.engine.render(&mut left[done..until], &mut right[done..until]);
            done = until;
        }
        heard
    }

    fn publish(&mut self, now: Instant, heard: bool) {
        self.link.ran.set(now);
        if !heard && !self.sounding {
            return;
        }
        let held_keys = self.engine.held_keys();
        if held_keys & !self.player.held_keys() != 0 {
            self.link.played.set(now);
        }
        self.link.set_held_keys(held_keys);
        self.link.set_source_values(|source| self.engine.source_value(source));
        self.link.voices.store(self.engine.sounding_voices(), Relaxed);
        if !std::mem::replace(&mut self.sounding, heard) {
            self.link.chores.request(Chore::AnnounceSound);
        }
    }
}

impl AudioSource for AudioSide {
    fn render(&mut self, left: &mut [f32], right: &mut [f32]) {
        self.process(left, right, []);
    }
}
