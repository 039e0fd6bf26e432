//! Plays one track of a song, sample by sample, without allocating.
//!
//! It reads each section where it lies, so a long arrangement costs no memory. Each key that it puts down gets its
//! release time there and then, so no loop, jump or edit of the song can leave a note stuck.

use moondust_engine::Event;

use super::{Controller, ControllerValues, PlayedNote, Song};
use crate::time::{Ticks, to_beats, to_ticks};

const KEY_COUNT: usize = 128;

#[derive(Clone, Debug)]
pub struct TrackCursor {
    rate_hz: f64,
    /// The position in the song.
    frame: u64,
    /// Frames played in all, which loops and jumps do not disturb.
    clock: u64,
    /// The next note's placement and its index there. `None` while stopped.
    next: Option<(usize, usize)>,
    held: u128,
    release_clock: [u64; KEY_COUNT],
    /// Keys to put down at once, for notes that had begun before a jump or an edit.
    owed: u128,
    owed_velocity: [u8; KEY_COUNT],
    /// Where the controllers should stand, and where the synth has them.
    wanted: ControllerValues,
    sent: ControllerValues,
}

impl TrackCursor {
    /// Stopped, at the start.
    pub fn new(rate_hz: f64) -> Self {
        Self {
            rate_hz,
            frame: 0,
            clock: 0,
            next: None,
            held: 0,
            release_clock: [0; KEY_COUNT],
            owed: 0,
            owed_velocity: [0; KEY_COUNT],
            wanted: ControllerValues::default(),
            sent: ControllerValues::default(),
        }
    }

    /// Plays on from a frame of the song, as at the end of a loop: notes that are down keep their length.
    pub fn jump(&mut self, song: &Song, track: usize, frame: u64) {
        self.frame = frame;
        let is_past = |time| self.frame_of(song, time) < frame;
        let index = song.arrangement.partition_point(|placement| is_past(placement.start)).saturating_sub(1);
        let placement = song.arrangement[index];
        let strikes = &song.sections[placement.section].parts[track].strikes;
        self.next = Some((index, strikes.partition_point(|strike| is_past(placement.start + strike.down))));
    }

    /// Plays on from a frame as if this song had been playing all along: notes that it lacks there are released,
    /// those that it has go on unbroken, and those that should be down already are struck.
    pub fn catch_up(&mut self, song: &Song, track: usize, frame: u64) {
        self.stop();
        self.jump(song, track, frame);
        // A cheap bound for the many notes that ended long ago.
        let now = to_ticks(song.tempo.transport_at(frame as f64 / self.rate_hz).position_beats);
        for (placement, section) in song.placed().take_while(|(placement, _)| placement.start <= now) {
            let part = &section.parts[track];
            if placement.start + part.reach < now {
                continue;
            }
            let strikes = part.strikes.iter().map(|strike| strike.later_by(placement.start));
            for strike in strikes.take_while(|strike| strike.down <= now).filter(|strike| strike.up >= now) {
                let (down, up) = (self.frame_of(song, strike.down), self.frame_of(song, strike.up));
                if down < frame && frame < up {
                    let key = usize::from(strike.key);
                    self.release_clock[key] = self.release_clock[key].max(self.clock + up - frame);
                    self.owed |= 1 << key & !self.held;
                    self.owed_velocity[key] = strike.velocity;
                }
            }
        }
    }

    /// They move at the start of the next block. The pedal stays up while the cursor is stopped.
    pub fn set_controllers(&mut self, values: ControllerValues) {
        self.wanted = values;
    }

    /// Starts no more notes, and lets those that are down keep their length.
    pub fn finish(&mut self) {
        self.next = None;
    }

    /// Starts no more notes, and releases those that are down.
    pub fn stop(&mut self) {
        self.finish();
        self.owed = 0;
        self.release_clock = [self.clock; KEY_COUNT];
    }

    pub fn holds_keys(&self) -> bool {
        self.held | self.owed != 0
    }

    /// Takes the next event if it falls within `frames` from here, with its offset. Take all of a block's, then
    /// [`advance`](Self::advance).
    pub fn next_event(&mut self, song: &Song, track: usize, frames: usize) -> Option<(usize, Event)> {
        if frames > 0
            && let Some(event) = self.next_controller_move()
        {
            return Some((0, event));
        }
        if self.owed != 0 && frames > 0 {
            let key = self.owed.trailing_zeros() as usize;
            self.owed &= !(1 << key);
            return Some((0, self.press(key as u8, self.owed_velocity[key])));
        }
        let strike = self.peek(song, track).map(|strike| (self.frame_of(song, strike.down), strike));
        let strike_wait = strike.map_or(u64::MAX, |(down, _)| down.saturating_sub(self.frame));
        let release =
            keys_of(self.held).map(|key| (self.release_clock[key].saturating_sub(self.clock), key as u8)).min();
        if let Some((wait, key)) = release.filter(|&(wait, _)| wait <= strike_wait) {
            return (wait < frames as u64).then(|| (wait as usize, self.release(key)));
        }
        let (down, strike) = strike.filter(|_| strike_wait < frames as u64)?;
        if self.held & 1 << strike.key != 0 {
            return Some((strike_wait as usize, self.release(strike.key)));
        }
        let length = self.frame_of(song, strike.up).saturating_sub(down).max(1);
        let release_clock = &mut self.release_clock[usize::from(strike.key)];
        *release_clock = (*release_clock).max(self.clock + strike_wait + length);
        self.next = self.next.map(|(placement, index)| (placement, index + 1));
        Some((strike_wait as usize, self.press(strike.key, strike.velocity)))
    }

    pub fn advance(&mut self, frames: usize) {
        self.frame += frames as u64;
        self.clock += frames as u64;
    }

    /// Keys that are due go up first, so that a pedal which goes down with a new chord does not catch the old one.
    fn next_controller_move(&mut self) -> Option<Event> {
        if self.next.is_none() {
            self.wanted.0[Controller::Pedal as usize] = 0.0;
        }
        let event = |values: &ControllerValues, controller: Controller| controller.event(values.0[controller as usize]);
        let moved = Controller::ALL.into_iter().find(|&it| event(&self.wanted, it) != event(&self.sent, it))?;
        if let Some(key) = keys_of(self.held).find(|&key| self.release_clock[key] <= self.clock) {
            return Some(self.release(key as u8));
        }
        self.sent.0[moved as usize] = self.wanted.0[moved as usize];
        Some(event(&self.sent, moved))
    }

    fn peek(&mut self, song: &Song, track: usize) -> Option<PlayedNote> {
        loop {
            let (placement, index) = self.next.as_mut()?;
            let placed = song.arrangement.get(*placement)?;
            match song.sections[placed.section].parts[track].strikes.get(*index) {
                Some(strike) => return Some(strike.later_by(placed.start)),
                None => (*placement, *index) = (*placement + 1, 0),
            }
        }
    }

    fn press(&mut self, key: u8, velocity: u8) -> Event {
        self.held |= 1 << key;
        Event::NoteOn { channel: 0, key, velocity: f32::from(velocity) / 127.0 }
    }

    fn release(&mut self, key: u8) -> Event {
        self.held &= !(1 << key);
        Event::NoteOff { channel: 0, key }
    }

    fn frame_of(&self, song: &Song, time: Ticks) -> u64 {
        (song.tempo.seconds_at(to_beats(time)) * self.rate_hz).round() as u64
    }
}

fn keys_of(mut bits: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let key = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(key)
    })
}
