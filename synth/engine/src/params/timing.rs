//! What the opaque rate and size parameters stand for in hertz, seconds and beats.

use super::groups::{ENVELOPES, LFOS};
use super::menus::ReverbType;
use super::{Param, Patch};

/// The longest echo. A synced time past it is halved until it fits, which keeps it on the beat.
pub(crate) const LONGEST_DELAY_S: f64 = 8.0;
/// Feedback at or below this bypasses the delay.
pub(crate) const DELAY_BYPASS_PERCENT: f32 = 0.1;
pub(crate) const FAST_ATTACK_SHARE: f64 = 0.05;

const STRAIGHT_BEATS: [f64; 9] = [8.0, 4.0, 2.0, 1.0, 0.5, 0.25, 0.125, 0.0625, 0.03125];
#[rustfmt::skip]
const TRIPLET_BEATS: [f64; 9] =
    [32.0 / 3.0, 16.0 / 3.0, 8.0 / 3.0, 4.0 / 3.0, 2.0 / 3.0, 1.0 / 3.0, 1.0 / 6.0, 1.0 / 12.0, 1.0 / 24.0];
#[rustfmt::skip]
const MIXED_BEATS: [f64; 18] = [
    8.0, 6.0, 4.0, 8.0 / 3.0, 2.0, 4.0 / 3.0, 1.0, 2.0 / 3.0, 0.5, 1.0 / 3.0, 0.25, 1.0 / 6.0, 0.125, 1.0 / 12.0,
    0.0625, 5.0 / 98.0, 0.03125, 0.03125,
];
const DELAY_BEATS: [f64; 18] =
    [0.125, 1.0 / 6.0, 0.25, 0.375, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 16.0, 19.6, 32.0, 32.0];

/// A 0 to 12 parameter that sets a period, freely or as a note value.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Clock {
    Lfo(usize),
    Delay,
    Gate,
}

impl Clock {
    pub fn of(param: Param) -> Option<Clock> {
        [Clock::Lfo(0), Clock::Lfo(1), Clock::Delay, Clock::Gate].into_iter().find(|clock| clock.rate() == param)
    }

    pub fn rate(self) -> Param {
        match self {
            Clock::Lfo(lfo) => LFOS[lfo].rate,
            Clock::Delay => Param::DelayRate,
            Clock::Gate => Param::TranceGateRate,
        }
    }

    pub fn sync(self) -> Param {
        match self {
            Clock::Lfo(lfo) => LFOS[lfo].sync,
            Clock::Delay => Param::DelaySync,
            Clock::Gate => Param::TranceGateSync,
        }
    }

    /// The unsynced period at a stored 0, and how many times shorter it is at 12.
    fn free_span(self) -> (f64, f64) {
        match self {
            Clock::Lfo(_) => (100.0, 20_000.0),
            Clock::Delay => (2.0, 100.0),
            Clock::Gate => (10.0, 200.0),
        }
    }

    pub fn free_period_s(self, stored: f32) -> f64 {
        let (longest_s, span) = self.free_span();
        longest_s / span.powf(f64::from(stored) / 12.0)
    }

    /// Not limited to the parameter's range.
    pub fn stored_for_period(self, period_s: f64) -> f64 {
        let (longest_s, span) = self.free_span();
        12.0 * (longest_s / period_s).ln() / span.ln()
    }

    /// The synced period in quarter notes.
    pub fn beats(self, stored: f32, patch: &Patch) -> f64 {
        let share = f64::from(stored) / 12.0;
        let pick = |table: &[f64], share: f64| table[(share * (table.len() - 1) as f64 + 1e-9).round() as usize];
        match self {
            Clock::Delay => pick(&DELAY_BEATS, (1.0 - share).powf(2.5)),
            Clock::Lfo(lfo) if patch.is_on(LFOS[lfo].triplet) => {
                let mixed = patch.is_on(LFOS[lfo].mixed);
                pick(if mixed { &MIXED_BEATS } else { &TRIPLET_BEATS }, share)
            }
            Clock::Lfo(_) | Clock::Gate => pick(&STRAIGHT_BEATS, share),
        }
    }

    pub fn period_s(self, patch: &Patch, tempo_bpm: f64) -> f64 {
        let stored = patch[self.rate()];
        if patch.is_on(self.sync()) { self.beats(stored, patch) * 60.0 / tempo_bpm } else { self.free_period_s(stored) }
    }
}

/// The feedback gain of the reverb's loop at a stored size.
pub(crate) fn reverb_feedback(kind: ReverbType, size: f32) -> f32 {
    let (early, late) = ((size / 0.8).min(1.0), ((size - 0.8) / 639.2).max(0.0));
    if kind == ReverbType::VoidVerb { 0.55 * early + 0.35 * late } else { 0.7 + 0.14 * (early + late) }
}

/// Roughly the time that the reverb's lows take to fall by 60 dB.
pub(crate) fn reverb_decay_s(kind: ReverbType, size: f32) -> f32 {
    let feedback = reverb_feedback(kind, size);
    // The signal meets the feedback gain once in this time. The plate's diffusers ring even without it.
    let (trip_s, least_s) = if kind == ReverbType::VoidVerb { (0.197, 0.5) } else { (0.032, 0.0) };
    ring_time_s(trip_s, feedback, 60.0).max(least_s)
}

pub(super) fn ring_time_s(trip_s: f32, feedback: f32, fall_db: f32) -> f32 {
    if feedback >= 1.0 { f32::INFINITY } else { trip_s * fall_db / (-20.0 * feedback.log10()) }
}

impl Patch {
    /// The frequency of LFO `lfo + 1`.
    pub fn lfo_rate_hz(&self, lfo: usize, tempo_bpm: f64) -> f32 {
        Clock::Lfo(lfo.min(1)).period_s(self, tempo_bpm).recip() as f32
    }

    /// Whole patterns a second.
    pub fn gate_rate_hz(&self, tempo_bpm: f64) -> f32 {
        Clock::Gate.period_s(self, tempo_bpm).recip() as f32
    }

    pub fn delay_time_s(&self, tempo_bpm: f64) -> f32 {
        let wanted_s = Clock::Delay.period_s(self, tempo_bpm);
        (wanted_s / (wanted_s / LONGEST_DELAY_S).log2().ceil().max(0.0).exp2()) as f32
    }

    pub(crate) fn has_delay(&self) -> bool {
        self.is_on(Param::DelayEnabled) && self[Param::DelayDecay] > DELAY_BYPASS_PERCENT
    }

    pub(crate) fn reverb_type(&self) -> ReverbType {
        self.menu(Param::ReverbType)
    }

    pub(crate) fn has_reverb(&self) -> bool {
        self.is_on(Param::ReverbEnabled) && self[Param::ReverbDecayTime] > 0.0
    }

    /// How long `envAttack` or `filterEnvAttack` really takes.
    pub fn attack_s(&self, attack: Param) -> f32 {
        self[attack] * self.time_scale(attack) as f32
    }

    /// Real seconds for each stored one.
    pub(crate) fn time_scale(&self, param: Param) -> f64 {
        if fast_switch(param).is_some_and(|fast| self.is_on(fast)) { FAST_ATTACK_SHARE } else { 1.0 }
    }
}

/// The switch that shortens an attack.
pub(crate) fn fast_switch(param: Param) -> Option<Param> {
    ENVELOPES.iter().find(|envelope| envelope.attack == param).map(|envelope| envelope.fast)
}
