//! The time that the editor takes to lay out a frame of each page and turn it into triangles, while a chord sounds.
//!
//! `cargo bench -p moondust --bench editor -- [FRAMES] [SOUND]`
//!
//! The window is 1200 by 740 at 150 %. What the graphics card then does with the triangles is not counted.

mod live;

use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use eframe::egui::{Context, Pos2, RawInput, Rect, vec2};
use live::{RATE_HZ, judge, percentile};
use moondust_editor::Editor;
use moondust_engine::Event;
use moondust_instance::Instance;
use moondust_test_rig::json;

const PAGES: [&str; 10] =
    ["keys", "voice", "motion", "routes", "space", "swirl", "colour", "output", "presets", "settings"];
const FRAMES_PER_S: u32 = 60;
/// Fonts and pictures are made in the first frames.
const UNTIMED_FRAMES: u32 = 30;
const MOST_MS: f64 = 4.0;

fn main() -> ExitCode {
    let frames = live::argument_or(200);
    let home = live::home();
    let (instance, _running) = live::plugin(&home);
    live::exit_code(&PAGES.map(|page| {
        let times = frame_times(&instance, page, frames);
        let ms = |percent: f64| percentile(&times, percent).as_secs_f64() * 1e3;
        judge(&format!("{page}: p99 {:.2}, median", ms(99.0)), ms(50.0), MOST_MS, "ms")
    }))
}

fn frame_times(instance: &Instance, page: &str, frames: u32) -> Vec<Duration> {
    instance.set_editor_settings(json!({"page": page}).to_string());
    let (context, mut editor) = (Context::default(), Editor::new(instance.clone()));
    let mut audio = instance.audio_side(RATE_HZ);
    let [mut left, mut right] = [[0.0; RATE_HZ as usize / FRAMES_PER_S as usize]; 2];
    let chord = [48, 55, 60, 64].map(|key| (0, Event::NoteOn { channel: 0, key, velocity: 0.8 }));
    audio.process(&mut left, &mut right, chord);
    let frame = |number: u32| {
        audio.process(&mut left, &mut right, []);
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(1200.0, 740.0))),
            time: Some(f64::from(number) / f64::from(FRAMES_PER_S)),
            ..RawInput::default()
        };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(1.5);
        let began = Instant::now();
        let mut output = context.run_ui(input, |ui| editor.ui(ui));
        output.textures_delta.clear();
        black_box(context.tessellate(output.shapes, output.pixels_per_point));
        began.elapsed()
    };
    let mut times: Vec<Duration> = (0..UNTIMED_FRAMES + frames).map(frame).collect();
    times.split_off(UNTIMED_FRAMES as usize)
}
