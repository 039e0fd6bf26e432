//! The live pictures of the output. They read the instance's tap, and stop when it has fallen silent.

mod meter;
mod scope;
mod spectrum;

use std::time::Duration;

use egui::{Rect, Ui, vec2};
use moondust_instance::Instance;

use crate::canvas::Canvas;
use crate::theme;
use crate::widgets::Panel;
use meter::PeakMeter;
use spectrum::LiveSpectrum;

const FRAME: Duration = Duration::from_millis(33);
/// Long enough for the spectrum to tell low notes apart.
const WINDOW_S: f32 = 0.085;
/// The meter looks back at most this far for a peak that it missed.
const LONGEST_GAP_S: f32 = 3.0;

#[derive(Default)]
pub struct Monitor {
    /// The latest window, oldest first. Empty in silence.
    sides: [Vec<f32>; 2],
    rate_hz: f32,
    /// The tap's position and the time at the last look.
    looked: Option<(u64, f64)>,
    meter: PeakMeter,
    spectrum: LiveSpectrum,
}

impl Monitor {
    pub fn update(&mut self, ui: &Ui, instance: &Instance) {
        let Some(tap) = instance.tap() else { return };
        let (position, now_s) = (tap.position(), ui.input(|input| input.time));
        let (last_position, last_s) = self.looked.replace((position, now_s)).unwrap_or((position, now_s));
        let elapsed_s = (now_s - last_s) as f32;
        self.rate_hz = tap.rate_hz();

        let window = ((self.rate_hz * WINDOW_S) as usize).next_power_of_two();
        let is_silent = position == last_position && tap.is_silent(window);
        let unseen = (self.rate_hz * elapsed_s.min(LONGEST_GAP_S)) as usize;
        let length = if is_silent {
            0
        } else {
            window.max(position.saturating_sub(last_position).min(unseen as u64 * 2) as usize)
        };
        let [left, right] = &mut self.sides;
        left.resize(length, 0.0);
        right.resize(length, 0.0);
        tap.latest(left, right);
        self.meter.update(&self.sides, elapsed_s);
        self.sides.iter_mut().for_each(|side| _ = side.drain(..length.saturating_sub(window)));
        self.spectrum.update(&self.mono(), self.rate_hz, elapsed_s);

        if !is_silent || self.meter.is_moving() || self.spectrum.is_moving() {
            ui.request_repaint_after(FRAME);
        }
    }

    pub fn show_meter(&mut self, ui: &Ui, rect: Rect) {
        self.meter.show(ui, rect);
    }

    /// Faintly, to lie behind a curve.
    pub fn paint_spectrum(&self, canvas: &Canvas) {
        if self.spectrum.is_moving() {
            canvas.shade(
                &self.spectrum.outline(canvas),
                0.0,
                theme::SPACE.lerp_to_gamma(theme::SILVER, 0.5).gamma_multiply(0.36),
            );
        }
    }

    pub fn show_spectrum(&self, panel: &Panel) {
        let mut canvas = Canvas::in_panel(panel, vec2(0.0, 0.0), true);
        canvas.frequency_grid();
        // Above the grid's labels.
        canvas.plot.max.y -= 18.0;
        if self.spectrum.is_moving() {
            canvas.curve(self.spectrum.outline(&canvas), 0.0);
        }
    }

    pub fn show_scope(&self, panel: &Panel) {
        scope::waveform(&Canvas::in_panel(panel, vec2(0.0, 10.0), !self.sides[0].is_empty()), &self.mono());
    }

    pub fn show_stereo(&self, panel: &Panel) {
        scope::stereo(&Canvas::in_panel(panel, vec2(8.0, 8.0), true), &self.sides);
    }

    fn mono(&self) -> Vec<f32> {
        let [left, right] = &self.sides;
        left.iter().zip(right).map(|(left, right)| (left + right) / 2.0).collect()
    }
}
