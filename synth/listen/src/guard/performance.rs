//! All that decides how loud a key is: the patch, the scale, the tempo, and how the key is played.

use moondust_engine::menus::RouteSource;
use moondust_engine::{Engine, Event, Patch, Transport, Tuning};

use crate::Audition;

/// Levels are taken in blocks of 50 ms, and the guard's times are counted in them.
pub const BLOCKS_A_SECOND: usize = 20;
/// A note of ordinary length: 1.5 s.
pub const ORDINARY_HOLD_BLOCKS: usize = 30;
const ORDINARY_VELOCITY: f32 = 100.0 / 127.0;
const WHEEL_CONTROLLER: u8 = 1;
const PLAYED_SOURCES: [RouteSource; 4] =
    [RouteSource::Velocity, RouteSource::Wheel, RouteSource::Pressure, RouteSource::Slide];

#[derive(Clone, PartialEq)]
pub struct Performance {
    pub patch: Patch,
    pub tuning: Tuning,
    pub tempo_bpm: f64,
    /// The controllers that are at their top. The others are at rest, and the velocity is 100.
    pub raised: Vec<RouteSource>,
}

/// The ways in which to play these patches: at rest, and then with each of the player's controllers that a route uses
/// at its top, alone and all together.
pub fn ways_to_play<'a>(patches: impl Iterator<Item = &'a Patch>) -> Vec<Vec<RouteSource>> {
    let sources: Vec<_> = patches.flat_map(Patch::routes).flat_map(|(_, route)| [route.source, route.via]).collect();
    let used: Vec<_> = PLAYED_SOURCES.into_iter().filter(|source| sources.contains(source)).collect();
    let alone = used.iter().map(|&source| vec![source]);
    [Vec::new()].into_iter().chain(alone).chain((used.len() > 1).then(|| used.clone())).collect()
}

impl Performance {
    /// How long a key is held: through the attack and a few turns of any modulation.
    pub fn hold_blocks(&self) -> usize {
        let hold_s = Audition::suiting(&self.patch, "", self.tempo_bpm).phrase().length_s();
        ORDINARY_HOLD_BLOCKS.max((hold_s * BLOCKS_A_SECOND as f64).round() as usize)
    }

    /// A new engine on which the key has just gone down.
    pub fn press(&self, key: u8, rate_hz: u32) -> Engine {
        let mut engine = Engine::offline(rate_hz as f32, &self.patch);
        engine.set_tuning(&self.tuning);
        engine.set_transport(Transport { tempo_bpm: self.tempo_bpm, position_beats: 0.0, playing: true });
        let (channel, is_raised) = (0, |source| self.raised.contains(&source));
        let velocity = if is_raised(RouteSource::Velocity) { 1.0 } else { ORDINARY_VELOCITY };
        let events = [
            is_raised(RouteSource::Wheel).then_some(Event::Controller {
                channel,
                number: WHEEL_CONTROLLER,
                value: 127,
            }),
            is_raised(RouteSource::Pressure).then_some(Event::Pressure { channel, amount: 1.0 }),
            Some(Event::NoteOn { channel, key, velocity }),
            is_raised(RouteSource::Slide).then_some(Event::NoteSlide { channel, key, amount: 1.0 }),
        ];
        events.into_iter().flatten().for_each(|event| engine.handle(event));
        engine
    }
}

pub fn release(engine: &mut Engine, key: u8) {
    engine.handle(Event::NoteOff { channel: 0, key });
}
