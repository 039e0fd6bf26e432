//! Keeps pitch and time right when a host runs outside the engine's range of sample rates.
//!
//! The engine runs a whole number of times slower or faster than the host. Above its range each frame is repeated,
//! which leaves images only far above hearing; below, frames are averaged, which is crude but so is such a rate.

use moondust_engine::{Event, RATE_RANGE_HZ};
use moondust_instance::AudioSide;

/// With the engine's range, this reaches from 1 kHz to about 3 MHz.
const MAX_RATIO: usize = 8;

pub(crate) struct OddRate {
    /// One of these two is 1.
    repeats: usize,
    averaged: usize,
    held: [f32; 2],
    repeats_left: usize,
}

impl OddRate {
    /// The rate for the engine, and what to put between it and the host if they differ. `None` if there is none.
    pub fn plan(host_hz: f32) -> Option<(f32, Option<Self>)> {
        let repeats = (host_hz / RATE_RANGE_HZ.end()).ceil() as usize;
        let averaged = (RATE_RANGE_HZ.start() / host_hz).ceil() as usize;
        let is_reachable = [repeats, averaged].iter().all(|ratio| (1..=MAX_RATIO).contains(ratio));
        is_reachable.then(|| {
            let bridge = (repeats != averaged).then_some(Self { repeats, averaged, held: [0.0; 2], repeats_left: 0 });
            (host_hz * averaged as f32 / repeats as f32, bridge)
        })
    }

    /// As [`AudioSide::process_with_ids`], in the host's frames.
    pub fn process(
        &mut self,
        side: &mut AudioSide,
        left: &mut [f32],
        right: &mut [f32],
        events: impl Iterator<Item = (usize, Event, Option<i32>)>,
    ) {
        let mut events = events.peekable();
        for (frame, (left, right)) in left.iter_mut().zip(right).enumerate() {
            if self.repeats_left == 0 {
                let due =
                    std::iter::from_fn(|| events.next_if(|&(at, ..)| at <= frame)).map(|(_, event, id)| (0, event, id));
                let mut rendered = [[0.0; MAX_RATIO]; 2];
                let [lefts, rights] = &mut rendered;
                side.process_with_ids(&mut lefts[..self.averaged], &mut rights[..self.averaged], due);
                self.held = rendered.map(|channel| channel.iter().sum::<f32>() / self.averaged as f32);
                self.repeats_left = self.repeats;
            }
            self.repeats_left -= 1;
            [*left, *right] = self.held;
        }
        side.process_with_ids(&mut [], &mut [], events);
    }
}
