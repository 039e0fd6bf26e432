//! Meets several aims in turn, each keeping the earlier ones, on the audition and on four other keys.

use moondust_engine::Patch;
use moondust_score::note_name;

use super::aim::{Aim, Hold, NEEDS_HEADROOM};
use super::keyboard::{KeyboardProbe, NEAR_KEYS};
use super::limits::ControlLimits;
use super::measure::Measure;
use super::metric::Metric;
use super::probe::{KeyProbe, ProbeDetail};
use super::score::{Scorer, Variant};
use super::solver::{self, Solution};
use crate::measure::stats::max;
use crate::report::causes::why_silent;
use crate::report::units::listed;
use crate::{Audition, Budget, Error};

pub(super) const OUT_OF_TIME: &str = "time ran out before a way was found";

/// What became of one aim.
pub(super) enum AimResult {
    /// The measure's values on the first key, and the rest of a sentence that says how it was done.
    Moved {
        from: f32,
        to: f32,
        is_on_target: bool,
        how: String,
    },
    Refused(String),
}

pub(super) struct Searched {
    pub patch: Patch,
    /// In the order of the aims.
    pub results: Vec<AimResult>,
    /// How the result was checked, and what else moved. It is empty if nothing changed.
    pub checks: String,
}

pub(super) fn search(
    patch: &Patch,
    aims: &[Aim],
    kept: (&[Hold], &ControlLimits),
    audition: &Audition,
    means: (&Budget, bool),
) -> Result<Searched, Error> {
    let searched = search_around(patch, aims, kept, audition, means)?;
    // Oscillators and echoes beat on some notes and not on others, so "steadier" may be meant of a neighbour.
    if let [aim] = *aims
        && (aim.metric, aim.rises) == (Measure::Wobble.into(), false)
        && !aim.is_exact()
        && searched.patch == *patch
    {
        let has_room = |audition: &Audition| {
            Ok::<_, Error>(aim.lack_of_room(&KeyProbe::new(patch, audition.clone(), &[aim.metric])?.original).is_none())
        };
        if !has_room(audition)? {
            for neighbour in NEAR_KEYS.map(|semitones| audition.transposed(semitones)) {
                if has_room(&neighbour)? {
                    return search_around(patch, aims, kept, &neighbour, means);
                }
            }
        }
    }
    Ok(searched)
}

fn search_around(
    patch: &Patch,
    aims: &[Aim],
    (holds, limits): (&[Hold], &ControlLimits),
    audition: &Audition,
    (budget, uses_spare_cores): (&Budget, bool),
) -> Result<Searched, Error> {
    let mut order = aims.to_vec();
    // Quieter makes headroom for the other words, and louder takes what they leave.
    order.sort_by_key(|aim| if aim.is_about_loudness() { 2 * u8::from(aim.rises) } else { 1 });
    let metrics = |aims: &[Aim]| -> Vec<Metric> {
        aims.iter().map(|aim| aim.metric).chain(holds.iter().map(|hold| hold.metric)).collect()
    };
    // A figure has to agree with what `listen` reports afterwards.
    let detail = if aims.iter().any(|aim| aim.is_exact()) { ProbeDetail::Full } else { ProbeDetail::Quick };
    let starts_roughly = aims.iter().any(|&aim| solver::starts_roughly(aim));
    let keyboard = KeyboardProbe::new(patch, audition, (&metrics(aims), detail), starts_roughly, uses_spare_cores)?;
    if keyboard.first.original.is_silent {
        return Err(silence(patch));
    }
    let readings = vec![keyboard.first.original.clone()];
    let mut present = Variant { patch: patch.clone(), readings, moves: Vec::new(), reluctance: 0.0 };
    let (mut met, mut refusals) = (Vec::new(), Vec::new());
    for &aim in &order {
        let with_this = [&met[..], &[aim]].concat();
        let scorer = Scorer { keyboard: &keyboard, aims: &with_this, all_aims: aims, holds, limits };
        let solution = if budget.is_spent() || scorer.original().get(aim.metric).is_none() {
            Solution::NotFound
        } else {
            solver::solve(scorer, &metrics(&with_this), &present, budget)?
        };
        budget.check()?;
        match solution {
            Solution::Found(variant) => (present, met) = (*variant, with_this),
            _ if budget.is_spent() => refusals.push((aim, OUT_OF_TIME.into())),
            Solution::NeedsHeadroom => refusals.push((aim, NEEDS_HEADROOM.into())),
            Solution::NotFound => refusals.push((aim, why_not(aim, &Scorer { aims: &met, ..scorer }))),
        }
    }

    let scorer = Scorer { keyboard: &keyboard, aims: &met, all_aims: &met, holds, limits };
    let result = |aim: &Aim| match refusals.iter().find(|(refused, _)| refused == aim) {
        Some((_, reason)) => AimResult::Refused(reason.clone()),
        None => moved(*aim, &scorer, &present),
    };
    let results = aims.iter().map(result).collect();
    if met.is_empty() {
        return Ok(Searched { patch: patch.clone(), results, checks: String::new() });
    }
    Ok(Searched { patch: scorer.finished(&present), results, checks: checks(&scorer, &present) })
}

pub(super) fn silence(patch: &Patch) -> Error {
    let cause = why_silent(patch).map(|cause| format!(": {cause}")).unwrap_or_default();
    Error::NoRoom(format!("The sound is silent, so there is nothing to shape{cause}."))
}

fn why_not(aim: Aim, scorer: &Scorer) -> String {
    let original = scorer.original();
    let is_pure = original.value(Measure::Brightness).exp2() < 1.4 * original.lowest_hz + 20.0;
    let name = |aim: &Aim| aim.word().map_or_else(|| format!("the {}", aim.metric), |word| word.name().into());
    let kept = scorer.aims.iter().map(name).chain(scorer.holds.iter().map(|hold| format!("the {}", hold.metric)));
    let kept: Vec<String> = kept.collect();
    let which = match scorer.limits {
        ControlLimits { needs_routes: true, .. } => " that a route can turn",
        ControlLimits { locked, .. } if !locked.is_empty() => " that may be touched",
        _ => "",
    };
    match aim.lack_of_room(original) {
        Some(reason) => reason.into(),
        None if is_pure && aim.metric.measure.is_height() => "it is nearly a pure tone, with no overtones".into(),
        None if !kept.is_empty() => format!("no control{which} moves it audibly without changing {}", listed(&kept)),
        None => format!(
            "no control{which} moves its {} audibly across the keyboard while the loudness holds and the peaks stay in bounds",
            aim.metric
        ),
    }
}

fn moved(aim: Aim, scorer: &Scorer, variant: &Variant) -> AimResult {
    let gain_db = if aim.is_about_loudness() { scorer.gain_db(variant) } else { 0.0 };
    let moves = variant.moves.iter().filter(|(of, _)| *of == aim).map(|(_, name)| name.as_str());
    let moves: Vec<&str> = moves.chain((gain_db != 0.0).then_some("setting the master volume")).collect();
    let mut how = match moves[..] {
        [] => "which came with the other words.".into(),
        _ => format!("by {}.", moves.join(", then ")),
    };
    if !aim.is_exact() && scorer.progress(variant, aim).next().is_some_and(|share| share < 0.7) {
        how += " That is less than was asked, but as far as it goes without harm.";
    }
    if scorer.ring_progress(variant, aim).is_some_and(|share| share < 0.5) {
        how += " After a held note, the sound's own release hides most of it.";
    }
    let keys = scorer.keyboard.keys().zip(scorer.is_heard(variant, aim));
    let faint: Vec<String> = keys.filter(|(_, is_heard)| !is_heard).map(|(probe, _)| key_name(probe)).collect();
    if !faint.is_empty() {
        how += &format!(" It is faint around {}.", listed(&faint));
    }
    let (from, to) = (scorer.original().value(aim.metric), variant.readings[0].value(aim.metric) + gain_db);
    AimResult::Moved { from, to, is_on_target: !aim.is_exact() || scorer.is_on_target(variant, aim), how }
}

fn key_name(probe: &KeyProbe) -> String {
    note_name(probe.audition.key())
}

fn checks(scorer: &Scorer, variant: &Variant) -> String {
    let others: Vec<String> = scorer.keyboard.keys().skip(1).map(key_name).collect();
    let mut checks = format!("Measured on {}, and checked at {}", scorer.keyboard.first.audition, listed(&others));
    let errors: Vec<f32> = scorer.loudness_errors_lu(variant).collect();
    let bound = |error: f32| (error.abs() * 10.0).ceil().max(1.0) / 10.0;
    let strays = scorer.keyboard.keys().zip(&errors).filter(|(_, error)| error.abs() > 1.0);
    let strays: Vec<String> = strays.map(|(probe, error)| format!("{error:+.1} LU at {}", key_name(probe))).collect();
    if !errors.is_empty() {
        let held = max(errors.iter().copied().map(bound).filter(|&bound| bound <= 1.0));
        checks += &format!("; the loudness holds within {held:.1} LU");
    }
    if !strays.is_empty() {
        checks += &format!(", but for {}", listed(&strays));
    }
    checks.push('.');

    let side_effect = |measure: Measure| {
        let (from, to) = (scorer.original().get(measure)?, variant.readings[0].get(measure)?);
        let allowance = if scorer.is_tied(measure) && measure != Measure::Brightness { 3.0 } else { 1.0 };
        let is_heard = (to - from).abs() >= allowance * measure.threshold(from.min(to), true);
        is_heard.then(|| Metric::from(measure).show_change(from, to))
    };
    let side_effects: Vec<String> = scorer.unwished_measures().filter_map(side_effect).collect();
    if !side_effects.is_empty() {
        checks += &format!(" Also moved: {}.", side_effects.join(", "));
    }
    checks
}
