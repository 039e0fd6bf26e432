//! `vary_sound` and `morph_sound`.

use std::sync::atomic::Ordering;

use anyhow::{Context, Result, bail, ensure};
use moondust_actions::describe::space_dust_notice;
use moondust_actions::text::{counted, paragraphs};
use moondust_actions::{Comparison, Snapshot, SoundEdit, SoundTarget, as_candidates, morph_audition, morph_presets};
use moondust_instance::Candidates;
use moondust_listen::{Audition, VaryRequest};
use moondust_presets::Preset;

use super::listening::{NOTES_HELP, audition_for};
use super::shaping::{TIME_LIMIT, amounts, goal_fields, unchanged};
use crate::frame::{ArgumentType, Call, Reply, Tool, ToolResult};
use crate::panel::Panel;
use crate::wording;

const SEARCH_ARGUMENTS: [&str; 7] = ["words", "goals", "hold", "lock", "amount", "count", "space_dust_only"];
const BEFORE_LAST_STEP: &str = "previous";

pub fn tools() -> Vec<Tool> {
    let most = VaryRequest::MOST as i64;
    vec![
        Tool::new(
            "vary_sound",
            "Offer variations to choose by ear",
            "Makes candidates for the current sound that are measured to differ and are equally loud: different ways \
             to meet a wish, or without one its neighbours. That changes nothing. Then call it with pick to let the \
             musician play each, and with keep for the one they choose: all of that is one undo step.",
            vary,
        )
        .optional("words", ArgumentType::Texts, "A wish, as for shape_sound.")
        .optional("goals", ArgumentType::Objects(goal_fields), "As for shape_sound.")
        .optional("hold", ArgumentType::Texts, "As for shape_sound.")
        .optional("lock", ArgumentType::Texts, "Sections or parameter ids to leave alone.")
        .optional("amount", amounts(), "How far: 0.5 is subtle, 1 (default) plain, 2 bold.")
        .optional("count", ArgumentType::Integer(1, most), "How many. Default 4.")
        .optional("notes", ArgumentType::Text, NOTES_HELP)
        .keeps_to_space_dust()
        .optional("pick", ArgumentType::Integer(0, most), "Plays this candidate live, or 0 the original. Writes nothing.")
        .optional("keep", ArgumentType::Switch, "true keeps the picked or playing candidate, and writes the preset.")
        .optional("save", ArgumentType::Switch, "false keeps it in the live sound only.")
        .replaces()
        .guarded()
        .on_sound()
        .shows_panel(),
        Tool::new(
            "morph_sound",
            "Morph towards another sound",
            "Moves the current sound part of the way to another, as one undo step. The loudness follows a straight line.",
            morph,
        )
        .optional("to", ArgumentType::Text, "A preset's name, or \"previous\" for the sound before the last step.")
        .optional("candidate", ArgumentType::Integer(0, most), "Instead: one of vary_sound's.")
        .optional("amount", ArgumentType::Number(0.0, 1.0), "1 is all the way. Default 0.5.")
        .optional("preview", ArgumentType::Switch, "true only reports what would change.")
        .optional("notes", ArgumentType::Text, NOTES_HELP)
        .edits_sound()
        .shows_panel(),
    ]
}

fn vary(call: &Call) -> ToolResult {
    if call.get::<usize>("pick").is_some() || call.is_on("keep") {
        return choose(call);
    }
    let mut request = VaryRequest::new(call.shape_request()?);
    request.count = call.get("count").unwrap_or(request.count);
    request.seed = call.state.variations_made.fetch_add(1, Ordering::Relaxed);
    let (workspace, synth) = (call.workspace(), call.synth()?);
    let target = SoundTarget::of_synth(synth.clone());
    let audition = audition_for(call, &target)?;
    let variations = workspace.vary_target(&target, request, &audition, &call.budget().within(TIME_LIMIT));
    let variations = variations.map_err(|why| unchanged(why, &target))?;
    let candidates = as_candidates(&target.patch, &variations);
    workspace.offer_candidates(&call.requester(), &synth, candidates.clone())?;

    let next = match target.is_space_dust() {
        true => "Space Dust cannot try one: pick with keep writes it, and undo_current_sound takes that back.",
        false => "pick plays one live, 0 the original; keep makes it final.",
    };
    let text = paragraphs([
        format!("{} for {}, measured on {audition}:", counted(candidates.list.len(), "candidate"), target.label),
        variations.to_string(),
        format!("Nothing has changed. {next}"),
        wording::warnings(&target.warnings),
    ]);
    Ok(with_candidates(text, call, target, candidates, audition))
}

fn with_candidates(
    text: String,
    call: &Call,
    target: SoundTarget,
    candidates: Candidates,
    audition: Audition,
) -> Reply {
    let keeping = SoundEdit::new([], "", call.get("save").unwrap_or(true));
    Reply::from(text).with_panel(Panel::of_candidates(Comparison::new(target, candidates, keeping), audition))
}

fn choose(call: &Call) -> ToolResult {
    if let Some(name) = SEARCH_ARGUMENTS.into_iter().find(|name| call.get::<serde_json::Value>(name).is_some()) {
        bail!("`{name}` makes new candidates, and pick and keep choose among those made. Give one or the other.");
    }
    let (workspace, requester) = (call.workspace(), call.requester());
    let turn = workspace.synths.take_turn();
    let synth = call.synth()?;
    let candidates = workspace.candidates(&synth)?;
    let playing = candidates.playing(&synth.sound.patch).filter(|&number| number > 0);
    let number = call.get("pick").or(playing).context("No candidate is playing; say which to keep with `pick`.")?;
    let change = match call.is_on("keep") {
        true => workspace.keep_candidate(&requester, &synth, number, call.get("save").unwrap_or(true))?,
        false => workspace.try_candidate(&requester, &synth, number)?,
    };
    drop(turn);

    let which = match number.checked_sub(1).map(|index| &candidates.list[index]) {
        Some(it) => format!("candidate {number} ({}: {})", it.label, it.account),
        None => "the original".into(),
    };
    let after = &change.applied.after;
    let (verb, kept) = match call.is_on("keep") {
        true => ("Kept", wording::where_kept(&change)),
        false => ("Playing", "Nothing is written until one is kept. play_notes sounds it.".into()),
    };
    let text = paragraphs([
        format!("{verb} {which} in {}.", synth.label()).as_str(),
        &wording::changes(&candidates.original, after),
        if after == candidates.patch(number)? { "" } else { "Other controls were moved since, and stay as they are." },
        &kept,
    ]);
    let target = SoundTarget::of_synth(synth);
    let audition = audition_for(call, &target)?;
    Ok(with_candidates(text, call, target, candidates, audition))
}

fn morph(call: &Call) -> ToolResult {
    let (workspace, synth) = (call.workspace(), call.synth()?);
    let target = SoundTarget::of_synth(synth.clone());
    let mut from = Preset::new(target.patch.clone());
    from.macro_names = synth.macro_names();
    let (name, to) = far_end(call, &synth, &from)?;
    ensure!(to.patch != from.patch, "{} is {name} already. Nothing changed.", target.label);

    let audition = match call.get::<String>("notes") {
        Some(_) => audition_for(call, &target)?,
        None => morph_audition(target.name(), target.tempo_bpm, &from.patch, &to.patch),
    };
    let amount = call.get("amount").unwrap_or(0.5);
    let morphed = morph_presets(&from, &to, amount, target.is_space_dust(), &audition, &call.budget())?;
    let (patch, title) = (&morphed.preset.patch, format!("{:.0} % of the way to {name}", 100.0 * amount));
    let mut edit = target.edit_towards(patch, &call.note_or(&title), call.get("save").unwrap_or(true));
    let names = morphed.preset.macro_names.iter().cloned().enumerate();
    edit.macro_names = names.filter(|(index, name)| *name != from.macro_names[*index]).collect();
    let effect = match call.is_on("preview") {
        true => format!("Preview only: nothing changed. It would change:\n{}", wording::changes(&from.patch, patch)),
        false => wording::target_change(&target, &workspace.change_target(&call.requester(), &target, edit.clone())?),
    };
    let left_out = space_dust_notice(&to.patch).filter(|_| target.is_space_dust()).unwrap_or_default();
    let text = paragraphs([format!("{title}.").as_str(), &morphed.report, &left_out, &effect]);
    Ok(Reply::from(text).with_panel(Panel::of_edit(title, target, edit, audition)))
}

/// Its name, and the sound.
fn far_end(call: &Call, synth: &Snapshot, from: &Preset) -> Result<(String, Preset)> {
    let like_the_start = |patch| {
        let mut preset = Preset::new(patch);
        preset.macro_names = from.macro_names.clone();
        preset
    };
    match (call.get::<String>("to"), call.get::<usize>("candidate")) {
        (None, Some(number)) => {
            let values = call.workspace().candidates(synth)?.values(number)?;
            let patch = values.into_iter().fold(from.patch.clone(), |patch, (param, value)| patch.with(param, value));
            Ok((format!("candidate {number}"), like_the_start(patch)))
        }
        (Some(name), None) if name.trim().eq_ignore_ascii_case(BEFORE_LAST_STEP) => {
            Ok(("the sound before the last step".into(), like_the_start(synth.before_last_step()?)))
        }
        (Some(name), None) => {
            let (entry, preset) = call.workspace().library().load(&name)?;
            Ok((format!("{:?}", entry.name), preset))
        }
        _ => bail!("Give either `to` or `candidate`."),
    }
}
