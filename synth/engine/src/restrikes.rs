//! Pairs note-offs with note-ons when nothing else tells two notes of one key apart.
//!
//! A key is sometimes struck again just before its last note-off: on, on, off, off. But a note-off can also be missing:
//! on, on, off. So a note-off that closely follows such a second strike is taken for the first note's. In case that was
//! wrong, the second note then ends by itself if no note-off of its own ever comes.

use crate::voices::held_keys::KeyPress;

/// A note-off later than this after the second strike ends that note.
const OVERLAP_S: f32 = 0.15;
const LONGEST_IN_DOUBT_S: f32 = 10.0;
const CAPACITY: usize = 32;

#[derive(Clone, Copy)]
struct Restrike {
    press: KeyPress,
    frame: u64,
    /// The earlier notes whose note-offs may still come.
    owed: u8,
    /// A note-off has been passed over.
    is_in_doubt: bool,
}

#[derive(Default)]
pub struct Restrikes {
    open: [Option<Restrike>; CAPACITY],
    count: usize,
}

impl Restrikes {
    fn take(&mut self, press: &KeyPress) -> Option<Restrike> {
        let found = self.open.iter_mut().find_map(|place| place.take_if(|it| it.press.is_meant_by(press)));
        self.count -= usize::from(found.is_some());
        found
    }

    /// When full it pairs no more, so the first note-off ends the key.
    fn keep(&mut self, restrike: Restrike) {
        if let Some(free) = self.open.iter_mut().find(|place| place.is_none()) {
            *free = Some(restrike);
            self.count += 1;
        }
    }

    pub fn note_on(&mut self, press: KeyPress, is_down_already: bool, frame: u64, rate_hz: f32) {
        let earlier = self.take(&press).filter(|it| it.is_recent(frame, rate_hz)).map_or(0, |it| it.owed);
        if is_down_already {
            self.keep(Restrike { press, frame, owed: earlier.saturating_add(1), is_in_doubt: false });
        }
    }

    /// Whether the note-off ends the key.
    pub fn note_off(&mut self, press: &KeyPress, frame: u64, rate_hz: f32) -> bool {
        let restrike = self.take(press).filter(|it| it.owed > 0 && it.is_recent(frame, rate_hz));
        restrike.inspect(|it| self.keep(Restrike { owed: it.owed - 1, is_in_doubt: true, ..*it })).is_none()
    }

    /// A note that has waited too long for its note-off.
    #[inline(always)]
    pub fn overdue(&mut self, frame: u64, rate_hz: f32) -> Option<KeyPress> {
        if self.count == 0 {
            return None;
        }
        let is_old = |it: &&Restrike| (frame - it.frame) as f32 > LONGEST_IN_DOUBT_S * rate_hz;
        let press = self.open.iter().flatten().find(is_old)?.press;
        self.take(&press).filter(|it| it.is_in_doubt).map(|it| it.press)
    }
}

impl Restrike {
    fn is_recent(&self, frame: u64, rate_hz: f32) -> bool {
        (frame - self.frame) as f32 <= OVERLAP_S * rate_hz
    }
}
