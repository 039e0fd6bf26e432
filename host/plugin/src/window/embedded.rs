//! The editor in a window that the host embeds.

use super::app;
use crate::geometry::{DisplayScales, MIN_SIZE, SCALES};
use crate::hosted::HostedInstance;
use egui_baseview::baseview::{self, host::Host};
use egui_baseview::{EguiWindow, EguiWindowSettings};
use moondust_instance::threads::{contain, lock};
use nice_plug::editor::dpi::{LogicalSize, NativeSize};
use nice_plug::prelude::ParentWindowHandle;
use std::error::Error;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// A window that hangs must not take the host with it.
const LONGEST_CLOSE: Duration = Duration::from_secs(10);

fn remembered_size(hosted: &HostedInstance) -> LogicalSize<f32> {
    contain(|| moondust_editor::window_size(&hosted.instance)).map_or(MIN_SIZE, LogicalSize::from)
}

/// The size that the window has, or will open at.
pub(crate) fn size(hosted: &HostedInstance) -> NativeSize<u32> {
    let open_size = lock(&hosted.geometry.0).open_size;
    let size = open_size.map_or_else(|| remembered_size(hosted).into(), Into::into);
    NativeSize::from_size(size, hosted.geometry.scale())
}

/// UI thread. Dropping it closes the window.
pub(crate) struct EmbeddedWindow {
    pub(super) hosted: Arc<HostedInstance>,
    /// `None` only while it is being dropped.
    native: Option<baseview::Window>,
    /// Disconnects once the editor and its thread, if it has one, are gone.
    gone: Receiver<()>,
}

impl EmbeddedWindow {
    /// Hidden until it is shown. Without a parent it waits for one.
    pub fn open(
        hosted: &Arc<HostedInstance>,
        parent: Option<ParentWindowHandle>,
        host: Host,
    ) -> Result<Self, Box<dyn Error>> {
        let logical_size = remembered_size(hosted);
        let settings = EguiWindowSettings::new()
            .with_title("Moondust")
            .with_size(logical_size)
            .with_min_size(Some(MIN_SIZE))
            .with_parent(parent.as_ref())
            .wait_for_parent()
            // The editor asks for its own repaints, so nothing needs polling.
            .with_repaint_poll_interval(Duration::from_secs(3600));
        let (alive, gone) = channel();
        let app = app::EditorApp::new(hosted.clone(), alive);
        let native =
            contain(|| EguiWindow::create_with_host(settings, app, host.into())).ok_or("the window panicked")??;
        let window = Self { hosted: hosted.clone(), native: Some(native), gone };
        // Not among the settings: baseview would take the scale but keep the unscaled size.
        window.rescale(logical_size.width.into());
        Ok(window)
    }

    /// Follows a scale that the host has just suggested.
    pub fn follow_scale(&self) {
        let width = self.with(|native| native.size().physical.width).unwrap_or_default();
        self.rescale(f64::from(width) / self.hosted.geometry.scale());
    }

    fn rescale(&self, logical_width: f64) {
        let suggested = lock(&self.hosted.geometry.0).suggested;
        if let Some(scale) = suggested {
            self.attempt(|native| native.suggest_fallback_scale_factor(scale));
        }
        if let Some(size) = self.with(|native| native.size().physical) {
            // baseview's own figure goes stale when it takes a suggestion, so the scale is read off the size.
            let used = (f64::from(size.width) / logical_width * 100.0).round() / 100.0;
            *lock(&self.hosted.geometry.0) =
                DisplayScales { suggested, used: SCALES.contains(&used).then_some(used), open_size: Some(size) };
        }
    }

    pub fn set_parent(&self, parent: ParentWindowHandle) -> bool {
        self.attempt(|native| native.set_parent(&parent))
    }

    pub fn set_visible(&self, visible: bool) -> bool {
        self.attempt(|native| if visible { native.show() } else { native.hide() })
    }

    pub fn resize(&self, size: NativeSize<u32>) -> bool {
        self.attempt(|native| native.resize(size))
    }

    /// Passes the window's own requests, such as a new size, to the host.
    pub fn serve(&self) {
        self.with(baseview::Window::host_main_thread_callback);
    }

    fn with<R>(&self, job: impl FnOnce(&baseview::Window) -> R) -> Option<R> {
        contain(|| self.native.as_ref().map(job)).flatten()
    }

    fn attempt(&self, job: impl FnOnce(&baseview::Window) -> Result<(), baseview::Error>) -> bool {
        self.with(job).is_some_and(|result| result.inspect_err(|error| tracing::error!("window: {error}")).is_ok())
    }
}

impl Drop for EmbeddedWindow {
    fn drop(&mut self) {
        // baseview passes on a panic of its thread here.
        contain(|| drop(self.native.take()));
        // On X11 it often returns while that thread still draws, into a window that the host is about to destroy.
        if cfg!(target_os = "linux") {
            let _ = self.gone.recv_timeout(LONGEST_CLOSE);
        }
        lock(&self.hosted.geometry.0).open_size = None;
    }
}
