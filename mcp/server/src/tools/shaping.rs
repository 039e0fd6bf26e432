//! `shape_sound`.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use moondust_actions::SoundTarget;
use moondust_actions::text::paragraphs;
use moondust_listen::{Controller, Error, Goal, ShapeRequest, Wish, Word, before_and_after};
use serde_json::{Value, json};

use super::listening::{NOTES_HELP, audition_for};
use crate::frame::{ArgumentType, Call, Reply, Tool, ToolResult};
use crate::panel::Panel;
use crate::wording;

/// Clients give up on a call after about a minute.
pub(super) const TIME_LIMIT: Duration = Duration::from_secs(28);

pub fn tools() -> Vec<Tool> {
    let description = format!(
        "The first choice when the musician describes a change. It renders the real patch to find the few controls \
         that do it, holds the loudness, pitch and peaks, and reports what was measured. What it does not understand, \
         or the sound has no room for, is refused with the reason. A call is one undo step; it changes the live sound \
         and writes the loaded preset. The plain words: {}.",
        Word::list()
    );
    let words = "The musician's own wishes: [\"a bit warmer\", \"shorter reverb\", \"attack 300 ms\", \"underwater\", \
                 \"darker but keep the punch\", \"halfway back\"].";
    let measures: Vec<&str> = Goal::measures().map(|(name, _)| name).collect();
    let goals = format!("Measures to move by or to a figure with its unit: {}.", measures.join(", "));
    let on = "Leaves the sound as it is at rest, and makes the change as this rises.";
    vec![
        Tool::new("shape_sound", "Change a sound by words", description, shape)
            .optional("words", ArgumentType::Texts, words)
            .optional("amount", amounts(), "For all words: 0.5 is subtle, 1 (default) plain, 2 bold.")
            .optional("goals", ArgumentType::Objects(goal_fields), goals)
            .optional("hold", ArgumentType::Texts, "Measures that must stay, such as \"punch\".")
            .optional("lock", ArgumentType::Texts, "Sections or parameter ids to leave alone.")
            .optional("on", ArgumentType::Choice(&Controller::NAMES), on)
            .optional("space_dust_only", ArgumentType::Switch, "true uses only what Space Dust can play.")
            .optional("preset", ArgumentType::Text, "Edits this preset's file instead of the current sound.")
            .optional("song", ArgumentType::Text, "With track: edits that track of this song instead, playing or not.")
            .optional("track", ArgumentType::Text, "It is judged on its own notes.")
            .optional("preview", ArgumentType::Switch, "true only reports what would change.")
            .optional("notes", ArgumentType::Text, NOTES_HELP)
            .optional("picture", ArgumentType::Switch, "true adds a picture of before and after.")
            .edits_sound()
            .shows_panel(),
    ]
}

pub(super) fn amounts() -> ArgumentType {
    let (least, most) = Wish::AMOUNTS.into_inner();
    ArgumentType::Number(in_tenths(least), in_tenths(most))
}

pub(super) fn goal_fields() -> Value {
    let (text, number) = (json!({"type": "string"}), json!({"type": "number"}));
    let part = json!({"type": "string", "enum": Goal::PARTS});
    json!({"measure": text, "part": part, "low_hz": number, "high_hz": number, "by": text, "to": text})
}

/// Without the digits that widening a single would add.
fn in_tenths(value: f32) -> f64 {
    (f64::from(value) * 10.0).round() / 10.0
}

impl Call<'_> {
    /// Whichever of `words`, `amount`, `goals`, `hold`, `lock`, `on` and `space_dust_only` were given, not yet checked.
    pub fn shape_request(&self) -> Result<ShapeRequest> {
        let texts = |name| self.get::<Vec<String>>(name).unwrap_or_default();
        let goal = |(place, written): (usize, Value)| {
            let read = match written {
                Value::String(text) => text.parse::<Goal>().map_err(anyhow::Error::from),
                fields => serde_json::from_value(fields).map_err(anyhow::Error::from),
            };
            read.with_context(|| format!("goal {}", place + 1))
        };
        let mut request = ShapeRequest::new(texts("words").join("; "));
        let goals = self.get::<Vec<Value>>("goals").unwrap_or_default();
        request.goals = goals.into_iter().enumerate().map(goal).collect::<Result<_>>()?;
        request.amount = self.get("amount").unwrap_or(1.0);
        (request.hold, request.lock) = (texts("hold"), texts("lock"));
        request.on = self.get::<String>("on").map(|name| name.parse()).transpose()?;
        request.space_dust_only = self.is_on("space_dust_only");
        Ok(request)
    }
}

fn shape(call: &Call) -> ToolResult {
    let request = call.shape_request().and_then(|request| Ok(request.check().map(|()| request)?));
    let request = request.map_err(|why| anyhow!("{why:#}. Nothing changed."))?;
    let target = call.target()?;
    let audition = audition_for(call, &target)?;
    let shaped = call.workspace().shape_target(&target, request, &audition, &call.budget().within(TIME_LIMIT));
    let shaped = shaped.map_err(|why| unchanged(why, &target))?;
    let (note, save) = (call.note_or(&shaped.note), call.get("save").unwrap_or(true));
    let mut edit = target.edit_towards(&shaped.patch, &note, save);
    edit.macro_names.extend(shaped.macro_name.clone());
    let changes = if call.is_on("preview") {
        let changes = wording::changes(&target.patch, &shaped.patch);
        format!(
            "Preview only: nothing changed. The same call without preview would change {}:\n{changes}",
            target.label
        )
    } else {
        wording::target_change(&target, &call.workspace().change_target(&call.requester(), &target, edit.clone())?)
    };
    let reply = Reply::from(paragraphs([shaped.to_string(), changes, wording::warnings(&target.warnings)]));
    // The edit has been made, so a picture that fails must not turn the reply into an error.
    let png = call.is_on("picture").then(|| before_and_after(&target.patch, &shaped.patch, &audition).ok());
    Ok(reply.with_picture(png.flatten()).with_panel(Panel::of_edit(note, target, edit, audition)))
}

/// A search's refusal, with the word that nothing changed.
pub(super) fn unchanged(why: anyhow::Error, target: &SoundTarget) -> anyhow::Error {
    match why.downcast_ref::<Error>() {
        Some(Error::NoRoom(reason)) => anyhow!("{reason} Nothing changed in {}.", target.label),
        Some(Error::Request(reason)) => anyhow!("{reason}. Nothing changed."),
        _ => why,
    }
}
