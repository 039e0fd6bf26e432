//! Different ways to meet a wish. It is solved freely, and with one block of the synth at a time. If those are too few,
//! it is solved without the controls that they used, and last the ways are taken further.

use moondust_engine::Param;

use super::block::{self, Block};
use super::selection::{Assessed, Selection};
use crate::shape::variation::DesignedMove;
use crate::similarity::Cores;
use crate::{Budget, Error, ShapeRequest, Shaped, Wish, WishResult, shape_by_request};

/// What the wish's amount is multiplied by once the ways have run out, and how the label says so. None is less,
/// as that could fall short of the wish.
const OTHER_AMOUNTS: [(f32, &str); 2] = [(2.0, ", further"), (3.0, ", much further")];
const MOST_ROUNDS_WITHOUT_USED_CONTROLS: usize = 3;

/// One search.
#[derive(Clone)]
struct Attempt {
    off_limits: Vec<Param>,
    amount: (f32, &'static str),
}

impl Attempt {
    fn without(is_off_limits: impl Fn(Param) -> bool) -> Self {
        let off_limits = Param::ALL.into_iter().filter(|&param| Block::of(param).is_some() && is_off_limits(param));
        Self { off_limits: off_limits.collect(), amount: (1.0, "") }
    }

    fn within(blocks: &[Block]) -> Self {
        Self::without(|param| Block::of(param).is_some_and(|block| !blocks.contains(&block)))
    }

    fn solve(&self, selection: &Selection, wish: &ShapeRequest, budget: &Budget) -> Result<Shaped, Error> {
        let mut wish = wish.clone();
        wish.amount = (wish.amount * self.amount.0).clamp(*Wish::AMOUNTS.start(), *Wish::AMOUNTS.end());
        wish.off_limits = self.off_limits.clone();
        let shaped = shape_by_request(selection.patch, &wish, selection.audition, budget)?;
        let missed: Vec<&str> = shaped.results.iter().filter(|it| !it.is_met).map(|it| it.text.as_str()).collect();
        if missed.is_empty() { Ok(shaped) } else { Err(Error::NoRoom(missed.join(" "))) }
    }

    fn assess(&self, selection: &Selection, shaped: &Shaped) -> Result<Option<Assessed>, Error> {
        let wished = shaped.results.iter().filter_map(WishResult::measured_change).collect();
        selection.assess(&shaped.patch, block::label(selection.patch, &shaped.patch) + self.amount.1, wished)
    }
}

/// Adds them to the selection, and gives the wish as it was understood.
pub(super) fn find(
    selection: &mut Selection,
    wish: &ShapeRequest,
    budget: &Budget,
    cores: &Cores,
) -> Result<String, Error> {
    let free = Attempt::without(|_| false);
    let first = free.solve(selection, wish, budget)?;
    selection.offer(free.assess(selection, &first)?);

    // The free search has found the best that its own block can do.
    let used = Block::changed(selection.patch, &first.patch);
    let others = likely_blocks(selection, &first)?.into_iter().filter(|block| used != [*block]);
    run(selection, &others.map(|block| Attempt::within(&[block])).collect::<Vec<_>>(), wish, budget, cores)?;

    for _ in 0..MOST_ROUNDS_WITHOUT_USED_CONTROLS {
        let found = selection.patches().count();
        let is_used = |param| selection.patches().chain([&first.patch]).any(|it| it[param] != selection.patch[param]);
        let attempt = Attempt::without(is_used);
        run(selection, &[attempt], wish, budget, cores)?;
        if selection.patches().count() == found {
            break;
        }
    }

    let mut ways: Vec<Attempt> =
        selection.patches().map(|patch| Attempt::within(&Block::changed(selection.patch, patch))).collect();
    if ways.is_empty() {
        ways.push(free);
    }
    let again =
        OTHER_AMOUNTS.into_iter().flat_map(|amount| ways.iter().map(move |it| Attempt { amount, ..it.clone() }));
    run(selection, &again.collect::<Vec<_>>(), wish, budget, cores)?;
    Ok(first.note)
}

/// The blocks in which a sound designer would look. Without one of the plain words to go by, that is all of them.
fn likely_blocks(selection: &Selection, shaped: &Shaped) -> Result<Vec<Block>, Error> {
    let mut moves = DesignedMove::all(selection.patch, selection.audition)?;
    moves.retain(|it| shaped.outcomes.iter().any(|outcome| outcome.word == it.word));
    let changed: Vec<Vec<Block>> =
        moves.iter().map(|it| Block::changed(selection.patch, &it.made(selection.patch, 0.5))).collect();
    let is_likely = |block: &Block| moves.is_empty() || changed.iter().any(|blocks| *blocks == [*block]);
    Ok(Block::ALL.into_iter().filter(is_likely).collect())
}

/// Makes the attempts in their order, a few side by side, until the selection is full.
fn run(
    selection: &mut Selection,
    attempts: &[Attempt],
    wish: &ShapeRequest,
    budget: &Budget,
    cores: &Cores,
) -> Result<(), Error> {
    let mut waiting = attempts;
    while selection.lacking() > 0 && !waiting.is_empty() && !budget.is_spent() {
        let batch;
        (batch, waiting) = waiting.split_at(selection.lacking().max(2).min(waiting.len()));
        let found = cores.map(batch, |attempt| match attempt.solve(selection, wish, budget) {
            Ok(shaped) => attempt.assess(selection, &shaped),
            Err(Error::NoRoom(_) | Error::Request(_)) => Ok(None),
            Err(error) => Err(error),
        });
        found.into_iter().try_for_each(|assessed| assessed.map(|assessed| selection.offer(assessed)))?;
    }
    Ok(())
}
