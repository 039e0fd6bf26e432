//! The columns of the parameter table.

use super::gate::Gate;
use super::menus::Menu;
use super::{Kind, Section, Unit};

pub(super) struct Row {
    pub id: &'static str,
    pub name: &'static str,
    pub section: Section,
    pub kind: Kind,
    pub unit: Unit,
    pub default: f32,
    pub origin: ParamOrigin,
    /// All of these must hold for it to be heard.
    pub gates: &'static [Gate],
    pub level_effect: LevelEffect,
    pub search: Search,
    pub meaning: &'static str,
    /// Separated by commas.
    pub other_names: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ParamOrigin {
    SpaceDust,
    Ours,
    /// A menu of ours that later versions may lengthen, so hosts must not record positions in it.
    OursGrowing,
}

/// Whether moving a parameter can make the sound louder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LevelEffect {
    Never,
    WhenRaised,
    EitherWay,
}

/// Whether routes can move a parameter, and the code by which presets store it as their target.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Routing {
    Unrouted,
    /// Each voice has its own value.
    PerVoice(usize),
    /// There is one value, which follows the newest voice.
    Shared(usize),
}

/// How a search for a sound treats a parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Search {
    /// It is never turned by degrees.
    Fixed,
    /// It switches on a block that a sound can do without.
    Block,
    Turned(SearchScale),
}

/// A search opens in stages, as it does worse with more controls than it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SearchStage {
    /// Levels, the filter and the envelopes.
    Core,
    /// The effects and finer points.
    Detail,
    Equalizer,
}

/// A scale on which one step is a modest, audible change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SearchScale {
    pub stage: SearchStage,
    /// With an offset, steps are of ln(value + offset).
    pub log_offset: Option<f32>,
    pub step: f32,
    /// Where to look when starting afresh.
    pub usual: (f32, f32),
    /// Where to stay, if that is narrower than the parameter's range.
    pub limits: Option<(f32, f32)>,
}

pub(super) const fn by_step(stage: SearchStage, step: f32, usual: (f32, f32)) -> Search {
    Search::Turned(SearchScale { stage, log_offset: None, step, usual, limits: None })
}

pub(super) const fn by_ratio(stage: SearchStage, offset: f32, step: f32, usual: (f32, f32)) -> Search {
    Search::Turned(SearchScale { stage, log_offset: Some(offset), step, usual, limits: None })
}

impl Search {
    pub(super) const fn within(self, low: f32, high: f32) -> Search {
        match self {
            Search::Turned(scale) => Search::Turned(SearchScale { limits: Some((low, high)), ..scale }),
            other => other,
        }
    }
}

pub(super) const fn linear(min: f32, max: f32, step: f32) -> Kind {
    skewed(min, max, step, 1.0)
}

pub(super) const fn skewed(min: f32, max: f32, step: f32, skew: f32) -> Kind {
    Kind::Number { min, max, step, skew }
}

pub(super) const fn menu<M: Menu>() -> Kind {
    Kind::Choice(M::LABELS)
}

/// Makes `Param`, `ROWS`, `ROUTINGS` and `ROUTES` from the table.
macro_rules! parameters {
    ($($section:ident { $($rows:tt)* })* ; $($slot:literal $source:ident $target:ident $amount:ident $via:ident)*) => {
        parameters! { @expand
            $($section { $($rows)* })*
            $(Routes {
                $source(concat!("route", $slot, "Source"), concat!("Route ", $slot, " Source"), menu::<RouteSource>(), None) = 0.0
                    { OursGrowing, [ROUTE], EitherWay, Unrouted, Fixed }
                    "What drives this route."
                    + "modulation matrix, mod wheel, aftertouch, pressure, velocity"
                $target(concat!("route", $slot, "Target"), concat!("Route ", $slot, " Target"), Kind::Choice(&ROUTE_TARGET_LABELS), None) = 0.0
                    { OursGrowing, [ROUTE], EitherWay, Unrouted, Fixed }
                    "What this route moves."
                $amount(concat!("route", $slot, "Amount"), concat!("Route ", $slot, " Amount"), linear(-100.0, 100.0, 0.01), RouteAmount) = 0.0
                    { Ours, [ROUTE], EitherWay, Unrouted, Fixed }
                    "How far this route moves its target, as a share of the knob's travel or in the target's units."
                $via(concat!("route", $slot, "Via"), concat!("Route ", $slot, " Via"), menu::<RouteSource>(), None) = 0.0
                    { OursGrowing, [ROUTE], EitherWay, Unrouted, Fixed }
                    "A second source that scales this route."
            })*
        }

        pub const ROUTES: [RouteParams; [$($slot),*].len()] =
            [$(RouteParams { source: $source, target: $target, amount: $amount, via: $via }),*];
    };
    (@expand $($section:ident {$(
        $variant:ident($id:expr, $name:expr, $kind:expr, $unit:ident) = $default:literal
            { $origin:ident, [$($gate:expr),*], $level_effect:ident, $routing:expr, $search:expr }
            $meaning:literal
            $(+ $other_names:literal)?
    )*})*) => {
        /// One control of the synth. Store its [`id`](Param::id), never its position.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Param { $($(#[doc = $meaning] $variant,)*)* }

        impl Param {
            pub const COUNT: usize = IDS.len();
            pub const ALL: [Param; Param::COUNT] = [$($(Param::$variant,)*)*];

            /// The parameter with exactly this id.
            pub fn from_id(id: &str) -> Option<Param> {
                match id {
                    $($($id => Some(Param::$variant),)*)*
                    _ => None,
                }
            }
        }

        // These two columns stand apart, as the rows of the routes are made from them.
        pub(super) const IDS: &[&str] = &[$($($id,)*)*];
        pub(super) static ROUTINGS: [Routing; Param::COUNT] = [$($($routing,)*)*];

        pub(super) static ROWS: [Row; Param::COUNT] = [$($(Row {
            id: $id,
            name: $name,
            section: Section::$section,
            kind: $kind,
            unit: Unit::$unit,
            default: $default,
            origin: $origin,
            gates: &[$($gate),*],
            level_effect: $level_effect,
            search: $search,
            meaning: $meaning,
            other_names: concat!($($other_names)?),
        },)*)*];
    };
}
pub(super) use parameters;

/// The four parameters of one route's slot.
#[derive(Clone, Copy)]
pub struct RouteParams {
    pub source: super::Param,
    pub target: super::Param,
    pub amount: super::Param,
    pub via: super::Param,
}
