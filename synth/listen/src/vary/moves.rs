//! The single changes that neighbours are made of: those that the words use, the table's knobs, and a few menus.

use moondust_engine::groups::{LFOS, OSCILLATORS, ROUTES, VOICE_LFOS};
use moondust_engine::menus::{self, Menu, RouteSource, Waveform};
use moondust_engine::{Param, Param::*, Patch, RouteTarget, Search, SearchScale, SearchStage, Section, Unit};

use super::block::Block;
use crate::shape::limits::ControlLimits;
use crate::shape::variation::DesignedMove;
use crate::{Audition, Error};

/// Designed moves past this are last resorts for a wish, and no variation that anyone would try.
const MOST_RELUCTANCE: f32 = 0.65;
/// A knob that is nearer than this share of its usual range to an end of it is not turned that way.
const LEAST_TRAVEL: f32 = 0.3;
/// How often the two other kinds are drawn, against 1 for the likeliest designed move.
const KNOB_WEIGHT: f32 = 0.35;
const MENU_WEIGHT: f32 = 0.5;

pub(super) struct Move {
    /// Such as "closing the filter".
    pub name: String,
    /// The first block that it changes.
    pub block: Block,
    pub weight: f32,
    action: Action,
}

enum Action {
    Designed(DesignedMove),
    /// Towards this value, in ratios if there is an offset.
    Turn(Param, f32, Option<f32>),
    Choose(Param, f32),
}

impl Move {
    /// `pull` is from 0 to 1.
    pub fn made(&self, patch: &Patch, pull: f32) -> Patch {
        self.action.made(patch, pull)
    }
}

impl Action {
    fn made(&self, patch: &Patch, pull: f32) -> Patch {
        match *self {
            Action::Designed(designed) => designed.made(patch, pull),
            Action::Turn(param, end, offset) => {
                let [from, to] = [patch[param], end].map(|value| on_scale(value, offset));
                let place = from + pull * (to - from);
                patch.clone().with(param, offset.map_or(place, |offset| place.exp() - offset))
            }
            Action::Choose(param, choice) => patch.clone().with(param, choice),
        }
    }
}

fn on_scale(value: f32, log_offset: Option<f32>) -> f32 {
    log_offset.map_or(value, |offset| (value + offset).ln())
}

/// Every move that changes this patch, within the limits, and leaves its tuning alone.
pub(super) fn all(patch: &Patch, audition: &Audition, limits: &ControlLimits) -> Result<Vec<Move>, Error> {
    let is_likely = |it: &DesignedMove| it.reluctance() <= MOST_RELUCTANCE && it.word.name() != "louder";
    let designed = DesignedMove::all(patch, audition)?.into_iter().filter(is_likely);
    let designed = designed.map(|it| (it.name(), 1.0 - it.reluctance(), Action::Designed(it)));
    let knobs = knobs(patch).chain(routes(patch)).map(|(name, action)| (name, KNOB_WEIGHT, action));
    let menus = menus(patch).into_iter().map(|(name, action)| (name, MENU_WEIGHT, action));

    let mut moves: Vec<Move> = Vec::new();
    for (name, weight, action) in designed.chain(knobs).chain(menus) {
        let made = action.made(patch, 0.5);
        let blocks = Block::changed(patch, &made);
        let retunes = patch.differences(&made).any(|it| it.unit() == Unit::Semitones && patch.inert(it).is_none());
        // The EQ corrects a sound, and does not make another.
        let is_fit = !retunes && !blocks.contains(&Block::Equalizer) && limits.allows_change(patch, &made);
        if let Some(&block) = blocks.first().filter(|_| is_fit && moves.iter().all(|known| known.name != name)) {
            moves.push(Move { name, block, weight, action });
        }
    }
    Ok(moves)
}

fn turning(name: &str, is_up: bool) -> String {
    format!("turning {} {name}", if is_up { "up" } else { "down" })
}

/// Each knob that is heard, towards either end of its usual range.
fn knobs(patch: &Patch) -> impl Iterator<Item = (String, Action)> {
    let is_character = |param: &Param| {
        patch.inert(*param).is_none()
            && !matches!(param.unit(), Unit::Degrees | Unit::Pan | Unit::Cents)
            && !matches!(param.section(), Section::PitchEnvelope | Section::Compressor)
            && OSCILLATORS.iter().all(|oscillator| oscillator.unison_phase != *param)
    };
    let scales = Param::ALL.into_iter().filter(is_character).filter_map(|param| match param.search() {
        Search::Turned(scale) if scale.stage != SearchStage::Equalizer => Some((param, scale)),
        _ => None,
    });
    scales.flat_map(move |(param, SearchScale { usual: (low, high), log_offset, .. })| {
        let [here, bottom, top] = [patch[param], low, high].map(|value| on_scale(value, log_offset));
        let ways = [(low, here - bottom, false), (high, top - here, true)].into_iter();
        let open = ways.filter(move |&(_, travel, _)| travel > LEAST_TRAVEL * (top - bottom));
        open.map(move |(end, _, is_up)| (turning(param.name(), is_up), Action::Turn(param, end, log_offset)))
    })
}

/// The depth of each route that moves by itself. Those of the controllers are how the sound is played, and stay.
fn routes(patch: &Patch) -> impl Iterator<Item = (String, Action)> {
    use RouteSource::*;
    let moving = patch.routes().filter(|(_, route)| {
        matches!(route.source, AmpEnv | FilterEnv | ModEnv | VoiceLfo1 | VoiceLfo2 | Lfo1 | Lfo2)
            && route.via == Off
            && route.target != RouteTarget::Pitch
    });
    moving.flat_map(|(slot, route)| {
        let name = format!("{} on {}", route.source.label(), route.target.id());
        let turn = |factor: f32| Action::Turn(ROUTES[slot].amount, factor * route.amount_percent, None);
        [(turning(&name, false), turn(0.0)), (turning(&name, true), turn(3.0))]
    })
}

fn menus(patch: &Patch) -> Vec<(String, Action)> {
    let waves = [Waveform::Triangle, Waveform::Saw, Waveform::Square].map(Menu::value);
    let models = [menus::FilterModel::Steep, menus::FilterModel::Ladder, menus::FilterModel::Acid].map(Menu::value);
    let shapes = {
        use menus::LfoShape::*;
        [Sine, SawDown, Square, SampleAndHold].map(Menu::value)
    };
    let voice_shapes = {
        use menus::VoiceLfoShape::*;
        [Sine, SawDown, Square, SmoothRandom].map(Menu::value)
    };
    let mut choices: Vec<(Param, &[f32])> = OSCILLATORS.iter().map(|it| (it.waveform, &waves[..])).collect();
    choices.extend(LFOS.iter().map(|lfo| (lfo.waveform, &shapes[..])));
    choices.extend(VOICE_LFOS.iter().map(|lfo| (lfo.waveform, &voice_shapes[..])));
    if patch.chose(FilterMode, menus::FilterMode::LowPass) {
        choices.push((FilterModel, &models));
    }
    let heard = choices.into_iter().filter(|&(param, _)| patch.inert(param).is_none());
    let each = heard.flat_map(|(param, values)| values.iter().map(move |&value| (param, value)));
    let name = |param: Param, value| format!("setting {} to {}", param.name(), patch.show_value(param, value));
    each.map(|(param, value)| (name(param, value), Action::Choose(param, value))).collect()
}
