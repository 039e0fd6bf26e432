//! From a preset to XML, laid out as Space Dust does it.

use moondust_engine::Param;

use super::{
    Attributes, DESCRIPTION_ATTRIBUTE, LIVE_SAVES_ATTRIBUTE, NAME_ATTRIBUTE, Preset, ROOT, TAGS_ATTRIBUTE, UnknownChild,
};

pub(super) fn xml(preset: &Preset, name: &str) -> String {
    let unknown = &preset.unknown;
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\n");
    xml.extend(unknown.preamble.iter().flat_map(|remark| [remark.as_str(), "\n"]));
    xml.extend(["<", ROOT]);
    push_attribute(&mut xml, NAME_ATTRIBUTE, name);
    push_attributes(&mut xml, &unknown.root_attributes);
    let own = [
        (TAGS_ATTRIBUTE, &preset.tags.join(", ")),
        (DESCRIPTION_ATTRIBUTE, &preset.description),
        (LIVE_SAVES_ATTRIBUTE, &preset.live_saves.to_text()),
    ];
    for (key, value) in own.into_iter().filter(|(_, value)| !value.is_empty()) {
        push_attribute(&mut xml, key, value);
    }
    xml.push_str(">\n");
    let mut params = Param::ALL;
    params.sort_by_key(|param| param.id());
    for param in params {
        push_param(&mut xml, preset, param);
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
    xml.push_str("  <PARAM");
    push_attribute(xml, "id", param.id());
    push_attribute(xml, "value", &value);
    if let Some(extras) = extras {
        push_attributes(xml, &extras.attributes);
        if !extras.inner_xml.is_empty() {
            return xml.extend([">", &extras.inner_xml, "</PARAM>\n"]);
        }
    }
    xml.push_str("/>\n");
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
