//! A track's sound is its preset with its overrides, and then its routes. This reads them, and writes them back into the text.

use moondust_engine::{Kind, Param, Patch, Route};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::error::{SongError, choices};
use super::fields::{Field, SongText, same_name};
use super::{Song, Track};

#[derive(Clone, Debug, PartialEq)]
pub struct Override {
    param: Param,
    value: String,
    line: usize,
}

impl Override {
    pub fn read(field: &Field) -> Result<Self, SongError> {
        let param = Param::find(field.name).map_err(|error| SongError::at(field.line(), error))?;
        Ok(Self { param, value: field.text()?, line: field.line() })
    }
}

/// A track's `routes`, which add to its preset's or change them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RouteLines {
    lines: Vec<String>,
    line: usize,
}

impl RouteLines {
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn read(field: &Field) -> Result<Self, SongError> {
        let expected = "a list such as [\"Velocity -> filterCutoff 1 oct\"]";
        let text = |value: &Value| value.as_str().map(Into::into).ok_or_else(|| field.bad_element(value, expected));
        Ok(Self { lines: field.list(expected)?.map(text).collect::<Result<_, _>>()?, line: field.line() })
    }
}

impl Track {
    /// The preset's sound with this track's overrides and routes.
    pub(crate) fn patch(&self, preset: &Patch) -> Result<Patch, SongError> {
        let line_of = |is_meant: &dyn Fn(&Override) -> bool| {
            self.overrides.iter().find(|each| is_meant(each)).map_or(self.preset_line, |each| each.line)
        };
        let edited =
            preset.edited(self.overrides.iter().map(|each| (each.param.id(), &each.value))).map_err(|error| {
                let problem = error.to_string();
                SongError::at(line_of(&|each| problem.contains(each.param.id())), problem)
            })?;
        // A file has no reply in which to say that a value was clamped.
        match self.overrides.iter().find(|each| edited.clamped.contains(&each.param)) {
            Some(Override { param, value, line }) => {
                let range = edited.patch.show_range(*param);
                Err(SongError::at(*line, format!("found \"{value}\", expected {range} for {}", param.id())))
            }
            None => {
                let routed = edited.with_routes(&self.routes.lines);
                Ok(routed.map_err(|error| SongError::at(self.routes.line, error))?.patch)
            }
        }
    }
}

impl Song {
    /// Each track's sound, against which its automation is checked. `find` gives a preset by name, or the reason why it cannot.
    pub fn patches<E: std::fmt::Display>(
        &self,
        mut find: impl FnMut(&str) -> Result<Patch, E>,
    ) -> Result<Vec<Patch>, SongError> {
        SongError::gather(self.tracks.iter().enumerate().map(|(index, track)| {
            let missing = |reason| SongError::at(track.preset_line, format!("in track {}, {reason}", track.name));
            let patch = track.patch(&find(&track.preset).map_err(missing)?)?;
            self.curves(index, &patch, |control| !control.is_same_for_any_sound()).map(|_| patch)
        }))
    }

    /// What to seed a track's synth with. It is 0 unless an earlier track has the same preset or sound, and would
    /// otherwise have the very same noise.
    pub fn seed(&self, track: usize, patches: &[Patch]) -> u32 {
        let is_twin = |other: usize| {
            same_name(&self.tracks[other].preset, &self.tracks[track].preset) || patches[other] == patches[track]
        };
        if (0..track).any(is_twin) { track as u32 } else { 0 }
    }

    /// The number of the track with this name, whatever its case.
    pub fn find_track(&self, name: &str) -> Result<usize, String> {
        self.tracks.iter().position(|track| same_name(&track.name, name.trim())).ok_or_else(|| {
            let known = choices(name, self.tracks.iter().map(|track| track.name.as_str()));
            format!("the song has no track \"{}\" ({known})", crate::pattern::shortened(name))
        })
    }

    /// `text`, which this song was read from, with overrides that give a track these values. All else stays as it is
    /// written. A value that is the preset's own needs no override, and loses the one that it had.
    pub fn with_overrides(
        &self,
        text: &str,
        track: usize,
        preset: &Patch,
        values: &[(Param, f32)],
    ) -> Result<String, SongError> {
        let own = &self.tracks[track];
        let wanted = values.iter().fold(own.patch(preset)?, |patch, &(param, value)| patch.with(param, value));
        let rewritten = |params: &[Param], in_units: bool, routes: Option<&[String]>| {
            let mut document: DocumentMut = SongText::new(text).document()?.into_mut();
            let value = |&param: &Param| {
                let is_in_lines = in_units && Route::slot_of(param).is_some();
                (param, written(&wanted, param, in_units), wanted[param] != preset[param] && !is_in_lines)
            };
            set_overrides(&mut document, &own.name, params.iter().map(value));
            routes.and_then(|lines| set_routes(&mut document, &own.name, lines));
            Ok::<_, SongError>(document.to_string())
        };
        let slots = Param::ALL.into_iter().filter(|&param| Route::slot_of(param).is_some());
        let mut params: Vec<Param> = values.iter().map(|&(param, _)| param).collect();
        let as_typed = rewritten(&params, true, None)?;
        params.extend(slots);
        for tidy in [as_typed, rewritten(&params, true, Some(&route_lines(preset, &wanted)))?] {
            if Self::parse(&tidy).and_then(|song| song.tracks[track].patch(preset)).is_ok_and(|patch| patch == wanted) {
                return Ok(tidy);
            }
        }
        // Values in units can depend on each other: "1/8" implies a sync switch, and lines cannot leave a gap among the
        // routes' slots. Stored numbers have no such limits.
        rewritten(&Param::ALL, false, Some(&[]))
    }
}

/// The lines that turn the preset's routes into the wanted ones.
fn route_lines(preset: &Patch, wanted: &Patch) -> Vec<String> {
    let [old, new] = [preset, wanted].map(|patch| patch.routes().map(|(_, route)| route).collect::<Vec<_>>());
    let removal = |route: &Route| Route { amount_percent: 0.0, ..*route };
    let removals = old.iter().map(removal).filter(|gone| !new.iter().any(|route| removal(route) == *gone));
    let changed = new.iter().copied().filter(|route| !old.contains(route));
    removals.chain(changed).map(|route| wanted.show_route(route)).collect()
}

fn set_routes(document: &mut DocumentMut, track: &str, lines: &[String]) -> Option<()> {
    let tracks = child(document.as_table_mut(), "tracks")?.as_table_like_mut()?;
    let track = child(tracks, track)?.as_table_like_mut()?;
    let list = Value::Array(Array::from_iter(lines));
    match key_where(track, |key| same_name(key, "routes")) {
        Some(key) if lines.is_empty() && !has_comment(track, &key) => _ = track.remove(&key),
        Some(key) => replace_value(track.get_mut(&key)?.as_value_mut()?, list),
        None if lines.is_empty() => {}
        None => _ = track.insert("routes", Item::Value(list)),
    }
    Some(())
}

/// In real units where those read back exactly.
fn written(patch: &Patch, param: Param, in_units: bool) -> Value {
    let (value, brief) = (patch[param], patch.show_brief(param, patch[param]));
    let reads_back = in_units && patch.parse(param, &brief).is_ok_and(|parsed| parsed.value == value);
    match param.kind() {
        Kind::Switch => patch.is_on(param).into(),
        Kind::Choice(_) => brief.into(),
        Kind::Number { .. } if reads_back && brief.parse::<f64>().is_err() => brief.into(),
        // Through text, so that 0.3 does not become 0.30000001192092896.
        Kind::Number { .. } => value.to_string().parse().unwrap_or_else(|_| f64::from(value).into()),
    }
}

fn child<'a>(table: &'a mut dyn TableLike, name: &str) -> Option<&'a mut Item> {
    table.iter_mut().find(|(key, _)| same_name(key, name)).map(|(_, item)| item)
}

/// Keeps the spacing and the comment around the old value.
fn replace_value(old: &mut Value, mut new: Value) {
    *new.decor_mut() = old.decor().clone();
    *old = new;
}

/// Each value comes with whether it differs from the preset's.
fn set_overrides(
    document: &mut DocumentMut,
    track: &str,
    values: impl Iterator<Item = (Param, Value, bool)>,
) -> Option<()> {
    let tracks = child(document.as_table_mut(), "tracks")?.as_table_like_mut()?;
    let track = child(tracks, track)?;
    let empty = if track.is_value() { Item::Value(InlineTable::new().into()) } else { Item::Table(Table::new()) };
    let track = track.as_table_like_mut()?;
    let table_key = key_where(track, |key| same_name(key, "overrides")).unwrap_or("overrides".into());
    let item = track.entry(&table_key).or_insert(empty);
    let is_one_line = item.as_inline_table().is_some_and(|table| !table.to_string().contains('\n'));
    let overrides = item.as_table_like_mut()?;
    for (param, value, differs) in values {
        match key_where(overrides, |key| Param::find(key) == Ok(param)) {
            Some(key) if differs || has_comment(overrides, &key) => {
                replace_value(overrides.get_mut(&key)?.as_value_mut()?, value);
                continue;
            }
            Some(key) => overrides.remove(&key),
            None if differs => overrides.insert(param.id(), Item::Value(value)),
            None => continue,
        };
        if is_one_line {
            overrides.fmt();
        }
    }
    if overrides.is_empty() && !has_comment(track, &table_key) {
        track.remove(&table_key);
    }
    Some(())
}

fn key_where(table: &dyn TableLike, is_meant: impl Fn(&str) -> bool) -> Option<String> {
    table.iter().map(|(key, _)| key).find(|key| is_meant(key)).map(Into::into)
}

/// Removing an entry would take the comments above and beside it along.
fn has_comment(table: &dyn TableLike, key: &str) -> bool {
    let Some((key, item)) = table.get_key_value(key) else { return false };
    let own = item.as_value().map(Value::decor).or(item.as_table().map(Table::decor));
    let spaces = own.into_iter().chain([key.leaf_decor()]).flat_map(|decor| [decor.prefix(), decor.suffix()]);
    spaces.flatten().any(|space| space.as_str().is_some_and(|text| text.contains('#')))
}
