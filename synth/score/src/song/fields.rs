//! Typed values from a TOML table, with errors that point into the text.

use std::ops::{Range, RangeInclusive};

use toml_edit::{Document, Item, TableLike, Value};

use super::error::{SongError, choices};
use crate::pattern::{PatternError, shortened};

/// A song's text, with the means to tell which line something is on.
pub struct SongText<'a> {
    pub text: &'a str,
    line_ends: Vec<usize>,
}

impl<'a> SongText<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, line_ends: text.match_indices('\n').map(|(at, _)| at).collect() }
    }

    pub fn document(&self) -> Result<Document<&'a str>, SongError> {
        Document::parse(self.text).map_err(|error| {
            let at = self.text.floor_char_boundary(error.span().map_or(0, |span| span.start));
            let line = self.line_of(at);
            let whole_line = self.text.lines().nth(line - 1).unwrap_or("").trim();
            let has_dotted_key =
                whole_line.split_once('=').is_some_and(|(key, _)| key.contains('.') && !key.contains(['"', '\'']));
            let hint = match (whole_line.contains(['“', '”', '‘', '’']), has_dotted_key) {
                (true, _) => " (quotes must be straight: \")",
                (_, true) => " (the key of automation goes in quotes, as in \"pad.volume\")",
                _ => "",
            };
            let problem = error.message().trim().replace('\n', ", ");
            SongError::at(line, format!("found {:?}, which is not TOML: {problem}{hint}", shortened(whole_line)))
        })
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset) + 1
    }

    pub fn fault(&self, span: Range<usize>, expected: impl std::fmt::Display) -> SongError {
        let token = shortened(self.text[span.clone()].trim_matches(['"', '\'', '\n']));
        SongError::at(self.line_of(span.start), format!("found \"{token}\", expected {expected}"))
    }
}

/// A key with its value.
#[derive(Clone)]
pub struct Field<'a> {
    source: &'a SongText<'a>,
    pub name: &'a str,
    name_span: Range<usize>,
    item: &'a Item,
}

/// The fields of a table, in the file's order.
pub struct Fields<'a>(pub Vec<Field<'a>>);

impl<'a> Fields<'a> {
    pub fn of(source: &'a SongText<'a>, table: &'a dyn TableLike) -> Self {
        let field = |(name, item)| {
            let name_span = table.key(name).and_then(|key| key.span()).unwrap_or(0..0);
            Field { source, name, name_span, item }
        };
        Self(table.iter().map(field).collect())
    }

    /// Case never matters in a key.
    pub fn get(&self, name: &str) -> Option<&Field<'a>> {
        self.0.iter().find(|field| field.is(name))
    }

    /// The value of a field that may be absent.
    pub fn read<T>(
        &self,
        name: &str,
        read: impl FnOnce(&Field<'a>) -> Result<T, SongError>,
    ) -> Result<Option<T>, SongError> {
        self.get(name).map(read).transpose()
    }

    pub fn allow_only(&self, what: &str, names: &[&str]) -> Result<(), SongError> {
        if let Some(field) = self.0.iter().find(|field| !names.iter().any(|name| field.is(name))) {
            return Err(field.bad_name(format!("{what} ({})", choices(field.name, names.iter().copied()))));
        }
        self.forbid_twins()
    }

    pub fn forbid_twins(&self) -> Result<(), SongError> {
        let mut seen = std::collections::HashSet::new();
        match self.0.iter().find(|field| !seen.insert(folded(field.name).collect::<String>())) {
            Some(twin) => Err(twin.bad_name("each name once, whatever its case")),
            None => Ok(()),
        }
    }
}

/// A name as it is compared.
pub fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars().flat_map(char::to_lowercase)
}

pub fn same_name(first: &str, second: &str) -> bool {
    folded(first).eq(folded(second))
}

impl<'a> Field<'a> {
    pub fn is(&self, name: &str) -> bool {
        same_name(self.name, name)
    }

    pub fn line(&self) -> usize {
        self.source.line_of(self.name_span.start)
    }

    pub fn bad_name(&self, expected: impl std::fmt::Display) -> SongError {
        self.source.fault(self.name_span.clone(), expected)
    }

    pub fn bad_value(&self, expected: impl std::fmt::Display) -> SongError {
        self.source.fault(self.value_span(), format!("{expected} for {}", shortened(self.name)))
    }

    pub fn bad_element(&self, element: &Value, expected: impl std::fmt::Display) -> SongError {
        self.source.fault(element.span().unwrap_or_else(|| self.value_span()), expected)
    }

    /// Moves an error from a pattern's own text to the file's.
    pub fn bad_pattern(&self, pattern: &str, error: &PatternError, place: &str) -> SongError {
        let span = self.value_span();
        let written = &self.source.text[span.clone()];
        // Escapes in the string shift things, but the token is still the same occurrence of itself.
        let token = &pattern[error.span.clone()];
        let earlier = pattern[..error.span.start].matches(token).count();
        let offset = written.match_indices(token).nth(earlier).map_or(0, |(at, _)| at);
        let problem = format!("in {place}, found \"{}\", expected {}", error.token, error.expected);
        SongError::at(self.source.line_of(span.start + offset), problem)
    }

    fn value_span(&self) -> Range<usize> {
        self.item.span().unwrap_or_else(|| self.name_span.clone())
    }

    pub fn table(&self, expected: &str) -> Result<Fields<'a>, SongError> {
        let table = self.item.as_table_like().ok_or_else(|| self.bad_value(expected))?;
        Ok(Fields::of(self.source, table))
    }

    pub fn is_table(&self) -> bool {
        self.item.is_table_like()
    }

    pub fn list(&self, expected: &str) -> Result<impl Iterator<Item = &'a Value> + use<'a>, SongError> {
        Ok(self.item.as_array().ok_or_else(|| self.bad_value(expected))?.iter())
    }

    /// Any single value as text.
    pub fn text(&self) -> Result<String, SongError> {
        self.item.as_value().and_then(text_of).ok_or_else(|| self.bad_value("one value, such as text in quotes"))
    }

    pub fn parsed<T>(&self, expected: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<T, SongError> {
        self.text().ok().and_then(|text| parse(text.trim())).ok_or_else(|| self.bad_value(expected))
    }

    pub fn switch(&self) -> Result<bool, SongError> {
        self.parsed("true or false", parse_switch)
    }

    /// A number, which may also be written in quotes with its unit: "-3 dB".
    pub fn number(&self, range: RangeInclusive<f64>, unit: &str) -> Result<f64, SongError> {
        let expected = format!("a number from {} to {} {unit}", range.start(), range.end());
        self.parsed(expected.trim_end(), |text| parse_number(text, unit).filter(|number| range.contains(number)))
    }

    pub fn whole_number(&self, range: RangeInclusive<i32>) -> Result<i32, SongError> {
        self.parsed(&format!("a whole number from {} to {}", range.start(), range.end()), |text| {
            let number = parse_number(text, "").filter(|number| number.fract() == 0.0)?;
            Some(number as i32).filter(|number| range.contains(number))
        })
    }
}

pub fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.value().clone()),
        Value::Integer(number) => Some(number.value().to_string()),
        Value::Float(number) => Some(number.value().to_string()),
        Value::Boolean(switch) => Some(switch.value().to_string()),
        Value::Datetime(time) => Some(time.value().to_string()),
        Value::Array(_) | Value::InlineTable(_) => None,
    }
}

pub fn parse_switch(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "true" | "on" | "yes" => Some(true),
        "false" | "off" | "no" => Some(false),
        _ => None,
    }
}

pub fn parse_number(text: &str, unit: &str) -> Option<f64> {
    let text = text.to_lowercase().replace('−', "-");
    text.strip_suffix(&unit.to_lowercase()).unwrap_or(&text).trim().parse().ok()
}
