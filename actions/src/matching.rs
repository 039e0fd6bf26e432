//! Searching for a patch that sounds like a recording.

use std::time::{Duration, Instant};

use moondust_listen::Budget;
use moondust_listen::matching::{Matched, Progress, Recording, Request, match_recording};
use moondust_presets::{Catalog, Library};

/// The share of the time that may go on finding the nearest presets.
const STARTING_SHARE: f64 = 0.1;

/// All that the result of a search depends on, but for the library.
#[derive(PartialEq)]
#[non_exhaustive]
pub struct MatchSearch {
    pub recording: Recording,
    pub request: Request,
    /// Start from the request's base patch alone, and not from the nearest presets.
    pub refines_base: bool,
    pub seconds: f64,
}

impl MatchSearch {
    pub fn new(recording: Recording, request: Request, seconds: f64) -> Self {
        Self { recording, request, refines_base: false, seconds }
    }

    /// Searches until its seconds since `started` are over or the budget is cancelled, and gives the best so far.
    /// `progress` gets the share of the time that is spent, from any thread.
    pub fn run(
        &self,
        library: &Library,
        started: Instant,
        budget: &Budget,
        progress: impl Fn(f64, Progress) + Sync,
    ) -> Matched {
        let mut request = self.request.clone();
        if !self.refines_base {
            let time = budget.clone().within(Duration::from_secs_f64(self.seconds * STARTING_SHARE));
            request.starts = Catalog::starting_points(library, &self.recording, &time);
        }
        match_recording(&self.recording, &request, &|state| {
            let spent = (started.elapsed().as_secs_f64() / self.seconds).min(1.0);
            progress(spent, state);
            if budget.is_cancelled() { 1.0 } else { spent as f32 }
        })
    }
}
