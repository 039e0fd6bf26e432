//! Turns held keys into a pattern of notes, each on its own frame.
//!
//! While the song plays, step n falls on n step lengths from its start. Otherwise the steps count from the first key.

use crate::Transport;
use crate::dsp::prelude::*;
use crate::dsp::random::scrambled;
use crate::menus::{ArpMode, ArpRate};
use crate::song_clock::SongClock;
use crate::voices::held_keys::{HeldKeys, KeyPress};

/// A step this few frames past is still played, as a host's positions are rounded.
const LATE_FRAMES: f64 = 2.0;
const SMALLEST_JUMP_BEATS: f64 = 0.01;

/// What the voices are to do.
pub enum Played {
    On(KeyPress),
    Off(KeyPress),
}

#[derive(Default)]
pub struct Arpeggiator {
    pub is_on: bool,
    /// The keys that are down. It follows them while it is off too, to take over when it is switched on.
    pub down: HeldKeys,
    /// Those, and the ones that the latch or the pedal keeps.
    pattern: HeldKeys,
    is_pedalled: bool,
    sounding: HeldKeys,
    /// When the sounding notes end, unless they last until the next ones have started.
    release_frame: Option<u64>,
    /// Its own clock, for when the song does not play.
    clock: SongClock,
    is_running: bool,
    /// The next step on the grid, and the length of step that it was counted in.
    next_step: Option<(i64, ArpRate)>,
    steps_played: usize,
    last_step_frame: Option<u64>,
}

impl Arpeggiator {
    /// It has nothing left to play.
    #[inline(always)]
    pub fn is_idle(&self) -> bool {
        !self.is_on || (self.pattern.all().is_empty() && self.sounding.all().is_empty())
    }

    pub fn press(&mut self, press: KeyPress, patch: &Patch) {
        if self.down.all().is_empty() && patch.is_on(Param::ArpLatch) && !self.is_pedalled {
            // A new chord takes over from a latched one, on the same grid.
            self.pattern.lift(|_| true);
            self.steps_played = 0;
        }
        self.down.lift(|held| held.is_meant_by(&press));
        self.down.press(press);
        self.pattern.strike(press);
    }

    pub fn lift(&mut self, is_lifted: impl Fn(&KeyPress) -> bool, patch: &Patch) {
        self.down.lift(is_lifted);
        self.drop_unheld(patch);
    }

    pub fn set_pedal(&mut self, is_down: bool, patch: &Patch) {
        self.is_pedalled = is_down;
        self.drop_unheld(patch);
    }

    /// Ends the pattern of these channels, latched or not.
    pub fn stop(&mut self, is_meant: impl Fn(u8) -> bool, patch: &Patch) {
        self.pattern.lift(|press| is_meant(press.channel));
        self.lift(|press| is_meant(press.channel), patch);
    }

    pub fn drop_unheld(&mut self, patch: &Patch) {
        if !(self.is_on && (self.is_pedalled || patch.is_on(Param::ArpLatch))) {
            let down = self.down.all();
            self.pattern.lift(|press| !down.iter().any(|held| held.is(press.channel, press.key)));
        }
    }

    /// The caller lifts whatever the voices held.
    pub fn switch(&mut self, is_on: bool, patch: &Patch) {
        (self.is_on, self.is_running, self.next_step, self.steps_played) = (is_on, false, None, 0);
        self.sounding.lift(|_| true);
        self.drop_unheld(patch);
    }

    /// Call it when the song's clock is corrected.
    pub fn follow_song(&mut self, before: &SongClock, now: &SongClock, frame: u64, rate_hz: f32) {
        let (was_at, is_at) = (before.playing_at_beats(frame, rate_hz), now.playing_at_beats(frame, rate_hz));
        // When the song stops, the pattern runs on from where it was.
        let position_beats = was_at.or(self.clock.playing_at_beats(frame, rate_hz)).unwrap_or(0.0);
        self.clock = SongClock::at(Transport { tempo_bpm: now.tempo_bpm(), position_beats, playing: true }, frame);
        // A small correction keeps the count, so that no step is lost or played twice.
        if is_at.is_some_and(|is_at| was_at.is_none_or(|was_at| (is_at - was_at).abs() > SMALLEST_JUMP_BEATS)) {
            self.next_step = None;
        }
    }

    /// Plays what is due on this frame, and gives the number of frames until more is.
    pub fn run(&mut self, controls: &Controls, song: &SongClock, frame: u64, mut play: impl FnMut(Played)) -> u64 {
        if self.pattern.all().is_empty() || self.release_frame.is_some_and(|release| release <= frame) {
            self.sounding.all().iter().for_each(|&press| play(Played::Off(press)));
            self.sounding.lift(|_| true);
            self.release_frame = None;
        }
        if self.pattern.all().is_empty() {
            (self.is_running, self.next_step, self.steps_played) = (false, None, 0);
            return u64::MAX;
        }
        let (patch, rate_hz) = (&controls.patch, controls.rate_hz);
        if !std::mem::replace(&mut self.is_running, true) {
            self.clock =
                SongClock::at(Transport { tempo_bpm: song.tempo_bpm(), position_beats: 0.0, playing: true }, frame);
        }
        let beats =
            song.playing_at_beats(frame, rate_hz).or(self.clock.playing_at_beats(frame, rate_hz)).unwrap_or(0.0);
        let (rate, frames_per_beat): (ArpRate, _) =
            (patch.menu(Param::ArpRate), 60.0 * f64::from(rate_hz) / song.tempo_bpm());
        let swing = f64::from(patch[Param::ArpSwing]) / 200.0;
        let frames_to =
            |step: i64| ((step as f64 + swing * (step & 1) as f64) * rate.beats() - beats) * frames_per_beat;
        let first_ahead = || {
            let has_just_played = self.last_step_frame.is_some_and(|last| frame - last <= 2 * LATE_FRAMES as u64);
            let (near, least) =
                ((beats / rate.beats()) as i64, if has_just_played { LATE_FRAMES } else { -LATE_FRAMES });
            (-2..=2).map(|offset| near.saturating_add(offset)).find(|&step| frames_to(step) >= least)
        };
        let counted = self.next_step.filter(|&(_, counted_in)| counted_in == rate);
        // A position too large to count steps in has none.
        let Some(mut step) = counted.map(|it| it.0).or_else(first_ahead) else { return u64::MAX };
        if frames_to(step) < 0.5 {
            let (gate, length_frames) =
                (f64::from(patch[Param::ArpGate]) / 100.0, frames_to(step.saturating_add(1)) - frames_to(step));
            self.release_frame = (gate < 1.0).then(|| frame + ((gate * length_frames) as u64).max(1));
            self.play_step(patch, &mut play);
            (step, self.last_step_frame) = (step.saturating_add(1), Some(frame));
        }
        self.next_step = Some((step, rate));
        let to_release = self.release_frame.map_or(u64::MAX, |release| release - frame);
        // It wakes a frame early and looks again, so that rounding cannot depend on where it last looked.
        ((frames_to(step) - 1.0) as u64).max(1).min(to_release)
    }

    fn play_step(&mut self, patch: &Patch, play: &mut impl FnMut(Played)) {
        let (mode, mut keys) = (patch.menu(Param::ArpMode), self.pattern.clone());
        if mode != ArpMode::AsPlayed {
            keys.sort();
        }
        let (keys, octaves, step) = (keys.all(), patch.choice(Param::ArpOctaves), self.steps_played);
        let count = keys.len() * octaves;
        let places = match mode {
            ArpMode::Chord => step % octaves * keys.len()..(step % octaves + 1) * keys.len(),
            _ => {
                let there_and_back = (2 * count - 2).max(1);
                let place = match mode {
                    ArpMode::Down => count - 1 - step % count,
                    ArpMode::UpDown => (step % there_and_back).min(there_and_back - step % there_and_back) % count,
                    ArpMode::Random => ((scrambled(7, step as u32) + 1.0) * 0.5 * count as f32) as usize % count,
                    _ => step % count,
                };
                place..place + 1
            }
        };
        let mut earlier = std::mem::take(&mut self.sounding);
        for place in places {
            let held = keys[place % keys.len()];
            let key = usize::from(held.key) + 12 * (place / keys.len());
            // Past the top of the keyboard, a note stays in the last octave that there is.
            let press = KeyPress { key: (key - 12 * key.saturating_sub(127).div_ceil(12)) as u8, id: None, ..held };
            if earlier.all().iter().any(|other| other.is(press.channel, press.key)) {
                earlier.lift(|other| other.is(press.channel, press.key));
                play(Played::Off(press));
            }
            self.sounding.strike(press);
            play(Played::On(press));
        }
        // These end after the new ones have started, so that Legato ties them.
        earlier.all().iter().for_each(|&press| play(Played::Off(press)));
        self.steps_played += 1;
    }
}
