//! The tools that the page calls. `page.js` has the types of what they give.

use std::sync::Arc;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use moondust_actions::{Permission, Requester, TargetChange};
use moondust_instance::Saving;
use moondust_listen::Heard;
use serde_json::{Value, json};

use super::Panel;
use crate::frame::{ArgumentType, Call, Reply, Tool, ToolResult};

/// About 5 MB on the wire.
const LONGEST_AUDIO_S: f64 = 20.0;

pub fn tools() -> Vec<Tool> {
    let tool = |name, title, run: fn(&Call) -> ToolResult| {
        Tool::new(name, title, "For the panel only.", run).serves_panel().required(
            "panel",
            ArgumentType::Text,
            "Its id.",
        )
    };
    let numbered = |tool: Tool| tool.required("sound", ArgumentType::Integer(0, 9), "Its number.");
    vec![
        tool("panel_read", "Read a panel", read).reads(),
        numbered(tool("panel_audio", "Play a panel's sound", audio)).reads(),
        numbered(tool("panel_keep", "Keep a panel's sound", keep)).replaces().guarded(),
        tool("panel_undo", "Undo a panel's sound", undo).replaces().guarded(),
    ]
}

fn panel(call: &Call) -> Result<Arc<Panel>> {
    call.state.panels.find(&call.need::<String>("panel")?)
}

fn read(call: &Call) -> ToolResult {
    let panel = panel(call)?;
    let heard =
        (0..panel.sound_count()).map(|number| call.stop_if_cancelled().and_then(|()| Ok(panel.hear(number)?.0)));
    let heard: Vec<Heard> = heard.collect::<Result<_>>()?;
    let sounds: Vec<Value> = (0..heard.len()).map(|number| describe(&panel, &heard, number)).collect();
    Ok(Reply::of_data(json!({
        "title": panel.comparison.candidates.title,
        "subject": panel.comparison.label(),
        "notes": panel.audition.to_string(),
        "bandsHz": Heard::curve_hz(),
        "sounds": sounds,
        "state": state(call, &panel),
    })))
}

fn describe(panel: &Panel, heard: &[Heard], number: usize) -> Value {
    let candidate = number.checked_sub(1).and_then(|index| panel.comparison.candidates.list.get(index));
    let is_recording = panel.recording_at(number).is_some();
    let (name, label, account) = match (candidate, panel.is_one_edit) {
        _ if is_recording => ("Recording".into(), "", String::new()),
        (None, true) => ("Before".into(), "", String::new()),
        (None, false) => ("Original".into(), "", String::new()),
        (Some(_), true) => ("After".into(), "", heard[number].plainest_differences_from(&heard[0])),
        (Some(it), false) => (number.to_string(), it.label.as_str(), it.account.clone()),
    };
    let measures = heard[number].measures();
    json!({
        "name": name,
        "label": label,
        "account": account,
        "lufs": (!measures.is_silent()).then_some(measures.level.integrated_lufs),
        "curveDb": heard[number].curve_db(),
        "canKeep": !is_recording,
    })
}

/// The sounds can still be heard once their synth has closed, so that is no error.
fn state(call: &Call, panel: &Panel) -> Value {
    let state = call.workspace().comparison_state(&panel.comparison).ok();
    json!({"current": state.and_then(|it| it.current), "canUndo": state.is_some_and(|it| it.can_undo)})
}

fn audio(call: &Call) -> ToolResult {
    let wav = panel(call)?.hear(call.need("sound")?)?.1.to_16_bit_wav(LONGEST_AUDIO_S);
    Ok(Reply::of_data(json!({"url": format!("data:audio/wav;base64,{}", BASE64_STANDARD.encode(wav))})))
}

fn keep(call: &Call) -> ToolResult {
    let panel = panel(call)?;
    let change = call.workspace().keep_compared(&requester(call), &panel.comparison, call.need("sound")?)?;
    Ok(changed(call, &panel, "Kept", &change))
}

fn undo(call: &Call) -> ToolResult {
    let panel = panel(call)?;
    let change = call.workspace().undo_compared(&requester(call), &panel.comparison)?;
    Ok(changed(call, &panel, "Undone", &change))
}

/// The page looks for this advice, and then offers to go ahead.
fn requester(call: &Call) -> Requester {
    let mut requester = call.requester();
    requester.level_jumps = Permission::given_if(call.is_on("confirm"), "Turn down before you go ahead.");
    requester
}

fn changed(call: &Call, panel: &Panel, verb: &str, change: &TargetChange) -> Reply {
    let place = match change {
        TargetChange::Live(change) if change.confirmed == Some(false) => {
            "in the preset, but Space Dust did not follow. It may have quit".into()
        }
        TargetChange::Live(change) => match &change.applied.saving {
            Saving::NotAsked | Saving::NoFile => "in the live sound. No preset was written".into(),
            Saving::Preset(name) => format!("in the live sound and in the preset {name:?}"),
            Saving::Song(place) => format!("in the live sound and in {place}"),
            Saving::Failed(cause) => format!("in the live sound, but it could not be saved: {cause}"),
        },
        TargetChange::Preset(_) | TargetChange::Track(_) => format!("in {}", panel.comparison.label()),
    };
    Reply::of_data(json!({"message": format!("{verb} {place}."), "state": state(call, panel)}))
}
