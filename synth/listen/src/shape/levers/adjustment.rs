//! The ways in which a lever turns controls. Each amount given here is for a full pull.

use moondust_engine::{Param, Param::*, Patch};

use super::Frequencies;

pub(super) const LOW_PASS: usize = 0;
pub(super) const HIGH_PASS: usize = 2;

/// Frequency, gain and Q.
type EqBand = [Param; 3];

const LOW_SHELF: EqBand = [FinalEqB1Freq, FinalEqB1Gain, FinalEqB1Q];
const HIGH_SHELF: EqBand = [FinalEqB5Freq, FinalEqB5Gain, FinalEqB5Q];
const BELLS: [EqBand; 3] = [
    [FinalEqB2Freq, FinalEqB2Gain, FinalEqB2Q],
    [FinalEqB3Freq, FinalEqB3Gain, FinalEqB3Q],
    [FinalEqB4Freq, FinalEqB4Gain, FinalEqB4Q],
];
/// A band set to less than this is free for another job.
const IDLE_GAIN_DB: f32 = 0.5;

/// Mode and cutoff.
const FILTERS: [(Param, Param); 3] =
    [(FilterMode, FilterCutoff), (ModFilter1Mode, ModFilter1Cutoff), (ModFilter2Mode, ModFilter2Cutoff)];

/// Show, link, mode, cutoff, resonance and key tracking; and the target of the LFO that goes with it.
#[rustfmt::skip]
const MOD_FILTERS: [([Param; 6], Param); 2] = [
    ([ModFilter1Show, ModFilter1LinkToMaster, ModFilter1Mode, ModFilter1Cutoff, ModFilter1Resonance, ModFilter1KeyTrack], Lfo1Target),
    ([ModFilter2Show, ModFilter2LinkToMaster, ModFilter2Mode, ModFilter2Cutoff, ModFilter2Resonance, ModFilter2KeyTrack], Lfo2Target),
];
/// Where key tracking leaves a cutoff as it is.
const MIDDLE_C_HZ: f32 = 261.63;

/// A patch that a lever is changing.
pub(super) struct Adjustment {
    pub patch: Patch,
    /// How far the lever is pulled, from 0 to 1.
    pub pull: f32,
    pub frequencies: Frequencies,
}

impl Adjustment {
    pub fn is_live(&self, param: Param) -> bool {
        self.patch.inert(param).is_none()
    }

    pub fn set(&mut self, values: &[(Param, f32)]) {
        values.iter().for_each(|&(param, value)| self.patch.set(param, value));
    }

    /// Brings in a stage that is out of circuit with these settings, whatever it was left at. `member` is one of its
    /// parameters.
    pub fn bring_in(&mut self, member: Param, settings: &[(Param, f32)]) {
        if !self.is_live(member) {
            self.set(settings);
        }
    }

    /// Goes to a round number near `value`, unless that is hardly a move.
    fn turn(&mut self, param: Param, value: f32) {
        if (value - self.patch[param]).abs() > 0.04 * value.abs() {
            self.patch.set(param, rounded(value));
        }
    }

    pub fn add(&mut self, param: Param, amount: f32) {
        self.turn(param, self.patch[param] + amount * self.pull);
    }

    pub fn scale(&mut self, param: Param, octaves: f32) {
        self.turn(param, self.patch[param] * (octaves * self.pull).exp2());
    }

    pub fn towards(&mut self, param: Param, end: f32) {
        self.add(param, end - self.patch[param]);
    }

    pub fn raise_to(&mut self, param: Param, end: f32) {
        self.towards(param, end.max(self.patch[param]));
    }

    pub fn lower_to(&mut self, param: Param, end: f32) {
        self.towards(param, end.min(self.patch[param]));
    }

    /// Like `towards`, in equal ratios, for frequencies and times.
    pub fn glide_to(&mut self, param: Param, end: f32) {
        self.scale(param, (end / self.patch[param].max(1e-3)).log2());
    }

    pub fn fade_out(&mut self, params: &[Param]) {
        params.iter().for_each(|&param| self.towards(param, 0.0));
    }

    /// Moves the cutoff of each filter of a mode, no further than its range allows, so that the whole pull counts.
    pub fn move_filters(&mut self, mode: usize, octaves: f32) {
        for (_, cutoff) in FILTERS.into_iter().filter(|&(of, _)| self.patch.choice(of) == mode).collect::<Vec<_>>() {
            self.move_cutoff(cutoff, octaves);
        }
    }

    pub fn move_cutoff(&mut self, cutoff: Param, octaves: f32) {
        let (lowest, highest) = cutoff.range();
        self.glide_to(cutoff, (self.patch[cutoff] * octaves.exp2()).clamp(lowest, highest));
    }

    /// Makes the main filter follow the keys, without moving it on this one.
    pub fn track_keys(&mut self) {
        if !self.patch.is_on(FilterKeyTrack) {
            self.set(&[
                (FilterKeyTrack, 1.0),
                (FilterCutoff, self.patch[FilterCutoff] * MIDDLE_C_HZ / self.frequencies.key_hz),
            ]);
        }
    }

    /// Brings in an idle mod filter as a high-pass that follows the keys, just under the sound, and raises it.
    pub fn add_high_pass(&mut self, octaves: f32) {
        // Unlinking a mod filter takes its LFO off the main filter.
        let is_free = |&(filter, lfo_target): &([Param; 6], Param)| {
            !(self.is_live(filter[3]) || self.is_live(lfo_target) && self.patch.choice(lfo_target) == 1)
        };
        let Some((filter, _)) = MOD_FILTERS.into_iter().find(is_free) else { return };
        let start_hz = 0.5 * self.frequencies.lowest_hz * MIDDLE_C_HZ / self.frequencies.key_hz;
        self.set(&filter.into_iter().zip([1.0, 0.0, HIGH_PASS as f32, start_hz, 0.19, 1.0]).collect::<Vec<_>>());
        self.scale(filter[3], octaves);
    }

    /// Switches the EQ on, flat, unless it is on.
    fn open_eq(&mut self) {
        let flat = [LOW_SHELF, BELLS[0], BELLS[1], BELLS[2], HIGH_SHELF].map(|[_, gain, _]| (gain, 0.0));
        self.bring_in(FinalEqB1Gain, &flat);
        self.patch.set(FinalEqEnabled, 1.0);
    }

    fn is_idle(&self, [_, gain, _]: EqBand) -> bool {
        self.patch[gain].abs() < IDLE_GAIN_DB
    }

    fn octaves_away(&self, [frequency, ..]: EqBand, hz: f32) -> f32 {
        (self.patch[frequency] / hz).log2().abs()
    }

    /// Adds gain to a band, after placing it if it is idle.
    fn use_band(&mut self, band @ [frequency, gain, q]: EqBand, hz: f32, width_q: f32, gain_db: f32) {
        if self.is_idle(band) {
            self.set(&[(frequency, rounded(hz)), (q, width_q)]);
        }
        self.add(gain, gain_db);
    }

    /// Uses a bell that is as wide and already near, else an idle one, else moves the one that does least.
    pub fn bell(&mut self, hz: f32, width_q: f32, gain_db: f32) {
        self.open_eq();
        let effort = |&band @ [_, gain, q]: &EqBand| match self.octaves_away(band, hz) {
            octaves if self.is_idle(band) => 1.0 + octaves / 100.0,
            octaves @ ..0.6 if self.patch[q] <= 1.5 && width_q <= 1.5 => octaves,
            octaves => 2.0 + self.patch[gain].abs() * octaves.min(2.0),
        };
        let Some(band) = BELLS.into_iter().min_by(|a, b| effort(a).total_cmp(&effort(b))) else { return };
        if effort(&band) >= 2.0 {
            self.patch.set(band[1], 0.0);
        }
        self.use_band(band, hz, width_q, gain_db);
    }

    pub fn high_shelf(&mut self, hz: f32, gain_db: f32) {
        self.shelf(HIGH_SHELF, hz, (hz * 2.5).min(12_000.0), gain_db);
    }

    pub fn low_shelf(&mut self, hz: f32, gain_db: f32) {
        self.shelf(LOW_SHELF, hz, hz / 2.2, gain_db);
    }

    /// If the shelf is busy elsewhere, a broad bell stands in for it.
    fn shelf(&mut self, band: EqBand, hz: f32, bell_hz: f32, gain_db: f32) {
        self.open_eq();
        let has_room = (self.patch[band[1]] + gain_db / 2.0).abs() <= band[1].range().1;
        if self.is_idle(band) || has_room && self.octaves_away(band, hz) < 1.0 {
            self.use_band(band, hz, 0.71, gain_db);
        } else {
            self.bell(bell_hz, 0.4, gain_db);
        }
    }

    /// Turns the high shelf where it stands.
    pub fn turn_high_shelf(&mut self, gain_db: f32) {
        if self.is_live(HIGH_SHELF[1]) && !self.is_idle(HIGH_SHELF) {
            self.use_band(HIGH_SHELF, 0.0, 0.0, gain_db);
        }
    }
}

/// To two digits, as a person would type it.
fn rounded(value: f32) -> f32 {
    let unit = 10f32.powf(value.abs().max(1e-3).log10().floor() - 1.0);
    (value / unit).round() * unit
}
