//! Going part of the way from one sound to another.

use anyhow::{Context, Result, ensure};
use moondust_engine::{Param, Patch};
use moondust_instance::MacroNames;
use moondust_listen::similarity::Cores;
use moondust_listen::{Audition, Budget, Morph, listen};
use moondust_presets::Preset;

use crate::text::paragraphs;
use crate::{Direction, Snapshot};

/// A sound between two others.
#[non_exhaustive]
pub struct Morphed {
    /// It is the start, with the values and the macros' names that the morph changes.
    pub preset: Preset,
    /// What was measured, a sentence a line.
    pub report: String,
    pub lufs: f32,
    /// Where the straight line between the ends is. There is none if one of them is silent.
    pub line_lufs: Option<f32>,
}

/// The sound at `amount` of the way, from 0 to 1, found on all cores. With `space_dust_only`, whatever the original
/// Space Dust lacks stays as it is at the start.
pub fn morph_presets(
    from: &Preset,
    to: &Preset,
    amount: f32,
    space_dust_only: bool,
    audition: &Audition,
    budget: &Budget,
) -> Result<Morphed> {
    ensure!((0.0..=1.0).contains(&amount), "the amount is {amount}, but must be from 0 to 1");
    let mut to = to.clone();
    if space_dust_only {
        Param::ALL.into_iter().filter(|param| param.is_added()).for_each(|param| to.set(param, from.patch[param]));
        to.macro_names = from.macro_names.clone();
    }
    let morph = Morph::new(&from.patch, &to.patch, audition, budget, &Cores::all())?.for_space_dust(space_dust_only);
    let patch = morph.at(amount)?;
    let mut preset = from.clone();
    from.patch.differences(&patch).for_each(|param| preset.set(param, patch[param]));
    preset.macro_names = macro_names_between(&from.macro_names, &to.macro_names, amount);

    let hear = |patch: &Patch| listen(patch, audition).map(|(heard, _)| heard);
    let (start, here, end) = (hear(&from.patch)?, hear(&patch)?, hear(&to.patch)?);
    let [start_lufs, lufs, end_lufs] = [&start, &here, &end].map(|heard| heard.measures().level.integrated_lufs);
    let level = match morph.line_lufs(amount) {
        Some(line_lufs) => format!(
            "On {audition} it measures {lufs:.1} LUFS; the straight line from {start_lufs:.1} to {end_lufs:.1} is at \
             {line_lufs:.1} there."
        ),
        None => format!("One end is silent on {audition}, so the loudness was left as it came."),
    };
    let changes = match &here.differences_from(&start)[..] {
        [] => "No measure differs audibly from the start.".into(),
        found => format!("Against the start: {}.", found.join("; ")),
    };
    Ok(Morphed { preset, report: paragraphs([changes, level]), lufs, line_lufs: morph.line_lufs(amount) })
}

/// The nearer end names a macro. Between the ends both sounds' routes are there, so the other's name stands in.
fn macro_names_between(from: &MacroNames, to: &MacroNames, amount: f32) -> MacroNames {
    let (near, far) = if amount > 0.5 { (to, from) } else { (from, to) };
    let is_between = amount > 0.0 && amount < 1.0;
    std::array::from_fn(|index| if near[index].is_empty() && is_between { &far[index] } else { &near[index] }.clone())
}

impl Snapshot {
    /// The sound as an undo would leave it.
    pub fn before_last_step(&self) -> Result<Patch> {
        let step = self.next_step(Direction::Undo)?;
        let step = step.with_context(|| format!("There is no earlier step on {}. Nothing changed.", self.name()))?;
        Ok(step.changes.iter().fold(self.sound.patch.clone(), |patch, change| patch.with(change.param, change.before)))
    }
}
