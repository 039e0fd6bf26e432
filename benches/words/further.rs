//! What else has to hold of a word. These are judged on the audition itself.

use moondust_engine::{Param, Patch};
use moondust_listen::{Controller, Error, LastStep, ShapeRequest, Word, measure};

use crate::bank::Sound;
use crate::trial::{Trial, ask, is_about_level};

const MOST_STRAY_LU: f32 = 1.5;
/// On a controller, a measure may slip back by this much of a step from one position to the next.
const MOST_SLIP_STEPS: f32 = 0.05;

pub struct Finding {
    pub holds: bool,
    pub detail: String,
}

fn loudness_lufs(sound: &Sound, patch: &Patch) -> Result<f32, Error> {
    Ok(measure(&sound.audition.render(patch)?)?.level.integrated_lufs)
}

/// The energy from 0.3 s after a held note's end, against the note's own, has to rise by 1 dB.
pub fn held_space(sound: &Sound, trial: &Trial) -> Result<Option<Finding>, Error> {
    let after = trial.shaped.as_ref().map_or(&sound.patch, |shaped| &shaped.patch);
    let ring_db = |patch: &Patch| {
        let audio = sound.audition.render(patch)?;
        let frame = |at_s: f64| audio.frames().min((at_s * f64::from(audio.rate_hz)) as usize);
        let end_s = sound.audition.phrase().length_s();
        let [note, ring] = [0..frame(end_s), frame(end_s + 0.3)..audio.frames()]
            .map(|span| audio.left[span.clone()].iter().chain(&audio.right[span]).map(|it| it * it).sum::<f32>());
        Ok::<_, Error>(10.0 * (ring / note).max(1e-9).log10())
    };
    let rise_db = ring_db(after)? - ring_db(&sound.patch)?;
    let strayed_lu = loudness_lufs(sound, after)? - loudness_lufs(sound, &sound.patch)?;
    let detail = format!("after a held note {rise_db:+.1} dB, at {strayed_lu:+.1} LU.");
    Ok(Some(Finding { holds: rise_db >= 1.0 && strayed_lu.abs() <= MOST_STRAY_LU, detail }))
}

/// The opposite word has to end within a third of a step of the start, with no effect on that was off.
pub fn way_back(sound: &Sound, word: Word, trial: &Trial, has_history: bool) -> Result<Option<Finding>, Error> {
    let Some(there) = &trial.shaped else { return Ok(None) };
    let mut request = ShapeRequest::new(word.opposite().name());
    request.last_step = has_history.then(|| LastStep { before: sound.patch.clone(), note: there.note.clone() });
    let back = ask(&there.patch, &request, &sound.audition)?;
    let patch = back.as_ref().map_or(&there.patch, |back| &back.patch);
    let steps = word.shift(&sound.patch, patch, &sound.audition)?.steps;
    let is_left_on = |&param: &Param| param.name().ends_with(" On") && patch.is_on(param);
    let left_on: Vec<&str> = patch.differences(&sound.patch).filter(is_left_on).map(Param::id).collect();
    let report = back.as_ref().map_or_else(String::clone, |back| back.results[0].text.clone());
    let detail = format!("back to {steps:+.2} steps, with {left_on:?} left on. {} {report}", there.results[0].text);
    Ok(Some(Finding { holds: steps.abs() <= 1.0 / 3.0 && left_on.is_empty(), detail }))
}

/// A macro stands for every controller, as a patch alone can hold its position. `None` if the word is refused.
pub fn on_controller(sound: &Sound, word: Word) -> Result<Option<Finding>, Error> {
    let mut request = ShapeRequest::new(word.name());
    request.on = Some(Controller::Macro4);
    let Ok(shaped) = ask(&sound.patch, &request, &sound.audition)? else {
        return Ok(None);
    };
    let (mut steps, mut strays_lu, rest_lufs) = (Vec::new(), Vec::new(), loudness_lufs(sound, &sound.patch)?);
    let mut thresholds = 0.0;
    for percent in [0.0, 20.0, 40.0, 60.0, 80.0, 100.0] {
        let turned = shaped.patch.clone().with(Param::Macro4, percent);
        let shift = word.shift(&sound.patch, &turned, &sound.audition)?;
        steps.push(shift.steps);
        thresholds = shift.thresholds;
        strays_lu.push(loudness_lufs(sound, &turned)? - rest_lufs);
    }
    let is_steady = steps.is_sorted_by(|first, next| *next > first - MOST_SLIP_STEPS) && thresholds >= 0.8;
    let is_held = is_about_level(word) || strays_lu.iter().all(|lu| lu.abs() <= MOST_STRAY_LU);
    let detail =
        format!("on a macro {steps:.2?} steps, at {strays_lu:.1?} LU. {}", shaped.to_string().replace('\n', " "));
    Ok(Some(Finding { holds: is_steady && is_held && steps[0].abs() < MOST_SLIP_STEPS, detail }))
}
