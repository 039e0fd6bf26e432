//! A real MCP client of a real `moondust mcp`.

use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rmcp::ServiceExt;
use rmcp::model::{CallToolRequestParams, ClientCapabilities, ClientConfig, Implementation};
use serde::Serialize;
use serde_json::Value;

const TIME_LIMIT: Duration = Duration::from_secs(120);

/// One call and its reply.
#[derive(Serialize)]
pub struct CallAndReply {
    pub tool: &'static str,
    pub arguments: Value,
    pub reply: String,
}

/// Starts the server, and makes the calls in order.
pub fn converse(server: Command, calls: impl IntoIterator<Item = (&'static str, Value)>) -> Result<Vec<CallAndReply>> {
    let conversation = async {
        let mut server = tokio::process::Command::from(server)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .context("cannot start the server")?;
        let pipes = server.stdout.take().zip(server.stdin.take()).context("the server has no pipes")?;
        let about = Implementation::new("moondust demo", env!("CARGO_PKG_VERSION"));
        let client = ClientConfig::new(ClientCapabilities::default(), about).serve(pipes).await?;

        let mut turns = Vec::new();
        for (tool, arguments) in calls {
            let call = CallToolRequestParams::new(tool).with_arguments(serde_json::from_value(arguments.clone())?);
            let result = client.call_tool(call).await.with_context(|| format!("{tool} failed"))?;
            let reply: String =
                result.content.iter().filter_map(|block| Some(block.as_text()?.text.as_str())).collect();
            ensure!(result.is_error != Some(true), "{tool} was refused: {reply}");
            turns.push(CallAndReply { tool, arguments, reply });
        }
        client.cancel().await?;
        server.wait().await?;
        Ok(turns)
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async { tokio::time::timeout(TIME_LIMIT, conversation).await.context("the server is stuck")? })
}
