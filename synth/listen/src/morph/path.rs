//! A morph that has been levelled in advance, for a slider.

use moondust_engine::Patch;

use super::Morph;
use crate::trim::Trim;
use crate::{Budget, Error};

const STRETCHES: usize = 16;
/// The level jumps at a changeover, so it is measured this far to either side.
const BESIDE: f32 = 1e-3;

/// The sounds between two patches, with no rendering left to do.
#[derive(Clone, Debug)]
pub struct MorphPath {
    morph: Morph,
    /// Shares of the way, rising, with the trim that was measured there.
    trims: Vec<(f32, Trim)>,
}

impl Morph {
    /// Measures the level along the whole way, on the calling thread.
    pub fn into_path(self, budget: &Budget) -> Result<MorphPath, Error> {
        let even = (0..=STRETCHES).map(|step| step as f32 / STRETCHES as f32);
        let shares = even.chain(self.blend.points().map(|point| point + BESIDE));
        let mut shares: Vec<f32> = shares.map(|share| share.clamp(BESIDE, 1.0 - BESIDE)).collect();
        shares.sort_by(f32::total_cmp);
        shares.dedup();
        let measured = shares.into_iter().map(|share| budget.check().and_then(|()| Ok((share, self.trim_at(share)?))));
        Ok(MorphPath { trims: measured.collect::<Result<_, _>>()?, morph: self })
    }
}

impl MorphPath {
    /// The sound at a share of the way. At 0 and at 1 it is exactly that end.
    pub fn at(&self, share: f32) -> Patch {
        if let Some(end) = self.morph.end_at(share) {
            return end.clone();
        }
        let next = self.trims.partition_point(|&(at, _)| at < share).clamp(1, self.trims.len() - 1);
        let [(low, below), (high, above)] = [self.trims[next - 1], self.trims[next]];
        let trim = below.between(above, ((share - low) / (high - low)).clamp(0.0, 1.0));
        trim.applied(&self.morph.blend.at(share), &self.morph.limits)
    }
}
