//! All that moves on one track while the song plays: its automation, its controllers and its ducking.

use moondust_engine::{LevelEffect, Param, Patch};

use super::control::{Control, Controller};
use super::curve::{Curve, Point};
use super::duck::Dips;
use super::{Song, SongError};

/// Ramps move in steps on a grid of the song's own frames, so that no block size changes the sound.
const STEPS_A_SECOND: f64 = 750.0;
/// Parameters cost more to move, and the engine smooths them over a longer time than this many steps.
const STEPS_A_PARAM_STEP: u64 = 4;

/// A value for each of a track's controllers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ControllerValues(pub(super) [f32; Controller::ALL.len()]);

impl Default for ControllerValues {
    fn default() -> Self {
        Self(Controller::ALL.map(Controller::at_rest))
    }
}

/// How a track stands at a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TrackMoment {
    /// As [`Song::gains`], with automation and ducking.
    pub gains: [f32; 2],
    pub controllers: ControllerValues,
    /// For how long nothing moves. At least 1.
    pub steady_frames: usize,
}

/// Hand every call the song that made it. Reading it never allocates.
#[derive(Clone, Debug)]
pub struct TrackAutomation {
    track: usize,
    curves: Vec<Curve>,
    dips: Option<Dips>,
}

impl Song {
    /// `patch` is the track's sound, from which units and relative values count.
    pub fn automation(&self, track: usize, patch: &Patch) -> Result<TrackAutomation, SongError> {
        let dips = self.tracks[track].duck.as_ref().map(|duck| Dips::new(self, duck));
        Ok(TrackAutomation { track, curves: self.curves(track, patch, |_| true)?, dips })
    }

    /// The parameters whose own value gives way to automation somewhere in the arrangement.
    pub fn automated_params(&self, track: usize) -> Vec<Param> {
        let lanes = self.placed().flat_map(|(_, section)| &section.parts[track].lanes);
        let params = lanes.filter_map(|lane| if let Control::Param(param) = lane.control { Some(param) } else { None });
        params.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }
}

impl TrackAutomation {
    /// The length of a ramp's step, over which a change of the gains should be spread.
    pub fn step_frames(rate_hz: f64) -> u64 {
        (rate_hz / STEPS_A_SECOND).round().max(1.0) as u64
    }

    /// `set` gets each automated parameter. From `end_frame` on the song has stopped: values stay, and a dip lets go.
    pub fn at(
        &self,
        song: &Song,
        rate_hz: f64,
        (frame, end_frame): (u64, u64),
        mut set: impl FnMut(Param, f32),
    ) -> TrackMoment {
        let (step, own) = (Self::step_frames(rate_hz), &song.tracks[self.track]);
        let (mut volume_db, mut pan, mut controllers) = (own.volume_db, own.pan, ControllerValues::default());
        let (now, mut next_move) = (frame.min(end_frame.saturating_sub(1)), u64::MAX);
        for curve in &self.curves {
            let step = if matches!(curve.control, Control::Param(_)) { step * STEPS_A_PARAM_STEP } else { step };
            let (value, until) = read(curve, song, rate_hz, now, step);
            if frame < end_frame {
                next_move = next_move.min(until);
            }
            match curve.control {
                Control::Volume => volume_db = value,
                Control::Pan => pan = value,
                Control::Controller(controller) => controllers.0[controller as usize] = value,
                Control::Param(param) => set(param, value),
            }
        }
        if let Some(dips) = &self.dips {
            // A gain is reached at the end of its step.
            let step_end = (frame / step + 1) * step;
            volume_db += dips.gain_db(step_end as f64 / rate_hz, (end_frame as f64 - 0.5) / rate_hz);
            next_move = next_move.min(step_end);
        }
        let steady_frames = (next_move - frame).try_into().unwrap_or(usize::MAX);
        TrackMoment { gains: song.gains_at(self.track, volume_db, pan), controllers, steady_frames }
    }

    /// The gains at a time, without ducking.
    pub fn fader_gains(&self, song: &Song, seconds: f64) -> [f32; 2] {
        self.stopped_at(song, STEPS_A_SECOND, (seconds * STEPS_A_SECOND) as u64, |_, _| {}).gains
    }

    /// As [`at`](Self::at), long after the song has stopped at this frame.
    pub fn stopped_at(&self, song: &Song, rate_hz: f64, frame: u64, set: impl FnMut(Param, f32)) -> TrackMoment {
        self.at(song, rate_hz, (u64::MAX / 2, frame + 1), set)
    }

    /// The most that either side is ever multiplied by.
    pub fn highest_gain(&self, song: &Song) -> f32 {
        let highest = |control, own: f32, size: fn(f32) -> f32| {
            let points = self.curves.iter().filter(|curve| curve.control == control).flat_map(|curve| &curve.points);
            points.map(|point| size(point.value)).fold(size(own), f32::max)
        };
        let own = &song.tracks[self.track];
        let (volume_db, pan) =
            (highest(Control::Volume, own.volume_db, |db| db), highest(Control::Pan, own.pan, f32::abs));
        song.gains_at(self.track, volume_db, pan)[1]
    }

    /// The track's own sound, and how it stands wherever a parameter that bears on the level is at an extreme.
    pub fn extreme_patches(&self, patch: &Patch) -> Vec<Patch> {
        let params = || {
            self.curves
                .iter()
                .filter_map(|it| if let Control::Param(param) = it.control { Some((param, it)) } else { None })
        };
        let mut patches = vec![patch.clone()];
        for (param, curve) in params().filter(|(param, _)| param.level_effect() != LevelEffect::Never) {
            let by_value = |first: &&Point, second: &&Point| first.value.total_cmp(&second.value);
            let lowest =
                curve.points[1..].iter().min_by(by_value).filter(|_| param.level_effect() == LevelEffect::EitherWay);
            for point in curve.points[1..].iter().max_by(by_value).into_iter().chain(lowest) {
                // A ramp often ends with its section, and belongs with that section's other values.
                let at = point.at - i64::from(point.ramps_in);
                let then = params().fold(patch.clone(), |patch, (other, curve)| patch.with(other, curve.value_at(at)));
                let then = then.with(param, point.value);
                patches.extend((!patches.contains(&then)).then_some(then));
            }
        }
        patches
    }
}

/// A curve's value at a frame, and the frame at which it next moves.
fn read(curve: &Curve, song: &Song, rate_hz: f64, frame: u64, step: u64) -> (f32, u64) {
    let frame_of = |point: &Point| (point.at_s * rate_hz).round() as u64;
    match curve.around(|point| frame_of(point) <= frame) {
        (from, Some(to)) if to.ramps_in => {
            let step_start = frame - frame % step;
            let beat = song.tempo.transport_at(step_start as f64 / rate_hz).position_beats;
            (curve.between(from, to, beat), frame_of(to).min(step_start + step))
        }
        (from, next) => (from.value, next.map_or(u64::MAX, frame_of)),
    }
}
