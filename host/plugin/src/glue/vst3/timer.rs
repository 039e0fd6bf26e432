//! A timer on the host's run loop: on Linux, a VST3 plugin's only way onto the UI thread.

use moondust_instance::threads::contain;
use vst3::Steinberg::Linux::{IRunLoop, IRunLoopTrait, ITimerHandler, ITimerHandlerTrait};
use vst3::Steinberg::kResultOk;
use vst3::{Class, ComPtr, ComWrapper};

const PERIOD_MS: u64 = 15;

/// Ticks until dropped.
pub(super) struct Timer {
    run_loop: ComPtr<IRunLoop>,
    handler: ComPtr<ITimerHandler>,
}

struct Tick(Box<dyn Fn()>);

impl Class for Tick {
    type Interfaces = (ITimerHandler,);
}

impl ITimerHandlerTrait for Tick {
    unsafe fn onTimer(&self) {
        contain(&self.0);
    }
}

impl Timer {
    /// UI thread.
    pub fn start(run_loop: ComPtr<IRunLoop>, tick: impl Fn() + 'static) -> Option<Self> {
        let handler = ComWrapper::new(Tick(Box::new(tick))).to_com_ptr::<ITimerHandler>()?;
        // SAFETY: we keep the handler alive until it is unregistered.
        (unsafe { run_loop.registerTimer(handler.as_ptr(), PERIOD_MS) } == kResultOk)
            .then(|| Self { run_loop, handler })
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        // SAFETY: the handler was registered with this run loop, and we hold references to both.
        unsafe { self.run_loop.unregisterTimer(self.handler.as_ptr()) };
    }
}
