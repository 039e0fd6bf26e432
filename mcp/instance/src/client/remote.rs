//! An MCP client for one instance in another process.

use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use rmcp::model::{CallToolRequestParams, CallToolResult};
use rmcp::service::RunningService;
use rmcp::{Peer, RoleClient, ServiceError};
use serde_json::Value;
use tokio::runtime::Runtime;
use tokio::sync::Mutex;
use tokio::time::timeout;

use crate::error::{Error, Result};
use crate::socket::{self, Lines, SocketRequest};

/// A full feed of preset loads is a few megabytes.
const MAX_REPLY_BYTES: usize = 16 * 1024 * 1024;
const READ_WITHIN: Duration = Duration::from_secs(5);
/// Longer, as it may wait for the disk or for another program's lock on the preset.
const CHANGE_WITHIN: Duration = Duration::from_secs(30);

/// The thread that all of a directory's connections share. Callers only wait on a channel, so they may be anywhere,
/// inside another runtime too.
pub(super) struct ClientRuntime(Option<Runtime>);

impl ClientRuntime {
    pub fn start() -> std::io::Result<Self> {
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        Ok(Self(Some(builder.worker_threads(1).thread_name("moondust-client").enable_all().build()?)))
    }
}

impl Drop for ClientRuntime {
    fn drop(&mut self) {
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}

pub(super) struct RemoteInstance {
    pub id: String,
    runtime: Arc<ClientRuntime>,
    line: Arc<SocketConnection>,
}

/// A call on its way.
pub(super) struct PendingCall(mpsc::Receiver<Result<Value>>);

impl PendingCall {
    pub fn wait(self) -> Result<Value> {
        self.0.recv().unwrap_or_else(|_| Err(Error::Unknown("the connection failed".into())))
    }
}

impl RemoteInstance {
    pub fn new(folder: PathBuf, id: String, runtime: Arc<ClientRuntime>) -> Self {
        Self { line: Arc::new(SocketConnection { folder, id: id.clone(), service: Mutex::new(None) }), id, runtime }
    }

    pub fn send(&self, request: &SocketRequest) -> Result<PendingCall> {
        let (call, line) = (request.to_call()?, self.line.clone());
        let patience = if request.has_effect() { CHANGE_WITHIN } else { READ_WITHIN };
        let (answer, pending) = mpsc::channel();
        if let Some(runtime) = &self.runtime.0 {
            runtime.spawn(async move { drop(answer.send(line.call(call, patience).await)) });
        }
        Ok(PendingCall(pending))
    }
}

/// The connection itself, made when first needed and again after it breaks.
struct SocketConnection {
    folder: PathBuf,
    id: String,
    service: Mutex<Option<RunningService<RoleClient, ()>>>,
}

impl SocketConnection {
    async fn call(&self, call: CallToolRequestParams, patience: Duration) -> Result<Value> {
        let no_answer = |within: Duration| format!("the instance did not answer within {} s", within.as_secs());
        let peer = timeout(READ_WITHIN, self.peer()).await.unwrap_or_else(|_| Err(no_answer(READ_WITHIN)));
        let failure = match timeout(patience, peer.map_err(Error::NotDelivered)?.call_tool(call)).await {
            Ok(Ok(result)) => return read_result(&result),
            Ok(Err(ServiceError::McpError(error))) => return Err(Error::Unknown(error.message.into_owned())),
            // A line that was not written to its end is never acted on.
            Ok(Err(ServiceError::TransportSend(_))) => Error::NotDelivered("the instance has closed".into()),
            Ok(Err(_)) => Error::Unknown("the instance closed before it answered".into()),
            Err(_) => Error::Unknown(no_answer(patience)),
        };
        self.service.lock().await.take();
        Err(failure)
    }

    async fn peer(&self) -> std::result::Result<Peer<RoleClient>, String> {
        let mut service = self.service.lock().await;
        if let Some(open) = service.as_ref().filter(|service| !service.is_transport_closed()) {
            return Ok(open.peer().clone());
        }
        let stream = socket::connect(&self.folder, &self.id).await;
        let stream = stream.map_err(|error| format!("the instance has closed or cannot be reached ({error})"))?;
        let opened = rmcp::serve_client((), Lines::new(stream, MAX_REPLY_BYTES)).await;
        let opened = opened.map_err(|error| format!("the instance did not take the connection ({error})"))?;
        Ok(service.insert(opened).peer().clone())
    }
}

fn read_result(result: &CallToolResult) -> Result<Value> {
    let text = result.content.first().and_then(|content| content.as_text()).map_or("", |content| &content.text);
    if result.is_error == Some(true) {
        return Err(Error::Refused(text.into()));
    }
    serde_json::from_str(text).map_err(|error| Error::Unknown(format!("the instance's answer is unreadable: {error}")))
}
