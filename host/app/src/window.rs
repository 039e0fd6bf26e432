//! The app's window.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{anyhow, bail};
use crossbeam_channel::RecvTimeoutError;
use eframe::egui::{Context, Ui, ViewportBuilder, ViewportCommand};
use moondust_editor::{Devices, Editor, MIN_SIZE, window_size};
use moondust_instance::Instance;

const WITHOUT_WINDOW: &str = "run `moondust play --no-window` to play without one";

struct AppWindow {
    editor: Editor,
    finish: Option<Box<dyn FnOnce()>>,
}

impl eframe::App for AppWindow {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.editor.ui(ui);
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        if let Some(finish) = self.finish.take() {
            finish();
        }
    }
}

/// Fails, before any device is opened, where there is no screen to open a window on.
pub fn check_display() -> anyhow::Result<()> {
    if cfg!(all(unix, not(target_os = "macos"))) && std::env::var_os("DISPLAY").is_none_or(|name| name.is_empty()) {
        bail!("there is no display for the window (DISPLAY is not set); {WITHOUT_WINDOW}");
    }
    Ok(())
}

/// Shows the editor until its window is closed or `quit` is set. It must run on the main thread.
///
/// `finish` is called as the window closes, because after Cmd-Q on macOS this never returns.
pub fn run(
    instance: Instance,
    devices: Box<dyn Devices>,
    quit: Arc<AtomicBool>,
    finish: Box<dyn FnOnce()>,
) -> anyhow::Result<()> {
    let viewport = ViewportBuilder::default()
        .with_app_id("moondust")
        .with_inner_size(window_size(&instance))
        .with_min_inner_size(MIN_SIZE);
    let (opened, window) = crossbeam_channel::bounded::<Context>(1);
    std::thread::scope(|scope| {
        scope.spawn(move || close_on_quit(&window, &quit));
        let create: eframe::AppCreator = Box::new(|creation| {
            _ = opened.send(creation.egui_ctx.clone());
            Ok(Box::new(AppWindow { editor: Editor::with_devices(instance, devices), finish: Some(finish) }))
        });
        let outcome = eframe::run_native("Moondust", eframe::NativeOptions { viewport, ..Default::default() }, create);
        drop(opened);
        outcome.map_err(|cause| anyhow!("the window could not be opened ({cause}); {WITHOUT_WINDOW}"))
    })
}

/// An idle window draws no frames, so it cannot look at the flag itself.
fn close_on_quit(window: &crossbeam_channel::Receiver<Context>, quit: &AtomicBool) {
    let Ok(ctx) = window.recv() else { return };
    while window.recv_timeout(Duration::from_millis(100)).err() == Some(RecvTimeoutError::Timeout) {
        if quit.load(Ordering::Relaxed) {
            ctx.send_viewport_cmd(ViewportCommand::Close);
        }
    }
}
