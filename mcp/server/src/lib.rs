//! The assistant's tools, served over MCP.
//!
//! - `frame` is how a tool is declared and answered, and `protocol` puts that on the wire.
//! - `tools` holds the tools themselves. They parse, call `moondust_actions`, and word the result.
//! - `panel` is the page that some clients show beside a reply, and the tools that only it calls.

mod compat;
mod frame;
mod http;
mod malformed;
mod panel;
mod prompts;
mod protocol;
mod resources;
mod state;
mod stdio;
mod tools;
mod wording;

pub use compat::songs;

use std::sync::Arc;

use moondust_instance::AudioOutput;
use moondust_presets::Folders;

/// Serves one client on stdin and stdout until it leaves. `output` is opened only when something is to be played.
///
/// On Unix, whatever else the process writes to stdout goes to stderr from then on.
pub fn serve_stdio(folders: Folders, output: Arc<dyn AudioOutput>) -> std::io::Result<()> {
    stdio::serve(state::ServerState::new(folders, output))
}

/// Serves streamable HTTP at `/mcp` for ever, to clients that send `token` as their bearer token. They may call this
/// computer by a loopback name, the listener's address or one of `other_hosts`, and name files only in our folders.
pub fn serve_http(
    folders: Folders,
    output: Arc<dyn AudioOutput>,
    listener: std::net::TcpListener,
    token: &str,
    other_hosts: &[String],
) -> std::io::Result<()> {
    http::serve(state::ServerState::new(folders, output), listener, token, other_hosts)
}
