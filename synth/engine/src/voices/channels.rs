//! The sixteen MIDI channels: their wheels, pedals, volumes and tunings, and how MPE groups them into zones.

use super::note::SoundingNote;
use crate::dsp::prelude::*;
use crate::dsp::set_bits;
use crate::menus::MpeMode;

pub const CHANNELS: u8 = 16;
/// Of the lower zone and of the upper.
const MASTERS: [u8; 2] = [0, CHANNELS - 1];
/// The lower zone that a patch asks for, as in Space Dust. The last channel then plays without bend.
const PATCH_ZONE_MEMBERS: u8 = 14;
const USUAL_BEND_SEMITONES: f32 = 2.0;
/// The middle of a 14-bit value.
const CENTRE: f32 = 8192.0;

#[derive(Clone, Copy)]
pub struct Channel {
    pub bend: f32,
    pub pressure: f32,
    pub slide: f32,
    pub is_sustained: bool,
    pub is_latching: bool,
    /// CC 7 and CC 11, as amplitude ratios.
    pub volume: f32,
    pub expression: f32,
    /// The low and high half of the selected registered parameter, once sent.
    pub selected: [Option<u8>; 2],
    /// The high half of the last value entered.
    entered: u8,
    /// Where a controller has sent its own range.
    bend_semitones: Option<f32>,
    fine_semitones: f32,
    coarse_semitones: f32,
}

impl Default for Channel {
    fn default() -> Self {
        Channel {
            bend: 0.0,
            pressure: 0.0,
            slide: 0.0,
            is_sustained: false,
            is_latching: false,
            volume: 1.0,
            expression: 1.0,
            selected: [None; 2],
            entered: 0,
            bend_semitones: None,
            fine_semitones: 0.0,
            coarse_semitones: 0.0,
        }
    }
}

impl Channel {
    /// What CC 121 resets. The volume and the registered parameters stay.
    pub fn reset_controllers(&mut self) {
        let Channel { volume, bend_semitones, fine_semitones, coarse_semitones, .. } = *self;
        *self = Channel { volume, bend_semitones, fine_semitones, coarse_semitones, ..Channel::default() };
    }
}

#[derive(Default)]
pub struct Channels {
    states: [Channel; CHANNELS as usize],
    pub always_mpe: bool,
    patch_is_mpe: bool,
    /// The members of the lower and the upper zone, once a controller has announced either.
    announced: Option<[u8; 2]>,
    wheel_semitones: f32,
    note_semitones: f32,
    /// A bit for each channel that has played since the engine was last silent.
    pub heard: u32,
}

impl Channels {
    /// A range that the patch changes takes the place of one that was sent.
    pub fn configure(&mut self, patch: &Patch) {
        self.patch_is_mpe = self.always_mpe || patch.chose(Param::MpeMode, MpeMode::LowerZone);
        let wheel = Some(patch[Param::PitchBendAmount]).filter(|&wheel| wheel > 0.0).unwrap_or(USUAL_BEND_SEMITONES);
        let wheel_moved = std::mem::replace(&mut self.wheel_semitones, wheel) != wheel;
        let notes_moved =
            std::mem::replace(&mut self.note_semitones, patch[Param::MpePitchBendRange]) != self.note_semitones;
        for channel in (0..CHANNELS).filter(|_| wheel_moved || notes_moved) {
            if self.master_of(channel).map_or(wheel_moved, |master| master != channel && notes_moved) {
                self.get_mut(channel).bend_semitones = None;
            }
        }
    }

    pub fn get(&self, channel: u8) -> &Channel {
        &self.states[usize::from(channel)]
    }

    pub fn get_mut(&mut self, channel: u8) -> &mut Channel {
        &mut self.states[usize::from(channel)]
    }

    fn zones(&self) -> [u8; 2] {
        let patch_zone = [if self.patch_is_mpe { PATCH_ZONE_MEMBERS } else { 0 }, 0];
        self.announced.filter(|&zones| zones != [0; 2]).unwrap_or(patch_zone)
    }

    /// The master of the zone that a channel is in, which may be itself.
    pub fn master_of(&self, channel: u8) -> Option<u8> {
        let is_in = |&(master, members): &(u8, u8)| members > 0 && channel.abs_diff(master) <= members;
        MASTERS.into_iter().zip(self.zones()).find(is_in).map(|(master, _)| master)
    }

    /// Whether it carries one note at a time, with that note's own expression.
    pub fn is_member(&self, channel: u8) -> bool {
        self.master_of(channel).is_some_and(|master| master != channel)
    }

    /// Whether a message on `channel` is meant for notes on `note_channel`.
    pub fn reaches(&self, channel: u8, note_channel: u8) -> bool {
        channel == note_channel || self.master_of(note_channel) == Some(channel)
    }

    /// A bit for each channel whose notes a message on this one is meant for.
    pub fn reached_by(&self, channel: u8) -> u32 {
        (0..CHANNELS).map(|other| u32::from(self.reaches(channel, other)) << other).sum()
    }

    /// A note's own channel, and its master if that is another.
    pub fn governing(&self, note_channel: u8) -> impl Iterator<Item = &Channel> {
        let master = self.master_of(note_channel).filter(|&master| master != note_channel);
        [note_channel].into_iter().chain(master).map(|channel| self.get(channel))
    }

    /// How far wheels and registered tunings move a note.
    pub fn bend_semitones(&self, note: &SoundingNote) -> f32 {
        let own = self.get(note.channel);
        let wheel = |channel: &Channel, usual: f32| channel.bend * channel.bend_semitones.unwrap_or(usual);
        let bent = match self.master_of(note.channel) {
            None if self.zones() != self.announced.unwrap_or_default() => 0.0,
            None => wheel(own, self.wheel_semitones),
            Some(master) if master == note.channel => wheel(own, USUAL_BEND_SEMITONES),
            Some(master) => {
                wheel(self.get(master), USUAL_BEND_SEMITONES)
                    + note.bend * own.bend_semitones.unwrap_or(self.note_semitones)
            }
        };
        self.governing(note.channel).fold(bent, |sum, channel| sum + channel.coarse_semitones + channel.fine_semitones)
    }

    /// The wheels that bend a note, from -1 to 1.
    pub fn bend_of(&self, note: &SoundingNote) -> f32 {
        match self.master_of(note.channel).filter(|&master| master != note.channel) {
            Some(master) => (self.get(master).bend + note.bend).clamp(-1.0, 1.0),
            None => self.get(note.channel).bend,
        }
    }

    pub fn gain(&self, note_channel: u8) -> f32 {
        self.governing(note_channel).map(|channel| channel.volume * channel.expression).product()
    }

    /// That of the loudest channel that is heard. It is applied after the effects, so that a lone channel's volume
    /// scales tails too and never changes the tone. The voices of quieter channels are turned down by the rest.
    pub fn common_gain(&self) -> Option<f32> {
        set_bits(self.heard).map(|channel| self.gain(channel as u8)).reduce(f32::max)
    }

    /// CC 6, or CC 38 if `is_low_half`.
    pub fn enter(&mut self, channel: u8, value: u8, is_low_half: bool) {
        let state = self.get_mut(channel);
        let (high, low) = if is_low_half { (state.entered, value) } else { (value, 0) };
        state.entered = high;
        match state.selected {
            [Some(0), Some(0)] => {
                // One member's range holds for all of its zone.
                let semitones = Some(f32::from(high.min(96)) + f32::from(low.min(99)) / 100.0);
                let zone = self.master_of(channel).filter(|&master| master != channel);
                for other in 0..CHANNELS {
                    if other == channel || (zone.is_some() && self.is_member(other) && self.master_of(other) == zone) {
                        self.get_mut(other).bend_semitones = semitones;
                    }
                }
            }
            [Some(1), Some(0)] => state.fine_semitones = (f32::from(high) * 128.0 + f32::from(low)) / CENTRE - 1.0,
            [Some(2), Some(0)] => state.coarse_semitones = f32::from(high) - 64.0,
            [Some(6), Some(0)] if !is_low_half => self.announce(channel, value),
            _ => {}
        }
    }

    /// The newer zone takes any channels that both claim, and its bend ranges go back to their defaults.
    fn announce(&mut self, master: u8, members: u8) {
        let Some(zone) = MASTERS.iter().position(|&channel| channel == master) else { return };
        let mut zones = self.announced.unwrap_or_default();
        zones[zone] = members.min(CHANNELS - 1);
        if members > 0 {
            zones[1 - zone] = zones[1 - zone].min((CHANNELS - 2).saturating_sub(zones[zone]));
        }
        self.announced = Some(zones);
        set_bits(self.reached_by(master)).for_each(|channel| self.states[channel].bend_semitones = None);
    }
}
