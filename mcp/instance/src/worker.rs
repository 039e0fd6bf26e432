//! The thread that does an instance's chores. It never polls: it sleeps until there is one.

use std::thread;
use std::time::{Duration, Instant};

use crate::chores::Chore;
use crate::control_state::Subsystem;
use crate::instance::Instance;
use crate::notices::Notice;
use crate::socket;
use crate::status::Role;
use crate::threads::{OwnedThread, contain, lock};

/// Each chore, with the least time between two runs of it.
const CHORES: [(Chore, Duration); 5] = [
    (Chore::FollowFile, Duration::ZERO),
    (Chore::CatchUp, Duration::from_millis(25)),
    (Chore::AnnounceSound, Duration::from_millis(25)),
    (Chore::RememberControllers, Duration::from_millis(100)),
    (Chore::Publish, Duration::from_millis(500)),
];

/// An instance's threads. Dropping it joins them and removes the socket; the instance plays on without them.
#[must_use = "dropping it stops the instance's threads"]
pub struct InstanceThreads {
    // In this order: stopping the worker also ends a call that is waiting for an audition to begin.
    _worker: Option<OwnedThread>,
    _socket: Option<OwnedThread>,
    _started: Option<Started>,
}

/// Dropped once the threads have ended, so that the instance can be started again.
struct Started(Instance);

impl Drop for Started {
    fn drop(&mut self) {
        lock(&self.0.0.following).started = false;
    }
}

impl Instance {
    /// Opens the socket by which assistants find the instance, follows its preset's file and publishes the live sound.
    /// What cannot be done is listed in the status, and the rest carries on. While its threads run, it does nothing.
    pub fn start(&self) -> InstanceThreads {
        if !self.begin_following() {
            return InstanceThreads { _worker: None, _socket: None, _started: None };
        }
        self.0.link.chores.clear(Chore::Stop);
        if matches!(self.0.role, Role::Plugin | Role::App) {
            self.recall_controllers();
        }
        // Not for a plugin, which a host may only be scanning.
        if self.0.role == Role::App {
            self.0.link.chores.request(Chore::Publish);
        }
        let (worker, stopper) = (self.clone(), self.clone());
        let stop = move || {
            stopper.0.link.chores.request(Chore::Stop);
            stopper.end_following();
        };
        let worker = OwnedThread::spawn("moondust-worker", move || worker.do_chores(), stop)
            .inspect_err(|error| self.report(Subsystem::Worker, Some(format!("could not start a thread: {error}"))));
        let socket = (self.0.role != Role::Embedded).then(|| {
            socket::serve(self).inspect_err(|error| {
                self.report(Subsystem::Socket, Some(format!("assistants cannot reach this instance: {error}")));
            })
        });
        InstanceThreads {
            _worker: worker.ok(),
            _socket: socket.and_then(Result::ok),
            _started: Some(Started(self.clone())),
        }
    }

    fn do_chores(&self) {
        let chores = &self.0.link.chores;
        chores.register_worker();
        let mut not_before = [Instant::now(); CHORES.len()];
        loop {
            let stopping = chores.is_stopped();
            let mut next_due: Option<Instant> = None;
            for ((chore, gap), not_before) in CHORES.into_iter().zip(&mut not_before) {
                if !chores.wants(chore) {
                    continue;
                }
                if stopping || *not_before <= Instant::now() {
                    chores.clear(chore);
                    contain(|| self.do_chore(chore));
                    *not_before = Instant::now() + gap;
                } else {
                    next_due = Some(next_due.map_or(*not_before, |due| due.min(*not_before)));
                }
            }
            match next_due {
                _ if stopping => return,
                Some(due) => thread::park_timeout(due.saturating_duration_since(Instant::now())),
                None => thread::park(),
            }
        }
    }

    fn do_chore(&self, chore: Chore) {
        match chore {
            Chore::FollowFile => self.follow_file(),
            Chore::CatchUp => self.caught_up(|_| ()),
            Chore::AnnounceSound => self.tell(Notice::Redraw),
            Chore::RememberControllers => self.remember_controllers(),
            Chore::Publish => self.publish(),
            Chore::Stop => {}
        }
    }
}
