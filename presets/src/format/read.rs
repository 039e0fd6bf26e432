//! From XML to a preset.

use std::sync::Arc;

use moondust_engine::groups::{ENVELOPES, OSCILLATORS};
use moondust_engine::{Param, Route, Unit};

use super::live_saves::LiveSaves;
use super::routes::take_unknown_routes;
use super::value::{self, ParsedValue};
use super::xml::{Cursor, Node, Tag, XmlError};
use super::{
    DESCRIPTION_ATTRIBUTE, FORMAT, FORMAT_ATTRIBUTE, LIVE_SAVES_ATTRIBUTE, MACRO_ATTRIBUTES, NAME_ATTRIBUTE,
    ParamExtras, Preset, ROOT, Samples, TAGS_ATTRIBUTE, UnknownChild, UnknownParts, Unplayable,
};
use crate::names::shortened;

pub(super) fn preset(text: &str, samples: Samples) -> Result<Preset, XmlError> {
    let mut cursor = Cursor::new(text);
    let mut reader = PresetReader {
        preset: Preset::default(),
        unknown: UnknownParts::default(),
        seen: [false; Param::COUNT],
        samples,
        typed: Vec::new(),
    };
    let mut has_root = false;
    loop {
        let problem = match cursor.next()? {
            Node::Remark => {
                reader.unknown.preamble.push(cursor.source().to_owned());
                continue;
            }
            Node::Tag(root) if root.name == ROOT && !has_root => {
                reader.read_root(root, &mut cursor)?;
                has_root = true;
                continue;
            }
            Node::EndOfFile if has_root => return Ok(reader.finish()),
            _ if has_root => format!("there is more after </{ROOT}>"),
            Node::EndOfFile if text.trim().is_empty() => "the file is empty".into(),
            Node::EndOfFile => format!("the file ends before <{ROOT}>, so it was cut short"),
            Node::Tag(other) => {
                format!("this is not a preset: it starts with <{}>, not <{ROOT}>", shortened(&other.name))
            }
            Node::Text | Node::EndTag => format!("this is not a preset: it does not start with <{ROOT}>"),
        };
        return Err(cursor.error(problem));
    }
}

struct PresetReader {
    preset: Preset,
    unknown: UnknownParts,
    seen: [bool; Param::COUNT],
    samples: Samples,
    /// Values in units that depend on other parameters, which may come later in the file.
    typed: Vec<(Param, String)>,
}

impl PresetReader {
    fn finish(mut self) -> Preset {
        self.typed.sort_by_key(|(param, _)| param.unit() == Unit::RouteAmount);
        for (param, text) in &self.typed {
            if let Some(parsed) = self.preset.patch.parse(*param, text).ok().filter(|parsed| !parsed.clamped) {
                self.preset.set(*param, parsed.value);
                parsed.implied.into_iter().for_each(|(switch, value)| self.preset.set(switch, value));
            }
        }
        // Space Dust V2 has these too, and a running one would keep its previous value for any that we left out.
        let shared_with_v2 = OSCILLATORS
            .iter()
            .flat_map(|it| [it.unison_voices, it.unison_detune, it.unison_width, it.unison_phase, it.sync]);
        for param in shared_with_v2.filter(|param| self.seen[param.index()]) {
            if !self.unknown.unknown_ids.is_empty() || self.preset.patch[param] == param.default_value() {
                self.unknown.param_extras.entry(param).or_default();
            }
        }
        self.unknown.routes = take_unknown_routes(&mut self.preset);
        // Those routes may move to another slot, which anything else on their lines could not.
        let is_moved = |param: Param| self.unknown.routes.iter().any(|route| Route::slot_of(param) == Some(route.slot));
        self.unknown.param_extras.retain(|&param, _| !is_moved(param));
        Preset { unknown: Arc::new(self.unknown), ..self.preset }
    }

    fn read_root(&mut self, mut root: Tag, cursor: &mut Cursor) -> Result<(), XmlError> {
        let mut attribute = |key| root.take(key).unwrap_or_default();
        self.preset.recorded_name = attribute(NAME_ATTRIBUTE);
        self.preset.tags = Preset::split_tags(&attribute(TAGS_ATTRIBUTE));
        self.preset.description = attribute(DESCRIPTION_ATTRIBUTE);
        self.preset.live_saves = LiveSaves::parse(&attribute(LIVE_SAVES_ATTRIBUTE));
        self.preset.macro_names = MACRO_ATTRIBUTES.map(&mut attribute);
        self.unknown.later_format = attribute(FORMAT_ATTRIBUTE).trim().parse().ok().filter(|&format| format > FORMAT);
        self.unknown.root_attributes = root.attributes;
        if !root.is_open {
            return Ok(());
        }
        loop {
            match cursor.next()? {
                Node::Tag(child) => self.read_child(child, cursor)?,
                // Such as a no-break space from a web page.
                Node::Text if cursor.source().trim().is_empty() => {}
                Node::Remark | Node::Text => {
                    self.unknown.children.push(UnknownChild::new(cursor.source().trim(), self.samples))
                }
                Node::EndTag => return Ok(()),
                Node::EndOfFile => return Err(cursor.cut_short(ROOT)),
            }
        }
    }

    fn read_child(&mut self, mut child: Tag, cursor: &mut Cursor) -> Result<(), XmlError> {
        let inner_xml = cursor.finish(&child)?.trim();
        let id = if child.name == "PARAM" { child.take("id") } else { None };
        if let Some(param) = id.as_deref().and_then(|id| Param::from_id(id.trim())) {
            self.read_value(param, child.take("value").unwrap_or_default());
            if !child.attributes.is_empty() || !inner_xml.is_empty() {
                let extras = ParamExtras { attributes: child.attributes, inner_xml: inner_xml.to_owned() };
                self.unknown.param_extras.insert(param, extras);
            }
            return Ok(());
        }
        if let Some(id) = id {
            self.unknown.unknown_ids.push(id);
        } else if !child.attributes.is_empty() || !inner_xml.is_empty() {
            self.unknown.unknown_elements.push(child.name);
        }
        self.unknown.children.push(UnknownChild::new(cursor.source(), self.samples));
        Ok(())
    }

    fn read_value(&mut self, param: Param, text: String) {
        // No value means the default, and must not take back a value given elsewhere in the file.
        if text.trim().is_empty() {
            return;
        }
        let earlier = std::mem::replace(&mut self.seen[param.index()], true).then(|| self.preset.patch[param]);
        self.typed.retain(|(other, _)| *other != param);
        let depends_on_others = param.unit() == Unit::RouteAmount || ENVELOPES.iter().any(|it| it.attack == param);
        if depends_on_others && value::number(param, text.trim()).is_none() {
            self.typed.push((param, text.clone()));
        }
        match value::read(param, &text) {
            ParsedValue::Playable(value) => self.preset.set(param, value),
            ParsedValue::StandIn(value) => {
                self.preset.set(param, value);
                self.preset.unplayable.insert(param, Unplayable { text, stand_in: self.preset.patch[param] });
            }
        }
        if earlier.is_some_and(|value| value != self.preset.patch[param]) && !self.unknown.repeated.contains(&param) {
            self.unknown.repeated.push(param);
        }
    }
}
