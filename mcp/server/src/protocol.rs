//! The MCP side of the server: it lists what there is, and runs each request on a worker thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, GetPromptRequestParams, GetPromptResponse,
    Implementation, ListPromptsResult, ListResourceTemplatesResult, ListResourcesResult, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, ReadResourceRequestParams, ReadResourceResponse,
    ReadResourceResult, ResourceContents, ResourceTemplate, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::sync::watch;
use tokio::task::{JoinError, JoinHandle, spawn_blocking};

use crate::frame::{Caller, Resource, Tool, did_you_mean};
use crate::state::ServerState;
use crate::{panel, prompts, resources, tools};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);
const PLAIN_TEXT: &str = "text/plain";

type CallContext = RequestContext<RoleServer>;
type PageRequest = Option<PaginatedRequestParams>;

pub struct Server {
    state: Arc<ServerState>,
    tools: Arc<[Tool]>,
    resources: Arc<[Resource]>,
}

impl Server {
    pub fn new(state: Arc<ServerState>) -> Self {
        Server { state, tools: tools::all().into(), resources: resources::all().into() }
    }

    pub fn for_new_client(&self) -> Self {
        let state = Arc::new(self.state.for_new_client());
        Server { state, tools: Arc::clone(&self.tools), resources: Arc::clone(&self.resources) }
    }

    fn tool_index(&self, name: &str, shows_panels: bool) -> Result<usize, ErrorData> {
        let names: Vec<_> =
            self.tools.iter().filter(|tool| tool.is_offered(shows_panels)).map(|tool| tool.name).collect();
        self.tools.iter().position(|tool| tool.name == name && names.contains(&name)).ok_or_else(|| {
            ErrorData::invalid_params(format!("There is no tool {name:?}.{}", did_you_mean(name, &names)), None)
        })
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let mut capabilities = ServerCapabilities::builder().enable_tools().enable_resources().enable_prompts().build();
        capabilities.extensions = Some(panel::extension());
        ServerConfig::new(capabilities)
            .with_server_info(Implementation::new("moondust", env!("CARGO_PKG_VERSION")).with_title("Moondust"))
            .with_instructions(resources::GUIDE)
    }

    async fn list_tools(&self, _: PageRequest, context: CallContext) -> Result<ListToolsResult, ErrorData> {
        let shows_panels = shows_panels(&context);
        let offered = self.tools.iter().filter(|tool| tool.is_offered(shows_panels));
        Ok(ListToolsResult::with_all_items(offered.map(|tool| tool.listing(shows_panels)).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: CallContext,
    ) -> Result<CallToolResponse, ErrorData> {
        let shows_panels = shows_panels(&context);
        let index = self.tool_index(&request.name, shows_panels)?;
        let (progress, progress_made) = watch::channel((0.0, String::new()));
        let cancel = CancelOnDrop(Arc::new(AtomicBool::new(context.ct.is_cancelled())));
        let caller = Caller { name: client_name(&context), shows_panels, cancelled: Arc::clone(&cancel.0), progress };
        let (state, tools) = (Arc::clone(&self.state), Arc::clone(&self.tools));
        let work = spawn_blocking(move || tools[index].answer(&state, &caller, request.arguments.unwrap_or_default()));
        let failure = |text: &str| CallToolResult::error(vec![ContentBlock::text(text)]);
        let result = tokio::select! {
            biased;
            () = context.ct.cancelled() => failure("Cancelled."),
            finished = with_progress(work, progress_made, &context) => finished.unwrap_or_else(|_| {
                failure("Moondust hit a bug, so the outcome is unknown. Check with get_status before trying again.")
            }),
        };
        Ok(result.into())
    }

    async fn list_resources(&self, _: PageRequest, context: CallContext) -> Result<ListResourcesResult, ErrorData> {
        let listed = self.resources.iter().filter(|each| !each.is_template()).map(|each| {
            rmcp::model::Resource::new(each.uri, each.name)
                .with_description(each.description)
                .with_mime_type(PLAIN_TEXT)
        });
        Ok(ListResourcesResult::with_all_items(
            listed.chain(shows_panels(&context).then(panel::page_listing)).collect(),
        ))
    }

    async fn list_resource_templates(
        &self,
        _: PageRequest,
        _: CallContext,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        let listed = self.resources.iter().filter(|each| each.is_template()).map(|each| {
            ResourceTemplate::new(each.uri, each.name).with_description(each.description).with_mime_type(PLAIN_TEXT)
        });
        Ok(ListResourceTemplatesResult::with_all_items(listed.collect()))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: CallContext,
    ) -> Result<ReadResourceResponse, ErrorData> {
        if request.uri == panel::PAGE_URI {
            return Ok(ReadResourceResult::new(vec![panel::page()]).into());
        }
        let (state, resources, uri) = (Arc::clone(&self.state), Arc::clone(&self.resources), request.uri.clone());
        let text = spawn_blocking(move || resources.iter().find_map(|resource| resource.answer(&state, &uri)))
            .await
            .map_err(|error| ErrorData::internal_error(error.to_string(), None))?
            .ok_or_else(|| ErrorData::resource_not_found(format!("There is no resource {}.", request.uri), None))??;
        let contents = ResourceContents::text(text, request.uri).with_mime_type(PLAIN_TEXT);
        Ok(ReadResourceResult::new(vec![contents]).into())
    }

    async fn list_prompts(&self, _: PageRequest, _: CallContext) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(prompts::listing()))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: CallContext,
    ) -> Result<GetPromptResponse, ErrorData> {
        prompts::fill(&request.name, &request.arguments.unwrap_or_default())
            .map(Into::into)
            .map_err(|error| ErrorData::invalid_params(error.to_string(), None))
    }
}

/// However the request ends, its worker is told to stop.
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

fn shows_panels(context: &CallContext) -> bool {
    context.client_capabilities().is_some_and(|client| panel::is_shown_by(&client))
}

fn client_name(context: &CallContext) -> String {
    let name = context.client_info().map(|client| client.title.unwrap_or(client.name));
    name.filter(|name| !name.trim().is_empty()).unwrap_or_else(|| "assistant".into())
}

/// Waits for the work. MCP wants its progress to rise with every notification, not to flood the client, and never to
/// follow the reply. rmcp does not order the two, so a notification is seen out before the work is looked at again.
async fn with_progress<T>(
    mut work: JoinHandle<T>,
    mut made: watch::Receiver<(f64, String)>,
    context: &CallContext,
) -> Result<T, JoinError> {
    let Some(token) = context.meta.get_progress_token() else { return work.await };
    let (mut reported, mut pause) = (-1.0, Duration::ZERO);
    loop {
        let more_made = async {
            tokio::time::sleep(pause).await;
            made.changed().await
        };
        tokio::select! {
            biased;
            finished = &mut work => return finished,
            Ok(()) = more_made => {}
        }
        let (done, doing) = made.borrow_and_update().clone();
        let done = done.clamp(0.0, 1.0);
        if done > reported {
            (reported, pause) = (done, PROGRESS_INTERVAL);
            let notification = ProgressNotificationParam::new(token.clone(), done).with_total(1.0);
            let _ = context.peer.notify_progress(notification.with_message(doing)).await;
        }
    }
}
