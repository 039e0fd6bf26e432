//! The peak meter, with a clip light that stays on until it is clicked.

use egui::{Rect, Stroke, Ui, lerp, remap_clamp};

use crate::layout::Cut;
use crate::theme;
use crate::widgets::Button;

const FLOOR_DB: f32 = -54.0;
const CEILING_DB: f32 = 6.0;
const FALL_DB_PER_S: f32 = 45.0;

pub struct PeakMeter {
    levels_db: [f32; 2],
    clipped: bool,
}

impl Default for PeakMeter {
    fn default() -> Self {
        Self { levels_db: [FLOOR_DB; 2], clipped: false }
    }
}

impl PeakMeter {
    pub fn update(&mut self, sides: &[Vec<f32>; 2], elapsed_s: f32) {
        for (level_db, samples) in self.levels_db.iter_mut().zip(sides) {
            let peak = moondust_listen::peak(samples);
            self.clipped |= peak > 1.0;
            *level_db = (20.0 * peak.log10()).max(*level_db - FALL_DB_PER_S * elapsed_s).clamp(FLOOR_DB, CEILING_DB);
        }
    }

    pub fn is_moving(&self) -> bool {
        self.levels_db != [FLOOR_DB; 2]
    }

    pub fn show(&mut self, ui: &Ui, mut rect: Rect) {
        let light =
            Button::new("Clip").named("Clip light").switch(self.clipped).tint(theme::ALARM).dimmed(!self.clipped);
        let hint = "Lights when the output passes full scale. Click to clear it.";
        if light.flat().show(ui, rect.cut_right(46.0, 2.0).band(22.0)).on_hover_text(hint).clicked() {
            self.clipped = false;
        }
        let mut bars = rect.band(14.0);
        let x_of = |db: f32| lerp(rect.x_range(), remap_clamp(db, FLOOR_DB..=CEILING_DB, 0.0..=1.0));
        for level_db in self.levels_db {
            let bar = bars.cut_top(6.0, 2.0);
            ui.painter().rect_filled(bar, 2.0, theme::RAISED);
            for (from_db, colour) in [(FLOOR_DB, theme::SILVER), (-6.0, theme::SOURCES), (0.0, theme::ALARM)] {
                if level_db > from_db {
                    ui.painter().rect_filled(bar.with_min_x(x_of(from_db)).with_max_x(x_of(level_db)), 1.0, colour);
                }
            }
        }
        for db in [-36.0, -24.0, -12.0, 0.0] {
            ui.painter().vline(x_of(db), rect.band(14.0).y_range(), Stroke::new(1.0, theme::SKY));
        }
    }
}
