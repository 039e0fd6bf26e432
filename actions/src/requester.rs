//! Who is asking, and what they have allowed.

use anyhow::{Result, ensure};
use moondust_instance::Author;
use moondust_listen::Budget;
use moondust_presets::EditNote;

/// Whether something that is refused by default may be done.
#[derive(Clone, Copy, Debug)]
pub enum Permission {
    Given,
    /// With a sentence that tells the user how to give it.
    Withheld(&'static str),
}

impl Permission {
    pub fn given_if(is_given: bool, how_to_give_it: &'static str) -> Self {
        if is_given { Self::Given } else { Self::Withheld(how_to_give_it) }
    }
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Requester {
    /// As histories show it.
    pub name: String,
    /// Cancelled when they give up.
    pub budget: Budget,
    /// For a change that the ear guard would hold back.
    pub level_jumps: Permission,
}

impl Requester {
    pub fn new(name: impl Into<String>, budget: Budget, level_jumps: Permission) -> Self {
        Self { name: name.into(), budget, level_jumps }
    }

    /// To be called just before changing anything: a cancelled request changes nothing.
    pub fn stop_if_cancelled(&self) -> Result<()> {
        ensure!(!self.budget.is_cancelled(), "Cancelled. Nothing changed.");
        Ok(())
    }

    pub(crate) fn author(&self) -> Author {
        Author::Assistant(self.name.clone())
    }

    pub(crate) fn note(&self, text: &str) -> EditNote {
        EditNote::new(text, &self.name)
    }
}
