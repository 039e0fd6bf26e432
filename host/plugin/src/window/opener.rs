//! The window as nice-plug's CLAP wrapper opens it.

use super::embedded::{self, EmbeddedWindow};
use crate::geometry::RESIZE_HINT;
use crate::hosted::HostedInstance;
use egui_baseview::baseview::host::{Host, HostCallbacks, HostMainThreadCaller};
use egui_baseview::baseview::{HandlerError, WindowSize};
use nice_plug::context::gui::GuiContext;
use nice_plug::editor::dpi::NativeSize;
use nice_plug::editor::{self, Editor, EditorHandle, HostMethods, ParentWindowHandle, ResizeHint, SpawnedEditor};
use nice_plug::prelude::TrackInfo;
use std::error::Error;
use std::io;
use std::sync::Arc;

pub(crate) struct WindowOpener(pub Arc<HostedInstance>);

impl Editor for WindowOpener {
    type Handle = WindowHandle;

    fn spawn(
        &self,
        parent: Option<ParentWindowHandle>,
        _wait_for_parent: bool,
        _scale: Option<f64>,
        _: GuiContext,
        host: Option<HostMethods>,
    ) -> Result<SpawnedEditor<WindowHandle>, Box<dyn Error>> {
        let host = host.map_or_else(Host::new, |host| {
            Host::new().with_callbacks(Adapter(host.callbacks)).with_main_thread(Adapter(host.main_thread_caller))
        });
        Ok(SpawnedEditor { handle: WindowHandle, window: EmbeddedWindow::open(&self.0, parent, host)? })
    }

    fn size(&self) -> NativeSize<u32> {
        embedded::size(&self.0)
    }

    fn resize_hint(&self) -> ResizeHint {
        RESIZE_HINT
    }

    /// Called in both formats, with the window open or not.
    fn track_info_updated(&self, track: TrackInfo) {
        self.0.instance.set_track(Some(track.name()));
    }
}

pub(crate) struct WindowHandle;

fn outcome(is_done: bool) -> io::Result<()> {
    if is_done { Ok(()) } else { Err(io::Error::other("the window refused")) }
}

impl EditorHandle for WindowHandle {
    type Window = EmbeddedWindow;
    type Error = io::Error;

    fn run_until_closed(_: EmbeddedWindow) -> io::Result<()> {
        Err(io::Error::other("the host runs a plugin's window"))
    }

    fn set_parent(&self, parent: ParentWindowHandle, window: &EmbeddedWindow) -> io::Result<()> {
        outcome(window.set_parent(parent))
    }

    fn show(&self, window: &EmbeddedWindow) -> io::Result<()> {
        outcome(window.set_visible(true))
    }

    fn hide(&self, window: &EmbeddedWindow) -> io::Result<()> {
        outcome(window.set_visible(false))
    }

    fn set_size(&self, size: NativeSize<u32>, window: &EmbeddedWindow) -> io::Result<()> {
        outcome(window.resize(size))
    }

    fn adjust_size(&self, size: NativeSize<u32>, window: &EmbeddedWindow) -> Option<NativeSize<u32>> {
        Some(window.hosted.geometry.constrain(size))
    }

    fn set_fallback_scale_factor(&self, scale: f64, window: &EmbeddedWindow) -> io::Result<()> {
        outcome(window.hosted.geometry.suggest_scale(scale)).map(|()| window.follow_scale())
    }

    fn host_main_thread_callback(&self, window: &EmbeddedWindow) {
        window.serve();
    }

    // The editor hears of values from the instance.
    fn param_value_changed(&self, _: &str, _: f32) {}

    fn param_modulation_changed(&self, _: &str, _: f32) {}
}

/// nice-plug and baseview each declare the same two traits.
struct Adapter<T>(T);

impl HostCallbacks for Adapter<Box<dyn editor::HostCallbacks>> {
    fn request_resize(&mut self, size: WindowSize) -> Result<(), HandlerError> {
        self.0.request_resize(size.physical.into(), size.scale_factor).map_err(HandlerError::from_boxed)
    }

    fn destroyed(&mut self) {
        // The host would answer by destroying the window from inside its own callback. It closes it soon enough.
    }
}

impl HostMainThreadCaller for Adapter<Box<dyn editor::HostMainThreadCaller>> {
    fn call_main_thread(&mut self) {
        self.0.call_main_thread();
    }
}
