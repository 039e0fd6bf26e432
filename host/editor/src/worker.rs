//! The editor's one low-priority thread, for searches and for reading the library.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, TryRecvError};
use egui::Context;
use moondust_listen::Budget;
use thread_priority::{ThreadPriority, set_current_thread_priority};

const LOOK_EVERY: Duration = Duration::from_millis(500);
/// Of 99. Below normal, but not so low that a busy host would starve it.
const PRIORITY: u8 = 30;

type QueuedWork = Box<dyn FnOnce() + Send>;

/// Runs jobs in turn. Drop the jobs before the worker, as it waits for the one that is running.
#[derive(Default)]
pub struct Worker {
    tasks: Option<Sender<QueuedWork>>,
    thread: Option<JoinHandle<()>>,
}

/// Work in progress. Dropping it cancels the work.
pub struct Job<T> {
    outcome: Receiver<T>,
    cancelled: Arc<AtomicBool>,
}

impl Worker {
    /// Between jobs it calls `look`, for what gives no notice of changing, and repaints if the answer is new.
    pub fn start<S: PartialEq>(ctx: &Context, look: impl Fn() -> S + Send + 'static) -> Self {
        let (tasks, queue) = crossbeam_channel::unbounded::<QueuedWork>();
        let window = ctx.clone();
        let work = move || {
            if let Ok(priority) = PRIORITY.try_into() {
                _ = set_current_thread_priority(ThreadPriority::Crossplatform(priority));
            }
            let mut seen = None;
            loop {
                match queue.recv_timeout(LOOK_EVERY) {
                    Ok(task) => _ = catch_unwind(AssertUnwindSafe(task)),
                    Err(RecvTimeoutError::Disconnected) => return,
                    Err(RecvTimeoutError::Timeout) => {
                        let now = Some(look());
                        if now == seen {
                            continue;
                        }
                        seen = now;
                    }
                }
                window.request_repaint();
            }
        };
        let thread = thread::Builder::new().name("moondust-editor".into()).spawn(work).ok();
        Self { tasks: Some(tasks), thread }
    }

    pub fn run<T: Send + 'static>(&self, work: impl FnOnce(&Budget) -> T + Send + 'static) -> Job<T> {
        let (result, outcome) = crossbeam_channel::bounded(1);
        let cancelled = Arc::new(AtomicBool::new(false));
        let budget = Budget::until(cancelled.clone());
        let task = move || {
            if !budget.is_cancelled() {
                _ = result.send(work(&budget));
            }
        };
        if let Some(tasks) = &self.tasks {
            // With no thread to take it, the job reads as failed.
            _ = tasks.send(Box::new(task));
        }
        Job { outcome, cancelled }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.tasks = None;
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}

impl<T> Job<T> {
    /// Empties the slot and gives the outcome, once the job in it has ended.
    pub fn finished(slot: &mut Option<Self>) -> Option<Result<T, &'static str>> {
        let outcome = match slot.as_ref()?.outcome.try_recv() {
            Err(TryRecvError::Empty) => return None,
            outcome => outcome.map_err(|_| "the editor's background work stopped unexpectedly"),
        };
        *slot = None;
        Some(outcome)
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }
}
