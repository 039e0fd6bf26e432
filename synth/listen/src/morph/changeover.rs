//! What cannot be turned by degrees, and so changes over at one point of the way.

use moondust_engine::groups::{ENVELOPES, FILTERS, GATE_STEPS, LFOS, MOD_FILTERS, ROUTES};
use moondust_engine::menus::FilterMode::{self, HighPass, LowPass};
use moondust_engine::{Kind, Param, Param::*, Patch};

use super::ends::connection;
use crate::shape::blend::between;

/// Values between these would be out of key, so they change over too.
const TUNINGS: [Param; 4] = [Osc1CoarseTune, Osc2CoarseTune, SubOscCoarse, Osc2Ratio];

/// Controls that change over together.
#[derive(Clone, Debug)]
pub(super) struct Changeover {
    pub params: Vec<Param>,
    /// They have the far end's values once the morph is past this share of the way.
    pub point: f32,
    /// A knob that hides the change, with the values that it takes just before the point and just after it.
    pub cover: Option<(Param, [f32; 2])>,
}

impl Changeover {
    fn plain(params: impl IntoIterator<Item = Param>) -> Self {
        Self { params: params.into_iter().collect(), point: 0.5, cover: None }
    }

    fn covered(params: impl IntoIterator<Item = Param>, knob: Param, values: [f32; 2]) -> Self {
        Self { cover: Some((knob, values)), ..Self::plain(params) }
    }

    pub fn take_from(&self, end: &Patch, patch: &mut Patch) {
        self.params.iter().for_each(|&param| patch.set(param, end[param]));
    }

    /// Sets its controls as they are at a share of the way, which is above 0 and below 1.
    pub fn apply(&self, [start, end]: &[Patch; 2], share: f32, patch: &mut Patch) {
        let is_past = share > self.point;
        self.take_from(if is_past { end } else { start }, patch);
        if let Some((knob, [before, after])) = self.cover {
            let value = match is_past {
                true => between(knob, after, end[knob], (share - self.point) / (1.0 - self.point)),
                false => between(knob, start[knob], before, share / self.point),
            };
            patch.set(knob, value);
        }
    }
}

/// One for each difference between the ends that is not a knob's. A plain one lies half way until it is placed.
pub(super) fn all(ends: &[Patch; 2]) -> Vec<Changeover> {
    let differs = |param: &Param| ends[0][*param] != ends[1][*param];
    let mut found: Vec<Changeover> = filters(ends).chain(fades(ends)).chain(clocks(ends)).collect();
    found.push(Changeover::plain(TUNINGS));
    found.push(Changeover::plain([GrainDelayPitch]));
    found.push(Changeover::plain(GATE_STEPS.into_iter().chain([TranceGateSteps])));
    // An attack's range follows from its time.
    let is_lone_menu = |param: &Param| {
        !matches!(param.kind(), Kind::Number { .. })
            && ENVELOPES.iter().all(|envelope| envelope.fast != *param)
            && found.iter().all(|known| !known.params.contains(param))
    };
    let lone: Vec<Param> = Param::ALL.into_iter().filter(is_lone_menu).collect();
    found.extend(lone.into_iter().map(|param| Changeover::plain([param])));
    found.retain(|changeover| changeover.params.iter().any(differs));
    found
}

/// A filter turns from low-pass to high-pass, and comes into the path or leaves it, while it is wide open.
fn filters(ends: &[Patch; 2]) -> impl Iterator<Item = Changeover> {
    FILTERS.into_iter().enumerate().filter_map(|(place, filter)| {
        let open_hz = |end: &Patch| match end.menu(filter.mode) {
            _ if place == 0 && end.inert(filter.mode).is_some() => None,
            LowPass => Some(filter.cutoff.range().1),
            HighPass => Some(filter.cutoff.range().0),
            FilterMode::BandPass => None,
        };
        let [in_start, in_end] = ends.each_ref().map(|end| end.inert(filter.cutoff).is_none());
        let open_hz = open_hz(&ends[0]).zip(open_hz(&ends[1])).map(<[f32; 2]>::from);
        let Some(path) = place.checked_sub(1).map(|place| MOD_FILTERS[place]).filter(|_| in_start != in_end) else {
            return open_hz.filter(|_| in_start).map(|hz| Changeover::covered([filter.mode], filter.cutoff, hz));
        };
        let params = [path.show, path.link, filter.mode];
        Some(open_hz.map_or_else(
            || Changeover::plain(params),
            |open_hz| Changeover { point: f32::from(in_start), ..Changeover::covered(params, filter.cutoff, open_hz) },
        ))
    })
}

/// Modulation that moves to another target, and a drum that becomes another, fades out and in again.
fn fades(ends: &[Patch; 2]) -> impl Iterator<Item = Changeover> {
    let routes = ROUTES.into_iter().map(|slot| (connection(slot).to_vec(), slot.amount));
    let others = LFOS.into_iter().map(|lfo| (vec![lfo.target], lfo.depth)).chain([(vec![TransientType], TransientMix)]);
    let is_heard = |amount: Param| ends.iter().any(|end| end.inert(amount).is_none());
    let heard = routes.chain(others.filter(move |(_, amount)| is_heard(*amount)));
    heard.map(|(params, amount)| Changeover::covered(params, amount, [0.0; 2]))
}

/// A rate means another thing once its switches have moved, so it goes with them.
fn clocks(ends: &[Patch; 2]) -> impl Iterator<Item = Changeover> {
    let lfos = LFOS.into_iter().map(|lfo| (lfo.rate, vec![lfo.sync, lfo.triplet, lfo.mixed]));
    let clocks = lfos.chain([(DelayRate, vec![DelaySync]), (TranceGateRate, vec![TranceGateSync])]);
    let changed = clocks.filter(|(_, switches)| switches.iter().any(|&switch| ends[0][switch] != ends[1][switch]));
    changed.map(|(rate, switches)| Changeover::plain(switches.into_iter().chain([rate])))
}
