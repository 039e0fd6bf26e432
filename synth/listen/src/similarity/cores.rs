//! Long searches use every core, but at a low priority, so that a DAW on the same machine is never kept waiting.

use rayon::prelude::*;
use thread_priority::{ThreadPriority, set_current_thread_priority};

/// Where heavy work runs.
#[derive(Debug)]
pub struct Cores(Option<rayon::ThreadPool>);

impl Cores {
    /// Only the calling thread, as inside a plugin.
    pub fn one() -> Cores {
        Cores(None)
    }

    /// A thread for each core, at the lowest priority, until this is dropped.
    pub fn all() -> Cores {
        let builder = rayon::ThreadPoolBuilder::new().thread_name(|_| "moondust-search".into());
        Cores(builder.start_handler(|_| drop(set_current_thread_priority(ThreadPriority::Min))).build().ok())
    }

    /// The results are in the order of the items.
    pub fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
        match &self.0 {
            Some(pool) => pool.install(|| items.par_iter().with_max_len(1).map(work).collect()),
            None => items.iter().map(work).collect(),
        }
    }
}
