//! How any thread, the audio thread included, asks the worker to do something.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::{AcqRel, Acquire};
use std::sync::{PoisonError, RwLock};
use std::thread::{self, Thread};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Chore {
    FollowFile,
    CatchUp,
    AnnounceSound,
    RememberControllers,
    Publish,
    Stop,
}

/// The chores that are waiting, one bit each. A request never waits: it sets the bit, and wakes the worker only if the
/// bit was clear.
#[derive(Default)]
pub(crate) struct ChoreRequests {
    wanted: AtomicU8,
    worker: RwLock<Option<Thread>>,
}

const _: () = assert!((Chore::Stop as u32) < u8::BITS, "`wanted` needs a bit for each chore");

impl ChoreRequests {
    pub fn request(&self, chore: Chore) {
        let bit = 1 << chore as u8;
        // The try fails only while a new worker registers, and that looks at the bits before it first sleeps.
        if self.wanted.fetch_or(bit, AcqRel) & bit == 0
            && let Ok(Some(worker)) = self.worker.try_read().as_deref()
        {
            worker.unpark();
        }
    }

    /// Makes the calling thread the one that requests wake.
    pub fn register_worker(&self) {
        *self.worker.write().unwrap_or_else(PoisonError::into_inner) = Some(thread::current());
    }

    pub fn is_stopped(&self) -> bool {
        self.wants(Chore::Stop)
    }

    pub fn wants(&self, chore: Chore) -> bool {
        self.wanted.load(Acquire) & 1 << chore as u8 != 0
    }

    pub fn clear(&self, chore: Chore) {
        self.wanted.fetch_and(!(1 << chore as u8), AcqRel);
    }
}
