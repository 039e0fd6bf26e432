//! The envelopes. Time is squeezed as on the knobs, so that 10 ms and 10 s can both be seen and dragged.

use egui::vec2;
use moondust_engine::{Param, Param::*, Patch, curves, menus};

use super::handle::DragHandle;
use crate::canvas::Canvas;
use crate::widgets::Panel;

/// Of the picture's width: a stage at its shortest, and what the knobs of all stages add together.
const SHORTEST: f32 = 0.015;
const STRETCH: f32 = 0.9;
/// A fast attack is drawn this much narrower.
const FAST_SHARE: f32 = 0.3;
const CURVE_POINTS: u8 = 24;

struct EnvelopeShape {
    name: &'static str,
    delay: Option<Param>,
    times: [Param; 3],
    is_fast: bool,
    curve: Param,
    level: f32,
    /// The parameter that sets the level, if one does.
    sustain: Option<Param>,
    is_inverted: bool,
}

impl EnvelopeShape {
    fn new(name: &'static str, patch: &Patch, [attack, decay, sustain, release, curve]: [Param; 5]) -> Self {
        let (times, level) = ([attack, decay, release], sustain.to_knob(patch[sustain]));
        Self { name, delay: None, times, is_fast: false, curve, level, sustain: Some(sustain), is_inverted: false }
    }

    fn show(self, panel: &mut Panel) {
        let canvas = Canvas::in_panel(panel, vec2(9.0, 9.0), panel.controls.is_active(self.times[0]));
        let patch = &panel.controls.patch;
        let stretch = STRETCH / if self.delay.is_some() { 4.0 } else { 3.0 };
        let stretches = [if self.is_fast { FAST_SHARE * stretch } else { stretch }, stretch, stretch];
        let [attack, decay, release] =
            [0, 1, 2].map(|stage| SHORTEST + stretches[stage] * self.times[stage].to_knob(patch[self.times[stage]]));
        let start = self.delay.map_or(0.0, |delay| stretch * delay.to_knob(patch[delay]));
        let (peak, key_lifts) = (start + attack, 1.0 - SHORTEST - stretch);
        let at = |x: f32, y: f32| canvas.at(x, if self.is_inverted { 1.0 - y } else { y });
        let fall = |from_x: f32, width: f32, from: f32, to: f32| {
            let progress = (0..=CURVE_POINTS).map(|point| f32::from(point) / f32::from(CURVE_POINTS));
            progress.map(move |progress| {
                at(from_x + width * progress, to + (from - to) * curves::envelope_fall(patch[self.curve], progress))
            })
        };
        let lead_in = (start > 0.0).then(|| at(0.0, 0.0)).into_iter().chain([at(start, 0.0)]);
        let outline =
            lead_in.chain(fall(peak, decay, 1.0, self.level)).chain(fall(key_lifts, release, self.level, 0.0));
        canvas.level_line(0.0);
        canvas.time_line(key_lifts);
        canvas.curve(outline.collect(), 0.0);

        let stages = [
            ("attack", at(peak, 1.0), None),
            ("decay", at(peak + decay, self.level), self.sustain),
            ("release", at(key_lifts + release, 0.0), None),
        ];
        for ((stage, at, up), across) in stages.into_iter().zip(self.times.into_iter().zip(stretches)) {
            let (name, up) =
                (&format!("{} {stage}", self.name), up.map(|param| (param, if self.is_inverted { -1.0 } else { 1.0 })));
            DragHandle { name, at, across: Some(across), up, ..Default::default() }.show(panel, &canvas);
        }
    }
}

pub fn amp(panel: &mut Panel) {
    let patch = &panel.controls.patch;
    let shape = EnvelopeShape::new("Amp", patch, [EnvAttack, EnvDecay, EnvSustain, EnvRelease, EnvCurve]);
    EnvelopeShape { is_fast: patch.is_on(EnvAttackFast), ..shape }.show(panel);
}

/// It is upside down when its amount is negative. As a sweep, it sustains at a level that the cutoff sets.
pub fn filter(panel: &mut Panel) {
    let patch = &panel.controls.patch;
    let params = [FilterEnvAttack, FilterEnvDecay, FilterEnvSustain, FilterEnvRelease, FilterEnvCurve];
    let mut shape = EnvelopeShape::new("Filter", patch, params);
    (shape.is_fast, shape.is_inverted) = (patch.is_on(FilterEnvAttackFast), patch[FilterEnvAmount] < 0.0);
    if patch.menu::<menus::FilterEnvMode>(FilterEnvMode) == menus::FilterEnvMode::Sweep {
        (shape.level, shape.sustain) = (curves::filter_envelope_sustain(patch), None);
    }
    shape.show(panel);
}

pub fn modulation(panel: &mut Panel) {
    let params = [ModEnvAttack, ModEnvDecay, ModEnvSustain, ModEnvRelease, ModEnvCurve];
    EnvelopeShape { delay: Some(ModEnvDelay), ..EnvelopeShape::new("Mod", &panel.controls.patch, params) }.show(panel);
}

pub fn pitch(panel: &mut Panel) {
    let patch = &panel.controls.patch;
    let canvas =
        Canvas::in_panel(panel, vec2(9.0, 9.0), panel.controls.is_active(PitchEnvTime) && patch[PitchEnvTime] > 0.0);
    let (start, lead_in) = (PitchEnvAmount.to_knob(patch[PitchEnvAmount]), 0.08);
    let end = lead_in + (1.0 - lead_in) * PitchEnvTime.to_knob(patch[PitchEnvTime]);
    canvas.level_line(0.5);
    canvas.curve(canvas.sample(|x| 0.5 + (start - 0.5) * (1.0 - x / end).max(0.0).powi(2)), 0.5);
    let up = Some((PitchEnvAmount, 1.0));
    DragHandle { name: "Pitch start", at: canvas.at(0.0, start), up, ..Default::default() }.show(panel, &canvas);
    let across = Some((PitchEnvTime, 1.0 - lead_in));
    DragHandle { name: "Pitch time", at: canvas.at(end, 0.5), across, ..Default::default() }.show(panel, &canvas);
}
