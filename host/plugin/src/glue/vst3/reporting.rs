//! Carries edits to a VST3 host, on its UI thread wherever that can be reached.
//!
//! Windows and macOS have a message loop, which nice-plug posts to. On Linux we use the run loop of the host or of
//! the open window. A Linux host that offers neither, or never runs it, is called from a thread of ours.

use super::posted_task::PostedTask;
use super::timer::Timer;
use crate::host_values::HostCall;
use crate::hosted::HostedInstance;
use crate::params::host_id;
use moondust_instance::threads::{contain, lock};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};
use vst3::ComPtr;
use vst3::Steinberg::Linux::IRunLoop;
use vst3::Steinberg::Vst::{IComponentHandler, IComponentHandler2, IComponentHandler2Trait, IComponentHandlerTrait};

/// The audio thread may not wake our thread, so what it leaves to be reported is looked for this often.
const POLL_EVERY: Duration = Duration::from_millis(200);

/// Makes the calls that tell the host of edits.
pub(super) struct Reporter {
    hosted: Arc<HostedInstance>,
    handler: Mutex<Option<ComPtr<IComponentHandler>>>,
    is_reporting: AtomicBool,
    posted: PostedTask,
    /// Run-loop timers that have been seen to tick.
    live_timers: AtomicUsize,
}

impl Reporter {
    pub fn new(hosted: Arc<HostedInstance>) -> Self {
        Self {
            hosted,
            handler: Mutex::new(None),
            is_reporting: false.into(),
            posted: PostedTask::default(),
            live_timers: 0.into(),
        }
    }

    pub fn set_handler(&self, handler: Option<ComPtr<IComponentHandler>>) {
        *lock(&self.handler) = handler;
    }

    fn report(&self) {
        // Not a lock: a host may run its loop, and so our timer, from inside one of these calls.
        if !self.hosted.has_news() || self.is_reporting.swap(true, SeqCst) {
            return;
        }
        let handler = lock(&self.handler).clone();
        let extended = handler.as_ref().and_then(|handler| handler.cast::<IComponentHandler2>());
        let mut group = None;
        self.hosted.report(|param, report| {
            let Some(handler) = &handler else { return true };
            // The host gives a group's edits one timestamp.
            if group.is_none() {
                // SAFETY: we hold a counted reference to the handler, and pass it no pointers.
                group = extended.as_ref().inspect(|host| _ = unsafe { host.startGroupEdit() });
            }
            // SAFETY: we hold a counted reference to the handler, and pass it no pointers.
            unsafe {
                match report {
                    HostCall::Begin => handler.beginEdit(host_id(param)),
                    HostCall::Value(value) => handler.performEdit(host_id(param), param.to_knob(value).into()),
                    HostCall::End => handler.endEdit(host_id(param)),
                }
            };
            true
        });
        if let Some(host) = group {
            // SAFETY: we hold a counted reference to the handler, and pass it no pointers.
            unsafe { host.finishGroupEdit() };
        }
        if self.hosted.take_unsaved()
            && let Some(host) = &extended
        {
            // SAFETY: we hold a counted reference to the handler, and pass it no pointers.
            unsafe { host.setDirty(1) };
        }
        self.is_reporting.store(false, SeqCst);
    }

    /// Reports from `run_loop` until the result is dropped, and calls `also` on each tick.
    pub fn report_from(
        self: &Arc<Self>,
        run_loop: ComPtr<IRunLoop>,
        also: impl Fn() + 'static,
    ) -> Option<ReportingTimer> {
        let (reporter, has_ticked) = (self.clone(), Arc::new(AtomicBool::new(false)));
        let seen = has_ticked.clone();
        let timer = Timer::start(run_loop, move || {
            if !seen.swap(true, SeqCst) {
                reporter.live_timers.fetch_add(1, SeqCst);
            }
            reporter.report();
            also();
        })?;
        Some(ReportingTimer { _timer: timer, reporter: self.clone(), has_ticked })
    }
}

/// While this lives, a timer on a run loop reports the edits. Once it has ticked, our own thread leaves them to it.
pub(super) struct ReportingTimer {
    _timer: Timer,
    reporter: Arc<Reporter>,
    has_ticked: Arc<AtomicBool>,
}

impl Drop for ReportingTimer {
    fn drop(&mut self) {
        if self.has_ticked.swap(true, SeqCst) {
            self.reporter.live_timers.fetch_sub(1, SeqCst);
        }
    }
}

/// A thread that sees to reporting while no run loop does.
pub(super) struct ReportingThread {
    thread: Option<JoinHandle<()>>,
    stopping: Arc<AtomicBool>,
    _timer: Option<ReportingTimer>,
}

impl ReportingThread {
    /// UI thread.
    pub fn start(reporter: Arc<Reporter>, run_loop: Option<ComPtr<IRunLoop>>) -> Self {
        let reporting_timer = run_loop.and_then(|run_loop| reporter.report_from(run_loop, || ()));
        let stopping = Arc::new(AtomicBool::new(false));
        let should_stop = stopping.clone();
        let thread = std::thread::Builder::new().name("moondust-host".into()).spawn(move || {
            while !should_stop.load(SeqCst) {
                if reporter.hosted.has_news() && reporter.live_timers.load(SeqCst) == 0 {
                    contain(|| dispatch(&reporter));
                }
                std::thread::park_timeout(POLL_EVERY);
            }
        });
        let thread = thread.inspect_err(|error| tracing::error!("edits will not reach the host: {error}")).ok();
        Self { thread, stopping, _timer: reporting_timer }
    }

    pub fn waker(&self) -> impl Fn() + Send + Sync + use<> {
        let thread = self.thread.as_ref().map(|handle| handle.thread().clone());
        move || thread.iter().for_each(std::thread::Thread::unpark)
    }
}

fn dispatch(reporter: &Arc<Reporter>) {
    if !cfg!(any(windows, target_os = "macos")) {
        return reporter.report();
    }
    let Some(ticket) = reporter.posted.ticket(Instant::now()) else { return };
    let (later, waiting_thread) = (Arc::downgrade(reporter), std::thread::current());
    reporter.hosted.run_on_ui_thread(move || {
        let Some(reporter) = later.upgrade() else { return };
        ticket.run(|| _ = contain(|| reporter.report()));
        waiting_thread.unpark();
    });
}

impl Drop for ReportingThread {
    fn drop(&mut self) {
        self.stopping.store(true, SeqCst);
        if let Some(thread) = self.thread.take() {
            thread.thread().unpark();
            let _ = thread.join();
        }
    }
}
