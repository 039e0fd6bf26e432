//! What the editor remembers. It is kept with the instance's state, and the size in the settings too, for new instances.

use moondust_instance::Instance;
use moondust_presets::Settings;
use serde::{Deserialize, Serialize};

use crate::compare::Compare;
use crate::pages::Page;
use crate::scaling::{BASE_SIZE, MAX_SCALE, MIN_SIZE};

const VERSION: u32 = 1;
const SIZE_KEY: &str = "editorSize";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct EditorMemory {
    version: u32,
    pub page: Page,
    pub size: Option<[f32; 2]>,
    pub compare: Compare,
    /// What a later release stored, which is written back as it was.
    #[serde(flatten)]
    unknown: serde_json::Map<String, serde_json::Value>,
}

impl EditorMemory {
    /// Anything unreadable gives the defaults, as none of it is part of the sound.
    pub fn parse(stored: &str) -> Self {
        let memory: Self = serde_json::from_str(stored).unwrap_or_default();
        Self { version: memory.version.max(VERSION), ..memory }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}

/// The size at which to open the window, in the screen's logical pixels.
pub fn window_size(instance: &Instance) -> [f32; 2] {
    let shared = || Settings::new(instance.folders()).get(SIZE_KEY).ok().flatten();
    let size = EditorMemory::parse(&instance.editor_settings()).size.or_else(shared).unwrap_or(BASE_SIZE.into());
    [0, 1].map(|axis| size[axis].clamp(MIN_SIZE[axis], BASE_SIZE[axis] * MAX_SCALE))
}

pub fn share_size(instance: &Instance, size: [f32; 2]) -> Result<(), moondust_presets::Error> {
    Settings::new(instance.folders()).set(SIZE_KEY, &size)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_format_still_opens() {
        let stored = include_str!("tests/fixtures/editor-settings-v1.json");
        let memory = EditorMemory::parse(stored);
        assert_eq!((memory.page, memory.size), (Page::Space, Some([1800.0, 1110.0])));
        let value = |json| serde_json::from_str::<serde_json::Value>(json).unwrap();
        assert_eq!(value(&memory.to_json()), value(stored));
    }

    #[test]
    fn a_later_format_keeps_what_is_new_in_it() {
        let memory = EditorMemory::parse(r#"{"version": 2, "page": "matrix", "theme": "day"}"#);
        assert_eq!(memory.page, Page::Voice);
        assert!(memory.to_json().contains(r#""theme":"day""#) && memory.to_json().contains(r#""version":2"#));
    }
}
