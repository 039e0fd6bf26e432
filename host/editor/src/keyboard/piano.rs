//! The on-screen keys. The lower down a key is clicked, the harder it is struck.

use std::ops::RangeInclusive;

use egui::accesskit::Role;
use egui::{Align2, Color32, CornerRadius, Pos2, Rect, Sense, Ui, WidgetInfo, remap_clamp, vec2};
use moondust_instance::Instance;

use super::notes;
use crate::theme;
use crate::widgets::button;

const KEYS: RangeInclusive<u8> = 24..=108;
const MIDDLE_C: u8 = 60;
/// A tap that is over within one frame still sounds for this long.
const SHORTEST_NOTE_S: f64 = 0.08;
const IVORY: Color32 = Color32::from_rgb(178, 184, 206);

#[derive(Default)]
pub struct Piano {
    /// The key, and the earliest time at which to lift it.
    down: Option<(u8, f64)>,
}

impl Piano {
    /// `typed` is the range that the computer's keys play, which is marked.
    pub fn show(&mut self, ui: &Ui, instance: &Instance, rect: Rect, typed: Option<RangeInclusive<u8>>) {
        let response = ui.interact(rect, ui.make_persistent_id("piano"), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Keyboard"));
        let now_s = ui.input(|input| input.time);
        let is_struck = response.is_pointer_button_down_on() || response.clicked() && self.down.is_none();
        let wanted = is_struck.then(|| response.interact_pointer_pos().map_or((MIDDLE_C, 0.8), |at| strike(rect, at)));
        match (wanted, self.down) {
            (Some((key, velocity)), down) if down.is_none_or(|(down, _)| down != key) => {
                // The new key first, so that a slide is legato.
                notes::press(instance, key, velocity);
                self.lift(instance);
                self.down = Some((key, now_s + SHORTEST_NOTE_S));
                ui.request_repaint();
            }
            (None, Some((_, until_s))) if now_s < until_s => ui.request_repaint_after_secs((until_s - now_s) as f32),
            (None, _) => self.lift(instance),
            _ => {}
        }

        let held = instance.held_keys() | self.down.map_or(0, |(key, _)| 1 << key);
        paint(ui, rect, held, response.hover_pos().map(|at| strike(rect, at).0));
        if let Some(typed) = typed {
            let [low, high] = [typed.start(), typed.end()].map(|key| shape(rect, *key.clamp(KEYS.start(), KEYS.end())));
            let mark = Rect::from_x_y_ranges(low.left()..=high.right(), rect.top() - 3.0..=rect.top() - 1.0);
            ui.painter().rect_filled(mark, 1.0, theme::SOURCES.gamma_multiply(0.7));
        }
        button::mark_focus(ui, &response);
    }

    pub fn lift(&mut self, instance: &Instance) {
        if let Some((key, _)) = self.down.take() {
            notes::lift(instance, key);
        }
    }
}

fn is_black(key: u8) -> bool {
    matches!(key % 12, 1 | 3 | 6 | 8 | 10)
}

fn shape(piano: Rect, key: u8) -> Rect {
    let whites_below = |key: u8| (*KEYS.start()..key).filter(|&key| !is_black(key)).count() as f32;
    let width = piano.width() / whites_below(KEYS.end() + 1);
    let left = piano.left() + whites_below(key) * width;
    match is_black(key) {
        true => Rect::from_x_y_ranges(
            left - 0.33 * width..=left + 0.28 * width,
            piano.top()..=piano.top() + 0.6 * piano.height(),
        ),
        false => Rect::from_x_y_ranges(left..=left + width, piano.y_range()),
    }
}

/// The key at a point, and its velocity there.
fn strike(piano: Rect, at: Pos2) -> (u8, f32) {
    let at = piano.shrink(0.5).clamp(at);
    let key = KEYS.filter(|&key| shape(piano, key).contains(at)).max_by_key(|&key| is_black(key)).unwrap_or(MIDDLE_C);
    (key, remap_clamp(at.y, shape(piano, key).y_range(), 0.3..=1.0))
}

fn paint(ui: &Ui, piano: Rect, held: u128, hovered: Option<u8>) {
    let foot = CornerRadius { nw: 1, ne: 1, sw: 3, se: 3 };
    for key in KEYS.filter(|&key| !is_black(key)).chain(KEYS.filter(|&key| is_black(key))) {
        let rest = if is_black(key) { theme::WELL } else { IVORY };
        let lit = match (held >> key & 1 == 1, hovered == Some(key)) {
            (true, _) => 1.0,
            (false, true) => 0.3,
            (false, false) => 0.0,
        };
        let rect = shape(piano, key);
        let face = if is_black(key) { rect } else { rect.with_max_x(rect.right() - 1.0) };
        ui.painter().rect_filled(face, foot, rest.lerp_to_gamma(theme::SOURCES, lit));
        if key % 12 == 0 {
            let name = format!("C{}", key / 12 - 1);
            ui.painter().text(
                face.center_bottom() - vec2(0.0, 3.0),
                Align2::CENTER_BOTTOM,
                name,
                theme::tiny(),
                theme::RAISED,
            );
        }
    }
}
