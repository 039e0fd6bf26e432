//! CMA-ES over the continuous controls. It needs no slopes, so it gets on where beating, sweeps and echoes make the
//! distance too rugged for them.

use std::sync::Mutex;

use cmaes::{CMAESOptions, DVector};

use super::evaluator::{Evaluation, Evaluator};
use super::slopes::Slopes;

/// More than this many, and a few hundred renders teach it nothing.
const MOST_KNOBS: usize = 16;
const POPULATION: usize = 12;
/// Each knob's first spread is set to cost about this share of the distance.
const SPREAD_COST: f32 = 0.006;

/// Searches around `base` until the share `until` of the budget is spent.
pub(super) fn evolve(evaluator: &Evaluator, base: &Evaluation, slopes: &Slopes, until: f32, seed: u64) -> Evaluation {
    let mut knobs: Vec<_> =
        slopes.stiffness().filter(|(knob, stiffness)| !knob.is_equalizer() && *stiffness > 0.0).collect();
    knobs.sort_by(|a, b| b.1.total_cmp(&a.1));
    knobs.truncate(MOST_KNOBS);
    let best = Mutex::new(base.clone());
    let objective = |point: &DVector<f64>| {
        if evaluator.spent() >= 1.0 {
            return f64::from(base.score);
        }
        let mut sound = base.sound.clone();
        for ((knob, stiffness), &offset) in knobs.iter().zip(point.iter()) {
            knob.turn(&mut sound, offset as f32 * (2.0 * SPREAD_COST * base.distance_db / stiffness).sqrt().min(2.0));
        }
        let trial = evaluator.try_one(&sound);
        let score = trial.score;
        if let Ok(mut best) = best.lock()
            && score < best.score
        {
            *best = trial;
        }
        f64::from(score)
    };
    evaluator.cores.install(|| {
        let options = CMAESOptions::new(vec![0.0; knobs.len()], 1.0).population_size(POPULATION).seed(seed);
        // It refuses only when every knob is locked.
        if let Ok(mut search) = options.build(objective) {
            while evaluator.spent() < until && search.next_parallel().is_none() {}
        }
    });
    best.into_inner().unwrap_or_else(|_| base.clone())
}
