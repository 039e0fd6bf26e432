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
    let (mut words, has_room) = (rect.shrink2(vec2(6.0, 0.0)), rect.height() >= CARD_HEIGHT);
    let (badge, ink) = (words.cut_left(14.0, 4.0), if is_playing { theme::INK } else { theme::SOFT_INK });
    text::line(ui.painter(), badge, Align2::CENTER_CENTER, &number.to_string(), theme::strong(11.5), ink);
    let fit = |text: &str, font, ink, rows| text::fit(ui.painter(), text, font, ink, words.width(), rows);
    let title = fit(label, theme::small(), theme::INK, if has_room { 2 } else { 1 });
    let below = has_room.then(|| fit(&without_figures(account), theme::tiny(), ink, 3 - title.rows.len().min(2)));
    let height = title.size().y + below.as_ref().map_or(0.0, |below| below.size().y);
    words = words.band(height);
    for lines in [Some(title), below].into_iter().flatten() {
        ui.painter().galley(words.cut_top(lines.size().y, 0.0).min, lines, ink);
    }
    response.on_hover_text(format!("{label}\n{account}")).clicked()
}

/// An account has its figures in brackets, for which only the tooltip has room.
fn without_figures(account: &str) -> String {
    account.split(" (").map(|part| part.split_once(')').map_or(part, |(_, rest)| rest)).collect()
}
