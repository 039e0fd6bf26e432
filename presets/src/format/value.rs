//! One `value` attribute, as Space Dust writes it or as a person types it.

use moondust_engine::{Kind, Param, Patch};

pub(super) enum ParsedValue {
    Playable(f32),
    /// The file's value is beyond the engine, which plays this instead.
    StandIn(f32),
}

pub(super) fn read(param: Param, text: &str) -> ParsedValue {
    let text = text.trim();
    let Some(number) = number(param, text) else {
        // A label or a value with its unit, such as "Saw" or "1.2 kHz".
        return match Patch::default().parse(param, text) {
            Ok(parsed) if parsed.clamped => ParsedValue::StandIn(parsed.value),
            Ok(parsed) => ParsedValue::Playable(parsed.value),
            Err(_) => ParsedValue::StandIn(param.default_value()),
        };
    };
    match param.kind() {
        _ if fits(param, number) => ParsedValue::Playable(number),
        Kind::Switch => ParsedValue::Playable(number),
        Kind::Number { .. } => ParsedValue::StandIn(number),
        // Clamping would pick whatever happens to be last: a high-pass for a notch.
        Kind::Choice(_) => ParsedValue::StandIn(param.default_value()),
    }
}

pub(super) fn number(param: Param, text: &str) -> Option<f32> {
    let plain = |text: &str| text.parse::<f32>().ok().filter(|number| number.is_finite());
    plain(text).or_else(|| {
        let text = text.replace('−', "-");
        let decimal_comma = plain(&text.replace(',', "."))?;
        // "8,000" is 8 for an attack time, but a cutoff of 8 Hz does not exist.
        let grouped = text.split_once(',').filter(|(_, digits)| digits.len() == 3).map(|_| decimal_comma * 1000.0);
        Some(grouped.filter(|&grouped| !fits(param, decimal_comma) && fits(param, grouped)).unwrap_or(decimal_comma))
    })
}

/// Within half a step of the range, as files carry single-precision noise.
fn fits(param: Param, number: f32) -> bool {
    let (min, max) = param.range();
    let step = if let Kind::Number { step, .. } = param.kind() { step } else { 1.0 };
    number > min - step / 2.0 && number < max + step / 2.0
}
