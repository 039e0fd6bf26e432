//! The final EQ and the limiter, and what comes out of them.

use egui::{Align2, Rect, Stroke, Ui};
use moondust_engine::Param::{FinalEqEnabled, LimiterCeiling, LimiterEnabled};
use moondust_engine::groups::{EQ_BANDS, EqBandParams};

use crate::controls::SoundControls;
use crate::layout::Cut;
use crate::monitor::Monitor;
use crate::pictures::preview::{self, TestSound};
use crate::pictures::response;
use crate::theme::{self, FILTERS, SILVER};
use crate::widgets::{Panel, knob, text};

const BAND_TITLES: [&str; 5] = ["1  Low shelf", "2  Peak", "3  Peak", "4  Peak", "5  High shelf"];

pub fn show(ui: &mut Ui, controls: &mut SoundControls, monitor: &Monitor, page: Rect) {
    let [equaliser, monitors] = page.rows([356.0, 196.0]);
    let mut panel = Panel::new(ui, controls, equaliser, FILTERS).titled("Equaliser", Some(FinalEqEnabled), &[]);
    let bands = panel.body.cut_bottom(knob::HEIGHT + 22.0, 6.0);
    for (index, (title, EqBandParams { frequency, gain, q })) in BAND_TITLES.into_iter().zip(EQ_BANDS).enumerate() {
        let mut band = bands.cell(index, EQ_BANDS.len(), 12.0);
        if index > 0 {
            panel.ui.painter().vline(band.left() - 6.0, band.y_range().shrink(3.0), Stroke::new(1.0, theme::EDGE));
        }
        let ink = theme::ink_if(panel.controls.is_active(gain), FILTERS);
        text::line(panel.ui.painter(), band.cut_top(18.0, 4.0), Align2::CENTER_CENTER, title, theme::strong(11.5), ink);
        panel.knobs(band, &[(frequency, "Freq"), (gain, "Gain"), (q, "Q")]);
    }
    response::equaliser(&mut panel, monitor);

    let [limiter, spectrum, scope, stereo] = monitors.columns([180.0, 340.0, 226.0, 170.0]);
    let mut panel = Panel::new(ui, controls, limiter, FILTERS).titled("Limiter", Some(LimiterEnabled), &[]);
    panel.knobs_below(&[(LimiterCeiling, "Ceiling")]);
    preview::show(&panel, LimiterEnabled, TestSound::Pluck);
    monitor.show_spectrum(&Panel::new(ui, controls, spectrum, SILVER).titled("Spectrum", None, &[]));
    monitor.show_scope(&Panel::new(ui, controls, scope, SILVER).titled("Scope", None, &[]));
    monitor.show_stereo(&Panel::new(ui, controls, stereo, SILVER).titled("Stereo", None, &[]));
}
