//! A tool's declaration, and running it.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use moondust_actions::text::printable;
use rmcp::model::{CallToolResult, ContentBlock, ToolAnnotations};
use serde_json::{Map, Value, json};

use super::argument::{self, Argument};
use super::reply::{TEXT_BYTES, page_of};
use super::{ArgumentType, Call, Caller, ToolResult};
use crate::panel::{self, PanelRole};
use crate::state::ServerState;

/// Unless it says otherwise, a tool is announced as changing something without replacing anything stored.
pub struct Tool {
    pub name: &'static str,
    title: &'static str,
    description: String,
    arguments: Vec<Argument>,
    hints: ToolAnnotations,
    repeats_text_as_result: bool,
    panel_role: PanelRole,
    run: fn(&Call) -> ToolResult,
}

impl Tool {
    /// `run` gets a worker thread of its own, so it may block.
    pub fn new(
        name: &'static str,
        title: &'static str,
        description: impl Into<String>,
        run: fn(&Call) -> ToolResult,
    ) -> Self {
        let hints =
            ToolAnnotations::with_title(title).read_only(false).destructive(false).idempotent(false).open_world(false);
        let description = description.into();
        Tool {
            name,
            title,
            description,
            arguments: Vec::new(),
            hints,
            repeats_text_as_result: false,
            panel_role: PanelRole::None,
            run,
        }
    }

    /// It changes nothing, whatever its arguments, so a client may run it without asking.
    pub fn reads(self) -> Self {
        Tool { hints: self.hints.read_only(true).idempotent(true), ..self }
    }

    /// It can replace or remove something stored, even if that can be undone.
    pub fn replaces(self) -> Self {
        Tool { hints: self.hints.destructive(true), ..self }
    }

    /// A second call with the same arguments adds nothing.
    pub fn idempotent(self) -> Self {
        Tool { hints: self.hints.idempotent(true), ..self }
    }

    /// Its text can be long, and is served a page at a time by running it again.
    pub fn paged(self) -> Self {
        self.optional("page", ArgumentType::Integer(1, 100_000), "Of a long reply.")
    }

    /// As in Space Dust's connector, the text is also sent as the structured field `result`. Such a tool cannot send
    /// pictures, because some clients drop everything else when there is structured content.
    pub fn structured(self) -> Self {
        Tool { repeats_text_as_result: true, ..self }
    }

    /// Its reply may come with a panel.
    pub fn shows_panel(self) -> Self {
        Tool { panel_role: PanelRole::Shown, ..self }
    }

    /// Only the panel's page calls it.
    pub fn serves_panel(self) -> Self {
        Tool { panel_role: PanelRole::Serves, ..self }
    }

    /// A client without panels would hand the page's tools to its model.
    pub fn is_offered(&self, client_shows_panels: bool) -> bool {
        client_shows_panels || self.panel_role != PanelRole::Serves
    }

    pub fn required(self, name: &'static str, shape: ArgumentType, description: impl Into<String>) -> Self {
        self.with(Argument { name, shape, description: description.into(), required: true, is_enforced: true })
    }

    /// Listed as required, as in Space Dust's connector, although other arguments can stand in for it.
    pub fn expected(self, name: &'static str, shape: ArgumentType, description: impl Into<String>) -> Self {
        self.with(Argument { name, shape, description: description.into(), required: true, is_enforced: false })
    }

    /// The description says what leaving it out means.
    pub fn optional(self, name: &'static str, shape: ArgumentType, description: impl Into<String>) -> Self {
        self.with(Argument { name, shape, description: description.into(), required: false, is_enforced: false })
    }

    fn with(mut self, argument: Argument) -> Self {
        debug_assert!(!self.takes(argument.name), "{} declares {} twice", self.name, argument.name);
        self.arguments.push(argument);
        self
    }

    pub(super) fn takes(&self, name: &str) -> bool {
        self.arguments.iter().any(|argument| argument.name == name)
    }

    pub fn listing(&self, client_shows_panels: bool) -> rmcp::model::Tool {
        let mut listing =
            rmcp::model::Tool::new(self.name, self.description.clone(), argument::schema(&self.arguments))
                .with_title(self.title)
                .with_annotations(self.hints.clone());
        if self.repeats_text_as_result {
            let result = Argument {
                name: "result",
                shape: ArgumentType::Text,
                description: "The reply.".into(),
                is_enforced: true,
                required: true,
            };
            listing.output_schema = Some(Arc::new(argument::schema(&[result])));
        }
        listing.meta = self.panel_role.meta().filter(|_| client_shows_panels);
        listing
    }

    pub fn answer(&self, state: &ServerState, caller: &Caller, sent: Map<String, Value>) -> CallToolResult {
        self.try_to_answer(state, caller, sent).unwrap_or_else(|error| {
            // A reason can quote an argument of any size.
            let reason = page_of(&printable(&format!("{error:#}")), TEXT_BYTES, 1, |_| "The rest is left out.".into());
            CallToolResult::error(vec![ContentBlock::text(reason.unwrap_or_default())])
        })
    }

    fn try_to_answer(
        &self,
        state: &ServerState,
        caller: &Caller,
        sent: Map<String, Value>,
    ) -> anyhow::Result<CallToolResult> {
        let call = Call::new(self, state, caller, argument::read(&self.arguments, sent)?);
        let mut reply = (self.run)(&call)?;
        // Many clients show a reply in a terminal.
        reply.text = printable(&reply.text);
        let page_bytes = TEXT_BYTES / if self.repeats_text_as_result { 2 } else { 1 };
        let text = if self.takes("page") {
            let number = call.get("page").unwrap_or(1);
            page_of(&reply.text, page_bytes, number, |next| format!("For more, repeat the call with page={next}."))?
        } else {
            page_of(&reply.text, page_bytes, 1, |_| "The call is complete; the rest of its report is left out.".into())?
        };
        let picture = reply.png.map(|png| ContentBlock::image(BASE64_STANDARD.encode(png), "image/png"));
        let mut result = CallToolResult::success([ContentBlock::text(&text)].into_iter().chain(picture).collect());
        result.structured_content = self.repeats_text_as_result.then(|| json!({"result": text})).or(reply.data);
        let panel = reply.panel.filter(|_| caller.shows_panels);
        result.meta = panel.map(|panel| panel::result_meta(&state.panels.add(panel)));
        Ok(result)
    }
}
