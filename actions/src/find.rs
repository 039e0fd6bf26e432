//! Finding presets by words, or by likeness to a sound.

use std::path::Path;

use anyhow::{Context, Result};
use moondust_engine::Patch;
use moondust_listen::Budget;
use moondust_listen::matching::Recording;
use moondust_listen::similarity::{Character, Cores};
use moondust_presets::{Catalog, Findings, Library};

/// A sound that presets should resemble.
pub struct Likeness {
    character: Character,
    /// The preset that it came from, which would otherwise top the list.
    left_out: Option<String>,
    /// Why a recording was read only in part.
    damage: Option<String>,
}

impl Likeness {
    pub fn of_recording(path: &Path, budget: &Budget) -> Result<Self> {
        let recording = Recording::read(path, 0.0, None, budget)?;
        let damage = recording.damage().map(Into::into);
        Ok(Self { character: Character::of_recording(recording.audio())?, left_out: None, damage })
    }

    /// `label` names the sound in the error for a silent one.
    pub fn of_patch(patch: &Patch, label: &str) -> Result<Self> {
        let character =
            Character::of_patch(patch).with_context(|| format!("Nothing is like {label}: it is silent."))?;
        Ok(Self { character, left_out: None, damage: None })
    }

    #[must_use]
    pub fn leaving_out(self, preset_name: &str) -> Self {
        Self { left_out: Some(preset_name.into()), ..self }
    }
}

pub struct PresetQuery {
    words: String,
    like: Option<Likeness>,
}

impl PresetQuery {
    pub fn new(words: impl Into<String>, like: Option<Likeness>) -> Self {
        Self { words: words.into(), like }
    }

    /// Whether the answer depends on how the presets sound, and not only on their names and tags.
    pub fn needs_measuring(&self) -> bool {
        self.like.is_some() || Catalog::needs_measuring(&self.words)
    }

    /// The best first, among the presets as far as the catalogue has measured them.
    pub fn answer<'a>(&self, catalog: &'a Catalog) -> Findings<'a> {
        let mut findings = catalog.find(&self.words, self.like.as_ref().map(|like| &like.character));
        let left_out = self.like.as_ref().and_then(|like| like.left_out.as_ref());
        findings.hits.retain(|hit| Some(&hit.item.entry.name) != left_out);
        findings.remarks.extend(self.like.iter().filter_map(|like| like.damage.clone()));
        findings
    }
}

/// Measures what the query needs, as far as the budget allows, and hands the findings to `present`.
/// `progress` gets how many presets are measured, and how many there are.
pub fn find_presets<T>(
    library: &Library,
    query: &PresetQuery,
    budget: &Budget,
    progress: impl FnMut(usize, usize),
    present: impl FnOnce(Findings) -> T,
) -> T {
    let mut catalog = Catalog::open(library, budget);
    if catalog.unmeasured() > 0 && query.needs_measuring() {
        catalog.measure(budget, &Cores::all(), progress);
    }
    present(query.answer(&catalog))
}
