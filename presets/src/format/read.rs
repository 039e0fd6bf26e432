//! From XML to a preset.

use std::sync::Arc;

use moondust_engine::Param;

use super::live_saves::LiveSaves;
use super::value::{self, ParsedValue};
use super::xml::{Cursor, Node, Tag, XmlError};
use super::{
    DESCRIPTION_ATTRIBUTE, LIVE_SAVES_ATTRIBUTE, NAME_ATTRIBUTE, ParamExtras, Preset, ROOT, Samples, TAGS_ATTRIBUTE,
    UnknownChild, UnknownParts, Unplayable,
};
use crate::names::shortened;

pub(super) fn preset(text: &str, samples: Samples) -> Result<Preset, XmlError> {
    let mut cursor = Cursor::new(text);
    let mut reader = PresetReader {
        preset: Preset::default(),
        unknown: UnknownParts::default(),
        seen: [false; Param::COUNT],
        samples,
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
            Node::EndOfFile if has_root => return Ok(Preset { unknown: Arc::new(reader.unknown), ..reader.preset }),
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
}

impl PresetReader {
    fn read_root(&mut self, mut root: Tag, cursor: &mut Cursor) -> Result<(), XmlError> {
        let mut attribute = |key| root.take(key).unwrap_or_default();
        self.preset.recorded_name = attribute(NAME_ATTRIBUTE);
        self.preset.tags = Preset::split_tags(&attribute(TAGS_ATTRIBUTE));
        self.preset.description = attribute(DESCRIPTION_ATTRIBUTE);
        self.preset.live_saves = LiveSaves::parse(&attribute(LIVE_SAVES_ATTRIBUTE));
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
