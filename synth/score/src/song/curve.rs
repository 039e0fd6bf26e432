//! One control's value through the whole song. It depends on the position alone, so seeking and looping give what
//! playing through would.

use std::collections::BTreeMap;

use moondust_engine::Patch;

use super::control::Control;
use super::{Song, SongError};
use crate::time::{Ticks, to_beats};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub at: Ticks,
    pub at_s: f64,
    pub value: f32,
    /// Whether a ramp leads to it from the point before.
    pub ramps_in: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    pub control: Control,
    /// In order of time. The first is the track's own value, at the start.
    pub points: Vec<Point>,
}

impl Curve {
    /// The last point that has been reached, and the one after it.
    pub fn around(&self, is_reached: impl Fn(&Point) -> bool) -> (&Point, Option<&Point>) {
        let next = self.points.partition_point(is_reached).max(1);
        (&self.points[next - 1], self.points.get(next))
    }

    pub fn value_at(&self, at: Ticks) -> f32 {
        match self.around(|point| point.at <= at) {
            (from, Some(to)) if to.ramps_in => self.between(from, to, to_beats(at)),
            (from, _) => from.value,
        }
    }

    /// On the ramp from one point to the next.
    pub fn between(&self, from: &Point, to: &Point, beat: f64) -> f32 {
        let share = ((beat - to_beats(from.at)) / to_beats((to.at - from.at).max(1))).clamp(0.0, 1.0) as f32;
        if self.control.ramps_by_ratio() && from.value.min(to.value) > 0.0 {
            from.value * (to.value / from.value).powf(share)
        } else {
            from.value + (to.value - from.value) * share
        }
    }
}

impl Song {
    /// One for each control that `is_wanted` and that the arrangement moves on this track.
    pub(crate) fn curves(
        &self,
        track: usize,
        patch: &Patch,
        is_wanted: impl Fn(Control) -> bool,
    ) -> Result<Vec<Curve>, SongError> {
        let own = &self.tracks[track];
        let lanes_of =
            |section: usize| self.sections[section].parts[track].lanes.iter().filter(|it| is_wanted(it.control));
        let values_in = |section| SongError::gather(lanes_of(section).map(|lane| lane.values(own, patch)));
        let values = SongError::gather((0..self.sections.len()).map(values_in))?;
        let mut curves = BTreeMap::<Control, Vec<Point>>::new();
        for placement in &self.arrangement {
            for (lane, values) in lanes_of(placement.section).zip(&values[placement.section]) {
                let start = Point { at: 0, at_s: 0.0, value: lane.control.own_value(own, patch), ramps_in: false };
                let points = curves.entry(lane.control).or_insert_with(|| vec![start]);
                for (written, value) in lane.points.iter().zip(values) {
                    let (at, value) = (placement.start + written.at, value.unwrap_or(points[points.len() - 1].value));
                    let at_s = self.tempo.seconds_at(to_beats(at));
                    points.push(Point { at, at_s, value, ramps_in: written.ramps_in });
                }
            }
        }
        Ok(curves.into_iter().map(|(control, points)| Curve { control, points }).collect())
    }
}
