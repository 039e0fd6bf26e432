//! A linear model of how each knob moves each cell, from one render a knob (the Gauss-Newton method).
//!
//! It turns all the knobs at once towards the recording. It also foresees, without rendering, how good a new waveform
//! or effect would be after the knobs had been adjusted to it, which is what makes discrete trials affordable.

use moondust_engine::{Param, curves::eq_gain_db};

use super::evaluator::{Evaluation, Evaluator, PlayedPatch};
use super::knobs::SearchKnob;
use crate::decibels::gain_db;
use crate::measure::stats::dot;

/// Holds back knobs that hardly matter, in dB of distance for each squared step.
const DAMPING: f32 = 0.004;
const ROUNDS: usize = 6;
const SWEEPS: usize = 12;

pub(super) struct Slopes {
    knobs: Vec<SearchKnob>,
    /// Each knob's dB per step in every cell, and last the volume's dB per dB.
    columns: Vec<Vec<f32>>,
    /// How each pair of columns overlaps, weighted by the cells' stiffness.
    overlaps: Vec<Vec<f32>>,
}

impl Slopes {
    /// Also gives the best of the renders that it took. `None` if time ran out.
    pub fn at(
        evaluator: &Evaluator,
        base: &Evaluation,
        knobs: Vec<SearchKnob>,
        rng: &mut fastrand::Rng,
    ) -> Option<(Slopes, Evaluation)> {
        let nudged = |knob: &SearchKnob| {
            let (down, up) = knob.room(&base.sound);
            let goes_up = if down > -0.5 || up < 0.5 { up > -down } else { rng.bool() };
            let mut sound = base.sound.clone();
            knob.turn(&mut sound, if goes_up { 0.8 } else { -0.8 });
            sound
        };
        let sounds: Vec<PlayedPatch> = knobs.iter().map(nudged).collect();
        let played: Vec<PlayedPatch> =
            knobs.iter().zip(&sounds).filter(|(knob, _)| !knob.is_equalizer()).map(|it| it.1.clone()).collect();
        let probes: Vec<Evaluation> = evaluator.try_each(&played).into_iter().collect::<Option<_>>()?;

        let mut next_probe = probes.iter();
        let column = |(knob, sound): (&SearchKnob, &PlayedPatch)| {
            let steps = knob.position(sound) - knob.position(&base.sound);
            let per_step = if steps.abs() > 0.05 { 1.0 / steps } else { 0.0 };
            let change_db = match (!knob.is_equalizer()).then(|| next_probe.next()).flatten() {
                Some(probe) => {
                    probe.levels_db.iter().zip(&base.levels_db).map(|(after, before)| after - before).collect()
                }
                None => equalizer_change_db(evaluator, &base.sound, sound),
            };
            change_db.into_iter().map(|db| db * per_step).collect()
        };
        let mut columns: Vec<Vec<f32>> = knobs.iter().zip(&sounds).map(column).collect();
        columns.push(vec![1.0; base.levels_db.len()]);

        let (_, stiffness) = evaluator.loss.pulls(&base.levels_db);
        let overlaps = evaluator.cores.map(&columns, |column| {
            let weighted: Vec<f32> =
                column.iter().zip(&stiffness).map(|(slope, stiffness)| slope * stiffness).collect();
            columns.iter().map(|other| dot(&weighted, other)).collect()
        });
        let best =
            probes.into_iter().filter(|probe| probe.score < base.score).min_by(|a, b| a.score.total_cmp(&b.score));
        Some((Slopes { knobs, columns, overlaps }, best.unwrap_or_else(|| base.clone())))
    }

    /// The trial's sound with each knob turned by at most `reach` steps, and the score that this should give.
    pub fn adjust(&self, evaluator: &Evaluator, trial: &Evaluation, reach: f32) -> (PlayedPatch, f32) {
        let volume_db = gain_db(trial.sound.patch[Param::MasterVolume] / Param::MasterVolume.range().1);
        let room =
            self.knobs.iter().map(|knob| knob.room(&trial.sound)).map(|(down, up)| (down.max(-reach), up.min(reach)));
        let room: Vec<(f32, f32)> = room.chain([(-20.0, (-volume_db).max(0.0))]).collect();
        let damping =
            |at: usize| if at < self.knobs.len() { DAMPING * (1.0 + 0.3 * trial.distance_db) / reach } else { 1e-6 };
        let mut steps = vec![0.0f32; self.columns.len()];
        let mut levels_db = trial.levels_db.clone();
        for _ in 0..ROUNDS {
            let (pulls, _) = evaluator.loss.pulls(&levels_db);
            let gradient: Vec<f32> = self.columns.iter().map(|column| dot(column, &pulls)).collect();
            // One knob at a time, which keeps each within its room (projected Gauss-Seidel).
            let mut more = vec![0.0f32; steps.len()];
            for at in (0..SWEEPS).flat_map(|_| 0..steps.len()) {
                let pull = gradient[at] + dot(&self.overlaps[at], &more) + damping(at) * (steps[at] + more[at]);
                let wanted = steps[at] + more[at] - pull / (self.overlaps[at][at] + damping(at));
                more[at] = wanted.clamp(room[at].0, room[at].1) - steps[at];
            }
            for ((column, more), steps) in self.columns.iter().zip(more).zip(&mut steps) {
                *steps += more;
                levels_db.iter_mut().zip(column).for_each(|(level, slope)| *level += more * slope);
            }
        }
        let mut sound = trial.sound.clone();
        self.knobs.iter().zip(steps).for_each(|(knob, steps)| knob.turn(&mut sound, steps));
        let score = evaluator.score(&sound, evaluator.loss.distance(&levels_db));
        (sound, score)
    }
}

/// The EQ is linear and comes last, so its effect needs no render.
fn equalizer_change_db(evaluator: &Evaluator, before: &PlayedPatch, after: &PlayedPatch) -> Vec<f32> {
    let grid = &evaluator.loss.grid;
    let by_band: Vec<f32> =
        grid.bands_hz.iter().map(|&hz| eq_gain_db(&after.patch, hz) - eq_gain_db(&before.patch, hz)).collect();
    grid.cells.iter().map(|cell| by_band[cell.band]).collect()
}
