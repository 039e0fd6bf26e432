//! Carries out a plan: characters first, then named controls, then measures, and last the level.

use moondust_engine::{Param, Param::*, Patch, Section, Unit};

use super::aim::{Aim, AimSize, Hold};
use super::blend::blend;
use super::gain::{self, CEILING_DBFS};
use super::limits::ControlLimits;
use super::measure::Measure;
use super::metric::Metric;
use super::moves::{ControlMove, MoveResult};
use super::outcome::WishResult;
use super::plan::{Extent, PlanStep, PlanTask};
use super::probe::KeyProbe;
use super::search::{AimResult, OUT_OF_TIME, search};
use super::{LastStep, Wish};
use crate::report::units::{decibels, listed};
use crate::{Audition, Budget, Error};

/// A named control may change the loudness by this much before the master volume makes up for it.
const MOST_DRIFT_LU: f32 = 2.0;
/// A level counts as reached within this, as the master volume's steps are coarse when it is low.
const LEVEL_TOLERANCE_DB: f32 = 0.5;
/// A shorter note than this was chosen for its shortness.
const LEAST_HELD_S: f32 = 1.0;
const MOST_CONTROLS_TOLD: usize = 4;

/// What stays the same throughout one request.
#[derive(Clone, Copy)]
pub(super) struct PlanRunner<'a> {
    pub audition: &'a Audition,
    pub budget: &'a Budget,
    pub limits: &'a ControlLimits,
    pub holds: &'a [Hold],
    pub last_step: Option<&'a LastStep>,
    pub uses_spare_cores: bool,
}

/// A plan, as far as it has been carried out.
pub(super) struct PlanProgress {
    pub patch: Patch,
    /// In the order in which they were done, each with the nearest of the 24 words.
    pub results: Vec<(WishResult, Option<Wish>)>,
    /// Why each step that changed nothing could not.
    pub reasons: Vec<String>,
    /// Sentences on how the result was checked.
    pub checks: Vec<String>,
    /// Named controls or characters changed the sound, which no search describes.
    pub moved_controls: bool,
}

impl PlanProgress {
    fn record(&mut self, step: &PlanStep, result: WishResult) {
        self.results.push((result, step.task.wish().or(step.as_word)));
    }

    fn refuse(&mut self, step: &PlanStep, reason: String) {
        self.record(step, WishResult::refused(&step.name, &reason));
        self.reasons.push(reason);
    }
}

fn is_level(metric: Metric, extent: Extent) -> bool {
    metric.measure == Measure::Peak || metric.measure == Measure::Loudness && !matches!(extent, Extent::Steps(_))
}

impl PlanRunner<'_> {
    pub fn run(&self, patch: &Patch, steps: Vec<PlanStep>) -> Result<PlanProgress, Error> {
        let mut done = PlanProgress {
            patch: patch.clone(),
            results: Vec::new(),
            reasons: Vec::new(),
            checks: Vec::new(),
            moved_controls: false,
        };
        if let Some((before, text)) = self.reversal(patch, &steps)? {
            done.patch = before;
            done.record(&steps[0], WishResult::met(&steps[0].name, &text));
            return Ok(done);
        }
        for step in &steps {
            self.budget.check()?;
            let made = match step.task {
                PlanTask::Recipe(..) if self.budget.is_spent() => Err(OUT_OF_TIME.into()),
                PlanTask::Recipe(recipe, amount) => recipe.apply(&done.patch, amount, self)?,
                PlanTask::Repeat(share) => self.repeated(&done.patch, share)?,
                _ => continue,
            };
            match made {
                Ok((patch, text)) => {
                    done.patch = patch;
                    done.record(step, WishResult::met(&step.name, &text));
                }
                Err(reason) => done.refuse(step, reason),
            }
        }
        let named = self.move_controls(&steps, &mut done)?;
        done.moved_controls = done.patch != *patch;
        let left_out =
            steps.iter().flat_map(|step| if let PlanTask::Lock(params) = &step.task { &params[..] } else { &[] });
        let locked = self.limits.locked.iter().chain(&named).chain(left_out).copied().collect();
        PlanRunner { limits: &ControlLimits { locked, ..self.limits.clone() }, ..*self }
            .reach_measures(patch, &steps, &mut done)?;
        for step in &steps {
            if let PlanTask::Reach(metric, extent) = step.task
                && is_level(metric, extent)
            {
                self.set_level(patch, (metric.measure, extent), step, &mut done)?;
            }
        }
        Ok(done)
    }

    /// The audition, made longer if this patch's attack or its slow movement would outlast it.
    pub fn audition_for(&self, patch: &Patch) -> Audition {
        let suiting_s = Audition::suiting(patch, "", self.audition.tempo_bpm()).key_up_s().unwrap_or(0.0);
        match self.audition.key_up_s() {
            Some(hold_s) if (LEAST_HELD_S..suiting_s).contains(&hold_s) => self.audition.held_for(suiting_s),
            _ => self.outlasting(patch.attack_s(EnvAttack)),
        }
    }

    fn outlasting(&self, attack_s: f32) -> Audition {
        match self.audition.key_up_s() {
            Some(hold_s) if hold_s < attack_s + 0.6 => self.audition.held_for(((attack_s + 1.2) * 10.0).round() / 10.0),
            _ => self.audition.clone(),
        }
    }

    /// Goes on along the line of the last step, or back along it.
    fn repeated(&self, patch: &Patch, share: f32) -> Result<Result<(Patch, String), String>, Error> {
        let advice = "there is no last step to go by; say what to change, as in \"a bit darker\"";
        let before = &self.last_step.ok_or_else(|| Error::Request(advice.into()))?.before;
        let mut made = if share <= -1.0 { before.clone() } else { blend(before, patch, 1.0 + share) };
        if made == *patch {
            return Ok(Err("the last step's controls go no further that way".into()));
        }
        let (from, to, now) = (
            gain::level_of(before, self.audition)?,
            gain::level_of(patch, self.audition)?,
            gain::level_of(&made, self.audition)?,
        );
        let lufs = to.integrated_lufs + share.max(-1.0) * (to.integrated_lufs - from.integrated_lufs);
        let ceiling_dbfs = from.peak_dbfs.max(to.peak_dbfs).max(CEILING_DBFS);
        if !to.is_silent()
            && !from.is_silent()
            && ((now.integrated_lufs - lufs).abs() > 0.8 || now.peak_dbfs > ceiling_dbfs)
        {
            made = gain::at_loudness(&made, (lufs, ceiling_dbfs), self.audition, self.limits)?.0;
        }
        let way = if share < 0.0 { "taken back" } else { "done again" };
        let text = format!("{:.0} % of the last step was {way}.", 100.0 * share.abs());
        Ok(self.limits.objection(patch, &made).map_or(Ok((made, text)), Err))
    }

    /// Gives the parameters that were moved, which later steps must leave alone.
    fn move_controls(&self, steps: &[PlanStep], done: &mut PlanProgress) -> Result<Vec<Param>, Error> {
        let start = done.patch.clone();
        for step in steps {
            let moved = match &step.task {
                PlanTask::Move(control_move) => control_move.apply(&done.patch, self.limits),
                &PlanTask::Reach(Metric { measure: Measure::Pitch, .. }, extent) => {
                    self.transposition(&done.patch, extent)?.and_then(|it| it.apply(&done.patch, self.limits))
                }
                _ => continue,
            };
            match moved {
                Ok(MoveResult { patch, shortfall }) => {
                    let changes = changed_controls(&done.patch, &patch);
                    let result = match shortfall {
                        None => WishResult::met(&step.name, &format!("{changes}.")),
                        Some(shortfall) => WishResult::missed(&step.name, &format!("{shortfall} ({changes}).")),
                    };
                    done.patch = patch;
                    done.record(step, result);
                }
                // "without reverb" on a dry sound only keeps it so.
                Err(_)
                    if steps.iter().any(|other| other.name == step.name && matches!(other.task, PlanTask::Lock(_)))
                        && steps.len() > 2 => {}
                Err(reason) => done.refuse(step, reason),
            }
        }
        let named: Vec<Param> = start.differences(&done.patch).collect();
        if !named.is_empty() {
            self.keep_level(&start, &named, done)?;
        }
        Ok(named)
    }

    fn transposition(&self, patch: &Patch, extent: Extent) -> Result<Result<ControlMove, String>, Error> {
        let from = KeyProbe::new(patch, self.audition.clone(), &[Measure::Pitch.into()])?.original.get(Measure::Pitch);
        let is_ratio = matches!(extent, Extent::By(amount) if amount.as_value(Measure::Pitch).is_none() && amount.unit != super::amount::AmountUnit::Hertz);
        let from = from.or(is_ratio.then_some(0.0)).ok_or("it has no steady pitch to start from".to_owned());
        Ok(from.and_then(|from| {
            Ok(ControlMove::Transpose { semitones: 12.0 * (destination(Measure::Pitch, from, extent)? - from) })
        }))
    }

    /// Makes up for a large change of loudness that was not asked for, and keeps the peaks from clipping.
    fn keep_level(&self, before: &Patch, named: &[Param], done: &mut PlanProgress) -> Result<(), Error> {
        let audition = self.audition_for(&done.patch);
        let (was, now) = (gain::level_of(before, &audition)?, gain::level_of(&done.patch, &audition)?);
        let is_about_level = |param: &Param| {
            param.unit() == Unit::Gain && before[*param] > 0.0 || param.section() == Section::AmpEnvelope
        };
        let is_held = self.holds.iter().any(|hold| hold.metric.measure == Measure::Loudness);
        // The loudest moment, as a longer tail dilutes the integrated loudness of a note that is as loud as it was.
        let drift_lu =
            if is_held { now.integrated_lufs - was.integrated_lufs } else { now.momentary_lufs - was.momentary_lufs };
        let has_drifted = is_held || drift_lu.abs() > MOST_DRIFT_LU && !named.iter().all(is_about_level);
        let ceiling_dbfs = was.peak_dbfs.max(CEILING_DBFS);
        if named.contains(&MasterVolume) || was.is_silent() || !(has_drifted || now.peak_dbfs > ceiling_dbfs + 0.25) {
            return Ok(());
        }
        // What was filtered away is not made up in full, or the rest would be turned up out of all proportion.
        let lufs = now.integrated_lufs - if has_drifted { drift_lu.max(-12.0) } else { 0.0 };
        let (patch, level) = gain::at_loudness(&done.patch, (lufs, ceiling_dbfs), &audition, self.limits)?;
        if patch != done.patch {
            let purpose = if has_drifted { "to keep the loudness" } else { "to keep the peaks from clipping" };
            done.checks.push(format!(
                "The level was moved by {:+.1} dB {purpose}.",
                level.integrated_lufs - now.integrated_lufs
            ));
            done.patch = patch;
        }
        Ok(())
    }

    fn reach_measures(&self, original: &Patch, steps: &[PlanStep], done: &mut PlanProgress) -> Result<(), Error> {
        let mut aims: Vec<(Aim, Option<&PlanStep>)> = Vec::new();
        let mut holds: Vec<Hold> = Vec::new();
        for &hold in self.holds.iter().filter(|hold| hold.metric.measure != Measure::Loudness) {
            match self.repair(hold, original, &done.patch)? {
                Some(aim) => aims.push((aim, None)),
                None => holds.push(hold),
            }
        }
        let mut attack_s = done.patch.attack_s(EnvAttack);
        for step in steps {
            let PlanTask::Reach(metric, extent) = step.task else { continue };
            if is_level(metric, extent) || metric.measure == Measure::Pitch {
                continue;
            }
            match self.aim(&done.patch, metric, extent)? {
                Ok((aim, to)) => {
                    attack_s = attack_s.max(
                        to.filter(|_| metric.measure == Measure::Attack).map_or(0.0, |to| (1.3 * to.exp2()).min(20.0)),
                    );
                    holds.extend(aim.hold_on_the_rest());
                    aims.push((aim, Some(step)));
                }
                Err(reason) => done.refuse(step, reason),
            }
        }
        if aims.is_empty() {
            return Ok(());
        }
        holds.retain(|hold| aims.iter().all(|(aim, _)| aim.metric != hold.metric));
        let bare: Vec<Aim> = aims.iter().map(|&(aim, _)| aim).collect();
        let searched = search(
            &done.patch,
            &bare,
            (&holds, self.limits),
            &self.outlasting(attack_s),
            (self.budget, self.uses_spare_cores),
        )?;
        for ((aim, step), result) in aims.into_iter().zip(searched.results) {
            match (step, result) {
                (None, _) => {}
                (Some(step), AimResult::Refused(reason)) => done.refuse(step, reason),
                (Some(step), AimResult::Moved { from, to, is_on_target, how }) => {
                    let change = aim.metric.show_change(from, to);
                    let result = match aim.size {
                        AimSize::Steps(_) => WishResult::met(&step.name, &format!("{change}, {how}")),
                        AimSize::Exact(size) => {
                            let figures = [from + aim.sign() * size, to].map(|value| aim.metric.measure.show(value));
                            WishResult::of_figure(&step.name, is_on_target, figures, &format!("{change}, {how}"))
                        }
                    };
                    done.record(step, result);
                }
            }
        }
        done.patch = searched.patch;
        done.checks.extend(Some(searched.checks).filter(|checks| !checks.is_empty()));
        Ok(())
    }

    /// The aim that brings a held measure back, if named controls or a character have moved it.
    fn repair(&self, hold: Hold, original: &Patch, now: &Patch) -> Result<Option<Aim>, Error> {
        if now == original {
            return Ok(None);
        }
        let probe = KeyProbe::new(original, self.audition.clone(), &[hold.metric])?;
        let reading = probe.read(now, &[hold.metric])?;
        let back = probe.original.value(hold.metric) - reading.value(hold.metric);
        let aim = Aim { metric: hold.metric, rises: back > 0.0, size: AimSize::Exact(back.abs()) };
        Ok((hold.strain(&probe.original, &reading) > 1.0).then_some(aim))
    }

    /// The aim, and the value that it leads to if it has a figure.
    fn aim(&self, patch: &Patch, metric: Metric, extent: Extent) -> Result<Result<(Aim, Option<f32>), String>, Error> {
        let by_steps = |steps: f32| Aim { metric, rises: steps > 0.0, size: AimSize::Steps(steps.abs()) };
        if let Extent::Steps(steps) = extent {
            return Ok(Ok((by_steps(steps), None)));
        }
        let original = KeyProbe::new(patch, self.audition.clone(), &[metric])?.original;
        let from =
            original.get(metric).ok_or_else(|| by_steps(1.0).lack_of_room(&original).unwrap_or_default().to_owned());
        Ok(from.and_then(|from| {
            let to = destination(metric.measure, from, extent)?;
            if (to - from).abs() < 0.1 * metric.measure.scale().threshold {
                return Err(format!("the {metric} is {} already", metric.measure.show(from)));
            }
            Ok((Aim { metric, rises: to > from, size: AimSize::Exact((to - from).abs()) }, Some(to)))
        }))
    }

    /// Sets the loudness or the peak with the master volume, as far as the peaks allow.
    fn set_level(
        &self,
        original: &Patch,
        (measure, extent): (Measure, Extent),
        step: &PlanStep,
        done: &mut PlanProgress,
    ) -> Result<(), Error> {
        let audition = self.audition_for(&done.patch);
        let read = |level: crate::Level| if measure == Measure::Peak { level.peak_dbfs } else { level.integrated_lufs };
        let (was, now) = (gain::level_of(original, &audition)?, gain::level_of(&done.patch, &audition)?);
        let to = destination(measure, read(was), extent).map_err(Error::Request)?;
        let ceiling_dbfs = was.peak_dbfs.max(if measure == Measure::Peak { to.min(0.0) } else { CEILING_DBFS });
        let (patch, level) = gain::at_loudness(
            &done.patch,
            (now.integrated_lufs + to - read(now), ceiling_dbfs),
            &audition,
            self.limits,
        )?;
        let is_met = (read(level) - to).abs() <= LEVEL_TOLERANCE_DB;
        let obstacle = match level.peak_dbfs - ceiling_dbfs {
            _ if is_met => format!("the {} is {} already", measure.scale().name, measure.show(read(level))),
            _ if !self.limits.allows(MasterVolume) => "masterVolume is to be left as it is".into(),
            -1.0.. => format!("its peaks are {} under full scale, and would clip", decibels(-level.peak_dbfs.min(0.0))),
            _ => "masterVolume has no setting nearer to that".into(),
        };
        if patch == done.patch {
            done.refuse(step, obstacle);
            return Ok(());
        }
        let change = Metric::from(measure).show_change(read(was), read(level));
        let how = format!(
            "{change}, by setting the master volume{}",
            if is_met { ".".into() } else { format!("; {obstacle}.") }
        );
        done.record(
            step,
            WishResult::of_figure(&step.name, is_met, [to, read(level)].map(|value| measure.show(value)), &how),
        );
        done.patch = patch;
        Ok(())
    }
}

fn destination(measure: Measure, from: f32, extent: Extent) -> Result<f32, String> {
    let to = match extent {
        Extent::Steps(steps) => Some(from + steps * measure.scale().step),
        Extent::By(amount) => amount.added_to(measure, from),
        Extent::To(amount) => amount.as_value(measure),
    };
    to.filter(|to| to.is_finite()).ok_or_else(|| format!("the {} is only {}", measure.scale().name, measure.show(from)))
}

/// "Reverb Decay 2.4 s -> 1.5 s", or the first few of many.
fn changed_controls(before: &Patch, after: &Patch) -> String {
    let shown = |patch: &Patch, param: Param| patch.show_brief(param, patch[param]);
    let controls = before.differences(after).filter(|param| param.section() != Section::Routes);
    let mut changes: Vec<String> =
        controls.map(|param| format!("{} {} -> {}", param.name(), shown(before, param), shown(after, param))).collect();
    let is_new = |route: &(usize, moondust_engine::Route)| !before.routes().any(|old| old == *route);
    changes.splice(0..0, after.routes().filter(is_new).map(|(_, route)| after.show_route(route)));
    let is_gone = |(slot, _): &(usize, moondust_engine::Route)| !after.routes().any(|(kept, _)| kept == *slot);
    changes.extend(before.routes().filter(is_gone).map(|(_, route)| format!("no more {}", before.show_route(route))));
    if changes.len() > MOST_CONTROLS_TOLD {
        let rest = changes.split_off(MOST_CONTROLS_TOLD - 1);
        changes.push(format!("{} more settings", rest.len()));
    }
    listed(&changes)
}
