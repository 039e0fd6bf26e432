//! One word on one preset.

use std::time::Instant;

use moondust_engine::Patch;
use moondust_listen::{Audition, Budget, Error, Level, ShapeRequest, Shaped, Word, measure, shape_by_request};

use crate::bank::Sound;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Met,
    Refused,
    /// The right way, but under the threshold.
    Faint,
    WrongWay,
}

pub struct Trial {
    pub verdict: Verdict,
    pub is_eligible: bool,
    /// The loudness is within 1 LU, and it clips no more than it did.
    pub is_level_held: bool,
    pub thresholds: f32,
    pub parameters: usize,
    pub seconds: f32,
    pub detail: String,
    pub shaped: Option<Shaped>,
}

/// The inner error is a refusal.
pub fn ask(patch: &Patch, request: &ShapeRequest, audition: &Audition) -> Result<Result<Shaped, String>, Error> {
    match shape_by_request(patch, request, audition, &Budget::default()) {
        Err(Error::NoRoom(reason)) => Ok(Err(reason)),
        shaped => shaped.map(Ok),
    }
}

impl Trial {
    /// `level` is the sound's own, on the judged note.
    pub fn of(
        (sound, level): (&Sound, &Level),
        word: Word,
        semitones: i8,
        uses_spare_cores: bool,
    ) -> Result<Self, Error> {
        let mut request = ShapeRequest::new(word.name());
        request.uses_spare_cores = uses_spare_cores;
        let started = Instant::now();
        let shaped = ask(&sound.patch, &request, &sound.audition)?;
        let seconds = started.elapsed().as_secs_f32();
        let judged = sound.audition.transposed(semitones);
        let after = shaped.as_ref().map_or(&sound.patch, |shaped| &shaped.patch);
        let shift = word.shift(&sound.patch, after, &judged)?;
        let changes: Vec<String> =
            sound.patch.differences(after).map(|id| format!("{} {}>{}", id.id(), sound.patch[id], after[id])).collect();
        let harm = if shaped.is_ok() { harm(word, level, after, &judged)? } else { None };
        let verdict = match shift.thresholds {
            _ if shaped.is_err() => Verdict::Refused,
            // A tenth of the threshold is within what two notes of the same sound differ by.
            ..-0.1 => Verdict::WrongWay,
            ..1.0 => Verdict::Faint,
            _ => Verdict::Met,
        };
        let detail = shaped.as_ref().map_or_else(String::clone, |shaped| {
            let (harm, report) = (harm.as_deref().unwrap_or_default(), shaped.to_string().replace('\n', " "));
            format!("{:.1} thresholds. {harm}{report} [{}]", shift.thresholds, changes.join(", "))
        });
        Ok(Self {
            verdict,
            is_eligible: shift.is_eligible,
            is_level_held: harm.is_none(),
            thresholds: shift.thresholds,
            parameters: changes.len(),
            seconds,
            detail,
            shaped: shaped.ok(),
        })
    }

    pub fn falls_short(&self) -> bool {
        !self.is_level_held || self.verdict == Verdict::WrongWay || self.is_eligible && self.verdict != Verdict::Met
    }
}

pub fn is_about_level(word: Word) -> bool {
    ["louder", "quieter"].contains(&word.name())
}

fn harm(word: Word, old: &Level, after: &Patch, audition: &Audition) -> Result<Option<String>, Error> {
    let new = measure(&audition.render(after)?)?.level;
    let strayed_lu = new.integrated_lufs - old.integrated_lufs;
    if strayed_lu.abs() > 1.0 && !is_about_level(word) {
        return Ok(Some(format!("Loudness {strayed_lu:+.1} LU. ")));
    }
    let clips_more = new.peak_dbfs > 0.0 && new.peak_dbfs > old.peak_dbfs + 0.1;
    Ok(clips_more.then(|| format!("Peak {:+.1} to {:+.1} dBFS. ", old.peak_dbfs, new.peak_dbfs)))
}
