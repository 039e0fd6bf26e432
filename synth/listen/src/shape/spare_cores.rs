//! Lets idle cores do some of a search's renders, without the search ever depending on them.
//!
//! Their threads have the lowest priority, so a DAW takes a core back at once. The searching thread does whatever they
//! have not begun, and also what they are slow to finish. Work gives the same result wherever it runs.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, mpsc};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};
use thread_priority::{ThreadPriority, set_current_thread_priority};

/// A search seldom has more renders than this to hand out at once.
const MOST_THREADS: usize = 6;
/// About as long as a render takes.
const LEAST_PATIENCE: Duration = Duration::from_millis(10);

static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let count = (std::thread::available_parallelism().ok()?.get() - 1).min(MOST_THREADS);
    let builder = ThreadPoolBuilder::new().num_threads(count).thread_name(|_| "moondust-shape".into());
    let builder = builder.start_handler(|_| drop(set_current_thread_priority(ThreadPriority::Min)));
    (count > 0).then(|| builder.build().ok())?
});

/// Work that a spare core may do before it is needed. Dropping it withdraws the offer.
pub(super) struct OfferedWork<T> {
    work: Arc<dyn Fn() -> T + Send + Sync>,
    is_taken: Arc<AtomicBool>,
    result: mpsc::Receiver<T>,
}

impl<T: Send + 'static> OfferedWork<T> {
    /// Without `uses_spare_cores` no thread is started, and the work waits for [`finish_all`](Self::finish_all).
    pub fn new(uses_spare_cores: bool, work: impl Fn() -> T + Send + Sync + 'static) -> Self {
        let (sender, result) = mpsc::channel();
        let offered = Self { work: Arc::new(work), is_taken: Arc::default(), result };
        if uses_spare_cores && let Some(pool) = &*POOL {
            let (work, is_taken) = (Arc::clone(&offered.work), Arc::clone(&offered.is_taken));
            pool.spawn_fifo(move || {
                if !is_taken.swap(true, Ordering::Relaxed) {
                    _ = sender.send(work());
                }
            });
        }
        offered
    }

    /// The results, in the order of the work.
    pub fn finish_all(offered: &[Self]) -> Vec<T> {
        let started = Instant::now();
        // From the back, as the spare cores begin at the front.
        let own = offered.iter().rev().map(|it| (!it.is_taken.swap(true, Ordering::Relaxed)).then(|| (it.work)()));
        let own: Vec<Option<T>> = own.collect();
        let deadline = Instant::now() + started.elapsed().max(LEAST_PATIENCE);
        let awaited = |it: &Self| it.result.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok();
        let results = offered.iter().zip(own.into_iter().rev());
        results.map(|(it, own)| own.or_else(|| awaited(it)).unwrap_or_else(|| (it.work)())).collect()
    }
}

impl<T> Drop for OfferedWork<T> {
    fn drop(&mut self) {
        self.is_taken.store(true, Ordering::Relaxed);
    }
}
