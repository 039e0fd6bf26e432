//! What the window draws, and which keys it keeps.

use crate::hosted::HostedInstance;
use egui_baseview::baseview::{HandlerError, WindowSize};
use egui_baseview::{Frame, KeyCapture};
use moondust_editor::Editor;
use moondust_instance::threads::{contain, lock};
use std::cell::Cell;
use std::sync::Arc;
use std::sync::mpsc::Sender;

thread_local! {
    /// Dropped as the window's thread ends, which is how the host's thread can wait for that.
    static ALIVE: Cell<Option<Sender<()>>> = const { Cell::new(None) };
}

pub(super) struct EditorApp {
    hosted: Arc<HostedInstance>,
    /// `None` after a panic.
    editor: Option<Editor>,
    context: Option<egui::Context>,
    alive: Sender<()>,
    #[cfg(target_os = "linux")]
    relay: Option<super::key_relay::KeyRelay>,
    #[cfg(windows)]
    key_hook: Option<super::key_hook::KeyHook>,
}

impl EditorApp {
    pub fn new(hosted: Arc<HostedInstance>, alive: Sender<()>) -> Self {
        Self {
            editor: contain(|| Editor::new(hosted.instance.clone())),
            hosted,
            context: None,
            alive,
            #[cfg(target_os = "linux")]
            relay: None,
            #[cfg(windows)]
            key_hook: None,
        }
    }

    /// The keys that the editor uses just now, or `None` for all of them.
    fn wanted_keys(&self) -> Option<Vec<egui::Key>> {
        self.editor.as_ref().map_or(Some(Vec::new()), Editor::wanted_keys)
    }
}

impl Drop for EditorApp {
    fn drop(&mut self) {
        self.hosted.keys.close();
    }
}

impl egui_baseview::App for EditorApp {
    fn build(&mut self, context: egui::Context, frame: &mut Frame) -> Result<(), HandlerError> {
        self.hosted.keys.open(&context);
        self.context = Some(context);
        frame.set_key_capture(KeyCapture::IgnoreAll);
        if cfg!(target_os = "linux") {
            ALIVE.set(Some(self.alive.clone()));
        }
        #[cfg(target_os = "linux")]
        {
            self.relay = super::key_relay::KeyRelay::new(frame.baseview_window());
        }
        #[cfg(windows)]
        {
            use raw_window_handle::{HasWindowHandle, RawWindowHandle};
            let window = frame.baseview_window();
            if let Ok(RawWindowHandle::Win32(handle)) = window.window_handle().map(|handle| handle.as_raw()) {
                let keys = self.hosted.keys.clone();
                _ = self.key_hook.insert(super::key_hook::KeyHook::new(handle.hwnd.get(), keys));
            }
            // A CLAP's window is made only now that it has a parent, at that display's scale, and with no call of this.
            self.resized(window.size());
        }
        Ok(())
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut Frame) {
        // Before drawing: the Enter that ends some typing was still the editor's.
        #[cfg(target_os = "linux")]
        if let Some(relay) = &self.relay {
            relay.pass_on(self.wanted_keys().as_deref());
        }
        match &mut self.editor {
            Some(editor) => {
                if contain(|| editor.ui(ui)).is_none() {
                    contain(|| drop(self.editor.take()));
                    ui.ctx().request_repaint();
                }
            }
            None => _ = ui.label("The editor has failed, but the sound is safe. Close this window and open it again."),
        }
        self.hosted.keys.set_wanted(self.wanted_keys());
        frame.set_key_capture(self.wanted_keys().map_or(KeyCapture::CaptureAll, |keys| {
            KeyCapture::CaptureKeys(keys.into_iter().flat_map(spellings).collect())
        }));
    }

    fn resized(&mut self, size: WindowSize) {
        let mut scales = lock(&self.hosted.geometry.0);
        scales.open_size = Some(size.physical);
        // It may have moved to another display. The factor given includes the editor's own zoom.
        if let Some(context) = &self.context {
            scales.used = Some(size.scale_factor / f64::from(context.zoom_factor()));
        }
    }
}

/// baseview names a key by what it types, so a letter has two names.
fn spellings(key: egui::Key) -> Vec<egui_baseview::Key> {
    let names = match key {
        egui::Key::Space => vec![" ".to_owned()],
        egui::Key::ArrowUp | egui::Key::ArrowDown | egui::Key::ArrowLeft | egui::Key::ArrowRight => {
            vec![format!("Arrow{}", key.name())]
        }
        _ => vec![key.name().to_owned(), key.name().to_lowercase()],
    };
    names.iter().filter_map(|name| name.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_keep_their_meaning() {
        let spelled = |key| spellings(key).iter().map(ToString::to_string).collect::<Vec<_>>();
        assert_eq!(spelled(egui::Key::Z), ["Z", "z"]);
        assert_eq!(spelled(egui::Key::ArrowLeft), ["ArrowLeft"]);
        assert_eq!(spelled(egui::Key::Escape), ["Escape"]);
        assert_eq!(spelled(egui::Key::Space), [" "]);
    }
}
