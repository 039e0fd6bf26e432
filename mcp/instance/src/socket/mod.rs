//! An instance's MCP thread, and the private socket that it answers on.

mod endpoint;
mod lines;
mod request;
mod serve;
#[cfg(windows)]
mod windows_user;

pub(crate) use endpoint::{connect, live_ids};
pub(crate) use lines::Lines;
pub(crate) use request::SocketRequest;
pub(crate) use serve::serve;
