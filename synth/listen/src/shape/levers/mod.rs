//! The moves that a sound designer would try for each aim. They only propose: rendering decides.

mod additions;
mod adjustment;
mod colour;
mod envelope;
mod motion;
mod parts;
mod room;
mod tone;

use moondust_engine::{Param, Param::*, Part, Patch, Search, SearchStage, Unit};

pub(super) use self::additions::{HELPERS, taking_back};
use self::adjustment::Adjustment;
use super::aim::Aim;
use super::measure::Measure;
use super::metric::SoundPart;
use super::reading::KeyReading;
use super::stages::{DELAYS, OptionalStage, REVERBS, switch_off_the_silenced};

/// A held sound keeps at least this much sustain, or it would become another kind of sound.
const LEAST_HELD_SUSTAIN: f32 = 0.08;
const KNOB_RELUCTANCE: f32 = 1.2;

/// One musical move, of one control or of a few that belong together.
#[derive(Clone, Copy)]
pub(super) struct Lever {
    /// 0 for the first thing to reach for, and about 1.5 for what changes the sound's nature.
    pub reluctance: f32,
    action: LeverAction,
}

#[derive(Clone, Copy)]
enum LeverAction {
    /// With its name, such as "closing the filter". The report puts "by" before it.
    Designed(&'static str, fn(&mut Adjustment)),
    /// Turns one knob towards this end of its travel, 0 or 1.
    Knob(Param, f32),
}

const fn lever(reluctance: f32, name: &'static str, act: fn(&mut Adjustment)) -> Lever {
    Lever { reluctance, action: LeverAction::Designed(name, act) }
}

/// What levers need to know of the sound to place a filter, a band or a ceiling.
#[derive(Clone, Copy)]
pub(super) struct SoundOutline {
    centroid_hz: f32,
    lowest_hz: f32,
    key_hz: f32,
    peak_dbfs: f32,
    wobble_hz: f32,
}

impl SoundOutline {
    pub fn of(reading: &KeyReading, key: u8) -> Self {
        Self {
            centroid_hz: reading.value(Measure::Brightness).exp2(),
            lowest_hz: reading.lowest_hz,
            key_hz: 440.0 * ((f32::from(key) - 69.0) / 12.0).exp2(),
            peak_dbfs: reading.peak_dbfs,
            wobble_hz: reading.value(Measure::Rate).exp2(),
        }
    }
}

impl Lever {
    pub fn name(&self) -> String {
        match self.action {
            LeverAction::Designed(name, _) => name.into(),
            LeverAction::Knob(param, end) => {
                format!("turning {} {}", if end > 0.5 { "up" } else { "down" }, param.id())
            }
        }
    }

    /// The patch with this lever pulled by 0 to 1. Whatever would have no effect is left as it was.
    pub fn pulled(&self, patch: &Patch, pull: f32, sound: SoundOutline, aim: Aim) -> Patch {
        let mut edit = Adjustment { patch: patch.clone(), pull, sound, aim };
        match self.action {
            LeverAction::Designed(_, act) => act(&mut edit),
            LeverAction::Knob(param, end) => edit.turn_knob(param, end),
        }
        let mut moved = edit.patch;
        if aim.metric.measure != Measure::Sustain {
            moved.set(EnvSustain, moved[EnvSustain].max(patch[EnvSustain].min(LEAST_HELD_SUSTAIN)));
        }
        // An effect may also be on with its mix at nothing, waiting for a macro.
        let is_unheard = |patch: &Patch, param: Param| {
            let waits = |stage: &OptionalStage| stage.switch.section() == param.section() && !stage.is_heard(patch);
            patch.inert(param).is_some() || REVERBS.iter().chain(&DELAYS).any(waits)
        };
        let is_idle = |&param: &Param| is_unheard(&moved, param) && is_unheard(patch, param);
        let idle = moved.differences(patch).filter(is_idle);
        let mut moved = idle.fold(moved.clone(), |kept, param| kept.with(param, patch[param]));
        switch_off_the_silenced(patch, &mut moved);
        moved
    }
}

/// In order of reluctance.
pub(super) fn of(aim: Aim) -> Vec<Lever> {
    use Measure::*;
    let [falling, rising]: [&[Lever]; 2] = match aim.metric.measure {
        Brightness | Rolloff | Spread | Sharpness => [tone::DARKER, tone::BRIGHTER],
        Warmth => [tone::COLDER, tone::WARMER],
        Mud => [tone::LESS_MUDDY, tone::MUDDIER],
        Fullness => [tone::THINNER, tone::FULLER],
        Bite => [tone::SMOOTHER, tone::MORE_BITE],
        Bass => [tone::THINNER, tone::MORE_BASS],
        BandShare | BandBalance => [tone::BAND; 2],
        Punch => [envelope::SOFTER, envelope::PUNCHIER],
        Length | Tail => [envelope::SHORTER, envelope::LONGER],
        Attack => [envelope::ATTACK; 2],
        Decay => [envelope::DECAY; 2],
        Sustain => [envelope::SUSTAIN; 2],
        Crest => [colour::LOUDER, envelope::PUNCHIER],
        Wobble => [motion::STEADIER, motion::WOBBLIER],
        Tremolo => [motion::STEADIER, motion::TREMOLO],
        Vibrato => [motion::STEADIER, motion::VIBRATO],
        Sweep => [motion::STEADIER, motion::SWEEP],
        Rate => [motion::RATE; 2],
        Width => [room::NARROWER, room::WIDER],
        StereoMovement => [room::LESS_STEREO_MOVEMENT, room::MORE_STEREO_MOVEMENT],
        Balance => [room::BALANCE; 2],
        Space | Ring => [room::DRIER, room::MORE_SPACE],
        ReverbTime => [room::REVERB_TIME; 2],
        Dirt | Flatness => [colour::CLEANER, colour::DIRTIER],
        Roughness | Inharmonicity => [colour::MORE_HARMONIC, colour::LESS_HARMONIC],
        Loudness => [&[], colour::LOUDER],
        Peak | Pitch | PartLevel => [&[]; 2],
    };
    let of_whole = if aim.rises { rising } else { falling }.iter().copied();
    let mut levers = parts::of(aim);
    match aim.metric.part {
        SoundPart::Whole => levers.extend(of_whole.chain(additions::easing_the_equalizer(aim))),
        SoundPart::Reverb | SoundPart::Delay => {}
        _ => levers.extend(of_whole.map(|lever| Lever { reluctance: lever.reluctance + 0.5, ..lever })),
    }
    levers.sort_by(|first, second| first.reluctance.total_cmp(&second.reluctance));
    levers
}

/// Both ways of turning each knob that the parameter table marks as searched, and that bears on the aim.
pub(super) fn knobs(aim: Aim, patch: &Patch) -> Vec<Lever> {
    let measure = aim.metric.measure;
    let is_about_time =
        measure.is_of_envelope() || matches!(measure, Measure::Punch | Measure::Length | Measure::Crest);
    let bears_on_aim = |param: Param| match (aim.metric.part, param.part()) {
        (SoundPart::Reverb, _) => [ReverbEnabled.section(), HallEnabled.section()].contains(&param.section()),
        (SoundPart::Delay, _) => param.section() == DelayEnabled.section(),
        (_, Part::Playing | Part::Output) => false,
        (_, Part::Modulation) => measure.is_of_movement(),
        _ => param.section() != EnvAttack.section() || is_about_time,
    };
    let is_turned =
        |param: Param| matches!(param.search(), Search::Turned(scale) if scale.stage != SearchStage::Equalizer);
    let is_tuning = |param: Param| matches!(param.unit(), Unit::Semitones | Unit::Cents);
    let knobs = Param::ALL.into_iter().filter(|&it| is_turned(it) && !is_tuning(it) && patch.inert(it).is_none());
    let both_ways =
        |param| [0.0, 1.0].map(|end| Lever { reluctance: KNOB_RELUCTANCE, action: LeverAction::Knob(param, end) });
    knobs.filter(|&param| bears_on_aim(param) && !aim.is_about_loudness()).flat_map(both_ways).collect()
}
