//! Moves of the controls that a wish names.

use moondust_engine::groups::OSCILLATORS;
use moondust_engine::{Kind, Param, Param::*, Patch, Unit};

use super::amount::Amount;
use super::equalizer::{self, HIGH_SHELF, LOW_SHELF, SHELF_Q};
use super::groups::{Control, ControlGroup, waking_settings};
use super::limits::ControlLimits;
use super::{nudge, settings};
use crate::report::units::{frequency, listed};

/// An EQ band that is this near to the one asked for is turned instead of taking another.
const SAME_BAND_OCTAVES: f32 = 0.15;

/// What a noun stands for.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Subject {
    /// As it was said.
    pub noun: String,
    pub groups: Vec<&'static ControlGroup>,
    /// What is meant if none of `groups` is sounding.
    pub otherwise: Vec<&'static ControlGroup>,
    /// One parameter by its own name, instead of groups.
    pub param: Option<Param>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Turn {
    /// By this many plain steps.
    Nudge(f32),
    By(Amount),
    /// With the direction that was said, or 0.
    To(Amount, f32),
    Times(f32),
    Least,
    Choose(&'static str),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum ControlMove {
    /// `wakes` brings the subject in if it is not sounding.
    Turn {
        subject: Subject,
        aspect: String,
        turn: Turn,
        wakes: bool,
    },
    /// On leaves the block's settings as they are, if it can be heard with them.
    Switch {
        subject: Subject,
        is_on: bool,
    },
    /// A shelf if the band reaches an end of the spectrum.
    Equalize {
        band_hz: [f32; 2],
        gain_db: f32,
    },
    Transpose {
        semitones: f32,
    },
}

/// A patch after a move, and why it did not get all the way, if so.
pub(super) struct MoveResult {
    pub patch: Patch,
    pub shortfall: Option<String>,
}

impl Subject {
    pub fn params(&self, aspect: Option<&str>) -> Vec<Param> {
        let of_group = |group: &&ControlGroup| match aspect {
            Some(aspect) => group.fixed_controls(aspect).iter().map(|control| control.param).collect(),
            None => group.params(),
        };
        self.groups.iter().flat_map(of_group).chain(self.param).collect()
    }

    fn sounding(&self, patch: &Patch) -> Vec<&'static ControlGroup> {
        let heard = |groups: &[&'static ControlGroup]| -> Vec<_> {
            groups.iter().copied().filter(|it| it.is_heard(patch)).collect()
        };
        Some(heard(&self.groups)).filter(|found| !found.is_empty()).unwrap_or_else(|| heard(&self.otherwise))
    }

    /// The patch with the first of its groups brought in that is free and allowed.
    fn brought_in(&self, patch: &Patch, limits: &ControlLimits) -> Result<Patch, String> {
        let mut objection = format!("this sound has no {}, and nothing is free to make one", self.noun);
        for group in self.groups.iter().filter(|group| group.can_come_in(patch)) {
            let joining = self
                .groups
                .iter()
                .filter(|other| *other == group || group.comes_in_together && other.comes_in_together);
            let mut changed = patch.clone();
            for group in joining {
                let amount = group.fixed_controls("amount").first().map(|control| control.param);
                let asleep = amount.filter(|_| group.switch.is_none() && !group.comes_in_together);
                changed = asleep.and_then(|param| woken(&changed, param, false).ok()).unwrap_or(changed);
                changed = settings::applied(&changed, &group.on)?;
            }
            match limits.objection(patch, &changed) {
                None => return Ok(changed),
                Some(reason) => objection = reason,
            }
        }
        Err(objection)
    }

    fn absent(&self) -> String {
        format!("this sound has no {0}; \"add {0}\" brings it in", self.noun)
    }
}

impl ControlMove {
    /// The error says why nothing could move.
    pub fn apply(&self, patch: &Patch, limits: &ControlLimits) -> Result<MoveResult, String> {
        let result = match self {
            Self::Turn { subject, aspect, turn, wakes } => {
                turned(patch, subject, aspect, turn, wakes.then_some(limits))?
            }
            Self::Switch { subject, is_on: true } => whole(switched_on(patch, subject, limits)?),
            Self::Switch { subject, is_on: false } => whole(switched_off(patch, subject)?),
            Self::Equalize { band_hz, gain_db } => equalized(patch, *band_hz, *gain_db)?,
            Self::Transpose { semitones } => whole(transposed(patch, *semitones)?),
        };
        limits.objection(patch, &result.patch).map_or(Ok(result), Err)
    }

    /// The parameters that it may change.
    pub fn params(&self) -> Vec<Param> {
        match self {
            Self::Turn { subject, aspect, wakes: false, .. } => subject.params(Some(aspect)),
            Self::Turn { subject, .. } | Self::Switch { subject, .. } => subject.params(None),
            Self::Equalize { .. } => FinalEqEnabled.section().params().collect(),
            Self::Transpose { .. } => vec![Osc1CoarseTune, Osc2CoarseTune, SubOscCoarse],
        }
    }
}

fn whole(patch: Patch) -> MoveResult {
    MoveResult { patch, shortfall: None }
}

/// The patch with whatever holds a control back switched on. `may_add` lets that bring in a whole block.
fn woken(patch: &Patch, param: Param, may_add: bool) -> Result<Patch, String> {
    let mut changed = patch.clone();
    for _ in 0..4 {
        let Some(inert) = changed.inert(param) else { return Ok(changed) };
        let refusal = format!("{} has {inert}", param.id());
        let enabler = inert.enabler().ok_or(&refusal)?;
        changed = match (waking_settings(enabler), ControlGroup::woken_by(enabler)) {
            (Some(text), _) => settings::applied(&changed, text)?,
            (_, Some(group)) if may_add => settings::applied(&changed, &group.on)?,
            (_, None) if may_add && enabler.kind() == Kind::Switch => {
                changed.clone().with(enabler, 1.0 - changed[enabler])
            }
            _ => return Err(refusal),
        };
    }
    Err(format!("{} cannot be heard in this sound", param.id()))
}

/// `waking` holds the limits on what may be brought in, if anything may.
fn turned(
    patch: &Patch,
    subject: &Subject,
    aspect: &str,
    turn: &Turn,
    waking: Option<&ControlLimits>,
) -> Result<MoveResult, String> {
    let is_absent = subject.param.is_none() && subject.sounding(patch).is_empty();
    let mut changed = match waking {
        Some(limits) if is_absent => subject.brought_in(patch, limits)?,
        None if is_absent => return Err(subject.absent()),
        _ => patch.clone(),
    };
    // What has just been brought in stands at one step already.
    let turn = match turn {
        Turn::Nudge(steps) if is_absent && *steps > 0.0 && matches!(aspect, "amount" | "depth") => {
            Turn::Nudge(steps.log2())
        }
        turn => turn.clone(),
    };
    let groups = subject.sounding(&changed);
    let of_group = |group: &&ControlGroup| {
        let controls = match turn {
            Turn::Choose(label) => menus_offering(&group.params(), label),
            _ => group.controls(aspect, &changed),
        };
        // A figure fits only the first of several controls, and is meant as that control shows it.
        let is_figure = matches!(turn, Turn::To(..) | Turn::By(_) | Turn::Choose(_));
        let count = if is_figure && controls.first().is_some_and(|it| it.param.unit() != Unit::RouteAmount) {
            1
        } else {
            usize::MAX
        };
        let is_fine = group.is_fine;
        controls.into_iter().take(count).map(move |control| (control, is_fine))
    };
    let mut controls: Vec<(Control, bool)> = groups.iter().flat_map(of_group).collect();
    controls.extend(subject.param.map(|param| (Control { param, sign: 1.0 }, true)));
    controls.sort_by_key(|(control, _)| control.param);
    controls.dedup_by_key(|(control, _)| control.param);
    let is_live = |(control, _): &(Control, bool)| changed.inert(control.param).is_none();
    if controls.iter().any(is_live) && !matches!(turn, Turn::To(..)) {
        controls.retain(is_live);
    }
    if controls.is_empty() {
        return Err(format!("the {} of this sound has no {aspect} to set", subject.noun));
    }

    let mut at_ends = Vec::new();
    for &(control, is_fine) in &controls {
        let is_set_by_unit = [VoiceLfo1Rate, VoiceLfo2Rate].contains(&control.param) && matches!(turn, Turn::To(..));
        if !is_set_by_unit {
            changed = woken(&changed, control.param, waking.is_some())?;
        }
        let control = Control { sign: control.sign * detuning_side(patch, control.param, &controls, &turn), ..control };
        let (next, is_clamped) = nudge::turned(&changed, control, &turn, is_fine)?;
        if is_clamped || next == changed {
            at_ends.push(format!(
                "{} is at {}",
                control.param.id(),
                next.show_brief(control.param, next[control.param])
            ));
        }
        changed = next;
    }
    let is_figure = matches!(turn, Turn::To(..) | Turn::By(_) | Turn::Times(_));
    match turn {
        Turn::Nudge(_) if changed == *patch => Err(format!("{}, and goes no further", listed(&at_ends))),
        _ if changed == *patch => Err(format!("{} already", listed(&at_ends))),
        _ => {
            let is_short = is_figure && at_ends.len() == controls.len() && !is_absent;
            Ok(MoveResult {
                patch: changed,
                shortfall: is_short.then(|| format!("{}, the end of its range", listed(&at_ends))),
            })
        }
    }
}

fn menus_offering(params: &[Param], label: &str) -> Vec<Control> {
    let offers = |param: &&Param| matches!(param.kind(), Kind::Choice(labels) if labels.contains(&label));
    params.iter().filter(offers).map(|&param| Control { param, sign: 1.0 }).collect()
}

/// More detuning takes the two oscillators apart, so the flatter one goes down. It is 1 for any other control.
fn detuning_side(patch: &Patch, param: Param, turned: &[(Control, bool)], turn: &Turn) -> f32 {
    let flatter = if patch[Osc1Detune] <= patch[Osc2Detune] { Osc1Detune } else { Osc2Detune };
    let are_both_turned =
        [Osc1Detune, Osc2Detune].iter().all(|&it| turned.iter().any(|(control, _)| control.param == it));
    let goes_outwards = matches!(turn, Turn::Nudge(_)) && patch[param] < 0.0;
    if param == flatter && (are_both_turned || goes_outwards) { -1.0 } else { 1.0 }
}

fn switched_on(patch: &Patch, subject: &Subject, limits: &ControlLimits) -> Result<Patch, String> {
    if !subject.sounding(patch).is_empty() {
        return Err(format!("the {} is on already", subject.noun));
    }
    let as_left = subject.groups.iter().find_map(|group| {
        Some(patch.clone().with(group.switch?, 1.0)).filter(|on| group.is_heard(on) && limits.allows_change(patch, on))
    });
    as_left.map_or_else(|| subject.brought_in(patch, limits), Ok)
}

fn switched_off(patch: &Patch, subject: &Subject) -> Result<Patch, String> {
    let groups = subject.sounding(patch);
    if groups.is_empty() {
        return Err(format!("this sound has no {}", subject.noun));
    }
    let mut changed = patch.clone();
    for group in groups {
        let amounts = group.controls("amount", patch);
        match group.switch {
            Some(switch) => changed.set(switch, 0.0),
            None if !group.off.is_empty() => changed = settings::applied(&changed, &group.off)?,
            None if amounts.is_empty() => return Err(format!("the {} cannot be switched off", subject.noun)),
            None => amounts.iter().for_each(|it| changed.set(it.param, if it.sign > 0.0 { 0.0 } else { f32::MAX })),
        }
    }
    Ok(changed)
}

fn equalized(patch: &Patch, [low_hz, high_hz]: [f32; 2], gain_db: f32) -> Result<MoveResult, String> {
    let centre_hz = (low_hz * high_hz).sqrt();
    let bell_q = (centre_hz / (high_hz - low_hz)).min(8.0);
    let shelf = match (low_hz, high_hz) {
        (..=20.0, _) => Some((LOW_SHELF, high_hz)),
        (_, 20_000.0..) => Some((HIGH_SHELF, low_hz)),
        _ => None,
    };
    let is_free =
        |&(band, hz): &(_, f32)| equalizer::is_idle(patch, band) || equalizer::octaves_away(patch, band, hz) < 0.5;
    let bell =
        || equalizer::bell_for(patch, centre_hz, bell_q, SAME_BAND_OCTAVES).map(|band| (band, centre_hz, bell_q));
    let (band, hz, q) = shelf.filter(is_free).map(|(band, hz)| (band, hz, SHELF_Q)).or_else(bell).ok_or_else(|| {
        let busy = equalizer::BELLS.map(|bell| format!("{} at {}", bell.gain.id(), frequency(patch[bell.frequency])));
        format!("every bell of the EQ is in use ({}); set one of them to 0 first", listed(&busy))
    })?;
    let mut changed = patch.clone();
    equalizer::place(&mut changed, band, hz, q);
    let wanted_db = changed[band.gain] + gain_db;
    changed.set(band.gain, wanted_db);
    super::stages::switch_off_the_silenced(patch, &mut changed);
    let at_end = format!("{} is at {}, the end of its range", band.gain.id(), changed.show(band.gain));
    if changed == *patch {
        return Err(at_end);
    }
    Ok(MoveResult { patch: changed, shortfall: (wanted_db.abs() > band.gain.range().1).then_some(at_end) })
}

/// Moves every source that has a pitch, whether or not it is sounding, so that their intervals stay.
fn transposed(patch: &Patch, semitones: f32) -> Result<Patch, String> {
    let (steps, cents) = (semitones.round(), 100.0 * (semitones - semitones.round()));
    let coarse = OSCILLATORS.iter().map(|it| it.coarse).chain([SubOscCoarse]);
    let coarse = coarse.chain([TransientCoarse].into_iter().filter(|&drum| patch.inert(drum).is_none()));
    let mut changed = patch.clone();
    for (param, step) in coarse.map(|param| (param, steps)).chain(OSCILLATORS.map(|it| (it.detune, cents))) {
        changed.set(param, patch[param] + step);
        if (changed[param] - patch[param] - step).abs() > 0.06 && patch.inert(param).is_none() {
            return Err(format!("{} is at {} and takes {}", param.id(), patch.show(param), patch.show_range(param)));
        }
    }
    if changed == *patch { Err("that is too small a step".into()) } else { Ok(changed) }
}
