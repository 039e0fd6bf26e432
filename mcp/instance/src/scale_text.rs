//! A Scala scale as its files' text, for saved state and for the socket.

use moondust_score::Scale;
use rmcp::schemars::{self, JsonSchema};
use serde::{Deserialize, Serialize};

use crate::error::{Result, refused};

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct ScaleText {
    /// The text of a `.scl` file.
    scl: String,
    /// The text of a `.kbm` file, which lays the scale out on the keys.
    kbm: Option<String>,
}

impl ScaleText {
    pub fn of(scale: &Scale) -> Self {
        Self { scl: scale.scl().into(), kbm: scale.kbm().map(Into::into) }
    }

    pub fn parse(self) -> Result<Scale> {
        Scale::parse(&self.scl, self.kbm.as_deref()).map_err(refused)
    }
}
