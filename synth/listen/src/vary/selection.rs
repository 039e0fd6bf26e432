//! The variations found so far, and what another must be like to join them.

use moondust_engine::{Param::LimiterEnabled, Patch};

use super::{Variation, Variations};
use crate::measure::stats::min;
use crate::report::compare::{Difference, differences_in, in_a_line};
use crate::shape::gain::{CEILING_DBFS, level_of};
use crate::shape::limits::ControlLimits;
use crate::shape::variation::WishScope;
use crate::spectrogram::Spectrogram;
use crate::trim::{LevelGoal, Trim, level_on};
use crate::{Audition, Error, Level, Measures, listen};

const MOST_LOUDNESS_ERROR_LU: f32 = 0.9;
/// On the octaves around the audition. A filter that stays put is bound to tilt the keyboard a little.
const MOST_TILT_LU: f32 = 3.5;
const MOST_PITCH_ERROR_SEMITONES: f32 = 0.1;
/// Two sounds differ audibly if a figure has moved by this many times its audible threshold, and their spectrograms are
/// this far apart. Either alone can be fooled: a figure by where a ripple falls, a spectrogram by the phase of a beat.
const LEAST_THRESHOLDS: f32 = 1.3;
const LEAST_DISTANCE: f32 = 0.035;

/// A sound as it is compared.
struct Hearing {
    measures: Measures,
    spectrogram: Spectrogram,
}

/// A variation that may be offered, unless it is the twin of another.
pub(super) struct Assessed {
    patch: Patch,
    label: String,
    /// What the wish asked for, as it was measured: "centroid 2 kHz -> 1.4 kHz".
    wished: Vec<String>,
    hearing: Hearing,
}

pub(super) struct Selection<'a> {
    pub patch: &'a Patch,
    pub audition: &'a Audition,
    pub limits: ControlLimits,
    scope: WishScope,
    count: usize,
    original: Hearing,
    /// With the original's level on each.
    other_octaves: Vec<(Audition, Level)>,
    chosen: Vec<Assessed>,
}

impl Hearing {
    fn of(patch: &Patch, audition: &Audition) -> Result<Self, Error> {
        let (heard, audio) = listen(patch, audition)?;
        Ok(Self { measures: heard.measures, spectrogram: Spectrogram::of(&audio) })
    }
}

impl<'a> Selection<'a> {
    pub fn new(
        patch: &'a Patch,
        audition: &'a Audition,
        limits: ControlLimits,
        scope: WishScope,
        count: usize,
    ) -> Result<Self, Error> {
        let original = Hearing::of(patch, audition)?;
        if original.measures.is_silent() {
            let cause = crate::report::causes::why_silent(patch).map(|cause| format!(": {cause}")).unwrap_or_default();
            return Err(Error::NoRoom(format!("The sound is silent, so there is nothing to vary{cause}.")));
        }
        let levels = audition.on_other_octaves().map(|other| level_of(patch, &other).map(|level| (other, level)));
        let other_octaves = levels.into_iter().collect::<Result<_, _>>()?;
        Ok(Self { patch, audition, limits, scope, count, original, other_octaves, chosen: Vec::new() })
    }

    pub fn lacking(&self) -> usize {
        self.count - self.chosen.len()
    }

    pub fn patches(&self) -> impl Iterator<Item = &Patch> {
        self.chosen.iter().map(|chosen| &chosen.patch)
    }

    /// From the original, whatever the level.
    pub fn distance_to(&self, other: &Spectrogram) -> f32 {
        self.original.spectrogram.distance_in_kind(other)
    }

    /// Matches a patch's loudness to the original's. `None` if that cannot be done without clipping, or if it has
    /// another pitch or cannot be told from the original.
    pub fn assess(&self, patch: &Patch, label: String, wished: Vec<String>) -> Result<Option<Assessed>, Error> {
        let levelled = if self.scope.sets_level { Some(patch.clone()) } else { self.levelled(patch)? };
        let Some(patch) = levelled.filter(|patch| self.limits.allows_change(self.patch, patch)) else {
            return Ok(None);
        };
        let hearing = Hearing::of(&patch, self.audition)?;
        let (old, new) = (&self.original.measures, &hearing.measures);
        let is_as_loud = (new.level.integrated_lufs - old.level.integrated_lufs).abs() <= MOST_LOUDNESS_ERROR_LU;
        let is_in_tune = old.pitch.is_none_or(|old| {
            new.pitch.is_some_and(|new| (new.note() - old.note()).abs() <= MOST_PITCH_ERROR_SEMITONES)
        });
        let is_fit = (is_as_loud || self.scope.sets_level)
            && (is_in_tune || self.scope.may_move_pitch)
            && new.level.clipped_samples <= old.level.clipped_samples
            && new.level.peak_dbfs <= old.level.peak_dbfs.max(0.0)
            && self.differ(&self.original, &hearing);
        Ok(is_fit.then_some(Assessed { patch, label, wished, hearing }))
    }

    fn levelled(&self, patch: &Patch) -> Result<Option<Patch>, Error> {
        let (old, new) = (self.original.measures.level, level_on(self.audition, patch)?);
        let others = self.other_octaves.iter().map(|(other, old)| Ok((*old, level_of(patch, other)?)));
        let keys: Vec<(Level, Level)> = [Ok((old, new))].into_iter().chain(others).collect::<Result<_, Error>>()?;
        let lacking_lu = old.integrated_lufs - new.integrated_lufs;
        let is_tilted = |(old, new): &(Level, Level)| {
            !old.is_silent() && (new.integrated_lufs + lacking_lu - old.integrated_lufs).abs() > MOST_TILT_LU
        };
        let headroom_db = min(keys.iter().map(|(old, new)| old.peak_dbfs.max(CEILING_DBFS) - new.peak_dbfs));
        let has_headroom = patch.is_on(LimiterEnabled) || lacking_lu - headroom_db <= MOST_LOUDNESS_ERROR_LU;
        if new.is_silent() || keys.iter().any(is_tilted) || !has_headroom {
            return Ok(None);
        }
        let goal = LevelGoal { lufs: old.integrated_lufs, ceiling_dbfs: new.peak_dbfs + headroom_db, may_limit: false };
        Ok(Some(Trim::towards(goal, (patch, new), self.audition, &self.limits)?.applied(patch, &self.limits)))
    }

    fn differ(&self, first: &Hearing, second: &Hearing) -> bool {
        let distance = first.spectrogram.distance(&second.spectrogram);
        let changes = self.changes(&first.measures, &second.measures);
        distance >= LEAST_DISTANCE && changes.iter().any(|change| change.thresholds >= LEAST_THRESHOLDS)
    }

    fn changes(&self, first: &Measures, second: &Measures) -> Vec<Difference> {
        let mut changes = differences_in(first, second, self.audition.key_up_s().is_some());
        changes.retain(|change| self.scope.sets_level || !change.is_of_loudness);
        changes
    }

    /// Takes it if there is room, and it differs from all that were taken before.
    pub fn offer(&mut self, assessed: Option<Assessed>) {
        let is_new = |new: &Assessed| self.chosen.iter().all(|known| self.differ(&known.hearing, &new.hearing));
        let taken = assessed.filter(|new| self.lacking() > 0 && is_new(new));
        self.chosen.extend(taken);
    }

    pub fn finish(self, title: String) -> Result<Variations, Error> {
        if self.chosen.is_empty() {
            let advice = if self.limits.locked.is_empty() { "a larger amount" } else { "fewer locks" };
            return Err(Error::NoRoom(format!(
                "No variation was found that differs audibly and keeps the loudness, the pitch and the peaks. Try {advice}."
            )));
        }
        let variation = |Assessed { patch, label, wished, hearing }: &Assessed| {
            let account = in_a_line(self.changes(&self.original.measures, &hearing.measures), wished);
            Variation { patch: patch.clone(), label: label.clone(), account, measures: hearing.measures.clone() }
        };
        let list = self.chosen.iter().map(variation).collect();
        Ok(Variations { title, list, original: self.original.measures, asked_count: self.count })
    }
}
