//! From a preset to XML, laid out as Space Dust does it.

use moondust_engine::Param;

use super::routes::placed;
use super::{
    Attributes, DESCRIPTION_ATTRIBUTE, FORMAT, FORMAT_ATTRIBUTE, LIVE_SAVES_ATTRIBUTE, MACRO_ATTRIBUTES,
    NAME_ATTRIBUTE, Preset, ROOT, TAGS_ATTRIBUTE, UnknownChild,
};

pub(super) fn xml(preset: &Preset, name: &str) -> String {
    let unknown = &preset.unknown;
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\n");
    xml.extend(unknown.preamble.iter().flat_map(|remark| [remark.as_str(), "\n"]));
    xml.extend(["<", ROOT]);
    push_attribute(&mut xml, NAME_ATTRIBUTE, name);
    push_attributes(&mut xml, &unknown.root_attributes);
    let needs_format = preset.format_2_params().next().is_some()
        || !unknown.routes.is_empty()
        || preset.macro_names.iter().any(|name| !name.is_empty());
    let format = unknown.later_format.or(needs_format.then_some(FORMAT));
    let own = [
        (FORMAT_ATTRIBUTE, &format.map(|format| format.to_string()).unwrap_or_default()),
        (TAGS_ATTRIBUTE, &preset.tags.join(", ")),
        (DESCRIPTION_ATTRIBUTE, &preset.description),
        (LIVE_SAVES_ATTRIBUTE, &preset.live_saves.to_text()),
    ];
    let macros = MACRO_ATTRIBUTES.into_iter().zip(&preset.macro_names);
    for (key, value) in own.into_iter().chain(macros).filter(|(_, value)| !value.is_empty()) {
        push_attribute(&mut xml, key, value);
    }
    xml.push_str(">\n");
    let mut params = Param::ALL;
    params.sort_by_key(|param| param.id());
    for param in params {
        push_param(&mut xml, preset, param);
    }
    for (id, value) in placed(&unknown.routes, &preset.patch) {
        open_param(&mut xml, &id, value);
        xml.push_str("/>\n");
    }
    for child in &unknown.children {
        if let UnknownChild::Xml(child) = child {
            xml.extend(["  ", child, "\n"]);
        }
    }
    xml.extend(["</", ROOT, ">\n"]);
    xml
}

fn push_param(xml: &mut String, preset: &Preset, param: Param) {
    let extras = preset.unknown.param_extras.get(&param);
    let value = match preset.unplayable(param) {
        Some(kept) => kept.text.clone(),
        // Space Dust's own are never left out: a running one would keep its previous value.
        None if param.is_added() && preset.patch[param] == param.default_value() && extras.is_none() => return,
        None => format!("{:?}", preset.patch[param]),
    };
    open_param(xml, param.id(), &value);
    if let Some(extras) = extras {
        push_attributes(xml, &extras.attributes);
        if !extras.inner_xml.is_empty() {
            return xml.extend([">", &extras.inner_xml, "</PARAM>\n"]);
        }
    }
    xml.push_str("/>\n");
}

fn open_param(xml: &mut String, id: &str, value: &str) {
    xml.push_str("  <PARAM");
    push_attribute(xml, "id", id);
    push_attribute(xml, "value", value);
}

fn push_attributes(xml: &mut String, attributes: &Attributes) {
    for (key, value) in attributes {
        push_attribute(xml, key, value);
    }
}

/// quick-xml's escaping leaves line ends, which a reader turns into spaces, and characters that XML forbids.
fn push_attribute(xml: &mut String, key: &str, value: &str) {
    xml.extend([" ", key, "=\""]);
    for character in quick_xml::escape::partial_escape(value).chars() {
        match character {
            '"' | '\t' | '\n' | '\r' => xml.push_str(&format!("&#{};", u32::from(character))),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => xml.push(char::REPLACEMENT_CHARACTER),
            _ => xml.push(character),
        }
    }
    xml.push('"');
}
