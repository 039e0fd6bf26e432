//! The ways in which a lever turns controls. Each amount given here is for a full pull.

use moondust_engine::groups::{EqBandParams, FILTERS, LFOS, MOD_FILTERS, ToneParams};
use moondust_engine::menus::{FilterMode, LfoTarget, Menu};
use moondust_engine::{Param, Param::*, Patch};

use super::SoundOutline;
use crate::shape::aim::Aim;
use crate::shape::equalizer::{self, BELLS, HIGH_SHELF, LOW_SHELF, SHELF_Q};

/// Where key tracking leaves a cutoff as it is.
const MIDDLE_C_HZ: f32 = 261.63;
/// The resonances at which a voice's filter, and an effect's, has no peak.
pub(super) const FLAT_RESONANCE: f32 = 0.19;
const FLAT_EFFECT_RESONANCE: f32 = 0.12;

/// A patch that a lever is changing.
pub(super) struct Adjustment {
    pub patch: Patch,
    /// How far the lever is pulled, from 0 to 1.
    pub pull: f32,
    pub sound: SoundOutline,
    pub aim: Aim,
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

    /// Goes to a round number near `value`, unless that is hardly a move. An exact aim needs finer steps.
    fn turn(&mut self, param: Param, value: f32) {
        let (least_share, digits) = if self.aim.is_exact() { (0.005, 3.0) } else { (0.04, 2.0) };
        if (value - self.patch[param]).abs() > least_share * value.abs() {
            self.patch.set(param, rounded(value, digits));
        }
    }

    pub fn turn_knob(&mut self, param: Param, end: f32) {
        let start = param.to_knob(self.patch[param]);
        self.turn(param, param.from_knob(start + 0.8 * self.pull * (end - start)));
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

    /// Towards the first end for an aim that falls, and the second for one that rises, in equal ratios.
    pub fn glide_with_aim(&mut self, param: Param, [low, high]: [f32; 2]) {
        let now = self.patch[param];
        self.glide_to(param, if self.aim.rises { high.max(now) } else { low.min(now) });
    }

    pub fn fade_out(&mut self, params: &[Param]) {
        params.iter().for_each(|&param| self.towards(param, 0.0));
    }

    /// Moves the cutoff of each filter of a mode, no further than its range allows, so that the whole pull counts.
    pub fn move_filters(&mut self, mode: FilterMode, octaves: f32) {
        for filter in FILTERS {
            // The models that have no modes are treated as the low-pass that the commonest of them is.
            let own_mode = if self.is_live(filter.mode) { self.patch.menu(filter.mode) } else { FilterMode::LowPass };
            if own_mode == mode {
                self.move_cutoff(filter.cutoff, octaves);
            }
        }
    }

    pub fn move_cutoff(&mut self, cutoff: Param, octaves: f32) {
        let (lowest, highest) = cutoff.range();
        self.glide_to(cutoff, (self.patch[cutoff] * octaves.exp2()).clamp(lowest, highest));
    }

    /// Makes the main filter follow the keys, without moving it on this one.
    pub fn track_keys(&mut self) {
        if !self.patch.is_on(FilterKeyTrack) {
            let cutoff_hz = self.patch[FilterCutoff] * MIDDLE_C_HZ / self.sound.key_hz;
            self.set(&[(FilterKeyTrack, 1.0), (FilterCutoff, cutoff_hz)]);
        }
    }

    /// Brings in an idle mod filter that follows the keys, at this cutoff on this one, and moves it.
    pub fn add_filter(&mut self, mode: FilterMode, start_hz: f32, octaves: f32) {
        // Unlinking a mod filter takes its LFO off the main filter.
        let is_swept =
            |place: usize| self.is_live(LFOS[place].rate) && self.patch.chose(LFOS[place].target, LfoTarget::Filter);
        let free = (0..MOD_FILTERS.len()).find(|&place| !self.is_live(FILTERS[place + 1].cutoff) && !is_swept(place));
        let Some((path, filter)) = free.map(|place| (MOD_FILTERS[place], FILTERS[place + 1])) else { return };
        self.set(&[(path.show, 1.0), (path.link, 0.0), (filter.mode, mode.value()), (filter.key_track, 1.0)]);
        self.set(&[(filter.resonance, FLAT_RESONANCE), (filter.warm, 0.0)]);
        self.set(&[(filter.cutoff, start_hz * MIDDLE_C_HZ / self.sound.key_hz)]);
        self.scale(filter.cutoff, octaves);
    }

    /// A high-pass that starts just under the sound, and rises.
    pub fn add_high_pass(&mut self, octaves: f32) {
        self.add_filter(FilterMode::HighPass, 0.5 * self.sound.lowest_hz, octaves);
    }

    /// Switches on an effect's filters, wide open, unless they are on.
    pub fn bring_in_filters(&mut self, tone: ToneParams) {
        let open = [(tone.filtering, 1.0), (tone.high_pass, 40.0), (tone.low_pass, 2e4)];
        let flat = [tone.high_pass_resonance, tone.low_pass_resonance].map(|it| (it, FLAT_EFFECT_RESONANCE));
        self.bring_in(tone.high_pass, &[&open[..], &flat].concat());
    }

    /// Adds gain to a band, after placing it if it is idle.
    fn use_band(&mut self, band: EqBandParams, hz: f32, q: f32, gain_db: f32) {
        equalizer::place(&mut self.patch, band, rounded(hz, 2.0), q);
        self.add(band.gain, gain_db);
    }

    /// Uses a bell that is as wide and already near, or an idle one. If all are busy, one within an octave is turned
    /// where it stands.
    pub fn bell(&mut self, hz: f32, q: f32, gain_db: f32) {
        let away = |band: &EqBandParams| equalizer::octaves_away(&self.patch, *band, hz);
        let nearest = || BELLS.into_iter().filter(|band| away(band) < 1.0).min_by(|a, b| away(a).total_cmp(&away(b)));
        if let Some(band) = equalizer::bell_for(&self.patch, hz, q, (0.5 / q).min(0.6)).or_else(nearest) {
            self.use_band(band, hz, q, gain_db);
        }
    }

    pub fn high_shelf(&mut self, hz: f32, gain_db: f32) {
        self.shelf(HIGH_SHELF, hz, (hz * 2.5).min(12_000.0), gain_db);
    }

    pub fn low_shelf(&mut self, hz: f32, gain_db: f32) {
        self.shelf(LOW_SHELF, hz, hz / 2.2, gain_db);
    }

    /// If the shelf is busy elsewhere, a broad bell stands in for it.
    fn shelf(&mut self, band: EqBandParams, hz: f32, bell_hz: f32, gain_db: f32) {
        let has_room = (self.patch[band.gain] + gain_db / 2.0).abs() <= band.gain.range().1;
        if equalizer::is_idle(&self.patch, band) || has_room && equalizer::octaves_away(&self.patch, band, hz) < 1.0 {
            self.use_band(band, hz, SHELF_Q, gain_db);
        } else {
            self.bell(bell_hz, 0.4, gain_db);
        }
    }

    /// Turns the high shelf where it stands.
    pub fn turn_high_shelf(&mut self, gain_db: f32) {
        if !equalizer::is_idle(&self.patch, HIGH_SHELF) {
            self.add(HIGH_SHELF.gain, gain_db);
        }
    }

    /// A shelf if the band reaches an end of the spectrum, and otherwise a bell as wide as the band.
    pub fn equalize(&mut self, [low_hz, high_hz]: [f32; 2], gain_db: f32) {
        let centre_hz = (low_hz * high_hz).sqrt();
        match (low_hz, high_hz) {
            (..=30.0, _) => self.low_shelf(high_hz, gain_db),
            (_, 16_000.0..) => self.high_shelf(low_hz, gain_db),
            _ => self.bell(centre_hz, rounded((centre_hz / (high_hz - low_hz)).min(8.0), 2.0), gain_db),
        }
    }
}

/// To a few digits, as a person would type it.
fn rounded(value: f32, digits: f32) -> f32 {
    let unit = 10f32.powf(value.abs().max(1e-3).log10().floor() + 1.0 - digits);
    (value / unit).round() * unit
}
