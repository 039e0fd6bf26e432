//! The patches between two sounds, before their loudness is seen to.

use moondust_engine::groups::{ENVELOPES, EnvelopeParams};
use moondust_engine::{Param::*, Patch};

use super::changeover::{self, Changeover};
use super::ends;
use crate::shape::blend::between;
use crate::similarity::Cores;
use crate::spectrogram::Spectrogram;
use crate::{Audition, Budget, Error};

/// Where a changeover may lie. The middle comes first, and so wins a tie.
const POINTS: [f32; 5] = [0.5, 0.3125, 0.6875, 0.125, 0.875];
/// A point at the very end would have to be this share less audible than the middle, and this much more, to be chosen.
/// Otherwise a small step would often take the far sound's waveform.
const END_HANDICAP: (f32, f32) = (0.8, 0.01);
/// A short note tells enough, and there is one to play for each menu at each point.
const PROBE_HOLD_S: f32 = 0.6;
const PROBE_ATTACK_S: f32 = 0.2;
const PROBE_TAIL_S: f32 = 0.3;

#[derive(Clone, Debug)]
pub(super) struct Blend {
    ends: [Patch; 2],
    changeovers: Vec<Changeover>,
}

impl Blend {
    /// Puts each changeover where it is least heard, by playing both of its sides at each point.
    pub fn new(from: &Patch, to: &Patch, audition: &Audition, budget: &Budget, cores: &Cores) -> Result<Self, Error> {
        let ends = ends::aligned(from, to);
        let mut blend = Self { changeovers: changeover::all(&ends), ends };
        let note = audition.one_note(PROBE_HOLD_S);
        let jumps = cores.map(&POINTS, |&point| blend.jumps_at(point, &note, budget));
        let jumps = jumps.into_iter().collect::<Result<Vec<_>, _>>()?;
        for (place, changeover) in blend.changeovers.iter_mut().enumerate().filter(|(_, it)| it.cover.is_none()) {
            let costs = POINTS.into_iter().zip(&jumps).map(|(point, jumps)| {
                let off_centre = 2.0 * (point - 0.5).abs();
                (jumps[place] * (1.0 + END_HANDICAP.0 * off_centre) + END_HANDICAP.1 * off_centre, point)
            });
            changeover.point = costs.min_by(|first, second| first.0.total_cmp(&second.0)).map_or(0.5, |it| it.1);
        }
        Ok(blend)
    }

    /// For each changeover, how far the sound would jump if it lay here.
    fn jumps_at(&self, point: f32, note: &Audition, budget: &Budget) -> Result<Vec<f32>, Error> {
        let hear = |patch: &Patch| {
            budget.check()?;
            let patch = patch.clone().with(EnvAttack, patch[EnvAttack].min(PROBE_ATTACK_S));
            Ok::<_, Error>(Spectrogram::of(&note.render_with_tail(&patch, PROBE_TAIL_S)?))
        };
        let here = self.at(point);
        let heard_here = hear(&here)?;
        let jump = |changeover: &Changeover| {
            let mut other = here.clone();
            changeover.take_from(&self.ends[usize::from(point <= changeover.point)], &mut other);
            let is_heard = |param| here.inert(param).is_none() || other.inert(param).is_none();
            let needs_render = changeover.cover.is_none() && here.differences(&other).any(is_heard);
            Ok(if needs_render { heard_here.distance(&hear(&other)?) } else { 0.0 })
        };
        self.changeovers.iter().map(jump).collect()
    }

    /// For a share that is above 0 and below 1.
    pub fn at(&self, share: f32) -> Patch {
        let [start, end] = &self.ends;
        let mut patch = start.clone();
        start.differences(end).for_each(|param| patch.set(param, between(param, start[param], end[param], share)));
        for envelope in ENVELOPES.into_iter().filter(|envelope| start[envelope.fast] != end[envelope.fast]) {
            let [from_s, to_s] = [start, end].map(|patch| patch.attack_s(envelope.attack));
            set_attack(&mut patch, envelope, between(envelope.attack, from_s, to_s, share));
        }
        self.changeovers.iter().for_each(|changeover| changeover.apply(&self.ends, share, &mut patch));
        patch
    }

    /// Where something changes over.
    pub fn points(&self) -> impl Iterator<Item = f32> {
        self.changeovers.iter().map(|changeover| changeover.point)
    }
}

fn set_attack(patch: &mut Patch, envelope: EnvelopeParams, seconds: f32) {
    patch.set(envelope.fast, f32::from(seconds < envelope.attack.range().0));
    patch.set(envelope.attack, 1.0);
    patch.set(envelope.attack, seconds / patch.attack_s(envelope.attack));
}
