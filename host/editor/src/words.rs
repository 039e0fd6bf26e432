//! The words as buttons. Each is solved on the real sound, on the worker, and lands as one undo step.

use std::collections::VecDeque;

use egui::{Rect, Stroke, Ui};
use moondust_actions::shape_live_sound;
use moondust_instance::{Author, Edit, LoadedPreset};
use moondust_listen::{Error, Wish, Word};

use crate::controls::SoundControls;
use crate::layout::Cut;
use crate::notices::capitalised;
use crate::theme;
use crate::widgets::{Button, button, titled_frame};
use crate::worker::{Job, Worker};

const ROW_HEIGHT: f32 = 20.0;
const ROW_GAP: f32 = 2.0;
const AMOUNTS: [(&str, f32); 3] = [("A bit", 0.5), ("Some", 1.0), ("A lot", 2.0)];
/// Clicks beyond these are dropped, so that the sound does not go on changing long after the last.
const MOST_WAITING: usize = 4;

pub struct Words {
    amount: usize,
    /// The first is being solved.
    waiting: VecDeque<Wish>,
    job: Option<Job<Result<Edit, Error>>>,
    /// What the waiting words were meant for.
    preset: LoadedPreset,
}

impl Default for Words {
    fn default() -> Self {
        Self { amount: 1, waiting: VecDeque::new(), job: None, preset: LoadedPreset::default() }
    }
}

impl Words {
    pub const HEIGHT: f32 = 39.0 + (Word::ALL.len() / 2) as f32 * (ROW_HEIGHT + ROW_GAP);

    pub fn show(&mut self, ui: &Ui, controls: &mut SoundControls, worker: &Worker, rect: Rect) {
        if self.preset != controls.status.preset {
            *self = Self { amount: self.amount, preset: controls.status.preset.clone(), ..Self::default() };
        }
        let (mut bar, mut body) = titled_frame(ui, rect, "Make it", theme::SILVER);
        let amounts = AMOUNTS.map(|(label, _)| label);
        let clicked = button::options(ui, bar.cut_right(138.0, 0.0), "How much", &amounts, Some(self.amount));
        self.amount = clicked.unwrap_or(self.amount);
        for opposites in Word::ALL.chunks(2) {
            let row = body.cut_top(ROW_HEIGHT, ROW_GAP);
            ui.painter().rect_filled(row, theme::CONTROL_RADIUS, theme::PANEL.lerp_to_gamma(theme::RAISED, 0.7));
            ui.painter().vline(row.center().x, row.y_range().shrink(5.0), Stroke::new(1.0, theme::CHOSEN));
            for (side, &word) in opposites.iter().enumerate() {
                self.button(ui, row.cell(side, 2, 2.0), word);
            }
        }
        self.work(controls, worker);
    }

    fn button(&mut self, ui: &Ui, rect: Rect, word: Word) {
        let name = capitalised(word.name());
        let response = match self.waiting.iter().any(|wish| wish.word == word) {
            true => Button::new(&format!("{name}…")).named(&name).primary().show(ui, rect),
            false => Button::new(&name).flat().show(ui, rect),
        };
        if response.on_hover_ui(|ui| _ = ui.label(word.meaning())).clicked() && self.waiting.len() < MOST_WAITING {
            self.waiting.push_back(Wish { word, amount: AMOUNTS[self.amount].1 });
            ui.request_repaint();
        }
    }

    fn work(&mut self, controls: &mut SoundControls, worker: &Worker) {
        if let Some(outcome) = Job::finished(&mut self.job) {
            self.waiting.pop_front();
            controls.notices.clear();
            if let Some(edit) = controls.notices.check(outcome).and_then(|solved| controls.notices.check(solved)) {
                controls.ask(|instance, _| instance.apply(Edit { note: capitalised(&edit.note), ..edit }));
            }
        }
        if let (None, Some(&wish)) = (&self.job, self.waiting.front()) {
            let sound = controls.instance.sound();
            self.job = Some(worker.run(move |budget| shape_live_sound(&sound, &[wish], Author::Editor, budget)));
        }
    }
}
