//! The way from one sound to another. Knobs turn, stages and routes that only one end has fade, menus change over where
//! that is least heard, and the loudness follows a straight line.

mod blend;
mod changeover;
mod ends;
mod path;
#[cfg(test)]
mod tests;

use moondust_engine::Patch;

use self::blend::Blend;
pub use self::path::MorphPath;
use crate::measure::stats::{max, min};
use crate::shape::gain::CEILING_DBFS;
use crate::shape::limits::ControlLimits;
use crate::similarity::Cores;
use crate::trim::{LevelGoal, Trim, level_on};
use crate::{Audition, Budget, Error, Level};

/// How far the audition's loudness may leave the line, to bring the other keys nearer to theirs.
const COMPROMISE_LU: f32 = 0.6;

/// The sounds between two patches. The same input gives the same result on any number of cores.
#[derive(Clone, Debug)]
pub struct Morph {
    ends: [Patch; 2],
    blend: Blend,
    /// The audition and then other keys, each with the levels of both ends.
    keys: Vec<(Audition, [Level; 2])>,
    limits: ControlLimits,
}

impl Morph {
    /// It takes a few dozen short renders.
    pub fn new(from: &Patch, to: &Patch, audition: &Audition, budget: &Budget, cores: &Cores) -> Result<Self, Error> {
        let auditions: Vec<Audition> = [audition.clone()].into_iter().chain(audition.on_other_octaves()).collect();
        let keys = cores.map(&auditions, |audition| {
            budget.check()?;
            Ok((audition.clone(), [level_on(audition, from)?, level_on(audition, to)?]))
        });
        Ok(Self {
            ends: [from.clone(), to.clone()],
            keys: keys.into_iter().collect::<Result<_, Error>>()?,
            blend: Blend::new(from, to, audition, budget, cores)?,
            limits: ControlLimits::default(),
        })
    }

    /// Does without the limiter, which Space Dust lacks. A step whose peaks leave no room then stays under the line.
    #[must_use]
    pub fn for_space_dust(self, space_dust_only: bool) -> Self {
        Self { limits: ControlLimits { space_dust_only, ..self.limits }, ..self }
    }

    /// The sound at a share of the way, levelled by rendering it. At 0 and at 1 it is exactly that end.
    pub fn at(&self, share: f32) -> Result<Patch, Error> {
        match self.end_at(share) {
            Some(end) => Ok(end.clone()),
            None => Ok(self.trim_at(share)?.applied(&self.blend.at(share), &self.limits)),
        }
    }

    /// Where the straight line between the ends' loudnesses is. There is none if one of them is silent.
    pub fn line_lufs(&self, share: f32) -> Option<f32> {
        line_lufs(&self.keys[0].1, share)
    }

    fn end_at(&self, share: f32) -> Option<&Patch> {
        let is_between = share > 0.0 && share < 1.0 && self.ends[0] != self.ends[1];
        (!is_between).then(|| &self.ends[usize::from(share >= 1.0)])
    }

    fn trim_at(&self, share: f32) -> Result<Trim, Error> {
        let Some(lufs) = self.line_lufs(share) else { return Ok(Trim::default()) };
        let patch = self.blend.at(share);
        let levels = self.keys.iter().map(|(audition, _)| level_on(audition, &patch)).collect::<Result<Vec<_>, _>>()?;
        let keys = || self.keys.iter().map(|(_, ends)| ends).zip(&levels);
        let lacks_lu = keys().filter_map(|(ends, level)| Some(line_lufs(ends, share)? - level.integrated_lufs));
        let (least_lu, most_lu) = (min(lacks_lu.clone()), max(lacks_lu));
        let compromise_lu = 0.5 * (least_lu + most_lu) - (lufs - levels[0].integrated_lufs);
        let headroom_db =
            min(keys().map(|(ends, level)| max(ends.map(|end| end.peak_dbfs)).max(CEILING_DBFS) - level.peak_dbfs));
        let goal = LevelGoal {
            lufs: lufs + compromise_lu.clamp(-COMPROMISE_LU, COMPROMISE_LU),
            ceiling_dbfs: levels[0].peak_dbfs + headroom_db,
            may_limit: true,
        };
        Trim::towards(goal, (&patch, levels[0]), &self.keys[0].0, &self.limits)
    }
}

fn line_lufs([from, to]: &[Level; 2], share: f32) -> Option<f32> {
    let lufs = from.integrated_lufs + share * (to.integrated_lufs - from.integrated_lufs);
    (!from.is_silent() && !to.is_silent()).then_some(lufs)
}
