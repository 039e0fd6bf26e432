//! What the catalog keeps between runs. It can always be rebuilt, so any fault just empties it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use moondust_engine::{Param, Patch};
use moondust_listen::similarity::Character;
use serde::{Deserialize, Serialize};

use crate::disk::{FileStamp, create_folder, stable_hash};
use crate::{Error, Library, Preset, read_limited, write_atomically};

const MAX_BYTES: u64 = 256 << 20;
const MAX_TAGS: usize = 32;

/// What is known of a preset without opening it again.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Summary {
    pub(super) sound: SoundKey,
    pub(super) tags: Vec<String>,
    pub(super) description: String,
}

impl Summary {
    pub(super) fn of(preset: &Preset) -> Summary {
        let tags = preset.tags.iter().take(MAX_TAGS).map(|tag| crate::names::shortened(tag)).collect();
        Summary { sound: sound_key(&preset.patch), tags, description: preset.description.chars().take(300).collect() }
    }
}

/// A hash of a patch's values, so that a renamed, copied or retagged preset is not measured again.
pub(super) type SoundKey = u64;

pub(super) fn sound_key(patch: &Patch) -> SoundKey {
    stable_hash(Param::ALL.map(|param| patch[param].to_le_bytes()).as_flattened())
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Cache {
    version: String,
    /// By preset name.
    pub(super) files: HashMap<String, (FileStamp, Summary)>,
    /// `None` for a silent patch.
    pub(super) characters: HashMap<SoundKey, Option<Character>>,
}

impl Cache {
    pub(super) fn path(library: &Library) -> PathBuf {
        let folder = stable_hash(library.folder().as_os_str().as_encoded_bytes());
        library.folders().cache().join(format!("catalog-{folder:016x}.json"))
    }

    pub(super) fn load(path: &Path) -> Cache {
        let version = format!("{}/{}", env!("CARGO_PKG_VERSION"), Character::REVISION);
        let stored = read_limited(path, MAX_BYTES).ok().and_then(|json| serde_json::from_slice::<Cache>(&json).ok());
        stored.filter(|cache| cache.version == version).unwrap_or(Cache { version, ..Cache::default() })
    }

    /// Two processes may save at once. One's work is then repeated later, and nothing worse.
    pub(super) fn save(&self, path: &Path) {
        let write = || {
            path.parent().map_or(Ok(()), create_folder)?;
            write_atomically(path, &serde_json::to_vec(self).map_err(|cause| Error::json(path, &cause))?)
        };
        if let Err(error) = write() {
            tracing::warn!("measurements were not cached: {error}");
        }
    }
}
