//! A whole sound.

use std::fmt;
use std::ops::Index;

use super::Param;
use super::groups::{FilterParams, MOD_FILTERS, OSCILLATORS};
use super::menus::{FilterModel, Menu, VoiceMode};
use crate::voices::filter::RINGING_FROM;

const OVERSAMPLED_FROM_RESONANCE: f32 = 0.35;

/// A value for every parameter, each in range and on its step. The default is the Init sound.
#[derive(Clone, PartialEq)]
pub struct Patch([f32; Param::COUNT]);

impl Default for Patch {
    fn default() -> Self {
        Patch(Param::ALL.map(Param::default_value))
    }
}

impl Patch {
    /// The caller vouches that the values are snapped.
    pub(crate) fn from_snapped(values: [f32; Param::COUNT]) -> Patch {
        Patch(values)
    }

    /// Sets the nearest value that the parameter can hold.
    pub fn set(&mut self, param: Param, value: f32) {
        self.0[param.index()] = param.snap(value);
    }

    #[must_use]
    pub fn with(mut self, param: Param, value: f32) -> Patch {
        self.set(param, value);
        self
    }

    pub fn is_on(&self, param: Param) -> bool {
        self[param] > 0.5
    }

    pub fn choice(&self, param: Param) -> usize {
        self[param] as usize
    }

    /// A menu's choice. `M` must be the parameter's own menu.
    #[inline(always)]
    pub fn menu<M: Menu>(&self, param: Param) -> M {
        debug_assert_eq!(param.kind(), super::Kind::Choice(M::LABELS));
        M::ALL[self.choice(param).min(M::ALL.len() - 1)]
    }

    pub fn chose<M: Menu>(&self, param: Param, choice: M) -> bool {
        self.menu::<M>(param) == choice
    }

    /// For a value that routes have moved, which is in range but need not be on a step.
    pub(crate) fn set_between_steps(&mut self, param: Param, value: f32) {
        self.0[param.index()] = value;
    }

    /// The parameters whose values differ, in the table's order.
    pub fn differences<'a>(&'a self, other: &'a Patch) -> impl Iterator<Item = Param> + 'a {
        Param::ALL.into_iter().filter(|&param| self[param] != other[param])
    }

    /// Whether mod filter `filter + 1` is in the signal path.
    pub(crate) fn has_mod_filter(&self, filter: usize) -> bool {
        self.is_on(MOD_FILTERS[filter].show) && !self.is_on(MOD_FILTERS[filter].link)
    }

    pub(crate) fn has_classic_filter(&self) -> bool {
        self.chose(Param::FilterModel, FilterModel::Classic)
    }

    pub(crate) fn is_poly(&self) -> bool {
        self.chose(Param::VoiceMode, VoiceMode::Poly)
    }

    /// Whether the oscillators need more than one plain wave each: unison, pulse width, sync, FM or ring.
    pub(crate) fn has_stack(&self) -> bool {
        let is_set = |param: Param| self[param] != param.default_value() || self.is_routed(param);
        let own = OSCILLATORS.iter().flat_map(|it| [it.unison_voices, it.unison_phase, it.sync, it.pulse_width]);
        own.chain([Param::FmAmount, Param::RingLevel]).any(|param| is_set(param) && self.inert(param).is_none())
    }
}

impl FilterParams {
    /// Whether it distorts or rings enough to be worth oversampling.
    pub(crate) fn is_hot(&self, patch: &Patch) -> bool {
        patch.is_on(self.warm) || patch[self.resonance] >= OVERSAMPLED_FROM_RESONANCE
    }

    pub fn is_oversampled(&self, patch: &Patch) -> bool {
        patch.is_on(Param::FilterOversample) && self.is_hot(patch)
    }

    /// Whether it sounds by itself, as a Classic or a mod filter.
    pub fn oscillates(&self, patch: &Patch) -> bool {
        patch[self.resonance] > RINGING_FROM
    }
}

impl Index<Param> for Patch {
    type Output = f32;

    fn index(&self, param: Param) -> &f32 {
        &self.0[param.index()]
    }
}

/// Lists only what differs from Init, to keep failed assertions readable.
impl fmt::Debug for Patch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.differences(&Patch::default()).map(|param| (param.id(), self[param]))).finish()
    }
}
