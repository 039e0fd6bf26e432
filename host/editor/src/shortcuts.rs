//! Keys that work anywhere in the window, and which keys a host may have.

use egui::{Key, Key::*, Modifiers, Ui};
use moondust_instance::Instance;

use crate::browser::Browser;
use crate::controls::SoundControls;

/// In a host, saving is the project's and the space bar is the transport's, so only the app takes those keys.
pub fn handle(ui: &Ui, controls: &mut SoundControls, browser: &mut Browser, is_app: bool) {
    let pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
    for (key, direction) in [(ArrowUp, -1), (ArrowDown, 1)] {
        if browser.takes_arrows(ui) && pressed(Modifiers::NONE, key) {
            browser.step(controls, direction);
        }
    }
    if ui.text_edit_focused() || browser.has_dialog() {
        return;
    }
    if !is_app {
        pressed(Modifiers::NONE, Space);
    }
    // Those with Shift come first, as the others match with Shift too.
    let shifted = Modifiers::COMMAND | Modifiers::SHIFT;
    if pressed(shifted, Z) || pressed(Modifiers::COMMAND, Y) {
        redo(controls);
    } else if pressed(Modifiers::COMMAND, Z) {
        undo(controls);
    } else if is_app && pressed(shifted, S) {
        browser.save_as(controls);
    } else if is_app && pressed(Modifiers::COMMAND, S) {
        browser.save(controls);
    } else if controls.learning.is_some() && pressed(Modifiers::NONE, Escape) {
        controls.instance.learn(None);
    }
}

pub fn undo(controls: &mut SoundControls) {
    controls.let_go();
    if let Some(outcome) = controls.stars.undo(&controls.instance) {
        controls.notices.report(outcome);
    } else if controls.instance.next_undo().is_some() {
        controls.undo_or_redo(Instance::undo);
    }
}

pub fn redo(controls: &mut SoundControls) {
    controls.let_go();
    if let Some(outcome) = controls.stars.redo(&controls.instance) {
        controls.notices.report(outcome);
    } else if controls.instance.next_redo().is_some() {
        controls.undo_or_redo(Instance::redo);
    }
}

/// `None` while text is being typed, which takes every key.
pub fn wanted_keys(ui: &Ui, controls: &SoundControls, browser: &Browser) -> Option<Vec<Key>> {
    if ui.text_edit_focused() {
        return None;
    }
    let mut keys = vec![Tab];
    if browser.takes_arrows(ui) {
        keys.extend([ArrowUp, ArrowDown]);
    }
    if ui.input(|input| input.modifiers.command) {
        keys.extend([Z, Y]);
    }
    if ui.memory(|memory| memory.focused().is_some()) {
        keys.extend([ArrowUp, ArrowDown, ArrowLeft, ArrowRight, PageUp, PageDown, Enter, Delete, Backspace, Escape]);
    } else if controls.learning.is_some() || browser.has_dialog() || ui.any_popup_open() {
        keys.push(Escape);
    }
    Some(keys)
}
