//! Wishes, typed or clicked, and variations. Each is solved on the real sound, on the worker, and lands as one undo step.

mod candidates;
mod controller_menu;
mod wish_box;
mod words;

use std::collections::VecDeque;

use egui::{Align2, Rect, Ui};
use moondust_actions::{vary_live_sound, wish_on_live_sound};
use moondust_instance::{Author, Candidates, Edit, LoadedPreset};
use moondust_listen::{Controller, Error, Goal, ShapeRequest, Shaped};

use crate::controls::SoundControls;
use crate::layout::Cut;
use crate::notices::capitalised;
use crate::theme;
use crate::widgets::{Button, button, text, titled_frame};
use crate::worker::{Job, Worker};
use wish_box::WishBox;

const AMOUNTS: [(&str, f32); 3] = [("A bit", 0.5), ("Some", 1.0), ("A lot", 2.0)];
const FIELD_HEIGHT: f32 = 28.0;
const OPTIONS_HEIGHT: f32 = 22.0;
/// Clicks beyond these are dropped, so that the sound does not go on changing long after the last.
const MOST_WAITING: usize = 4;

struct WaitingWish {
    words: String,
    request: ShapeRequest,
    is_typed: bool,
}

pub struct Wishes {
    amount: usize,
    controller: Option<Controller>,
    wish_box: WishBox,
    /// The first is being solved.
    waiting: VecDeque<WaitingWish>,
    job: Option<Job<Result<(Edit, Shaped), Error>>>,
    varying: Option<Job<Result<Candidates, Error>>>,
    /// Seeds the search, so that each click brings other sounds.
    times_varied: u64,
    /// What the waiting wishes were meant for.
    preset: LoadedPreset,
}

impl Default for Wishes {
    fn default() -> Self {
        Self {
            amount: 1,
            controller: None,
            wish_box: WishBox::default(),
            waiting: VecDeque::new(),
            job: None,
            varying: None,
            times_varied: 0,
            preset: LoadedPreset::default(),
        }
    }
}

impl Wishes {
    pub const HEIGHT: f32 = 40.0 + FIELD_HEIGHT + 4.0 + OPTIONS_HEIGHT + 8.0 + words::HEIGHT;

    pub fn show(&mut self, ui: &mut Ui, controls: &mut SoundControls, worker: &Worker, rect: Rect) {
        if self.preset != controls.status.preset {
            self.stop();
            self.preset = controls.status.preset.clone();
        }
        let (mut bar, mut body) = titled_frame(ui, rect, "Make it", theme::SILVER);
        let amounts = AMOUNTS.map(|(label, _)| label);
        let clicked = button::options(ui, bar.cut_right(138.0, 0.0), "How much", &amounts, Some(self.amount));
        self.amount = clicked.unwrap_or(self.amount);

        let mut is_entered = self.wish_box.show_field(ui, body.cut_top(FIELD_HEIGHT, 4.0));
        let mut options = body.cut_top(OPTIONS_HEIGHT, 8.0);
        let hint = "Offers sounds near this one at the same loudness, or other ways to meet the wish in the box.";
        if Button::new("Vary")
            .show(ui, options.cut_right(options.width() / 2.0 - 2.0, 4.0))
            .on_hover_text(hint)
            .clicked()
        {
            let (sound, wish) = (controls.instance.sound(), self.wish_box.text().to_owned());
            let (amount, seed) = (AMOUNTS[self.amount].1, self.times_varied);
            self.varying = Some(worker.run(move |budget| vary_live_sound(&sound, &wish, amount, seed, budget)));
            self.times_varied += 1;
        }
        controller_menu::show(ui, controls, options, &mut self.controller);
        if self.waiting.iter().any(|wish| wish.is_typed) {
            self.show_progress(ui, body, "Trying it on the sound…");
        } else if self.varying.is_some() {
            self.show_progress(ui, body, "Looking for variations…");
        } else if self.wish_box.has_something_below() {
            is_entered |= self.wish_box.show_below(ui, body);
        } else if let Some(offered) = controls.instance.candidates() {
            candidates::show(ui, controls, body, &offered);
        } else if let Some(word) =
            words::show(ui, body, |word| self.waiting.iter().any(|wish| wish.words == word.name()))
        {
            self.ask(ui, word.name().into(), false);
        }
        if is_entered && !self.waiting.iter().any(|wish| wish.is_typed) {
            self.ask(ui, self.wish_box.text().into(), true);
        }
        self.work(ui, controls, worker);
    }

    fn show_progress(&mut self, ui: &Ui, mut rect: Rect, words: &str) {
        text::label(ui, rect.cut_top(48.0, 0.0), Align2::CENTER_CENTER, words, theme::body(), theme::SOFT_INK);
        if Button::new("Stop").show(ui, rect.cut_top(OPTIONS_HEIGHT, 0.0).cell(1, 3, 0.0)).clicked() {
            self.stop();
        }
    }

    fn stop(&mut self) {
        (self.waiting, self.job, self.varying) = (VecDeque::new(), None, None);
    }

    fn ask(&mut self, ui: &Ui, words: String, is_typed: bool) {
        let mut request = ShapeRequest::new(&words);
        // A refusal points to goals, so the box takes one of those too.
        if let (Err(_), Ok(goal)) = (request.check(), words.parse::<Goal>()) {
            (request.words, request.goals) = (String::new(), vec![goal]);
        }
        (request.amount, request.on) = (AMOUNTS[self.amount].1, self.controller);
        if self.waiting.len() < MOST_WAITING || is_typed {
            self.waiting.push_back(WaitingWish { words, request, is_typed });
        }
        ui.request_repaint();
    }

    fn work(&mut self, ui: &Ui, controls: &mut SoundControls, worker: &Worker) {
        if let Some(outcome) = Job::finished(&mut self.job)
            && let Some(wish) = self.waiting.pop_front()
        {
            controls.notices.clear();
            match controls.notices.check(outcome) {
                Some(Ok((edit, shaped))) => self.grant(controls, &wish, edit, &shaped),
                Some(Err(refusal)) if wish.is_typed => self.wish_box.refuse(ui, refusal),
                Some(Err(refusal)) => controls.notices.problem(refusal),
                None => {}
            }
            ui.request_repaint();
        }
        if let Some(outcome) = Job::finished(&mut self.varying).and_then(|outcome| controls.notices.check(outcome)) {
            match outcome {
                Ok(found) => {
                    self.wish_box = WishBox::default();
                    controls.ask(|instance, author| instance.offer_candidates(Some(found), author));
                }
                Err(refusal) => self.wish_box.refuse(ui, refusal),
            }
            ui.request_repaint();
        }
        if let (None, Some(wish)) = (&self.job, self.waiting.front()) {
            controls.let_go();
            let (sound, last, request) =
                (controls.instance.sound(), controls.instance.next_undo(), wish.request.clone());
            let solve = move |budget: &_| wish_on_live_sound(&sound, last.as_ref(), request, Author::Editor, budget);
            self.job = Some(worker.run(solve));
        }
    }

    fn grant(&mut self, controls: &mut SoundControls, wish: &WaitingWish, edit: Edit, shaped: &Shaped) {
        let edit = Edit { note: capitalised(&edit.note), ..edit };
        if controls.ask(|instance, _| instance.apply_with_macro_names(edit, shaped.macro_name.as_slice())).is_none() {
            return;
        }
        self.controller.take_if(|controller| Some(*controller) == wish.request.on);
        // The musician may have gone on to type the next.
        if wish.is_typed && self.wish_box.text() == wish.words {
            self.wish_box = WishBox::default();
        }
        if wish.is_typed && shaped.results.iter().any(|result| !result.is_met) {
            let lines: Vec<_> = shaped.results.iter().map(|result| result.text.as_str()).collect();
            self.wish_box.answer(lines.join("\n\n"), theme::SOURCES);
        } else {
            controls.notices.news(shaped);
        }
    }
}
