//! What an effect does to a plain test sound. The engine itself renders it, so the picture cannot disagree with it.

use std::sync::Arc;

use egui::{Align2, Stroke, vec2};
use moondust_engine::menus::{Menu, Waveform};
use moondust_engine::{Engine, Event, Param, Param::*, Patch, Transport};

use crate::canvas::Canvas;
use crate::theme;
use crate::widgets::Panel;

/// Points across a picture.
const COLUMNS: usize = 240;
const TAIL_FLOOR_DB: f32 = -54.0;

#[derive(Clone, Copy, PartialEq)]
pub enum TestSound {
    /// The level after a blip, over this many seconds: left above the line, right below.
    Tail(f32),
    /// The level of a steady tone.
    Sweep,
    /// The level of a plucked note, over its dry level.
    Pluck,
    /// The drum hit's waveform.
    Hit,
    /// Two cycles of a sine, over the dry sine.
    Cycles,
}

/// Left and right, or wet and dry, from -1 to 1.
type PreviewTraces = [Vec<f32>; 2];

#[derive(Clone, PartialEq)]
struct PreviewKey {
    patch: Patch,
    sound: TestSound,
    tempo_bpm: f64,
}

/// Draws the stage that `switch` turns on, as if it were on.
pub fn show(panel: &Panel, switch: Param, sound: TestSound) {
    let mut patch = sound.source();
    for param in switch.section().params() {
        patch.set(param, panel.controls.patch[param]);
    }
    let wanted = PreviewKey {
        patch: patch.with(switch, 1.0).with(AnalogDrift, 0.0),
        sound,
        tempo_bpm: panel.controls.status.tempo_bpm,
    };
    let id = panel.ui.make_persistent_id(("preview", switch));
    let cached = panel.ui.ctx().data(|data| data.get_temp::<Arc<(PreviewKey, PreviewTraces)>>(id));
    let rendered =
        cached.filter(|cached| cached.0 == wanted).unwrap_or_else(|| Arc::new((wanted.clone(), wanted.traces())));
    panel.ui.ctx().data_mut(|data| data.insert_temp(id, rendered.clone()));

    let canvas = Canvas::in_panel(panel, vec2(7.0, 7.0), panel.controls.patch.is_on(switch));
    canvas.level_line(0.5);
    let points = |trace: &[f32], sign: f32| -> Vec<_> {
        let last = (trace.len() - 1) as f32;
        trace.iter().enumerate().map(|(i, value)| canvas.at(i as f32 / last, 0.5 + 0.5 * sign * value)).collect()
    };
    let [first, second] = &rendered.1;
    let outline = |trace: &[f32], sign: f32| {
        canvas.shade(&points(trace, sign), 0.5, canvas.tint.gamma_multiply(0.45));
        canvas.trace(&points(trace, sign), Stroke::new(1.0, canvas.tint));
    };
    let dry = Stroke::new(1.0, theme::HOVERED);
    match sound {
        TestSound::Cycles => {
            canvas.trace(&points(second, 1.0), dry);
            canvas.curve(points(first, 1.0), 0.5);
        }
        TestSound::Pluck => {
            for sign in [1.0, -1.0] {
                canvas.trace(&points(second, sign), dry);
                outline(first, sign);
            }
        }
        TestSound::Hit => canvas.trace(&points(first, 1.0), Stroke::new(1.2, canvas.tint)),
        TestSound::Tail(_) | TestSound::Sweep => {
            outline(first, 1.0);
            outline(second, -1.0);
        }
    }
    if let TestSound::Tail(seconds) = sound {
        canvas.caption(Align2::RIGHT_BOTTOM, &format!("{seconds} s"));
    }
}

impl TestSound {
    fn source(self) -> Patch {
        let sine = [
            (Osc1Waveform, Waveform::Sine.value()),
            (Osc1Level, 1.0),
            (Osc2Level, 0.0),
            (EnvSustain, 1.0),
            (MasterVolume, 1.0),
        ];
        let shape: &[(Param, f32)] = match self {
            Self::Tail(_) => {
                &[(Osc1Waveform, Waveform::Saw.value()), (Osc1Level, 0.6), (EnvDecay, 0.03), (EnvSustain, 0.0)]
            }
            Self::Pluck => &[(EnvDecay, 0.25), (EnvSustain, 0.2)],
            Self::Hit => &[(Osc1Level, 0.0)],
            Self::Sweep => &[(Osc1Level, 0.55)],
            Self::Cycles => &[],
        };
        sine.iter().chain(shape).fold(Patch::default(), |patch, &(param, value)| patch.with(param, value))
    }

    /// The rate, the seconds and the key. Long ones run at a low rate, so that each costs a few milliseconds.
    fn setup(self) -> (f32, f32, u8) {
        match self {
            Self::Tail(seconds) => (12_000.0, seconds, 60),
            Self::Sweep => (12_000.0, 2.0, 72),
            Self::Pluck => (24_000.0, 0.5, 84),
            Self::Hit => (32_000.0, 0.4, 60),
            Self::Cycles => (48_000.0, 8.0 / 110.0, 45),
        }
    }
}

impl PreviewKey {
    fn traces(&self) -> PreviewTraces {
        let [left, right] = self.render(&self.patch);
        let dry_left = || self.render(&self.sound.source()).into_iter().next().unwrap_or_default();
        match self.sound {
            TestSound::Tail(_) => [left, right].map(|side| {
                peaks(&side).map(|peak| (1.0 - 20.0 * peak.log10() / TAIL_FLOOR_DB).clamp(0.0, 1.0)).collect()
            }),
            TestSound::Sweep => fitted([left, right].map(|side| peaks(&side).collect())),
            TestSound::Pluck => fitted([left, dry_left()].map(|side| peaks(&side).collect())),
            TestSound::Hit => fitted([extremes(&left, 3 * COLUMNS).collect(), Vec::new()]),
            // The last quarter, when the attack is over.
            TestSound::Cycles => {
                fitted([left, dry_left()].map(|side| side[side.len() * 3 / 4..].iter().step_by(2).copied().collect()))
            }
        }
    }

    fn render(&self, patch: &Patch) -> PreviewTraces {
        let (rate_hz, seconds, key) = self.sound.setup();
        let mut engine = Engine::offline(rate_hz, patch);
        engine.set_transport(Transport { tempo_bpm: self.tempo_bpm, ..Transport::default() });
        engine.handle(Event::NoteOn { channel: 0, key, velocity: 1.0 });
        let [mut left, mut right] = [(); 2].map(|()| vec![0.0; (rate_hz * seconds) as usize]);
        engine.render(&mut left, &mut right);
        [left, right]
    }
}

/// The sample furthest from zero in each column.
fn extremes(samples: &[f32], columns: usize) -> impl Iterator<Item = f32> {
    let extreme = |chunk: &[f32]| chunk.iter().copied().max_by(|a, b| a.abs().total_cmp(&b.abs()));
    samples.chunks(samples.len().div_ceil(columns)).filter_map(extreme)
}

fn peaks(samples: &[f32]) -> impl Iterator<Item = f32> {
    extremes(samples, COLUMNS).map(f32::abs)
}

/// Shrinks both traces alike if either would leave the picture.
fn fitted(mut traces: PreviewTraces) -> PreviewTraces {
    let peak = traces.iter().flatten().fold(0.75, |peak: f32, value| peak.max(value.abs()));
    traces.iter_mut().flatten().for_each(|value| *value /= peak);
    traces
}
