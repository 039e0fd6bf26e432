//! Chorus, phaser and flanger: the effects that sweep.

use egui::{Rect, Ui};
use moondust_engine::Param::*;

use crate::controls::SoundControls;
use crate::layout::Cut;
use crate::pictures::preview::{self, TestSound};
use crate::theme::SPACE;
use crate::widgets::{Choice::*, Panel};

pub fn show(ui: &mut Ui, controls: &mut SoundControls, page: Rect) {
    let [top, middle, bottom] = page.rows([1.0; 3]);
    chorus(Panel::new(ui, controls, top, SPACE));
    phaser(Panel::new(ui, controls, middle, SPACE));
    flanger(Panel::new(ui, controls, bottom, SPACE));
}

fn chorus(panel: Panel) {
    let mut panel = panel.titled("Chorus", Some(ChorusEnabled), &[Segments(ChorusMode, &["Vintage", "Ensemble"])]);
    panel.knobs_beside(&[(ChorusRate, "Rate"), (ChorusDepth, "Depth"), (ChorusMix, "Mix")]);
    preview::show(&panel, ChorusEnabled, TestSound::Sweep);
}

fn phaser(panel: Panel) {
    let switches = [Segments(PhaserStages, &["4 stages", "6 stages"]), Chip(PhaserVintageMode, "Vintage")];
    let mut panel = panel.titled("Phaser", Some(PhaserEnabled), &switches);
    panel.knobs_beside(&[
        (PhaserCentre, "Centre"),
        (PhaserRate, "Rate"),
        (PhaserDepth, "Depth"),
        (PhaserFeedback, "Feedback"),
        (PhaserStereoOffset, "Width"),
        (PhaserMix, "Mix"),
    ]);
    preview::show(&panel, PhaserEnabled, TestSound::Sweep);
}

fn flanger(panel: Panel) {
    let mut panel = panel.titled("Flanger", Some(FlangerEnabled), &[]);
    panel.knobs_beside(&[
        (FlangerRate, "Rate"),
        (FlangerDepth, "Depth"),
        (FlangerFeedback, "Feedback"),
        (FlangerWidth, "Width"),
        (FlangerMix, "Mix"),
    ]);
    preview::show(&panel, FlangerEnabled, TestSound::Sweep);
}
