//! What the search for variations needs of the wishes' machinery.

use moondust_engine::{Param, Param::MasterVolume, Patch};

use super::aim::Aim;
use super::levers::{self, Lever, SoundOutline};
use super::measure::Measure;
use super::moves::ControlMove;
use super::plan::PlanTask;
use super::probe::KeyProbe;
use super::request::locking;
use super::{ShapeRequest, Wish, WishResult, Word};
use crate::{Audition, Error};

/// A move that a sound designer would make for one of the words, fitted to one sound.
#[derive(Clone, Copy)]
pub(crate) struct DesignedMove {
    pub word: Word,
    lever: Lever,
    outline: SoundOutline,
}

impl DesignedMove {
    pub fn all(patch: &Patch, audition: &Audition) -> Result<Vec<Self>, Error> {
        let outline = SoundOutline::of(&KeyProbe::new(patch, audition.clone(), &[])?.original, audition.key());
        let of_word = |word| levers::of(aim(word)).into_iter().map(move |lever| Self { word, lever, outline });
        Ok(Word::ALL.into_iter().flat_map(of_word).collect())
    }

    /// Such as "closing the filter".
    pub fn name(&self) -> String {
        self.lever.name()
    }

    /// 0 for the first thing to reach for, and about 1.5 for what changes the sound's nature.
    pub fn reluctance(&self) -> f32 {
        self.lever.reluctance
    }

    /// `pull` is from 0 to 1.
    pub fn made(&self, patch: &Patch, pull: f32) -> Patch {
        self.lever.pulled(patch, pull, self.outline, aim(self.word))
    }
}

fn aim(word: Word) -> Aim {
    Wish::from(word).into()
}

/// What a request sets out to change, of the things that variations otherwise keep.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WishScope {
    pub sets_level: bool,
    pub may_move_pitch: bool,
    pub is_on_controller: bool,
}

impl WishResult {
    /// The part of its text that says how a measure moved, such as "centroid 2 kHz -> 1.4 kHz".
    pub(crate) fn measured_change(&self) -> Option<String> {
        let (opening, _how) = self.text.split_once(", by ")?;
        opening.rsplit([':', ';']).next().filter(|change| change.contains("->")).map(|change| change.trim().into())
    }
}

impl ShapeRequest {
    pub(crate) fn scope(&self) -> Result<WishScope, Error> {
        let plan = self.plan().map_err(Error::Request)?;
        let mut scope = WishScope { is_on_controller: plan.controller.is_some(), ..WishScope::default() };
        for step in plan.steps {
            match step.task {
                PlanTask::Reach(metric, _) => {
                    scope.sets_level |= matches!(metric.measure, Measure::Loudness | Measure::Peak);
                    scope.may_move_pitch |= matches!(metric.measure, Measure::Pitch | Measure::Inharmonicity);
                }
                PlanTask::Move(ControlMove::Turn { subject, .. }) if subject.params(None).contains(&MasterVolume) => {
                    scope.sets_level = true;
                }
                PlanTask::Move(_) | PlanTask::Recipe(..) | PlanTask::Repeat(_) => scope.may_move_pitch = true,
                PlanTask::Hold(_) | PlanTask::Lock(_) => {}
            }
        }
        Ok(scope)
    }

    /// The parameters that `lock` names.
    pub(crate) fn locked_params(&self) -> Result<Vec<Param>, Error> {
        let lists = self.lock.iter().map(|text| locking(text).map_err(Error::Request));
        Ok(lists.collect::<Result<Vec<_>, _>>()?.concat())
    }
}
