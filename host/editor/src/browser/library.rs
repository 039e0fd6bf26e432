//! What all the browser's parts do with the library.

use std::time::SystemTime;

use moondust_instance::{Author, LoadedPreset};
use moondust_presets::{Entry, Library};

use crate::controls::SoundControls;

pub const MUSICIAN: Author = Author::Editor;
pub const SAVE_NOTE: &str = "saved in the editor";

pub fn has_file(preset: &LoadedPreset) -> bool {
    preset.path().is_some_and(|path| path.exists())
}

pub fn library(controls: &SoundControls) -> Library {
    Library::open(controls.instance.folders())
}

pub fn load(controls: &mut SoundControls, entry: Entry) -> bool {
    let left_unsaved = controls.status.unsaved.then(|| controls.status.preset.name.clone());
    let loaded = controls.ask(|instance, author| instance.load_entry(entry, author)).is_some();
    if let Some(name) = left_unsaved.filter(|_| loaded) {
        controls.notices.news(format!("Undo brings back your unsaved changes to {name}"));
    }
    loaded
}

/// How long ago a time of the library's records was.
pub fn age(time: &str) -> String {
    let Ok(then) = humantime::parse_rfc3339(time) else { return time.into() };
    match SystemTime::now().duration_since(then).unwrap_or_default().as_secs() / 60 {
        0 => "just now".into(),
        minutes @ 1..120 => format!("{minutes} min ago"),
        minutes @ 120..2880 => format!("{} hours ago", minutes / 60),
        _ => time.chars().take("2000-01-01".len()).collect(),
    }
}
