//! All that decides how loud a key is: the patch, the scale, the tempo, and how the key is played.

use moondust_engine::groups::VOICE_LFOS;
use moondust_engine::menus::RouteSource;
use moondust_engine::{Engine, Event, Param, Patch, Transport, Tuning};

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

#[derive(Default)]
pub struct WayToPlay {
    pub raised: Vec<RouteSource>,
    /// Whether it is the [`hurried`] patch that is played.
    pub is_hurried: bool,
}

/// The ways in which to play these patches: at rest, and then with each of the player's controllers that a route uses
/// at its top, alone and all together. Slow modulation adds one more.
pub fn ways_to_play<'a>(patches: impl Iterator<Item = &'a Patch> + Clone) -> Vec<WayToPlay> {
    let is_slow = patches.clone().any(|patch| hurried(patch) != *patch);
    let sources: Vec<_> = patches.flat_map(Patch::routes).flat_map(|(_, route)| [route.source, route.via]).collect();
    let used: Vec<_> = PLAYED_SOURCES.into_iter().filter(|source| sources.contains(source)).collect();
    let alone = used.iter().map(|&source| vec![source]);
    let raised = [Vec::new()].into_iter().chain(alone).chain((used.len() > 1).then(|| used.clone()));
    let slow = is_slow.then(|| WayToPlay { raised: used.clone(), is_hurried: true });
    raised.map(|raised| WayToPlay { raised, is_hurried: false }).chain(slow).collect()
}

/// The patch with its slow sources of modulation sped up, so that an ordinary note meets their peaks.
pub fn hurried(patch: &Patch) -> Patch {
    const LONGEST_S: f32 = 0.5;
    const SLOWEST_HZ: f32 = 0.7;
    let is_used = |source| patch.routes().any(|(_, route)| route.source == source || route.via == source);
    let mut hurried = patch.clone();
    if is_used(RouteSource::ModEnv) && patch[Param::ModEnvDelay] + patch[Param::ModEnvAttack] > 2.0 * LONGEST_S {
        [Param::ModEnvDelay, Param::ModEnvAttack]
            .into_iter()
            .for_each(|time| hurried.set(time, patch[time].min(LONGEST_S)));
    }
    for lfo in VOICE_LFOS.iter().filter(|lfo| is_used(lfo.source)) {
        hurried.set(lfo.fade_in, patch[lfo.fade_in].min(2.0 * LONGEST_S));
        if patch[lfo.sync] == lfo.sync.default_value() {
            hurried.set(lfo.rate, patch[lfo.rate].max(SLOWEST_HZ));
        } else if patch.show(lfo.sync).ends_with("bars") {
            hurried = hurried.with(lfo.sync, lfo.sync.default_value()).with(lfo.rate, SLOWEST_HZ);
        }
    }
    hurried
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
