//! A tool's arguments: one declaration gives both the schema and the check.
//!
//! Many clients send objects, numbers and switches as JSON inside strings, so both forms are read.

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value, json};

use super::did_you_mean;

/// What an argument looks like.
#[derive(Clone, Copy)]
pub enum ArgumentType {
    Text,
    Switch,
    /// A number between two bounds, both allowed.
    Number(f64, f64),
    /// A whole number between two bounds, both allowed.
    Integer(i64, i64),
    /// One of these words, in any case. It is handed on as it is spelt here.
    Choice(&'static [&'static str]),
    /// A list of texts. A lone text is a list of one.
    Texts,
    /// An object whose values are texts. Numbers and switches become texts.
    TextMap,
    /// A list of objects with these properties, which the tool checks. A lone item is a list of one.
    Objects(fn() -> Value),
}

pub struct Argument {
    pub name: &'static str,
    pub shape: ArgumentType,
    pub description: String,
    pub required: bool,
    /// Whether a call without it is refused, which some that are listed as required are not.
    pub is_enforced: bool,
}

/// Inline and with a single type for each property, as some clients reject anything else.
pub fn schema(arguments: &[Argument]) -> Map<String, Value> {
    let described = |argument: &Argument| {
        let mut property = argument.shape.schema();
        property["description"] = argument.description.as_str().into();
        (argument.name.to_owned(), property)
    };
    let required: Vec<_> = arguments.iter().filter(|each| each.required).map(|each| each.name).collect();
    Map::from_iter([
        ("type".into(), "object".into()),
        ("properties".into(), arguments.iter().map(described).collect::<Map<_, _>>().into()),
        ("required".into(), required.into()),
    ])
}

/// Checks what a client sent, and gives each value in its declared shape.
pub fn read(arguments: &[Argument], sent: Map<String, Value>) -> Result<Map<String, Value>> {
    let mut checked = Map::new();
    for (name, value) in sent {
        let Some(argument) = arguments.iter().find(|each| each.name == name) else {
            bail!(unknown(&name, arguments));
        };
        // Some clients fill every optional argument with a null or an empty string.
        if value.is_null() || (value == "" && !argument.is_enforced) {
            continue;
        }
        let value = argument.shape.read(value).with_context(|| format!("`{name}`"))?;
        checked.insert(name, value);
    }
    match arguments.iter().find(|each| each.is_enforced && !checked.contains_key(each.name)) {
        Some(missing) => bail!("`{}` is missing. {}", missing.name, missing.description),
        None => Ok(checked),
    }
}

fn unknown(name: &str, arguments: &[Argument]) -> String {
    let names: Vec<_> = arguments.iter().map(|each| each.name).collect();
    let taken = if names.is_empty() { "no arguments".into() } else { names.join(", ") };
    format!("There is no argument `{name}`.{} This tool takes: {taken}.", did_you_mean(name, &names))
}

impl ArgumentType {
    fn schema(self) -> Value {
        match self {
            ArgumentType::Text => json!({"type": "string"}),
            ArgumentType::Switch => json!({"type": "boolean"}),
            ArgumentType::Number(min, max) => json!({"type": "number", "minimum": min, "maximum": max}),
            ArgumentType::Integer(min, max) => json!({"type": "integer", "minimum": min, "maximum": max}),
            ArgumentType::Choice(words) => json!({"type": "string", "enum": words}),
            ArgumentType::Texts => json!({"type": "array", "items": {"type": "string"}}),
            ArgumentType::TextMap => json!({"type": "object", "additionalProperties": {"type": "string"}}),
            ArgumentType::Objects(fields) => {
                json!({"type": "array", "items": {"type": "object", "properties": fields()}})
            }
        }
    }

    fn read(self, value: Value) -> Result<Value> {
        match self {
            ArgumentType::Text => text(value).map(Value::from),
            ArgumentType::Switch => match text(value)?.trim().to_lowercase().as_str() {
                "true" | "1" | "yes" | "on" => Ok(true.into()),
                "false" | "0" | "no" | "off" => Ok(false.into()),
                other => bail!("expected true or false, not {other:?}"),
            },
            ArgumentType::Number(min, max) => number(value, min, max).map(Value::from),
            ArgumentType::Integer(min, max) => {
                let number = number(value, min as f64, max as f64)?;
                ensure!(number.fract() == 0.0, "expected a whole number, not {number}");
                Ok((number as i64).into())
            }
            ArgumentType::Choice(words) => {
                let given = text(value)?;
                let found = words.iter().find(|word| word.eq_ignore_ascii_case(given.trim()));
                found.map(|&word| word.into()).with_context(|| format!("{given:?} is not one of: {}", words.join(", ")))
            }
            ArgumentType::Texts => match unwrapped(value, '[')? {
                Value::Array(items) => items.into_iter().map(text).collect(),
                lone => Ok(json!([text(lone)?])),
            },
            ArgumentType::TextMap => match unwrapped(value, '{')? {
                Value::Object(entries) => entries.into_iter().map(text_entry).collect(),
                other => bail!("expected an object such as {{\"name\": \"value\"}}, not {other}"),
            },
            ArgumentType::Objects(_) => match unwrapped(value, '[')? {
                Value::Array(items) => items.into_iter().map(object).collect(),
                lone => Ok(json!([object(lone)?])),
            },
        }
    }
}

/// The JSON inside a string that opens with `bracket`; any other value as it is.
fn unwrapped(value: Value, bracket: char) -> Result<Value> {
    match value.as_str() {
        Some(inner) if inner.trim_start().starts_with(bracket) => serde_json::from_str(inner).context("not valid JSON"),
        _ => Ok(value),
    }
}

/// Without the fields that a client filled with nothing.
fn object(value: Value) -> Result<Value> {
    let mut value = unwrapped(value, '{')?;
    if let Some(fields) = value.as_object_mut() {
        fields.retain(|_, field| !field.is_null() && *field != "");
    }
    Ok(value)
}

fn text(value: Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        _ => bail!("expected a single value, not {value}"),
    }
}

fn text_entry((key, value): (String, Value)) -> Result<(String, String)> {
    let value = text(value).with_context(|| key.clone())?;
    Ok((key, value))
}

fn number(value: Value, min: f64, max: f64) -> Result<f64> {
    let given = text(value)?;
    let number = given.trim().parse().ok().filter(|number| (min..=max).contains(number));
    number.with_context(|| format!("expected a number from {min} to {max}, not {given:?}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_one(shape: ArgumentType, sent: Value) -> Result<Value> {
        let declared =
            [Argument { name: "amount", shape, description: "How much.".into(), required: true, is_enforced: true }];
        let Value::Object(sent) = sent else { panic!("arguments are an object") };
        read(&declared, sent).map(|checked| checked["amount"].clone())
    }

    #[test]
    fn json_inside_a_string_reads_like_json() {
        for (shape, plain, expected) in [
            (ArgumentType::Switch, json!(false), json!(false)),
            (ArgumentType::Number(-1.0, 1.0), json!(-0.5), json!(-0.5)),
            (ArgumentType::Integer(0, 9), json!(3.0), json!(3)),
            (ArgumentType::Text, json!(808), json!("808")),
            (ArgumentType::Texts, json!(["a", 2]), json!(["a", "2"])),
            (ArgumentType::Objects(Value::default), json!({"a": 1, "b": ""}), json!([{"a": 1}])),
            (ArgumentType::TextMap, json!({"a": 1.5, "b": true}), json!({"a": "1.5", "b": "true"})),
        ] {
            assert_eq!(read_one(shape, json!({"amount": plain})).unwrap(), expected);
            assert_eq!(read_one(shape, json!({"amount": plain.to_string()})).unwrap(), expected);
        }
    }

    #[test]
    fn a_refusal_names_the_argument_and_the_cause() {
        for (shape, sent, expected) in [
            (ArgumentType::Number(0.0, 1.0), json!({"amount": "NaN"}), "`amount`: expected a number from 0 to 1"),
            (ArgumentType::Integer(0, 9), json!({"amount": 1.5}), "whole number"),
            (ArgumentType::Choice(&["play", "stop"]), json!({"amount": "go"}), "one of: play, stop"),
            (ArgumentType::TextMap, json!({"amount": "{\"a\": "}), "not valid JSON"),
            (ArgumentType::TextMap, json!({"amount": {"a": null}}), "a: expected a single value"),
            (ArgumentType::Text, json!({"amount": null}), "`amount` is missing. How much."),
            (ArgumentType::Text, json!({"amout": "1"}), "Did you mean amount?"),
        ] {
            let reason = format!("{:#}", read_one(shape, sent).unwrap_err());
            assert!(reason.contains(expected), "{reason}");
        }
    }
}
