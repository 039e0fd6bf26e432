//! The panel in the chat: an MCP App (the extension's revision 2026-01-26) in which the musician hears and chooses.
//!
//! A tool's reply carries only an id. The page then asks for figures and audio through `tools`, which the model never sees.

mod shown;
mod tools;

use rmcp::model::{ClientCapabilities, ExtensionCapabilities, MetaObject, Resource, ResourceContents};
use serde_json::{Map, Value, json};

pub use shown::{Panel, Panels};
pub use tools::tools;

pub const PAGE_URI: &str = "ui://moondust/panel";
const EXTENSION: &str = "io.modelcontextprotocol/ui";
const MEDIA_TYPE: &str = "text/html;profile=mcp-app";
const PAGE: &str = concat!(
    include_str!("page.html"),
    "<style>\n",
    include_str!("page.css"),
    "</style>\n<script type=\"module\">\n",
    include_str!("page.js"),
    "</script>\n"
);

/// How a tool stands to the panel.
#[derive(Clone, Copy, PartialEq)]
pub enum PanelRole {
    None,
    /// Its result is shown there.
    Shown,
    /// Only the page calls it.
    Serves,
}

impl PanelRole {
    /// For the tool's listing, to a client that shows panels.
    pub fn meta(self) -> Option<MetaObject> {
        match self {
            Self::None => None,
            Self::Shown => Some(meta("ui", json!({"resourceUri": PAGE_URI}))),
            Self::Serves => Some(meta("ui", json!({"visibility": ["app"]}))),
        }
    }
}

pub fn is_shown_by(client: &ClientCapabilities) -> bool {
    let media_types = client.extensions.as_ref().and_then(|all| all.get(EXTENSION)?.get("mimeTypes")?.as_array());
    media_types.is_some_and(|types| types.iter().any(|it| it == MEDIA_TYPE))
}

/// For the server's capabilities.
pub fn extension() -> ExtensionCapabilities {
    [(EXTENSION.to_owned(), Map::new())].into()
}

pub fn page_listing() -> Resource {
    Resource::new(PAGE_URI, "Panel").with_description("Plays sounds side by side.").with_mime_type(MEDIA_TYPE)
}

/// It names no domains, so the client's strictest policy applies.
pub fn page() -> ResourceContents {
    let wishes = meta("ui", json!({"prefersBorder": true}));
    ResourceContents::text(PAGE, PAGE_URI).with_mime_type(MEDIA_TYPE).with_meta(wishes)
}

/// For a tool's result: clients pass this on to the page, and not to the model.
pub fn result_meta(id: &str) -> MetaObject {
    meta("moondust/panel", id.into())
}

fn meta(key: &str, value: Value) -> MetaObject {
    MetaObject(Map::from_iter([(key.to_owned(), value)]))
}
