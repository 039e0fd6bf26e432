//! What a later version of Moondust put in a saved state, kept so that it is saved again as it came.

use std::collections::BTreeMap;

use moondust_engine::Patch;
use serde_json::Value;

#[derive(Default)]
pub(crate) struct NewerState {
    pub values: BTreeMap<String, f32>,
    pub keys: BTreeMap<String, Value>,
    /// A state too new to read, with the sound that played in its place. Until that sound is changed, saving gives the
    /// state back, so opening and saving a project with an older Moondust loses nothing.
    pub unread: Option<(Vec<u8>, Patch)>,
}
