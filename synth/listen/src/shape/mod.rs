//! Changes a sound by a wish such as "darker" or "shorter reverb". No rule of thumb holds on every patch, so each
//! change is found or checked by rendering the real one, and only what was measured is reported.
//!
//! A request becomes a plan (`request`, `phrase`, `goal`), which `run` carries out. Its steps are characters (`recipe`),
//! moves of named controls (`moves`) and measures to reach (`search`, `solver`, `levers`).

mod aim;
mod amount;
pub(crate) mod blend;
mod bracket;
mod cached_probe;
mod controller;
mod dirt;
pub(crate) mod equalizer;
mod figures;
pub(crate) mod gain;
mod goal;
mod groups;
mod keyboard;
mod levers;
pub(crate) mod limits;
mod measure;
mod metric;
mod moves;
mod nudge;
mod outcome;
mod parts;
mod phrase;
mod plan;
mod probe;
mod reader;
mod reading;
mod recipe;
mod request;
mod reversal;
mod run;
mod score;
mod search;
mod settings;
mod solver;
mod spare_cores;
pub(crate) mod stages;
pub(crate) mod variation;
mod wish;
mod word;
mod work;

use moondust_engine::{Param, Patch, Section};

use self::aim::{Aim, AimSize, Hold};
pub use self::controller::Controller;
use self::controller::ControllerRouting;
pub use self::goal::Goal;
use self::limits::ControlLimits;
pub use self::outcome::{Outcome, Shaped, WishResult};
pub use self::phrase::wish_completions;
use self::plan::{Extent, PlanStep, PlanTask, WishPlan};
use self::probe::KeyProbe;
pub use self::recipe::recipes;
pub use self::request::{LastStep, ShapeRequest};
use self::run::{PlanProgress, PlanRunner};
pub use self::wish::Wish;
pub use self::word::Word;
use crate::{Audition, Budget, Error, edit_effect};

/// Finds the patch that meets the wishes at the same loudness and pitch, with no more clipping, on the audition and
/// on four other keys. It runs on the calling thread alone, and the same input gives the same result.
///
/// A wish for which the sound has no room is left out, and [`Error::NoRoom`] comes if that is all of them.
pub fn shape(patch: &Patch, wishes: &[Wish], audition: &Audition, budget: &Budget) -> Result<Shaped, Error> {
    let steps = wish::steps(wishes).map_err(Error::Request)?;
    carry_out(patch, WishPlan { steps, controller: None }, &ShapeRequest::new(""), audition, budget)
}

/// Like [`shape`], for phrases, characters and goals. [`Error::Request`] comes if any word is not understood.
pub fn shape_by_request(
    patch: &Patch,
    request: &ShapeRequest,
    audition: &Audition,
    budget: &Budget,
) -> Result<Shaped, Error> {
    let solved =
        |request: &ShapeRequest| carry_out(patch, request.plan().map_err(Error::Request)?, request, audition, budget);
    let Some(last) = request.last_step.as_ref().filter(|it| !it.note.is_empty() && request.refers_to_last_step())
    else {
        return solved(request);
    };
    // Anyone can write a step's note, so it counts as the step's wish only if it leads to a control that the step moved.
    let was_moved = |param: Param| param != Param::MasterVolume && last.before[param] != patch[param];
    match solved(request) {
        Ok(shaped) if shaped.patch.differences(patch).any(was_moved) => Ok(shaped),
        Err(Error::Cancelled) => Err(Error::Cancelled),
        _ => {
            let last_step = Some(LastStep { before: last.before.clone(), note: String::new() });
            solved(&ShapeRequest { last_step, ..request.clone() })
        }
    }
}

fn carry_out(
    patch: &Patch,
    plan: WishPlan,
    request: &ShapeRequest,
    audition: &Audition,
    budget: &Budget,
) -> Result<Shaped, Error> {
    budget.check()?;
    let WishPlan { steps, controller } = plan;
    // A search for plain steps finds that out for itself, which saves a render.
    let needs_sound =
        |step: &PlanStep| matches!(step.task, PlanTask::Reach(_, Extent::By(_) | Extent::To(_)) | PlanTask::Recipe(..));
    if steps.iter().any(needs_sound) && gain::level_of(patch, audition)?.is_silent() {
        return Err(search::silence(patch));
    }
    let holds: Vec<Hold> =
        steps.iter().filter_map(|step| if let PlanTask::Hold(hold) = step.task { Some(hold) } else { None }).collect();
    let mut limits = limits(&steps, request.space_dust_only, controller.is_some());
    limits.locked.extend(&request.off_limits);
    let runner = PlanRunner {
        audition,
        budget,
        limits: &limits,
        holds: &holds,
        last_step: request.last_step.as_ref(),
        uses_spare_cores: request.uses_spare_cores,
    };
    let mut done = runner.run(patch, steps.clone())?;
    if done.patch == *patch {
        return Err(Error::NoRoom(
            done.results.iter().map(|(result, _)| result.text.as_str()).collect::<Vec<_>>().join(" "),
        ));
    }
    let mut names: Vec<String> =
        done.results.iter().filter(|(result, _)| result.is_met).map(|(it, _)| it.name.clone()).collect();
    names.dedup();
    let wished = if names.is_empty() { steps[0].name.clone() } else { names.join("; ") };
    let kept = report_holds(patch, &steps, audition, &mut done)?;
    let mut note = [vec![wished.clone()], kept].concat().join("; ");

    if done.moved_controls && controller.is_none() {
        done.checks.push(edit_effect(patch, &done.patch, &runner.audition_for(&done.patch)));
    }
    let is_as_before = request.last_step.as_ref().is_some_and(|last| last.before == done.patch);
    if let Some(controller) = controller {
        let aim = followed_aim(&steps, &done, patch, audition)?;
        let refusal = |reason| Error::NoRoom(format!("\"{wished}\" cannot be put on {controller}: {reason}."));
        let (routed, text) =
            ControllerRouting { controller, audition, aim }.routed(patch, &done.patch)?.map_err(refusal)?;
        (done.patch, note) = (routed, format!("{note} on {controller}"));
        done.checks = vec![text];
    } else if !is_as_before
        && equalizer::sorted(patch) == *patch
        && done.patch.differences(patch).any(|param| param.section() == Section::Equalizer)
    {
        done.patch = Some(equalizer::sorted(&done.patch))
            .filter(|sorted| limits.allows_change(patch, sorted))
            .unwrap_or(done.patch);
    }
    let outcome = |(result, wish): &(WishResult, Option<Wish>)| {
        Some(Outcome { word: (*wish)?.word, is_met: result.is_met, text: result.text.clone() })
    };
    Ok(Shaped {
        outcomes: done.results.iter().filter_map(outcome).collect(),
        results: done.results.into_iter().map(|(result, _)| result).collect(),
        macro_name: controller.and_then(Controller::macro_place).map(|place| (place, outcome::macro_name(&wished))),
        note,
        checks: done.checks.join(" "),
        patch: done.patch,
    })
}

/// The first measure that was met, and how far it went.
fn followed_aim(
    steps: &[PlanStep],
    done: &PlanProgress,
    patch: &Patch,
    audition: &Audition,
) -> Result<Option<Aim>, Error> {
    let is_met = |step: &&PlanStep| done.results.iter().any(|(result, _)| result.is_met && result.name == step.name);
    let metric_of = |step: &PlanStep| if let PlanTask::Reach(metric, _) = step.task { Some(metric) } else { None };
    let Some(metric) = steps.iter().filter(is_met).find_map(metric_of) else { return Ok(None) };
    let probe = KeyProbe::new(patch, audition.clone(), &[metric])?;
    let change = probe.read(&done.patch, &[metric])?.value(metric) - probe.original.value(metric);
    Ok(Some(Aim { metric, rises: change > 0.0, size: AimSize::Exact(change.abs()) }))
}

/// "without reverb" both switches it off and locks it, so that lock waits until the controls have moved.
fn limits(steps: &[PlanStep], space_dust_only: bool, needs_routes: bool) -> ControlLimits {
    let is_also_moved =
        |step: &PlanStep| steps.iter().any(|other| other.name == step.name && other.task.changes_something());
    let locked = steps.iter().flat_map(|step| match &step.task {
        PlanTask::Lock(params) if !is_also_moved(step) => params.clone(),
        _ => Vec::new(),
    });
    ControlLimits { locked: locked.collect(), space_dust_only, needs_routes }
}

/// Adds a line for each hold, and gives the names of the holds and locks. A hold that was broken refuses the request.
fn report_holds(
    patch: &Patch,
    steps: &[PlanStep],
    audition: &Audition,
    done: &mut PlanProgress,
) -> Result<Vec<String>, Error> {
    for step in steps {
        let PlanTask::Hold(hold) = step.task else { continue };
        let probe = KeyProbe::new(patch, audition.clone(), &[hold.metric])?;
        let reading = probe.read(&done.patch, &[hold.metric])?;
        let values = probe.original.get(hold.metric).zip(reading.get(hold.metric));
        let change = values.map_or_else(
            || format!("the sound has no {} to hold", hold.metric),
            |(from, to)| hold.metric.show_change(from, to),
        );
        // A little over the solver's own limit, as it reads a slightly different render.
        if hold.strain(&probe.original, &reading) > 1.25 {
            return Err(Error::NoRoom(format!("No room for that with \"{}\": it would take the {change}.", step.name)));
        }
        done.results.push((WishResult::met(&step.name, &format!("{change}.")), None));
    }
    let mut names: Vec<String> =
        steps.iter().filter(|step| !step.task.changes_something()).map(|step| step.name.clone()).collect();
    names.dedup();
    Ok(names)
}

/// What became of a word's measure between two patches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shift {
    /// The change, as a multiple of the word's audible threshold. It is negative if it went the wrong way.
    pub thresholds: f32,
    /// The change in the word's own steps, which are as large one way as the other.
    pub steps: f32,
    /// Whether the first patch has room for the word, by the documented rule.
    pub is_eligible: bool,
}

impl Word {
    /// Measures how far `after` has moved from `before` in this word's direction.
    pub fn shift(self, before: &Patch, after: &Patch, audition: &Audition) -> Result<Shift, Error> {
        let aim = Aim::from(Wish::from(self));
        let probe = KeyProbe::new(before, audition.clone(), &[aim.metric])?;
        let change = aim.change(&probe.original, &probe.read(after, &[aim.metric])?, 0.0);
        let [from, to] =
            [0.0, aim.sign() * change].map(|moved| self.measure().in_steps(probe.original.value(aim.metric) + moved));
        Ok(Shift {
            thresholds: change / aim.usual_threshold(&probe.original),
            steps: aim.sign() * (to - from),
            is_eligible: !probe.original.is_silent && aim.lack_of_room(&probe.original).is_none(),
        })
    }
}
