//! The patch as the signal code sees it: every change is spread over a few milliseconds, and routes have moved what
//! all voices share.

use std::ops::Index;

use crate::dsp::grid::CELL;
use crate::groups::MOD_FILTERS;
use crate::menus::Menu;
use crate::params::section::SectionSet;
use crate::{Kind, Param, Patch, Section};

const CHANGE_S: f32 = 0.015;

/// Where each menu's weights start in one list of them all. The last entry is that list's length.
const FIRST_WEIGHTS: [usize; Param::COUNT + 1] = {
    let (mut firsts, mut index) = ([0; Param::COUNT + 1], 0);
    while index < Param::COUNT {
        let choices = if let Kind::Choice(labels) = Param::ALL[index].kind() { labels.len() } else { 0 };
        firsts[index + 1] = firsts[index] + choices;
        index += 1;
    }
    firsts
};

#[inline(always)]
fn weights_of(param: Param) -> std::ops::Range<usize> {
    static FIRSTS: [usize; Param::COUNT + 1] = FIRST_WEIGHTS;
    FIRSTS[param.index()]..FIRSTS[param.index() + 1]
}

/// Indexing gives a value on its way to the patch's. A switch passes through the values between 0 and 1.
pub struct Controls {
    /// Where the values are heading, routes included.
    pub patch: Patch,
    pub rate_hz: f32,
    pub tempo_bpm: f64,
    /// The patch as it was set, and the values on their way to it.
    stored: Patch,
    unrouted: [f32; Param::COUNT],
    /// How far routes have turned each knob, as a share of its travel.
    travels: [f32; Param::COUNT],
    values: [f32; Param::COUNT],
    weights: [f32; FIRST_WEIGHTS[Param::COUNT]],
    cells_left: [u16; Param::COUNT],
    /// The sections with cells left, those that moved in this cell, and those that moved in the last.
    pending: SectionSet,
    moved: SectionSet,
    moved_before: SectionSet,
}

impl Controls {
    pub fn new(rate_hz: f32, patch: &Patch) -> Controls {
        let mut controls = Controls {
            patch: patch.clone(),
            rate_hz,
            tempo_bpm: 120.0,
            stored: patch.clone(),
            unrouted: [0.0; Param::COUNT],
            travels: [0.0; Param::COUNT],
            values: [0.0; Param::COUNT],
            weights: [0.0; FIRST_WEIGHTS[Param::COUNT]],
            cells_left: [0; Param::COUNT],
            pending: SectionSet::default(),
            moved: SectionSet::default(),
            moved_before: SectionSet::default(),
        };
        controls.jump_to(patch);
        controls
    }

    pub fn stored(&self) -> &Patch {
        &self.stored
    }

    pub fn jump_to(&mut self, patch: &Patch) {
        self.stored.clone_from(patch);
        Param::ALL.into_iter().for_each(|param| self.approach(param, 1));
    }

    pub fn move_to(&mut self, patch: &Patch) {
        let cells = (1.0 / self.fade_per_cell()).ceil() as u16;
        for param in self.stored.differences(patch) {
            self.cells_left[param.index()] = cells;
            self.patch.set_between_steps(param, param.turned(patch[param], self.travels[param.index()]));
            self.pending.add(param.section());
        }
        self.stored.clone_from(patch);
    }

    pub fn set_tempo(&mut self, tempo_bpm: f64) {
        if tempo_bpm != self.tempo_bpm {
            self.tempo_bpm = tempo_bpm;
            let synced = SectionSet::of(&[
                Section::Lfo1,
                Section::Lfo2,
                Section::VoiceLfo1,
                Section::VoiceLfo2,
                Section::Delay,
                Section::TranceGate,
            ]);
            self.pending = self.pending.with(synced);
        }
    }

    /// Lets routes turn a knob that all voices share. Call it after [`begin_cell`](Self::begin_cell).
    pub fn turn(&mut self, param: Param, travel: f32) {
        if std::mem::replace(&mut self.travels[param.index()], travel) != travel {
            self.add_travel(param);
            self.moved.add(param.section());
        }
    }

    fn add_travel(&mut self, param: Param) {
        let (index, travel) = (param.index(), self.travels[param.index()]);
        self.values[index] = param.turned(self.unrouted[index], travel);
        self.patch.set_between_steps(param, param.turned(self.stored[param], travel));
    }

    pub fn begin_cell(&mut self) {
        (self.moved_before, self.moved, self.pending) = (self.moved, self.pending, SectionSet::default());
        if self.moved.is_empty() {
            return;
        }
        for param in Param::ALL {
            let cells_left = self.cells_left[param.index()];
            if cells_left > 0 {
                self.approach(param, cells_left);
            }
            if cells_left > 1 {
                self.pending.add(param.section());
            }
        }
    }

    fn approach(&mut self, param: Param, cells_left: u16) {
        let kept = f32::from(cells_left - 1) / f32::from(cells_left);
        let step = |value: &mut f32, target: f32| *value = target + (*value - target) * kept;
        step(&mut self.unrouted[param.index()], self.stored[param]);
        let chosen = self.stored.choice(param);
        for (choice, weight) in self.weights[weights_of(param)].iter_mut().enumerate() {
            step(weight, f32::from(choice == chosen));
        }
        self.cells_left[param.index()] = cells_left - 1;
        self.add_travel(param);
    }

    /// The sections that must be worked out again. One stays among them for a cell after its last move, so that
    /// ramps come to rest.
    #[inline(always)]
    pub fn changes(&self) -> SectionSet {
        self.moved.with(self.moved_before)
    }

    #[inline(always)]
    pub fn changed(&self, sections: &[Section]) -> bool {
        self.changes().has_any(sections)
    }

    /// One cell's move from `now` to `wanted`, in step with `param`: for a value that is far from linear in it.
    pub fn ease(&self, param: Param, now: f32, wanted: f32, jump: bool) -> f32 {
        let cells_left = if jump { 0.0 } else { f32::from(self.cells_left[param.index()]) };
        wanted + (now - wanted) * cells_left / (cells_left + 1.0)
    }

    /// How much of a menu's choice is heard, from 0 to 1.
    #[inline(always)]
    pub fn weight<M: Menu>(&self, param: Param, choice: M) -> f32 {
        self.weights[weights_of(param).start + choice.index()]
    }

    /// How much of a whole change or crossfade one cell covers.
    pub fn fade_per_cell(&self) -> f32 {
        CELL as f32 / (CHANGE_S * self.rate_hz)
    }

    /// How much of mod filter `filter + 1` is in the signal path.
    pub fn mod_filter_presence(&self, filter: usize) -> f32 {
        self[MOD_FILTERS[filter].show] * (1.0 - self[MOD_FILTERS[filter].link])
    }
}

impl Index<Param> for Controls {
    type Output = f32;

    #[inline(always)]
    fn index(&self, param: Param) -> &f32 {
        &self.values[param.index()]
    }
}
