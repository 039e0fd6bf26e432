//! A thin layer over quick-xml: one element at a time, with its source text and with limits.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::Attributes;
use crate::Error;
use crate::names::shortened;

/// V2 presets nest three deep.
const MAX_DEPTH: usize = 64;
const MAX_ATTRIBUTES: usize = 10_000;
const MAX_NODES: usize = 1_000_000;

/// What is wrong with a text, and at which byte.
pub(super) struct XmlError {
    offset: usize,
    problem: String,
}

impl XmlError {
    pub(super) fn in_file(self, file: &str, text: &str) -> Error {
        let line = 1 + text.bytes().take(self.offset).filter(|&byte| byte == b'\n').count();
        Error::Malformed { file: file.to_owned(), line, problem: self.problem }
    }
}

pub(super) struct Tag {
    pub(super) name: String,
    pub(super) attributes: Attributes,
    /// False for `<name/>`.
    pub(super) is_open: bool,
}

pub(super) enum Node {
    Tag(Tag),
    EndTag,
    /// A comment or processing instruction.
    Remark,
    Text,
    EndOfFile,
}

pub(super) struct Cursor<'a> {
    text: &'a str,
    reader: Reader<&'a [u8]>,
    node_start: usize,
    nodes_read: usize,
    /// Attributes are then checked but not copied, as they may be megabytes of samples.
    is_skipping: bool,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str) -> Cursor<'a> {
        Cursor { text, reader: Reader::from_str(text), node_start: 0, nodes_read: 0, is_skipping: false }
    }

    /// The next node, skipping white space and declarations.
    pub(super) fn next(&mut self) -> Result<Node, XmlError> {
        loop {
            self.node_start = self.position();
            self.nodes_read += 1;
            if self.nodes_read > MAX_NODES {
                return Err(self.error(format!("it has more than the limit of {MAX_NODES} XML nodes")));
            }
            let event = self.reader.read_event();
            return Ok(match event.map_err(|cause| self.broken(&cause))? {
                Event::Start(start) => Node::Tag(self.tag(&start, true)?),
                Event::Empty(start) => Node::Tag(self.tag(&start, false)?),
                Event::End(_) => Node::EndTag,
                Event::Comment(_) | Event::PI(_) => Node::Remark,
                Event::Text(text) if text.iter().all(u8::is_ascii_whitespace) => continue,
                Event::Text(_) | Event::CData(_) | Event::GeneralRef(_) => Node::Text,
                Event::DocType(_) if self.source().contains("<!ENTITY") => {
                    return Err(self.error("it declares XML entities, which presets cannot use".into()));
                }
                Event::Decl(_) | Event::DocType(_) => continue,
                Event::Eof => Node::EndOfFile,
            });
        }
    }

    /// Reads to the end of the element that `tag` began, and returns its inner XML. `source` is then the whole element.
    pub(super) fn finish(&mut self, tag: &Tag) -> Result<&'a str, XmlError> {
        let (element_start, inner_start) = (self.node_start, self.position());
        let mut inner_end = inner_start;
        let mut depth = usize::from(tag.is_open);
        self.is_skipping = true;
        while depth > 0 {
            match self.next()? {
                Node::Tag(inner) => depth += usize::from(inner.is_open),
                Node::EndTag => depth -= 1,
                Node::EndOfFile => return Err(self.cut_short(&tag.name)),
                Node::Remark | Node::Text => {}
            }
            if depth > MAX_DEPTH {
                return Err(self.error(format!("elements are nested deeper than the limit of {MAX_DEPTH}")));
            }
            inner_end = self.node_start;
        }
        (self.node_start, self.is_skipping) = (element_start, false);
        Ok(self.text.get(inner_start..inner_end).unwrap_or_default())
    }

    /// The text of the last node.
    pub(super) fn source(&self) -> &'a str {
        self.text.get(self.node_start..self.position()).unwrap_or_default()
    }

    pub(super) fn error(&self, problem: String) -> XmlError {
        let source = self.source();
        XmlError { offset: self.node_start + source.len() - source.trim_start().len(), problem }
    }

    pub(super) fn cut_short(&self, element: &str) -> XmlError {
        self.error(format!("the file ends before </{}>, so it was cut short", shortened(element)))
    }

    fn position(&self) -> usize {
        self.reader.buffer_position() as usize
    }

    fn broken(&self, cause: &dyn std::error::Error) -> XmlError {
        let mut cause = cause.to_string();
        cause.truncate(cause.floor_char_boundary(200));
        self.error(format!("the XML is damaged or cut short ({cause})"))
    }

    fn tag(&self, start: &BytesStart, is_open: bool) -> Result<Tag, XmlError> {
        let mut attributes = Attributes::new();
        for (count, attribute) in start.attributes().enumerate() {
            if count == MAX_ATTRIBUTES {
                return Err(self.error(format!("an element has more than the limit of {MAX_ATTRIBUTES} attributes")));
            }
            let attribute = attribute.map_err(|cause| self.broken(&cause))?;
            if self.is_skipping {
                continue;
            }
            let value = match attribute.normalized_value(XmlVersion::Implicit1_0) {
                Ok(value) => value.into_owned(),
                // Someone typed a bare & into a name.
                Err(_) => String::from_utf8_lossy(&attribute.value).into_owned(),
            };
            attributes.push((String::from_utf8_lossy(attribute.key.as_ref()).into_owned(), value));
        }
        Ok(Tag { name: String::from_utf8_lossy(start.name().as_ref()).into_owned(), attributes, is_open })
    }
}

impl Tag {
    /// Removes an attribute and returns its value.
    pub(super) fn take(&mut self, key: &str) -> Option<String> {
        let index = self.attributes.iter().position(|(name, _)| name == key)?;
        Some(self.attributes.remove(index).1)
    }
}

/// An attribute of a document's root element, if that is named `root`.
pub(crate) fn root_attribute(text: &str, root: &str, key: &str) -> Option<String> {
    let mut cursor = Cursor::new(text);
    loop {
        match cursor.next().ok()? {
            Node::Tag(mut tag) if tag.name == root => return tag.take(key),
            Node::Remark => {}
            _ => return None,
        }
    }
}
