//! `moondust presets find`: a search by words, or by likeness to a sound.

use std::path::Path;

use anyhow::Result;
use moondust_actions::{Likeness, PresetQuery, find_presets};
use moondust_listen::similarity::Character;
use moondust_listen::{Budget, is_audio_name};
use moondust_presets::{Findings, Library, SearchHit};
use serde_json::{Value, json};

use super::report::{Report, entry_json, number};
use crate::commands::terminal::progress_bar;

pub fn find(library: &Library, words: &str, like: Option<&str>, limit: usize) -> Result<Report> {
    let budget = Budget::default();
    let likeness = |like: &str| {
        if is_audio_name(Path::new(like)) {
            return Likeness::of_recording(Path::new(like), &budget);
        }
        let (entry, preset) = library.load_name_or_path(like)?;
        let likeness = Likeness::of_patch(&preset.patch, &format!("{:?}", entry.name))?;
        let is_in_library = library.find(&entry.name).is_ok_and(|found| found == entry);
        Ok(if is_in_library { likeness.leaving_out(&entry.name) } else { likeness })
    };
    let (query, bar) = (PresetQuery::new(words, like.map(likeness).transpose()?), progress_bar("Measuring presets"));
    let progress = |done, all| bar.show(done as f64 / all as f64);
    Ok(find_presets(library, &query, &budget, progress, |findings| report(&findings, limit)))
}

fn report(findings: &Findings, limit: usize) -> Report {
    let hits: Vec<_> = findings.hits.iter().take(limit).collect();
    let as_json = |hit: &&SearchHit| {
        let mut json = entry_json(&hit.item.entry);
        json["score"] = number(hit.score);
        json["tags"] = json!(hit.item.tags);
        json["description"] = json!(hit.item.description);
        json["character"] = json!(hit.item.character.as_ref().map(Character::in_words));
        json["problem"] = json!(hit.item.problem);
        json
    };
    let json = json!({ "presets": hits.iter().map(as_json).collect::<Value>(), "remarks": findings.remarks });
    let nothing = hits.is_empty().then(|| "No preset was found.".to_owned());
    let lines = hits.iter().map(ToString::to_string).chain(nothing).chain(findings.remarks.iter().cloned()).collect();
    Report { lines, json }
}
