//! Goals: a measure, a part and a figure, written by whoever knows what a word should mean.

use std::fmt;
use std::str::FromStr;

use moondust_engine::near_matches;
use serde::{Deserialize, Deserializer};

use super::amount::{Amount, AmountUnit};
use super::measure::{Measure, MeasureUnit};
use super::metric::{Metric, SoundPart};
use super::phrase::tokens;
use super::plan::{Extent, PlanStep, PlanTask};
use crate::measure::spectrum::HEARD_HZ;
use crate::{BANDS, Error};

const LONGEST_TEXT_BYTES: usize = 200;
const OTHER_NAMES: [(&str, Measure); 18] = [
    ("brightness", Measure::Brightness),
    ("spectral centroid", Measure::Brightness),
    ("level", Measure::Loudness),
    ("lufs", Measure::Loudness),
    ("volume", Measure::Loudness),
    ("true peak", Measure::Peak),
    ("space", Measure::Space),
    ("dirt", Measure::Dirt),
    ("bite", Measure::Bite),
    ("mud", Measure::Mud),
    ("release", Measure::Tail),
    ("reverb decay", Measure::ReverbTime),
    ("decay time", Measure::Decay),
    ("rt 60", Measure::ReverbTime),
    ("modulation rate", Measure::Rate),
    ("movement rate", Measure::Rate),
    ("depth", Measure::Wobble),
    ("modulation depth", Measure::Wobble),
];

/// One measure to move `by` a figure or `to` one. As text it reads "centroid of reverb by -0.5 oct",
/// "band 700-1500 Hz by -4 dB" or "attack to 300 ms".
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Goal {
    /// One of [`Goal::measures`].
    pub measure: String,
    /// One of [`Goal::PARTS`]. The default is the whole.
    pub part: Option<String>,
    /// The edges, for the measure "band". One that is left out is that end of hearing.
    pub low_hz: Option<f32>,
    pub high_hz: Option<f32>,
    #[serde(default, deserialize_with = "text_or_number")]
    pub by: Option<String>,
    #[serde(default, deserialize_with = "text_or_number")]
    pub to: Option<String>,
}

fn text_or_number<'de, D: Deserializer<'de>>(source: D) -> Result<Option<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a figure with its unit, such as \"-4 dB\"")]
    enum Written {
        Text(String),
        Number(f64),
    }
    Ok(Option::deserialize(source)?.map(|written| match written {
        Written::Text(text) => text,
        Written::Number(number) => number.to_string(),
    }))
}

impl Goal {
    /// The most goals in one request.
    pub const MOST: usize = 20;
    pub const PARTS: [&str; 8] = SoundPart::NAMES;

    /// The name of each measure, and what it is.
    pub fn measures() -> impl Iterator<Item = (&'static str, &'static str)> {
        Measure::NAMED.into_iter().map(|measure| (measure.scale().name, measure.scale().definition))
    }

    pub(super) fn step(&self) -> Result<PlanStep, String> {
        let texts = [Some(&self.measure), self.part.as_ref(), self.by.as_ref(), self.to.as_ref()];
        if texts.into_iter().flatten().any(|text| text.len() > LONGEST_TEXT_BYTES) {
            return Err(format!("a goal's text is over {LONGEST_TEXT_BYTES} bytes long"));
        }
        let metric = self.metric()?;
        let figure = |text: &str| {
            let tokens = tokens(text);
            Amount::leading(&tokens).filter(|&(_, count)| count == tokens.len()).map(|(amount, _)| amount)
        };
        let unfit =
            |text: &str| format!("the goal for the {metric} cannot use {text:?}: give {}", units_of(metric.measure));
        let extent = match (&self.by, &self.to) {
            (Some(by), None) => {
                let moves = |amount: &Amount| amount.added_to(metric.measure, 0.0).is_some_and(|to| to != 0.0);
                Extent::By(figure(by).filter(moves).ok_or_else(|| unfit(by))?)
            }
            (None, Some(to)) => {
                Extent::To(figure(to).filter(|it| it.as_value(metric.measure).is_some()).ok_or_else(|| unfit(to))?)
            }
            _ => return Err(format!("the goal for the {metric} needs either by or to, as in \"by\": \"-4 dB\"")),
        };
        Ok(PlanStep { name: self.to_string(), task: PlanTask::Reach(metric, extent), as_word: None })
    }

    pub(super) fn metric(&self) -> Result<Metric, String> {
        let mut metric = metric_named(&self.measure)?;
        let has_edges = self.low_hz.is_some() || self.high_hz.is_some();
        if has_edges != (metric.measure == Measure::BandShare && metric.band().is_empty()) {
            return Err("low_hz and high_hz go with the measure \"band\", which needs at least one of them".into());
        }
        if has_edges {
            let [low, high] = [self.low_hz.unwrap_or(HEARD_HZ.start), self.high_hz.unwrap_or(HEARD_HZ.end)];
            metric.band_hz = [low.max(HEARD_HZ.start), high.min(HEARD_HZ.end)];
            if !(low >= 0.0 && low < high) || metric.band().is_empty() {
                return Err(format!(
                    "a band from {low} to {high} Hz is empty; low_hz must be under high_hz, within 20 to 20000"
                ));
            }
        }
        let Some(part) = &self.part else { return Ok(metric) };
        let words = tokens(part);
        let name =
            words.iter().find(|word| *word != "the").map_or("", |word| if word == "sustain" { "held" } else { word });
        let found = SoundPart::named(name)
            .ok_or_else(|| format!("there is no part {part:?}. The parts are: {}", Self::PARTS.join(", ")))?;
        metric
            .of_part(found)
            .ok_or_else(|| format!("the {metric} is a measure of the whole note, and not of the {name}"))
    }

    /// The measure and part that text such as "centroid of reverb" or "band 700-1500 Hz" names.
    pub(super) fn naming(text: &str) -> Self {
        let lower = text.trim().to_lowercase();
        let (measure, part) =
            lower.split_once(" of ").map_or((&*lower, None), |(measure, part)| (measure, Some(part.trim())));
        let mut goal = Goal { measure: measure.trim().into(), part: part.map(Into::into), ..Goal::default() };
        let words = tokens(measure);
        if let [first, rest @ ..] = &words[..]
            && first == "band"
        {
            let figures = (0..rest.len()).filter_map(|at| Some(Amount::leading(&rest[at..])?.0));
            if let [low, high] = figures.collect::<Vec<_>>()[..]
                && [low, high].iter().all(|edge| matches!(edge.unit, AmountUnit::Bare | AmountUnit::Hertz))
            {
                // In "2-4 kHz" the unit serves both figures.
                let is_short =
                    low.unit == AmountUnit::Bare && low.value < HEARD_HZ.start && 1e3 * low.value < high.value;
                let low_hz = if is_short { 1e3 * low.value } else { low.value };
                goal = Goal { measure: first.clone(), low_hz: Some(low_hz), high_hz: Some(high.value.abs()), ..goal };
            }
        }
        goal
    }
}

impl Measure {
    pub(super) fn named(name: &str) -> Option<Measure> {
        let by_own_name = Measure::NAMED.into_iter().find(|measure| measure.scale().name == name);
        by_own_name.or_else(|| OTHER_NAMES.into_iter().find(|(other, _)| *other == name).map(|(_, measure)| measure))
    }
}

/// A measure, or one of the bands that `listen` reports.
pub(super) fn metric_named(text: &str) -> Result<Metric, String> {
    let name = tokens(text).join(" ");
    let band = BANDS.iter().find(|band| band.name == name);
    let band = band.map(|band| Metric { band_hz: [band.hz.start, band.hz.end], ..Measure::BandShare.into() });
    Measure::named(&name).map(Metric::from).or(band).ok_or_else(|| {
        let bands = BANDS.iter().map(|band| band.name).filter(|name| Measure::named(name).is_none());
        let names: Vec<&str> = Goal::measures().map(|(name, _)| name).chain(bands).collect();
        let near = near_matches(text, names.iter().copied()).first().map(|near| format!(" (did you mean {near:?}?)"));
        format!("there is no measure {text:?}{}. The measures are: {}", near.unwrap_or_default(), names.join(", "))
    })
}

fn units_of(measure: Measure) -> &'static str {
    match measure.scale().unit {
        MeasureUnit::Decibels => "a figure in dB that is not 0",
        MeasureUnit::Lufs => "a figure in LU or LUFS",
        MeasureUnit::LogHertz => "a figure in Hz, or a change in oct, st or %",
        MeasureUnit::LogSeconds => "a figure in s or ms, or a change in %",
        MeasureUnit::LogAcum => "a figure in acum, or a change in %",
        MeasureUnit::Cents => "a figure in cents",
        MeasureUnit::Semitones => "a figure in st",
        MeasureUnit::Percent => "a figure in %",
    }
}

impl FromStr for Goal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let lower = text.to_ascii_lowercase();
        let at = [" by ", " to "]
            .into_iter()
            .filter_map(|word| lower.rfind(word))
            .max()
            .filter(|_| text.len() <= LONGEST_TEXT_BYTES);
        let example = "a goal reads like \"centroid of reverb by -0.5 oct\", \"band 700-1500 Hz by -4 dB\" or \"attack to 300 ms\"";
        let at = at.ok_or_else(|| Error::Request(example.into()))?;
        let figure = Some(text[at + " by ".len()..].trim().to_owned());
        let named = Goal::naming(&text[..at]);
        let goal =
            if lower[at..].starts_with(" by ") { Goal { by: figure, ..named } } else { Goal { to: figure, ..named } };
        goal.step().map(|_| goal).map_err(Error::Request)
    }
}

/// In the form that is read from text.
impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.measure.trim())?;
        if self.low_hz.is_some() || self.high_hz.is_some() {
            write!(f, " {}-{} Hz", self.low_hz.unwrap_or(HEARD_HZ.start), self.high_hz.unwrap_or(HEARD_HZ.end))?;
        }
        let rest = [("of", &self.part), ("by", &self.by), ("to", &self.to)];
        rest.into_iter()
            .try_for_each(|(word, text)| text.as_ref().map_or(Ok(()), |text| write!(f, " {word} {}", text.trim())))
    }
}
