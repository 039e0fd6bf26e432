//! Says what a file asks for that the engine cannot play, or that the original Space Dust cannot.

use std::collections::BTreeSet;

use moondust_engine::{Kind, Param, Route};

use super::Preset;
use crate::names::shortened;

const MAX_LISTED: usize = 8;
const V2_ELEMENTS: [(&str, &str); 3] =
    [("USERWAVES", "imported samples"), ("MODMATRIX", "modulation routes"), ("PITCHCURVE", "drawn pitch curve")];

pub(super) fn sentences(preset: &Preset) -> Vec<String> {
    let unknown = &preset.unknown;
    let mut sentences: Vec<String> = preset.unplayable.keys().filter_map(|&param| stand_in(preset, param)).collect();
    if unknown.later_format.is_some() {
        sentences.insert(0, "It was saved by a newer Moondust, and may not sound the same in this one.".into());
    }
    sentences.extend(unknown.routes.iter().map(|route| {
        format!(
            "Route {} ({}) is not known to this Moondust. It does not play, but stays in the file.",
            route.slot + 1,
            route.line
        )
    }));
    let mut elements: BTreeSet<&str> = unknown.unknown_elements.iter().map(String::as_str).collect();
    for (element, meaning) in V2_ELEMENTS {
        if elements.remove(element) {
            sentences.push(format!("Its {meaning} ({element}, from Space Dust V2) cannot be reproduced."));
        }
    }
    if !elements.is_empty() {
        sentences.push(format!("These unknown parts of the file cannot be reproduced: {}.", listed(elements)));
    }
    if !unknown.unknown_ids.is_empty() {
        let ids = listed(unknown.unknown_ids.iter().map(String::as_str).collect());
        sentences.push(format!("These unknown settings, perhaps from Space Dust V2, cannot be reproduced: {ids}."));
    }
    if !unknown.repeated.is_empty() {
        let ids = listed(unknown.repeated.iter().map(|param| param.id()).collect());
        sentences.push(format!("These settings are given more than once, and the last value is used: {ids}."));
    }
    sentences
}

pub(super) fn lacking_in_space_dust(preset: &Preset) -> Option<String> {
    let is_heard = |param: &Param| Route::slot_of(*param).is_none() && preset.patch.inert(*param).is_none();
    let ids: BTreeSet<&str> = preset.format_2_params().filter(is_heard).map(Param::id).collect();
    let mut parts = Vec::from_iter((!ids.is_empty()).then(|| listed(ids)));
    match preset.patch.routes().count() {
        0 => {}
        1 => parts.push("1 route".into()),
        count => parts.push(format!("{count} routes")),
    }
    (!parts.is_empty()).then(|| {
        format!("The original Space Dust will not play these parts, which only Moondust has: {}.", parts.join("; "))
    })
}

fn stand_in(preset: &Preset, param: Param) -> Option<String> {
    let text = shortened(preset.unplayable(param)?.text.trim());
    let is_filter_mode = [Param::FilterMode, Param::ModFilter1Mode, Param::ModFilter2Mode].contains(&param);
    let wanted = match (text.parse::<f32>().ok().filter(|number| number.is_finite()), param.kind()) {
        (Some(3.0), _) if is_filter_mode => "Notch (from Space Dust V2)".into(),
        (Some(4.0), _) if is_filter_mode => "Peak (from Space Dust V2)".into(),
        (Some(index), Kind::Choice(_)) if param.is_added() => format!("choice {index} (perhaps from a newer Moondust)"),
        (Some(index), Kind::Choice(_)) => format!("choice {index} (perhaps from Space Dust V2)"),
        _ => format!("{text:?} (it takes {})", preset.patch.show_range(param)),
    };
    Some(format!("{} is {wanted}, which cannot be reproduced; it plays as {}.", param.id(), preset.patch.show(param)))
}

fn listed(names: BTreeSet<&str>) -> String {
    let shown: Vec<String> = names.iter().take(MAX_LISTED).map(|name| shortened(name)).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        rest => format!("{} and {rest} more", shown.join(", ")),
    }
}
