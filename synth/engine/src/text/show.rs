//! Stored values in real units. Whatever is shown can be typed back in.

use super::note_value;
use crate::params::groups::ROUTES;
use crate::params::timing::{Clock, reverb_decay_s};
use crate::{Kind, Param, Patch, Unit};

/// At most this many decimals, without trailing zeros.
pub(super) fn decimal(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    let text = if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    if text == "-0" { "0".into() } else { text.into() }
}

fn significant(value: f64, digits: i32) -> String {
    decimal(value, (digits - 1 - value.log10().floor() as i32).clamp(0, 6) as usize)
}

impl Patch {
    /// The value in real units, after the stored number where the two differ: "1.2 kHz", "Saw", "6 (1.414 Hz)".
    pub fn show(&self, param: Param) -> String {
        self.show_value(param, self[param])
    }

    /// Like [`show`](Patch::show), for another value of the parameter.
    pub fn show_value(&self, param: Param, value: f32) -> String {
        let real = self.show_brief(param, value);
        match param.unit() {
            Unit::Fraction | Unit::Gain | Unit::Pan => {}
            Unit::LfoRate | Unit::DelayTime | Unit::GateRate | Unit::ReverbSize => {}
            Unit::RouteAmount if !real.ends_with('%') => {}
            _ if self.time_scale(param) != 1.0 => {}
            _ => return real,
        }
        format!("{} ({real})", decimal(f64::from(param.snap(value)), 4))
    }

    /// Real units alone, for the label of a knob: "1.414 Hz", "-3.1 dB", "30%".
    pub fn show_brief(&self, param: Param, value: f32) -> String {
        let stored = param.snap(value);
        match (param.kind(), Clock::of(param)) {
            (Kind::Switch, _) => if stored > 0.5 { "on" } else { "off" }.into(),
            (Kind::Choice(labels), _) => labels[stored as usize].into(),
            (_, Some(clock)) if self.is_on(clock.sync()) => note_value::show(clock.beats(stored, self)),
            (_, Some(Clock::Delay)) => format!("{} ms", significant(Clock::Delay.free_period_s(stored) * 1000.0, 4)),
            (_, Some(clock)) => format!("{} Hz", significant(clock.free_period_s(stored).recip(), 4)),
            _ if param.unit() == Unit::ReverbSize && stored == 0.0 => "0 s".into(),
            _ if param.unit() == Unit::ReverbSize => {
                format!("{} s", decimal(f64::from(reverb_decay_s(self.reverb_type(), stored)), 2))
            }
            _ if self.time_scale(param) != 1.0 => {
                format!("{} ms", decimal(f64::from(stored) * self.time_scale(param) * 1000.0, 3))
            }
            _ => match self.target_of_amount(param) {
                Some(target) => self.show_route_amount(target, stored),
                None => show_number(param.unit(), f64::from(stored)),
            },
        }
    }

    /// What the parameter can be: "20 Hz to 20 kHz", "Sine, Triangle, Saw, Square".
    pub fn show_range(&self, param: Param) -> String {
        match param.kind() {
            Kind::Switch => "on or off".into(),
            Kind::Choice(_) if ROUTES.iter().any(|slot| slot.target == param) => {
                "Off, pitch, amp, pan, or the id of a continuous parameter".into()
            }
            Kind::Choice(labels) => labels.join(", "),
            Kind::Number { min, max, .. } => {
                format!("{} to {}", self.show_value(param, min), self.show_value(param, max))
            }
        }
    }
}

fn show_number(unit: Unit, value: f64) -> String {
    let plain = decimal(value, 2);
    match unit {
        Unit::Hertz if value >= 1000.0 => format!("{} kHz", decimal(value / 1000.0, 3)),
        Unit::Hertz => format!("{plain} Hz"),
        Unit::Seconds if value < 1.0 => format!("{} ms", decimal(value * 1000.0, 1)),
        Unit::Seconds => format!("{} s", decimal(value, 4)),
        Unit::Milliseconds => format!("{plain} ms"),
        Unit::Decibels => format!("{plain} dB"),
        Unit::Semitones => format!("{plain} st"),
        Unit::Cents => format!("{plain} ct"),
        Unit::Degrees => format!("{plain}°"),
        Unit::Percent | Unit::RouteAmount => format!("{plain}%"),
        Unit::Fraction => format!("{}%", decimal(value * 100.0, 2)),
        Unit::Gain if value == 0.0 => "-inf dB".into(),
        // Above unity a step is under 0.1 dB.
        Unit::Gain => format!("{} dB", decimal(20.0 * value.log10(), if value > 0.8 { 2 } else { 1 })),
        Unit::Pan if value == 0.0 => "centre".into(),
        Unit::Pan => format!("{}% {}", decimal(value.abs() * 100.0, 0), if value < 0.0 { "left" } else { "right" }),
        Unit::Ratio => format!("{plain}:1"),
        Unit::Count => decimal(value, 3),
        _ => plain,
    }
}
