//! What automation can move, and how its values are written.

use moondust_engine::{Event, Kind, Param, Patch, Unit};

use super::Track;
use super::error::choices;
use super::fields::{parse_number, parse_switch, same_name};

pub const VOLUME_RANGE_DB: std::ops::RangeInclusive<f64> = -96.0..=24.0;
pub const USUAL_BEND_SEMITONES: f32 = 2.0;

/// What a player's hands and feet move. Bend runs from -1 to 1, and the others from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Controller {
    Bend,
    Wheel,
    Pedal,
    Pressure,
    Expression,
}

impl Controller {
    pub const ALL: [Self; 5] = [Self::Bend, Self::Wheel, Self::Pedal, Self::Pressure, Self::Expression];

    pub fn at_rest(self) -> f32 {
        f32::from(self == Self::Expression)
    }

    /// Bend and pressure have messages of their own instead.
    pub fn midi_number(self) -> Option<u8> {
        match self {
            Self::Wheel => Some(1),
            Self::Expression => Some(11),
            Self::Pedal => Some(64),
            Self::Bend | Self::Pressure => None,
        }
    }

    pub fn event(self, amount: f32) -> Event {
        match self.midi_number() {
            Some(number) => Event::Controller { channel: 0, number, value: (amount * 127.0).round() as u8 },
            None if self == Self::Bend => Event::Bend { channel: 0, amount },
            None => Event::Pressure { channel: 0, amount },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Control {
    /// The track's fader, in dB.
    Volume,
    Pan,
    Controller(Controller),
    Param(Param),
}

const NAMES: [(&str, Control); 7] = [
    ("volume", Control::Volume),
    ("pan", Control::Pan),
    ("bend", Control::Controller(Controller::Bend)),
    ("wheel", Control::Controller(Controller::Wheel)),
    ("pedal", Control::Controller(Controller::Pedal)),
    ("pressure", Control::Controller(Controller::Pressure)),
    ("expression", Control::Controller(Controller::Expression)),
];

impl Control {
    /// The error is what was expected.
    pub fn find(name: &str) -> Result<Self, String> {
        let own = NAMES.into_iter().find(|(known, _)| same_name(known, name)).map(|(_, control)| control);
        own.or_else(|| Param::find(name).ok().map(Self::Param)).ok_or_else(|| {
            let own = NAMES.map(|(name, _)| name);
            let near = choices(name, own.into_iter().chain(Param::ALL.map(Param::id)));
            let advice = if near.ends_with('?') { format!(" ({near})") } else { String::new() };
            format!("{} or a parameter's id after the dot{advice}", own.join(", "))
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Param(param) => param.id(),
            _ => NAMES.into_iter().find(|&(_, control)| control == self).map_or("", |(name, _)| name),
        }
    }

    /// What it is, if it has no values in between for a ramp to pass through.
    pub fn stepped_kind(self) -> Option<&'static str> {
        match self {
            Self::Controller(Controller::Pedal) => Some("a switch"),
            Self::Param(param) if param.kind() == Kind::Switch => Some("a switch"),
            Self::Param(param) if matches!(param.kind(), Kind::Choice(_)) => Some("a menu"),
            _ => None,
        }
    }

    /// Frequencies and times are heard as ratios, so they ramp by equal ratios.
    pub fn ramps_by_ratio(self) -> bool {
        matches!(self, Self::Param(param) if matches!(param.unit(), Unit::Hertz | Unit::Seconds | Unit::Milliseconds))
    }

    /// Whether its values can be read without the track's sound.
    pub fn is_same_for_any_sound(self) -> bool {
        !matches!(self, Self::Param(_) | Self::Controller(Controller::Bend))
    }

    /// Its value before any automation.
    pub fn own_value(self, track: &Track, patch: &Patch) -> f32 {
        match self {
            Self::Volume => track.volume_db,
            Self::Pan => track.pan,
            Self::Controller(controller) => controller.at_rest(),
            Self::Param(param) => patch[param],
        }
    }

    /// Relative values count from the track's own. The error is what was expected.
    pub fn read(self, text: &str, track: &Track, patch: &Patch) -> Result<f32, String> {
        let (value, expected) = match self {
            Self::Param(param) => return read_param(param, text, patch),
            Self::Controller(Controller::Bend) => return read_bend(text, bend_semitones(patch)),
            Self::Volume => (read_volume(text, track.volume_db), "a level from -96 to 24 dB"),
            Self::Pan => {
                let parsed = patch.clone().with(Param::Osc1Pan, track.pan).parse(Param::Osc1Pan, text).ok();
                (parsed.filter(|it| !it.clamped).map(|it| it.value), "a place from -1 (left) to 1 (right)")
            }
            Self::Controller(Controller::Pedal) => (read_pedal(text), "down or up"),
            Self::Controller(_) => (read_share(text), "a share from 0 to 100%"),
        };
        value.ok_or_else(|| expected.into())
    }
}

/// How far a full bend reaches.
pub fn bend_semitones(patch: &Patch) -> f32 {
    // In MPE a track plays on the master channel, whose range is fixed.
    let is_mpe = patch[Param::MpeMode] != Param::MpeMode.default_value();
    let has_own = patch[Param::PitchBendAmount] > 0.0 && !is_mpe;
    if has_own { patch[Param::PitchBendAmount] } else { USUAL_BEND_SEMITONES }
}

fn read_param(param: Param, text: &str, patch: &Patch) -> Result<f32, String> {
    let parsed = patch.parse(param, text).ok().filter(|it| !it.clamped).ok_or_else(|| patch.show_range(param))?;
    match parsed.implied.iter().find(|&&(switch, value)| patch[switch] != value) {
        Some(&(switch, value)) => {
            let needed = patch.show_brief(switch, value);
            Err(format!("{} = \"{needed}\" in the track's overrides, which such a value needs", switch.id()))
        }
        None => Ok(parsed.value),
    }
}

fn read_volume(text: &str, own_db: f32) -> Option<f32> {
    let step =
        |(prefix, sign): (&str, f64)| Some(f64::from(own_db) + sign * parse_number(text.strip_prefix(prefix)?, "dB")?);
    let db = [("+=", 1.0), ("-=", -1.0)].into_iter().find_map(step).or_else(|| parse_number(text, "dB"))?;
    let db = if db == f64::NEG_INFINITY { *VOLUME_RANGE_DB.start() } else { db };
    VOLUME_RANGE_DB.contains(&db).then_some(db as f32)
}

/// "-50%" or "-0.5".
fn read_signed_share(text: &str) -> Option<f32> {
    let number = parse_number(text, "%")?;
    Some(if text.ends_with('%') { number / 100.0 } else { number } as f32)
}

fn read_share(text: &str) -> Option<f32> {
    read_signed_share(text).filter(|share| (0.0..=1.0).contains(share))
}

fn read_pedal(text: &str) -> Option<f32> {
    let by_position = ["up", "down"].iter().position(|word| same_name(word, text)).map(|index| index == 1);
    by_position.or(parse_switch(text)).map(f32::from).or_else(|| read_share(text))
}

fn read_bend(text: &str, range_semitones: f32) -> Result<f32, String> {
    let in_semitones = || Some(parse_number(text, "st")? as f32 / range_semitones);
    read_signed_share(text).or_else(in_semitones).filter(|share| share.abs() <= 1.0).ok_or_else(|| {
        format!(
            "-100% to 100%, or -{range_semitones} st to {range_semitones} st (pitchBendAmount in the track's overrides \
             sets that range)"
        )
    })
}
