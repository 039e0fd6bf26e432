//! Settings written as text in the vocabulary and the recipes: "filterCutoff=800 Hz; reverbWetMix>=0.3; Wheel -> pitch 1 st".

use moondust_engine::{Param, Patch};

/// The items of a list that is written with this separator.
pub(super) fn items(list: &str, separator: char) -> impl Iterator<Item = &str> {
    list.split(separator).map(str::trim).filter(|item| !item.is_empty())
}

/// `>=` and `<=` leave a control alone if it is past the value already. Lines with an arrow are routes.
pub(super) fn applied(patch: &Patch, settings: &str) -> Result<Patch, String> {
    let mut changed = patch.clone();
    for setting in items(settings, ';') {
        if setting.contains("->") {
            changed.parse_route(setting).and_then(|route| changed.set_route(route)).map_err(|why| why.to_string())?;
            continue;
        }
        let (name, value) = setting.split_once('=').ok_or_else(|| format!("{setting:?} has no value"))?;
        let id = name.trim_end_matches(['<', '>']);
        let param = Param::from_id(id).ok_or_else(|| format!("there is no parameter {id}"))?;
        let edited = changed.edited([(id, value)]).map_err(|why| why.to_string())?.patch;
        let (from, to) = (changed[param], edited[param]);
        if !(name.ends_with('>') && to < from || name.ends_with('<') && to > from) {
            changed = edited;
        }
    }
    Ok(changed)
}

pub(super) fn hold_in(patch: &Patch, settings: &str) -> bool {
    applied(patch, settings).is_ok_and(|changed| changed == *patch)
}
