//! The MCP thread.

use std::io;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::sync::oneshot;
use tokio::task::JoinSet;

use super::endpoint::{Endpoint, ServerStream};
use super::lines::Lines;
use super::request::SocketRequest;
use crate::instance::Instance;
use crate::threads::{OwnedThread, contain};

const MAX_CONNECTIONS: usize = 64;
/// Several times the longest audition.
const MAX_REQUEST_BYTES: usize = 512 * 1024;
const HANDSHAKE_WITHIN: Duration = Duration::from_secs(10);
/// Accepting fails while the host is out of file handles, and retrying at once would spin.
const ACCEPT_RETRY: Duration = Duration::from_millis(200);
/// A pipe on Windows closes only once its runtime has seen its last read cancelled.
const PIPES_CLOSE_WITHIN: Duration = Duration::from_millis(20);

/// Opens the instance's socket, and answers on it until the result is dropped.
pub(crate) fn serve(instance: &Instance) -> io::Result<OwnedThread> {
    let (stop, stopped) = oneshot::channel::<()>();
    let (opened, has_opened) = std::sync::mpsc::channel();
    let instance = instance.clone();
    // The runtime is made and dropped on its own thread, as the caller may be inside another.
    let run = move || {
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let opening = runtime.enable_all().max_blocking_threads(2).build().and_then(|runtime| {
            let endpoint = runtime.block_on(async { Endpoint::open(&instance.folders().sockets(), instance.id()) })?;
            Ok((runtime, endpoint))
        });
        match opening {
            Err(error) => drop(opened.send(Err(error))),
            Ok((runtime, endpoint)) => {
                let _ = opened.send(Ok(()));
                runtime.block_on(async {
                    tokio::select! {
                        biased;
                        _ = stopped => {}
                        () = accept_clients(endpoint, instance) => {}
                    }
                    if cfg!(windows) {
                        tokio::time::sleep(PIPES_CLOSE_WITHIN).await;
                    }
                });
            }
        }
    };
    let thread = OwnedThread::spawn("moondust-mcp", run, move || drop(stop))?;
    has_opened.recv().map_err(io::Error::other)??;
    Ok(thread)
}

async fn accept_clients(endpoint: Endpoint, instance: Instance) {
    let mut clients = JoinSet::new();
    loop {
        let accepted = endpoint.accept().await;
        while clients.try_join_next().is_some() {}
        match accepted {
            Ok(stream) if clients.len() < MAX_CONNECTIONS => drop(clients.spawn(converse(stream, instance.clone()))),
            Ok(_turned_away) => {}
            Err(_) => tokio::time::sleep(ACCEPT_RETRY).await,
        }
    }
}

async fn converse(stream: ServerStream, instance: Instance) {
    let handshake = rmcp::serve_server(Tools(instance), Lines::new(stream, MAX_REQUEST_BYTES));
    if let Ok(Ok(service)) = tokio::time::timeout(HANDSHAKE_WITHIN, handshake).await {
        let _ = service.waiting().await;
    }
}

struct Tools(Instance);

impl ServerHandler for Tools {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("moondust-instance", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _page: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(SocketRequest::tools()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        _context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let instance = self.0.clone();
        let answer = match SocketRequest::from_call(call) {
            // It may wait for the host, and other clients should not.
            Ok(play @ SocketRequest::Play(_)) => tokio::task::spawn_blocking(move || play.answer(&instance)).await.ok(),
            Ok(request) => contain(|| request.answer(&instance)),
            Err(error) => Some(Err(error)),
        };
        match answer {
            Some(Ok(value)) => Ok(CallToolResult::success(vec![ContentBlock::text(value.to_string())]).into()),
            Some(Err(refusal)) => Ok(CallToolResult::error(vec![ContentBlock::text(refusal.to_string())]).into()),
            None => Err(ErrorData::internal_error("the instance failed while answering", None)),
        }
    }
}
