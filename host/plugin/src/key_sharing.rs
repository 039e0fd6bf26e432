//! Which keys the open editor uses just now, and a way in for those that a host delivers itself.

use egui::{Context, Event, Key, Modifiers, RawInput};
use moondust_instance::threads::lock;
use std::sync::{Arc, Mutex};

/// Any thread. Clones are the same.
#[derive(Clone, Default)]
pub(crate) struct KeySharing(Arc<Mutex<Option<OpenEditor>>>);

struct OpenEditor {
    context: Context,
    /// `None` means all, while text is typed.
    wanted: Option<Vec<Key>>,
    delivered: Vec<Event>,
}

impl KeySharing {
    pub fn open(&self, context: &Context) {
        context.add_plugin(self.clone());
        *lock(&self.0) = Some(OpenEditor { context: context.clone(), wanted: Some(Vec::new()), delivered: Vec::new() });
    }

    pub fn close(&self) {
        let editor = lock(&self.0).take();
        drop(editor);
    }

    pub fn set_wanted(&self, wanted: Option<Vec<Key>>) {
        if let Some(editor) = &mut *lock(&self.0) {
            editor.wanted = wanted;
        }
    }

    /// A key that egui has no name for is wanted only as text.
    pub fn wants(&self, key: Option<Key>) -> bool {
        let is_among = |wanted: &Vec<Key>| key.is_some_and(|key| wanted.contains(&key));
        lock(&self.0).as_ref().is_some_and(|editor| editor.wanted.as_ref().is_none_or(is_among))
    }

    /// Gives the editor a key's press and release and what it types, if it wants that key. Says whether it did.
    pub fn deliver(&self, key: Option<Key>, typed: Option<char>, modifiers: Modifiers) -> bool {
        if !self.wants(key) {
            return false;
        }
        let stroke = |pressed| key.map(|key| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
        // Windows reports AltGr, which types, as Ctrl and Alt.
        let typed = typed.filter(|typed| !typed.is_control() && (!modifiers.command || modifiers.alt));
        let events = [stroke(true), typed.map(|typed| Event::Text(typed.into())), stroke(false)];
        let context = lock(&self.0).as_mut().map(|editor| {
            editor.delivered.extend(events.into_iter().flatten());
            editor.context.clone()
        });
        context.inspect(|context| context.request_repaint()).is_some()
    }
}

impl egui::Plugin for KeySharing {
    fn debug_name(&self) -> &'static str {
        "keys from the host"
    }

    fn input_hook(&mut self, _: &Context, input: &mut RawInput) {
        if let Some(editor) = &mut *lock(&self.0) {
            input.events.append(&mut editor.delivered);
        }
    }
}
