//! An MCP client of the real binary. It speaks JSON-RPC by hand, so that tests see exactly what is on the wire.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::{Home, PATIENCE, wait_for};

/// A running `moondust mcp`, killed on drop. Any line on its stdout that is not JSON-RPC fails the test.
pub struct Client {
    server: Child,
    stdin: Option<ChildStdin>,
    lines: Receiver<String>,
    last_id: u64,
    responses: HashMap<u64, Value>,
    /// The server's answer to `initialize`.
    pub greeting: Value,
    /// Every notification so far, progress included.
    pub notifications: Vec<Value>,
}

/// A request whose answer has not been collected.
#[derive(Clone, Copy)]
pub struct Pending(u64);

/// A tool's reply.
#[derive(Debug)]
pub struct Answer {
    pub is_error: bool,
    /// All that a text-only client sees.
    pub text: String,
    /// Decoded image blocks.
    pub pictures: Vec<Vec<u8>>,
    /// The result as it was sent.
    pub raw: Value,
}

impl Client {
    /// The name under which the client's edits are recorded.
    pub const NAME: &str = "test-client";

    pub fn start(home: &Home) -> Self {
        Self::spawn(home.command().arg("mcp"))
    }

    /// Starts a prepared `moondust mcp` command and shakes hands with it.
    pub fn spawn(command: &mut Command) -> Self {
        Self::named(command, Self::NAME)
    }

    /// The same, for a client that goes by another name.
    pub fn named(command: &mut Command, name: &str) -> Self {
        Self::greeting_with(command, name, json!({}))
    }

    /// A client that says that it shows MCP Apps.
    pub fn showing_panels(home: &Home) -> Self {
        let extensions = json!({"io.modelcontextprotocol/ui": {"mimeTypes": ["text/html;profile=mcp-app"]}});
        Self::greeting_with(home.command().arg("mcp"), Self::NAME, json!({"extensions": extensions}))
    }

    fn greeting_with(command: &mut Command, name: &str, capabilities: Value) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("starting the server");
        let stdout = BufReader::new(server.stdout.take().expect("a piped stdout"));
        let (sender, lines) = channel();
        std::thread::spawn(move || stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        let mut client = Client {
            stdin: server.stdin.take(),
            server,
            lines,
            last_id: 0,
            responses: HashMap::new(),
            greeting: Value::Null,
            notifications: Vec::new(),
        };
        let about = json!({"name": name, "version": "1"});
        client.greeting = client.request(
            "initialize",
            json!({"protocolVersion": "2025-06-18", "capabilities": capabilities, "clientInfo": about}),
        );
        client.notify("notifications/initialized", json!({}));
        client
    }

    pub fn server_pid(&self) -> u32 {
        self.server.id()
    }

    /// Calls a tool that must succeed, and gives its text.
    #[track_caller]
    pub fn ok(&mut self, tool: &str, arguments: Value) -> String {
        let answer = self.call(tool, arguments.clone());
        assert!(!answer.is_error, "{tool} {arguments} failed: {}", answer.text);
        answer.text
    }

    /// Calls a tool that must refuse, and gives its reason.
    #[track_caller]
    pub fn refused(&mut self, tool: &str, arguments: Value) -> String {
        let answer = self.call(tool, arguments.clone());
        assert!(answer.is_error, "{tool} {arguments} should have been refused: {}", answer.text);
        answer.text
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Answer {
        let pending = self.begin(tool, arguments);
        self.finish(pending)
    }

    /// Sends a call, with a progress token, without waiting for its answer.
    pub fn begin(&mut self, tool: &str, arguments: Value) -> Pending {
        let meta = json!({"progressToken": self.last_id + 1});
        self.send_request("tools/call", json!({"name": tool, "arguments": arguments, "_meta": meta}))
    }

    #[track_caller]
    pub fn finish(&mut self, pending: Pending) -> Answer {
        let raw = self.result(pending);
        let blocks = || raw["content"].as_array().into_iter().flatten();
        let images = blocks().filter(|block| block["type"] == "image").filter_map(|block| block["data"].as_str());
        Answer {
            is_error: raw["isError"] == true,
            text: blocks().filter_map(|block| block["text"].as_str()).collect::<Vec<_>>().join("\n"),
            pictures: images.map(|data| BASE64_STANDARD.decode(data).expect("base64")).collect(),
            raw,
        }
    }

    /// Waits for a call's first progress notification, and gives its parameters.
    #[track_caller]
    pub fn wait_for_progress(&mut self, pending: Pending) -> Value {
        loop {
            if let Some(found) = self.notifications.iter().find(|note| note["params"]["progressToken"] == pending.0) {
                return found["params"].clone();
            }
            assert!(!self.responses.contains_key(&pending.0), "no progress before {}", self.responses[&pending.0]);
            self.receive();
        }
    }

    pub fn cancel(&mut self, pending: Pending) {
        self.notify("notifications/cancelled", json!({"requestId": pending.0}));
    }

    /// Any request that must succeed, such as `tools/list` or `resources/read`.
    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let pending = self.send_request(method, params);
        self.result(pending)
    }

    /// The whole response to a request, which may be a protocol error.
    #[track_caller]
    pub fn exchange(&mut self, method: &str, params: Value) -> Value {
        let pending = self.send_request(method, params);
        self.response(pending)
    }

    /// Closes the connection as a client that quits does, and says whether the server then left cleanly.
    #[track_caller]
    pub fn hang_up(mut self) -> bool {
        self.stdin = None;
        let status = wait_for("the server to exit", || self.server.try_wait().expect("the server's status"));
        self.lines.try_iter().for_each(|line| drop(parse_message(&line)));
        status.success()
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    fn send_request(&mut self, method: &str, params: Value) -> Pending {
        self.last_id += 1;
        self.send(&json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}));
        Pending(self.last_id)
    }

    fn send(&mut self, message: &Value) {
        let stdin = self.stdin.as_mut().expect("an open connection");
        stdin.write_all(format!("{message}\n").as_bytes()).expect("the server to be listening");
    }

    #[track_caller]
    fn result(&mut self, pending: Pending) -> Value {
        let mut response = self.response(pending);
        assert!(response.get("error").is_none(), "protocol error: {response}");
        response["result"].take()
    }

    #[track_caller]
    fn response(&mut self, pending: Pending) -> Value {
        loop {
            if let Some(response) = self.responses.remove(&pending.0) {
                return response;
            }
            self.receive();
        }
    }

    #[track_caller]
    fn receive(&mut self) {
        let message = parse_message(&self.lines.recv_timeout(PATIENCE).expect("a message from the server"));
        match message["id"].as_u64() {
            Some(id) => drop(self.responses.insert(id, message)),
            None => self.notifications.push(message),
        }
    }
}

#[track_caller]
fn parse_message(line: &str) -> Value {
    let message: Value = serde_json::from_str(line).unwrap_or_default();
    assert_eq!(message["jsonrpc"], "2.0", "not JSON-RPC on stdout: {line}");
    message
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
