//! Reading, stepping and typing a parameter's value as a knob does.

use moondust_engine::{Kind, Param, Parsed, Patch, Unit, ValueError};

/// The value as it fits under a knob, to three figures: "1.41 Hz" for "1.414 Hz".
pub fn short(patch: &Patch, param: Param, value: f32) -> String {
    let shown = patch.show_brief(param, value);
    let (digits, unit) = split_unit(&shown);
    match digits.parse::<f32>() {
        Ok(number) if digits.contains('.') && !unit.starts_with('/') => {
            let scale = 10f32.powi(2 - number.abs().log10().clamp(0.0, 2.0) as i32);
            format!("{}{unit}", (number * scale).round() / scale + 0.0)
        }
        _ => shown,
    }
}

fn split_unit(reading: &str) -> (&str, &str) {
    reading.split_at(reading.find(|c: char| !c.is_ascii_digit() && !"-.".contains(c)).unwrap_or(reading.len()))
}

/// Moves by `turn` of the knob's travel, or further if that is what it takes for the reading to change.
/// Semitones and counts move by one.
pub fn nudged(patch: &Patch, param: Param, turn: f32) -> f32 {
    let (value, (min, max)) = (patch[param], param.range());
    if !matches!(param.kind(), Kind::Number { step, .. } if step < 1.0 || max - min > 100.0) {
        return param.snap(value + turn.signum());
    }
    let reading = short(patch, param, value);
    let mut position = param.to_knob(value);
    loop {
        position += turn;
        let moved = param.snap(param.from_knob(position.clamp(0.0, 1.0)));
        if !(0.0..=1.0).contains(&position) || short(patch, param, moved) != reading {
            return moved;
        }
    }
}

/// A bare number means the unit on display if that is in range, so "300" over "250 ms" is 300 ms, and "2" is 2 s.
pub fn typed(patch: &Patch, param: Param, text: &str) -> Result<Parsed, ValueError> {
    let reading = short(patch, param, patch[param]);
    let unit = match param.unit() {
        Unit::Gain => "dB",
        Unit::Pan => "%",
        _ => split_unit(&reading).1,
    };
    let is_bare = text.trim().replace(',', ".").parse::<f32>().is_ok();
    if is_bare
        && !unit.starts_with('/')
        && let Ok(parsed) = patch.parse(param, &format!("{text} {unit}"))
        && (!parsed.clamped || patch.parse(param, text).is_ok_and(|bare| bare.clamped))
    {
        return Ok(parsed);
    }
    patch.parse(param, text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_number_takes_the_unit_on_display_when_that_fits() {
        let patch = Patch::default();
        for (param, text, expected) in [
            (Param::EnvDecay, "300", 0.3),
            (Param::EnvDecay, "2", 2.0),
            (Param::EnvDecay, "1.5 s", 1.5),
            (Param::FilterCutoff, "2", 2000.0),
            (Param::FilterCutoff, "800", 800.0),
            (Param::FilterCutoff, "*0.5", 4000.0),
            (Param::FilterResonance, "45", 0.45),
            (Param::Osc1Level, "-6", 0.5),
            (Param::Osc1Pan, "-30", -0.3),
        ] {
            let value = typed(&patch, param, text).unwrap().value;
            assert!((value - expected).abs() < 1e-3, "{text} for {} gave {value}", param.id());
        }
    }

    #[test]
    fn every_reading_can_be_typed_back() {
        for param in Param::ALL.into_iter().filter(|param| matches!(param.kind(), Kind::Number { .. })) {
            for position in [0.0, 0.3, 0.5, 0.8, 1.0] {
                let patch = Patch::default().with(param, param.from_knob(position));
                let reading = short(&patch, param, patch[param]);
                let value = typed(&patch, param, &reading).unwrap_or_else(|error| panic!("{reading}: {error}")).value;
                assert_eq!(short(&patch, param, value), reading, "{}", param.id());
            }
        }
    }

    #[test]
    fn the_finest_nudge_moves_every_knob_both_ways() {
        for param in Param::ALL.into_iter().filter(|param| matches!(param.kind(), Kind::Number { .. })) {
            let patch = Patch::default().with(param, param.from_knob(0.5));
            assert!(nudged(&patch, param, 0.002) > patch[param], "{}", param.id());
            assert!(nudged(&patch, param, -0.002) < patch[param], "{}", param.id());
        }
    }
}
