//! The latest problem or confirmation, for the foot of the window to show.

use std::fmt::Display;

pub enum FootMessage {
    /// Stays until it is dismissed or something else is said.
    Problem(String),
    /// Goes by itself. Its time starts when it is first drawn.
    News(String, Option<f64>),
}

#[derive(Default)]
pub struct Notices(pub Option<FootMessage>);

impl Notices {
    pub fn problem(&mut self, cause: impl Display) {
        self.0 = Some(FootMessage::Problem(sentence(cause)));
    }

    pub fn news(&mut self, news: impl Display) {
        self.0 = Some(FootMessage::News(sentence(news), None));
    }

    pub fn report(&mut self, outcome: Result<impl Display, impl Display>) {
        if let Some(news) = self.check(outcome) {
            self.news(news);
        }
    }

    pub fn clear(&mut self) {
        self.0 = None;
    }

    pub fn check<T>(&mut self, outcome: Result<T, impl Display>) -> Option<T> {
        outcome.map_err(|cause| self.problem(cause)).ok()
    }
}

/// Errors are written to follow a colon, so here they get a capital and a full stop.
pub fn sentence(words: impl Display) -> String {
    let words = words.to_string().replace('\n', " ");
    let end = if words.ends_with(['.', '?', '…']) { "" } else { "." };
    format!("{}{end}", capitalised(&words))
}

pub fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
