//! The window as a VST3 view.
//!
//! nice-plug's view ignores a scale given before it opens, and on Linux leaves two sockets and a handler in the
//! host's run loop each time.

use super::keys;
use super::reporting::{Reporter, ReportingTimer};
use crate::hosted::HostedInstance;
use crate::window::{self, EmbeddedWindow};
use egui_baseview::baseview::host::{Host, HostCallbacks, HostMainThreadCaller};
use egui_baseview::baseview::{HandlerError, WindowSize};
use moondust_instance::threads::contain;
use nice_plug::editor::ParentWindowHandle;
use nice_plug::editor::dpi::NativeSize;
use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_void};
use std::ptr::NonNull;
use std::rc::Rc;
use std::sync::Arc;
use vst3::Steinberg::IPlugViewContentScaleSupport_::ScaleFactor;
use vst3::Steinberg::{
    self, FIDString, IPlugFrame, IPlugFrameTrait, IPlugView, IPlugViewContentScaleSupport,
    IPlugViewContentScaleSupportTrait, IPlugViewTrait, TBool, ViewRect, char16, int16, kInvalidArgument, kResultFalse,
    kResultOk, tresult,
};
use vst3::{Class, ComPtr, ComRef, ComWrapper};

const PLATFORM: FIDString = if cfg!(windows) {
    Steinberg::kPlatformTypeHWND
} else if cfg!(target_os = "macos") {
    Steinberg::kPlatformTypeNSView
} else {
    Steinberg::kPlatformTypeX11EmbedWindowID
};

/// UI thread. Hosts call back in from `resizeView`, so no borrow is held across a call to the host or the window.
pub(super) struct PlugView {
    hosted: Arc<HostedInstance>,
    reporter: Arc<Reporter>,
    frame: Rc<Frame>,
    reporting_timer: Cell<Option<ReportingTimer>>,
    window: RefCell<Option<Rc<EmbeddedWindow>>>,
}

#[derive(Default)]
struct Frame {
    host: RefCell<Option<ComPtr<IPlugFrame>>>,
    /// The view that owns this. Counting the reference would keep it alive for ever.
    view: Cell<Option<NonNull<IPlugView>>>,
}

impl Frame {
    fn request_size(&self, size: NativeSize<u32>) -> bool {
        let (Some(host), Some(view)) = (self.host.borrow().clone(), self.view.get()) else { return false };
        // SAFETY: the view clears this pointer when it is dropped, and the rectangle outlives the call.
        unsafe { host.resizeView(view.as_ptr(), &mut rectangle(size)) == kResultOk }
    }
}

struct Callbacks(Rc<Frame>);

impl HostCallbacks for Callbacks {
    fn request_resize(&mut self, size: WindowSize) -> Result<(), HandlerError> {
        let is_resized = self.0.request_size(NativeSize::from_logical_or_physical(size.logical, size.physical));
        if is_resized { Ok(()) } else { Err(HandlerError::from_boxed("the host refused the size".into())) }
    }

    fn destroyed(&mut self) {}
}

/// Only X11's window has a thread of its own, and the run loop's timer looks for its requests.
struct Polled;

impl HostMainThreadCaller for Polled {
    fn call_main_thread(&mut self) {}
}

fn rectangle(size: NativeSize<u32>) -> ViewRect {
    ViewRect { left: 0, top: 0, right: size.width as i32, bottom: size.height as i32 }
}

fn size_of(rect: &ViewRect) -> NativeSize<u32> {
    let length = |from: i32, to: i32| to.saturating_sub(from).max(1) as u32;
    NativeSize { width: length(rect.left, rect.right), height: length(rect.top, rect.bottom) }
}

fn outcome(is_done: bool) -> tresult {
    if is_done { kResultOk } else { kResultFalse }
}

impl Class for PlugView {
    type Interfaces = (IPlugView, IPlugViewContentScaleSupport);
}

impl PlugView {
    pub fn create(hosted: Arc<HostedInstance>, reporter: Arc<Reporter>) -> Option<ComPtr<IPlugView>> {
        if !window::can_open() {
            return None;
        }
        let view = Self {
            hosted,
            reporter,
            frame: Rc::default(),
            reporting_timer: Cell::new(None),
            window: RefCell::new(None),
        };
        let view = ComWrapper::new(view);
        let pointer = view.to_com_ptr::<IPlugView>()?;
        view.frame.view.set(NonNull::new(pointer.as_ptr()));
        Some(pointer)
    }

    fn window(&self) -> Option<Rc<EmbeddedWindow>> {
        self.window.borrow().clone()
    }

    /// Tells the host if the window's size is no longer `known`.
    fn announce_size(&self, known: NativeSize<u32>) {
        let size = window::size(&self.hosted);
        if size != known {
            self.frame.request_size(size);
        }
    }
}

impl Drop for PlugView {
    fn drop(&mut self) {
        self.frame.view.set(None);
    }
}

impl IPlugViewTrait for PlugView {
    unsafe fn isPlatformTypeSupported(&self, platform: FIDString) -> tresult {
        // SAFETY: a platform that is not null is a C string, as is ours.
        outcome(!platform.is_null() && unsafe { CStr::from_ptr(platform) == CStr::from_ptr(PLATFORM) })
    }

    unsafe fn attached(&self, parent: *mut c_void, platform: FIDString) -> tresult {
        let Some(parent) = NonNull::new(parent) else { return kInvalidArgument };
        // SAFETY: the platform is the host's, and is null or a C string.
        if unsafe { self.isPlatformTypeSupported(platform) } != kResultOk || self.window().is_some() {
            return kResultFalse;
        }
        let parent = if cfg!(windows) {
            ParentWindowHandle::Win32Hwnd(parent.addr().cast_signed())
        } else if cfg!(target_os = "macos") {
            ParentWindowHandle::AppKitNsView(parent)
        } else {
            ParentWindowHandle::XlibWindow(parent.addr().get() as _)
        };
        let expected_size = window::size(&self.hosted);
        let host = Host::new().with_callbacks(Callbacks(self.frame.clone())).with_main_thread(Polled);
        let opened = EmbeddedWindow::open(&self.hosted, Some(parent), host);
        let Ok(window) = opened.map(Rc::new).inspect_err(|error| tracing::error!("no window: {error}")) else {
            return kResultFalse;
        };
        self.window.replace(Some(window.clone()));

        let run_loop = self.frame.host.borrow().as_ref().and_then(ComPtr::cast);
        let served = Rc::downgrade(&window);
        let serve = move || served.upgrade().iter().for_each(|window| window.serve());
        self.reporting_timer.set(run_loop.and_then(|run_loop| self.reporter.report_from(run_loop, serve)));
        self.announce_size(expected_size);
        window.set_visible(true);
        kResultOk
    }

    unsafe fn removed(&self) -> tresult {
        self.reporting_timer.take();
        drop(self.window.take());
        kResultOk
    }

    // The window gets the pointer's input for itself.
    unsafe fn onWheel(&self, _: f32) -> tresult {
        kResultFalse
    }

    /// Some hosts keep the keyboard, and offer each key this way.
    unsafe fn onKeyDown(&self, character: char16, code: int16, modifiers: int16) -> tresult {
        let (key, typed, modifiers) = keys::translate(character, code, modifiers);
        outcome(contain(|| self.hosted.keys.deliver(key, typed, modifiers)) == Some(true))
    }

    unsafe fn onKeyUp(&self, character: char16, code: int16, modifiers: int16) -> tresult {
        outcome(self.hosted.keys.wants(keys::translate(character, code, modifiers).0))
    }

    unsafe fn onFocus(&self, _: TBool) -> tresult {
        kResultOk
    }

    unsafe fn getSize(&self, rect: *mut ViewRect) -> tresult {
        // SAFETY: the rectangle is null or valid for this call.
        let Some(rect) = (unsafe { rect.as_mut() }) else { return kInvalidArgument };
        *rect = rectangle(window::size(&self.hosted));
        kResultOk
    }

    unsafe fn onSize(&self, rect: *mut ViewRect) -> tresult {
        // SAFETY: the rectangle is null or valid for this call.
        let Some(rect) = (unsafe { rect.as_ref() }) else { return kInvalidArgument };
        outcome(self.window().is_none_or(|window| window.resize(size_of(rect))))
    }

    unsafe fn setFrame(&self, frame: *mut IPlugFrame) -> tresult {
        if frame.is_null() {
            // The timer's run loop belongs to the frame.
            self.reporting_timer.take();
        }
        // SAFETY: the host gives null or a valid frame, of which we count a reference.
        self.frame.host.replace(unsafe { ComRef::from_raw(frame) }.map(|frame| frame.to_com_ptr()));
        kResultOk
    }

    unsafe fn canResize(&self) -> tresult {
        kResultOk
    }

    unsafe fn checkSizeConstraint(&self, rect: *mut ViewRect) -> tresult {
        // SAFETY: the rectangle is null or valid for this call.
        let Some(rect) = (unsafe { rect.as_mut() }) else { return kInvalidArgument };
        let size = rectangle(self.hosted.geometry.constrain(size_of(rect)));
        (rect.right, rect.bottom) = (rect.left.saturating_add(size.right), rect.top.saturating_add(size.bottom));
        kResultOk
    }
}

impl IPlugViewContentScaleSupportTrait for PlugView {
    unsafe fn setContentScaleFactor(&self, scale: ScaleFactor) -> tresult {
        let old_size = window::size(&self.hosted);
        if !self.hosted.geometry.suggest_scale(scale.into()) {
            return kResultFalse;
        }
        if let Some(window) = self.window() {
            window.follow_scale();
        }
        self.announce_size(old_size);
        kResultOk
    }
}
