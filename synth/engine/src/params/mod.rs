//! The one description of the controls that engine, host, editor, files and tools all use.

mod gate;
mod gates;
pub mod groups;
pub mod menus;
mod patch;
pub(crate) mod route;
pub(crate) mod row;
pub(crate) mod section;
mod table;
mod tail;
pub(crate) mod timing;

pub use gate::Inert;
pub use patch::Patch;
pub use route::{Route, RouteTarget};
pub use row::{LevelEffect, Search, SearchScale, SearchStage};
use row::{ParamOrigin, Row};
pub use section::{Part, Section};
pub use table::Param;

/// The values that a parameter can hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A knob at position u in 0..1 means `min + (max - min) * u^(1 / skew)`.
    Number { min: f32, max: f32, step: f32, skew: f32 },
    /// Stored as 0 or 1.
    Switch,
    /// Stored as an index into these labels.
    Choice(&'static [&'static str]),
}

/// What a stored number means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// A switch or a menu.
    None,
    Hertz,
    Seconds,
    Milliseconds,
    Decibels,
    Semitones,
    Cents,
    Degrees,
    /// Stored as 0 to 100.
    Percent,
    /// Stored as 0 to 1, and also read and typed as a percentage.
    Fraction,
    /// An amplitude ratio, also read and typed in dB.
    Gain,
    /// From -1 (left) to 1 (right).
    Pan,
    Ratio,
    Q,
    Count,
    /// 0 to 12, standing for a frequency or a note value.
    LfoRate,
    /// 0 to 12, standing for a time or a note value.
    DelayTime,
    /// 0 to 12, standing for a frequency or a note value.
    GateRate,
    /// 0 to 640, standing for a decay time that depends on the reverb's type.
    ReverbSize,
    /// A percentage of its target's travel, also read and typed in the target's units.
    RouteAmount,
}

impl Param {
    const fn row(self) -> &'static Row {
        &table::ROWS[self.index()]
    }

    /// Its position in [`Param::ALL`].
    pub const fn index(self) -> usize {
        self as usize
    }

    pub fn id(self) -> &'static str {
        self.row().id
    }

    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// One sentence on what it does to the sound.
    pub fn meaning(self) -> &'static str {
        self.row().meaning
    }

    pub fn section(self) -> Section {
        self.row().section
    }

    pub fn unit(self) -> Unit {
        self.row().unit
    }

    pub const fn kind(self) -> Kind {
        self.row().kind
    }

    pub fn default_value(self) -> f32 {
        self.row().default
    }

    /// Whether Space Dust lacks it. A file has these only when they are off their default.
    pub fn is_added(self) -> bool {
        self.row().origin != ParamOrigin::SpaceDust
    }

    /// False for a menu that later versions may lengthen, as a host records a choice by its position among them all.
    pub fn is_automatable(self) -> bool {
        self.row().origin != ParamOrigin::OursGrowing
    }

    pub fn part(self) -> Part {
        self.section().part()
    }

    pub fn level_effect(self) -> LevelEffect {
        self.row().level_effect
    }

    pub fn search(self) -> Search {
        self.row().search
    }

    /// What else musicians look for it by, in lower case.
    pub fn other_names(self) -> impl Iterator<Item = &'static str> {
        self.row().other_names.split(", ").filter(|name| !name.is_empty())
    }

    /// The lowest and highest stored value.
    pub fn range(self) -> (f32, f32) {
        match self.kind() {
            Kind::Number { min, max, .. } => (min, max),
            Kind::Switch => (0.0, 1.0),
            Kind::Choice(labels) => (0.0, (labels.len() - 1) as f32),
        }
    }

    /// The nearest value that it can hold. NaN gives the default, and so does a choice that only a later version has.
    pub fn snap(self, value: f32) -> f32 {
        let (min, max) = self.range();
        if value.is_nan() || (value >= max + 0.5 && !self.is_automatable()) {
            return self.default_value();
        }
        let value = value.clamp(min, max);
        match self.kind() {
            Kind::Switch => f32::from(value > 0.5),
            Kind::Choice(_) => value.round() + 0.0,
            Kind::Number { step, .. } => {
                // Dividing by a whole number gives the float nearest to the decimal; adding zero clears a minus zero.
                let steps_per_unit = (1.0 / f64::from(step)).round();
                ((f64::from(value) * steps_per_unit).round() / steps_per_unit) as f32 + 0.0
            }
        }
    }

    /// The knob position, 0 to 1, of a stored value.
    pub fn to_knob(self, value: f32) -> f32 {
        let (min, max) = self.range();
        (f64::from(self.snap(value) - min) / f64::from(max - min)).powf(self.skew()) as f32
    }

    /// The stored value at a knob position.
    pub fn from_knob(self, position: f32) -> f32 {
        let (min, max) = self.range();
        let share = f64::from(position.clamp(0.0, 1.0)).powf(1.0 / self.skew());
        self.snap((f64::from(min) + f64::from(max - min) * share) as f32)
    }

    /// A value after its knob has turned by a share of its travel. It is in range, but not on a step.
    pub(crate) fn turned(self, value: f32, travel: f32) -> f32 {
        let (min, max) = self.range();
        match self.skew() as f32 {
            _ if travel == 0.0 => value,
            1.0 => (value + travel * (max - min)).clamp(min, max),
            skew => {
                let position = ((value - min).max(0.0) / (max - min)).powf(skew) + travel;
                min + (max - min) * position.clamp(0.0, 1.0).powf(skew.recip())
            }
        }
    }

    /// The knob's curve, carried on past both ends.
    pub(crate) fn position_of(self, value: f64) -> f64 {
        let (min, max) = self.range();
        let share = (value - f64::from(min)) / f64::from(max - min);
        share.abs().powf(self.skew()).copysign(share)
    }

    /// The inverse of [`position_of`](Self::position_of).
    pub(crate) fn value_at(self, position: f64) -> f64 {
        let (min, max) = self.range();
        f64::from(min) + f64::from(max - min) * position.abs().powf(self.skew().recip()).copysign(position)
    }

    fn skew(self) -> f64 {
        match self.kind() {
            Kind::Number { skew, .. } => f64::from(skew),
            Kind::Switch | Kind::Choice(_) => 1.0,
        }
    }
}
