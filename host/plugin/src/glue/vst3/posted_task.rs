//! Keeps to one task at a time on its way to the UI thread, without waiting for ever for one that was lost.
//!
//! nice-plug runs a task under a lock, so a second one would hang a host that runs its loop from inside the first.

use moondust_instance::threads::lock;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// Far longer than a busy UI thread makes a task wait.
const LOST_AFTER: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Default, PartialEq)]
enum TaskState {
    #[default]
    None,
    Posted(Instant),
    Running,
}

#[derive(Default)]
pub(super) struct PostedTask(Arc<Mutex<TaskState>>);

/// Travels with a task. Dropping it, whether or not the task ran, lets the next be posted.
pub(super) struct TaskTicket {
    state: Arc<Mutex<TaskState>>,
    mine: TaskState,
}

impl PostedTask {
    /// `None` while an earlier task is running, or may still arrive.
    pub fn ticket(&self, now: Instant) -> Option<TaskTicket> {
        let mut state = lock(&self.0);
        match *state {
            TaskState::Running => return None,
            TaskState::Posted(then) if now - then < LOST_AFTER => return None,
            _ => *state = TaskState::Posted(now),
        }
        Some(TaskTicket { state: self.0.clone(), mine: *state })
    }
}

impl TaskTicket {
    pub fn run(mut self, task: impl FnOnce()) {
        (*lock(&self.state), self.mine) = (TaskState::Running, TaskState::Running);
        task();
    }
}

impl Drop for TaskTicket {
    fn drop(&mut self) {
        let mut state = lock(&self.state);
        if *state == self.mine {
            *state = TaskState::None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_task_that_is_dropped_or_never_arrives_makes_way_but_a_running_one_does_not() {
        let (posted, start) = (PostedTask::default(), Instant::now());
        drop(posted.ticket(start).unwrap());
        let lost = posted.ticket(start).unwrap();
        assert!(posted.ticket(start + LOST_AFTER / 2).is_none());
        let next = posted.ticket(start + LOST_AFTER).unwrap();
        drop(lost);
        assert!(posted.ticket(start + LOST_AFTER).is_none());
        next.run(|| assert!(posted.ticket(start + 9 * LOST_AFTER).is_none()));
        assert!(posted.ticket(start + LOST_AFTER).is_some());
    }
}
