//! The sounds that are on offer, from the assistant or the Vary button. A click plays one, and Keep ends the choice.

use egui::{Align2, Rect, Ui, vec2};
use moondust_instance::{Author, Candidates};

use crate::controls::SoundControls;
use crate::layout::Cut;
use crate::notices::{capitalised, sentence};
use crate::theme;
use crate::widgets::{Button, text};

const ROW_HEIGHT: f32 = 22.0;
const ROW_GAP: f32 = 2.0;
/// Room for a candidate's account below its label.
const CARD_HEIGHT: f32 = 46.0;

pub fn show(ui: &Ui, controls: &mut SoundControls, mut rect: Rect, candidates: &Candidates) {
    let playing = candidates.playing(&controls.patch);
    let [close, keep] = [0, 1].map(|index| rect.with_min_y(rect.bottom() - ROW_HEIGHT).cell(index, 2, 4.0));
    rect.max.y -= ROW_HEIGHT + 2.0;

    let original = format!("The sound before {}", candidates.title);
    let mut clicked = card(ui, rect.cut_top(ROW_HEIGHT, ROW_GAP), 0, "As it was", &original, playing).then_some(0);
    let height = ((rect.height() / candidates.list.len() as f32).floor() - ROW_GAP).min(CARD_HEIGHT + 6.0);
    for (number, candidate) in (1..).zip(&candidates.list) {
        let (label, account) = (capitalised(&candidate.label), sentence(&candidate.account));
        if card(ui, rect.cut_top(height, ROW_GAP), number, &label, &account, playing) {
            clicked = Some(number);
        }
    }
    if let Some(number) = clicked {
        controls.ask(|instance, author| instance.try_candidate(number, author));
    }

    let hint = "Goes back to the sound as it was, unless you have moved on from a candidate.";
    if Button::new("Keep none").show(ui, close).on_hover_text(hint).clicked() {
        let original = controls.instance.is_trying().then_some(0);
        end_with(controls, original);
    }
    let label = playing.filter(|number| *number > 0).map_or("Keep this".into(), |number| format!("Keep {number}"));
    if Button::new(&label).named("Keep what is playing").primary().show(ui, keep).clicked() {
        end_with(controls, playing);
    }
}

/// As with any edit in the window, the preset is written only by Save.
fn end_with(controls: &mut SoundControls, kept: Option<usize>) {
    controls.ask(|instance, author: Author| {
        kept.map(|number| instance.keep_candidate(number, false, author.clone())).transpose()?;
        instance.offer_candidates(None, author)
    });
}

/// Returns whether it was clicked.
fn card(ui: &Ui, rect: Rect, number: usize, label: &str, account: &str, playing: Option<usize>) -> bool {
    let (name, is_playing) = (format!("Candidate {number}: {label}"), playing == Some(number));
    ui.painter().rect_filled(rect, theme::CONTROL_RADIUS, theme::WELL);
    let response = Button::new("").named(&name).option(is_playing).show_as(ui, rect, ("candidate", number));
    let mut words = rect.shrink2(vec2(6.0, 0.0));
    let has_room = rect.height() >= CARD_HEIGHT;
    let mut title = words.cut_top(if has_room { 20.0 } else { rect.height() }, -2.0);
    let badge = title.cut_left(14.0, 4.0);
    let ink = if is_playing { theme::INK } else { theme::SOFT_INK };
    text::line(ui.painter(), badge, Align2::CENTER_CENTER, &number.to_string(), theme::strong(11.5), ink);
    text::line(ui.painter(), title, Align2::LEFT_CENTER, label, theme::small(), theme::INK);
    if has_room {
        let ink = if is_playing { theme::INK } else { theme::SOFT_INK };
        let lines = text::fit(ui.painter(), account, theme::tiny(), ink, title.width(), 2);
        ui.painter().galley(words.with_min_x(title.left()).min, lines, ink);
    }
    response.on_hover_text(format!("{label}\n{account}")).clicked()
}
