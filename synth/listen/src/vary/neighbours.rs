//! Sounds near the original. Each is a few moves drawn by chance, led by another block of the synth than the one before,
//! and pulled until it is as far away as was asked.

use fastrand::Rng;
use moondust_engine::{Param, Patch};

use super::VaryRequest;
use super::block::Block;
use super::moves::{self, Move};
use super::selection::{Assessed, Selection};
use crate::report::units::listed;
use crate::similarity::Cores;
use crate::spectrogram::Spectrogram;
use crate::{Budget, Error};

/// The distance between spectrograms that an amount of 1 stands for, and the pull that usually gives it.
const PLAIN_DISTANCE: f32 = 0.16;
const PLAIN_PULL: f32 = 0.4;
/// A distance within this ratio of the one wanted is kept, and one beyond the second is given up.
const NEAR_RATIO: f32 = 1.3;
const FAR_RATIO: f32 = 1.9;
const LEAST_SHARE_OF_A_MOVE: f32 = 0.15;
const MOST_PULLS: usize = 3;
const MOST_DRAWS_PER_VARIATION: usize = 8;

/// Adds them to the selection.
pub(super) fn find(
    selection: &mut Selection,
    request: &VaryRequest,
    budget: &Budget,
    cores: &Cores,
) -> Result<(), Error> {
    let moves = moves::all(selection.patch, selection.audition, &selection.limits)?;
    let (amount, mut rng) = (request.wish.amount, Rng::with_seed(seed_for(selection.patch, request.seed)));
    let mut leads = Block::ALL.to_vec();
    // The filter and the oscillators do most to make a sound what it is, so they lead the first two.
    rng.shuffle(&mut leads[..2]);
    rng.shuffle(&mut leads[2..]);
    leads.retain(|&block| moves.iter().any(|it| it.block == block));
    let move_count = if amount < 1.5 { 2 } else { 3 };
    let mut draws = (leads.iter().cycle().take(MOST_DRAWS_PER_VARIATION * request.count))
        .map(|&lead| draw(&moves, lead, move_count, &mut rng));

    while selection.lacking() > 0 && !budget.is_spent() {
        let batch: Vec<Vec<&Move>> = draws.by_ref().take(selection.lacking().max(2)).collect();
        if batch.is_empty() {
            break;
        }
        let found = cores.map(&batch, |drawn| neighbour(selection, drawn, amount, budget));
        found.into_iter().try_for_each(|assessed| assessed.map(|assessed| selection.offer(assessed)))?;
    }
    Ok(())
}

/// Otherwise every sound would get the same moves.
fn seed_for(patch: &Patch, seed: u64) -> u64 {
    Param::ALL.into_iter().fold(seed, |seed, param| seed.wrapping_mul(31).wrapping_add(patch[param].to_bits().into()))
}

/// One move of the lead's block, and then others, each of a block of its own.
fn draw<'a>(moves: &'a [Move], lead: Block, count: usize, rng: &mut Rng) -> Vec<&'a Move> {
    let mut drawn: Vec<&Move> = Vec::new();
    for _ in 0..count {
        let fits = |it: &&Move| match drawn[..] {
            [] => it.block == lead,
            _ => drawn.iter().all(|known| known.block != it.block),
        };
        let mut left = rng.f32() * moves.iter().filter(fits).map(|it| it.weight).sum::<f32>();
        let next = moves.iter().filter(fits).find(|it| {
            left -= it.weight;
            left <= 0.0
        });
        drawn.extend(next);
    }
    drawn
}

fn neighbour(selection: &Selection, drawn: &[&Move], amount: f32, budget: &Budget) -> Result<Option<Assessed>, Error> {
    let made = |moves: &[&Move], pull| moves.iter().fold(selection.patch.clone(), |patch, it| it.made(&patch, pull));
    let hear = |patch: &Patch| budget.check().and_then(|()| Ok(Spectrogram::of(&selection.audition.render(patch)?)));
    let wanted = PLAIN_DISTANCE * amount.powf(0.75);
    let (mut pull, mut tried) = ((PLAIN_PULL * amount).min(1.0), Vec::new());
    for _ in 0..MOST_PULLS {
        let heard = hear(&made(drawn, pull))?;
        let ratio = wanted / selection.distance_to(&heard).max(1e-3);
        let (miss, next) = (ratio.max(ratio.recip()), (pull * ratio.clamp(0.3, 3.0)).min(1.0));
        tried.push((miss, pull, heard));
        if miss < NEAR_RATIO || next == pull {
            break;
        }
        pull = next;
    }
    let best = tried.into_iter().min_by(|first, second| first.0.total_cmp(&second.0));
    let Some((_, pull, heard)) = best.filter(|(miss, ..)| *miss < FAR_RATIO) else { return Ok(None) };

    // A move that cannot be heard beside the others would only mislead in the label.
    let mut kept = drawn.to_vec();
    for unsure in drawn {
        let others: Vec<&Move> = kept.iter().copied().filter(|it| it.name != unsure.name).collect();
        if !others.is_empty() && heard.distance_in_kind(&hear(&made(&others, pull))?) < LEAST_SHARE_OF_A_MOVE * wanted {
            kept = others;
        }
    }
    let names: Vec<&str> = kept.iter().map(|it| it.name.as_str()).collect();
    selection.assess(&made(&kept, pull), format!("by {}", listed(&names)), Vec::new())
}
