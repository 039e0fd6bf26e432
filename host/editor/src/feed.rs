//! The assistant made visible: its edits with their notes, and the switch that refuses them.

use egui::{Align2, Rect, ScrollArea, Sense, Ui, vec2};
use moondust_engine::{Route, Section};
use moondust_instance::{Action, Author, Change, Instance, Step};

use crate::controls::SoundControls;
use crate::layout::Cut;
use crate::notices::capitalised;
use crate::theme;
use crate::values;
use crate::widgets::{Button, Icon, text, titled_frame};

/// How far back in the instance's record to look, the musician's own moves included.
const STEPS_READ: usize = 300;
const CHANGES_SHOWN: usize = 3;
const LINE_HEIGHT: f32 = 15.0;

pub struct Feed {
    /// Newest first.
    steps: Vec<Step>,
    revision: Option<u64>,
    newest_id: u64,
}

impl Feed {
    pub fn new(instance: &Instance) -> Self {
        Self { steps: Vec::new(), revision: None, newest_id: instance.status().point }
    }

    /// Lights what was moved for the musician, and returns all the steps that are new.
    pub fn catch_up(&mut self, controls: &mut SoundControls) -> Vec<Step> {
        let revision = Some(controls.instance.revision());
        if std::mem::replace(&mut self.revision, revision) == revision {
            return Vec::new();
        }
        let steps = controls.instance.steps(STEPS_READ);
        let new: Vec<Step> = steps.iter().filter(|step| step.id > self.newest_id).cloned().collect();
        for step in &new {
            self.newest_id = step.id;
            if is_delegated(step) && step.action != Action::Load {
                step.changes.iter().for_each(|change| controls.light(change.param));
            }
        }
        let is_listed = |step: &Step| is_delegated(step) && matches!(step.action, Action::Edit | Action::Load);
        self.steps = steps.into_iter().rev().filter(is_listed).collect();
        // Keeping a candidate replaces the step that tried it.
        self.steps.dedup_by(|older, newer| older.undone && !older.note.is_empty() && older.note == newer.note);
        new
    }

    pub fn show(&self, ui: &mut Ui, controls: &mut SoundControls, rect: Rect) {
        let (mut bar, body) = titled_frame(ui, rect, "Assistant", theme::ASSISTANT);
        let refuses = controls.status.options.refuse_outside_edits;
        let switch = Button::new("Refuse edits").named("Refuse outside edits").switch(refuses).tint(theme::ALARM);
        let hint = "While this is on, assistants can read and play the sound but not change it.";
        if switch.show(ui, bar.cut_right(96.0, 0.0)).on_hover_text(hint).clicked() {
            controls.change_options(|options| options.refuse_outside_edits = !refuses);
        }

        if self.steps.is_empty() {
            let invitation = "Ask your assistant for a sound, or make a wish above. Each edit appears here with \
                              its reason, and can be undone.";
            text::paragraph(ui, body.shrink(4.0), invitation, theme::small(), theme::FAINT_INK);
            return;
        }
        ScrollArea::vertical().auto_shrink(false).show(&mut text::within(ui, body, "feed"), |ui| {
            self.steps.iter().for_each(|step| card(ui, controls, step));
        });
    }
}

/// Made by an assistant, a file or a word, and not by the musician's own hand on a control.
fn is_delegated(step: &Step) -> bool {
    match step.author {
        Author::Assistant(_) | Author::File => true,
        Author::Editor => step.action == Action::Edit && !step.note.is_empty(),
        Author::Host | Author::Controller => false,
    }
}

fn card(ui: &mut Ui, controls: &mut SoundControls, step: &Step) {
    let (note, changes) = match step.action {
        Action::Load => (format!("Loaded {}", step.note), &[][..]),
        _ => (capitalised(&step.note), &step.changes[..]),
    };
    let (width, described) = (ui.available_width(), describe(controls, changes));
    let ink = theme::ink_if(!step.undone, theme::INK);
    let note_height = match note.is_empty() {
        true => 0.0,
        false => text::fit(ui.painter(), &note, theme::small(), ink, width - 16.0, 4).size().y + 3.0,
    };
    let lines = described.len().min(CHANGES_SHOWN);
    let (rect, response) =
        ui.allocate_exact_size(vec2(width, 29.0 + note_height + lines as f32 * LINE_HEIGHT), Sense::hover());
    if !ui.is_rect_visible(rect) {
        return;
    }
    ui.painter().rect_filled(rect, theme::CONTROL_RADIUS + 1.0, theme::WELL);
    let mut inside = rect.shrink2(vec2(8.0, 3.0));
    byline(ui, controls, step, inside.cut_top(20.0, 0.0));
    if !note.is_empty() {
        text::paragraph(ui, inside.cut_top(note_height, 0.0), &note, theme::small(), ink);
    }
    let soft = theme::ink_if(!step.undone, theme::SOFT_INK);
    for (index, (name, how)) in described.iter().take(lines).enumerate() {
        let mut line = inside.cut_top(LINE_HEIGHT, 0.0);
        if index == CHANGES_SHOWN - 1 && described.len() > CHANGES_SHOWN {
            text::line(
                ui.painter(),
                line,
                Align2::LEFT_CENTER,
                &format!("and {} more", described.len() - index),
                theme::tiny(),
                soft,
            );
            break;
        }
        let taken = text::line(ui.painter(), line, Align2::RIGHT_CENTER, how, theme::tiny(), soft);
        line.max.x = taken.left() - 4.0;
        text::line(ui.painter(), line, Align2::LEFT_CENTER, name, theme::tiny(), soft);
    }
    // Pointing at an edit lights its controls again.
    if response.hovered() && ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO) {
        changes.iter().for_each(|change| controls.light(change.param));
    }
    if !described.is_empty() {
        let all = described.iter().take(30).map(|(name, how)| format!("{name}: {how}"));
        response.on_hover_ui(|ui| _ = ui.label(all.collect::<Vec<_>>().join("\n")));
    }
}

fn byline(ui: &Ui, controls: &mut SoundControls, step: &Step, mut row: Rect) {
    let corner = row.cut_right(48.0, 0.0);
    if step.undone {
        text::label(ui, corner, Align2::RIGHT_CENTER, "undone", theme::small(), theme::FAINT_INK);
    } else if step.can_undo {
        let name = format!("Undo this edit: {}", step.note);
        let rect = corner.with_min_x(corner.right() - 26.0).translate(vec2(5.0, 0.0));
        if Button::icon(Icon::Undo, &name).flat().show_as(ui, rect, step.id).on_hover_text("Undo this edit").clicked() {
            controls.undo_or_redo(|instance, author| instance.revert(step.id, author));
        }
    }
    let (author, tint) = match &step.author {
        Author::Assistant(client) => (client.as_str(), theme::ASSISTANT),
        Author::File => ("The preset's file", theme::SILVER),
        _ => ("You", theme::SILVER),
    };
    text::line(ui.painter(), row, Align2::LEFT_CENTER, author, theme::strong(11.0), theme::ink_if(!step.undone, tint));
}

/// What changed and how. A route is one line, however many of its parameters moved.
fn describe(controls: &SoundControls, changes: &[Change]) -> Vec<(String, String)> {
    let (of_routes, others): (Vec<&Change>, Vec<_>) =
        changes.iter().partition(|change| change.param.section() == Section::Routes);
    let patch_with = |value: fn(&Change) -> f32| {
        of_routes.iter().fold(controls.patch.clone(), |patch, change| patch.with(change.param, value(change)))
    };
    let (before, after) = (patch_with(|change| change.before), patch_with(|change| change.after));
    let name =
        |route: Route| format!("{} → {}", controls.source_name(route.source), controls.option_name(route.target.id()));
    let made = after.routes().filter(|route| !before.routes().any(|earlier| earlier == *route));
    let made = made.map(|(_, route)| (name(route), after.show_route_amount(route.target, route.amount_percent)));
    let removed = before.routes().filter(|(_, route)| !after.routes().any(|(_, kept)| name(kept) == name(*route)));
    let moved = others.into_iter().map(|change| {
        let [from, to] = [change.before, change.after].map(|value| values::short(&controls.patch, change.param, value));
        (change.param.name().to_owned(), format!("{from} → {to}"))
    });
    made.chain(removed.map(|(_, route)| (name(route), "removed".into()))).chain(moved).collect()
}
