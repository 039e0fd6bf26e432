//! Sounds to choose between.

use std::collections::BTreeMap;

use moondust_engine::{Param, Patch};
use rmcp::schemars::{self, JsonSchema};
use serde::{Deserialize, Serialize};

use crate::by_id;
use crate::error::{Result, refused};

/// One sound that could take the place of the original.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Candidate {
    #[serde(with = "by_id::patch")]
    #[schemars(with = "BTreeMap<String, f32>")]
    pub patch: Patch,
    /// What was done, such as "by the filter".
    pub label: String,
    /// What was measured to differ, in one line.
    pub account: String,
}

/// A sound and its candidates. They are numbered from 1, and 0 is the original.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Candidates {
    /// What was asked for, such as "darker".
    pub title: String,
    #[serde(with = "by_id::patch")]
    #[schemars(with = "BTreeMap<String, f32>")]
    pub original: Patch,
    pub list: Vec<Candidate>,
}

impl Candidate {
    pub fn new(patch: Patch, label: impl Into<String>, account: impl Into<String>) -> Self {
        Self { patch, label: label.into(), account: account.into() }
    }
}

impl Candidates {
    pub fn new(title: impl Into<String>, original: Patch, list: Vec<Candidate>) -> Self {
        Self { title: title.into(), original, list }
    }

    pub fn patch(&self, number: usize) -> Result<&Patch> {
        let Some(index) = number.checked_sub(1) else { return Ok(&self.original) };
        let last = self.list.len();
        let found = self.list.get(index).map(|candidate| &candidate.patch);
        found.ok_or_else(|| refused(format!("there is no candidate {number}; they go from 0, the original, to {last}")))
    }

    /// The parameters that any candidate changes. Choosing touches no others.
    pub fn params(&self) -> impl Iterator<Item = Param> + '_ {
        Param::ALL.into_iter().filter(|&param| self.list.iter().any(|it| it.patch[param] != self.original[param]))
    }

    /// What to set for this one to be heard, whichever is playing.
    pub fn values(&self, number: usize) -> Result<Vec<(Param, f32)>> {
        let patch = self.patch(number)?;
        Ok(self.params().map(|param| (param, patch[param])).collect())
    }

    /// The number of the one that a live sound is set to. `None` if one of their controls has been moved since.
    pub fn playing(&self, live: &Patch) -> Option<usize> {
        let mut patches = std::iter::once(&self.original).chain(self.list.iter().map(|candidate| &candidate.patch));
        patches.position(|patch| self.params().all(|param| patch[param] == live[param]))
    }

    /// A name for the step that chooses this one.
    pub fn note(&self, number: usize) -> String {
        match number.checked_sub(1).and_then(|index| self.list.get(index)) {
            Some(candidate) => format!("{} {number}, {}", self.title, candidate.label),
            None => format!("the sound before {}", self.title),
        }
    }
}
