//! The plan of the search: improve several starting points and drop the worse ones, refine the best, then remove
//! what it does not need.

use moondust_engine::{Param, Patch, SearchStage, Section};

use super::evaluator::{Evaluation, Evaluator, PlayedPatch};
use super::extras::extras;
use super::knobs::live_knobs;
use super::levels::Fidelity;
use super::moves::{Mutator, with_key_held};
use super::slopes::Slopes;
use super::starts;

/// Each round of elimination: how many starts remain, how many moves each tries at a time, which knobs are open,
/// and the share of the budget that is spent when it ends.
const ELIMINATIONS: [(usize, usize, SearchStage, f32); 3] =
    [(8, 0, SearchStage::Core, 0.11), (4, 24, SearchStage::Core, 0.3), (2, 36, SearchStage::Equalizer, 0.5)];
/// How many of the starts are patches built from the recording's signs.
const SIGN_STARTS: usize = 5;
const MOVES_A_ROUND: usize = 56;
/// Of a round's moves, this many are played again with the knobs adjusted to them.
const MOVES_FOLLOWED_UP: usize = 6;

// Shares of the budget.
const PRESETS_PLAYED: f32 = 0.12;
const MANY_MOVES: f32 = 0.74;
const LAST_MOVES: f32 = 0.86;
const TIDYING: f32 = 0.97;

/// A recording with more of its energy than this in the octaves that a fidelity does not hear needs a higher one.
const ROUGH_MOST_HIGHS_DB: f32 = -24.0;
const DRAFT_MOST_AIR_DB: f32 = -14.0;
/// A key that is held for this share of a note leaves little of it to the release.
const NEARLY_THROUGHOUT: f32 = 0.85;
/// Closer than this, only noise is left.
const CLOSE_ENOUGH_DB: f32 = 0.05;

pub(super) struct SearchResult<'a> {
    pub start_name: &'a str,
    pub start: Evaluation,
    pub best: Evaluation,
}

pub(super) fn search<'a>(evaluator: &mut Evaluator<'a>, mutator: &mut Mutator) -> SearchResult<'a> {
    let recording = mutator.recording;
    let [.., highs_db, air_db] = recording.measures.tone.bands_db;
    let draft = if air_db < DRAFT_MOST_AIR_DB { Fidelity::Draft } else { Fidelity::Full };
    let rough = if highs_db.max(air_db) < ROUGH_MOST_HIGHS_DB { Fidelity::Rough } else { draft };
    evaluator.set_fidelity(&recording.audio, rough);
    let field = play_presets(evaluator, mutator);
    let (start_name, start) = (field[0].0, field[0].1.sound.clone());
    let mut entrants: Vec<Evaluation> =
        field.into_iter().map(|(_, trial)| trial).take(ELIMINATIONS[0].0 - SIGN_STARTS).collect();
    entrants.extend(starts::from_signs(evaluator, mutator, SIGN_STARTS));
    let winner = eliminate(evaluator, mutator, entrants);

    evaluator.set_fidelity(&recording.audio, draft);
    let mut best = evaluator.try_one(&winner.sound);
    improve_until(evaluator, mutator, &mut best, MOVES_A_ROUND, MANY_MOVES);
    try_key_held(evaluator, mutator, &mut best);
    improve_until(evaluator, mutator, &mut best, MOVES_A_ROUND / 2, LAST_MOVES);
    let best = with_unheard_release(evaluator, mutator, best);

    evaluator.set_fidelity(&recording.audio, Fidelity::Full);
    let (start, mut best) = (evaluator.try_one(&start), evaluator.try_one(&best));
    improve_until(evaluator, mutator, &mut best, 0, TIDYING);
    let best = tidy(evaluator, best);
    SearchResult { start_name, best: if best.distance_db <= start.distance_db { best } else { start.clone() }, start }
}

/// Nearest first. The first preset is played whatever the budget, so that there is an answer.
fn play_presets<'a>(evaluator: &Evaluator<'a>, mutator: &Mutator) -> Vec<(&'a str, Evaluation)> {
    let (names, sounds): (Vec<&str>, Vec<PlayedPatch>) = starts::from_presets(evaluator, mutator).into_iter().unzip();
    let sounds: Vec<PlayedPatch> = sounds.into_iter().map(starts::with_idle_eq_flat).collect();
    let mut field = vec![(names[0], evaluator.try_one(&sounds[0]))];
    for (names, sounds) in
        names[1..].chunks(16).zip(sounds[1..].chunks(16)).take_while(|_| evaluator.spent() < PRESETS_PLAYED)
    {
        field.extend(names.iter().zip(evaluator.try_each(sounds)).filter_map(|(&name, trial)| Some((name, trial?))));
    }
    field.sort_by(|a, b| a.1.distance_db.total_cmp(&b.1.distance_db));
    field
}

fn eliminate(evaluator: &Evaluator, mutator: &mut Mutator, mut entrants: Vec<Evaluation>) -> Evaluation {
    let by_score = |a: &Evaluation, b: &Evaluation| a.score.total_cmp(&b.score);
    for (places, moves, stage, until) in ELIMINATIONS {
        entrants.sort_by(by_score);
        entrants.truncate(places);
        for turn in (0..entrants.len()).cycle().take_while(|_| evaluator.spent() < until) {
            if entrants[turn].distance_db < CLOSE_ENOUGH_DB
                || !improve(evaluator, mutator, &mut entrants[turn], stage, moves)
            {
                break;
            }
        }
    }
    entrants.sort_by(by_score);
    entrants.swap_remove(0)
}

fn improve_until(evaluator: &Evaluator, mutator: &mut Mutator, best: &mut Evaluation, moves: usize, until: f32) {
    while evaluator.spent() < until
        && best.distance_db > CLOSE_ENOUGH_DB
        && improve(evaluator, mutator, best, SearchStage::Equalizer, moves)
    {}
}

/// One round: turns every knob, then tries `moves` jumps. False if there was nothing to try, or no time.
fn improve(
    evaluator: &Evaluator,
    mutator: &mut Mutator,
    best: &mut Evaluation,
    stage: SearchStage,
    moves: usize,
) -> bool {
    let renders = evaluator.renders();
    let knobs = live_knobs(evaluator, &best.sound, stage);
    let Some((slopes, best_probe)) = Slopes::at(evaluator, best, knobs, &mut mutator.rng) else { return false };
    let turned = evaluator.cores.map(&[0.4, 1.0, 2.0, 4.0], |&reach| slopes.adjust(evaluator, best, reach).0);
    *best = best_probe;
    keep_best(best, evaluator.rank(&turned));
    // The slopes still roughly hold, and a second step costs only two renders.
    let again = evaluator.cores.map(&[0.5, 1.5], |&reach| slopes.adjust(evaluator, best, reach).0);
    keep_best(best, evaluator.rank(&again));

    let jumps = evaluator.rank(&mutator.around(&best.sound, stage, moves, |param| evaluator.is_locked(param)));
    let mut foreseen = evaluator.cores.map(&jumps, |jump| (slopes.adjust(evaluator, jump, 2.5), jump.sound.clone()));
    foreseen.sort_by(|a, b| a.0.1.total_cmp(&b.0.1));
    foreseen.truncate(MOVES_FOLLOWED_UP);
    let adjusted: Vec<PlayedPatch> = foreseen.iter().map(|((sound, _), _)| sound.clone()).collect();
    let before = best.clone();
    let mut gains: Vec<PlayedPatch> =
        jumps.iter().filter(|it| it.score < before.score).map(|it| it.sound.clone()).collect();
    let followed_up = evaluator.rank(&adjusted);
    let again: Vec<PlayedPatch> =
        followed_up.iter().take(2).map(|trial| slopes.adjust(evaluator, trial, 1.0).0).collect();
    gains.extend(foreseen.into_iter().filter(|((_, score), _)| *score < 0.98 * before.score).map(|(_, jump)| jump));
    keep_best(best, jumps.into_iter().chain(followed_up).chain(evaluator.rank(&again)));

    // Moves that helped on their own often help together.
    for pair in gains.chunks(2).take(3) {
        let combined: Vec<PlayedPatch> = pair
            .iter()
            .map(|gain| with_move(&best.sound, &before.sound, gain))
            .filter(|it| *it != best.sound)
            .collect();
        keep_best(best, evaluator.rank(&combined));
    }
    evaluator.renders() > renders
}

/// A note that fades slowly after the key is let go may as well have faded by itself. That needs other envelopes
/// throughout, so a single move seldom finds it, and it is given rounds of its own.
fn try_key_held(evaluator: &Evaluator, mutator: &mut Mutator, best: &mut Evaluation) {
    const ROUNDS: usize = 4;
    if best.sound.hold_s > NEARLY_THROUGHOUT * evaluator.sounding_s {
        return;
    }
    let held = [(0.0, 1.0), (0.0, 1.15), (0.5, 1.5)].map(|(curve, stretch)| {
        let mut sound = with_key_held(&best.sound, stretch * evaluator.sounding_s, evaluator.seconds());
        sound.patch.set(Param::EnvCurve, curve);
        sound
    });
    let Some(mut held) = evaluator.rank(&held).into_iter().next() else { return };
    for _ in 0..ROUNDS {
        improve(evaluator, mutator, &mut held, SearchStage::Equalizer, 0);
    }
    keep_best(best, [held]);
}

/// With the key held throughout, the recording says nothing of the release. A note that dies away, or that outlasts the
/// recording, is then given the release that keeps it nearest the recording when the key is let go on the way.
fn with_unheard_release(evaluator: &Evaluator, mutator: &Mutator, best: Evaluation) -> PlayedPatch {
    const MOST_SUSTAIN: f32 = 0.3;
    const SILENT_SUSTAIN: f32 = 0.05;
    let PlayedPatch { patch, hold_s } = &best.sound;
    let dies_away = *hold_s >= evaluator.sounding_s && patch[Param::EnvSustain] <= MOST_SUSTAIN
        || *hold_s >= (NEARLY_THROUGHOUT * evaluator.sounding_s).max(patch[Param::EnvDecay])
            && patch[Param::EnvSustain] <= SILENT_SUSTAIN;
    if !dies_away && !mutator.recording.ends_while_held(*hold_s) {
        return best.sound;
    }
    let let_go_s = mutator.signs.outline.releases_s.first().map_or(0.5 * evaluator.sounding_s, |release| release.0);
    let mut variants = Vec::new();
    for share in [0.15, 0.25, 0.35, 0.5, 0.7, 1.0] {
        let release_s = share * patch[Param::EnvDecay].max(evaluator.sounding_s);
        // The filter may close with the level or stay as it is, and a curve that shaped little so far may be straightened.
        for filter_release_s in [release_s, Param::FilterEnvRelease.range().1] {
            let released =
                patch.clone().with(Param::EnvRelease, release_s).with(Param::FilterEnvRelease, filter_release_s);
            variants.push(PlayedPatch { patch: released.clone(), hold_s: let_go_s });
            if patch[Param::EnvCurve] != 0.0 {
                variants.push(PlayedPatch { patch: released.with(Param::EnvCurve, 0.0), hold_s: let_go_s });
            }
        }
    }
    let nearest = evaluator.rank(&variants).into_iter().next();
    nearest
        .map_or(best.sound.clone(), |nearest| PlayedPatch { hold_s: hold_s.max(evaluator.sounding_s), ..nearest.sound })
}

fn keep_best(best: &mut Evaluation, trials: impl IntoIterator<Item = Evaluation>) {
    for trial in trials {
        if trial.score < best.score {
            *best = trial;
        }
    }
}

/// `sound`, with the change that led from `before` to `after`.
fn with_move(sound: &PlayedPatch, before: &PlayedPatch, after: &PlayedPatch) -> PlayedPatch {
    let changed = after.patch.differences(&before.patch).filter(|&param| param != Param::MasterVolume);
    PlayedPatch {
        patch: changed.fold(sound.patch.clone(), |patch, param| patch.with(param, after.patch[param])),
        hold_s: if after.hold_s == before.hold_s { sound.hold_s } else { after.hold_s },
    }
}

/// Switches off what does not lessen the distance by more than its cost, and puts what has no effect back as it was in the base patch.
fn tidy(evaluator: &Evaluator, mut best: Evaluation) -> Evaluation {
    const EQ_MUST_GAIN: f32 = 0.02;
    let without = |best: &Evaluation, extra: Param| PlayedPatch {
        patch: best.sound.patch.clone().with(extra, extra.default_value()),
        ..best.sound
    };
    for extra in extras(&best.sound.patch).collect::<Vec<_>>() {
        let bare = evaluator.rank(&[without(&best, extra)]);
        keep_best(&mut best, bare);
    }
    let flat = evaluator.rank(&[without(&best, Param::FinalEqEnabled)]).pop();
    let mut best = flat.filter(|flat| flat.score < best.score * (1.0 + EQ_MUST_GAIN)).unwrap_or(best);
    let patch: &mut Patch = &mut best.sound.patch;
    for param in Param::ALL {
        let base_value = evaluator.request.base[param];
        if patch[param] == base_value {
            continue;
        }
        let reverted = patch.clone().with(param, base_value);
        // Routes are left whole, as the base patch may have another in the same slot.
        if patch.inert(param).is_some() && reverted.inert(param).is_some() && param.section() != Section::Routes {
            let wakes_another = Param::ALL.iter().any(|&it| patch.inert(it).is_some() != reverted.inert(it).is_some());
            if !wakes_another {
                *patch = reverted;
            }
        }
    }
    best
}
