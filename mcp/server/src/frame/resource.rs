//! A resource's declaration: text at a fixed address, or a family of them with one `{name}` at the end.

use anyhow::{Context, Result};
use moondust_actions::text::printable;
use moondust_presets::Error;
use percent_encoding::percent_decode_str;
use rmcp::ErrorData;

use super::reply::{TEXT_BYTES, page_of};
use crate::state::ServerState;

const PLACEHOLDER: &str = "{name}";

pub struct Resource {
    /// Such as `moondust://presets` or `moondust://presets/{name}`.
    pub uri: &'static str,
    pub name: &'static str,
    pub description: &'static str,
    /// Gets the decoded `{name}`, which is empty for a fixed address. It may block.
    pub read: fn(&ServerState, &str) -> Result<String>,
}

impl Resource {
    pub fn is_template(&self) -> bool {
        self.uri.ends_with(PLACEHOLDER)
    }

    /// The text at `uri`, if that is this resource's. A long one goes on at `uri?page=2`.
    pub fn answer(&self, state: &ServerState, uri: &str) -> Option<Result<String, ErrorData>> {
        let (address, page) = uri.split_once("?page=").unwrap_or((uri, "1"));
        let name = match self.uri.strip_suffix(PLACEHOLDER) {
            Some(prefix) => address.strip_prefix(prefix)?,
            None => (address == self.uri).then_some("")?,
        };
        let page_in = |text: String| -> Result<String> {
            let number = page.parse().with_context(|| format!("page {page:?}"))?;
            page_of(&printable(&text), TEXT_BYTES, number, |next| format!("For more, read {address}?page={next}"))
        };
        let text = (self.read)(state, &percent_decode_str(name).decode_utf8_lossy());
        Some(text.map_err(unreadable).and_then(|text| page_in(text).map_err(not_found)))
    }
}

/// MCP has one code for a resource that does not exist, and another for one that cannot be read.
fn unreadable(error: anyhow::Error) -> ErrorData {
    match error.downcast_ref::<Error>() {
        Some(Error::NotFound { .. } | Error::BadName { .. } | Error::Ambiguous { .. }) => not_found(error),
        _ => ErrorData::internal_error(format!("{error:#}"), None),
    }
}

fn not_found(error: anyhow::Error) -> ErrorData {
    ErrorData::resource_not_found(format!("{error:#}"), None)
}
