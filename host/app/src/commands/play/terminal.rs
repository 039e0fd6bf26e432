//! What the app prints when it has no window: a line, or a JSON object, for each thing that happens.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use moondust_editor::Devices;
use moondust_engine::Patch;
use moondust_instance::{Action, Author, Instance, Step};
use serde_json::{Value, json};

use crate::commands::terminal::print_line;
use crate::devices::{self, DeviceSettings};

const LOOK_EVERY: Duration = Duration::from_millis(200);
const CHANGES_SHOWN: usize = 4;
const STEPS_PER_LOOK: usize = 50;

pub fn list_devices(settings: &DeviceSettings, json: bool) {
    let (outputs, inputs) = (devices::output_names(), devices::midi_input_names());
    let listed = |names: &[String], remark: &dyn Fn(&String) -> &'static str| match names {
        [] => "\n  none".to_owned(),
        _ => names.iter().map(|name| format!("\n  {name}{}", remark(name))).collect(),
    };
    let text = format!(
        "Audio outputs:{}\nMIDI inputs:{}",
        listed(&outputs, &|name| if settings.output.as_ref() == Some(name) { " (chosen)" } else { "" }),
        listed(&inputs, &|name| if settings.ignored_midi_inputs.contains(name) { " (ignored)" } else { "" }),
    );
    let data = json!({
        "outputs": outputs,
        "chosen_output": settings.output,
        "midi_inputs": inputs,
        "ignored_midi_inputs": settings.ignored_midi_inputs,
    });
    print(&PrintedLine { text, data }, json);
}

pub fn report_until(quit: &AtomicBool, instance: &Instance, devices: &dyn Devices, json: bool) {
    let status = instance.status();
    let text = format!("Playing \"{}\" as instance {}. Ctrl-C quits.", status.preset.name, status.id);
    print(
        &PrintedLine { text, data: json!({ "event": "started", "instance": status.id, "preset": status.preset.name }) },
        json,
    );
    let (mut shown, mut point) = (Vec::new(), status.point);
    while !quit.load(Ordering::Relaxed) {
        let lines = conditions(instance, devices);
        lines.iter().filter(|line| !shown.contains(*line)).for_each(|line| print(line, json));
        shown = lines;
        for step in instance.steps(STEPS_PER_LOOK) {
            if step.id > point && step.author != Author::Controller {
                point = step.id;
                print(&describe(&step, &instance.patch()), json);
            }
        }
        std::thread::sleep(LOOK_EVERY);
    }
}

#[derive(PartialEq)]
struct PrintedLine {
    text: String,
    data: Value,
}

fn print(line: &PrintedLine, json: bool) {
    if json { print_line!("{}", line.data) } else { print_line!("{}", line.text) }
}

/// What holds now. Each line is printed when it first does.
fn conditions(instance: &Instance, devices: &dyn Devices) -> Vec<PrintedLine> {
    instance.check_settings();
    let (devices, status) = (devices.status(), instance.status());
    let audio = match devices.audio {
        Ok(output) => {
            PrintedLine { text: format!("Audio: {output}"), data: json!({ "event": "audio", "output": output }) }
        }
        Err(cause) => PrintedLine {
            text: format!("Audio: {cause}. Running on a silent clock until one appears."),
            data: json!({ "event": "audio", "output": null, "cause": cause }),
        },
    };
    let inputs: Vec<_> = devices.midi_inputs.into_iter().filter(|(_, heard)| *heard).map(|(name, _)| name).collect();
    let listed = if inputs.is_empty() { "no keyboard yet; plug one in at any time".into() } else { inputs.join(", ") };
    let midi = PrintedLine { text: format!("MIDI: {listed}"), data: json!({ "event": "midi", "inputs": inputs }) };
    let warning =
        |text| PrintedLine { text: format!("Warning: {text}"), data: json!({ "event": "warning", "text": text }) };
    [audio, midi].into_iter().chain(status.preset.warnings.into_iter().chain(status.problems).map(warning)).collect()
}

fn describe(step: &Step, patch: &Patch) -> PrintedLine {
    let values = step.changes.iter().map(|change| (change.param.id(), patch.show_value(change.param, change.after)));
    let mut shown: Vec<_> = values.clone().take(CHANGES_SHOWN).map(|(id, value)| format!("{id} {value}")).collect();
    if step.changes.len() > CHANGES_SHOWN {
        shown.push(format!("and {} more", step.changes.len() - CHANGES_SHOWN));
    }
    let verb = match step.action {
        Action::Edit | Action::Compare => "Changed",
        Action::Load => "Loaded",
        Action::Undo => "Undone",
        Action::Redo => "Redone",
    };
    let note = if step.note.is_empty() { String::new() } else { format!(" ({})", step.note) };
    let (by, values): (_, Value) = (step.author.to_string(), values.collect());
    PrintedLine {
        text: format!("{verb} by {by}{note}: {}", shown.join(", ")),
        data: json!({ "event": "step", "action": step.action, "by": by, "note": step.note, "values": values }),
    }
}
