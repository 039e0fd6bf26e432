//! `match_sound` and `find_presets`.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use moondust_actions::text::paragraphs;
use moondust_actions::{Likeness, MatchSearch, PresetQuery};
use moondust_instance::threads::lock;
use moondust_listen::matching::{Progress, Recording, Request};
use moondust_listen::similarity::Quality;
use moondust_presets::Preset;
use moondust_score::parse_note;

use crate::frame::{ArgumentType, Call, Reply, Tool, ToolResult};
use crate::panel::Panel;
use crate::wording;

/// Clients give up on a call after about a minute, so a search must be well over by half of that.
const MOST_SEARCH_S: f64 = 25.0;
const INDEXING_TIME: Duration = Duration::from_secs(20);

pub fn tools() -> Vec<Tool> {
    let by_ear: Vec<&str> = Quality::all().map(Quality::name).collect();
    vec![
        Tool::new(
            "match_sound",
            "Match a recording",
            "Makes the current sound like a recording of ONE note, not speech, chords or mixes. It searches for about 20 s, replaces the whole sound as one undo step, and says what still differs. For similar presets, use find_presets.",
            match_sound,
        )
        .required("audio_file", ArgumentType::Text, "The full path of a WAV, AIFF, FLAC, MP3, Ogg, M4A or CAF file.")
        .optional(
            "start",
            ArgumentType::Number(0.0, 86_400.0),
            "Seconds into the file to look from.",
        )
        .optional(
            "end",
            ArgumentType::Number(0.0, 86_400.0),
            "Seconds to stop at. At most 4 s are matched.",
        )
        .optional(
            "key",
            ArgumentType::Text,
            "The key that should play the recorded pitch, as \"A2\" or 45. Default: the pitch heard.",
        )
        .optional("seconds", ArgumentType::Number(1.0, MOST_SEARCH_S), "How long to search. Default 20.")
        .optional(
            "from_current",
            ArgumentType::Switch,
            "true refines the current sound. Default: start from the nearest presets.",
        )
        .optional(
            "lock",
            ArgumentType::Texts,
            "Sections to keep as in the current sound, such as [\"Amp Envelope\", \"Reverb\"]; or \"effects\".",
        )
        .optional(
            "preview",
            ArgumentType::Switch,
            "true changes nothing. The same call without it then applies the match at once.",
        )
        .optional(
            "save_as",
            ArgumentType::Text,
            "A name for a new preset to hold the match; the current sound is then left alone.",
        )
        .optional("picture", ArgumentType::Switch, "true adds a picture of the recording and the match.")
        .optional("save", ArgumentType::Switch, "true also writes the match over the loaded preset. Default false.")
        .keeps_to_space_dust()
        .replaces()
        .noted()
        .guarded()
        .on_sound()
        .shows_panel(),
        Tool::new(
            "find_presets",
            "Find presets",
            "Finds presets by name, by tags, by how they measure (\"dark plucky bass\"; no tags needed), or by \
             likeness to a preset, a recording or the current sound. Changes nothing; load_preset plays one.",
            find_presets,
        )
        .reads()
        .optional(
            "query",
            ArgumentType::Text,
            format!(
                "Words from names or tags, or of these, judged by ear: {}. \"not\" reverses one.",
                by_ear.join(", ")
            ),
        )
        .optional(
            "like",
            ArgumentType::Text,
            "A preset's name, the full path of an audio file, or \"current\" for the current sound.",
        )
        .optional("limit", ArgumentType::Integer(1, 40), "The most to list. Default 10.")
        .on_sound(),
    ]
}

fn match_sound(call: &Call) -> ToolResult {
    let started = Instant::now();
    let path = call.path(&call.need::<String>("audio_file")?)?;
    let recording = Recording::read(&path, call.get("start").unwrap_or(0.0), call.get("end"), &call.budget())?;
    let target = call.current_target()?;
    let mut request = Request::default();
    (request.base, request.tempo_bpm) = (target.patch.clone(), target.tempo_bpm);
    request.lock(&call.get::<Vec<String>>("lock").unwrap_or_default().join(","))?;
    request.space_dust_only = call.is_on("space_dust_only") || target.is_space_dust();
    let key =
        |text: String| parse_note(&text).with_context(|| format!("`key` is {text:?}; give one such as \"A2\" or 45."));
    request.key = call.get("key").map(key).transpose()?;
    let new_name: Option<String> = call.get("save_as");
    if let Some(name) = &new_name {
        call.workspace().library().check_new_name(name)?;
    }
    ensure!(
        !target.is_space_dust() || new_name.is_some() || call.is_on("save") || call.is_on("preview"),
        "Space Dust can only be changed through its preset file. Give `save_as` for a new preset, or `save` to write \
         over the loaded one."
    );

    let mut search = MatchSearch::new(recording, request, call.get("seconds").unwrap_or(20.0));
    search.refines_base = call.is_on("from_current");
    let report_progress = |spent, progress: Progress| {
        if progress.renders > 0 {
            call.progress(spent, format!("Matching: {:.1} dB away", progress.distance_db));
        }
    };
    let known = lock(&call.state.last_match).take_if(|(earlier, _)| *earlier == search);
    let run = || search.run(&call.workspace().library(), started, &call.budget(), report_progress);
    let matched = known.map_or_else(run, |(_, matched)| matched);
    call.stop_if_cancelled()?;
    let report = matched.describe(&search.recording).join("\n");
    let picture = call.is_on("picture").then(|| matched.picture(&search.recording)).transpose()?;
    let patch = matched.best.patch.clone();
    let (audition, recorded) = (matched.best.audition(target.tempo_bpm), search.recording.audio().clone());
    *lock(&call.state.last_match) = Some((search, matched));

    let note = call.note_or(&format!("matched {}", path.file_name().unwrap_or_default().to_string_lossy()));
    let edit = target.edit_towards(&patch, &note, call.is_on("save"));
    let effect = if call.is_on("preview") {
        "Nothing changed. Repeat the call without `preview` to use this match.".into()
    } else if let Some(name) = new_name {
        let mut preset = Preset::new(patch);
        preset.description = note.clone();
        let entry = call.workspace().library().create(&name, &preset)?;
        format!("Saved as the preset {:?}; load_preset plays it.", entry.name)
    } else if patch == target.patch {
        format!("Nothing came closer than {} already is, so nothing changed.", target.label)
    } else {
        let change = call.workspace().change_target(&call.requester(), &target, edit.clone())?;
        wording::target_change(&target, &change)
    };
    let panel = Panel::of_edit(note, target, edit, audition).with_recording(recorded);
    Ok(Reply::from(paragraphs([report, effect])).with_picture(picture).with_panel(panel))
}

fn find_presets(call: &Call) -> ToolResult {
    let (words, like): (String, Option<String>) = (call.get("query").unwrap_or_default(), call.get("like"));
    ensure!(
        !words.trim().is_empty() || like.is_some(),
        "Give a `query` such as \"dark bass\", or something to be `like`."
    );
    let budget = call.budget().within(INDEXING_TIME);
    let query = PresetQuery::new(words, like.map(|like| likeness(call, &like)).transpose()?);
    let progress = |done, all| call.progress(done as f64 / all as f64, format!("Measured {done} of {all} presets"));
    Ok(moondust_actions::find_presets(&call.workspace().library(), &query, &budget, progress, |findings| {
        let shown: Vec<_> =
            findings.hits.iter().take(call.get("limit").unwrap_or(10)).map(ToString::to_string).collect();
        let heading = match findings.hits.len() {
            0 => "No preset was found.".into(),
            all => format!("The best {} of {all}, with how well each fits:", shown.len()),
        };
        paragraphs([heading, shown.join("\n"), findings.remarks.join("\n")]).into()
    }))
}

fn likeness(call: &Call, like: &str) -> Result<Likeness> {
    if let Some(path) = call.audio_path(like)? {
        return Likeness::of_recording(&path, &call.budget());
    }
    let target = call.target_named(like)?;
    Ok(Likeness::of_patch(&target.patch, &target.label)?.leaving_out(target.name()))
}
