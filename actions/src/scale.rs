//! Reading a Scala scale from its files.

use std::path::Path;

use anyhow::{Result, anyhow};
use moondust_presets::{decode_text, read_limited};
use moondust_score::{MAX_SCALE_BYTES, Scale};

/// `mapping` is the `.kbm` file that lays the scale on the keys.
pub fn read_scale(scale: &Path, mapping: Option<&Path>) -> Result<Scale> {
    let text = |path| read_limited(path, MAX_SCALE_BYTES as u64).map(|bytes| decode_text(&bytes));
    Scale::parse(&text(scale)?, mapping.map(text).transpose()?.as_deref()).map_err(|fault| {
        let file = mapping.filter(|_| fault.is_in_mapping).unwrap_or(scale);
        anyhow!("{}, line {}: {}", file.display(), fault.line, fault.problem)
    })
}
