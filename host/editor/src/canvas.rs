//! The dark well that a picture is drawn in. Its coordinates run from 0 to 1, from the bottom left.

use egui::{Align2, Color32, Mesh, Painter, Pos2, Rect, Stroke, Ui, Vec2, lerp, pos2, vec2};

use crate::theme;
use crate::widgets::Panel;

const LOWEST_HZ: f32 = 20.0;
const SPAN_RATIO: f32 = 1000.0;

pub fn hz_at(x: f32) -> f32 {
    LOWEST_HZ * SPAN_RATIO.powf(x)
}

pub fn x_of_hz(hz: f32) -> f32 {
    (hz / LOWEST_HZ).log(SPAN_RATIO)
}

pub struct Canvas {
    pub painter: Painter,
    /// Where the unit square lies.
    pub plot: Rect,
    pub tint: Color32,
    pub well: Rect,
}

impl Canvas {
    pub fn new(ui: &Ui, well: Rect, margin: Vec2, tint: Color32) -> Self {
        ui.painter().rect_filled(well, theme::CONTROL_RADIUS + 1.0, theme::WELL);
        Self { painter: ui.painter_at(well), plot: well.shrink2(margin), tint, well }
    }

    /// Takes what is left of a panel. The picture is grey unless `active`.
    pub fn in_panel(panel: &Panel, margin: Vec2, active: bool) -> Self {
        Self::new(panel.ui, panel.body, margin, theme::tint_if(active, panel.tint))
    }

    pub fn at(&self, x: f32, y: f32) -> Pos2 {
        pos2(lerp(self.plot.x_range(), x), lerp(self.plot.bottom()..=self.plot.top(), y))
    }

    /// A function of x, sampled about once a point.
    pub fn sample(&self, y: impl Fn(f32) -> f32) -> Vec<Pos2> {
        let steps = self.plot.width().max(1.0) as usize;
        (0..=steps).map(|step| step as f32 / steps as f32).map(|x| self.at(x, y(x).clamp(-0.2, 1.2))).collect()
    }

    /// A bright line, with a glow that fades towards the baseline.
    pub fn curve(&self, points: Vec<Pos2>, baseline: f32) {
        self.shade(&points, baseline, self.tint.gamma_multiply(0.3));
        self.trace(&points, Stroke::new(1.6, self.tint));
    }

    pub fn trace(&self, points: &[Pos2], stroke: Stroke) {
        // Broken at sharp corners, where a join would grow a spike.
        let mut start = 0;
        for (index, trio) in points.windows(3).enumerate() {
            if (trio[1] - trio[0]).normalized().dot((trio[2] - trio[1]).normalized()) < 0.3 {
                self.painter.line(points[start..=index + 1].to_vec(), stroke);
                start = index + 1;
            }
        }
        self.painter.line(points[start..].to_vec(), stroke);
    }

    pub fn shade(&self, points: &[Pos2], baseline: f32, colour: Color32) {
        let floor = self.at(0.0, baseline).y;
        let reach = self.plot.height() * baseline.max(1.0 - baseline);
        let mut mesh = Mesh::default();
        for (index, &point) in (0..).zip(points) {
            let height = ((point.y - floor).abs() / reach).min(1.0);
            mesh.colored_vertex(point, colour.gamma_multiply(lerp(0.25..=1.0, height)));
            mesh.colored_vertex(pos2(point.x, floor), colour.gamma_multiply(0.25));
            if index > 0 {
                mesh.add_triangle(2 * index - 2, 2 * index - 1, 2 * index);
                mesh.add_triangle(2 * index - 1, 2 * index, 2 * index + 1);
            }
        }
        self.painter.add(mesh);
    }

    pub fn level_line(&self, y: f32) {
        self.painter.hline(self.well.x_range(), self.at(0.0, y).y, Stroke::new(1.0, theme::GRID));
    }

    pub fn time_line(&self, x: f32) {
        self.painter.vline(self.at(x, 0.0).x, self.well.y_range(), Stroke::new(1.0, theme::GRID));
    }

    /// Decades, with the steps between them and labels where there is room.
    pub fn frequency_grid(&self) {
        let roomy = self.plot.width() > 200.0;
        for (decade, label) in [(10.0, ""), (100.0, "100"), (1000.0, "1k"), (10_000.0, "10k")] {
            let steps: &[f32] = if roomy { &[1.0, 2.0, 5.0] } else { &[1.0] };
            for x in steps.iter().map(|step| x_of_hz(decade * step)).filter(|x| (0.01..0.99).contains(x)) {
                self.time_line(x);
            }
            if roomy {
                let foot = pos2(self.at(x_of_hz(decade), 0.0).x + 4.0, self.well.bottom() - 3.0);
                self.painter.text(foot, Align2::LEFT_BOTTOM, label, theme::tiny(), theme::FAINT_INK);
            }
        }
    }

    pub fn caption(&self, corner: Align2, text: &str) {
        let anchor = corner.pos_in_rect(&self.well.shrink2(vec2(6.0, 4.0)));
        self.painter.text(anchor, corner, text, theme::tiny(), theme::FAINT_INK);
    }
}
