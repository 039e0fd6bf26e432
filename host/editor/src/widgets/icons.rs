//! Small line drawings, sharp at any scale.

use std::f32::consts::{PI, TAU};

use egui::emath::Rot2;
use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

const MOON_TILT_RAD: f32 = 0.38;

#[derive(Clone, Copy, PartialEq)]
pub enum Icon {
    Previous,
    Next,
    Down,
    Undo,
    Redo,
    Power,
    Close,
    Star,
    Sine,
    Triangle,
    SawUp,
    SawDown,
    Square,
    Steps,
}

impl Icon {
    /// The drawing of the waveform with this menu label.
    pub fn of_waveform(label: &str) -> Self {
        match label {
            "Sine" => Self::Sine,
            "Triangle" => Self::Triangle,
            "Saw" | "Saw Up" => Self::SawUp,
            "Saw Down" => Self::SawDown,
            "Square" => Self::Square,
            _ => Self::Steps,
        }
    }

    pub fn paint(self, painter: &Painter, centre: Pos2, ink: Color32) {
        let stroke = Stroke::new(1.4, ink);
        let mirror = if matches!(self, Self::Next | Self::Redo | Self::SawDown) { -1.0 } else { 1.0 };
        let path = |points: &[(f32, f32)]| {
            // Segment by segment, as sharp joins would grow spikes.
            for pair in points.windows(2) {
                painter.line_segment([pair[0], pair[1]].map(|(x, y)| centre + vec2(x * mirror, y)), stroke);
            }
        };
        match self {
            Self::Previous | Self::Next => path(&[(2.0, -4.5), (-2.5, 0.0), (2.0, 4.5)]),
            Self::Down => path(&[(-3.5, -1.5), (0.0, 2.0), (3.5, -1.5)]),
            Self::Undo | Self::Redo => {
                path(&[(-2.5, -6.0), (-6.0, -2.5), (-2.5, 1.0)]);
                let bend = arc(centre + vec2(2.0 * mirror, 1.5), 4.0, 0.0, PI * mirror);
                let ends = [vec2(-6.0 * mirror, -2.5), vec2(-2.0 * mirror, 5.5)].map(|end| vec![centre + end]);
                painter.line([&ends[0][..], &bend, &ends[1]].concat(), stroke);
            }
            Self::Power => {
                painter.line(arc(centre + vec2(0.0, 0.4), 4.4, 0.75, TAU - 0.75), stroke);
                path(&[(0.0, -5.2), (0.0, 0.0)]);
            }
            Self::Close => {
                path(&[(-3.5, -3.5), (3.5, 3.5)]);
                path(&[(3.5, -3.5), (-3.5, 3.5)]);
            }
            Self::Star => {
                let corner =
                    |index: u8| on_circle(centre, [5.8, 2.6][usize::from(index % 2)], f32::from(index) * TAU / 10.0);
                painter.add(Shape::closed_line((0..10).map(corner).collect(), Stroke::new(1.1, ink)));
            }
            Self::Sine => {
                let point = |i| centre + vec2(i as f32 * 0.7 - 7.0, -4.0 * (i as f32 / 20.0 * TAU).sin());
                painter.line((0..=20).map(point).collect(), stroke);
            }
            Self::Triangle => path(&[(-7.0, 0.0), (-3.5, -4.0), (3.5, 4.0), (7.0, 0.0)]),
            Self::SawUp | Self::SawDown => path(&[(-6.0, 4.0), (5.0, -4.0), (5.0, 4.0)]),
            Self::Square => path(&[(-6.0, 4.0), (-6.0, -4.0), (0.0, -4.0), (0.0, 4.0), (6.0, 4.0), (6.0, -4.0)]),
            Self::Steps => path(&[(-7.0, 1.0), (-3.0, 1.0), (-3.0, -4.0), (2.0, -4.0), (2.0, 4.0), (7.0, 4.0)]),
        }
    }
}

/// The angle of a knob at a position from 0 to 1, clockwise from twelve o'clock.
pub fn knob_angle(position: f32) -> f32 {
    (2.0 * position - 1.0) * 0.76 * PI
}

/// The point at an angle clockwise from twelve o'clock.
pub fn on_circle(centre: Pos2, radius: f32, angle_rad: f32) -> Pos2 {
    centre + radius * Vec2::angled(angle_rad - PI / 2.0)
}

pub fn arc(centre: Pos2, radius: f32, from_rad: f32, to_rad: f32) -> Vec<Pos2> {
    let pieces = ((to_rad - from_rad).abs() * 8.0).ceil().max(1.0);
    (0..=pieces as usize).map(|i| on_circle(centre, radius, egui::lerp(from_rad..=to_rad, i as f32 / pieces))).collect()
}

/// A moon lit from the right: new at 0, full at 1.
pub fn moon(painter: &Painter, centre: Pos2, radius: f32, fullness: f32, lit: Color32, dark: Color32) {
    // The half of the disc towards the light, squeezed to this width. A negative width gives the other half.
    let half = |width: f32| -> Vec<Pos2> {
        let edge = arc(Pos2::ZERO, radius, 0.0, PI).into_iter();
        edge.map(|point| centre + Rot2::from_angle(MOON_TILT_RAD) * vec2(point.x * width, point.y)).collect()
    };
    let fill = |right: f32, left: f32, colour: Color32| {
        let left = half(-left);
        let outline = half(right).into_iter().chain(left[1..left.len() - 1].iter().rev().copied());
        painter.add(Shape::convex_polygon(outline.collect(), colour, Stroke::NONE));
    };
    painter.circle_filled(centre, radius, dark);
    let bulge = 2.0 * fullness - 1.0;
    if fullness > 0.01 {
        fill(1.0, bulge.max(0.0), lit);
    }
    if (-0.98..0.0).contains(&bulge) {
        // Only convex shapes get smooth edges, so a crescent is a half moon with a shadow on it.
        fill(-bulge, 0.5, dark);
    }
}

/// A soft light around a control.
pub fn halo(painter: &Painter, rect: Rect, radius: f32, colour: Color32) {
    painter.add(egui::epaint::RectShape::filled(rect, radius, colour.gamma_multiply(0.4)).with_blur_width(14.0));
}
